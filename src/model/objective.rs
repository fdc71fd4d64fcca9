//! What the training loop asks of the thing that it minimises.

use super::cost::Costs;
use super::dense::{Dense, StartingWeights};
use super::exam::{Exam, Marks};
use super::stack::Model;
use super::step::{Losses, Step};
use crate::data::Split;

#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// A batch's target is its class probabilities, not its clean input.
    pub labels: bool,
    /// No weight changes until [`Objective::conclude`] has seen every example.
    pub all_examples: bool,
}

/// What a stage minimises. `docs/core.md` shows how to add one.
pub trait Objective {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// The layers whose output `step` takes the [`Step::mean`] of, if any.
    fn averaged<'m>(&self, _model: &'m Model) -> Option<&'m [Dense]> {
        None
    }

    /// Adds the layers that it trains to a `model` that lacks them.
    fn build(&self, _model: &mut Model, _start: StartingWeights) {}

    /// Follows a `build` that made the network, if nothing was pre-trained.
    fn begin(&self, _model: &mut Model, _examples: &Split) {}

    /// Forward, backward and update. Returns these examples' part of J, from before the update.
    fn step(&mut self, model: &mut Model, step: &mut Step) -> Losses;

    /// Follows the last step, and is called again for as long as it returns `None`.
    fn conclude(&mut self, _model: &mut Model) -> Option<Losses> {
        Some(Losses::default())
    }

    /// The multiply-adds of a step, for each example.
    fn cost(&self, costs: &Costs) -> f64;

    /// The model's error on each of some held-out examples.
    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks;
}
