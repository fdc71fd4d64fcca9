//! A model's error on held-out examples, worked out a piece at a time.

use ndarray::{Array1, ArrayView1};

use super::comparison::{Order, paired};
use super::history::{Score, Trivial};
use crate::data::random::{Draws, Purpose, generator};
use crate::data::{Corruption, Split};
use crate::kernels::{Matrix, Scratch, rows_mut};
use crate::model::{Exam, Marks, Model, Objective};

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

/// What is measured: the first `count` examples of `split`.
#[derive(Clone, Copy)]
pub(super) struct HeldOut<'a> {
    pub split: &'a Split,
    pub count: usize,
    pub training: &'a Split,
}

#[derive(Default)]
pub(super) struct Evaluation {
    damage: Option<Damage>,
    /// Of each example so far.
    pub marks: Marks,
    commonest_class: Option<u8>,
    clean: Matrix,
    scratch: Scratch,
}

impl Evaluation {
    pub fn new(damage: Option<Damage>) -> Self {
        Self { damage, ..Self::default() }
    }

    /// Takes `piece` more of the examples, and says whether all are done.
    pub fn advance(
        &mut self,
        objective: &dyn Objective,
        model: &Model,
        held_out: HeldOut,
        piece: usize,
    ) -> bool {
        let (HeldOut { split, count, training }, first) = (held_out, self.marks.errors.len());
        let examples = first..count.min(first + piece);
        split.read_into(examples.clone(), &mut self.clean);
        let damaged = self.damage.as_ref().map(|damage| {
            let mut damaged = self.clean.clone();
            damage.apply(first, &mut damaged);
            damaged
        });
        let mut exam = Exam {
            input: damaged.as_ref().unwrap_or(&self.clean).view(),
            clean: self.clean.view(),
            classes: &examples.map(|example| split.class(example)).collect::<Vec<_>>(),
            commonest_class: *self.commonest_class.get_or_insert_with(|| split.commonest_class(count)),
            training,
            draws: Draws { first, ..Draws::default() },
            room: self.scratch.room(),
        };
        let Marks { errors, trivial, verdicts } = objective.measure(model, &mut exam);
        self.marks.errors.extend(errors);
        self.marks.trivial.extend(trivial);
        self.marks.verdicts.extend(verdicts);
        self.marks.errors.len() == count
    }

    pub fn score(&self) -> Score {
        let Marks { errors, trivial, verdicts } = &self.marks;
        let are_mistakes = !verdicts.is_empty();
        let is_beaten = paired(errors, trivial) == Order::Lower;
        let trivial = Trivial { error: Score::of(trivial, are_mistakes).error, is_beaten };
        Score { trivial: Some(trivial), ..Score::of(errors, are_mistakes) }
    }
}
