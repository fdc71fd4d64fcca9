//! Makes new images with a diffusion model or a variational autoencoder, a little at a time.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::refusal::{Refusal, within};
use super::tiles::Tiles;
use crate::data::add_normal;
use crate::data::random::{Purpose, generator};
use crate::kernels::threads::{Cost, share_rows};
use crate::kernels::{Matrix, Rows, Scratch, values};
use crate::model::lower_noise;
use crate::train::Trained;

const USUAL_STEPS: usize = 50;
const MAX_STEPS: usize = 1000;
/// Of all the pictures in a result.
const MAX_PIXELS: usize = 200_000_000;
/// Multiply-adds in one step of a group of images: some 15 ms. Smaller groups of a wide network wait on memory.
const GROUP_WORK: usize = 500_000_000;

#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Sampling {
    pub count: usize,
    /// Without it, a model that takes labels gives image i the class i mod C.
    #[tsify(optional)]
    pub label: Option<u8>,
    /// For a diffusion model.
    #[tsify(optional)]
    pub steps: Option<usize>,
    #[tsify(optional)]
    pub seed: Option<u32>,
    #[tsify(optional)]
    pub keeps_steps: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SamplingStep {
    /// σ
    pub level: f32,
    /// Faded towards grey, so that noise of any level can be seen.
    pub noisy: Tiles,
    /// What the model takes the clean images to be.
    pub guess: Tiles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Samples {
    pub images: Tiles,
    /// What each image was asked to be. Empty if the model takes no labels.
    pub labels: Vec<u8>,
    /// From the most noise to the least, if a diffusion model was asked to keep them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<SamplingStep>>,
}

/// Image i depends on the seed and on i, but not on the count, nor on how the work is sliced.
pub struct Sampler {
    trained: Trained,
    count: usize,
    seed: u32,
    classes: Option<Vec<u8>>,
    /// Empty for a variational autoencoder.
    levels: Vec<f32>,
    /// The group of images in hand, and the steps that it has taken.
    z: Matrix,
    step: usize,
    scratch: Scratch,
    made: Samples,
}

impl Sampler {
    pub fn new(trained: Trained, asked: Sampling) -> Result<Self, Refusal> {
        let Trained { plan, model } = &trained;
        let levels = match plan.recipe.diffusion().filter(|_| model.denoiser().is_some()) {
            Some(noise) => noise.levels(within("steps", asked.steps.unwrap_or(USUAL_STEPS), MAX_STEPS)?),
            None if !model.is_variational() => return Err(Refusal::NotGenerative),
            None if asked.steps.is_some() => return Err(Refusal::NoSteps),
            None => Vec::new(),
        };
        let keeps_steps = asked.keeps_steps == Some(true) && !levels.is_empty();
        let pictures = 1 + if keeps_steps { 2 * levels.len() } else { 0 };
        let count = within("count", asked.count, MAX_PIXELS / pictures / trained.pixels()?)?;

        let chosen = asked.label.map(|label| trained.class_asked(label)).transpose()?;
        let class = |image: usize| chosen.unwrap_or((image % plan.classes) as u8);
        let classes: Option<Vec<u8>> = trained.takes_labels().then(|| (0..count).map(class).collect());
        let none = Tiles::none(plan.width);
        let step = |&level: &f32| SamplingStep { level, noisy: none.clone(), guess: none.clone() };
        let made = Samples {
            labels: classes.iter().flatten().map(|&class| plan.recipe.label(class.into())).collect(),
            steps: keeps_steps.then(|| levels.iter().map(step).collect()),
            images: none,
        };
        let (seed, z, scratch) = (asked.seed.unwrap_or(1), Matrix::default((0, 0)), Scratch::default());
        Ok(Self { trained, count, seed, classes, levels, z, step: 0, scratch, made })
    }

    /// Takes one step with one group of images. Returns false once all are made.
    pub fn advance(&mut self) -> bool {
        let (Trained { plan, model }, first, seed) = (&self.trained, self.made.images.count, self.seed);
        let weights: usize = model.network.iter().map(|layer| layer.inputs() * layer.outputs()).sum();
        let group = (GROUP_WORK / weights).clamp(1, 128).min(self.count - first);
        if group == 0 {
            return false;
        }
        let random = |image: usize, step: usize| generator(seed, Purpose::Sampling, &[first + image, step]);
        let Some(denoiser) = model.denoiser() else {
            let depth = model.stack.len();
            let mut codes = Matrix::zeros((group, plan.inputs(depth)));
            share_rows(&mut codes, Cost::Light, |n, code| add_normal(code, 1.0, &mut random(n, 0)));
            self.made.images.extend(self.trained.tiles(model.decode(codes, depth).view()));
            return self.made.images.count < self.count;
        };

        let (step, level) = (self.step, self.levels[self.step]);
        if step == 0 {
            self.z = Matrix::zeros((group, plan.width)) + denoiser.mean();
            share_rows(&mut self.z, Cost::Heavy, |n, z| add_normal(z, level, &mut random(n, 0)));
        }
        let classes = self.classes.as_ref().map(|classes| &classes[first..first + group]);
        let guess = denoiser.forward(self.z.view(), classes, &mut self.scratch.room()).top();
        if let Some(steps) = &mut self.made.steps {
            steps[step].noisy.extend(faded(self.z.view(), level));
            steps[step].guess.extend(self.trained.tiles(guess));
        }
        match self.levels.get(step + 1) {
            Some(&next) => share_rows(&mut self.z, Cost::Heavy, |n, z| {
                let guess = &values(guess)[n * z.len()..][..z.len()];
                lower_noise(z, guess, [level, next], &mut random(n, step + 1));
            }),
            None => self.made.images.extend(self.trained.tiles(guess)),
        }
        self.step = (step + 1) % self.levels.len();
        self.made.images.count < self.count
    }

    /// Does any work that is left.
    pub fn finish(&mut self) -> &Samples {
        while self.advance() {}
        &self.made
    }
}

/// Ink and two σ of noise either way fit between black and white.
fn faded(z: Rows, level: f32) -> Tiles {
    Tiles::of(z.mapv(|z| 0.5 + (z - 0.5) / 1.0_f32.hypot(4.0 * level)).view())
}
