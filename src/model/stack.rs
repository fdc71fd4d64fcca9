//! Autoencoders on top of one another, and the network made from them (thesis, section 4.2).

use ndarray::{ArrayView1, Axis};

use super::autoencoder::Autoencoder;
use super::denoiser::Denoiser;
use super::dense::Dense;
use super::names::{LayerName, Name};
use super::network;
use super::objectives::variational::LOG_VARIANCE;
use crate::kernels::{Matrix, Panels, Rows};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The autoencoders as pre-training left them. Fine-tuning works on a copy, since it would spoil them.
    /// Empty in a classifier that was saved without them.
    pub stack: Vec<Autoencoder>,
    /// Empty until pre-training is over.
    pub network: Vec<Dense>,
    /// Layers that train with the network and are not on its path, such as one for the variance of a code.
    pub side: Vec<Dense>,
    /// The mean training image of a diffusion model, which alone has one. It does not train.
    pub mean: Option<Panels>,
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
    }

    /// Makes the network answer about `mean` before it has learnt anything.
    pub fn start_output_at(&mut self, mean: ArrayView1<f32>) {
        let output = self.network.last_mut().expect("the network is built");
        let bias = mean.insert_axis(Axis(0)).mapv(|mean| output.activation.inverse(mean));
        output.bias = Panels::from_matrix(bias.view());
    }

    pub(super) fn side_layer(&self, name: LayerName) -> Option<&Dense> {
        self.side.iter().find(|layer| layer.name == name)
    }

    pub fn denoiser(&self) -> Option<Denoiser<'_>> {
        self.mean.as_ref().map(|_| Denoiser(self))
    }

    pub fn is_variational(&self) -> bool {
        self.side_layer(LOG_VARIANCE).is_some()
    }

    pub fn classifier(&self) -> Option<&[Dense]> {
        (self.network.last()?.name == LayerName::Head).then_some(&self.network)
    }

    pub fn unrolled(&self) -> Option<&[Dense]> {
        (self.network.last()?.name == LayerName::Decoder(0)).then_some(&self.network)
    }

    /// Those that are fed the data, and still train: the first, and any for the variance of a code right above it.
    pub fn first_layers(&mut self) -> impl Iterator<Item = &mut Dense> {
        let is_shallow = self.stack.len() == 1;
        let beside = self.side.iter_mut().filter(move |layer| is_shallow && layer.name == LOG_VARIANCE);
        std::iter::once(self.network.first_mut().unwrap_or_else(|| &mut self.stack[0].encoder)).chain(beside)
    }

    /// The hidden layers as they are now, with the head if there is one.
    pub fn layers(&self) -> Vec<Dense> {
        match (self.classifier(), self.unrolled()) {
            (Some(classifier), _) => classifier.to_vec(),
            (_, Some(unrolled)) => unrolled[..self.stack.len()].to_vec(),
            _ => self.features(self.stack.len()),
        }
    }

    /// The code of the first `depth` autoencoders, which [`Self::decode`] turns back into an input.
    pub fn encode(&self, x: Rows, depth: usize) -> Matrix {
        let Some(denoiser) = self.denoiser() else { return network::output(&self.encoders(depth), x) };
        network::in_pieces(x, self.network[depth - 1].outputs(), |x, room| {
            denoiser.forward(x, None, room).at(depth - 1)
        })
    }

    /// The layers of [`Self::encode`], lowest first.
    pub fn encoders(&self, depth: usize) -> Vec<Dense> {
        if let Some(unrolled) = self.unrolled() {
            return unrolled[..depth].to_vec();
        }
        let mut encoders = self.features(depth - 1);
        encoders.push(self.stack[depth - 1].encoder.clone());
        encoders
    }

    /// The layers of [`Self::decode`], highest first. This copies tied weights.
    pub fn decoders(&self, depth: usize) -> Vec<Dense> {
        match self.unrolled() {
            Some(unrolled) => unrolled[unrolled.len() - depth..].to_vec(),
            None => self.stack[..depth].iter().rev().map(Autoencoder::untied_decoder).collect(),
        }
    }

    /// The output of the first `depth` of [`Self::layers`]: what a head on top of them would be fed.
    pub fn represent(&self, x: Rows, depth: usize) -> Matrix {
        match self.denoiser() {
            Some(_) if depth > 0 => self.encode(x, depth),
            _ => network::output(&self.layers()[..depth], x),
        }
    }

    pub fn decode(&self, code: Matrix, depth: usize) -> Matrix {
        match self.unrolled() {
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

    /// Every weight matrix and bias, once each.
    pub fn parameters_mut(&mut self) -> Vec<(Name, &mut Panels)> {
        let mut all = Vec::new();
        let mut add = |layer: LayerName, weights: Option<_>, bias| {
            let is_superseded = all.iter().any(|(name, _): &(Name, _)| name.layer == layer);
            all.extend(weights.map(|weights| (Name { is_superseded, ..layer.weight() }, weights)));
            all.push((Name { is_superseded, ..layer.bias() }, bias));
        };
        for layer in self.network.iter_mut().chain(&mut self.side) {
            add(layer.name, Some(&mut layer.weights), &mut layer.bias);
        }
        for Autoencoder { encoder, decoder, .. } in &mut self.stack {
            add(encoder.name, Some(&mut encoder.weights), &mut encoder.bias);
            add(decoder.name, decoder.weights.as_mut(), &mut decoder.bias);
        }
        all.extend(self.mean.as_mut().map(|mean| (LayerName::Side("mean").bias(), mean)));
        all
    }

    /// The same, as clones, which share their values.
    pub fn parameters(&self) -> Vec<(Name, Panels)> {
        self.clone().parameters_mut().into_iter().map(|(name, values)| (name, values.clone())).collect()
    }

    /// Whether every parameter lies within ±`bound`. NaN does not.
    pub fn is_within(&self, bound: f32) -> bool {
        self.parameters().iter().all(|(_, values)| values.is_within(bound))
    }
}
