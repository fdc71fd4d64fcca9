//! Training examples drawn by a simulated pen.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::scribbles::scribble;
use super::{Drawing, Stroke, hand, templates};
use crate::data::random::Generator;

/// How many generated examples join each epoch.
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
}

/// A visitor's drawing, with the class that it should have been given.
#[derive(Debug)]
pub struct Correction {
    outline: Vec<Stroke>,
    class: u8,
}

impl Correction {
    /// `None` for a blank drawing.
    pub fn new(drawing: &Drawing, class: u8) -> Option<Self> {
        Some(Self { outline: drawing.outline()?, class })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Corrections {
    pub taught: Arc<[Correction]>,
    /// How many examples they make between them in each epoch.
    pub copies: usize,
}

/// All that the pen adds to an epoch: digits, then scribbles, then corrections.
#[derive(Clone)]
pub struct Generated {
    pub pen: PenData,
    pub corrections: Corrections,
}

impl Generated {
    pub fn count(&self) -> usize {
        self.pen.count() + self.corrections.copies
    }

    fn correction(&self, index: usize) -> Option<&Correction> {
        let taught = &self.corrections.taught;
        index.checked_sub(self.pen.count()).map(|copy| &taught[copy % taught.len()])
    }

    /// The class that example `index` shows, or `None` for a scribble.
    pub fn label(&self, index: usize) -> Option<u8> {
        let digit = (index < self.pen.digits).then_some((index % 10) as u8);
        self.correction(index).map(|correction| correction.class).or(digit)
    }

    /// Fills `image` with ink from 0 to 1.
    pub fn draw(&self, index: usize, random: &mut Generator, image: &mut [f32]) {
        let strokes = match (self.correction(index), self.label(index)) {
            (Some(correction), _) => correction.outline.clone(),
            (None, None) => scribble(random),
            (None, digit) => templates::write(digit, random),
        };
        hand::render(strokes, random, image);
    }
}
