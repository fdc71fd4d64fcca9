//! Synthetic data, and short ways to start a run and compare matrices.

use ndarray::{Array2, ArrayView2};
use rand::{RngExt, SeedableRng};
use sdae::data::random::{Draws, Generator};
use sdae::data::{Dataset, Images, add_normal};
use sdae::inspect::Tiles;
use sdae::kernels::{Matrix, Panels, Scratch, rows_mut};
use sdae::model::{Activation, Batch, Dense, Descent, LayerName, Step};
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::train::{Run, State};
use serde_json::Value;

pub type Table = Array2<f64>;

pub const CLASSES: usize = 4;
pub const ACTIVATIONS: [Activation; 4] =
    [Activation::Sigmoid, Activation::Tanh, Activation::Relu, Activation::Linear];

pub fn seeded(seed: u64) -> Generator {
    Generator::seed_from_u64(seed)
}

/// Uniform in ±`range`.
pub fn uniform(shape: (usize, usize), range: f32, random: &mut Generator) -> Matrix {
    Matrix::from_shape_simple_fn(shape, || random.random_range(-range..range))
}

/// The ε that a variational autoencoder draws for each row.
pub fn normals(shape: (usize, usize), draws: Draws) -> Table {
    let mut epsilon = Matrix::zeros(shape);
    rows_mut(&mut epsilon).enumerate().for_each(|(n, row)| add_normal(row, 1.0, &mut draws.of(n)));
    widen(epsilon.view())
}

/// Speckled images. Each class inks its own pixels more often, so it can be learnt, but not perfectly.
pub fn images(count: usize, side: usize, seed: u64) -> Dataset {
    let mut random = seeded(seed);
    let labels: Vec<u8> = (0..count).map(|image| ((image + image / 5) % CLASSES) as u8).collect();
    let mut pixels = Vec::new();
    for &label in &labels {
        for pixel in 0..side * side {
            let chance = if pixel % CLASSES == usize::from(label) { 0.7 } else { 0.3 };
            pixels.push(if random.random_bool(chance) { random.random_range(1..=255) } else { 0 });
        }
    }
    Images { side, pixels, labels }.into()
}

/// 600 images of 6 × 6.
pub fn training_images() -> Dataset {
    images(600, 6, 1)
}

pub fn test_images() -> Dataset {
    images(50, 6, 2)
}

pub fn plan(recipe: &Value, images: &Dataset) -> Plan {
    Recipe::parse(&recipe.to_string())
        .and_then(|recipe| Plan::new(recipe, DataShape::of(images)))
        .unwrap_or_else(|error| panic!("{error} in {recipe}"))
}

pub fn start_without_test(recipe: &Value) -> Run {
    let images = training_images();
    Run::new(plan(recipe, &images), &images).unwrap()
}

pub fn start(recipe: &Value) -> Run {
    let mut run = start_without_test(recipe);
    run.supply_test(&test_images());
    run
}

pub fn finished(mut run: Run) -> Run {
    while run.advance() {}
    assert_eq!(run.state(), State::Done, "{:?}", run.progress().failure);
    run
}

/// Completes any measurement, so that the next piece of work is training.
pub fn settle(run: &mut Run) {
    while run.state() == State::Measuring {
        run.advance();
    }
}

/// Runs `learn` on one whole batch.
pub fn with_step<T>(
    [input, target]: [&Matrix; 2],
    descent: &mut dyn Descent,
    learn: impl FnOnce(&mut Step) -> T,
) -> T {
    learn(&mut Step::new(Batch::whole(input.view(), target.view()), descent, Scratch::default().room()))
}

pub fn first_layer(weights: Panels, activation: Activation) -> Dense {
    Dense::new(LayerName::Encoder(0), weights, activation)
}

pub fn widen(matrix: ArrayView2<f32>) -> Table {
    matrix.mapv(f64::from)
}

pub fn table(panels: &Panels) -> Table {
    widen(panels.to_matrix().view())
}

pub fn panels(matrix: &Matrix) -> Panels {
    Panels::from_matrix(matrix.view())
}

pub fn largest(table: &Table) -> f64 {
    table.fold(0.0, |most, value| value.abs().max(most))
}

/// NaN is close to nothing.
#[track_caller]
pub fn assert_close(found: &Table, expected: &Table, tolerance: f64, what: impl std::fmt::Display) {
    assert_eq!(found.dim(), expected.dim(), "{what}");
    for ((at, found), expected) in found.indexed_iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{found}, not {expected}, at {at:?} of {what}");
    }
}

/// Within `share` of the expected value, or of 1 if that is smaller.
#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64, what: impl std::fmt::Display) {
    assert!((found - expected).abs() <= share * expected.abs().max(1.0), "{found}, not {expected}: {what}");
}

/// A matrix from a JSON list of rows.
pub fn matrix_of(rows: &Value) -> Matrix {
    let rows: Vec<Vec<f32>> = serde_json::from_value(rows.clone()).unwrap();
    Matrix::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap()
}

/// The tiles are these rows of values from 0 to 1, rounded either way.
#[track_caller]
pub fn assert_tiles(tiles: &Tiles, expected: &Table) {
    let found = tiles.pixels.iter().map(|&byte| f64::from(byte) / 255.0).collect();
    let found = Table::from_shape_vec((tiles.count, tiles.side.pow(2)), found).unwrap();
    assert_close(&found, &expected.clamp(0.0, 1.0), 0.52 / 255.0, "the tiles");
}
