//! The network of a diffusion model. It is an unrolled stack with two changes below its first layer:
//!
//! ```text
//! u = d / √(0.1 + mean d²),   d = z − μ       noise of any level comes to about one size
//! h = f(u·W + b + 3y·V + c)                 y is the one-hot label, if the model takes one
//! ```
//!
//! It is not told the level of the noise, which hundreds of pixels make plain.

use super::names::LayerName;
use super::network::{self, Activations};
use super::stack::Model;
use crate::kernels::{Matrix, Panels, Room, Rows, keep_top, reshape, rows_mut, sum_of};

pub(super) const LABEL: LayerName = LayerName::Side("label");
/// Faint noise stays a little smaller than loud noise, which helps the network to tell them apart.
const FLOOR: f64 = 0.1;
/// One input among hundreds has to be loud to be heard early in training.
const LABEL_SIZE: f32 = 3.0;

/// z ← u
pub(super) fn normalise(z: &mut [f32], mean: &Panels) {
    mean.add_to_row(-1.0, z);
    let scale = (FLOOR + sum_of(z, |d| d * d) / z.len() as f64).sqrt().recip() as f32;
    z.iter_mut().for_each(|d| *d *= scale);
}

/// 3y for `count` examples, if the model takes labels. With no `classes`, y is spread evenly.
pub(super) fn write_labels<'a>(
    model: &Model,
    count: usize,
    classes: Option<&[u8]>,
    y: &'a mut Matrix,
) -> Option<Rows<'a>> {
    let known = model.side_layer(LABEL)?.inputs();
    reshape(y, (count, known));
    y.fill(if classes.is_some() { 0.0 } else { LABEL_SIZE / known as f32 });
    rows_mut(y).zip(classes.unwrap_or_default()).for_each(|(y, &class)| y[usize::from(class)] = LABEL_SIZE);
    Some(y.view())
}

#[derive(Clone, Copy)]
pub struct Denoiser<'m>(pub(super) &'m Model);

impl Denoiser<'_> {
    pub fn takes_labels(self) -> bool {
        self.0.side_layer(LABEL).is_some()
    }

    /// μ, the mean training image.
    pub fn mean(self) -> Matrix {
        self.0.mean.as_ref().expect("a denoiser has a mean").to_matrix()
    }

    /// h
    pub(super) fn first_layer<'a>(self, u: Rows, labels: Option<Rows>, room: &mut Room<'a>) -> Rows<'a> {
        let layer = &self.0.network[0];
        let h = layer.weighted_sums(u, room.matrix());
        if let Some((labels, label_layer)) = labels.zip(self.0.side_layer(LABEL)) {
            *h += &*label_layer.weighted_sums(labels, room.matrix());
        }
        layer.activation.apply_to_rows(h);
        layer.top_k.inspect(|&k| keep_top(k, h));
        let h: &'a Matrix = h;
        h.view()
    }

    /// From h on.
    pub(super) fn outputs<'a>(self, u: Rows, classes: Option<&[u8]>, room: &mut Room<'a>) -> Activations<'a> {
        let labels = write_labels(self.0, u.nrows(), classes, room.matrix());
        network::forward(&self.0.network[1..], self.first_layer(u, labels, room), room)
    }

    /// Each layer's output for the noisy images `z`, from h on. The last is the guess at the clean ones.
    pub fn forward<'a>(self, z: Rows, classes: Option<&[u8]>, room: &mut Room<'a>) -> Activations<'a> {
        let (u, mean) = (room.matrix(), self.0.mean.as_ref().expect("a denoiser has a mean"));
        reshape(u, z.dim());
        u.assign(&z);
        rows_mut(u).for_each(|z| normalise(z, mean));
        self.outputs(u.view(), classes, room)
    }
}
