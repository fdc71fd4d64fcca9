//! What the denoiser became: each new lesson's claim, at a size that takes a second or two.

use sdae::inspect::{self, Sampler, Sampling, Yardstick};
use sdae::train::{Order, Part, Run, compare};
use serde_json::{Value, json};

use crate::support::*;

/// 784-128-`code`-128-784, on 4,000 images.
fn deep(code: usize, mut data: Value, mut finetune: Value) -> Run {
    let descent = json!({ "task": "reconstruct", "epochs": 8, "batch": 40, "optimizer": "adam", "rate": 0.003, "schedule": "linear" });
    finetune.as_object_mut().unwrap().extend(descent.as_object().unwrap().clone());
    data["train"] = json!(4000);
    let layers = json!([{ "units": 128, "activation": "relu" }, { "units": code, "activation": "linear" }]);
    train(&json!({ "data": data, "layers": layers, "finetune": finetune, "measure": { "times": 1 } }))
}

#[test]
fn a_range_of_noise_levels_samples_better_than_one() {
    let [range, single] =
        [json!({ "label": true }), json!({ "label": true, "low": 0.5, "high": 0.5 })].map(|noise| {
            let run = deep(128, json!({}), json!({ "diffusion": noise }));
            let mut sampler =
                Sampler::new(run.trained(), Sampling { count: 300, ..Sampling::default() }).unwrap();
            Yardstick::new(&run)
                .distance(run.trained().inputs(&sampler.finish().images.pixels).unwrap().view())
                .unwrap()
        });
    assert!(1.5 * range < single, "{range} against {single}");
}

#[test]
fn only_patches_teach_a_network_to_fill_a_band() {
    let band: Vec<u8> = (0..784).map(|pixel| u8::from((10..18).contains(&(pixel / 28)))).collect();
    let [pixels, patches] = ["mask", "patches"].map(|kind| {
        let run = deep(64, json!({}), json!({ "corruption": { "kind": kind, "level": 0.5 } }));
        inspect::hole_error(&run, &band).unwrap().score
    });
    let mean_image = patches.trivial.unwrap().error;
    assert!(patches.error < 0.8 * mean_image && pixels.error > mean_image, "{patches:?} and {pixels:?}");
}

#[test]
fn an_unseen_zero_is_rebuilt_badly_and_an_unseen_one_is_not() {
    let [zero, one] = [0, 1].map(|digit| {
        let run = deep(16, json!({ "leave_out": [digit] }), json!({}));
        inspect::anomalies(&run).unwrap().unwrap().curve.auc
    });
    assert!(zero > 0.85 && one < 0.5, "{zero} and {one}");
}

#[test]
fn a_probe_reads_a_denoisers_code_better_than_pixels() {
    let run = train(&json!({
        "layers": [{ "units": 256, "corruption": { "level": 0.4 } }],
        "pretrain": { "epochs": 4, "batch": 50, "optimizer": "adam", "rate": 0.01, "schedule": "linear" },
        "measure": { "times": 1, "probe": 1000 },
    }));
    let [code, pixels] = [Part::Probe, Part::PixelProbe].map(|part| run.outcome(0, part).unwrap());
    assert!(pixels.score.error < 0.13 && compare(&code, &pixels) == Order::Lower, "{:?}", code.score);
}
