//! A model, and the views that need nothing else.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::pen::{Drawing, image_of, picture, row};
use super::{Answer, Outline, answer, maybe, points};
use crate::inspect::{self, Classification, Filters, Reading, Restorations, Scaling, Tiles};
use crate::model::{self, Autoencoder};
use crate::recipe::Task;
use crate::store::Precision;
use crate::train::Trained;

/// The first `depth` layers, of which there must be at least one.
pub(super) fn up_to<T>(layers: &[T], depth: usize) -> Result<&[T], JsError> {
    layers
        .get(..depth)
        .filter(|_| depth > 0)
        .ok_or_else(|| JsError::new(&format!("there is no layer {depth}")))
}

/// The autoencoders, for a view that cannot do without them.
pub(super) fn stack(model: &model::Model) -> Result<&[Autoencoder], JsError> {
    Some(model.stack.as_slice()).filter(|stack| !stack.is_empty()).ok_or_else(no_stack)
}

fn no_stack() -> JsError {
    JsError::new("this model is a classifier alone: it has no pre-trained autoencoders to reconstruct with")
}

#[wasm_bindgen]
pub struct Model(pub(super) Trained);

#[wasm_bindgen]
impl Model {
    pub fn load(file: &[u8]) -> Result<Model, JsError> {
        Ok(Self(Trained::load(file)?))
    }

    /// A safetensors file, in float32 unless `half` is set.
    pub fn save(&self, half: Option<bool>) -> Vec<u8> {
        self.0.save(if half == Some(true) { Precision::Float16 } else { Precision::Float32 })
    }

    /// A copy that classifies and cannot reconstruct, which makes a smaller file.
    #[wasm_bindgen(js_name = classifierAlone)]
    pub fn classifier_alone(&self) -> Result<Model, JsError> {
        self.0.classifier_alone().map(Self).ok_or_else(|| JsError::new("this model is not a classifier"))
    }

    /// A copy as it stood when pre-training ended.
    #[wasm_bindgen(js_name = stackAlone)]
    pub fn stack_alone(&self) -> Result<Model, JsError> {
        self.0.stack_alone().map(Self).ok_or_else(no_stack)
    }

    pub fn outline(&self) -> Answer<Outline> {
        answer(Outline::from(&self.0.plan))
    }

    /// The first `count` units of the layer at `depth`, counted from one. The head is the last layer.
    pub fn filters(&self, depth: usize, count: usize, scaling: Ts<Scaling>) -> Answer<Filters> {
        answer(inspect::filters(up_to(&self.0.model.layers(), depth)?, count, scaling.to_rust()?))
    }

    /// Of the first layer's filters.
    pub fn smoothness(&self) -> Result<f64, JsError> {
        Ok(inspect::smoothness(&up_to(&self.0.model.layers(), 1)?[0]))
    }

    /// Nothing for a blank drawing, or until the model can classify.
    pub fn read(&self, drawing: Ts<Drawing>) -> Result<Option<Ts<Reading>>, JsError> {
        maybe(image_of(drawing)?.and_then(|image| inspect::read(&self.0, image.view())))
    }

    /// As `read`, for 28 × 28 pixels from 0 to 255.
    #[wasm_bindgen(js_name = readImage)]
    pub fn read_image(&self, pixels: &[u8]) -> Result<Option<Ts<Reading>>, JsError> {
        maybe(inspect::read(&self.0, row(picture("pixels", pixels)?, 255.0).view()))
    }

    /// For any classifier of images: pixels from 0 to 255, row after row, at the size that it was trained on.
    pub fn classify(&self, mut pixels: Vec<u8>) -> Answer<Classification> {
        let (plan, given) = (&self.0.plan, pixels.len());
        if given != plan.width {
            return Err(JsError::new(&format!("this model takes {} pixels, not {given}", plan.width)));
        }
        plan.recipe.data.ink.inspect(|ink| ink.convert(&mut pixels));
        let found = inspect::classify(&self.0, row(&pixels, plan.recipe.data.divisor).view());
        answer(found.ok_or_else(|| JsError::new("this model is not a classifier"))?)
    }

    /// A digit through the whole stack, after losing the pixels that are not zero in `erased`, and a `level`
    /// of the others by a mask that is the same for every model.
    pub fn restore(&self, clean: &[u8], erased: &[u8], level: f32) -> Answer<Restorations> {
        let Trained { plan, model } = &self.0;
        if stack(model)?[0].encoder.inputs() != picture("clean", clean)?.len() {
            return Err(JsError::new("this model does not reconstruct digits"));
        }
        if plan.recipe.pretrain.is_none() && plan.recipe.task() == Task::Classify {
            return Err(no_stack());
        }
        if !(0.0..=1.0).contains(&level) {
            return Err(JsError::new(&format!("level must be from 0 to 1, not {level}")));
        }
        let clean = row(clean, plan.recipe.data.divisor);
        answer(inspect::restore(model, clean.view(), picture("erased", erased)?, level))
    }

    /// Class probabilities at each point, one point after another.
    pub fn surface(&self, at: Vec<f32>) -> Result<Option<Vec<f32>>, JsError> {
        Ok(inspect::surface(&self.0, points(at, self.0.plan.width)?.view())
            .map(|all| all.into_iter().collect()))
    }

    /// r(x) − x at each point, one point after another.
    pub fn field(&self, at: Vec<f32>) -> Result<Vec<f32>, JsError> {
        stack(&self.0.model)?;
        Ok(inspect::field(&self.0.model, points(at, self.0.plan.width)?.view()).into_iter().collect())
    }

    pub fn decode(&self, codes: Vec<f32>) -> Answer<Tiles> {
        let depth = stack(&self.0.model)?.len();
        answer(inspect::decoded(&self.0.model, points(codes, self.0.plan.inputs(depth))?))
    }
}
