//! Drawings and pictures on their way in.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::kernels::Matrix;
use crate::pen::{self, SIDE};

/// Strokes, each a list of `[x, y]` with y down, in any unit.
#[derive(Deserialize, Tsify)]
pub struct Drawing(Vec<Vec<[f64; 2]>>);

#[derive(Deserialize, Tsify)]
pub struct Correction {
    strokes: Drawing,
    label: u8,
}

pub(super) fn image_of(drawing: Ts<Drawing>) -> Result<Option<Matrix>, JsError> {
    Ok(pen::Drawing::new(drawing.to_rust()?.0)?.image())
}

pub(super) fn checked(corrections: Vec<Ts<Correction>>) -> Result<Vec<(pen::Drawing, u8)>, JsError> {
    let check = |correction: &Ts<Correction>| {
        let Correction { strokes, label } = correction.to_rust().map_err(|error| error.to_string())?;
        Ok((pen::Drawing::new(strokes.0).map_err(|error| error.to_string())?, label))
    };
    let named = |index: usize, problem: String| JsError::new(&format!("corrections[{index}]: {problem}"));
    (0..).zip(&corrections).map(|(index, one)| check(one).map_err(|why| named(index, why))).collect()
}

/// The bytes of one picture, which the caller knows as `name`.
pub(super) fn picture<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a [u8], JsError> {
    let wrong = || JsError::new(&format!("{name} needs {SIDE} × {SIDE} bytes, not {}", bytes.len()));
    Some(bytes).filter(|bytes| bytes.len() == SIDE * SIDE).ok_or_else(wrong)
}

pub(super) fn row(bytes: &[u8], divisor: f32) -> Matrix {
    Matrix::from_shape_fn((1, bytes.len()), |(_, pixel)| f32::from(bytes[pixel]) / divisor)
}
