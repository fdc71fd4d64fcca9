//! Pictures, NumPy arrays and zips, written as other programs write them.

use std::io::{Cursor, Write};

use image::{DynamicImage, GrayImage, ImageFormat};
use sdae_readers::{ImportError, Imported};
use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::*;

pub type Files = Vec<(String, Vec<u8>)>;

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (name.into(), bytes.into())
}

pub fn read_files(files: &[(String, Vec<u8>)], given: Value) -> Result<Imported, ImportError> {
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
    read_with(&files, options(given)?)
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn grey(pixels: &[u8]) -> GrayImage {
    let side = pixels.len().isqrt() as u32;
    GrayImage::from_raw(side, side, pixels.into()).unwrap()
}

/// A PNG for each row, in the folder that `folder` gives for its label.
pub fn pngs(rows: &[Row], folder: impl Fn(u8) -> String) -> Files {
    let png = |(index, row): (usize, &Row)| {
        (format!("{}{index}.png", folder(row.0)), encoded(grey(&row.1), ImageFormat::Png))
    };
    rows.iter().enumerate().map(png).collect()
}

pub fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn npy_header(dtype: &str, is_fortran: bool, shape: &[usize]) -> Vec<u8> {
    let shape: String = shape.iter().map(|size| format!("{size}, ")).collect();
    let order = if is_fortran { "True" } else { "False" };
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes()].concat()
}

pub fn npy(dtype: &str, shape: &[usize], values: impl IntoIterator<Item = impl Into<f64>>) -> Vec<u8> {
    let bytes = |value: f64| match dtype {
        "|u1" | "|b1" => vec![value as u8],
        "<u2" => (value as u16).to_le_bytes().into(),
        ">i4" => (value as i32).to_be_bytes().into(),
        "<i8" => (value as i64).to_le_bytes().into(),
        "<f2" => half::f16::from_f64(value).to_le_bytes().into(),
        "<f4" => (value as f32).to_le_bytes().into(),
        _ => value.to_le_bytes().into(),
    };
    npy_header(dtype, false, shape)
        .into_iter()
        .chain(values.into_iter().map(Into::into).flat_map(bytes))
        .collect()
}

pub fn pixels(rows: &[Row]) -> Vec<u8> {
    rows.iter().flat_map(|row| row.1.clone()).collect()
}

pub fn npy_images(rows: &[Row]) -> Vec<u8> {
    npy("|u1", &[rows.len(), rows[0].1.len()], pixels(rows))
}

pub fn npy_labels(rows: &[Row]) -> Vec<u8> {
    npy("<i8", &[rows.len()], rows.iter().map(|row| row.0))
}
