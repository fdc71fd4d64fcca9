//! Trains a head, and the encoders under it that are not frozen, to tell classes apart (thesis, section 4.2).

use crate::kernels::Panels;
use crate::model::{
    Activation, Costs, Dense, Exam, LayerName, Loss, Losses, Marks, Model, Needs, Objective, StartingWeights,
    Step, network,
};

pub struct Classify {
    pub frozen: usize,
    pub loss: Loss,
    /// (features, classes)
    pub head: (usize, usize),
    /// Otherwise it starts at zero.
    pub is_head_random: bool,
}

impl Objective for Classify {
    fn needs(&self) -> Needs {
        Needs { labels: true, ..Needs::default() }
    }

    fn build(&self, model: &mut Model, start: StartingWeights) {
        if model.network.is_empty() {
            let weights = match self.is_head_random {
                true => start.draw(2 * model.stack.len(), self.head, Activation::Linear),
                false => Panels::zeros(self.head),
            };
            model.add_head(Dense::new(LayerName::Head, weights, Activation::Linear));
        }
    }

    fn step(&mut self, model: &mut Model, step: &mut Step) -> Losses {
        Losses::of("classification", network::learn(&mut model.network[self.frozen..], self.loss, step))
    }

    fn cost(&self, costs: &Costs) -> f64 {
        (self.frozen..=costs.depth()).map(|l| costs.learning(l)).sum()
    }

    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        let z = network::forward(&model.network, exam.input, &mut exam.room).top();
        exam.mistakes(z, self.loss)
    }
}
