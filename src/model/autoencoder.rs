//! One autoencoder (thesis, chapter 3).
//!
//! ```text
//! h = f(x·W + b)      encode
//! z = h·W′ + c        with W′ = Wᵀ if the weights are tied
//! r = g(z)            decode
//! ```

use super::activation::Activation;
use super::dense::Dense;
use super::names::LayerName;
use super::step::Descent;
use crate::kernels::{Matrix, Panels, Rows, Term, multiply, multiply_transposed};

#[derive(Clone, Debug, PartialEq)]
pub struct Decoder {
    pub name: LayerName,
    /// W′, hidden × inputs. `None` if it is tied to the encoder's.
    pub weights: Option<Panels>,
    /// c
    pub bias: Panels,
    /// g
    pub activation: Activation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Autoencoder {
    pub encoder: Dense,
    pub decoder: Decoder,
    /// How many units of a k-sparse code stay on when it serves as features, not for decoding.
    pub feature_top_k: Option<usize>,
}

impl Autoencoder {
    /// out = h·W′
    pub fn through_decoder(&self, h: Rows, out: &mut Matrix) {
        match &self.decoder.weights {
            Some(weights) => multiply(h, weights, out),
            None => multiply_transposed(h, &self.encoder.weights, None, out),
        }
    }

    /// ∂J/∂h = δ·W′ᵀ, at least where it is `needed`.
    pub fn back_through_decoder(&self, delta: Rows, needed: Option<Rows>, dj_dh: &mut Matrix) {
        match &self.decoder.weights {
            Some(weights) => multiply_transposed(delta, weights, needed, dj_dh),
            None => multiply(delta, &self.encoder.weights, dj_dh),
        }
    }

    /// z = h·W′ + c
    pub fn decoder_sums<'a>(&self, h: Rows, z: &'a mut Matrix) -> &'a mut Matrix {
        self.through_decoder(h, z);
        self.decoder.bias.add_to_rows(z);
        z
    }

    /// r = g(z)
    pub fn decode(&self, h: Rows) -> Matrix {
        let mut r = Matrix::default((0, 0));
        self.decoder.activation.apply_to_rows(self.decoder_sums(h, &mut r));
        r
    }

    /// ∂J/∂W = xᵀ·δ(hidden) and ∂J/∂W′ = hᵀ·δ(output) are the first terms. A penalty's follow, and reach no bias.
    pub fn update<'a, const N: usize>(
        &mut self,
        encoding: [Term<'a>; N],
        decoding: [Term<'a>; N],
        descent: &mut dyn Descent,
    ) {
        let Self { encoder, decoder, .. } = self;
        if let Some(own_weights) = &mut decoder.weights {
            descent.update_weights(encoder.name, &mut encoder.weights, &encoding);
            descent.update_weights(decoder.name, own_weights, &decoding);
        } else {
            // A tied W is used twice, so it takes both gradients, the decoder's transposed.
            let transposed = decoding.map(|term| Term { input: term.delta, delta: term.input });
            descent.update_weights(encoder.name, &mut encoder.weights, [encoding, transposed].as_flattened());
        }
        descent.update_bias(encoder.name, &mut encoder.bias, encoding[0].delta);
        descent.update_bias(decoder.name, &mut decoder.bias, decoding[0].delta);
    }

    /// The encoder as the layers above it see it.
    pub fn features(&self) -> Dense {
        Dense { top_k: self.feature_top_k, ..self.encoder.clone() }
    }

    /// The decoder as a layer with weights of its own.
    pub fn untied_decoder(&self) -> Dense {
        let Decoder { name, weights, bias, activation } = self.decoder.clone();
        let weights = weights.unwrap_or_else(|| self.encoder.weights.transposed());
        Dense { name, weights, bias, activation, top_k: None }
    }
}
