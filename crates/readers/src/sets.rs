//! Decides which files are for training and which for testing, and joins them.

use crate::copies::{self, File};
use crate::labels::class_names;
use crate::names::{base_name, folder_of, starts_a_word};
use crate::sides::{PREVIEW, Sides, divide};
use crate::{Edition, ImportOptions, Imported, Part, Result, ask, paper, refuse};
use sdae_dataset::{Images, MAX_CLASSES, OwnData};

pub(crate) fn combine(
    mut parts: Vec<Part>,
    options: &ImportOptions,
    edition: Edition,
    mut notes: Vec<String>,
) -> Result<Imported> {
    let side = common_side(&parts)?;
    let is_test = test_files(&parts, options)?;
    let is_current = edition == Edition::Current;
    // Converting can make two images the same, so it comes before the search for copies.
    let ink = if is_current { paper::convert(&mut parts, &is_test, options.ink, &mut notes) } else { None };
    let chosen =
        |wanted: bool| parts.iter().zip(&is_test).filter(move |pair| *pair.1 == wanted).map(|pair| pair.0);
    let (train, mut test): (Vec<&Part>, Vec<&Part>) = (chosen(false).collect(), chosen(true).collect());
    if let Some(labelled) = parts.iter().find(|part| part.labels.is_some()) {
        if let Some(bare) = train.iter().find(|part| part.labels.is_none()) {
            let (with, without) = (&labelled.file, &bare.file);
            return ask(format!("{with} has labels, and {without} has none"), "label", &["none"]);
        }
        for bare in test.extract_if(.., |part| part.labels.is_none()) {
            let why = format!("{} has no labels to score answers against", bare.file);
            if is_current && options.test.is_some() {
                return refuse(format!("the option test does not fit these files: {why}"));
            }
            notes.push(format!("Left out: {why}."));
        }
    }
    let names = class_names(parts.iter().filter_map(|part| part.labels.as_ref()));
    if names.len() > MAX_CLASSES {
        return refuse(format!("the files have {} classes, over the limit of {MAX_CLASSES}", names.len()));
    }

    let [learnt, tested] =
        [&train, &test].map(|parts| class_names(parts.iter().filter_map(|part| part.labels.as_ref())));
    if let Some(unseen) = tested.iter().find(|name| !learnt.contains(name)) {
        let doubt = format!("the test images have the class {unseen}, which no training image has");
        return ask(doubt, "test", &["none"]);
    }

    let [mut train, mut test] =
        [train, test].map(|parts| parts.iter().map(|part| file(part, &names)).collect::<Vec<_>>());
    if is_current {
        copies::drop_repeats(&mut train, &mut test, &mut notes);
    }
    let Sides { first, train, test } = divide(train, test, !names.is_empty(), edition, &mut notes)?;
    let data = OwnData { ink, ..OwnData::arrange(side, names, train, test) };
    let first = first.unwrap_or_else(|| {
        data.train
            .labels()
            .take(PREVIEW)
            .enumerate()
            .map(|(row, class)| (class, data.train.image(row)))
            .collect()
    });
    let pixels = first.iter().flat_map(|row| row.1).copied().collect();
    let first = Images { side, pixels, labels: first.iter().map(|row| row.0).collect() };
    notes.extend(misspellings(&data));
    Ok(Imported { data, first, notes })
}

pub(crate) fn common_side(parts: &[Part]) -> Result<usize> {
    let side = parts[0].side;
    if let Some(other) = parts.iter().find(|part| part.side != side) {
        let (first, Part { file, side: differs, .. }) = (&parts[0].file, other);
        return refuse(format!("{first} has images of {side} × {side}, but {file} of {differs} × {differs}"));
    }
    Ok(side)
}

/// `A` and `a` can be two classes, so names are never merged, only pointed out.
fn misspellings(data: &OwnData) -> Option<String> {
    let (names, mut counts) = (&data.class_names, [0; MAX_CLASSES]);
    data.train.labels().chain(data.test.labels()).for_each(|label| counts[usize::from(label)] += 1);
    let has_twin = |name: &str| {
        name.len() > 1 && names.iter().filter(|other| other.eq_ignore_ascii_case(name)).count() > 1
    };
    let odd: Vec<&str> = names
        .iter()
        .zip(counts)
        .filter(|&(name, count)| count == 1 || has_twin(name))
        .map(|(name, _)| name.as_str())
        .collect();
    let why = "Check the spelling of these classes, which have one image only or differ only in case";
    (!odd.is_empty()).then(|| format!("{why}: {}.", odd.join(", ")))
}

fn file<'a>(part: &'a Part, names: &[String]) -> File<'a> {
    let own_names = part.labels.iter().flat_map(|labels| &labels.names);
    let places: Vec<u8> =
        own_names.map(|name| names.iter().take_while(|&known| known != name).count() as u8).collect();
    let class =
        |row: usize| part.labels.as_ref().map_or(0, |labels| places[usize::from(labels.classes[row])]);
    (&part.file, part.images().enumerate().map(|(row, image)| (class(row), image)).collect())
}

/// Whether each part is for testing. At least one is not.
fn test_files(parts: &[Part], options: &ImportOptions) -> Result<Vec<bool>> {
    let those = |is_test: &dyn Fn(&Part) -> bool| -> Option<Vec<bool>> {
        Some(parts.iter().map(is_test).collect())
            .filter(|all: &Vec<bool>| all.contains(&true) && all.contains(&false))
    };
    let says =
        |part: &Part, words: &[&str]| words.iter().any(|word| starts_a_word(base_name(&part.file), word));
    let names = |part: &Part| part.labels.as_ref().map(|labels| class_names([labels].into_iter()));
    let found = match (options.test.as_deref(), parts) {
        (Some("none"), _) | (None, [_]) => Some(vec![false; parts.len()]),
        (Some(name), _) => those(&|part| format!("/{}", part.file).ends_with(&format!("/{name}"))),
        (None, _) if parts.iter().all(|part| says(part, &["train"]) && !says(part, &["test"])) => {
            Some(vec![false; parts.len()])
        }
        (None, _) => {
            those(&|part| says(part, &["test", "t10k"]) && !says(part, &["train"]))
                .or_else(|| match parts {
                    // Two files of the same classes, one at most half the size of the other.
                    [a, b] if names(a) == names(b) => those(&|part| !says(part, &["train"]))
                        .or_else(|| those(&|part| 2 * part.len() <= a.len().max(b.len()))),
                    _ => None,
                })
                .or_else(|| those(&|part| starts_a_word(base_name(folder_of(&part.file)), "test")))
        }
    };
    let files = parts.iter().filter(|_| parts.len() > 1).map(|part| part.file.as_str());
    let choices: Vec<&str> = files.chain(["none"]).collect();
    let doubt = match &options.test {
        Some(name) => format!("the option test is \"{name}\", which is not one of several files of images"),
        None => "it is not clear which file holds the test images".into(),
    };
    found.map_or_else(|| ask(doubt, "test", &choices), Ok)
}
