//! Divides the images between training and testing, and says how.

use std::collections::HashSet;

use crate::copies::{self, File};
use crate::{Edition, Result, refuse};
use sdae_dataset::{Row, hold_out};

pub(crate) const PREVIEW: usize = 24;

pub(crate) struct Sides<'a> {
    /// For the preview, in the order of their file. `None` if they are sorted by class, and would show only one.
    pub first: Option<Vec<Row<'a>>>,
    pub train: Vec<Row<'a>>,
    pub test: Vec<Row<'a>>,
}

/// Holds test images out if no file gives any that are not trained on.
pub(crate) fn divide<'a>(
    train: Vec<File<'a>>,
    test: Vec<File<'a>>,
    has_labels: bool,
    edition: Edition,
    notes: &mut Vec<String>,
) -> Result<Sides<'a>> {
    let separate = |train: &mut _, test: &mut _, notes: &mut _| match edition {
        Edition::First => Vec::new(),
        Edition::Current => copies::separate(train, test, notes),
    };
    let [(train_files, mut train), (test_files, mut test)] = [train, test].map(|files| {
        let (names, rows): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        (names.join(", "), rows.concat())
    });
    let needed = separate(&mut train, &mut test, notes).len();
    if needed > 0 {
        let images = copies::images_that_are(needed);
        notes.push(format!(
            "Left out of {test_files}: {images} also in the training set, which has too few others."
        ));
    }
    let stretches: Vec<u8> = train.chunk_by(|a, b| a.0 == b.0).map(|rows| rows[0].0).collect();
    let is_sorted = stretches.len() > 1 && stretches.iter().collect::<HashSet<_>>().len() == stretches.len();
    let first = (!is_sorted).then(|| train[..PREVIEW.min(train.len())].to_vec());
    let is_held_out = test.is_empty();
    if is_held_out {
        (train, test) = hold_out(train);
    }
    if train.len() < 2 || test.is_empty() {
        return refuse("there are too few images of each class to train on some and test on others".into());
    }
    if !is_held_out {
        notes.push(format!("Training on {train_files}, and testing on {test_files}."));
        return Ok(Sides { first, train, test });
    }
    let needed = separate(&mut train, &mut test, notes);
    let evenly = if has_labels && needed.is_empty() { ", the same share of each class" } else { "" };
    train.extend(needed);
    notes.push(if test.is_empty() {
        let differing = train.iter().map(|row| row.1).collect::<HashSet<_>>().len();
        format!(
            "The {} images are copies of only {differing}, so none can be held out: there is no test set, and no score.",
            train.len()
        )
    } else {
        format!("There is no test set, so {} images are held out as one{evenly}.", test.len())
    });
    Ok(Sides { first, train, test })
}
