//! Two penalties on each example's code. Each returns its part of J, and adds its derivative to ∂J/∂h.

use ndarray::Zip;

use super::dense::Dense;
use super::step::Step;
use crate::kernels::{Matrix, Rows, reshape, rows_mut, sum_over, values, values_mut};

/// λ Σⱼ |hⱼ|
pub(super) fn l1(lambda: f32, h: Rows, dj_dh: &mut Matrix, step: &Step) -> f64 {
    let weight = lambda * step.batch.share;
    let sizes = sum_over(values_mut(dj_dh), values(h), |slope, h| {
        *slope += weight * (f32::from(h > 0.0) - f32::from(h < 0.0));
        h.abs()
    });
    f64::from(weight) * sizes
}

/// λ ‖∂h/∂x‖² = λ Σⱼ f′(zⱼ)² ‖Wⱼ‖², where Wⱼ holds unit j's weights.
///
/// It also depends on W directly, and tells `step.descent` so.
pub(super) fn contractive(lambda: f32, encoder: &Dense, h: Rows, dj_dh: &mut Matrix, step: &mut Step) -> f64 {
    let (weight, f) = (lambda * step.batch.share, encoder.activation);
    let [squares, pulls] = [(); 2].map(|()| step.room.matrix());
    encoder.weights.column_squares(squares);
    reshape(pulls, squares.dim());
    pulls.fill(0.0);
    for (slopes, h) in rows_mut(dj_dh).zip(h.rows()) {
        Zip::from(slopes).and(h).and(squares.row(0)).and(pulls.row_mut(0)).for_each(
            |slope, &h, square, pull| {
                // ∂f′/∂h = f″/f′
                *slope += 2.0 * weight * square * f.slope(h) * f.bend(h);
                *pull += 2.0 * weight * f.slope(h).powi(2);
            },
        );
    }
    step.descent.pull_units(encoder.name, &encoder.weights, values(pulls.view()));
    0.5 * sum_over(values_mut(pulls), values(squares.view()), |pull, square| *pull * square)
}
