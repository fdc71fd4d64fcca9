//! The mathematics: layers, losses, penalties, back-propagation, and the [`objectives`] made of them.
//!
//! A batch is a matrix with one example a row, so the thesis's `Wx + b` is written `x·W + b` here, with
//! W of inputs × outputs. δ is the derivative of the objective J with respect to a layer's weighted sums z.

mod activation;
mod autoencoder;
mod cost;
mod dense;
mod eigen;
mod exam;
mod jacobian;
mod loss;
mod names;
pub mod network;
mod objective;
pub mod objectives;
mod sparsity;
mod stack;
mod step;

pub use activation::Activation;
pub use autoencoder::{Autoencoder, Decoder};
pub use cost::Costs;
pub use dense::{Dense, StartingWeights};
pub use eigen::DIRECT as DIRECT_PCA_INPUTS;
pub use exam::{Exam, Marks, Verdict};
pub use loss::Loss;
pub use names::{LayerName, Name, Role};
pub use objective::{Needs, Objective};
pub use sparsity::{Sparsity, TopK};
pub use stack::Model;
pub use step::{Batch, Descent, Losses, Step};
