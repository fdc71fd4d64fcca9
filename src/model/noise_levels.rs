//! The range of noise that a diffusion model learns to remove, and the way down it from noise to an image.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::data::add_normal;
use crate::data::random::Generator;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object such as {\"low\": 0.25, \"high\": 5}")]
pub struct Diffusion {
    /// The least σ of the noise.
    pub low: f32,
    /// The greatest.
    pub high: f32,
    /// Whether the network is told each image's class.
    pub label: bool,
}

impl Default for Diffusion {
    fn default() -> Self {
        Self { low: 0.25, high: 5.0, label: false }
    }
}

impl Diffusion {
    /// σ at this `share` of the way down, on a logarithmic scale.
    fn level(self, share: f32) -> f32 {
        self.high * (self.low / self.high).powf(share)
    }

    /// x ← x + σε, with a σ of its own.
    pub fn corrupt(self, x: &mut [f32], random: &mut Generator) {
        add_normal(x, self.level(random.random()), random);
    }

    /// The level of each of the sampler's steps. A single level has no way down, so it takes the usual one.
    pub fn levels(self, steps: usize) -> Vec<f32> {
        let range = if self.low < self.high { self } else { Self::default() };
        (0..steps).map(|step| range.level(step as f32 / (steps - 1).max(1) as f32)).collect()
    }
}

/// Takes z from noise of σ to noise of τ, by drawing from where it would have been if the `guess` r were the image:
/// z ← r + k(z − r) + τ√(1 − k) ε, with k = τ²/σ².
pub fn lower_noise(z: &mut [f32], guess: &[f32], [sigma, tau]: [f32; 2], random: &mut Generator) {
    let k = (tau / sigma).powi(2).min(1.0);
    z.iter_mut().zip(guess).for_each(|(z, r)| *z = r + k * (*z - r));
    add_normal(z, tau * (1.0 - k).sqrt(), random);
}
