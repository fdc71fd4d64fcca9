//! Small data sets, and the ways to write them down.

use std::io::Write;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use sdae::data::random::Generator;
use sdae::data::{Dataset, OwnData};
use sdae_readers::{ImportError, ImportOptions, Imported, Importer};
use serde_json::Value;

pub type Row = (u8, Vec<u8>);

/// Each class inks its own pixels more often. As in MNIST, the corners are blank.
pub fn rows(count: usize, side: usize, classes: usize, seed: u64) -> Vec<Row> {
    let (mut random, last) = (Generator::seed_from_u64(seed), side * side - 1);
    let row = |class: usize| {
        let pixel = |at: usize| match at {
            1 => 255,
            _ if at == 0 || at == last => 0,
            _ if random.random_bool(if at % classes == class { 0.9 } else { 0.2 }) => {
                random.random_range(100..=255)
            }
            _ => 0,
        };
        (class as u8, (0..=last).map(pixel).collect())
    };
    (0..count).map(|index| index % classes).map(row).collect()
}

pub fn idx(dimensions: &[usize], values: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let sizes = dimensions.iter().flat_map(|&size| (size as u32).to_be_bytes());
    [0, 0, 8, dimensions.len() as u8].into_iter().chain(sizes).chain(values).collect()
}

pub fn idx_images(rows: &[Row]) -> Vec<u8> {
    let side = rows[0].1.len().isqrt();
    idx(&[rows.len(), side, side], rows.iter().flat_map(|row| row.1.clone()))
}

pub fn idx_labels(rows: &[Row]) -> Vec<u8> {
    idx(&[rows.len()], rows.iter().map(|row| row.0))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A line for each row, from its number, its label and its pixels with commas between them.
pub fn csv(rows: &[Row], line: impl Fn(usize, u8, String) -> String) -> String {
    let pixels = |row: &Row| row.1.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    rows.iter().enumerate().map(|(index, row)| line(index, row.0, pixels(row)) + "\n").collect()
}

pub fn label_first(rows: &[Row]) -> String {
    csv(rows, |_, label, pixels| format!("{label},{pixels}"))
}

pub fn options(object: Value) -> Result<ImportOptions, ImportError> {
    ImportOptions::from_entries(object.as_object().unwrap().clone().into_iter().collect())
}

pub fn importer(
    files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
    options: ImportOptions,
) -> Result<Importer, ImportError> {
    let mut importer = Importer::new(options, None)?;
    files.iter().for_each(|(name, bytes)| importer.add(name.as_ref(), bytes.as_ref()));
    Ok(importer)
}

pub fn read_with(files: &[(&str, &[u8])], options: ImportOptions) -> Result<Imported, ImportError> {
    importer(files, options)?.read()
}

pub fn read(files: &[(&str, &[u8])]) -> Result<Imported, ImportError> {
    read_with(files, ImportOptions::default())
}

pub fn own(rows: &[Row]) -> Arc<OwnData> {
    Arc::new(read(&[("images", &idx_images(rows)), ("labels", &idx_labels(rows))]).unwrap().data)
}

pub fn rows_of(set: &Dataset) -> Vec<Row> {
    set.labels().enumerate().map(|(index, label)| (label, set.image(index).into())).collect()
}

pub fn sorted(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort();
    rows
}

#[track_caller]
pub fn assert_refused<T, E: ToString>(result: Result<T, E>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("accepted, and should say: {words}")).to_string();
    assert!(message.contains(words), "\"{message}\" lacks \"{words}\"");
}

#[track_caller]
pub fn assert_noted(found: &Imported, words: &str) {
    assert!(found.notes.iter().any(|note| note.contains(words)), "{:?} lack \"{words}\"", found.notes);
}
