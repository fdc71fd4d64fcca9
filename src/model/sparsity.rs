//! Two ways to keep most units quiet: a penalty on their mean activation, and switching off all but k.

use std::cell::RefCell;

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::kernels::threads::share_rows;
use crate::kernels::{Matrix, rows_mut};

/// What ranking costs for each value, in multiply-adds.
const RANKING_COST: f32 = 200.0;

thread_local! {
    /// A value for each unit.
    static SCRATCH: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// The penalty β Σⱼ KL(ρ ‖ ρ̂ⱼ), where ρ̂ⱼ is unit j's mean activation over the batch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object with a target and a weight")]
pub struct Sparsity {
    /// ρ
    pub target: f32,
    /// β
    pub weight: f32,
}

impl Default for Sparsity {
    fn default() -> Self {
        Self { target: 0.1, weight: 3.0 }
    }
}

impl Sparsity {
    /// Returns the penalty, and adds its derivative to each row of ∂J/∂h. An example is `share` of each mean.
    pub(super) fn penalise(&self, means: ArrayView1<f32>, share: f32, hidden_delta: &mut Matrix) -> f64 {
        let (rho, beta) = (self.target, self.weight);
        let means = means.iter().map(|mean| mean.clamp(1e-6, 1.0 - 1e-6));
        SCRATCH.with_borrow_mut(|slopes| {
            slopes.clear();
            slopes
                .extend(means.clone().map(|mean| share * beta * (-rho / mean + (1.0 - rho) / (1.0 - mean))));
            for row in rows_mut(hidden_delta) {
                row.iter_mut().zip(&*slopes).for_each(|(delta, slope)| *delta += slope);
            }
        });
        let kl = |mean: f32| rho * (rho / mean).ln() + (1.0 - rho) * ((1.0 - rho) / (1.0 - mean)).ln();
        means.map(|mean| f64::from(beta * kl(mean))).sum()
    }
}

/// Zeroes all but the `k` largest values of each row. Of equal values, the first stay.
pub(super) fn keep_top(k: usize, activations: &mut Matrix) {
    share_rows(activations, RANKING_COST, |_, row| {
        SCRATCH.with_borrow_mut(|ranked| {
            ranked.clear();
            ranked.extend_from_slice(row);
            let (above, &mut least, _) = ranked.select_nth_unstable_by(k - 1, |a, b| b.total_cmp(a));
            let mut ties = k - above.iter().filter(|&&value| value > least).count();
            for value in row {
                if *value == least && ties > 0 {
                    ties -= 1;
                } else if *value <= least {
                    *value = 0.0;
                }
            }
        });
    });
}
