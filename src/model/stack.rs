//! Autoencoders on top of one another, and the network made from them (thesis, section 4.2).

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Autoencoder, Dense, network};
use crate::kernels::{Matrix, Panels, Rows};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// The network is the encoders and a head.
    #[default]
    Classify,
    /// The network is the encoders and then the decoders, untied: a deep autoencoder.
    Reconstruct,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The autoencoders as pre-training left them. Fine-tuning works on a copy, since it would spoil them.
    /// Empty in a classifier that was saved without them.
    pub stack: Vec<Autoencoder>,
    /// Empty until pre-training is over.
    pub network: Vec<Dense>,
    pub task: Task,
}

impl Model {
    /// The first `depth` encoders of the stack, as features for whatever sits above them.
    pub fn features(&self, depth: usize) -> Vec<Dense> {
        self.stack[..depth].iter().map(Autoencoder::features).collect()
    }

    /// Makes the network a classifier with this head.
    pub fn add_head(&mut self, head: Dense) {
        self.network = self.features(self.stack.len());
        self.network.push(head);
        self.task = Task::Classify;
    }

    /// Makes the network a deep autoencoder.
    pub fn unroll(&mut self) {
        self.network = self.stack.iter().map(|autoencoder| autoencoder.encoder.clone()).collect();
        for (l, autoencoder) in self.stack.iter().enumerate().rev() {
            let mut decoder = autoencoder.untied_decoder();
            // A decoder stands in for the layer below, so it takes that layer's activation.
            if l > 0 {
                decoder.activation = self.stack[l - 1].encoder.activation;
            }
            self.network.push(decoder);
        }
        self.task = Task::Reconstruct;
    }

    pub fn classifier(&self) -> Option<&[Dense]> {
        self.network_for(Task::Classify)
    }

    fn network_for(&self, task: Task) -> Option<&[Dense]> {
        (self.task == task && !self.network.is_empty()).then_some(&self.network)
    }

    /// The hidden layers as they are now, with the head if there is one.
    pub fn layers(&self) -> Vec<Dense> {
        match (self.classifier(), self.network_for(Task::Reconstruct)) {
            (Some(classifier), _) => classifier.to_vec(),
            (_, Some(unrolled)) => unrolled[..self.stack.len()].to_vec(),
            _ => self.features(self.stack.len()),
        }
    }

    /// The code of the first `depth` autoencoders, which [`Self::decode`] turns back into an input.
    pub fn encode(&self, x: Rows, depth: usize) -> Matrix {
        if let Some(unrolled) = self.network_for(Task::Reconstruct) {
            return network::output(&unrolled[..depth], x);
        }
        let mut encoders = self.features(depth - 1);
        encoders.push(self.stack[depth - 1].encoder.clone());
        network::output(&encoders, x)
    }

    pub fn decode(&self, code: Matrix, depth: usize) -> Matrix {
        match self.network_for(Task::Reconstruct) {
            Some(unrolled) => network::output(&unrolled[unrolled.len() - depth..], code.view()),
            None => {
                self.stack[..depth].iter().rev().fold(code, |h, autoencoder| autoencoder.decode(h.view()))
            }
        }
    }

    /// r(x), up through `depth` autoencoders and down again.
    pub fn reconstruct(&self, x: Rows, depth: usize) -> Matrix {
        self.decode(self.encode(x, depth), depth)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Panels> {
        let layers = self.stack.iter().map(|autoencoder| &autoencoder.encoder).chain(&self.network);
        let decoders = self.stack.iter().map(|autoencoder| &autoencoder.decoder);
        (layers.flat_map(|layer| [&layer.weights, &layer.bias]))
            .chain(decoders.flat_map(|decoder| decoder.weights.iter().chain([&decoder.bias])))
    }
}
