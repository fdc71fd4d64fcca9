//! A seed fixes a run bit for bit.

use rand::RngExt;
use sdae::data::{Dataset, Images};
use sdae::inspect::{self, Scaling};
use sdae::store::Precision;
use sdae::train::{Run, State};
use serde_json::{Value, json};

use crate::support::*;
use crate::test;

pub fn recipes() -> [Value; 3] {
    let layers = json!([
        { "units": 40, "corruption": { "level": 0.3 }, "sparsity": {} },
        { "units": 20, "activation": "relu", "corruption": { "kind": "gaussian", "level": 0.1 }, "top_k": { "k": 5 } },
    ]);
    let data = json!({ "train": 550, "validation": 50 });
    [
        json!({
            "data": data, "layers": layers,
            "pretrain": { "epochs": 2, "batch": 7, "optimizer": "adam" },
            "head": { "epochs": 2, "batch": 1, "corruption": { "level": 0.2 } },
            "finetune": { "epochs": 3, "momentum": 0.5, "distortion": { "rotate": 10, "elastic": 0.5 }, "patience": 60 },
        }),
        json!({
            "data": data, "layers": layers,
            "pretrain": { "epochs": 3, "batch": 520 },
            "finetune": { "task": "reconstruct", "epochs": 4, "batch": 300 },
        }),
        json!({ "layers": layers, "pretrain": { "epochs": 2 }, "measure": { "corruption": { "level": 0.2 } } }),
    ]
}

fn bytes(run: &Run) -> Vec<u8> {
    run.trained().save(Precision::Float32)
}

#[track_caller]
pub fn assert_same(a: &Run, b: &Run) {
    assert!(bytes(a) == bytes(b), "the saved files differ");
    let [a, b] = [a, b].map(|run| json!([run.history(), run.progress()]).to_string());
    let [a, b] = [&a, &b].map(|text| text.split([',', ':', '[', ']', '}']).collect::<Vec<_>>());
    assert_eq!(a.len(), b.len());
    for (a, b) in a.into_iter().zip(b).filter(|(a, b)| a != b) {
        // A history that has been through JSON can differ in the sixteenth digit.
        assert_near(a.parse().expect(a), b.parse().expect(b), 1e-14, "a number in the history");
    }
}

#[test]
fn slicing_inspecting_and_other_runs_change_no_bit() {
    let random = &mut seeded(1);
    for recipe in recipes() {
        let (mut run, mut neighbour) = (start(&recipe), start(&recipes()[0]));
        while run.advance() {
            match random.random_range(0..12) {
                0 => run.step(),
                1 => neighbour.step(),
                2..=4 => _ = run.upcoming(random.random_range(1..100)),
                5 => _ = inspect::trace(&mut run),
                6 => _ = inspect::filters(&run.model().layers(), 4, Scaling::MinMax),
                7 => _ = (inspect::mistakes(&run, 3), inspect::code_map(&run, 10), run.progress()),
                8 => _ = bytes(&run),
                _ => {}
            }
        }
        assert_same(&run, &finished(start(&recipe)));
    }
}

#[test]
fn waiting_for_the_test_set_changes_no_bit() {
    for recipe in recipes() {
        let mut run = start_without_test(&recipe);
        while run.advance() {}
        let paused = run.progress();
        run.step();
        assert_eq!((paused.state, paused), (State::Waiting, run.progress()));
        run.supply_test(&test_images());
        assert_same(&finished(run), &finished(start(&recipe)));
    }
}

#[test]
fn sharding_the_images_changes_no_bit() {
    let (whole, mut sharded) = (training_images(), Dataset::default());
    for shard in [0..1, 1..250, 250..600] {
        let labels = whole.labels().take(shard.end).skip(shard.start).collect();
        sharded.push(Images {
            side: 6,
            pixels: shard.flat_map(|n| whole.image(n).to_vec()).collect(),
            labels,
        });
    }
    let mut run = Run::new(plan(&recipes()[0], &sharded), &sharded).unwrap();
    run.supply_test(&test_images());
    assert_same(&finished(run), &finished(start(&recipes()[0])));
}

#[test]
fn the_seed_changes_what_is_learnt_and_measuring_does_not() {
    let model_with = |field: &str, value: Value| {
        let mut recipe = recipes()[1].clone();
        recipe[field] = value;
        finished(start(&recipe)).model().clone()
    };
    let first = model_with("seed", json!(1));
    assert!(first != model_with("seed", json!(2)));
    assert!(first == model_with("measure", json!({ "times": 1, "corruption": { "level": 0.5 } })));
}

#[test]
fn going_on_from_a_pretrained_stack_equals_one_whole_run() {
    for recipe in &recipes()[..2] {
        let stack_alone =
            json!({ "data": recipe["data"], "layers": recipe["layers"], "pretrain": recipe["pretrain"] });
        let (source, images) = (finished(start(&stack_alone)).trained(), training_images());
        let mut run = Run::after_pretraining(plan(recipe, &images), &images, &source).unwrap();
        run.supply_test(&test_images());
        assert!(bytes(&finished(run)) == bytes(&finished(start(recipe))));
    }
}

#[test]
fn a_stack_is_taken_from_a_finished_run_only_if_its_pretraining_was_the_same() {
    let images = training_images();
    let recipe = |labels, noise: f64, rate: f64| {
        json!({
            "data": { "labels": labels, "centre": true },
            "layers": [{ "units": 9, "corruption": { "level": noise } }, { "units": 5 }],
            "pretrain": { "epochs": 1 },
            "finetune": { "epochs": 2, "rate": rate },
        })
    };
    let source = finished(start(&recipe(100, 0.2, 0.5))).trained();
    let from_source = |recipe| Run::after_pretraining(plan(&recipe, &images), &images, &source);
    let mut run = from_source(recipe(40, 0.2, 0.1)).unwrap();
    run.supply_test(&test_images());
    assert!(bytes(&finished(run)) == bytes(&finished(start(&recipe(40, 0.2, 0.1)))));
    assert_eq!(from_source(recipe(100, 0.3, 0.5)).map(|_| ()).unwrap_err().field, "pretrain");
}

#[test]
fn two_corruption_levels_share_starting_weights_and_batches() {
    let [mut plain, mut noisy] = [0.0, 0.2].map(|level| {
        start(&json!({ "layers": [{ "units": 9, "corruption": { "level": level } }], "pretrain": { "epochs": 2 } }))
    });
    assert!(plain.model() == noisy.model());
    for _ in 0..60 {
        let (clean, masked) = (plain.upcoming(20), noisy.upcoming(20));
        assert_eq!(clean.input, clean.target);
        assert_eq!(masked.target, clean.target);
        assert_ne!(masked.input, masked.target);
        assert!(masked.input.iter().zip(masked.target).all(|(&fed, &x)| fed == x || fed == 0.0));
        plain.step();
        noisy.step();
    }
    assert!(plain.model() != noisy.model());
}
