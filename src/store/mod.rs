//! Model files and checkpoints. `docs/saving.md` describes both.

mod checkpoint;
mod error;
mod file;
mod tensors;

pub use error::FileError;
pub use file::ModelFile;
pub use tensors::{FileParts, Precision};
