//! Each [`super::Objective`], in a file of its own.

mod autoencode;
mod classify;
mod pca;
mod reconstruct;

pub use autoencode::Autoencode;
pub use classify::Classify;
pub use pca::Pca;
pub use reconstruct::Reconstruct;
