//! What a stage costs, for cutting batches into pieces and for the progress bar.

use super::plan::Plan;
use super::stage::Stage;
use crate::model::Costs;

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
        let widths = (0..=self.recipe.layers.len()).map(|l| self.inputs(l)).chain([self.classes]).collect();
        let costs = Costs { widths, ink, lowest: stage.frozen };
        let frozen: f64 = (0..stage.frozen).map(|l| costs.forward(l)).sum();
        self.objective(stage).cost(&costs) + frozen_share * frozen
    }
}
