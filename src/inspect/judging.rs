//! How much generated images resemble real ones.

use serde::Serialize;
use tsify::Tsify;

use super::codes::{encode, spread};
use super::refusal::Refusal;
use crate::data::{Dataset, Examples, Split};
use crate::kernels::{Matrix, Rows};
use crate::model::statistics::{Components, frechet_distance, product};
use crate::model::{Verdict, network};
use crate::train::{Run, Trained};

const COMPONENTS: usize = 30;
const REFERENCE_EXAMPLES: usize = 2000;
/// Novelty is that of this many samples, among this many training images.
const NOVELTY_EXAMPLES: (usize, usize) = (1000, 10_000);

/// Real images in their own main directions. It needs no model, so it serves for any data.
pub struct Yardstick {
    components: Components,
    real: Matrix,
}

impl Yardstick {
    pub fn new(run: &Run) -> Self {
        let x = spread(run.shown_examples(), REFERENCE_EXAMPLES);
        let components = Components::of(x.view(), COMPONENTS);
        Self { real: components.project(x.view()), components }
    }

    pub fn distance(&self, samples: Rows) -> Result<f64, Refusal> {
        distance(self.components.project(samples).view(), self.real.view())
    }
}

fn distance(samples: Rows, real: Rows) -> Result<f64, Refusal> {
    let are_enough = samples.nrows() > 1 && real.nrows() > 1;
    let distance = are_enough.then(|| frechet_distance(samples, real));
    distance.filter(|distance| distance.is_finite()).ok_or(Refusal::TooFew)
}

#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct Judgement {
    /// The Fréchet distance to the real images in the judge's last hidden layer, as a percentage of their variance.
    pub distance: f64,
    /// The percentage that the judge takes for class i mod C, where i is the sample's number.
    pub agreement: f64,
    /// The median distance to the nearest training image, over the same for real images.
    pub novelty: f64,
}

/// What the classifier `judge` makes of some `samples`, beside `real` images that the generator never saw.
pub fn judge(
    judge: &Trained,
    samples: &[u8],
    real: &Dataset,
    training: &Dataset,
) -> Result<Judgement, Refusal> {
    let (layers, samples) = (judge.model.classifier().ok_or(Refusal::NoClassifier)?, judge.inputs(samples)?);
    let read = |images: &Dataset, count: usize| {
        if images.width() != samples.ncols() {
            return Err(Refusal::Images { side: samples.ncols().isqrt(), bytes: images.width() });
        }
        let examples = Examples::Pixels { images: images.clone(), divisor: judge.plan.recipe.data.divisor };
        Ok(Split::new(&examples, 0..count).first(count))
    };
    let (real, training) = (read(real, usize::MAX)?, read(training, NOVELTY_EXAMPLES.1)?);
    let scores = network::output(layers, samples.view());
    let agrees =
        |n: &usize| usize::from(Verdict::new(scores.row(*n), scores.row(*n)).class) == n % scores.ncols();
    Ok(Judgement {
        distance: distance(encode(judge, samples.view())?.view(), encode(judge, real.view())?.view())?,
        agreement: 100.0 * (0..scores.nrows()).filter(agrees).count() as f64 / scores.nrows() as f64,
        novelty: median_gap(samples.view(), training.view()) / median_gap(real.view(), training.view()),
    })
}

/// From each of the first examples of `x` to the nearest of `among`.
fn median_gap(x: Rows, among: Rows) -> f64 {
    let x = x.slice(ndarray::s![..x.nrows().min(NOVELTY_EXAMPLES.0), ..]);
    let squares: Vec<f32> = among.rows().into_iter().map(|row| row.dot(&row)).collect();
    let dots = product(x, among.t());
    let gap = |n: usize| {
        let least = dots
            .row(n)
            .iter()
            .zip(&squares)
            .fold(f32::MAX, |least, (dot, square)| least.min(square - 2.0 * dot));
        f64::from(least + x.row(n).dot(&x.row(n))).max(0.0).sqrt()
    };
    let mut gaps: Vec<f64> = (0..x.nrows()).map(gap).collect();
    gaps.sort_by(f64::total_cmp);
    gaps[(gaps.len() - 1) / 2].midpoint(gaps[gaps.len() / 2])
}
