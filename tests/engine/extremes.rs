//! Huge logits, divergence, dead units and vanishing gradients.

use ndarray::array;
use sdae::inspect::{self, Scaling};
use sdae::kernels::{Matrix, Panels};
use sdae::model::{Activation, Batch, Dense, Loss, network};
use sdae::store::Precision;
use sdae::train::{Method, Optimizer, Piece, State, Trained};
use serde_json::json;

use crate::autodiff::gradient;
use crate::naive::{constants, mean_loss};
use crate::support::*;
use crate::test;

#[test]
fn logits_of_a_hundred_give_the_true_loss_and_gradient() {
    let z = array![[100.0, -100.0, 100.0], [-100.0, -100.0, -100.0], [-100.0, 100.0, 0.0]];
    let target = array![[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let (wide_z, wide_target) = ([widen(z.view())], widen(target.view()));
    for loss in
        ACTIVATIONS.map(Loss::Squared).into_iter().chain([Loss::CrossEntropy, Loss::Softmax, Loss::Hinge])
    {
        let (mut sums, mut probabilities) = (z.clone(), z.clone());
        let (value, delta) = loss.differentiate(&mut sums, Batch::whole(z.view(), target.view()));
        assert_near(
            value,
            mean_loss(loss, &constants(&wide_z)[0], &wide_target).value,
            1e-6,
            format_args!("{loss:?}"),
        );
        let expected = gradient(&wide_z, |z| mean_loss(loss, &z[0], &wide_target));
        assert_close(&widen(delta), &expected[0], 1e-5, format_args!("δ of {loss:?}"));
        loss.to_probabilities(&mut probabilities);
        assert!(probabilities.rows().into_iter().all(|row| (row.sum() - 1.0).abs() < 1e-6), "{loss:?}");
    }
}

#[test]
fn rate_100_never_shows_nan_and_a_diverging_run_says_why() {
    let stages = [
        ("pretrain", json!({})),
        ("pretrain", json!({ "optimizer": "adam" })),
        ("finetune", json!({ "task": "reconstruct", "momentum": 0.9 })),
        ("finetune", json!({})),
        ("finetune", json!({ "loss": "svm", "batch": 300 })),
        ("head", json!({ "loss": "squared" })),
    ];
    let mut failures = 0;
    for (field, settings) in stages {
        for f in ACTIVATIONS {
            let mut recipe =
                json!({ "layers": [{ "units": 20, "activation": f }, { "units": 9, "activation": f }] });
            recipe[field] = settings.clone();
            recipe[field]["rate"] = json!(100);
            let mut run = start(&recipe);
            while run.advance() {
                assert!(run.progress().loss.is_none_or(f64::is_finite), "{recipe}");
                assert!(run.model().is_within(f32::MAX), "{recipe}");
            }
            let history = format!("{:?}", run.history());
            assert!(!history.contains("NaN") && !history.contains("inf"), "{recipe} recorded {history}");
            assert!(Trained::load(&run.trained().save(Precision::Float32)).is_ok());
            assert!(
                inspect::activity(&run.model().layers(), run.samples(20, None)[0].view()).mean.is_finite()
            );
            if run.state() != State::Done {
                let why = run.progress().failure.unwrap();
                assert!(why.contains("diverged") && why.contains(&format!("{field}.rate")), "{why}");
                failures += 1;
            }
        }
    }
    assert!(failures >= 4, "only {failures} runs diverged");
}

#[test]
fn dead_and_constant_units_are_counted_and_drawn_flat() {
    let random = &mut seeded(1);
    let (mut weights, x) = (uniform((36, 5), 1.0, random), uniform((50, 36), 1.0, random).abs());
    // Every unit is lifted clear of zero, and then the first two are spoilt.
    weights += 0.2;
    weights.column_mut(0).fill(0.0);
    weights.column_mut(1).fill(-9.0);
    for activation in [Activation::Relu, Activation::Sigmoid] {
        let layers = [first_layer(panels(&weights), activation)];
        assert_eq!(inspect::activity(&layers, x.view()).constant, 2);
        assert!(inspect::smoothness(&layers[0]).abs() < 0.5);
        for scaling in [Scaling::MinMax, Scaling::UnitNorm] {
            let filters = inspect::filters(&layers, 5, scaling);
            let is_grey = filters.tiles.pixels.chunks(36).map(|tile| tile.iter().all(|&pixel| pixel == 128));
            assert_eq!((filters.flat, is_grey.collect()), (2, vec![true, true, false, false, false]));
        }
    }
    assert_eq!(inspect::smoothness(&first_layer(Panels::zeros((36, 5)), Activation::Relu)), 0.0);
}

/// One weight whose input falls silent after the first update, as behind a ReLU unit that dies.
struct Starved {
    layers: [Dense; 1],
    optimizer: Optimizer,
    updates: u64,
}

impl Starved {
    fn new(method: Method, decay: f32) -> Self {
        let layers = [first_layer(Panels::zeros((1, 1)), Activation::Linear)];
        Self { layers, optimizer: Optimizer::new(method, decay), updates: 0 }
    }

    fn update(&mut self, rate: f32) {
        let x = Matrix::from_elem((1, 1), f32::from(self.updates == 0));
        self.layers[0].bias.clear();
        self.optimizer.prepare(self.updates, rate, Piece::Whole);
        let loss = Loss::Squared(Activation::Linear);
        with_step([&x, &x], &mut self.optimizer, |step| network::learn(&mut self.layers, loss, step));
        self.updates += 1;
    }
}

/// A running mean that is left alone sinks into the denormals and sticks there, at 4 · 2⁻¹⁴⁹ = round(0.9 · 4 · 2⁻¹⁴⁹).
/// A huge rate magnifies that into a visible step.
#[test]
fn a_starved_running_mean_ends_at_exactly_zero() {
    for method in [Method::Adam, Method::Momentum(0.9)] {
        let mut starved = Starved::new(method, 0.0);
        let steps = (0..2000).map(|_| {
            starved.layers[0].weights.clear();
            starved.update(1e30);
            starved.layers[0].weights.get(0, 0)
        });
        let moving = steps.filter(|&step| step != 0.0).count();
        let until_denormal = f32::MIN_POSITIVE.log(0.9) as usize;
        assert!((100..until_denormal).contains(&moving), "{method:?} moved {moving} times");
    }
}

/// Asks the processor, which raises a sticky flag whenever an instruction is given a denormal.
#[cfg(target_arch = "x86_64")]
#[test]
fn a_starved_optimiser_does_not_settle_in_the_denormals() {
    use std::hint::black_box;

    fn meets_denormal(work: impl FnOnce()) -> bool {
        const FLAG: u32 = 0b10;
        let mut status = 0_u32;
        // SAFETY: this reads the status register and clears one flag in it. No control bit changes.
        unsafe {
            std::arch::asm!("stmxcsr [{0}]", "and dword ptr [{0}], -3", "ldmxcsr [{0}]", in(reg) &raw mut status);
            work();
            std::arch::asm!("stmxcsr [{0}]", in(reg) &raw mut status);
        }
        status & FLAG != 0
    }

    assert!(meets_denormal(|| _ = black_box(black_box(1e-40_f32) * 0.5)));
    for method in [Method::Adam, Method::Momentum(0.9), Method::Sgd] {
        for decay in [0.0, 1e-4, 0.1] {
            let mut starved = Starved::new(method, decay);
            // Adam's v shrinks by 0.999 an update, so from 1 it would be denormal after 87,000. A product on
            // its way to zero, such as g², may pass through the denormals, but nothing may stay there.
            let count = (0..100_000).filter(|_| meets_denormal(|| starved.update(0.01))).count();
            let is_stuck = meets_denormal(|| starved.update(0.01));
            assert!(count < 2000 && !is_stuck, "{count} slow updates of {method:?} with decay {decay}");
        }
    }
}
