//! One PNG or JPEG file, as a grey image the right way up.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::square::to_grey;

const MAX_PIXELS: u64 = 100_000_000;
const MAX_SIDE: u32 = 65_535;

pub(super) enum Fault {
    Broken,
    TooLarge,
}

impl From<ImageError> for Fault {
    fn from(error: ImageError) -> Self {
        if matches!(error, ImageError::Limits(_)) { Self::TooLarge } else { Self::Broken }
    }
}

pub(crate) fn format_of(start: &[u8]) -> Option<ImageFormat> {
    image::guess_format(start).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg))
}

pub(super) fn decode(file: &[u8]) -> Result<GrayImage, Fault> {
    let format = format_of(file).ok_or(Fault::Broken)?;
    let mut decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS || width.max(height) > MAX_SIDE {
        return Err(Fault::TooLarge);
    }
    if width.min(height) == 0 || format == ImageFormat::Jpeg && !is_whole_jpeg(file) {
        return Err(Fault::Broken);
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let grey = match DynamicImage::from_decoder(decoder)? {
        DynamicImage::ImageLuma8(image) => image.into_raw(),
        // Programs often save bytes in 16 bits, unscaled.
        DynamicImage::ImageLuma16(image) if image.iter().all(|&value| value < 256) => {
            image.iter().map(|&value| value as u8).collect()
        }
        DynamicImage::ImageRgb8(image) => to_grey(image.into_raw(), 3),
        other => to_grey(other.into_rgba8().into_raw(), 4),
    };
    let mut image = DynamicImage::from(GrayImage::from_raw(width, height, grey).ok_or(Fault::Broken)?);
    image.apply_orientation(orientation);
    Ok(image.into_luma8())
}

/// The decoder would fill in what is missing with grey. A thumbnail has an end of its own, so the segments before the
/// scan are stepped over.
fn is_whole_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = &file[2..];
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}
