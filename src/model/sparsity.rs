//! Two ways to keep most units quiet: a penalty on their mean activation, and switching off all but k.

use std::cell::RefCell;

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::kernels::Matrix;
use crate::kernels::threads::{Cost, share_rows};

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
    pub(super) fn penalise(
        &self,
        means: ArrayView1<f32>,
        share: f32,
        hidden_delta: &mut Matrix,
        slopes: &mut Vec<f32>,
    ) -> f64 {
        let (rho, beta) = (self.target, self.weight);
        let means = means.iter().map(|mean| mean.clamp(1e-6, 1.0 - 1e-6));
        slopes.clear();
        slopes.extend(means.clone().map(|mean| share * beta * (-rho / mean + (1.0 - rho) / (1.0 - mean))));
        *hidden_delta += &ArrayView1::from(slopes.as_slice());
        let kl = |mean: f32| rho * (rho / mean).ln() + (1.0 - rho) * ((1.0 - rho) / (1.0 - mean)).ln();
        means.map(|mean| f64::from(beta * kl(mean))).sum()
    }
}

/// Zeroes all but the `k` largest values of each row. Of equal values, the first stay.
pub(super) fn keep_top(k: usize, activations: &mut Matrix) {
    thread_local! {
        static RANKED: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
    }
    share_rows(activations, Cost::Heavy, |_, row| {
        RANKED.with_borrow_mut(|ranked| {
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
