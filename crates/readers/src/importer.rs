//! Takes files one at a time, and gives the data set in them.

use std::io::{Cursor, Read, Seek};

use sdae_dataset::{Fingerprint, Images, OwnData};

use crate::files::Files;
use crate::paper::{self, Conversion};
use crate::{Edition, ImportOptions, Reading, Result, refuse, sets};

const FIRST_RELEASE_NOTE: &str = "The files are read as release 0.1.0 read them, since the run was made on that reading. A new run reads them differently, and its score is the one to trust.";

#[derive(Debug)]
pub struct Imported {
    pub data: OwnData,
    /// A few training images: the first of their file, unless that is sorted by class.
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
pub struct Importer(Files);

impl Importer {
    /// Pictures are scaled to `picture_side`, unless the options give another.
    pub fn new(options: ImportOptions, picture_side: Option<usize>) -> Result<Self> {
        options.check()?;
        let side = options.side.or(picture_side);
        Ok(Self(Files::new(options, side)))
    }

    /// Tells it what is coming, so that too many pictures are refused before any is read.
    pub fn expect<'a>(&mut self, paths: impl Iterator<Item = &'a str>) {
        self.0.expect(paths);
    }

    /// False if adding this file would change nothing.
    pub fn wants(&self, path: &str) -> bool {
        self.0.wants(path)
    }

    /// Any file, in any order. What is wrong with it is told when the files are read.
    pub fn add_from(&mut self, path: &str, size: u64, mut file: impl Read + Seek) {
        self.0.add(path, size, &mut file);
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.add_from(path, bytes.len() as u64, Cursor::new(bytes));
    }

    pub fn read(&self) -> Result<Imported> {
        self.read_by(Edition::Current)
    }

    /// As [`Self::read`], unless only the first release's reading has the `wanted` fingerprint.
    pub fn read_for(&self, wanted: Fingerprint) -> Result<Imported> {
        let is_wanted = |found: &Imported| found.data.fingerprint == wanted;
        // A reading that is not wanted is dropped, and made again if need be, so that only one is in memory.
        let found = self.read().ok().filter(is_wanted);
        found.or_else(|| self.read_as_first_release().filter(is_wanted)).map_or_else(|| self.read(), Ok)
    }

    /// Only for going on with something that the first release made.
    pub fn read_as_first_release(&self) -> Option<Imported> {
        if self.0.options.need_current_edition() {
            return None;
        }
        let mut found = self.read_by(Edition::First).ok()?;
        found.notes.insert(0, FIRST_RELEASE_NOTE.into());
        Some(found)
    }

    /// Every image, for a model to be given: file after file by name, and each file in its own order.
    pub fn read_whole(&self, wanted: Conversion) -> Result<Whole> {
        let options = &self.0.options;
        if options.test.is_some() {
            return refuse("the option test does not fit: the images are taken whole".into());
        }
        let mut reading = Reading::new(options, Edition::Current, false);
        let (mut parts, mut notes) = (reading.parts(&self.0)?, reading.notes);
        parts.sort_by(|a, b| a.file.cmp(&b.file));
        let side = sets::common_side(&parts)?;
        paper::convert_for_model(&mut parts, options.ink, wanted, &mut notes);
        Ok(Whole { side, pixels: parts.into_iter().flat_map(|part| part.pixels).collect(), notes })
    }

    fn read_by(&self, edition: Edition) -> Result<Imported> {
        let mut reading = Reading::new(&self.0.options, edition, true);
        sets::combine(reading.parts(&self.0)?, reading.options, edition, reading.notes)
    }
}
