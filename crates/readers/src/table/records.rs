//! The rows of a CSV as cells of bytes, streamed through buffers of a fixed size.

use std::io::{self, BufRead, BufReader, Read};

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use sdae_dataset::idx::unzipped;

/// Room for a row of 128 × 128 numbers in full, so that such images are refused for their size.
const MAX_CELLS: usize = 20_000;
const MAX_ROW_BYTES: usize = 1 << 19;
const MAX_TEXT_BYTES: u64 = 4_000_000_000;

/// Enough of a file to tell what it is.
pub(crate) const HEAD_BYTES: u64 = 2 * MAX_ROW_BYTES as u64;

pub(crate) fn head(file: &[u8]) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    unzipped(file).take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// Also with a decimal comma.
#[inline]
pub(crate) fn number(cell: &[u8]) -> Option<f64> {
    let digit = |byte: u8| f64::from(byte - b'0');
    match *cell {
        [a @ b'0'..=b'9'] | [a @ b'0'..=b'9', b'.', b'0'] => Some(digit(a)),
        [a @ b'0'..=b'9', b @ b'0'..=b'9'] => Some(10.0 * digit(a) + digit(b)),
        [a @ b'0'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9'] => {
            Some(100.0 * digit(a) + 10.0 * digit(b) + digit(c))
        }
        _ => any_number(cell),
    }
}

fn any_number(cell: &[u8]) -> Option<f64> {
    let text = str::from_utf8(cell).ok()?.trim();
    let value: f64 = text.parse().or_else(|_| text.replace(',', ".").parse()).ok()?;
    value.is_finite().then_some(value)
}

pub(crate) fn words(cell: &[u8]) -> impl Iterator<Item = &[u8]> {
    cell.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(crate) struct Records<'a> {
    input: BufReader<io::Take<Box<dyn Read + 'a>>>,
    parser: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// A run of separators counts as one, as in columns that spaces align.
    is_spaced: bool,
    /// The cell whose words count as cells.
    packed: Option<usize>,
    /// Cells in the current row, up to the last that is not blank.
    pub len: usize,
    pub blanks_too: usize,
    /// Where the current row is, counted from 1.
    pub line: u64,
}

impl<'a> Records<'a> {
    pub fn new(file: &'a [u8], separator: u8, packed: Option<usize>) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, unzipped(file).take(MAX_TEXT_BYTES)),
            parser: ReaderBuilder::new().delimiter(separator).build(),
            bytes: vec![0; MAX_ROW_BYTES],
            ends: vec![0; MAX_CELLS],
            is_spaced: separator == b' ',
            packed,
            len: 0,
            blanks_too: 0,
            line: 0,
        }
    }

    /// Moves to the next row that is not blank. False at the end. An error goes after the file's name.
    pub fn advance(&mut self) -> Result<bool, String> {
        let (mut written, mut cells) = (0, 0);
        loop {
            let input = self.input.fill_buf().map_err(|_| "is cut short or damaged")?;
            let (result, read, bytes, ends) =
                self.parser.read_record(input, &mut self.bytes[written..], &mut self.ends[cells..]);
            let has_left_line = input[..read].ends_with(b"\n");
            self.input.consume(read);
            (written, cells) = (written + bytes, cells + ends);
            match result {
                _ if self.input.get_ref().limit() == 0 => return Err("unzips to more than 4 GB".into()),
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::End => return Ok(false),
                ReadRecordResult::OutputFull | ReadRecordResult::OutputEndsFull => {
                    return Err(format!(
                        "has a row that is too long, or an open quote, after line {}",
                        self.line
                    ));
                }
                ReadRecordResult::Record => {
                    self.line = (self.parser.line() - u64::from(has_left_line)).max(self.line + 1);
                    if self.is_spaced {
                        cells = self.drop_empty(cells);
                    }
                    self.blanks_too = cells;
                    self.len =
                        (0..cells).rfind(|&index| !self.cell(index).is_empty()).map_or(0, |last| last + 1);
                    if self.len > 0 {
                        self.unpack();
                        return Ok(true);
                    }
                    (written, cells) = (0, 0);
                }
            }
        }
    }

    /// Returns how many of the `cells` are left.
    fn drop_empty(&mut self, cells: usize) -> usize {
        let (mut kept, mut start) = (0, 0);
        for index in 0..cells {
            let end = self.ends[index];
            self.ends[kept] = end;
            (kept, start) = (kept + usize::from(end > start), end);
        }
        kept
    }

    fn unpack(&mut self) {
        let Some(at) = self.packed.filter(|&at| at < self.len) else { return };
        let cell = self.raw_cell(at).trim_ascii_end();
        let start = self.ends[at] - self.raw_cell(at).len();
        let ends_word =
            |&end: &usize| cell[end].is_ascii_whitespace() && !cell[end - 1].is_ascii_whitespace();
        let ends: Vec<usize> = (1..cell.len()).filter(ends_word).map(|end| start + end).collect();
        let added = ends.len();
        self.ends.splice(at..at, ends);
        self.len += added;
        self.ends.truncate(self.len.max(MAX_CELLS));
    }

    /// With any spaces around it.
    #[inline]
    pub fn raw_cell(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn cell(&self, index: usize) -> &[u8] {
        self.raw_cell(index).trim_ascii()
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len).map(|index| self.cell(index))
    }
}
