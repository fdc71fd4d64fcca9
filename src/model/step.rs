//! What one step of training is given, and what it gives back.

use ndarray::ArrayView1;

use super::names::LayerName;
use crate::data::random::Draws;
use crate::kernels::{Panels, Room, Rows, Term, reshape, values_mut};

const MAX_LOSSES: usize = 6;

/// Some or all of the examples of one update.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// What the lowest layer that trains is fed, after any corruption.
    pub input: Rows<'a>,
    /// The clean input, or a row of class probabilities.
    pub target: Rows<'a>,
    /// Each example's class. Empty if the batch was not made from a data set.
    pub classes: &'a [u8],
    /// One over the size of the whole batch: the objective is a mean.
    pub share: f32,
    /// For an objective that draws noise of its own.
    pub draws: Draws,
}

impl<'a> Batch<'a> {
    pub fn whole(input: Rows<'a>, target: Rows<'a>) -> Self {
        Self { input, target, classes: &[], share: 1.0 / input.nrows() as f32, draws: Draws::default() }
    }
}

/// Where gradients go. ∂J/∂W is handed over as its factors, so that it need never be written to memory.
pub trait Descent {
    /// ∂J/∂W = Σ inputᵀ·δ
    fn update_weights(&mut self, layer: LayerName, weights: &mut Panels, terms: &[Term]);

    /// Adds `pulls[j]` times unit j's own weights to the ∂J/∂W that comes next.
    fn pull_units(&mut self, layer: LayerName, weights: &Panels, pulls: &[f32]);

    /// ∂J/∂b = the sum of δ over the examples
    fn update_bias(&mut self, layer: LayerName, bias: &mut Panels, delta: Rows);

    /// The rate, if this step is plain gradient descent on a whole batch.
    fn plain_rate(&self) -> Option<f32> {
        None
    }
}

pub struct Step<'a> {
    pub batch: Batch<'a>,
    /// The share of the stage's updates that are done.
    pub progress: f64,
    pub descent: &'a mut dyn Descent,
    pub room: Room<'a>,
    /// The mean of [`super::Objective::averaged`], if `batch` is too small a part to tell it.
    pub batch_mean: Option<&'a [f32]>,
}

impl<'a> Step<'a> {
    /// A first step, on a whole batch.
    pub fn new<'b: 'a>(batch: Batch<'b>, descent: &'a mut dyn Descent, room: Room<'a>) -> Self {
        let Batch { input, target, classes, share, draws } = batch;
        let batch = Batch { input: input.reborrow(), target: target.reborrow(), classes, share, draws };
        Self { batch, progress: 0.0, descent, room, batch_mean: None }
    }

    /// Each unit's mean over the whole batch, where `h` is the output of [`super::Objective::averaged`].
    pub fn mean(&mut self, h: Rows) -> ArrayView1<'a, f32> {
        let mean = self.room.matrix();
        ArrayView1::from(self.batch_mean.unwrap_or_else(|| {
            reshape(mean, (1, h.ncols()));
            mean.fill(0.0);
            h.rows().into_iter().for_each(|row| mean.scaled_add(self.batch.share, &row));
            values_mut(mean)
        }))
    }
}

/// The terms of J, by name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    terms: [Option<(&'static str, f64)>; MAX_LOSSES],
    total: Option<f64>,
}

impl Losses {
    pub fn of(name: &'static str, value: f64) -> Self {
        let mut losses = Self::default();
        losses.add(name, value);
        losses
    }

    pub fn add(&mut self, name: &'static str, value: f64) {
        let place = self.terms.iter_mut().find(|term| term.is_none_or(|(known, _)| known == name));
        place.expect("J has few terms").get_or_insert((name, 0.0)).1 += value;
        *self.total.get_or_insert(0.0) += value;
    }

    /// Adds the losses of more examples.
    pub fn merge(&mut self, more: Self) {
        // Total is added to total, because the order of a sum decides its last bit.
        let total = more.total.map(|more| self.total.unwrap_or(0.0) + more).or(self.total);
        more.terms().for_each(|(name, value)| self.add(name, value));
        self.total = total;
    }

    pub fn terms(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.terms.iter().flatten().copied()
    }

    /// J, if there are any terms.
    pub fn total(&self) -> Option<f64> {
        self.total
    }
}
