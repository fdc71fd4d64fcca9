//! Labels that are apart from their images: in a file of their own, or in the name of the images' file.

use crate::array::{Array, Format};
use crate::folders::{self, Filed};
use crate::labels::Labels;
use crate::names::{base_name, folder_of, says_labels, starts_a_word, without_ending, words};
use crate::table::LabelTable;
use crate::{Edition, Part, Reading, Result, ask, refuse, sets};

/// Downloads of Quick Draw have it before the class.
const QUICK_DRAW_PREFIX: &str = "full_numpy_bitmap_";

pub(crate) enum LabelFile<'a> {
    Array(&'a Array),
    Text(&'a [u8]),
}

impl LabelFile<'_> {
    fn is_idx(&self) -> bool {
        matches!(self, Self::Array(array) if array.format == Format::Idx)
    }

    fn read(&self, file: &str, reading: &Reading) -> Result<Labels> {
        match self {
            Self::Array(array) => array.labels(file),
            Self::Text(bytes) => LabelTable::read(file, bytes, reading.options.limit)?.in_order(),
        }
    }
}

/// An IDX file of one axis is surely labels. Any other counts only where the images have none, and unless its name
/// says so, only if it fits them. Those that are used leave `strays`, and arrays that are not join them.
pub(crate) fn label<'a>(
    parts: &mut [Part],
    files: &[(&'a str, LabelFile)],
    strays: &mut Vec<(&'a str, String)>,
    reading: &mut Reading,
) -> Result<()> {
    if !reading.wants_labels() {
        strays.retain(|(name, _)| files.iter().all(|file| file.0 != *name));
        return Ok(());
    }
    let is_lacking = reading.edition == Edition::Current
        && !parts.is_empty()
        && parts.iter().all(|part| part.labels.is_none())
        && !files.iter().any(|(_, file)| file.is_idx());
    let has_named = files.iter().any(|(name, _)| says_labels(name));
    let mut is_free: Vec<bool> = parts.iter().map(|part| part.labels.is_none()).collect();
    let had_none = is_free.clone();
    for (name, file) in files {
        let fits = |labels: &Labels| parts.iter().any(|part| part.len() == labels.classes.len());
        let labels = if file.is_idx() || is_lacking && says_labels(name) {
            Some(file.read(name, reading)?)
        } else {
            (is_lacking && !has_named).then(|| file.read(name, reading).ok().filter(fits)).flatten()
        };
        let Some(labels) = labels else {
            if let LabelFile::Array(_) = file {
                strays.push((name, "holds no images, nor labels that they lack".into()));
            }
            continue;
        };
        let index = owner(parts, &had_none, name, labels.classes.len())?;
        if !std::mem::take(&mut is_free[index]) {
            return unclear(name);
        }
        reading.notes.push(format!("The labels of {} are from {name}.", parts[index].file));
        parts[index].labels = Some(labels);
        strays.retain(|stray| stray.0 != *name);
    }
    Ok(())
}

/// Labels go to the images that are as many, and among those, to the ones with the most similar name.
fn owner(parts: &[Part], is_candidate: &[bool], file: &str, count: usize) -> Result<usize> {
    let fit = |index: usize| {
        let (other, is_as_many) = (&parts[index].file, parts[index].len() == count);
        let is_beside = folder_of(other) == folder_of(file);
        (is_as_many, is_beside, likeness(base_name(other), base_name(file)), likeness(other, file))
    };
    let candidates = || (0..parts.len()).filter(|&index| is_candidate[index]);
    let Some(index) = candidates().max_by_key(|&index| fit(index)) else {
        return refuse(format!("{file} holds labels, and there is no file of images to go with it"));
    };
    let part = &parts[index];
    if part.len() != count {
        let doubt = format!(
            "{} has {} images, but {file} has {count} labels. Mend it, or go without",
            part.file,
            part.len()
        );
        return ask(doubt, "label", &["none"]);
    }
    if candidates().filter(|&other| fit(other) == fit(index)).count() > 1 { unclear(file) } else { Ok(index) }
}

fn unclear<T>(file: &str) -> Result<T> {
    refuse(format!(
        "it is not clear which images {file} labels: name each pair alike, as in train-images and train-labels"
    ))
}

/// How many words two names share.
fn likeness(a: &str, b: &str) -> usize {
    words(a).filter(|word| word != "gz" && words(b).any(|other| other == *word)).count()
}

/// Quick Draw has an array for each class, which is read as a folder of that name would be.
pub(crate) fn label_by_file_name(parts: Vec<Part>, reading: &mut Reading) -> Result<Vec<Part>> {
    let is_test =
        |part: &Part| ["test", "t10k"].iter().any(|word| starts_a_word(base_name(&part.file), word));
    if parts.len() < 2 || !reading.wants_labels() || parts.iter().any(|part| part.labels.is_some()) {
        return Ok(parts);
    }
    if let Some(test) = parts.iter().find(|part| is_test(part)).filter(|_| reading.options.label.is_none()) {
        if parts.len() == 2 || parts.iter().any(|part| starts_a_word(base_name(&part.file), "train")) {
            return Ok(parts);
        }
        return ask(format!("{} may be a class, or the test set", test.file), "label", &["names", "none"]);
    }
    let stem =
        |part: &Part| without_ending(&part.file).trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let first = stem(&parts[0]);
    let are_numbered =
        !["", QUICK_DRAW_PREFIX].contains(&base_name(&first)) && parts.iter().all(|part| stem(part) == first);
    if are_numbered && reading.options.label.is_none() {
        let doubt = format!("{} and {} may be classes, or pieces of one set", parts[0].file, parts[1].file);
        return ask(doubt, "label", &["names", "none"]);
    }
    let side = sets::common_side(&parts)?;
    let filed = parts.iter().map(|part| {
        let names =
            without_ending(&part.file).rsplit('/').map(|name| name.trim_start_matches(QUICK_DRAW_PREFIX));
        Filed::under(names, &part.pixels)
    });
    folders::group(filed.collect(), side, reading)
}
