//! A checkpoint is a model file that also holds what a run needs to go on, bit for bit.
//!
//! Randomness is keyed by position, so the counters here are the generators' whole state. Work in hand (part
//! of a batch, of a measurement or of a PCA) has changed no weight yet, and is simply done again.

use ndarray::{ArrayView1, Axis};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::{Part, Phase, Run};
use crate::data::{Dataset, Split};
use crate::kernels::Panels;
use crate::model::Model;
use crate::recipe::{Plan, StageKind};
use crate::train::file::{Entry, ModelFile, entries};
use crate::train::tensors::{self, Tensor};
use crate::train::{FileError, FileParts, History, Measurement, Precision, Verdict};

/// The key in the metadata, and the start of the extra tensors' names.
const KEY: &str = "checkpoint";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Doing {
    Training,
    Measuring(Part, Measurement),
    Done,
    Failed(String),
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Position {
    format: u32,
    doing: Doing,
    stages: (usize, usize),
    stage_updates: u64,
    updates: u64,
    examples: u64,
    seconds: f64,
    /// Early stopping's patience, and the bits of the best validation error: decimals could lose the last.
    stopping: Option<(u64, Option<u64>)>,
    recent: (f64, usize),
    last_loss: Option<f64>,
    /// As bits, like the best validation error.
    lowest_loss: Option<[u64; 2]>,
    history: History,
    verdicts: Vec<Verdict>,
}

impl Run {
    /// `None` if the weights have blown up, which the run is about to notice. This copies no weights.
    pub fn checkpoint(&self) -> Option<FileParts> {
        if !self.model.parameters().all(|parameter| parameter.is_within(f32::MAX)) {
            return None;
        }
        let mut extras = self.differences("last_good", &self.last_good);
        if let Some(best) = self.stopping.as_ref().and_then(|rule| rule.best()) {
            extras.extend(self.differences("best", best));
        }
        if matches!(self.phase, Phase::Training | Phase::Measuring { .. }) {
            let moments = self.trainer.optimizer.moments();
            extras.extend(moments.map(|(slot, order, values)| Tensor::new(moment_name(slot, order), values)));
        }
        for (&(stage, part), errors) in &self.errors {
            let row = ArrayView1::from(errors).insert_axis(Axis(0));
            extras.push(Tensor::new(errors_name(stage, part), &Panels::from_matrix(row)));
        }
        let position = serde_json::to_string(&self.position()).expect("a position is plain data");
        Some(self.trained().parts(Precision::Float32, extras, Some((KEY, position))))
    }

    fn position(&self) -> Position {
        let doing = match &self.phase {
            Phase::Training => Doing::Training,
            Phase::Measuring { part, measurement, .. } => Doing::Measuring(*part, *measurement),
            Phase::Done => Doing::Done,
            Phase::Failed(why) => Doing::Failed(why.clone()),
        };
        let (updates_undone, examples_undone) = self.trainer.work_in_hand();
        let mut history = self.history.clone();
        // JSON has no infinity, which the gradients of a diverging run can reach.
        history.gradients.iter_mut().flat_map(|at| &mut at.sizes).for_each(|size| *size = size.min(f64::MAX));
        Position {
            format: FORMAT,
            doing,
            stages: self.stages,
            stage_updates: self.trainer.updates_done - updates_undone,
            updates: self.updates - updates_undone,
            examples: self.examples - examples_undone,
            seconds: self.seconds,
            stopping: (self.stopping.as_ref())
                .map(|rule| (rule.patience, rule.best.as_ref().map(|(error, _)| error.to_bits()))),
            recent: self.recent,
            last_loss: self.last_loss,
            lowest_loss: self.lowest_loss.map(|pair| pair.map(f64::to_bits)),
            history,
            verdicts: self.verdicts.clone(),
        }
    }

    /// The parameters in which an earlier state of the model differs from it.
    fn differences(&self, role: &str, earlier: &Model) -> Vec<Tensor> {
        let (mut earlier, mut now) = (earlier.clone(), self.model.clone());
        (entries(&mut earlier).into_iter().zip(entries(&mut now)))
            .filter(|(earlier, now)| !earlier.1.is_same(now.1))
            .map(|(Entry(name, values), _)| Tensor::new(format!("{KEY}.{role}.{name}"), values))
            .collect()
    }

    /// The run that a file holds. `plan` is that of the file's recipe on these `images`. A checkpoint goes
    /// on from where it was; a plain model is only measured.
    pub fn open(plan: Plan, images: &Dataset, file: &ModelFile) -> Result<Self, FileError> {
        let model = file.model(&plan)?;
        match file.field(KEY) {
            Ok(position) => Self::resume(plan, images, model, &file.tensors, parse(position)?),
            Err(_) => Self::measuring(plan, images, model),
        }
    }

    fn measuring(mut plan: Plan, images: &Dataset, model: Model) -> Result<Self, FileError> {
        // A model that was saved during pre-training is judged as autoencoders.
        plan.stages.retain(|stage| !model.network.is_empty() || stage.kind == StageKind::Pretrain);
        let last = plan.stages.len() - 1;
        let splits = plan.splits(images)?;
        let mut run = Self::starting(plan, splits, model, last);
        (run.trainer.updates_done, run.stopping) = (run.trainer.sizes.updates, None);
        run.measure_now();
        Ok(run)
    }

    fn resume(
        plan: Plan,
        images: &Dataset,
        model: Model,
        file: &SafeTensors,
        at: Position,
    ) -> Result<Self, FileError> {
        let has_stage = plan.stages.get(at.stages.1).is_some_and(|stage| {
            (stage.kind == StageKind::Pretrain) == model.network.is_empty() && at.stages.0 <= at.stages.1
        });
        require(has_stage && model.stack.len() == plan.recipe.layers.len(), "stage")?;
        let splits = plan.splits(images)?;
        let mut run = Self::starting(plan, splits, model, at.stages.1);
        run.lowest_loss = at.lowest_loss.map(|pair| pair.map(f64::from_bits));
        for key @ (stage, part) in (0..=at.stages.1).flat_map(|stage| Part::ALL.map(|part| (stage, part))) {
            let name = errors_name(stage, part);
            if let Some(&count) = file.tensor(&name).ok().as_ref().and_then(|tensor| tensor.shape().first()) {
                run.errors
                    .insert(key, tensors::read(file, &name, (1, count))?.to_matrix().into_iter().collect());
            }
        }
        run.last_good = earlier(file, "last_good", &run.model)?;
        if let (Some(rule), Some((patience, error))) = (&mut run.stopping, at.stopping) {
            rule.patience = patience.min(u32::MAX.into());
            rule.best = error
                .map(|error| earlier(file, "best", &run.model).map(|best| (f64::from_bits(error), best)))
                .transpose()?;
        }
        for (slot, shape) in run.trainer.slot_shapes(&run.model).into_iter().enumerate() {
            for order in 0..2 {
                let name = moment_name(slot, order);
                if let Some(shape) = shape.filter(|_| file.tensor(&name).is_ok()) {
                    run.trainer.optimizer.set_moment(slot, order, tensors::read(file, &name, shape)?);
                }
            }
        }

        run.trainer.updates_done = at.stage_updates;
        let is_possible = match at.doing {
            Doing::Training => at.stage_updates < run.updates_planned(),
            Doing::Measuring(part, _) => {
                at.stage_updates > 0 && (part != Part::Validation || !run.splits.validation.is_empty())
            }
            Doing::Done | Doing::Failed(_) => true,
        };
        require(is_possible && at.stage_updates <= run.trainer.sizes.updates.min(at.updates), "position")?;
        require(at.updates <= at.examples && at.examples < 1 << 53 && at.recent.1 < 1 << 30, "counts")?;
        require(at.verdicts.iter().all(|verdict| usize::from(verdict.class) < run.plan.classes), "answers")?;
        match at.doing {
            Doing::Training => {}
            Doing::Measuring(part, measurement) => run.begin(part, measurement),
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

impl ModelFile<'_> {
    pub fn is_checkpoint(&self) -> bool {
        self.field(KEY).is_ok()
    }
}

fn moment_name(slot: usize, order: usize) -> String {
    format!("{KEY}.moment.{slot}.{order}")
}

fn errors_name(stage: usize, part: Part) -> String {
    format!("{KEY}.errors.{stage}.{}", part as usize)
}

fn parse(json: &str) -> Result<Position, FileError> {
    let damaged = |error: serde_json::Error| FileError::Checkpoint(error.to_string());
    match serde_json::from_str::<Versioned>(json).map_err(damaged)?.format {
        FORMAT => serde_json::from_str(json).map_err(damaged),
        other => Err(FileError::Checkpoint(format!("it has format {other}, which needs a newer release"))),
    }
}

fn require(holds: bool, what: &str) -> Result<(), FileError> {
    holds.then_some(()).ok_or_else(|| FileError::Checkpoint(format!("its {what} and its recipe disagree")))
}

/// The inverse of [`Run::differences`].
fn earlier(file: &SafeTensors, role: &str, model: &Model) -> Result<Model, FileError> {
    let mut model = model.clone();
    for Entry(name, values) in entries(&mut model) {
        let name = format!("{KEY}.{role}.{name}");
        if file.tensor(&name).is_ok() {
            *values = tensors::read(file, &name, values.dim())?;
        }
    }
    Ok(model)
}
