//! Reads a user's files, whatever their names and order, into one data set. See `docs/data.md`.

mod columns;
mod copies;
mod idx_files;
mod labels;
mod layout;
mod options;
mod paper;
mod records;
mod rows;
mod scale;
mod sets;
mod sides;
mod table;

use serde::Serialize;
use tsify::Tsify;

use super::{Fingerprint, Images, MAX_IMAGES, MAX_PIXELS, OwnData, SIDES, idx};
use labels::Labels;
pub use options::{ImportOptions, InkOption, RowsOption};
pub use paper::Conversion;

const MAX_FILES: usize = 200;
const MAX_FILE_BYTES: usize = 1_000_000_000;
const FIRST_RELEASE_NOTE: &str = "The files are read as release 0.1.0 read them, since the run was made on that reading. A new run reads them differently, and its score is the one to trust.";

/// Whose rules the files are read by.
#[derive(Clone, Copy, PartialEq)]
enum Edition {
    /// The first release's, faults and all: runs that were made by it name the data that they give.
    First,
    Current,
}

/// One of the [`ImportOptions`], and the values of it that would settle a doubt.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Question {
    pub doubt: String,
    pub option: &'static str,
    pub choices: Vec<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("{0}")]
    Refused(String),
    #[error("{}: set the option {} to {}", .0.doubt, .0.option, .0.choices.join(" or "))]
    Ambiguous(Question),
}

type Result<T> = std::result::Result<T, ImportError>;

fn refuse<T>(why: String) -> Result<T> {
    Err(ImportError::Refused(why))
}

fn ask<T>(doubt: String, option: &'static str, choices: &[&str]) -> Result<T> {
    let choices = choices.iter().map(|&choice| choice.into()).collect();
    Err(ImportError::Ambiguous(Question { doubt, option, choices }))
}

/// The images of one file, in its order.
#[derive(PartialEq)]
struct Part {
    file: String,
    side: usize,
    pixels: Vec<u8>,
    labels: Option<Labels>,
}

impl Part {
    fn len(&self) -> usize {
        self.pixels.len() / self.side.pow(2)
    }

    fn images(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.chunks_exact(self.side.pow(2))
    }

    fn images_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        self.pixels.chunks_exact_mut(self.side.pow(2))
    }

    fn transpose(&mut self) {
        let side = self.side;
        for image in self.images_mut() {
            (0..side).for_each(|y| (0..y).for_each(|x| image.swap(y * side + x, x * side + y)));
        }
    }
}

/// How many more pixels and images may be read.
struct Room {
    pixels: usize,
    images: usize,
}

impl Room {
    fn take(&mut self, file: &str, images: usize, side: usize) -> Result<()> {
        let pixels = images.saturating_mul(side * side);
        if pixels > self.pixels || images > self.images {
            return refuse(format!(
                "{file} passes the limit of 200 MB of pixels or {MAX_IMAGES} images in all"
            ));
        }
        (self.pixels, self.images) = (self.pixels - pixels, self.images - images);
        Ok(())
    }
}

fn check_side(file: &str, side: usize) -> Result<()> {
    if !SIDES.contains(&side) {
        return refuse(format!(
            "{file} has images of {side} × {side}, and they must be from 2 × 2 to 64 × 64"
        ));
    }
    Ok(())
}

#[derive(Debug)]
pub struct Imported {
    pub data: OwnData,
    /// The first few training images, in the order of their file.
    pub first: Images,
    /// How the files were read, a sentence each.
    pub notes: Vec<String>,
}

/// Images with no labels and no split.
#[derive(Debug)]
pub struct Whole {
    pub side: usize,
    pub pixels: Vec<u8>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Importer {
    files: Vec<(String, Vec<u8>)>,
}

impl Importer {
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        if self.files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() + bytes.len() > MAX_FILE_BYTES {
            return refuse(format!(
                "{name} passes the limit of 1 GB of files in all: gzip it, or use fewer rows"
            ));
        }
        if self.files.len() == MAX_FILES {
            return refuse(format!(
                "there are more than {MAX_FILES} files: give IDX or CSV files, not pictures"
            ));
        }
        let place = self.files.partition_point(|(other, _)| other.as_str() <= name);
        self.files.insert(place, (name.into(), bytes));
        Ok(())
    }

    pub fn read(&self, options: &ImportOptions) -> Result<Imported> {
        self.read_by(Edition::Current, options)
    }

    /// As [`Self::read`], unless only the first release's reading has the `wanted` fingerprint.
    pub fn read_for(&self, options: &ImportOptions, wanted: Fingerprint) -> Result<Imported> {
        let is_wanted = |found: &Imported| found.data.fingerprint == wanted;
        // A reading that is not wanted is dropped, and made again if need be, so that only one is in memory.
        let found = self.read(options).ok().filter(is_wanted);
        found
            .or_else(|| self.read_as_first_release(options).filter(is_wanted))
            .map_or_else(|| self.read(options), Ok)
    }

    /// Only for going on with something that the first release made.
    pub fn read_as_first_release(&self, options: &ImportOptions) -> Option<Imported> {
        if options.need_current_edition() {
            return None;
        }
        let mut found = self.read_by(Edition::First, options).ok()?;
        found.notes.insert(0, FIRST_RELEASE_NOTE.into());
        Some(found)
    }

    /// Every image, for a model to be given: file after file by name, and each file in its own order.
    pub fn read_whole(&self, options: &ImportOptions, wanted: Conversion) -> Result<Whole> {
        if options.test.is_some() {
            return refuse("the option test does not fit: the images are taken whole".into());
        }
        let (mut parts, mut notes) = self.parts(Edition::Current, options)?;
        parts.sort_by(|a, b| a.file.cmp(&b.file));
        let side = sets::common_side(&parts)?;
        paper::convert_for_model(&mut parts, options.ink, wanted, &mut notes);
        Ok(Whole { side, pixels: parts.into_iter().flat_map(|part| part.pixels).collect(), notes })
    }

    fn read_by(&self, edition: Edition, options: &ImportOptions) -> Result<Imported> {
        let (parts, notes) = self.parts(edition, options)?;
        sets::combine(parts, options, edition, notes)
    }

    /// At least one, and notes on how they were read.
    fn parts(&self, edition: Edition, options: &ImportOptions) -> Result<(Vec<Part>, Vec<String>)> {
        if let Some(white) = options.white.filter(|white| !(white.is_finite() && *white > 0.0)) {
            return refuse(format!("the option white must be a number above 0, not {white}"));
        }
        let mut room = Room { pixels: MAX_PIXELS, images: MAX_IMAGES };
        let (mut arrays, mut parts) = (idx_files::Arrays::default(), Vec::new());
        let (mut notes, mut strays, mut unread_labels) = (Vec::new(), Vec::new(), None);
        for (name, bytes) in &self.files {
            let Ok(head) = records::head(bytes) else {
                return refuse(format!("{name} is cut short or damaged"));
            };
            if idx::is_idx(&head) {
                arrays.add(name, bytes, &mut room, &mut notes)?;
            } else if let Some(layout) = layout::Layout::find(&head, edition) {
                parts.push(layout.read(name, bytes, options, &mut room, &mut notes)?);
            } else {
                let why = format!("{name} {}", why_unread(&head));
                // Going on without a file that was meant as data would lose labels or test images.
                let is_meant = |mark| name.to_lowercase().contains(mark);
                let is_split = ["train", "test"].into_iter().any(is_meant) && is_meant(".csv");
                if (is_split || ["idx1", "idx3", "ubyte"].into_iter().any(is_meant)) && !name.starts_with('.')
                {
                    return refuse(why);
                }
                unread_labels =
                    unread_labels.or(["label", "target"].into_iter().any(is_meant).then_some(name));
                strays.push(why);
            }
        }
        let tables = parts.len();
        parts.extend(arrays.paired(options, edition, &mut notes)?);
        if parts.is_empty() {
            strays.truncate(3);
            return refuse(if strays.is_empty() { "there are no files".into() } else { strays.join("; ") });
        }
        notes.extend(strays.iter().map(|why| format!("Left out: {why}.")));
        if edition == Edition::Current {
            let lacks_labels = options.label.is_none() && parts.iter().all(|part| part.labels.is_none());
            if let Some(file) = unread_labels.filter(|_| lacks_labels) {
                let doubt = format!(
                    "{file} seems to hold labels, which are only read from the images' own rows or from IDX. Put them there, or go without"
                );
                return ask(doubt, "label", &["none"]);
            }
            refuse_idle_options(&parts[..tables], options)?;
            parts[..tables]
                .iter_mut()
                .try_for_each(|part| rows::settle_colour(part, options.rows, &mut notes))?;
        }
        if options.transpose {
            parts.iter_mut().for_each(Part::transpose);
            notes.push("Every image is transposed.".into());
        } else if parts.iter().any(|part| part.file.to_lowercase().contains("emnist")) {
            notes.push("EMNIST stores its images transposed: the option transpose sets them upright.".into());
        }
        Ok((parts, notes))
    }
}

fn refuse_idle_options(tables: &[Part], options: &ImportOptions) -> Result<()> {
    let label = options.label.as_deref().filter(|&label| label != "none");
    let (option, why) = match tables.first() {
        None if label.is_some() => ("label", "it names a column, and no file is a CSV".into()),
        None if options.rows == Some(RowsOption::Rgba) => ("rows", "no file is a CSV".into()),
        Some(Part { file, side, .. })
            if label.is_some() && tables.iter().all(|part| part.labels.is_none()) =>
        {
            ("label", format!("{file} has no column beside its images of {side} × {side}"))
        }
        _ => return Ok(()),
    };
    refuse(format!("the option {option} does not fit these files: {why}"))
}

fn why_unread(head: &[u8]) -> &'static str {
    match head {
        [] => "is empty",
        [b'P', b'K', 3, 4, ..] => "is a zip archive or a workbook: unpack it, or save it as CSV",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "is UTF-16 text: save it as CSV in UTF-8",
        _ => {
            "is neither an IDX file nor a CSV with a row of pixel values for each image, and any label in the same row"
        }
    }
}
