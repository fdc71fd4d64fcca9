//! Principal component analysis: the best that a linear autoencoder can do, found exactly.

use ndarray::{Array1, Array2, Axis};

use crate::kernels::{Eigen, Gradient, Matrix, Panels, Rows, Term, add_gradient, multiply};
use crate::model::eigen::{DIRECT, Search};
use crate::model::{Autoencoder, Costs, Exam, Losses, Marks, Model, Needs, Objective, Step};

pub struct Pca {
    layer: usize,
    moments: Moments,
}

impl Pca {
    pub fn new(layer: usize) -> Self {
        Self { layer, moments: Moments::default() }
    }
}

impl Objective for Pca {
    fn needs(&self) -> Needs {
        Needs { all_examples: true, ..Needs::default() }
    }

    fn step(&mut self, _: &mut Model, step: &mut Step) -> Losses {
        self.moments.add(step.batch.input);
        Losses::default()
    }

    fn conclude(&mut self, model: &mut Model) -> Option<Losses> {
        Some(Losses::of("reconstruction", self.moments.solve(&mut model.stack[self.layer])?))
    }

    /// Reckoned as the autoencoder's that it stands in for.
    fn cost(&self, costs: &Costs) -> f64 {
        costs.autoencoding(self.layer)
    }

    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        exam.squared_errors(model.reconstruct(exam.input, self.layer + 1))
    }
}

/// Σ d and Σ dᵀd over the examples so far, where d = x − `origin`.
#[derive(Default)]
struct Moments {
    count: usize,
    /// The mean of the first examples. Far from it, the covariance would drown in the rounding of Σ xᵀx.
    origin: Array1<f32>,
    sum: Array1<f64>,
    products: Panels,
    search: Option<Search>,
}

impl Moments {
    fn add(&mut self, x: Rows) {
        if self.count == 0 {
            self.origin = x.sum_axis(Axis(0)) / x.nrows() as f32;
            (self.sum, self.products) = (Array1::zeros(x.ncols()), Panels::zeros((x.ncols(), x.ncols())));
        }
        let x = &x - &self.origin;
        let x = x.view();
        self.count += x.nrows();
        self.sum += &x.sum_axis(Axis(0)).mapv(f64::from);
        add_gradient(Gradient::Sum(&[Term { input: x, delta: x }]), &mut self.products);
    }

    fn covariance(&self, i: usize, j: usize) -> f64 {
        let count = self.count as f64;
        f64::from(self.products.get(i, j)) / count - (self.sum[i] / count) * (self.sum[j] / count)
    }

    /// Q·C, without writing C out.
    fn times_covariance(&self, q: &Array2<f64>) -> Array2<f64> {
        let (count, mut turned) = (self.count as f64, Matrix::default((0, 0)));
        multiply(q.mapv(|q| q as f32).view(), &self.products, &mut turned);
        let mean = &self.sum / count;
        let along = q.dot(&mean);
        Array2::from_shape_fn(q.dim(), |(j, i)| f64::from(turned[(j, i)]) / count - along[j] * mean[i])
    }

    /// Makes a tied, linear `autoencoder` project on the leading eigenvectors W of the covariance:
    /// h = (x − μ)·W and r = h·Wᵀ + μ. Returns the mean loss ½ ‖x − r‖², half the variance left out, or
    /// `None` if it must be called again.
    fn solve(&mut self, autoencoder: &mut Autoencoder) -> Option<f64> {
        let (width, rank) = autoencoder.encoder.weights.dim();
        let variance: f64 = (0..width).map(|i| self.covariance(i, i)).sum();
        // Inputs that never vary (MNIST's border) belong to no component.
        let mut inputs: Vec<usize> = (0..width).filter(|&i| self.covariance(i, i) > 0.0).collect();
        let Eigen { values, vectors } = match inputs.len() {
            size @ ..=DIRECT => {
                let covariance = |(i, j): (usize, usize)| self.covariance(inputs[i], inputs[j]);
                Eigen::leading(Array2::from_shape_fn((size, size), covariance), rank)
            }
            _ => {
                inputs = (0..width).collect();
                let mut search = self.search.take().unwrap_or_else(|| Search::new(width, rank));
                let found = search.advance(|q| self.times_covariance(q), variance);
                self.search = Some(search);
                found?
            }
        };
        let mut weights = Matrix::zeros((width, rank));
        for (unit, component) in vectors.outer_iter().enumerate() {
            inputs.iter().zip(&component).for_each(|(&input, &w)| weights[(input, unit)] = w as f32);
        }
        let mean = self.sum.mapv(|sum| (sum / self.count as f64) as f32) + &self.origin;
        let offsets = weights.map_axis(Axis(0), |component| -component.dot(&mean));
        autoencoder.encoder.weights = Panels::from_matrix(weights.view());
        autoencoder.encoder.bias = Panels::from_matrix(offsets.view().insert_axis(Axis(0)));
        autoencoder.decoder.bias = Panels::from_matrix(mean.view().insert_axis(Axis(0)));
        Some(0.5 * f64::max(variance - values.iter().sum::<f64>(), 0.0))
    }
}
