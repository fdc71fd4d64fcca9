//! What the training loop promises an objective: its losses keep their names, its noise is keyed, and its
//! parameters are named.

use std::collections::HashSet;

use rand::Rng;
use sdae::kernels::Panels;
use sdae::model::{Activation, Dense, LayerName, Loss, Sparsity};
use serde_json::json;

use crate::naive::{Goal, Penalties, Units, autoencoder_parameters, constants};
use crate::support::*;
use crate::test;

#[test]
fn each_term_of_the_loss_is_reported_by_name() {
    // The larger batch goes in pieces.
    for batch in [20, 600] {
        let mut run =
            start(&json!({ "layers": [{ "units": 5, "sparsity": {} }], "pretrain": { "batch": batch } }));
        let parameters = constants(&autoencoder_parameters(&run.model().stack[0]));
        let x = widen(run.upcoming(batch).target);
        let [plain, penalised] = [None, Some(Sparsity::default())].map(|sparsity| {
            let (units, loss) = (Units(Activation::Sigmoid, None), Loss::CrossEntropy);
            Goal::Autoencoder { units, loss, penalties: Penalties { sparsity, ..Penalties::default() } }
                .loss(&parameters, &x, &x)
                .value
        });
        run.step();
        let (names, values): (Vec<_>, Vec<_>) = run.losses().terms().unzip();
        assert_eq!(names, ["reconstruction", "sparsity"]);
        assert_near(values[0], plain, 1e-5, "the reconstruction");
        assert_near(values[1], penalised - plain, 1e-5, "the penalty");
    }
}

#[test]
fn each_example_has_its_own_noise_however_the_batches_fall() {
    let noise = |seed: u32, batch: usize| {
        let settings = json!({ "epochs": 2, "batch": batch });
        let mut run =
            start(&json!({ "seed": seed, "data": { "train": 12 }, "head": settings, "finetune": settings }));
        let mut drawn = Vec::new();
        for _ in 0..48 / batch {
            let draws = run.upcoming(batch).draws;
            drawn.extend((0..batch).map(|row| draws.of(row).next_u64()));
            run.step();
            settle(&mut run);
        }
        drawn
    };
    assert_eq!(noise(1, 3), noise(1, 4));
    // Two seeds, two stages, two epochs and twelve examples.
    assert_eq!(HashSet::<u64>::from_iter([noise(1, 3), noise(2, 3)].concat()).len(), 96);
}

#[test]
fn every_parameter_has_a_name_of_its_own_and_is_checked_for_divergence() {
    let mut model = start(&json!({ "layers": [{ "units": 5 }], "finetune": {} })).model().clone();
    model.side.push(Dense::new(LayerName::Side("spread"), Panels::zeros((5, 2)), Activation::Linear));
    let names: Vec<_> = model.parameters().iter().map(|(name, _)| name.to_string()).collect();
    let expected = "layers.0.weight layers.0.bias head.weight head.bias spread.weight spread.bias \
                    pretrained.0.weight pretrained.0.bias layers.0.decoder_bias";
    assert_eq!(names.join(" "), expected);
    assert!(model.is_within(10.0));
    for (index, name) in names.iter().enumerate() {
        let mut spoilt = model.clone();
        spoilt.parameters_mut()[index].1.set(0, 0, f32::NAN);
        assert!(!spoilt.is_within(10.0), "{name}");
    }
}

#[test]
fn the_curve_has_the_terms_that_its_loss_is_the_sum_of() {
    let layers = json!([{ "units": 5, "activation": "linear" }]);
    let settings = json!({ "epochs": 9, "optimizer": "adam", "variational": { "beta": 3 } });
    let run =
        finished(start(&json!({ "layers": layers, "pretrain": { "epochs": 1 }, "finetune": settings })));
    let (pretraining, variational): (Vec<_>, Vec<_>) =
        run.history().losses.iter().partition(|at| at.stage == 0);
    assert!(pretraining.iter().all(|at| at.terms.is_empty()) && variational.len() >= 100);
    for at in variational {
        assert_eq!(at.terms.keys().collect::<Vec<_>>(), ["kl", "reconstruction"]);
        assert_near(at.terms.values().sum(), at.loss, 1e-9, "the terms");
    }
}
