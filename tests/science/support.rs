//! MNIST, and runs on it.

use std::sync::LazyLock;

use sdae::data::{Dataset, read_idx};
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::train::{Run, State};
use serde_json::Value;

/// The first 10,000 training images.
pub static SUBSET: LazyLock<Dataset> = LazyLock::new(|| shards(&["train-0"]));
/// The last 10,000 training images stand in for the test set, because these recipes were tuned on their results.
pub static HELD_OUT: LazyLock<Dataset> = LazyLock::new(|| shards(&["train-5"]));

pub fn shards(names: &[&str]) -> Dataset {
    let mut dataset = Dataset::default();
    for name in names {
        let [images, labels] = ["images", "labels"].map(|kind| {
            std::fs::read(format!("{}/www/data/{name}-{kind}.idx.gz", env!("CARGO_MANIFEST_DIR"))).unwrap()
        });
        dataset.push(read_idx(&images, &labels).unwrap());
    }
    dataset
}

pub fn train_on(recipe: &Value, images: &Dataset, test: &Dataset) -> Run {
    let plan = Plan::new(Recipe::parse(&recipe.to_string()).unwrap(), DataShape::of(images)).unwrap();
    let mut run = Run::new(plan, images).unwrap();
    run.supply_test(test);
    while run.advance() {}
    run
}

pub fn train(recipe: &Value) -> Run {
    let run = train_on(recipe, &SUBSET, &HELD_OUT);
    assert_eq!(run.state(), State::Done, "{:?}", run.progress().failure);
    run
}

pub fn error(run: &Run) -> f64 {
    run.history().result().unwrap().test.unwrap().error
}
