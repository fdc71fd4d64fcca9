//! A model, and the views that need nothing else.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::pen::{Drawing, image_of};
use super::{Answer, Outline, answer, maybe, points};
use crate::inspect::{
    self, Classification, Filters, Reading, Refusal, Restorations, Scaling, Tiles, picture, row, stack, up_to,
};
use crate::store::Precision;
use crate::train::Trained;

#[wasm_bindgen]
pub struct Model(pub(super) Trained);

#[wasm_bindgen]
impl Model {
    pub fn load(file: &[u8]) -> Result<Model, EngineError> {
        Ok(Self(Trained::load(file)?))
    }

    /// A safetensors file, in float32 unless `half` is set.
    pub fn save(&self, half: Option<bool>) -> Vec<u8> {
        self.0.save(if half == Some(true) { Precision::Float16 } else { Precision::Float32 })
    }

    /// A copy that classifies and cannot reconstruct, which makes a smaller file.
    #[wasm_bindgen(js_name = classifierAlone)]
    pub fn classifier_alone(&self) -> Result<Model, EngineError> {
        Ok(Self(self.0.classifier_alone().ok_or(Refusal::NoClassifier)?))
    }

    /// A copy as it stood when pre-training ended.
    #[wasm_bindgen(js_name = stackAlone)]
    pub fn stack_alone(&self) -> Result<Model, EngineError> {
        Ok(Self(self.0.stack_alone().ok_or(Refusal::NoStack)?))
    }

    pub fn outline(&self) -> Answer<Outline> {
        answer(Outline::from(&self.0.plan))
    }

    /// The first `count` units of the layer at `depth`, counted from one. The head is the last layer.
    pub fn filters(&self, depth: usize, count: usize, scaling: Ts<Scaling>) -> Answer<Filters> {
        answer(inspect::filters(up_to(&self.0.model.layers(), depth)?, count, scaling.to_rust()?))
    }

    /// Of the first layer's filters.
    pub fn smoothness(&self) -> Result<f64, EngineError> {
        Ok(inspect::smoothness(&up_to(&self.0.model.layers(), 1)?[0]))
    }

    /// Nothing for a blank drawing, or until the model can classify.
    pub fn read(&self, drawing: Ts<Drawing>) -> Result<Option<Ts<Reading>>, EngineError> {
        maybe(image_of(drawing)?.and_then(|image| inspect::read(&self.0, image.view())))
    }

    /// As `read`, for 28 × 28 pixels from 0 to 255.
    #[wasm_bindgen(js_name = readImage)]
    pub fn read_image(&self, pixels: &[u8]) -> Result<Option<Ts<Reading>>, EngineError> {
        maybe(inspect::read(&self.0, row(picture("pixels", pixels)?, 255.0).view()))
    }

    /// For any classifier of images: pixels from 0 to 255, row after row, at the size that it was trained on.
    pub fn classify(&self, mut pixels: Vec<u8>) -> Answer<Classification> {
        let (plan, given) = (&self.0.plan, pixels.len());
        if given != plan.width {
            return Err(EngineError::input(format!("this model takes {} pixels, not {given}", plan.width)));
        }
        plan.recipe.data.ink.inspect(|ink| ink.convert(&mut pixels));
        let found = inspect::classify(&self.0, row(&pixels, plan.recipe.data.divisor).view());
        answer(found.ok_or(Refusal::NoClassifier)?)
    }

    /// Images as the model's own files had them, converted as those were.
    #[wasm_bindgen(js_name = asTrained)]
    pub fn as_trained(&self, mut pixels: Vec<u8>) -> Vec<u8> {
        let (ink, width) = (self.0.plan.recipe.data.ink, self.0.plan.width);
        if let Some(ink) = ink.filter(|ink| ink.is_needed_by(pixels.chunks_exact(width))) {
            pixels.chunks_exact_mut(width).for_each(|image| ink.convert(image));
        }
        pixels
    }

    /// A digit through the whole stack, after losing the pixels that are not zero in `erased`, and a `level`
    /// of the others by a mask that is the same for every model.
    pub fn restore(&self, clean: &[u8], erased: &[u8], level: f32) -> Answer<Restorations> {
        answer(inspect::restore(&self.0, clean, erased, level)?)
    }

    /// Class probabilities at each point, one point after another.
    pub fn surface(&self, at: Vec<f32>) -> Result<Option<Vec<f32>>, EngineError> {
        Ok(inspect::surface(&self.0, points(at, self.0.plan.width)?.view())
            .map(|all| all.into_iter().collect()))
    }

    /// r(x) − x at each point, one point after another.
    pub fn field(&self, at: Vec<f32>) -> Result<Vec<f32>, EngineError> {
        stack(&self.0.model)?;
        Ok(inspect::field(&self.0.model, points(at, self.0.plan.width)?.view()).into_iter().collect())
    }

    /// All the points at the start, then all of them after each step of x ← r(x).
    pub fn walk(&self, starts: Vec<f32>, steps: usize) -> Result<Vec<f32>, EngineError> {
        let places = inspect::walk(&self.0.model, points(starts, self.0.plan.width)?, steps)?;
        Ok(places.into_iter().flatten().collect())
    }

    pub fn decode(&self, codes: Vec<f32>) -> Answer<Tiles> {
        let depth = stack(&self.0.model)?.len();
        answer(inspect::decoded(&self.0.model, points(codes, self.0.plan.inputs(depth))?))
    }
}
