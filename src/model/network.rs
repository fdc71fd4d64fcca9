//! A feed-forward network is a slice of layers. This is back-propagation through one (thesis, section 2.3).

use ndarray::Axis;

use super::{Batch, Dense, Loss, Optimizer};
use crate::kernels::{Matrix, Panels, Rows, Term};

/// What one pass computed, layer by layer. It is reused, so that a step allocates nothing.
#[derive(Clone, Default)]
pub struct Pass {
    pub activations: Vec<Matrix>,
    pub deltas: Vec<Matrix>,
}

impl Pass {
    /// The last layer's output for `x`. With no layers, that is `x`.
    pub fn forward<'a>(&'a mut self, layers: &[Dense], x: Rows<'a>) -> Rows<'a> {
        self.activations.resize(layers.len(), Matrix::default((0, 0)));
        layers.iter().zip(&mut self.activations).fold(x, |input, (layer, a)| {
            layer.forward(input, a);
            a.view()
        })
    }

    /// One step of gradient descent. Returns the loss from before it.
    pub fn learn(
        &mut self,
        layers: &mut [Dense],
        loss: Loss,
        batch: Batch,
        optimizer: &mut Optimizer,
    ) -> f64 {
        let last = layers.len() - 1;
        let mut deltas = std::mem::take(&mut self.deltas);
        deltas.resize(layers.len(), Matrix::default((0, 0)));

        // 1. Feed forward. The output layer stops at z, because its activation is part of the loss.
        let hidden = self.forward(&layers[..last], batch.input.reborrow());
        layers[last].weighted_sums(hidden, &mut deltas[last]);

        // 2. δ of the output layer.
        let value = loss.differentiate(&mut deltas[last], batch);

        for l in (0..=last).rev() {
            let (below, above) = deltas.split_at_mut(l);
            let delta = above[0].view();
            let input = if l == 0 { batch.input.reborrow() } else { self.activations[l - 1].view() };
            let term = Term { input, delta };

            // 3. δ⁽ˡ⁻¹⁾ = (δ⁽ˡ⁾·Wᵀ) ⊙ f′(z⁽ˡ⁻¹⁾), with W as it was before this update.
            // 4. ∂J/∂W = aᵀ·δ and ∂J/∂b = Σ δ.
            if let Some(delta_below) = below.last_mut() {
                let needed = layers[l - 1].gate(input);
                optimizer.propagate_and_update(l, &mut layers[l].weights, term, needed, delta_below);
                layers[l - 1].backward(input, delta_below);
            } else {
                optimizer.update_weights(l, &mut layers[l].weights, &[term]);
            }
            optimizer.update_bias(l, &mut layers[l].bias, delta);
        }
        self.deltas = deltas;
        value
    }
}

/// The last layer's output for `x`, for callers that keep no [`Pass`].
pub fn output(layers: &[Dense], x: Rows) -> Matrix {
    let mut out = Matrix::zeros((x.nrows(), layers.last().map_or(x.ncols(), Dense::outputs)));
    let mut pass = Pass::default();
    // A few rows at a time, because the kernels keep working memory for the largest product so far.
    for (x, mut out) in x.axis_chunks_iter(Axis(0), 96).zip(out.axis_chunks_iter_mut(Axis(0), 96)) {
        out.assign(&pass.forward(layers, x.reborrow()));
    }
    out
}

/// A backward pass that changes nothing: the loss, the pass, and each layer's ∂J/∂W.
pub fn gradients(layers: &[Dense], loss: Loss, batch: Batch) -> (f64, Pass, Vec<Panels>) {
    let (mut pass, mut recorder) = (Pass::default(), Optimizer::recorder());
    let value = pass.learn(&mut layers.to_vec(), loss, batch, &mut recorder);
    (value, pass, (0..layers.len()).filter_map(|layer| recorder.gradient(layer)[0].cloned()).collect())
}

/// The root mean square of each layer's ∂J/∂W.
pub fn gradient_sizes(layers: &[Dense], loss: Loss, batch: Batch) -> Vec<f64> {
    gradients(layers, loss, batch).2.iter().map(Panels::root_mean_square).collect()
}
