//! MNIST's file format: a type, the dimensions as big-endian integers, then the bytes.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::Images;

const MAX_BYTES: u64 = 200_000_000;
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
    let mut reader: Box<dyn Read> =
        if file.starts_with(&GZIP_MAGIC) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut word = || {
        let mut bytes = [0; 4];
        reader
            .read_exact(&mut bytes)
            .map(|()| u32::from_be_bytes(bytes))
            .map_err(|_| DataError::Damaged(name))
    };
    if word()? != 0x800 + D as u32 {
        return Err(DataError::NotIdx(name));
    }
    let mut dimensions = [0; D];
    for dimension in &mut dimensions {
        *dimension = word()? as usize;
    }
    let length = dimensions.iter().fold(1_u64, |product, &size| product.saturating_mul(size as u64));
    if length > MAX_BYTES {
        return Err(DataError::TooLarge(name));
    }
    // Memory grows with what is really there, not with what the header claims. Asking for one byte more
    // reaches gzip's checksum.
    let mut bytes = Vec::new();
    match reader.take(length + 1).read_to_end(&mut bytes) {
        Ok(read) if read as u64 == length => {
            bytes.shrink_to_fit();
            Ok((dimensions, bytes))
        }
        _ => Err(DataError::Damaged(name)),
    }
}
