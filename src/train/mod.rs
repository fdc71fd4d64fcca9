//! A [`Recipe`] says what to train, and a [`Run`] carries it out a little at a time.

mod check;
mod correcting;
mod cost;
mod feed;
mod file;
mod fit;
mod history;
mod json;
mod measure;
mod plan;
mod recipe;
mod run;
mod start;
mod stopping;
mod tensors;
mod trainer;

pub use check::RecipeError;
pub use file::{FileError, ModelFile, Trained};
pub use history::{GradientSizes, History, LossPoint, Measurement, Progress, Score, State};
pub use measure::{Verdict, damage};
pub use plan::{DataShape, Plan, Stage, StageKind};
pub use recipe::*;
pub use run::Run;
pub use tensors::{FileParts, Precision};
