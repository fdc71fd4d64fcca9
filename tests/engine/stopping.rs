//! Early stopping against the loop of the Deep Learning Tutorials.

use sdae::train::Run;
use serde_json::{Value, json};

use crate::support::*;
use crate::test;

const UPDATES_AN_EPOCH: u64 = 10;

fn recipe(finetune: &Value, patience: Option<u64>) -> Value {
    let mut recipe = json!({
        "data": { "train": 200, "validation": 300 },
        "layers": [{ "units": 12 }],
        "finetune": finetune,
        "measure": { "times": finetune["epochs"] },
    });
    recipe["finetune"]["patience"] = json!(patience);
    recipe
}

/// The updates run, and the epochs that set a record, given each epoch's validation error.
fn tutorial(errors: &[f64], mut patience: u64) -> (u64, Vec<usize>) {
    let (mut best, mut records) = (f64::INFINITY, Vec::new());
    let limit = errors.len() as u64 * UPDATES_AN_EPOCH;
    for index in 0..limit {
        let epoch = (index / UPDATES_AN_EPOCH) as usize;
        if (index + 1) % UPDATES_AN_EPOCH == 0 && errors[epoch] < best {
            if errors[epoch] < best * 0.995 {
                patience = patience.max(index * 2);
            }
            best = errors[epoch];
            records.push(epoch);
        }
        if patience <= index {
            return (index + 1, records);
        }
    }
    (limit, records)
}

#[test]
fn it_stops_when_the_tutorial_would_and_keeps_the_best_epoch() {
    let (mut cut_short, mut extended, mut went_back) = (false, false, false);
    // A classifier's error has ties and setbacks. Reconstruction's soon improves by less than half a percent.
    for finetune in [json!({ "epochs": 60, "rate": 1 }), json!({ "epochs": 60, "task": "reconstruct" })] {
        let (mut unstopped, mut models) = (start(&recipe(&finetune, None)), Vec::new());
        for _ in 0..60 {
            (0..UPDATES_AN_EPOCH).for_each(|_| unstopped.step());
            models.push(unstopped.model().clone());
        }
        let epochs = finished(unstopped).history().measurements.clone();
        let errors: Vec<f64> = epochs.iter().map(|epoch| epoch.validation.unwrap().error).collect();
        for patience in [19, 20, 25, 73, 10_000] {
            let run = finished(start(&recipe(&finetune, Some(patience))));
            let (updates, records) = tutorial(&errors, patience);
            let best = *records.last().unwrap();
            let tested =
                run.history().measurements.iter().enumerate().filter(|(_, epoch)| epoch.test.is_some());
            assert_eq!((run.updates(), tested.map(|(epoch, _)| epoch).collect()), (updates, records));
            assert_eq!(run.history().result(), Some(epochs[best]));
            assert!(*run.model() == models[best]);
            assert_eq!(run.progress().fraction, 1.0);
            assert_eq!(run.progress().has_stopped_early, updates < 600);
            cut_short |= updates < 600;
            extended |= updates > patience + 1;
            went_back |= (best as u64 + 2) * UPDATES_AN_EPOCH < updates;
        }
    }
    assert!(cut_short && extended && went_back, "the cases no longer reach every branch of the rule");
}

#[test]
fn patience_that_can_never_see_a_second_epoch_is_refused_with_its_unit() {
    let (images, finetune) = (training_images(), json!({ "epochs": 5 }));
    for patience in [5, 2 * UPDATES_AN_EPOCH - 2] {
        let error = Run::new(plan(&recipe(&finetune, Some(patience)), &images), &images).err().unwrap();
        assert_eq!(error.field, "finetune.patience");
        assert!(
            error.problem.contains("counted in updates, not epochs") && error.problem.contains("at least 19")
        );
    }
    let run = finished(start(&recipe(&finetune, Some(2 * UPDATES_AN_EPOCH - 1))));
    assert!(run.history().measurements.len() >= 2);
}
