//! All that a run needs to go on, bit for bit.
//!
//! Randomness is keyed by position, so the counters here are the generators' whole state. Work in hand (part
//! of a batch, of a measurement or of a PCA) has changed no weight yet, and is simply done again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Phase, Run};
use crate::data::{Dataset, Split};
use crate::model::{Model, Name, Verdict};
use crate::recipe::{Plan, RecipeError, Stage, StageKind};
use crate::train::history::{History, Measurement, Part, RecentTerms};
use crate::train::optimizer::Moments;

pub(crate) struct Snapshot {
    pub position: Position,
    pub model: Model,
    pub last_good: Model,
    /// Under early stopping. Without a best one, this is `model`.
    pub best: Model,
    pub moments: BTreeMap<Name, Moments>,
    pub errors: BTreeMap<(usize, Part), Vec<f32>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unresumable {
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error("its {0} and its recipe disagree")]
    Disagrees(&'static str),
}

fn require(holds: bool, what: &'static str) -> Result<(), Unresumable> {
    holds.then_some(()).ok_or(Unresumable::Disagrees(what))
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Doing {
    Training,
    Measuring(Part, Box<Measurement>),
    Done,
    Failed(String),
}

/// Checkpoints hold this as JSON, so its fields are a stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Position {
    doing: Doing,
    stages: (usize, usize),
    stage_updates: u64,
    updates: u64,
    examples: u64,
    seconds: f64,
    /// Early stopping's patience, and the bits of the best validation error: decimals could lose the last.
    stopping: Option<(u64, Option<u64>)>,
    recent: (f64, usize),
    #[serde(default, skip_serializing_if = "RecentTerms::is_empty")]
    recent_terms: RecentTerms,
    last_loss: Option<f64>,
    /// As bits, like the best validation error.
    lowest_loss: Option<[u64; 2]>,
    history: History,
    verdicts: Vec<Verdict>,
}

impl Position {
    /// The stage of `plan` that this is in, if `model` could be in it.
    pub fn stage<'a>(&self, plan: &'a Plan, model: &Model) -> Result<&'a Stage, Unresumable> {
        let (first, current) = self.stages;
        let is_possible = first <= current && model.stack.len() == plan.recipe.layers.len();
        let suits =
            |stage: &&Stage| is_possible && (stage.kind == StageKind::Pretrain) == model.network.is_empty();
        plan.stages.get(current).filter(suits).ok_or(Unresumable::Disagrees("stage"))
    }
}

impl Run {
    /// This copies no weights.
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot {
            position: self.position(),
            model: self.model.clone(),
            last_good: self.last_good.clone(),
            best: self.stopping.as_ref().and_then(|rule| rule.best()).unwrap_or(&self.model).clone(),
            moments: self.trainer.optimizer.moments.clone(),
            errors: self.errors.clone(),
        }
    }

    fn position(&self) -> Position {
        let doing = match &self.phase {
            Phase::Training => Doing::Training,
            Phase::Measuring { part, measurement, .. } => Doing::Measuring(*part, measurement.clone()),
            Phase::Done => Doing::Done,
            Phase::Failed(why) => Doing::Failed(why.clone()),
        };
        let (updates_undone, examples_undone) = self.trainer.work_in_hand();
        let mut history = self.history.clone();
        // JSON has no infinity, which the gradients of a diverging run can reach.
        history.gradients.iter_mut().flat_map(|at| &mut at.sizes).for_each(|size| *size = size.min(f64::MAX));
        Position {
            doing,
            stages: self.stages,
            stage_updates: self.trainer.updates_done - updates_undone,
            updates: self.updates - updates_undone,
            examples: self.examples - examples_undone,
            seconds: self.seconds,
            stopping: (self.stopping.as_ref())
                .map(|rule| (rule.patience, rule.best.as_ref().map(|(error, _)| error.to_bits()))),
            recent: self.recent,
            recent_terms: self.recent_terms.clone(),
            last_loss: self.last_loss,
            lowest_loss: self.lowest_loss.map(|pair| pair.map(f64::to_bits)),
            history,
            verdicts: self.verdicts.clone(),
        }
    }

    /// A run that only measures `model`.
    pub(crate) fn measuring(mut plan: Plan, images: &Dataset, model: Model) -> Result<Self, RecipeError> {
        // A model that was saved during pre-training is judged as autoencoders.
        plan.stages.retain(|stage| !model.network.is_empty() || stage.kind == StageKind::Pretrain);
        let last = plan.stages.len() - 1;
        let splits = plan.splits(images)?;
        let mut run = Self::starting(plan, splits, model, last);
        (run.trainer.updates_done, run.stopping) = (run.trainer.sizes.updates, None);
        run.measure_now();
        Ok(run)
    }

    pub(crate) fn resume(plan: Plan, images: &Dataset, snapshot: Snapshot) -> Result<Self, Unresumable> {
        let Snapshot { position: at, model, last_good, best, moments, errors } = snapshot;
        at.stage(&plan, &model)?;
        let splits = plan.splits(images)?;
        let mut run = Self { last_good, errors, ..Self::starting(plan, splits, model, at.stages.1) };
        run.lowest_loss = at.lowest_loss.map(|pair| pair.map(f64::from_bits));
        if let (Some(rule), Some((patience, error))) = (&mut run.stopping, at.stopping) {
            rule.patience = patience.min(u32::MAX.into());
            rule.best = error.map(|error| (f64::from_bits(error), best));
        }
        run.recent_terms = at.recent_terms.clone();
        run.trainer.optimizer.moments = moments;
        run.trainer.updates_done = at.stage_updates;
        let is_possible = match at.doing {
            Doing::Training => at.stage_updates < run.updates_planned(),
            Doing::Measuring(part, _) => at.stage_updates > 0 && run.measures(part),
            Doing::Done | Doing::Failed(_) => true,
        };
        require(is_possible && at.stage_updates <= run.trainer.sizes.updates.min(at.updates), "position")?;
        require(at.updates <= at.examples && at.examples < 1 << 53 && at.recent.1 < 1 << 30, "counts")?;
        require(at.verdicts.iter().all(|verdict| usize::from(verdict.class) < run.plan.classes), "answers")?;
        match at.doing {
            Doing::Training => {}
            Doing::Measuring(part, measurement) => run.begin(part, *measurement),
            Doing::Done => run.end(Phase::Done),
            Doing::Failed(why) => run.end(Phase::Failed(why)),
        }
        let Position { stages, updates, examples, seconds, recent, last_loss, history, verdicts, .. } = at;
        let mut run =
            Self { stages, updates, examples, seconds, recent, last_loss, history, verdicts, ..run };
        run.renew_scores();
        Ok(run)
    }

    /// The first checkpoints held no trivial score, and could hold scores on copies of training images.
    fn renew_scores(&mut self) {
        let Some(last) =
            self.history.result().filter(|at| at.test.is_some_and(|test| test.trivial.is_none()))
        else {
            return;
        };
        let tested = self.splits.test.as_ref().map_or(usize::MAX, Split::len);
        if last.test.is_some_and(|test| test.examples > tested) {
            self.history.measurements.iter_mut().for_each(|at| (at.test, at.corrupted) = (None, None));
            self.verdicts.clear();
        }
        if matches!(self.phase, Phase::Done) {
            self.history.measurements.retain(|at| (at.stage, at.epoch) != (last.stage, last.epoch));
            self.begin(Part::Test, last);
        }
    }
}
