//! The state machine that carries a plan out: stage after stage, measuring on the way.

use super::check::{At, RecipeError};
use super::history::{GradientSizes, History, LossPoint, Measurement, Progress, State};
use super::measure::{self, Evaluation, Question, Verdict};
use super::plan::{Plan, Stage, StageKind};
use super::start::Splits;
use super::stopping::EarlyStopping;
use super::trainer::{Sizes, Trainer, Update, usable};
use super::{DataSet, Trained};
use crate::data::{Corruption, Dataset, Split};
use crate::kernels::Matrix;
use crate::model::{Batch, Model, Task, network};

/// Points on a stage's loss curve. The weights are checked and remembered at each.
const CURVE_POINTS: u64 = 100;
/// No useful model has a weight or a loss beyond these, and outputs overflow soon after.
const WEIGHT_BOUND: f32 = 1e5;
const LOSS_BOUND: f64 = 1e12;
/// Examples over which gradient sizes are measured.
const GRADIENT_EXAMPLES: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Validation,
    Test,
    CorruptedTest,
}

enum Phase {
    Training,
    Measuring { part: Part, evaluation: Box<Evaluation>, measurement: Measurement },
    Done,
    Failed(String),
}

/// Trains a model a few milliseconds at a time. How the calls are spaced changes nothing.
pub struct Run {
    plan: Plan,
    splits: Splits,
    model: Model,
    last_good: Model,
    phase: Phase,
    /// The first stage that this run trains itself, and the one it is in.
    stages: (usize, usize),
    trainer: Trainer,
    stopping: Option<EarlyStopping>,
    history: History,
    /// Σ loss and Σ examples since the last point of the curve.
    recent: (f64, usize),
    last_loss: Option<f64>,
    updates: u64,
    examples: u64,
    verdicts: Vec<Verdict>,
}

impl Run {
    /// A run from random weights. Test images can follow later, through [`Self::supply_test`].
    pub fn new(plan: Plan, images: &Dataset) -> Result<Self, RecipeError> {
        let model = plan.first_model();
        Self::starting(plan, images, model, 0)
    }

    /// A run that skips pre-training and takes the stack of `source`, and its network if it has one.
    pub fn from_model(plan: Plan, images: &Dataset, source: &Trained) -> Result<Self, RecipeError> {
        let shapes = |plan: &Plan| {
            let layers: Vec<_> =
                plan.recipe.layers.iter().map(|layer| (layer.units, layer.activation)).collect();
            (plan.width, layers)
        };
        At("").require(
            shapes(&plan) == shapes(&source.plan),
            "layers",
            "differ from the starting model's",
        )?;
        let has_other_output = (plan.recipe.task(), plan.classes) != (source.model.task, source.plan.classes);
        let fits = source.model.network.is_empty() || !has_other_output;
        At("").require(fits, "finetune", "has another task or other classes than the starting model")?;
        let first = plan.stages.iter().take_while(|stage| stage.kind == StageKind::Pretrain).count();
        At("").require(
            first < plan.stages.len(),
            "recipe",
            "needs head or finetune to go on from a model",
        )?;
        Self::starting(plan, images, source.model.clone(), first)
    }

    fn starting(plan: Plan, images: &Dataset, mut model: Model, first: usize) -> Result<Self, RecipeError> {
        let splits = plan.splits(images)?;
        let (trainer, stopping) = enter(&plan, first, &splits, &mut model);
        let mut run = Self {
            last_good: model.clone(),
            phase: Phase::Training,
            stages: (first, first),
            history: History::default(),
            recent: (0.0, 0),
            last_loss: None,
            updates: 0,
            examples: 0,
            verdicts: Vec::new(),
            plan,
            splits,
            model,
            trainer,
            stopping,
        };
        run.record_gradients();
        Ok(run)
    }

    pub fn supply_test(&mut self, images: &Dataset) {
        if self.plan.recipe.data.set == DataSet::Mnist && !images.is_empty() {
            self.splits.test = Some(self.plan.test_split(images));
        }
    }

    pub fn state(&self) -> State {
        match self.phase {
            Phase::Training => State::Training,
            Phase::Measuring { part, .. } if self.split(part).is_none() => State::Waiting,
            Phase::Measuring { .. } => State::Measuring,
            Phase::Done => State::Done,
            Phase::Failed(_) => State::Failed,
        }
    }

    /// Does one short piece of work. Returns false if there is none to do: the run is over or waiting.
    pub fn advance(&mut self) -> bool {
        match self.state() {
            State::Training => _ = self.trainer.advance(&mut self.model).map(|update| self.after(update)),
            State::Measuring => self.measure(),
            State::Waiting | State::Done | State::Failed => return false,
        }
        true
    }

    /// Works until one more update is done, or none can be.
    pub fn step(&mut self) {
        let before = self.updates;
        while self.updates == before && self.advance() {}
    }

    fn after(&mut self, Update { examples, loss }: Update) {
        self.updates += 1;
        self.examples += examples as u64;
        let (done, sizes) = (self.trainer.updates_done, self.trainer.sizes);
        let ends_epoch = done.is_multiple_of(sizes.updates_an_epoch);
        if let Some(loss) = loss {
            if loss.is_nan() || loss.abs() > LOSS_BOUND {
                return self.diverge("loss");
            }
            self.last_loss = Some(loss);
            self.recent = (self.recent.0 + loss * examples as f64, self.recent.1 + examples);
        }
        let is_over = done >= self.updates_planned();
        // A stage that may stop early can end long before its limit, so it has a point in every epoch.
        let is_point = match self.stopping {
            Some(_) => ends_epoch,
            None => is_nth(done, CURVE_POINTS, sizes.updates),
        };
        let times = self.plan.recipe.measure.times as u64;
        let is_due = ends_epoch
            && (self.stopping.is_some()
                || is_nth(done / sizes.updates_an_epoch, times, self.trainer.stage.epochs as u64));
        if is_point || is_due || is_over {
            if !self.model.parameters().all(|parameter| parameter.is_within(WEIGHT_BOUND)) {
                return self.diverge("weights");
            }
            self.last_good = self.model.clone();
            if let (total, count @ 1..) = std::mem::take(&mut self.recent) {
                let (stage, epoch) = (self.stages.1, self.trainer.epochs_done());
                self.history.losses.push(LossPoint { stage, epoch, loss: total / count as f64 });
            }
        }
        // Pre-training is measured only when it is the goal. Patience can run out before the first epoch does.
        let is_measured = self.trainer.stage.task == self.plan.recipe.task();
        let lacks_result =
            is_over && self.stopping.as_ref().is_some_and(|stopping| stopping.best().is_none());
        if is_measured && (is_due || lacks_result) {
            self.record_gradients();
            let (stage, epoch) = (self.stages.1, self.trainer.epochs_done());
            let first = if self.splits.validation.is_empty() { Part::Test } else { Part::Validation };
            self.begin(first, Measurement { stage, epoch, ..Measurement::default() });
        } else {
            self.go_on();
        }
    }

    fn diverge(&mut self, what: &str) {
        let Stage { kind, rate, .. } = self.trainer.stage;
        self.model = self.last_good.clone();
        self.phase = Phase::Failed(format!(
            "Training diverged: the {what} blew up by update {}. The last good weights are kept. Try a {}.rate \
             under {rate}.",
            self.trainer.updates_done,
            kind.field(),
        ));
    }

    fn begin(&mut self, part: Part, measurement: Measurement) {
        let stage = &self.trainer.stage;
        let depth = if stage.kind == StageKind::Pretrain { stage.frozen + 1 } else { self.model.stack.len() };
        let corruption = self.plan.recipe.measure.corruption.filter(|_| part == Part::CorruptedTest);
        let question = match stage.task {
            Task::Classify => Question::Class(stage.loss),
            Task::Reconstruct => Question::Reconstruction { depth, corruption },
        };
        self.phase = Phase::Measuring { part, evaluation: Box::new(Evaluation::new(question)), measurement };
    }

    fn split(&self, part: Part) -> Option<&Split> {
        if part == Part::Validation { Some(&self.splits.validation) } else { self.splits.test.as_ref() }
    }

    fn measure(&mut self) {
        let Phase::Measuring { part, mut evaluation, mut measurement } =
            std::mem::replace(&mut self.phase, Phase::Training)
        else {
            unreachable!("only called while measuring");
        };
        let split = self.split(part).expect("the run is not waiting");
        let count = usable(&self.plan, &self.trainer.stage, split.len());
        let Some(score) = evaluation.advance(&self.model, split, count, self.trainer.sizes.piece) else {
            self.phase = Phase::Measuring { part, evaluation, measurement };
            return;
        };
        if !score.error.is_finite() {
            return self.diverge("outputs");
        }
        let next = match part {
            Part::Validation => {
                measurement.validation = Some(score);
                let (done, model) = (self.trainer.updates_done, &self.model);
                let is_kept =
                    self.stopping.as_mut().is_none_or(|rule| rule.observe(score.error, done, model));
                is_kept.then_some(Part::Test)
            }
            Part::Test => {
                (measurement.test, self.verdicts) = (Some(score), evaluation.verdicts);
                self.plan.recipe.measure.corruption.map(|_| Part::CorruptedTest)
            }
            Part::CorruptedTest => {
                measurement.corrupted = Some(score);
                None
            }
        };
        if let Some(part) = next {
            return self.begin(part, measurement);
        }
        self.history.measurements.push(measurement);
        self.go_on();
    }

    /// Updates in this stage, if the validation error does not improve again.
    fn updates_planned(&self) -> u64 {
        self.trainer
            .sizes
            .updates
            .min(self.stopping.as_ref().map_or(u64::MAX, EarlyStopping::updates_allowed))
    }

    /// Moves to the next stage if this one is over.
    fn go_on(&mut self) {
        if self.trainer.updates_done < self.updates_planned() {
            return;
        }
        if let Some(best) = self.stopping.as_ref().and_then(EarlyStopping::best) {
            self.model = best.clone();
        }
        if self.stages.1 + 1 == self.plan.stages.len() {
            self.phase = Phase::Done;
            self.trainer.release();
        } else {
            self.stages.1 += 1;
            (self.trainer, self.stopping) = enter(&self.plan, self.stages.1, &self.splits, &mut self.model);
            self.record_gradients();
        }
        self.last_good = self.model.clone();
    }

    fn record_gradients(&mut self) {
        if self.trainer.stage.kind == StageKind::Finetune {
            let (loss, epoch) = (self.trainer.stage.loss, self.trainer.epochs_done());
            let batch = self.trainer.upcoming(GRADIENT_EXAMPLES.min(self.trainer.sizes.piece));
            let sizes = network::gradient_sizes(&self.model.network, loss, batch);
            self.history.gradients.push(GradientSizes { epoch, sizes });
        }
    }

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
        Some((self.splits.test.as_ref()?, self.verdicts.as_slice())).filter(|_| !self.verdicts.is_empty())
    }
}

fn enter(plan: &Plan, index: usize, splits: &Splits, model: &mut Model) -> (Trainer, Option<EarlyStopping>) {
    let stage = &plan.stages[index];
    if stage.kind != StageKind::Pretrain && model.network.is_empty() {
        plan.build_network(model);
    }
    (Trainer::new(plan, stage, splits.of(stage), model), stage.settings.patience.map(EarlyStopping::new))
}

/// Whether step `done` of `total` completes one of `parts` equal parts. The last step always does.
fn is_nth(done: u64, parts: u64, total: u64) -> bool {
    done * parts / total > (done - 1) * parts / total
}
