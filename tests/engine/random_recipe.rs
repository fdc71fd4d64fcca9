//! Small recipes that are valid by construction and, between them, use every field of gradient descent.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use sdae::data::random::Generator;
use serde_json::{Value, json};

use crate::support::seeded;

#[derive(Clone, Copy)]
pub enum Batches {
    Small,
    /// Over 256 examples, so that they go in pieces.
    Large,
}

struct Dice {
    random: Generator,
    batches: Batches,
    has_images: bool,
    has_validation: bool,
}

pub fn random_recipe(seed: u64, batches: Batches) -> Value {
    let mut random = seeded(seed);
    let (has_images, has_validation) = (random.random_bool(0.8), random.random_bool(0.3));
    Dice { random, batches, has_images, has_validation }.recipe()
}

impl Dice {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.random_ratio(1, count)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn recipe(&mut self) -> Value {
        let (pretrains, has_head, task) = self.pick(&[
            (true, false, None),
            (true, false, Some("reconstruct")),
            (false, false, Some("reconstruct")),
            (true, true, None),
            (false, true, None),
            (true, true, Some("classify")),
            (true, false, Some("classify")),
            (false, false, Some("classify")),
        ]);
        let classifies = has_head || task == Some("classify");
        let mut recipe = json!({
            "seed": self.random.random::<u32>(),
            "data": self.data(pretrains, classifies),
            "layers": [],
            "init": { "scale": self.pick(&[0.5, 1.0]), "head": self.pick(&["zero", "random"]) },
            "measure": { "times": self.pick(&[1, 3]) },
        });
        let has_unit_data = self.has_images && recipe["data"]["divisor"] != 128;
        let (mut has_unit_inputs, mut is_sparse) = (has_unit_data, false);
        for l in 0..self.random.random_range(usize::from(pretrains || !classifies)..=3) {
            let layer = self.layer(has_unit_inputs, l == 0);
            has_unit_inputs = layer["activation"] == "sigmoid";
            is_sparse |= layer.get("sparsity").is_some();
            recipe["layers"].as_array_mut().unwrap().push(layer);
        }
        if pretrains {
            recipe["pretrain"] = self.descent(if is_sparse { 2 } else { 1 });
        }
        if has_head {
            recipe["head"] = self.network_training(true, has_unit_inputs, false);
        }
        if task.is_some() {
            recipe["finetune"] = self.network_training(classifies, has_unit_data, true);
            recipe["finetune"]["task"] = json!(task);
        }
        if !classifies && self.one_in(2) {
            recipe["measure"]["corruption"] = self.corruption(has_unit_data, true);
        }
        if task == Some("reconstruct") {
            self.perhaps_generative(&mut recipe, pretrains);
        }
        let data = &mut recipe["data"];
        let has_all_classes = data.get("classes").or(data.get("pretrain_classes")).is_none();
        if !classifies && has_all_classes && self.one_in(3) {
            data["leave_out"] = json!([self.pick(&[0, 3])]);
            recipe
                .pointer_mut("/finetune/diffusion/label")
                .into_iter()
                .for_each(|label| *label = json!(false));
        }
        if recipe["layers"] != json!([]) && self.one_in(8) {
            recipe["measure"]["probe"] = json!(7);
        }
        recipe
    }

    fn perhaps_generative(&mut self, recipe: &mut Value, pretrains: bool) {
        if self.has_images && !pretrains && self.one_in(2) {
            let (high, label) = (self.pick(&[0.5, 3.0]), !self.one_in(3));
            recipe["finetune"]["diffusion"] = json!({ "low": 0.5, "high": high, "label": label });
        } else if self.one_in(2) {
            let code = recipe["layers"].as_array_mut().unwrap().last_mut().unwrap();
            code.as_object_mut().unwrap().retain(|field, _| field != "top_k" && field != "sparsity");
            code["activation"] = json!("linear");
            recipe["finetune"]["variational"] = json!({ "beta": self.pick(&[0.3, 1.0]) });
        }
    }

    /// Whatever is left out, every stage has at least as many examples as its batch.
    fn data(&mut self, pretrains: bool, classifies: bool) -> Value {
        let (train, labels) = match self.batches {
            Batches::Small => (self.random.random_range(12..20), 7),
            Batches::Large => (self.random.random_range(780..820), 530),
        };
        let validation = if self.has_validation { labels } else { 0 };
        let mut data = json!({
            "train": train,
            "validation": validation,
            "shuffle": !self.one_in(4),
            "whole_batches": self.one_in(3),
        });
        if self.has_images {
            data["divisor"] = json!(self.pick(&[255, 255, 256, 128]));
        } else {
            let (count, width) = (train + validation, self.pick(&[1, 2]));
            let mut point = || (0..width).map(|_| self.random.random_range(-1.0..1.0)).collect::<Vec<f32>>();
            data["points"] = (0..count).map(|_| point()).collect();
            data["point_labels"] = (0..count).map(|index| index % 4).collect();
            data["set"] = json!("points");
        }
        if classifies && self.one_in(3) {
            data["labels"] = json!(labels);
        }
        for (field, is_allowed) in [("classes", true), ("pretrain_classes", pretrains)] {
            if is_allowed && self.one_in(4) {
                let mut classes = [0, 1, 2, 3];
                classes.shuffle(&mut self.random);
                data[field] = json!(classes[..3]);
            }
        }
        data
    }

    fn corruption(&mut self, has_unit_inputs: bool, is_of_data: bool) -> Value {
        if is_of_data && self.has_images && self.one_in(5) {
            return json!({ "kind": "patches", "level": 0.4, "size": 2 });
        }
        let kinds = ["mask", "gaussian", "salt-and-pepper"];
        let kind = self.pick(&kinds[..2 + usize::from(has_unit_inputs)]);
        json!({ "kind": kind, "level": self.pick(&[0.0, 0.2, 0.5]), "rescale": kind == "mask" && self.one_in(2) })
    }

    fn layer(&mut self, has_unit_inputs: bool, is_first: bool) -> Value {
        let units = match self.batches {
            Batches::Small => self.pick(&[1, 3, 4, 9, 33]),
            Batches::Large => self.pick(&[3, 5]),
        };
        let activation = self.pick(&["sigmoid", "sigmoid", "tanh", "relu", "linear"]);
        let mut layer = json!({ "units": units, "activation": activation });
        if self.one_in(2) {
            layer["tied"] = json!(self.one_in(4));
        }
        if activation == "tanh" {
            layer["rate"] = json!(0.005);
        }
        if !self.one_in(3) {
            layer["corruption"] = self.corruption(has_unit_inputs, is_first);
        }
        if is_first && !self.has_images && self.one_in(2) {
            layer["jacobian"] = json!(0.5);
        } else if self.one_in(3) {
            let decoders = ["tanh", "relu", "linear", "sigmoid"];
            layer["decoder"] = json!(self.pick(&decoders[..3 + usize::from(has_unit_inputs)]));
        } else if self.one_in(3) {
            layer["loss"] =
                json!(if has_unit_inputs && self.one_in(2) { "cross-entropy" } else { "squared" });
        }
        if activation == "sigmoid" && self.one_in(2) {
            layer["sparsity"] =
                json!({ "target": self.pick(&[0.05, 0.3]), "weight": self.pick(&[0.5, 2.0]) });
        } else if layer.get("jacobian").is_none() && self.one_in(4) {
            let k = self.random.random_range(1..=units);
            let [start, test] = [(); 2].map(|()| self.random.random_range(k..=units));
            layer["top_k"] = json!({ "k": k, "start": start, "test": test });
        }
        if self.one_in(5) {
            layer["l1"] = json!(0.1);
        }
        if layer.get("top_k").is_none() && self.one_in(5) {
            layer["contractive"] = json!(0.2);
        }
        layer
    }

    fn descent(&mut self, least_batch: usize) -> Value {
        let batch = match self.batches {
            Batches::Small => self.pick(&[1, 2, 4, 5, 7]).max(least_batch),
            Batches::Large => self.pick(&[257, 300, 513]),
        };
        let mut settings = json!({
            "epochs": self.pick(&[1, 2]),
            "batch": batch,
            "rate": self.pick(&[0.002, 0.01]),
            "schedule": self.pick(&["constant", "linear", "inverse"]),
            "weight_decay": self.pick(&[0.0, 0.1]),
        });
        match self.pick(&["sgd", "momentum", "adam"]) {
            "momentum" => settings["momentum"] = json!(self.pick(&[0.5, 0.9])),
            optimizer => settings["optimizer"] = json!(optimizer),
        }
        if settings["schedule"] == "inverse" {
            settings["halving"] = json!(self.pick(&[1, 5]));
        }
        if self.has_images && self.one_in(4) {
            settings["distortion"] =
                json!({ "rotate": 20, "scale": 0.1, "shear": 0.1, "shift": 1, "elastic": 0.3 });
        }
        settings
    }

    fn network_training(&mut self, classifies: bool, has_unit_inputs: bool, is_on_data: bool) -> Value {
        let mut settings = self.descent(1);
        if self.one_in(3) {
            settings["corruption"] = self.corruption(has_unit_inputs, is_on_data);
        }
        if classifies {
            settings["loss"] = json!(self.pick(&["cross-entropy", "squared", "svm"]));
            if settings["loss"] != "svm" && self.one_in(2) {
                settings["smoothing"] = json!(0.2);
            }
        }
        // The best epoch is kept, but the stage is never cut short: that rule has its own tests.
        if self.has_validation && self.one_in(2) {
            settings["patience"] = json!(1000);
        }
        settings
    }
}
