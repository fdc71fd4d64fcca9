//! What the thesis and the lessons claim, shown on MNIST and on points, at sizes that take seconds.

#![cfg(not(target_arch = "wasm32"))]

mod classifiers;
mod codes;
mod defaults;
mod field;
mod generating;
mod own_data;
mod support;
