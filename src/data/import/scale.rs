//! Which value stands for white, and pixels as bytes.

use std::fmt;

use super::records::number;
use super::{ImportError, ImportOptions, Result, ask, refuse};

/// If no pixel passes this, white is unlikely to be 255.
const DARK: f64 = 32.0;
/// Half a grey level of rounding is no reason to refuse.
const SLACK: f64 = 1.002;

/// `place` says where in the file its largest value is.
pub(super) fn white(file: &str, peak: f64, place: impl fmt::Display, options: &ImportOptions) -> Result<f64> {
    let white = options.white.map_or(if peak <= 1.0 { 1.0 } else { 255.0 }, f64::from);
    if peak > white * SLACK || (options.white.is_none() && peak > 1.0 && peak <= DARK) {
        let doubt =
            format!("{file}: the largest pixel value is {peak}{place}, and white is taken to be {white}");
        let choices = [&peak.to_string(), "255"];
        return ask(doubt, "white", &choices[..if peak < 255.0 { 2 } else { 1 }]);
    }
    Ok(white)
}

#[inline]
fn to_byte(value: f64, factor: f64) -> u8 {
    (value * factor + 0.5) as u8
}

/// Scales an IDX file's pixels as the same numbers in a CSV would be. Returns its white.
pub(super) fn stretch(file: &str, pixels: &mut [u8], options: &ImportOptions) -> Result<f64> {
    let white = white(file, pixels.iter().copied().fold(0, u8::max).into(), "", options)?;
    if white != 255.0 {
        pixels.iter_mut().for_each(|pixel| *pixel = to_byte(f64::from(*pixel), 255.0 / white));
    }
    Ok(white)
}

/// Where a row is, and its largest value so far.
pub(super) struct RowPeak {
    pub line: u64,
    pub value: f32,
}

/// Turns a CSV's cells into bytes, and keeps what is needed to judge the scale afterwards.
pub(super) struct Scale {
    factor: f64,
    pub peak: f64,
    /// The peak's line and column.
    place: (u64, usize),
}

impl Scale {
    pub fn new(white: f64) -> Self {
        Self { factor: 255.0 / white, peak: 0.0, place: (0, 0) }
    }

    #[inline]
    pub fn byte(&mut self, file: &str, cell: &[u8], row: &mut RowPeak, column: usize) -> Result<u8> {
        let Some(value) = number(cell).filter(|&value| value >= 0.0) else {
            return Err(not_a_pixel(file, cell, row.line, column));
        };
        if value as f32 > row.value {
            row.value = value as f32;
        }
        if value > self.peak {
            (self.peak, self.place) = (value, (row.line, column + 1));
        }
        Ok(to_byte(value, self.factor))
    }

    pub fn white(&self, file: &str, options: &ImportOptions) -> Result<f64> {
        let (line, column) = self.place;
        white(file, self.peak, format_args!(" (line {line}, column {column})"), options)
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
        "{file}, line {line}, column {column}: \"{cell:.40}\" is not a pixel value, 0 or more"
    ))
}
