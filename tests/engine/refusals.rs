//! A bad recipe is refused by the name of its field, and a good one keeps its meaning when written out.

use sdae::recipe::{DataShape, Plan, Recipe, RecipeError};
use sdae::train::Run;
use serde_json::{Value, json};

use crate::random_recipe::{Batches, random_recipe};
use crate::support::*;
use crate::test;

fn mnist_plan(json: &str) -> Result<Plan, RecipeError> {
    Plan::new(Recipe::parse(json)?, DataShape::MNIST)
}

/// Each line of `cases` is `field | words of the reason | JSON`, and its JSON takes the place of `_` in `frame`.
fn assert_refused(frame: &str, cases: &str) {
    for case in cases.trim().lines() {
        let [field, words, part] = case.split('|').map(str::trim).collect::<Vec<_>>().try_into().unwrap();
        let json = frame.replacen('_', part, 1);
        let Err(error) = mnist_plan(&json) else { panic!("{json} was accepted") };
        assert!(error.field == field && error.problem.contains(words), "{json} gave {error}");
    }
}

#[test]
fn malformed_and_empty_recipes() {
    assert_refused(
        "_",
        r#"
        recipe | not valid JSON | {"layers": [
        recipe | not valid JSON | {"finetune": {}} and more
        recipe | JSON object | 7
        recipe | trains nothing | {}
        pretrian | unknown field | {"pretrian": {}}
        seed | whole number | {"seed": -1, "finetune": {}}
        pretrain | layers | {"pretrain": {}}
        finetune.task | layers | {"finetune": {"task": "reconstruct"}}
        init.scale | from 0 | {"init": {"scale": -1}, "finetune": {}}
        measure.times | from 1 | {"measure": {"times": 0}, "finetune": {}}
        measure.corruption | classifiers | {"measure": {"corruption": {"level": 0.1}}, "finetune": {}}
        head | only reconstructs | {"layers": [{"units": 9}], "head": {}, "finetune": {"task": "reconstruct"}}
        data.labels | only reconstructs | {"data": {"labels": 50}, "layers": [{"units": 9}], "pretrain": {}}
        finetune.batch | the 10 examples | {"data": {"labels": 10}, "finetune": {"batch": 11}}
        data.validation | whole batch | {"data": {"validation": 5, "whole_batches": true}, "finetune": {}}
        head.task | finetune only | {"head": {"task": "classify"}}
        pretrain.batch | more than one | {"layers": [{"units": 9, "sparsity": {}}], "pretrain": {"batch": 1}}
        "#,
    );
    assert_refused("_", &format!("recipe | 1 MB | {{{}}}", " ".repeat(1_000_000)));
}

#[test]
fn bad_generative_models_probes_and_classes_left_out() {
    assert_refused(
        r#"{"layers": [{"units": 9, "activation": "linear"}], _}"#,
        r#"
        finetune.variational.beta | from 0 | "finetune": {"variational": {"beta": -1}}
        finetune.variational | JSON object | "finetune": {"variational": [1]}
        finetune.variational | classifiers | "finetune": {"task": "classify", "variational": {}}
        finetune.diffusion | variational | "finetune": {"variational": {}, "diffusion": {}}
        finetune.diffusion.low | from 0.001 | "finetune": {"diffusion": {"low": 0}}
        finetune.diffusion.high | from 2 | "finetune": {"diffusion": {"low": 2, "high": 1}}
        finetune.diffusion | images only | "data": {"set": "points", "points": [[0]]}, "finetune": {"diffusion": {}}
        finetune.diffusion.label | never | "data": {"leave_out": [1]}, "finetune": {"diffusion": {"label": true}}
        pretrain | end to end | "pretrain": {}, "finetune": {"diffusion": {}}
        pretrain.diffusion | finetune only | "pretrain": {"diffusion": {}}
        data.centre | its own input | "data": {"centre": true}, "finetune": {"diffusion": {}}
        measure.probe | from 1 to 50 | "data": {"train": 50}, "pretrain": {}, "measure": {"probe": 51}
        measure.probe | two classes | "data": {"set": "points", "points": [[0]]}, "pretrain": {}, "measure": {"probe": 1}
        data.leave_out | classifiers | "data": {"leave_out": [1]}, "finetune": {}
        data.leave_out | no class 10 | "data": {"leave_out": [10]}, "pretrain": {}
        data.leave_out | no class to train | "data": {"leave_out": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}, "pretrain": {}
        data.classes | leave_out | "data": {"leave_out": [1], "classes": [1, 2]}, "pretrain": {}
        head.corruption.kind | not one | "head": {"corruption": {"kind": "patches", "level": 0.5}}
        finetune.corruption.size | patches only | "finetune": {"corruption": {"level": 0.5, "size": 2}}
        finetune.corruption.size | from 1 | "finetune": {"corruption": {"kind": "patches", "level": 0.5, "size": 0}}
        "#,
    );
    assert_refused(
        r#"{"layers": [_], "finetune": {"variational": {}}}"#,
        r#"
        layers[0].activation | linear | {"units": 9}
        layers[0].l1 | from 0 | {"units": 9, "l1": -1}
        layers[0].contractive | smooth | {"units": 9, "contractive": 1, "top_k": {"k": 2}}
        "#,
    );
}

#[test]
fn bad_layers() {
    let frame = r#"{"layers": [_], "pretrain": {}}"#;
    assert_refused(
        frame,
        r#"
        layers[0].units | not 1000000 | {"units": 1000000}
        layers[0].units | not 0 | {"units": 0}
        layers[0].units | whole number | {"units": 2.5}
        layers[1].units | over the limit | {"units": 10000}, {"units": 10000}
        layers[0].unit | unknown field | {"unit": 9}
        layers[0] | units | {}
        layers[0].activation | sigmoid | {"units": 9, "activation": "gelu"}
        layers[0].corruption.level | not 1.5 | {"units": 9, "corruption": {"level": 1.5}}
        layers[0].corruption.level | not -0.1 | {"units": 9, "corruption": {"level": -0.1}}
        layers[0].corruption.rescale | masks | {"units": 9, "corruption": {"kind": "gaussian", "level": 1, "rescale": true}}
        layers[0].loss | classifier | {"units": 9, "loss": "svm"}
        layers[0].loss | sigmoid decoder | {"units": 9, "loss": "cross-entropy", "decoder": "linear"}
        layers[0].sparsity | sigmoid units | {"units": 9, "activation": "relu", "sparsity": {}}
        layers[0].sparsity.target | not 0 | {"units": 9, "sparsity": {"target": 0}}
        layers[0].top_k | sparsity | {"units": 9, "sparsity": {}, "top_k": {"k": 2}}
        layers[0].top_k.k | not 0 | {"units": 9, "top_k": {"k": 0}}
        layers[0].top_k.k | not 10 | {"units": 9, "top_k": {"k": 10}}
        layers[0].top_k.start | not 2 | {"units": 9, "top_k": {"k": 3, "start": 2}}
        layers[0].top_k.test | not 10 | {"units": 9, "top_k": {"k": 3, "test": 10}}
        layers[0].jacobian | points | {"units": 9, "jacobian": 0.1}
        "#,
    );
    assert_refused(frame, &format!("layers | over the limit | {}", [r#"{"units": 9}"#; 13].join(",")));
    assert_refused(
        r#"{"data": {"set": "points", "points": [[0], [1]]}, "layers": [{"units": 9, _}], "pretrain": {}}"#,
        r#"
        layers[0].loss | [0, 1] | "loss": "cross-entropy"
        layers[0].jacobian | linear decoder | "jacobian": 0.1, "decoder": "tanh"
        layers[0].jacobian | smooth | "jacobian": 0.1, "top_k": {"k": 2}
        "#,
    );
}

#[test]
fn unbounded_codes_get_squared_loss_and_refuse_what_needs_probabilities() {
    for below in ["relu", "tanh", "linear"] {
        let frame =
            format!(r#"{{"layers": [{{"units": 9, "activation": "{below}"}}, {{_}}], "pretrain": {{}}}}"#);
        assert_refused(
            &frame,
            r#"
            layers[1].loss | the layer below is not sigmoid | "units": 5, "loss": "cross-entropy"
            layers[1].decoder | use linear | "units": 5, "decoder": "sigmoid"
            layers[1].corruption.kind | [0, 1] | "units": 5, "corruption": {"kind": "salt-and-pepper", "level": 0.1}
            "#,
        );
        let layers = json!(mnist_plan(&frame.replace('_', r#""units": 5"#)).unwrap().recipe.layers);
        let choices = [0, 1].map(|l| [&layers[l]["loss"], &layers[l]["decoder"]]);
        assert_eq!(choices, [["cross-entropy", "sigmoid"], ["squared", "linear"]]);
    }
}

#[test]
fn bad_training_settings() {
    assert_refused(
        r#"{"data": {"train": 100}, "finetune": {_}}"#,
        r#"
        finetune.batch | the 100 examples | "batch": 101
        finetune.batch | not 0 | "batch": 0
        finetune.epochs | not 0 | "epochs": 0
        finetune.rate | more than 0 | "rate": 0
        finetune.rate | a number | "rate": "fast"
        finetune.rate | not inf | "rate": 1e99
        finetune.momentum | not 1 | "momentum": 1
        finetune.momentum | adam | "momentum": 0.9, "optimizer": "adam"
        finetune.weight_decay | not -1 | "weight_decay": -1
        finetune.halving | inverse | "halving": 10
        finetune.optimizer | pretrain only | "optimizer": "pca"
        finetune.smoothing | svm | "smoothing": 0.1, "loss": "svm"
        finetune.smoothing | not 1 | "smoothing": 1
        finetune.patience | data.validation | "patience": 10
        finetune.corruption.level | not 1.5 | "corruption": {"level": 1.5}
        finetune.distortion.scale | not 1 | "distortion": {"scale": 1}
        finetune.distortion.spin | unknown field | "distortion": {"spin": 1}
        "#,
    );
    assert_refused(
        r#"{"layers": [{"units": 9, "activation": "linear"}], "pretrain": {_}}"#,
        r#"
        pretrain.corruption | layers | "corruption": {"level": 0.1}
        pretrain.loss | layers | "loss": "squared"
        pretrain.smoothing | labels | "smoothing": 0.1
        pretrain.patience | head and finetune | "patience": 10
        pretrain.epochs | pca | "optimizer": "pca", "epochs": 2
        pretrain.rate | pca | "optimizer": "pca", "rate": 0.1
        pretrain.weight_decay | pca | "optimizer": "pca", "weight_decay": 0.1
        "#,
    );
    assert_refused(
        r#"{"layers": [{_}], "pretrain": {"optimizer": "pca"}}"#,
        r#"
        layers[0].activation | pca | "units": 9
        layers[0].tied | pca | "units": 9, "activation": "linear", "tied": false
        layers[0].corruption | pca | "units": 9, "activation": "linear", "corruption": {"level": 0.1}
        layers[0].units | to 784 | "units": 785, "activation": "linear"
        "#,
    );
}

#[test]
fn bad_data() {
    assert_refused(
        r#"{"data": {_}, "finetune": {}}"#,
        r#"
        data.train | not 60001 | "train": 60001
        data.train | not 0 | "train": 0
        data.train | to 50000 | "train": 55000, "validation": 10000
        data.validation | not 60000 | "validation": 60000
        data.labels | not 101 | "train": 100, "labels": 101
        data.divisor | not 0 | "divisor": 0
        data.classes | at least 2 | "classes": [1]
        data.classes | no class 10 | "classes": [1, 10]
        data.classes | twice | "classes": [1, 1]
        data.pretrain_classes | needs pretrain | "pretrain_classes": [1]
        data.points | "set" | "points": [[0]]
        data.points | 1 to | "set": "points"
        data.points[0] | one or two | "set": "points", "points": [[0, 0, 0]]
        data.points[1] | as many | "set": "points", "points": [[0, 0], [1]]
        data.point_labels | 1 for 2 | "set": "points", "points": [[0], [1]], "point_labels": [1]
        data.point_labels | two classes | "set": "points", "points": [[0], [1]]
        data.divisor | images only | "set": "points", "points": [[0], [1]], "divisor": 2
        "#,
    );
}

#[test]
fn what_only_the_images_can_tell() {
    let field_of = |recipe: Value, loaded: usize| {
        Run::new(plan(&recipe, &training_images()), &images(loaded, 6, 1)).map(|_| ()).unwrap_err().field
    };
    assert_eq!(field_of(json!({ "head": {} }), 599), "data.train");
    assert_eq!(
        field_of(json!({ "data": { "classes": [0, 1], "labels": 400 }, "head": {} }), 600),
        "data.labels"
    );
    assert_eq!(
        field_of(json!({ "data": { "classes": [2, 3], "train": 2 }, "head": {} }), 600),
        "data.classes"
    );
}

#[test]
fn a_starting_model_must_fit() {
    let images = training_images();
    let source = start(&json!({ "layers": [{ "units": 9 }], "head": {} })).trained();
    for (recipe, field) in [
        (json!({ "layers": [{ "units": 8 }], "finetune": {} }), "layers"),
        (json!({ "layers": [{ "units": 9 }], "finetune": { "task": "reconstruct" } }), "finetune"),
        (json!({ "data": { "classes": [0, 1] }, "layers": [{ "units": 9 }], "finetune": {} }), "finetune"),
    ] {
        assert_eq!(
            Run::from_model(plan(&recipe, &images), &images, &source).map(|_| ()).unwrap_err().field,
            field
        );
    }
}

#[test]
fn a_filled_in_recipe_parses_to_the_same_plan() {
    let bare = [
        json!({ "finetune": { "schedule": "inverse" } }),
        json!({ "layers": [{ "units": 9, "activation": "linear" }], "pretrain": { "optimizer": "pca" }, "head": {} }),
        json!({ "layers": [{ "units": 9, "top_k": { "k": 2 } }], "pretrain": {}, "finetune": { "task": "reconstruct" } }),
        json!({ "data": { "labels": 8 }, "layers": [{ "units": 9 }], "pretrain": {}, "head": { "loss": "svm" } }),
    ];
    let images = training_images();
    let meaning = |plan: &Plan| {
        let stages =
            plan.stages.iter().map(|stage| (json!(stage), stage.loss, stage.corruption, stage.rate_at(5, 9)));
        (plan.recipe.clone(), plan.train, plan.classes, stages.collect::<Vec<_>>())
    };
    for recipe in bare.into_iter().chain((0..200).map(|seed| random_recipe(seed, Batches::Small))) {
        let first = plan(&recipe, &images);
        assert_eq!(meaning(&plan(&first.recipe.to_json().parse().unwrap(), &images)), meaning(&first));
    }
}

#[test]
fn a_batch_is_all_the_examples_if_a_choice_of_classes_leaves_fewer() {
    let recipe = json!({ "data": { "classes": [0, 1] }, "head": { "epochs": 3, "batch": 400 } });
    assert_eq!(finished(start(&recipe)).updates(), 3);
}
