//! Pictures, each made small as it arrives, so that memory does not depend on the originals' size.

mod decode;
mod light;
mod listing;

use std::io::Read;

pub(crate) use decode::format_of;
use decode::{Fault, decode};
use listing::Listing;
use sdae_dataset::{MAX_PIXELS, SIDES};

use crate::folders::{self, Filed};
use crate::names::{Split, folder_of, natural_key};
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
        let mut image = match file.read_to_end(&mut bytes).map_or(Err(Fault::Broken), |_| decode(&bytes)) {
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
        light::level(&mut image, width);
        self.all.push((path.into(), square::fit(&image, width, side)));
        Ok(())
    }

    pub fn has_any_in(&self, folder: &str) -> bool {
        self.all.iter().any(|(path, _)| folder_of(path) == folder)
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
        let listing = Listing::new(tables);
        let rows = all.iter().map(|(path, _)| listing.row_of(path)).collect::<Result<Vec<_>>>()?;
        // Tables give the split only where folders do not, and they give one for every picture.
        let splits: Option<Vec<Split>> = rows.iter().map(|row| (*row)?.split).collect();
        let filed_split = |path: &str| folder_of(path).split('/').filter_map(Split::named).next_back();
        let are_filed = all.iter().any(|(path, _)| filed_split(path) != filed_split(&all[0].0));
        let splits = splits.filter(|splits| !are_filed && splits.iter().any(|split| *split != splits[0]));
        let filed = all.iter().zip(&rows).enumerate().map(|(index, ((path, pixels), row))| {
            let split = splits.as_ref().map(|splits| splits[index].folder());
            let mut filed = Filed::under(split.into_iter().chain(path.split('/').rev().skip(1)), pixels);
            filed.listed = row.map(|row| (row.table, row.label));
            filed
        });
        let mut parts = folders::group(filed.collect(), side, reading)?;
        for part in &mut parts {
            part.are_pictures = true;
            scale::stretch(&part.file, &mut part.pixels, reading.options)?;
        }
        Ok(parts)
    }
}
