//! Errors as JavaScript sees them: an `Error` whose `kind` says what went wrong, so that nobody matches on prose.

use std::fmt::Display;

use wasm_bindgen::prelude::*;

use crate::data::DataError;
use crate::inspect::Refusal;
use crate::pen::DrawingError;
use crate::recipe::RecipeError;
use crate::store::FileError;

#[wasm_bindgen(typescript_custom_section)]
const ENGINE_ERROR: &str = r#"
/** What the engine throws. Anything else that comes out of it, such as a trap, is a fault. */
export type EngineError = Error & (
    /** A refused recipe. `field` is a path such as `layers[0].units`. */
    | { kind: 'recipe'; field: string }
    /** The data of one's own that a recipe or a file names is not loaded, or other data is. */
    | { kind: 'missing-data'; field: string }
    /** A bad model file or checkpoint; unreadable data; any other bad argument. */
    | { kind: 'file' | 'data' | 'input' }
);
"#;

pub struct EngineError(JsValue);

impl EngineError {
    fn new(kind: &str, message: impl Display) -> Self {
        Self(JsError::new(&message.to_string()).into()).with("kind", kind.into())
    }

    fn with(self, property: &str, value: JsValue) -> Self {
        js_sys::Reflect::set(&self.0, &property.into(), &value).expect("an Error takes new properties");
        self
    }

    pub(super) fn input(message: impl Display) -> Self {
        Self::new("input", message)
    }

    pub(super) fn data(message: impl Display) -> Self {
        Self::new("data", message)
    }

    pub(super) fn file(message: impl Display) -> Self {
        Self::new("file", message)
    }

    /// For a recipe that the caller did not write, and so cannot mend: the blame goes where `otherwise` puts it.
    pub(super) fn unless_data_is_missing(error: RecipeError, otherwise: fn(RecipeError) -> Self) -> Self {
        if error.is_data_missing { error.into() } else { otherwise(error) }
    }
}

impl From<EngineError> for JsValue {
    fn from(error: EngineError) -> Self {
        error.0
    }
}

impl From<RecipeError> for EngineError {
    fn from(error: RecipeError) -> Self {
        let kind = if error.is_data_missing { "missing-data" } else { "recipe" };
        Self::new(kind, &error).with("field", error.field.into())
    }
}

impl From<FileError> for EngineError {
    fn from(error: FileError) -> Self {
        match &error {
            FileError::Recipe(RecipeError { field, is_data_missing: true, .. }) => {
                Self::new("missing-data", &error).with("field", field.into())
            }
            _ => Self::file(error),
        }
    }
}

impl From<DataError> for EngineError {
    fn from(error: DataError) -> Self {
        Self::data(error)
    }
}

impl From<Refusal> for EngineError {
    fn from(error: Refusal) -> Self {
        Self::input(error)
    }
}

impl From<DrawingError> for EngineError {
    fn from(error: DrawingError) -> Self {
        Self::input(error)
    }
}

impl From<tsify::Error> for EngineError {
    fn from(error: tsify::Error) -> Self {
        Self::input(error)
    }
}
