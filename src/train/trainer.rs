//! The training loop of one stage, turned inside out so that it can stop after any piece of any batch.

use std::ops::Range;

use ndarray::{Array1, Axis};

use super::centring::Centring;
use super::feed::{Feed, pen_data};
use crate::data::Split;
use crate::kernels::Panels;
use crate::model::network::{self, Pass};
use crate::model::{
    Autoencoder, AutoencoderPass, Batch, Dense, Method, Model, Moments, Objective, Optimizer, Piece,
};
use crate::recipe::{Layer, OptimizerKind, Plan, Stage, StageKind};

/// Multiply-adds in a piece: some 40 ms. A batch that costs more is cut up.
const PIECE_WORK: f64 = 1.1e9;
/// Examples in a piece. More would push its activations out of the cache.
const PIECE_EXAMPLES: usize = 256;

/// How a stage's examples divide into batches and pieces.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    /// In an epoch.
    pub examples: usize,
    pub updates_an_epoch: u64,
    pub updates: u64,
    pub piece: usize,
}

impl Sizes {
    pub fn new(plan: &Plan, stage: &Stage, split: &Split) -> Self {
        let examples = usable(plan, stage, split.len() + pen_data(plan, stage).count());
        let updates_an_epoch = examples.div_ceil(stage.batch) as u64;
        let piece = ((PIECE_WORK / plan.work(stage)) as usize).clamp(1, PIECE_EXAMPLES);
        Self { examples, updates_an_epoch, updates: updates_an_epoch * stage.epochs as u64, piece }
    }
}

/// How many of `count` examples are used. The tutorial drops an incomplete batch, in evaluation too.
pub(super) fn usable(plan: &Plan, stage: &Stage, count: usize) -> usize {
    if plan.recipe.data.whole_batches && count >= stage.batch { count - count % stage.batch } else { count }
}

/// A finished update.
pub(super) struct Update {
    pub examples: usize,
    /// The mean over the batch. PCA has one only at the end.
    pub loss: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Trainer {
    pub stage: Stage,
    pub sizes: Sizes,
    pub updates_done: u64,
    /// The recipe's entry for the layer that is pre-training.
    layer: Option<Layer>,
    feed: Feed,
    pub optimizer: Optimizer,
    moments: Option<Moments>,
    centring: Option<Centring>,

    // The batch in hand: examples learnt so far and their loss; examples surveyed so far and their ρ̂.
    learnt: usize,
    loss: f64,
    surveyed: usize,
    mean_activations: Array1<f32>,

    autoencoder_pass: AutoencoderPass,
    network_pass: Pass,
}

impl Trainer {
    pub fn new(plan: &Plan, stage: &Stage, split: &Split, model: &Model) -> Self {
        let settings = &stage.settings;
        let method = match settings.optimizer {
            OptimizerKind::Adam => Method::Adam,
            _ if settings.momentum > 0.0 => Method::Momentum(settings.momentum),
            _ => Method::Sgd,
        };
        let (layer, frozen) = match stage.kind {
            StageKind::Pretrain => {
                (Some(plan.recipe.layers[stage.frozen].clone()), model.features(stage.frozen))
            }
            _ => (None, model.network[..stage.frozen].to_vec()),
        };
        Self {
            stage: stage.clone(),
            sizes: Sizes::new(plan, stage, split),
            updates_done: 0,
            layer,
            feed: Feed::new(plan, stage, split, frozen),
            optimizer: Optimizer::new(method, settings.weight_decay),
            moments: (settings.optimizer == OptimizerKind::Pca)
                .then(|| Moments::new(plan.inputs(stage.frozen))),
            centring: (plan.recipe.data.is_centred()
                && stage.frozen == 0
                && settings.optimizer != OptimizerKind::Pca)
                .then(|| Centring::new(split.mean())),
            learnt: 0,
            loss: 0.0,
            surveyed: 0,
            mean_activations: Array1::zeros(0),
            autoencoder_pass: AutoencoderPass::default(),
            network_pass: Pass::default(),
        }
    }

    /// Frees the memory that only training needs.
    pub fn release(&mut self) {
        self.feed.drop_cache();
        (self.optimizer, self.moments) = (Optimizer::recorder(), None);
        (self.autoencoder_pass, self.network_pass) = Default::default();
    }

    fn is_finished(&self) -> bool {
        self.updates_done == self.sizes.updates
    }

    /// The updates and examples that are counted but have left no trace in the weights: an unfinished PCA's.
    pub fn work_in_hand(&self) -> (u64, u64) {
        let updates = if self.moments.is_some() && !self.is_finished() { self.updates_done } else { 0 };
        (updates, updates * self.stage.batch as u64)
    }

    /// The shape of the parameter in each of the optimiser's slots. A tied decoder leaves one empty.
    pub fn slot_shapes(&self, model: &Model) -> Vec<Option<(usize, usize)>> {
        let slots = |layer: &Dense| [Some(layer.weights.dim()), Some(layer.bias.dim())];
        if self.layer.is_none() {
            return model.network[self.stage.frozen..].iter().flat_map(slots).collect();
        }
        let Autoencoder { encoder, decoder, .. } = &model.stack[self.stage.frozen];
        [slots(encoder), [decoder.weights.as_ref().map(Panels::dim), Some(decoder.bias.dim())]].concat()
    }

    pub fn epochs_done(&self) -> f64 {
        self.updates_done as f64 / self.sizes.updates_an_epoch as f64
    }

    pub fn rate(&self) -> f32 {
        self.stage.rate_at(self.updates_done, self.sizes.updates)
    }

    /// The epoch of the next update, and the positions of its batch.
    fn next_batch(&self) -> (usize, Range<usize>) {
        let start = (self.updates_done % self.sizes.updates_an_epoch) as usize * self.stage.batch;
        let epoch = (self.updates_done / self.sizes.updates_an_epoch) as usize;
        (epoch, start..self.sizes.examples.min(start + self.stage.batch))
    }

    /// Up to `count` examples from the next update on, exactly as they will be fed, as a batch of their own.
    pub fn upcoming(&mut self, count: usize) -> Batch<'_> {
        let (epoch, batch) = self.next_batch();
        let positions = batch.start..self.sizes.examples.min(batch.start + count);
        let share = 1.0 / positions.len() as f32;
        self.feed.batch(epoch, positions, share)
    }

    /// Works through one piece of a batch, and reports the update if that completed it.
    pub fn advance(&mut self, model: &mut Model) -> Option<Update> {
        let (epoch, whole) = self.next_batch();
        let share = 1.0 / whole.len() as f32;
        // Pieces of equal size, so that none is a sliver.
        let length = whole.len().div_ceil(whole.len().div_ceil(self.sizes.piece));
        let piece_after = |done: usize| whole.start + done..whole.end.min(whole.start + done + length);
        let is_cut = length < whole.len();

        // The sparsity penalty needs ρ̂ of the whole batch before any piece's gradient: one more forward pass.
        let needs_survey = is_cut && self.layer.as_ref().is_some_and(|layer| layer.sparsity.is_some());
        if needs_survey && self.surveyed < whole.len() {
            let batch = self.feed.batch(epoch, piece_after(self.surveyed), share);
            let encoder = std::slice::from_ref(&model.stack[self.stage.frozen].encoder);
            let part = network::output(encoder, batch.input).sum_axis(Axis(0)) * share;
            self.mean_activations = if self.surveyed == 0 { part } else { part + &self.mean_activations };
            self.surveyed += batch.input.nrows();
            return None;
        }

        let positions = piece_after(self.learnt);
        if !positions.is_empty() {
            let piece = match (is_cut, positions.end == whole.end) {
                (false, _) => Piece::Whole,
                (true, false) => Piece::Early,
                (true, true) => Piece::Last,
            };
            self.learnt += positions.len();
            self.optimizer.prepare(self.updates_done, self.rate(), piece);
            let before = self.centring.as_ref().map(|centring| {
                let layer = self.first_layer(model);
                let before = layer.bias.clone();
                centring.unfold(layer);
                before
            });
            self.loss += self.learn(model, (epoch, positions, share), needs_survey);
            match self.centring.as_ref().zip(before) {
                // Nothing was updated, and folding would round.
                Some((_, before)) if piece == Piece::Early => self.first_layer(model).bias = before,
                Some((centring, _)) => centring.fold(self.first_layer(model)),
                None => {}
            }
            if piece == Piece::Early {
                return None;
            }
        }

        let loss = match &mut self.moments {
            Some(moments) if self.updates_done + 1 == self.sizes.updates => {
                Some(moments.solve(&mut model.stack[self.stage.frozen])?)
            }
            Some(_) => None,
            None => Some(std::mem::take(&mut self.loss)),
        };
        self.updates_done += 1;
        (self.learnt, self.surveyed) = (0, 0);
        Some(Update { examples: whole.len(), loss })
    }

    fn first_layer<'a>(&self, model: &'a mut Model) -> &'a mut Dense {
        if self.layer.is_some() { &mut model.stack[0].encoder } else { &mut model.network[0] }
    }

    /// These positions' part of the batch's loss.
    fn learn(&mut self, model: &mut Model, piece: (usize, Range<usize>, f32), is_surveyed: bool) -> f64 {
        let Batch { input, target, share } = self.feed.batch(piece.0, piece.1, piece.2);
        let input = self.centring.as_mut().map_or(input, |centring| centring.centred(input));
        let (batch, frozen, loss) = (Batch { input, target, share }, self.stage.frozen, self.stage.loss);
        match (&mut self.moments, &self.layer) {
            (Some(moments), _) => {
                moments.add(batch.input);
                0.0
            }
            (None, Some(layer)) => {
                let autoencoder = &mut model.stack[frozen];
                let fraction = self.updates_done as f64 / self.sizes.updates as f64;
                autoencoder.encoder.top_k = layer.top_k.map(|top_k| top_k.at(fraction));
                let mean_activations = is_surveyed.then(|| self.mean_activations.view());
                let objective =
                    Objective { loss, sparsity: layer.sparsity, mean_activations, jacobian: layer.jacobian };
                let value =
                    autoencoder.learn(objective, batch, &mut self.optimizer, &mut self.autoencoder_pass);
                autoencoder.encoder.top_k = layer.top_k.map(|top_k| top_k.k);
                value
            }
            (None, None) => {
                self.network_pass.learn(&mut model.network[frozen..], loss, batch, &mut self.optimizer)
            }
        }
    }
}
