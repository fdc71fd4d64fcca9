//! How a model's inputs and outputs become bytes, and back.

use super::refusal::Refusal;
use super::tiles::Tiles;
use crate::kernels::{Matrix, Rows};
use crate::model::Model;
use crate::recipe::{DataSet, Task};
use crate::train::Trained;

impl Trained {
    /// In one of its images.
    pub(super) fn pixels(&self) -> Result<usize, Refusal> {
        (self.plan.recipe.data.set != DataSet::Points).then_some(self.plan.width).ok_or(Refusal::NotOfImages)
    }

    /// The inputs of one image or more.
    pub fn inputs(&self, bytes: &[u8]) -> Result<Matrix, Refusal> {
        let (width, divisor) = (self.pixels()?, self.plan.recipe.data.divisor);
        let inputs = bytes.iter().map(|&byte| f32::from(byte) / divisor).collect();
        let rows = Matrix::from_shape_vec(((bytes.len() / width).max(1), width), inputs);
        rows.map_err(|_| Refusal::Images { side: width.isqrt(), bytes: bytes.len() })
    }

    /// The input of exactly one image.
    pub(super) fn input(&self, bytes: &[u8]) -> Result<Matrix, Refusal> {
        let wrong = Refusal::Images { side: self.plan.width.isqrt(), bytes: bytes.len() };
        Some(self.inputs(bytes)?).filter(|x| x.nrows() == 1).ok_or(wrong)
    }

    /// Undoes [`Self::inputs`].
    pub fn tiles(&self, rows: Rows) -> Tiles {
        Tiles::of((&rows * (self.plan.recipe.data.divisor / 255.0)).view())
    }

    /// The model, if it has decoders that are more than their starting weights.
    pub(super) fn autoencoder(&self) -> Result<&Model, Refusal> {
        let is_idle = self.plan.recipe.pretrain.is_none() && self.plan.recipe.task() == Task::Classify;
        Some(&self.model).filter(|model| !is_idle && !model.stack.is_empty()).ok_or(Refusal::NoStack)
    }

    pub(super) fn takes_labels(&self) -> bool {
        self.model.denoiser().is_some_and(|denoiser| denoiser.takes_labels())
    }

    /// The class that a diffusion model knows `label` as.
    pub(super) fn class_asked(&self, label: u8) -> Result<u8, Refusal> {
        if !self.takes_labels() {
            return Err(Refusal::NoLabels);
        }
        let class = (0..self.plan.classes).find(|&class| self.plan.recipe.label(class) == label);
        class.map(|class| class as u8).ok_or(Refusal::Label(label))
    }
}
