//! δ·Wᵀ for a single example. Each weight is used once, so the time goes on reading W from memory, and a
//! step of gradient descent can ride on the same pass for free.

use super::lanes::{Lanes, madd};
use super::panels::{Panels, Strip, VECTORS};

/// sums[i] = δ · (row i of W), still spread over the lanes. δ has one row.
#[inline(never)]
pub(super) fn dots(delta: &Panels, weights: &Panels, sums: &mut [Lanes]) {
    // Last panel first: the forward pass has just left it in the cache.
    for (delta, panel) in delta.panels().zip(weights.panels()).rev() {
        let Strip(delta) = delta[0];
        for (sum, Strip(w)) in sums.iter_mut().zip(panel) {
            *sum = (0..VECTORS).fold(*sum, |sum, v| madd(delta[v], w[v], sum));
        }
    }
}

/// [`dots`], and then W ← W + `factor` · xᵀ·δ.
#[inline(never)]
pub(super) fn dots_and_add(delta: &Panels, weights: &mut Panels, sums: &mut [Lanes], x: &[f32], factor: f32) {
    for (delta, panel) in delta.panels().zip(weights.panels_mut()).rev() {
        let Strip(delta) = delta[0];
        for ((sum, Strip(w)), x) in sums.iter_mut().zip(panel).zip(x) {
            let (mut dot, step) = (*sum, Lanes::splat(factor * x));
            for v in 0..VECTORS {
                dot = madd(delta[v], w[v], dot);
                w[v] = madd(step, delta[v], w[v]);
            }
            *sum = dot;
        }
    }
}
