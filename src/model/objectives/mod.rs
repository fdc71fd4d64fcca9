//! Each [`super::Objective`], in a file of its own.

mod autoencode;
mod classify;
mod diffuse;
mod pca;
mod reconstruct;
pub(super) mod variational;

pub use autoencode::Autoencode;
pub use classify::Classify;
pub use diffuse::Diffuse;
pub use pca::Pca;
pub use reconstruct::Reconstruct;
pub use variational::Vary;
