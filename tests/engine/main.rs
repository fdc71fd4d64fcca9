//! The engine against independent references, on synthetic data, so that the same tests run natively and in a
//! Web Worker on each SIMD build.

#[cfg(not(target_arch = "wasm32"))]
mod allocation;
mod autodiff;
mod centring;
mod checkpoints;
mod comparison;
mod data;
mod decompose;
mod determinism;
mod extremes;
mod files;
mod form;
mod gradients;
mod kernels;
mod naive;
mod objectives;
mod pytorch;
mod random_recipe;
mod refusals;
mod sampling;
mod scores;
mod steps;
mod stopping;
mod support;
mod top_k;
mod views;

// Each module imports `test` from here, and so gets the attribute that suits the target.
#[cfg(not(target_arch = "wasm32"))]
use std::prelude::v1::test;

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);
