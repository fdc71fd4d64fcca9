//! Makes a stage's batches: choose, distort, pass through the frozen layers, corrupt.

use std::cell::RefCell;
use std::ops::Range;

use ndarray::s;
use rand::seq::SliceRandom;

use crate::data::random::{Draws, Generator, Purpose, generator};
use crate::data::{Noise, Split, over};
use crate::kernels::threads::{Cost, share_rows};
use crate::kernels::{Matrix, Rows, Scratch, reshape, rows_mut, values};
use crate::model::{Batch, Dense, network};
use crate::pen::{Generated, PenData};
use crate::recipe::{Plan, Stage, Task};

/// Codes that would take more than this are computed afresh for every batch.
const CACHE_BYTES: usize = 64 << 20;
/// Small batches are prepared this many examples at a time, which reads the frozen weights less often.
const LOOK_AHEAD: usize = 32;

thread_local! {
    /// Distortion's working memory.
    static PADDED: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// The frozen layers' codes, filled in during the first epoch.
struct Cache {
    codes: Matrix,
    is_known: Vec<bool>,
}

/// What a batch holds depends only on the epoch and the positions asked for.
pub(super) struct Feed {
    seed: u32,
    stage: Stage,
    shuffles: bool,
    /// How many there are, if the targets are labels.
    classes: Option<usize>,
    divisor: f32,
    /// Masks and the edges of a distortion show the mean image, not black.
    is_centred: bool,
    split: Split,
    /// Generated examples. They are numbered after those of the split, and drawn anew in each epoch.
    pen: Generated,
    frozen: Vec<Dense>,
    cache: Option<Cache>,

    /// The example at each position of `epoch`.
    order: Vec<u32>,
    epoch: Option<usize>,
    /// The positions that the matrices below hold.
    ready: Range<usize>,
    clean: Matrix,
    corrupted: Matrix,
    probabilities: Matrix,
    /// A scribble, which has no class, is given the first.
    labels: Vec<u8>,

    scratch: Scratch,
    raw: Matrix,
}

impl Feed {
    pub fn new(plan: &Plan, stage: &Stage, split: &Split, frozen: Vec<Dense>) -> Self {
        let data = &plan.recipe.data;
        let pen = pen_data(plan, stage);
        let shape = (split.len(), plan.inputs(stage.frozen));
        let repeats = stage.epochs > 1 && stage.settings.distortion.is_none() && pen.count() == 0;
        let is_cached = !frozen.is_empty() && repeats && shape.0 * shape.1 <= CACHE_BYTES / size_of::<f32>();
        let (order, epoch, ready, clean, corrupted, probabilities, scratch, raw) = Default::default();
        Self {
            seed: plan.recipe.seed,
            stage: stage.clone(),
            shuffles: data.shuffle,
            classes: plan.objective(stage).needs().labels.then_some(plan.classes),
            divisor: data.divisor,
            is_centred: data.is_centred(),
            split: split.clone(),
            pen,
            frozen,
            cache: is_cached.then(|| Cache { codes: Matrix::zeros(shape), is_known: vec![false; shape.0] }),
            order,
            epoch,
            ready,
            clean,
            corrupted,
            probabilities,
            labels: Vec::new(),
            scratch,
            raw,
        }
    }

    /// The examples at these `positions` of `epoch`, each being `share` of its batch.
    pub fn batch(&mut self, epoch: usize, positions: Range<usize>, share: f32) -> Batch<'_> {
        if self.epoch != Some(epoch) {
            self.start_epoch(epoch);
        }
        if positions.start < self.ready.start || positions.end > self.ready.end {
            let count = (LOOK_AHEAD / positions.len()).max(1) * positions.len();
            self.ready = positions.start..self.order.len().min(positions.start + count);
            self.prepare(epoch);
        }
        let rows = positions.start - self.ready.start..positions.end - self.ready.start;
        let input = if self.stage.corruption.is_some() { &self.corrupted } else { &self.clean };
        let target = if self.classes.is_some() { &self.probabilities } else { &self.clean };
        let [input, target]: [Rows; 2] = [input, target].map(|matrix| matrix.slice(s![rows.clone(), ..]));
        let draws = Draws { seed: self.seed, stage: self.stage.key(), epoch, first: positions.start };
        Batch { input, target, classes: &self.labels[rows], share, draws }
    }

    pub fn drop_cache(&mut self) {
        self.cache = None;
    }

    fn start_epoch(&mut self, epoch: usize) {
        (self.epoch, self.ready) = (Some(epoch), 0..0);
        self.order.clear();
        self.order.extend(0..(self.split.len() + self.pen.count()) as u32);
        if self.shuffles {
            self.order.shuffle(&mut generator(self.seed, Purpose::Shuffle, &[self.stage.key(), epoch]));
        }
    }

    fn prepare(&mut self, epoch: usize) {
        let chosen = &self.order[self.ready.clone()];
        let examples = chosen.iter().map(|&example| example as usize);
        let (seed, key) = (self.seed, self.stage.key());
        let random = |purpose, example| -> Generator { generator(seed, purpose, &[key, epoch, example]) };
        let blank = self.is_centred.then(|| self.split.mean());

        let class = |example: usize| match example.checked_sub(self.split.len()) {
            None => Some(self.split.class(example)),
            Some(generated) => self.pen.label(generated),
        };
        self.labels.clear();
        self.labels.extend(examples.clone().map(|example| class(example).unwrap_or(0)));
        if let Some(classes) = self.classes {
            reshape(&mut self.probabilities, (examples.len(), classes));
            for (example, row) in examples.clone().zip(rows_mut(&mut self.probabilities)) {
                write_probabilities(class(example), self.stage.settings.smoothing, row);
            }
        }

        match &mut self.cache {
            Some(cache) if examples.clone().all(|example| cache.is_known[example]) => {
                reshape(&mut self.clean, (examples.len(), cache.codes.ncols()));
                for (example, mut row) in examples.clone().zip(self.clean.rows_mut()) {
                    row.assign(&cache.codes.row(example));
                }
            }
            cache => {
                let raw = if self.frozen.is_empty() { &mut self.clean } else { &mut self.raw };
                reshape(raw, (examples.len(), self.split.width()));
                let distortion = self.stage.settings.distortion;
                let cost =
                    if distortion.is_some() || self.pen.count() > 0 { Cost::Heavy } else { Cost::Copy };
                share_rows(raw, cost, |index, row| {
                    let example = chosen[index] as usize;
                    match example.checked_sub(self.split.len()) {
                        None => self.split.write(example, row),
                        Some(generated) => {
                            self.pen.draw(generated, &mut random(Purpose::Pen, example), row);
                            row.iter_mut().for_each(|ink| *ink *= 255.0 / self.divisor);
                        }
                    }
                    if let Some(distortion) = distortion {
                        let random = &mut random(Purpose::Distortion, example);
                        PADDED.with_borrow_mut(|padded| {
                            over(blank, row, |row| distortion.apply(row, random, padded))
                        });
                    }
                });
                if !self.frozen.is_empty() {
                    let codes = network::forward(&self.frozen, self.raw.view(), &mut self.scratch.room());
                    copy(codes.top(), &mut self.clean);
                }
                if let Some(cache) = cache {
                    for (example, row) in examples.clone().zip(self.clean.rows()) {
                        cache.codes.row_mut(example).assign(&row);
                        cache.is_known[example] = true;
                    }
                }
            }
        }

        if let Some(corruption) = self.stage.corruption {
            reshape(&mut self.corrupted, self.clean.dim());
            let cost = if corruption.kind == Noise::Gaussian { Cost::Heavy } else { Cost::Light };
            share_rows(&mut self.corrupted, cost, |index, row| {
                row.copy_from_slice(&values(self.clean.view())[index * row.len()..][..row.len()]);
                let random = &mut random(Purpose::Corruption, chosen[index] as usize);
                corruption.apply_over(blank.filter(|_| self.frozen.is_empty()), row, random);
            });
        }
    }
}

/// The generated examples that join each epoch of `stage`. Scribbles only teach a classifier to doubt.
pub(super) fn pen_data(plan: &Plan, stage: &Stage) -> Generated {
    let pen = plan.recipe.data.pen.unwrap_or_default();
    let pen = if stage.task == Task::Classify { pen } else { PenData { scribbles: 0, ..pen } };
    Generated { pen, corrections: plan.corrections.clone() }
}

fn copy(from: Rows, to: &mut Matrix) {
    reshape(to, from.dim());
    to.assign(&from);
}

/// One-hot, with `smoothing` of the mass spread over all classes. With no class, all of it is spread.
fn write_probabilities(class: Option<u8>, smoothing: f32, row: &mut [f32]) {
    let spread = if class.is_some() { smoothing } else { 1.0 };
    row.fill(spread / row.len() as f32);
    if let Some(class) = class {
        row[usize::from(class)] += 1.0 - spread;
    }
}
