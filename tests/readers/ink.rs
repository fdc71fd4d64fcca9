//! Ink on paper becomes MNIST's form, and nothing else is touched.

use rand::{RngExt, SeedableRng};
use sdae::data::random::Generator;
use sdae::data::{Ink, read_idx};
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::store::Precision;
use sdae::train::Trained;
use sdae_readers::{ImportOptions, Imported, InkOption};

use crate::fitting::start;
use crate::support::*;

fn digits() -> Vec<Row> {
    let [images, labels] =
        ["images", "labels"].map(|kind| std::fs::read(format!("www/data/test-{kind}.idx.gz")).unwrap());
    let all = read_idx(&images, &labels).unwrap();
    all.labels.into_iter().zip(all.pixels.chunks(784).map(Vec::from)).take(200).collect()
}

/// Each pixel from its image's number, its ink, and noise from -1 to 1.
fn redrawn(draw: impl Fn(usize, f32, f32) -> f32) -> Vec<Row> {
    let (mut all, mut random) = (digits(), Generator::seed_from_u64(1));
    for (index, (_, image)) in all.iter_mut().enumerate() {
        for pixel in image {
            let noise = (0..3).map(|_| random.random_range(-1.0..1.0)).sum::<f32>() / 3.0;
            *pixel = draw(index, f32::from(*pixel), noise).round() as u8;
        }
    }
    all
}

fn with_ink(rows: &[Row], ink: Option<InkOption>) -> Imported {
    let options = ImportOptions { ink, ..Default::default() };
    read_with(&[("x", &idx_images(rows)), ("y", &idx_labels(rows))], options).unwrap()
}

#[test]
fn inverted_digits_give_the_very_same_data() {
    let found = with_ink(&redrawn(|_, ink, _| 255.0 - ink), None);
    assert_eq!(found.data.fingerprint, own(&digits()).fingerprint);
    assert_noted(&found, "dark ink on white");
}

#[test]
fn ink_on_any_plain_paper_comes_out_like_the_digits() {
    let light = |index: usize| 0.5 + (index % 11) as f32 / 20.0;
    for (name, all) in [
        ("dark-200", redrawn(|_, ink, noise| 200.0 - ink / 2.0 + 6.0 * noise)),
        ("dark-180", redrawn(|_, ink, noise| 180.0 - ink * 0.6 + 30.0 * noise)),
        ("dark-25", redrawn(|_, ink, noise| 254.0 - ink + 15.0 * noise)),
        ("dark-255-0-64", redrawn(|_, ink, _| 255.0 - ink / 4.0)),
        ("dark-varied", redrawn(|index, ink, noise| light(index) * (250.0 - ink * 0.8) + 5.0 * noise)),
        ("light-100", redrawn(|_, ink, _| 100.0 + ink / 2.0)),
    ] {
        let found = with_ink(&all, None);
        let ink = found.data.ink.expect(name);
        assert!(ink.to_string().starts_with(name), "{ink} for {name}");
        let pairs = || found.first.pixels.iter().zip(digits().into_iter().flat_map(|row| row.1));
        let specks = pairs().filter(|&(&made, clean)| clean == 0 && made > 0).count();
        let (inked, error) = pairs()
            .filter(|pair| pair.1 > 0)
            .fold((0, 0), |(count, sum), (made, clean)| (count + 1, sum + usize::from(made.abs_diff(clean))));
        assert!(specks <= 50 && error / inked <= 30, "{name}: {specks} specks, off by {}", error / inked);

        let mut first = all[0].1.clone();
        Ink::try_from(ink.to_string()).unwrap().convert(&mut first);
        assert_eq!(first, found.first.pixels[..784], "{name}");
    }
}

#[test]
fn black_backgrounds_and_dense_images_are_not_touched() {
    let mut photos = digits();
    for (index, (_, image)) in photos.iter_mut().enumerate() {
        let wave =
            |at: usize| ((at % 28 + index) as f32 / 5.0).sin() * ((at / 28 + 3 * index) as f32 / 7.0).cos();
        *image = (0..784).map(|at| (140.0 + 90.0 * wave(at)) as u8).collect();
    }
    for (name, all) in [
        ("digits", digits()),
        ("on dark noise", redrawn(|_, ink, noise| ink.max(15.0 + 10.0 * noise))),
        ("on noise", redrawn(|_, ink, noise| ink.max(125.0 + 110.0 * noise))),
        ("faint noise", redrawn(|_, _, noise| 145.0 + 5.0 * noise)),
        ("both shades", redrawn(|index, ink, _| 128.0 + [0.4, -0.4][index % 2] * ink)),
        ("photos", photos),
    ] {
        let found = with_ink(&all, None);
        assert!(found.data.ink.is_none() && found.first.pixels[..784] == all[0].1, "{name}");
    }
}

#[test]
fn of_files_in_both_forms_only_the_inverted_are_converted() {
    let (clean, inverted) = (digits(), redrawn(|_, ink, _| 255.0 - ink));
    let pair = |train: &[Row], test: &[Row]| {
        read(&[("train", &idx_images(&train[..150])), ("test", &idx_images(&test[150..]))]).unwrap().data
    };
    for (data, is_trained_on) in [(pair(&clean, &inverted), false), (pair(&inverted, &clean), true)] {
        assert_eq!((data.fingerprint, data.ink.is_some()), (pair(&clean, &clean).fingerprint, is_trained_on));
    }
}

#[test]
fn the_option_overrules_the_guess() {
    let inverted = redrawn(|_, ink, _| 255.0 - ink);
    for ink in [InkOption::Keep, InkOption::Light] {
        assert_eq!(with_ink(&inverted, Some(ink)).first.pixels[..784], inverted[0].1);
    }
    assert_eq!(with_ink(&digits(), Some(InkOption::Dark)).first.pixels[..784], inverted[0].1);
    let dim = redrawn(|_, ink, _| ink.max(15.0));
    assert_eq!(with_ink(&dim, Some(InkOption::Light)).first.pixels[0], 0);
}

#[test]
fn the_conversion_travels_with_the_model() {
    let data = own(&redrawn(|_, ink, _| 200.0 - ink / 2.0));
    let file = start(r#"{"head":{}}"#, &data).unwrap().trained().save(Precision::Float32);
    assert_eq!(Trained::load(&file).unwrap().plan.recipe.data.ink.unwrap().to_string(), "dark-200-0-127");
    let plan = |json| Plan::new(Recipe::parse(json)?, DataShape::MNIST);
    assert_refused(
        plan(r#"{"data":{"ink":"dark-200-0-127"},"head":{}}"#),
        "data.ink: is for data of your own",
    );
    assert_refused(plan(r#"{"data":{"ink":"grey-200-0-127"},"head":{}}"#), "data.ink: does not describe");
}
