//! PNG and JPEG files: their pixels, their folders, and what is wrong with some.

use std::collections::BTreeMap;

use image::{GrayImage, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use sdae_readers::{Conversion, ImportOptions, Importer};
use serde_json::json;

use crate::support::*;
use crate::writers::*;

fn shrunk(picture: Vec<u8>, side: usize) -> Vec<u8> {
    let importer = importer(&[file("a", picture)], ImportOptions { side: Some(side), ..Default::default() });
    importer.unwrap().read_whole(Conversion::Own(None)).unwrap().pixels
}

#[test]
fn a_picture_is_made_grey_padded_and_averaged() {
    let png = |image: RgbImage| encoded(image, ImageFormat::Png);
    let colours = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];
    let quarters = RgbImage::from_fn(90, 90, |x, y| Rgb(colours[(y / 45 * 2 + x / 45) as usize]));
    assert_eq!(shrunk(png(quarters.clone()), 2), [76, 150, 29, 255]);
    assert_eq!(shrunk(png(quarters), 3), [76, 113, 150, 53, 128, 203, 29, 142, 255]);
    let bar = RgbImage::from_fn(80, 40, |x, _| Rgb([if (20..40).contains(&x) { 0 } else { 200 }; 3]));
    assert_eq!(shrunk(png(bar), 4), [[200; 4], [200, 0, 200, 200], [200, 0, 200, 200], [200; 4]].concat());
    let deep = image::ImageBuffer::from_fn(2, 2, |x, y| Luma([257 * 80 * (x + 2 * y) as u16]));
    assert_eq!(shrunk(encoded(deep, ImageFormat::Png), 2), [0, 80, 160, 240]);
}

#[test]
fn a_thin_line_on_a_large_page_stays_ink_and_a_photograph_stays_as_it_is() {
    let page = |line| GrayImage::from_fn(600, 400, |_, y| Luma([if y == line { 0 } else { 255 }]));
    let files: Files =
        (1..9).map(|at| file(&format!("{at}.png"), encoded(page(40 * at), ImageFormat::Png))).collect();
    let found = read_files(&files, json!({})).unwrap().first.pixels;
    assert_eq!((found[0], found[..784].iter().max()), (0, Some(&255)));

    let glint =
        GrayImage::from_fn(200, 200, |x, y| Luma([if (x, y) == (9, 9) { 255 } else { 20 * (x / 50) as u8 }]));
    assert_eq!(shrunk(encoded(glint, ImageFormat::Png), 4), [0, 20, 40, 60].repeat(4));
}

#[test]
fn a_drawing_on_nothing_shows_whether_it_is_dark_or_white() {
    let drawn = |ink: u8| {
        // What is transparent has a colour too, which must not show.
        let pixel =
            |x, y| Rgba([[ink, ink, ink, 255], [ink, ink, ink, 51], [9, 200, 9, 0]][(x + y) as usize]);
        shrunk(encoded(RgbaImage::from_fn(2, 2, pixel), ImageFormat::Png), 2)
    };
    assert_eq!([drawn(0), drawn(255)], [[0, 204, 204, 255], [255, 51, 51, 0]]);
}

#[test]
fn a_photograph_is_turned_as_its_exif_says() {
    let lit_top_left = GrayImage::from_fn(32, 32, |x, y| Luma([if x < 16 && y < 16 { 255 } else { 0 }]));
    let jpeg = encoded(lit_top_left, ImageFormat::Jpeg);
    for (orientation, lit) in [(1, 0), (6, 1), (8, 2), (3, 3)] {
        let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let tagged = [&jpeg[..2], exif, &[orientation], &[0; 6], &jpeg[2..]].concat();
        assert_eq!(shrunk(tagged, 2).iter().position(|&pixel| pixel > 250), Some(lit));
    }
}

#[test]
fn pictures_keep_their_size_only_if_they_share_it() {
    let mut files = pngs(&rows(30, 8, 3, 1), |label| format!("{label}/"));
    let side = |files: &Files, given| read_files(files, given).unwrap().data.fingerprint;
    assert_eq!([json!({}), json!({"side": 12})].map(|given| side(&files, given).side), [8, 12]);
    files.extend(pngs(&rows(3, 9, 3, 1), |label| format!("{label}/odd")));
    let mixed = side(&files, json!({}));
    files.reverse();
    assert_eq!([side(&files, json!({})), side(&files, json!({"side": 28}))], [mixed; 2]);
    assert_refused(
        read_files(&files, json!({"side": 65})),
        "side must be a whole number from 2 to 64, not 65",
    );
}

#[test]
fn folders_name_the_classes_and_a_doubt_about_them_is_a_question() {
    let all = rows(30, 6, 3, 1);
    let under = |folders: [&str; 3]| pngs(&all, |label| folders[usize::from(label)].into());
    let classes = |files: &Files, given| read_files(files, given).unwrap().data.class_names;
    assert_eq!(
        classes(&under(["a/car/", "a/train/", "a/test tube/"]), json!({})),
        ["car", "test tube", "train"]
    );
    let nested = under(["greek/1/", "greek/2/", "latin/1/"]);
    assert_refused(read_files(&nested, json!({})), "greek/1 and latin/1 may be one class");
    assert_eq!(classes(&nested, json!({"label": "paths"})), ["greek/1", "greek/2", "latin/1"]);
    assert_eq!(classes(&nested, json!({"label": "names"})), ["1", "2"]);
    assert_eq!(classes(&under(["e\u{301}/", "\u{e9}/", "o/"]), json!({})), ["o", "\u{e9}"]);
    assert!(classes(&under([""; 3]), json!({})).is_empty());
    let some_loose = under(["a/cat/", "a/dog/", "a/"]);
    assert_refused(read_files(&some_loose, json!({})), "10 of the 30 files in a are in no class");
    assert_eq!(classes(&some_loose, json!({"label": "names"})), ["cat", "dog"]);
    assert!(classes(&some_loose, json!({"label": "none"})).is_empty());
    assert_eq!(read_files(&under(["a/", "b/", "c/"]), json!({})).unwrap().first.labels[..3], [0, 1, 2]);
}

#[test]
fn system_files_pass_in_silence_and_broken_pictures_are_named() {
    let all = rows(30, 6, 3, 1);
    let mut files = pngs(&all, |label| format!("set/{label}/"));
    let (png, jpeg) = (files[0].1.clone(), encoded(grey(&rows(1, 40, 3, 1)[0].1), ImageFormat::Jpeg));
    files.extend(
        ["set/.DS_Store", "set/0/Thumbs.db", "__MACOSX/set/0/._1.png"].map(|name| file(name, "junk")),
    );
    files.extend([
        file("set/0/.ipynb_checkpoints/1.png", png.clone()),
        file("set/0/cut.png", &png[..png.len() / 2]),
        file("set/1/cut.jpg", &jpeg[..jpeg.len() - 200]),
        file("set/2/empty.png", ""),
    ]);
    for files in [vec![file("set.zip", zip(&files))], files] {
        let found = read_files(&files, json!({})).unwrap();
        assert_eq!(found.data.fingerprint, own(&all).fingerprint);
        let left_out: Vec<_> = found.notes.iter().filter(|note| note.starts_with("Left out")).collect();
        let named = "Left out: 3 pictures that are broken, or not PNG or JPEG: set/0/cut.png, set/1/cut.jpg, set/2/empty.png.";
        assert_eq!(left_out, [named]);
    }
}

#[test]
fn what_claims_too_much_is_refused_by_its_header() {
    let mut jpeg = encoded(grey(&[0; 64]), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xea);
    let mut png = encoded(grey(&[0; 64]), ImageFormat::Png);
    png[16..24].copy_from_slice(&[0, 1, 0, 0, 0, 1, 0, 0]);
    let mut sum = flate2::Crc::new();
    sum.update(&png[12..29]);
    png[29..33].copy_from_slice(&sum.sum().to_be_bytes());
    for (name, bytes) in [("a.jpg", jpeg), ("a.png", png)] {
        assert_refused(
            read(&[(name, &bytes)]),
            &format!("{name} claims a size over the limit of 100 megapixels"),
        );
    }

    let mut bomb = zip(&[file("a.csv", [b'0'; 999])]);
    let directory = bomb.windows(4).position(|word| word == b"PK\x01\x02").unwrap();
    bomb[directory + 24..directory + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert_refused(read(&[("a.zip", &bomb)]), "a.zip would unpack to 3000 MB");

    let mut importer = Importer::default();
    importer.expect(std::iter::repeat_n("a.png", 100_001));
    assert!(!importer.wants("a.png"));
    assert_refused(importer.read(), "100001 pictures, over the limit of 100000");
}

#[test]
fn pictures_are_the_same_data_however_their_split_and_labels_are_given() {
    // Both splits have 0.png, 1.png and so on, with other labels.
    let splits = [("train", rows(30, 6, 3, 1)), ("test", rows(13, 6, 3, 2).split_off(1))];
    // Each picture's path, and the table and the line that list it.
    type Layout = fn(&str, usize, u8) -> (String, Option<(String, String)>);
    let layouts: [(Layout, &str); 6] = [
        (|split, n, label| (format!("{split}/{label}/{n}.png"), None), ""),
        (|split, n, label| (format!("{split}Images/{label}/{n}.png"), None), ""),
        (
            |split, n, label| {
                (format!("{split}/{n}.png"), Some((format!("{split}.csv"), format!("{n}.png,{label}"))))
            },
            "",
        ),
        (
            |split, n, label| {
                (format!("{split}/{n}.png"), Some((format!("{split}/metadata.csv"), format!("{n},{label}"))))
            },
            "",
        ),
        (
            |split, n, label| {
                (format!("{split}/{n}.png"), Some(("all.csv".into(), format!("./{split}/{n}.png,{label}"))))
            },
            "",
        ),
        (
            |split, n, label| {
                let name = format!("images/{}{n}.png", split.len());
                (name.clone(), Some(("all.csv".into(), format!("{name},{label},{split}"))))
            },
            ",split",
        ),
    ];
    let fingerprints = layouts.map(|(layout, more_columns)| {
        let (mut files, mut tables) = (Files::new(), BTreeMap::new());
        for (split, all) in &splits {
            for (n, (label, pixels)) in all.iter().enumerate() {
                let (path, listing) = layout(split, n, *label);
                files.push(file(&format!("set/{path}"), encoded(grey(pixels), ImageFormat::Png)));
                if let Some((table, line)) = listing {
                    *tables.entry(table).or_insert(format!("file,label{more_columns}\n")) += &(line + "\n");
                }
            }
        }
        files.extend(tables.into_iter().map(|(name, text)| file(&format!("set/{name}"), text)));
        files.push(file("set/sample_submission.csv", "file,label\n0.png,7\n1.png,7\n2.png,7\n"));
        let found = read_files(&files, json!({})).unwrap().data;
        assert_eq!(sorted(rows_of(&found.test)), sorted(splits[1].1.clone()));
        found.fingerprint
    });
    assert_eq!(fingerprints, [fingerprints[0]; 6]);
}

#[test]
fn labels_that_disagree_and_a_class_that_cannot_be_read_are_asked_about() {
    let all = rows(30, 6, 3, 1);
    let mut loose = pngs(&all, |_| "set/".into());
    let name = loose[0].0.clone();
    loose.extend(
        [0, 1].map(|label| file(&format!("set/{label}.csv"), format!("file,label\n{name},{label}\n"))),
    );
    assert_refused(read_files(&loose, json!({})), "is labelled both 0 in set/0.csv and 1 in set/1.csv");

    let mut files = pngs(&all, |label| format!("set/{label}/"));
    files.extend([1, 2].map(|n| file(&format!("set/3/{n}.gif"), "GIF89a\0\0")));
    assert_refused(read_files(&files, json!({})), "no picture in set/3 is PNG or JPEG");
    assert_noted(
        &read_files(&files, json!({"label": "names"})).unwrap(),
        "2 pictures that are neither PNG nor JPEG",
    );
}

#[test]
fn unevenly_lit_photographs_of_a_pen_become_white_on_black_beside_others_that_are() {
    let page = |line: u32| {
        let paper = |x: u32, y: u32| 170 + x / 12 + (x * 7 + y * 13 + x * y) % 5;
        GrayImage::from_fn(480, 360, |x, y| Luma([if y / 3 == line { 40 } else { paper(x, y) as u8 }]))
    };
    let chalk = |line: u32| GrayImage::from_fn(28, 28, |_, y| Luma([if y == line { 255 } else { 0 }]));
    for boards in [0, 3, 20] {
        let pictures = (2..12).map(|at| page(9 * at)).chain((0..boards).map(|at| chalk(3 + at)));
        let files: Files = pictures
            .enumerate()
            .map(|(n, image)| file(&format!("{n}.png"), encoded(image, ImageFormat::Png)))
            .collect();
        for (_, image) in rows_of(&read_files(&files, json!({})).unwrap().data.train) {
            let lit = image.iter().filter(|&&pixel| pixel > 100).count();
            assert!(
                (20..=60).contains(&lit) && image.iter().filter(|&&pixel| pixel == 0).count() > 700,
                "{boards}: {image:?}"
            );
        }
    }
}
