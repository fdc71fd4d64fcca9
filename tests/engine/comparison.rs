//! The paired test against exact binomial probabilities and against chance.

use rand::RngExt;
use sdae::train::{Errors, Order, Outcome, Part, Score, compare};
use serde_json::json;

use crate::support::*;
use crate::test;

fn outcome(values: Vec<f32>, set: u32) -> Outcome {
    let all = ndarray::Array1::from(values.clone()).mapv(f64::from);
    let standard_error = all.std(0.0) / (all.len() as f64).sqrt();
    let (error, examples) = (all.mean().unwrap(), all.len());
    let score = Score { error, standard_error, mistakes: None, examples, trivial: None };
    Outcome { score, errors: Some(Errors { set, values }) }
}

/// Two classifiers that share 300 mistakes in 10,000, and each make some of their own.
fn classifiers(only_a: usize, only_b: usize) -> [Outcome; 2] {
    let mistakes =
        |own: std::ops::Range<usize>| (0..10_000).map(move |n| f32::from(n >= 9700 || own.contains(&n)));
    [0..only_a, 5000..5000 + only_b].map(|own| outcome(mistakes(own).collect(), 1))
}

#[test]
fn for_mistakes_it_is_the_exact_binomial_test() {
    for (few, many) in (0..40).flat_map(|few| (few..70).step_by(3).map(move |many| (few, many))) {
        let n = few + many;
        let choose = |k: usize| (0..k).map(|i| (n - i) as f64 / (i + 1) as f64).product::<f64>();
        let p = 2.0 * (0..=few).map(choose).sum::<f64>() / 2.0_f64.powi(n as i32);
        let [a, b] = classifiers(few, many);
        let found = [compare(&a, &b), compare(&b, &a)];
        match p {
            ..0.04 => assert_eq!(found, [Order::Lower, Order::Higher], "{few} against {many}"),
            0.05.. => assert_eq!(found, [Order::Same; 2], "{few} against {many}"),
            _ => {}
        }
    }
}

#[test]
fn it_sees_a_gap_that_the_totals_cannot_and_only_on_shared_examples() {
    let [a, b] = classifiers(2, 22);
    assert_eq!(compare(&a, &b), Order::Lower);
    assert_eq!(compare(&a, &Outcome { errors: None, ..b.clone() }), Order::Same);
    assert_eq!(compare(&a, &outcome(b.errors.unwrap().values, 2)), Order::Same);
    let [a, b] = classifiers(2, 200);
    assert_eq!(compare(&a, &Outcome { errors: None, ..b }), Order::Lower);
}

#[test]
fn equal_models_are_told_apart_one_time_in_twenty_at_most() {
    let random = &mut seeded(1);
    for count in [1, 3, 20, 500] {
        let mut is_fooled = || {
            let hardness: Vec<f32> = (0..count).map(|_| random.random_range(0.0..50.0)).collect();
            let [a, b] =
                [(); 2].map(|()| outcome(hardness.iter().map(|h| h * random.random::<f32>()).collect(), 1));
            compare(&a, &b) != Order::Same
        };
        let fooled = (0..1000).filter(|_| is_fooled()).count();
        assert!(fooled <= 60 && (count < 500 || fooled > 15), "{fooled} times with {count} examples");
    }
}

#[test]
fn runs_are_paired_only_where_they_were_measured_on_the_same_examples() {
    let sets = |train: usize, seed: u32| {
        let data = json!({ "train": train, "validation": 100 });
        let run = finished(start(&json!({ "seed": seed, "data": data, "finetune": { "epochs": 1 } })));
        [Part::Validation, Part::Test].map(|part| {
            let Outcome { score, errors } = run.outcome(0, part).unwrap();
            let Errors { set, values } = errors.unwrap();
            assert_eq!(Some(values.iter().sum::<f32>() as usize), score.mistakes);
            set
        })
    };
    let [first, reseeded, longer] = [sets(200, 1), sets(200, 2), sets(300, 1)];
    assert_eq!(first, reseeded);
    assert!(first[0] != longer[0] && first[1] == longer[1]);
}
