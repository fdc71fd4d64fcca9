//! A checkpoint is a model file that also holds the rest of a run's snapshot.

use std::collections::BTreeMap;

use ndarray::{ArrayView1, Axis};
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};

use super::error::FileError;
use super::file::ModelFile;
use super::tensors::{self, FileParts, Precision, Tensor};
use crate::data::Dataset;
use crate::kernels::Panels;
use crate::model::{LayerName, Model, Name, Role};
use crate::recipe::Plan;
use crate::train::{Moments, Part, Position, Run, Snapshot, Unresumable};

/// The key in the metadata, and the start of the extra tensors' names.
const KEY: &str = "checkpoint";
const FORMAT: u32 = 1;
/// Moments and errors are stored as weights are, with two dimensions, even if they have one row.
const AS_MATRIX: Role = Role::Weight;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

impl Run {
    /// `None` if the weights have blown up, which the run is about to notice. This copies no weights.
    pub fn checkpoint(&self) -> Option<FileParts> {
        let Snapshot { position, model, last_good, best, mut moments, errors } = self.snapshot();
        if !model.is_within(f32::MAX) {
            return None;
        }
        let mut extras = Vec::new();
        for (when, earlier) in [("last_good", last_good), ("best", best)] {
            let pairs = earlier.parameters().into_iter().zip(model.parameters());
            for ((name, values), _) in pairs.filter(|((_, then), (_, now))| !then.is_same(now)) {
                extras.push(Tensor::new(earlier_name(when, name), name.role, values));
            }
        }
        for (slot, name) in slots(&model, self.stage().frozen).into_iter().enumerate() {
            for (order, values) in moments.remove(&name).into_iter().flatten().enumerate() {
                extras.extend(values.map(|values| Tensor::new(moment_name(slot, order), AS_MATRIX, values)));
            }
        }
        for (&(stage, part), errors) in &errors {
            let row = Panels::from_matrix(ArrayView1::from(errors).insert_axis(Axis(0)));
            extras.push(Tensor::new(errors_name(stage, part), AS_MATRIX, row));
        }
        let position = serde_json::to_string(&Versioned { format: FORMAT, contents: position });
        let field = (KEY, position.expect("a position is plain data"));
        Some(self.trained().parts(Precision::Float32, extras, Some(field)))
    }

    /// The run that a file holds. `plan` is that of the file's recipe on these `images`. A checkpoint goes
    /// on from where it was; a plain model is only measured.
    pub fn open(plan: Plan, images: &Dataset, file: &ModelFile) -> Result<Self, FileError> {
        let model = file.model(&plan)?;
        let Ok(position) = file.field(KEY) else { return Ok(Self::measuring(plan, images, model)?) };
        let (position, file) = (parse(position)?, &file.tensors);
        let snapshot = Snapshot {
            moments: moments(file, &model, position.stage(&plan, &model)?.frozen)?,
            errors: errors(file, plan.stages.len())?,
            last_good: earlier(file, "last_good", &model)?,
            best: earlier(file, "best", &model)?,
            position,
            model,
        };
        Ok(Self::resume(plan, images, snapshot)?)
    }
}

impl ModelFile<'_> {
    pub fn is_checkpoint(&self) -> bool {
        self.field(KEY).is_ok()
    }
}

impl From<Unresumable> for FileError {
    fn from(error: Unresumable) -> Self {
        match error {
            Unresumable::Recipe(error) => Self::Recipe(error),
            Unresumable::Disagrees(_) => Self::Checkpoint(error.to_string()),
        }
    }
}

/// The file numbers the optimiser's moments: two slots for each layer that trains, from the lowest up.
/// A tied decoder leaves its first one empty.
fn slots(model: &Model, frozen: usize) -> Vec<Name> {
    let layers = match model.network.is_empty() {
        true => vec![LayerName::Encoder(frozen), LayerName::Decoder(frozen)],
        false => model.network[frozen..].iter().chain(&model.side).map(|layer| layer.name).collect(),
    };
    layers.into_iter().flat_map(|layer| [layer.weight(), layer.bias()]).collect()
}

fn moment_name(slot: usize, order: usize) -> String {
    format!("{KEY}.moment.{slot}.{order}")
}

fn errors_name(stage: usize, part: Part) -> String {
    format!("{KEY}.errors.{stage}.{}", part as usize)
}

fn earlier_name(when: &str, name: Name) -> String {
    format!("{KEY}.{when}.{name}")
}

fn parse(json: &str) -> Result<Position, FileError> {
    let damaged = |error: serde_json::Error| FileError::Checkpoint(error.to_string());
    match serde_json::from_str::<Versioned<()>>(json).map_err(damaged)?.format {
        FORMAT => serde_json::from_str(json).map_err(damaged),
        other => Err(FileError::Checkpoint(format!("it has format {other}, which needs a newer release"))),
    }
}

fn moments(file: &SafeTensors, model: &Model, frozen: usize) -> Result<BTreeMap<Name, Moments>, FileError> {
    let (slots, mut moments) = (slots(model, frozen), BTreeMap::new());
    for (name, values) in model.parameters() {
        if let Some(slot) = slots.iter().position(|&trained| trained == name) {
            let read =
                |order| tensors::read_if_held(file, &moment_name(slot, order), AS_MATRIX, values.dim());
            moments.insert(name, [read(0)?, read(1)?]);
        }
    }
    Ok(moments)
}

fn errors(file: &SafeTensors, stages: usize) -> Result<BTreeMap<(usize, Part), Vec<f32>>, FileError> {
    let mut errors = BTreeMap::new();
    for key @ (stage, part) in (0..stages).flat_map(|stage| Part::ALL.map(|part| (stage, part))) {
        let name = errors_name(stage, part);
        if let Some(&count) = file.tensor(&name).ok().as_ref().and_then(|tensor| tensor.shape().first()) {
            let row = tensors::read(file, &name, AS_MATRIX, (1, count))?;
            errors.insert(key, row.to_matrix().into_iter().collect());
        }
    }
    Ok(errors)
}

/// An earlier state of the `model`. The file holds only the parameters that differ.
fn earlier(file: &SafeTensors, when: &str, model: &Model) -> Result<Model, FileError> {
    let mut model = model.clone();
    for (name, values) in model.parameters_mut() {
        if let Some(then) = tensors::read_if_held(file, &earlier_name(when, name), name.role, values.dim())? {
            *values = then;
        }
    }
    Ok(model)
}
