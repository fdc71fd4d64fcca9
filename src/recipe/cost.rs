//! What a stage costs, for cutting batches into pieces and for the progress bar.

use super::fields::StageKind;
use super::plan::Plan;
use super::stage::Stage;
use crate::model::Task;

impl Plan {
    /// The most multiply-adds that one example can cost in this stage.
    pub fn work(&self, stage: &Stage) -> f64 {
        self.multiply_adds(stage, 1.0, 1.0)
    }

    /// What one example typically costs, to weigh stages in a progress bar: most pixels are blank, and
    /// frozen codes are remembered after the first epoch.
    pub fn cost(&self, stage: &Stage) -> f64 {
        let is_cached = stage.settings.distortion.is_none() && self.recipe.data.pen.is_none();
        self.multiply_adds(stage, 0.3, if is_cached { 1.0 / stage.epochs as f64 } else { 1.0 })
    }

    fn multiply_adds(&self, stage: &Stage, ink: f64, frozen_share: f64) -> f64 {
        let depth = self.recipe.layers.len();
        let outputs = |l: usize| if l == depth { self.classes } else { self.inputs(l + 1) };
        let dense = |l: usize| (self.inputs(l) * outputs(l)) as f64;
        // The forward and gradient products skip blank pixels, and no δ goes back through the first layer.
        let forward = |l: usize| dense(l) * if l == 0 { ink } else { 1.0 };
        let learning = |l: usize| 2.0 * forward(l) + if l > stage.frozen { dense(l) } else { 0.0 };
        let trained: f64 = match (stage.kind, stage.task) {
            (StageKind::Pretrain, _) => learning(stage.frozen) + 3.0 * dense(stage.frozen),
            (_, Task::Classify) => (stage.frozen..=depth).map(learning).sum(),
            (_, Task::Reconstruct) => (0..depth).map(|l| learning(l) + 3.0 * dense(l)).sum(),
        };
        trained + frozen_share * (0..stage.frozen).map(forward).sum::<f64>()
    }
}
