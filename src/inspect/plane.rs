//! What can be drawn in one or two dimensions: decision surfaces, densities and the field r(x) − x.

use ndarray::{Array1, ArrayView1, Axis};
use rand::RngExt;
use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use super::refusal::{Refusal, stack, within};
use crate::data::random::{Purpose, generator};
use crate::data::{Corruption, Noise};
use crate::kernels::{self, Matrix, Rows, sum_of, values};
use crate::model::{Model, network};
use crate::train::{Run, Trained};

/// The ideal field costs the square of this.
const AGREEMENT_POINTS: usize = 1000;
/// Coordinates in all the steps of a walk.
const MAX_WALKED: usize = 10_000_000;

/// A classifier's probabilities at each of the `points`.
pub fn surface(Trained { plan, model }: &Trained, points: Rows) -> Option<Matrix> {
    let mut probabilities = network::output(model.classifier()?, points);
    plan.recipe.class_loss().to_probabilities(&mut probabilities);
    Some(probabilities)
}

/// r(x) − x at each of the `points`.
pub fn field(model: &Model, points: Rows) -> Matrix {
    model.reconstruct(points, model.stack.len()) - points
}

/// Where the `starts` are at first, and after each of some `steps` of x ← r(x).
pub fn walk(model: &Model, starts: Matrix, steps: usize) -> Result<Vec<Matrix>, Refusal> {
    let (depth, most) = (stack(model)?.len(), MAX_WALKED / starts.len().max(1));
    let places = std::iter::successors(Some(starts), |x| Some(model.reconstruct(x.view(), depth)));
    Ok(places.take(1 + within("steps", steps, most)?).collect())
}

/// The density of `data` blurred by N(0, σ²) at each of the `points`, over the greatest of them.
pub fn density(data: Rows, sigma: f32, points: Rows) -> Vec<f32> {
    let (mut terms, sharpness) = (vec![0.0; data.nrows()], (-0.5 / (sigma * sigma)).max(f32::MIN));
    let coordinates = data.t().as_standard_layout().into_owned();
    let logarithm = |x: ArrayView1<f32>| {
        terms.fill(0.0);
        for (x, all) in x.iter().zip(values(coordinates.view()).chunks_exact(data.nrows())) {
            terms.iter_mut().zip(all).for_each(|(square, y)| *square += (x - y) * (x - y));
        }
        let nearest = terms.iter().copied().fold(f32::MAX, f32::min);
        terms.iter_mut().for_each(|square| *square = sharpness * (*square - nearest));
        kernels::exp(&mut terms);
        f64::from(sharpness) * f64::from(nearest) + sum_of(&terms, |weight| weight).ln()
    };
    let logarithms: Vec<f64> = points.rows().into_iter().map(logarithm).collect();
    let greatest = logarithms.iter().copied().fold(f64::MIN, f64::max);
    logarithms.iter().map(|logarithm| (logarithm - greatest).exp() as f32).collect()
}

/// What a perfect denoiser of `data` would give: σ² ∇log of the data blurred by N(0, σ²), which is the
/// mean of the data, weighted by how likely each is to have been moved to x, minus x.
pub fn ideal_field(data: Rows, sigma: f32, points: Rows) -> Matrix {
    let mut field = points.to_owned();
    for mut x in field.rows_mut() {
        let squares: Array1<f32> = (&data - &x).pow2().sum_axis(Axis(1));
        let nearest = squares.fold(f32::MAX, |least, &square| least.min(square));
        let weights = squares.mapv(|square| ((nearest - square) / (2.0 * sigma * sigma)).exp());
        let mean = data.map_axis(Axis(0), |coordinates| coordinates.dot(&weights)) / weights.sum();
        x.zip_mut_with(&mean, |x, mean| *x = mean - *x);
    }
    field
}

/// The cosine between the learnt and the ideal field: 1 if they agree, and −1 if they are opposed.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Agreement {
    /// Where the noise takes the data.
    pub near: Option<f32>,
    /// On straight lines from one point of the data to another. Absent if the data is all in one place.
    pub between: Option<f32>,
}

pub fn field_agreement(run: &Run, sigma: f32) -> Agreement {
    let noise = Corruption::new(Noise::Gaussian, sigma);
    let [data, near] = run.samples(AGREEMENT_POINTS, Some(noise));
    let (mut between, mut random) = (data.clone(), generator(0, Purpose::Measuring, &[]));
    for mut x in between.rows_mut() {
        let towards = &data.row(random.random_range(0..data.nrows())) - &x;
        x.scaled_add(random.random(), &towards);
    }
    let cosine = |at: &Matrix| {
        let (learnt, ideal) = (field(run.model(), at.view()), ideal_field(data.view(), sigma, at.view()));
        let cosine = (&learnt * &ideal).sum() / (learnt.pow2().sum() * ideal.pow2().sum()).sqrt();
        Some(cosine).filter(|cosine| cosine.is_finite())
    };
    Agreement { near: cosine(&near), between: cosine(&between).filter(|_| between != data) }
}

/// The pictures that these top `codes` decode to.
pub fn decoded(model: &Model, codes: Matrix) -> Tiles {
    Tiles::of(model.decode(codes, model.stack.len()).view())
}
