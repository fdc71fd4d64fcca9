//! What JavaScript can call. This layer only converts values.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{Array, Function, Object, Reflect, Uint8Array};
use sdae_dataset::{Fingerprint, Ink};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Conversion, ImportError, ImportOptions, Imported, Whole};

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// An `Error` with a `kind`, as the engine throws.
fn typed(kind: &str, message: impl ToString) -> JsValue {
    with(JsError::new(&message.to_string()).into(), "kind", kind.into())
}

fn with(error: JsValue, property: &str, value: JsValue) -> JsValue {
    Reflect::set(&error, &property.into(), &value).expect("an Error takes new properties");
    error
}

fn bad_input(message: impl ToString) -> JsValue {
    typed("input", message)
}

impl From<ImportError> for JsValue {
    fn from(error: ImportError) -> Self {
        match &error {
            ImportError::Refused(_) => typed("data", error),
            ImportError::Ambiguous(question) => {
                let question = question.into_ts().expect("a question is plain data");
                with(typed("question", &error), "question", question.js_value())
            }
        }
    }
}

#[derive(Serialize, Tsify)]
pub struct Tiles {
    count: usize,
    side: usize,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pixels: Vec<u8>,
}

impl Tiles {
    fn new(side: usize, pixels: Vec<u8>) -> Self {
        Self { count: pixels.len() / side.pow(2), side, pixels }
    }
}

#[derive(Serialize, Tsify)]
pub struct DataSummary {
    fingerprint: String,
    side: usize,
    /// How many images there are of each kind.
    train: usize,
    test: usize,
    /// The name of each label. Empty if there are no labels.
    classes: Vec<String>,
    /// A few training images, and their labels.
    preview: Tiles,
    labels: Vec<u8>,
    /// How the images were converted, if they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    ink: Option<Ink>,
    /// How the files were read.
    notes: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct PackedData {
    summary: DataSummary,
    /// For the engine's `OwnData.unpack`.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    bytes: Vec<u8>,
}

impl From<Imported> for PackedData {
    fn from(Imported { data, first, notes }: Imported) -> Self {
        let bytes = data.to_bytes();
        let summary = DataSummary {
            fingerprint: data.fingerprint.to_string(),
            side: first.side,
            train: data.train.len(),
            test: data.test.len(),
            classes: data.class_names,
            preview: Tiles::new(first.side, first.pixels),
            labels: first.labels,
            ink: data.ink,
            notes,
        };
        Self { summary, bytes }
    }
}

#[derive(Serialize, Tsify)]
pub struct WholeImages {
    tiles: Tiles,
    /// How the files were read.
    notes: Vec<String>,
}

/// What a model's recipe says of its training images.
#[derive(Deserialize, Tsify)]
pub struct TrainedOn {
    #[tsify(optional)]
    set: Option<String>,
    #[tsify(optional, type = "string")]
    ink: Option<Ink>,
}

/// A file that JavaScript reads a piece at a time, so that none has to be in memory whole.
struct Pieces<'a> {
    slice: &'a Function,
    size: u64,
    at: u64,
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.size.min(self.at.saturating_add(buffer.len() as u64));
        if end <= self.at {
            return Ok(0);
        }
        let piece = self.slice.call2(&JsValue::NULL, &(self.at as f64).into(), &(end as f64).into());
        let piece: Uint8Array = piece.map_err(|_| io::ErrorKind::Other)?.unchecked_into();
        let length = piece.length() as usize;
        piece.copy_to(&mut buffer[..length]);
        self.at += length as u64;
        Ok(length)
    }
}

impl Seek for Pieces<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.at.checked_add_signed(offset),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

#[wasm_bindgen]
pub struct Importer(crate::Importer);

#[wasm_bindgen]
impl Importer {
    /// Pictures are scaled to `picture_side`, unless the options give another.
    #[wasm_bindgen(constructor)]
    pub fn new(options: Option<Ts<ImportOptions>>, picture_side: Option<usize>) -> Result<Self, JsValue> {
        Ok(Self(crate::Importer::new(checked(options)?, picture_side).map_err(bad_input)?))
    }

    /// Tells it what is coming, so that too many pictures are refused before any is read.
    pub fn expect(&mut self, paths: Vec<String>) {
        self.0.expect(paths.iter().map(String::as_str));
    }

    /// False if adding this file would change nothing.
    pub fn wants(&self, path: &str) -> bool {
        self.0.wants(path)
    }

    /// Any file, in any order. `slice` may give fewer bytes than it is asked for.
    pub fn add(
        &mut self,
        path: &str,
        size: f64,
        #[wasm_bindgen(unchecked_param_type = "(start: number, end: number) => Uint8Array")] slice: &Function,
    ) {
        self.0.add_from(path, size as u64, Pieces { slice, size: size as u64, at: 0 });
    }

    /// If an option would settle the matter, the error is of the kind `question`. Where only the first release's
    /// reading has the `wanted` fingerprint, that is the one given.
    pub fn read(&self, wanted: Option<String>) -> Result<Ts<PackedData>, JsValue> {
        let found = match wanted.and_then(|wanted| Fingerprint::try_from(wanted).ok()) {
            Some(wanted) => self.0.read_for(wanted),
            None => self.0.read(),
        };
        PackedData::from(found?).into_ts().map_err(bad_input)
    }

    /// For finding a checkpoint that the first release made.
    #[wasm_bindgen(js_name = readAsFirstRelease)]
    pub fn read_as_first_release(&self) -> Result<Ts<PackedData>, JsValue> {
        let found = self.0.read_as_first_release();
        let found = found.ok_or_else(|| typed("data", "the first release could not read these files"))?;
        PackedData::from(found).into_ts().map_err(bad_input)
    }

    /// Every image in the files' own order, in the form that a model was trained on.
    #[wasm_bindgen(js_name = readWhole)]
    pub fn read_whole(&self, data: Ts<TrainedOn>) -> Result<Ts<WholeImages>, JsValue> {
        let TrainedOn { set, ink } = data.to_rust().map_err(bad_input)?;
        let is_mnist = set.is_none_or(|set| set == "mnist");
        let Whole { side, pixels, notes } =
            self.0.read_whole(if is_mnist { Conversion::Mnist } else { Conversion::Own(ink) })?;
        WholeImages { tiles: Tiles::new(side, pixels), notes }.into_ts().map_err(bad_input)
    }
}

/// Goes through the object's own keys: serde would ask it for the known ones only.
fn checked(options: Option<Ts<ImportOptions>>) -> Result<ImportOptions, JsValue> {
    let Some(options) = options.map(|options| options.js_value()) else {
        return Ok(ImportOptions::default());
    };
    if !options.is_object() || options.is_array() {
        return Err(bad_input("the options for reading files must be an object"));
    }
    let entry = |pair: JsValue| {
        let pair = Array::from(&pair);
        let value = Some(pair.get(1)).filter(|value| !value.is_undefined() && !value.is_null())?;
        let number = |x: f64| if x == f64::from(x as i32) { Value::from(x as i32) } else { Value::from(x) };
        let plain = (value.as_string().map(Value::from))
            .or(value.as_bool().map(Value::from))
            .or(value.as_f64().map(number));
        Some((pair.get(0).as_string()?, plain.unwrap_or_default()))
    };
    let entries = Object::entries(options.unchecked_ref()).iter().filter_map(entry).collect();
    ImportOptions::from_entries(entries).map_err(bad_input)
}
