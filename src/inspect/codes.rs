//! The space of codes: the way into it and out of it, and what lies near what.

use ndarray::{Axis, s};
use serde::Serialize;
use tsify::Tsify;

use super::refusal::{Refusal, up_to, within};
use super::sampler::{Sampler, Sampling};
use super::tiles::Tiles;
use crate::data::random::{Purpose, generator};
use crate::data::{Split, add_normal};
use crate::kernels::{Matrix, Rows, rows_mut};
use crate::model::statistics::{Components, product};
use crate::train::{Run, Trained};

pub(super) const MAX_TILES: usize = 10_000;
/// Multiply-adds that a search among the examples may cost, counting blank pixels.
const SEARCH_WORK: usize = 1_500_000_000;
/// Examples to which a Gaussian or a projection is fitted.
const FITTED: usize = 1000;

/// The top codes of `x`. A classifier's are the last layer below its head.
pub fn encode(Trained { plan, model }: &Trained, x: Rows) -> Result<Matrix, Refusal> {
    let depth = up_to(&plan.recipe.layers, plan.recipe.layers.len()).map_err(|_| Refusal::NoCode)?.len();
    Ok(if model.classifier().is_some() { model.represent(x, depth) } else { model.encode(x, depth) })
}

/// Each image through the whole autoencoder.
pub fn rebuild(trained: &Trained, pixels: &[u8]) -> Result<Tiles, Refusal> {
    let model = trained.autoencoder()?;
    Ok(trained.tiles(model.reconstruct(trained.inputs(pixels)?.view(), model.stack.len()).view()))
}

/// Decodes `count` even steps from the code of one image to that of another, both included.
pub fn interpolate(trained: &Trained, ends: [&[u8]; 2], count: usize) -> Result<Tiles, Refusal> {
    let (model, count) = (trained.autoencoder()?, within("count", count, MAX_TILES)?);
    let depth = model.stack.len();
    let [from, to] =
        [trained.input(ends[0])?, trained.input(ends[1])?].map(|x| model.encode(x.view(), depth));
    let shares = Matrix::from_shape_fn((count, 1), |(step, _)| step as f32 / (count - 1).max(1) as f32);
    Ok(trained.tiles(model.decode(&shares * (to - &from) + from, depth).view()))
}

/// Decodes draws from the prior of a variational autoencoder, or else from a Gaussian with the mean and the
/// covariance of the training codes.
pub fn random_codes(run: &Run, count: usize, seed: u32) -> Result<Tiles, Refusal> {
    let (trained, count) = (run.trained(), within("count", count, MAX_TILES)?);
    if trained.model.is_variational() {
        let asked = Sampling { count, seed: Some(seed), ..Sampling::default() };
        return Ok(Sampler::new(trained, asked)?.finish().images.clone());
    }
    let (model, _) = (trained.autoencoder()?, trained.pixels()?);
    let codes = model.encode(spread(run.training_examples(), FITTED).view(), model.stack.len());
    let mean = codes.sum_axis(Axis(0)) / codes.nrows() as f32;
    // A sum of the centred codes with Gaussian weights has their covariance, with no matrix to factorise.
    let (mut weights, sigma) = (Matrix::zeros((count, codes.nrows())), (codes.nrows() as f32).sqrt().recip());
    for (n, weights) in rows_mut(&mut weights).enumerate() {
        add_normal(weights, sigma, &mut generator(seed, Purpose::Sampling, &[n]));
    }
    let drawn = product(weights.view(), (codes - &mean).view()) + mean;
    Ok(trained.tiles(model.decode(drawn, model.stack.len()).view()))
}

/// Decodes draws from the standard Gaussian, whether or not the model was trained to expect them.
pub fn standard_codes(run: &Run, count: usize, seed: u32) -> Result<Tiles, Refusal> {
    let (trained, count) = (run.trained(), within("count", count, MAX_TILES)?);
    let (model, _) = (trained.autoencoder()?, trained.pixels()?);
    let mut drawn = Matrix::zeros((count, trained.plan.recipe.layers[model.stack.len() - 1].units));
    for (n, code) in rows_mut(&mut drawn).enumerate() {
        add_normal(code, 1.0, &mut generator(seed, Purpose::Sampling, &[n]));
    }
    Ok(trained.tiles(model.decode(drawn, model.stack.len()).view()))
}

/// At most `count` examples, from all over a set that may be sorted.
pub(super) fn spread(examples: &Split, count: usize) -> Matrix {
    let mut x = Matrix::default((0, 0));
    examples.read_into((0..examples.len()).step_by(examples.len().div_ceil(count)), &mut x);
    x
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Labelled {
    pub tiles: Tiles,
    pub labels: Vec<u8>,
}

/// Some of [`Run::shown_examples`].
pub fn examples(run: &Run, indices: &[usize]) -> Result<Labelled, Refusal> {
    let (shown, mut x) = (run.shown_examples(), Matrix::default((0, 0)));
    if let Some(&index) = indices.iter().find(|&&index| index >= shown.len()) {
        return Err(Refusal::NoExample { index, count: shown.len() });
    }
    shown.read_into(indices.iter().copied(), &mut x);
    let labels = indices.iter().map(|&index| run.plan().recipe.label(shown.class(index).into())).collect();
    Ok(Labelled { tiles: run.trained().tiles(x.view()), labels })
}

/// The first shown examples: up to 5,000, and fewer for a large model.
fn searched(run: &Run, depth: usize) -> Matrix {
    let weights: usize = (0..depth).map(|l| run.plan().inputs(l) * run.plan().inputs(l + 1)).sum();
    run.shown_examples().first((SEARCH_WORK / weights).clamp(100, 5000))
}

/// The indices of the `count` least of the `values`, least first.
pub(super) fn least(values: impl Iterator<Item = f32>, count: usize) -> Vec<usize> {
    let mut ranked: Vec<(f32, usize)> = values.zip(0..).collect();
    let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if count < ranked.len() {
        ranked.select_nth_unstable_by(count, order);
        ranked.truncate(count);
    }
    ranked.sort_by(order);
    ranked.into_iter().map(|(_, index)| index).collect()
}

/// The examples whose codes are nearest to that of one image, nearest first.
pub fn nearest(run: &Run, pixels: &[u8], count: usize) -> Result<Labelled, Refusal> {
    let trained = run.trained();
    let code = encode(&trained, trained.input(pixels)?.view())?;
    let gaps = encode(&trained, searched(run, trained.plan.recipe.layers.len()).view())? - code;
    examples(run, &least(gaps.rows().into_iter().map(|gap| gap.dot(&gap)), count))
}

/// For each of these `units` of the layer at `depth` in turn, the `count` examples that excite it most.
pub fn favourites(run: &Run, depth: usize, units: &[usize], count: usize) -> Result<Tiles, Refusal> {
    let width = up_to(&run.plan().recipe.layers, depth)?[depth - 1].units;
    if let Some(&unit) = units.iter().find(|&&unit| unit >= width) {
        return Err(Refusal::NoUnit { unit, depth });
    }
    let a = run.model().represent(searched(run, depth).view(), depth);
    let count = within("count", count, a.nrows().min(MAX_TILES / units.len().max(1)))?;
    let best = units.iter().flat_map(|&unit| least(a.column(unit).into_iter().map(|a| -a), count));
    Ok(examples(run, &best.collect::<Vec<_>>())?.tiles)
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct CodeMap {
    pub codes: Vec<Vec<f32>>,
    pub labels: Vec<u8>,
    /// The codes have more than two units, so these are their two principal components, and cannot be decoded.
    #[serde(rename = "isProjected")]
    pub is_projected: bool,
}

/// The top codes of the first `count` of [`Run::shown_examples`].
pub fn code_map(run: &Run, count: usize) -> Result<CodeMap, Refusal> {
    let examples = run.shown_examples();
    let mut codes = encode(&run.trained(), examples.first(count).view())?;
    let is_projected = codes.ncols() > 2;
    if is_projected && count > 0 {
        codes = Components::of(codes.slice(s![..FITTED.min(codes.nrows()), ..]), 2).project(codes.view());
    }
    let label = |example| run.plan().recipe.label(usize::from(examples.class(example)));
    Ok(CodeMap {
        labels: (0..codes.nrows()).map(label).collect(),
        codes: codes.rows().into_iter().map(|code| code.to_vec()).collect(),
        is_projected,
    })
}
