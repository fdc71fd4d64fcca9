//! Sorts files by their content as they arrive, and keeps only what a reading may need.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use sdae_dataset::idx::unzipping;

use crate::archive::{self, Source};
use crate::array::{Allowance, Array, Format, Found};
use crate::error::damaged;
use crate::names::{folder_of, is_system_file, mentions, says_labels, says_picture, without_ending};
use crate::pictures::{self, Pictures};
use crate::table::{self, HEAD_BYTES, Layout};
use crate::{Edition, ImportError, ImportOptions, Result, Room, refuse, strays};

pub(crate) const MAX_HELD_FILES: usize = 200;
pub(crate) const MAX_HELD_BYTES: usize = 1_000_000_000;
/// A table of fewer columns may well be about pictures, and not of them.
const LEAST_SURE_WIDTH: usize = 64;

pub(crate) enum Content {
    /// As the file has it, since its rows can be read in several ways.
    Text(Vec<u8>),
    Array(Array),
    /// Why it is not data, to go after its name.
    Stray(String),
    /// It matters only if files of its format turn out to be the data. Tables and archives have none.
    Failed(Option<Format>, ImportError),
}

#[derive(Default)]
pub(crate) struct Files {
    pub options: ImportOptions,
    pub pictures: Pictures,
    contents: Vec<(String, Content)>,
    /// Those with IDX files or tables that are surely of images.
    data_folders: HashSet<String>,
    /// For IDX and for NumPy, of which only one is used.
    rooms: [Room; 2],
    held_files: usize,
    held_bytes: usize,
    /// Arrays or tables were dropped for their number, which does not matter beside pictures.
    pub is_overfull: bool,
    /// How much larger the archives' contents are than they.
    pub growth: u64,
}

impl Files {
    pub fn new(options: ImportOptions, picture_side: Option<usize>) -> Self {
        Self { options, pictures: Pictures::new(picture_side), ..Self::default() }
    }

    /// A folder of IDX files or tables is the data, whatever its subfolders hold.
    fn is_below_data(&self, path: &str) -> bool {
        let folder = folder_of(path);
        folder.match_indices('/').any(|(end, _)| self.data_folders.contains(&folder[..end]))
    }

    pub fn has_sure_data(&self) -> bool {
        !self.data_folders.is_empty()
    }

    pub fn wants(&self, path: &str) -> bool {
        let is_idle = says_picture(path) && (self.pictures.has_failed() || self.has_sure_data());
        !(is_system_file(path) || is_idle || self.is_below_data(path))
    }

    pub fn expect<'a>(&mut self, paths: impl Iterator<Item = &'a str>) {
        self.pictures.expect(paths.filter(|path| says_picture(path) && !is_system_file(path)).count());
    }

    /// By name.
    pub fn contents(&self) -> Vec<(&str, &Content)> {
        let all = self.contents.iter().map(|(path, content)| (path.as_str(), content));
        let mut all: Vec<_> = all.filter(|(path, _)| !self.is_below_data(path)).collect();
        all.sort_by_key(|&(path, _)| path);
        all
    }

    pub fn add(&mut self, path: &str, size: u64, file: &mut dyn Source) {
        let mut file = BufReader::new(file);
        if file.fill_buf().is_ok_and(archive::is_archive) {
            self.add_archive(path, size, file.into_inner(), false);
        } else {
            self.add_plain(path, size, &mut file);
        }
    }

    pub fn add_archive(&mut self, path: &str, size: u64, file: &mut dyn Source, is_inner: bool) {
        if !self.wants(path) {
            return;
        }
        match archive::unpack(self, path, size, file, is_inner) {
            Ok(why) => self.contents.extend(why.map(|why| (path.into(), Content::Stray(why.into())))),
            Err(error) => {
                self.contents.push((format!("{}/", without_ending(path)), Content::Failed(None, error)))
            }
        }
    }

    pub fn add_plain(&mut self, path: &str, size: u64, file: &mut dyn Read) {
        if !self.wants(path) {
            return;
        }
        let mut start = Vec::new();
        let is_readable = file.take(16).read_to_end(&mut start).is_ok();
        let whole = start.chain(file);
        if says_picture(path) || pictures::format_of(&start).is_some() {
            return self.pictures.add(path, size, whole);
        }
        let content = if is_readable { self.sort(path, size, whole) } else { Err(damaged(path)) };
        let content = content.unwrap_or_else(|error| Content::Failed(None, error));
        self.held_files += usize::from(matches!(content, Content::Text(_) | Content::Array(_)));
        self.held_bytes += match &content {
            Content::Text(bytes) => bytes.len(),
            Content::Array(array) => array.size(),
            _ => 0,
        };
        self.contents.push((path.into(), content));
    }

    fn sort(&mut self, path: &str, size: u64, mut file: impl Read) -> Result<Content> {
        // Gzip never makes text much larger, so this holds the head even of a file that is gzipped.
        let mut bytes = Vec::new();
        file.by_ref().take(2 * HEAD_BYTES).read_to_end(&mut bytes).map_err(|_| damaged(path))?;
        let head = table::head(&bytes).map_err(|_| damaged(path))?;
        let format = Format::of(&head);
        let find = |edition| Layout::find(&head, edition).map(|layout| layout.first.1);
        let width =
            format.is_none().then(|| find(Edition::Current).or_else(|| find(Edition::First))).flatten();
        let is_text = !head.is_empty() && !head.contains(&0) && strays::placeholder(&head).is_none();
        let may_label = is_text && (says_labels(path) || mentions(path, &[".csv"]));
        if format.is_none() && width.is_none() && !may_label {
            return Ok(Content::Stray(strays::why_unread(&head)));
        }
        if self.held_files == MAX_HELD_FILES {
            self.is_overfull = true;
            return Ok(Content::Stray("is one too many".into()));
        }
        if format == Some(Format::Idx) || width.is_some_and(|width| width >= LEAST_SURE_WIDTH) {
            self.data_folders.insert(folder_of(path).into());
        }
        let left = MAX_HELD_BYTES.saturating_sub(self.held_bytes);
        if let Some(format) = format {
            let allowance = Allowance { room: &mut self.rooms[format as usize], bytes: left };
            let whole = unzipping(&bytes, bytes.chain(file));
            return Ok(match Array::read(path, format, &head, whole, &self.options, allowance) {
                Ok(Found::Array(array)) => Content::Array(array),
                Ok(Found::Stray(why)) if format == Format::NumPy => Content::Stray(why),
                Ok(Found::Stray(why)) => {
                    Content::Failed(Some(format), ImportError::Refused(format!("{path} {why}")))
                }
                Err(error) => Content::Failed(Some(format), error),
            });
        }
        if size > left as u64 {
            return refuse(format!(
                "{path} passes the limit of 1 GB of arrays and tables in all: gzip it, or use fewer rows"
            ));
        }
        bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
        file.read_to_end(&mut bytes).map_err(|_| damaged(path))?;
        Ok(Content::Text(bytes))
    }
}
