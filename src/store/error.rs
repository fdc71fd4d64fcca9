//! Why a file does not open.

use safetensors::SafeTensorError;

use crate::recipe::RecipeError;

/// The version of the model file.
pub(super) const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("this is not a whole safetensors file: it is of another kind, or cut short ({0})")]
    NotSafetensors(#[from] SafeTensorError),
    #[error("this safetensors file was not saved by Autoencoder Lab: {0}")]
    Foreign(String),
    #[error("the file has format {0}, and this release reads format {FORMAT}: open it with a newer release")]
    Newer(String),
    #[error("the file's recipe is invalid: {0}")]
    Recipe(#[from] RecipeError),
    #[error("the tensor {name} {problem}")]
    Tensor { name: String, problem: String },
    #[error("this checkpoint cannot be resumed: {0}")]
    Checkpoint(String),
}
