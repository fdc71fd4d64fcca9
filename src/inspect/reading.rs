//! A classifier's answer for one picture, with its reasons.

use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use crate::kernels::{Matrix, Rows, Scratch};
use crate::model::{Activation, Loss, Verdict, network};
use crate::recipe::Plan;
use crate::train::Trained;

/// An answer is sure if it has this share of the probability that training aims at for a right answer.
const SURE: f32 = 0.6;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Reading {
    pub digit: u8,
    /// One for each digit from 0 to 9. A digit that the model was not trained on has 0.
    pub probabilities: [f32; 10],
    pub input: Tiles,
    /// False if `digit` is only a best guess.
    pub sure: bool,
    /// The activity of each hidden layer, lowest first, from 0 to 255.
    pub layers: Vec<Vec<u8>>,
}

/// Reads one row of ink from 0 to 1. `None` if it is blank, or if the model does not classify digits.
pub fn read(trained: &Trained, image: Rows) -> Option<Reading> {
    let layers = trained.digit_classifier().filter(|_| image.iter().any(|&ink| ink > 0.0))?;
    let (recipe, mut scratch) = (&trained.plan.recipe, Scratch::default());
    let input = &image * (255.0 / recipe.data.divisor);
    let a = network::forward(layers, input.view(), &mut scratch.room());
    let scores = a.top();
    let mut by_class = scores.to_owned();
    recipe.class_loss().to_probabilities(&mut by_class);
    let mut probabilities = [0.0; 10];
    for (class, &probability) in by_class.iter().enumerate() {
        probabilities[usize::from(recipe.label(class))] = probability;
    }
    let best = Verdict::new(scores.row(0), by_class.row(0));
    let hidden = layers[..layers.len() - 1].iter().zip(a.outputs);
    Some(Reading {
        digit: recipe.label(usize::from(best.class)),
        probabilities,
        input: Tiles::of(image),
        sure: best.probability >= SURE * aim(&trained.plan),
        layers: hidden.map(|(layer, a)| brightness(layer.activation, a)).collect(),
    })
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Classification {
    /// The likeliest class's name.
    pub name: String,
    /// Of every class that the model knows.
    pub names: Vec<String>,
    pub probabilities: Vec<f32>,
}

/// Classifies one row of inputs, whatever they show. `None` if the model is not a classifier.
pub fn classify(trained: &Trained, input: Rows) -> Option<Classification> {
    let (recipe, scores) = (&trained.plan.recipe, network::output(trained.model.classifier()?, input));
    let mut by_class = scores.clone();
    recipe.class_loss().to_probabilities(&mut by_class);
    let names: Vec<_> =
        (0..trained.plan.classes).map(|class| recipe.class_name(recipe.label(class))).collect();
    let best = usize::from(Verdict::new(scores.row(0), by_class.row(0)).class);
    Some(Classification { name: names[best].clone(), names, probabilities: by_class.into_iter().collect() })
}

/// The probability of an answer that training is content with. Smoothed labels and margins stop short of 1.
fn aim(plan: &Plan) -> f32 {
    let last = &plan.stages[plan.stages.len() - 1];
    if last.loss != Loss::Hinge {
        return 1.0 - last.settings.smoothing * (1.0 - 1.0 / plan.classes as f32);
    }
    let mut margins = Matrix::from_elem((1, plan.classes), -1.0);
    margins[(0, 0)] = 1.0;
    Loss::Hinge.to_probabilities(&mut margins);
    margins[(0, 0)]
}

/// Bounded units are shown over their whole range, and the others against the most active of the layer.
pub(super) fn brightness(activation: Activation, a: &Matrix) -> Vec<u8> {
    let largest = a.fold(f32::MIN_POSITIVE, |most, a| most.max(a.abs()));
    let (low, high) = match activation {
        Activation::Sigmoid => (0.0, 1.0),
        Activation::Tanh => (-1.0, 1.0),
        Activation::Relu => (0.0, largest),
        Activation::Linear => (-largest, largest),
    };
    Tiles::of(((a - low) / (high - low)).view()).pixels
}
