//! A classifier's answer for one picture, with its reasons.

use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use crate::kernels::{Matrix, Rows, values_mut};
use crate::model::network::Pass;
use crate::pen::{self, Stroke};
use crate::train::{Trained, Verdict};

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Reading {
    pub digit: u8,
    /// One for each digit from 0 to 9. A digit that the model was not trained on has 0.
    pub probabilities: [f32; 10],
    pub input: Tiles,
}

/// `None` for a blank drawing, or for a model that does not classify digits.
pub fn read_strokes(trained: &Trained, strokes: &[Stroke]) -> Option<Reading> {
    let mut image = Matrix::zeros((1, pen::SIDE * pen::SIDE));
    pen::rasterise(strokes, pen::PEN_WIDTH, values_mut(&mut image)).then(|| read(trained, image.view()))?
}

/// Reads one image of ink from 0 to 1.
pub fn read(Trained { plan, model }: &Trained, image: Rows) -> Option<Reading> {
    let layers = model.classifier().filter(|_| plan.width == image.ncols() && plan.classes <= 10)?;
    let input = &image * (255.0 / plan.recipe.data.divisor);
    let mut scores = Pass::default().forward(layers, input.view()).to_owned();
    plan.recipe.class_loss().to_probabilities(&mut scores);
    let mut probabilities = [0.0; 10];
    for (class, &probability) in scores.iter().enumerate() {
        probabilities[usize::from(plan.recipe.label(class))] = probability;
    }
    Some(Reading { digit: Verdict::of(probabilities).class, probabilities, input: Tiles::of(image) })
}
