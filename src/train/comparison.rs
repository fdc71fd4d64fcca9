//! Whether one error is clearly lower than another, or the examples cannot tell them apart.
//!
//! Two models that are tested on the same examples mostly fail on the same ones, so their errors are not
//! independent. The test therefore looks at each example's difference d = a − b:
//!
//! ```text
//! z = (|Σ d| − max |d|) / √(Σ d²)
//! ```
//!
//! If neither model is better, each d is as likely to have the other sign, and √(Σ d²) is the spread of the sum.
//! For mistakes, where d is 0 or ±1, this is McNemar's test with its correction for continuity.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Score;

/// Chance passes this one time in twenty.
const CLEAR: f64 = 1.96;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Lower,
    /// No clear difference, which is not proof that there is none.
    Same,
    Higher,
}

/// The error on each example of a set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Errors {
    /// Equal for the same examples in the same order.
    pub set: u32,
    pub values: Vec<f32>,
}

/// A score, and what it is made of if that is known. For a published figure it is not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Outcome {
    pub score: Score,
    pub errors: Option<Errors>,
}

/// How `a` stands to `b`: example by example if they share their examples, and otherwise by their totals.
pub fn compare(a: &Outcome, b: &Outcome) -> Order {
    match (&a.errors, &b.errors) {
        (Some(a), Some(b)) if (a.set, a.values.len()) == (b.set, b.values.len()) => {
            paired(&a.values, &b.values)
        }
        _ => unpaired(&a.score, &b.score),
    }
}

pub(super) fn paired(a: &[f32], b: &[f32]) -> Order {
    let (mut sum, mut squares, mut largest) = (0.0, 0.0, 0.0_f64);
    for d in a.iter().zip(b).map(|(&a, &b)| f64::from(a) - f64::from(b)) {
        (sum, squares, largest) = (sum + d, squares + d * d, largest.max(d.abs()));
    }
    order(sum, largest + CLEAR * f64::sqrt(squares))
}

/// One example's worth is allowed for here too, or a single example would have no spread and decide.
fn unpaired(a: &Score, b: &Score) -> Order {
    let one_example = a.mistakes.map_or(a.error.max(b.error), |_| 1.0) / a.examples.min(b.examples) as f64;
    order(a.error - b.error, one_example + CLEAR * a.standard_error.hypot(b.standard_error))
}

fn order(difference: f64, margin: f64) -> Order {
    match difference {
        _ if difference < -margin => Order::Lower,
        _ if difference > margin => Order::Higher,
        _ => Order::Same,
    }
}
