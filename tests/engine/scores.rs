//! What a score is of, and what it stands beside.

use ndarray::Axis;
use sdae::data::{Dataset, Examples, Images, Split};
use sdae::inspect;
use sdae::train::{Run, State};
use serde_json::json;

use crate::support::*;
use crate::test;

/// Three in four are of class 2, and the pixels say nothing of which.
fn unlearnable(count: usize, seed: u64) -> Dataset {
    let source = images(count, 6, seed);
    let pixels = (0..count).flat_map(|n| source.image(n).to_vec()).collect();
    let labels = (0..count).map(|n| if n < 3 * count / 4 { 2 } else { (n % 2) as u8 }).collect();
    Images { side: 6, pixels, labels }.into()
}

#[test]
fn a_classifier_stands_beside_the_commonest_class() {
    let (recipe, images) = (json!({ "finetune": { "rate": 0.5 } }), unlearnable(400, 1));
    let mut run = Run::new(plan(&recipe, &images), &images).unwrap();
    run.supply_test(&unlearnable(200, 2));
    let trivial = |run| finished(run).progress().result.unwrap().test.unwrap().trivial.unwrap();
    let (guessing, learning) = (trivial(run), trivial(start(&recipe)));
    assert_eq!((guessing.error, guessing.is_beaten, learning.is_beaten), (0.25, false, true));
}

#[test]
fn an_autoencoder_stands_beside_the_mean_training_image() {
    let [train, test] = [training_images(), test_images()].map(|images| {
        widen(Split::new(&Examples::Pixels { images, divisor: 255.0 }, 0..600).first(600).view())
    });
    let expected = (&test - &train.mean_axis(Axis(0)).unwrap()).pow2().sum() / 50.0;
    for (rate, is_beaten) in [(1e-6, false), (0.5, true)] {
        let run = finished(start(&json!({ "layers": [{ "units": 20 }], "pretrain": { "rate": rate } })));
        let trivial = run.progress().result.unwrap().test.unwrap().trivial.unwrap();
        assert_near(trivial.error, expected, 1e-5, "the mean image's error");
        assert_eq!(trivial.is_beaten, is_beaten);
    }
}

#[test]
fn pictures_are_of_the_test_images_and_give_the_test_error() {
    let run = finished(start(&json!({ "layers": [{ "units": 20 }], "pretrain": {} })));
    let [clean, fed] = run.samples(50, None);
    let shown = inspect::restorations(run.model(), 1, clean.view(), fed.view());
    assert_eq!(&shown.clean.pixels[..36], test_images().image(0));
    assert_near(
        shown.error.into(),
        run.progress().result.unwrap().test.unwrap().error,
        1e-5,
        "the strip's error",
    );
}

#[test]
fn a_result_is_current_only_until_the_next_update() {
    let mut run = start(&json!({ "finetune": { "epochs": 2 }, "measure": { "times": 2 } }));
    (0..30).for_each(|_| run.step());
    settle(&mut run);
    assert!(run.progress().is_result_current);
    run.step();
    assert!(run.progress().result.is_some() && !run.progress().is_result_current);
    assert!(finished(run).progress().is_result_current);
}

#[test]
fn a_diverged_run_keeps_weights_from_before_its_loss_rose() {
    let layer = json!({ "units": 9, "activation": "linear", "decoder": "linear" });
    let mut trained = 0;
    // From tiny weights the loss first falls. The steps become too large only as the weights grow.
    for rate in [0.1, 0.2, 0.3, 0.5, 5.0] {
        let pretrain = json!({ "epochs": 15, "rate": rate, "batch": 5 });
        let mut run = start(&json!({ "layers": [layer], "init": { "scale": 1e-9 }, "pretrain": pretrain }));
        let [x, _] = run.samples(50, None);
        let error = |run: &Run| inspect::restorations(run.model(), 1, x.view(), x.view()).error;
        let at_first = error(&run);
        while run.advance() {}
        if run.state() == State::Failed {
            let has_trained = run.progress().failure.unwrap().contains("where the loss was lowest");
            assert!(
                if has_trained { error(&run) < at_first } else { error(&run) == at_first },
                "at rate {rate}"
            );
            trained += usize::from(has_trained);
        }
    }
    assert!(trained > 0);
}

#[test]
fn each_measure_on_validation_images_is_what_it_would_be_if_they_were_the_test_set() {
    let recipe = json!({
        "data": { "train": 500, "validation": 100 },
        "layers": [{ "units": 5, "activation": "linear", "tied": false }],
        "finetune": { "epochs": 2, "optimizer": "adam", "variational": {} },
        "measure": { "times": 2, "probe": 100, "corruption": { "level": 0.3 } },
    });
    let all = training_images();
    let (pixels, labels) = ((500..600).flat_map(|n| all.image(n).to_vec()), all.labels().skip(500));
    let mut twin = start_without_test(&recipe);
    twin.supply_test(&Images { side: 6, pixels: pixels.collect(), labels: labels.collect() }.into());
    let [found, expected] = [start(&recipe), twin].map(|run| finished(run).progress().result.unwrap());
    for (on_validation, on_test, if_tested) in [
        (found.validation_corrupted, found.corrupted, expected.corrupted),
        (found.validation_probe, found.probe, expected.probe),
        (found.validation_pixel_probe, found.pixel_probe, expected.pixel_probe),
        (found.validation_negative_elbo, found.negative_elbo, expected.negative_elbo),
    ] {
        assert_eq!(on_validation.unwrap(), if_tested.unwrap());
        assert_ne!(on_validation, on_test);
    }
}
