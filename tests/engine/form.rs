//! The list of a recipe's fields against the parser, which says what it expected when it is given something else.

use std::collections::BTreeMap;

use sdae::recipe::{Recipe, recipe_fields};
use serde_json::{Value, json};

use crate::test;

/// The parser knows these, and the checks always refuse them.
const LEFT_OUT: [&str; 17] = [
    "pretrain.task",
    "pretrain.loss",
    "pretrain.smoothing",
    "pretrain.patience",
    "pretrain.corruption.kind",
    "pretrain.corruption.level",
    "pretrain.corruption.rescale",
    "head.task",
    "pretrain.corruption.size",
    "pretrain.variational.beta",
    "pretrain.diffusion.low",
    "pretrain.diffusion.high",
    "pretrain.diffusion.label",
    "head.variational.beta",
    "head.diffusion.low",
    "head.diffusion.high",
    "head.diffusion.label",
];
const WORDS_LEFT_OUT: [(&str, &str); 3] =
    [("layers.loss", "svm"), ("head.optimizer", "pca"), ("finetune.optimizer", "pca")];

/// Adds the kind of each field at or under `path`.
fn discover(path: &[&str], found: &mut BTreeMap<String, Value>) {
    let probe = path.iter().rev().fold(json!({ "?": 0 }), |inner, &key| match key {
        "layers" => json!({ key: [inner] }),
        _ => json!({ key: inner }),
    });
    let problem = Recipe::parse(&probe.to_string()).unwrap_err().problem;
    let expected = problem.split_once("expected ").unwrap().1;
    let names: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let kind = match expected {
        _ if problem.starts_with("unknown field") => {
            return names.iter().for_each(|name| discover(&[path, &[name]].concat(), found));
        }
        _ if problem.starts_with("unknown variant") => json!(names),
        _ if expected.contains("number") => json!("number"),
        "a boolean" => json!("flag"),
        "a list" => json!("list"),
        "a string" => json!("text"),
        _ => panic!("{path:?} is of no known kind: {problem}"),
    };
    found.insert(path.join("."), kind);
}

#[test]
fn the_form_has_every_field_and_word_that_the_parser_knows() {
    let mut known = BTreeMap::new();
    discover(&[], &mut known);
    LEFT_OUT.iter().for_each(|&path| _ = known.remove(path).unwrap());
    for (path, refused) in WORDS_LEFT_OUT {
        known.get_mut(path).unwrap().as_array_mut().unwrap().retain(|word| word != refused);
    }

    for (part, fields) in json!(recipe_fields()).as_object().unwrap() {
        for field in fields.as_array().unwrap() {
            let path = match (part.as_str(), field["path"].as_str().unwrap()) {
                ("others", path) => path.to_owned(),
                ("layer", path) => format!("layers.{path}"),
                (_, path) => format!("{part}.{path}"),
            };
            assert_eq!(known.remove(&path).as_ref(), Some(&field["kind"]), "{path}");
        }
    }
    assert!(known.is_empty(), "the form lacks {known:?}");
}
