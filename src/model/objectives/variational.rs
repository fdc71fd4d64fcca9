//! Trains the unrolled stack as a variational autoencoder, whose code is a cloud and not a point.
//!
//! ```text
//! h = μ + exp(v / 2) ⊙ ε                   μ is the top layer's output, and v that of a layer beside it
//! J = mean L(x, r(h)) + β mean KL
//! KL = ½ Σ (μ² + eᵛ − 1 − v)               from N(μ, eᵛ) to the prior N(0, 1)
//! ```

use ndarray::{Zip, s};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::data::random::Draws;
use crate::data::{Split, add_normal};
use crate::kernels::{self, Matrix, Rows, Term, reshape, rows_mut, values_mut};
use crate::model::{
    Activation, Batch, Bound, Costs, Dense, Exam, LayerName, Loss, Losses, Marks, Model, Objective,
    StartingWeights, Step, network,
};

pub(in crate::model) const LOG_VARIANCE: LayerName = LayerName::Side("log_variance");

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object such as {\"beta\": 1}")]
pub struct Variational {
    /// β
    pub beta: f32,
}

impl Default for Variational {
    fn default() -> Self {
        Self { beta: 1.0 }
    }
}

pub struct Vary {
    pub loss: Loss,
    pub beta: f32,
}

/// Draws h, and sets `spread` to exp(v / 2).
fn draw_codes(mu: Rows, v: Rows, draws: Draws, [h, spread]: [&mut Matrix; 2]) {
    reshape(spread, v.dim());
    spread.zip_mut_with(&v, |spread, v| *spread = 0.5 * v);
    kernels::exp(values_mut(spread));
    reshape(h, mu.dim());
    h.fill(0.0);
    rows_mut(h).enumerate().for_each(|(n, epsilon)| add_normal(epsilon, 1.0, &mut draws.of(n)));
    Zip::from(h).and(mu).and(&*spread).for_each(|h, mu, spread| *h = mu + spread * *h);
}

/// KL for example `n`.
fn divergence(mu: Rows, v: Rows, spread: &Matrix, n: usize) -> f32 {
    let units = Zip::from(mu.row(n)).and(v.row(n)).and(spread.row(n));
    units.fold(0.0, |sum, mu, v, spread| sum + 0.5 * (mu * mu + spread * spread - 1.0 - v))
}

impl Objective for Vary {
    fn build(&self, model: &mut Model, start: StartingWeights) {
        if model.network.is_empty() {
            model.unroll();
            let (depth, f) = (model.stack.len(), Activation::Linear);
            let weights = start.draw(2 * depth, model.network[depth - 1].weights.dim(), f);
            model.side.push(Dense::new(LOG_VARIANCE, weights, f));
        }
    }

    fn begin(&self, model: &mut Model, examples: &Split) {
        model.start_output_at(examples.mean());
    }

    fn step(&mut self, model: &mut Model, step: &mut Step) -> Losses {
        let (top, batch, log_variance) = (model.stack.len() - 1, step.batch, &mut model.side[0]);
        let (trunk, rest) = model.network.split_at_mut(top);
        let (mean, decoders) = rest.split_first_mut().expect("the network is built");

        // Forward.
        let a = network::forward(trunk, batch.input, &mut step.room);
        let [mu, v] = [&*mean, log_variance].map(|layer| layer.forward(a.top(), step.room.matrix()));
        let [h, spread, dj_dv] = [(); 3].map(|()| step.room.matrix());
        draw_codes(mu, v, batch.draws, [h, spread]);
        let b = network::forward(&decoders[..top], h.view(), &mut step.room);
        let z = decoders[top].weighted_sums(b.top(), step.room.matrix());

        // Backward to the code, where ∂h/∂μ = 1 and ∂h/∂v = ½ (h − μ).
        let (error, delta) = self.loss.differentiate(z, batch);
        let dj_dmu = network::backward_to_input(decoders, b, delta, None, step);
        let weight = self.beta * batch.share;
        reshape(dj_dv, v.dim());
        let units = Zip::from(&mut *dj_dv).and(&mut *dj_dmu).and(&*h).and(mu).and(&*spread);
        units.for_each(|dj_dv, dj_dmu, h, mu, spread| {
            *dj_dv = 0.5 * (*dj_dmu * (h - mu) + weight * (spread * spread - 1.0));
            *dj_dmu += weight * mu;
        });

        // Backward through the encoder, which feeds both μ and v.
        let [of_mu, of_v] = [dj_dmu.view(), dj_dv.view()].map(|delta| Term { input: a.top(), delta });
        if let Some(below) = trunk.last() {
            let ([dj_da, through_v], needed) = ([(); 2].map(|()| step.room.matrix()), below.gate(a.top()));
            mean.propagate_and_update(of_mu, needed, dj_da, step.descent);
            log_variance.propagate_and_update(of_v, needed, through_v, step.descent);
            *dj_da += &*through_v;
            let delta = below.backward(a.top(), dj_da);
            let delta = network::backward(trunk, a, delta, step);
            trunk[0].update(Term { input: batch.input, delta }, step.descent);
        } else {
            mean.update(of_mu, step.descent);
            log_variance.update(of_v, step.descent);
        }

        let mut losses = Losses::of("reconstruction", error);
        losses.add("kl", (0..h.nrows()).map(|n| f64::from(weight * divergence(mu, v, spread, n))).sum());
        losses
    }

    fn cost(&self, costs: &Costs) -> f64 {
        (0..costs.depth()).map(|l| costs.autoencoding(l)).sum::<f64>() + costs.learning(costs.depth() - 1)
    }

    /// The squared error is that of μ, as for any autoencoder. The bound takes one draw.
    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        let depth = model.stack.len();
        let (encoders, decoders) = model.network.split_at(depth);
        let a = network::forward(encoders, exam.input, &mut exam.room);
        let (mu, v) = (a.top(), model.side[0].forward(a.at(depth - 1), exam.room.matrix()));
        let [h, spread] = [(); 2].map(|()| exam.room.matrix());
        draw_codes(mu, v, exam.draws, [h, spread]);
        let b = network::forward(&decoders[..depth - 1], h.view(), &mut exam.room);
        let z = decoders[depth - 1].weighted_sums(b.top(), exam.room.matrix());
        let bounds = (0..h.nrows()).map(|n| {
            let (x, mut z) = (exam.clean.slice(s![n..=n, ..]), z.slice(s![n..=n, ..]).to_owned());
            let rebuilding = self.loss.differentiate(&mut z, Batch::whole(x, x)).0 as f32;
            Bound { rebuilding, kl: divergence(mu, v, spread, n) }
        });
        Marks { bounds: bounds.collect(), ..exam.squared_errors(network::output(decoders, mu)) }
    }
}
