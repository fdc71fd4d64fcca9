//! A user's own data.

use std::sync::Arc;

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::error::EngineError;
use super::{Answer, Dataset, answer};
use crate::data::{self, Fingerprint, Ink};
use crate::recipe::Recipe;

#[derive(Serialize, Tsify)]
pub struct Fitted {
    /// JSON.
    recipe: String,
    /// A sentence each, to show to the user.
    changes: Vec<String>,
}

#[wasm_bindgen]
pub struct OwnData {
    data: Arc<data::OwnData>,
}

#[wasm_bindgen]
impl OwnData {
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

    /// Takes what the file readers packed.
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
        Ok(Self { data: Arc::new(data::OwnData { ink, ..data }) })
    }
}
