//! A model's error on held-out examples, worked out a piece at a time.

use ndarray::{Array1, ArrayView1};
use serde::{Deserialize, Serialize};

use super::comparison::{Order, paired};
use super::{Score, Trivial};
use crate::data::random::{Purpose, generator};
use crate::data::{Corruption, Split};
use crate::kernels::{Matrix, rows_mut};
use crate::model::network::Pass;
use crate::model::{Loss, Model, Task};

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

#[derive(Clone)]
pub(super) enum Question {
    /// How often is the most probable class wrong?
    Class(Loss),
    /// What is ‖r(x̃) − x‖², through `depth` autoencoders?
    Reconstruction { depth: usize, damage: Option<Damage> },
}

/// Corruption of held-out examples, in the same way for every run, whatever its seed.
#[derive(Clone)]
pub struct Damage {
    pub corruption: Corruption,
    /// The mean image, if inputs are centred on it.
    pub blank: Option<Array1<f32>>,
}

impl Damage {
    /// `x` holds the examples from number `first` on.
    pub fn apply(&self, first: usize, x: &mut Matrix) {
        for (example, row) in (first..).zip(rows_mut(x)) {
            let random = &mut generator(0, Purpose::Measuring, &[example]);
            self.corruption.apply_over(self.blank.as_ref().map(ArrayView1::from), row, random);
        }
    }
}

/// The error on each of the first `count` examples of `split` of an answer that ignores them.
pub(super) fn trivial_errors(task: Task, split: &Split, count: usize, training: &Split) -> Vec<f32> {
    if task == Task::Classify {
        let answer = split.commonest_class(count);
        return (0..count).map(|example| f32::from(split.class(example) != answer)).collect();
    }
    let mut x = Array1::zeros(split.width());
    let error = |example| {
        split.write(example, x.as_slice_mut().expect("it is contiguous"));
        x -= &training.mean();
        x.dot(&x)
    };
    (0..count).map(error).collect()
}

#[derive(Clone)]
pub(super) struct Evaluation {
    question: Question,
    /// Of each example so far.
    pub errors: Vec<f32>,
    pub verdicts: Vec<Verdict>,
    x: Matrix,
    pass: Pass,
}

impl Evaluation {
    pub fn new(question: Question) -> Self {
        let (errors, verdicts, x, pass) = Default::default();
        Self { question, errors, verdicts, x, pass }
    }

    /// Takes `piece` more of the first `count` examples of `split`, and says whether all are done.
    pub fn advance(&mut self, model: &Model, split: &Split, count: usize, piece: usize) -> bool {
        let examples = self.errors.len()..count.min(self.errors.len() + piece);
        split.read_into(examples.clone(), &mut self.x);
        match &self.question {
            Question::Class(loss) => {
                let scores = self.pass.forward(&model.network, self.x.view());
                let mut probabilities = scores.to_owned();
                loss.to_probabilities(&mut probabilities);
                for (row, example) in examples.enumerate() {
                    let verdict = Verdict::new(scores.row(row), probabilities.row(row));
                    self.errors.push(f32::from(verdict.class != split.class(example)));
                    self.verdicts.push(verdict);
                }
            }
            Question::Reconstruction { depth, damage } => {
                let mut input = self.x.clone();
                damage.iter().for_each(|damage| damage.apply(examples.start, &mut input));
                let difference = model.reconstruct(input.view(), *depth) - &self.x;
                self.errors.extend(difference.rows().into_iter().map(|row| row.dot(&row)));
            }
        }
        self.errors.len() == count
    }

    /// The score so far, beside that of these `trivial` errors.
    pub fn score(&self, trivial: &[f32]) -> Score {
        let are_mistakes = matches!(self.question, Question::Class(_));
        let is_beaten = paired(&self.errors, trivial) == Order::Lower;
        let trivial = Trivial { error: Score::of(trivial, are_mistakes).error, is_beaten };
        Score { trivial: Some(trivial), ..Score::of(&self.errors, are_mistakes) }
    }
}
