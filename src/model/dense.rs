//! One fully connected layer: a = f(x·W + b).

use rand::RngExt;

use super::{Activation, sparsity};
use crate::data::random::Generator;
use crate::kernels::{Matrix, Panels, Rows, multiply, values_mut};

#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    /// inputs × outputs
    pub weights: Panels,
    /// 1 × outputs
    pub bias: Panels,
    pub activation: Activation,
    /// If set, only this many of the largest outputs stay on, and the rest are zero.
    pub top_k: Option<usize>,
}

impl Dense {
    /// A layer with these weights and zero biases.
    pub fn new(weights: Panels, activation: Activation) -> Self {
        Self { bias: Panels::zeros((1, weights.dim().1)), weights, activation, top_k: None }
    }

    pub fn inputs(&self) -> usize {
        self.weights.dim().0
    }

    pub fn outputs(&self) -> usize {
        self.weights.dim().1
    }

    /// z = x·W + b
    pub fn weighted_sums(&self, x: Rows, z: &mut Matrix) {
        multiply(x, &self.weights, z);
        self.bias.add_to_rows(z);
    }

    /// a = f(x·W + b)
    pub fn forward(&self, x: Rows, a: &mut Matrix) {
        self.weighted_sums(x, a);
        self.activation.apply(values_mut(a));
        if let Some(k) = self.top_k {
            sparsity::keep_top(k, a);
        }
    }

    /// The outputs `a` themselves if this is a layer that passes no gradient where they are zero.
    pub fn gate<'a>(&self, a: Rows<'a>) -> Option<Rows<'a>> {
        (self.activation == Activation::Relu || self.top_k.is_some()).then_some(a)
    }

    /// Turns ∂J/∂a into δ = ∂J/∂z.
    pub fn backward(&self, a: Rows, delta: &mut Matrix) {
        self.activation.scale_by_slope(delta, a);
        if self.top_k.is_some() {
            delta.zip_mut_with(&a, |delta, &a| *delta *= f32::from(a != 0.0));
        }
    }
}

/// Uniform in ± `scale` · √(6 / (inputs + outputs)), and four times that for sigmoid units, whose slope is ¼.
pub fn random_weights(
    shape: (usize, usize),
    activation: Activation,
    scale: f32,
    random: &mut Generator,
) -> Panels {
    let gain = if activation == Activation::Sigmoid { 4.0 } else { 1.0 };
    let range = scale * gain * (6.0 / (shape.0 + shape.1) as f32).sqrt();
    let weights = Matrix::from_shape_simple_fn(shape, || range * (2.0 * random.random::<f32>() - 1.0));
    Panels::from_matrix(weights.view())
}
