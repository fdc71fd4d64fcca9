//! What an output layer is judged by. Each loss takes the weighted sums z, not the outputs, which keeps it
//! finite however large they are.

use super::activation::Activation;
use super::step::Batch;
use crate::kernels::threads::sum_rows;
use crate::kernels::{self, Matrix, Rows, rows_mut, sum_over, values_mut};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// −Σ [t ln y + (1 − t) ln(1 − y)], with y = sigmoid(z).
    CrossEntropy,
    /// −Σ t ln y, with y = softmax(z).
    Softmax,
    /// ½ Σ (y − t)², with y = f(z).
    Squared(Activation),
    /// ½ Σ max(0, 1 − s·z)², with s = 2t − 1: one linear SVM a class.
    Hinge,
}

impl Loss {
    /// Returns these examples' part of the batch's mean loss, and δ = ∂J/∂z, which takes the place of z.
    pub fn differentiate<'a>(self, z: &'a mut Matrix, Batch { target, share, .. }: Batch) -> (f64, Rows<'a>) {
        let total = sum_rows(z, target, |z, t| match self {
            Self::CrossEntropy => {
                let loss = kernels::softplus_sum(z, t);
                kernels::sigmoid(z);
                z.iter_mut().zip(t).for_each(|(y, t)| *y = share * (*y - t));
                loss
            }
            Self::Softmax => {
                let expected_z = sum_over(z, t, |z, t| *z * t);
                let log_normaliser = softmax(z);
                z.iter_mut().zip(t).for_each(|(y, t)| *y = share * (*y - t));
                log_normaliser - expected_z
            }
            Self::Squared(f) => {
                f.apply(z);
                let loss = sum_over(z, t, |y, t| 0.5 * (*y - t).powi(2));
                z.iter_mut().zip(t).for_each(|(y, t)| *y = share * (*y - t) * f.slope(*y));
                loss
            }
            Self::Hinge => sum_over(z, t, |z, t| {
                let sign = 2.0 * t - 1.0;
                let shortfall = (1.0 - sign * *z).max(0.0);
                *z = -share * sign * shortfall;
                0.5 * shortfall.powi(2)
            }),
        });
        (total * f64::from(share), z.view())
    }

    /// Replaces a classifier's z by the class probabilities that this loss teaches it to estimate.
    pub fn to_probabilities(self, z: &mut Matrix) {
        match self {
            Self::Softmax => rows_mut(z).for_each(|z| _ = softmax(z)),
            Self::CrossEntropy | Self::Squared(_) => kernels::sigmoid(values_mut(z)),
            // The squared hinge is least at z = 2p − 1. A sigmoid of that slope keeps the order of all z.
            Self::Hinge => {
                *z *= 2.0;
                kernels::sigmoid(values_mut(z));
            }
        }
        for mut row in z.rows_mut() {
            row /= row.sum();
        }
    }
}

/// z ← eᶻ / Σ eᶻ. Returns ln Σ eᶻ.
fn softmax(z: &mut [f32]) -> f64 {
    let largest = z.iter().copied().fold(f32::MIN, f32::max);
    z.iter_mut().for_each(|z| *z -= largest);
    kernels::exp(z);
    let sum: f32 = z.iter().sum();
    z.iter_mut().for_each(|z| *z /= sum);
    f64::from(largest) + f64::from(sum.ln())
}
