//! Pre-training and fine-tuning against PyTorch's autograd, as recorded by `scripts/pytorch-fixture.py`.

use ndarray::s;
use sdae::data::{Dataset, Images};
use sdae::kernels::{Matrix, Panels, Scratch};
use sdae::model::objectives::Autoencode;
use sdae::model::{
    Activation, Autoencoder, Decoder, Dense, LayerName, Loss, Model, Objective, Step, network,
};
use sdae::recipe::{OptimizerKind, Training};
use sdae::train::{Method, Optimizer, Piece, Run, Trained};
use serde_json::{Value, from_value, json};

use crate::support::*;
use crate::test;

fn parameters(record: &Value, when: &str) -> Vec<Panels> {
    record[when].as_array().unwrap().iter().map(|rows| panels(&matrix_of(rows))).collect()
}

/// `found` lists the weight matrices and then the biases.
fn compare<'a>(record: &Value, losses: [f64; 10], found: impl IntoIterator<Item = &'a Panels>) {
    for (update, loss) in losses.into_iter().enumerate() {
        assert_near(loss, record["losses"][update].as_f64().unwrap(), 1e-5, format_args!("loss {update}"));
    }
    for (index, (found, expected)) in found.into_iter().zip(parameters(record, "end")).enumerate() {
        assert_close(&table(found), &table(&expected), 1e-5, format_args!("final parameter {index}"));
    }
}

fn pretrain(
    l: usize,
    record: &Value,
    settings: &Training,
    activation: Activation,
    clean: &Matrix,
) -> Autoencoder {
    let [weights, bias, decoder_bias] = parameters(record, "start").try_into().unwrap();
    let (output, loss) = match record["bounded"].as_bool().unwrap() {
        true => (Activation::Sigmoid, Loss::CrossEntropy),
        false => (Activation::Linear, Loss::Squared(Activation::Linear)),
    };
    let autoencoder = Autoencoder {
        encoder: Dense { name: LayerName::Encoder(l), weights, bias, activation, top_k: None },
        decoder: Decoder {
            name: LayerName::Decoder(l),
            weights: None,
            bias: decoder_bias,
            activation: output,
        },
        feature_top_k: None,
    };
    let method = if settings.optimizer == OptimizerKind::Adam { Method::Adam } else { Method::Sgd };
    let mut optimizer = Optimizer::new(method, settings.weight_decay);
    let mut model = Model { stack: vec![autoencoder], ..Model::default() };
    let mut objective = Autoencode::plain(0, loss);
    let (masked, size) = (clean * matrix_of(&record["mask"]), settings.batch.unwrap());
    let losses = std::array::from_fn(|update| {
        let rows = s![update * size..(update + 1) * size, ..];
        let [input, target] = [&masked, clean].map(|all| all.slice(rows).to_owned());
        optimizer.prepare(update as u64, settings.rate.unwrap(), Piece::Whole);
        with_step([&input, &target], &mut optimizer, |step| objective.step(&mut model, step)).total().unwrap()
    });
    let model = model.stack.remove(0);
    compare(record, losses, [&model.encoder.weights, &model.encoder.bias, &model.decoder.bias]);
    model
}

fn follow(optimizer: &str) {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../fixtures/pytorch.json")).unwrap();
    let case = cases.iter().find(|case| case["settings"]["optimizer"] == optimizer).unwrap();
    let [pixels, labels]: [Vec<u8>; 2] =
        ["pixels", "labels"].map(|name| from_value(case[name].clone()).unwrap());
    let (settings, activation) =
        (from_value(case["settings"].clone()).unwrap(), from_value(case["activation"].clone()).unwrap());

    let x = Matrix::from_shape_fn((labels.len(), 9), |(n, i)| f32::from(pixels[9 * n + i]) / 255.0);
    let mut model = Model::default();
    for (l, record) in case["pretrain"].as_array().unwrap().iter().enumerate() {
        let codes = network::output(&model.features(l), x.view());
        model.stack.push(pretrain(l, record, &settings, activation, &codes));
    }

    let [_, _, weights, _, _, bias] = parameters(&case["finetune"], "start").try_into().unwrap();
    model.add_head(Dense {
        name: LayerName::Head,
        weights,
        bias,
        activation: Activation::Linear,
        top_k: None,
    });
    let images = Dataset::from(Images { side: 3, pixels, labels });
    let layers = [7, 5].map(|units| json!({ "units": units, "activation": activation }));
    let plan =
        plan(&json!({ "data": { "shuffle": false }, "layers": layers, "finetune": settings }), &images);
    let mut run = Run::from_model(plan.clone(), &images, &Trained { plan, model }).unwrap();
    let losses = std::array::from_fn(|_| {
        run.step();
        run.progress().loss.unwrap()
    });
    let layers = run.model().network.iter();
    compare(&case["finetune"], losses, layers.clone().map(|l| &l.weights).chain(layers.map(|l| &l.bias)));
}

#[test]
fn sigmoid_units_under_sgd() {
    follow("sgd");
}

#[test]
fn relu_units_under_adam_with_decay_and_smoothing() {
    follow("adam");
}

/// The fixture draws the engine's noise by itself, so this holds the generators too.
#[test]
fn variational_and_diffusion_models_and_the_penalties_on_a_code() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../fixtures/pytorch-objectives.json")).unwrap();
    assert_eq!(cases.len(), 3);
    for case in cases {
        let [pixels, labels] = ["pixels", "labels"].map(|name| from_value(case[name].clone()).unwrap());
        let images = Dataset::from(Images { side: 3, pixels, labels });
        let plan = plan(&case["recipe"], &images);
        let (stage, start) = (&plan.stages[0], Run::new(plan.clone(), &images).unwrap());
        let (mut model, mut objective) = (start.model().clone(), plan.objective(stage));
        let names: Vec<String> = from_value(case["names"].clone()).unwrap();
        let place = |model: &Model, name: &String| {
            model.parameters().iter().position(|(known, _)| known.to_string() == *name).unwrap()
        };
        for (name, values) in names.iter().zip(parameters(&case, "start")) {
            let place = place(&model, name);
            *model.parameters_mut()[place].1 = values;
        }

        let mut optimizer = Optimizer::new(Method::Adam, stage.settings.weight_decay);
        let (mut feed, mut scratch) = (start, Scratch::default());
        let losses = std::array::from_fn(|update| {
            optimizer.prepare(update as u64, stage.rate, Piece::Whole);
            let mut step = Step::new(feed.upcoming(stage.batch), &mut optimizer, scratch.room());
            let losses = objective.step(&mut model, &mut step);
            feed.step();
            losses.total().unwrap()
        });
        let found = model.parameters();
        compare(&case, losses, names.iter().map(|name| &found[place(&model, name)].1));
    }
}
