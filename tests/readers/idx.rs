//! IDX files, and what is done with the rows of any file.

use sdae::data::OwnData;
use sdae_readers::ImportOptions;

use crate::support::*;

#[test]
fn pairs_are_told_apart_whatever_their_names_order_and_zipping() {
    let (train, test) = (rows(60, 5, 3, 1), rows(21, 5, 3, 2));
    let files = [idx_images(&train), idx_labels(&train), idx_images(&test), idx_labels(&test)];
    for names in [
        [
            "train-images-idx3-ubyte",
            "train-labels-idx1-ubyte",
            "t10k-images.idx3-ubyte",
            "t10k-labels.idx1-ubyte",
        ],
        ["d", "a", "b", "c"],
    ] {
        let zipped = gzip(&files[2]);
        let mut given = vec![(names[3], &files[3][..]), (names[2], &zipped), (names[0], &files[0])];
        given.extend([
            (names[1], &files[1][..]),
            ("README.md", b"# Shapes\n60, 21\n"),
            (".DS_Store", b"\0\0\0\x01"),
        ]);
        let imported = read(&given).unwrap();
        assert_eq!(sorted(rows_of(&imported.data.train)), sorted(train.clone()));
        assert_eq!(sorted(rows_of(&imported.data.test)), sorted(test.clone()));
        assert!(imported.notes.iter().any(|note| note.starts_with("Left out: README.md")));
    }
}

#[test]
fn files_of_one_size_are_paired_by_name_or_not_at_all() {
    let (a, mut b) = (rows(30, 4, 3, 1), rows(30, 4, 3, 2));
    b.reverse();
    let files = [idx_images(&a), idx_labels(&a), idx_images(&b), idx_labels(&b)];
    let named = |names: [&str; 4], test: Option<&str>| {
        let given: Vec<_> = names.into_iter().zip(files.iter().map(Vec::as_slice)).collect();
        read_with(&given, ImportOptions { test: test.map(Into::into), ..Default::default() })
    };
    let test_rows = |names, test| sorted(rows_of(&named(names, test).unwrap().data.test));
    assert_eq!(test_rows(["train-x", "train-y", "test-x", "test-y"], None), sorted(b.clone()));
    assert_refused(named(["a", "b", "c", "d"], None), "not clear which images");
    let unsaid = ["a-x", "a-y", "b-x", "b-y"];
    assert_refused(named(unsaid, None), "set the option test to a-x or b-x or none");
    assert_eq!(test_rows(unsaid, Some("a-x")), sorted(a));
    assert_eq!(test_rows(unsaid, Some("none")).len(), 12);
}

#[test]
fn a_file_beside_its_gzipped_copy_counts_once() {
    let all = rows(30, 4, 3, 1);
    let (x, y) = (idx_images(&all), idx_labels(&all));
    let twice = read(&[("x", &x), ("x.gz", &gzip(&x)), ("y", &y), ("y.gz", &gzip(&y))]).unwrap();
    assert_eq!(twice.data.fingerprint, own(&all).fingerprint);
}

#[test]
fn bad_files_are_refused_by_name_and_count() {
    let all = rows(30, 4, 3, 1);
    let (x, zipped) = (idx_images(&all), gzip(&idx_images(&all)));
    assert_refused(read(&[("x", &x), ("y", &idx_labels(&all[1..]))]), "x has 30 images, but y has 29 labels");
    assert_refused(read(&[("x", &x), ("labels-idx1", b"<html>404")]), "labels-idx1 is a web page");
    assert_refused(
        read(&[("x", &idx(&[200, 2, 2], [0; 800])), ("y", &idx(&[200], 0..200))]),
        "limit of 100 classes",
    );
    for (file, words) in [
        (&idx(&[1 << 31, 28, 28], [0; 9])[..], "claims 2147483648 images"),
        (&idx(&[300_000, 28, 28], [0; 9]), "limit of 200 MB"),
        (&idx(&[9, 65, 65], []), "65 × 65"),
        (&idx(&[9, 4, 5], []), "must be square"),
        (&x[..x.len() - 1], "cut short"),
        (&zipped[..zipped.len() - 1], "cut short"),
        (&idx_labels(&all), "no file of images"),
        (&idx_images(&all[..1]), "too few images"),
        (b"PK\x03\x04", "zip archive"),
        (b"", "is empty"),
    ] {
        assert_refused(read(&[("x", file)]), words);
    }
}

#[test]
fn transposed_letters_that_count_from_one_come_out_upright() {
    let all = rows(470, 7, 47, 1);
    let flip = |(label, image): &Row| (label + 1, (0..49).map(|at| image[at % 7 * 7 + at / 7]).collect());
    let stored: Vec<Row> = all.iter().map(flip).collect();
    let options = ImportOptions { transpose: true, ..Default::default() };
    let imported = read_with(&[("x", &idx_images(&stored)), ("y", &idx_labels(&stored))], options).unwrap();
    assert_eq!(imported.data.class_names, (1..=47).map(|label| label.to_string()).collect::<Vec<_>>());
    assert_eq!(rows_of(&imported.data.train), rows_of(&own(&all).train));
    assert_eq!(imported.first.pixels[..49], all[0].1);
}

#[test]
fn the_split_and_every_first_part_are_stratified() {
    let lopsided =
        rows(1000, 6, 10, 1).into_iter().map(|(label, image)| (label.saturating_sub(6).min(2), image));
    let all = sorted(lopsided.collect());
    let data = own(&all);
    let counts = |rows: &[Row]| [0, 1, 2].map(|class| rows.iter().filter(|row| row.0 == class).count());
    let (train, test) = (rows_of(&data.train), rows_of(&data.test));
    assert_eq!(counts(&test), [140, 20, 40]);
    assert_eq!([counts(&train[..10]), counts(&train[..100])], [[7, 1, 2], [70, 10, 20]]);
    assert_eq!(sorted([train, test].concat()), all);
}

#[test]
fn the_fingerprint_is_fixed_and_notices_any_change() {
    let mut all = rows(30, 4, 3, 1);
    let data = own(&all);
    // Links and saved runs hold fingerprints, so this must never change.
    assert_eq!(data.fingerprint.to_string(), "4x4-3-24-ddda345f2795f025");
    let restore = |bytes: &[u8]| OwnData::from_bytes(data.fingerprint, data.class_names.clone(), bytes);
    let mut bytes = data.to_bytes();
    assert_eq!(rows_of(&restore(&bytes).unwrap().test), rows_of(&data.test));
    *bytes.last_mut().unwrap() ^= 1;
    assert!(restore(&bytes).is_none() && restore(&bytes[..9]).is_none());
    all[7].1[5] ^= 1;
    assert_ne!(own(&all).fingerprint, data.fingerprint);
}
