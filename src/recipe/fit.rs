//! Points a recipe at a user's data.

use super::check::{MAX_EPOCHS, most_components, most_probe_labels, same_data};
use super::error::RecipeError;
use super::fields::{Data, DataSet, Recipe, Task, Training};
use super::shape::DataShape;
use crate::data::{Examples, OwnData, Split};

const MOST_TIMES_THE_EPOCHS: usize = 10;
/// Images are centred if ‖μ‖² is this many times their variance. MNIST has 0.7, and Fashion-MNIST 1.4.
const DENSE: f32 = 2.0;

impl Recipe {
    /// A recipe for MNIST is cut down to what `own` allows, and each change is listed. One that already says
    /// `"set": "own"` is meant as it stands, so [`super::Plan::new`] will refuse it if it asks for too much.
    pub fn fit(mut self, own: &OwnData) -> Result<(Self, Vec<String>), RecipeError> {
        let mut changes = Vec::new();
        match self.data.set {
            DataSet::Points => {
                return Ok((self, vec!["This recipe trains on its own points, not on your data.".into()]));
            }
            DataSet::Own => same_data(&self, Some(own.fingerprint))?,
            DataSet::Mnist => {
                self.data.fingerprint.map_or(Ok(()), |_| same_data(&self, Some(own.fingerprint)))?;
                self.fit_classes(own.class_names.len(), &mut changes);
                let meant_for = self.data.clone();
                self.fit_counts(own, &mut changes);
                self.fit_epochs(&meant_for, &mut changes);
                self.fit_side(own.fingerprint.side, &mut changes);
            }
        }
        // One that names its set and its fingerprint has been fitted already, and must give the same run again.
        if self.data.set != DataSet::Own || self.data.fingerprint.is_none() {
            self.fit_centring(own, &mut changes);
        }
        let is_numbered = own.class_names.iter().enumerate().all(|(class, name)| *name == class.to_string());
        self.data.class_names = if is_numbered { Vec::new() } else { own.class_names.clone() };
        self.data.ink = own.ink;
        (self.data.set, self.data.fingerprint) = (DataSet::Own, Some(own.fingerprint));
        Ok((self, changes))
    }

    fn stages_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut Training)> {
        let all =
            [("pretrain", &mut self.pretrain), ("head", &mut self.head), ("finetune", &mut self.finetune)];
        all.into_iter().filter_map(|(name, stage)| Some((name, stage.as_mut()?)))
    }

    fn fit_classes(&mut self, classes: usize, changes: &mut Vec<String>) {
        if self.data.pen.take().is_some() {
            changes.push("data.pen is left out: it draws digits.".into());
        }
        if classes < 2 && self.task() == Task::Classify && self.pretrain.is_some() {
            (self.head, self.finetune, self.data.labels) = (None, None, None);
            changes
                .push("Only the pre-training runs: a classifier needs labels of two classes or more.".into());
        }
        if classes < 2 && self.measure.probe.take().is_some() {
            changes.push("measure.probe is left out: it needs labels of two classes or more.".into());
        }
        let noise = self.finetune.as_mut().and_then(|stage| stage.diffusion.as_mut());
        if let Some(noise) = noise.filter(|noise| noise.label && classes < 2) {
            noise.label = false;
            changes.push("finetune.diffusion.label is off: it needs labels of two classes or more.".into());
        }
        let data = &mut self.data;
        let is_unfit = |list: &mut Vec<u8>| {
            list.len() >= classes || list.iter().any(|&label| usize::from(label) >= classes)
        };
        if data.leave_out.take_if(is_unfit).is_some() {
            data.leave_out = (classes >= 2).then(|| vec![0]);
            let instead = if classes >= 2 { "the first" } else { "none" };
            changes
                .push(format!("data.leave_out does not fit the data's classes, so it leaves out {instead}."));
        }
        for (field, list) in
            [("classes", &mut data.classes), ("pretrain_classes", &mut data.pretrain_classes)]
        {
            let lacking = list.take_if(|list| list.iter().any(|&label| usize::from(label) >= classes));
            if let Some(count) = lacking.map(|list| list.len()) {
                *list = (count < classes).then(|| (0..count as u8).collect());
                let instead = if list.is_some() { format!("the first {count}") } else { "all".into() };
                changes
                    .push(format!("data.{field} names classes that the data lacks, so it takes {instead}."));
            }
        }
    }

    fn fit_counts(&mut self, own: &OwnData, changes: &mut Vec<String>) {
        let mut limit = |field: &str, value: &mut usize, most: usize| {
            if *value > most {
                changes.push(format!("{field} is {most}, not {value}: there are too few images."));
                *value = most;
            }
        };
        let (data, images) = (&mut self.data, own.train.len());
        // Training and validation shrink in proportion.
        let asked =
            data.train.map_or(DataShape::MNIST.examples, |train| train.saturating_add(data.validation));
        if data.validation.saturating_add(data.train.unwrap_or(data.validation)) > images {
            let share = (data.validation as f64 * images as f64 / asked as f64) as usize;
            limit("data.validation", &mut data.validation, share.clamp(1, images - 1));
        }
        let rest = images - data.validation;
        data.train.iter_mut().for_each(|train| limit("data.train", train, rest));
        let train = data.train.unwrap_or(rest);
        let is_kept = |label: &u8| data.classes.as_ref().is_none_or(|classes| classes.contains(label));
        let kept = own.train.labels().take(train).filter(is_kept).count().max(1);
        let tested = own.test.labels().filter(is_kept).count();
        data.labels.iter_mut().for_each(|labels| limit("data.labels", labels, kept));

        let most = kept.min(most_probe_labels(self, own.train.width()));
        self.measure.probe.iter_mut().for_each(|labels| limit("measure.probe", labels, most));

        let (labelled, mut largest) = (self.data.labels.unwrap_or(kept), 0);
        for (name, stage) in self.stages_mut() {
            let most = if name == "pretrain" { kept } else { labelled };
            stage.batch.iter_mut().for_each(|batch| limit(&format!("{name}.batch"), batch, most));
            largest = stage.batch.unwrap_or(20).max(largest);
        }
        if self.data.whole_batches && (tested < largest || (1..largest).contains(&self.data.validation)) {
            self.data.whole_batches = false;
            changes.push("data.whole_batches is off: there is less than a batch to measure on.".into());
        }
    }

    /// An epoch of fewer images has fewer updates, and a run that is too short learns nothing.
    fn fit_epochs(&mut self, meant_for: &Data, changes: &mut Vec<String>) {
        let now = self.data.clone();
        for (name, stage) in self.stages_mut().filter(|(_, stage)| !stage.is_pca()) {
            let examples =
                |data: &Data| data.labels.filter(|_| name != "pretrain").or(data.train).unwrap_or(1);
            let times = (examples(meant_for) / examples(&now).max(1)).min(MOST_TIMES_THE_EPOCHS);
            let fits = |epochs: &&mut usize| times > 1 && epochs.saturating_mul(times) <= MAX_EPOCHS;
            if let Some(epochs) = stage.epochs.as_mut().filter(fits) {
                changes.push(format!(
                    "{name}.epochs is {}, not {epochs}, to make up for fewer images.",
                    *epochs * times
                ));
                *epochs *= times;
            }
        }
    }

    fn fit_side(&mut self, side: usize, changes: &mut Vec<String>) {
        let (width, ratio) = (side * side, side as f32 / DataShape::MNIST.width.isqrt() as f32);
        for (name, stage) in self.stages_mut().filter(|_| ratio < 1.0) {
            if let Some(sizes) = stage.distortion.as_mut().filter(|sizes| sizes.shift + sizes.elastic > 0.0) {
                (sizes.shift, sizes.elastic) = (sizes.shift * ratio, sizes.elastic * ratio);
                changes.push(format!(
                    "{name}.distortion moves pixels less, in proportion to the smaller images."
                ));
            }
        }
        let stages = self.finetune.iter_mut().map(|stage| &mut stage.corruption);
        let corruptions = self.layers.iter_mut().map(|layer| &mut layer.corruption).chain(stages);
        let corruptions = corruptions.chain([&mut self.measure.corruption]).flatten();
        for size in corruptions.filter_map(|corruption| corruption.size.as_mut()) {
            let fitted = ((*size as f32 * ratio).round() as usize).max(1);
            if fitted != *size {
                changes
                    .push(format!("corruption.size is {fitted}, not {size}, in proportion to the images."));
                *size = fitted;
            }
        }
        let is_pca = self.pretrain.as_ref().is_some_and(Training::is_pca);
        let Some(layer) = self.layers.first_mut().filter(|_| is_pca) else { return };
        let most = most_components(width);
        if layer.units > most {
            changes.push(format!("layers[0].units is {most}, not {}: PCA gives no more here.", layer.units));
            layer.units = most;
        }
    }

    fn fit_centring(&mut self, own: &OwnData, changes: &mut Vec<String>) {
        let sample = Split::new(&Examples::Pixels { images: own.train.clone(), divisor: 255.0 }, 0..1000);
        let (x, mean) = (sample.first(usize::MAX), sample.mean());
        let (shared, variance) = (mean.dot(&mean), (&x - &mean).pow2().sum() / x.nrows() as f32);
        if self.data.centre.is_none() && self.diffusion().is_none() && shared > DENSE * variance {
            self.data.centre = Some(true);
            changes.push(
                "data.centre is on: the images have no blank background, and learn better centred.".into(),
            );
        }
    }
}
