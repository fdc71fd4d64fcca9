//! A model's error on held-out examples, worked out a piece at a time.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use super::Score;
use crate::data::random::{Purpose, generator};
use crate::data::{Corruption, Split};
use crate::kernels::{Matrix, rows_mut};
use crate::model::network::Pass;
use crate::model::{Loss, Model};

/// A classifier's answer for one example.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub class: u8,
    pub probability: f32,
}

impl Verdict {
    /// The class is chosen by its score z, because probabilities can saturate and tie where scores do not.
    pub fn new(scores: ArrayView1<f32>, probabilities: ArrayView1<f32>) -> Self {
        let class =
            (0..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best });
        Self { class: class as u8, probability: probabilities[class] }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    /// How often is the most probable class wrong?
    Class(Loss),
    /// What is ‖r(x̃) − x‖², through `depth` autoencoders?
    Reconstruction { depth: usize, corruption: Option<Corruption> },
}

/// Damages held-out examples, from number `first` on, in the same way for every run, whatever its seed.
pub fn damage(corruption: Corruption, first: usize, x: &mut Matrix) {
    for (example, row) in (first..).zip(rows_mut(x)) {
        corruption.apply(row, &mut generator(0, Purpose::Measuring, &[example]));
    }
}

#[derive(Clone)]
pub(super) struct Evaluation {
    question: Question,
    done: usize,
    /// Σ error and Σ error².
    sums: [f64; 2],
    pub verdicts: Vec<Verdict>,
    x: Matrix,
    pass: Pass,
}

impl Evaluation {
    pub fn new(question: Question) -> Self {
        let (done, sums, verdicts, x, pass) = Default::default();
        Self { question, done, sums, verdicts, x, pass }
    }

    /// Takes `piece` more of the first `count` examples of `split`, and gives the score once all are done.
    pub fn advance(&mut self, model: &Model, split: &Split, count: usize, piece: usize) -> Option<Score> {
        let examples = self.done..count.min(self.done + piece);
        split.read_into(examples.clone(), &mut self.x);
        let mut add = |error: f64| self.sums = [self.sums[0] + error, self.sums[1] + error * error];
        match self.question {
            Question::Class(loss) => {
                let scores = self.pass.forward(&model.network, self.x.view());
                let mut probabilities = scores.to_owned();
                loss.to_probabilities(&mut probabilities);
                for (row, example) in examples.clone().enumerate() {
                    let verdict = Verdict::new(scores.row(row), probabilities.row(row));
                    add(f64::from(verdict.class != split.class(example)));
                    self.verdicts.push(verdict);
                }
            }
            Question::Reconstruction { depth, corruption } => {
                let mut input = self.x.clone();
                corruption.inspect(|&corruption| damage(corruption, examples.start, &mut input));
                let difference = model.reconstruct(input.view(), depth) - &self.x;
                difference.rows().into_iter().for_each(|row| add(f64::from(row.dot(&row))));
            }
        }
        self.done = examples.end;
        let [error, mean_square] = self.sums.map(|sum| sum / count as f64);
        (self.done == count).then(|| Score {
            error,
            standard_error: ((mean_square - error * error).max(0.0) / count as f64).sqrt(),
            mistakes: matches!(self.question, Question::Class(_)).then_some(self.sums[0] as usize),
            examples: count,
        })
    }
}
