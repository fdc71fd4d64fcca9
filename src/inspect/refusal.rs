//! Why a picture cannot be made. The model, and its run, are none the worse.

use crate::model::{Autoencoder, Model};
use crate::pen::SIDE;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("there is no layer {0}")]
    NoLayer(usize),
    #[error("this model is a classifier alone: it has no pre-trained autoencoders to reconstruct with")]
    NoStack,
    #[error("this model is not a classifier")]
    NoClassifier,
    #[error("this model does not reconstruct digits")]
    NotOfDigits,
    #[error("{name} needs {SIDE} × {SIDE} bytes, not {bytes}")]
    Size { name: &'static str, bytes: usize },
    #[error("level must be from 0 to 1, not {0}")]
    Level(f32),
}

/// The first `depth` layers, of which there must be at least one.
pub fn up_to<T>(layers: &[T], depth: usize) -> Result<&[T], Refusal> {
    layers.get(..depth).filter(|_| depth > 0).ok_or(Refusal::NoLayer(depth))
}

/// The autoencoders, for a view that cannot do without them.
pub fn stack(model: &Model) -> Result<&[Autoencoder], Refusal> {
    Some(model.stack.as_slice()).filter(|stack| !stack.is_empty()).ok_or(Refusal::NoStack)
}

/// The bytes of one digit, which the caller knows as `name`.
pub fn picture<'a>(name: &'static str, bytes: &'a [u8]) -> Result<&'a [u8], Refusal> {
    Some(bytes).filter(|bytes| bytes.len() == SIDE * SIDE).ok_or(Refusal::Size { name, bytes: bytes.len() })
}
