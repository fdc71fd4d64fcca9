//! The rasteriser, the generated examples, and model files that hold only a part of a model.
#![cfg(not(target_arch = "wasm32"))]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdae::data::random::{Purpose, generator};
use sdae::data::{Dataset, Images};
use sdae::inspect::{self, Refusal, Scaling, read};
use sdae::kernels::Matrix;
use sdae::pen::{Corrections, Drawing, DrawingError, Generated, PEN_WIDTH, PenData, SIDE, Stroke};
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::store::Precision;
use sdae::train::{Run, Trained};

fn image(strokes: Vec<Stroke>) -> Option<Vec<f32>> {
    Some(Drawing::new(strokes).unwrap().image()?.into_iter().collect())
}

/// The column and row of each pixel that is at least half inked.
fn inked(image: &[f32]) -> impl Iterator<Item = [usize; 2]> {
    (0..image.len()).filter(|&pixel| image[pixel] >= 0.5).map(|pixel| [pixel % SIDE, pixel / SIDE])
}

fn extent(image: &[f32], axis: usize) -> usize {
    let along = || inked(image).map(|pixel| pixel[axis]);
    along().max().unwrap() - along().min().unwrap() + 1
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn size_and_position_change_nothing(
        strokes in prop::collection::vec(prop::collection::vec([0.0..1.0, 0.0..1.0], 2..8), 1..4),
        magnitude in -3.0..6.0,
        shift in [-1e4..1e4, -1e4..1e4],
    ) {
        let place = |point: &[f64; 2]| [0, 1].map(|axis| point[axis] * 10_f64.powf(magnitude) + shift[axis]);
        let moved = strokes.iter().map(|stroke| stroke.iter().map(place).collect()).collect();
        for (before, after) in image(strokes).unwrap().into_iter().zip(image(moved).unwrap()) {
            prop_assert!((before - after).abs() < 1e-3);
        }
    }
}

#[test]
fn a_thin_one_is_not_stretched() {
    let one = image(vec![vec![[100.0, 0.0], [101.0, 100.0], [100.0, 200.0]]]).unwrap();
    assert_eq!(extent(&one, 1), 20);
    assert!(extent(&one, 0) as f32 <= PEN_WIDTH + 1.0);
}

#[test]
fn the_centre_of_mass_is_in_the_middle() {
    // An L, whose mass lies far from the middle of its box.
    let ell = image(vec![vec![[0.0, 0.0], [0.0, 10.0], [7.0, 10.0]]]).unwrap();
    let mass: f32 = ell.iter().sum();
    for coordinate in [|pixel| pixel % SIDE, |pixel| pixel / SIDE] {
        let moment: f32 = ell.iter().enumerate().map(|(pixel, ink)| ink * coordinate(pixel) as f32).sum();
        assert!((moment / mass - 13.5).abs() < 0.05, "{}", moment / mass);
    }
}

#[test]
fn blanks_and_taps_make_no_image() {
    for strokes in [vec![], vec![vec![]], vec![vec![[3.0, 4.0]]], vec![vec![[3.0, 4.0]; 5]; 2]] {
        assert_eq!(image(strokes), None);
    }
}

#[test]
fn bad_coordinates_and_huge_drawings_are_refused() {
    for value in [f64::NAN, f64::INFINITY, -1e300] {
        let error = Drawing::new(vec![vec![], vec![[0.0, 0.0], [0.0, 0.0], [1.0, value]]]).unwrap_err();
        assert!(error.to_string().starts_with("stroke 2, point 3:"), "{error}");
    }
    assert_eq!(Drawing::new(vec![vec![[0.0; 2]; 50_001]]).unwrap_err(), DrawingError::Points(50_001));
    assert_eq!(Drawing::new(vec![vec![]; 1001]).unwrap_err(), DrawingError::Strokes(1001));
}

/// `count` generated digits and as many scribbles, each with its label.
fn generate(count: usize, epoch: usize) -> Vec<(Vec<f32>, Option<u8>)> {
    let pen = PenData { digits: count, scribbles: count };
    let generated = Generated { pen, corrections: Corrections::default() };
    let example = |index| {
        let mut image = vec![f32::NAN; SIDE * SIDE];
        generated.draw(index, &mut generator(1, Purpose::Pen, &[epoch, index]), &mut image);
        (image, generated.label(index))
    };
    (0..generated.count()).map(example).collect()
}

#[test]
fn generated_examples_are_inked_repeatable_and_fresh_in_each_epoch() {
    let (first, second) = (generate(2000, 0), generate(2000, 1));
    assert_eq!(first, generate(2000, 0));
    for ((image, label), (later, _)) in first.iter().zip(&second) {
        assert!(image.iter().all(|ink| (0.0..=1.0).contains(ink)));
        assert!(image.iter().sum::<f32>() > if label.is_some() { 20.0 } else { 2.0 });
        assert_ne!(image, later);
    }
    for digit in 0..10 {
        assert_eq!(first.iter().filter(|(_, label)| *label == Some(digit)).count(), 200);
    }
}

fn small_run() -> Run {
    let digits = &generate(40, 0)[..40];
    let images = Dataset::from(Images {
        side: SIDE,
        pixels: digits.iter().flat_map(|(image, _)| image).map(|ink| (255.0 * ink) as u8).collect(),
        labels: digits.iter().filter_map(|&(_, label)| label).collect(),
    });
    let recipe = r#"{
        "data": { "train": 40 }, "layers": [{ "units": 9 }, { "units": 5, "tied": false }],
        "pretrain": { "epochs": 1 }, "head": { "epochs": 1 }, "finetune": { "epochs": 1 }
    }"#;
    let plan = Plan::new(Recipe::parse(recipe).unwrap(), DataShape::MNIST).unwrap();
    let mut run = Run::new(plan, &images).unwrap();
    run.supply_test(&images);
    run
}

fn reopened(trained: &Trained) -> Trained {
    Trained::load(&trained.save(Precision::Float32)).unwrap()
}

#[test]
fn a_model_saved_at_any_stage_opens_and_reads_once_it_has_a_head() {
    let seven = Drawing::new(vec![vec![[0.0, 0.0], [6.0, 0.0], [2.0, 9.0]]]).unwrap().image().unwrap();
    let mut run = small_run();
    while run.advance() {
        let opened = reopened(&run.trained());
        assert_eq!(&opened.model, run.model());
        assert_eq!(read(&opened, seven.view()).is_some(), run.progress().stage >= 2);
    }
    assert_eq!(run.progress().stage, 3);
}

#[test]
fn a_file_may_hold_the_classifier_or_the_stack_alone() {
    let mut run = small_run();
    while run.advance() {}
    let whole = run.trained();
    let [classifier, stack] =
        [whole.classifier_alone(), whole.stack_alone()].map(|part| reopened(&part.unwrap()));
    assert_eq!((classifier.model.stack.len(), &classifier.model.network), (0, &whole.model.network));
    assert_eq!((&stack.model.stack, stack.model.network.len()), (&whole.model.stack, 0));
    assert!(classifier.stack_alone().is_none() && stack.classifier_alone().is_none());
}

#[test]
fn a_picture_that_cannot_be_made_is_refused() {
    let mut run = small_run();
    while run.advance() {}
    let (whole, digit) = (run.trained(), [9; SIDE * SIDE]);
    let reader = reopened(&whole.classifier_alone().unwrap());
    let refusal = |trained, erased, level| inspect::restore(trained, &digit, erased, level).err();
    assert_eq!(refusal(&whole, &digit, 0.5), None);
    assert_eq!(refusal(&reader, &digit, 0.5), Some(Refusal::NoStack));
    assert_eq!(refusal(&whole, &[], 0.5), Some(Refusal::Size { name: "erased", bytes: 0 }));
    assert_eq!(refusal(&whole, &digit, 2.0), Some(Refusal::Level { level: 2.0, most: 1.0 }));

    let spiral = (0..50_000).map(f64::from).map(|t| [t * t.cos(), t * t.sin()]).collect();
    assert!(read(&reader, Drawing::new(vec![spiral]).unwrap().image().unwrap().view()).is_some());
}

#[test]
fn a_picture_of_nothing_is_empty() {
    let mut run = small_run();
    while run.advance() {}
    let (model, [none, _]) = (run.model(), run.samples(0, None));
    let counts = [
        inspect::restorations(model, 2, none.view(), none.view()).restored.count,
        inspect::filters(&model.layers(), 0, Scaling::MinMax).tiles.count,
        inspect::mistakes(&run, 0).unwrap().tiles.count,
        inspect::code_map(&run, 0).unwrap().codes.len(),
        inspect::decoded(model, Matrix::zeros((0, 5))).count,
        inspect::field(model, none.view()).nrows(),
        inspect::surface(&run.trained(), none.view()).unwrap().nrows(),
    ];
    assert_eq!(counts, [0; 7]);
}
