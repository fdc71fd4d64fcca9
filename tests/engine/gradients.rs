//! Back-propagation against central differences of the naive objective.

use rand::RngExt;
use sdae::data::random::{Draws, Generator};
use sdae::data::{Corruption, Noise};
use sdae::kernels::{Matrix, rows_mut, values_mut};
use sdae::model::objectives::{Autoencode, Diffuse, Vary};
use sdae::model::{
    Activation, Autoencoder, Batch, Decoder, Dense, Diffusion, LayerName, Loss, Model, Objective, Sparsity,
    StartingWeights, Step, TopK, network,
};
use sdae::train::{Method, Optimizer, Piece};

use crate::naive::{
    self, Goal, Penalties, Units, autoencoder_parameters, network_parameters, trained_parameters,
};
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
fn check_autoencoders(units: Units, loss: Loss, penalties: Penalties) {
    let random = &mut seeded(1);
    let goal = Goal::Autoencoder { units, loss, penalties };
    let Penalties { sparsity, jacobian, l1, contractive } = penalties;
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
            Corruption::new(kind, level).apply(values_mut(&mut noisy), random);
            check(&goal, level / 2.0, autoencoder_parameters(&model.stack[0]), [&noisy, &clean], |step| {
                let top_k = units.1.map(|k| TopK { k, start: None, test: None });
                let losses = Autoencode { layer: 0, loss, top_k, sparsity, jacobian, l1, contractive }
                    .step(&mut model, step);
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
            check_autoencoders(Units(f, None), loss, Penalties::default());
            check_autoencoders(Units(f, Some(2)), loss, Penalties::default());
        }
    }
}

#[test]
fn of_the_sparsity_penalty() {
    for loss in reconstruction_losses() {
        check_autoencoders(
            Units(Activation::Sigmoid, None),
            loss,
            Penalties { sparsity: Some(Sparsity::default()), ..Penalties::default() },
        );
    }
}

#[test]
fn of_the_jacobian_penalty() {
    let loss = Loss::Squared(Activation::Linear);
    for f in ACTIVATIONS {
        check_autoencoders(Units(f, None), loss, Penalties { jacobian: Some(0.7), ..Penalties::default() });
    }
}

#[test]
fn of_the_l1_and_contractive_penalties() {
    let l1 = Penalties { l1: Some(0.3), ..Penalties::default() };
    let contractive = Penalties { contractive: Some(0.6), ..Penalties::default() };
    for f in ACTIVATIONS {
        for (top_k, penalties) in [(None, l1), (Some(2), l1), (None, contractive)] {
            check_autoencoders(Units(f, top_k), Loss::CrossEntropy, penalties);
        }
    }
}

#[test]
fn of_all_the_penalties_together() {
    let (sparsity, jacobian) = (Some(Sparsity::default()), Some(0.7));
    let penalties = Penalties { sparsity, jacobian, l1: Some(0.3), contractive: Some(0.6) };
    check_autoencoders(Units(Activation::Sigmoid, None), Loss::Squared(Activation::Linear), penalties);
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

/// A stack with these `layers`, built for `objective`, and its hidden units once it is unrolled.
fn built(objective: &dyn Objective, layers: &[Units], random: &mut Generator) -> (Model, Vec<Units>) {
    let stack = (0..).zip(layers).map(|(l, &units)| autoencoder(l, (INPUTS, INPUTS), units, l == 0, random));
    let mut model = Model { stack: stack.collect(), ..Model::default() };
    objective.build(&mut model, StartingWeights { seed: 1, scale: 0.5 });
    let decoders = layers.iter().rev().skip(1).map(|units| Units(units.0, None));
    (model, layers.iter().copied().chain(decoders).collect())
}

#[test]
fn of_variational_autoencoders() {
    let (random, code) = (&mut seeded(4), Units(Activation::Linear, None));
    let deep = ACTIVATIONS.map(|f| vec![Units(f, Some(4)), Units(f, None), code]);
    for layers in deep.into_iter().chain([vec![code], vec![Units(Activation::Relu, None), code]]) {
        for (loss, beta) in reconstruction_losses().zip([0.0, 0.5, 1.0, 4.0, 1.0]) {
            let mut objective = Vary { loss, beta };
            let ((mut model, hidden), x) = (built(&objective, &layers, random), pixels(random));
            let epsilon = normals((EXAMPLES, INPUTS), Draws::default());
            let goal = Goal::Variational { hidden, loss, beta, epsilon };
            check(&goal, 0.1, trained_parameters(&model), [&x, &x], |step| {
                (objective.step(&mut model, step).total().unwrap(), trained_parameters(&model))
            });
        }
    }
}

#[test]
fn of_diffusion_models_with_and_without_labels() {
    const LABELS: [u8; EXAMPLES] = [2, 0, 3, 2, 1];
    let random = &mut seeded(5);
    let deep = ACTIVATIONS.map(|f| vec![Units(f, Some(4)), Units(f, None)]);
    for layers in deep.into_iter().chain([vec![Units(Activation::Relu, None)]]) {
        for (loss, label) in reconstruction_losses().flat_map(|loss| [(loss, false), (loss, true)]) {
            let noise = Diffusion { label, ..Diffusion::default() };
            let mut objective = Diffuse { loss, noise, classes: CLASSES };
            let ((mut model, hidden), x) = (built(&objective, &layers, random), pixels(random));
            let (mean, mut z) = (uniform((1, INPUTS), 0.5, random), x.clone());
            model.mean = Some(panels(&mean));
            rows_mut(&mut z).enumerate().for_each(|(n, z)| noise.corrupt(z, &mut Draws::default().of(n)));
            let input = naive::normalised(&widen(z.view()), &widen(mean.view())).mapv(|u| u as f32);
            let labels = naive::loud_labels(&LABELS.map(usize::from), CLASSES);
            let goal =
                if label { Goal::Labelled { hidden, loss, labels } } else { Goal::Network { hidden, loss } };
            check(&goal, 0.1, trained_parameters(&model), [&input, &x], |step| {
                // The objective makes the noisy input itself.
                step.batch = Batch { input: step.batch.target, classes: &LABELS, ..step.batch };
                (objective.step(&mut model, step).total().unwrap(), trained_parameters(&model))
            });
        }
    }
}
