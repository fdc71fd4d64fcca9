//! A CSV with one image a row: finds where the rows start, reads them, and scales the pixels.

use super::columns::{self, Column, MAX_SPARE};
use super::records::{Records, number};
use super::{ImportError, ImportOptions, Part, Result, Room, ask, check_side, refuse};

/// A comma comes after those that leave it free to be a decimal mark.
const SEPARATORS: [(u8, &str); 5] =
    [(b'\t', "tabs"), (b';', "semicolons"), (b'|', "bars"), (b',', "commas"), (b' ', "spaces")];
const MAX_ROWS_ABOVE: usize = 50;
/// If no pixel passes this, white is unlikely to be 255.
const DARK: f64 = 32.0;

pub(super) struct Layout {
    separator: (u8, &'static str),
    /// Titles and headers.
    rows_above: usize,
    header: Option<(u64, Vec<String>)>,
    /// The line of the first image, and its cells.
    first: (u64, usize),
    likely_white: f64,
}

/// Turns values into bytes, and keeps what is needed to judge the scale afterwards.
struct Scale {
    factor: f64,
    /// The largest value, its line and its column.
    peak: (f64, u64, usize),
}

impl Scale {
    #[inline]
    fn byte(&mut self, file: &str, cell: &[u8], line: u64, column: usize) -> Result<u8> {
        let Some(value) = number(cell).filter(|&value| value >= 0.0) else {
            return Err(not_a_pixel(file, cell, line, column));
        };
        if value > self.peak.0 {
            self.peak = (value, line, column + 1);
        }
        Ok((value * self.factor + 0.5) as u8)
    }
}

#[cold]
fn not_a_pixel(file: &str, cell: &[u8], line: u64, column: usize) -> ImportError {
    let (cell, column) = (String::from_utf8_lossy(cell), column + 1);
    ImportError::Refused(format!(
        "{file}, line {line}, column {column}: \"{cell:.40}\" is not a pixel value, 0 or more"
    ))
}

impl Layout {
    /// `None` unless a row near the start is mostly numbers.
    pub fn find(head: &[u8]) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| Self::with(head, separator))
    }

    fn with(head: &[u8], separator: (u8, &'static str)) -> Option<Self> {
        let (mut records, mut header) = (Records::new(head, separator.0), None::<(u64, Vec<String>)>);
        // Prose has spaces, bars and the odd number too.
        let least = if b" |".contains(&separator.0) { 16 } else { 4 };
        for rows_above in 0..MAX_ROWS_ABOVE {
            records.advance().ok().filter(|&has_row| has_row)?;
            let values: Vec<f64> = records.cells().filter_map(number).collect();
            let inner = values.get(MAX_SPARE..values.len().saturating_sub(MAX_SPARE)).unwrap_or_default();
            // pandas and spreadsheets head the columns with their numbers.
            let counts_columns = inner.len() >= 9
                && inner[0] <= (MAX_SPARE + 1) as f64
                && inner.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
            if values.len() >= least
                && 2 * values.len() > records.len
                && !(counts_columns && header.is_none())
            {
                let peak = inner.iter().copied().fold(0.0, f64::max);
                let likely_white = if peak > 0.0 && peak <= 1.0 { 1.0 } else { 255.0 };
                let header = header.filter(|(_, names)| 2 * names.len() > records.len);
                return Some(Self {
                    separator,
                    rows_above,
                    header,
                    first: (records.line, records.len),
                    likely_white,
                });
            }
            if records.len >= least && header.as_ref().is_none_or(|(_, names)| records.len > names.len()) {
                let name = |cell| String::from_utf8_lossy(cell).trim_matches(['#', ' ', '"']).to_owned();
                header = Some((records.line, records.cells().map(name).collect()));
            }
        }
        None
    }

    /// The name of each column, if there is a header.
    fn names(&self, file: &str) -> Result<Option<Vec<String>>> {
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

    pub fn read(
        &self,
        file: &str,
        bytes: &[u8],
        options: &ImportOptions,
        room: &mut Room,
        notes: &mut Vec<String>,
    ) -> Result<Part> {
        let (line, width) = self.first;
        let side = width.isqrt();
        let names = self.names(file)?;
        if width - side * side > MAX_SPARE {
            return refuse(format!(
                "{file}: line {line} has {width} cells, which is not a square grey image, with or without a label and an index"
            ));
        }
        check_side(file, side)?;
        let read =
            |white: f64| self.read_rows(file, bytes, names.as_deref(), options, Room { ..*room }, white);
        let guess = options.white.map_or(self.likely_white, f64::from);
        let (mut part, (peak, line, column), roles) = read(guess)?;
        let white = options.white.map_or(if peak <= 1.0 { 1.0 } else { 255.0 }, f64::from);
        // Half a grey level of rounding is no reason to refuse.
        if peak > white * 1.002 || (options.white.is_none() && peak > 1.0 && peak <= DARK) {
            let doubt = format!(
                "{file}: the largest pixel value is {peak} (line {line}, column {column}), and white is taken to be {white}"
            );
            let choices = [&peak.to_string(), "255"];
            return ask(doubt, "white", &choices[..if peak < 255.0 { 2 } else { 1 }]);
        }
        if white != guess {
            drop(part);
            part = read(white)?.0;
        }
        room.take(file, part.len(), side)?;
        let header =
            self.header.as_ref().map_or("no header".into(), |(line, _)| format!("a header on line {line}"));
        notes.push(format!(
            "{file}: CSV with {} and {header}; {} images of {side} × {side}, from line {} on, with pixels from 0 to {white}; {roles}.",
            self.separator.1,
            part.len(),
            self.first.0,
        ));
        Ok(part)
    }

    /// Columns that might not be pixels are kept as text until all rows are in, since the first rows of a
    /// sorted file say little about which holds the labels.
    fn read_rows(
        &self,
        file: &str,
        bytes: &[u8],
        names: Option<&[String]>,
        options: &ImportOptions,
        mut room: Room,
        white: f64,
    ) -> Result<(Part, (f64, u64, usize), String)> {
        let (first_line, width) = self.first;
        let side = width.isqrt();
        let named = columns::named_label(file, names, width, options)?;
        let spare = width - side * side;
        let is_doubtful = |index: usize| index < spare || index >= width - spare || Some(index) == named;
        let column = |index| Column::new(index, names.map(|names| &names[index][..]));
        let mut doubtful: Vec<Column> = (0..width).filter(|&index| is_doubtful(index)).map(column).collect();
        let certain: Vec<usize> = (0..width).filter(|&index| !is_doubtful(index)).collect();

        let mut records = Records::new(bytes, self.separator.0);
        let advance =
            |records: &mut Records| records.advance().or_else(|why| refuse(format!("{file} {why}")));
        (0..self.rows_above).try_for_each(|_| advance(&mut records).map(drop))?;
        let mut scale = Scale { factor: 255.0 / white, peak: (0.0, 0, 0) };
        let (mut cells, mut row, mut lines) = (Vec::new(), vec![0; width], Vec::new());
        while advance(&mut records)? {
            let Records { line, len, .. } = records;
            if len != width {
                return refuse(format!(
                    "{file}: line {line} has {len} cells, but line {first_line} has {width}"
                ));
            }
            room.take(file, 1, side)?;
            for &index in &certain {
                row[index] = scale.byte(file, records.raw_cell(index), line, index)?;
            }
            doubtful.iter_mut().try_for_each(|column| column.push(file, records.cell(column.index), line))?;
            cells.extend_from_slice(&row);
            lines.push(line);
        }

        let likely_white = options.white.map_or(if scale.peak.0 == 1.0 { 1.0 } else { 255.0 }, f64::from);
        let roles = columns::roles(file, &doubtful, spare, named, options, likely_white)?;
        for column in doubtful.iter().filter(|column| !roles.takes(column.index)) {
            for ((row, cell), &line) in cells.chunks_exact_mut(width).zip(column.cells()).zip(&lines) {
                row[column.index] = scale.byte(file, cell.as_bytes(), line, column.index)?;
            }
        }
        let kept = columns::in_order((0..width).filter(|&index| !roles.takes(index)).collect(), names);
        let runs: Vec<&[usize]> = kept.chunk_by(|a, b| a + 1 == *b).collect();
        let mut end = 0;
        for start in (0..cells.len()).step_by(width) {
            row.copy_from_slice(&cells[start..][..width]);
            for run in &runs {
                cells[end..][..run.len()].copy_from_slice(&row[run[0]..][..run.len()]);
                end += run.len();
            }
        }
        cells.truncate(end);
        let labels = roles.label.map(|column| column.labels(file, &lines)).transpose()?;
        Ok((Part { file: file.into(), side, pixels: cells, labels }, scale.peak, roles.to_string()))
    }
}
