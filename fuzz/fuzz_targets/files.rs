//! Data files of any format. The first byte picks the options, and each `~` starts another file.
#![no_main]

use sdae::data::{OwnData, read_idx};
use sdae_readers::{ImportOptions, Importer, InkOption, RowsOption};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, rest)) = input.split_first() else { return };
    let files: Vec<&[u8]> = rest.splitn(4, |&byte| byte == b'~').collect();
    _ = read_idx(files[0], files[files.len() - 1]);

    let labels = ["first", "last", "none", "2", "kind"];
    let options = ImportOptions {
        label: labels.get(usize::from(choice & 7)).map(|&label| label.into()),
        white: (choice & 8 != 0).then_some(16.0),
        test: (choice & 16 != 0).then(|| "none".into()),
        transpose: choice & 32 != 0,
        ink: (choice & 64 != 0).then_some(InkOption::Dark),
        rows: (choice & 128 != 0).then_some(RowsOption::Rgba),
        ..ImportOptions::default()
    };
    let mut importer = Importer::new(options, None).unwrap();
    for (name, file) in ["a-x", "a-y", "t10k-x", "t10k-y"].into_iter().zip(files) {
        importer.add(name, file);
    }
    _ = importer.read_as_first_release();
    if let Ok(imported) = importer.read() {
        let OwnData { fingerprint, class_names, train, test, .. } = &imported.data;
        assert!((0..test.len()).all(|a| (0..train.len()).all(|b| test.image(a) != train.image(b))));
        assert!(
            train.labels().chain(test.labels()).all(|label| usize::from(label) < class_names.len().max(1))
        );
        assert!(OwnData::from_bytes(*fingerprint, class_names.clone(), &imported.data.to_bytes()).is_some());
    }
});
