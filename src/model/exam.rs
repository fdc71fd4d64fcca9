//! Held-out examples, and how a model does on them.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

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
}

impl Exam<'_> {
    /// ‖r − x‖², beside that of the mean training example.
    pub fn squared_errors(&self, r: Matrix) -> Marks {
        let squares = |difference: Matrix| difference.rows().into_iter().map(|row| row.dot(&row)).collect();
        let errors = squares(r - self.clean);
        Marks { errors, trivial: squares(&self.clean - &self.training.mean()), verdicts: Vec::new() }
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
