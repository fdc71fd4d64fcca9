//! All randomness is a function of the seed and of what it is for, never of what was drawn before.
//! That is why slicing or pausing a run changes no bit, and why two runs can share weights and batches.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Named, because `SmallRng` differs between 32-bit and 64-bit targets.
pub type Generator = Xoshiro256PlusPlus;

#[derive(Clone, Copy)]
pub enum Purpose {
    Weights,
    Shuffle,
    Labels,
    Corruption,
    Distortion,
    Pen,
    Measuring,
    Objective,
    Sampling,
}

/// The generator for one `purpose` at one `place`, such as `[stage, epoch, example]`.
pub fn generator(seed: u32, purpose: Purpose, place: &[usize]) -> Generator {
    let mix = |key: u64, part: usize| SplitMix64::seed_from_u64(key ^ part as u64).next_u64();
    let key = mix(u64::from(seed) << 32, purpose as usize);
    Generator::seed_from_u64(place.iter().copied().fold(key, mix))
}

/// A generator for each row of a batch. It depends on the row's position in its epoch, and so not on how the
/// epoch is cut up, nor on which thread has the row.
#[derive(Clone, Copy, Default)]
pub struct Draws {
    pub seed: u32,
    pub stage: usize,
    pub epoch: usize,
    /// The position of the first row.
    pub first: usize,
}

impl Draws {
    pub fn of(self, row: usize) -> Generator {
        generator(self.seed, Purpose::Objective, &[self.stage, self.epoch, self.first + row])
    }
}
