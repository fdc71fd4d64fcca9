//! The model file: safetensors, named and shaped as PyTorch's `Linear` layers. See `docs/command-line.md`.

use std::collections::HashMap;

use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::{DataShape, Plan, Recipe, RecipeError};
use crate::kernels::{Matrix, Panels};
use crate::model::{Dense, Model, Task};

const FORMAT: u32 = 1;

/// A model, with the plan that says what its inputs and outputs mean.
#[derive(Clone, Debug)]
pub struct Trained {
    pub plan: Plan,
    pub model: Model,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Float32,
    /// Half the size, for models that are downloaded.
    Float16,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("this is not a whole safetensors file ({0})")]
    NotSafetensors(#[from] SafeTensorError),
    #[error("this safetensors file was not saved by Autoencoder Lab: its metadata has no {0}")]
    Foreign(&'static str),
    #[error("the file has format {0}, and this release reads format {FORMAT}: open it with a newer release")]
    Newer(String),
    #[error("the file's recipe is invalid: {0}")]
    Recipe(#[from] RecipeError),
    #[error("the tensor {name} {problem}")]
    Tensor { name: String, problem: String },
}

/// A parameter's name in the file, and its place in a model. A bias is stored as a vector, and a weight
/// matrix as its transpose.
struct Entry<'a>(String, &'a mut Panels);

/// Lists the network's parameters under the plain names, which outside programs read. The stack has them
/// if there is no network, and otherwise keeps them under `pretrained.`.
fn entries(model: &mut Model) -> Vec<Entry<'_>> {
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

fn stored_shape(Entry(name, parameter): &Entry) -> Vec<usize> {
    let (inputs, outputs) = parameter.dim();
    if name.ends_with("bias") { vec![outputs] } else { vec![outputs, inputs] }
}

impl Trained {
    /// The network, if it has been built and tells 28 × 28 digits apart.
    pub fn digit_classifier(&self) -> Option<&[Dense]> {
        let (plan, digits) = (&self.plan, DataShape::MNIST);
        self.model.classifier().filter(|_| plan.width == digits.width && plan.classes <= digits.classes)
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
        let mut model = self.model.clone();
        let (is_pretrained, has_network) = (self.plan.recipe.pretrain.is_some(), !model.network.is_empty());
        // Once fine-tuning has moved an encoder, its tied decoder is no longer the transpose.
        for (autoencoder, tuned) in model.stack.iter_mut().zip(self.model.classifier().unwrap_or_default()) {
            if is_pretrained && autoencoder.encoder.weights != tuned.weights {
                autoencoder.decoder.weights = Some(autoencoder.untied_decoder().weights);
            }
        }
        let (dtype, size) = if precision == Precision::Float32 { (Dtype::F32, 4) } else { (Dtype::F16, 2) };
        let tensors: Vec<_> = (entries(&mut model).into_iter())
            // Without pre-training the stack is still the starting weights, which the seed gives back.
            .filter(|Entry(name, _)| is_pretrained || !has_network || !name.starts_with("pretrained."))
            .map(|entry| {
                let matrix = entry.1.to_matrix();
                let mut bytes = Vec::with_capacity(size * matrix.len());
                matrix.t().iter().for_each(|&value| match precision {
                    Precision::Float32 => bytes.extend(value.to_le_bytes()),
                    Precision::Float16 => bytes.extend(f16::from_f32(value).to_le_bytes()),
                });
                (stored_shape(&entry), entry.0, bytes)
            })
            .collect();
        let views = tensors.iter().map(|(shape, name, bytes)| {
            (name, TensorView::new(dtype, shape.clone(), bytes).expect("the bytes have this shape"))
        });
        let pairs =
            [("format".to_owned(), FORMAT.to_string()), ("recipe".to_owned(), self.plan.recipe.to_json())];
        // The library writes a hash map in its own order. Picking a sorted one makes equal models equal files.
        let metadata =
            std::iter::repeat_with(|| HashMap::from(pairs.clone())).find(|map| map.keys().is_sorted());
        safetensors::serialize(views, metadata).expect("the header is small")
    }

    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let field =
            |name| header.metadata().as_ref().and_then(|map| map.get(name)).ok_or(FileError::Foreign(name));
        if *field("format")? != FORMAT.to_string() {
            return Err(FileError::Newer(field("format")?.clone()));
        }
        let (recipe, file) = (Recipe::parse(field("recipe")?)?, SafeTensors::deserialize(bytes)?);
        let dimension = |name: &str, axis: usize| header.info(name)?.shape.get(axis).copied();
        let width = dimension("layers.0.weight", 1).or(dimension("head.weight", 1));
        let classes = dimension("head.weight", 0).filter(|_| recipe.data.classes.is_none());
        let shape = DataShape {
            width: width.unwrap_or(DataShape::MNIST.width),
            classes: classes.unwrap_or(DataShape::MNIST.classes),
            ..DataShape::MNIST
        };
        let plan = Plan::new(recipe, shape)?;

        let mut model = plan.first_model();
        let has = |name: &str| header.info(name).is_some();
        let is_unrolled = has("pretrained.0.weight") && plan.recipe.task() == Task::Reconstruct;
        if has("head.weight") || is_unrolled || plan.recipe.pretrain.is_none() {
            plan.build_network(&mut model);
        }
        let is_of_stack = |name: &&str| name.starts_with("pretrained.") || name.contains(".decoder_");
        if has("head.weight") && plan.recipe.task() == Task::Classify && !file.names().iter().any(is_of_stack)
        {
            model.stack.clear();
        }
        for entry in entries(&mut model) {
            if plan.recipe.pretrain.is_some() || !entry.0.starts_with("pretrained.") {
                *entry.1 = read(&file, &entry)
                    .map_err(|problem| FileError::Tensor { name: entry.0.clone(), problem })?;
            }
        }
        Ok(Self { plan, model })
    }
}

fn read(file: &SafeTensors, entry: &Entry) -> Result<Panels, String> {
    let tensor = file.tensor(&entry.0).map_err(|_| "is missing")?;
    let expected = stored_shape(entry);
    if tensor.shape() != expected {
        return Err(format!("has shape {:?}, and the recipe needs {expected:?}", tensor.shape()));
    }
    let values: Vec<f32> = match tensor.dtype() {
        Dtype::F32 => tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        Dtype::F16 => {
            tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).into()).collect()
        }
        other => return Err(format!("is of type {other}, not F32 or F16")),
    };
    if !values.iter().all(|value| value.is_finite()) {
        return Err("holds NaN or infinity".into());
    }
    let (inputs, outputs) = entry.1.dim();
    Ok(Panels::from_matrix(
        Matrix::from_shape_vec((outputs, inputs), values).expect("the shape was checked").t(),
    ))
}
