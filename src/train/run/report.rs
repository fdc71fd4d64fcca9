//! What a run shows of itself.

use ndarray::ArrayView1;

use super::{Phase, Run};
use crate::data::{Corruption, Split};
use crate::kernels::Matrix;
use crate::model::{Batch, Losses, Model, Verdict};
use crate::recipe::{Plan, Stage};
use crate::train::measure::Damage;
use crate::train::trainer::Sizes;
use crate::train::{Errors, History, Outcome, Part, Progress, Trained};

impl Run {
    pub fn progress(&self) -> Progress {
        let (first, current) = self.stages;
        let (mut done, mut total) = (0.0, 0.0);
        for (index, stage) in self.plan.stages.iter().enumerate().skip(first) {
            let sizes = Sizes::new(&self.plan, stage, self.splits.of(stage));
            let update_cost = self.plan.cost(stage) * sizes.examples as f64 / sizes.updates_an_epoch as f64;
            let planned = if index == current { self.updates_planned() } else { sizes.updates };
            let finished = if index == current { self.trainer.updates_done } else { planned };
            total += update_cost * planned as f64;
            done += if index <= current { update_cost * finished as f64 } else { 0.0 };
        }
        let (result, epoch) = (self.history.result(), self.trainer.epochs_done());
        Progress {
            state: self.state(),
            failure: if let Phase::Failed(why) = &self.phase { Some(why.clone()) } else { None },
            stage: current,
            epoch,
            updates: self.updates,
            examples: self.examples,
            fraction: done / total,
            work: total,
            loss: self.last_loss,
            result,
            is_result_current: result.is_some_and(|at| match self.phase {
                Phase::Done => true,
                Phase::Failed(_) => false,
                _ => (at.stage, at.epoch) == (current, epoch),
            }),
            has_stopped_early: matches!(self.phase, Phase::Done)
                && self.trainer.updates_done < self.trainer.sizes.updates,
        }
    }

    /// In all stages so far.
    pub fn updates(&self) -> u64 {
        self.updates
    }

    /// The terms of the last batch's loss. A run that has just been resumed has none.
    pub fn losses(&self) -> Losses {
        self.losses
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model as it stands, with what is needed to use or save it. This copies no weights.
    pub fn trained(&self) -> Trained {
        Trained { plan: self.plan.clone(), model: self.model.clone() }
    }

    pub fn stage(&self) -> &Stage {
        &self.trainer.stage
    }

    /// The rate of the next update.
    pub fn rate(&self) -> f32 {
        self.trainer.rate()
    }

    /// Up to `count` examples from the next update on, exactly as the layers that train will be fed them.
    pub fn upcoming(&mut self, count: usize) -> Batch<'_> {
        self.trainer.upcoming(count)
    }

    /// The examples that the last stage trains on.
    pub fn training_examples(&self) -> &Split {
        self.splits.of(&self.plan.stages[self.plan.stages.len() - 1])
    }

    /// The test examples, once there are any.
    pub fn test_examples(&self) -> Option<&Split> {
        self.splits.test.as_ref().filter(|test| !test.is_empty())
    }

    /// What pictures are made of: the test examples, which cannot have been memorised, if there are any.
    pub fn shown_examples(&self) -> &Split {
        self.test_examples().unwrap_or_else(|| self.training_examples())
    }

    /// The first `count` of [`Self::shown_examples`], clean and damaged as they are for measuring.
    pub fn samples(&self, count: usize, corruption: Option<Corruption>) -> [Matrix; 2] {
        let clean = self.shown_examples().first(count);
        let mut damaged = clean.clone();
        corruption.inspect(|&corruption| self.damage(corruption).apply(0, &mut damaged));
        [clean, damaged]
    }

    pub(super) fn damage(&self, corruption: Corruption) -> Damage {
        Damage { corruption, blank: self.blank().map(|blank| blank.to_owned()) }
    }

    /// What a mask leaves of an image, unless that is black.
    pub fn blank(&self) -> Option<ArrayView1<'_, f32>> {
        self.plan.recipe.data.is_centred().then(|| self.training_examples().mean())
    }

    /// How the model that a stage has kept did on a `part`, for [`crate::train::compare`].
    pub fn outcome(&self, stage: usize, part: Part) -> Option<Outcome> {
        let mut kept =
            *self.history.measurements.iter().rfind(|at| at.stage == stage && at.test.is_some())?;
        let score = (*kept.score_mut(part))?;
        // Part-way through a measurement, the errors may be ahead of the history.
        let is_settled = !matches!(self.phase, Phase::Measuring { .. }) || stage != self.stages.1;
        let errors = self.errors.get(&(stage, part)).filter(|_| is_settled).zip(self.split(part));
        let errors = errors
            .map(|(values, split)| Errors { set: split.identity(values.len()), values: values.clone() });
        Some(Outcome { score, errors })
    }

    /// The test examples, and the error on each at the last measurement.
    pub fn test_errors(&self) -> Option<(&Split, &[f32])> {
        let test = self.splits.test.as_ref()?;
        let (_, errors) = self.errors.iter().rfind(|((_, part), _)| *part == Part::Test)?;
        (errors.len() <= test.len()).then_some((test, errors))
    }

    /// The test examples, and the classifier's answers at the last measurement.
    pub fn verdicts(&self) -> Option<(&Split, &[Verdict])> {
        let test = self.splits.test.as_ref()?;
        (1..=test.len()).contains(&self.verdicts.len()).then_some((test, &self.verdicts))
    }
}
