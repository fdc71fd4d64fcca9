//! What a run shows of itself.

use super::{Phase, Run};
use crate::data::{Corruption, Split};
use crate::kernels::Matrix;
use crate::model::{Batch, Model};
use crate::train::measure::{self, Verdict};
use crate::train::trainer::Sizes;
use crate::train::{History, Plan, Progress, Stage, Trained};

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
        Progress {
            state: self.state(),
            failure: if let Phase::Failed(why) = &self.phase { Some(why.clone()) } else { None },
            stage: current,
            epoch: self.trainer.epochs_done(),
            updates: self.updates,
            examples: self.examples,
            fraction: done / total,
            work: total,
            loss: self.last_loss,
            result: self.history.result(),
        }
    }

    /// In all stages so far.
    pub fn updates(&self) -> u64 {
        self.updates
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

    /// The first `count` training examples, clean and damaged in the same way for every run.
    pub fn samples(&self, count: usize, corruption: Option<Corruption>) -> [Matrix; 2] {
        let clean = self.training_examples().first(count);
        let mut damaged = clean.clone();
        corruption.inspect(|&corruption| measure::damage(corruption, 0, &mut damaged));
        [clean, damaged]
    }

    /// The test examples, and the classifier's answers at the last measurement.
    pub fn verdicts(&self) -> Option<(&Split, &[Verdict])> {
        let test = self.splits.test.as_ref()?;
        (1..=test.len()).contains(&self.verdicts.len()).then_some((test, &self.verdicts))
    }
}
