//! From pen strokes to the 28 × 28 images that a model reads. See `docs/pad.md`.

mod drawing;
mod generated;
mod hand;
mod raster;
mod scribbles;
mod templates;

pub use drawing::{Drawing, DrawingError};
pub use generated::{Correction, Corrections, Generated, PenData};
pub use raster::{PEN_WIDTH, SIDE, Stroke, rasterise};
