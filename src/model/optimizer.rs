//! How a gradient g changes the weights w, at rate α and with weight decay λ.

use crate::kernels::{
    Gradient, Lanes, Matrix, Panels, Rows, Term, ZeroRows, apply_gradient, descend_single, flush_tiny, madd,
    multiply_transposed,
};

const ADAM_BETAS: (f32, f32) = (0.9, 0.999);
const ADAM_EPSILON: f32 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// w ← w − α (g + λw)
    Sgd,
    /// v ← μv + g + λw, then w ← w − αv
    Momentum(f32),
    /// m and v are running means of g + λw and of its square; w ← w − α m̂ / (√v̂ + ε)
    Adam,
}

/// Which part of its batch a backward pass covers. A large batch goes in pieces, so that a pause is prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Whole,
    /// The gradient is only added up.
    Early,
    Last,
}

/// What is remembered about one parameter matrix. Each part is allocated when it is first needed.
#[derive(Clone, Default)]
struct Slot {
    sum: Option<Panels>,
    moments: [Option<Panels>; 2],
}

/// Updates the parameters of numbered layers, each a weight matrix and a bias.
#[derive(Clone)]
pub struct Optimizer {
    method: Method,
    weight_decay: f32,
    rate: f32,
    /// Counted from one, for Adam's bias correction.
    update: u64,
    piece: Piece,
    slots: Vec<Slot>,
    bias_gradient: Panels,
}

impl Optimizer {
    pub fn new(method: Method, weight_decay: f32) -> Self {
        let (slots, bias_gradient) = Default::default();
        Self { method, weight_decay, rate: 0.0, update: 1, piece: Piece::Early, slots, bias_gradient }
    }

    /// An optimiser that changes nothing and only adds gradients up, for [`Self::gradient`] to show.
    pub fn recorder() -> Self {
        Self::new(Method::Sgd, 0.0)
    }

    /// Says what the next backward pass is: a `piece` of the batch after `updates_done` others.
    pub fn prepare(&mut self, updates_done: u64, rate: f32, piece: Piece) {
        (self.update, self.rate, self.piece) = (updates_done + 1, rate, piece);
    }

    /// The gradients of a layer's weights and bias that have been added up and not yet applied.
    pub fn gradient(&self, layer: usize) -> [Option<&Panels>; 2] {
        [2 * layer, 2 * layer + 1].map(|slot| self.slots.get(slot)?.sum.as_ref())
    }

    /// (slot, 0 for the first moment or 1 for the second, values). Layer l has slots 2l and 2l + 1.
    pub fn moments(&self) -> impl Iterator<Item = (usize, usize, &Panels)> {
        self.slots.iter().enumerate().flat_map(|(index, slot)| {
            (0..2).filter_map(move |order| Some((index, order, slot.moments[order].as_ref()?)))
        })
    }

    pub fn set_moment(&mut self, slot: usize, order: usize, values: Panels) {
        self.add_slots_up_to(slot);
        self.slots[slot].moments[order] = Some(values);
    }

    fn add_slots_up_to(&mut self, slot: usize) {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, Slot::default());
        }
    }

    /// ∂J/∂W = Σ inputᵀ·δ
    pub(super) fn update_weights(&mut self, layer: usize, weights: &mut Panels, terms: &[Term]) {
        self.take(2 * layer, weights, Gradient::Sum(terms), self.weight_decay);
    }

    /// Sets `back` to δ·Wᵀ, at least where it is `needed`, and only then updates W.
    pub(super) fn propagate_and_update(
        &mut self,
        layer: usize,
        weights: &mut Panels,
        term: Term,
        needed: Option<Rows>,
        back: &mut Matrix,
    ) {
        let is_plain = self.method == Method::Sgd && self.weight_decay == 0.0 && self.piece == Piece::Whole;
        if is_plain && term.delta.nrows() == 1 {
            descend_single(term, self.rate, weights, back);
        } else {
            multiply_transposed(term.delta, weights, needed, back);
            self.update_weights(layer, weights, &[term]);
        }
    }

    /// ∂J/∂b = the sum of δ over the examples. Biases do not decay.
    pub(super) fn update_bias(&mut self, layer: usize, bias: &mut Panels, delta: Rows) {
        self.bias_gradient.set_to_column_sums(delta);
        let gradient = self.bias_gradient.clone();
        self.take(2 * layer + 1, bias, Gradient::Stored(&gradient), 0.0);
    }

    fn take(&mut self, slot: usize, parameter: &mut Panels, gradient: Gradient, decay: f32) {
        self.add_slots_up_to(slot);
        if self.piece == Piece::Whole {
            return self.apply(slot, parameter, gradient, decay);
        }
        let mut sum = self.slots[slot].sum.take().unwrap_or_else(|| Panels::zeros(parameter.dim()));
        apply_gradient(gradient, [&mut sum], ZeroRows::Skip, |[sum], g| *sum += g);
        if self.piece == Piece::Last {
            self.apply(slot, parameter, Gradient::Stored(&sum), decay);
            sum.clear();
        }
        self.slots[slot].sum = Some(sum);
    }

    fn apply(&mut self, slot: usize, parameter: &mut Panels, gradient: Gradient, decay: f32) {
        let splat = Lanes::splat;
        let shape = parameter.dim();
        let zeros = || Panels::zeros(shape);
        let [first, second] = &mut self.slots[slot].moments;
        let (minus_rate, lambda) = (splat(-self.rate), splat(decay));
        match self.method {
            Method::Sgd if decay == 0.0 => {
                apply_gradient(gradient, [parameter], ZeroRows::Skip, move |[w], g| {
                    *w = madd(minus_rate, g, *w)
                });
            }
            Method::Sgd => apply_gradient(gradient, [parameter], ZeroRows::Visit, move |[w], g| {
                *w = flush_tiny(madd(minus_rate, madd(lambda, *w, g), *w));
            }),
            Method::Momentum(mu) => {
                let planes = [parameter, first.get_or_insert_with(zeros)];
                apply_gradient(gradient, planes, ZeroRows::Visit, move |[w, v], g| {
                    *v = flush_tiny(madd(splat(mu), *v, madd(lambda, *w, g)));
                    *w = flush_tiny(madd(minus_rate, *v, *w));
                });
            }
            Method::Adam => {
                // m and v are kept without their factors 1 − β, which join the bias corrections in two scalars.
                let (beta_1, beta_2) = ADAM_BETAS;
                let scale =
                    |beta: f32| (1.0 - f64::from(beta)) / (1.0 - f64::from(beta).powf(self.update as f64));
                let root = scale(beta_2).sqrt();
                let step = minus_rate * splat((scale(beta_1) / root) as f32);
                let epsilon = splat(ADAM_EPSILON / root as f32);
                let planes = [parameter, first.get_or_insert_with(zeros), second.get_or_insert_with(zeros)];
                apply_gradient(gradient, planes, ZeroRows::Visit, move |[w, m, v], g| {
                    let g = madd(lambda, *w, g);
                    *m = flush_tiny(madd(splat(beta_1), *m, g));
                    // The constant, far below ε², stops v from decaying into the denormals.
                    *v = madd(splat(beta_2), *v, madd(g, g, splat(1e-30)));
                    *w = madd(step, *m / (v.sqrt() + epsilon), *w);
                });
            }
        }
    }
}
