//! The leading eigenvectors of a covariance matrix C, found a little at a time.
//!
//! A full decomposition costs the cube of C's size. Above [`DIRECT`], a few directions Q are multiplied by C
//! again and again, which turns them towards the leading eigenvectors, and only the small Q·C·Qᵀ is decomposed.

use ndarray::Array2;
use rand::RngExt;

use crate::data::random::{Purpose, generator};
use crate::kernels::{Eigen, orthonormal_rows};

/// The largest C that is decomposed whole.
pub const DIRECT: usize = 1024;
/// Directions beyond those wanted, which make the last wanted ones settle sooner.
const SPARE: usize = 24;
/// A round that gains less than this share of the variance ends the search. It is near the rounding of C.
const SETTLED: f64 = 1e-6;

#[derive(Clone)]
pub(super) struct Search {
    count: usize,
    /// Q, with orthonormal rows.
    basis: Array2<f64>,
    /// The variance along the best `count` directions so far.
    captured: f64,
}

impl Search {
    pub fn new(size: usize, count: usize) -> Self {
        let mut random = generator(0, Purpose::Weights, &[]);
        let shape = (size.min(count + SPARE), size);
        let start = Array2::from_shape_simple_fn(shape, || random.random::<f64>() - 0.5);
        Self { count, basis: orthonormal_rows(start), captured: f64::NEG_INFINITY }
    }

    /// One round, given Q → Q·C and the trace of C. Gives the answer once it has settled.
    pub fn advance(&mut self, times: impl Fn(&Array2<f64>) -> Array2<f64>, variance: f64) -> Option<Eigen> {
        let turned = times(&self.basis);
        let Eigen { values, vectors } = Eigen::leading(turned.dot(&self.basis.t()), self.count);
        let captured: f64 = values.iter().sum();
        if captured - std::mem::replace(&mut self.captured, captured) <= SETTLED * variance {
            return Some(Eigen { values, vectors: vectors.dot(&self.basis) });
        }
        self.basis = orthonormal_rows(turned);
        None
    }
}
