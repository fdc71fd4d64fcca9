//! Theorem 1's alternative to noise: the penalty ½ σ² ‖∂r/∂x‖², for an autoencoder with a linear decoder.
//!
//! Row i of an example's Jacobian is Jᵢ = uᵢ·W′, where uᵢ = (eᵢ·W) ⊙ f′ is how the code moves with input i.
//! That is a second network with the same weights, fed the unit vectors eᵢ, so it is differentiated by the
//! same products. It costs one more pass for each input, which only points can afford.

use ndarray::{Axis, Zip};

use super::autoencoder::Autoencoder;
use super::step::Batch;
use crate::kernels::{Matrix, Rows, Term, multiply};

/// The matrices have a row for each example and input.
pub(super) struct JacobianPenalty {
    pub value: f64,
    unit_vectors: Matrix,
    /// ∂/∂(eᵢ·W)
    inner_delta: Matrix,
    /// uᵢ
    tangents: Matrix,
    /// ∂/∂Jᵢ
    outer_delta: Matrix,
}

impl JacobianPenalty {
    /// Adds to ∂J/∂h what reaches it through f′.
    pub fn new(autoencoder: &Autoencoder, sigma: f32, h: Rows, dj_dh: &mut Matrix, batch: Batch) -> Self {
        let (inputs, f) = (autoencoder.encoder.inputs(), autoencoder.encoder.activation);
        let rows = h.nrows() * inputs;
        let repeated_h = Matrix::from_shape_fn((rows, h.ncols()), |(row, unit)| h[(row / inputs, unit)]);
        let unit_vectors = Matrix::from_shape_fn((rows, inputs), |(row, i)| f32::from(row % inputs == i));
        let [mut tangents, mut jacobian, mut inner_delta] = Default::default();

        multiply(unit_vectors.view(), &autoencoder.encoder.weights, &mut tangents);
        f.scale_by_slope(&mut tangents, repeated_h.view());
        autoencoder.through_decoder(tangents.view(), &mut jacobian);
        let weight = batch.share * sigma * sigma;
        let value = jacobian.iter().map(|&slope| f64::from(0.5 * weight * slope * slope)).sum();

        let outer_delta = jacobian * weight;
        autoencoder.back_through_decoder(outer_delta.view(), None, &mut inner_delta);
        // f′ depends on h as well: ∂f′/∂h = f″/f′, and eᵢ·W is the row i of W.
        let (weights, mut through_slope) = (autoencoder.encoder.weights.to_matrix(), Matrix::zeros(h.dim()));
        for (row, tangent_delta) in inner_delta.axis_iter(Axis(0)).enumerate() {
            Zip::from(through_slope.row_mut(row / inputs))
                .and(tangent_delta)
                .and(weights.row(row % inputs))
                .and(h.row(row / inputs))
                .for_each(|sum, delta, w, &h| *sum += delta * w * f.bend(h));
        }
        f.scale_by_slope(&mut inner_delta, repeated_h.view());
        *dj_dh += &through_slope;
        Self { value, unit_vectors, inner_delta, tangents, outer_delta }
    }

    pub fn encoding(&self) -> Term<'_> {
        Term { input: self.unit_vectors.view(), delta: self.inner_delta.view() }
    }

    pub fn decoding(&self) -> Term<'_> {
        Term { input: self.tangents.view(), delta: self.outer_delta.view() }
    }
}
