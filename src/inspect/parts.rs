//! What each unit of a code draws, and an image as the sum of those drawings.

use ndarray::{Axis, s};
use serde::Serialize;
use tsify::Tsify;

use super::codes::{MAX_TILES, least};
use super::filters::{Scaling, scaled};
use super::refusal::{Refusal, within};
use super::tiles::Tiles;
use crate::kernels::{Matrix, multiply};
use crate::model::{Activation, Model};
use crate::train::Trained;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Parts {
    /// The most active first. Units that are switched off are left out.
    pub units: Vec<usize>,
    pub activations: Vec<f32>,
    /// What each of them draws. Zero is mid-grey.
    pub features: Tiles,
    /// The image rebuilt from the first of them, from the first two, and so on.
    pub sums: Tiles,
}

/// Of the first autoencoder. Fine-tuning a deeper one leaves only the pre-trained copy standing alone.
pub fn parts(trained: &Trained, pixels: &[u8], count: usize) -> Result<Parts, Refusal> {
    let model = match trained.autoencoder()? {
        model if model.stack.len() == 1 => model.clone(),
        _ => trained.stack_alone().ok_or(Refusal::NoPretraining)?.model,
    };
    let h = model.encode(trained.input(pixels)?.view(), 1).remove_axis(Axis(0));
    let mut units = least(h.iter().map(|h| -h.abs()), within("count", count, MAX_TILES)?);
    units.retain(|&unit| h[unit] != 0.0);
    let mut codes = Matrix::zeros((units.len(), h.len()));
    units.iter().enumerate().for_each(|(rank, &unit)| codes.slice_mut(s![rank.., unit]).fill(h[unit]));
    Ok(Parts {
        activations: units.iter().map(|&unit| h[unit]).collect(),
        features: scaled(drawn(&model, 1, &units), Scaling::UnitNorm).0,
        sums: trained.tiles(model.decode(codes, 1).view()),
        units,
    })
}

/// What these `units` of the layer at `depth` draw, one a row: the decoders with their activations left out.
fn drawn(model: &Model, depth: usize, units: &[usize]) -> Matrix {
    let decoders = model.decoders(depth);
    let top = &decoders[0].weights;
    let own = Matrix::from_shape_fn((units.len(), top.dim().1), |(n, output)| top.get(units[n], output));
    decoders[1..].iter().fold(own, |pictures, layer| {
        let mut lower = Matrix::default((0, 0));
        multiply(pictures.view(), &layer.weights, &mut lower);
        lower
    })
}

fn top_units(trained: &Trained, count: usize) -> Result<Matrix, Refusal> {
    let model = trained.autoencoder()?;
    let units: Vec<usize> = (0..count.min(trained.plan.inputs(model.stack.len()))).collect();
    Ok(drawn(model, model.stack.len(), &units))
}

/// What the first `count` units of the top code draw. Zero is mid-grey.
pub fn basis(trained: &Trained, count: usize) -> Result<Tiles, Refusal> {
    Ok(scaled(top_units(trained, within("count", count, usize::MAX)?)?, Scaling::UnitNorm).0)
}

/// The directions, one a row, that span all that a linear autoencoder can draw.
pub fn directions(trained: &Trained) -> Result<Matrix, Refusal> {
    let model = trained.autoencoder()?;
    let is_linear =
        model.decoders(model.stack.len()).iter().all(|layer| layer.activation == Activation::Linear);
    is_linear.then_some(()).ok_or(Refusal::NotLinear)?;
    top_units(trained, usize::MAX)
}
