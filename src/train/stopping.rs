//! Early stopping as the Deep Learning Tutorials do it.

use crate::model::Model;

/// An error under this share of the best so far earns more patience.
const SIGNIFICANT: f64 = 0.995;

#[derive(Clone)]
pub(super) struct EarlyStopping {
    /// The zero-based index of the last update that may run.
    pub patience: u64,
    /// The lowest validation error, and the model that had it.
    pub best: Option<(f64, Model)>,
}

impl EarlyStopping {
    /// There is nothing to judge by until one epoch is done, so that much always runs.
    pub fn new(patience: u32, updates_an_epoch: u64) -> Self {
        Self { patience: u64::from(patience).max(updates_an_epoch - 1), best: None }
    }

    /// How many updates will have run in all, if nothing improves.
    pub fn updates_allowed(&self) -> u64 {
        self.patience + 1
    }

    /// Takes the validation error after `updates_done` updates. If it is the best yet, keeps the model and says so.
    pub fn observe(&mut self, error: f64, updates_done: u64, model: &Model) -> bool {
        let best = self.best.as_ref().map_or(f64::INFINITY, |(error, _)| *error);
        if error < SIGNIFICANT * best {
            self.patience = self.patience.max(2 * (updates_done - 1));
        }
        if error < best {
            self.best = Some((error, model.clone()));
        }
        error < best
    }

    pub fn best(&self) -> Option<&Model> {
        self.best.as_ref().map(|(_, model)| model)
    }
}
