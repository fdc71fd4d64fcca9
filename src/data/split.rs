//! A choice of examples, and the one way to turn them into floats.

use std::ops::Range;
use std::sync::Arc;

use rand::seq::SliceRandom;

use super::Dataset;
use super::random::Generator;
use crate::kernels::{Matrix, reshape, rows_mut, values};

#[derive(Clone, Debug)]
pub enum Examples {
    /// An input is a pixel divided by `divisor`.
    Pixels { images: Dataset, divisor: f32 },
    /// One point a row. Without labels, all are of class 0.
    Points { points: Arc<Matrix>, labels: Vec<u8> },
}

/// Some of the examples, each with its class.
#[derive(Clone, Debug)]
pub struct Split {
    examples: Examples,
    /// (index among the examples, class)
    members: Vec<(u32, u8)>,
}

impl Split {
    /// The examples in `range`, as far as there are any.
    pub fn new(examples: &Examples, range: Range<usize>) -> Self {
        let labels: Vec<u8> = match examples {
            Examples::Pixels { images, .. } => images.labels().collect(),
            Examples::Points { points, labels } if labels.is_empty() => vec![0; points.nrows()],
            Examples::Points { labels, .. } => labels.clone(),
        };
        let members = (0..).zip(labels).take(range.end).skip(range.start).collect();
        Self { examples: examples.clone(), members }
    }

    /// Keeps the examples with one of these labels. A class is then a position in the list.
    pub fn of_classes(mut self, labels: Option<&[u8]>) -> Self {
        if let Some(labels) = labels {
            let class_of = |label| labels.iter().position(|&wanted| wanted == label);
            self.members
                .retain_mut(|(_, label)| class_of(*label).map(|class| *label = class as u8).is_some());
        }
        self
    }

    /// Keeps `count` examples, drawn from each class in turn until that class runs out.
    pub fn balanced(mut self, count: usize, random: &mut Generator) -> Self {
        self.members.shuffle(random);
        let mut drawn = [0_u32; 256];
        let mut by_turn: Vec<_> = (self.members.iter())
            .map(|&(index, class)| {
                drawn[usize::from(class)] += 1;
                (drawn[usize::from(class)], class, index)
            })
            .collect();
        by_turn.sort_unstable();
        self.members = by_turn.into_iter().take(count).map(|(_, class, index)| (index, class)).collect();
        self.members.sort_unstable();
        self
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Inputs in an example.
    pub fn width(&self) -> usize {
        match &self.examples {
            Examples::Pixels { images, .. } => images.width(),
            Examples::Points { points, .. } => points.ncols(),
        }
    }

    pub fn class(&self, member: usize) -> u8 {
        self.members[member].1
    }

    pub fn write(&self, member: usize, row: &mut [f32]) {
        let index = self.members[member].0 as usize;
        match &self.examples {
            Examples::Pixels { images, divisor } => {
                row.iter_mut().zip(images.image(index)).for_each(|(x, &byte)| *x = f32::from(byte) / divisor);
            }
            Examples::Points { points, .. } => {
                row.copy_from_slice(&values(points.view())[index * row.len()..][..row.len()]);
            }
        }
    }

    /// Fills `out` with these members, one a row.
    pub fn read_into(&self, members: impl ExactSizeIterator<Item = usize>, out: &mut Matrix) {
        reshape(out, (members.len(), self.width()));
        members.zip(rows_mut(out)).for_each(|(member, row)| self.write(member, row));
    }

    /// The first `count` members, or all of them if there are fewer.
    pub fn first(&self, count: usize) -> Matrix {
        let mut rows = Matrix::default((0, 0));
        self.read_into(0..count.min(self.len()), &mut rows);
        rows
    }
}
