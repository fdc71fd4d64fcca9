//! The three products of a training step.

use std::cell::RefCell;

use super::combine::{combine, revise};
use super::dots::{self, Chosen};
use super::factor::{Factor, SPARSE_COST};
use super::lanes::Lanes;
use super::panels::{Panels, VECTORS, WIDTH};
use super::threads::share_chunks;
use super::{MEMORY_COST, Matrix, Rows, reshape, single, values};

/// Working memory that grows to the largest product so far, so that a step allocates nothing.
#[derive(Default)]
struct Packed {
    left: Factor,
    right: Panels,
    result: Panels,
    sums: Vec<Lanes>,
}

thread_local! {
    static PACKED: RefCell<Packed> = RefCell::default();
    /// Used by the parts of a job, while their caller holds `PACKED`.
    static CHOSEN: RefCell<Chosen> = RefCell::default();
}

/// out = x·W, for x of B × I and W of I × O.
pub fn multiply(x: Rows, weights: &Panels, out: &mut Matrix) {
    PACKED.with_borrow_mut(|Packed { left, result, .. }| {
        left.set(x, weights.dim().1);
        result.reshape((x.nrows(), weights.dim().1));
        combine(left, weights, [result], ZeroRows::Visit, |[value], product| *value = product);
        result.read_into(out);
    });
}

/// out = x·Wᵀ, for x of B × O and W of I × O.
///
/// Where `needed` (B × I) is zero, so may `out` be: the caller is about to multiply it by zero.
pub fn multiply_transposed(x: Rows, weights: &Panels, needed: Option<Rows>, out: &mut Matrix) {
    let (examples, inputs) = (x.nrows(), weights.dim().0);
    assert_eq!(x.ncols(), weights.dim().1);
    if examples == 1 {
        return for_one_example(x, inputs, out, |x, sums| single::dots(x, weights, sums));
    }
    let needed = needed.map(values).filter(|needed| {
        SPARSE_COST * (needed.iter().filter(|&&value| value != 0.0).count() as f32) < needed.len() as f32
    });
    PACKED.with_borrow_mut(|Packed { right, result, .. }| {
        right.reshape(x.dim());
        right.write_rows(0, x);
        result.reshape((examples, inputs));
        let (stride, work) = (result.stride(), (x.len() * inputs) as f32);
        share_chunks([result.strips_mut()], stride, work, |index, [panel]| match needed {
            Some(needed) => CHOSEN.with_borrow_mut(|chosen| {
                chosen.fill(right, weights, index * WIDTH, panel, |b, i| needed[b * inputs + i] != 0.0);
            }),
            None => dots::all(right, weights, index * WIDTH, panel),
        });
        result.read_into(out);
    });
}

/// For a `term` of one example: out = δ·Wᵀ, and then W ← W − `rate` · inputᵀ·δ, in one pass over W.
pub fn descend_single(term: Term, rate: f32, weights: &mut Panels, out: &mut Matrix) {
    let (inputs, outputs) = weights.dim();
    assert_eq!((term.input.dim(), term.delta.dim()), ((1, inputs), (1, outputs)));
    for_one_example(term.delta, inputs, out, |delta, sums| {
        single::dots_and_add(delta, weights, sums, values(term.input), -rate);
    });
}

fn for_one_example(x: Rows, inputs: usize, out: &mut Matrix, dots: impl FnOnce(&Panels, &mut [Lanes])) {
    PACKED.with_borrow_mut(|Packed { right, sums, .. }| {
        right.reshape(x.dim());
        right.write_rows(0, x);
        sums.clear();
        sums.resize(inputs, Lanes::ZERO);
        dots(right, sums);
        reshape(out, (1, inputs));
        out.iter_mut().zip(sums).for_each(|(value, sum)| *value = sum.reduce_add());
    });
}

/// inputᵀ·δ, for an input of B × I and a δ of B × O: what one use of a weight matrix adds to its gradient.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub input: Rows<'a>,
    pub delta: Rows<'a>,
}

#[derive(Clone, Copy)]
pub enum Gradient<'a, 'b> {
    /// A sum of products. It is used a register tile at a time and never written to memory.
    Sum(&'a [Term<'b>]),
    Stored(&'a Panels),
}

/// Whether a rule must also see the rows in which the gradient is known to be zero.
#[derive(Clone, Copy, PartialEq)]
pub enum ZeroRows {
    Skip,
    Visit,
}

/// Calls `rule(values, g)` for each vector g of the gradient, with the same vector of each of the `planes`
/// (weights, and an optimiser's state). Padding is visited too, so the rule keeps a zero weight with a zero
/// gradient at zero.
pub fn apply_gradient<const N: usize>(
    gradient: Gradient,
    planes: [&mut Panels; N],
    zero_rows: ZeroRows,
    rule: impl Fn(&mut [Lanes; N], Lanes) + Sync,
) {
    match gradient {
        Gradient::Sum(terms) => PACKED.with_borrow_mut(|Packed { left, right, .. }| {
            let (inputs, outputs) = planes[0].dim();
            assert!(terms.iter().all(|term| term.input.dim() == (term.delta.nrows(), inputs)));
            left.set_transposed(inputs, terms.iter().map(|term| values(term.input)), outputs);
            right.reshape((terms.iter().map(|term| term.delta.nrows()).sum(), outputs));
            terms.iter().fold(0, |first, term| {
                right.write_rows(first, term.delta);
                first + term.delta.nrows()
            });
            combine(left, right, planes, zero_rows, rule);
        }),
        Gradient::Stored(stored) => {
            assert!(planes.iter().all(|plane| plane.dim() == stored.dim()));
            let work = MEMORY_COST * (N * WIDTH * stored.strips().len()) as f32;
            share_chunks(planes.map(Panels::strips_mut), stored.stride(), work, |panel, mut planes| {
                for (index, strip) in stored.panel(panel).iter().enumerate() {
                    for v in 0..VECTORS {
                        revise(planes.each_mut().map(|strips| &mut strips[index].0[v]), strip.0[v], &rule);
                    }
                }
            });
        }
    }
}

/// sum ← sum + g
pub fn add_gradient(gradient: Gradient, sum: &mut Panels) {
    apply_gradient(gradient, [sum], ZeroRows::Skip, |[sum], g| *sum += g);
}
