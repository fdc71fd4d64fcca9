//! Each activation function f beside its derivatives, which are written in terms of a = f(z).

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::kernels::threads::{Cost, share_values};
use crate::kernels::{self, Matrix, Rows, values};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    #[default]
    Sigmoid,
    Tanh,
    Relu,
    Linear,
}

impl Activation {
    /// z ← f(z)
    pub fn apply(self, z: &mut [f32]) {
        match self {
            Self::Sigmoid => kernels::sigmoid(z),
            Self::Tanh => kernels::tanh(z),
            Self::Relu => z.iter_mut().for_each(|z| *z = if *z < 0.0 { 0.0 } else { *z }),
            Self::Linear => {}
        }
    }

    /// [`Self::apply`] to a whole batch.
    pub fn apply_to_rows(self, z: &mut Matrix) {
        let cost = if matches!(self, Self::Sigmoid | Self::Tanh) { Cost::Light } else { Cost::Copy };
        share_values(z, cost, |_, z| self.apply(z));
    }

    /// The z that gives about `a`, and that is not too far out to move from.
    pub fn inverse(self, a: f32) -> f32 {
        match (self, a.clamp(0.01, 0.99)) {
            (Self::Sigmoid, a) => (a / (1.0 - a)).ln(),
            (Self::Tanh, a) => a.atanh(),
            (Self::Relu | Self::Linear, _) => a,
        }
    }

    /// f′(z)
    #[inline(always)]
    pub fn slope(self, a: f32) -> f32 {
        match self {
            Self::Sigmoid => a * (1.0 - a),
            Self::Tanh => 1.0 - a * a,
            Self::Relu => f32::from(a > 0.0),
            Self::Linear => 1.0,
        }
    }

    /// f″(z) / f′(z)
    pub fn bend(self, a: f32) -> f32 {
        match self {
            Self::Sigmoid => 1.0 - 2.0 * a,
            Self::Tanh => -2.0 * a,
            Self::Relu | Self::Linear => 0.0,
        }
    }

    /// δ ← δ ⊙ f′(z)
    pub fn scale_by_slope(self, delta: &mut Matrix, a: Rows) {
        share_values(delta, Cost::Copy, |first, delta| {
            let pairs = delta.iter_mut().zip(&values(a)[first..]);
            // One loop for each function, so that each is vectorised.
            match self {
                Self::Sigmoid => pairs.for_each(|(delta, &a)| *delta *= Self::Sigmoid.slope(a)),
                Self::Tanh => pairs.for_each(|(delta, &a)| *delta *= Self::Tanh.slope(a)),
                Self::Relu => pairs.for_each(|(delta, &a)| *delta *= Self::Relu.slope(a)),
                Self::Linear => {}
            }
        });
    }
}
