//! What can be drawn in one or two dimensions: decision surfaces, the field r(x) − x, and maps of codes.

use ndarray::{Array1, Axis};
use rand::RngExt;
use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use crate::data::random::{Purpose, generator};
use crate::data::{Corruption, Noise};
use crate::kernels::{Matrix, Rows};
use crate::model::{Model, network};
use crate::train::{Run, Trained};

/// The ideal field costs the square of this.
const AGREEMENT_POINTS: usize = 1000;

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
    let noise = Corruption { kind: Noise::Gaussian, level: sigma, rescale: false };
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

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct CodeMap {
    pub codes: Vec<Vec<f32>>,
    pub labels: Vec<u8>,
}

/// The top codes of the first `count` of [`Run::shown_examples`].
pub fn code_map(run: &Run, count: usize) -> CodeMap {
    let (examples, model) = (run.shown_examples(), run.model());
    let codes = model.encode(examples.first(count).view(), model.stack.len());
    let label = |example| run.plan().recipe.label(usize::from(examples.class(example)));
    CodeMap {
        labels: (0..codes.nrows()).map(label).collect(),
        codes: codes.rows().into_iter().map(|code| code.to_vec()).collect(),
    }
}

/// The pictures that these top `codes` decode to.
pub fn decoded(model: &Model, codes: Matrix) -> Tiles {
    Tiles::of(model.decode(codes, model.stack.len()).view())
}
