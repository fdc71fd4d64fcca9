//! A linear probe: how well a softmax reads the classes off frozen features, given a few labels.
//!
//! The features are centred and brought to one overall size, so that the same settings suit every encoder.

use ndarray::{Array1, Axis, s};
use rand::seq::SliceRandom;

use super::optimizer::{Method, Optimizer, Piece};
use crate::data::Split;
use crate::data::random::{Purpose, generator};
use crate::kernels::{Matrix, Panels, Rows, Scratch, reshape};
use crate::model::{Activation, Batch, Dense, Exam, LayerName, Loss, Marks, Model, Step, network};

const BATCH: usize = 50;
const LEAST_UPDATES: usize = 400;
const LEAST_EPOCHS: usize = 10;
/// Features that the updates of one piece go through: a few milliseconds.
const PIECE_FEATURES: usize = 1_000_000;
/// For features of length 1.
const RATE: f32 = 0.3;
/// Weight decay is this over the number of labels, as under a fixed Gaussian prior.
const PRIOR: f32 = 0.02;

pub(super) struct Probe {
    /// How many layers make the features. With none they are the pixels.
    depth: usize,
    labelled: Split,
    /// Mixed once, and then taken in turn.
    order: Vec<usize>,
    features: Matrix,
    encoded: usize,
    targets: Matrix,
    /// What is taken from the features, and what they are then multiplied by.
    standard: (Array1<f32>, f32),
    head: Dense,
    optimizer: Optimizer,
    updates_done: usize,
    scratch: Scratch,
}

impl Probe {
    pub fn new(labelled: &Split, depth: usize, (units, classes): (usize, usize)) -> Self {
        let mut order: Vec<usize> = (0..labelled.len()).collect();
        order.shuffle(&mut generator(0, Purpose::Shuffle, &[]));
        let is_class = |(n, class): (usize, usize)| usize::from(labelled.class(order[n])) == class;
        Self {
            depth,
            labelled: labelled.clone(),
            features: Matrix::zeros((order.len(), units)),
            encoded: 0,
            targets: Matrix::from_shape_fn((order.len(), classes), |at| f32::from(is_class(at))),
            standard: Default::default(),
            head: Dense::new(LayerName::Head, Panels::zeros((units, classes)), Activation::Linear),
            optimizer: Optimizer::new(Method::Adam, PRIOR / order.len() as f32),
            updates_done: 0,
            scratch: Scratch::default(),
            order,
        }
    }

    /// Encodes `piece` more examples, or makes some updates. Returns false once the probe has learnt.
    pub fn learn(&mut self, model: &Model, piece: usize) -> bool {
        if self.encoded < self.order.len() {
            self.encode(model, piece);
            return true;
        }
        let updates = LEAST_UPDATES.max(LEAST_EPOCHS * self.batches());
        let (done, at_once) = (self.updates_done, PIECE_FEATURES.div_ceil(BATCH * self.head.inputs()));
        (done..updates.min(done + at_once)).for_each(|_| self.update(updates));
        done < updates
    }

    fn batches(&self) -> usize {
        self.order.len().div_ceil(BATCH)
    }

    fn encode(&mut self, model: &Model, piece: usize) {
        let (rows, mut x) =
            (self.encoded..self.order.len().min(self.encoded + piece), Matrix::default((0, 0)));
        self.labelled.read_into(self.order[rows.clone()].iter().copied(), &mut x);
        self.features.slice_mut(s![rows.clone(), ..]).assign(&model.represent(x.view(), self.depth));
        self.encoded = rows.end;
        if self.encoded == self.order.len() {
            self.standardise();
        }
    }

    /// The next of this many `updates`.
    fn update(&mut self, updates: usize) {
        let (count, batches) = (self.order.len(), self.batches());
        let part = self.updates_done % batches;
        let start = |part: usize| (part as u64 * count as u64 / batches as u64) as usize;
        let rows = s![start(part)..start(part + 1), ..];
        let rate = RATE * (1.0 - self.updates_done as f32 / updates as f32);
        self.optimizer.prepare(self.updates_done as u64, rate, Piece::Whole);
        let batch = Batch::whole(self.features.slice(rows), self.targets.slice(rows));
        let step = &mut Step::new(batch, &mut self.optimizer, self.scratch.room());
        network::learn(std::slice::from_mut(&mut self.head), Loss::Softmax, step);
        self.updates_done += 1;
    }

    fn standardise(&mut self) {
        let count = self.order.len() as f32;
        let mean = self.features.sum_axis(Axis(0)) / count;
        self.features -= &mean;
        let squares: f32 = self.features.rows().into_iter().map(|row| row.dot(&row)).sum();
        let scale = Some((count / squares).sqrt()).filter(|scale| scale.is_finite()).unwrap_or(0.0);
        self.features *= scale;
        self.standard = (mean, scale);
    }

    fn standardised<'a>(&self, features: Rows, out: &'a mut Matrix) -> Rows<'a> {
        let (mean, scale) = &self.standard;
        reshape(out, features.dim());
        out.assign(&features);
        *out -= mean;
        *out *= *scale;
        out.view()
    }

    pub fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        let features = self.standardised(model.represent(exam.input, self.depth).view(), exam.room.matrix());
        let z = self.head.forward(features, exam.room.matrix());
        exam.mistakes(z, Loss::Softmax)
    }
}
