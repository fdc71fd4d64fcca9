//! A model, and the views that need nothing else.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, Outline, answer, maybe, points};
use crate::inspect::{self, Filters, Reading, Scaling, Tiles};
use crate::train::{Precision, Trained};

/// Strokes, each a list of `[x, y]` with y down, in any unit.
#[derive(Deserialize, Tsify)]
pub struct Drawing(Vec<Vec<[f64; 2]>>);

/// The first `depth` layers, of which there must be at least one.
pub(super) fn up_to<T>(layers: &[T], depth: usize) -> Result<&[T], JsError> {
    layers
        .get(..depth)
        .filter(|_| depth > 0)
        .ok_or_else(|| JsError::new(&format!("there is no layer {depth}")))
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
        maybe(inspect::read_strokes(&self.0, &drawing.to_rust()?.0))
    }

    /// Class probabilities at each point, one point after another.
    pub fn surface(&self, at: Vec<f32>) -> Result<Option<Vec<f32>>, JsError> {
        Ok(inspect::surface(&self.0, points(at, self.0.plan.width)?.view())
            .map(|all| all.into_iter().collect()))
    }

    /// r(x) − x at each point, one point after another.
    pub fn field(&self, at: Vec<f32>) -> Result<Vec<f32>, JsError> {
        up_to(&self.0.model.stack, 1)?;
        Ok(inspect::field(&self.0.model, points(at, self.0.plan.width)?.view()).into_iter().collect())
    }

    pub fn decode(&self, codes: Vec<f32>) -> Answer<Tiles> {
        let depth = self.0.model.stack.len();
        up_to(&self.0.model.stack, depth)?;
        answer(inspect::decoded(&self.0.model, points(codes, self.0.plan.inputs(depth))?))
    }
}
