//! The sizes of a data set.

use crate::data::Dataset;

/// What a plan needs to know about the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DataShape {
    /// For training and validation together.
    pub examples: usize,
    pub width: usize,
    pub classes: usize,
}

impl DataShape {
    pub const MNIST: Self = Self { examples: 60_000, width: 784, classes: 10 };

    pub fn of(images: &Dataset) -> Self {
        Self { examples: images.len(), width: images.width(), classes: class_count(images.labels()) }
    }
}

pub(super) fn class_count(labels: impl Iterator<Item = u8>) -> usize {
    labels.max().map_or(0, |last| usize::from(last) + 1)
}
