//! Reads a user's files, whatever their names and order, into one data set. See `docs/data.md`.
//!
//! `files` sorts them by content. Each format (`table`, `array`, `pictures`) yields parts: images, perhaps with
//! labels. The rest is decided once for all formats: the range in `scale`, size and colour in `square`, labels in
//! `pairing` and `folders`, ink in `paper`, and the split in `sets`.

mod archive;
mod array;
mod copies;
mod error;
mod files;
mod folders;
mod importer;
mod labels;
mod names;
mod options;
mod pairing;
mod paper;
mod part;
mod pictures;
mod reading;
mod scale;
mod sets;
mod sides;
mod square;
mod strays;
mod table;
#[cfg(target_arch = "wasm32")]
mod web;

pub use error::{ImportError, Question};
use error::{Result, ask, refuse};
pub use importer::{Imported, Importer, Whole};
pub use options::{ImportOptions, InkOption, RowsOption};
pub use paper::Conversion;
use part::{Part, Room};
use reading::{Edition, Reading};
