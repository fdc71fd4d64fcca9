//! Pictures, each made small as it arrives, so that memory does not depend on the originals' size.

mod decode;

use std::collections::HashMap;
use std::io::Read;

pub(crate) use decode::format_of;
use decode::{Fault, decode};
use sdae_dataset::{MAX_PIXELS, SIDES};

use crate::folders::{self, Filed};
use crate::names::{base_name, natural_key, without_ending};
use crate::table::LabelTable;
use crate::{ImportError, Part, Reading, Result, ask, refuse, scale, square, strays};

const MAX_PICTURES: usize = 100_000;
const MAX_FILE_BYTES: u64 = 200_000_000;
/// MNIST's, which the presets are made for.
const USUAL_SIDE: usize = 28;

#[derive(Default)]
pub(crate) struct Pictures {
    /// Without one, pictures that are all of one allowed size keep it.
    chosen_side: Option<usize>,
    side: usize,
    /// Each path, and its image.
    all: Vec<(String, Vec<u8>)>,
    resized: usize,
    broken: Vec<String>,
    expected: usize,
    /// It matters only if the pictures turn out to be the data.
    failure: Option<ImportError>,
}

impl Pictures {
    pub fn new(chosen_side: Option<usize>) -> Self {
        Self { chosen_side, ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.expected.max(self.all.len() + self.broken.len() + usize::from(self.has_failed()))
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Lets too many be refused before any is decoded.
    pub fn expect(&mut self, more: usize) {
        self.expected += more;
        if self.count() > MAX_PICTURES && !self.has_failed() {
            let why = format!("there are {} pictures, over the limit of {MAX_PICTURES}", self.count());
            self.failure = Some(ImportError::Refused(why));
        }
    }

    pub fn add(&mut self, path: &str, size: u64, file: impl Read) {
        if !self.has_failed() {
            self.failure = self.shrink(path, size, file).err();
            self.expect(0);
        }
    }

    fn shrink(&mut self, path: &str, size: u64, mut file: impl Read) -> Result<()> {
        if size > MAX_FILE_BYTES {
            return refuse(format!("{path} passes the limit of 200 MB for one picture"));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        let image = match file.read_to_end(&mut bytes).map_or(Err(Fault::Broken), |_| decode(&bytes)) {
            Ok(image) => image,
            Err(Fault::TooLarge) => {
                return refuse(format!("{path} claims a size over the limit of 100 megapixels"));
            }
            Err(Fault::Broken) => {
                self.broken.push(path.into());
                return Ok(());
            }
        };
        let (width, height) = (image.width() as usize, image.height() as usize);
        let fits = |side: usize| (self.all.len() + 1) * side * side <= MAX_PIXELS;
        let is_like_the_rest = self.all.is_empty() || (width == self.side && self.resized == 0);
        let can_stay = width == height && SIDES.contains(&width) && is_like_the_rest && fits(width);
        let side = self.chosen_side.unwrap_or(if can_stay { width } else { USUAL_SIDE });
        if !fits(side) {
            let doubt = format!("the pictures pass the limit of 200 MB of pixels at {side} × {side}");
            return ask(doubt, "side", &["28", "40"]);
        }
        if side != self.side {
            self.all.iter_mut().for_each(|(_, pixels)| *pixels = square::fit(pixels, self.side, side));
            (self.side, self.resized) = (side, self.all.len());
        }
        self.resized += usize::from((width, height) != (side, side));
        self.all.push((path.into(), square::fit(&image, width, side)));
        Ok(())
    }

    /// `tables` may list the pictures by name, with their labels.
    pub fn parts(&self, tables: &[LabelTable], reading: &mut Reading) -> Result<Vec<Part>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let mut broken: Vec<&str> = self.broken.iter().map(String::as_str).collect();
        broken.sort_unstable();
        let broken = strays::counted(&broken, "picture that is", "pictures that are")
            .map(|(count, names)| format!("{count} broken, or not PNG or JPEG: {names}"));
        if self.all.is_empty() {
            return refuse(format!("the files are {}", broken.unwrap_or_default()));
        }
        let mut all: Vec<_> = self.all.iter().collect();
        all.sort_by_cached_key(|&(path, pixels)| (natural_key(path), pixels));
        // A zip often lies beside the folder that it was unpacked into.
        all.dedup();

        let (count, side) = (all.len(), self.side);
        reading.notes.push(match self.resized.min(count) {
            0 => format!("{count} pictures of {side} × {side} are read as grey."),
            _ => format!("{count} pictures are made grey, padded to squares, and scaled to {side} × {side}."),
        });
        reading.notes.extend(broken.map(|words| format!("Left out: {words}.")));
        let listed: HashMap<&str, &str> = tables.iter().flat_map(LabelTable::by_name).collect();
        let filed = all.into_iter().map(|(path, pixels)| {
            let keys = [path, base_name(path), without_ending(base_name(path))];
            let mut filed = Filed::under(path.split('/').rev().skip(1), pixels);
            filed.listed = keys.iter().find_map(|key| listed.get(key).copied());
            filed
        });
        let mut parts = folders::group(filed.collect(), side, reading)?;
        for part in &mut parts {
            scale::stretch(&part.file, &mut part.pixels, reading.options)?;
        }
        Ok(parts)
    }
}
