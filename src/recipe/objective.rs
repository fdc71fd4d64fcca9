//! Which objective each stage has.

use super::fields::{HeadStart, Layer, StageKind, Task};
use super::plan::Plan;
use super::stage::Stage;
use crate::model::Objective;
use crate::model::objectives::{Autoencode, Classify, Pca, Reconstruct};

impl Plan {
    pub fn objective(&self, stage: &Stage) -> Box<dyn Objective> {
        let Stage { frozen, loss, .. } = *stage;
        let Self { recipe, classes, .. } = self;
        match (stage.kind, stage.task) {
            (StageKind::Pretrain, _) if stage.settings.is_pca() => Box::new(Pca::new(frozen)),
            (StageKind::Pretrain, _) => {
                let Layer { top_k, sparsity, jacobian, .. } = recipe.layers[frozen];
                Box::new(Autoencode { layer: frozen, loss, top_k, sparsity, jacobian })
            }
            (_, Task::Classify) => Box::new(Classify {
                frozen,
                loss,
                head: (self.inputs(recipe.layers.len()), *classes),
                is_head_random: recipe.init.head == HeadStart::Random,
            }),
            (_, Task::Reconstruct) => Box::new(Reconstruct { loss }),
        }
    }
}
