//! Plain data that says what to train. `docs/recipes.md` explains every field.
//!
//! A field is an `Option` if it can be absent, or if its default depends on other fields; a method gives
//! that default.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::data::{Corruption, Distortion, Fingerprint, Ink};
use crate::model::{Activation, Diffusion, Loss, Sparsity, TopK, Variational};
use crate::pen::PenData;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "a recipe, which is a JSON object")]
pub struct Recipe {
    pub seed: u32,
    pub data: Data,
    pub layers: Vec<Layer>,
    pub init: Init,
    /// Trains each layer in turn as an autoencoder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pretrain: Option<Training>,
    /// Trains the classifier's head alone, on frozen features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<Training>,
    /// Trains the whole network.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finetune: Option<Training>,
    pub measure: Measure,
}

impl Default for Recipe {
    fn default() -> Self {
        let (data, layers, init, pretrain, head, finetune, measure) = Default::default();
        Self { seed: 1, data, layers, init, pretrain, head, finetune, measure }
    }
}

impl Recipe {
    /// All that decides what pre-training makes.
    pub(crate) fn pretraining(&self) -> impl PartialEq {
        let data = Data { labels: None, ..self.data.clone() };
        (self.seed, data, &self.layers, self.init.scale, &self.pretrain)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DataSet {
    #[default]
    Mnist,
    Points,
    /// The user's images, which `fingerprint` names.
    Own,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object that describes the data")]
pub struct Data {
    pub set: DataSet,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    pub fingerprint: Option<Fingerprint>,
    /// What each label stands for, unless that is its own number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub class_names: Vec<String>,
    /// How the images in the user's files were converted, as those given to the model must be.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    pub ink: Option<Ink>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub train: Option<usize>,
    pub validation: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pretrain_classes: Option<Vec<u8>>,
    /// Classes that training and validation go without. The test set keeps them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leave_out: Option<Vec<u8>>,
    pub divisor: f32,
    /// Trains the first layer on each input minus its mean. Fitting turns it on for dense images.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub centre: Option<bool>,
    pub shuffle: bool,
    pub whole_batches: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pen: Option<PenData>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Vec<f32>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub point_labels: Vec<u8>,
}

impl Data {
    pub fn is_centred(&self) -> bool {
        self.centre == Some(true)
    }
}

impl Default for Data {
    fn default() -> Self {
        Self {
            set: DataSet::Mnist,
            fingerprint: None,
            class_names: Vec::new(),
            ink: None,
            train: None,
            validation: 0,
            labels: None,
            classes: None,
            pretrain_classes: None,
            leave_out: None,
            divisor: 255.0,
            centre: None,
            shuffle: true,
            whole_batches: false,
            pen: None,
            points: Vec::new(),
            point_labels: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum LossKind {
    CrossEntropy,
    Squared,
    Svm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields, expecting = "a layer, such as {\"units\": 500}")]
pub struct Layer {
    pub units: usize,
    #[serde(default)]
    pub activation: Activation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corruption: Option<Corruption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tied: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decoder: Option<Activation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<LossKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sparsity: Option<Sparsity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_k: Option<TopK>,
    /// σ of the Jacobian penalty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jacobian: Option<f32>,
    /// λ of the penalty λ Σ |h|.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub l1: Option<f32>,
    /// λ of the penalty λ ‖∂h/∂x‖².
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contractive: Option<f32>,
    /// Replaces `pretrain.rate` for this layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f32>,
}

impl Layer {
    pub fn is_tied(&self) -> bool {
        self.tied.unwrap_or(true)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum HeadStart {
    #[default]
    Zero,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object with a scale")]
pub struct Init {
    pub scale: f32,
    pub head: HeadStart,
}

impl Default for Init {
    fn default() -> Self {
        Self { scale: 1.0, head: HeadStart::Zero }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum OptimizerKind {
    #[default]
    Sgd,
    Adam,
    /// Not descent but the exact solution, for a linear autoencoder.
    Pca,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    #[default]
    Constant,
    /// Falls to zero at the last update.
    Linear,
    /// λ₁ / (λ₂ + t), with λ₂ = `halving` and λ₁ = `rate` · λ₂.
    Inverse,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// The network is the encoders and a head.
    #[default]
    Classify,
    /// The network is the encoders and then the decoders, untied: a deep autoencoder.
    Reconstruct,
}

/// The settings of `pretrain`, `head` or `finetune`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of training settings")]
pub struct Training {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epochs: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f32>,
    pub optimizer: OptimizerKind,
    pub momentum: f32,
    pub schedule: Schedule,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halving: Option<f32>,
    pub weight_decay: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distortion: Option<Distortion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corruption: Option<Corruption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<Task>,
    /// Makes a deep autoencoder variational.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variational: Option<Variational>,
    /// Makes a deep autoencoder a diffusion model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffusion: Option<Diffusion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<LossKind>,
    pub smoothing: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patience: Option<u32>,
}

impl Training {
    /// A recipe asks for PCA as an optimiser, though it is an objective of its own.
    pub fn is_pca(&self) -> bool {
        self.optimizer == OptimizerKind::Pca
    }

    fn task(&self) -> Task {
        let generates = self.variational.is_some() || self.diffusion.is_some();
        self.task.unwrap_or(if generates { Task::Reconstruct } else { Task::Classify })
    }

    pub fn halving(&self) -> f32 {
        self.halving.unwrap_or(1000.0)
    }

    pub fn loss(&self) -> LossKind {
        self.loss.unwrap_or(LossKind::CrossEntropy)
    }

    pub(super) fn class_loss(&self) -> Loss {
        match self.loss() {
            LossKind::CrossEntropy => Loss::Softmax,
            LossKind::Squared => Loss::Squared(Activation::Sigmoid),
            LossKind::Svm => Loss::Hinge,
        }
    }
}

/// How the run is watched. This never changes what it learns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of measuring settings")]
pub struct Measure {
    /// Measurements on held-out data in each stage, spread over its epochs.
    pub times: usize,
    /// Reconstruction is also measured from test images damaged like this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corruption: Option<Corruption>,
    /// How many labels a linear probe learns from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probe: Option<usize>,
}

impl Default for Measure {
    fn default() -> Self {
        Self { times: 4, corruption: None, probe: None }
    }
}

impl Recipe {
    /// What the finished model does.
    pub fn task(&self) -> Task {
        match (&self.finetune, &self.head) {
            (Some(finetune), _) => finetune.task(),
            (None, Some(_)) => Task::Classify,
            (None, None) => Task::Reconstruct,
        }
    }

    pub fn variational(&self) -> Option<Variational> {
        self.finetune.as_ref()?.variational
    }

    pub fn diffusion(&self) -> Option<Diffusion> {
        self.finetune.as_ref()?.diffusion
    }

    /// The loss that a classifier was last trained with.
    pub fn class_loss(&self) -> Loss {
        self.finetune.as_ref().or(self.head.as_ref()).map_or(Loss::Softmax, Training::class_loss)
    }

    /// The label that the classifier's output `class` stands for.
    pub fn label(&self, class: usize) -> u8 {
        self.data.classes.as_ref().map_or(class as u8, |labels| labels[class])
    }

    pub fn class_name(&self, label: u8) -> String {
        self.data.class_names.get(usize::from(label)).cloned().unwrap_or_else(|| label.to_string())
    }

    /// Whether all that goes into layer `l` (or the head, above the last) lies in [0, 1].
    pub(super) fn has_unit_inputs(&self, l: usize) -> bool {
        match l.checked_sub(1) {
            Some(below) => self.layers[below].activation == Activation::Sigmoid,
            None => self.data.set != DataSet::Points && self.data.divisor >= 255.0,
        }
    }

    pub(super) fn decoder(&self, l: usize) -> Activation {
        let is_pca = self.pretrain.as_ref().is_some_and(Training::is_pca);
        let is_bounded = self.has_unit_inputs(l) && !is_pca;
        self.layers[l].decoder.unwrap_or(if is_bounded { Activation::Sigmoid } else { Activation::Linear })
    }

    pub(super) fn layer_loss(&self, l: usize) -> LossKind {
        let is_sigmoid = self.decoder(l) == Activation::Sigmoid;
        self.layers[l].loss.unwrap_or(if is_sigmoid { LossKind::CrossEntropy } else { LossKind::Squared })
    }

    pub(super) fn reconstruction_loss(&self, l: usize) -> Loss {
        match self.layer_loss(l) {
            LossKind::CrossEntropy => Loss::CrossEntropy,
            _ => Loss::Squared(self.decoder(l)),
        }
    }
}
