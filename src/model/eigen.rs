//! The leading eigenvectors of a covariance matrix C, found a little at a time.
//!
//! A full decomposition costs the cube of C's size. Above [`DIRECT`], a few directions Q are multiplied by C
//! again and again, which turns them towards the leading eigenvectors, and only the small Qᵀ·C·Q is decomposed.

use nalgebra::DMatrix;
use rand::RngExt;

use crate::data::random::{Purpose, generator};

/// The largest C that is decomposed whole.
pub const DIRECT: usize = 1024;
/// Directions beyond those wanted, which make the last wanted ones settle sooner.
const SPARE: usize = 24;
/// A round that gains less than this share of the variance ends the search. It is near the rounding of C.
const SETTLED: f64 = 1e-6;

/// Eigenvalues from the largest down, and their unit vectors as columns.
pub(super) struct Leading {
    pub values: Vec<f64>,
    pub vectors: DMatrix<f64>,
}

pub(super) fn decompose(matrix: DMatrix<f64>, count: usize) -> Leading {
    let eigen = matrix.symmetric_eigen();
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    order.truncate(count);
    Leading {
        values: order.iter().map(|&index| eigen.eigenvalues[index]).collect(),
        vectors: eigen.eigenvectors.select_columns(&order),
    }
}

#[derive(Clone)]
pub(super) struct Search {
    count: usize,
    /// Q, with orthonormal columns.
    basis: DMatrix<f64>,
    /// The variance along the best `count` directions so far.
    captured: f64,
}

impl Search {
    pub fn new(size: usize, count: usize) -> Self {
        let mut random = generator(0, Purpose::Weights, &[]);
        let start = DMatrix::from_fn(size, size.min(count + SPARE), |_, _| random.random::<f64>() - 0.5);
        Self { count, basis: start.qr().q(), captured: f64::NEG_INFINITY }
    }

    /// One round, given Q → C·Q and the trace of C. Gives the answer once it has settled.
    pub fn advance(
        &mut self,
        times: impl Fn(&DMatrix<f64>) -> DMatrix<f64>,
        variance: f64,
    ) -> Option<Leading> {
        let turned = times(&self.basis);
        let Leading { values, vectors } = decompose(self.basis.transpose() * &turned, self.count);
        let captured: f64 = values.iter().sum();
        if captured - std::mem::replace(&mut self.captured, captured) <= SETTLED * variance {
            return Some(Leading { values, vectors: &self.basis * vectors });
        }
        self.basis = turned.qr().q();
        None
    }
}
