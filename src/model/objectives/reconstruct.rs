//! Trains the whole stack, unrolled into one deep autoencoder, to give its input back.

use crate::model::{Costs, Exam, Loss, Losses, Marks, Model, Objective, StartingWeights, Step, network};

pub struct Reconstruct {
    pub loss: Loss,
}

impl Objective for Reconstruct {
    fn build(&self, model: &mut Model, _: StartingWeights) {
        if model.network.is_empty() {
            model.unroll();
        }
    }

    fn step(&mut self, model: &mut Model, step: &mut Step) -> Losses {
        Losses::of("reconstruction", network::learn(&mut model.network, self.loss, step))
    }

    fn cost(&self, costs: &Costs) -> f64 {
        (0..costs.depth()).map(|l| costs.autoencoding(l)).sum()
    }

    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        exam.squared_errors(model.reconstruct(exam.input, model.stack.len()))
    }
}
