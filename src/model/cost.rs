//! What each layer costs, in multiply-adds an example.

#[derive(Clone)]
pub struct Costs {
    /// The inputs, each layer's units, and the classes. Layer l goes from `widths[l]` to `widths[l + 1]`.
    pub widths: Vec<usize>,
    /// The share of the inputs that are not zero. The forward and gradient products skip the others.
    pub ink: f64,
    /// The lowest layer that trains, through which no δ goes back.
    pub lowest: usize,
}

impl Costs {
    /// Hidden layers. The head is the one above them.
    pub fn depth(&self) -> usize {
        self.widths.len() - 2
    }

    fn product(&self, l: usize) -> f64 {
        (self.widths[l] * self.widths[l + 1]) as f64
    }

    pub fn forward(&self, l: usize) -> f64 {
        self.product(l) * if l == 0 { self.ink } else { 1.0 }
    }

    /// Forward, backward and update.
    pub fn learning(&self, l: usize) -> f64 {
        2.0 * self.forward(l) + if l > self.lowest { self.product(l) } else { 0.0 }
    }

    /// The same, for the layer and its decoder.
    pub fn autoencoding(&self, l: usize) -> f64 {
        self.learning(l) + 3.0 * self.product(l)
    }
}
