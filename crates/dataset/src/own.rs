//! A user's data set, in an order that depends only on which rows it has.

use std::sync::Arc;

use xxhash_rust::xxh64::{Xxh64, xxh64};

use super::{Dataset, Fingerprint, Images, Ink};

/// Orders the images of a class, and so draws the test split. Changing it changes every fingerprint.
const SEED: u64 = 1;
const TEST_SHARE: f64 = 0.2;
const MOST_HELD_OUT: f64 = 10_000.0;

/// Without labels, there are no class names and every label is 0.
#[derive(Debug)]
pub struct OwnData {
    pub fingerprint: Fingerprint,
    /// A label is a position in this list.
    pub class_names: Vec<String>,
    /// The classes are interleaved, so that any stretch of these is a stratified draw.
    pub train: Dataset,
    pub test: Dataset,
    /// How the images were converted from those in the files. The fingerprint is of the result.
    pub ink: Option<Ink>,
}

/// One image and its class.
pub type Row<'a> = (u8, &'a [u8]);

impl OwnData {
    pub fn arrange(side: usize, class_names: Vec<String>, train: Vec<Row>, test: Vec<Row>) -> Self {
        Self::new(class_names, interleaved(side, &by_class(train)), interleaved(side, &by_class(test)))
    }

    fn new(class_names: Vec<String>, train: Images, test: Images) -> Self {
        let mut hasher = Xxh64::new(SEED);
        let names = class_names.iter().map(String::as_bytes);
        for part in names.chain([&train, &test].into_iter().flat_map(|set| [&set.labels[..], &set.pixels])) {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        let (classes, images) = (class_names.len(), train.labels.len());
        let fingerprint = Fingerprint { side: train.side, classes, images, hash: hasher.digest() };
        Self { fingerprint, class_names, train: train.into(), test: test.into(), ink: None }
    }

    /// The labels and then the pixels of the training images, and the same of the test images.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity((self.train.len() + self.test.len()) * (1 + self.train.width()));
        for set in [&self.train, &self.test] {
            bytes.extend(set.labels());
            (0..set.len()).for_each(|index| bytes.extend_from_slice(set.image(index)));
        }
        bytes
    }

    /// Undoes [`Self::to_bytes`]. `None` unless the result has this fingerprint.
    pub fn from_bytes(fingerprint: Fingerprint, class_names: Vec<String>, bytes: &[u8]) -> Option<Self> {
        let (side, row) = (fingerprint.side, 1 + fingerprint.side.pow(2));
        let (train, test) = bytes.split_at_checked(fingerprint.images.checked_mul(row)?)?;
        let [train, test] = [train, test].map(|bytes| {
            let (labels, pixels) = bytes.split_at(bytes.len() / row);
            Images { side, pixels: pixels.into(), labels: labels.into() }
        });
        Some(Self::new(class_names, train, test)).filter(|own| own.fingerprint == fingerprint)
    }

    /// What a run takes: the training images, which know whose they are and bring the test images along.
    pub fn dataset(self: &Arc<Self>) -> Dataset {
        self.train.clone().belonging_to(self.clone())
    }
}

/// Splits rows into those for training and those for testing.
pub fn hold_out(rows: Vec<Row>) -> (Vec<Row>, Vec<Row>) {
    let share = TEST_SHARE.min(MOST_HELD_OUT / rows.len() as f64);
    let held_out = |size: usize| ((size as f64 * share).round() as usize).max(1).min(size - 1);
    let mut classes = by_class(rows);
    let test =
        classes.iter_mut().flat_map(|class| class.split_off(class.len() - held_out(class.len()))).collect();
    (classes.concat(), test)
}

/// Each class in the order of its images' hashes: a shuffle that does not depend on the order they came in,
/// and that keeps copies of one image together.
fn by_class(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let mut keyed: Vec<_> =
        rows.into_iter().map(|(class, image)| (u64::from(class), xxh64(image, SEED), image)).collect();
    keyed.sort_unstable();
    let classes = keyed.chunk_by(|a, b| a.0 == b.0);
    classes.map(|rows| rows.iter().map(|&(class, _, image)| (class as u8, image)).collect()).collect()
}

/// Spreads each class evenly from the start to the end.
fn interleaved(side: usize, classes: &[Vec<Row>]) -> Images {
    let mut keyed = Vec::new();
    for rows in classes {
        let place = |rank: u64| (rank << 32) / rows.len() as u64;
        keyed.extend((0..).zip(rows).map(|(rank, &(class, image))| (place(rank), u64::from(class), image)));
    }
    keyed.sort_unstable();
    let mut pixels = Vec::with_capacity(keyed.len() * side * side);
    keyed.iter().for_each(|(_, _, image)| pixels.extend_from_slice(image));
    Images { side, pixels, labels: keyed.iter().map(|&(_, class, _)| class as u8).collect() }
}
