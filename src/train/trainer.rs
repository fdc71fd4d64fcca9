//! The training loop of one stage, turned inside out so that it can stop after any piece of any batch.

use std::ops::Range;

use ndarray::{Array1, Axis};

use super::centring::Centring;
use super::feed::{Feed, pen_data};
use super::optimizer::{Method, Optimizer, Piece};
use super::recorder::Recorder;
use crate::data::Split;
use crate::kernels::Scratch;
use crate::model::{Batch, Losses, Model, Objective, Step, network};
use crate::recipe::{OptimizerKind, Plan, Stage};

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
    /// The means over the batch. An objective that needs all examples has them only at the end.
    pub losses: Losses,
}

/// How far the batch in hand has got.
#[derive(Default)]
struct InHand {
    /// Examples that have gone into `mean`.
    surveyed: usize,
    mean: Array1<f32>,
    /// Examples that have gone into `losses`.
    learnt: usize,
    losses: Losses,
}

pub(super) struct Trainer {
    pub stage: Stage,
    pub sizes: Sizes,
    pub updates_done: u64,
    pub objective: Box<dyn Objective>,
    pub optimizer: Optimizer,
    feed: Feed,
    centring: Option<Centring>,
    in_hand: InHand,
    scratch: Scratch,
}

fn optimizer(Stage { settings, .. }: &Stage) -> Optimizer {
    let method = match settings.optimizer {
        OptimizerKind::Adam => Method::Adam,
        _ if settings.momentum > 0.0 => Method::Momentum(settings.momentum),
        _ => Method::Sgd,
    };
    Optimizer::new(method, settings.weight_decay)
}

impl Trainer {
    pub fn new(plan: &Plan, stage: &Stage, split: &Split, model: &Model) -> Self {
        let objective = plan.objective(stage);
        let is_centred =
            plan.recipe.data.is_centred() && stage.frozen == 0 && !objective.needs().all_examples;
        Self {
            stage: stage.clone(),
            sizes: Sizes::new(plan, stage, split),
            updates_done: 0,
            objective,
            optimizer: optimizer(stage),
            feed: Feed::new(plan, stage, split, model.layers()[..stage.frozen].to_vec()),
            centring: is_centred.then(|| Centring::new(split.mean())),
            in_hand: InHand::default(),
            scratch: Scratch::default(),
        }
    }

    /// Frees the memory that only training needs.
    pub fn release(&mut self, plan: &Plan) {
        self.feed.drop_cache();
        (self.objective, self.optimizer) = (plan.objective(&self.stage), optimizer(&self.stage));
        self.scratch = Scratch::default();
    }

    /// The updates and examples that are counted but have left no trace in the weights.
    pub fn work_in_hand(&self) -> (u64, u64) {
        let is_pending = self.objective.needs().all_examples && self.updates_done < self.sizes.updates;
        let updates = if is_pending { self.updates_done } else { 0 };
        (updates, updates * self.stage.batch as u64)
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

    /// The gradients of the `count` upcoming examples. Nothing is learnt from them.
    pub fn gradients(&mut self, plan: &Plan, model: &Model, count: usize) -> Recorder {
        let (mut objective, mut recorder) = (plan.objective(&self.stage), Recorder::default());
        let (batch, mut scratch) = (self.upcoming(count), Scratch::default());
        objective.step(&mut model.clone(), &mut Step::new(batch, &mut recorder, scratch.room()));
        recorder
    }

    /// Works through one piece of a batch, and reports the update if that completed it.
    pub fn advance(&mut self, model: &mut Model) -> Option<Update> {
        let (epoch, whole) = self.next_batch();
        let share = 1.0 / whole.len() as f32;
        // Pieces of equal size, so that none is a sliver.
        let length = whole.len().div_ceil(whole.len().div_ceil(self.sizes.piece));
        let piece_after = |done: usize| whole.start + done..whole.end.min(whole.start + done + length);
        let is_cut = length < whole.len();

        // A mean over the whole batch must be known before any piece's gradient: one more forward pass.
        if let Some(layers) = self.objective.averaged(model)
            && is_cut
            && self.in_hand.surveyed < whole.len()
        {
            let InHand { surveyed, mean, .. } = &mut self.in_hand;
            let batch = self.feed.batch(epoch, piece_after(*surveyed), share);
            let part = network::output(layers, batch.input).sum_axis(Axis(0)) * share;
            *mean = if *surveyed == 0 { part } else { part + &*mean };
            *surveyed += batch.input.nrows();
            return None;
        }

        let positions = piece_after(self.in_hand.learnt);
        if !positions.is_empty() {
            let piece = match (is_cut, positions.end == whole.end) {
                (false, _) => Piece::Whole,
                (true, false) => Piece::Early,
                (true, true) => Piece::Last,
            };
            self.learn(model, piece, (epoch, positions, share));
            if piece == Piece::Early {
                return None;
            }
        }

        if self.updates_done + 1 == self.sizes.updates {
            self.in_hand.losses.merge(self.objective.conclude(model)?);
        }
        self.updates_done += 1;
        Some(Update { examples: whole.len(), losses: std::mem::take(&mut self.in_hand).losses })
    }

    fn learn(
        &mut self,
        model: &mut Model,
        piece: Piece,
        (epoch, positions, share): (usize, Range<usize>, f32),
    ) {
        self.optimizer.prepare(self.updates_done, self.rate(), piece);
        self.in_hand.learnt += positions.len();
        let mut step = Step {
            batch: self.feed.batch(epoch, positions, share),
            progress: self.updates_done as f64 / self.sizes.updates as f64,
            descent: &mut self.optimizer,
            room: self.scratch.room(),
            batch_mean: self.in_hand.mean.as_slice().filter(|mean| !mean.is_empty()),
        };
        let losses = match &self.centring {
            None => self.objective.step(model, &mut step),
            Some(centring) => {
                step.batch.input = centring.centred(step.batch.input, step.room.matrix());
                centring.around(model, piece, |model| self.objective.step(model, &mut step))
            }
        };
        self.in_hand.losses.merge(losses);
    }
}
