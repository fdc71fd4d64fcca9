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

use super::optimizer::Piece;
use crate::kernels::{Matrix, Panels, Rows, multiply, reshape};
use crate::model::{Autoencoder, Dense, Model};

pub(super) struct Centring {
    /// μ, as one row.
    mean: Matrix,
}

impl Centring {
    pub fn new(mean: ndarray::ArrayView1<f32>) -> Self {
        Self { mean: mean.insert_axis(Axis(0)).to_owned() }
    }

    /// x − μ
    pub fn centred<'a>(&self, x: Rows, centred: &'a mut Matrix) -> Rows<'a> {
        reshape(centred, x.dim());
        centred.assign(&x);
        *centred -= &self.mean;
        centred.view()
    }

    /// Gives the first layer b′ for the length of a `step` on x − μ.
    pub fn around<T>(&self, model: &mut Model, piece: Piece, step: impl FnOnce(&mut Model) -> T) -> T {
        let before: Vec<Panels> = model.first_layers().map(|layer| layer.bias.clone()).collect();
        model.first_layers().for_each(|layer| self.shift_bias(layer, 1.0));
        let outcome = step(model);
        for (layer, before) in model.first_layers().zip(before) {
            match piece {
                // Nothing was updated, and shifting back would round.
                Piece::Early => layer.bias = before,
                Piece::Whole | Piece::Last => self.shift_bias(layer, -1.0),
            }
        }
        outcome
    }

    /// b ← b + `sign` · μ·W
    fn shift_bias(&self, layer: &mut Dense, sign: f32) {
        let mut bias = Matrix::default((0, 0));
        multiply(self.mean.view(), &layer.weights, &mut bias);
        bias *= sign;
        layer.bias.add_to_rows(&mut bias);
        layer.bias = Panels::from_matrix(bias.view());
    }

    /// Starts b′ at zero, and the decoder's bias at what gives μ.
    pub fn start(&self, Autoencoder { encoder, decoder, .. }: &mut Autoencoder) {
        self.shift_bias(encoder, -1.0);
        let bias = self.mean.mapv(|mean| decoder.activation.inverse(mean));
        decoder.bias = Panels::from_matrix(bias.view());
    }
}
