//! One autoencoder (thesis, chapter 3).
//!
//! ```text
//! h = f(x̃·W + b)                        encode the corrupted input
//! r = g(h·W′ + c)                       decode, with W′ = Wᵀ if the weights are tied
//! J = mean L(x, r) + β Σ KL(ρ ‖ ρ̂)      against the clean input
//! ```

use ndarray::ArrayView1;

use super::jacobian::JacobianPenalty;
use super::{Activation, Batch, Dense, Loss, Optimizer, Sparsity};
use crate::kernels::{Matrix, Panels, Rows, Term, multiply, multiply_transposed, reshape, values_mut};

/// The layer numbers under which the optimiser knows the two halves.
const ENCODER: usize = 0;
const DECODER: usize = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Decoder {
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

/// The terms of J.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub loss: Loss,
    pub sparsity: Option<Sparsity>,
    /// ρ̂ over the whole batch, for a step that sees only a piece of it.
    pub mean_activations: Option<ArrayView1<'a, f32>>,
    /// σ of Theorem 1's penalty ½ σ² ‖∂r/∂x‖².
    pub jacobian: Option<f32>,
}

/// What one step computed. It is reused, so that a step allocates nothing.
#[derive(Clone, Default)]
pub struct AutoencoderPass {
    hidden: Matrix,
    hidden_delta: Matrix,
    output_delta: Matrix,
    own_means: Matrix,
    slopes: Vec<f32>,
}

impl Autoencoder {
    /// One step of gradient descent. Returns J from before it.
    pub fn learn(
        &mut self,
        objective: Objective,
        batch: Batch,
        optimizer: &mut Optimizer,
        AutoencoderPass { hidden, hidden_delta, output_delta, own_means, slopes }: &mut AutoencoderPass,
    ) -> f64 {
        // 1. Feed forward, as far as the decoder's weighted sums.
        self.encoder.forward(batch.input, hidden);
        let h = hidden.view();
        self.through_decoder(h, output_delta);
        self.decoder.bias.add_to_rows(output_delta);

        // 2. δ of the output.
        let mut value = objective.loss.differentiate(output_delta, batch);

        // 3. δ of the hidden layer = (δ·W′ᵀ + the penalties' ∂J/∂h) ⊙ f′.
        self.back_through_decoder(output_delta.view(), self.encoder.gate(h), hidden_delta);
        if let Some(sparsity) = objective.sparsity {
            reshape(own_means, (1, h.ncols()));
            own_means.fill(0.0);
            h.rows().into_iter().for_each(|code| own_means.scaled_add(batch.share, &code));
            let means = objective.mean_activations.map_or(own_means.row(0), ArrayView1::reborrow);
            let piece_of_batch = f64::from(batch.share) * h.nrows() as f64;
            value += piece_of_batch * sparsity.penalise(means, batch.share, hidden_delta, slopes);
        }
        let jacobian = objective.jacobian.map(|sigma| JacobianPenalty::new(self, h, sigma, batch.share));
        if let Some(jacobian) = &jacobian {
            value += jacobian.value;
            *hidden_delta += &jacobian.hidden_delta;
        }
        self.encoder.backward(h, hidden_delta);

        // 4. ∂J/∂W = x̃ᵀ·δ(hidden) and ∂J/∂W′ = hᵀ·δ(output).
        let encoding = Term { input: batch.input.reborrow(), delta: hidden_delta.view() };
        let decoding = Term { input: h, delta: output_delta.view() };
        match &jacobian {
            None => self.update_weights([encoding], [decoding], optimizer),
            Some(more) => {
                self.update_weights([encoding, more.encoding()], [decoding, more.decoding()], optimizer)
            }
        }
        optimizer.update_bias(ENCODER, &mut self.encoder.bias, encoding.delta);
        optimizer.update_bias(DECODER, &mut self.decoder.bias, decoding.delta);
        value
    }

    fn update_weights<'a, const N: usize>(
        &mut self,
        encoding: [Term<'a>; N],
        decoding: [Term<'a>; N],
        optimizer: &mut Optimizer,
    ) {
        if let Some(own_weights) = &mut self.decoder.weights {
            optimizer.update_weights(ENCODER, &mut self.encoder.weights, &encoding);
            optimizer.update_weights(DECODER, own_weights, &decoding);
        } else {
            // A tied W is used twice, so it takes both gradients, the decoder's transposed.
            let transposed = decoding.map(|term| Term { input: term.delta, delta: term.input });
            optimizer.update_weights(
                ENCODER,
                &mut self.encoder.weights,
                [encoding, transposed].as_flattened(),
            );
        }
    }

    /// out = h·W′
    pub(super) fn through_decoder(&self, h: Rows, out: &mut Matrix) {
        match &self.decoder.weights {
            Some(weights) => multiply(h, weights, out),
            None => multiply_transposed(h, &self.encoder.weights, None, out),
        }
    }

    /// out = δ·W′ᵀ
    pub(super) fn back_through_decoder(&self, delta: Rows, needed: Option<Rows>, out: &mut Matrix) {
        match &self.decoder.weights {
            Some(weights) => multiply_transposed(delta, weights, needed, out),
            None => multiply(delta, &self.encoder.weights, out),
        }
    }

    /// r = g(h·W′ + c)
    pub fn decode(&self, h: Rows) -> Matrix {
        let mut r = Matrix::default((0, 0));
        self.through_decoder(h, &mut r);
        self.decoder.bias.add_to_rows(&mut r);
        self.decoder.activation.apply(values_mut(&mut r));
        r
    }

    /// The encoder as the layers above it see it.
    pub fn features(&self) -> Dense {
        Dense { top_k: self.feature_top_k, ..self.encoder.clone() }
    }

    /// The decoder as a layer with weights of its own.
    pub fn untied_decoder(&self) -> Dense {
        let Decoder { weights, bias, activation } = self.decoder.clone();
        let weights = weights.unwrap_or_else(|| self.encoder.weights.transposed());
        Dense { weights, bias, activation, top_k: None }
    }
}
