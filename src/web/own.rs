//! A user's own data.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::{Answer, Dataset, answer};
use crate::data::{self, Conversion, Fingerprint, ImportOptions, Imported, Ink, Whole};
use crate::inspect::Tiles;
use crate::recipe::{DataSet, Recipe};

#[derive(Serialize, Tsify)]
pub struct Fitted {
    /// JSON.
    recipe: String,
    /// A sentence each, to show to the user.
    changes: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct WholeImages {
    tiles: Tiles,
    /// How the files were read.
    notes: Vec<String>,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Importer(data::Importer);

#[wasm_bindgen]
impl Importer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Any file, in any order. One that is not data is left out, with a note.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), EngineError> {
        Ok(self.0.add(name, bytes)?)
    }

    /// If an option would settle the matter, the error is of the kind `question`. Where only the
    /// first release's reading has the `wanted` fingerprint, that is the one given.
    pub fn read(
        &self,
        options: Option<Ts<ImportOptions>>,
        wanted: Option<String>,
    ) -> Result<OwnData, EngineError> {
        let options = checked(options)?;
        let found = match wanted.and_then(|wanted| Fingerprint::try_from(wanted).ok()) {
            Some(wanted) => self.0.read_for(&options, wanted),
            None => self.0.read(&options),
        };
        Ok(found?.into())
    }

    /// Every image in the files' own order, in the form that a model of this `recipe` was trained on.
    #[wasm_bindgen(js_name = readWhole)]
    pub fn read_whole(&self, options: Option<Ts<ImportOptions>>, recipe: &str) -> Answer<WholeImages> {
        let data = Recipe::parse(recipe)?.data;
        let wanted = if data.set == DataSet::Mnist { Conversion::Mnist } else { Conversion::Own(data.ink) };
        let Whole { side, pixels, notes } = self.0.read_whole(&checked(options)?, wanted)?;
        answer(WholeImages { tiles: Tiles { count: pixels.len() / side.pow(2), side, pixels }, notes })
    }

    /// For finding a checkpoint that the first release made. Nothing if it could not read the files.
    #[wasm_bindgen(js_name = readAsFirstRelease)]
    pub fn read_as_first_release(
        &self,
        options: Option<Ts<ImportOptions>>,
    ) -> Result<Option<OwnData>, EngineError> {
        Ok(self.0.read_as_first_release(&checked(options)?).map(OwnData::from))
    }
}

/// Goes through the object's own keys: serde would ask it for the known ones only.
fn checked(options: Option<Ts<ImportOptions>>) -> Result<ImportOptions, EngineError> {
    let Some(options) = options.map(|options| options.js_value()) else {
        return Ok(ImportOptions::default());
    };
    if !options.is_object() || options.is_array() {
        return Err(EngineError::input("the options for reading files must be an object"));
    }
    let entry = |pair: JsValue| {
        let pair = js_sys::Array::from(&pair);
        let value = Some(pair.get(1)).filter(|value| !value.is_undefined() && !value.is_null())?;
        let plain = (value.as_string().map(Value::from))
            .or(value.as_bool().map(Value::from))
            .or(value.as_f64().map(Value::from));
        Some((pair.get(0).as_string()?, plain.unwrap_or_default()))
    };
    let entries = js_sys::Object::entries(options.unchecked_ref()).iter().filter_map(entry).collect();
    ImportOptions::from_entries(entries).map_err(EngineError::input)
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
    /// The first images of the file, and their labels.
    preview: Tiles,
    labels: Vec<u8>,
    /// How the images were converted, if they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    ink: Option<Ink>,
    /// How the files were read.
    notes: Vec<String>,
}

#[wasm_bindgen]
pub struct OwnData {
    data: Arc<data::OwnData>,
    first: data::Images,
    notes: Vec<String>,
}

impl From<Imported> for OwnData {
    fn from(Imported { data, first, notes }: Imported) -> Self {
        Self { data: Arc::new(data), first, notes }
    }
}

#[wasm_bindgen]
impl OwnData {
    pub fn summary(&self) -> Answer<DataSummary> {
        let (data, data::Images { side, pixels, labels }) = (&self.data, &self.first);
        answer(DataSummary {
            fingerprint: data.fingerprint.to_string(),
            side: *side,
            train: data.train.len(),
            test: data.test.len(),
            classes: data.class_names.clone(),
            preview: Tiles { count: labels.len(), side: *side, pixels: pixels.clone() },
            labels: labels.clone(),
            ink: data.ink,
            notes: self.notes.clone(),
        })
    }

    /// For `new Run`. It brings the test images along, so `supplyTest` is not needed.
    pub fn train(&self) -> Dataset {
        Dataset(self.data.dataset())
    }

    pub fn test(&self) -> Dataset {
        Dataset(self.data.test.clone())
    }

    /// The recipe, pointed at this data. One for MNIST is cut down to fit; one with `"set": "own"` is not.
    pub fn fit(&self, recipe: &str) -> Answer<Fitted> {
        let (recipe, changes) = Recipe::parse(recipe)?.fit(&self.data)?;
        answer(Fitted { recipe: recipe.to_json(), changes })
    }

    /// The images and labels, for `unpack`.
    pub fn pack(&self) -> Vec<u8> {
        self.data.to_bytes()
    }

    /// The data again, without its preview and notes.
    pub fn unpack(
        fingerprint: String,
        classes: Vec<String>,
        bytes: &[u8],
        ink: Option<String>,
    ) -> Result<OwnData, EngineError> {
        let fingerprint = Fingerprint::try_from(fingerprint).map_err(EngineError::data)?;
        let data = data::OwnData::from_bytes(fingerprint, classes, bytes).ok_or_else(|| {
            EngineError::data("The stored copy of your data is damaged. Load its files again.")
        })?;
        let ink = ink.map(Ink::try_from).transpose().map_err(EngineError::data)?;
        let first = data::Images { side: fingerprint.side, pixels: Vec::new(), labels: Vec::new() };
        Ok(Self { data: Arc::new(data::OwnData { ink, ..data }), first, notes: Vec::new() })
    }
}
