//! The readers of what users supply: data files, recipes and model files.

mod csv;
mod fitting;
mod idx;
mod properties;
mod support;
