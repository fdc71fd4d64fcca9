//! From pen strokes to the 28 × 28 images that a model reads.

mod generated;
mod raster;

pub use generated::PenData;
pub use raster::{PEN_WIDTH, SIDE, Stroke, rasterise};
