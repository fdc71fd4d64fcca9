//! The sampler: its way down the levels against an ideal denoiser, and the whole of it against the naive network.

use ndarray::s;
use sdae::data::add_normal;
use sdae::data::random::{Purpose, generator};
use sdae::inspect::{Refusal, Sampler, Samples, Sampling};
use sdae::kernels::{Matrix, rows_mut};
use sdae::model::{Activation, Diffusion, lower_noise};
use sdae::store::Precision;
use sdae::train::Trained;
use serde_json::{Value, json};

use crate::naive::{self, Units, trained_parameters};
use crate::support::*;
use crate::test;

/// The share, mean and deviation of each part.
const MIXTURE: [[f32; 3]; 3] = [[0.2, -2.0, 0.3], [0.5, 0.0, 0.1], [0.3, 2.5, 0.2]];

/// E[x | x + σε = z]
fn ideal_denoiser(z: f32, sigma: f32) -> f32 {
    let parts = MIXTURE.map(|[share, mean, deviation]| {
        let variance = deviation * deviation + sigma * sigma;
        let logarithm = (share / variance.sqrt()).ln() - (z - mean).powi(2) / (2.0 * variance);
        (f64::from(logarithm).exp(), f64::from(mean + (z - mean) * deviation * deviation / variance))
    });
    let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
    parts.iter().map(|(weight, guess)| weight * guess / total).sum::<f64>() as f32
}

#[test]
fn an_ideal_denoiser_gives_back_its_gaussian_mixture() {
    let (levels, random) = (Diffusion { low: 0.005, high: 30.0, label: false }.levels(400), &mut seeded(1));
    let mut z = vec![0.0; 6000];
    add_normal(&mut z, levels[0], random);
    for pair in levels.windows(2) {
        let guess: Vec<f32> = z.iter().map(|&z| ideal_denoiser(z, pair[0])).collect();
        lower_noise(&mut z, &guess, [pair[0], pair[1]], random);
    }
    for [share, mean, deviation] in MIXTURE.map(|part| part.map(f64::from)) {
        let near = z.iter().map(|&z| (f64::from(z) - mean) / deviation).filter(|z| z.abs() < 4.0);
        let near = ndarray::Array1::from_iter(near);
        assert_near(near.len() as f64 / 6000.0, share, 0.02, "a part's share");
        assert_near(near.mean().unwrap(), 0.0, 0.1, "its mean");
        assert_near(near.std(0.0), 1.0, 0.07, "its deviation");
    }
}

#[test]
fn training_levels_are_uniform_in_their_logarithm() {
    let (mut x, random) = (Matrix::zeros((2000, 400)), &mut seeded(1));
    rows_mut(&mut x).for_each(|x| Diffusion { low: 0.5, high: 8.0, label: false }.corrupt(x, random));
    let levels = widen(x.view()).std_axis(ndarray::Axis(1), 0.0);
    for (level, below) in [(0.42, 0.0), (1.0, 0.25), (2.0, 0.5), (4.0, 0.75), (9.5, 1.0)] {
        assert_near(levels.mapv(|found| f64::from(found < level)).mean().unwrap(), below, 0.035, level);
    }
}

fn trained(kind: &str, settings: Value) -> Trained {
    let layers = json!([{ "units": 12, "activation": "tanh" }, { "units": 5, "activation": "linear" }]);
    let finetune = json!({ kind: settings, "epochs": 2, "optimizer": "adam", "rate": 0.01 });
    let run =
        finished(start(&json!({ "data": { "classes": [3, 0, 2] }, "layers": layers, "finetune": finetune })));
    Trained::load(&run.trained().save(Precision::Float32)).unwrap()
}

fn sample(trained: &Trained, asked: Sampling) -> Result<Samples, Refusal> {
    Ok(Sampler::new(trained.clone(), asked)?.finish().clone())
}

/// The ε of each image at one step.
fn noise(shape: (usize, usize), seed: u32, step: usize) -> Table {
    let mut epsilon = Matrix::zeros(shape);
    for (n, row) in rows_mut(&mut epsilon).enumerate() {
        add_normal(row, 1.0, &mut generator(seed, Purpose::Sampling, &[n, step]));
    }
    widen(epsilon.view())
}

fn layers() -> [Units; 4] {
    [Activation::Tanh, Activation::Linear, Activation::Tanh, Activation::Sigmoid].map(|f| Units(f, None))
}

#[test]
fn a_saved_diffusion_model_samples_as_the_naive_network_does() {
    // More images than go in one group.
    let (count, levels) = (140, [4.0_f64, 2.0, 1.0, 0.5]);
    let model = trained("diffusion", json!({ "low": 0.5, "high": 4, "label": true }));
    let asked = Sampling { count, steps: Some(4), seed: Some(7), keeps_steps: Some(true), label: None };
    let found = sample(&model, asked).unwrap();
    assert_eq!(found.labels[..4], [3, 0, 2, 3]);

    let labels = naive::loud_labels(&(0..count).map(|n| n % 3).collect::<Vec<_>>(), 3);
    let mean = table(model.model.mean.as_ref().unwrap());
    let (mut z, steps) = (noise((count, 36), 7, 0) * levels[0] + &mean, found.steps.unwrap());
    for (step, (kept, sigma)) in steps.iter().zip(levels).enumerate() {
        let input = naive::normalised(&z, &mean);
        let r = naive::guess(&layers(), &trained_parameters(&model.model), &input, Some(&labels));
        assert_near(kept.level.into(), sigma, 1e-6, "the level");
        assert_tiles(&kept.guess, &r);
        z = &r + (&z - &r) / 4.0 + noise(z.dim(), 7, step + 1) * (sigma / 2.0 * 0.75_f64.sqrt());
    }
    assert_eq!((steps.len(), &steps[3].guess), (4, &found.images));

    let few = sample(&model, Sampling { count: 3, label: Some(2), ..asked }).unwrap();
    assert_eq!((few.labels, &few.images.pixels[72..]), (vec![2; 3], &found.images.pixels[72..108]));
    assert_ne!(few.images.pixels[..36], found.images.pixels[..36]);
}

#[test]
fn a_saved_variational_autoencoder_decodes_draws_from_its_prior() {
    let model = trained("variational", json!({}));
    let found = sample(&model, Sampling { count: 140, ..Sampling::default() }).unwrap();
    let codes = noise((200, 5), 1, 0).slice_move(s![..140, ..]);
    assert_tiles(
        &found.images,
        &naive::output(&layers()[2..], &trained_parameters(&model.model)[4..], &codes),
    );
    assert!(found.labels.is_empty());
}

#[test]
fn what_a_model_cannot_sample_is_refused() {
    let one = Sampling { count: 1, ..Sampling::default() };
    let (labelled, variational) =
        (trained("diffusion", json!({ "label": true })), trained("variational", json!({})));
    for (model, asked, refusal) in [
        (&trained("task", json!("reconstruct")), one, "cannot make images"),
        (&trained("diffusion", json!({})), Sampling { label: Some(0), ..one }, "not told the labels"),
        (&labelled, Sampling { label: Some(1), ..one }, "no class 1"),
        (&labelled, Sampling { steps: Some(0), ..one }, "steps must be from 1"),
        (&labelled, Sampling { count: 0, ..one }, "count must be from 1"),
        (&labelled, Sampling { count: 1_000_000, keeps_steps: Some(true), ..one }, "count must be from 1"),
        (&variational, Sampling { steps: Some(5), ..one }, "steps are for a diffusion model"),
    ] {
        let found = sample(model, asked).unwrap_err().to_string();
        assert!(found.contains(refusal), "{found}");
    }
}
