//! A model's error on held-out examples, worked out a piece at a time.

use ndarray::{Array1, ArrayView1};

use super::history::Score;
use super::probe::Probe;
use crate::data::random::{Draws, Purpose, generator};
use crate::data::{Corruption, Split};
use crate::kernels::{Matrix, Scratch, rows_mut};
use crate::model::{Bound, Exam, Marks, Model, Objective};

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
    /// It learns first, and is then measured in the objective's place.
    probe: Option<Probe>,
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

    pub fn probing(probe: Probe) -> Self {
        Self { probe: Some(probe), ..Self::default() }
    }

    /// The same damage or probe, for other examples.
    pub fn again(self) -> Self {
        Self { marks: Marks::default(), commonest_class: None, ..self }
    }

    /// Takes `piece` more of the examples, and says whether all are done.
    pub fn advance(
        &mut self,
        objective: &dyn Objective,
        model: &Model,
        held_out: HeldOut,
        piece: usize,
    ) -> bool {
        if self.probe.as_mut().is_some_and(|probe| probe.learn(model, piece)) {
            return false;
        }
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
        let Marks { errors, trivial, verdicts, bounds } = match &self.probe {
            Some(probe) => probe.measure(model, &mut exam),
            None => objective.measure(model, &mut exam),
        };
        self.marks.bounds.extend(bounds);
        self.marks.errors.extend(errors);
        self.marks.trivial.extend(trivial);
        self.marks.verdicts.extend(verdicts);
        self.marks.errors.len() == count
    }

    pub fn score(&self) -> Score {
        Score::beside(&self.marks.errors, &self.marks.trivial, !self.marks.verdicts.is_empty())
    }

    /// −ELBO, its rebuilding term and its KL term, if the model is variational.
    pub fn bound(&self) -> [Option<Score>; 3] {
        let terms: [fn(&Bound) -> f32; 3] = [Bound::total, |at| at.rebuilding, |at| at.kl];
        terms.map(|term| {
            let values: Vec<f32> = self.marks.bounds.iter().map(term).collect();
            (!values.is_empty()).then(|| Score::of(&values, false))
        })
    }
}
