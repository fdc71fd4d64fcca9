//! A [`Run`] carries a plan out a little at a time.

mod centring;
mod comparison;
mod correcting;
mod feed;
mod history;
mod measure;
mod optimizer;
mod probe;
mod recorder;
mod run;
mod splits;
mod stopping;
mod trained;
mod trainer;

pub use comparison::{Errors, Order, Outcome, compare};
pub use history::{GradientSizes, History, LossPoint, Measurement, Part, Progress, Score, State, Trivial};
pub use measure::Damage;
pub use optimizer::{Method, Moments, Optimizer, Piece};
pub use recorder::Recorder;
pub use run::Run;
pub(crate) use run::{Position, Snapshot, Unresumable};
pub use trained::Trained;
