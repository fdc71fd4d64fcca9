//! Which columns of a CSV are not pixels: the labels, and any index.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use super::records::number;
use crate::labels::{Labels, whole};
use crate::{Edition, ImportOptions, Result, ask, refuse};
use sdae_dataset::MAX_CLASSES;

/// Columns beside the pixels.
pub(crate) const MAX_SPARE: usize = 3;
const MAX_CELL_BYTES: usize = 200;
const LABEL_NAMES: [&str; 7] = ["label", "labels", "class", "target", "category", "digit", "y"];
const INDEX_NAMES: [&str; 6] = ["", "id", "index", "idx", "row", "unnamed: 0"];
/// These say which set a row was meant for.
const USAGE_NAMES: [&str; 4] = ["usage", "split", "set", "subset"];
/// What programs write for no value, as they spell it.
const MISSING: [&str; 10] = ["NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "\\N"];
/// In any case, these may as well be classes: Japanese has the syllable "na".
const MAYBE_MISSING: [&str; 8] = ["na", "n/a", "#n/a", "nan", "null", "none", "?", "-"];

pub(crate) struct Column<'a> {
    pub index: usize,
    name: Option<&'a str>,
    /// Each cell, and a line break after it.
    text: String,
}

/// How strongly a column claims to be something other than pixels.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    None,
    /// A few neighbouring whole numbers or names, none of them in nearly every row, as a corner's 0 is.
    Plausible,
    /// Its values cannot be pixels, or it has a name without a number.
    Certain,
}

impl<'a> Column<'a> {
    pub fn new(index: usize, name: Option<&'a str>) -> Self {
        Self { index, name, text: String::new() }
    }

    pub fn push(&mut self, file: &str, cell: &[u8], line: u64) -> Result<()> {
        let problem = match str::from_utf8(cell) {
            Err(_) => "is not UTF-8 text: save the file as CSV in UTF-8",
            Ok(text) if text.len() > MAX_CELL_BYTES => "is longer than 200 bytes",
            Ok(text) => {
                let words =
                    text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
                self.text.push_str(&words.collect::<Vec<_>>().join(" "));
                self.text.push('\n');
                return Ok(());
            }
        };
        refuse(format!("{file}, line {line}, column {} {problem}", self.index + 1))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    fn sample(&self) -> String {
        format!("\"{:.40}\"", self.cells().take(5).collect::<Vec<_>>().join(", "))
    }

    fn is_named(&self, names: &[&str]) -> bool {
        self.name.is_some_and(|name| names.contains(&name.to_lowercase().as_str()))
    }

    /// The rows, and how often each value occurs.
    fn tally(&self) -> (usize, BTreeMap<&str, usize>) {
        let mut counts = BTreeMap::new();
        self.cells().for_each(|cell| *counts.entry(cell).or_default() += 1);
        (counts.values().sum(), counts)
    }

    /// Whether it is blank, or has another name or whole number in every row.
    fn could_be_index(&self) -> bool {
        let (rows, counts) = self.tally();
        let is_fraction = |cell: &&str| whole(cell).is_none() && number(cell.as_bytes()).is_some();
        (counts.len() == rows && !counts.keys().any(is_fraction)) || counts.get("") == Some(&rows)
    }

    fn claim(&self, pixels: &RangeInclusive<f64>) -> Claim {
        let (rows, counts) = self.tally();
        let is_pixel = |cell: &&str| number(cell.as_bytes()).is_some_and(|value| pixels.contains(&value));
        let is_worded =
            self.name.is_some_and(|name| !name.is_empty() && !name.contains(|c: char| c.is_ascii_digit()));
        if is_worded || 2 * self.cells().filter(is_pixel).count() < rows {
            return Claim::Certain;
        }
        let numbers: Vec<f64> = counts.keys().filter_map(|cell| number(cell.as_bytes())).collect();
        let (least, most) = numbers.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
        // Classes are numbered with few gaps, or are a few small numbers that each recur.
        let is_numbering =
            most - least < 3.0 * counts.len() as f64 || (most < 100.0 && 8 * counts.len() <= rows);
        let is_dense = is_numbering && numbers.iter().all(|x| x.fract() == 0.0);
        let is_spread = counts.values().all(|&count| 10 * count <= 9 * rows);
        if counts.len() <= MAX_CLASSES && is_dense && is_spread { Claim::Plausible } else { Claim::None }
    }

    pub fn labels(&self, file: &str, lines: impl Iterator<Item = u64>, edition: Edition) -> Result<Labels> {
        let (rows, counts) = self.tally();
        let is_missing =
            |cell: &str| cell.is_empty() || MAYBE_MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell));
        let words = self.cells().filter(|cell| whole(cell).is_none() && !is_missing(cell)).count();
        // A few words among numbers are slips.
        let is_numeric = 20 * words < rows;
        let is_rare = |cell: &str| counts[cell] < rows / counts.len() / 4;
        let is_gap =
            |cell: &str| MISSING.contains(&cell) || (!cell.is_empty() && is_missing(cell) && is_rare(cell));
        let mut labels = Labels::default();
        for (cell, line) in self.cells().zip(lines) {
            if edition == Edition::Current && !is_numeric && is_gap(cell) {
                return refuse(format!(
                    "{file}, line {line}: the label in {self} is missing: if \"{cell}\" is a class, give it another name"
                ));
            }
            if cell.is_empty() || (is_numeric && whole(cell).is_none()) {
                let problem = if is_missing(cell) {
                    "missing".into()
                } else {
                    format!("\"{cell}\", and the others are whole numbers")
                };
                return refuse(format!("{file}, line {line}: the label in {self} is {problem}"));
            }
            labels.push(file, cell)?;
        }
        Ok(labels)
    }
}

impl fmt::Display for Column<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "column {}", self.index + 1)?;
        self.name.filter(|name| !name.is_empty()).map_or(Ok(()), |name| write!(out, " (\"{name:.40}\")"))
    }
}

pub(crate) fn is_label_name(name: &str) -> bool {
    LABEL_NAMES.contains(&name.to_lowercase().as_str())
}

/// The label column, if the option or the header names one. It may be anywhere.
pub(crate) fn named_label(
    file: &str,
    names: Option<&[String]>,
    width: usize,
    options: &ImportOptions,
) -> Result<Option<usize>> {
    let find = |wanted: &str| names?.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
    let is_square = width.isqrt().pow(2) == width;
    let found = match options.label.as_deref() {
        Some("first" | "last") => None,
        None | Some("none") => LABEL_NAMES.into_iter().find_map(find),
        // A test file may lack the column that its training file has.
        Some(_) if is_square => None,
        Some(wanted) => {
            let numbered = wanted.parse().ok().filter(|number| (1..=width).contains(number));
            let Some(index) = numbered.map(|number: usize| number - 1).or_else(|| find(wanted)) else {
                return ask(
                    format!("{file} has no column \"{wanted}\""),
                    "label",
                    &["first", "last", "none"],
                );
            };
            Some(index)
        }
    };
    if found.is_some() && is_square {
        return refuse(format!(
            "{file} has labels and {} other columns, which is not a square image",
            width - 1
        ));
    }
    Ok(found)
}

pub(crate) struct Roles<'a> {
    pub label: Option<&'a Column<'a>>,
    ignored: Vec<&'a Column<'a>>,
}

impl Roles<'_> {
    pub fn takes(&self, index: usize) -> bool {
        self.label.iter().chain(&self.ignored).any(|column| column.index == index)
    }
}

impl fmt::Display for Roles<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.label {
            Some(column) => write!(out, "labels in {column}")?,
            None => write!(out, "no labels")?,
        }
        self.ignored.iter().try_for_each(|column| write!(out, "; {column} is left out"))
    }
}

/// Takes `spare` columns from the two ends of `doubtful`.
pub(crate) fn roles<'a>(
    file: &str,
    doubtful: &'a [Column],
    spare: usize,
    named: Option<usize>,
    options: &ImportOptions,
    pixels: &RangeInclusive<f64>,
) -> Result<Roles<'a>> {
    let (option, mut left) = (options.label.as_deref(), doubtful.iter().collect::<Vec<_>>());
    let mut label = left.extract_if(.., |column| Some(column.index) == named).next();
    let mut ignored = Vec::new();
    for remaining in (1..=spare - usize::from(label.is_some())).rev() {
        let (first, last) = (left[0], left[left.len() - 1]);
        let ends = [first, last];
        let [front, back] = ends.map(|column| column.claim(pixels));
        let stronger = (front != back).then_some(if front > back { first } else { last });
        let named_index = ends.into_iter().find(|column| column.is_named(&INDEX_NAMES));
        let counted = ends.into_iter().find(|column| column.could_be_index());
        let (column, is_label) = match option {
            _ if remaining > 1 || label.is_some() => {
                let certain =
                    stronger.filter(|column| label.is_some() && column.claim(pixels) == Claim::Certain);
                let usage = ends.into_iter().find(|column| column.is_named(&USAGE_NAMES));
                (named_index.or(certain).or(counted).or(usage), false)
            }
            Some("first") => (Some(first), true),
            Some("last") => (Some(last), true),
            Some(_) => (named_index.or(stronger).or(counted), false),
            None if named_index.is_some() => (named_index, false),
            // Up to 100 different values could as well be one example of each class.
            None if first.could_be_index() && (front > back || back == Claim::None) => {
                ((back == Claim::None && first.cells().count() > MAX_CLASSES).then_some(first), false)
            }
            None => (stronger, true),
        };
        let Some(column) = column else {
            if remaining > 1 || label.is_some() || option.is_some() {
                return refuse(format!(
                    "{file} has more columns than a square image and its label, and neither {first} nor {last} is plainly an index: delete the extra one, or head it \"id\""
                ));
            }
            let doubt = format!(
                "{file} has one column more than its images need, and it is not clear whether the labels are in {first} or {last}, which start {} and {}",
                first.sample(),
                last.sample()
            );
            return ask(doubt, "label", &["first", "last", "none"]);
        };
        left.retain(|other| other.index != column.index);
        if is_label { label = Some(column) } else { ignored.push(column) }
    }
    ignored.extend(label.take_if(|_| option == Some("none")));
    Ok(Roles { label, ignored })
}

/// Follows the numbers in the header, if every pixel has its own: sorting by name puts `pixel10` before `pixel2`.
pub(crate) fn in_order(pixels: Vec<usize>, names: Option<&[String]>) -> Vec<usize> {
    let place = |index: usize| names?[index].trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    let mut by_place = BTreeMap::<u32, usize>::new();
    by_place.extend(pixels.iter().filter_map(|&index| Some((place(index)?, index))));
    if by_place.len() == pixels.len() { by_place.into_values().collect() } else { pixels }
}
