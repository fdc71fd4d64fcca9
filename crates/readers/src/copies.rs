//! Keeps any image from being both trained and tested on, and any file from counting twice.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh64::Xxh64Builder;

use sdae_dataset::MAX_CLASSES;
use sdae_dataset::Row;

const HASHER: Xxh64Builder = Xxh64Builder::new(0);

/// A file's name, and its rows.
pub(crate) type File<'a> = (&'a str, Vec<Row<'a>>);

/// Leaves out what one file repeats of another on its side.
pub(crate) fn drop_repeats<'a>(train: &mut Vec<File<'a>>, test: &mut Vec<File<'a>>, notes: &mut Vec<String>) {
    drop_repeated_files(test, &[], notes);
    drop_repeated_files(train, test, notes);
    // Files that merely overlap on one side must keep the fingerprint that they have always had.
    if train.len() + test.len() > 2 && share_an_image(train, test) {
        drop_repeated_rows(train, notes);
        drop_repeated_rows(test, notes);
    }
}

fn share_an_image(train: &[File], test: &[File]) -> bool {
    let mut tested = HashSet::with_hasher(HASHER);
    tested.extend(test.iter().flat_map(|file| &file.1).map(|row| row.1));
    train.iter().flat_map(|file| &file.1).any(|row| tested.contains(row.1))
}

fn drop_repeated_rows(files: &mut [File], notes: &mut Vec<String>) {
    let mut earlier = HashSet::with_hasher(HASHER);
    for (name, rows) in files {
        let dropped = rows.extract_if(.., |row| earlier.contains(row)).count();
        if dropped > 0 {
            notes.push(format!("Left out of {name}: {} also in another file.", images_that_are(dropped)));
        }
        earlier.extend(rows.iter().copied());
    }
}

/// Leaves out each of `files` whose rows are all in the others, or in `elsewhere`. One file always stays.
fn drop_repeated_files<'a>(files: &mut Vec<File<'a>>, elsewhere: &[File<'a>], notes: &mut Vec<String>) {
    if files.len() < 2 {
        return;
    }
    let mut counts = HashMap::<Row, u32, _>::with_hasher(HASHER);
    files
        .iter()
        .chain(elsewhere)
        .flat_map(|file| &file.1)
        .for_each(|&row| *counts.entry(row).or_default() += 1);
    // Of a file and its sample, the file stays; of twins, the first.
    let mut smallest_first: Vec<usize> = (0..files.len()).rev().collect();
    smallest_first.sort_by_key(|&index| files[index].1.len());
    let mut left = files.len();
    for index in smallest_first {
        let (name, rows) = &mut files[index];
        rows.iter().for_each(|&row| *counts.entry(row).or_default() -= 1);
        if left > 1 && rows.iter().all(|row| counts[row] > 0) {
            notes.push(format!("Left out: {name}, whose {} images are all in other files.", rows.len()));
            (*rows, left) = (Vec::new(), left - 1);
        }
        rows.iter().for_each(|&row| *counts.entry(row).or_default() += 1);
    }
    files.retain(|(_, rows)| !rows.is_empty());
}

/// Settles each image that is on both sides, under whatever labels. It stays a test image, unless training
/// cannot spare it. Returns the rows that were taken from the test set.
pub(crate) fn separate<'a>(
    train: &mut Vec<Row<'a>>,
    test: &mut Vec<Row<'a>>,
    notes: &mut Vec<String>,
) -> Vec<Row<'a>> {
    let mut tested = HashSet::with_hasher(HASHER);
    tested.extend(test.iter().map(|row| row.1));
    let mut unshared = [0; MAX_CLASSES];
    train.iter().filter(|row| !tested.contains(row.1)).for_each(|row| unshared[usize::from(row.0)] += 1);
    let is_starved = unshared.iter().sum::<usize>() < (train.len() / 10).max(2);
    for (_, image) in train.iter().filter(|row| is_starved || unshared[usize::from(row.0)] == 0) {
        tested.remove(image);
    }
    let dropped = train.extract_if(.., |row| tested.contains(row.1)).count();
    if dropped > 0 {
        notes.push(format!("Left out of training: {} also in the test set.", images_that_are(dropped)));
    }
    test.extract_if(.., |row| !tested.contains(row.1)).collect()
}

pub(crate) fn images_that_are(count: usize) -> String {
    if count == 1 { "1 image that is".into() } else { format!("{count} images that are") }
}
