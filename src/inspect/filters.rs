//! What each unit looks for, as a picture (thesis, Figure 5.2).

use ndarray::{ArrayView1, s};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Tiles;
use crate::kernels::{Matrix, multiply_transposed};
use crate::model::Dense;

/// Under unit-norm scaling, white is this many times the size of a typical weight, 1 / side.
const WHITE: f32 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// Each filter's least weight is black and its greatest white, as in the tutorial's code.
    MinMax,
    /// w / ‖w‖, the input that excites the unit most, as in the thesis's text. Zero is mid-grey.
    UnitNorm,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Filters {
    pub tiles: Tiles,
    /// Units in the layer, drawn or not.
    pub units: usize,
    /// How many of the tiles are mid-grey because all their weights are equal.
    pub flat: usize,
}

/// The first `count` units of the last of `layers`, one a row. An upper unit's picture is the sum of the
/// pictures below, weighted by its connections: the layers with their activations left out.
fn in_pixels(layers: &[Dense], count: usize) -> Matrix {
    let (top, below) = layers.split_last().expect("there is a layer to draw");
    let shape = (count.min(top.outputs()), top.inputs());
    let own = Matrix::from_shape_fn(shape, |(unit, input)| top.weights.get(input, unit));
    below.iter().rev().fold(own, |pictures, layer| {
        let mut lower = Matrix::default((0, 0));
        multiply_transposed(pictures.view(), &layer.weights, None, &mut lower);
        lower
    })
}

pub fn filters(layers: &[Dense], count: usize, scaling: Scaling) -> Filters {
    let (tiles, flat) = scaled(in_pixels(layers, count), scaling);
    Filters { tiles, units: layers[layers.len() - 1].outputs(), flat }
}

/// Each row of weights as a tile, and how many of them are flat.
pub(super) fn scaled(mut pictures: Matrix, scaling: Scaling) -> (Tiles, usize) {
    let (side, mut flat) = (pictures.ncols().isqrt() as f32, 0);
    for mut w in pictures.rows_mut() {
        let (least, most) = w.fold((f32::MAX, f32::MIN), |(least, most), &w| (least.min(w), most.max(w)));
        let (middle, range) = match scaling {
            Scaling::MinMax => (least.midpoint(most), most - least),
            Scaling::UnitNorm => (0.0, 2.0 * WHITE * w.dot(&w).sqrt() / side),
        };
        if most > least && range.is_normal() {
            w.mapv_inplace(|w| 0.5 + (w - middle) / range);
        } else {
            w.fill(0.5);
            flat += 1;
        }
    }
    (Tiles::of(pictures.view()), flat)
}

/// The correlation between neighbouring weights, across and down, in the central 20 × 20 of 28 × 28, averaged
/// over the filters of `layer`. Noise gives 0, and broad strokes nearly 1.
pub fn smoothness(layer: &Dense) -> f64 {
    let pictures = in_pixels(std::slice::from_ref(layer), usize::MAX);
    let side = pictures.ncols().isqrt();
    let (from, to) = (side / 7, side - side / 7);
    let correlation = |filter: ArrayView1<f32>| {
        let square = filter.into_shape_with_order((side, side)).ok()?;
        let centre = square.slice(s![from..to, from..to]);
        let w = &centre - centre.mean()?;
        let across = (&w.slice(s![.., 1..]) * &w.slice(s![.., ..-1])).mean()?;
        let down = (&w.slice(s![1.., ..]) * &w.slice(s![..-1, ..])).mean()?;
        Some(f64::from(across.midpoint(down) / (&w * &w).mean()?)).filter(|value| value.is_finite())
    };
    let correlations: Vec<f64> = pictures.rows().into_iter().filter_map(correlation).collect();
    correlations.iter().sum::<f64>() / correlations.len().max(1) as f64
}
