//! Eigenvectors of a symmetric matrix, and orthonormal bases, by Householder reflections and shifted QR steps.
//!
//! Vectors are rows, so that every inner loop runs along memory. A reflection is I − 2vᵀv, for a unit row v.

use ndarray::{Array2, ArrayView1, Axis};

/// Squares of anything shorter would underflow.
const SHORTEST: f64 = 1e-140;

/// Eigenvalues from the largest down, and their unit vectors as rows.
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Array2<f64>,
}

impl Eigen {
    /// The first `count`, or as many as there are. Each is within about 1e-13 of the largest in size.
    pub fn leading(symmetric: Array2<f64>, count: usize) -> Self {
        let size = symmetric.nrows();
        let mut rows = rows_of(symmetric);
        let mut band = Band::reduce(&mut rows);
        let mut vectors = product_of_reflections(&rows, 1);
        band.diagonalise(&mut vectors);
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&a, &b| band.diagonal[b].total_cmp(&band.diagonal[a]));
        order.truncate(count);
        Self {
            values: order.iter().map(|&index| band.diagonal[index]).collect(),
            vectors: Array2::from_shape_fn((order.len(), size), |(rank, i)| vectors[order[rank]][i]),
        }
    }
}

/// As many rows, which span at least what these do, even if these depend on one another.
pub fn orthonormal_rows(matrix: Array2<f64>) -> Array2<f64> {
    let (shape, mut rows) = (matrix.dim(), rows_of(matrix));
    for k in 0..rows.len() {
        let (v, later) = rows[k..].split_first_mut().expect("k is a row");
        make_reflection(&mut v[k..]);
        later.iter_mut().for_each(|row| reflect(&mut row[k..], &v[k..]));
    }
    let basis = product_of_reflections(&rows, 0);
    Array2::from_shape_fn(shape, |(row, i)| basis[row][i])
}

fn rows_of(matrix: Array2<f64>) -> Vec<Vec<f64>> {
    matrix.axis_iter(Axis(0)).map(|row| row.to_vec()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    ArrayView1::from(a).dot(&ArrayView1::from(b))
}

/// Replaces x by the v whose reflection takes x to (length, 0, 0, …), and returns that signed length.
fn make_reflection(x: &mut [f64]) -> f64 {
    let length = -dot(x, x).sqrt().copysign(x[0]);
    x[0] -= length;
    let scale = if length.abs() > SHORTEST { dot(x, x).sqrt().recip() } else { 0.0 };
    x.iter_mut().for_each(|x| *x *= scale);
    length
}

fn reflect(x: &mut [f64], v: &[f64]) {
    let along = 2.0 * dot(x, v);
    x.iter_mut().zip(v).for_each(|(x, v)| *x -= along * v);
}

/// The first rows of … H₂·H₁·H₀, where row k holds the v of Hₖ from column k + `skip` on.
fn product_of_reflections(reflections: &[Vec<f64>], skip: usize) -> Vec<Vec<f64>> {
    let rows = reflections.iter().enumerate().map(|(index, own)| {
        let mut row = vec![0.0; own.len()];
        row[index] = 1.0;
        for first in (skip..=index).rev() {
            reflect(&mut row[first..], &reflections[first - skip][first..]);
        }
        row
    });
    rows.collect()
}

/// A symmetric tridiagonal matrix. `beside[k]` joins k and k + 1.
struct Band {
    diagonal: Vec<f64>,
    beside: Vec<f64>,
}

impl Band {
    /// Reflects a symmetric matrix from both sides, and leaves each v in the part of a row that it cleared.
    fn reduce(rows: &mut [Vec<f64>]) -> Self {
        let mut beside = Vec::new();
        for next in 1..rows.len() {
            let (done, block) = rows.split_at_mut(next);
            let v = &mut done[next - 1][next..];
            beside.push(make_reflection(v));
            // H·B·H = B − vᵀw − wᵀv, where p = 2v·B and w = p − (p·v) v.
            let mut w: Vec<f64> = block.iter().map(|row| 2.0 * dot(&row[next..], v)).collect();
            let along = dot(&w, v);
            w.iter_mut().zip(&*v).for_each(|(w, v)| *w -= along * v);
            for (row, (own_v, own_w)) in block.iter_mut().zip(v.iter().zip(&w)) {
                let pairs = row[next..].iter_mut().zip(v.iter().zip(&w));
                pairs.for_each(|(b, (v, w))| *b -= own_v * w + own_w * v);
            }
        }
        Self { diagonal: rows.iter().enumerate().map(|(k, row)| row[k]).collect(), beside }
    }

    /// Leaves the eigenvalues on the diagonal, and turns `vectors` likewise. NaN counts as settled.
    fn diagonalise(&mut self, vectors: &mut [Vec<f64>]) {
        let largest = self.diagonal.iter().chain(&self.beside).fold(0.0, |most, x| x.abs().max(most));
        let joins = |beside: f64| beside.abs() > (f64::EPSILON * largest).max(SHORTEST);
        for last in (1..self.diagonal.len()).rev() {
            while joins(self.beside[last - 1]) {
                let first = self.beside[..last].iter().rposition(|&x| !joins(x)).map_or(0, |gap| gap + 1);
                self.qr_step(first, last, vectors);
            }
        }
    }

    /// With Wilkinson's shift. Each rotation moves the one entry outside the band a row down, and at last off it.
    fn qr_step(&mut self, first: usize, last: usize, vectors: &mut [Vec<f64>]) {
        let Self { diagonal, beside } = self;
        let (half_gap, corner) = ((diagonal[last - 1] - diagonal[last]) / 2.0, beside[last - 1]);
        let shift = diagonal[last] - corner * corner / (half_gap + half_gap.hypot(corner).copysign(half_gap));
        let (mut kept, mut outside) = (diagonal[first] - shift, beside[first]);
        for k in first..last {
            let length = kept.hypot(outside);
            let (cos, sin) = if length > 0.0 { (kept / length, outside / length) } else { (1.0, 0.0) };
            let moved = sin * (diagonal[k + 1] - diagonal[k]) + 2.0 * cos * beside[k];
            diagonal[k] += sin * moved;
            diagonal[k + 1] -= sin * moved;
            beside[k] = cos * moved - beside[k];
            if k > first {
                beside[k - 1] = length;
            }
            if k + 1 < last {
                (kept, outside) = (beside[k], sin * beside[k + 1]);
                beside[k + 1] *= cos;
            }
            let [upper, lower] = vectors.get_disjoint_mut([k, k + 1]).expect("both are rows");
            for (a, b) in upper.iter_mut().zip(lower) {
                (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
            }
        }
    }
}
