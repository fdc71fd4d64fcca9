//! A recipe made concrete for one data set: checked, its defaults filled in, its stages listed.

use super::check;
use super::error::RecipeError;
use super::fields::{DataSet, Recipe, Schedule, StageKind, Task, Training};
use super::shape::{DataShape, class_count};
use super::stage::Stage;
use crate::data::{Dataset, Fingerprint};
use crate::pen::Corrections;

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
                let Fingerprint { side, classes, images, .. } = data.fingerprint.ok_or_else(|| {
                    RecipeError::missing_data("data.set", "is \"own\", and no data of your own was given")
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
            .filter_map(|(kind, frozen)| Stage::new(&recipe, (kind, frozen), train, shape.width))
            .collect();
        stages.iter().try_for_each(|stage| check::stage(&recipe, stage, train))?;
        fill_defaults(&mut recipe, &stages, train);
        Ok(Self { recipe, width: shape.width, classes, train, stages, corrections: Corrections::default() })
    }

    /// Refuses `images` if they are not the ones that the recipe names.
    pub fn check_data(&self, images: &Dataset) -> Result<(), RecipeError> {
        check::same_data(&self.recipe, images.owner().map(|own| own.fingerprint))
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
        if stage.rate != shared_rate && !settings.is_pca() {
            recipe.layers[stage.frozen].rate = Some(stage.rate);
        }
        let filled = Some(Training {
            epochs: Some(stage.epochs),
            batch: Some(stage.batch),
            rate: (!settings.is_pca()).then_some(shared_rate),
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
