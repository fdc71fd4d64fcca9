//! The random things done to examples: noise, distortion, shuffling and the draw of labels.

use std::collections::HashSet;

use ndarray::{Array1, Axis};
use sdae::data::{Corruption, Distortion, Examples, Images, Noise, Split, add_normal};
use sdae::kernels::{Matrix, values_mut};
use serde_json::json;

use crate::support::*;
use crate::test;

const SIDE: usize = 28;
const CENTRE: f64 = 13.5;

/// 2,000 corruptions of 99 inputs that are all ¼. An odd width ends on a part of a block of draws.
fn noisy(kind: Noise, level: f32, rescale: bool) -> Table {
    let (mut x, random) = (Matrix::from_elem((2000, 99), 0.25), &mut seeded(1));
    sdae::kernels::rows_mut(&mut x)
        .for_each(|row| Corruption { rescale, ..Corruption::new(kind, level) }.apply(row, random));
    widen(x.view())
}

/// Each element is its own coin: right overall and in each column, and with a binomial count in each row.
#[track_caller]
fn assert_coins(x: &Table, is_hit: impl Fn(f64) -> bool, chance: f64) {
    let (hits, variance) = (x.mapv(|x| f64::from(is_hit(x))), chance * (1.0 - chance));
    let five_errors = |count: usize| 5.0 * (variance / count as f64).sqrt();
    assert_near(hits.mean().unwrap(), chance, five_errors(x.len()), "share of inputs");
    hits.mean_axis(Axis(0))
        .unwrap()
        .for_each(|&share| assert_near(share, chance, five_errors(x.nrows()), "a column"));
    assert_near(
        hits.sum_axis(Axis(1)).var(1.0) / (x.ncols() as f64 * variance),
        1.0,
        0.15,
        "variance of a row",
    );
}

#[test]
fn a_mask_zeroes_its_share_and_rescaling_keeps_the_mean() {
    for level in [0.1, 0.5, 0.9] {
        for (rescale, spared) in [(false, 0.25), (true, 0.25 / (1.0 - level))] {
            let x = noisy(Noise::Mask, level as f32, rescale);
            assert_coins(&x, |x| x == 0.0, level);
            assert!(x.iter().all(|&x| x == 0.0 || (x - spared).abs() < 1e-5));
        }
    }
}

#[test]
fn salt_and_pepper_share_their_level_evenly() {
    let x = noisy(Noise::SaltAndPepper, 0.3, false);
    for (value, chance) in [(0.0, 0.15), (1.0, 0.15), (0.25, 0.7)] {
        assert_coins(&x, |x| x == value, chance);
    }
}

#[test]
fn gaussian_noise_has_the_level_as_its_deviation() {
    let (mut by_rows, random) = (Matrix::from_elem((2000, 99), 0.25), &mut seeded(1));
    sdae::kernels::rows_mut(&mut by_rows).for_each(|row| add_normal(row, 0.4, random));
    for x in [noisy(Noise::Gaussian, 0.4, false), widen(by_rows.view())] {
        let z = (x - 0.25) / 0.4;
        for (point, below) in [(-2.0, 0.02275), (-1.0, 0.15866), (0.0, 0.5), (1.0, 0.84134), (2.0, 0.97725)] {
            assert_coins(&z, |z| z < point, below);
        }
        let covariance = z.t().dot(&z) / 2000.0;
        assert_close(&covariance, &Table::eye(99), 0.13, "the covariance");
    }
}

#[test]
fn patches_are_whole_squares_and_hit_every_pixel_alike() {
    for (size, expected) in [(None, 7), (Some(5), 5)] {
        let (mut x, random) = (Matrix::ones((4000, SIDE * SIDE)), &mut seeded(1));
        let patches = Corruption { size, ..Corruption::new(Noise::Patches, 0.3) };
        sdae::kernels::rows_mut(&mut x).for_each(|row| patches.apply(row, random));
        let x = widen(x.view());
        x.mean_axis(Axis(0)).unwrap().for_each(|&kept| assert_near(kept, 0.7, 0.035, "a pixel"));
        // Each image has its edges on one grid, and the grids have every offset.
        for stride in [1, SIDE] {
            let along = |pixel: usize| pixel / stride % SIDE;
            let mut offsets = HashSet::new();
            for image in x.rows() {
                let edges = (0..SIDE * SIDE).filter(|&at| along(at) > 0 && image[at] != image[at - stride]);
                let own: HashSet<usize> = edges.map(|at| along(at) % expected).collect();
                assert!(own.len() <= 1);
                offsets.extend(own);
            }
            assert_eq!(offsets.len(), expected);
        }
    }
}

#[test]
fn level_zero_changes_nothing() {
    for kind in [Noise::Mask, Noise::Gaussian, Noise::SaltAndPepper, Noise::Patches] {
        assert!(noisy(kind, 0.0, false).iter().all(|&x| x == 0.25));
    }
}

fn warped(image: &Matrix, distortion: Distortion, seed: u64) -> Table {
    let mut image = image.clone();
    distortion.apply(values_mut(&mut image), &mut seeded(seed), &mut vec![f32::NAN; 2000]);
    widen(image.view())
}

/// Where 200 warps carry a small blob at `[x, y]` from the centre: all the x, then all the y.
fn landings(from: [f64; 2], distortion: Distortion) -> [Array1<f64>; 2] {
    let grids = [1, 0].map(|axis| Table::from_shape_fn((SIDE, SIDE), |(y, x)| [y, x][axis] as f64 - CENTRE));
    let blob =
        (-((&grids[0] - from[0]).pow2() + (&grids[1] - from[1]).pow2()) / 3.0).mapv(|z| z.exp() as f32);
    let images: Vec<Table> = (0..200).map(|seed| warped(&blob, distortion, seed)).collect();
    grids.map(|grid| images.iter().map(|image| (image * &grid).sum() / image.sum()).collect())
}

/// The values fill ±`bound`, and stay inside it.
#[track_caller]
fn assert_spans(values: &Array1<f64>, bound: f64) {
    for sign in [-1.0, 1.0] {
        let reach = values.fold(f64::MIN, |most, value| most.max(sign * value));
        assert!((0.9 * bound - 0.03..1.01 * bound + 0.03).contains(&reach), "reaches {reach}, not {bound}");
    }
}

#[test]
fn no_distortion_is_the_identity() {
    for side in [2, 3, 5, 6, 28] {
        let image = uniform((side, side), 1.0, &mut seeded(1));
        assert_close(&warped(&image, Distortion::default(), 1), &widen(image.view()), 1e-4, side);
    }
}

#[test]
fn a_shift_moves_a_pixel_by_its_draw_and_shares_the_ink_bilinearly() {
    use rand::RngExt;
    let mut image = Matrix::zeros((SIDE, SIDE));
    image[(9, 20)] = 1.0;
    for seed in 0..20 {
        // The draws are the angle, two scales, the shear, and then where x and y are read from.
        let [.., right, down] =
            seeded(seed).random::<[f32; 6]>().map(|draw| f64::from(3.0 * (2.0 * draw - 1.0)));
        let tent = |distance: f64| (1.0 - distance.abs()).max(0.0);
        let expected = Table::from_shape_fn((SIDE, SIDE), |(y, x)| {
            tent(x as f64 + right - 20.0) * tent(y as f64 + down - 9.0)
        });
        assert_close(
            &warped(&image, Distortion { shift: 3.0, ..Distortion::default() }, seed),
            &expected,
            1e-4,
            seed,
        );
    }
}

#[test]
fn each_distortion_has_its_stated_size() {
    let none = Distortion::default();
    let [x, y] = landings([7.0, 0.0], Distortion { rotate: 30.0, ..none });
    assert_spans(&(&y / &x).mapv(|slope| slope.atan().to_degrees()), 30.0);
    assert_spans(&((x.pow2() + y.pow2()).sqrt() - 7.0), 0.0);

    let [x, y] = landings([6.0, -6.0], Distortion { scale: 0.2, ..none });
    assert_spans(&(x - 6.0), 1.2);
    assert_spans(&(y + 6.0), 1.2);

    let [x, y] = landings([0.0, 7.0], Distortion { shear: 0.3, ..none });
    assert_spans(&x, 2.1);
    assert_spans(&(y - 7.0), 0.0);

    // The blob is on a knot, but its skirts follow the neighbouring knots too.
    for moves in landings([0.0, 0.0], Distortion { elastic: 1.0, ..none }) {
        assert!(moves.iter().all(|pixels| pixels.abs() < 1.0) && moves.std(0.0) > 0.35);
    }
}

#[test]
fn each_epoch_shows_every_example_once_in_a_new_order_with_new_noise() {
    let layers = json!([{ "units": 3, "corruption": { "level": 0.5 } }]);
    let mut run = start(&json!({ "data": { "train": 50 }, "layers": layers, "pretrain": { "batch": 50 } }));
    let all = run.training_examples().first(50);
    let [first, second] = [(); 2].map(|()| {
        let batch = run.upcoming(50);
        let position =
            |x| batch.target.outer_iter().position(|target| target == x).expect("it is in the epoch");
        let positions: Vec<usize> = all.outer_iter().map(position).collect();
        let inputs = batch.input.select(Axis(0), &positions);
        run.step();
        (positions, inputs)
    });
    assert!(first.0 != second.0 && !first.0.is_sorted());
    assert!(first.1.outer_iter().zip(second.1.outer_iter()).all(|(a, b)| a != b));
}

#[test]
fn labels_are_drawn_evenly_until_a_class_runs_out() {
    // Sorted by class, and lopsided. Each image is one pixel that holds its own number.
    let labels = [vec![0; 150], vec![1; 45], vec![2; 5]].concat();
    let images = Images { side: 1, pixels: (0..200).collect(), labels: labels.clone() }.into();
    let all = Split::new(&Examples::Pixels { images, divisor: 1.0 }, 0..200);
    let draw = |count, seed| {
        let split = all.clone().balanced(count, &mut seeded(seed));
        let numbers: Vec<usize> = split.first(count).iter().map(|&pixel| pixel as usize).collect();
        assert!(
            (0..count).all(|n| split.class(n) == labels[numbers[n]] && !numbers[..n].contains(&numbers[n]))
        );
        ([0, 1, 2].map(|class| numbers.iter().filter(|&&number| labels[number] == class).count()), numbers)
    };
    for (count, expected) in [(3, [1, 1, 1]), (13, [5, 4, 4]), (45, [20, 20, 5]), (200, [150, 45, 5])] {
        assert_eq!(draw(count, 1).0, expected);
    }
    assert_ne!(draw(12, 1).1, draw(12, 2).1);

    let run = start(&json!({ "data": { "labels": 40 }, "head": {} }));
    let count = |class| (0..40).filter(|&n| run.training_examples().class(n) == class).count();
    assert_eq!([0, 1, 2, 3].map(count), [10; 4]);
}
