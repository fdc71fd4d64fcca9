//! How well an autoencoder fills a hole.

use ndarray::ArrayView1;

use super::refusal::Refusal;
use crate::kernels::{Matrix, rows_mut};
use crate::train::{Errors, Outcome, Run, Score};

const EXAMPLES: usize = 2000;

/// The pixels whose marks are not zero.
#[derive(Clone, Copy)]
pub(super) struct Hole<'a>(&'a [u8]);

impl<'a> Hole<'a> {
    pub fn new(marks: &'a [u8], width: usize) -> Result<Self, Refusal> {
        (marks.len() == width).then_some(Self(marks)).ok_or(Refusal::Hole { width, bytes: marks.len() })
    }

    fn pixels(self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&pixel| self.0[pixel] != 0)
    }

    pub fn cut(self, x: &mut Matrix, blank: Option<ArrayView1<f32>>) {
        for row in rows_mut(x) {
            self.pixels().for_each(|pixel| row[pixel] = blank.map_or(0.0, |blank| blank[pixel]));
        }
    }

    pub fn squared_error(self, r: ArrayView1<f32>, x: ArrayView1<f32>) -> f32 {
        self.pixels().fold(0.0, |sum, pixel| sum + (r[pixel] - x[pixel]).powi(2))
    }
}

/// The squared error inside the `erased` pixels of the first shown examples, beside that of the mean image.
pub fn hole_error(run: &Run, erased: &[u8]) -> Result<Outcome, Refusal> {
    let (trained, examples) = (run.trained(), run.shown_examples());
    let (model, hole) = (trained.autoencoder()?, Hole::new(erased, trained.pixels()?)?);
    let clean = examples.first(EXAMPLES);
    let mut damaged = clean.clone();
    hole.cut(&mut damaged, run.blank());
    let (restored, mean) =
        (model.reconstruct(damaged.view(), model.stack.len()), run.training_examples().mean());
    let both =
        |n| (hole.squared_error(restored.row(n), clean.row(n)), hole.squared_error(mean, clean.row(n)));
    let (values, trivial): (Vec<_>, Vec<_>) = (0..clean.nrows()).map(both).unzip();
    let score = Score::beside(&values, &trivial, false);
    Ok(Outcome { score, errors: Some(Errors { set: examples.identity(values.len()), values }) })
}
