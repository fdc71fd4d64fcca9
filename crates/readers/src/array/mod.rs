//! IDX and NumPy files, which both hold one array: of images, or of labels.

mod header;

use std::io::{self, Read};

pub(crate) use header::Format;
use header::{Element, Fault, Header};
use sdae_dataset::{MAX_CLASSES, MAX_IMAGES, SIDES};

use crate::error::damaged;
use crate::files::MAX_HELD_BYTES;
use crate::labels::{Labels, hot_place};
use crate::names::says_labels;
use crate::part::check_side;
use crate::scale::{self, Range};
use crate::{Edition, ImportOptions, Part, Reading, Result, Room, ask, refuse, square, table};

/// Of one image.
#[derive(Clone, Copy, PartialEq)]
struct Frame {
    height: usize,
    width: usize,
    channels: usize,
    /// Channel after channel, as PyTorch has them.
    is_planar: bool,
}

impl Frame {
    fn of(sizes: &[usize]) -> Option<Self> {
        let (height, width, channels, is_planar) = match *sizes {
            [pixels] if pixels.isqrt().pow(2) == pixels => (pixels.isqrt(), pixels.isqrt(), 1, false),
            [height, width] => (height, width, 1, false),
            [1, height, width] => (height, width, 1, true),
            [height, width, channels @ (1 | 3 | 4)] => (height, width, channels, false),
            [channels @ (3 | 4), height, width] => (height, width, channels, true),
            _ => return None,
        };
        Some(Self { height, width, channels, is_planar }).filter(|_| height.min(width) > 1)
    }

    fn side(self, file: &str, options: &ImportOptions) -> Result<usize> {
        let Self { height, width, .. } = self;
        if options.side.is_none() && (height != width || width > *SIDES.end()) {
            let doubt = format!(
                "{file} has images of {width} × {height}, and they must be square and at most 64 × 64, so they need a new size (the first axis counts the images)"
            );
            return ask(doubt, "side", &["28", "32", "64"]);
        }
        let side = options.side.unwrap_or(width);
        check_side(file, side).map(|()| side)
    }

    fn square(self, image: &[u8], side: usize) -> Vec<u8> {
        let Self { height, width, channels, is_planar } = self;
        let place = |at: usize| if is_planar { at % channels * height * width + at / channels } else { at };
        let interleaved = (0..image.len()).map(|at| image[place(at)]).collect();
        square::fit(&square::to_grey(interleaved, channels), width, side)
    }
}

#[derive(PartialEq)]
pub(crate) struct Array {
    pub format: Format,
    element: Element,
    count: usize,
    /// `None` for labels.
    frame: Option<Frame>,
    /// Item after item.
    bytes: Vec<u8>,
}

/// A NumPy archive holds all sorts, so one that is neither images nor labels is only a stray.
pub(crate) enum Found {
    Array(Array),
    /// Why, to go after its name.
    Stray(String),
}

/// What is left of the limits.
pub(crate) struct Allowance<'a> {
    pub room: &'a mut Room,
    pub bytes: usize,
}

impl Array {
    /// Nothing is read beyond the header unless it is within the limits.
    pub fn read(
        file: &str,
        format: Format,
        head: &[u8],
        mut whole: impl Read,
        options: &ImportOptions,
        allowance: Allowance,
    ) -> Result<Found> {
        let Header { element, shape, is_fortran } = match Header::read(format, head, &mut whole) {
            Ok(header) => header,
            Err(Fault::Foreign(why)) => return Ok(Found::Stray(why)),
            Err(Fault::Damaged) => return Err(damaged(file)),
        };
        let (&claimed, sizes) = shape.split_first().unwrap_or((&0, &[]));
        let frame = Frame::of(sizes).filter(|_| !element.is_text());
        let holds_labels = match *sizes {
            [] | [1] => !shape.is_empty(),
            [2..=MAX_CLASSES] if format == Format::NumPy || !element.is_byte() => {
                !element.is_text() && (frame.is_none() || says_labels(file))
            }
            _ => false,
        };
        let frame = frame.filter(|_| !holds_labels);
        if frame.is_none() && !holds_labels {
            return Ok(Found::Stray(format!(
                "has the shape {shape:?}, which is neither labels nor images, such as [n, 784], [n, 28, 28] or [n, 28, 28, 3]"
            )));
        }
        if let (Format::NumPy, false, &[rows, width]) = (format, holds_labels, &shape[..]) {
            table::doubt_picture(file, rows, width, options.rows)?;
        }
        let things = if holds_labels { "labels" } else { "images" };
        let count = claimed.min(options.limit.unwrap_or(usize::MAX));
        if !(1..=MAX_IMAGES).contains(&count) {
            return refuse(format!("{file} claims {claimed} {things}, and must have from 1 to {MAX_IMAGES}"));
        }
        let item = sizes.iter().fold(element.bytes, |product, &size| product.saturating_mul(size));
        let wanted = item.saturating_mul(if is_fortran { claimed } else { count });
        let too_many = |why| {
            ask(format!("{why}, unless only the first of each file are taken"), "limit", &["1000", "5000"])
        };
        if let Some(frame) = frame
            && let Err(why) = allowance.room.take(file, count, frame.side(file, options)?)
        {
            return too_many(why.to_string());
        }
        if wanted > allowance.bytes {
            return too_many(format!("{file} passes the limit of 1 GB of arrays and tables in all"));
        }

        let mut bytes = Vec::new();
        let mut is_intact = whole.by_ref().take(wanted as u64).read_to_end(&mut bytes).is_ok();
        let mut held = bytes.len();
        if count == claimed {
            // Reading on to the end also reaches a checksum.
            let rest = io::copy(&mut whole.take(MAX_HELD_BYTES as u64), &mut io::sink());
            is_intact &= rest.is_ok();
            held += rest.unwrap_or_default() as usize;
        }
        if held != wanted || !is_intact {
            let problem = if held > wanted { "has a wrong header" } else { "is cut short or damaged" };
            return refuse(format!(
                "{file} {problem}: it holds {} {things}, and claims {claimed}",
                held / item
            ));
        }
        if is_fortran {
            bytes = in_row_order(&bytes, &shape, element.bytes, count * item);
        }
        bytes.shrink_to_fit();
        Ok(Found::Array(Self { format, element, count, frame, bytes }))
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn holds_images(&self) -> bool {
        self.frame.is_some()
    }

    fn numbers<'a>(&self, bytes: &'a [u8]) -> impl Iterator<Item = f64> + use<'a> {
        let element = self.element;
        bytes.chunks_exact(element.bytes).map(move |bytes| element.number(bytes))
    }

    fn pixels(&self, file: &str, reading: &Reading) -> Result<(Vec<u8>, Range)> {
        if self.element.is_byte() {
            let mut pixels = self.bytes.clone();
            let range = match reading.edition {
                Edition::First => Range::up_to(255.0),
                Edition::Current => scale::stretch(file, &mut pixels, reading.options)?,
            };
            return Ok((pixels, range));
        }
        let (mut least, mut peak) = (0.0, 0.0);
        for (at, value) in self.numbers(&self.bytes).enumerate() {
            if !value.is_finite() {
                let image = at * self.element.bytes / (self.size() / self.count) + 1;
                return refuse(format!("{file}, image {image}: {value} is not a pixel value"));
            }
            (least, peak) = (value.min(least), value.max(peak));
        }
        let range = Range::find(file, least, peak, "", reading.options)?;
        Ok((self.numbers(&self.bytes).map(|value| range.byte(value)).collect(), range))
    }

    pub fn images(&self, file: &str, reading: &mut Reading) -> Result<Part> {
        let (frame, count) = (self.frame.expect("it holds images"), self.count);
        let (Frame { height, width, channels, .. }, side) = (frame, frame.side(file, reading.options)?);
        reading.room.take(file, count, side)?;
        let (mut pixels, range) = self.pixels(file, reading)?;
        if (height, width, channels) != (side, side, 1) {
            let images = pixels.chunks_exact(height * width * channels);
            pixels = images.flat_map(|image| frame.square(image, side)).collect();
        }
        let (format, colour) = (self.format.name(), if channels > 1 { ", made grey" } else { "" });
        reading.notes.push(format!(
            "{file}: {format}, {count} images of {width} × {height}{colour}, with pixels {range}."
        ));
        Ok(Part { file: file.into(), side, pixels, labels: None, are_pictures: false })
    }

    /// A row of several is one-hot, or else, as in QMNIST's IDX files, starts with the class.
    pub fn labels(&self, file: &str) -> Result<Labels> {
        let rows = || self.bytes.chunks_exact(self.size() / self.count);
        let is_wide = self.size() > self.count * self.element.bytes;
        let is_one_hot = is_wide && rows().all(|row| hot_place(self.numbers(row)).is_some());
        if is_wide && !is_one_hot && self.format == Format::NumPy {
            return refuse(format!("{file} has several values a row, and they are not one-hot labels"));
        }
        let mut labels = Labels::default();
        for (at, row) in rows().enumerate() {
            let hot = is_one_hot.then(|| hot_place(self.numbers(row))).flatten();
            let label =
                hot.map_or_else(|| self.element.text(&row[..self.element.bytes]), |at| at.to_string());
            if label.is_empty() || label == "NaN" {
                return refuse(format!("{file}: label {} is missing", at + 1));
            }
            labels.push(file, &label)?;
        }
        Ok(labels)
    }
}

/// The first `length` bytes of an array that is stored with its first axis running fastest.
fn in_row_order(bytes: &[u8], shape: &[usize], element: usize, length: usize) -> Vec<u8> {
    let value = |index: usize| {
        let step = |(rest, place), &size: &usize| (rest / size, place * size + rest % size);
        let (_, place) = shape.iter().rfold((index, 0), step);
        &bytes[place * element..][..element]
    };
    (0..length / element).flat_map(value).copied().collect()
}
