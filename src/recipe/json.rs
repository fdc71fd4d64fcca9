//! A recipe as JSON text, with errors in the words of someone who writes recipes.

use serde_json::Value;

use super::error::{At, Checked, RecipeError};
use super::fields::Recipe;

const MAX_BYTES: usize = 1_000_000;

/// What serde says it expected, and what that means here.
const TYPE_NAMES: [(&str, &str); 5] = [
    ("usize", "a whole number, 0 or more"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("u8", "a class from 0 to 99"),
    ("f32", "a number"),
    ("a sequence", "a list"),
];

/// The fields that hold an object.
const OBJECTS: [&str; 13] = [
    "data",
    "init",
    "pretrain",
    "head",
    "finetune",
    "measure",
    "pen",
    "corruption",
    "sparsity",
    "top_k",
    "distortion",
    "variational",
    "diffusion",
];

impl Recipe {
    /// Reads JSON. [`super::Plan::new`] checks what the values mean.
    pub fn parse(json: &str) -> Result<Self, RecipeError> {
        At("").require(json.len() <= MAX_BYTES, "recipe", "is over the limit of 1 MB")?;
        if let Ok(value) = serde_json::from_str(json) {
            refuse_lists(&value, "")?;
        }
        let mut reader = serde_json::Deserializer::from_str(json);
        let recipe = serde_path_to_error::deserialize(&mut reader)
            .map_err(|error| explain(&error.path().to_string(), error.inner()))?;
        reader.end().map_err(|error| explain(".", &error))?;
        Ok(recipe)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a recipe is plain data")
    }
}

/// serde would take a list in place of an object, as its fields in order.
fn refuse_lists(object: &Value, path: &str) -> Checked {
    let field = if path.is_empty() { "recipe" } else { path };
    At("").require(!object.is_array(), field, "must be a JSON object, in { }, not a list")?;
    for name in OBJECTS {
        let inner = format!("{path}.{name}");
        object.get(name).map_or(Ok(()), |value| refuse_lists(value, inner.trim_start_matches('.')))?;
    }
    let layers = object.get("layers").and_then(Value::as_array).into_iter().flatten();
    layers.enumerate().try_for_each(|(l, layer)| refuse_lists(layer, &format!("layers[{l}]")))
}

/// `path` is "." for the whole recipe.
fn explain(path: &str, error: &serde_json::Error) -> RecipeError {
    // JSON allows 1e400, though serde counts it as bad syntax.
    if !error.is_data() && !error.to_string().starts_with("number out of range") {
        return RecipeError::new("recipe", format_args!("is not valid JSON: {error}"));
    }
    // The field's name says where a value is wrong, even in JSON that was made by a form.
    let message =
        error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
    let problem = TYPE_NAMES.iter().fold(message, |text, (name, words)| {
        text.replace(&format!("expected {name}"), &format!("expected {words}"))
    });
    RecipeError::new(if path == "." { "recipe" } else { path }, problem)
}
