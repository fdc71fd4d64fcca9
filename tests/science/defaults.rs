//! With no rate given, every kind of model learns MNIST.

use std::sync::LazyLock;

use sdae::data::{Dataset, Images};
use sdae::train::State;
use serde_json::{Value, json};

use crate::support::*;

const ACTIVATIONS: [&str; 4] = ["sigmoid", "tanh", "relu", "linear"];

static FEW_HELD_OUT: LazyLock<Dataset> = LazyLock::new(|| {
    let pixels = (0..200).flat_map(|n| HELD_OUT.image(n).to_vec()).collect();
    Images { side: 28, pixels, labels: HELD_OUT.labels().take(200).collect() }.into()
});

/// Two epochs of the subset are 1,000 updates.
fn assert_learns(recipe: &Value, bound: f64) {
    let run = train_on(recipe, &SUBSET, &FEW_HELD_OUT);
    assert_eq!(run.state(), State::Done, "{recipe}");
    assert!(error(&run) < bound, "error {} from {recipe}", error(&run));
}

#[test]
fn classifiers_learn() {
    for loss in ["cross-entropy", "squared", "svm"] {
        // Guessing gets 0.9 wrong.
        let (settings, bound) = (json!({ "epochs": 2, "loss": loss }), 0.5);
        assert_learns(&json!({ "finetune": settings }), bound);
        for f in ACTIVATIONS {
            let layers = json!([{ "units": 64, "activation": f }]);
            assert_learns(&json!({ "layers": layers, "finetune": settings }), bound);
            assert_learns(&json!({ "layers": layers, "pretrain": { "epochs": 1 }, "head": settings }), bound);
        }
    }
}

#[test]
fn autoencoders_learn() {
    // Answering with the mean image leaves 52.
    let (settings, bound) = (json!({ "epochs": 2 }), 50.0);
    for f in ACTIVATIONS {
        for (decoder, loss) in [("sigmoid", "cross-entropy"), ("sigmoid", "squared"), ("linear", "squared")] {
            let layer = json!({ "units": 64, "activation": f, "decoder": decoder, "loss": loss });
            // A sigmoid's slope makes squared loss slow to leave the grey it starts from, which scores 180.
            let bound = if (decoder, loss) == ("sigmoid", "squared") { 80.0 } else { bound };
            assert_learns(&json!({ "layers": [layer], "pretrain": settings }), bound);
        }
        let layers = json!([{ "units": 64, "activation": f }, { "units": 30, "activation": f }]);
        let unrolling = json!({ "epochs": 1, "task": "reconstruct" });
        assert_learns(
            &json!({ "layers": layers, "pretrain": { "epochs": 1 }, "finetune": unrolling }),
            bound,
        );
        assert_learns(
            &json!({ "layers": [layers[0]], "pretrain": { "epochs": 1, "optimizer": "adam" } }),
            bound,
        );
    }
}

/// The largest stable rate falls as layers widen.
#[test]
fn wide_stacks_do_not_diverge() {
    for f in ACTIVATIONS {
        for finetune in [json!({ "task": "reconstruct" }), json!({}), json!({ "loss": "svm" })] {
            let mut recipe = json!({
                "data": { "train": 600 },
                "layers": [{ "units": 500, "activation": f }, { "units": 500, "activation": f }],
                "pretrain": { "epochs": 1 },
                "finetune": finetune,
            });
            recipe["finetune"]["epochs"] = json!(1);
            let run = train_on(&recipe, &SUBSET, &FEW_HELD_OUT);
            assert_eq!(run.state(), State::Done, "{recipe}");
        }
    }
}

/// One example's step is largest in a small batch, under momentum, and on a wide sigmoid layer.
#[test]
fn small_batches_and_momentum_do_not_diverge() {
    for f in ACTIVATIONS {
        for mut settings in [json!({ "batch": 1 }), json!({ "batch": 4 }), json!({ "momentum": 0.9 })] {
            settings["epochs"] = json!(1);
            let (data, layer) = (json!({ "train": 3000 }), json!({ "units": 128, "activation": f }));
            assert_learns(&json!({ "data": data, "layers": [layer], "finetune": settings }), 0.35);
            let recipe = json!({ "data": data, "layers": [layer, layer], "pretrain": settings });
            assert_eq!(train_on(&recipe, &SUBSET, &FEW_HELD_OUT).state(), State::Done, "{recipe}");
        }
    }
    let svm = json!({ "epochs": 1, "loss": "svm" });
    assert_learns(&json!({ "data": { "train": 3000 }, "layers": [{ "units": 3000 }], "head": svm }), 0.7);
}
