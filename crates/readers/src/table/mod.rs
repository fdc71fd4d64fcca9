//! Reads the rows of a CSV with one image a row.

mod cells;
mod columns;
mod label_table;
mod layout;
mod one_hot;
mod records;
mod rows;

use std::ops;

use cells::{RowPeak, Scale};
use columns::{Column, MAX_SPARE};
pub(crate) use label_table::LabelTable;
pub(crate) use layout::{Layout, blank_cells};
use records::Records;
pub(crate) use records::{HEAD_BYTES, head, number};
pub(crate) use rows::{doubt_picture, settle_colour};

use crate::labels::Labels;
use crate::part::check_side;
use crate::scale::Range;
use crate::{Edition, Part, Reading, Result, ask, refuse};

fn advance(file: &str, records: &mut Records) -> Result<bool> {
    records.advance().or_else(|why| refuse(format!("{file} {why}")))
}

impl Layout {
    pub fn read(&self, file: &str, bytes: &[u8], reading: &mut Reading) -> Result<Part> {
        self.read_images(file, bytes, reading).or_else(|error| {
            // Blank cells show as many other faults, such as a wrong count of cells.
            let blanks = head(bytes).ok().and_then(|head| blank_cells(&head));
            blanks.map_or(Err(error), |why| refuse(format!("{file} {why}")))
        })
    }

    /// The next row is the first image.
    fn records<'a>(&self, file: &str, bytes: &'a [u8]) -> Result<Records<'a>> {
        let mut records =
            Records::new(bytes, self.separator.0, self.packed.as_ref().map(|pixels| pixels.start));
        (0..self.rows_above).try_for_each(|_| advance(file, &mut records).map(drop))?;
        Ok(records)
    }

    fn read_images(&self, file: &str, bytes: &[u8], reading: &mut Reading) -> Result<Part> {
        let (line, width) = self.first;
        let names = self.names(file)?;
        let hot = (self.edition == Edition::Current).then(|| self.one_hot_columns(file, bytes)).flatten();
        let hot = hot.unwrap_or_default();
        let side = (width - hot.len()).isqrt();
        if width - hot.len() - side * side > MAX_SPARE {
            return refuse(format!(
                "{file}: line {line} has {width} cells, which is not a square grey image, with or without a label and an index"
            ));
        }
        check_side(file, side)?;
        let read = |range| self.read_rows(file, bytes, names.as_deref(), &hot, reading, range);
        let guess = Range::up_to(reading.options.white.map_or(self.likely_white, f64::from));
        let (mut part, scale, roles) = read(guess)?;
        let range = scale.range(file, reading.options)?;
        if range != guess {
            drop(part);
            part = read(range)?.0;
        }
        reading.room.take(file, part.len(), side)?;
        let header =
            self.header.as_ref().map_or("no header".into(), |(line, _)| format!("a header on line {line}"));
        let packed = if self.packed.is_some() { ", the pixels in one cell," } else { "" };
        reading.notes.push(format!(
            "{file}: CSV with {}{packed} and {header}; {} images of {side} × {side}, from line {line} on, with pixels {range}; {roles}.",
            self.separator.1,
            part.len(),
        ));
        Ok(part)
    }

    /// Columns that might not be pixels are kept as text until all rows are in, since the first rows of a
    /// sorted file say little about which holds the labels. `hot` is the one-hot columns, if there are any.
    fn read_rows(
        &self,
        file: &str,
        bytes: &[u8],
        names: Option<&[String]>,
        hot: &ops::Range<usize>,
        reading: &Reading,
        range: Range,
    ) -> Result<(Part, Scale, String)> {
        let (options, mut room) = (reading.options, reading.room);
        let (first_line, width) = self.first;
        let side = (width - hot.len()).isqrt();
        let named = if hot.is_empty() { columns::named_label(file, names, width, options)? } else { None };
        if named.zip(self.packed.as_ref()).is_some_and(|(index, pixels)| pixels.contains(&index)) {
            let doubt = format!("{file} has its pixels in one cell, and each counts as a column");
            return ask(doubt, "label", &["first", "last", "none"]);
        }
        let spare = width - hot.len() - side * side;
        let is_doubtful = |index: usize| index < spare || index >= width - spare || Some(index) == named;
        let column = |index| Column::new(index, names.map(|names| &names[index][..]));
        let mut doubtful: Vec<Column> = (0..width).filter(|&index| is_doubtful(index)).map(column).collect();
        let certain: Vec<usize> =
            (0..width).filter(|index| !is_doubtful(*index) && !hot.contains(index)).collect();

        let (mut records, mut scale) = (self.records(file, bytes)?, Scale::new(range));
        let mut hot_labels = Labels::default();
        let (mut cells, mut row, mut peaks) = (Vec::new(), vec![0; width], Vec::new());
        while options.limit != Some(peaks.len()) && advance(file, &mut records)? {
            let Records { line, len, .. } = records;
            if len != width {
                return refuse(format!(
                    "{file}: line {line} has {len} cells, but line {first_line} has {width}"
                ));
            }
            room.take(file, 1, side)?;
            let mut peak = RowPeak { line, value: 0.0, has_negative: false };
            for &index in &certain {
                row[index] = scale.byte(file, records.raw_cell(index), &mut peak, index)?;
            }
            doubtful.iter_mut().try_for_each(|column| column.push(file, records.cell(column.index), line))?;
            if let Some(class) = one_hot::class_of(&records, hot) {
                hot_labels.push(file, &class.to_string())?;
            }
            cells.extend_from_slice(&row);
            peaks.push(peak);
        }

        let likely_white = options.white.map_or(if scale.peak == 1.0 { 1.0 } else { 255.0 }, f64::from);
        let roles = columns::roles(file, &doubtful, spare, named, options, &(scale.least..=likely_white))?;
        for column in doubtful.iter().filter(|column| !roles.takes(column.index)) {
            for ((row, cell), peak) in cells.chunks_exact_mut(width).zip(column.cells()).zip(&mut peaks) {
                row[column.index] = scale.byte(file, cell.as_bytes(), peak, column.index)?;
            }
        }
        scale.refuse_rare_negative(file, &peaks)?;
        if self.edition == Edition::Current {
            if roles.label.is_none() && hot.is_empty() {
                doubt_picture(file, peaks.len(), width, options.rows)?;
            }
            scale.refuse_stray(file, &peaks, options)?;
        }
        let pixels = (0..width).filter(|index| !roles.takes(*index) && !hot.contains(index));
        let kept = columns::in_order(pixels.collect(), names);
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
        let lines = peaks.iter().map(|peak| peak.line);
        let (labels, roles) = if hot.is_empty() {
            let column = roles.label.filter(|_| reading.is_for_training);
            (column.map(|column| column.labels(file, lines, self.edition)).transpose()?, roles.to_string())
        } else {
            let words = format!("one-hot labels in columns {} to {}", hot.start + 1, hot.end);
            (reading.wants_labels().then_some(hot_labels), words)
        };
        Ok((Part { file: file.into(), side, pixels: cells, labels, are_pictures: false }, scale, roles))
    }
}
