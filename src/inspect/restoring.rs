//! Examples before and after an autoencoder.

use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use crate::kernels::Rows;
use crate::model::Model;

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
