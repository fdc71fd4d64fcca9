//! Whole runs of random recipes, held update by update against a naive reading of the recipe.
//!
//! The reference shares only the keyed generators and the noise processes, which `data.rs` checks. It starts
//! each update from the run's weights, so rounding does not build up and the tolerances can be tight.

use std::cell::RefCell;
use std::ops::Range;

use ndarray::{Axis, Zip, s};
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestCaseResult, TestRunner};
use rand::seq::SliceRandom;
use sdae::data::random::{Draws, Generator, Purpose, generator};
use sdae::data::{Corruption, Dataset};
use sdae::model::{Activation, Loss, Model};
use sdae::recipe::{
    DataSet, HeadStart, Layer, LossKind, OptimizerKind, Recipe, Schedule, StageKind, Task, Training,
};
use sdae::train::{Run, State};

use crate::autodiff::gradient;
use crate::naive::{
    self, Goal, MET_KINK, Penalties, Units, autoencoder_parameters, network_parameters, trained_parameters,
};
use crate::random_recipe::{Batches, random_recipe};
use crate::support::*;
use crate::test;

/// An input and its class.
type Example = (Vec<f32>, usize);

fn inputs(examples: &[Example]) -> Table {
    Table::from_shape_fn((examples.len(), examples[0].0.len()), |(n, i)| f64::from(examples[n].0[i]))
}

fn changed_by_row(mut table: Table, change: impl Fn(usize, &mut [f32])) -> Table {
    for (index, mut row) in table.rows_mut().into_iter().enumerate() {
        let mut narrow = row.mapv(|value| value as f32);
        change(index, narrow.as_slice_mut().unwrap());
        row.assign(&narrow.mapv(f64::from));
    }
    table
}

fn corrupted(clean: &Table, corruption: Option<Corruption>, random: impl Fn(usize) -> Generator) -> Table {
    let Some(corruption) = corruption else { return clean.clone() };
    changed_by_row(clean.clone(), |row, x| corruption.apply(x, &mut random(row)))
}

fn avoid_kinks() -> TestCaseResult {
    if MET_KINK.take() { Err(TestCaseError::reject("too near a kink")) } else { Ok(()) }
}

/// SGD with momentum, and Adam as Kingma and Ba give it.
struct Descent<'a> {
    settings: &'a Training,
    total: usize,
    done: usize,
    moments: Vec<[Table; 2]>,
    largest_gradient: f64,
}

impl Descent<'_> {
    fn check_update(&mut self, before: &[Table], gradients: &[Table], after: &[Table]) {
        let Training { rate, schedule, halving, momentum, optimizer, .. } = *self.settings;
        let (done, t) = (self.done as f64, self.done as i32 + 1);
        let rate = f64::from(rate.unwrap())
            * match schedule {
                Schedule::Constant => 1.0,
                Schedule::Linear => (self.total as f64 - done) / self.total as f64,
                Schedule::Inverse => 1.0 / (1.0 + done / f64::from(halving.unwrap())),
            };
        self.done += 1;
        self.moments.extend(before[self.moments.len()..].iter().map(|table| [table * 0.0, table * 0.0]));
        self.largest_gradient = gradients.iter().map(largest).fold(self.largest_gradient, f64::max);
        let gradient_error = 2e-6 + 2e-5 * self.largest_gradient;
        for (index, [m, v]) in self.moments.iter_mut().enumerate() {
            let each = Zip::from(m).and(v).and(&gradients[index]).and(&before[index]).and(&after[index]);
            each.for_each(|m, v, g, before, after| {
                let (direction, divisor) = if optimizer == OptimizerKind::Adam {
                    (*m, *v) = (0.9 * *m + 0.1 * g, 0.999 * *v + 0.001 * g * g);
                    (*m / (1.0 - 0.9_f64.powi(t)), (*v / (1.0 - 0.999_f64.powi(t))).sqrt() + 1e-8)
                } else {
                    *m = f64::from(momentum) * *m + g;
                    (*m, 1.0)
                };
                // Adam magnifies the rounding of a small gradient along with the gradient.
                let tolerance = 2e-7 * before.abs() + rate * gradient_error / divisor;
                let (found, expected) = (before - after, rate * direction / divisor);
                assert!(
                    (found - expected).abs() <= tolerance,
                    "update {t} lowers parameter {index} by {found}, not {expected}"
                );
            });
        }
    }
}

struct Reference {
    /// As written, with no defaults filled in.
    recipe: Recipe,
    images: Dataset,
    test_images: Dataset,
    run: Run,
}

impl Reference {
    fn examples(&self, images: &Dataset, range: Range<usize>, classes: Option<&Vec<u8>>) -> Vec<Example> {
        let data = &self.recipe.data;
        let all: Vec<(Vec<f32>, u8)> = match data.set {
            DataSet::Points => data.points.iter().cloned().zip(data.point_labels.clone()).collect(),
            _ => {
                let input = |n| images.image(n).iter().map(|&byte| f32::from(byte) / data.divisor).collect();
                (0..images.len()).map(input).zip(images.labels()).collect()
            }
        };
        let class = |label: u8| match classes {
            Some(classes) => classes.iter().position(|&listed| listed == label),
            None => Some(label.into()),
        };
        let chosen = all.into_iter().take(range.end).skip(range.start);
        chosen.filter_map(|(x, label)| Some((x, class(label)?))).collect()
    }

    /// Training or validation examples.
    fn kept(&self, range: Range<usize>, classes: Option<&Vec<u8>>) -> Vec<Example> {
        let left_out = self.recipe.data.leave_out.clone().unwrap_or_default();
        let examples = self.examples(&self.images, range, classes).into_iter();
        examples.filter(|(_, class)| !left_out.contains(&(*class as u8))).collect()
    }

    fn mean(&self) -> Table {
        inputs(&self.training_examples(StageKind::Finetune)).mean_axis(Axis(0)).unwrap().insert_axis(Axis(0))
    }

    /// `x`, or what a diffusion model makes of it for its first layer.
    fn noised(&self, x: Table, draws: Draws) -> Table {
        let Some(noise) = self.recipe.diffusion() else { return x };
        naive::normalised(&changed_by_row(x, |n, x| noise.corrupt(x, &mut draws.of(n))), &self.mean())
    }

    fn labels(&self, classes: &[usize]) -> Option<Table> {
        let is_labelled = self.recipe.diffusion().is_some_and(|noise| noise.label);
        is_labelled.then(|| naive::loud_labels(classes, self.run.plan().classes))
    }

    /// Of the unrolled stack, on examples of these `classes`.
    fn deep_goal(&self, classes: &[usize], draws: Draws) -> Goal {
        let (hidden, loss) = (self.unrolled(), self.decoding(0).1);
        match (self.recipe.variational(), self.labels(classes)) {
            (Some(variational), _) => {
                let epsilon = normals((classes.len(), self.recipe.layers.last().unwrap().units), draws);
                Goal::Variational { hidden, loss, beta: variational.beta, epsilon }
            }
            (_, Some(labels)) => Goal::Labelled { hidden, loss, labels },
            (None, None) => Goal::Network { hidden, loss },
        }
    }

    fn training_examples(&self, kind: StageKind) -> Vec<Example> {
        let data = &self.recipe.data;
        let pretrain_classes = data.pretrain_classes.as_ref().filter(|_| kind == StageKind::Pretrain);
        let pool = self.kept(0..data.train.unwrap(), pretrain_classes.or(data.classes.as_ref()));
        let Some(labels) = data.labels.filter(|_| kind != StageKind::Pretrain) else { return pool };
        let split = self.run.training_examples();
        let drawn: Vec<Example> = split
            .first(usize::MAX)
            .outer_iter()
            .zip(0..)
            .map(|(x, n)| (x.to_vec(), split.class(n).into()))
            .collect();
        assert!(drawn.len() == labels && drawn.iter().all(|example| pool.contains(example)));
        drawn
    }

    fn usable(&self, count: usize, batch: usize) -> usize {
        if self.recipe.data.whole_batches && count >= batch { count / batch * batch } else { count }
    }

    fn classifies(&self) -> bool {
        let finetune = self.recipe.finetune.as_ref();
        self.recipe.head.is_some() || finetune.is_some_and(|finetune| finetune.task == Some(Task::Classify))
    }

    /// Cross-entropy where the targets lie in [0, 1], and otherwise squared loss on a linear decoder.
    fn decoding(&self, l: usize) -> (Activation, Loss) {
        let Recipe { data, layers, .. } = &self.recipe;
        let is_bounded = match l {
            0 => data.set == DataSet::Mnist && data.divisor >= 255.0,
            _ => layers[l - 1].activation == Activation::Sigmoid,
        };
        let g =
            layers[l].decoder.unwrap_or(if is_bounded { Activation::Sigmoid } else { Activation::Linear });
        let is_squared = g != Activation::Sigmoid || layers[l].loss == Some(LossKind::Squared);
        (g, if is_squared { Loss::Squared(g) } else { Loss::CrossEntropy })
    }

    /// The layers as features, with the wider k.
    fn features(&self) -> Vec<Units> {
        let layers = self.recipe.layers.iter();
        layers.map(|layer| Units(layer.activation, layer.top_k.and_then(|top_k| top_k.test))).collect()
    }

    fn codes(&self) -> Vec<Units> {
        let layers = self.recipe.layers.iter();
        layers.map(|layer| Units(layer.activation, layer.top_k.map(|top_k| top_k.k))).collect()
    }

    /// All but the output layer of the deep autoencoder.
    fn unrolled(&self) -> Vec<Units> {
        let codes = self.codes();
        codes.iter().copied().chain(codes.iter().rev().skip(1).map(|units| Units(units.0, None))).collect()
    }

    /// W and b of the stack's encoders, and of its decoders from the top down.
    fn halves(&self) -> [Vec<Table>; 2] {
        let (mut encoders, mut decoders) = (Vec::new(), Vec::new());
        for (layer, autoencoder) in self.recipe.layers.iter().zip(&self.run.model().stack) {
            let mut own = autoencoder_parameters(autoencoder);
            if layer.tied != Some(false) {
                own.insert(2, own[0].t().to_owned());
            }
            assert_eq!((own.len(), own[0].ncols()), (4, layer.units));
            decoders.splice(0..0, own.split_off(2));
            encoders.extend(own);
        }
        [encoders, decoders]
    }

    fn check_new_network(&self) {
        let ([encoders, decoders], network) = (self.halves(), network_parameters(&self.run.model().network));
        let (lower, upper) = network.split_at(encoders.len());
        assert_eq!(lower, encoders, "the network starts from the stack");
        if self.classifies() {
            assert_eq!(
                upper[1],
                Table::zeros((1, self.recipe.data.classes.as_ref().map_or(CLASSES, Vec::len)))
            );
            assert_eq!(largest(&upper[0]) == 0.0, self.recipe.init.head == HeadStart::Zero);
        } else {
            // A generative model that is not pre-trained has its last bias set from the data.
            let generates = self.recipe.variational().is_some() || self.recipe.diffusion().is_some();
            let same = decoders.len() - usize::from(generates && self.recipe.pretrain.is_none());
            assert_eq!(upper[..same], decoders[..same]);
        }
    }

    /// Of an autoencoder in the stack, or of a classifier.
    fn goal(&self, kind: StageKind, frozen: usize, settings: &Training, fraction: f64) -> Option<Goal> {
        if kind == StageKind::Pretrain {
            let layer = &self.recipe.layers[frozen];
            let k = layer.top_k.map(|top_k| {
                let surplus = (top_k.start.unwrap() - top_k.k) as f64 * (1.0 - (fraction / 0.5).min(1.0));
                top_k.k + surplus.round() as usize
            });
            let (units, loss) = (Units(layer.activation, k), self.decoding(frozen).1);
            let Layer { sparsity, jacobian, l1, contractive, .. } = *layer;
            return Some(Goal::Autoencoder {
                units,
                loss,
                penalties: Penalties { sparsity, jacobian, l1, contractive },
            });
        }
        let loss = match settings.loss? {
            LossKind::CrossEntropy => Loss::Softmax,
            LossKind::Squared => Loss::Squared(Activation::Sigmoid),
            LossKind::Svm => Loss::Hinge,
        };
        Some(Goal::Network { hidden: self.features().split_off(frozen), loss })
    }

    /// The input and target for these `members` of the `examples`: distort, encode, then corrupt.
    fn batch(
        &self,
        settings: &Training,
        examples: &[Example],
        members: &[usize],
        epoch: usize,
    ) -> [Table; 2] {
        let (stage, seed) = (self.run.stage(), self.recipe.seed);
        let random = |purpose, row: usize| generator(seed, purpose, &[stage.key(), epoch, members[row]]);
        let chosen: Vec<Example> = members.iter().map(|&member| examples[member].clone()).collect();
        let x = changed_by_row(inputs(&chosen), |row, image| {
            if let Some(distortion) = settings.distortion {
                distortion.apply(image, &mut random(Purpose::Distortion, row), &mut Vec::new());
            }
        });
        let clean = naive::output(&self.features()[..stage.frozen], &self.halves()[0], &x);
        let is_pretraining = stage.kind == StageKind::Pretrain;
        let noise =
            if is_pretraining { self.recipe.layers[stage.frozen].corruption } else { settings.corruption };
        let input = corrupted(&clean, noise, |row| random(Purpose::Corruption, row));
        if is_pretraining || !self.classifies() {
            return [input, clean];
        }
        let (classes, smoothing) = (self.run.plan().classes, f64::from(settings.smoothing));
        let target = Table::from_shape_fn((chosen.len(), classes), |(n, class)| {
            (1.0 - smoothing) * f64::from(chosen[n].1 == class) + smoothing / classes as f64
        });
        [input, target]
    }

    fn follow_stage(&mut self, kind: StageKind, frozen: usize, settings: &Training) -> TestCaseResult {
        assert_eq!((self.run.stage().kind, self.run.stage().frozen), (kind, frozen));
        // (the parameters that learn, all the others)
        let divide = |model: &Model| {
            let mut stack: Vec<_> = model.stack.iter().map(autoencoder_parameters).collect();
            match kind {
                StageKind::Pretrain => (stack.remove(frozen), stack.concat()),
                _ => {
                    stack.push(network_parameters(&model.network[..frozen]));
                    (trained_parameters(model).split_off(2 * frozen), stack.concat())
                }
            }
        };
        let examples = self.training_examples(kind);
        let (epochs, size) = (settings.epochs.unwrap(), settings.batch.unwrap());
        let used = self.usable(examples.len(), size);
        let total = epochs * used.div_ceil(size);
        let own_rate = self
            .recipe
            .layers
            .get(frozen)
            .filter(|_| kind == StageKind::Pretrain)
            .and_then(|layer| layer.rate);
        let settings = &Training { rate: own_rate.or(settings.rate), ..settings.clone() };
        let mut descent = Descent { settings, total, done: 0, moments: Vec::new(), largest_gradient: 0.0 };
        for epoch in 0..epochs {
            let mut order: Vec<usize> = (0..examples.len()).collect();
            if self.recipe.data.shuffle {
                order.shuffle(&mut generator(
                    self.recipe.seed,
                    Purpose::Shuffle,
                    &[self.run.stage().key(), epoch],
                ));
            }
            for (members, first) in order[..used].chunks(size).zip((0..).step_by(size)) {
                let [input, target] = self.batch(settings, &examples, members, epoch);
                let goal = self.goal(kind, frozen, settings, descent.done as f64 / total as f64);
                let draws = Draws { seed: self.recipe.seed, stage: self.run.stage().key(), epoch, first };
                let classes: Vec<usize> = members.iter().map(|&member| examples[member].1).collect();
                let goal = goal.unwrap_or_else(|| self.deep_goal(&classes, draws));
                let fed = self.noised(input.clone(), draws);
                let ((before, others), mut loss) = (divide(self.run.model()), 0.0);
                let gradients = gradient(&before, |parameters| {
                    let value = goal.loss(parameters, &fed, &target);
                    loss = value.value;
                    value + naive::decay(parameters, settings.weight_decay)
                });
                avoid_kinks()?;
                // Not always, because looking ahead takes another path through the feed than training alone.
                if descent.done % 3 == 1 {
                    let shown = self.run.upcoming(members.len());
                    assert_close(&widen(shown.input), &input, 1e-4, "the corrupted input");
                    assert_close(&widen(shown.target), &target, 1e-4, "the clean target");
                }
                self.run.step();
                assert_near(self.run.progress().loss.unwrap(), loss, 1e-4, format_args!("{kind:?} loss"));
                let (after, others_after) = divide(self.run.model());
                assert_eq!(others, others_after, "frozen parameters");
                descent.check_update(&before, &gradients, &after);
                settle(&mut self.run);
            }
        }
        Ok(())
    }

    /// Class scores, or the reconstruction.
    fn final_output(&self, x: &Table, classes: &[usize]) -> Table {
        let (network, depth) = (trained_parameters(self.run.model()), self.recipe.layers.len());
        let decoder = |l| Units(self.decoding(l).0, None);
        if self.classifies() {
            naive::output(&[self.features(), vec![Units(Activation::Linear, None)]].concat(), &network, x)
        } else if self.recipe.finetune.is_some() {
            let (layers, x) =
                ([self.unrolled(), vec![decoder(0)]].concat(), self.noised(x.clone(), Draws::default()));
            naive::guess(&layers, &network, &x, self.labels(classes).as_ref())
        } else {
            let mut layers = [&self.features()[..depth - 1], &self.codes()[depth - 1..]].concat();
            layers.extend((0..depth).rev().map(decoder));
            naive::output(&layers, &self.halves().concat(), x)
        }
    }

    fn check_result(&self) -> TestCaseResult {
        let (data, result) = (&self.recipe.data, self.run.history().result().unwrap());
        let test = self.examples(&self.test_images, 0..usize::MAX, data.classes.as_ref());
        let held_out = data.train.unwrap()..data.train.unwrap() + data.validation;
        let validation = self.kept(held_out, data.classes.as_ref());
        let noise = self.recipe.measure.corruption;
        assert_eq!(result.validation.is_some(), data.validation > 0);
        assert_eq!(result.corrupted.is_some(), noise.is_some());
        for (score, examples, noise) in [
            (result.test, &test, None),
            (result.validation, &validation, None),
            (result.corrupted, &test, noise),
        ] {
            let Some(score) = score else { continue };
            assert_eq!(score.examples, self.usable(examples.len(), self.run.stage().batch));
            let x = inputs(examples).slice_move(s![..score.examples, ..]);
            let classes: Vec<usize> = examples[..score.examples].iter().map(|example| example.1).collect();
            let y = self
                .final_output(&corrupted(&x, noise, |n| generator(0, Purpose::Measuring, &[n])), &classes);
            avoid_kinks()?;
            if self.classifies() {
                // Rounding decides a near tie, so it may count either way.
                let beaten_by = |margin: f64| {
                    let rivals = y.axis_iter(Axis(0)).zip(examples).map(|(y, &(_, class))| {
                        (0..y.len()).any(|rival| rival != class && y[rival] > y[class] + margin)
                    });
                    rivals.filter(|&is_beaten| is_beaten).count()
                };
                assert!((beaten_by(1e-5)..=beaten_by(-1e-5)).contains(&score.mistakes.unwrap()));
                assert_eq!(score.error, score.mistakes.unwrap() as f64 / score.examples as f64);
            } else {
                assert_near(score.error, (y - x).pow2().sum() / score.examples as f64, 1e-4, "squared error");
            }
        }
        assert_eq!(
            result.probe.is_some() && result.pixel_probe.is_some(),
            self.recipe.measure.probe.is_some()
        );
        assert_eq!(result.negative_elbo.is_some(), self.recipe.variational().is_some());
        if let (Some(bound), Some(rebuilding), Some(kl)) =
            (result.negative_elbo, result.rebuilding, result.kl)
        {
            let (x, parameters) = (inputs(&test[..bound.examples]), trained_parameters(self.run.model()));
            let [without, with] = [0.0, 1.0].map(|weight| {
                let mut goal = self.deep_goal(&vec![0; x.nrows()], Draws::default());
                if let Goal::Variational { beta, .. } = &mut goal {
                    *beta = weight;
                }
                goal.loss(&naive::constants(&parameters), &x, &x).value
            });
            avoid_kinks()?;
            for (score, expected) in [(bound, with), (rebuilding, without), (kl, with - without)] {
                assert_near(score.error, expected, 1e-4, "a term of the bound");
            }
        }
        Ok(())
    }

    fn follow(&mut self) -> TestCaseResult {
        let Recipe { layers, pretrain, head, finetune, .. } = self.recipe.clone();
        if let Some(settings) = &pretrain {
            (0..layers.len()).try_for_each(|l| self.follow_stage(StageKind::Pretrain, l, settings))?;
        }
        if head.is_some() || finetune.is_some() {
            self.check_new_network();
        }
        for (kind, frozen, settings) in
            [(StageKind::Head, layers.len(), head), (StageKind::Finetune, 0, finetune)]
        {
            settings.map_or(Ok(()), |settings| self.follow_stage(kind, frozen, &settings))?;
        }
        assert_eq!(self.run.state(), State::Done);
        self.check_result()
    }
}

fn check_random_recipes(batches: Batches, side: usize, cases: u32) {
    let (images, test_images) = (images(1400, side, 1), images(30, side, 2));
    let config = Config {
        cases,
        max_global_rejects: cases / 2,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let followed = RefCell::new(String::new());
    let recipes = any::<u64>().no_shrink().prop_map(|seed| random_recipe(seed, batches).to_string());
    let outcome = TestRunner::new(config).run(&recipes, |json| {
        let mut run = Run::new(plan(&json.parse().unwrap(), &images), &images).unwrap();
        run.supply_test(&test_images);
        let (recipe, images, test_images) =
            (Recipe::parse(&json).unwrap(), images.clone(), test_images.clone());
        Reference { recipe, images, test_images, run }.follow()?;
        followed.borrow_mut().push_str(&json);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let rare = "\"labels pretrain_classes jacobian sparsity top_k salt-and-pepper distortion momentum smoothing patience \
                l1 contractive patches leave_out probe variational diffusion label\":true";
    for word in rare.split(' ') {
        assert!(followed.borrow().contains(word), "no recipe with {word} was followed to its end");
    }
}

#[test]
fn small_batches_agree_with_the_naive_reference() {
    check_random_recipes(Batches::Small, 6, 400);
}

#[test]
fn batches_that_go_in_pieces_agree_with_the_naive_reference() {
    check_random_recipes(Batches::Large, 3, 100);
}
