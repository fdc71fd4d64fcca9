//! Centring against a network that is really fed x − μ.

use ndarray::Axis;
use sdae::model::{Batch, Loss, network};
use sdae::train::{Method, Optimizer, Piece};
use serde_json::json;

use crate::support::*;
use crate::test;

#[test]
fn the_saved_layer_gives_on_raw_pixels_what_a_centred_twin_gives() {
    // The larger batch goes in pieces.
    for batch in [20, 600] {
        let mut recipe = json!({
            "layers": [{ "units": 7, "activation": "tanh" }],
            "init": { "head": "random" },
            "finetune": { "batch": batch, "rate": 0.5 },
        });
        let mut twin = start(&recipe).model().network.clone();
        recipe["data"] = json!({ "centre": true });
        let mut run = start(&recipe);
        let x = run.training_examples().first(600);
        let (mean, mut optimizer) = (x.mean_axis(Axis(0)).unwrap(), Optimizer::new(Method::Sgd, 0.0));
        for update in 0..5 {
            let Batch { input, target, .. } = run.upcoming(batch);
            let centred = &input - &mean;
            optimizer.prepare(update, 0.5, Piece::Whole);
            with_step([&centred, &target.to_owned()], &mut optimizer, |step| {
                network::learn(&mut twin, Loss::Softmax, step)
            });
            run.step();
        }
        let [found, expected] =
            [network::output(&run.model().network, x.view()), network::output(&twin, (&x - &mean).view())];
        assert_close(&widen(found.view()), &widen(expected.view()), 1e-4, format_args!("batch {batch}"));
    }
}

#[test]
fn a_masked_pixel_becomes_the_mean_in_training_and_in_pictures() {
    let layers = json!([{ "units": 3, "corruption": { "level": 0.5 } }]);
    let mut run = start(&json!({ "data": { "centre": true }, "layers": layers, "pretrain": {} }));
    let mean = run.training_examples().first(600).mean_axis(Axis(0)).unwrap();
    let shown = run.samples(20, run.stage().corruption);
    let Batch { input, target, .. } = run.upcoming(20);
    for [clean, fed] in [shown, [target.to_owned(), input.to_owned()]] {
        let changed: Vec<_> = fed.indexed_iter().filter(|&(at, x)| (x - clean[at]).abs() > 1e-6).collect();
        assert!((300..420).contains(&changed.len()));
        assert!(changed.iter().all(|&((_, pixel), x)| (x - mean[pixel]).abs() < 1e-5));
    }
}

#[test]
fn a_variational_code_on_the_pixels_is_measured_as_it_is_trained() {
    let finetune =
        json!({ "variational": {}, "epochs": 20, "optimizer": "adam", "rate": 0.02, "schedule": "linear" });
    let layers = json!([{ "units": 4, "activation": "linear" }]);
    let mut run =
        start_without_test(&json!({ "data": { "centre": true }, "layers": layers, "finetune": finetune }));
    run.supply_test(&training_images());
    let history = finished(run).history().clone();
    let trained = history.losses.last().unwrap().terms["kl"];
    assert_near(history.result().unwrap().kl.unwrap().error, trained, 0.1, "KL");
}
