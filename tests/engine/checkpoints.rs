//! A run that goes through checkpoints ends as one that never stopped.

use rand::RngExt;
use safetensors::SafeTensors;
use sdae::recipe::{DataShape, Plan};
use sdae::store::{ModelFile, Precision};
use sdae::train::{Part, Run, State, Trained};
use serde_json::json;

use crate::determinism::{assert_same, recipes};
use crate::random_recipe::{Batches, random_recipe};
use crate::support::*;
use crate::test;

fn open(bytes: &[u8]) -> Result<Run, String> {
    let (file, images) = (ModelFile::parse(bytes).map_err(|error| error.to_string())?, training_images());
    let plan = Plan::new(file.recipe().unwrap(), DataShape::of(&images)).unwrap();
    let mut run = Run::open(plan, &images, &file).map_err(|error| error.to_string())?;
    run.supply_test(&test_images());
    Ok(run)
}

fn checkpoint(run: &Run) -> Vec<u8> {
    run.checkpoint().unwrap().whole()
}

#[test]
fn resuming_anywhere_changes_no_bit() {
    let special = [
        json!({ "layers": [{ "units": 3, "activation": "linear" }], "pretrain": { "optimizer": "pca", "batch": 200 }, "head": { "epochs": 1 } }),
        // This one diverges some updates after a point of its curve, and so goes back to earlier weights.
        json!({ "layers": [{ "units": 9, "activation": "linear", "decoder": "linear" }], "pretrain": { "epochs": 15, "rate": 0.6 } }),
        json!({ "data": { "centre": true }, "layers": [{ "units": 5, "corruption": { "level": 0.3 } }], "pretrain": { "epochs": 2, "batch": 600 }, "finetune": { "epochs": 2 } }),
        json!({ "layers": [{ "units": 5 }], "finetune": { "epochs": 2, "optimizer": "adam", "diffusion": { "label": true } }, "measure": { "probe": 20 } }),
        json!({ "layers": [{ "units": 5 }, { "units": 2, "activation": "linear" }], "finetune": { "epochs": 9, "optimizer": "adam", "variational": {} } }),
    ];
    let random_ones = (0..24).map(|seed| random_recipe(seed, Batches::Small));
    let (random, mut ends) = (&mut seeded(1), Vec::new());
    for recipe in special.into_iter().chain(recipes()).chain(random_ones) {
        let (mut whole, mut run) = (start(&recipe), start(&recipe));
        let pieces = std::iter::from_fn(|| whole.advance().then_some(())).count() as u32;
        while run.advance() {
            let is_rare_moment = run.state() == State::Measuring && random.random_bool(0.3);
            if is_rare_moment || random.random_ratio(1, (pieces / 8).max(2)) {
                run = open(&checkpoint(&run)).unwrap_or_else(|error| panic!("{error} in {recipe}"));
            }
        }
        assert_same(&run, &whole);
        assert_same(&open(&checkpoint(&run)).unwrap(), &whole);
        let last = whole.progress().stage;
        let errors = |run: &Run| run.outcome(last, Part::Test).map(|outcome| outcome.errors.unwrap());
        assert_eq!(errors(&open(&checkpoint(&run)).unwrap()), errors(&whole));
        ends.push(whole.state());
    }
    assert_eq!(ends[..2], [State::Done, State::Failed]);
}

#[test]
fn a_checkpoint_holds_the_run_as_it_was_while_training_goes_on() {
    let mut run = start(&recipes()[0]);
    (0..30).for_each(|_| run.step());
    let (at_once, later) = (checkpoint(&run), run.checkpoint().unwrap());
    (0..30).for_each(|_| run.step());
    assert!(at_once == later.whole());
}

#[test]
fn the_parts_of_a_large_checkpoint_are_small_and_make_up_the_whole() {
    let mut run = start(&json!({
        "data": { "train": 20 },
        "layers": [{ "units": 701 }, { "units": 499 }],
        "pretrain": { "epochs": 1, "batch": 20 },
        "finetune": { "epochs": 9, "batch": 20, "optimizer": "adam" },
    }));
    (0..5).for_each(|_| run.step());
    let parts: Vec<Vec<u8>> = run.checkpoint().unwrap().collect();
    assert!(parts.len() > 5 && parts.iter().all(|part| part.len() < 1 << 20));
    assert!(parts.concat() == checkpoint(&run));
}

#[test]
fn a_checkpoint_is_a_model_file_and_a_model_file_is_measured_again() {
    for recipe in recipes() {
        let run = finished(start(&recipe));
        assert!(Trained::load(&checkpoint(&run)).unwrap().model == *run.model());
        let opened = finished(open(&run.trained().save(Precision::Float32)).unwrap());
        assert_eq!(opened.progress().result.unwrap().test, run.progress().result.unwrap().test);
        assert!(opened.model() == run.model());
    }
    let unfinished = start(&recipes()[0]).trained().save(Precision::Float32);
    assert_eq!(finished(open(&unfinished).unwrap()).progress().result.unwrap().test.unwrap().mistakes, None);
}

#[test]
fn an_impossible_or_newer_position_is_refused() {
    let mut run = start(&recipes()[0]);
    (0..100).for_each(|_| run.step());
    let bytes = checkpoint(&run);
    for (from, to, reason) in [
        (r#"\"stages\":[0,0]"#, r#"\"stages\":[0,9]"#, "its stage and its recipe disagree"),
        (r#"\"stages\":[0,0]"#, r#"\"stages\":[0,3]"#, "its stage and its recipe disagree"),
        (r#"\"stage_updates\":100"#, r#"\"stage_updates\":999"#, "its position and its recipe disagree"),
        (r#"{\"format\":1"#, r#"{\"format\":2"#, "format 2, which needs a newer release"),
    ] {
        let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        let edited = [&bytes[..at], to.as_bytes(), &bytes[at + to.len()..]].concat();
        let error = open(&edited).err().unwrap();
        assert!(error.ends_with(reason), "{error}");
    }
}

#[test]
fn moments_are_in_the_slots_of_format_1() {
    let layers = json!([{ "units": 7 }, { "units": 5, "tied": false }]);
    let settings = json!({ "epochs": 1, "batch": 300, "momentum": 0.5 });
    let mut run =
        start(&json!({ "layers": layers, "pretrain": settings, "head": settings, "finetune": settings }));
    for expected in [
        json!([[7, 36], [7, 1], null, [36, 1], null, null]),
        json!([[5, 7], [5, 1], [7, 5], [7, 1], null, null]),
        json!([[4, 5], [4, 1], null, null, null, null]),
        json!([[7, 36], [7, 1], [5, 7], [5, 1], [4, 5], [4, 1]]),
    ] {
        run.step();
        let bytes = checkpoint(&run);
        let file = SafeTensors::deserialize(&bytes).unwrap();
        let shape = |slot| Some(file.tensor(&format!("checkpoint.moment.{slot}.0")).ok()?.shape().to_vec());
        assert_eq!(json!((0..6).map(shape).collect::<Vec<_>>()), expected);
        run.step();
    }
}

/// Made by `recipes()[0]`, in its last stage. Other builds round differently, so the end is only compared roughly.
#[test]
fn a_checkpoint_of_format_1_goes_on() {
    let run = open(include_bytes!("../fixtures/checkpoint-1.safetensors")).unwrap();
    assert_eq!((run.progress().stage, run.progress().epoch, run.state()), (3, 1.5, State::Training));
    let [resumed, whole] = [run, start(&recipes()[0])].map(|run| finished(run).progress());
    assert_eq!(resumed.updates, whole.updates);
    assert_near(resumed.loss.unwrap(), whole.loss.unwrap(), 0.1, "the last loss");
}
