//! Reverse-mode differentiation of scalars, so that the reference states objectives and derives nothing.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use ndarray::{Array2, ArrayView1};

use crate::support::Table;

#[derive(Clone, Copy)]
pub struct Var {
    pub value: f64,
    /// `None` for a constant.
    node: Option<u32>,
}

#[derive(Default)]
struct Tape {
    nodes: u32,
    /// (result, operand, ∂result/∂operand), in the order of evaluation.
    edges: Vec<(u32, u32, f64)>,
}

thread_local! {
    static TAPE: RefCell<Tape> = RefCell::default();
}

pub fn constant(value: impl Into<f64>) -> Var {
    Var { value: value.into(), node: None }
}

fn record(value: f64, slopes: impl IntoIterator<Item = (Var, f64)>) -> Var {
    TAPE.with_borrow_mut(|Tape { nodes, edges }| {
        let (node, before) = (*nodes, edges.len());
        slopes.into_iter().for_each(|(from, slope)| edges.extend(from.node.map(|from| (node, from, slope))));
        let varies = edges.len() > before;
        *nodes += u32::from(varies);
        Var { value, node: varies.then_some(node) }
    })
}

/// The derivative of `function` with respect to each element of its argument, at `point`.
pub fn gradient(point: &[Table], function: impl FnOnce(&[Array2<Var>]) -> Var) -> Vec<Table> {
    let mut nodes = 0;
    let mut variable = |value| {
        nodes += 1;
        Var { value, node: Some(nodes - 1) }
    };
    let variables: Vec<_> = point.iter().map(|table| table.mapv(&mut variable)).collect();
    TAPE.set(Tape { nodes, edges: Vec::new() });
    let result = function(&variables);
    let tape = TAPE.take();
    let mut slopes = vec![0.0; tape.nodes as usize];
    slopes[result.node.unwrap() as usize] = 1.0;
    for &(to, from, slope) in tape.edges.iter().rev() {
        slopes[from as usize] += slope * slopes[to as usize];
    }
    variables.iter().map(|table| table.mapv(|variable| slopes[variable.node.unwrap() as usize])).collect()
}

pub fn sum(terms: impl IntoIterator<Item = Var>) -> Var {
    terms.into_iter().fold(constant(0), Add::add)
}

pub fn dot(a: ArrayView1<Var>, b: ArrayView1<Var>) -> Var {
    let pairs = || a.iter().zip(&b);
    let value = pairs().map(|(a, b)| a.value * b.value).sum();
    record(value, pairs().flat_map(|(&a, &b)| [(a, b.value), (b, a.value)]))
}

impl Var {
    pub fn exp(self) -> Self {
        record(self.value.exp(), [(self, self.value.exp())])
    }

    pub fn ln(self) -> Self {
        record(self.value.ln(), [(self, self.value.recip())])
    }

    pub fn half_square(self) -> Self {
        constant(0.5) * self * self
    }

    pub fn positive_part(self) -> Self {
        if self.value > 0.0 { self } else { constant(0) }
    }
}

impl Add for Var {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        record(self.value + other.value, [(self, 1.0), (other, 1.0)])
    }
}

impl Sub for Var {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        record(self.value - other.value, [(self, 1.0), (other, -1.0)])
    }
}

impl Neg for Var {
    type Output = Self;
    fn neg(self) -> Self {
        record(-self.value, [(self, -1.0)])
    }
}

impl Mul for Var {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        record(self.value * other.value, [(self, other.value), (other, self.value)])
    }
}

impl Div for Var {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let ratio = self.value / other.value;
        record(ratio, [(self, other.value.recip()), (other, -ratio / other.value)])
    }
}
