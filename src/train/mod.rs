//! A [`Run`] carries a plan out a little at a time.

mod centring;
mod comparison;
mod correcting;
mod feed;
mod file;
mod history;
mod measure;
mod run;
mod start;
mod stopping;
mod tensors;
mod trainer;

pub use comparison::{Errors, Order, Outcome, compare};
pub use file::{FileError, ModelFile, Trained};
pub use history::{GradientSizes, History, LossPoint, Measurement, Part, Progress, Score, State, Trivial};
pub use measure::{Damage, Verdict};
pub use run::Run;
pub use tensors::{FileParts, Precision};
