//! Strokes that come from outside, checked.

use super::raster::bounds;
use super::{PEN_WIDTH, SIDE, Stroke, rasterise};
use crate::kernels::{Matrix, values_mut};

const MAX_STROKES: usize = 1000;
const MAX_POINTS: usize = 50_000;
const MAX_COORDINATE: f64 = 1e12;
/// An outline keeps a point each time the pen has gone this far, or further if it would keep too many.
const SPACING: f64 = 5.0;
const OUTLINE_POINTS: f64 = 150.0;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DrawingError {
    #[error("{0} strokes are over the limit of {MAX_STROKES} in a drawing")]
    Strokes(usize),
    #[error("{0} points are over the limit of {MAX_POINTS} in a drawing")]
    Points(usize),
    /// Strokes and points are counted from one.
    #[error("stroke {stroke}, point {point}: {value:e} is not a finite number within ±{MAX_COORDINATE:e}")]
    Coordinate { stroke: usize, point: usize, value: f64 },
}

#[derive(Clone, Debug)]
pub struct Drawing(Vec<Stroke>);

impl Drawing {
    pub fn new(strokes: Vec<Stroke>) -> Result<Self, DrawingError> {
        let points = strokes.iter().map(Vec::len).sum();
        if strokes.len() > MAX_STROKES {
            return Err(DrawingError::Strokes(strokes.len()));
        }
        if points > MAX_POINTS {
            return Err(DrawingError::Points(points));
        }
        for (stroke, points) in (1..).zip(&strokes) {
            for (point, at) in (1..).zip(points) {
                if let Some(&value) = at.iter().find(|value| value.is_nan() || value.abs() > MAX_COORDINATE) {
                    return Err(DrawingError::Coordinate { stroke, point, value });
                }
            }
        }
        Ok(Self(strokes))
    }

    /// One row of ink from 0 to 1. `None` for a blank or a single tap.
    pub fn image(&self) -> Option<Matrix> {
        let mut image = Matrix::zeros((1, SIDE * SIDE));
        rasterise(&self.0, PEN_WIDTH, values_mut(&mut image)).then_some(image)
    }

    /// The same shape in a box of 100, with few enough points to be drawn thousands of times a second.
    pub(super) fn outline(&self) -> Option<Vec<Stroke>> {
        let [(left, right), (top, bottom)] = bounds(&self.0);
        let scale = Some(100.0 / (right - left).max(bottom - top)).filter(|s| s.is_normal() && *s > 0.0)?;
        let distance = |pair: &[[f64; 2]]| scale * (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1]);
        let length: f64 = self.0.iter().flat_map(|stroke| stroke.windows(2)).map(distance).sum();
        let spacing = SPACING.max(length / OUTLINE_POINTS);
        let thinned = |stroke: &Stroke| {
            let mut gone = 0.0;
            let kept = stroke.windows(2).filter_map(|pair| {
                gone += distance(pair);
                (gone >= spacing).then(|| {
                    gone = 0.0;
                    &pair[1]
                })
            });
            (stroke.first().into_iter().chain(kept).chain(stroke.last()))
                .map(|[x, y]| [scale * (x - left), scale * (y - top)])
                .collect()
        };
        Some(self.0.iter().map(thinned).collect())
    }
}
