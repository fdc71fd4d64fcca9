//! Images that are not like MNIST's: dense ones and large ones.

use std::sync::Arc;

use ndarray::{Array2, Axis};
use rand::{RngExt, SeedableRng};
use sdae::data::OwnData;
use sdae::data::random::Generator;
use sdae::kernels::Eigen;
use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::train::{Run, State};
use sdae_readers::Importer;
use serde_json::{Value, json};

use crate::support::*;

/// The first `count` digits, as an IDX file of images of this `side`, each pixel given by `draw`.
fn digits(count: usize, side: usize, mut draw: impl FnMut(&[u8], usize) -> u8) -> Arc<OwnData> {
    let idx = |sizes: &[usize], values: Vec<u8>| {
        let sizes: Vec<u8> = sizes.iter().flat_map(|&size| (size as u32).to_be_bytes()).collect();
        [vec![0, 0, 8, sizes.len() as u8 / 4], sizes, values].concat()
    };
    let pixels =
        (0..count * side * side).map(|at| draw(SUBSET.image(at / (side * side)), at % (side * side)));
    let mut importer = Importer::default();
    importer.add("images", &idx(&[count, side, side], pixels.collect()));
    importer.add("labels", &idx(&[count], SUBSET.labels().take(count).collect()));
    Arc::new(importer.read().unwrap().data)
}

fn enlarged(count: usize, side: usize) -> Arc<OwnData> {
    digits(count, side, |image, at| image[at / side * 28 / side * 28 + at % side * 28 / side])
}

fn train_own(recipe: &Value, own: &Arc<OwnData>) -> Run {
    let fitted = Recipe::parse(&recipe.to_string()).unwrap().fit(own).unwrap().0;
    let mut run = Run::new(Plan::new(fitted, DataShape::MNIST).unwrap(), &own.dataset()).unwrap();
    while run.advance() {}
    assert_eq!(run.state(), State::Done, "{recipe}");
    run
}

#[test]
fn digits_on_noise_come_within_five_points_of_logistic_regression() {
    let mut random = Generator::seed_from_u64(1);
    let noisy = digits(3000, 28, |image, at| image[at].max(random.random_range(60..190)));
    let rival = error(&train_own(&json!({ "finetune": {} }), &noisy));
    assert!(rival < 0.2, "{rival}");
    let denoiser = json!({ "units": 128, "corruption": { "level": 0.2 } });
    let stack = json!({ "layers": [denoiser, denoiser], "pretrain": {}, "finetune": {} });
    let plain = |f| json!({ "layers": [{ "units": 128, "activation": f }], "finetune": {} });
    for recipe in [plain("sigmoid"), plain("tanh"), plain("relu"), stack] {
        let found = error(&train_own(&recipe, &noisy));
        assert!(found < rival + 0.05, "{found} against {rival} from {recipe}");
    }
    // Higher rates are what saturate the units, so these are the `classic` preset's.
    let mut classic: Value = include_str!("../../www/presets/classic.json").parse().unwrap();
    classic["layers"] = json!([denoiser, denoiser]);
    classic["data"] = json!({});
    let centred = error(&train_own(&classic, &noisy));
    classic["data"] = json!({ "centre": false });
    let uncentred = error(&train_own(&classic, &noisy));
    assert!(centred < rival + 0.05 && uncentred > rival + 0.05, "{centred} and {uncentred} against {rival}");
}

#[test]
fn images_on_black_are_not_centred_and_large_ones_do_not_diverge() {
    let large = enlarged(400, 64);
    for stage in ["pretrain", "finetune"] {
        let layers = json!([{ "units": 64, "activation": "linear" }]);
        let run = train_own(&json!({ "layers": layers, stage: { "batch": 1, "epochs": 2 } }), &large);
        assert_eq!(run.plan().recipe.data.centre, None);
        assert!(stage == "pretrain" || error(&run) < 0.35, "{}", error(&run));
    }
}

/// With fewer images than pixels, the covariance has the eigenvalues of the small matrix X·Xᵀ / n.
#[test]
fn pca_of_large_images_leaves_the_variance_that_their_gram_matrix_gives() {
    for (count, side, units) in [(200, 64, 30), (25, 48, 60)] {
        let layers = json!([{ "units": units, "activation": "linear" }]);
        let run = train_own(
            &json!({ "layers": layers, "pretrain": { "optimizer": "pca" } }),
            &enlarged(count, side),
        );
        let x = run.training_examples().first(count);
        let centred: Array2<f64> = (&x - &x.mean_axis(Axis(0)).unwrap()).mapv(f64::from);
        let (n, gram) = (x.nrows(), centred.dot(&centred.t()));
        let values = Eigen::leading(gram / n as f64, n).values;
        let least: f64 = values.iter().skip(units).sum();
        let found = f64::from((run.model().reconstruct(x.view(), 1) - &x).pow2().sum()) / n as f64;
        assert!((found - least).abs() < 1e-4 * values.iter().sum::<f64>(), "{found}, not {least}");
    }
}
