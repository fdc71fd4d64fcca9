//! Principal component analysis: the best that a linear autoencoder can do, found exactly.

use nalgebra::DMatrix;
use ndarray::{Array1, Axis};

use super::Autoencoder;
use crate::kernels::{Gradient, Matrix, Panels, Rows, Term, ZeroRows, apply_gradient};

/// Σ d and Σ dᵀd over the examples so far, where d = x − `origin`.
#[derive(Clone)]
pub struct Moments {
    count: usize,
    /// The mean of the first examples. Far from it, the covariance would drown in the rounding of Σ xᵀx.
    origin: Array1<f32>,
    sum: Array1<f64>,
    products: Panels,
}

impl Moments {
    pub fn new(width: usize) -> Self {
        Self {
            count: 0,
            origin: Array1::zeros(width),
            sum: Array1::zeros(width),
            products: Panels::zeros((width, width)),
        }
    }

    pub fn add(&mut self, x: Rows) {
        if self.count == 0 {
            self.origin = x.sum_axis(Axis(0)) / x.nrows() as f32;
        }
        let x = &x - &self.origin;
        let x = x.view();
        self.count += x.nrows();
        self.sum += &x.sum_axis(Axis(0)).mapv(f64::from);
        let outer = [Term { input: x, delta: x }];
        apply_gradient(Gradient::Sum(&outer), [&mut self.products], ZeroRows::Skip, |[sum], more| {
            *sum += more
        });
    }

    /// Makes a tied, linear `autoencoder` project on the leading eigenvectors W of the covariance:
    /// h = (x − μ)·W and r = h·Wᵀ + μ. Returns the mean loss ½ ‖x − r‖², half the variance left out.
    pub fn solve(&self, autoencoder: &mut Autoencoder) -> f64 {
        let (count, (width, rank)) = (self.count as f64, autoencoder.encoder.weights.dim());
        let mean = &self.sum / count;
        let covariance = |i: usize, j: usize| f64::from(self.products.get(i, j)) / count - mean[i] * mean[j];
        // Inputs that never vary (MNIST's border) belong to no component, and the cost is cubic in the rest.
        let varying: Vec<usize> = (0..width).filter(|&i| covariance(i, i) > 0.0).collect();
        let mut weights = Matrix::zeros((width, rank));
        let mut left_out = 0.0;
        if !varying.is_empty() {
            let size = varying.len();
            let eigen =
                DMatrix::from_fn(size, size, |i, j| covariance(varying[i], varying[j])).symmetric_eigen();
            let mut order: Vec<usize> = (0..size).collect();
            order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
            for (unit, &component) in order.iter().take(rank).enumerate() {
                for (&input, &weight) in varying.iter().zip(&eigen.eigenvectors.column(component)) {
                    weights[(input, unit)] = weight as f32;
                }
            }
            left_out = order.iter().skip(rank).map(|&component| eigen.eigenvalues[component]).sum();
        }
        let mean = mean.mapv(|mean| mean as f32) + &self.origin;
        let offsets = weights.map_axis(Axis(0), |component| -component.dot(&mean));
        autoencoder.encoder.weights = Panels::from_matrix(weights.view());
        autoencoder.encoder.bias = Panels::from_matrix(offsets.view().insert_axis(Axis(0)));
        autoencoder.decoder.bias = Panels::from_matrix(mean.view().insert_axis(Axis(0)));
        0.5 * f64::max(left_out, 0.0)
    }
}
