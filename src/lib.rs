//! Stacked denoising autoencoders, trained on the CPU and built for WebAssembly.
//!
//! A [`recipe::Recipe`] says what to train, and a [`train::Run`] carries it out in slices of a few
//! milliseconds. The mathematics is in [`model`], and `docs/core.md` shows how the parts fit. This learns XOR:
//!
//! ```
//! use sdae::data::Dataset;
//! use sdae::recipe::{DataShape, Plan, Recipe};
//! use sdae::train::Run;
//!
//! let recipe = Recipe::parse(
//!     r#"{
//!         "data": { "set": "points", "points": [[0, 0], [0, 1], [1, 0], [1, 1]], "point_labels": [0, 1, 1, 0] },
//!         "layers": [{ "units": 8, "activation": "tanh" }],
//!         "finetune": { "epochs": 500, "rate": 0.5 }
//!     }"#,
//! )?;
//! let mut run = Run::new(Plan::new(recipe, DataShape::MNIST)?, &Dataset::default())?;
//! while run.advance() {}
//! let score = run.history().result().and_then(|result| result.test);
//! assert_eq!(score.and_then(|score| score.mistakes), Some(0));
//! # Ok::<(), sdae::recipe::RecipeError>(())
//! ```

pub mod data;
pub mod inspect;
pub mod kernels;
pub mod model;
pub mod pen;
pub mod recipe;
pub mod store;
pub mod train;
#[cfg(target_arch = "wasm32")]
mod web;
