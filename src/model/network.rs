//! A feed-forward network is a slice of layers. This is back-propagation through one (thesis, section 2.3).

use ndarray::Axis;

use super::dense::Dense;
use super::loss::Loss;
use super::step::Step;
use crate::kernels::{Matrix, Room, Rows, Scratch, Term};

/// a⁽⁰⁾ = x, and a⁽ˡ⁺¹⁾ is the output of layer l.
#[derive(Clone, Copy)]
pub struct Activations<'a> {
    x: Rows<'a>,
    pub outputs: &'a [Matrix],
}

impl<'a> Activations<'a> {
    /// a⁽ˡ⁾, which layer l is fed.
    pub fn at(self, l: usize) -> Rows<'a> {
        l.checked_sub(1).map_or(self.x, |below| self.outputs[below].view())
    }

    pub fn top(self) -> Rows<'a> {
        self.at(self.outputs.len())
    }
}

/// a⁽ˡ⁺¹⁾ = f(a⁽ˡ⁾·W + b)
pub fn forward<'a, 'r: 'a>(layers: &[Dense], x: Rows<'a>, room: &mut Room<'r>) -> Activations<'a> {
    let outputs = room.matrices(layers.len());
    layers.iter().zip(&mut *outputs).fold(x.reborrow(), |a, (layer, output)| layer.forward(a, output));
    Activations { x, outputs }
}

/// From the last layer's δ to the first one's, by δ⁽ˡ⁻¹⁾ = (δ⁽ˡ⁾·Wᵀ) ⊙ f′(z⁽ˡ⁻¹⁾). Every layer but the first is
/// updated as soon as δ has passed through it, while its W is still in the cache.
pub fn backward<'a, 's: 'a>(
    layers: &mut [Dense],
    a: Activations,
    mut delta: Rows<'a>,
    step: &mut Step<'s>,
) -> Rows<'a> {
    for l in (1..layers.len()).rev() {
        let (dj_da, needed) = (step.room.matrix(), layers[l - 1].gate(a.at(l)));
        layers[l].propagate_and_update(Term { input: a.at(l), delta }, needed, dj_da, step.descent);
        delta = layers[l - 1].backward(a.at(l), dj_da);
    }
    delta
}

/// [`backward`] for layers that others feed: it updates the first one too, and gives ∂J/∂a⁽⁰⁾ where that is `needed`.
pub fn backward_to_input<'s>(
    layers: &mut [Dense],
    a: Activations,
    delta: Rows,
    needed: Option<Rows>,
    step: &mut Step<'s>,
) -> &'s mut Matrix {
    let (delta, dj_dx) = (backward(layers, a, delta.reborrow(), step), step.room.matrix());
    layers[0].propagate_and_update(
        Term { input: a.at(0).reborrow(), delta: delta.reborrow() },
        needed,
        dj_dx,
        step.descent,
    );
    dj_dx
}

/// One step of gradient descent. Returns the loss from before it.
pub fn learn(layers: &mut [Dense], loss: Loss, step: &mut Step) -> f64 {
    let (x, last) = (step.batch.input, layers.len() - 1);
    let a = forward(&layers[..last], x, &mut step.room);
    // The output layer stops at z, because its activation is part of the loss.
    let z = layers[last].weighted_sums(a.top(), step.room.matrix());
    let (value, delta) = loss.differentiate(z, step.batch);
    let delta = backward(layers, a, delta, step);
    layers[0].update(Term { input: x, delta }, step.descent);
    value
}

/// The last layer's output for any number of examples `x`.
pub fn output(layers: &[Dense], x: Rows) -> Matrix {
    in_pieces(x, layers.last().map_or(x.ncols(), Dense::outputs), |x, room| forward(layers, x, room).top())
}

/// A `function` of `x` with this many `outputs`. It takes a few rows at a time, because the kernels keep working
/// memory for the largest product so far.
pub(super) fn in_pieces(
    x: Rows,
    outputs: usize,
    function: impl for<'a> Fn(Rows<'a>, &mut Room<'a>) -> Rows<'a>,
) -> Matrix {
    let (mut out, mut scratch) = (Matrix::zeros((x.nrows(), outputs)), Scratch::default());
    for (x, mut out) in x.axis_chunks_iter(Axis(0), 96).zip(out.axis_chunks_iter_mut(Axis(0), 96)) {
        out.assign(&function(x.reborrow(), &mut scratch.room()));
    }
    out
}
