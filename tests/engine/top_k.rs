//! Exactly k units of a k-sparse code fire.

use sdae::kernels::{Matrix, Panels};
use sdae::model::{Activation, Dense, network};
use serde_json::json;

use crate::support::*;
use crate::test;

fn firing(codes: &Matrix) -> Vec<usize> {
    codes.rows().into_iter().map(|code| code.iter().filter(|&&a| a != 0.0).count()).collect()
}

#[test]
fn k_falls_over_the_first_half_and_is_wider_for_features() {
    let mut run = start(&json!({
        "data": { "train": 20 },
        "layers": [{ "units": 40, "activation": "linear", "top_k": { "k": 4, "start": 24, "test": 12 } }],
        "pretrain": { "epochs": 1, "batch": 1, "rate": 0.05 },
        "head": {},
    }));
    // At batch 1, the units that fired are those whose biases move.
    let fired: Vec<usize> = (0..20)
        .flat_map(|_| {
            let before = run.model().stack[0].encoder.bias.to_matrix();
            run.step();
            firing(&(run.model().stack[0].encoder.bias.to_matrix() - before))
        })
        .collect();
    assert_eq!(fired, [24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]);

    let [x, _] = run.samples(20, None);
    assert_eq!(firing(&run.model().encode(x.view(), 1)), [4; 20]);
    assert_eq!(firing(&run.upcoming(20).input.to_owned()), [12; 20]);
    assert_eq!(sdae::inspect::activity(&run.model().layers()[..1], x.view()).firing, 12.0);
}

#[test]
fn ties_do_not_let_more_through() {
    for k in 1..=9 {
        let layer = Dense { top_k: Some(k), ..first_layer(Panels::zeros((3, 9)), Activation::Sigmoid) };
        assert_eq!(firing(&network::output(&[layer], Matrix::ones((2, 3)).view())), [k; 2]);
    }
}
