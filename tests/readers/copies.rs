//! No image is both trained and tested on, and no file counts twice.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdae::data::OwnData;
use sdae_readers::{ImportOptions, Imported};

use crate::support::*;

fn shared(data: &OwnData) -> usize {
    let trained: HashSet<Vec<u8>> = rows_of(&data.train).into_iter().map(|row| row.1).collect();
    rows_of(&data.test).iter().filter(|row| trained.contains(&row.1)).count()
}

fn tables(files: &[(&str, &[Row])]) -> Imported {
    let texts: Vec<String> = files.iter().map(|(_, rows)| label_first(rows)).collect();
    read(&files.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_bytes())).collect::<Vec<_>>())
        .unwrap()
}

#[track_caller]
fn assert_split(found: &Imported, sizes: [usize; 2], note: &str) {
    let data = &found.data;
    assert_eq!(([data.train.len(), data.test.len()], shared(data)), (sizes, 0), "{:?}", found.notes);
    assert_noted(found, note);
}

#[test]
fn a_test_file_keeps_its_images_and_training_gives_them_up() {
    let all = rows(60, 6, 3, 1);
    for names in [["train.csv", "test.csv"], ["digits.csv", "digits_small.csv"]] {
        let found = tables(&[(names[0], &all), (names[1], &all[..15])]);
        assert_split(&found, [45, 15], "Left out of training: 15 images");
        assert_eq!(sorted(rows_of(&found.data.test)), sorted(all[..15].to_vec()));
    }
    let relabelled: Vec<Row> =
        all[..15].iter().map(|(label, image)| ((label + 1) % 3, image.clone())).collect();
    assert_split(&tables(&[("train.csv", &all), ("test.csv", &relabelled)]), [45, 15], "15 images");
}

#[test]
fn a_file_that_repeats_others_is_left_out() {
    let (all, test) = (rows(60, 6, 3, 1), rows(15, 6, 3, 2));
    let twins = tables(&[("train.csv", &all), ("train (1).csv", &all), ("a_train.csv", &all[..9])]);
    assert_split(&twins, [48, 12], "Left out: a_train.csv, whose 9 images");
    assert_eq!(twins.data.fingerprint, own(&all).fingerprint);
    let plain = tables(&[("train.csv", &all), ("test.csv", &test)]).data.fingerprint;
    for copy in ["copy.csv", "test copy.csv"] {
        let found = tables(&[("train.csv", &all), ("test.csv", &test), (copy, &test)]);
        assert_split(&found, [60, 15], "whose 15 images are all in other files");
        assert_eq!(found.data.fingerprint, plain);
    }
}

#[test]
fn one_set_in_two_formats_and_two_splits_has_each_image_once() {
    let all = rows(90, 6, 3, 1);
    let found = read(&[
        ("train-images", &idx_images(&all[..75])),
        ("train-labels", &idx_labels(&all[..75])),
        ("t10k-images", &idx_images(&all[75..])),
        ("t10k-labels", &idx_labels(&all[75..])),
        ("set_train.csv", label_first(&all[10..85]).as_bytes()),
        ("set_test.csv", label_first(&[&all[..10], &all[85..]].concat()).as_bytes()),
    ]);
    assert_split(&found.unwrap(), [65, 25], "5 images that are also in another file");
}

#[test]
fn training_keeps_what_it_cannot_spare() {
    let all = rows(60, 6, 3, 1);
    let same = tables(&[("train.csv", &all), ("test.csv", &all)]);
    assert_split(&same, [48, 12], "Left out of test.csv: 60 images");
    assert_eq!(same.data.fingerprint, own(&all).fingerprint);
    let with_blanks = |rows: &[Row]| [rows, &vec![(3, vec![0; 36]); 5]].concat();
    let blanks = tables(&[("train.csv", &with_blanks(&all[..45])), ("test.csv", &with_blanks(&all[45..]))]);
    assert_split(&blanks, [50, 15], "Left out of test.csv: 5 images");
}

#[test]
fn copies_do_not_straddle_the_held_out_images() {
    // A fifth of a class's 33 is 7, which cuts the third triple from the end.
    let tripled = [(); 3].map(|()| rows(33, 6, 3, 1)).concat();
    assert_split(&tables(&[("a.csv", &tripled)]), [72, 21], "Left out of training: 6 images");
}

#[test]
fn images_that_hardly_differ_leave_no_test_set() {
    let found = tables(&[("a.csv", &vec![rows(3, 6, 3, 1); 20].concat())]);
    assert_split(&found, [60, 0], "The 60 images are copies of only 3");
    let OwnData { fingerprint, class_names, .. } = &found.data;
    assert!(OwnData::from_bytes(*fingerprint, class_names.clone(), &found.data.to_bytes()).is_some());
}

#[test]
fn repeats_on_one_side_stay() {
    let (all, test) = (rows(60, 6, 3, 1), rows(15, 6, 3, 2));
    let twice = [&test[..], &test[..3]].concat();
    let found = tables(&[("train-a.csv", &all[..40]), ("train-b.csv", &all[30..]), ("test.csv", &twice)]);
    assert_split(&found, [70, 18], "Training on train-a.csv, train-b.csv");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_the_files_each_image_is_on_one_side(files in vec(vec((0..2_u8, 0..25_usize), 8..30), 1..5), pools: bool) {
        let pool = rows(25, 6, 2, 1);
        let files: Vec<Vec<Row>> =
            files.iter().map(|file| file.iter().map(|&(label, at)| (label, pool[at].1.clone())).collect()).collect();
        let texts: Vec<String> = files.iter().map(|file| label_first(file)).collect();
        let given: Vec<_> =
            ["train-a", "test-a", "train-b", "test-b"].into_iter().zip(texts.iter().map(String::as_bytes)).collect();
        let options = ImportOptions { label: Some("first".into()), test: pools.then(|| "none".into()), ..Default::default() };
        let found = read_with(&given, options);
        prop_assume!(!found.as_ref().is_err_and(|error| error.to_string().contains("which no training image has")));
        let data = found.unwrap().data;
        prop_assert_eq!(shared(&data), 0);
        let images = |rows: Vec<Row>| rows.into_iter().map(|row| row.1).collect::<HashSet<_>>();
        prop_assert_eq!(images([rows_of(&data.train), rows_of(&data.test)].concat()), images(files.concat()));
    }
}
