//! What JavaScript can call. This layer only converts values and keeps time.

mod codes;
mod error;
mod model;
mod own;
mod pen;
mod run;
mod sampling;
mod threads;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use self::error::EngineError;
use crate::data::{self, read_idx};
use crate::inspect::Tiles;
use crate::kernels::Matrix;
use crate::recipe::{self, DataShape, Plan, Recipe, RecipeFields, Stage};

type Answer<T> = Result<Ts<T>, EngineError>;

fn answer<T: Tsify + Serialize>(value: T) -> Answer<T> {
    Ok(value.into_ts()?)
}

fn maybe<T: Tsify + Serialize>(value: Option<T>) -> Result<Option<Ts<T>>, EngineError> {
    value.map(answer).transpose()
}

/// A flat list of coordinates, as one point a row.
fn points(coordinates: Vec<f32>, width: usize) -> Result<Matrix, EngineError> {
    Matrix::from_shape_vec((coordinates.len() / width, width), coordinates)
        .map_err(|_| EngineError::input(format!("each point needs {width} coordinates")))
}

/// Workers and Node both have this global, on different kinds of global object.
fn clock() -> web_sys::Performance {
    js_sys::Reflect::get(&js_sys::global(), &"performance".into()).unwrap_throw().unchecked_into()
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// A seed short enough to read out to a class.
#[wasm_bindgen(js_name = newSeed)]
pub fn new_seed() -> Result<u32, EngineError> {
    Ok(1 + getrandom::u32().map_err(EngineError::input)? % 99_999)
}

#[derive(Serialize, Tsify)]
pub struct Outline {
    /// JSON, with the defaults filled in.
    recipe: String,
    /// How many training images must be loaded. None for points, which need no test images either.
    images: usize,
    width: usize,
    classes: usize,
    stages: Vec<Stage>,
}

impl From<&Plan> for Outline {
    fn from(plan: &Plan) -> Self {
        let Plan { width, classes, .. } = *plan;
        Self {
            recipe: plan.recipe.to_json(),
            images: plan.images_needed(),
            width,
            classes,
            stages: plan.stages.clone(),
        }
    }
}

fn plan(recipe: &str) -> Result<Plan, EngineError> {
    Ok(Plan::new(Recipe::parse(recipe)?, DataShape::MNIST)?)
}

/// Checks a recipe, before any data has loaded. A fingerprint is checked against the data by `new Run`.
#[wasm_bindgen]
pub fn outline(recipe: &str) -> Answer<Outline> {
    answer(Outline::from(&plan(recipe)?))
}

/// Every field of a recipe, in the order of a form.
#[wasm_bindgen(js_name = recipeFields)]
pub fn recipe_fields() -> Answer<RecipeFields> {
    answer(recipe::recipe_fields())
}

#[derive(Serialize, Tsify)]
pub struct Example {
    tiles: Tiles,
    label: u8,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Dataset(data::Dataset);

#[wasm_bindgen]
impl Dataset {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends the contents of two IDX files of MNIST.
    pub fn add(&mut self, images: &[u8], labels: &[u8]) -> Result<(), EngineError> {
        let (images, shape) = (read_idx(images, labels)?, DataShape::MNIST);
        if images.side.pow(2) != shape.width
            || images.labels.iter().any(|&label| usize::from(label) >= shape.classes)
        {
            return Err(EngineError::data("these are not 28 × 28 digits"));
        }
        if self.0.owner().is_some() || (!self.0.is_empty() && self.0.width() != shape.width) {
            return Err(EngineError::input("MNIST cannot be added to your own data"));
        }
        self.0.push(images);
        Ok(())
    }

    pub fn example(&self, index: usize) -> Answer<Example> {
        let missing = || EngineError::input(format!("there is no image {index} among {}", self.0.len()));
        let label = self.0.labels().nth(index).ok_or_else(missing)?;
        let pixels = self.0.image(index).to_vec();
        answer(Example { tiles: Tiles { count: 1, side: pixels.len().isqrt(), pixels }, label })
    }

    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.0.len()
    }
}
