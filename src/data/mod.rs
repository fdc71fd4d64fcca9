//! Data sets, and the random things done to their examples.

mod corruption;
mod distortion;
mod idx;
mod images;
pub mod random;
mod split;

pub use corruption::{Corruption, Noise};
pub use distortion::Distortion;
pub use idx::{DataError, read_idx};
pub use images::{Dataset, Images};
pub use split::{Examples, Split};
