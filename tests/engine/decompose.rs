//! Eigenvectors and orthonormal bases, against their definitions and against spectra that are known.

use std::f64::consts::PI;

use ndarray::{Array1, Array2};
use rand::RngExt;
use sdae::kernels::{Eigen, orthonormal_rows};

use crate::support::seeded;
use crate::test;

fn random(shape: (usize, usize)) -> Array2<f64> {
    let mut random = seeded(1);
    Array2::from_shape_simple_fn(shape, || random.random::<f64>() - 0.5)
}

fn assert_near(found: &Array2<f64>, expected: &Array2<f64>, scale: f64) {
    assert_eq!(found.dim(), expected.dim());
    assert!((found - expected).iter().all(|gap| gap.abs() <= 1e-13 * scale), "{found}\nis not\n{expected}");
}

fn assert_orthonormal(rows: &Array2<f64>) {
    assert_near(&rows.dot(&rows.t()), &Array2::eye(rows.nrows()), 1.0);
}

#[test]
fn orthonormal_eigenvectors_rebuild_the_matrix() {
    for size in [0, 1, 2, 3, 10, 75] {
        let (square, thin) = (random((size, size)), random((size, 2)));
        let graded = &square * &Array1::from_shape_fn(size, |i| 0.3_f64.powi(i as i32));
        let awkward = [
            &square + &square.t(),
            thin.dot(&thin.t()) * 1e60,
            graded.t().dot(&graded) * 1e-60,
            Array2::zeros((size, size)),
            Array2::ones((size, size)),
            Array2::from_shape_fn((size, size), |(i, j)| f64::from(i + j + 1 == size)),
        ];
        for matrix in awkward {
            let Eigen { values, vectors } = Eigen::leading(matrix.clone(), usize::MAX);
            assert!(values.is_sorted_by(|a, b| a >= b));
            assert_orthonormal(&vectors);
            let largest = values.iter().fold(0.0, |most, value| value.abs().max(most));
            assert_near(&(&vectors.t() * &Array1::from(values)).dot(&vectors), &matrix, largest);
        }
    }
}

/// The covariance of a random walk is min(i, j).
#[test]
fn a_random_walk_has_its_known_variances() {
    let walk = Array2::from_shape_fn((60, 60), |(i, j)| (1 + i.min(j)) as f64);
    let Eigen { values, vectors } = Eigen::leading(walk, 7);
    assert_eq!((values.len(), vectors.dim()), (7, (7, 60)));
    for (k, value) in values.into_iter().enumerate() {
        let expected = (2.0 * ((2 * k + 1) as f64 * PI / 242.0).sin()).powi(-2);
        assert!((value - expected).abs() < 1e-10, "{value}, not {expected}");
    }
}

#[test]
fn a_matrix_that_is_not_finite_does_not_hang() {
    for bad in [f64::NAN, f64::INFINITY] {
        let mut matrix = Array2::ones((5, 5));
        matrix[(2, 2)] = bad;
        assert!(Eigen::leading(matrix, 5).values.iter().any(|value| !value.is_finite()));
    }
}

#[test]
fn an_orthonormal_basis_holds_the_rows_even_if_they_depend_on_one_another() {
    let dependent = random((9, 2)).dot(&random((2, 30)));
    for rows in [random((1, 1)), random((6, 6)), random((9, 30)), dependent, Array2::zeros((3, 8))] {
        let basis = orthonormal_rows(rows.clone());
        assert_orthonormal(&basis);
        assert_near(&rows.dot(&basis.t()).dot(&basis), &rows, 1.0);
    }
}
