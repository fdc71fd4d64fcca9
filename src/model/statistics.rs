//! What clouds of examples have in common: their main directions, and how far apart two of them are.

use ndarray::{Array1, Array2, Axis};

use super::eigen::Search;
use crate::kernels::{Eigen, Gradient, Matrix, Panels, Rows, Term, add_gradient, multiply};

/// A search that has not settled by then is choosing among directions of about the same variance.
const MOST_ROUNDS: usize = 4;

fn centred(x: Rows) -> (Array1<f32>, Matrix) {
    let mean = x.sum_axis(Axis(0)) / x.nrows().max(1) as f32;
    let centred = &x - &mean;
    (mean, centred)
}

/// a·b
pub fn product(a: Rows, b: Rows) -> Matrix {
    let mut out = Matrix::default((0, 0));
    multiply(a, &Panels::from_matrix(b), &mut out);
    out
}

/// aᵀ·b, in f64.
fn crossed(a: Rows, b: Rows) -> Array2<f64> {
    let mut sum = Panels::zeros((a.ncols(), b.ncols()));
    add_gradient(Gradient::Sum(&[Term { input: a.reborrow(), delta: b.reborrow() }]), &mut sum);
    sum.to_matrix().mapv(f64::from)
}

/// One direction a column, in f32.
fn as_columns(directions: &Array2<f64>) -> Matrix {
    Matrix::from_shape_fn(directions.t().dim(), |(i, j)| directions[(j, i)] as f32)
}

/// The directions along which some examples vary most.
pub struct Components {
    mean: Array1<f32>,
    /// One a column.
    directions: Matrix,
}

impl Components {
    pub fn of(x: Rows, count: usize) -> Self {
        let ((mean, x), count) = (centred(x), count.min(x.ncols()));
        let times = |q: &Array2<f64>| crossed(product(x.view(), as_columns(q).view()).view(), x.view());
        let mut search = Search::new(x.ncols(), count);
        // Endless variance makes any gain look small, which ends the search.
        let mut rounds = (1..).map(|round| if round < MOST_ROUNDS { 0.0 } else { f64::INFINITY });
        let is_finite = x.iter().all(|value| value.abs() < 1e12);
        let found = is_finite.then(|| rounds.find_map(|variance| search.advance(times, variance))).flatten();
        let mut directions =
            found.map_or(Matrix::zeros((x.ncols(), count)), |found| as_columns(&found.vectors));
        // A direction has no sign of its own, and a map that is redrawn in training should not flip.
        for mut direction in directions.columns_mut() {
            direction *= direction.fold(0.0, |sum, w| sum + w * w * w).signum();
        }
        Self { mean, directions }
    }

    pub fn project(&self, x: Rows) -> Matrix {
        product((&x - &self.mean).view(), self.directions.view())
    }
}

/// The Fréchet distance between Gaussians fitted to `a` and `b`, as a percentage of the variance of `b`:
/// ‖μa − μb‖² + tr(A + B − 2√(AB)). Each needs two examples or more.
pub fn frechet_distance(a: Rows, b: Rows) -> f64 {
    let [(mean_a, a), (mean_b, b)] = [a.reborrow(), b.reborrow()].map(|x| {
        let (mean, x) = centred(x);
        (mean, crossed(x.view(), x.view()) / (x.nrows() - 1) as f64)
    });
    // AB has the eigenvalues of the symmetric R·A·Rᵀ, where Rᵀ·R = B.
    let square_root = |value: &f64| value.max(0.0).sqrt();
    let Eigen { values, vectors: mut root } = Eigen::leading(b.clone(), usize::MAX);
    root.outer_iter_mut().zip(&values).for_each(|(mut row, value)| row *= square_root(value));
    let overlap: f64 =
        Eigen::leading(root.dot(&a).dot(&root.t()), usize::MAX).values.iter().map(square_root).sum();
    let gap = f64::from((mean_a - mean_b).pow2().sum()) + a.diag().sum() + b.diag().sum() - 2.0 * overlap;
    100.0 * gap.max(0.0) / b.diag().sum()
}

/// Rows of length one at right angles, which span what these `rows` do.
fn orthonormal(rows: Rows) -> Vec<Array1<f32>> {
    let mut basis: Vec<Array1<f32>> = Vec::new();
    for row in rows.rows() {
        let mut rest = row.to_owned();
        for known in &basis {
            let along = known.dot(&rest);
            rest.scaled_add(-along, known);
        }
        let left = rest.dot(&rest);
        if left > 1e-8 * row.dot(&row) {
            basis.push(rest / left.sqrt());
        }
    }
    basis
}

/// The share of the space that the rows of `a` span which lies in that of `b`: the mean cos² of their angles.
pub fn share_inside(a: Rows, b: Rows) -> f32 {
    let (a, b) = (orthonormal(a), orthonormal(b));
    let inside = a.iter().flat_map(|a| b.iter().map(move |b| a.dot(b).powi(2))).fold(0.0, |sum, x| sum + x);
    (inside / a.len().max(1) as f32).min(1.0)
}
