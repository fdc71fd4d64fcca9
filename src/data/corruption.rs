//! The noise processes q(x̃ | x) of a denoising autoencoder.

use ndarray::{ArrayView1, ArrayViewMut1};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::random::Generator;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Noise {
    /// Each input becomes 0 with probability `level`.
    #[default]
    Mask,
    /// Each input gains N(0, `level`²).
    Gaussian,
    /// Each input becomes 0 or 1, by a fair coin, with probability `level`.
    SaltAndPepper,
    /// Each square of a grid, laid over the image at a random offset, becomes 0 with probability `level`.
    Patches,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields, expecting = "an object with a kind and a level")]
pub struct Corruption {
    #[serde(default)]
    pub kind: Noise,
    pub level: f32,
    /// Divides what a mask spares by 1 − `level`, so that the input keeps its mean.
    #[serde(default)]
    pub rescale: bool,
    /// The side of a patch, in pixels. A quarter of the image's if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
}

impl Corruption {
    pub fn new(kind: Noise, level: f32) -> Self {
        Self { kind, level, rescale: false, size: None }
    }

    /// As [`Self::apply`], but a masked input becomes that of the `blank` image, if there is one.
    pub fn apply_over(&self, blank: Option<ArrayView1<f32>>, x: &mut [f32], random: &mut Generator) {
        over(blank.filter(|_| matches!(self.kind, Noise::Mask | Noise::Patches)), x, |x| {
            self.apply(x, random)
        });
    }

    pub fn apply(&self, x: &mut [f32], random: &mut Generator) {
        // Probabilities are in 65,536ths, so that one draw of the generator serves four inputs.
        let hit = (self.level * 65_536.0).round() as u32;
        match self.kind {
            Noise::Mask => {
                let gain = if self.rescale { 1.0 / (1.0 - self.level) } else { 1.0 };
                with_draws(x, random, |x, draw| x * if draw < hit { 0.0 } else { gain });
            }
            Noise::SaltAndPepper => {
                with_draws(x, random, |x, draw| if draw < hit { (draw & 1) as f32 } else { x });
            }
            Noise::Gaussian => {
                x.iter_mut().for_each(|x| *x += self.level * random.sample::<f32, _>(StandardNormal));
            }
            Noise::Patches => self.blank_patches(x, random),
        }
    }

    fn blank_patches(&self, x: &mut [f32], random: &mut Generator) {
        let side = x.len().isqrt();
        let size = self.size.unwrap_or(side / 4).clamp(1, side);
        // The grid starts up to a patch above and to the left of the image.
        let [rows, columns] = [(); 2].map(|()| {
            let offset = random.random_range(0..size as u32) as usize;
            let starts = (0..side + offset).step_by(size);
            starts.map(move |start| start.saturating_sub(offset)..side.min(start + size - offset))
        });
        for rows in rows {
            for columns in columns.clone().filter(|_| random.random::<f32>() < self.level) {
                rows.clone().for_each(|row| x[row * side..][columns.clone()].fill(0.0));
            }
        }
    }
}

/// Makes a `change` that fills in zeros fill in the `blank` image instead.
pub fn over(blank: Option<ArrayView1<f32>>, x: &mut [f32], change: impl FnOnce(&mut [f32])) {
    blank.inspect(|blank| ArrayViewMut1::from(&mut *x).scaled_add(-1.0, blank));
    change(x);
    blank.inspect(|blank| ArrayViewMut1::from(x).scaled_add(1.0, blank));
}

/// x ← change(x, 16 random bits), in blocks that the compiler vectorises.
#[inline(always)]
fn with_draws(x: &mut [f32], random: &mut Generator, change: impl Fn(f32, u32) -> f32) {
    for block in x.chunks_mut(64) {
        let words: [u64; 16] = std::array::from_fn(|_| random.next_u64());
        let draws: &[u16; 64] = bytemuck::cast_ref(&words);
        block.iter_mut().zip(draws).for_each(|(x, &draw)| *x = change(*x, u32::from(draw)));
    }
}
