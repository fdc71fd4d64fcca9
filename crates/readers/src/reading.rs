//! One pass over the files: decides which of them are the data, and makes parts of those.

use crate::array::{Array, Format};
use crate::error::damaged;
use crate::files::{Content, Files, MAX_HELD_FILES};
use crate::names::{base_name, folder_of, mentions, says_labels, says_picture};
use crate::pairing::{self, LabelFile};
use crate::table::{self, LabelTable, Layout};
use crate::{ImportError, ImportOptions, Part, Result, Room, RowsOption, ask, refuse, strays};

/// Fewer pictures than this, beside other data, only illustrate it.
const LEAST_PICTURES: usize = 10;

/// Whose rules the files are read by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edition {
    /// The first release's, faults and all: runs that were made by it name the data that they give.
    First,
    Current,
}

pub(crate) struct Reading<'a> {
    pub options: &'a ImportOptions,
    pub edition: Edition,
    /// Otherwise neither labels nor a split are looked for.
    pub is_for_training: bool,
    pub room: Room,
    /// How the files were read, a sentence each.
    pub notes: Vec<String>,
}

/// The files, by what they hold.
#[derive(Default)]
struct Sorted<'a> {
    tables: Vec<(&'a str, &'a [u8], Layout)>,
    /// Text that may hold labels.
    lists: Vec<(&'a str, &'a [u8])>,
    arrays: Vec<(&'a str, &'a Array)>,
    failures: Vec<(Option<Format>, &'a ImportError)>,
    strays: Vec<(&'a str, String)>,
}

impl Sorted<'_> {
    fn has_images(&self, format: Format) -> bool {
        self.arrays.iter().any(|(_, array)| array.format == format && array.holds_images())
            || self.failures.iter().any(|failure| failure.0 == Some(format))
    }

    fn fail(&self, format: Option<Format>) -> Result<()> {
        self.failures
            .iter()
            .find(|failure| failure.0 == format)
            .map_or(Ok(()), |failure| Err(failure.1.clone()))
    }
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a ImportOptions, edition: Edition, is_for_training: bool) -> Self {
        Self { options, edition, is_for_training, room: Room::default(), notes: Vec::new() }
    }

    pub fn wants_labels(&self) -> bool {
        self.is_for_training && self.options.label.as_deref() != Some("none")
    }

    /// At least one.
    pub fn parts(&mut self, files: &Files) -> Result<Vec<Part>> {
        let mut sorted = self.sort(files)?;
        let pictures = if self.edition == Edition::Current { files.pictures.count() } else { 0 };
        let has_others = !sorted.tables.is_empty() || sorted.has_images(Format::NumPy);
        let are_pictures = !files.has_sure_data() && pictures >= if has_others { LEAST_PICTURES } else { 1 };
        sorted.fail(None)?;
        let mut parts = if are_pictures {
            self.pictures(files, &mut sorted)?
        } else if files.is_overfull {
            return refuse(format!("there are more than the limit of {MAX_HELD_FILES} arrays and tables"));
        } else {
            let parts = self.tables_and_arrays(&mut sorted)?;
            self.notes.extend((pictures > 0).then(|| "Left out: the pictures beside these files.".into()));
            parts
        };
        if parts.is_empty() {
            let whys: Vec<_> =
                sorted.strays.iter().take(3).map(|(name, why)| format!("{name} {why}")).collect();
            return refuse(if whys.is_empty() { "there are no files".into() } else { whys.join("; ") });
        }
        let lacks_labels = self.wants_labels() && parts.iter().all(|part| part.labels.is_none());
        if let Some((file, _)) = sorted.strays.iter().find(|(name, _)| says_labels(name))
            && lacks_labels
            && self.edition == Edition::Current
        {
            let doubt = format!(
                "{file} seems to hold labels, but does not give one for each image. Mend it, or go without"
            );
            return ask(doubt, "label", &["none"]);
        }
        self.notes.extend(strays::notes(&sorted.strays));
        self.reshape(&mut parts)?;
        Ok(parts)
    }

    fn sort<'f>(&self, files: &'f Files) -> Result<Sorted<'f>> {
        let mut sorted = Sorted::default();
        for (name, content) in files.contents() {
            match content {
                Content::Array(array) => sorted.arrays.push((name, array)),
                Content::Stray(why) => sorted.strays.push((name, why.clone())),
                Content::Failed(format, error) => sorted.failures.push((*format, error)),
                Content::Text(bytes) => {
                    let head = table::head(bytes).map_err(|_| damaged(name))?;
                    let is_one_hot = || says_labels(name) && LabelTable::is_one_hot(name, bytes);
                    match Layout::find(&head, self.edition).filter(|_| !is_one_hot()) {
                        Some(layout) => sorted.tables.push((name, bytes, layout)),
                        None => {
                            sorted.lists.push((name, bytes));
                            sorted.strays.push((name, strays::why_unread(&head)));
                        }
                    }
                }
            }
        }
        Ok(sorted)
    }

    fn pictures(&mut self, files: &Files, sorted: &mut Sorted) -> Result<Vec<Part>> {
        if sorted.has_images(Format::NumPy) {
            return refuse("there are both pictures and NumPy arrays of images: give only one kind".into());
        }
        self.refuse_idle_options(&[])?;
        if self.options.limit.is_some() {
            return refuse("the option limit does not fit these files: it is for arrays and tables".into());
        }
        let unread =
            sorted.tables.iter().map(|table| table.0).chain(sorted.arrays.iter().map(|array| array.0));
        sorted.strays.extend(unread.map(|name| (name, "is not a picture".into())));
        // Kaggle's example of an entry has made-up labels.
        let lists =
            sorted.lists.iter().filter(|(name, _)| self.wants_labels() && !mentions(name, &["submission"]));
        let (mut tables, mut unread) = (Vec::new(), None);
        for (name, bytes) in lists {
            match LabelTable::read(name, bytes, None) {
                Ok(table) => tables.push(table),
                Err(why) if lists_pictures(bytes) => unread = Some(why),
                Err(_) => {}
            }
        }
        let parts = files.pictures.parts(&tables, self)?;
        if parts.iter().any(|part| part.labels.is_some()) {
            sorted.strays.retain(|(name, _)| tables.iter().all(|table| table.file != *name));
        } else if let Some(why) = unread {
            return ask(format!("{why}. Mend it, or go without"), "label", &["none"]);
        } else if self.wants_labels() {
            self.notes
                .push("For labels, put each class in a folder, or list names and labels in a CSV.".into());
        }
        self.leave_out_foreign(files, sorted)?;
        Ok(parts)
    }

    /// A folder of WebP or HEIC may be a whole class, which must not vanish unasked.
    fn leave_out_foreign(&mut self, files: &Files, sorted: &mut Sorted) -> Result<()> {
        let foreign = sorted.strays.extract_if(.., |(_, why)| why == strays::FOREIGN_PICTURE);
        let names: Vec<&str> = foreign.map(|(name, _)| name).collect();
        let Some((count, listed)) = strays::counted(&names, "picture that is", "pictures that are") else {
            return Ok(());
        };
        let mut folders: Vec<&str> = names
            .windows(2)
            .filter(|pair| folder_of(pair[0]) == folder_of(pair[1]))
            .map(|pair| folder_of(pair[0]))
            .collect();
        folders.dedup();
        let may_be_class = |folder: &&&str| folder.contains('/') && !files.pictures.has_any_in(folder);
        if let Some(folder) =
            folders.iter().find(may_be_class).filter(|_| self.is_for_training && self.options.label.is_none())
        {
            let doubt = format!(
                "no picture in {folder} is PNG or JPEG. Convert them, or keep to the names of the other folders"
            );
            return ask(doubt, "label", &["names", "none"]);
        }
        self.notes.push(format!("Left out: {count} neither PNG nor JPEG, until converted: {listed}."));
        Ok(())
    }

    fn tables_and_arrays(&mut self, sorted: &mut Sorted) -> Result<Vec<Part>> {
        // Arrays that a program made from the data often lie beside it.
        let is_numpy = sorted.tables.is_empty() && !sorted.has_images(Format::Idx);
        let format = if is_numpy && self.edition == Edition::Current { Format::NumPy } else { Format::Idx };
        sorted.fail(Some(format))?;
        let mut parts = Vec::new();
        for (name, bytes, layout) in &sorted.tables {
            parts.push(layout.read(name, bytes, self)?);
        }
        if self.edition == Edition::Current && !(parts.is_empty() && sorted.arrays.is_empty()) {
            self.refuse_idle_options(&parts)?;
            parts.iter_mut().try_for_each(|part| table::settle_colour(part, self))?;
        }
        let mut label_files = Vec::new();
        for (index, &(name, array)) in sorted.arrays.iter().enumerate() {
            if let Some((twin, _)) = sorted.arrays[..index].iter().find(|other| are_twins(other, name, array))
            {
                self.notes.push(format!("Left out: {name} is a copy of {twin}."));
            } else if !array.holds_images() {
                label_files.push((name, LabelFile::Array(array)));
            } else if array.format == format {
                parts.push(array.images(name, self)?);
            } else {
                sorted.strays.push((name, "is a NumPy array beside other data".into()));
            }
        }
        let lists = sorted.lists.iter().filter(|(name, _)| says_labels(name));
        label_files.extend(lists.map(|&(name, bytes)| (name, LabelFile::Text(bytes))));
        pairing::label(&mut parts, &label_files, &mut sorted.strays, self)?;
        // Going on without a file that was meant as data would lose labels or test images.
        if let Some((name, why)) = sorted.strays.iter().find(|(name, _)| is_meant_as_data(name, format)) {
            return refuse(format!("{name} {why}"));
        }
        if format == Format::NumPy { pairing::label_by_file_name(parts, self) } else { Ok(parts) }
    }

    fn refuse_idle_options(&self, tables: &[Part]) -> Result<()> {
        let label = self.options.label.as_deref().filter(|label| !["none", "names", "paths"].contains(label));
        let (option, why) = match tables.first() {
            None if label.is_some() => ("label", "it names a column, and no file is a CSV".into()),
            None if self.options.rows == Some(RowsOption::Rgba) => ("rows", "no file is a CSV".into()),
            Some(Part { file, side, .. })
                if label.is_some()
                    && self.is_for_training
                    && tables.iter().all(|part| part.labels.is_none()) =>
            {
                ("label", format!("{file} has no column beside its images of {side} × {side}"))
            }
            _ => return Ok(()),
        };
        refuse(format!("the option {option} does not fit these files: {why}"))
    }

    fn reshape(&mut self, parts: &mut [Part]) -> Result<()> {
        if let Some(side) = self.options.side {
            let mut room = Room::default();
            parts.iter().try_for_each(|part| room.take(&part.file, part.len(), side))?;
            parts.iter_mut().for_each(|part| part.resize(side));
        }
        if let Some(limit) = self.options.limit {
            self.notes.push(format!("At most the first {limit} images of each file are taken."));
        }
        if self.options.transpose {
            parts.iter_mut().for_each(Part::transpose);
            self.notes.push("Every image is transposed.".into());
        } else if parts.iter().any(|part| mentions(&part.file, &["emnist"])) {
            self.notes
                .push("EMNIST stores its images transposed: the option transpose sets them upright.".into());
        }
        Ok(())
    }
}

fn lists_pictures(text: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&text[..text.len().min(2000)]);
    start.split([',', ';', '\t', '"', '\r', '\n']).any(says_picture)
}

/// Folders often hold a file both gzipped and not, and named with both `-idx3` and `.idx3`.
fn are_twins(&(other_name, other): &(&str, &Array), name: &str, array: &Array) -> bool {
    let plain = |name: &str| name.trim_end_matches(".gz").replace('.', "-");
    plain(other_name) == plain(name) && other == array
}

fn is_meant_as_data(name: &str, format: Format) -> bool {
    let ending = if format == Format::NumPy { ".npy" } else { ".csv" };
    let is_split = mentions(name, &["train", "test"]) && mentions(name, &[ending]);
    (is_split || mentions(name, &["idx1", "idx3", "ubyte"])) && !base_name(name).starts_with('.')
}
