//! The model that a plan starts from.

use super::plan::Plan;
use super::stage::Stage;
use crate::kernels::Panels;
use crate::model::{Autoencoder, Decoder, Dense, LayerName, Model, StartingWeights};

impl Plan {
    /// The stack with its starting weights, which depend only on the seed, the scale and the shapes.
    pub(crate) fn first_model(&self) -> Model {
        let start = self.starting_weights();
        let stack = self.recipe.layers.iter().enumerate().map(|(l, layer)| {
            let (inputs, f, g) = (self.inputs(l), layer.activation, self.recipe.decoder(l));
            let encoder = Dense::new(LayerName::Encoder(l), start.draw(2 * l, (inputs, layer.units), f), f);
            Autoencoder {
                encoder: Dense { top_k: layer.top_k.map(|top_k| top_k.k), ..encoder },
                decoder: Decoder {
                    name: LayerName::Decoder(l),
                    weights: (!layer.is_tied()).then(|| start.draw(2 * l + 1, (layer.units, inputs), g)),
                    bias: Panels::zeros((1, inputs)),
                    activation: g,
                },
                feature_top_k: layer.top_k.map(|top_k| top_k.test()),
            }
        });
        Model { stack: stack.collect(), ..Model::default() }
    }

    /// Adds what `stage` trains to the `model` as it stands.
    pub(crate) fn build(&self, stage: &Stage, model: &mut Model) {
        self.objective(stage).build(model, self.starting_weights());
    }

    fn starting_weights(&self) -> StartingWeights {
        StartingWeights { seed: self.recipe.seed, scale: self.recipe.init.scale }
    }
}
