//! The products against `ndarray`'s in f64, around the edges of vectors, tiles and panels, and the error bounds
//! that the vector maths states.

use rand::RngExt;
use sdae::data::random::Generator;
use sdae::kernels::{self, Gradient, Lanes, Matrix, Term, ZeroRows, apply_gradient};

use crate::support::*;
use crate::test;

const EXAMPLES: [usize; 8] = [1, 2, 3, 4, 5, 8, 9, 33];
const WIDTHS: [usize; 14] = [1, 2, 3, 4, 5, 7, 8, 9, 31, 32, 33, 63, 64, 65];
const TOLERANCE: f64 = 2e-5;

fn sparse(shape: (usize, usize), density: f64, random: &mut Generator) -> Matrix {
    uniform(shape, 1.0, random).mapv(|x| if random.random_bool(density) { x } else { 0.0 })
}

/// Calls `check` with (B, I, O) and a share of non-zero inputs: dense, sparse and blank.
fn for_each_case(mut check: impl FnMut((usize, usize, usize), f64, &mut Generator)) {
    let random = &mut seeded(1);
    for (b, i, o) in ndarray::indices((EXAMPLES.len(), WIDTHS.len(), WIDTHS.len())) {
        for density in [1.0, 0.15, 0.0] {
            check((EXAMPLES[b], WIDTHS[i], WIDTHS[o]), density, random);
        }
    }
}

fn product(a: &Matrix, b: &Matrix) -> Table {
    widen(a.view()).dot(&widen(b.view()))
}

fn poisoned(shape: (usize, usize)) -> Matrix {
    Matrix::from_elem(shape, f32::NAN)
}

fn check_multiply(sizes @ (b, i, o): (usize, usize, usize), density: f64, random: &mut Generator) {
    let (x, w, mut out) = (sparse((b, i), density, random), uniform((i, o), 1.0, random), poisoned((b, o)));
    kernels::multiply(x.view(), &panels(&w), &mut out);
    assert_close(&widen(out.view()), &product(&x, &w), TOLERANCE, format_args!("x·W {sizes:?} {density}"));
}

fn check_transposed(sizes @ (b, i, o): (usize, usize, usize), density: f64, random: &mut Generator) {
    let (x, w, mut out) = (sparse((b, o), density, random), uniform((i, o), 1.0, random), poisoned((b, i)));
    kernels::multiply_transposed(x.view(), &panels(&w), None, &mut out);
    let expected = product(&x, &w.reversed_axes());
    assert_close(&widen(out.view()), &expected, TOLERANCE, format_args!("x·Wᵀ {sizes:?} {density}"));
}

fn check_needed(sizes @ (b, i, o): (usize, usize, usize), density: f64, random: &mut Generator) {
    let (x, w, mut out) = (uniform((b, o), 1.0, random), uniform((i, o), 1.0, random), poisoned((b, i)));
    let needed = sparse((b, i), density, random);
    kernels::multiply_transposed(x.view(), &panels(&w), Some(needed.view()), &mut out);
    // As the caller does. A NaN left where nothing is needed would survive this.
    let gate = needed.mapv(|value| f64::from(value != 0.0));
    let (found, expected) = (widen(out.view()) * &gate, product(&x, &w.reversed_axes()) * &gate);
    assert_close(&found, &expected, TOLERANCE, format_args!("gated x·Wᵀ {sizes:?} {density}"));
}

fn check_gradient(sizes @ (b, i, o): (usize, usize, usize), density: f64, random: &mut Generator) {
    let pairs = [b, 1].map(|rows| (sparse((rows, i), density, random), uniform((rows, o), 1.0, random)));
    let terms = pairs.each_ref().map(|(input, delta)| Term { input: input.view(), delta: delta.view() });
    let [first, second] = pairs.each_ref().map(|(input, delta)| product(&input.t().to_owned(), delta));
    let start = panels(&uniform((i, o), 1.0, random));
    let what = format!("xᵀ·δ {sizes:?} {density}");

    let mut sum = start.clone();
    apply_gradient(Gradient::Sum(&terms[..1]), [&mut sum], ZeroRows::Skip, |[sum], g| *sum += g);
    assert_close(&table(&sum), &(table(&start) + &first), TOLERANCE, &what);
    assert!(sum == panels(&sum.to_matrix()), "the padding of {what} stays zero");

    // This rule changes every value, so it shows a row that is missed or visited twice.
    let both = first + second;
    let stored = panels(&both.mapv(|g| g as f32));
    for gradient in [Gradient::Sum(&terms), Gradient::Stored(&stored)] {
        let (mut halved, mut copy) = (start.clone(), start.clone());
        apply_gradient(gradient, [&mut halved, &mut copy], ZeroRows::Visit, |[w, copy], g| {
            (*w, *copy) = (*w * Lanes::splat(0.5) - g, g);
        });
        assert_close(&table(&halved), &(table(&start) * 0.5 - &both), TOLERANCE, &what);
        assert_close(&table(&copy), &both, TOLERANCE, &what);
    }
}

#[test]
fn multiply() {
    for_each_case(check_multiply);
}

#[test]
fn multiply_transposed() {
    for_each_case(check_transposed);
}

#[test]
fn multiply_transposed_where_needed() {
    for_each_case(check_needed);
}

#[test]
fn gradient_products() {
    for_each_case(check_gradient);
}

#[test]
fn the_fused_step_of_one_example_propagates_through_the_old_weights() {
    for_each_case(|(_, i, o), density, random| {
        let (x, delta) = (sparse((1, i), density, random), uniform((1, o), 1.0, random));
        let before = uniform((i, o), 1.0, random);
        let (mut weights, mut out) = (panels(&before), poisoned((1, i)));
        kernels::descend_single(Term { input: x.view(), delta: delta.view() }, 0.5, &mut weights, &mut out);
        assert_close(&widen(out.view()), &product(&delta, &before.t().to_owned()), TOLERANCE, "δ·Wᵀ");
        let after = widen(before.view()) - product(&x.reversed_axes(), &delta) * 0.5;
        assert_close(&table(&weights), &after, TOLERANCE, "the new weights");
    });
}

#[test]
fn a_larger_product_leaves_nothing_behind() {
    let (nan, random) = (poisoned((70, 70)), &mut seeded(2));
    for check in [check_multiply, check_transposed, check_needed, check_gradient] {
        for sizes in [(1, 1, 1), (1, 33, 5), (3, 5, 33), (5, 31, 63), (9, 65, 2)] {
            for density in [1.0, 0.15, 0.0] {
                let (mut weights, mut out) = (panels(&nan), nan.clone());
                kernels::multiply(nan.view(), &weights, &mut out);
                kernels::multiply_transposed(nan.view(), &weights, None, &mut out);
                let terms = [Term { input: nan.view(), delta: nan.view() }];
                apply_gradient(Gradient::Sum(&terms), [&mut weights], ZeroRows::Visit, |[w], g| *w += g);
                check(sizes, density, random);
            }
        }
    }
}

/// Cached codes rely on this: they are computed in one batch and used in others.
#[test]
fn an_example_gives_the_same_bits_in_any_batch() {
    for_each_case(|(b, i, o), density, random| {
        let (mut x, w) = (sparse((b, i), density, random), panels(&uniform((i, o), 1.0, random)));
        let (example, row) = (sparse((1, i), 0.5, random), random.random_range(0..b));
        x.row_mut(row).assign(&example.row(0));
        let (mut together, mut alone) = (poisoned((1, 1)), poisoned((2, 2)));
        kernels::multiply(x.view(), &w, &mut together);
        kernels::multiply(example.view(), &w, &mut alone);
        assert_eq!(together.row(row), alone.row(0));
    });
}

#[test]
fn panels_are_made_from_columns_and_give_any_run_of_rows_or_columns() {
    let random = &mut seeded(4);
    for shape in [(1, 1), (1, 70), (128, 32), (129, 33), (300, 97)] {
        let matrix = uniform(shape, 1.0, random);
        let by_columns: Vec<f32> = matrix.t().iter().copied().collect();
        let held = kernels::Panels::from_columns(shape, &by_columns, |value| value);
        assert_eq!(held, panels(&matrix));
        for (first, end) in [(0, shape.1), (shape.1 / 3, shape.1), (shape.1 / 3, shape.1 / 2)] {
            let mut read = vec![f32::NAN; (end - first) * shape.0];
            held.read_columns(first..end, &mut read, |value| value);
            assert_eq!(read, by_columns[first * shape.0..end * shape.0]);
            read.fill(f32::NAN);
            held.transposed().read_rows(first..end, &mut read, |value| value);
            assert_eq!(read, by_columns[first * shape.0..end * shape.0]);
        }
    }
}

#[test]
fn panels_behave_as_the_matrix_they_hold() {
    let random = &mut seeded(3);
    for shape in WIDTHS.into_iter().flat_map(|rows| WIDTHS.map(|columns| (rows, columns))) {
        let (matrix, corner) = (uniform(shape, 1.0, random), (shape.0 - 1, shape.1 - 1));
        let (held, wide) = (panels(&matrix), widen(matrix.view()));
        assert_eq!(held.transposed().to_matrix(), matrix.t());
        assert_eq!(held.get(corner.0, corner.1), matrix[corner]);
        assert_near(held.root_mean_square(), wide.pow2().mean().unwrap().sqrt(), 1e-6, "root mean square");

        let (mut sums, mut raised) = (panels(&poisoned((1, 70))), matrix.clone());
        sums.set_to_column_sums(matrix.view());
        sums.add_to_rows(&mut raised);
        assert_close(
            &widen(raised.view()),
            &(&wide + wide.sum_axis(ndarray::Axis(0))),
            TOLERANCE,
            "column sums",
        );

        for outlier in [-1.5, f32::NAN] {
            let mut copy = held.clone();
            copy.set(corner.0, corner.1, outlier);
            assert!(held.is_within(1.0) && !copy.is_within(1.0));
        }
        assert_eq!(held.to_matrix(), matrix);
    }
}

/// `function` at 200,001 points of ±`range`, paired with them.
fn sampled(function: fn(&mut [f32]), range: f32) -> impl Iterator<Item = (f64, f64)> {
    let x: Vec<f32> = (-100_000..=100_000).map(|step| range * (step as f32 / 1e5)).collect();
    let mut y = x.clone();
    function(&mut y);
    x.into_iter().zip(y).map(|(x, y)| (x.into(), y.into()))
}

#[test]
fn exp_sigmoid_and_tanh_keep_their_error_bounds() {
    for range in [0.01, 3.0, 45.0, 1e30] {
        for (x, y) in sampled(kernels::exp, range) {
            assert!((y / x.clamp(-40.0, 40.0).exp() - 1.0).abs() <= 1e-6, "exp {x} = {y}");
        }
        for (x, y) in sampled(kernels::sigmoid, range) {
            assert_near(y, 1.0 / (1.0 + (-x).exp()), 1e-6, format_args!("sigmoid {x}"));
            assert!((0.0..=1.0).contains(&y) && ((y * y) as f32).is_normal());
        }
        for (x, y) in sampled(kernels::tanh, range) {
            assert_near(y, x.tanh(), 1e-6, format_args!("tanh {x}"));
            assert!(y.abs() <= 1.0);
        }
    }
}

#[test]
fn softplus_sum_keeps_its_error_bound() {
    let random = &mut seeded(4);
    for length in WIDTHS.into_iter().chain([0, 255, 256, 257, 784, 5000]) {
        // Near z = 0 the factors that share a logarithm are at their largest.
        for range in [1e-6, 3.0, 100.0] {
            let (z, t) = (uniform((1, length), range, random), uniform((1, length), 1.0, random).abs());
            let (wide_z, wide_t) = (widen(z.view()), widen(t.view()));
            let expected = (wide_z.mapv(|z| z.exp().ln_1p()) - &wide_z * wide_t).sum();
            let found = kernels::softplus_sum(kernels::values(z.view()), kernels::values(t.view()));
            let bound = 1e-6 * length as f64 + f64::from(f32::EPSILON) * wide_z.abs().sum();
            assert!((found - expected).abs() <= bound, "{found}, not {expected}, for {length} in ±{range}");
        }
    }
}
