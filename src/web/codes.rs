//! The views of a model or a run that are about codes, holes and odd ones out.

use js_sys::{Float32Array, Uint8Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::model::Model;
use super::run::Run;
use super::{Answer, Example, answer, maybe, points};
use crate::inspect::{self, CodeMap, Flow, FlowOptions, Labelled, Parts, Tiles};
use crate::model::statistics::share_inside;
use crate::train::Outcome;

#[derive(Serialize, Tsify)]
pub struct Codes {
    units: usize,
    /// Image after image.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Float32Array")]
    values: Float32Array,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Anomalies {
    /// ‖r − x‖² of each test image.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Float32Array")]
    errors: Float32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    labels: Uint8Array,
    /// 1 for a class that was left out.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    is_odd: Uint8Array,
    auc: f64,
    /// The false and true positive rates.
    roc: Vec<[f64; 2]>,
}

fn flow_options(options: Option<Ts<FlowOptions>>) -> Result<FlowOptions, EngineError> {
    Ok(options.map(|options| options.to_rust()).transpose()?.unwrap_or_default())
}

fn widened(indices: Vec<u32>) -> Vec<usize> {
    indices.into_iter().map(|index| index as usize).collect()
}

#[wasm_bindgen]
impl Model {
    /// One image through the whole model as it stands.
    pub fn flow(&self, pixels: &[u8], options: Option<Ts<FlowOptions>>) -> Answer<Flow> {
        answer(inspect::flow(&self.0, pixels, &flow_options(options)?, None)?)
    }

    /// The top codes of one image or more. A classifier's are the last layer below its head.
    pub fn encode(&self, pixels: &[u8]) -> Answer<Codes> {
        let codes = inspect::encode(&self.0, self.0.inputs(pixels)?.view())?;
        answer(Codes { units: codes.ncols(), values: crate::kernels::values(codes.view()).into() })
    }

    /// One image or more through the whole autoencoder, undamaged.
    pub fn rebuild(&self, pixels: &[u8]) -> Answer<Tiles> {
        answer(inspect::rebuild(&self.0, pixels)?)
    }

    /// From the code of one image to that of another, both included.
    pub fn interpolate(&self, from: &[u8], to: &[u8], count: usize) -> Answer<Tiles> {
        answer(inspect::interpolate(&self.0, [from, to], count)?)
    }

    /// An image as the sum of the `count` most active units of the first autoencoder.
    pub fn parts(&self, pixels: &[u8], count: usize) -> Answer<Parts> {
        answer(inspect::parts(&self.0, pixels, count)?)
    }

    /// What the first `count` units of the top code draw.
    pub fn basis(&self, count: usize) -> Answer<Tiles> {
        answer(inspect::basis(&self.0, count)?)
    }

    /// What each unit of a linear autoencoder draws, one unit after another.
    pub fn directions(&self) -> Result<Vec<f32>, EngineError> {
        Ok(inspect::directions(&self.0)?.into_iter().collect())
    }

    /// How much of the space of this model's `directions` lies in that of another's, from 0 to 1.
    #[wasm_bindgen(js_name = shareInside)]
    pub fn share_inside(&self, directions: Vec<f32>) -> Result<f32, EngineError> {
        let own = inspect::directions(&self.0)?;
        Ok(share_inside(own.view(), points(directions, own.ncols())?.view()))
    }
}

#[wasm_bindgen]
impl Run {
    /// As the model's, but a mask leaves the mean image if the data is centred, as it does in training.
    pub fn flow(&self, pixels: &[u8], options: Option<Ts<FlowOptions>>) -> Answer<Flow> {
        answer(inspect::flow(&self.run.trained(), pixels, &flow_options(options)?, self.run.blank())?)
    }

    /// One of the shown examples. The index wraps around.
    pub fn example(&self, index: usize) -> Answer<Example> {
        let found = inspect::examples(&self.run, &[index % self.run.shown_examples().len()])?;
        answer(Example { tiles: found.tiles, label: found.labels[0] })
    }

    pub fn examples(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number[] | Uint32Array")] indices: Vec<u32>,
    ) -> Answer<Tiles> {
        answer(inspect::examples(&self.run, &widened(indices))?.tiles)
    }

    #[wasm_bindgen(js_name = codeMap)]
    pub fn code_map(&self, count: usize) -> Answer<CodeMap> {
        answer(inspect::code_map(&self.run, count)?)
    }

    /// From the prior of a variational autoencoder, or else from a Gaussian fitted to the training codes.
    #[wasm_bindgen(js_name = randomCodes)]
    pub fn random_codes(&self, count: usize, seed: u32) -> Answer<Tiles> {
        answer(inspect::random_codes(&self.run, count, seed)?)
    }

    /// From the standard Gaussian, for any autoencoder.
    #[wasm_bindgen(js_name = standardCodes)]
    pub fn standard_codes(&self, count: usize, seed: u32) -> Answer<Tiles> {
        answer(inspect::standard_codes(&self.run, count, seed)?)
    }

    /// The shown examples whose codes are nearest to that of one image, nearest first.
    pub fn nearest(&self, pixels: &[u8], count: usize) -> Answer<Labelled> {
        answer(inspect::nearest(&self.run, pixels, count)?)
    }

    /// For each of the `units` in turn, the `count` shown examples that excite it most.
    pub fn favourites(
        &self,
        depth: usize,
        #[wasm_bindgen(unchecked_param_type = "number[] | Uint32Array")] units: Vec<u32>,
        count: usize,
    ) -> Answer<Tiles> {
        answer(inspect::favourites(&self.run, depth, &widened(units), count)?)
    }

    /// The squared error inside the pixels that are not zero in `erased`. Its trivial rival is the mean image.
    #[wasm_bindgen(js_name = holeError)]
    pub fn hole_error(&self, erased: &[u8]) -> Answer<Outcome> {
        answer(inspect::hole_error(&self.run, erased)?)
    }

    /// Nothing until the run has been measured.
    pub fn anomalies(&self) -> Result<Option<Ts<Anomalies>>, EngineError> {
        maybe(inspect::anomalies(&self.run)?.map(|found| Anomalies {
            errors: found.errors[..].into(),
            labels: found.labels[..].into(),
            is_odd: found.is_odd.into_iter().map(u8::from).collect::<Vec<_>>()[..].into(),
            auc: found.curve.auc,
            roc: found.curve.roc,
        }))
    }
}
