//! Back-propagation against central differences of the naive objective.

use rand::RngExt;
use sdae::data::random::Generator;
use sdae::data::{Corruption, Noise};
use sdae::kernels::{Matrix, values_mut};
use sdae::model::objectives::Autoencode;
use sdae::model::{
    Activation, Autoencoder, Decoder, Dense, LayerName, Loss, Model, Objective, Sparsity, Step, TopK, network,
};
use sdae::train::{Method, Optimizer, Piece};

use crate::naive::{self, Goal, Units, autoencoder_parameters, network_parameters};
use crate::support::*;
use crate::test;

const EXAMPLES: usize = 5;
const INPUTS: usize = 6;
const NUDGE: f64 = 1e-6;

/// The biases lean upwards, so that few ReLU units are dead.
fn dense(
    name: LayerName,
    shape: (usize, usize),
    Units(activation, top_k): Units,
    random: &mut Generator,
) -> Dense {
    let (weights, bias) = (uniform(shape, 0.8, random), uniform((1, shape.1), 0.4, random) + 0.2);
    Dense { name, weights: panels(&weights), bias: panels(&bias), activation, top_k }
}

fn autoencoder(
    l: usize,
    (inputs, hidden): (usize, usize),
    units: Units,
    is_tied: bool,
    random: &mut Generator,
) -> Autoencoder {
    let Dense { name, weights, bias, activation, .. } =
        dense(LayerName::Decoder(l), (hidden, inputs), Units(Activation::Sigmoid, None), random);
    let decoder = Decoder { name, weights: (!is_tied).then_some(weights), bias, activation };
    Autoencoder {
        encoder: dense(LayerName::Encoder(l), (inputs, hidden), units, random),
        decoder,
        feature_top_k: units.1,
    }
}

fn pixels(random: &mut Generator) -> Matrix {
    uniform((EXAMPLES, INPUTS), 1.0, random).mapv(|x| x.max(0.0))
}

/// `learn` takes one step at rate 1 and returns the loss and the new parameters, so their fall is the gradient.
fn check(
    goal: &Goal,
    decay: f32,
    before: Vec<Table>,
    [input, target]: [&Matrix; 2],
    learn: impl FnOnce(&mut Step) -> (f64, Vec<Table>),
) {
    let mut optimizer = Optimizer::new(Method::Sgd, decay);
    optimizer.prepare(0, 1.0, Piece::Whole);
    let (loss, after) = with_step([input, target], &mut optimizer, learn);

    let (input, target) = (widen(input.view()), widen(target.view()));
    let objective = |parameters: &[Table], decay| {
        let parameters = naive::constants(parameters);
        (goal.loss(&parameters, &input, &target) + naive::decay(&parameters, decay)).value
    };
    let what = format!("{goal:?} with decay {decay} and {} parameters", before.len());
    assert_near(loss, objective(&before, 0.0), 1e-5, &what);
    for (index, after) in after.iter().enumerate() {
        let numerical = Table::from_shape_fn(after.dim(), |at| {
            let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                let mut nudged = before.clone();
                nudged[index][at] += nudge;
                objective(&nudged, decay)
            });
            (above - below) / (2.0 * NUDGE)
        });
        assert!(largest(&numerical) > 1e-5, "parameter {index} of {what} has no gradient to check");
        let tolerance = 1e-6 + 1e-5 * largest(&numerical);
        assert_close(
            &(&before[index] - after),
            &numerical,
            tolerance,
            format_args!("parameter {index} of {what}"),
        );
    }
}

/// Tied and untied; plain, and with each noise and weight decay.
fn check_autoencoders(units: Units, loss: Loss, sparsity: Option<Sparsity>, jacobian: Option<f32>) {
    let random = &mut seeded(1);
    let goal = Goal::Autoencoder { units, loss, sparsity, jacobian };
    let noises =
        [(Noise::Mask, 0.0), (Noise::Mask, 0.3), (Noise::Gaussian, 0.2), (Noise::SaltAndPepper, 0.4)];
    for is_tied in [true, false] {
        for (kind, level) in noises {
            let mut model = Model {
                stack: vec![autoencoder(0, (INPUTS, 7), units, is_tied, random)],
                ..Model::default()
            };
            let clean = pixels(random);
            let mut noisy = clean.clone();
            Corruption { kind, level, rescale: false }.apply(values_mut(&mut noisy), random);
            check(&goal, level / 2.0, autoencoder_parameters(&model.stack[0]), [&noisy, &clean], |step| {
                let top_k = units.1.map(|k| TopK { k, start: None, test: None });
                let losses = Autoencode { layer: 0, loss, top_k, sparsity, jacobian }.step(&mut model, step);
                (losses.total().unwrap(), autoencoder_parameters(&model.stack[0]))
            });
        }
    }
}

fn check_network(mut layers: Vec<Dense>, hidden: Vec<Units>, loss: Loss, decay: f32, examples: [&Matrix; 2]) {
    check(&Goal::Network { hidden, loss }, decay, network_parameters(&layers), examples, |step| {
        (network::learn(&mut layers, loss, step), network_parameters(&layers))
    });
}

fn reconstruction_losses() -> impl Iterator<Item = Loss> {
    ACTIVATIONS.map(Loss::Squared).into_iter().chain([Loss::CrossEntropy])
}

#[test]
fn of_autoencoders_with_every_activation_and_loss_and_top_k() {
    for f in ACTIVATIONS {
        for loss in reconstruction_losses() {
            check_autoencoders(Units(f, None), loss, None, None);
            check_autoencoders(Units(f, Some(2)), loss, None, None);
        }
    }
}

#[test]
fn of_the_sparsity_penalty() {
    for loss in reconstruction_losses() {
        check_autoencoders(Units(Activation::Sigmoid, None), loss, Some(Sparsity::default()), None);
    }
}

#[test]
fn of_the_jacobian_penalty() {
    let loss = Loss::Squared(Activation::Linear);
    for f in ACTIVATIONS {
        check_autoencoders(Units(f, None), loss, None, Some(0.7));
    }
    check_autoencoders(Units(Activation::Sigmoid, None), loss, Some(Sparsity::default()), Some(0.7));
}

#[test]
fn of_classifiers_with_every_activation_and_head() {
    let random = &mut seeded(2);
    let squared = Loss::Squared(Activation::Sigmoid);
    let heads =
        [(Loss::Softmax, 0.0), (Loss::Softmax, 0.2), (squared, 0.0), (squared, 0.2), (Loss::Hinge, 0.0)];
    let deep = ACTIVATIONS.into_iter().flat_map(|f| [None, Some(3)].map(|k| vec![Units(f, k); 2]));
    for hidden in deep.chain([vec![], ACTIVATIONS.map(|f| Units(f, None)).to_vec()]) {
        for (loss, smoothing) in heads {
            let mut layers: Vec<_> = (0..)
                .zip(&hidden)
                .map(|(l, &units)| dense(LayerName::Encoder(l), (INPUTS, INPUTS), units, random))
                .collect();
            layers.push(dense(LayerName::Head, (INPUTS, CLASSES), Units(Activation::Linear, None), random));
            let mut target = Matrix::from_elem((EXAMPLES, CLASSES), smoothing / CLASSES as f32);
            for mut row in target.rows_mut() {
                row[random.random_range(0..CLASSES)] += 1.0 - smoothing;
            }
            check_network(layers, hidden.clone(), loss, smoothing, [&pixels(random), &target]);
        }
    }
}

#[test]
fn of_an_unrolled_stack() {
    let random = &mut seeded(3);
    for f in ACTIVATIONS {
        for loss in reconstruction_losses() {
            let (outer, code) = (Units(f, None), Units(Activation::Linear, None));
            let stack = vec![
                autoencoder(0, (INPUTS, 7), outer, true, random),
                autoencoder(1, (7, 2), code, false, random),
            ];
            let mut model = Model { stack, ..Model::default() };
            model.unroll();
            let x = pixels(random);
            check_network(model.network, vec![outer, code, outer], loss, 0.1, [&x, &x]);
        }
    }
}
