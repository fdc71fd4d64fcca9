//! Images, labels and fingerprints: what the engine and the file readers share.

mod fingerprint;
pub mod idx;
mod images;
pub mod ink;
mod own;

pub use fingerprint::Fingerprint;
pub use images::{Dataset, Images};
pub use ink::Ink;
pub use own::{OwnData, Row, hold_out};

pub const SIDES: std::ops::RangeInclusive<usize> = 2..=64;
pub const MAX_CLASSES: usize = 100;
pub const MAX_PIXELS: usize = 200_000_000;
/// As many as fit at 8 × 8. With smaller images, the bookkeeping would outgrow the pixels.
pub const MAX_IMAGES: usize = MAX_PIXELS / 64;
