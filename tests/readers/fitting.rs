//! Recipes and models on a user's data.

use std::sync::Arc;

use sdae::data::{Dataset, OwnData};
use sdae::recipe::{DataShape, Plan, Recipe, RecipeError};
use sdae::store::Precision;
use sdae::train::{Run, State, Trained};

use crate::support::*;

pub fn start(json: &str, data: &Arc<OwnData>) -> Result<Run, RecipeError> {
    let fitted = Recipe::parse(json)?.fit(data)?.0.to_json();
    Run::new(Plan::new(Recipe::parse(&fitted)?, DataShape::MNIST)?, &data.dataset())
}

#[test]
fn every_preset_fits_any_data() {
    let bare = Arc::new(read(&[("x", &idx_images(&rows(40, 6, 3, 1)))]).unwrap().data);
    for data in [own(&rows(6, 2, 2, 1)), own(&rows(300, 5, 100, 1)), own(&rows(20, 64, 2, 1)), bare] {
        for file in std::fs::read_dir("www/presets").unwrap() {
            let json = std::fs::read_to_string(file.unwrap().path()).unwrap();
            let recipe = Recipe::parse(&json).unwrap();
            match start(&json, &data) {
                Ok(mut run) => assert!(run.advance()),
                Err(error) => {
                    assert!(data.class_names.is_empty() && recipe.pretrain.is_none(), "{error} in {json}");
                    assert!(error.problem.contains("two classes or more"));
                }
            }
        }
    }
}

#[test]
fn a_recipe_for_mnist_is_cut_down_and_one_for_own_data_is_taken_at_its_word() {
    let data = own(&rows(150, 5, 3, 1));
    let json = r#"{"data":{"train":50000,"validation":10000},"finetune":{"batch":600}}"#;
    let (recipe, changes) = Recipe::parse(json).unwrap().fit(&data).unwrap();
    assert_eq!((recipe.data.train, recipe.data.validation, changes.len()), (Some(100), 20, 3));
    assert_eq!(recipe.clone().fit(&data).unwrap(), (recipe, vec![]));
    assert_refused(
        start(r#"{"data":{"set":"own","train":121},"head":{}}"#, &data),
        "data.train: must be from 1 to 120",
    );
}

#[test]
fn fewer_images_get_more_epochs_up_to_ten_times() {
    let json = r#"{"data":{"train":10000,"labels":400},"layers":[{"units":3}],"pretrain":{"epochs":2},"finetune":{"epochs":5}}"#;
    let (recipe, _) = Recipe::parse(json).unwrap().fit(&own(&rows(150, 5, 3, 1))).unwrap();
    // There are 120 training images: 83 times fewer than were meant, and 3 times fewer than the labels.
    assert_eq!([recipe.pretrain, recipe.finetune].map(|stage| stage.unwrap().epochs), [Some(20), Some(15)]);
}

#[test]
fn other_data_and_missing_data_are_explained() {
    let (data, other) = (own(&rows(150, 5, 3, 1)), own(&rows(100, 5, 2, 1)));
    let plan = start(r#"{"head":{}}"#, &data).unwrap().plan().clone();
    assert_refused(
        start(&plan.recipe.to_json(), &other),
        "other data (120 training images of 5 × 5 in 3 classes",
    );
    assert_refused(
        Run::new(plan.clone(), &other.dataset()),
        "given (80 training images of 5 × 5 in 2 classes",
    );
    assert_refused(Run::new(plan, &Dataset::default()), "data that is not loaded: 120 training images");
    let plan = |json| Plan::new(Recipe::parse(json)?, DataShape::MNIST);
    assert_refused(Run::new(plan(r#"{"data":{"train":9},"head":{}}"#).unwrap(), &data.dataset()), "is MNIST");
    assert_refused(plan(r#"{"data":{"set":"own"},"head":{}}"#), "no data of your own");
    assert_refused(
        plan(r#"{"data":{"set":"own","fingerprint":"7"},"head":{}}"#),
        "data.fingerprint: is not a",
    );
}

#[test]
fn missing_data_is_told_from_a_bad_recipe() {
    let (data, other) = (own(&rows(50, 5, 2, 1)), own(&rows(50, 5, 2, 2)));
    let fitted = Recipe::parse(r#"{"head":{}}"#).unwrap().fit(&data).unwrap().0.to_json();
    for (json, images, is_data_missing) in [
        (fitted.as_str(), Dataset::default(), true),
        (fitted.as_str(), other.dataset(), true),
        (r#"{"data":{"set":"own"},"head":{}}"#, Dataset::default(), true),
        (r#"{"head":{}}"#, data.dataset(), true),
        (r#"{"data":{"set":"own","fingerprint":"7"},"head":{}}"#, data.dataset(), false),
        (r#"{"data":{"set":"mine"},"head":{}}"#, data.dataset(), false),
    ] {
        let run =
            Recipe::parse(json).and_then(|recipe| Run::new(Plan::new(recipe, DataShape::MNIST)?, &images));
        assert_eq!(run.err().unwrap().is_data_missing, is_data_missing, "{json}");
    }
}

#[test]
fn a_model_learns_from_sorted_rows_and_its_file_keeps_the_class_names() {
    let text = csv(&sorted(rows(300, 28, 3, 1)), |_, label, pixels| {
        format!("{},{pixels}", ["ant", "bee", "cat"][label as usize])
    });
    let data = Arc::new(read(&[("a.csv", text.as_bytes())]).unwrap().data);
    let mut run = start(r#"{"data":{"train":60,"shuffle":false},"head":{"rate":0.02}}"#, &data).unwrap();
    while run.advance() {}
    assert_eq!(run.state(), State::Done);
    assert_eq!(
        run.history().result().unwrap().test.map(|score| (score.mistakes, score.examples)),
        Some((Some(0), 60))
    );

    let loaded = Trained::load(&run.trained().save(Precision::Float32)).unwrap();
    assert_eq!(loaded.plan.recipe.data.fingerprint, Some(data.fingerprint));
    assert!(loaded.digit_classifier().is_none());
    let (_, bee) = &rows(2, 28, 3, 9)[1];
    let input = sdae::kernels::Matrix::from_shape_fn((1, 784), |(_, at)| f32::from(bee[at]) / 255.0);
    assert_eq!(sdae::inspect::classify(&loaded, input.view()).unwrap().name, "bee");
}

#[test]
fn a_list_is_not_taken_for_an_object() {
    for (json, field) in [
        ("[]", "recipe"),
        (r#"{"head":[]}"#, "head"),
        (r#"{"data":{"pen":[1,2]}}"#, "data.pen"),
        (r#"{"layers":[{"units":1},[5]]}"#, "layers[1]"),
        (r#"{"layers":[{"units":1,"corruption":["mask",0.1]}]}"#, "layers[0].corruption"),
    ] {
        assert_refused(Recipe::parse(json), &format!("{field}: must be a JSON object"));
    }
}

#[test]
fn labels_patches_probes_and_classes_left_out_are_fitted() {
    let fit = |json: &str, data: &OwnData| Recipe::parse(json).unwrap().fit(data).unwrap().0;
    let masked = r#"{"data": {"leave_out": [7]}, "layers": [{"units": 4}], "measure": {"probe": 1000},
        "finetune": {"task": "reconstruct", "corruption": {"kind": "patches", "level": 0.5, "size": 8}}}"#;
    let fitted = fit(masked, &own(&rows(150, 7, 3, 1)));
    assert_eq!((fitted.data.leave_out, fitted.measure.probe), (Some(vec![0]), Some(120)));
    assert_eq!(fitted.finetune.unwrap().corruption.unwrap().size, Some(2));

    let bare = read(&[("x", &idx_images(&rows(40, 6, 3, 1)))]).unwrap().data;
    let fitted = fit(masked, &bare);
    assert_eq!((fitted.data.leave_out, fitted.measure.probe), (None, None));
    assert!(!fit(include_str!("../../www/presets/diffusion.json"), &bare).diffusion().unwrap().label);
}
