//! Data sets, and the random things done to their examples.

mod corruption;
mod distortion;
mod fingerprint;
mod idx;
mod images;
mod import;
mod ink;
mod normal;
mod own;
pub mod random;
mod split;

pub use corruption::{Corruption, Noise, over};
pub use distortion::Distortion;
pub use fingerprint::Fingerprint;
pub use idx::{DataError, read_idx};
pub use images::{Dataset, Images};
pub use import::{
    Conversion, ImportError, ImportOptions, Imported, Importer, InkOption, Question, RowsOption, Whole,
};
pub use ink::Ink;
pub use normal::add_normal;
pub use own::OwnData;
pub use split::{Examples, Split};

const SIDES: std::ops::RangeInclusive<usize> = 2..=64;
pub const MAX_CLASSES: usize = 100;
const MAX_PIXELS: usize = 200_000_000;
/// As many as fit at 8 × 8. With smaller images, the bookkeeping would outgrow the pixels.
const MAX_IMAGES: usize = MAX_PIXELS / 64;
