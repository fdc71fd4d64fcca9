//! Threads change no bit, and their number follows what is fastest. They are global, so these tests have a
//! process of their own.

#![cfg(not(target_arch = "wasm32"))]

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use sdae::data::{Dataset, read_idx};
use sdae::kernels::{Governor, Matrix, threads};
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::store::Precision;
use sdae::train::{Run, State};
use serde_json::{Value, json};

fn trained(recipe: &Value, images: &Dataset) -> (Vec<u8>, Option<f64>) {
    let plan = Plan::new(Recipe::parse(&recipe.to_string()).unwrap(), DataShape::MNIST).unwrap();
    let mut run = Run::new(plan, images).unwrap();
    while run.advance() {}
    assert_eq!(run.state(), State::Waiting, "{:?}", run.progress().failure);
    (run.trained().save(Precision::Float32), run.progress().loss)
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    for seat in 1..5 {
        thread::spawn(move || threads::help(seat));
    }
    let images = include_bytes!("../www/data/train-0-images.idx.gz");
    let images = read_idx(images, include_bytes!("../www/data/train-0-labels.idx.gz")).unwrap().into();
    let layers = json!([
        { "units": 333, "corruption": { "kind": "gaussian", "level": 0.2 }, "sparsity": {}, "l1": 0.01, "contractive": 0.1 },
        { "units": 401, "activation": "relu", "tied": false, "corruption": { "level": 0.3 } },
    ]);
    let adam = json!({ "epochs": 1, "batch": 270, "optimizer": "adam", "distortion": { "rotate": 9 } });
    let stacks = [
        (
            json!({ "epochs": 1, "batch": 23, "momentum": 0.5, "rate": 0.002 }),
            json!({ "epochs": 1, "batch": 1, "rate": 0.01 }),
        ),
        (adam.clone(), adam),
    ]
    .map(|(pretrain, finetune)| json!({ "layers": layers, "pretrain": pretrain, "finetune": finetune }));
    let generators = [("variational", json!({})), ("diffusion", json!({ "label": true }))].map(|(kind, settings)| {
        let layers = json!([{ "units": 333, "activation": "relu" }, { "units": 90, "activation": "linear" }]);
        json!({ "layers": layers, "finetune": { kind: settings, "epochs": 1, "batch": 70, "optimizer": "adam" } })
    });
    for mut recipe in stacks.into_iter().chain(generators) {
        recipe["data"] = json!({ "train": 300 });
        // Six is one more than there are: an empty seat's parts go to the others.
        let outcomes = [1, 2, 3, 6].map(|count| {
            threads::use_threads(count);
            trained(&recipe, &images)
        });
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{recipe}");
    }

    // The comparison above would be empty if the caller did everything.
    let workers = Mutex::new(HashSet::new());
    threads::share_rows(&mut Matrix::zeros((60, 1000)), threads::Cost::Heavy, |_, _| {
        workers.lock().unwrap().insert(thread::current().id());
        thread::sleep(Duration::from_millis(5));
    });
    assert!(workers.into_inner().unwrap().len() > 1);
}

/// The share of the best possible work that is done in 20 simulated seconds, where n threads have `speed(n)`.
fn efficiency(governor: &mut Governor, speed: impl Fn(usize) -> f64) -> f64 {
    let work = (0..4000).map(|_| {
        let work = speed(governor.threads());
        governor.observe(work, 5.0);
        work
    });
    work.sum::<f64>() / 4000.0 / [1, 2, 4, 8].map(&speed).into_iter().fold(0.0, f64::max)
}

#[test]
fn the_governor_follows_the_fastest_count_as_the_machine_changes() {
    let governor = &mut Governor::new(8);
    assert!(efficiency(governor, |threads| threads as f64) > 0.99);
    assert!(efficiency(governor, |threads| 1.0 / threads as f64) > 0.9);
    assert!(efficiency(governor, |threads| if threads > 4 { 2.0 } else { threads as f64 }) > 0.85);
    assert_eq!(governor.threads(), 4);
}

#[test]
fn the_governor_keeps_going_the_way_that_wins() {
    let (governor, mut counts) = (&mut Governor::new(8), Vec::new());
    for _ in 0..75 {
        counts.push(governor.threads());
        governor.observe(1.0 / governor.threads() as f64, 5.0);
    }
    counts.dedup();
    assert_eq!(counts, [8, 4, 2, 1]);
}
