//! Data sets, and the random things done to their examples.

mod corruption;
mod distortion;
mod normal;
pub mod random;
mod split;

pub use corruption::{Corruption, Noise, over};
pub use distortion::Distortion;
pub use normal::add_normal;
pub use sdae_dataset::idx::{DataError, read_idx};
pub use sdae_dataset::{Dataset, Fingerprint, Images, Ink, MAX_CLASSES, OwnData};
pub use split::{Examples, Split};
