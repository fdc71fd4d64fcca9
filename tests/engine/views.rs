//! What is shown of codes, holes, odd ones out and distances, against the naive network and against closed forms.

use ndarray::{Axis, array, s};
use sdae::data::{Corruption, Noise};
use sdae::inspect::{self, FlowOptions, Refusal, Scaling, Yardstick};
use sdae::kernels::Matrix;
use sdae::model::Activation;
use sdae::model::statistics::{Components, frechet_distance, share_inside};
use sdae::train::{Part, Run};
use serde_json::{Value, json};

use crate::naive::{self, Units, trained_parameters};
use crate::support::*;
use crate::test;

const LAYERS: [Units; 4] = [
    Units(Activation::Tanh, None),
    Units(Activation::Linear, None),
    Units(Activation::Tanh, None),
    Units(Activation::Sigmoid, None),
];

fn deep(mut recipe: Value) -> Run {
    recipe["layers"] = json!([{ "units": 12, "activation": "tanh" }, { "units": 4, "activation": "linear" }]);
    finished(start(&recipe))
}

fn autoencoder() -> Run {
    deep(json!({ "finetune": { "task": "reconstruct", "epochs": 3, "optimizer": "adam", "rate": 0.01 } }))
}

/// The output of the `layers` of an unrolled run.
fn through(run: &Run, layers: std::ops::Range<usize>, x: &Table) -> Table {
    naive::output(&LAYERS[layers.clone()], &trained_parameters(run.model())[2 * layers.start..], x)
}

fn tested(run: &Run) -> Table {
    widen(run.shown_examples().first(usize::MAX).view())
}

fn image(index: usize) -> Vec<u8> {
    test_images().image(index).to_vec()
}

fn ranked(values: impl IntoIterator<Item = f64>) -> Vec<usize> {
    let mut all: Vec<(f64, usize)> = values.into_iter().zip(0..).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, index)| index).collect()
}

#[test]
fn codes_are_interpolated_and_searched() {
    let run = autoencoder();
    let (trained, x) = (run.trained(), tested(&run));
    let codes = through(&run, 0..2, &x);
    let found =
        inspect::encode(&trained, trained.inputs(&[image(0), image(1)].concat()).unwrap().view()).unwrap();
    assert_close(&widen(found.view()), &codes.slice(s![..2, ..]).to_owned(), 1e-5, "the codes");

    let between = array![[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]].dot(&codes.slice(s![..2, ..]));
    assert_tiles(
        &inspect::interpolate(&trained, [&image(0), &image(1)], 3).unwrap(),
        &through(&run, 2..4, &between),
    );

    let nearest = ranked((&codes - &codes.row(7)).pow2().sum_axis(Axis(1)));
    assert_tiles(&inspect::nearest(&run, &image(7), 5).unwrap().tiles, &x.select(Axis(0), &nearest[..5]));

    let hidden = through(&run, 0..1, &x);
    let best = [9, 2].map(|unit| ranked(-&hidden.column(unit))[..3].to_vec()).concat();
    assert_tiles(&inspect::favourites(&run, 1, &[9, 2], 3).unwrap(), &x.select(Axis(0), &best));
    assert_eq!(inspect::favourites(&run, 2, &[4], 3).unwrap_err(), Refusal::NoUnit { unit: 4, depth: 2 });
}

#[test]
fn a_hole_is_scored_inside_itself_and_an_image_flows_through_every_layer() {
    let run = autoencoder();
    let (x, erased): (_, Vec<u8>) =
        (tested(&run), (0..36).map(|pixel| 9 * u8::from(pixel / 6 == 2)).collect());
    let mut damaged = x.clone();
    damaged.slice_mut(s![.., 12..18]).fill(0.0);
    let r = through(&run, 0..4, &damaged);
    let inside = |answer: &Table| (&x - answer).slice(s![.., 12..18]).pow2().sum_axis(Axis(1));
    let mean = widen(run.training_examples().mean().insert_axis(Axis(0)));
    let score = inspect::hole_error(&run, &erased).unwrap().score;
    assert_near(score.error, inside(&r).mean().unwrap(), 1e-5, "the hole");
    assert_near(score.trivial.unwrap().error, inside(&mean).mean().unwrap(), 1e-5, "the mean image");

    let options = FlowOptions { erased: Some(erased), ..FlowOptions::default() };
    let flow = inspect::flow(&run.trained(), &image(0), &options, None).unwrap();
    let first = |table: &Table| table.slice(s![..1, ..]).to_owned();
    assert_tiles(&flow.corrupted, &first(&damaged));
    assert_tiles(&flow.restored.unwrap(), &first(&r));
    assert_near(flow.hole_error.unwrap().into(), inside(&r)[0], 1e-5, "its hole");
    assert_eq!(
        (flow.layers.iter().map(|layer| layer.units).collect::<Vec<_>>(), flow.code),
        (vec![12, 4, 12], 1)
    );
    for (&shown, a) in flow.layers[2].values.iter().zip(through(&run, 0..3, &first(&damaged))) {
        assert_near(f64::from(shown) / 127.5 - 1.0, a, 0.005, "a tanh unit");
    }
}

#[test]
fn every_kind_of_model_has_a_flow() {
    let corruption = Some(Corruption::new(Noise::Gaussian, 0.5));
    let flow = |run: &Run, depth, label| {
        inspect::flow(
            &run.trained(),
            &image(0),
            &FlowOptions { corruption, depth, label, erased: None },
            None,
        )
    };
    let classifier = deep(json!({ "pretrain": { "epochs": 1 }, "finetune": { "epochs": 1 } }));
    let (whole, lowest) =
        (flow(&classifier, None, Some(1)).unwrap(), flow(&classifier, Some(1), None).unwrap());
    assert_eq!((whole.layers.len(), whole.restored, whole.probabilities.unwrap().len()), (2, None, CLASSES));
    assert!(lowest.layers.len() == 1 && lowest.restored.is_some() && lowest.corrupted != lowest.clean);

    let diffusion = deep(json!({ "finetune": { "epochs": 1, "diffusion": { "label": true } } }));
    let [none, one, two] = [None, Some(1), Some(2)].map(|label| flow(&diffusion, None, label).unwrap());
    assert!(one.layers.len() == 3 && one.corrupted == lowest.corrupted);
    assert!(none.restored != one.restored && one.restored != two.restored);
    assert_eq!(flow(&diffusion, Some(1), None).unwrap_err(), Refusal::NoPretraining);
    let undamaged = inspect::flow(&diffusion.trained(), &image(0), &FlowOptions::default(), None).unwrap();
    assert_eq!(undamaged.restored, inspect::rebuild(&diffusion.trained(), &image(0)).ok());
}

#[test]
fn a_sparse_code_is_the_sum_of_its_parts() {
    let layers = json!([{ "units": 20, "activation": "relu", "top_k": { "k": 3 } }]);
    let trained = finished(start(&json!({ "layers": layers, "pretrain": { "epochs": 1 } }))).trained();
    let parts = inspect::parts(&trained, &image(0), 9).unwrap();
    assert!(parts.units.len() == 3 && parts.activations.is_sorted_by(|a, b| a >= b));
    let whole = inspect::rebuild(&trained, &image(0)).unwrap().pixels;
    assert!(parts.sums.pixels[72..] == whole && parts.sums.pixels[36..72] != whole);
    // Tied weights draw what they look for.
    let filters = inspect::filters(&trained.model.layers(), 20, Scaling::UnitNorm).tiles;
    assert_eq!(inspect::basis(&trained, 20).unwrap(), filters);
    assert_eq!(parts.features.pixels[..36], filters.pixels[36 * parts.units[0]..][..36]);
}

#[test]
fn random_codes_have_the_mean_and_covariance_of_the_training_codes() {
    let layers = json!([{ "units": 3, "activation": "linear" }]);
    let run = finished(start(&json!({ "layers": layers, "pretrain": { "optimizer": "pca" } })));
    let (trained, drawn) = (run.trained(), inspect::random_codes(&run, 3000, 1).unwrap());
    let codes = |x: Matrix| inspect::encode(&trained, x.view()).unwrap();
    let (drawn, own) =
        (codes(trained.inputs(&drawn.pixels).unwrap()), codes(run.training_examples().first(600)));
    assert!(frechet_distance(drawn.view(), own.view()) < 1.0);
}

#[test]
fn standard_codes_are_a_variational_autoencoders_own_draws() {
    let layers = json!([{ "units": 3, "activation": "linear", "tied": false }]);
    let run = finished(start(&json!({ "layers": layers, "finetune": { "variational": {}, "epochs": 1 } })));
    let [standard, prior] =
        [inspect::standard_codes, inspect::random_codes].map(|draw| draw(&run, 3000, 1).unwrap());
    let [a, b] = [standard, prior].map(|tiles| run.trained().inputs(&tiles.pixels).unwrap());
    assert!(frechet_distance(a.view(), b.view()) < 1.0);
}

#[test]
fn the_frechet_distance_has_its_closed_forms() {
    let x = uniform((500, 3), 1.0, &mut seeded(1)).dot(&array![
        [1.0, 0.5, 0.0],
        [0.0, 2.0, 0.3],
        [0.0, 0.0, 0.2]
    ]);
    let x = &x - x.mean_axis(Axis(0)).unwrap();
    let variance = f64::from(x.var_axis(Axis(0), 1.0).sum());
    for (other, expected) in [(x.clone(), 0.0), (&x * 1.5, 25.0), (&x + 0.5, 75.0 / variance)] {
        assert_near(frechet_distance(other.view(), x.view()), expected, 1e-3, "the distance");
    }

    let run = autoencoder();
    let (yardstick, real) = (Yardstick::new(&run), run.shown_examples().first(50));
    let halved = (&real + &real.mean_axis(Axis(0)).unwrap()) / 2.0;
    assert_near(yardstick.distance(halved.view()).unwrap(), 25.0, 1e-3, "images at half the contrast");
    assert_eq!(yardstick.distance(real.slice(s![..1, ..])), Err(Refusal::TooFew));
}

#[test]
fn principal_components_and_shared_subspaces() {
    let mut x = uniform((400, 50), 0.1, &mut seeded(1)) + 3.0;
    for (column, stretch) in [(7, 30.0), (20, 10.0)] {
        x.column_mut(column).mapv_inplace(|value| value * stretch);
    }
    let projected = widen(Components::of(x.view(), 2).project(x.view()).view());
    let widest = widen(x.select(Axis(1), &[7, 20]).view());
    assert_close(&projected, &(&widest - widest.mean_axis(Axis(0)).unwrap()), 0.1, "the projection");

    let still = Matrix::ones((3, 50));
    assert_eq!(Components::of(still.view(), 2).project(still.view()), Matrix::zeros((3, 2)));

    let plane = array![[1.0, 1.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]];
    let tilted = array![[1.0, 0.0, 0.0], [0.0, 1.0, 3.0_f32.sqrt()]];
    assert_near(share_inside(plane.view(), tilted.view()).into(), 0.625, 1e-5, "cos² of 0° and 60°");
    assert_eq!(inspect::directions(&autoencoder().trained()).unwrap_err(), Refusal::NotLinear);
}

#[test]
fn the_area_under_the_curve_counts_the_pairs_that_are_in_order() {
    let errors: Vec<f32> = uniform((1, 900), 200.0, &mut seeded(1)).into_iter().map(f32::round).collect();
    let is_odd: Vec<bool> = (0..900).map(|n| n % 7 == 0 || errors[n] > 150.0).collect();
    let of_kind = |kind: bool| (0..900).filter(|&n| is_odd[n] == kind).map(|n| errors[n]).collect::<Vec<_>>();
    let (odd, usual) = (of_kind(true), of_kind(false));
    let wins = |a: &f32| usual.iter().map(|b| f64::from(a > b) + 0.5 * f64::from(a == b)).sum::<f64>();
    let curve = inspect::roc(&errors, &is_odd).unwrap();
    assert_near(curve.auc, odd.iter().map(wins).sum::<f64>() / (odd.len() * usual.len()) as f64, 1e-9, "AUC");
    assert!((150..=200).contains(&curve.roc.len()));
    assert_eq!((curve.roc[0], curve.roc[curve.roc.len() - 1]), ([0.0; 2], [1.0; 2]));
    assert!(inspect::roc(&errors, &[false; 900]).is_none());
}

#[test]
fn a_class_that_is_left_out_is_still_tested_and_probed() {
    let finetune = json!({ "task": "reconstruct", "epochs": 20, "optimizer": "adam", "rate": 0.01 });
    let run = deep(
        json!({ "data": { "leave_out": [2] }, "finetune": finetune, "measure": { "times": 2, "probe": 200 } }),
    );
    let (found, x) = (inspect::anomalies(&run).unwrap().unwrap(), tested(&run));
    assert_eq!(found.is_odd, test_images().labels().map(|label| label == 2).collect::<Vec<_>>());
    for (&found, expected) in found.errors.iter().zip((through(&run, 0..4, &x) - &x).pow2().sum_axis(Axis(1)))
    {
        assert_near(found.into(), expected, 1e-4, "an error");
    }
    assert_eq!(inspect::anomalies(&autoencoder()).err(), Some(Refusal::NothingLeftOut));

    // A probe that had no label of the class left out would be wrong on all of it.
    let mistakes = run.outcome(0, Part::PixelProbe).unwrap().errors.unwrap().values;
    assert!(mistakes.iter().zip(&found.is_odd).any(|(&mistake, &is_odd)| is_odd && mistake == 0.0));
    let [first, last] = run.history().measurements[..].try_into().unwrap();
    assert!(first.pixel_probe == last.pixel_probe && last.probe.unwrap().trivial.unwrap().is_beaten);
}

#[test]
fn a_probe_changes_nothing_that_is_learnt() {
    let [plain, probed] = [json!({}), json!({ "probe": 50 })]
        .map(|measure| deep(json!({ "pretrain": { "epochs": 2 }, "measure": measure })));
    assert!(plain.model() == probed.model() && plain.history().losses == probed.history().losses);
}

#[test]
fn density_and_walks_on_points() {
    let (data, at) = (array![[0.0, 0.0], [2.0, 0.0]], array![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let at_a_point = 1.0 + (-2.0_f64).exp();
    let expected = [at_a_point / (2.0 * (-0.5_f64).exp()), 1.0, at_a_point / 2.0];
    for (found, expected) in inspect::density(data.view(), 1.0, at.view()).into_iter().zip(expected) {
        assert_near(found.into(), expected, 1e-5, "the density");
    }

    let points = json!({ "set": "points", "points": [[0, 0], [2, 0], [1, 1]] });
    let run = deep(json!({ "data": points, "pretrain": {} }));
    let places = inspect::walk(run.model(), at.clone(), 2).unwrap();
    let moved = &places[1] + inspect::field(run.model(), places[1].view());
    assert_eq!((places.len(), &places[0]), (3, &at));
    assert_close(&widen(places[2].view()), &widen(moved.view()), 1e-6, "the second step");
    assert_eq!(inspect::rebuild(&run.trained(), &[0, 0]), Err(Refusal::NotOfImages));
}
