//! Takes the optimiser's place in a step, to show the gradients and change nothing.

use std::collections::BTreeMap;

use crate::kernels::{Gradient, Matrix, Panels, Rows, Term, add_gradient};
use crate::model::{Descent, LayerName};

#[derive(Default)]
pub struct Recorder {
    /// ∂J/∂W
    pub gradients: BTreeMap<LayerName, Panels>,
    /// δ
    pub deltas: BTreeMap<LayerName, Matrix>,
}

impl Descent for Recorder {
    fn update_weights(&mut self, layer: LayerName, weights: &mut Panels, terms: &[Term]) {
        let sum = self.gradients.entry(layer).or_insert_with(|| Panels::zeros(weights.dim()));
        add_gradient(Gradient::Sum(terms), sum);
    }

    fn pull_units(&mut self, layer: LayerName, weights: &Panels, pulls: &[f32]) {
        let sum = self.gradients.entry(layer).or_insert_with(|| Panels::zeros(weights.dim()));
        sum.add_scaled_columns(weights, pulls);
    }

    fn update_bias(&mut self, layer: LayerName, _: &mut Panels, delta: Rows) {
        self.deltas.insert(layer, delta.to_owned());
    }
}
