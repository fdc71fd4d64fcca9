//! Trains one autoencoder of the stack, on the codes of those below it (thesis, chapter 3).
//!
//! ```text
//! J = mean L(x, r(x̃)) + β Σ KL(ρ ‖ ρ̂) + mean ½ σ² ‖∂r/∂x‖² + mean λ₁ Σ |h| + mean λ₂ ‖∂h/∂x‖²
//! ```

use crate::kernels::Term;
use crate::model::jacobian::JacobianPenalty;
use crate::model::{
    Costs, Dense, Exam, Loss, Losses, Marks, Model, Objective, Sparsity, Step, TopK, penalties,
};

pub struct Autoencode {
    pub layer: usize,
    pub loss: Loss,
    pub top_k: Option<TopK>,
    pub sparsity: Option<Sparsity>,
    /// σ
    pub jacobian: Option<f32>,
    /// λ₁
    pub l1: Option<f32>,
    /// λ₂
    pub contractive: Option<f32>,
}

impl Autoencode {
    /// With no penalty.
    pub fn plain(layer: usize, loss: Loss) -> Self {
        Self { layer, loss, top_k: None, sparsity: None, jacobian: None, l1: None, contractive: None }
    }
}

impl Objective for Autoencode {
    fn averaged<'m>(&self, model: &'m Model) -> Option<&'m [Dense]> {
        self.sparsity.map(|_| std::slice::from_ref(&model.stack[self.layer].encoder))
    }

    fn step(&mut self, model: &mut Model, step: &mut Step) -> Losses {
        let (autoencoder, batch) = (&mut model.stack[self.layer], step.batch);

        // Forward.
        let k = self.top_k.map(|top_k| top_k.at(step.progress));
        let h = autoencoder.encoder.forward_keeping(k, batch.input, step.room.matrix());
        let z = autoencoder.decoder_sums(h, step.room.matrix());

        // Backward. Each penalty adds to ∂J/∂h.
        let (error, output_delta) = self.loss.differentiate(z, batch);
        let mut losses = Losses::of("reconstruction", error);
        let dj_dh = step.room.matrix();
        autoencoder.back_through_decoder(output_delta, autoencoder.encoder.gate(h), dj_dh);
        if let Some(sparsity) = self.sparsity {
            losses.add("sparsity", sparsity.penalise(h, dj_dh, step));
        }
        if let Some(lambda) = self.l1 {
            losses.add("l1", penalties::l1(lambda, h, dj_dh, step));
        }
        if let Some(lambda) = self.contractive {
            losses.add("contractive", penalties::contractive(lambda, &autoencoder.encoder, h, dj_dh, step));
        }
        let jacobian = self.jacobian.map(|sigma| JacobianPenalty::new(autoencoder, sigma, h, dj_dh, batch));
        let hidden_delta = autoencoder.encoder.backward(h, dj_dh);

        // Update.
        let encoding = Term { input: batch.input, delta: hidden_delta };
        let decoding = Term { input: h, delta: output_delta };
        match &jacobian {
            None => autoencoder.update([encoding], [decoding], step.descent),
            Some(penalty) => {
                losses.add("jacobian", penalty.value);
                autoencoder.update(
                    [encoding, penalty.encoding()],
                    [decoding, penalty.decoding()],
                    step.descent,
                );
            }
        }
        losses
    }

    fn cost(&self, costs: &Costs) -> f64 {
        costs.autoencoding(self.layer)
    }

    fn measure(&self, model: &Model, exam: &mut Exam) -> Marks {
        exam.squared_errors(model.reconstruct(exam.input, self.layer + 1))
    }
}
