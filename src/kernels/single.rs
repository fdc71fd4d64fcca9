//! δ·Wᵀ for a single example. Each weight is used once, so the time goes on reading W from memory, and a
//! step of gradient descent can ride on the same pass for free.
//!
//! Each panel of W gives its own share of every sum, four rows to a vector, and the shares are added in order.

use super::MEMORY_COST;
use super::lanes::{LANES, Lanes, madd, sum_each};
use super::panels::{Panels, Strip, VECTORS};
use super::threads::{Chunks, share, share_chunks};

fn work(weights: &Panels) -> f32 {
    MEMORY_COST * (weights.dim().0 * weights.dim().1) as f32
}

#[inline(always)]
fn dot(delta: &Strip, w: &Strip) -> Lanes {
    (1..VECTORS).fold(delta.0[0] * w.0[0], |sum, v| madd(delta.0[v], w.0[v], sum))
}

/// The shares of δ · (each row of W), panel after panel. δ has one row.
pub(super) fn dots(delta: &Panels, weights: &Panels, shares: &mut [Lanes]) {
    share_chunks([shares], weights.dim().0.div_ceil(LANES), work(weights), |index, [shares]| {
        let delta = delta.panel(index)[0];
        for (share, four) in shares.iter_mut().zip(weights.panel(index).as_chunks::<LANES>().0) {
            *share = sum_each(four.each_ref().map(|w| dot(&delta, w)));
        }
    });
}

/// [`dots`], and then W ← W + `steps`ᵀ·δ. `steps` has a value for each row of W, four to a vector.
pub(super) fn dots_and_add(delta: &Panels, weights: &mut Panels, shares: &mut [Lanes], steps: &[Lanes]) {
    let (work, stride) = (work(weights), weights.stride());
    let (panels, shares) = (Chunks::new(weights.strips_mut(), stride), Chunks::new(shares, steps.len()));
    share(panels.count(), work, &|turn| {
        // Last panel first: the forward pass has just left it in the cache.
        let index = panels.count() - 1 - turn;
        // SAFETY: `share` gives each turn once.
        let (panel, shares) = unsafe { (panels.take(index), shares.take(index)) };
        dots_and_add_panel(delta.panel(index)[0], panel, shares, steps);
    });
}

#[inline(never)]
fn dots_and_add_panel(delta: Strip, panel: &mut [Strip], shares: &mut [Lanes], steps: &[Lanes]) {
    for ((share, four), steps) in shares.iter_mut().zip(panel.as_chunks_mut::<LANES>().0).zip(steps) {
        let mut sums = [Lanes::ZERO; LANES];
        for ((sum, Strip(w)), step) in sums.iter_mut().zip(four).zip(steps.as_array()) {
            for (w, delta) in w.iter_mut().zip(delta.0) {
                *sum = madd(delta, *w, *sum);
                *w = madd(Lanes::splat(*step), delta, *w);
            }
        }
        *share = sum_each(sums);
    }
}
