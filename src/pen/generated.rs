//! Training examples drawn by a simulated pen.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::data::random::Generator;

/// How many generated examples join each epoch. The digits come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object with numbers of digits and scribbles")]
pub struct PenData {
    pub digits: usize,
    /// Drawings that are no digit, for which a classifier learns to give every class the same probability.
    pub scribbles: usize,
}

impl PenData {
    pub fn count(&self) -> usize {
        self.digits + self.scribbles
    }

    /// The digit that example `index` shows, or `None` for a scribble.
    pub fn label(&self, index: usize) -> Option<u8> {
        (index < self.digits).then_some((index % 10) as u8)
    }

    pub fn draw(&self, _index: usize, _random: &mut Generator, _image: &mut [f32]) {
        todo!()
    }
}
