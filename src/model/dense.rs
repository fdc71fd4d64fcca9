//! One fully connected layer: a = f(x·W + b).

use rand::RngExt;

use super::activation::Activation;
use super::names::LayerName;
use super::step::Descent;
use crate::data::random::{Purpose, generator};
use crate::kernels::{Matrix, Panels, Rows, Term, descend_single, keep_top, multiply, multiply_transposed};

#[derive(Clone, Debug, PartialEq)]
pub struct Dense {
    pub name: LayerName,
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
    pub fn new(name: LayerName, weights: Panels, activation: Activation) -> Self {
        Self { name, bias: Panels::zeros((1, weights.dim().1)), weights, activation, top_k: None }
    }

    pub fn inputs(&self) -> usize {
        self.weights.dim().0
    }

    pub fn outputs(&self) -> usize {
        self.weights.dim().1
    }

    /// z = x·W + b
    pub fn weighted_sums<'a>(&self, x: Rows, z: &'a mut Matrix) -> &'a mut Matrix {
        multiply(x, &self.weights, z);
        self.bias.add_to_rows(z);
        z
    }

    /// a = f(z)
    pub fn forward<'a>(&self, x: Rows, a: &'a mut Matrix) -> Rows<'a> {
        self.forward_keeping(self.top_k, x, a)
    }

    /// As [`Self::forward`], with another k.
    pub fn forward_keeping<'a>(&self, top_k: Option<usize>, x: Rows, a: &'a mut Matrix) -> Rows<'a> {
        self.activation.apply_to_rows(self.weighted_sums(x, a));
        if let Some(k) = top_k {
            keep_top(k, a);
        }
        a.view()
    }

    /// The outputs `a` themselves if this is a layer that passes no gradient where they are zero.
    pub fn gate<'a>(&self, a: Rows<'a>) -> Option<Rows<'a>> {
        (self.activation == Activation::Relu || self.top_k.is_some()).then_some(a)
    }

    /// δ = ∂J/∂a ⊙ f′(z), which takes the place of ∂J/∂a.
    pub fn backward<'a>(&self, a: Rows, dj_da: &'a mut Matrix) -> Rows<'a> {
        self.activation.scale_by_slope(dj_da, a);
        if self.top_k.is_some() {
            dj_da.zip_mut_with(&a, |slope, &a| *slope *= f32::from(a != 0.0));
        }
        dj_da.view()
    }

    /// ∂J/∂W = xᵀ·δ and ∂J/∂b = Σ δ
    pub fn update(&mut self, term: Term, descent: &mut dyn Descent) {
        descent.update_weights(self.name, &mut self.weights, &[term]);
        descent.update_bias(self.name, &mut self.bias, term.delta);
    }

    /// ∂J/∂x = δ·Wᵀ, at least where it is `needed`, and then [`Self::update`].
    pub fn propagate_and_update(
        &mut self,
        term: Term,
        needed: Option<Rows>,
        dj_dx: &mut Matrix,
        descent: &mut dyn Descent,
    ) {
        if let Some(rate) = descent.plain_rate().filter(|_| term.delta.nrows() == 1) {
            descend_single(term, rate, &mut self.weights, dj_dx);
            descent.update_bias(self.name, &mut self.bias, term.delta);
        } else {
            multiply_transposed(term.delta, &self.weights, needed, dj_dx);
            self.update(term, descent);
        }
    }
}

#[derive(Clone, Copy)]
pub struct StartingWeights {
    pub seed: u32,
    pub scale: f32,
}

impl StartingWeights {
    /// Uniform in ± `scale` · √(6 / (inputs + outputs)), and four times that for sigmoid units, whose slope is ¼.
    /// Autoencoder l has the keys 2l and 2l + 1, and other layers follow those of the stack.
    pub fn draw(self, key: usize, shape: (usize, usize), activation: Activation) -> Panels {
        let mut random = generator(self.seed, Purpose::Weights, &[key]);
        let gain = if activation == Activation::Sigmoid { 4.0 } else { 1.0 };
        let range = self.scale * gain * (6.0 / (shape.0 + shape.1) as f32).sqrt();
        let weights = Matrix::from_shape_simple_fn(shape, || range * (2.0 * random.random::<f32>() - 1.0));
        Panels::from_matrix(weights.view())
    }
}
