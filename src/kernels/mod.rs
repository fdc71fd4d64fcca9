//! Matrix products and decompositions, vector maths, reusable buffers and threads: the crate's only `unsafe`.
//!
//! Weights live in [`Panels`], the layout that the products read, so nothing large is repacked in a
//! step. Each output element is summed in one fixed order.
//!
//! Shapes throughout: B examples, I inputs, O outputs.

mod combine;
mod decompose;
mod dots;
mod factor;
mod governor;
mod lanes;
mod math;
mod panels;
mod products;
mod scratch;
mod single;
pub mod threads;
mod top;

pub use decompose::{Eigen, orthonormal_rows};
pub use governor::Governor;
pub use lanes::{Lanes, flush_tiny, madd};
pub use math::{exp, sigmoid, softplus_sum, sum_of, sum_over, tanh};
pub use panels::Panels;
pub use products::{
    Gradient, Term, ZeroRows, add_gradient, apply_gradient, descend_single, multiply, multiply_transposed,
};
pub use scratch::{Room, Scratch};
pub use top::keep_top;

/// What it costs to read a value that is used only once, in multiply-adds.
const MEMORY_COST: f32 = 3.0;

/// A row-major matrix with one example a row.
pub type Matrix = ndarray::Array2<f32>;
/// A run of whole rows of a [`Matrix`].
pub type Rows<'a> = ndarray::ArrayView2<'a, f32>;

/// Gives `matrix` a new shape and unspecified contents, allocating only if it has never been as large.
pub fn reshape(matrix: &mut Matrix, shape: (usize, usize)) {
    if matrix.dim() != shape {
        let (mut values, _) = std::mem::take(matrix).into_raw_vec_and_offset();
        values.resize(shape.0 * shape.1, 0.0);
        *matrix = Matrix::from_shape_vec(shape, values).expect("the length was just set");
    }
}

/// All the values, row after row.
pub fn values(rows: Rows<'_>) -> &[f32] {
    rows.to_slice().expect("matrices are row-major")
}

/// All the values, row after row.
pub fn values_mut(matrix: &mut Matrix) -> &mut [f32] {
    matrix.as_slice_mut().expect("matrices are row-major")
}

/// Each row as a plain slice, which the compiler vectorises better than a view.
pub fn rows_mut(matrix: &mut Matrix) -> std::slice::ChunksExactMut<'_, f32> {
    let columns = matrix.ncols();
    values_mut(matrix).chunks_exact_mut(columns)
}
