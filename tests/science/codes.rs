//! Bottlenecks against PCA, and the sparsity penalty.

use ndarray::{Array2, Axis};
use sdae::inspect;
use sdae::train::Run;
use serde_json::json;

use crate::support::*;

fn pca(units: usize, images: usize) -> Run {
    train(&json!({
        "data": { "train": images },
        "layers": [{ "units": units, "activation": "linear" }],
        "pretrain": { "optimizer": "pca" },
    }))
}

fn weights(run: &Run) -> Array2<f64> {
    run.model().stack[0].encoder.weights.to_matrix().mapv(f64::from)
}

/// Gram–Schmidt, on the columns.
fn orthonormal(mut basis: Array2<f64>) -> Array2<f64> {
    for j in 0..basis.ncols() {
        let mut column = basis.column(j).to_owned();
        for earlier in basis.columns().into_iter().take(j) {
            column -= &(&earlier * column.dot(&earlier));
        }
        basis.column_mut(j).assign(&(&column / column.dot(&column).sqrt()));
    }
    basis
}

/// The mean squared cosine of the principal angles between two spans: 1 if they are the same.
fn overlap(a: Array2<f64>, b: Array2<f64>) -> f64 {
    orthonormal(a).t().dot(&orthonormal(b)).pow2().mean_axis(Axis(0)).unwrap().sum()
}

#[test]
fn pca_agrees_with_orthogonal_iteration_in_f64() {
    let run = pca(6, 2000);
    let x = run.training_examples().first(2000).mapv(f64::from);
    let mean = x.mean_axis(Axis(0)).unwrap();
    let centred = x - &mean;
    let covariance = centred.t().dot(&centred) / 2000.0;
    let start = centred.t().slice(ndarray::s![.., ..6]).to_owned();
    let basis = (0..150).fold(start, |basis, _| orthonormal(covariance.dot(&basis)));

    let cosines = weights(&run).t().dot(&basis).into_diag();
    assert!(cosines.iter().all(|cosine| (cosine.abs() - 1.0).abs() < 1e-4), "{cosines}");
    let residue = |x: Array2<f64>| (x.dot(&basis).dot(&basis.t()) - &x).pow2().sum() / x.nrows() as f64;
    let held_out = Array2::from_shape_fn((10_000, 784), |(n, i)| f64::from(HELD_OUT.image(n)[i]) / 255.0);
    assert!((error(&run) / residue(held_out - mean) - 1.0).abs() < 1e-4);
    assert!((2.0 * run.progress().loss.unwrap() / residue(centred) - 1.0).abs() < 1e-4);
}

#[test]
fn a_linear_autoencoder_reaches_the_error_of_pca_and_spans_its_subspace() {
    let exact = pca(6, 2000);
    let learnt = train(&json!({
        "data": { "train": 2000 },
        "layers": [{ "units": 6, "activation": "linear", "decoder": "linear" }],
        "pretrain": { "epochs": 60, "batch": 50, "optimizer": "adam", "rate": 0.005, "schedule": "linear" },
        "measure": { "times": 1 },
    }));
    let (ratio, overlap) = (error(&learnt) / error(&exact), overlap(weights(&learnt), weights(&exact)));
    assert!((ratio - 1.0).abs() < 0.02 && overlap > 0.99, "error × {ratio}, overlap {overlap}");
}

#[test]
fn a_deep_autoencoder_with_30_codes_beats_pca_by_15_percent() {
    let deep = train(&json!({
        "layers": [{ "units": 192, "activation": "relu" }, { "units": 30, "activation": "linear" }],
        "pretrain": { "epochs": 1, "batch": 64, "optimizer": "adam", "rate": 0.003 },
        "finetune": { "task": "reconstruct", "epochs": 6, "batch": 64, "optimizer": "adam", "rate": 0.004, "schedule": "linear" },
        "measure": { "times": 1 },
    }));
    let (deep, exact) = (error(&deep), error(&pca(30, 10_000)));
    assert!(deep < 0.85 * exact, "{deep} against {exact}");
}

#[test]
fn the_sparsity_penalty_brings_the_mean_activation_near_its_target() {
    for target in [0.05, 0.2] {
        let run = train(&json!({
            "data": { "train": 3000 },
            "layers": [{ "units": 100, "loss": "squared", "sparsity": { "target": target, "weight": 10 } }],
            "pretrain": { "epochs": 12, "batch": 50, "rate": 0.3 },
            "measure": { "times": 1 },
        }));
        let activity = inspect::activity(&run.model().layers(), run.samples(1000, None)[0].view());
        assert!((activity.mean / target - 1.0).abs() < 0.2, "{} for {target}", activity.mean);
        // Units that sat at the target whatever the input would leave the variance of MNIST, 52.
        assert!(error(&run) < 42.0);
    }
}

#[test]
fn pca_is_exact_far_from_the_origin() {
    // Points along (t, −t), alternately 0.002 to either side of it in each coordinate.
    let point = |i: u32| {
        let (t, side) = (f64::from(i / 2) * 1e-4, if i.is_multiple_of(2) { 0.002 } else { -0.002 });
        [99.0 + t + side, 99.0 - t + side]
    };
    let recipe = json!({
        "data": { "set": "points", "points": (0..2000).map(point).collect::<Vec<_>>() },
        "layers": [{ "units": 1, "activation": "linear" }],
        "pretrain": { "optimizer": "pca" },
    });
    let plan = sdae::recipe::Plan::new(
        sdae::recipe::Recipe::parse(&recipe.to_string()).unwrap(),
        sdae::recipe::DataShape::MNIST,
    );
    let mut run = sdae::train::Run::new(plan.unwrap(), &sdae::data::Dataset::default()).unwrap();
    while run.advance() {}
    let error = run.history().result().unwrap().test.unwrap().error;
    assert!((error / 8e-6 - 1.0).abs() < 0.02, "{error}");
}
