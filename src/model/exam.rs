//! Held-out examples, and how a model does on them.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use super::loss::Loss;
use crate::data::Split;
use crate::data::random::Draws;
use crate::kernels::{Matrix, Room, Rows};

pub struct Exam<'a> {
    /// For the first layer, perhaps damaged.
    pub input: Rows<'a>,
    pub clean: Rows<'a>,
    pub classes: &'a [u8],
    /// Of the whole held-out set.
    pub commonest_class: u8,
    pub training: &'a Split,
    /// The same for every run.
    pub draws: Draws,
    pub room: Room<'a>,
}

/// An entry for each example.
#[derive(Clone, Default)]
pub struct Marks {
    pub errors: Vec<f32>,
    /// The errors of an answer that ignores the input.
    pub trivial: Vec<f32>,
    /// Empty unless the errors are a classifier's mistakes.
    pub verdicts: Vec<Verdict>,
    /// Empty unless the model is variational.
    pub bounds: Vec<Bound>,
}

/// The two terms of one example's −ELBO, in nats.
#[derive(Clone, Copy)]
pub struct Bound {
    pub rebuilding: f32,
    pub kl: f32,
}

impl Bound {
    pub fn total(&self) -> f32 {
        self.rebuilding + self.kl
    }
}

impl Exam<'_> {
    /// ‖r − x‖², beside that of the mean training example.
    pub fn squared_errors(&self, r: Matrix) -> Marks {
        let squares = |difference: Matrix| difference.rows().into_iter().map(|row| row.dot(&row)).collect();
        let errors = squares(r - self.clean);
        Marks { errors, trivial: squares(&self.clean - &self.training.mean()), ..Marks::default() }
    }

    /// 1 for each wrong answer from the class scores `z`, beside those of always giving the commonest class.
    pub fn mistakes(&self, z: Rows, loss: Loss) -> Marks {
        let mut probabilities = z.to_owned();
        loss.to_probabilities(&mut probabilities);
        let verdicts: Vec<_> = (0..z.nrows()).map(|n| Verdict::new(z.row(n), probabilities.row(n))).collect();
        let mistake = |answer: u8, n: usize| f32::from(answer != self.classes[n]);
        Marks {
            errors: (0..z.nrows()).map(|n| mistake(verdicts[n].class, n)).collect(),
            trivial: (0..z.nrows()).map(|n| mistake(self.commonest_class, n)).collect(),
            verdicts,
            bounds: Vec::new(),
        }
    }
}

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
