//! How a gradient g changes the weights w, at rate α and with weight decay λ. Biases do not decay.

use std::collections::BTreeMap;

use crate::kernels::{
    Gradient, Lanes, Panels, Rows, Term, ZeroRows, add_gradient, apply_gradient, flush_tiny, madd,
};
use crate::model::{Descent, LayerName, Name, Role};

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

/// Momentum's v, or Adam's m and v. Each is allocated when it is first needed.
pub type Moments = [Option<Panels>; 2];

pub struct Optimizer {
    method: Method,
    weight_decay: f32,
    rate: f32,
    /// Counted from one, for Adam's bias correction.
    update: u64,
    piece: Piece,
    pub(super) moments: BTreeMap<Name, Moments>,
    /// The gradients of a batch's pieces so far.
    sums: BTreeMap<Name, Option<Panels>>,
    /// The weights whose sum holds more than that, so that even a whole batch must go through it.
    pulled: Option<Name>,
    bias_gradient: Panels,
}

impl Descent for Optimizer {
    fn update_weights(&mut self, layer: LayerName, weights: &mut Panels, terms: &[Term]) {
        self.take(layer.weight(), weights, Gradient::Sum(terms));
    }

    fn pull_units(&mut self, layer: LayerName, weights: &Panels, pulls: &[f32]) {
        let sum = self.sums.entry(layer.weight()).or_default();
        sum.get_or_insert_with(|| Panels::zeros(weights.dim())).add_scaled_columns(weights, pulls);
        self.pulled = Some(layer.weight());
    }

    fn update_bias(&mut self, layer: LayerName, bias: &mut Panels, delta: Rows) {
        self.bias_gradient.set_to_column_sums(delta);
        let gradient = self.bias_gradient.clone();
        self.take(layer.bias(), bias, Gradient::Stored(&gradient));
    }

    fn plain_rate(&self) -> Option<f32> {
        let is_plain = self.method == Method::Sgd && self.weight_decay == 0.0 && self.piece == Piece::Whole;
        is_plain.then_some(self.rate)
    }
}

impl Optimizer {
    pub fn new(method: Method, weight_decay: f32) -> Self {
        let (moments, sums, pulled, bias_gradient) = Default::default();
        Self {
            method,
            weight_decay,
            rate: 0.0,
            update: 1,
            piece: Piece::Whole,
            moments,
            sums,
            pulled,
            bias_gradient,
        }
    }

    /// Says what the next step is: a `piece` of the batch after `updates_done` others.
    pub fn prepare(&mut self, updates_done: u64, rate: f32, piece: Piece) {
        (self.update, self.rate, self.piece) = (updates_done + 1, rate, piece);
    }

    fn take(&mut self, name: Name, parameter: &mut Panels, gradient: Gradient) {
        let is_pulled = self.pulled.take_if(|pulled| *pulled == name).is_some();
        if self.piece == Piece::Whole && !is_pulled {
            return self.apply(name, parameter, gradient);
        }
        let mut sum =
            self.sums.entry(name).or_default().take().unwrap_or_else(|| Panels::zeros(parameter.dim()));
        add_gradient(gradient, &mut sum);
        if self.piece != Piece::Early {
            self.apply(name, parameter, Gradient::Stored(&sum));
            sum.clear();
        }
        self.sums.insert(name, Some(sum));
    }

    fn apply(&mut self, name: Name, parameter: &mut Panels, gradient: Gradient) {
        let splat = Lanes::splat;
        let shape = parameter.dim();
        let zeros = || Panels::zeros(shape);
        let [first, second] = self.moments.entry(name).or_default();
        let decay = if name.role == Role::Weight { self.weight_decay } else { 0.0 };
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
