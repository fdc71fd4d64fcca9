//! The readers of what users supply: data files, recipes and model files.

mod copies;
mod csv;
mod first_release;
mod fitting;
mod idx;
mod ink;
mod misreading;
mod properties;
mod support;
