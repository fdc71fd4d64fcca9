//! A choice of examples, and the one way to turn them into floats.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ndarray::{Array1, ArrayView1};
use rand::seq::SliceRandom;
use xxhash_rust::xxh64::{Xxh64, xxh64};

use super::Dataset;
use super::random::Generator;
use crate::kernels::{Matrix, reshape, rows_mut, values};

/// A mean is taken over at most this many examples, evenly spread.
const MEAN_EXAMPLES: usize = 10_000;

#[derive(Clone, Debug)]
pub enum Examples {
    /// An input is a pixel divided by `divisor`.
    Pixels { images: Dataset, divisor: f32 },
    /// One point a row. Without labels, all are of class 0.
    Points { points: Arc<Matrix>, labels: Vec<u8> },
}

impl Examples {
    fn hash(&self, index: u32) -> u64 {
        match self {
            Self::Pixels { images, .. } => xxh64(images.image(index as usize), 0),
            Self::Points { .. } => u64::from(index),
        }
    }
}

/// Some of the examples, each with its class.
#[derive(Clone, Debug)]
pub struct Split {
    examples: Examples,
    /// (index among the examples, class)
    members: Vec<(u32, u8)>,
    mean: OnceLock<Array1<f32>>,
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
        Self { examples: examples.clone(), members, mean: OnceLock::new() }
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

    /// Drops the examples of these classes.
    pub fn leaving_out(mut self, classes: &[u8]) -> Self {
        self.members.retain(|(_, class)| !classes.contains(class));
        Self { mean: OnceLock::new(), ..self }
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

    /// Drops every example that is also among `seen`, whatever its class there.
    pub fn without(mut self, seen: &Self) -> Self {
        let seen: HashSet<u64> = seen.members.iter().map(|&(index, _)| seen.examples.hash(index)).collect();
        self.members.retain(|&(index, _)| !seen.contains(&self.examples.hash(index)));
        self
    }

    /// Equal for splits whose first `count` examples are the same.
    pub fn identity(&self, count: usize) -> u32 {
        let mut hasher = Xxh64::new(0);
        self.members
            .iter()
            .take(count)
            .for_each(|&(index, _)| hasher.update(&self.examples.hash(index).to_le_bytes()));
        hasher.digest() as u32
    }

    pub fn mean(&self) -> ArrayView1<'_, f32> {
        let mean = self.mean.get_or_init(|| {
            let members = (0..self.len()).step_by(self.len().div_ceil(MEAN_EXAMPLES));
            let (mut sum, mut row, count) =
                (Array1::zeros(self.width()), vec![0.0; self.width()], members.len());
            for member in members {
                self.write(member, &mut row);
                sum.zip_mut_with(&ArrayView1::from(&row), |sum, &x| *sum += f64::from(x));
            }
            sum.mapv(|sum: f64| (sum / count as f64) as f32)
        });
        mean.view()
    }

    /// Among the first `count` members.
    pub fn commonest_class(&self, count: usize) -> u8 {
        let mut counts = [0_usize; 256];
        self.members.iter().take(count).for_each(|&(_, class)| counts[usize::from(class)] += 1);
        (0..=u8::MAX).max_by_key(|&class| counts[usize::from(class)]).unwrap_or_default()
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
