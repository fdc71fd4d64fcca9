//! Making new images, and judging them.

use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::model::Model;
use super::run::Run;
use super::{Answer, Dataset, answer, clock};
use crate::inspect::{self, Judgement, Samples, Sampling, Yardstick};

/// It holds the weights as they were when it was made.
#[wasm_bindgen]
pub struct Sampler(inspect::Sampler);

#[wasm_bindgen]
impl Sampler {
    /// Works for about this long, and says whether there is more to do.
    pub fn advance(&mut self, milliseconds: f64) -> bool {
        let clock = clock();
        let end = clock.now() + milliseconds;
        while self.0.advance() {
            if clock.now() >= end {
                return true;
            }
        }
        false
    }

    /// Does any work that is left.
    pub fn result(&mut self) -> Answer<Samples> {
        Ok(self.0.finish().into_ts()?)
    }
}

#[wasm_bindgen]
impl Model {
    /// For a diffusion model or a variational autoencoder.
    pub fn sample(&self, options: Ts<Sampling>) -> Result<Sampler, EngineError> {
        Ok(Sampler(inspect::Sampler::new(self.0.clone(), options.to_rust()?)?))
    }

    /// What this classifier makes of some `samples`, beside `real` images that their generator never saw.
    pub fn judge(&self, samples: &[u8], real: &Dataset, training: &Dataset) -> Answer<Judgement> {
        answer(inspect::judge(&self.0, samples, &real.0, &training.0)?)
    }
}

#[wasm_bindgen]
impl Run {
    /// The Fréchet distance from two images or more to the shown examples, in the 30 principal components of
    /// those, as a percentage of their variance there. Fewer images are further away, so compare equal numbers.
    pub fn distance(&mut self, pixels: &[u8]) -> Result<f64, EngineError> {
        let (samples, shows_test) = (self.run.trained().inputs(pixels)?, self.run.test_examples().is_some());
        let kept = &mut self.yardsticks[usize::from(shows_test)];
        Ok(kept.get_or_insert_with(|| Yardstick::new(&self.run)).distance(samples.view())?)
    }
}
