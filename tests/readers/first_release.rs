//! Files that are read differently now still give the data that release 0.1.0's runs name.

use sdae::data::Fingerprint;
use sdae_readers::{ImportOptions, InkOption};

use crate::support::*;

/// The fingerprints are those that its command line printed for these files.
#[test]
fn its_fingerprints_are_given_when_they_are_wanted() {
    let all = rows(60, 6, 3, 1);
    let recoded = |code: fn(u8) -> Vec<u8>| -> Vec<Row> {
        all.iter().map(|(label, image)| (*label, image.iter().flat_map(|&x| code(x)).collect())).collect()
    };
    let table = |name, rows: &[Row]| (name, label_first(rows).into_bytes());
    let text = |text: String| vec![("a.csv", text.into_bytes())];
    let repeats: String = (1..37).map(|n| format!(",0.{n}")).collect();
    let word = |row: usize| if row == 6 { "NA" } else { ["ant", "bee", "cat"][row % 3] };
    let bits = label_first(&recoded(|x| vec![x / 200]));
    for (fingerprint, files) in [
        ("6x6-3-60-60f58ba75e4b7452", vec![table("train.csv", &all), table("test.csv", &all[..15])]),
        ("6x6-3-96-eb13d42a931fc8fd", vec![table("train.csv", &all), table("train2.csv", &all)]),
        ("6x6-3-78-a8265967dfd434d1", vec![table("a.csv", &[(); 3].map(|()| rows(33, 6, 3, 1)).concat())]),
        ("6x6-3-48-ae9e5516741ebe7c", vec![table("a.csv", &recoded(|x| vec![255 - x / 255 * 255]))]),
        ("6x6-0-48-a1eda020e668605b", vec![("x", idx_images(&recoded(|x| vec![x / 200])))]),
        (
            "12x12-3-48-163ec3c17a2cfd5f",
            text(
                format!("label,{}\n", (0..144).map(|n| format!("p{n}")).collect::<Vec<_>>().join(","))
                    + &label_first(&recoded(|x| vec![x, x, x, 255])),
            ),
        ),
        ("6x6-0-29-db787ce1b3944502", text(csv(&all[..36], |_, _, pixels| pixels))),
        (
            "6x6-0-48-54f1f0ba2a19301e",
            text(csv(&all, |_, label, pixels| format!("{label},{}", pixels.replace(',', " ")))),
        ),
        ("6x6-3-49-b25eb374d116b424", text(format!("0{repeats}\n{}", label_first(&all)))),
        ("6x6-4-48-33fb07bf8f9ac773", text(csv(&all, |row, _, pixels| format!("{},{pixels}", word(row))))),
        ("6x6-3-49-8b20b7a441f06ae6", text(format!("{bits}1,0,200{}\n", ",0".repeat(34)))),
    ] {
        let inverting = importer(&files, ImportOptions { ink: Some(InkOption::Dark), ..Default::default() });
        let importer = importer(&files, ImportOptions::default()).unwrap();
        let wanted = Fingerprint::try_from(fingerprint.to_owned()).unwrap();
        let found = importer.read_for(wanted).unwrap();
        assert_eq!(found.data.fingerprint, wanted);
        assert_noted(&found, "as release 0.1.0 read them");

        let today = importer.read().map(|found| found.data.fingerprint);
        let other = importer.read_for(Fingerprint { hash: 0, ..wanted });
        assert_eq!(other.map(|found| found.data.fingerprint), today);
        assert!(inverting.unwrap().read_as_first_release().is_none());
    }
}
