//! One stretch of training, with its defaults worked out.

use serde::Serialize;
use tsify::Tsify;

use super::fields::{Recipe, Schedule, StageKind, Task, Training};
use super::rates::{USUAL_BATCH, default_rate};
use crate::data::Corruption;
use crate::model::Loss;

/// One stretch of training, with one set of parameters and one objective.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Stage {
    pub kind: StageKind,
    /// How many layers lie frozen below the ones that train. In pre-training, the index of the layer.
    pub frozen: usize,
    pub task: Task,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    #[serde(skip)]
    pub loss: Loss,
    /// Applied to the input of the lowest layer that trains.
    #[serde(skip)]
    pub corruption: Option<Corruption>,
    #[serde(skip)]
    pub settings: Training,
}

impl Stage {
    /// `None` if the recipe has no stage of this kind.
    pub(super) fn new(
        recipe: &Recipe,
        (kind, frozen): (StageKind, usize),
        train: usize,
        width: usize,
    ) -> Option<Self> {
        let settings = match kind {
            StageKind::Pretrain => &recipe.pretrain,
            StageKind::Head => &recipe.head,
            StageKind::Finetune => &recipe.finetune,
        }
        .clone()?;
        let (task, corruption) = match kind {
            StageKind::Pretrain => (Task::Reconstruct, recipe.layers[frozen].corruption),
            _ => (recipe.task(), settings.corruption),
        };
        let own_rate =
            recipe.layers.get(frozen).filter(|_| kind == StageKind::Pretrain).and_then(|layer| layer.rate);
        let is_pca = settings.is_pca();
        let (loss, examples) = match task {
            Task::Classify => (settings.class_loss(), recipe.data.labels.unwrap_or(train)),
            Task::Reconstruct => (recipe.reconstruction_loss(frozen), train),
        };
        let batch = settings.batch.unwrap_or(examples.min(if is_pca { 500 } else { USUAL_BATCH }));
        let default_rate = || default_rate(recipe, &settings, (kind, frozen), batch, width);
        Some(Self {
            kind,
            frozen,
            task,
            epochs: settings.epochs.unwrap_or(if is_pca { 1 } else { 10 }),
            batch,
            rate: own_rate.or(settings.rate).unwrap_or_else(default_rate),
            loss,
            corruption: corruption.filter(|corruption| corruption.level > 0.0),
            settings,
        })
    }

    /// Sets this stage's randomness apart, whichever other stages the recipe has.
    pub fn key(&self) -> usize {
        match self.kind {
            StageKind::Pretrain => 2 + self.frozen,
            StageKind::Head => 1,
            StageKind::Finetune => 0,
        }
    }

    /// The rate after `done` of `total` updates.
    pub fn rate_at(&self, done: u64, total: u64) -> f32 {
        let halving = f64::from(self.settings.halving());
        let factor = match self.settings.schedule {
            Schedule::Constant => 1.0,
            Schedule::Linear => 1.0 - done as f64 / total as f64,
            Schedule::Inverse => halving / (halving + done as f64),
        };
        self.rate * factor as f32
    }
}
