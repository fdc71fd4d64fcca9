//! A model that can be used or saved.

use crate::model::{Dense, Model};
use crate::recipe::{DataSet, DataShape, Plan};

/// A model, with the plan that says what its inputs and outputs mean.
#[derive(Clone, Debug)]
pub struct Trained {
    pub plan: Plan,
    pub model: Model,
}

impl Trained {
    /// The network, if it has been built and tells 28 × 28 digits apart. Nothing says that a user's
    /// classes are digits, even if they are numbered 0 to 9.
    pub fn digit_classifier(&self) -> Option<&[Dense]> {
        let (plan, digits) = (&self.plan, DataShape::MNIST);
        let is_of_digits = plan.recipe.data.set == DataSet::Mnist && plan.width == digits.width;
        self.model.classifier().filter(|_| is_of_digits && plan.classes <= digits.classes)
    }

    /// The classifier without the autoencoders that it started from: a third of the size, if they are tied.
    pub fn classifier_alone(&self) -> Option<Self> {
        let network = self.model.classifier()?.to_vec();
        Some(Self { plan: self.plan.clone(), model: Model { network, ..Model::default() } })
    }

    /// The model as it stood when pre-training ended.
    pub fn stack_alone(&self) -> Option<Self> {
        let model = Model { stack: self.model.stack.clone(), ..Model::default() };
        (self.plan.recipe.pretrain.is_some() && !model.stack.is_empty())
            .then(|| Self { plan: self.plan.clone(), model })
    }
}
