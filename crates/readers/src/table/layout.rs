//! What separates the cells of a CSV, and where its header and its images start.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::columns::MAX_SPARE;
use super::records::{Records, number, words};
use crate::{Edition, Result, refuse};

type Separator = (u8, &'static str);

/// A comma comes after those that leave it free to be a decimal mark.
pub(crate) const MARKS: [Separator; 4] =
    [(b'\t', "tabs"), (b';', "semicolons"), (b'|', "bars"), (b',', "commas")];
const SPACE: Separator = (b' ', "spaces");
pub(crate) const MAX_ROWS_ABOVE: usize = 50;
/// Prose has spaces, bars and the odd number too.
const LEAST_IN_PROSE: usize = 16;

pub(crate) struct Layout {
    pub edition: Edition,
    pub separator: Separator,
    /// Where one cell holds all the pixels, with spaces between them: the columns that it is split into.
    pub packed: Option<Range<usize>>,
    /// Titles and headers.
    pub rows_above: usize,
    pub header: Option<(u64, Vec<String>)>,
    /// The line of the first image, and its cells.
    pub first: (u64, usize),
    pub likely_white: f64,
}

impl Layout {
    /// `None` unless a row near the start is mostly numbers.
    pub fn find(head: &[u8], edition: Edition) -> Option<Self> {
        let mut marks = MARKS.into_iter().filter(|_| edition == Edition::Current);
        (Self::arff(head).filter(|_| edition == Edition::Current))
            .or_else(|| MARKS.into_iter().find_map(|mark| Self::with(head, mark, edition)))
            .or_else(|| marks.find_map(|mark| Self::packed_with(head, mark)))
            .or_else(|| Self::with(head, SPACE, edition))
    }

    /// Weka's format is a CSV under a line for each column.
    fn arff(head: &[u8]) -> Option<Self> {
        let separator = (b',', "commas");
        let (mut records, mut names, mut header_line) =
            (Records::new(head, separator.0, None), Vec::new(), 0);
        for rows_above in 0.. {
            records.advance().ok().filter(|&has_row| has_row)?;
            let mut words = words(records.cell(0)).map(String::from_utf8_lossy);
            match words.next().unwrap_or_default().to_lowercase().as_str() {
                "@attribute" => names.push(words.next()?.trim_matches(['\'', '"']).to_owned()),
                "@data" => header_line = records.line,
                other if other.starts_with(['@', '%']) => {}
                _ if header_line == 0 => break,
                _ => {
                    let values: Vec<f64> = records.cells().filter_map(number).collect();
                    return (values.len() >= 4).then(|| Self {
                        edition: Edition::Current,
                        separator,
                        packed: None,
                        rows_above,
                        header: Some((header_line, names)),
                        first: (records.line, records.len),
                        likely_white: likely_white(&values),
                    });
                }
            }
        }
        None
    }

    fn with(head: &[u8], separator: Separator, edition: Edition) -> Option<Self> {
        let (mut records, mut header) = (Records::new(head, separator.0, None), None::<(u64, Vec<String>)>);
        let least = if b" |".contains(&separator.0) { LEAST_IN_PROSE } else { 4 };
        for rows_above in 0..MAX_ROWS_ABOVE {
            records.advance().ok().filter(|&has_row| has_row)?;
            let values: Vec<f64> = records.cells().filter_map(number).collect();
            let inner = values.get(MAX_SPARE..values.len().saturating_sub(MAX_SPARE)).unwrap_or_default();
            let is_header = || {
                counts_columns(inner)
                    || edition == Edition::Current && (numbers_columns(&values) || numbers_repeats(&records))
            };
            if values.len() >= least && 2 * values.len() > records.len && !(header.is_none() && is_header()) {
                return Some(Self {
                    edition,
                    separator,
                    packed: None,
                    rows_above,
                    header: header.filter(|(_, names)| 2 * names.len() > records.len),
                    first: (records.line, records.len),
                    likely_white: likely_white(inner),
                });
            }
            if records.len >= least && header.as_ref().is_none_or(|(_, names)| records.len > names.len()) {
                header = Some(header_of(&records));
            }
        }
        None
    }

    fn packed_with(head: &[u8], separator: Separator) -> Option<Self> {
        let (mut records, mut header) = (Records::new(head, separator.0, None), None::<(u64, Vec<String>)>);
        for rows_above in 0..MAX_ROWS_ABOVE {
            records.advance().ok().filter(|&has_row| has_row)?;
            let numbers = |cell| words(cell).map(number).collect::<Option<Vec<f64>>>().unwrap_or_default();
            let lists: Vec<_> =
                records.cells().map(numbers).enumerate().filter(|list| list.1.len() > 1).collect();
            let [(at, values)] = &lists[..] else {
                header = Some(header_of(&records));
                continue;
            };
            let mut header = header.filter(|(_, names)| names.len() == records.len);
            if let Some((_, names)) = &mut header {
                names.splice(*at..=*at, (0..values.len()).map(|pixel| format!("pixel{pixel}")));
            }
            let is_packed = values.len() >= LEAST_IN_PROSE && (2..=MAX_SPARE + 1).contains(&records.len);
            return is_packed.then(|| Self {
                edition: Edition::Current,
                separator,
                packed: Some(*at..at + values.len()),
                rows_above,
                header,
                first: (records.line, records.len - 1 + values.len()),
                likely_white: likely_white(values),
            });
        }
        None
    }

    /// The name of each column, if there is a header.
    pub fn names(&self, file: &str) -> Result<Option<Vec<String>>> {
        let ((line, width), Some((header_line, names))) = (self.first, &self.header) else { return Ok(None) };
        match width.checked_sub(names.len()) {
            Some(0) => Ok(Some(names.clone())),
            // R writes no name over its row names.
            Some(1) => Ok(Some([&[String::new()], &names[..]].concat())),
            _ => refuse(format!(
                "{file}: line {line} has {width} cells, but the header on line {header_line} has {}",
                names.len()
            )),
        }
    }
}

/// Spreadsheets can leave out every 0. Says so, to go after the file's name, if most rows near the start are like that.
pub(crate) fn blank_cells(head: &[u8]) -> Option<String> {
    MARKS.into_iter().find_map(|(mark, _)| {
        let (mut records, mut rows, mut lines) = (Records::new(head, mark, None), 0, Vec::new());
        while rows < MAX_ROWS_ABOVE && records.advance() == Ok(true) {
            let blanks = records.cells().filter(|cell| cell.is_empty()).count();
            let numbers = records.cells().filter_map(number).count();
            let is_sparse = records.blanks_too >= LEAST_IN_PROSE && blanks > MAX_SPARE;
            lines.extend((is_sparse && numbers + blanks + MAX_SPARE >= records.len).then_some(records.line));
            rows += 1;
        }
        (2 * lines.len() > rows)
            .then(|| format!("has blank cells among its pixels, from line {} on: write 0 in them", lines[0]))
    })
}

fn header_of(records: &Records) -> (u64, Vec<String>) {
    let name = |cell| String::from_utf8_lossy(cell).trim_matches(['#', ' ', '"']).to_owned();
    (records.line, records.cells().map(name).collect())
}

fn likely_white(values: &[f64]) -> f64 {
    let peak = values.iter().copied().fold(0.0, f64::max);
    if peak > 0.0 && peak <= 1.0 { 1.0 } else { 255.0 }
}

/// pandas and spreadsheets head the columns with their numbers, whatever stands at the two ends.
fn counts_columns(inner: &[f64]) -> bool {
    inner.len() >= 9
        && inner[0] <= (MAX_SPARE + 1) as f64
        && inner.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

/// Every number from 0 or 1 once: the header of a few columns, or of columns that were sorted as text.
fn numbers_columns(values: &[f64]) -> bool {
    let all: HashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
    (0..2).any(|from| (from..from + values.len()).all(|place| all.contains(&(place as f64).to_bits())))
}

/// pandas tells equal names apart as `0`, `0.1`, `0.2`, which then look like pixels.
fn numbers_repeats(records: &Records) -> bool {
    let mut seen = HashMap::<&[u8], usize>::new();
    let is_numbered = records.cells().all(|cell| {
        let name = cell.split(|&byte| byte == b'.').next().unwrap_or_default();
        let earlier = *seen.entry(name).and_modify(|count| *count += 1).or_default();
        cell[name.len()..] == *if earlier == 0 { String::new() } else { format!(".{earlier}") }.as_bytes()
    });
    is_numbered && records.len >= seen.len() + 4
}
