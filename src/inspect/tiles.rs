//! Small square grey pictures.

use serde::Serialize;
use tsify::Tsify;

use crate::kernels::{Matrix, Rows};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Tiles {
    pub count: usize,
    pub side: usize,
    /// Tile after tile, row after row, from 0 to 255.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub pixels: Vec<u8>,
}

impl Tiles {
    /// One tile for each row of values from 0 to 1. Values beyond are clipped.
    pub fn of(rows: Rows) -> Self {
        let pixels = rows.iter().map(|value| (255.0 * value + 0.5) as u8).collect();
        Self { count: rows.nrows(), side: rows.ncols().isqrt(), pixels }
    }

    /// No tiles yet, of `width` pixels each.
    pub(super) fn none(width: usize) -> Self {
        Self { count: 0, side: width.isqrt(), pixels: Vec::new() }
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.count += more.count;
        self.pixels.extend(more.pixels);
    }
}

/// One picture as a row of inputs.
pub fn row(bytes: &[u8], divisor: f32) -> Matrix {
    Matrix::from_shape_fn((1, bytes.len()), |(_, pixel)| f32::from(bytes[pixel]) / divisor)
}
