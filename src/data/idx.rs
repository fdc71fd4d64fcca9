//! MNIST's file format: a type, the dimensions as big-endian integers, then the bytes.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::{Images, MAX_PIXELS};

pub(super) const UNSIGNED_BYTES: u8 = 0x08;
/// Gzip makes MNIST about five times smaller.
const LIKELY_RATIO: u64 = 6;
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
    let array = Array::open(file).ok_or(DataError::Damaged(name))?;
    if array.length() > MAX_PIXELS as u64 {
        return Err(DataError::TooLarge(name));
    }
    Ok((std::array::from_fn(|axis| array.dimensions[axis]), array.values().ok_or(DataError::Damaged(name))?))
}

pub(super) fn unzipped(file: &[u8]) -> Box<dyn Read + '_> {
    if file.starts_with(&GZIP_MAGIC) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) }
}

pub(super) fn is_idx(head: &[u8]) -> bool {
    matches!(head, [0, 0, 0x08..=0x0e, 1..=4, ..])
}

/// A file whose header has been read.
pub(super) struct Array<'a> {
    pub kind: u8,
    pub dimensions: Vec<usize>,
    rest: Box<dyn Read + 'a>,
    file_bytes: usize,
}

impl<'a> Array<'a> {
    pub fn open(file: &'a [u8]) -> Option<Self> {
        let mut rest = unzipped(file);
        let mut word = || {
            let mut bytes = [0; 4];
            rest.read_exact(&mut bytes).ok().map(|()| bytes)
        };
        let [_, _, kind, rank] = word()?;
        let dimensions =
            (0..rank).map(|_| Some(u32::from_be_bytes(word()?) as usize)).collect::<Option<_>>()?;
        Some(Self { kind, dimensions, rest, file_bytes: file.len() })
    }

    fn length(&self) -> u64 {
        self.dimensions.iter().fold(1, |product, &size| product.saturating_mul(size as u64))
    }

    /// `None` unless there are exactly as many bytes as the header says.
    pub fn values(self) -> Option<Vec<u8>> {
        // The header is believed only as far as the file's size makes likely. Asking for one byte more reaches
        // gzip's checksum.
        let length = self.length();
        let mut bytes = Vec::with_capacity(
            length.min(LIKELY_RATIO * self.file_bytes as u64).min(MAX_PIXELS as u64) as usize + 1,
        );
        let read = self.rest.take(length.saturating_add(1)).read_to_end(&mut bytes).ok()?;
        bytes.shrink_to_fit();
        (read as u64 == length).then_some(bytes)
    }
}
