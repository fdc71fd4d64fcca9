//! Fine-tunes a classifier on drawings that it misread, among enough of its old data that it forgets nothing.

use super::{Run, Trained};
use crate::data::Dataset;
use crate::model::Activation;
use crate::pen::{Correction, Corrections, Drawing, PenData};
use crate::recipe::{
    At, Data, DataShape, Measure, OptimizerKind, Plan, Recipe, RecipeError, Schedule, Stage, Training,
};

const MAX_CORRECTIONS: usize = 200;
const MAX_IMAGES: usize = 10_000;
/// Multiply-adds, as [`Plan::cost`] counts them: under a second.
const WORK: f64 = 1e10;
/// What it costs, in the same unit, to fetch an example, and to draw or distort one.
const FETCHING: f64 = 50e3;
const WARPING: f64 = 150e3;
/// However large the model is.
const LEAST_EXAMPLES: f64 = 2000.0;
/// However few images it was trained on.
const MOST_EPOCHS: f64 = 200.0;
const BATCH: usize = 64;

impl Run {
    /// An ordinary run that goes on from `source`. Each correction is a drawing and the digit that it shows.
    pub fn correcting(
        source: &Trained,
        images: &Dataset,
        corrections: &[(Drawing, u8)],
    ) -> Result<Self, RecipeError> {
        let (at, old) = (At(""), &source.plan);
        at.require(source.digit_classifier().is_some(), "model", "is not a trained classifier of digits")?;
        let why = format_args!("needs 1 to {MAX_CORRECTIONS} drawings, not {}", corrections.len());
        at.require((1..=MAX_CORRECTIONS).contains(&corrections.len()), "corrections", why)?;
        let taught = corrections.iter().enumerate().map(|(index, (drawing, label))| {
            let refuse = |problem: String| RecipeError::new(format_args!("corrections[{index}]"), problem);
            let class = (0..old.classes).position(|class| old.recipe.label(class) == *label);
            let class = class.ok_or_else(|| refuse(format!("this model has no answer {label}")))?;
            Correction::new(drawing, class as u8).ok_or_else(|| refuse("the drawing is blank".into()))
        });
        let taught = taught.collect::<Result<_, _>>()?;

        let (recipe, copies) = recipe(old, corrections.len());
        let mut plan = Plan::new(recipe, DataShape::MNIST)?;
        plan.corrections = Corrections { taught, copies };
        let mut run = Self::from_model(plan, images, source)?;
        // The error beforehand shows what the corrections cost.
        run.measure_now();
        Ok(run)
    }
}

/// The old recipe cut down to a short, gentle fine-tuning, and how many corrected drawings join each epoch.
fn recipe(old: &Plan, corrections: usize) -> (Recipe, usize) {
    let last = &old.stages[old.stages.len() - 1];
    let whole_network = Stage { frozen: 0, ..last.clone() };
    let is_warped = last.settings.distortion.is_some() || old.recipe.data.pen.is_some();
    let cost = old.cost(&whole_network) + FETCHING + if is_warped { WARPING } else { 0.0 };
    let examples = (WORK / cost).max(LEAST_EXAMPLES);
    // A fixed number of showings, not a share: more would only pull MNIST's digits towards the new style.
    let showings = (550.0 + 30.0 * corrections as f64).min(examples / 4.0);

    // Images and generated examples keep their proportions. A model that saw few sees them several times.
    let (data, pen) = (&old.recipe.data, old.recipe.data.pen.unwrap_or_default());
    let images = data.labels.unwrap_or(old.train);
    let old_epochs = MOST_EPOCHS.min((examples - showings) / (images + pen.count()) as f64);
    let epochs = old_epochs.max(old_epochs * images as f64 / MAX_IMAGES as f64).ceil();
    let part = |count: usize| (count as f64 * old_epochs / epochs).ceil() as usize;
    let kept = part(images).min(MAX_IMAGES);
    let data = Data {
        train: Some(if data.labels.is_some() { old.train.min(MAX_IMAGES) } else { kept }),
        labels: data.labels.map(|_| kept),
        pen: data.pen.map(|_| PenData { digits: part(pen.digits), scribbles: part(pen.scribbles) }),
        validation: 0,
        shuffle: true,
        whole_batches: false,
        ..data.clone()
    };

    // Sigmoid units have a quarter of the slope, and a model with no hidden layer has few weights to move.
    let is_steep = old.recipe.layers.iter().any(|layer| layer.activation != Activation::Sigmoid);
    let finetune = Training {
        epochs: Some(epochs as usize),
        batch: Some(BATCH.min(kept)),
        rate: Some(if is_steep { 0.0006 } else { 0.0024 }),
        optimizer: OptimizerKind::Adam,
        schedule: Schedule::Linear,
        distortion: last.settings.distortion,
        corruption: last.corruption.filter(|_| last.frozen == 0),
        loss: last.settings.loss,
        smoothing: last.settings.smoothing,
        ..Training::default()
    };
    let measure = Measure { times: 1, ..Measure::default() };
    let recipe = Recipe { data, head: None, finetune: Some(finetune), measure, ..old.recipe.clone() };
    (recipe, ((showings / epochs).ceil() as usize).max(corrections))
}
