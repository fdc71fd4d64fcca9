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
    #[error("level must be from 0 to {most}, not {level}")]
    Level { level: f32, most: f32 },
    #[error("{name} must be from 1 to {most}, not {value}")]
    Range { name: &'static str, value: usize, most: usize },
    #[error("this model takes points, not images")]
    NotOfImages,
    #[error("this model takes images of {side} × {side} pixels, and was given {bytes} bytes")]
    Images { side: usize, bytes: usize },
    #[error("erased needs a byte for each of the {width} pixels, not {bytes}")]
    Hole { width: usize, bytes: usize },
    #[error("this model has no hidden layer, and so no code")]
    NoCode,
    #[error("this model was not pre-trained, so its layers are not autoencoders of their own")]
    NoPretraining,
    #[error("this model's decoder is not linear, so what it draws is not a flat space")]
    NotLinear,
    #[error("layer {depth} has no unit {unit}")]
    NoUnit { unit: usize, depth: usize },
    #[error("there is no example {index} among {count}")]
    NoExample { index: usize, count: usize },
    #[error("this model cannot make images: only a diffusion model or a variational autoencoder can")]
    NotGenerative,
    #[error("steps are for a diffusion model: a variational autoencoder makes an image in one")]
    NoSteps,
    #[error("this model was not told the labels in training, so it cannot be asked for one")]
    NoLabels,
    #[error("this model has no class {0}")]
    Label(u8),
    #[error("no class was left out of training: set data.leave_out")]
    NothingLeftOut,
    #[error("the test images must be both of classes that were left out and of others")]
    OneSided,
    #[error("a distance needs two samples or more, and real images that differ")]
    TooFew,
}

/// A number of things, which the caller knows as `name`.
pub(super) fn within(name: &'static str, value: usize, most: usize) -> Result<usize, Refusal> {
    (1..=most).contains(&value).then_some(value).ok_or(Refusal::Range { name, value, most })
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
