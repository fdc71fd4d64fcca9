//! A [`Recipe`] says what to train, and a [`Run`] carries it out a little at a time.

mod centring;
mod check;
mod comparison;
mod correcting;
mod cost;
mod feed;
mod file;
mod fit;
mod history;
mod json;
mod measure;
mod plan;
mod rates;
mod recipe;
mod run;
mod start;
mod stopping;
mod tensors;
mod trainer;

pub use check::RecipeError;
pub use comparison::{Errors, Order, Outcome, compare};
pub use file::{FileError, ModelFile, Trained};
pub use history::{GradientSizes, History, LossPoint, Measurement, Part, Progress, Score, State, Trivial};
pub use measure::{Damage, Verdict};
pub use plan::{DataShape, Plan, Stage, StageKind};
pub use recipe::*;
pub use run::Run;
pub use tensors::{FileParts, Precision};
