//! The learning rate of a stage that gives none.

use super::fields::{OptimizerKind, Recipe, StageKind, Task, Training};
use super::shape::DataShape;
use crate::model::{Activation, Loss};

pub(super) const USUAL_BATCH: usize = 20;
const TUTORIAL: f32 = 0.1;

/// The tutorial's rate suits sigmoid units on inputs in [0, 1]. Unbounded units, and above all a loss that
/// sums squares over hundreds of unbounded outputs, diverge at that rate.
pub(super) fn default_rate(
    recipe: &Recipe,
    settings: &Training,
    (kind, frozen): (StageKind, usize),
    batch: usize,
    width: usize,
) -> f32 {
    if settings.optimizer == OptimizerKind::Adam {
        return 0.001;
    }
    let autoencoder = |l: usize| match (recipe.layers[l].activation, recipe.decoder(l)) {
        (Activation::Sigmoid, Activation::Sigmoid) => TUTORIAL,
        (Activation::Tanh, Activation::Sigmoid) => 0.02,
        _ => 0.002,
    };
    let rate = match (kind, recipe.task()) {
        (StageKind::Pretrain, _) => autoencoder(frozen),
        (_, Task::Reconstruct) => (0..recipe.layers.len()).map(autoencoder).fold(f32::MAX, f32::min),
        _ if settings.class_loss() == Loss::Hinge => 0.005,
        _ => TUTORIAL,
    };
    let sigmoids = recipe.layers.iter().filter(|layer| layer.activation == Activation::Sigmoid);
    let is_tutorials =
        rate == TUTORIAL && (kind == StageKind::Pretrain || sigmoids.clone().count() == recipe.layers.len());
    // Those rates were found on MNIST at the usual batch. One example moves a weighted sum by rate · ‖x‖² / batch,
    // momentum multiplies that by 1 / (1 − μ), and ‖x‖² grows with the pixels, or the sigmoid units, in x.
    let widest = sigmoids.map(|layer| layer.units).fold(width, usize::max);
    let room = batch.clamp(1, USUAL_BATCH) as f32 / USUAL_BATCH as f32
        * (1.0 - settings.momentum).clamp(0.001, 1.0)
        * (DataShape::MNIST.width as f32 / widest as f32);
    let rate = if is_tutorials { rate } else { rate * room.min(1.0) };

    // The loss's curvature grows as the square of the inputs, unless a bounded layer lies between.
    let is_bounded = |l: usize| matches!(recipe.layers[l].activation, Activation::Sigmoid | Activation::Tanh);
    let coordinates = recipe.data.points.iter().flatten().map(|value| value.abs());
    let largest_input = coordinates.fold(255.0 / recipe.data.divisor, f32::max).max(1.0);
    if (0..frozen).any(is_bounded) { rate } else { rate / largest_input.powi(2) }
}
