//! What must hold for any input: a faithful reading or an error, never a panic.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::store::{ModelFile, Precision};
use sdae::train::{Run, Trained};
use sdae_readers::{ImportError, ImportOptions};

use crate::fitting::start;
use crate::support::*;

const RECIPE: &str = r#"{"data":{"train":20,"validation":4,"classes":[0,2]},"layers":[{"units":3,"corruption":{"level":0.2}}],"pretrain":{"epochs":1,"batch":5},"finetune":{"epochs":2,"batch":5,"optimizer":"adam"}}"#;

/// Any pixels at all, so the corners give no hint. The first image has a white pixel.
fn any_rows() -> impl Strategy<Value = Vec<Row>> {
    (2..7_usize, 1..6_u8)
        .prop_flat_map(|(side, classes)| vec((0..classes, vec(any::<u8>(), side * side)), 12..40))
        .prop_map(|mut rows| {
            rows[0].1[1] = 255;
            rows
        })
}

type Edit = (Index, usize, Vec<u8>);

/// Each edit replaces a few bytes by others, which are mostly ones that mean something in these formats.
fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let byte = prop_oneof![3 => select(&b"0123456789"[..]), 2 => select(&b",;\"\n\r.-e[]{}: \0"[..]), 1 => any::<u8>()];
    let edit = (any::<Index>(), 0..3_usize, vec(byte, 0..3));
    vec(edit, 1..4)
}

fn edited(mut bytes: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    for (at, length, new) in edits {
        let at = at.index(bytes.len());
        bytes.splice(at..bytes.len().min(at + length), new.iter().copied());
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn idx_keeps_every_row_and_ignores_their_order((all, shuffled) in any_rows().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle()))) {
        let data = own(&all);
        let named = |(class, image): Row| (data.class_names[class as usize].parse().unwrap(), image);
        let found = [&data.train, &data.test].into_iter().flat_map(rows_of).map(named).collect();
        prop_assert_eq!(sorted(found), sorted(all));
        prop_assert_eq!(own(&shuffled).fingerprint, data.fingerprint);
    }

    #[test]
    fn a_csv_is_read_as_its_idx_twin_or_asked_about(
        all in any_rows(),
        (is_first, has_index) in any::<(bool, bool)>(),
        separator in select(&[",", ";", "\t", ", "][..]),
        end in select(&["\n", "\r\n", "\n\n"][..]),
    ) {
        let text = csv(&all, |index, label, pixels| {
            let index = if has_index { format!("{index},") } else { String::new() };
            if is_first { format!("{index}{label},{pixels}") } else { format!("{index}{pixels},{label}") }
        });
        let text = text.replace(',', separator).replace('\n', end);
        let files = [("a.csv", text.as_bytes())];
        let label = Some(if is_first { "first" } else { "last" }.into());
        let found = match read(&files) {
            Err(ImportError::Ambiguous(_)) => read_with(&files, ImportOptions { label, ..Default::default() }),
            other => other,
        };
        prop_assert_eq!(found.map(|found| found.data.fingerprint), Ok(own(&all).fingerprint));
    }

    #[test]
    fn damaged_data_is_refused_or_can_be_trained_on(edits in edits(), kind in 0..3_usize) {
        let all = rows(12, 3, 2, 1);
        let file = [label_first(&all).into_bytes(), idx_images(&all), gzip(&idx_images(&all))][kind].clone();
        if let Ok(found) = read(&[("a", &edited(file, &edits))]) {
            let mut run = start(r#"{"layers":[{"units":2}],"pretrain":{"epochs":1}}"#, &found.data.into()).unwrap();
            while run.advance() {}
            prop_assert!(run.history().result().is_some());
        }
    }

    #[test]
    fn a_damaged_recipe_is_refused_or_means_the_same_when_written_out(edits in edits()) {
        let plan = |json: &str| Plan::new(Recipe::parse(json)?, DataShape::MNIST);
        match plan(&String::from_utf8_lossy(&edited(RECIPE.into(), &edits))) {
            Ok(first) => prop_assert_eq!(plan(&first.recipe.to_json()).unwrap().recipe, first.recipe),
            Err(error) => prop_assert!(!error.problem.is_empty()),
        }
    }

    #[test]
    fn a_damaged_model_file_is_refused_or_loads_again_when_saved(edits in edits(), cut in any::<Index>()) {
        let mut run = start(RECIPE, &own(&rows(40, 3, 3, 1))).unwrap();
        while run.advance() {}
        let file = run.trained().save(Precision::Float32);
        prop_assert!(Trained::load(&file[..cut.index(file.len())]).is_err());
        if let Ok(loaded) = Trained::load(&edited(file, &in_place(edits))) {
            let saved = loaded.save(Precision::Float32);
            prop_assert_eq!(Trained::load(&saved).unwrap().save(Precision::Float32), saved);
        }
    }

    #[test]
    fn a_damaged_checkpoint_is_refused_or_goes_on(edits in edits(), updates in 0..10) {
        let data = own(&rows(40, 3, 3, 1));
        let mut run = start(RECIPE, &data).unwrap();
        (0..updates).for_each(|_| run.step());
        let resume = |bytes: &[u8]| {
            let file = ModelFile::parse(bytes)?;
            Run::open(Plan::new(file.recipe()?, DataShape::MNIST)?, &data.dataset(), &file)
        };
        let file = run.checkpoint().unwrap().whole();
        prop_assert_eq!(resume(&file).unwrap().updates(), run.updates());
        if let Ok(mut run) = resume(&edited(file, &in_place(edits))) {
            (0..100).for_each(|_| _ = run.advance());
            prop_assert!(run.progress().stage < 2);
        }
    }
}

/// A safetensors file of another length is refused at once, so these edits keep it.
fn in_place(edits: Vec<Edit>) -> Vec<Edit> {
    edits.into_iter().map(|(at, _, new)| (at, new.len(), new)).collect()
}
