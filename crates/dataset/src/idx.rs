//! MNIST's file format: a type, the dimensions as big-endian integers, then the bytes.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::{Images, MAX_PIXELS};

const UNSIGNED_BYTES: u8 = 0x08;
/// Gzip makes MNIST about five times smaller.
const LIKELY_RATIO: usize = 6;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Why a data file cannot be read, in words for the person who supplied it.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error("the {0} file is not an IDX file of {0}")]
    NotIdx(&'static str),
    #[error("the {0} file is cut short or damaged")]
    Damaged(&'static str),
    #[error("the {0} file claims more than the limit of 200 MB")]
    TooLarge(&'static str),
    #[error("the images are {0} × {1}, and must be square")]
    NotSquare(usize, usize),
    #[error("there are {images} images but {labels} labels")]
    CountsDiffer { images: usize, labels: usize },
}

/// Reads a file of images and a file of their labels. Either may be gzipped, since some servers unzip on the way.
pub fn read_idx(images: &[u8], labels: &[u8]) -> Result<Images, DataError> {
    let ([count, height, width], pixels) = read_array("images", images)?;
    let (_, labels) = read_array::<1>("labels", labels)?;
    if height != width || width == 0 {
        return Err(DataError::NotSquare(width, height));
    }
    if count != labels.len() {
        return Err(DataError::CountsDiffer { images: count, labels: labels.len() });
    }
    Ok(Images { side: width, pixels, labels })
}

fn read_array<const D: usize>(name: &'static str, file: &[u8]) -> Result<([usize; D], Vec<u8>), DataError> {
    let mut magic = [0; 4];
    unzipped(file).read_exact(&mut magic).map_err(|_| DataError::Damaged(name))?;
    if magic != [0, 0, UNSIGNED_BYTES, D as u8] {
        return Err(DataError::NotIdx(name));
    }
    let mut rest = unzipped(file);
    let (_, shape) = header(&mut rest).ok_or(DataError::Damaged(name))?;
    let length = shape.iter().fold(1, |product: usize, &size| product.saturating_mul(size));
    if length > MAX_PIXELS {
        return Err(DataError::TooLarge(name));
    }
    // The header is believed only as far as the file's size makes likely. Asking for one byte more reaches
    // gzip's checksum.
    let mut bytes = Vec::with_capacity(length.min(LIKELY_RATIO.saturating_mul(file.len())) + 1);
    if rest.take(length as u64 + 1).read_to_end(&mut bytes).ok() != Some(length) {
        return Err(DataError::Damaged(name));
    }
    bytes.shrink_to_fit();
    Ok((std::array::from_fn(|axis| shape[axis]), bytes))
}

/// The code of the values' type, and the shape.
pub fn header(file: &mut dyn Read) -> Option<(u8, Vec<usize>)> {
    let mut word = || {
        let mut bytes = [0; 4];
        file.read_exact(&mut bytes).ok().map(|()| bytes)
    };
    let [_, _, kind, rank] = word()?;
    Some((kind, (0..rank).map(|_| Some(u32::from_be_bytes(word()?) as usize)).collect::<Option<_>>()?))
}

pub fn unzipped(file: &[u8]) -> Box<dyn Read + '_> {
    unzipping(file, file)
}

/// `start` tells whether the `whole` file is gzipped.
pub fn unzipping<'a>(start: &[u8], whole: impl Read + 'a) -> Box<dyn Read + 'a> {
    if start.starts_with(&GZIP_MAGIC) { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) }
}
