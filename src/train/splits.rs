//! Which examples a run trains, validates and tests on.

use std::ops::Range;
use std::sync::Arc;

use crate::data::random::{Purpose, generator};
use crate::data::{Dataset, Examples, Split};
use crate::kernels::Matrix;
use crate::recipe::{At, DataSet, Plan, RecipeError, Stage, StageKind};

/// The examples of a run.
#[derive(Clone)]
pub struct Splits {
    pub pretrain: Split,
    /// What `head` and `finetune` learn from.
    pub train: Split,
    pub validation: Split,
    /// What a linear probe learns from.
    pub probe: Option<Split>,
    /// `None` until the test images arrive.
    pub test: Option<Split>,
}

impl Splits {
    pub fn of(&self, stage: &Stage) -> &Split {
        if stage.kind == StageKind::Pretrain { &self.pretrain } else { &self.train }
    }
}

impl Plan {
    pub(super) fn splits(&self, images: &Dataset) -> Result<Splits, RecipeError> {
        self.check_data(images)?;
        let (at, data) = (At("data"), &self.recipe.data);
        let (loaded, needed) = (images.len(), self.images_needed());
        at.require(
            loaded >= needed,
            "train",
            format_args!("needs {needed} images, and {loaded} are loaded"),
        )?;
        let examples = self.examples(images);
        let split = |range: Range<usize>, classes: &Option<Vec<u8>>| {
            Split::new(&examples, range).of_classes(classes.as_deref())
        };
        let left_out = data.leave_out.as_deref().unwrap_or_default();
        let mut train = split(0..self.train, &data.classes);
        let probe = self.recipe.measure.probe.map(|labels| {
            let why = format_args!("{labels} is more than the {} examples of these classes", train.len());
            At("measure").require(labels <= train.len(), "probe", why)?;
            Ok(train.clone().balanced(labels, &mut generator(self.recipe.seed, Purpose::Labels, &[])))
        });
        let probe = probe.transpose()?;
        train = train.leaving_out(left_out);
        at.require(left_out.is_empty() || !train.is_empty(), "leave_out", "leaves no example to train on")?;
        let pretrain = data.pretrain_classes.as_ref().map(|_| split(0..self.train, &data.pretrain_classes));
        let pretrain = pretrain.unwrap_or_else(|| train.clone());
        for (field, labels, split) in
            [("classes", &data.classes, &train), ("pretrain_classes", &data.pretrain_classes, &pretrain)]
        {
            for (class, label) in labels.iter().flatten().enumerate() {
                let is_found = (0..split.len()).any(|member| usize::from(split.class(member)) == class);
                at.require(is_found, field, format_args!("no training example is of class {label}"))?;
            }
        }
        if let Some(labels) = data.labels {
            let why = format_args!("{labels} is more than the {} examples of these classes", train.len());
            at.require(labels <= train.len(), "labels", why)?;
            train = train.balanced(labels, &mut generator(self.recipe.seed, Purpose::Labels, &[]));
        }
        let mut validation =
            split(self.train..self.train + data.validation, &data.classes).leaving_out(left_out);
        at.require(
            data.validation == 0 || !validation.is_empty(),
            "validation",
            "has none of these classes",
        )?;
        let test = match images.owner().filter(|_| data.set == DataSet::Own) {
            Some(own) => {
                let test = self.test_split(&own.test);
                at.require(
                    own.test.is_empty() || !test.is_empty(),
                    "classes",
                    "no test image is of these classes",
                )?;
                let has_batch =
                    !data.whole_batches || self.stages.iter().all(|stage| stage.batch <= test.len());
                at.require(has_batch, "whole_batches", "the test images are less than one whole batch")?;
                // A file may repeat a row, and data that was stored in format 1 may have copies across its split.
                if !validation.is_empty() {
                    validation = validation.without(&split(0..self.train, &None));
                }
                Some(test.without(&split(0..needed, &None)))
            }
            // Points are a picture of a distribution, not a sample to generalise from: they are their own test set.
            None => (data.set == DataSet::Points).then(|| self.test_split(images)),
        };
        Ok(Splits { pretrain, train, validation, probe, test })
    }

    pub(super) fn test_split(&self, images: &Dataset) -> Split {
        Split::new(&self.examples(images), 0..usize::MAX).of_classes(self.recipe.data.classes.as_deref())
    }

    fn examples(&self, images: &Dataset) -> Examples {
        let data = &self.recipe.data;
        match data.set {
            DataSet::Mnist | DataSet::Own => {
                Examples::Pixels { images: images.clone(), divisor: data.divisor }
            }
            DataSet::Points => {
                let points =
                    Matrix::from_shape_fn((data.points.len(), self.width), |(i, j)| data.points[i][j]);
                Examples::Points { points: Arc::new(points), labels: data.point_labels.clone() }
            }
        }
    }
}
