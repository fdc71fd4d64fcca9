//! The thesis's one exact figure, and what pre-training is for.

use serde_json::json;

use crate::support::*;

#[test]
fn thesis_logistic_makes_719_errors_of_9600_and_stops_at_epoch_74() {
    let recipe = include_str!("../../www/presets/thesis-logistic.json").parse().unwrap();
    let images = shards(&["train-0", "train-1", "train-2", "train-3", "train-4", "train-5"]);
    let run = train_on(&recipe, &images, &shards(&["test"]));
    let best = run.history().result().unwrap();
    let counts = [best.validation, best.test].map(|score| (score.unwrap().mistakes, score.unwrap().examples));
    assert_eq!(counts, [(Some(720), 9600), (Some(719), 9600)]);
    // The tutorial counts epochs from one, and stops part of the way through the 74th.
    assert_eq!((best.epoch, run.progress().epoch.ceil()), (73.0, 74.0));
}

#[test]
fn with_1000_labels_denoising_pretraining_beats_a_random_start() {
    let mut recipe = json!({
        "data": { "labels": 1000 },
        "layers": [{ "units": 128, "corruption": { "level": 0.4 } }, { "units": 128, "corruption": { "level": 0.3 } }],
        "finetune": { "epochs": 30, "rate": 0.3 },
        "measure": { "times": 1 },
    });
    let random_start = error(&train(&recipe));
    recipe["pretrain"] = json!({ "epochs": 4, "rate": 0.2 });
    let pretrained = error(&train(&recipe));
    // A point and a half is about five standard errors.
    assert!(random_start < 0.15 && pretrained < random_start - 0.015, "{pretrained} against {random_start}");
}
