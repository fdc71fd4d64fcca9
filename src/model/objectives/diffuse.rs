//! Trains the unrolled stack to remove Gaussian noise of every level in a range, which makes it a diffusion model.
//!
//! ```text
//! J = mean L(x, r(x + σε, label)),   with ln σ uniform, and drawn afresh for each example
//! ```

use ndarray::Axis;

use crate::data::Split;
use crate::data::random::Draws;
use crate::kernels::threads::{Cost, share_rows};
use crate::kernels::{Matrix, Panels, Rows, Term, reshape, values};
use crate::model::denoiser::{Denoiser, LABEL, normalise, write_labels};
use crate::model::{
    Activation, Costs, Dense, Diffusion, Exam, Loss, Losses, Marks, Model, Objective, StartingWeights, Step,
    network,
};

pub struct Diffuse {
    pub loss: Loss,
    pub noise: Diffusion,
    pub classes: usize,
}

impl Diffuse {
    /// What the first layer is fed: x + σε, normalised.
    pub fn noisy_input<'a>(&self, model: &Model, x: Rows, draws: Draws, input: &'a mut Matrix) -> Rows<'a> {
        let mean = model.mean.as_ref().expect("the model was built for diffusion");
        reshape(input, x.dim());
        share_rows(input, Cost::Heavy, |n, z| {
            z.copy_from_slice(&values(x)[n * z.len()..][..z.len()]);
            self.noise.corrupt(z, &mut draws.of(n));
            normalise(z, mean);
        });
        input.view()
    }
}

impl Objective for Diffuse {
    fn build(&self, model: &mut Model, start: StartingWeights) {
        if model.network.is_empty() {
            model.unroll();
            let (inputs, units) = model.network[0].weights.dim();
            model.mean = Some(Panels::zeros((1, inputs)));
            if self.noise.label {
                let weights = start.draw(2 * model.stack.len(), (self.classes, units), Activation::Linear);
                model.side.push(Dense::new(LABEL, weights, Activation::Linear));
            }
        }
    }

    fn begin(&self, model: &mut Model, examples: &Split) {
        model.mean = Some(Panels::from_matrix(examples.mean().insert_axis(Axis(0))));
        model.start_output_at(examples.mean());
    }

    fn step(&mut self, model: &mut Model, step: &mut Step) -> Losses {
        let (batch, last) = (step.batch, model.network.len() - 1);

        // Forward.
        let input = self.noisy_input(model, batch.input, batch.draws, step.room.matrix());
        let labels = write_labels(model, input.nrows(), Some(batch.classes), step.room.matrix());
        let h = Denoiser(model).first_layer(input, labels, &mut step.room);
        let (first, rest) = model.network.split_first_mut().expect("the network is built");
        let a = network::forward(&rest[..last - 1], h, &mut step.room);
        let z = rest[last - 1].weighted_sums(a.top(), step.room.matrix());

        // Backward and update. The label's layer adds to the first one's sums, so they share a δ.
        let (error, delta) = self.loss.differentiate(z, batch);
        let dj_dh = network::backward_to_input(rest, a, delta, first.gate(h), step);
        let delta = first.backward(h, dj_dh);
        first.update(Term { input, delta }, step.descent);
        if let Some(labels) = labels {
            model.side[0].update(Term { input: labels, delta }, step.descent);
        }
        Losses::of("reconstruction", error)
    }

    fn cost(&self, costs: &Costs) -> f64 {
        // Noise leaves no blank pixel to skip.
        let costs = Costs { ink: 1.0, ..costs.clone() };
        (0..costs.depth()).map(|l| costs.autoencoding(l)).sum()
    }

    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        let input = self.noisy_input(model, exam.input, exam.draws, exam.room.matrix());
        let r = Denoiser(model).outputs(input, Some(exam.classes), &mut exam.room).top().to_owned();
        exam.squared_errors(r)
    }
}
