//! The start of an IDX or a NumPy file: the type and the shape of what follows.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Idx,
    NumPy,
}

impl Format {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0, 0, 0x08..=0x0e, 1..=4, ..] => Some(Self::Idx),
            _ => head.starts_with(b"\x93NUMPY").then_some(Self::NumPy),
        }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Idx { "IDX" } else { "NumPy" }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
    Utf8,
    Utf32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Element {
    pub kind: Kind,
    pub bytes: usize,
    is_big_endian: bool,
}

impl Element {
    pub fn is_byte(self) -> bool {
        (self.kind, self.bytes) == (Kind::Unsigned, 1)
    }

    pub fn is_text(self) -> bool {
        matches!(self.kind, Kind::Utf8 | Kind::Utf32)
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
    }

    pub fn number(self, bytes: &[u8]) -> f64 {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.bytes);
        match (self.kind, self.bytes) {
            (Kind::Float, 2) => half::f16::from_bits(bits as u16).into(),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::Signed, _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        }
    }

    pub fn text(self, bytes: &[u8]) -> String {
        let letter = |bytes| char::from_u32(self.bits(bytes) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let text: String = match self.kind {
            Kind::Utf8 => String::from_utf8_lossy(bytes).into(),
            Kind::Utf32 => bytes.chunks_exact(4).map(letter).collect(),
            _ => self.number(bytes).to_string(),
        };
        text.replace(char::is_control, " ").trim().into()
    }
}

#[derive(PartialEq)]
pub(super) struct Header {
    pub element: Element,
    pub shape: Vec<usize>,
    /// The first axis runs fastest.
    pub is_fortran: bool,
}

pub(super) enum Fault {
    Damaged,
    /// It goes after the file's name.
    Foreign(String),
}

impl Header {
    pub fn read(format: Format, head: &[u8], file: &mut dyn Read) -> Result<Self, Fault> {
        match format {
            Format::Idx => Self::idx(file),
            Format::NumPy => Self::numpy(head, file),
        }
    }

    fn idx(file: &mut dyn Read) -> Result<Self, Fault> {
        let (code, shape) = sdae_dataset::idx::header(file).ok_or(Fault::Damaged)?;
        let (kind, bytes) = match code {
            0x08 => (Kind::Unsigned, 1),
            0x09 => (Kind::Signed, 1),
            0x0b => (Kind::Signed, 2),
            0x0c => (Kind::Signed, 4),
            0x0d => (Kind::Float, 4),
            0x0e => (Kind::Float, 8),
            _ => return Err(Fault::Damaged),
        };
        Ok(Self { element: Element { kind, bytes, is_big_endian: true }, shape, is_fortran: false })
    }

    fn numpy(head: &[u8], file: &mut dyn Read) -> Result<Self, Fault> {
        let records = || Fault::Foreign("holds records, and not plain numbers".into());
        // The library believes the header's length, and is slow on nested brackets.
        let text = match *head.get(6..).unwrap_or_default() {
            [1, _, low, high, ref rest @ ..] | [2 | 3, _, low, high, 0, 0, ref rest @ ..] => {
                rest.get(..usize::from(u16::from_le_bytes([low, high])))
            }
            _ => None,
        };
        if text.ok_or(Fault::Damaged)?.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
            return Err(records());
        }
        let header = NpyHeader::from_reader(file).map_err(|_| Fault::Damaged)?;
        let DType::Plain(plain) = header.dtype() else { return Err(records()) };
        let bytes = plain.num_bytes().unwrap_or_default();
        let kind = match (plain.type_char(), bytes) {
            (TypeChar::Bool | TypeChar::Uint, 1..=8) => Kind::Unsigned,
            (TypeChar::Int, 1..=8) => Kind::Signed,
            (TypeChar::Float, 2 | 4 | 8) => Kind::Float,
            (TypeChar::ByteStr, 1..=200) => Kind::Utf8,
            (TypeChar::UnicodeStr, 1..=800) => Kind::Utf32,
            (TypeChar::Object, _) => {
                return Err(Fault::Foreign("holds pickled objects: save it as numbers or strings".into()));
            }
            _ => return Err(Fault::Foreign(format!("holds values of the type {plain}, which are not read"))),
        };
        Ok(Self {
            element: Element { kind, bytes, is_big_endian: plain.endianness() == Endianness::Big },
            shape: header.shape().iter().map(|&size| size.try_into().unwrap_or(usize::MAX)).collect(),
            is_fortran: header.order() == Order::Fortran,
        })
    }
}
