//! A run, and the views that need its data.

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::model::Model;
use super::pen::{Correction, checked};
use super::threads::govern;
use super::{Answer, Dataset, answer, clock, maybe, plan};
use crate::data::Corruption;
use crate::inspect::{self, Activity, Agreement, Mistakes, Restorations, Trace, Yardstick, stack, up_to};
use crate::kernels::threads;
use crate::recipe::{DataShape, Plan};
use crate::store::{self, ModelFile};
use crate::train::{self, History, Order, Outcome, Part, Progress};

#[derive(Serialize, Tsify)]
pub struct Report {
    progress: Progress,
    /// Spent in `advance`, so pauses and pictures do not count.
    seconds: f64,
    /// How many have worked on the run.
    threads: u32,
    /// Whether pictures are of test examples. Until there are any, they are of training ones.
    shows_test: bool,
    /// How many examples the last stage trains on.
    training_examples: usize,
}

#[wasm_bindgen]
pub struct FileParts(store::FileParts);

#[wasm_bindgen]
impl FileParts {
    /// The bytes lie in `room` if they fit there.
    #[wasm_bindgen(js_name = nextPart)]
    pub fn next_part(&mut self, room: &Uint8Array) -> Option<Uint8Array> {
        let part = self.0.next()?;
        let length = part.len() as u32;
        let bytes = if length <= room.length() {
            room.subarray(0, length)
        } else {
            Uint8Array::new_with_length(length)
        };
        bytes.copy_from(&part);
        Some(bytes)
    }
}

/// The recipe of a checkpoint, as JSON.
#[wasm_bindgen(js_name = checkpointRecipe)]
pub fn checkpoint_recipe(file: &[u8]) -> Result<String, EngineError> {
    let file = ModelFile::parse(file)?;
    if !file.is_checkpoint() {
        return Err(EngineError::file(
            "this is a model file, not a checkpoint: it holds no run to go on with",
        ));
    }
    Ok(file.recipe()?.to_json())
}

/// The recipe of a model file or a checkpoint, as JSON. Its weights are not read.
#[wasm_bindgen(js_name = modelRecipe)]
pub fn model_recipe(file: &[u8]) -> Result<String, EngineError> {
    Ok(ModelFile::parse(file)?.recipe()?.to_json())
}

/// How the error of `a` stands to that of `b`.
#[wasm_bindgen]
pub fn compare(a: Ts<Outcome>, b: Ts<Outcome>) -> Answer<Order> {
    answer(train::compare(&a.to_rust()?, &b.to_rust()?))
}

#[wasm_bindgen]
pub struct Run {
    pub(super) run: train::Run,
    /// Of the training images and of the test ones, each made when it is first needed.
    pub(super) yardsticks: [Option<Yardstick>; 2],
    clock: web_sys::Performance,
    seats_used: usize,
}

impl From<train::Run> for Run {
    fn from(run: train::Run) -> Self {
        Self { run, clock: clock(), seats_used: 1, yardsticks: [None, None] }
    }
}

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(recipe: &str, images: &Dataset) -> Result<Run, EngineError> {
        Ok(train::Run::new(plan(recipe)?, &images.0)?.into())
    }

    /// A run that takes its pre-training from `source`, and ends as if it had done its own.
    #[wasm_bindgen(js_name = afterPretraining)]
    pub fn after_pretraining(recipe: &str, images: &Dataset, source: &Model) -> Result<Run, EngineError> {
        Ok(train::Run::after_pretraining(plan(recipe)?, &images.0, &source.0)?.into())
    }

    /// A short run that teaches `source` a visitor's drawings. It needs the first 10,000 training images.
    pub fn correcting(
        source: &Model,
        images: &Dataset,
        corrections: Vec<Ts<Correction>>,
    ) -> Result<Run, EngineError> {
        let run = train::Run::correcting(&source.0, &images.0, &checked(corrections)?);
        Ok(run.map_err(|error| EngineError::unless_data_is_missing(error, EngineError::input))?.into())
    }

    /// Goes on from a checkpoint. Given a plain model file, it only measures that model.
    pub fn resume(file: &[u8], images: &Dataset) -> Result<Run, EngineError> {
        let file = ModelFile::parse(file)?;
        let plan = Plan::new(file.recipe()?, DataShape::MNIST)
            .map_err(|error| EngineError::unless_data_is_missing(error, EngineError::file))?;
        Ok(train::Run::open(plan, &images.0, &file)?.into())
    }

    /// A model file that also holds the rest of the run.
    pub fn checkpoint(&self) -> Result<Vec<u8>, EngineError> {
        let diverged = || EngineError::input("the weights have blown up, so there is nothing to go on from");
        Ok(self.run.checkpoint().ok_or_else(diverged)?.whole())
    }

    /// `checkpoint`, in parts of a few milliseconds. Nothing if the weights have blown up.
    #[wasm_bindgen(js_name = checkpointParts)]
    pub fn checkpoint_parts(&self) -> Option<FileParts> {
        self.run.checkpoint().map(FileParts)
    }

    /// Whether there are autoencoders to reconstruct with. A model file can leave them out.
    #[wasm_bindgen(js_name = hasStack)]
    pub fn has_stack(&self) -> bool {
        !self.run.model().stack.is_empty()
    }

    #[wasm_bindgen(js_name = supplyTest)]
    pub fn supply_test(&mut self, images: &Dataset) {
        self.run.supply_test(&images.0);
    }

    /// Works for about this long, or until `updates` are done in all. Returns false if it had to stop sooner.
    pub fn advance(&mut self, milliseconds: f64, updates: Option<f64>) -> bool {
        let (start, limit) = (self.clock.now(), updates.map_or(u64::MAX, |updates| updates as u64));
        let (mut elapsed, mut pieces, mut goes_on) = (0.0, 1, true);
        // Pictures that were drawn since the last slice are not timed here.
        (_, _) = (threads::take_work_done(), threads::take_seats_used());
        while goes_on && elapsed < milliseconds {
            goes_on = (0..pieces).all(|_| self.run.updates() < limit && self.run.advance());
            // A tiny network's step takes less time than reading the clock, so read it less often.
            let now = self.clock.now() - start;
            govern(now - elapsed);
            (pieces, elapsed) = (if now - elapsed < 0.05 { 4 } else { 1 }, now);
        }
        self.seats_used |= threads::take_seats_used();
        self.run.seconds += elapsed / 1000.0;
        goes_on
    }

    pub fn report(&self) -> Answer<Report> {
        answer(Report {
            progress: self.run.progress(),
            seconds: self.run.seconds,
            threads: self.seats_used.count_ones(),
            shows_test: self.run.test_examples().is_some(),
            training_examples: self.run.training_examples().len(),
        })
    }

    pub fn history(&self) -> Answer<History> {
        Ok(self.run.history().into_ts()?)
    }

    /// For `compare`. Nothing until that stage has been measured on that part.
    pub fn outcome(&self, stage: usize, part: Ts<Part>) -> Result<Option<Ts<Outcome>>, EngineError> {
        maybe(self.run.outcome(stage, part.to_rust()?))
    }

    pub fn model(&self) -> Model {
        Model(self.run.trained())
    }

    pub fn restorations(
        &self,
        depth: usize,
        count: usize,
        corruption: Option<Ts<Corruption>>,
    ) -> Answer<Restorations> {
        let model = self.run.model();
        up_to(stack(model)?, depth)?;
        let [clean, damaged] = self.run.samples(count, corruption.map(|value| value.to_rust()).transpose()?);
        answer(inspect::restorations(model, depth, clean.view(), damaged.view()))
    }

    /// Of the layer at `depth`, counted from one.
    pub fn activity(&self, depth: usize) -> Answer<Activity> {
        answer(inspect::activity_on_sample(self.run.model(), depth, self.run.training_examples())?)
    }

    pub fn mistakes(&self, count: usize) -> Result<Option<Ts<Mistakes>>, EngineError> {
        maybe(inspect::mistakes(&self.run, count))
    }

    pub fn trace(&mut self) -> Result<Option<Ts<Trace>>, EngineError> {
        maybe(inspect::trace(&mut self.run))
    }

    #[wasm_bindgen(js_name = fieldAgreement)]
    pub fn field_agreement(&self, sigma: f32) -> Answer<Agreement> {
        up_to(&self.run.model().stack, 1)?;
        answer(inspect::field_agreement(&self.run, sigma))
    }

    /// The density of the training points under Gaussian noise at each point, over the greatest of them.
    pub fn density(&self, sigma: f32, at: Vec<f32>) -> Result<Vec<f32>, EngineError> {
        if sigma.is_nan() || sigma <= 0.0 {
            return Err(EngineError::input(format!("sigma must be more than 0, not {sigma}")));
        }
        let data = self.run.training_examples().first(usize::MAX);
        Ok(inspect::density(data.view(), sigma, super::points(at, data.ncols())?.view()))
    }

    /// The field of a perfect denoiser of the training points under Gaussian noise.
    #[wasm_bindgen(js_name = idealField)]
    pub fn ideal_field(&self, sigma: f32, at: Vec<f32>) -> Result<Vec<f32>, EngineError> {
        let data = self.run.training_examples().first(usize::MAX);
        Ok(inspect::ideal_field(data.view(), sigma, super::points(at, data.ncols())?.view())
            .into_iter()
            .collect())
    }
}
