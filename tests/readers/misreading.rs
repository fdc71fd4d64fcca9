//! Files and options that could be taken for something else are read rightly, asked about or refused.

use sdae_readers::{ImportError, Imported};
use serde_json::{Value, json};

use crate::support::*;

fn one(text: &str, given: Value) -> Result<Imported, ImportError> {
    read_with(&[("a.csv", text.as_bytes())], options(given)?)
}

fn recoded(all: &[Row], code: impl Fn(u8) -> Vec<u8>) -> Vec<Row> {
    all.iter().map(|(label, image)| (*label, image.iter().flat_map(|&pixel| code(pixel)).collect())).collect()
}

#[test]
fn an_idx_file_is_scaled_as_its_csv_is() {
    let all = rows(60, 6, 3, 1);
    let bits = recoded(&all, |pixel| vec![u8::from(pixel > 0)]);
    assert_eq!(own(&bits).fingerprint, one(&label_first(&bits), json!({})).unwrap().data.fingerprint);
    assert!(own(&bits).train.image(0).contains(&255));

    let dark = recoded(&all, |pixel| vec![pixel / 16]);
    let files = [("x", &idx_images(&dark)[..]), ("y", &idx_labels(&dark))];
    assert_refused(read(&files), "set the option white to 15 or 255");
    let [idx, csv] = [
        read_with(&files, options(json!({"white": 16})).unwrap()),
        one(&label_first(&dark), json!({"white": 16})),
    ];
    assert_eq!(idx.unwrap().data.fingerprint, csv.unwrap().data.fingerprint);
}

#[test]
fn pixels_may_share_one_cell() {
    let all = rows(60, 6, 3, 1);
    let packed = |line: fn(usize, u8, String) -> String| {
        csv(&all, |index, label, pixels| line(index, label, pixels.replace(',', " ")))
    };
    let first = packed(|_, label, pixels| format!("{label},{pixels}"));
    let last = format!("pixels,emotion\n{}", packed(|_, label, pixels| format!("{pixels},{label}")));
    for (text, given) in [
        (first.clone(), json!({})),
        (format!("emotion,pixels\n{first}"), json!({})),
        (format!("emotion,pixels\n{first}"), json!({"label": "emotion"})),
        (last.clone(), json!({})),
        (
            packed(|_, label, pixels| format!("{label}; \t{} \r", pixels.replace(' ', "  ")))
                .replace('\t', ""),
            json!({}),
        ),
        (
            format!("id\tlabel\tx\n{}", packed(|id, label, pixels| format!("{id}\t{label}\t\"{pixels}\""))),
            json!({}),
        ),
    ] {
        let found = one(&text, given).unwrap_or_else(|error| panic!("{error} in {text:.99}"));
        assert_eq!(found.data.fingerprint, own(&all).fingerprint, "{text:.99}");
    }
    assert_refused(one(&last, json!({"label": "2"})), "has its pixels in one cell");
    assert_refused(one(&format!("{first}1,0 0 0\n"), json!({})), "line 61 has 4 cells");

    let unit = |pixels: String| {
        pixels.split(',').map(|x| format!(" {:.3}", x.parse::<f32>().unwrap() / 255.0)).collect::<String>()
    };
    let commas = csv(&all, |_, label, pixels| format!("{label}{}", unit(pixels).replace('.', ",")));
    assert_eq!(one(&commas, json!({})).unwrap().data.fingerprint, own(&all).fingerprint);
}

#[test]
fn a_header_of_numbers_is_not_an_image() {
    let all = rows(60, 6, 3, 1);
    let repeats = (0..37).map(|n| if n == 0 { "0".into() } else { format!("0.{n}") }).collect::<Vec<_>>();
    let found = one(&format!("{}\n{}", repeats.join(","), label_first(&all)), json!({})).unwrap();
    assert_eq!(found.data.fingerprint, own(&all).fingerprint);

    let small = rows(30, 3, 3, 1);
    let found = one(&format!("0,1,2,3,4,5,6,7,8,9\n{}", label_first(&small)), json!({})).unwrap();
    assert_eq!(found.data.fingerprint, own(&small).fingerprint);
}

#[test]
fn colour_rows_and_whole_pictures_are_asked_about() {
    let all = rows(60, 6, 3, 1);
    for code in [|x| vec![x, x, x, 255], |x| vec![0, 0, 0, x]] {
        let text = label_first(&recoded(&all, code));
        assert_refused(
            one(&text, json!({"label": "first"})),
            "RGBA image of 6 × 6, not a grey one of 12 × 12",
        );
        let answered = |rows| one(&text, json!({"label": "first", "rows": rows})).unwrap().data.fingerprint;
        assert_eq!((answered("rgba"), answered("grey").side), (own(&all).fingerprint, 12));
    }
    let picture = csv(&all[..36], |_, _, pixels| pixels);
    assert_refused(one(&picture, json!({})), "36 rows of 36 values, so it may be one picture");
    assert_eq!(one(&picture, json!({"rows": "grey"})).unwrap().data.fingerprint.side, 6);
}

#[test]
fn a_stray_value_is_refused_by_its_line_at_any_scale() {
    let all = rows(60, 6, 3, 1);
    for (divisor, stray, given) in
        [(1, 9999, json!({})), (255, 200, json!({})), (16, 255, json!({})), (16, 99, json!({"white": 16}))]
    {
        let text = label_first(&recoded(&all, |pixel| vec![pixel / divisor]));
        let error = one(&format!("{text}1,0,{stray}{}\n", ",0".repeat(34)), given).unwrap_err();
        assert!(matches!(error, ImportError::Refused(_)), "{error}");
        assert_refused(Err::<(), _>(error), &format!("line 61, column 3: {stray} is not a pixel"));
    }
    let deep = label_first(&all).replace(",255", ",4095");
    assert_refused(one(&deep, json!({})), "set the option white to 4095");
}

#[test]
fn a_missing_label_among_words_is_refused_by_its_line() {
    let all = rows(60, 6, 3, 1);
    let named = |names: [&str; 3], odd: &str| {
        csv(&all, |row, label, pixels| {
            format!("{},{pixels}", if row == 6 { odd } else { names[label as usize] })
        })
    };
    for gap in ["NA", "nan", "?", "None"] {
        assert_refused(
            one(&named(["ant", "bee", "cat"], gap), json!({})),
            "line 7: the label in column 1 is missing",
        );
    }
    assert_eq!(one(&named(["na", "ki", "?"], "na"), json!({})).unwrap().data.class_names, ["?", "ki", "na"]);
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let all = rows(60, 6, 3, 1);
    let bare = csv(&all, |_, _, pixels| pixels);
    for label in ["first", "last", "3", "kind"] {
        assert_refused(one(&bare, json!({"label": label})), "a.csv has no column beside its images");
    }
    assert_refused(one(&label_first(&rows(60, 5, 3, 1)), json!({"rows": "rgba"})), "25 values a row");
    assert_refused(one(&bare, json!({"test": "b.csv"})), "the option test is \"b.csv\"");
    let with = |files: &[(&str, &[u8])], given| read_with(files, options(given).unwrap());
    for given in [json!({"label": "first"}), json!({"rows": "rgba"})] {
        assert_refused(with(&[("x", &idx_images(&all))], given), "no file is a CSV");
    }
    let labelled = label_first(&rows(60, 6, 3, 2));
    let files = [("a", labelled.as_bytes()), ("b", bare.as_bytes())];
    assert_refused(with(&files, json!({"test": "b"})), "b has no labels to score");
}

#[test]
fn an_unknown_or_ill_typed_option_is_refused_by_name() {
    for (given, words) in [
        (json!({"lable": "first"}), "there is no option \"lable\""),
        (json!({"white": null}), "the option white must be a number"),
        (json!({"white": "much"}), "the option white must be a number above 0, not \"much\""),
        (json!({"label": 1}), "the option label must be text"),
        (json!({"transpose": "no"}), "the option transpose must be true or false"),
        (json!({"ink": "blue"}), "the option ink must be dark, light or keep"),
    ] {
        assert_refused(options(given), words);
    }
}
