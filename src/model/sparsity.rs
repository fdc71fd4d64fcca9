//! Two ways to keep most units quiet: a penalty on their mean activation, and switching off all but k.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::step::Step;
use crate::kernels::{Matrix, Rows, reshape};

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
    /// Returns the part of the penalty that these codes `h` bear, and adds its derivative to ∂J/∂h.
    pub fn penalise(self, h: Rows, dj_dh: &mut Matrix, step: &mut Step) -> f64 {
        let (rho, beta, share) = (self.target, self.weight, step.batch.share);
        let kl = |mean: f32| rho * (rho / mean).ln() + (1.0 - rho) * ((1.0 - rho) / (1.0 - mean)).ln();
        let kl_slope = |mean: f32| -rho / mean + (1.0 - rho) / (1.0 - mean);
        let rho_hat = step.mean(h).into_iter().map(|mean| mean.clamp(1e-6, 1.0 - 1e-6));

        // An example is `share` of each ρ̂ⱼ, so all have the same derivative.
        let slopes = step.room.matrix();
        reshape(slopes, (1, h.ncols()));
        slopes
            .iter_mut()
            .zip(rho_hat.clone())
            .for_each(|(slope, mean)| *slope = share * beta * kl_slope(mean));
        *dj_dh += &slopes.row(0);
        f64::from(share) * h.nrows() as f64 * rho_hat.map(|mean| f64::from(beta * kl(mean))).sum::<f64>()
    }
}

/// Only the k largest activations of a code stay on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"k\": 25}")]
pub struct TopK {
    pub k: usize,
    /// k falls from here over the first half of pre-training.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<usize>,
    /// k when the code serves as features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<usize>,
}

impl TopK {
    pub fn start(&self) -> usize {
        self.start.unwrap_or(self.k)
    }

    pub fn test(&self) -> usize {
        self.test.unwrap_or(self.k)
    }

    /// k when this `fraction` of pre-training is done.
    pub fn at(&self, fraction: f64) -> usize {
        self.k + ((self.start() - self.k) as f64 * (1.0 - 2.0 * fraction).max(0.0)).round() as usize
    }
}
