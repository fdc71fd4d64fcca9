//! The model file: safetensors, named and shaped as PyTorch's `Linear` layers. See `docs/command-line.md`.

use std::collections::HashMap;

use safetensors::{SafeTensorError, SafeTensors};

use super::tensors::{self, FileParts, Precision, Tensor};
use crate::kernels::Panels;
use crate::model::{Dense, Model, Task};
use crate::recipe::{DataSet, DataShape, Plan, Recipe, RecipeError};

const FORMAT: u32 = 1;

/// A model, with the plan that says what its inputs and outputs mean.
#[derive(Clone, Debug)]
pub struct Trained {
    pub plan: Plan,
    pub model: Model,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("this is not a whole safetensors file: it is of another kind, or cut short ({0})")]
    NotSafetensors(#[from] SafeTensorError),
    #[error("this safetensors file was not saved by Autoencoder Lab: its metadata has no {0}")]
    Foreign(&'static str),
    #[error("the file has format {0}, and this release reads format {FORMAT}: open it with a newer release")]
    Newer(String),
    #[error("the file's recipe is invalid: {0}")]
    Recipe(#[from] RecipeError),
    #[error("the tensor {name} {problem}")]
    Tensor { name: String, problem: String },
    #[error("this checkpoint cannot be resumed: {0}")]
    Checkpoint(String),
}

/// A parameter's name in the file, and its place in a model.
pub(super) struct Entry<'a>(pub String, pub &'a mut Panels);

/// Lists the network's parameters under the plain names, which outside programs read. The stack has them
/// if there is no network, and otherwise keeps them under `pretrained.`.
pub(super) fn entries(model: &mut Model) -> Vec<Entry<'_>> {
    let depth = model.classifier().map_or(model.stack.len(), |layers| layers.len() - 1);
    let has_network = !model.network.is_empty();
    let mut entries = Vec::new();
    let mut add = |prefix: String, weights: Option<_>, bias| {
        entries.extend(weights.map(|weights| Entry(format!("{prefix}weight"), weights)));
        entries.push(Entry(format!("{prefix}bias"), bias));
    };
    for (l, layer) in model.network.iter_mut().enumerate() {
        let prefix = match model.task {
            _ if l < depth => format!("layers.{l}."),
            Task::Classify => "head.".into(),
            Task::Reconstruct => format!("layers.{}.decoder_", 2 * depth - 1 - l),
        };
        add(prefix, Some(&mut layer.weights), &mut layer.bias);
    }
    for (l, autoencoder) in model.stack.iter_mut().enumerate() {
        let encoder_owner = if has_network { "pretrained" } else { "layers" };
        // A classifier has no decoders of its own, so the stack's keep the plain names.
        let decoder_owner = if model.task == Task::Classify { "layers" } else { encoder_owner };
        let (encoder, decoder) = (&mut autoencoder.encoder, &mut autoencoder.decoder);
        add(format!("{encoder_owner}.{l}."), Some(&mut encoder.weights), &mut encoder.bias);
        add(format!("{decoder_owner}.{l}.decoder_"), decoder.weights.as_mut(), &mut decoder.bias);
    }
    entries
}

impl Trained {
    /// The network, if it has been built and tells 28 × 28 digits apart. Nothing says that a user's
    /// classes are digits, even if they are numbered 0 to 9.
    pub fn digit_classifier(&self) -> Option<&[Dense]> {
        let (plan, digits) = (&self.plan, DataShape::MNIST);
        let is_of_digits = plan.recipe.data.set == DataSet::Mnist && plan.width == digits.width;
        self.model.classifier().filter(|_| is_of_digits && plan.classes <= digits.classes)
    }

    /// The classifier without the autoencoders that it started from: a third of the size, if they are tied.
    pub fn classifier_alone(&self) -> Option<Self> {
        let network = self.model.classifier()?.to_vec();
        Some(Self {
            plan: self.plan.clone(),
            model: Model { stack: Vec::new(), network, task: Task::Classify },
        })
    }

    /// The model as it stood when pre-training ended.
    pub fn stack_alone(&self) -> Option<Self> {
        let model = Model { network: Vec::new(), ..self.model.clone() };
        (self.plan.recipe.pretrain.is_some() && !model.stack.is_empty())
            .then(|| Self { plan: self.plan.clone(), model })
    }

    pub fn save(&self, precision: Precision) -> Vec<u8> {
        self.parts(precision, Vec::new(), None).whole()
    }

    /// The model's file, with more `tensors` and perhaps one more `field` of metadata.
    pub(super) fn parts(
        &self,
        precision: Precision,
        mut tensors: Vec<Tensor>,
        field: Option<(&str, String)>,
    ) -> FileParts {
        let Self { plan, model } = self;
        let is_pretrained = plan.recipe.pretrain.is_some();
        for Entry(name, values) in entries(&mut model.clone()) {
            // Without pre-training the stack is still the starting weights, which the seed gives back.
            if is_pretrained || !name.starts_with("pretrained.") {
                tensors.push(Tensor::new(name, values));
            }
        }
        // Once fine-tuning has moved an encoder, its tied decoder is no longer the transpose.
        for (l, (autoencoder, tuned)) in
            model.stack.iter().zip(model.classifier().unwrap_or_default()).enumerate()
        {
            let values = &autoencoder.encoder.weights;
            if is_pretrained && autoencoder.decoder.weights.is_none() && !values.is_same(&tuned.weights) {
                let name = format!("layers.{l}.decoder_weight");
                tensors.push(Tensor { is_transposed: true, ..Tensor::new(name, values) });
            }
        }
        let fields = [("format", FORMAT.to_string()), ("recipe", plan.recipe.to_json())];
        let metadata = fields.into_iter().chain(field).map(|(key, value)| (key.to_owned(), value));
        FileParts::new(tensors, metadata.collect(), precision)
    }

    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        let file = ModelFile::parse(bytes)?;
        let plan = file.plan()?;
        Ok(Self { model: file.model(&plan)?, plan })
    }
}

/// A model file or a checkpoint whose header has been read.
pub struct ModelFile<'a> {
    pub(super) tensors: SafeTensors<'a>,
    metadata: HashMap<String, String>,
}

impl<'a> ModelFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, FileError> {
        let metadata = SafeTensors::read_metadata(bytes)?.1.metadata().clone().unwrap_or_default();
        let file = Self { tensors: SafeTensors::deserialize(bytes)?, metadata };
        match file.field("format")? {
            format if format == FORMAT.to_string() => Ok(file),
            format => Err(FileError::Newer(format.into())),
        }
    }

    pub(super) fn field(&self, name: &'static str) -> Result<&str, FileError> {
        self.metadata.get(name).map(String::as_str).ok_or(FileError::Foreign(name))
    }

    pub fn recipe(&self) -> Result<Recipe, FileError> {
        Ok(Recipe::parse(self.field("recipe")?)?)
    }

    /// The recipe's plan, as far as the tensors tell what the data was.
    fn plan(&self) -> Result<Plan, FileError> {
        let recipe = self.recipe()?;
        let dimension = |name: &str, axis: usize| self.tensors.tensor(name).ok()?.shape().get(axis).copied();
        let width = dimension("layers.0.weight", 1).or(dimension("head.weight", 1));
        let classes = dimension("head.weight", 0).filter(|_| recipe.data.classes.is_none());
        let shape = DataShape {
            width: width.unwrap_or(DataShape::MNIST.width),
            classes: classes.unwrap_or(DataShape::MNIST.classes),
            ..DataShape::MNIST
        };
        Ok(Plan::new(recipe, shape)?)
    }

    pub(super) fn model(&self, plan: &Plan) -> Result<Model, FileError> {
        let (file, recipe) = (&self.tensors, &plan.recipe);
        let has = |name: &str| file.tensor(name).is_ok();
        let is_unrolled = has("pretrained.0.weight") && recipe.task() == Task::Reconstruct;
        let has_network = has("head.weight") || is_unrolled || recipe.pretrain.is_none();
        let has_head = has_network && recipe.task() == Task::Classify;
        // Nothing is allocated on the recipe's word alone.
        for (l, layer) in recipe.layers.iter().enumerate() {
            tensors::require(file, &format!("layers.{l}.weight"), (plan.inputs(l), layer.units))?;
        }
        if has_head {
            tensors::require(file, "head.weight", (plan.inputs(recipe.layers.len()), plan.classes))?;
        }

        let mut model = plan.first_model();
        if has_network {
            plan.build_network(&mut model);
        }
        let is_of_stack = |name: &&str| name.starts_with("pretrained.") || name.contains(".decoder_");
        if has_head && !file.names().iter().any(is_of_stack) {
            model.stack.clear();
        }
        for Entry(name, values) in entries(&mut model) {
            if recipe.pretrain.is_some() || !name.starts_with("pretrained.") {
                *values = tensors::read(file, &name, values.dim())?;
            }
        }
        Ok(model)
    }
}
