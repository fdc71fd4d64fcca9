//! A recipe as JSON text, with errors in the words of someone who writes recipes.

use super::Recipe;
use super::check::{At, RecipeError};

const MAX_BYTES: usize = 1_000_000;

/// What serde says it expected, and what that means here.
const TYPE_NAMES: [(&str, &str); 5] = [
    ("usize", "a whole number, 0 or more"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("u8", "a class from 0 to 99"),
    ("f32", "a number"),
    ("a sequence", "a list"),
];

impl Recipe {
    /// Reads JSON. [`super::Plan::new`] checks what the values mean.
    pub fn parse(json: &str) -> Result<Self, RecipeError> {
        At("").require(json.len() <= MAX_BYTES, "recipe", "is over the limit of 1 MB")?;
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

/// `path` is "." for the whole recipe.
fn explain(path: &str, error: &serde_json::Error) -> RecipeError {
    if !error.is_data() {
        return RecipeError { field: "recipe".into(), problem: format!("is not valid JSON: {error}") };
    }
    // The field's name says where a value is wrong, even in JSON that was made by a form.
    let message =
        error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
    let problem = TYPE_NAMES.iter().fold(message, |text, (name, words)| {
        text.replace(&format!("expected {name}"), &format!("expected {words}"))
    });
    RecipeError { field: if path == "." { "recipe" } else { path }.into(), problem }
}
