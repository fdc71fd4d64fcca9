//! Drawings on their way in.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::maybe;
use crate::inspect::Tiles;
use crate::kernels::Matrix;
use crate::pen;

/// Strokes, each a list of `[x, y]` with y down, in any unit.
#[derive(Deserialize, Tsify)]
pub struct Drawing(Vec<Vec<[f64; 2]>>);

#[derive(Deserialize, Tsify)]
pub struct Correction {
    strokes: Drawing,
    label: u8,
}

pub(super) fn image_of(drawing: Ts<Drawing>) -> Result<Option<Matrix>, EngineError> {
    Ok(pen::Drawing::new(drawing.to_rust()?.0)?.image())
}

/// The strokes as a 28 × 28 digit. Nothing for a blank drawing.
#[wasm_bindgen]
pub fn rasterise(drawing: Ts<Drawing>) -> Result<Option<Ts<Tiles>>, EngineError> {
    maybe(image_of(drawing)?.map(|image| Tiles::of(image.view())))
}

pub(super) fn checked(corrections: Vec<Ts<Correction>>) -> Result<Vec<(pen::Drawing, u8)>, EngineError> {
    let check = |correction: &Ts<Correction>| {
        let Correction { strokes, label } = correction.to_rust().map_err(|error| error.to_string())?;
        Ok((pen::Drawing::new(strokes.0).map_err(|error| error.to_string())?, label))
    };
    let named =
        |index: usize, problem: String| EngineError::input(format!("corrections[{index}]: {problem}"));
    (0..).zip(&corrections).map(|(index, one)| check(one).map_err(|why| named(index, why))).collect()
}
