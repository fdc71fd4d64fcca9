//! Examples before and after an autoencoder.

use serde::Serialize;
use tsify::Tsify;

use super::refusal::{Refusal, picture, stack};
use super::tiles::{Tiles, row};
use crate::data::{Corruption, Noise};
use crate::kernels::Rows;
use crate::model::Model;
use crate::train::{Damage, Trained};

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Restorations {
    pub clean: Tiles,
    /// What the encoder was fed to make `restored`.
    pub corrupted: Tiles,
    pub restored: Tiles,
    /// ‖restored − clean‖², the mean over these examples.
    pub error: f32,
}

/// Through the first `depth` autoencoders of `model`.
pub fn restorations(model: &Model, depth: usize, clean: Rows, corrupted: Rows) -> Restorations {
    let restored = model.reconstruct(corrupted, depth);
    Restorations {
        error: (&restored - &clean).pow2().sum() / clean.nrows() as f32,
        clean: Tiles::of(clean),
        corrupted: Tiles::of(corrupted),
        restored: Tiles::of(restored.view()),
    }
}

/// One digit through the whole stack, after losing its `erased` pixels and a `level` of the others.
/// The mask is the same at every call, and a higher level only adds to it.
pub fn restore(trained: &Trained, clean: &[u8], erased: &[u8], level: f32) -> Result<Restorations, Refusal> {
    let (recipe, model) = (&trained.plan.recipe, &trained.model);
    if stack(model)?[0].encoder.inputs() != picture("clean", clean)?.len() {
        return Err(Refusal::NotOfDigits);
    }
    trained.autoencoder()?;
    if !(0.0..=1.0).contains(&level) {
        return Err(Refusal::Level { level, most: 1.0 });
    }
    let (clean, erased) = (row(clean, recipe.data.divisor), picture("erased", erased)?);
    let mut damaged = clean.clone();
    damaged.iter_mut().zip(erased).filter(|&(_, &mark)| mark != 0).for_each(|(ink, _)| *ink = 0.0);
    Damage { corruption: Corruption::new(Noise::Mask, level), blank: None }.apply(0, &mut damaged);
    Ok(restorations(model, model.stack.len(), clean.view(), damaged.view()))
}
