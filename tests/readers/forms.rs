//! The same images give the same data set in any format, and a file that holds none is refused by its cause.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdae_readers::{Conversion, ImportOptions};
use serde_json::json;

use crate::support::*;
use crate::writers::*;

fn joined(values: impl IntoIterator<Item = impl ToString>, by: &str) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(by)
}

fn lines(all: &[Row], line: impl Fn(u8, &[u8]) -> String) -> String {
    all.iter().map(|(label, image)| line(*label, image) + "\n").collect()
}

fn one_hot(label: u8, classes: u8) -> impl Iterator<Item = u8> {
    (0..classes).map(move |class| u8::from(class == label))
}

fn forms(all: &[Row], classes: u8) -> Vec<(&'static str, Files)> {
    let (count, width) = (all.len(), all[0].1.len());
    let side = width.isqrt();
    let text = |text: String| vec![file("a.txt", text)];
    let apart = |labels: String| {
        vec![file("data.csv", lines(all, |_, image| joined(image, ","))), file("labels.csv", labels)]
    };
    let hot = |label| joined(one_hot(label, classes), " ");
    let centred =
        |image: &[u8]| joined(image.iter().map(|&x| format!("{:.3}", f64::from(x) / 127.5 - 1.0)), " ");
    let attributes: String = (0..width).map(|at| format!("@ATTRIBUTE p{at} NUMERIC\n")).collect();
    let arff = format!(
        "% Shapes\n@RELATION shapes\n\n{attributes}@ATTRIBUTE class {{{}}}\n\n@DATA\n",
        joined(0..classes, ",")
    );
    let (x, y) = (idx_images(all), idx_labels(all));
    let qmnist = all.iter().zip(0..).flat_map(|(row, at)| [row.0.into(), 4, 2000 + at, 0, 48, at, 0, 0]);
    let qmnist_header = [0x0c02, count as i32, 8];
    let folders = pngs(all, |label| format!("shapes/{label}/"));
    let of_class = |class| all.iter().filter(|row| row.0 == class).cloned().collect::<Vec<_>>();
    let hot_labels = npy("<f4", &[count, classes.into()], all.iter().flat_map(|row| one_hot(row.0, classes)));
    let worded =
        all.iter().flat_map(|row| format!("{:\0<2}", row.0).into_bytes()).flat_map(|byte| [byte, 0, 0, 0]);
    let by_columns = (0..width).flat_map(|at| all.iter().map(move |row| row.1[at]));
    let with_labels = |images| vec![file("x.npy", images), file("y.npy", npy_labels(all))];
    let coloured =
        |copies| pixels(all).into_iter().flat_map(move |x| [x, x, x, 255].into_iter().take(copies));
    let listed =
        all.iter().enumerate().rev().map(|(at, row)| format!("{at}.png,{}\n", row.0)).collect::<String>();
    vec![
        (
            "labels apart",
            apart(format!("Shapes; 2024\n\nlabel\n{}", lines(all, |label, _| label.to_string()))),
        ),
        ("bare labels apart", apart(lines(all, |label, _| format!("{:e}", f64::from(label))))),
        ("indexed labels apart", apart(format!(",0\n{}", csv(all, |at, label, _| format!("{at},{label}"))))),
        ("one-hot labels apart", apart(lines(all, |label, _| hot(label)))),
        ("one-hot last", text(lines(all, |label, image| format!("{} {} ", joined(image, " "), hot(label))))),
        ("one-hot first", text(lines(all, |label, image| format!("{} {}", hot(label), joined(image, " "))))),
        ("-1 to 1", text(lines(all, |label, image| format!("{label} {}", centred(image))))),
        (
            "aligned",
            text(lines(all, |label, image| {
                format!("{label:4}{}", joined(image.iter().map(|x| format!("{x:4}")), ""))
            })),
        ),
        (
            "one cell and a usage",
            text(format!(
                "emotion,pixels,Usage\n{}",
                lines(all, |label, image| format!("{label},{},Training", joined(image, " ")))
            )),
        ),
        ("ARFF", text(arff + &lines(all, |label, image| format!("{},{label}", joined(image, ","))))),
        (
            "both names",
            vec![
                file("train-images.idx3-ubyte", x.clone()),
                file("train-images-idx3-ubyte.gz", gzip(&x)),
                file("train-labels.idx1-ubyte", y.clone()),
                file("train-labels-idx1-ubyte.gz", gzip(&y)),
            ],
        ),
        (
            "QMNIST",
            vec![
                file("images-idx3-ubyte", x),
                file(
                    "labels-idx2-int",
                    qmnist_header.into_iter().chain(qmnist).flat_map(i32::to_be_bytes).collect::<Vec<_>>(),
                ),
            ],
        ),
        ("zipped CSV", vec![file("a.zip", zip(&text(label_first(all))))]),
        ("zipped folders", vec![file("shapes.zip", zip(&folders))]),
        ("folders beside their zip", [vec![file("shapes.zip", zip(&folders))], folders.clone()].concat()),
        ("folders", folders),
        (
            "listed pictures",
            [
                pngs(all, |_| "set/images/".into()),
                vec![file("set/labels.csv", format!("file,kind\n{listed}"))],
            ]
            .concat(),
        ),
        (
            "npz",
            vec![file(
                "a.npz",
                zip(&[file("arr_0.npy", npy_images(all)), file("arr_1.npy", npy_labels(all))]),
            )],
        ),
        ("npz in a zip", vec![file("a.zip", zip(&[file("b.npz", zip(&with_labels(npy_images(all))))]))]),
        (
            "Quick Draw",
            (0..classes)
                .map(|class| file(&format!("full_numpy_bitmap_{class}.npy"), npy_images(&of_class(class))))
                .collect(),
        ),
        ("one-hot array", vec![file("x.npy", npy_images(all)), file("y.npy", hot_labels)]),
        (
            "labels as text",
            vec![
                file("x.npy", npy_images(all)),
                file("y.npy", [npy_header("<U2", false, &[count]), worded.collect()].concat()),
            ],
        ),
        (
            "Fortran order",
            with_labels([npy_header("|u1", true, &[count, width]), by_columns.collect()].concat()),
        ),
        ("RGB", with_labels(npy("|u1", &[count, side, side, 3], coloured(3)))),
        ("RGBA", with_labels(npy("|u1", &[count, side, side, 4], coloured(4)))),
        (
            "channels first",
            with_labels(npy("|u1", &[count, 3, side, side], all.iter().flat_map(|row| row.1.repeat(3)))),
        ),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_form_gives_the_data_set_of_the_idx_files(side in 6..10_usize, classes in 2..11_u8, seed: u64) {
        let all = rows(60, side, classes.into(), seed);
        for (form, files) in forms(&all, classes) {
            let found = read_files(&files, json!({})).map(|found| found.data.fingerprint);
            prop_assert_eq!(found, Ok(own(&all).fingerprint), "{}", form);
        }
    }

    #[test]
    fn an_array_of_any_type_range_and_shape_does_too(side in 5..10_usize, seed: u64, shape in 0..4_usize) {
        let all = rows(30, side, 3, seed);
        let shapes = [&[30, side * side][..], &[30, side, side], &[30, side, side, 1], &[30, 1, side, side]];
        let whole = ["|u1", "<u2", ">i4", "<i8"].map(|dtype| (dtype, 0.0, 255.0));
        let ranges = [(0.0, 255.0), (0.0, 1.0), (-1.0, 1.0), (-0.5, 0.5)];
        let floats = ["<f2", "<f4", "<f8"].into_iter().flat_map(|dtype| ranges.map(|(black, white)| (dtype, black, white)));
        for (dtype, black, white) in whole.into_iter().chain(floats) {
            let values = pixels(&all).into_iter().map(|x| black + f64::from(x) * (white - black) / 255.0);
            let files = [file("x.npy", npy(dtype, shapes[shape], values)), file("y.npy", npy_labels(&all))];
            let found = read_files(&files, json!({})).map(|found| found.data.fingerprint);
            prop_assert_eq!(found, Ok(own(&all).fingerprint), "{} from {} to {}", dtype, black, white);
        }
    }

    #[test]
    fn a_damaged_file_of_any_form_is_read_or_refused(seed: u64, at: prop::sample::Index, byte: u8) {
        for (_, mut files) in forms(&rows(12, 6, 3, seed), 3) {
            let place = at.index(files[0].1.len());
            files[0].1[place] = byte;
            for length in [usize::MAX, place] {
                files[0].1.truncate(length);
                if let Ok(found) = read_files(&files, json!({})) {
                    prop_assert!(found.data.train.len() >= 2);
                }
            }
        }
    }
}

#[test]
fn keras_arrays_and_folders_keep_their_split() {
    let (train, test) = (rows(30, 6, 3, 1), rows(30, 6, 3, 2));
    let tables = [file("train.csv", label_first(&train)), file("test.csv", label_first(&test))];
    let arrays = [("train", &train), ("test", &test)].into_iter().flat_map(|(set, rows)| {
        [file(&format!("x_{set}.npy"), npy_images(rows)), file(&format!("y_{set}.npy"), npy_labels(rows))]
    });
    let extras = [file("mean.npy", npy("<f8", &[], [0.5])), file("names.npy", npy_header("|O", false, &[3]))];
    let under = |learnt: &str, tested: &str| {
        let folders = |rows, pattern: &str| pngs(rows, |label| pattern.replace('#', &label.to_string()));
        [folders(&train, learnt), folders(&test, tested)].concat()
    };
    for files in [
        vec![file("mnist.npz", zip(&arrays.chain(extras).collect::<Vec<_>>()))],
        under("set/train/#/", "set/test/#/"),
        under("set/#/Training/", "set/#/Testing/"),
        under("seg_train/seg_train/#/", "seg_val/seg_val/#/"),
        [under("set/data/train/#/", "set/data/test/#/"), pngs(&test[..1], |_| "set/".into())].concat(),
    ] {
        let [found, wanted] = [&files[..], &tables].map(|files| read_files(files, json!({})).unwrap());
        assert_eq!(found.data.fingerprint, wanted.data.fingerprint, "{:?}", found.notes);
    }
}

#[test]
fn what_lies_beside_or_below_a_table_does_not_change_it() {
    let (all, other) = (rows(30, 8, 3, 1), rows(30, 8, 3, 2));
    let mut files = pngs(&other, |label| format!("set/{label}/"));
    files.extend([
        file("set/codes.npy", npy_images(&other)),
        file("set/a.zip", zip(&[file("b.csv", label_first(&other))])),
        file("set/broken.zip", *b"PK\x03\x04"),
        file("set/old/digits.csv", label_first(&other)),
        file("set/labels.csv", "cat\ndog\nfox\n"),
        file("set/digits.csv", label_first(&all)),
    ]);
    for _ in 0..2 {
        assert_eq!(read_files(&files, json!({})).unwrap().data.fingerprint, own(&all).fingerprint);
        files.reverse();
    }
}

#[test]
fn arrays_in_doubt_are_asked_about() {
    let all = rows(30, 6, 3, 1);
    let with = |files: &Files, given| read_files(files, given).unwrap().data.fingerprint;
    let pieces = vec![file("part1.npy", npy_images(&all[..15])), file("part2.npy", npy_images(&all[15..]))];
    assert_refused(read_files(&pieces, json!({})), "may be classes, or pieces of one set");
    assert_eq!(with(&pieces, json!({"label": "names"})).classes, 2);
    assert_eq!(
        with(&pieces, json!({"label": "none", "test": "none"})),
        with(&vec![file("a.npy", npy_images(&all))], json!({}))
    );

    let standard = vec![file(
        "a.npy",
        npy("<f4", &[30, 36], pixels(&all).into_iter().map(|x| f32::from(x) / 85.0 - 0.5)),
    )];
    assert_refused(read_files(&standard, json!({})), "go from -0.5 to 2.5");
    assert_eq!(read_files(&standard, json!({"white": 2.5})).unwrap().first.pixels[..36], all[0].1);

    let wide = vec![file("a.npy", npy("|u1", &[15, 6, 12], pixels(&all)))];
    assert_refused(read_files(&wide, json!({})), "set the option side to");
    assert_eq!(with(&wide, json!({"side": 8})).side, 8);

    let huge = vec![file(
        "cat.npy",
        [npy_header("|u1", false, &[3_000_000, 81]), pixels(&rows(30, 9, 3, 1))].concat(),
    )];
    assert_refused(read_files(&huge, json!({})), "set the option limit to");
    assert_eq!(with(&huge, json!({"limit": 20})).images, 16);
    let limited = with(&vec![file("a.csv", label_first(&all))], json!({"limit": 15}));
    assert_eq!(limited, own(&all[..15]).fingerprint);
}

#[test]
fn a_refusal_names_its_cause() {
    let all = rows(60, 8, 3, 1);
    let blanks = lines(&all, |label, image| {
        format!(
            "{label},{}",
            joined(image.iter().map(|&x| if x > 0 { x.to_string() } else { String::new() }), ",")
        )
    });
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12\n", "0".repeat(64));
    let with_nan =
        pixels(&all).into_iter().enumerate().map(|(at, x)| if at == 130 { f32::NAN } else { x.into() });
    for (name, bytes, words) in [
        (
            "images-idx3-ubyte.gz",
            "<!DOCTYPE html>\n<html>Not found</html>\n".into(),
            "is a web page, as a failed download leaves (it starts \"<!DOCTYPE html>\")",
        ),
        ("a.csv", pointer.into(), "a.csv is a Git LFS pointer"),
        ("a.txt", "Dear reader,\n".into(), "(it starts \"Dear reader,\")"),
        ("images-idx3-ubyte", idx(&[50, 8, 8], pixels(&all)), "it holds 60 images, and claims 50"),
        ("a.csv", blanks.into(), "a.csv has blank cells among its pixels, from line 1 on: write 0 in them"),
        ("a.npy", npy("<f4", &[60, 64], with_nan), "a.npy, image 3: NaN is not a pixel value"),
        ("a.npy", npy_images(&rows(64, 8, 3, 1)), "so it may be one picture"),
        ("a.npy", npy_header("|O", false, &[3]), "a.npy holds pickled objects"),
        ("a.npy", npy_header("|u1", false, &[3, 3072]), "a.npy has the shape [3, 3072]"),
        ("a.npy", npy_images(&all)[..999].into(), "a.npy is cut short"),
        ("a.xlsx", zip(&[file("[Content_Types].xml", "")]), "a.xlsx is a workbook"),
        ("a.gif", b"GIF89a\x01\0".into(), "a.gif is a picture, but neither PNG nor JPEG"),
    ] {
        assert_refused(read(&[(name, &bytes)]), words);
    }
    let images = file("x.npy", npy_images(&all));
    for (labels, words) in [
        (file("y.npy", npy_labels(&all[1..])), "x.npy has 60 images, but y.npy has 59 labels"),
        (file("y.npy", npy_header("|O", false, &[60])), "y.npy seems to hold labels"),
        (
            file("y.csv", csv(&all, |at, label, _| format!("{},{label}", 60 - at))),
            "y.csv is not in the order",
        ),
    ] {
        assert_refused(read_files(&[images.clone(), labels], json!({})), words);
    }
}

#[test]
fn images_that_are_taken_whole_keep_their_order_whatever_their_labels() {
    let all = rows(120, 6, 3, 1);
    let gap = csv(&all, |row, label, pixels| {
        format!("{},{pixels}", if row == 6 { "NA".into() } else { label.to_string() })
    });
    for files in [
        vec![file("a.csv", gap)],
        vec![file("x", idx_images(&all)), file("y", idx_labels(&all[1..]))],
        pngs(&all, |_| "set/".into())
            .into_iter()
            .enumerate()
            .map(|(at, (_, png))| file(&format!("set/{at}/a.png"), png))
            .collect(),
    ] {
        let importer = importer(&files, ImportOptions::default()).unwrap();
        assert!(importer.read().is_err());
        assert_eq!(importer.read_whole(Conversion::Own(None)).unwrap().pixels, pixels(&all));
    }
}
