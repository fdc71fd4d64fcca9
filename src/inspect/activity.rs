//! How much each unit of a layer fires.

use ndarray::Axis;
use serde::Serialize;
use tsify::Tsify;

use super::refusal::{Refusal, up_to};
use crate::data::Split;
use crate::kernels::{Matrix, Rows};
use crate::model::{Dense, Model, network};

/// A unit whose output varies by less than this over the examples tells the next layer nothing.
const CONSTANT: f32 = 1e-4;
const BINS: usize = 40;
/// Multiply-adds that a sample may cost, so that looking at a large network does not hold up a pause.
const SAMPLE_WORK: usize = 300_000_000;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Activity {
    /// The mean activation, over units and examples.
    pub mean: f32,
    /// Units that are not zero, in an average example.
    pub firing: f32,
    /// Units that are dead or saturated: the same for every example.
    pub constant: usize,
    /// How many units have their mean activation in each of 40 equal parts of [0, 1].
    pub histogram: Vec<usize>,
}

/// Of the last of `layers`, on the examples `x`.
pub fn activity(layers: &[Dense], x: Rows) -> Activity {
    summary(network::output(layers, x))
}

fn summary(a: Matrix) -> Activity {
    let means = a.sum_axis(Axis(0)) / a.nrows() as f32;
    let highest = a.fold_axis(Axis(0), f32::MIN, |most, &a| most.max(a));
    let lowest = a.fold_axis(Axis(0), f32::MAX, |least, &a| least.min(a));
    let mut histogram = vec![0; BINS];
    means.for_each(|mean| histogram[((mean * BINS as f32) as usize).min(BINS - 1)] += 1);
    Activity {
        mean: means.sum() / means.len() as f32,
        firing: a.iter().filter(|&&a| a != 0.0).count() as f32 / a.nrows() as f32,
        constant: (highest - lowest).iter().filter(|&&range| range < CONSTANT).count(),
        histogram,
    }
}

/// Of the layer at `depth`, on the first of the `examples`: 500, or fewer for a large network.
pub fn activity_on_sample(model: &Model, depth: usize, examples: &Split) -> Result<Activity, Refusal> {
    let weights: usize =
        up_to(&model.layers(), depth)?.iter().map(|layer| layer.inputs() * layer.outputs()).sum();
    Ok(summary(model.represent(examples.first((SAMPLE_WORK / weights).clamp(10, 500)).view(), depth)))
}
