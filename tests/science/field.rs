//! Theorem 1: a denoising autoencoder's r(x) − x is σ² ∇log of the data's density, blurred by the noise.

use ndarray::{Array1, array};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use sdae::data::random::Generator;
use sdae::inspect;
use sdae::kernels::Matrix;
use serde_json::{Value, json};

use crate::support::train;

/// The data is an even mixture of two round Gaussians.
const MEANS: [[f32; 2]; 2] = [[-1.0, -0.5], [1.0, 0.5]];
const SPREAD: f32 = 0.5;

fn mixture(count: usize, seed: u64) -> Matrix {
    let mut random = Generator::seed_from_u64(seed);
    Matrix::from_shape_fn((count, 2), |(n, axis)| {
        MEANS[n % 2][axis] + SPREAD * random.sample::<f32, _>(StandardNormal)
    })
}

/// Blurring adds σ² to each variance v, and ∇log p = Σ P(component | x) (μ − x) / v.
fn exact_field(sigma: f32, points: &Matrix) -> Matrix {
    let (mut field, variance) = (points.clone(), SPREAD * SPREAD + sigma * sigma);
    for mut x in field.rows_mut() {
        let pulls = MEANS.map(|[u, v]| array![u, v] - &x);
        let [a, b] = pulls.each_ref().map(|pull: &Array1<f32>| (-pull.dot(pull) / (2.0 * variance)).exp());
        x.assign(&((a * &pulls[0] + b * &pulls[1]) / (a + b) * (sigma * sigma / variance)));
    }
    field
}

fn learnt_field(regulariser: &str, setting: Value, epochs: usize, points: &Matrix) -> Matrix {
    let data: Vec<Vec<f32>> = mixture(10_000, 1).outer_iter().map(|point| point.to_vec()).collect();
    let run = train(&json!({
        "data": { "set": "points", "points": data },
        "layers": [{ "units": 32, "activation": "tanh", "tied": false, regulariser: setting }],
        "init": { "scale": 2 },
        "pretrain": { "epochs": epochs, "batch": 100, "optimizer": "adam", "rate": 0.03, "schedule": "linear" },
        "measure": { "times": 1 },
    }));
    inspect::field(run.model(), points.view())
}

#[track_caller]
fn assert_matches(found: &Matrix, expected: &Matrix, share: f32) {
    let error = ((found - expected).pow2().sum() / expected.pow2().sum()).sqrt();
    assert!(error < share, "the fields differ by {error} of their size");
}

#[test]
fn denoising_learns_the_score_of_the_blurred_density() {
    let points = mixture(500, 2);
    let learnt = learnt_field("corruption", json!({ "kind": "gaussian", "level": 0.5 }), 60, &points);
    assert_matches(&learnt, &exact_field(0.5, &points), 0.1);
}

#[test]
fn at_small_sigma_the_jacobian_penalty_gives_nearly_the_same_field() {
    let points = mixture(500, 2);
    let noise = learnt_field("corruption", json!({ "kind": "gaussian", "level": 0.2 }), 150, &points);
    let penalty = learnt_field("jacobian", json!(0.2), 100, &points);
    assert_matches(&penalty, &noise, 0.15);
    assert_matches(&penalty, &exact_field(0.2, &points), 0.15);
}

#[test]
fn the_ideal_field_of_a_large_sample_is_the_exact_one() {
    let points = mixture(200, 2);
    let ideal = inspect::ideal_field(mixture(10_000, 1).view(), 0.5, points.view());
    assert_matches(&ideal, &exact_field(0.5, &points), 0.05);
}

#[test]
fn the_penalty_can_agree_near_the_data_and_disagree_between_its_points() {
    let agreement = |regulariser: &str, setting: Value| {
        let run = train(&json!({
            "data": { "set": "points", "points": ([[-1], [0], [1]].repeat(200)) },
            "layers": [{ "units": 128, "activation": "tanh", "tied": false, regulariser: setting }],
            "init": { "scale": 8 },
            "pretrain": { "epochs": 1500, "batch": 100, "optimizer": "adam", "rate": 0.02, "schedule": "linear" },
        }));
        let found = inspect::field_agreement(&run, 0.6);
        (found.near.unwrap(), found.between.unwrap())
    };
    let (noise, penalty) = (
        agreement("corruption", json!({ "kind": "gaussian", "level": 0.6 })),
        agreement("jacobian", json!(0.6)),
    );
    assert!(
        noise.0 > 0.9 && noise.1 > 0.9 && penalty.0 > 0.9 && penalty.1 < 0.5,
        "{noise:?} and {penalty:?}"
    );
}
