//! Which objective each stage has.

use super::fields::{HeadStart, Layer, StageKind, Task};
use super::plan::Plan;
use super::stage::Stage;
use crate::model::objectives::{Autoencode, Classify, Diffuse, Pca, Reconstruct, Vary};
use crate::model::{Objective, Variational};

impl Plan {
    pub fn objective(&self, stage: &Stage) -> Box<dyn Objective> {
        let Stage { frozen, loss, .. } = *stage;
        let Self { recipe, classes, .. } = self;
        match (stage.kind, stage.task) {
            (StageKind::Pretrain, _) if stage.settings.is_pca() => Box::new(Pca::new(frozen)),
            (StageKind::Pretrain, _) => {
                let Layer { top_k, sparsity, jacobian, l1, contractive, .. } = recipe.layers[frozen];
                Box::new(Autoencode { layer: frozen, loss, top_k, sparsity, jacobian, l1, contractive })
            }
            (_, Task::Classify) => Box::new(Classify {
                frozen,
                loss,
                head: (self.inputs(recipe.layers.len()), *classes),
                is_head_random: recipe.init.head == HeadStart::Random,
            }),
            (_, Task::Reconstruct) => match (recipe.variational(), recipe.diffusion()) {
                (Some(Variational { beta }), _) => Box::new(Vary { loss, beta }),
                (_, Some(noise)) => Box::new(Diffuse { loss, noise, classes: *classes }),
                (None, None) => Box::new(Reconstruct { loss }),
            },
        }
    }
}
