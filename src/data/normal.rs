//! Gaussian noise by the row, several times faster than a value at a time.

use rand::Rng;

use super::random::Generator;
use crate::kernels::Lanes;

const BLOCK: usize = 32;

/// x ← x + σε, where each ε is N(0, 1) and within ±4.9.
pub fn add_normal(x: &mut [f32], sigma: f32, random: &mut Generator) {
    for block in x.chunks_mut(BLOCK) {
        // Box and Muller: 16 bits for a radius and 16 for an angle make two values.
        let words: [u64; BLOCK / 4] = std::array::from_fn(|_| random.next_u64());
        let uniform = bytemuck::cast::<_, [u16; BLOCK]>(words).map(|bits| (f32::from(bits) + 0.5) / 65_536.0);
        let pairs = bytemuck::cast::<_, [[Lanes; 2]; BLOCK / 8]>(uniform).map(|[u, v]| {
            let radius = (u.ln() * -2.0).sqrt() * sigma;
            let (sine, cosine) = (v * std::f32::consts::TAU).sin_cos();
            [radius * sine, radius * cosine]
        });
        block.iter_mut().zip(bytemuck::cast::<_, [f32; BLOCK]>(pairs)).for_each(|(x, noise)| *x += noise);
    }
}
