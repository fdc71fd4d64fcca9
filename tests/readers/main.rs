//! The readers of what users supply: data files, recipes and model files.

#![cfg(not(target_arch = "wasm32"))]

mod copies;
mod csv;
mod first_release;
mod fitting;
mod forms;
mod idx;
mod ink;
mod misreading;
mod pictures;
mod properties;
mod support;
mod writers;
