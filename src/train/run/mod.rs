//! The state machine that carries a plan out: stage after stage.

mod measuring;
mod report;
mod snapshot;
mod watch;

use std::collections::BTreeMap;

use super::centring::Centring;
use super::history::{History, Measurement, Part, RecentTerms, State};
use super::measure::Evaluation;
use super::splits::Splits;
use super::stopping::EarlyStopping;
use super::trained::Trained;
use super::trainer::{Sizes, Trainer};
use crate::data::Dataset;
use crate::model::{Losses, Model, Verdict};
use crate::recipe::{At, DataSet, Plan, RecipeError, StageKind, check_patience};
pub(crate) use snapshot::{Position, Snapshot, Unresumable};

enum Phase {
    Training,
    Measuring { part: Part, evaluation: Box<Evaluation>, measurement: Box<Measurement> },
    Done,
    Failed(String),
}

/// Trains a model a few milliseconds at a time. How the calls are spaced changes nothing.
pub struct Run {
    plan: Plan,
    splits: Splits,
    model: Model,
    /// What a run that diverges goes back to: the model where the stage's loss was lowest.
    last_good: Model,
    /// That loss, and its epoch.
    lowest_loss: Option<[f64; 2]>,
    phase: Phase,
    /// The first stage that this run trains itself, and the one it is in.
    stages: (usize, usize),
    trainer: Trainer,
    stopping: Option<EarlyStopping>,
    history: History,
    /// Σ loss and Σ examples since the last point of the curve.
    recent: (f64, usize),
    recent_terms: RecentTerms,
    last_loss: Option<f64>,
    /// Its terms.
    losses: Losses,
    updates: u64,
    examples: u64,
    verdicts: Vec<Verdict>,
    /// By stage and part: each example's error under the model that the stage has kept so far.
    errors: BTreeMap<(usize, Part), Vec<f32>>,
    /// Spent computing. A run has no clock, so whoever drives it adds to this.
    pub seconds: f64,
}

impl Run {
    /// A run from random weights. Test images can follow later, through [`Self::supply_test`].
    pub fn new(plan: Plan, images: &Dataset) -> Result<Self, RecipeError> {
        let (mut model, splits) = (plan.first_model(), plan.splits(images)?);
        if let Some(first) = model.stack.first_mut().filter(|_| plan.recipe.data.is_centred()) {
            Centring::new(splits.of(&plan.stages[0]).mean()).start(first);
        }
        Self::fresh(plan, splits, model, 0)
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
        let kind = |Plan { recipe, classes, .. }: &Plan| {
            (
                recipe.task(),
                *classes,
                recipe.variational().is_some(),
                recipe.diffusion().map(|noise| noise.label),
            )
        };
        let fits = source.model.network.is_empty() || kind(&plan) == kind(&source.plan);
        At("").require(fits, "finetune", "has another task or other classes than the starting model")?;
        let first = plan.stages.iter().take_while(|stage| stage.kind == StageKind::Pretrain).count();
        At("").require(
            first < plan.stages.len(),
            "recipe",
            "needs head or finetune to go on from a model",
        )?;
        let splits = plan.splits(images)?;
        Self::fresh(plan, splits, source.model.clone(), first)
    }

    /// The run of `plan` from where its pre-training ends, which `source` has been through in the very same way.
    pub fn after_pretraining(plan: Plan, images: &Dataset, source: &Trained) -> Result<Self, RecipeError> {
        let is_same = plan.recipe.pretraining() == source.plan.recipe.pretraining();
        match source.stack_alone().filter(|_| is_same) {
            Some(stack) => Self::from_model(plan, images, &stack),
            None => Err(RecipeError::new("pretrain", "differs from the starting model's")),
        }
    }

    fn fresh(plan: Plan, splits: Splits, model: Model, first: usize) -> Result<Self, RecipeError> {
        let has_validation = plan.recipe.data.validation == 0 || !splits.validation.is_empty();
        At("data").require(has_validation, "validation", "would hold only copies of training images")?;
        for stage in &plan.stages {
            check_patience(stage, Sizes::new(&plan, stage, splits.of(stage)).updates_an_epoch)?;
        }
        Ok(Self::starting(plan, splits, model, first))
    }

    fn starting(plan: Plan, splits: Splits, mut model: Model, first: usize) -> Self {
        let (trainer, stopping) = enter(&plan, first, &splits, &mut model);
        let mut run = Self {
            last_good: model.clone(),
            lowest_loss: None,
            phase: Phase::Training,
            stages: (first, first),
            history: History::default(),
            recent: (0.0, 0),
            recent_terms: RecentTerms::default(),
            last_loss: None,
            losses: Losses::default(),
            updates: 0,
            examples: 0,
            verdicts: Vec::new(),
            errors: BTreeMap::new(),
            seconds: 0.0,
            plan,
            splits,
            model,
            trainer,
            stopping,
        };
        run.record_gradients();
        run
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

    /// Updates in this stage, if the validation error does not improve again.
    fn updates_planned(&self) -> u64 {
        self.trainer
            .sizes
            .updates
            .min(self.stopping.as_ref().map_or(u64::MAX, EarlyStopping::updates_allowed))
    }

    fn end(&mut self, phase: Phase) {
        self.phase = phase;
        self.trainer.release(&self.plan);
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
            self.end(Phase::Done);
        } else {
            self.stages.1 += 1;
            (self.trainer, self.stopping) = enter(&self.plan, self.stages.1, &self.splits, &mut self.model);
            self.record_gradients();
        }
        (self.last_good, self.lowest_loss) = (self.model.clone(), None);
    }
}

fn enter(plan: &Plan, index: usize, splits: &Splits, model: &mut Model) -> (Trainer, Option<EarlyStopping>) {
    let stage = &plan.stages[index];
    let is_new = model.network.is_empty() && plan.recipe.pretrain.is_none();
    plan.build(stage, model);
    if is_new {
        plan.objective(stage).begin(model, splits.of(stage));
    }
    let trainer = Trainer::new(plan, stage, splits.of(stage), model);
    let stopping =
        stage.settings.patience.map(|patience| EarlyStopping::new(patience, trainer.sizes.updates_an_epoch));
    (trainer, stopping)
}
