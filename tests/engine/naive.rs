//! The objectives as the thesis states them, in f64, one number at a time. The engine's enums serve only as
//! names: none of its arithmetic is used.

use std::cell::Cell;

use ndarray::{Array2, ArrayView1, ArrayView2};
use sdae::model::{Activation, Autoencoder, Dense, Loss, Model, Sparsity};

use crate::autodiff::{Var, constant, dot, sum};
use crate::support::{Table, table};

/// Closer than this to a ReLU's corner or to a tie for the top k, f32 may rightly take the other branch.
const KINK: f64 = 1e-6;

thread_local! {
    /// Set when an evaluation passes too close to a point with no derivative.
    pub static MET_KINK: Cell<bool> = const { Cell::new(false) };
}

fn note_distance_to_kink(distance: f64) {
    MET_KINK.set(MET_KINK.get() || (distance != 0.0 && distance.abs() < KINK));
}

/// What follows a layer's weighted sums: an activation, and perhaps keeping the k largest.
#[derive(Clone, Copy, Debug)]
pub struct Units(pub Activation, pub Option<usize>);

#[derive(Clone, Debug)]
pub enum Goal {
    /// The parameters are W, b, W′ unless it is tied, and c.
    Autoencoder { units: Units, loss: Loss, penalties: Penalties },
    /// The parameters are W and b of each hidden layer, then of the output layer.
    Network { hidden: Vec<Units>, loss: Loss },
    /// The parameters are a network's, and then W and b of the log-variance. `epsilon` has a row for each example.
    Variational { hidden: Vec<Units>, loss: Loss, beta: f32, epsilon: Table },
    /// The parameters are a network's, and then W and b of the label's layer.
    Labelled { hidden: Vec<Units>, loss: Loss, labels: Table },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Penalties {
    pub sparsity: Option<Sparsity>,
    pub jacobian: Option<f32>,
    pub l1: Option<f32>,
    pub contractive: Option<f32>,
}

pub fn autoencoder_parameters(Autoencoder { encoder, decoder, .. }: &Autoencoder) -> Vec<Table> {
    [&encoder.weights, &encoder.bias]
        .into_iter()
        .chain(&decoder.weights)
        .chain([&decoder.bias])
        .map(table)
        .collect()
}

pub fn network_parameters(layers: &[Dense]) -> Vec<Table> {
    layers.iter().flat_map(|layer| [&layer.weights, &layer.bias]).map(table).collect()
}

/// The network's, and then those of the layers beside it.
pub fn trained_parameters(model: &Model) -> Vec<Table> {
    [network_parameters(&model.network), network_parameters(&model.side)].concat()
}

pub fn constants(tables: &[Table]) -> Vec<Array2<Var>> {
    tables.iter().map(|table| table.mapv(constant)).collect()
}

fn sigmoid(z: Var) -> Var {
    constant(1) / (constant(1) + (-z).exp())
}

fn activate(f: Activation, z: Var) -> Var {
    match f {
        Activation::Sigmoid => sigmoid(z),
        Activation::Tanh => constant(2) * sigmoid(z + z) - constant(1),
        Activation::Relu => {
            note_distance_to_kink(z.value);
            z.positive_part()
        }
        Activation::Linear => z,
    }
}

fn slope(f: Activation, z: Var) -> Var {
    match f {
        Activation::Sigmoid => sigmoid(z) * sigmoid(-z),
        Activation::Tanh => constant(4) * sigmoid(z + z) * sigmoid(-z - z),
        Activation::Relu => constant(z.value > 0.0),
        Activation::Linear => constant(1),
    }
}

fn affine(x: &Array2<Var>, w: ArrayView2<Var>, b: &Array2<Var>) -> Array2<Var> {
    Array2::from_shape_fn((x.nrows(), w.ncols()), |(n, j)| dot(x.row(n), w.column(j)) + b[(0, j)])
}

fn fire(Units(f, top_k): Units, z: &Array2<Var>) -> Array2<Var> {
    let mut a = z.mapv(|z| activate(f, z));
    let Some(k) = top_k else { return a };
    for mut row in a.rows_mut() {
        let mut ranked: Vec<usize> = (0..row.len()).collect();
        ranked.sort_by(|&i, &j| row[j].value.partial_cmp(&row[i].value).unwrap());
        row.for_each(|rival| note_distance_to_kink(row[ranked[k - 1]].value - rival.value));
        // The engine reads a winner of exactly zero, as a blank input gives at first, as switched off.
        let has_silent_winner = ranked[..k].iter().any(|&winner| row[winner].value.abs() < KINK);
        MET_KINK.set(MET_KINK.get() || (f != Activation::Relu && has_silent_winner));
        ranked[k..].iter().for_each(|&loser| row[loser] = constant(0));
    }
    a
}

fn through(layers: &[Units], parameters: &[Array2<Var>], x: Array2<Var>) -> Array2<Var> {
    let layers = layers.iter().zip(parameters.chunks(2));
    layers.fold(x, |a, (&units, wb)| fire(units, &affine(&a, wb[0].view(), &wb[1])))
}

/// z of the layer that follows the `hidden` ones.
fn last_sums(hidden: &[Units], parameters: &[Array2<Var>], x: Array2<Var>) -> Array2<Var> {
    through(&[hidden, &[Units(Activation::Linear, None)]].concat(), parameters, x)
}

/// As [`through`], with the `labels` as further inputs, whose W and b are the last of the `parameters`.
fn through_labelled(layers: &[Units], parameters: &[Array2<Var>], x: &Table, labels: &Table) -> Array2<Var> {
    let of_labels = last_sums(&[], &parameters[parameters.len() - 2..], labels.mapv(constant));
    let h = fire(layers[0], &(last_sums(&[], parameters, x.mapv(constant)) + of_labels));
    through(&layers[1..], &parameters[2..], h)
}

/// What a diffusion model's first layer is fed for the noisy images `z`.
pub fn normalised(z: &Table, mean: &Table) -> Table {
    let mut d = z - mean;
    d.rows_mut().into_iter().for_each(|mut d| d /= (0.1 + d.pow2().mean().unwrap()).sqrt());
    d
}

/// Three times each one-hot row.
pub fn loud_labels(classes: &[usize], count: usize) -> Table {
    Table::from_shape_fn((classes.len(), count), |(n, class)| 3.0 * f64::from(classes[n] == class))
}

/// A diffusion model's answer to its normalised `input`.
pub fn guess(layers: &[Units], parameters: &[Table], input: &Table, labels: Option<&Table>) -> Table {
    match labels {
        Some(labels) => through_labelled(layers, &constants(parameters), input, labels).mapv(|a| a.value),
        None => output(layers, parameters, input),
    }
}

/// The output of `layers`, whose W and b are the first of the `parameters`.
pub fn output(layers: &[Units], parameters: &[Table], x: &Table) -> Table {
    through(layers, &constants(parameters), x.mapv(constant)).mapv(|a| a.value)
}

fn example_loss(loss: Loss, z: ArrayView1<Var>, t: ArrayView1<f64>) -> Var {
    let normaliser = sum(z.iter().filter(|_| loss == Loss::Softmax).map(|z| z.exp()));
    sum(z.iter().zip(t).map(|(&z, &t)| match loss {
        Loss::CrossEntropy => -(constant(t) * sigmoid(z).ln() + constant(1.0 - t) * sigmoid(-z).ln()),
        Loss::Softmax => -(constant(t) * (z.exp() / normaliser).ln()),
        Loss::Squared(f) => (activate(f, z) - constant(t)).half_square(),
        Loss::Hinge => (constant(1) - if t == 1.0 { z } else { -z }).positive_part().half_square(),
    }))
}

pub fn mean_loss(loss: Loss, z: &Array2<Var>, target: &Table) -> Var {
    let losses = z.rows().into_iter().zip(target.rows()).map(|(z, t)| example_loss(loss, z, t));
    sum(losses) / constant(z.nrows() as f64)
}

/// KL(ρ ‖ q) between two coins.
fn divergence(rho: Var, q: Var) -> Var {
    let one = constant(1);
    rho * (rho / q).ln() + (one - rho) * ((one - rho) / (one - q)).ln()
}

impl Goal {
    /// The objective without weight decay, which is what the engine reports.
    pub fn loss(&self, parameters: &[Array2<Var>], input: &Table, target: &Table) -> Var {
        let last_bias = &parameters[parameters.len() - 1];
        match *self {
            Self::Network { ref hidden, loss } => {
                mean_loss(loss, &last_sums(hidden, parameters, input.mapv(constant)), target)
            }
            Self::Labelled { ref hidden, loss, ref labels } => {
                let layers = [&hidden[..], &[Units(Activation::Linear, None)]].concat();
                mean_loss(loss, &through_labelled(&layers, parameters, input, labels), target)
            }
            Self::Variational { ref hidden, loss, beta, ref epsilon } => {
                let (top, half) = (hidden.len() / 2, constant(0.5));
                let a = through(&hidden[..top], parameters, input.mapv(constant));
                let mu = last_sums(&[], &parameters[2 * top..], a.clone());
                let variance = last_sums(&[], &parameters[parameters.len() - 2..], a).mapv(Var::exp);
                let h = &mu + variance.mapv(|variance| (half * variance.ln()).exp()) * epsilon.mapv(constant);
                let kl =
                    mu.iter().zip(&variance).map(|(&mu, &s)| half * (mu * mu + s - s.ln() - constant(1)));
                mean_loss(loss, &last_sums(&hidden[top + 1..], &parameters[2 * top + 2..], h), target)
                    + constant(beta) * sum(kl) / constant(input.nrows() as f64)
            }
            Self::Autoencoder {
                units,
                loss,
                penalties: Penalties { sparsity, jacobian, l1, contractive },
            } => {
                let (w, count) = (&parameters[0], constant(input.nrows() as f64));
                let w_prime = if parameters.len() == 4 { parameters[2].view() } else { w.t() };
                let z = affine(&input.mapv(constant), w.view(), &parameters[1]);
                let h = fire(units, &z);
                let mut total = mean_loss(loss, &affine(&h, w_prime, last_bias), target);
                if let Some(Sparsity { target: rho, weight: beta }) = sparsity {
                    let means = h.columns().into_iter().map(|unit| sum(unit.iter().copied()) / count);
                    total = total + constant(beta) * sum(means.map(|mean| divergence(constant(rho), mean)));
                }
                if let Some(sigma) = jacobian {
                    // ∂rₖ/∂xᵢ = Σⱼ Wᵢⱼ f′(zⱼ) W′ⱼₖ
                    let squares =
                        ndarray::indices((z.nrows(), w.nrows(), w.nrows())).into_iter().map(|(n, i, k)| {
                            let paths = (0..w.ncols())
                                .map(|j| w[(i, j)] * slope(units.0, z[(n, j)]) * w_prime[(j, k)]);
                            (constant(sigma) * sum(paths)).half_square()
                        });
                    total = total + sum(squares) / count;
                }
                if let Some(lambda) = l1 {
                    h.for_each(|h| note_distance_to_kink(h.value));
                    let sizes = h.iter().map(|&h| h.positive_part() + (-h).positive_part());
                    total = total + constant(lambda) * sum(sizes) / count;
                }
                if let Some(lambda) = contractive {
                    // ∂hⱼ/∂xᵢ = Wᵢⱼ f′(zⱼ)
                    let slopes = z.mapv(|z| slope(units.0, z));
                    let all = ndarray::indices((z.nrows(), w.nrows(), w.ncols())).into_iter();
                    let halves = all.map(|(n, i, j)| (w[(i, j)] * slopes[(n, j)]).half_square());
                    total = total + constant(2.0 * lambda) * sum(halves) / count;
                }
                total
            }
        }
    }
}

/// ½ λ Σ W², over the weight matrices: every other parameter, but never the last, which is a bias.
pub fn decay(parameters: &[Array2<Var>], lambda: f32) -> Var {
    let weights = parameters[..parameters.len() - 1].iter().step_by(2).flatten();
    constant(lambda) * sum(weights.map(|w| w.half_square()))
}
