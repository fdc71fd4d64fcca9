//! Reads the rows of a CSV with one image a row.

use super::columns::{self, Column, MAX_SPARE};
use super::layout::Layout;
use super::records::Records;
use super::scale::{RowPeak, Scale};
use super::{Edition, ImportOptions, Part, Result, Room, ask, check_side, refuse, rows};

impl Layout {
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
        let (mut part, scale, roles) = read(guess)?;
        let white = scale.white(file, options)?;
        if white != guess {
            drop(part);
            part = read(white)?.0;
        }
        room.take(file, part.len(), side)?;
        let header =
            self.header.as_ref().map_or("no header".into(), |(line, _)| format!("a header on line {line}"));
        let packed = if self.packed.is_some() { ", the pixels in one cell," } else { "" };
        notes.push(format!(
            "{file}: CSV with {}{packed} and {header}; {} images of {side} × {side}, from line {} on, with pixels from 0 to {white}; {roles}.",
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
    ) -> Result<(Part, Scale, String)> {
        let (first_line, width) = self.first;
        let side = width.isqrt();
        let named = columns::named_label(file, names, width, options)?;
        if named.zip(self.packed.as_ref()).is_some_and(|(index, pixels)| pixels.contains(&index)) {
            let doubt = format!("{file} has its pixels in one cell, and each counts as a column");
            return ask(doubt, "label", &["first", "last", "none"]);
        }
        let spare = width - side * side;
        let is_doubtful = |index: usize| index < spare || index >= width - spare || Some(index) == named;
        let column = |index| Column::new(index, names.map(|names| &names[index][..]));
        let mut doubtful: Vec<Column> = (0..width).filter(|&index| is_doubtful(index)).map(column).collect();
        let certain: Vec<usize> = (0..width).filter(|&index| !is_doubtful(index)).collect();

        let mut records =
            Records::new(bytes, self.separator.0, self.packed.as_ref().map(|pixels| pixels.start));
        let advance =
            |records: &mut Records| records.advance().or_else(|why| refuse(format!("{file} {why}")));
        (0..self.rows_above).try_for_each(|_| advance(&mut records).map(drop))?;
        let mut scale = Scale::new(white);
        let (mut cells, mut row, mut peaks) = (Vec::new(), vec![0; width], Vec::new());
        while advance(&mut records)? {
            let Records { line, len, .. } = records;
            if len != width {
                return refuse(format!(
                    "{file}: line {line} has {len} cells, but line {first_line} has {width}"
                ));
            }
            room.take(file, 1, side)?;
            let mut peak = RowPeak { line, value: 0.0 };
            for &index in &certain {
                row[index] = scale.byte(file, records.raw_cell(index), &mut peak, index)?;
            }
            doubtful.iter_mut().try_for_each(|column| column.push(file, records.cell(column.index), line))?;
            cells.extend_from_slice(&row);
            peaks.push(peak);
        }

        let likely_white = options.white.map_or(if scale.peak == 1.0 { 1.0 } else { 255.0 }, f64::from);
        let roles = columns::roles(file, &doubtful, spare, named, options, likely_white)?;
        for column in doubtful.iter().filter(|column| !roles.takes(column.index)) {
            for ((row, cell), peak) in cells.chunks_exact_mut(width).zip(column.cells()).zip(&mut peaks) {
                row[column.index] = scale.byte(file, cell.as_bytes(), peak, column.index)?;
            }
        }
        if self.edition == Edition::Current {
            if roles.label.is_none() {
                rows::doubt_picture(file, peaks.len(), width, options.rows)?;
            }
            scale.refuse_stray(file, &peaks, options)?;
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
        let lines = peaks.iter().map(|peak| peak.line);
        let labels = roles.label.map(|column| column.labels(file, lines, self.edition)).transpose()?;
        Ok((Part { file: file.into(), side, pixels: cells, labels }, scale, roles.to_string()))
    }
}
