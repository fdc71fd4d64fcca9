//! Labels that are a column for each class, at one end of the pixels.

use std::collections::HashSet;
use std::ops::Range;

use sdae_dataset::MAX_CLASSES;

use super::layout::Layout;
use super::records::{Records, number};
use crate::labels::hot_place;

pub(super) fn class_of(row: &Records, columns: &Range<usize>) -> Option<usize> {
    hot_place(columns.clone().map(|index| number(row.raw_cell(index)).unwrap_or(f64::NAN)))
}

impl Layout {
    /// The fewest columns that leave a square image, and have a single 1 in every row.
    pub(super) fn one_hot_columns(&self, file: &str, bytes: &[u8]) -> Option<Range<usize>> {
        let width = self.first.1;
        let counts = (2..width.isqrt() + 1).rev().map(|side| width - side * side);
        let counts = counts.filter(|count| (2..=MAX_CLASSES).contains(count) && 2 * count < width);
        counts.flat_map(|count| [width - count..width, 0..count]).find(|columns| {
            let (Ok(mut rows), mut classes) = (self.records(file, bytes), HashSet::new()) else {
                return false;
            };
            while rows.advance() == Ok(true) {
                // A ragged row is refused by its line later.
                if rows.len == width {
                    let Some(class) = class_of(&rows, columns) else { return false };
                    classes.insert(class);
                }
            }
            2 * classes.len() > columns.len()
        })
    }
}
