//! CSV files as people and programs save them.

use sdae_readers::{ImportError, ImportOptions, Imported};

use crate::support::*;

fn one(text: &str) -> Result<Imported, ImportError> {
    read(&[("a.csv", text.as_bytes())])
}

fn with_label(text: &str, label: &str) -> Result<Imported, ImportError> {
    read_with(
        &[("a.csv", text.as_bytes())],
        ImportOptions { label: Some(label.into()), ..Default::default() },
    )
}

fn header(prefix: &str) -> String {
    (0..25).map(|pixel| format!("{prefix}{pixel}")).collect::<Vec<_>>().join(",")
}

#[test]
fn every_dressing_gives_the_data_set_of_the_idx_files() {
    let all = rows(120, 5, 3, 1);
    let (plain, names) = (label_first(&all), header("pixel"));
    let last = csv(&all, |_, label, pixels| format!("{pixels},{label}"));
    let indexed = csv(&all, |index, label, pixels| format!("{index},{label},{pixels}"));
    let scaled = |show: fn(f64) -> String| {
        let show =
            |pixels: String| pixels.split(',').map(|cell| show(cell.parse().unwrap())).collect::<Vec<_>>();
        csv(&all, |_, label, pixels| format!("{label},{}", show(pixels).join(",")))
    };
    let unit = scaled(|value| format!("{:.4}", value / 255.0));
    let headed = format!("label,{names}\n{plain}");
    for (name, text) in [
        ("plain", plain.clone()),
        ("label last", last.clone()),
        ("sorted", label_first(&sorted(all.clone()))),
        ("headed", headed.clone()),
        ("headed, label last", format!("{names},Class\n{last}")),
        ("numbered header", format!("{},25\n{last}", header(""))),
        (
            "columns reversed",
            headed.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect(),
        ),
        ("index", indexed.clone()),
        (
            "index, label last",
            csv(&all, |index, label, pixels| format!("{},{pixels},{label}", index * 7 % 120)),
        ),
        ("pandas", format!(",label,{}\n{indexed}", header(""))),
        ("R", format!("label,{names}\n{indexed}")),
        ("file names", csv(&all, |index, label, pixels| format!("{label},{pixels},{index}.png"))),
        ("0 to 1", unit.clone()),
        ("numpy", scaled(|value| format!("{value:.18e}")).replace(',', " ")),
        ("decimal commas", unit.replace(',', ";").replace('.', ",")),
        ("tabs", headed.replace(',', "\t")),
        ("spaced", headed.replace(',', ", ")),
        ("Excel", format!("\u{feff}sep=;\r\n{};;;\r\n", headed.replace(',', ";").replace('\n', ";\r\n"))),
        ("BOM", format!("\u{feff}{plain}")),
        ("CR", plain.replace('\n', "\r")),
        ("blank lines", format!("\n{}", headed.replace('\n', "\n \n"))),
        ("title", format!("My shapes, 2024, a, b, c\n\n{headed}")),
        ("title, no header", format!("Shapes{}\n{plain}", ",".repeat(25))),
        ("quoted", format!("\"{}\"", headed.trim().replace(',', "\",\"").replace('\n', "\"\n\""))),
    ] {
        for bytes in [gzip(text.as_bytes()), text.into_bytes()] {
            let found = read(&[("a", &bytes)]).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(found.data.fingerprint, own(&all).fingerprint, "{name}: {:?}", found.notes);
        }
    }
}

#[test]
fn labels_may_be_absent_or_text() {
    let all = rows(120, 5, 3, 1);
    let bare = read(&[("x", &idx_images(&all))]).unwrap().data;
    assert!(bare.class_names.is_empty());
    for found in [
        one(&csv(&all, |_, _, pixels| pixels)),
        one(&csv(&all, |index, _, pixels| format!("{index},{pixels}"))),
        with_label(&label_first(&all), "none"),
    ] {
        assert_eq!(found.unwrap().data.fingerprint, bare.fingerprint);
    }
    let names = ["\"T-shirt, top\"", "=1+1", "<img onerror=é>"];
    let data =
        one(&csv(&all, |_, label, pixels| format!("{pixels},{}", names[label as usize]))).unwrap().data;
    assert_eq!(data.class_names, ["<img onerror=é>", "=1+1", "T-shirt, top"]);
    assert!(rows_of(&data.train).into_iter().all(|(class, image)| all.contains(&(2 - class, image))));
}

#[test]
fn a_doubt_is_a_question_that_its_option_settles() {
    let mut all = rows(120, 5, 3, 1);
    (0..120).for_each(|index| all[index].1[24] = index as u8 % 4);
    assert_refused(
        one(&label_first(&all)),
        "column 1 or column 26, which start \"0, 1, 2, 0, 1\" and \"0, 1, 2, 3, 0\": set the option label to first or last or none",
    );
    for label in ["first", "1"] {
        assert_eq!(with_label(&label_first(&all), label).unwrap().data.fingerprint, own(&all).fingerprint);
    }
    assert_eq!(with_label(&label_first(&all), "last").unwrap().data.class_names.len(), 4);
    assert_refused(with_label(&label_first(&all), "kind"), "has no column \"kind\"");

    let dark: Vec<Row> =
        rows(120, 5, 3, 1).iter().map(|row| (row.0, row.1.iter().map(|x| x / 17).collect())).collect();
    assert_refused(one(&label_first(&dark)), "set the option white to 15 or 255");
    let options = ImportOptions { white: Some(15.0), ..Default::default() };
    let pixels = read_with(&[("a", label_first(&dark).as_bytes())], options).unwrap().first.pixels;
    assert_eq!(pixels[..25], dark[0].1.iter().map(|x| x * 17).collect::<Vec<_>>());
}

#[test]
fn a_test_file_is_used_if_it_has_labels() {
    let (train, test) = (rows(60, 5, 3, 1), rows(60, 5, 3, 2));
    let both =
        |text: String| read(&[("test.csv", text.as_bytes()), ("train.csv", label_first(&train).as_bytes())]);
    assert_eq!(sorted(rows_of(&both(label_first(&test)).unwrap().data.test)), sorted(test.clone()));
    let kaggle = both(csv(&test, |_, _, pixels| pixels)).unwrap();
    assert_eq!(kaggle.data.fingerprint, own(&train).fingerprint);
    assert!(kaggle.notes.iter().any(|note| note.contains("test.csv has no labels")));
}

#[test]
fn a_test_file_is_named_by_a_whole_word_and_has_no_class_of_its_own() {
    let [large, small] = [60, 20].map(|count| label_first(&rows(count, 5, 3, count as u64)));
    let pair = |names: [&str; 2]| read(&[(names[0], large.as_bytes()), (names[1], small.as_bytes())]);
    assert_eq!(pair(["latest.csv", "older.csv"]).unwrap().data.train.len(), 60);
    assert_eq!(pair(["myTest.csv", "older.csv"]).unwrap().data.train.len(), 20);
    let other = csv(&rows(20, 5, 3, 1), |_, label, pixels| format!("{},{pixels}", label + 10));
    let files = [("train.csv", large.as_bytes()), ("test.csv", other.as_bytes())];
    assert_refused(read(&files), "the class 10, which no training image has");
}

#[test]
fn a_bad_row_is_refused_by_its_line() {
    let all = rows(60, 5, 3, 1);
    let zeros = ",0".repeat(23);
    for (line, words) in [
        (format!("1,0{zeros}"), "line 9 has 25 cells, but line 2 has 26"),
        (format!("1,0,0,0{zeros}"), "line 9 has 27 cells"),
        (format!("1,0,NaN{zeros}"), "line 9, column 3: \"NaN\" is not a pixel"),
        (format!("1,0,{zeros}"), "line 9, column 3: \"\" is not a pixel"),
        (format!("1,0,-3{zeros}"), "line 9, column 3: \"-3\""),
        (format!("1,0{zeros},oops"), "line 9, column 26: \"oops\""),
        (format!("1,0,300{zeros}"), "line 9, column 3: 300 is not a pixel"),
        (format!("#REF!,0,0{zeros}"), "line 9: the label in column 1 is \"#REF!\""),
        (format!("NA,0,0{zeros}"), "line 9: the label in column 1 is missing"),
        (format!(",0,0{zeros}"), "line 9: the label in column 1 is missing"),
    ] {
        let text = format!("Title\n{}{line}\n{}", label_first(&all[..7]), label_first(&all[7..]));
        assert_refused(one(&text), words);
        assert_refused(one(&text.replace('\n', "\r\n")), words);
    }
    assert_refused(one(&csv(&all, |_, _, pixels| format!("{pixels},{pixels},{pixels}"))), "75 cells");
}

#[test]
fn a_misspelt_class_is_pointed_out() {
    let name = |row: usize| match row {
        7 => "sea  lion.",
        8 | 10 => "Cat",
        9 => "sea\u{a0}lion",
        _ => ["cat", "sea lion"][row % 2],
    };
    let found = one(&csv(&rows(60, 5, 2, 1), |row, _, pixels| format!("{},{pixels}", name(row)))).unwrap();
    assert!(found.notes.last().unwrap().ends_with("case: Cat, cat, sea lion.."), "{:?}", found.notes);
}
