//! A recipe made concrete for one data set: checked, its defaults filled in, its stages listed.

use serde::Serialize;
use tsify::Tsify;

use super::check::{self, RecipeError};
use super::rates::{USUAL_BATCH, default_rate};
use super::{DataSet, OptimizerKind, Recipe, Schedule, Training};
use crate::data::{Corruption, Dataset, Fingerprint};
use crate::model::{Loss, Task};
use crate::pen::Corrections;

/// What a plan needs to know about the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DataShape {
    /// For training and validation together.
    pub examples: usize,
    pub width: usize,
    pub classes: usize,
}

impl DataShape {
    pub const MNIST: Self = Self { examples: 60_000, width: 784, classes: 10 };

    pub fn of(images: &Dataset) -> Self {
        Self { examples: images.len(), width: images.width(), classes: class_count(images.labels()) }
    }
}

fn class_count(labels: impl Iterator<Item = u8>) -> usize {
    labels.max().map_or(0, |last| usize::from(last) + 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum StageKind {
    Pretrain,
    Head,
    Finetune,
}

impl StageKind {
    /// The recipe's field for this kind of stage.
    pub fn field(self) -> &'static str {
        match self {
            Self::Pretrain => "pretrain",
            Self::Head => "head",
            Self::Finetune => "finetune",
        }
    }
}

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

#[derive(Clone, Debug)]
pub struct Plan {
    /// With its defaults filled in.
    pub recipe: Recipe,
    /// Inputs of the first layer.
    pub width: usize,
    /// Outputs of the head.
    pub classes: usize,
    /// Examples to train on; the validation examples follow them.
    pub train: usize,
    pub stages: Vec<Stage>,
    /// A visitor's own drawings. They are no part of the recipe, so no file or link gives them away.
    pub corrections: Corrections,
}

impl Plan {
    /// `images` describes the whole image set, loaded or not. A recipe of points or with a fingerprint knows
    /// its own sizes.
    pub fn new(mut recipe: Recipe, images: DataShape) -> Result<Self, RecipeError> {
        let data = &recipe.data;
        let shape = match data.set {
            DataSet::Mnist => images,
            DataSet::Own => {
                let Fingerprint { side, classes, images, .. } =
                    data.fingerprint.ok_or_else(|| RecipeError {
                        field: "data.set".into(),
                        problem: "is \"own\", and no data of your own was given".into(),
                    })?;
                DataShape { examples: images, width: side * side, classes }
            }
            DataSet::Points => DataShape {
                examples: data.points.len(),
                width: data.points.first().map_or(0, Vec::len),
                classes: class_count(data.point_labels.iter().copied()),
            },
        };
        let train = data.train.unwrap_or(shape.examples.saturating_sub(data.validation));
        let classes = data.classes.as_ref().map_or(shape.classes, Vec::len);
        check::recipe(&recipe, shape, train)?;

        let pretraining = (0..recipe.layers.len()).map(|layer| (StageKind::Pretrain, layer));
        let stages: Vec<Stage> = pretraining
            .chain([(StageKind::Head, recipe.layers.len()), (StageKind::Finetune, 0)])
            .filter_map(|(kind, frozen)| stage(&recipe, (kind, frozen), train, shape.width))
            .collect();
        stages.iter().try_for_each(|stage| check::stage(&recipe, stage, train))?;
        fill_defaults(&mut recipe, &stages, train);
        Ok(Self { recipe, width: shape.width, classes, train, stages, corrections: Corrections::default() })
    }

    /// Refuses `images` if they are not the ones that the recipe names.
    pub fn check_data(&self, images: &Dataset) -> Result<(), RecipeError> {
        super::fit::check_match(&self.recipe, images.owner().map(|own| own.fingerprint))
    }

    /// Inputs of layer `l`, or of the head if `l` is one past the last layer.
    pub fn inputs(&self, l: usize) -> usize {
        l.checked_sub(1).map_or(self.width, |below| self.recipe.layers[below].units)
    }

    /// How many training images must have loaded before the run can start.
    pub fn images_needed(&self) -> usize {
        match self.recipe.data.set {
            DataSet::Mnist | DataSet::Own => self.train + self.recipe.data.validation,
            DataSet::Points => 0,
        }
    }
}

fn stage(recipe: &Recipe, (kind, frozen): (StageKind, usize), train: usize, width: usize) -> Option<Stage> {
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
    let is_pca = settings.optimizer == OptimizerKind::Pca;
    let (loss, examples) = match task {
        Task::Classify => (settings.class_loss(), recipe.data.labels.unwrap_or(train)),
        Task::Reconstruct => (recipe.reconstruction_loss(frozen), train),
    };
    let batch = settings.batch.unwrap_or(examples.min(if is_pca { 500 } else { USUAL_BATCH }));
    let default_rate = || default_rate(recipe, &settings, (kind, frozen), batch, width);
    Some(Stage {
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

/// Writes the defaults out, so that a saved recipe means the same whatever they become.
fn fill_defaults(recipe: &mut Recipe, stages: &[Stage], train: usize) {
    recipe.data.train = Some(train);
    for l in 0..recipe.layers.len() {
        let (decoder, loss) = (recipe.decoder(l), recipe.layer_loss(l));
        let layer = &mut recipe.layers[l];
        (layer.tied, layer.decoder, layer.loss) = (Some(layer.is_tied()), Some(decoder), Some(loss));
        if let Some(top_k) = &mut layer.top_k {
            (top_k.start, top_k.test) = (Some(top_k.start()), Some(top_k.test()));
        }
    }
    for stage in stages {
        let settings = &stage.settings;
        // Layers can differ in their default rates. The first one's becomes the stage's.
        let shared_rate = settings.rate.unwrap_or(if stage.kind == StageKind::Pretrain {
            stages[0].rate
        } else {
            stage.rate
        });
        if stage.rate != shared_rate && settings.optimizer != OptimizerKind::Pca {
            recipe.layers[stage.frozen].rate = Some(stage.rate);
        }
        let filled = Some(Training {
            epochs: Some(stage.epochs),
            batch: Some(stage.batch),
            rate: (settings.optimizer != OptimizerKind::Pca).then_some(shared_rate),
            halving: (settings.schedule == Schedule::Inverse).then(|| settings.halving()),
            task: (stage.kind == StageKind::Finetune).then_some(stage.task),
            loss: (stage.task == Task::Classify).then(|| settings.loss()),
            ..settings.clone()
        });
        match stage.kind {
            StageKind::Pretrain => recipe.pretrain = filled,
            StageKind::Head => recipe.head = filled,
            StageKind::Finetune => recipe.finetune = filled,
        }
    }
}
