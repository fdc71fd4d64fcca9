//! The model file: safetensors, named and shaped as PyTorch's `Linear` layers. See `docs/command-line.md`.

use std::collections::HashMap;

use safetensors::SafeTensors;

use super::error::{FORMAT, FileError};
use super::tensors::{self, FileParts, Precision, Tensor};
use crate::model::{LayerName, Model, Name};
use crate::recipe::{DataShape, Plan, Recipe, Task};
use crate::train::Trained;

/// Without pre-training the stack is still the starting weights, which the seed gives back.
fn is_stored(recipe: &Recipe, name: Name) -> bool {
    recipe.pretrain.is_some() || !name.is_superseded
}

impl Trained {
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
        let parameters = model.parameters().into_iter().filter(|&(name, _)| is_stored(&plan.recipe, name));
        tensors.extend(parameters.map(|(name, values)| Tensor::new(name, name.role, values)));
        // Once fine-tuning has moved an encoder, its tied decoder is no longer the transpose.
        for (autoencoder, tuned) in model.stack.iter().zip(model.classifier().unwrap_or_default()) {
            let (name, values) = (autoencoder.decoder.name.weight(), &autoencoder.encoder.weights);
            if plan.recipe.pretrain.is_some()
                && autoencoder.decoder.weights.is_none()
                && !values.is_same(&tuned.weights)
            {
                tensors.push(Tensor { is_transposed: true, ..Tensor::new(name, name.role, values.clone()) });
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
            format if format.parse::<u32>().is_ok_and(|version| version > FORMAT) => {
                Err(FileError::Newer(format.into()))
            }
            // Other programs use this key too: PyTorch's files have "pt".
            format => Err(FileError::Foreign(format!("its format is \"{format}\""))),
        }
    }

    pub(super) fn field(&self, name: &str) -> Result<&str, FileError> {
        let missing = || FileError::Foreign(format!("its metadata has no {name}"));
        self.metadata.get(name).map(String::as_str).ok_or_else(missing)
    }

    pub fn recipe(&self) -> Result<Recipe, FileError> {
        Ok(Recipe::parse(self.field("recipe")?)?)
    }

    /// The recipe's plan, as far as the tensors tell what the data was.
    fn plan(&self) -> Result<Plan, FileError> {
        let recipe = self.recipe()?;
        let (first, head) =
            (self.shape(LayerName::Encoder(0).weight()), self.shape(LayerName::Head.weight()));
        let width = first.or(head).map(|(inputs, _)| inputs);
        let labels = self.shape(LayerName::Side("label").weight()).map(|(inputs, _)| inputs);
        let classes = head.map(|(_, outputs)| outputs).or(labels).filter(|_| recipe.data.classes.is_none());
        let shape = DataShape {
            width: width.unwrap_or(DataShape::MNIST.width),
            classes: classes.unwrap_or(DataShape::MNIST.classes),
            ..DataShape::MNIST
        };
        Ok(Plan::new(recipe, shape)?)
    }

    /// (inputs, outputs) of a weight matrix.
    fn shape(&self, name: Name) -> Option<(usize, usize)> {
        let [outputs, inputs] = self.tensors.tensor(&name.to_string()).ok()?.shape().try_into().ok()?;
        Some((inputs, outputs))
    }

    fn has(&self, name: Name) -> bool {
        self.tensors.tensor(&name.to_string()).is_ok()
    }

    pub(super) fn model(&self, plan: &Plan) -> Result<Model, FileError> {
        let (recipe, head) = (&plan.recipe, LayerName::Head.weight());
        // Nothing large is allocated on the recipe's word alone.
        let require =
            |name: Name, shape| tensors::require(&self.tensors, &name.to_string(), name.role, shape);
        for (l, layer) in recipe.layers.iter().enumerate() {
            require(LayerName::Encoder(l).weight(), (plan.inputs(l), layer.units))?;
        }
        if recipe.task() == Task::Classify && self.has(head) {
            require(head, (plan.inputs(recipe.layers.len()), plan.classes))?;
        }
        let mut model = self.part_held(plan);
        for (name, values) in model.parameters_mut().into_iter().filter(|&(name, _)| is_stored(recipe, name))
        {
            *values = tensors::read(&self.tensors, name, name.role, values.dim())?;
        }
        Ok(model)
    }

    /// The recipe says what the model is. A file may still hold only its stack, or only its classifier.
    fn part_held(&self, plan: &Plan) -> Model {
        let stack = Trained { plan: plan.clone(), model: plan.first_model() };
        let mut whole = stack.clone();
        plan.stages.iter().for_each(|stage| plan.build(stage, &mut whole.model));
        let names = |model: &Model| model.parameters().into_iter().map(|(name, _)| name);
        let held: Vec<Name> = names(&whole.model).filter(|&name| self.has(name)).collect();
        let covers =
            |part: &Trained| names(&part.model).filter(|name| held.contains(name)).count() == held.len();
        [stack.stack_alone(), whole.classifier_alone()]
            .into_iter()
            .flatten()
            .find(covers)
            .unwrap_or(whole)
            .model
    }
}
