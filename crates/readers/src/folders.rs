//! Takes the split and the classes from the folders that images are filed under.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::labels::Labels;
use crate::names::Split;
use crate::{Part, Reading, Result, ask};

/// One image or several.
pub(crate) struct Filed<'a> {
    /// The outermost first.
    folders: Vec<&'a str>,
    pixels: &'a [u8],
    /// The table that gives it a label, and that label.
    pub listed: Option<(&'a str, &'a str)>,
}

impl<'a> Filed<'a> {
    pub fn under(innermost_first: impl Iterator<Item = &'a str>, pixels: &'a [u8]) -> Self {
        let mut folders: Vec<&str> = innermost_first.collect();
        folders.reverse();
        Self { folders, pixels, listed: None }
    }

    fn split(&self) -> Option<usize> {
        self.folders.iter().position(|folder| Split::named(folder).is_some())
    }
}

/// A part for each folder such as `train` and `test`, or one for all.
pub(crate) fn group(mut all: Vec<Filed>, side: usize, reading: &mut Reading) -> Result<Vec<Part>> {
    let root = strip_shared(all.iter_mut().collect()).last().copied().unwrap_or("the set");
    let mut splits = if reading.is_for_training && has_splits(&all) {
        by_split(all, reading)
    } else {
        BTreeMap::from([(root, all)])
    };
    strip_shared(splits.values_mut().flatten().filter(|one| !one.folders.is_empty()).collect());
    if splits.values().flatten().all(|one| one.folders.is_empty()) {
        let tables: BTreeSet<&str> =
            splits.values().flatten().filter_map(|one| Some(one.listed?.0)).collect();
        reading.notes.extend(tables.iter().map(|table| format!("Labels are from {table}.")));
        splits.values_mut().flatten().for_each(|one| one.folders.extend(one.listed.map(|(_, label)| label)));
    } else if reading.wants_labels() {
        settle_nesting(splits.values_mut().flatten().collect(), reading)?;
    }
    splits.into_iter().map(|(name, all)| labelled(name, all, side, reading)).collect()
}

/// `alice/0` and `bob/0` may be one class, as with writers, or two, as with alphabets.
fn settle_nesting(mut all: Vec<&mut Filed>, reading: &Reading) -> Result<()> {
    let paths: BTreeSet<_> =
        all.iter().filter_map(|one| Some((one.folders.last()?, one.folders.join("/")))).collect();
    let twins = paths.iter().zip(paths.iter().skip(1)).find(|(a, b)| a.0 == b.0);
    match (twins, reading.options.label.as_deref()) {
        (Some(((_, a), (_, b))), None) => {
            let doubt = format!("{a} and {b} may be one class, by their names, or two, by their paths");
            return ask(doubt, "label", &["names", "paths", "none"]);
        }
        (Some(_), Some("names")) => {
            all.iter_mut().for_each(|one| _ = one.folders.drain(..one.folders.len().saturating_sub(1)));
        }
        _ => {}
    }
    Ok(())
}

/// Removes the outer folders that all are in, and returns them.
fn strip_shared<'a>(mut all: Vec<&mut Filed<'a>>) -> Vec<&'a str> {
    let mut shared = all.first().map_or_else(Vec::new, |first| first.folders.clone());
    for one in &all {
        shared.truncate(shared.iter().zip(&one.folders).take_while(|(a, b)| a == b).count());
    }
    all.iter_mut().for_each(|one| _ = one.folders.drain(..shared.len()));
    shared
}

/// Beside `bus` and `car`, `train` is a class.
fn has_splits(all: &[Filed]) -> bool {
    let (inside, outside): (Vec<_>, Vec<_>) = all.iter().partition(|one| one.split().is_some());
    let named: BTreeSet<_> =
        inside.iter().filter_map(|one| Split::named(one.folders[one.split()?])).collect();
    let is_flat =
        inside.iter().all(|one| one.folders.len() == 1) && outside.iter().any(|one| !one.folders.is_empty());
    outside.is_empty() || named.contains(&Split::Train) && named.len() > 1 && !is_flat
}

fn by_split<'a>(all: Vec<Filed<'a>>, reading: &mut Reading) -> BTreeMap<&'a str, Vec<Filed<'a>>> {
    let (mut splits, mut outside) = (BTreeMap::<_, Vec<Filed>>::new(), 0);
    for mut one in all {
        match one.split() {
            Some(at) => splits.entry(one.folders.remove(at)).or_default().push(one),
            None => outside += 1,
        }
    }
    if outside > 0 {
        let names = splits.keys().copied().collect::<Vec<_>>().join(" or ");
        reading.notes.push(format!("Left out: {outside} not in {names}."));
    }
    // Unpacking often leaves train/train/.
    for all in splits.values_mut().filter(|all| all.iter().all(|one| one.split() == Some(0))) {
        all.iter_mut().for_each(|one| _ = one.folders.remove(0));
    }
    splits
}

fn labelled(name: &str, mut all: Vec<Filed>, side: usize, reading: &mut Reading) -> Result<Part> {
    let loose = all.iter().filter(|one| one.folders.is_empty()).count();
    let has_labels = reading.wants_labels() && loose < all.len();
    if has_labels && loose > 0 {
        let doubt = format!("{loose} of the {} files in {name} are in no class", all.len());
        if 10 * loose > all.len() && reading.options.label.is_none() {
            return ask(
                format!("{doubt}. Leave them out, or go without labels"),
                "label",
                &["names", "none"],
            );
        }
        reading.notes.push(format!("Left out: {doubt}."));
        all.retain(|one| !one.folders.is_empty());
    }
    let mut labels = Labels::default();
    for one in all.iter().filter(|_| has_labels) {
        // macOS spells an accent as a letter of its own.
        let class: String = one.folders.join("/").nfc().collect();
        labels.push(name, &class.replace(char::is_control, " "))?;
        let class = labels.classes[labels.classes.len() - 1];
        labels.classes.extend(std::iter::repeat_n(class, one.pixels.len() / side.pow(2) - 1));
    }
    let pixels = all.iter().map(|one| one.pixels).collect::<Vec<_>>().concat();
    Ok(Part { file: name.into(), side, pixels, labels: has_labels.then_some(labels), are_pictures: false })
}
