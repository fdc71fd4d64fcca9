//! A user's own data.

use std::sync::Arc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Answer, Dataset, answer};
use crate::data::{self, Fingerprint, ImportError, ImportOptions, Imported};
use crate::inspect::Tiles;
use crate::train::Recipe;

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
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), JsError> {
        Ok(self.0.add(name, bytes)?)
    }

    /// If an option would settle the matter, the error has a `question`, of type `Question`.
    pub fn read(&self, options: Option<Ts<ImportOptions>>) -> Result<OwnData, JsValue> {
        let options = options.map(|options| options.to_rust()).transpose().map_err(JsError::from)?;
        match self.0.read(&options.unwrap_or_default()) {
            Ok(Imported { data, first, notes }) => Ok(OwnData { data: Arc::new(data), first, notes }),
            Err(error) => {
                let thrown = JsError::new(&error.to_string()).into();
                if let ImportError::Ambiguous(question) = error {
                    js_sys::Reflect::set(&thrown, &"question".into(), &answer(question)?.js_value())?;
                }
                Err(thrown)
            }
        }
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
    /// The first images of the file, and their labels.
    preview: Tiles,
    labels: Vec<u8>,
    /// How the files were read.
    notes: Vec<String>,
}

#[wasm_bindgen]
pub struct OwnData {
    data: Arc<data::OwnData>,
    first: data::Images,
    notes: Vec<String>,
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
    pub fn fit(&self, recipe: &str) -> Result<String, JsError> {
        Ok(Recipe::parse(recipe)?.fit(&self.data)?.0.to_json())
    }

    /// What `fit` changes in the recipe, a sentence each, to show to the user.
    pub fn changes(&self, recipe: &str) -> Result<Vec<String>, JsError> {
        Ok(Recipe::parse(recipe)?.fit(&self.data)?.1)
    }

    /// The images and labels, for `unpack`.
    pub fn pack(&self) -> Vec<u8> {
        self.data.to_bytes()
    }

    /// The data again, without its preview and notes.
    pub fn unpack(fingerprint: String, classes: Vec<String>, bytes: &[u8]) -> Result<OwnData, JsError> {
        let fingerprint = Fingerprint::try_from(fingerprint).map_err(JsError::new)?;
        let data = data::OwnData::from_bytes(fingerprint, classes, bytes)
            .ok_or_else(|| JsError::new("The stored copy of your data is damaged. Load its files again."))?;
        let first = data::Images { side: fingerprint.side, pixels: Vec::new(), labels: Vec::new() };
        Ok(Self { data: Arc::new(data), first, notes: Vec::new() })
    }
}
