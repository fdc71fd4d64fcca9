//! What each parameter is called, by the optimiser and in files.

use std::fmt;

/// Layers are counted from zero, upwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerName {
    Encoder(usize),
    Decoder(usize),
    Head,
    /// One of [`super::Model::side`].
    Side(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// inputs × outputs
    Weight,
    /// 1 × outputs
    Bias,
}

/// It displays as the tensor's name in a model file, which outside programs read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub layer: LayerName,
    pub role: Role,
    /// This is the stack's, and the network has a copy of its own.
    pub is_superseded: bool,
}

impl LayerName {
    pub fn weight(self) -> Name {
        Name { layer: self, role: Role::Weight, is_superseded: false }
    }

    pub fn bias(self) -> Name {
        Name { role: Role::Bias, ..self.weight() }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let owner = if self.is_superseded { "pretrained" } else { "layers" };
        let role = if self.role == Role::Weight { "weight" } else { "bias" };
        match self.layer {
            LayerName::Encoder(l) => write!(out, "{owner}.{l}.{role}"),
            LayerName::Decoder(l) => write!(out, "{owner}.{l}.decoder_{role}"),
            LayerName::Head => write!(out, "head.{role}"),
            LayerName::Side(name) => write!(out, "{name}.{role}"),
        }
    }
}
