//! δ·Wᵀ for a single example. Each weight is used once, so the time goes on reading W from memory, and a
//! step of gradient descent can ride on the same pass for free.
//!
//! A row's sum runs through every panel, so threads divide the rows: into as few, long runs as can be.

use super::MEMORY_COST;
use super::lanes::{Lanes, madd};
use super::panels::{Panels, Strip, VECTORS};
use super::threads::{Chunks, count, share_chunks};

/// Calls `task` with the first row and the sums of each thread's run of rows.
fn share_runs(sums: &mut [Lanes], delta: &Panels, task: impl Fn(usize, &mut [Lanes]) + Sync) {
    let (length, work) = (sums.len().div_ceil(count()), MEMORY_COST * (sums.len() * delta.dim().1) as f32);
    share_chunks([sums], length, work, |run, [sums]| task(run * length, sums));
}

/// sums[i] = δ · (row i of W), still spread over the lanes. δ has one row.
pub(super) fn dots(delta: &Panels, weights: &Panels, sums: &mut [Lanes]) {
    share_runs(sums, delta, |first, sums| {
        // Last panel first: the forward pass has just left it in the cache.
        for (delta, panel) in delta.panels().zip(weights.panels()).rev() {
            let Strip(delta) = delta[0];
            for (sum, Strip(w)) in sums.iter_mut().zip(&panel[first..]) {
                *sum = (0..VECTORS).fold(*sum, |sum, v| madd(delta[v], w[v], sum));
            }
        }
    });
}

/// [`dots`], and then W ← W + `factor` · xᵀ·δ.
pub(super) fn dots_and_add(delta: &Panels, weights: &mut Panels, sums: &mut [Lanes], x: &[f32], factor: f32) {
    let stride = weights.stride();
    let strips = Chunks::new(weights.strips_mut());
    share_runs(sums, delta, |first, sums| {
        for (index, delta) in delta.panels().enumerate().rev() {
            let Strip(delta) = delta[0];
            // SAFETY: no other run has these rows.
            let rows = unsafe { strips.take(index * stride + first, sums.len()) };
            for ((sum, Strip(w)), x) in sums.iter_mut().zip(rows).zip(&x[first..]) {
                let (mut dot, step) = (*sum, Lanes::splat(factor * x));
                for v in 0..VECTORS {
                    dot = madd(delta[v], w[v], dot);
                    w[v] = madd(step, delta[v], w[v]);
                }
                *sum = dot;
            }
        }
    });
}
