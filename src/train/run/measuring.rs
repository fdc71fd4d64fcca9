//! A run's measurements: each part of the held-out data in turn.

use super::{Part, Phase, Run};
use crate::data::Split;
use crate::model::Bound;
use crate::recipe::{Stage, StageKind};
use crate::train::history::Measurement;
use crate::train::measure::{Evaluation, HeldOut};
use crate::train::probe::Probe;
use crate::train::trainer::usable;

impl Run {
    pub(in crate::train) fn measure_now(&mut self) {
        let (stage, epoch) = (self.stages.1, self.trainer.epochs_done());
        let first = if self.splits.validation.is_empty() { Part::Test } else { Part::Validation };
        self.begin(first, Measurement { stage, epoch, ..Measurement::default() });
    }

    pub(super) fn begin(&mut self, part: Part, measurement: Measurement) {
        let corruption =
            self.plan.recipe.measure.corruption.filter(|_| part.on_test() == Part::CorruptedTest);
        let evaluation = match part.on_test() {
            Part::Probe => self.probing(self.depth()),
            Part::PixelProbe => self.probing(0),
            _ => Evaluation::new(corruption.map(|corruption| self.damage(corruption))),
        };
        self.phase =
            Phase::Measuring { part, evaluation: evaluation.into(), measurement: measurement.into() };
    }

    /// How many layers have had their turn to train.
    fn depth(&self) -> usize {
        let Stage { kind, frozen, .. } = self.trainer.stage;
        if kind == StageKind::Pretrain { frozen + 1 } else { self.plan.recipe.layers.len() }
    }

    fn probing(&self, depth: usize) -> Evaluation {
        let labelled = self.splits.probe.as_ref().expect("the recipe asks for a probe");
        Evaluation::probing(Probe::new(labelled, depth, (self.plan.inputs(depth), self.plan.classes)))
    }

    pub(super) fn split(&self, part: Part) -> Option<&Split> {
        if part.is_validation() { Some(&self.splits.validation) } else { self.splits.test.as_ref() }
    }

    pub(super) fn measures(&self, part: Part) -> bool {
        let is_asked = match part.on_test() {
            Part::CorruptedTest => self.plan.recipe.measure.corruption.is_some(),
            Part::Probe | Part::PixelProbe => self.splits.probe.is_some(),
            _ => part != Part::ValidationElbo,
        };
        is_asked && !(part.is_validation() && self.splits.validation.is_empty())
    }

    pub(super) fn measure(&mut self) {
        let Phase::Measuring { part, mut evaluation, mut measurement } =
            std::mem::replace(&mut self.phase, Phase::Training)
        else {
            unreachable!("only called while measuring");
        };
        let split = self.split(part).expect("the run is not waiting");
        let count = usable(&self.plan, &self.trainer.stage, split.len());
        if count == 0 {
            // No image could be held out for testing, so there is no score to give.
            self.history.measurements.push(*measurement);
            return self.go_on();
        }
        let held_out = HeldOut { split, count, training: self.training_examples() };
        if !evaluation.advance(&*self.trainer.objective, &self.model, held_out, self.trainer.sizes.piece) {
            self.phase = Phase::Measuring { part, evaluation, measurement };
            return;
        }
        let (score, bound) = (evaluation.score(), evaluation.bound());
        // A variational autoencoder is judged by the bound that it trains on.
        let criterion = bound[0].unwrap_or(score).error;
        if !(score.error + criterion).is_finite() {
            return self.diverge("outputs");
        }
        *measurement.score_mut(part) = Some(score);
        let (done, model) = (self.trainer.updates_done, &self.model);
        let is_kept = part != Part::Validation
            || self.stopping.as_mut().is_none_or(|rule| rule.observe(criterion, done, model));
        let (stage, marks) = (self.stages.1, std::mem::take(&mut evaluation.marks));
        if part == Part::Validation {
            measurement.validation_negative_elbo = bound[0];
            if is_kept && bound[0].is_some() {
                self.errors
                    .insert((stage, Part::ValidationElbo), marks.bounds.iter().map(Bound::total).collect());
            }
        }
        if part == Part::Test {
            self.verdicts = marks.verdicts;
            [measurement.negative_elbo, measurement.rebuilding, measurement.kl] = bound;
        }
        if is_kept {
            self.errors.insert((stage, part), marks.errors);
        }
        // Pixels do not change, so a stage probes them once.
        let probed =
            self.history.measurements.iter().find(|at| at.stage == stage && at.pixel_probe.is_some());
        if let Some(earlier) = probed.filter(|_| is_kept) {
            (measurement.pixel_probe, measurement.validation_pixel_probe) =
                (earlier.pixel_probe, earlier.validation_pixel_probe);
        }
        let is_due =
            |next: &Part| self.measures(*next) && (probed.is_none() || next.on_test() != Part::PixelProbe);
        let next = Part::ALL.into_iter().skip_while(|&other| other != part).skip(1).find(is_due);
        match next.filter(|_| is_kept) {
            // A probe that has just learnt also serves the validation examples.
            Some(next) if next.on_test() == part => {
                self.phase =
                    Phase::Measuring { part: next, evaluation: evaluation.again().into(), measurement };
            }
            Some(next) => self.begin(next, *measurement),
            None => {
                self.history.measurements.push(*measurement);
                self.go_on();
            }
        }
    }
}
