//! The model file: its names and shapes, round trips, and damage.

use std::collections::BTreeMap;

use safetensors::SafeTensors;
use sdae::inspect;
use sdae::recipe::Recipe;
use sdae::store::Precision;
use sdae::train::Trained;
use serde_json::{Value, json};

use crate::support::*;
use crate::test;

/// A pre-trained, fine-tuned classifier. It is never written again: every later release must open it.
const FORMAT_1: &[u8] = include_bytes!("../fixtures/format-1.safetensors");

/// One tied and one untied layer, with these stages.
fn stack(stages: &[&str]) -> Value {
    let mut recipe = json!({
        "data": { "train": 40 },
        "layers": [{ "units": 7 }, { "units": 5, "activation": "relu", "tied": false, "top_k": { "k": 2, "start": 5, "test": 3 } }],
    });
    for &stage in stages {
        match stage {
            "reconstruct" => recipe["finetune"] = json!({ "epochs": 2, "task": stage }),
            _ => recipe[stage] = json!({ "epochs": 2 }),
        }
    }
    recipe
}

fn saved(recipe: &Value) -> Vec<u8> {
    finished(start(recipe)).trained().save(Precision::Float32)
}

fn parts(file: &[u8]) -> (Value, Vec<u8>) {
    let (header, body) = file[8..].split_at(u64::from_le_bytes(file[..8].try_into().unwrap()) as usize);
    (serde_json::from_slice(header).unwrap(), body.to_vec())
}

fn refusal(damage: impl FnOnce(&mut Value, &mut Vec<u8>)) -> String {
    let (mut header, mut body) = parts(FORMAT_1);
    damage(&mut header, &mut body);
    let header = header.to_string().into_bytes();
    let file = [&(header.len() as u64).to_le_bytes()[..], &header, &body].concat();
    Trained::load(&file).map(|_| ()).expect_err("the file is damaged").to_string()
}

#[test]
fn every_kind_of_model_comes_back_at_every_update() {
    let points = json!({ "set": "points", "points": [[0, 0], [0, 1], [1, 0]], "point_labels": [0, 1, 2] });
    for recipe in [
        stack(&["pretrain"]),
        stack(&["pretrain", "head", "finetune"]),
        stack(&["pretrain", "reconstruct"]),
        stack(&["head"]),
        stack(&["finetune"]),
        stack(&["reconstruct"]),
        json!({ "data": { "train": 40 }, "finetune": { "epochs": 1 } }),
        json!({ "data": { "train": 40, "classes": [3, 1] }, "head": { "epochs": 1, "batch": 5, "loss": "svm" } }),
        json!({ "layers": [{ "units": 3, "activation": "linear" }], "pretrain": { "optimizer": "pca" } }),
        json!({ "data": points, "layers": [{ "units": 3, "jacobian": 0.1 }], "pretrain": {}, "finetune": {} }),
    ] {
        let mut run = start(&recipe);
        loop {
            let file = run.trained().save(Precision::Float32);
            let loaded = Trained::load(&file).unwrap_or_else(|error| panic!("{error} in {recipe}"));
            assert!(loaded.model == *run.model(), "update {} of {recipe}", run.updates());
            assert_eq!((&loaded.plan.recipe, loaded.plan.width), (&run.plan().recipe, run.plan().width));
            assert!(loaded.save(Precision::Float32) == file, "saving again gives other bytes");
            if !run.advance() {
                break;
            }
        }
    }
}

#[test]
fn names_and_shapes_are_those_of_pytorch_linear_layers() {
    let autoencoders = json!({
        "layers.0.weight": [7, 36], "layers.0.bias": [7], "layers.0.decoder_bias": [36],
        "layers.1.weight": [5, 7], "layers.1.bias": [5], "layers.1.decoder_bias": [7], "layers.1.decoder_weight": [7, 5],
    });
    let [untied, weight, bias] = [
        ("layers.0.decoder_weight", json!([36, 7])),
        ("head.weight", json!([4, 5])),
        ("head.bias", json!([4])),
    ];
    for (stages, more) in [
        (&["pretrain"][..], vec![]),
        (&["pretrain", "head"], vec![&weight, &bias]),
        (&["pretrain", "finetune"], vec![&untied, &weight, &bias]),
        (&["pretrain", "reconstruct"], vec![&untied]),
    ] {
        let file = saved(&stack(stages));
        let mut shapes = BTreeMap::new();
        for (name, tensor) in SafeTensors::deserialize(&file).unwrap().tensors() {
            assert_eq!(tensor.dtype(), safetensors::Dtype::F32);
            shapes.insert(name, tensor.shape().to_vec());
        }
        shapes.retain(|name, _| !name.starts_with("pretrained."));
        let mut expected = autoencoders.clone();
        more.into_iter().for_each(|(name, shape)| expected[name] = shape.clone());
        assert_eq!(json!(shapes), expected, "{stages:?}");
    }
}

#[test]
fn the_metadata_has_the_format_and_the_recipe_with_its_defaults() {
    let metadata = parts(&saved(&stack(&["pretrain"]))).0["__metadata__"].take();
    let recipe: Value = metadata["recipe"].as_str().unwrap().parse().unwrap();
    assert_eq!(metadata["format"], "1");
    assert_eq!((&recipe["pretrain"]["batch"], &recipe["layers"][0]["tied"]), (&json!(20), &json!(true)));
    assert_eq!(Recipe::parse(&recipe.to_string()).unwrap().data.divisor, 255.0);
}

#[test]
fn half_precision_keeps_three_digits() {
    let trained = Trained::load(FORMAT_1).unwrap();
    let narrow = Trained::load(&trained.save(Precision::Float16)).unwrap();
    for ((_, narrow), (_, full)) in narrow.model.parameters().iter().zip(&trained.model.parameters()) {
        assert_close(&table(narrow), &table(full), largest(&table(full)) / 2048.0, "a float16 parameter");
    }
}

#[test]
fn a_format_1_file_answers_as_it_does_in_pytorch() {
    let answers: Value = include_str!("../fixtures/format-1.json").parse().unwrap();
    let found =
        inspect::surface(&Trained::load(FORMAT_1).unwrap(), matrix_of(&answers["inputs"]).view()).unwrap();
    assert_close(
        &widen(found.view()),
        &widen(matrix_of(&answers["probabilities"]).view()),
        1e-5,
        "probabilities",
    );
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for length in (0..FORMAT_1.len()).step_by(13).chain([FORMAT_1.len() - 1]) {
        let reason = Trained::load(&FORMAT_1[..length]).map(|_| ()).unwrap_err().to_string();
        assert!(reason.contains("not a whole safetensors file"), "{reason}");
    }
}

#[test]
fn a_damaged_file_is_refused_with_the_reason() {
    let overwritten = |name: &str, value: f32| {
        refusal(|header, body| {
            let start = header[name]["data_offsets"][0].as_u64().unwrap() as usize;
            body[start..start + 4].copy_from_slice(&value.to_le_bytes());
        })
    };
    let renamed =
        refusal(|header, _| header["other"] = header.as_object_mut().unwrap().remove("head.bias").unwrap());
    let huge = json!({ "layers": [{ "units": 1_000_000 }], "finetune": {} }).to_string();
    for (reason, expected) in [
        (overwritten("layers.1.weight", f32::NAN), "layers.1.weight holds NaN"),
        (overwritten("head.bias", f32::INFINITY), "head.bias holds NaN or infinity"),
        (
            refusal(|header, _| header["layers.1.weight"]["shape"] = json!([7, 5])),
            "layers.1.weight has shape [7, 5]",
        ),
        (refusal(|header, _| header["head.bias"]["dtype"] = json!("I32")), "head.bias is of type I32"),
        (renamed, "head.bias is missing"),
        (refusal(|header, _| header["__metadata__"]["format"] = json!("2")), "newer release"),
        (
            refusal(|header, _| header["__metadata__"] = json!({ "format": "pt" })),
            "not saved by Autoencoder Lab: its format is \"pt\"",
        ),
        (refusal(|header, _| header["__metadata__"] = json!({})), "not saved by Autoencoder Lab"),
        (refusal(|header, _| header["__metadata__"]["recipe"] = json!(huge)), "layers[0].units"),
    ] {
        assert!(reason.contains(expected), "{reason}");
    }
}
