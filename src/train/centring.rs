//! Trains the first layer on x − μ, for images that have no blank background.
//!
//! What all inputs share, their mean μ, can dwarf how they differ. Each step then moves every weighted sum by
//! about the same large amount, and the units saturate or die. Centring changes the steps and not the model:
//!
//! ```text
//! (x − μ)·W + b′ = x·W + b,   where b = b′ − μ·W
//! ```
//!
//! Between steps the layer holds b, so measuring, pictures and files know nothing of this.

use ndarray::Axis;

use crate::kernels::{Matrix, Panels, Rows, multiply, reshape};
use crate::model::{Activation, Autoencoder, Dense};

#[derive(Clone)]
pub(super) struct Centring {
    /// μ, as one row.
    mean: Matrix,
    centred: Matrix,
}

impl Centring {
    pub fn new(mean: ndarray::ArrayView1<f32>) -> Self {
        Self { mean: mean.insert_axis(Axis(0)).to_owned(), centred: Matrix::default((0, 0)) }
    }

    /// x − μ
    pub fn centred(&mut self, x: Rows) -> Rows<'_> {
        reshape(&mut self.centred, x.dim());
        self.centred.assign(&x);
        self.centred -= &self.mean;
        self.centred.view()
    }

    /// b → b′, for a step on x − μ.
    pub fn unfold(&self, layer: &mut Dense) {
        self.shift_bias(layer, 1.0);
    }

    /// b′ → b
    pub fn fold(&self, layer: &mut Dense) {
        self.shift_bias(layer, -1.0);
    }

    fn shift_bias(&self, layer: &mut Dense, sign: f32) {
        let mut bias = Matrix::default((0, 0));
        multiply(self.mean.view(), &layer.weights, &mut bias);
        bias *= sign;
        layer.bias.add_to_rows(&mut bias);
        layer.bias = Panels::from_matrix(bias.view());
    }

    /// Starts b′ at zero, and the decoder's bias at what gives μ.
    pub fn start(&self, Autoencoder { encoder, decoder, .. }: &mut Autoencoder) {
        self.fold(encoder);
        let bias = self.mean.mapv(|mean| match (decoder.activation, mean.clamp(0.01, 0.99)) {
            (Activation::Sigmoid, mean) => (mean / (1.0 - mean)).ln(),
            (Activation::Tanh, mean) => mean.atanh(),
            (Activation::Relu | Activation::Linear, _) => mean,
        });
        decoder.bias = Panels::from_matrix(bias.view());
    }
}
