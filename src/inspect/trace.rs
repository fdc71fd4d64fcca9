//! Back-propagation of one example with every number kept, and one derivative checked numerically.

use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use crate::kernels::{Matrix, Scratch};
use crate::model::{Batch, Step, Verdict, network};
use crate::train::{Recorder, Run};

/// Large, because the losses that are subtracted have only seven digits.
const EPSILON: f32 = 0.01;

/// The first layer's weight with the largest derivative.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TracedWeight {
    pub input: usize,
    pub unit: usize,
    /// The value of that input.
    pub x: f32,
    pub before: f32,
    /// ∂J/∂w by back-propagation, which is x·δ.
    pub gradient: f32,
    /// (J(w + ε) − J(w − ε)) / 2ε
    pub numerical: f64,
    /// After a step of plain gradient descent on this example alone.
    pub after: f32,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Trace {
    pub input: Tiles,
    pub label: u8,
    pub loss: f64,
    pub rate: f32,
    /// For each layer. The last activations are the probabilities.
    pub activations: Vec<Vec<f32>>,
    pub deltas: Vec<Vec<f32>>,
    /// The output layer's, as `weights[input][output]`.
    pub weights: Vec<Vec<f32>>,
    pub weight: TracedWeight,
}

/// Traces the example that a fine-tuning classifier will see next.
pub fn trace(run: &mut Run) -> Option<Trace> {
    let mut layers = run.model().classifier().filter(|_| run.stage().frozen == 0)?.to_vec();
    let output_weights = layers.last()?.weights.to_matrix();
    let (loss, rate, recipe) = (run.stage().loss, run.rate(), run.plan().recipe.clone());
    let batch: Batch = run.upcoming(1);
    let (mut recorder, mut scratch) = (Recorder::default(), Scratch::default());
    let value = network::learn(&mut layers, loss, &mut Step::new(batch, &mut recorder, scratch.room()));
    let mut activations = network::forward(&layers, batch.input, &mut scratch.room()).outputs.to_vec();
    loss.to_probabilities(activations.last_mut()?);

    let first = recorder.gradients[&layers[0].name].to_matrix();
    let ((input, unit), &gradient) = first.indexed_iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let before = layers[0].weights.get(input, unit);
    let [above, below] = [EPSILON, -EPSILON].map(|nudge| {
        layers[0].weights.set(input, unit, before + nudge);
        loss.differentiate(&mut network::output(&layers, batch.input), batch).0
    });
    let numerical = (above - below) / f64::from(2.0 * EPSILON);
    let (x, after) = (batch.input[(0, input)], before - rate * gradient);
    let list = |matrix: &Matrix| matrix.iter().copied().collect();
    Some(Trace {
        input: Tiles::of(batch.input),
        label: recipe.label(usize::from(Verdict::new(batch.target.row(0), batch.target.row(0)).class)),
        loss: value,
        rate,
        activations: activations.iter().map(list).collect(),
        deltas: layers.iter().map(|layer| list(&recorder.deltas[&layer.name])).collect(),
        weights: output_weights.rows().into_iter().map(|row| row.to_vec()).collect(),
        weight: TracedWeight { input, unit, x, before, gradient, numerical, after },
    })
}
