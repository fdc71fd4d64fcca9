//! A CSV's cells as pixels, and the slips among them.

use super::records::number;
use crate::scale::{DARK, Range, SLACK};
use crate::{ImportError, ImportOptions, Result, refuse};

/// Where a row is, and its largest value so far.
pub(crate) struct RowPeak {
    pub line: u64,
    pub value: f32,
    pub has_negative: bool,
}

/// Turns a CSV's cells into bytes, and keeps what is needed to judge the scale afterwards.
pub(crate) struct Scale {
    range: Range,
    pub least: f64,
    /// The line, the column and the value of the first that is below 0.
    negative: Option<(u64, usize, f64)>,
    pub peak: f64,
    /// The peak's line and column.
    place: (u64, usize),
}

impl Scale {
    pub fn new(range: Range) -> Self {
        Self { range, least: 0.0, negative: None, peak: 0.0, place: (0, 0) }
    }

    #[inline]
    pub fn byte(&mut self, file: &str, cell: &[u8], row: &mut RowPeak, column: usize) -> Result<u8> {
        let Some(value) = number(cell) else {
            return Err(not_a_pixel(file, cell, row.line, column));
        };
        if value < 0.0 {
            (row.has_negative, self.least) = (true, self.least.min(value));
            self.negative.get_or_insert((row.line, column, value));
        }
        if value as f32 > row.value {
            row.value = value as f32;
        }
        if value > self.peak {
            (self.peak, self.place) = (value, (row.line, column + 1));
        }
        Ok(self.range.byte(value))
    }

    pub fn range(&self, file: &str, options: &ImportOptions) -> Result<Range> {
        let (line, column) = self.place;
        Range::find(file, self.least, self.peak, format_args!(" (line {line}, column {column})"), options)
    }

    /// Where black is below 0, nearly every image has some.
    pub fn refuse_rare_negative(&self, file: &str, rows: &[RowPeak]) -> Result<()> {
        match self.negative {
            Some((line, column, value))
                if 2 * rows.iter().filter(|row| row.has_negative).count() < rows.len() =>
            {
                Err(not_a_pixel(file, value.to_string().as_bytes(), line, column))
            }
            _ => Ok(()),
        }
    }

    /// A value far beyond those of all but a few rows is a slip. Taken for white, it would blacken the rest.
    pub fn refuse_stray(&self, file: &str, rows: &[RowPeak], options: &ImportOptions) -> Result<()> {
        let mut peaks: Vec<f32> = rows.iter().map(|row| row.value).filter(|&peak| peak > 0.0).collect();
        if peaks.len() < 10 {
            return Ok(());
        }
        let few = peaks.len().div_ceil(100);
        let usual = f64::from(*peaks.select_nth_unstable_by(few, |a, b| b.total_cmp(a)).1);
        let most = match options.white {
            Some(white) => f64::from(white),
            None if usual <= 1.0 => 1.0,
            None if usual > DARK && usual <= 255.0 => 255.0,
            None => 4.0 * usual,
        };
        if usual <= most && self.peak > most * SLACK {
            let (peak, (line, column)) = (self.peak, self.place);
            return refuse(format!(
                "{file}, line {line}, column {column}: {peak} is not a pixel value like those of the other images, which go up to {}",
                usual as f32
            ));
        }
        Ok(())
    }
}

#[cold]
fn not_a_pixel(file: &str, cell: &[u8], line: u64, column: usize) -> ImportError {
    let (cell, column) = (String::from_utf8_lossy(cell), column + 1);
    ImportError::Refused(format!(
        "{file}, line {line}, column {column}: \"{cell:.40}\" is not a pixel value like the others"
    ))
}
