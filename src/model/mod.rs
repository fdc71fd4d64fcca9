//! The mathematics: layers, losses, penalties, back-propagation, and the [`objectives`] made of them.
//!
//! A batch is a matrix with one example a row, so the thesis's `Wx + b` is written `x·W + b` here, with
//! W of inputs × outputs. δ is the derivative of the objective J with respect to a layer's weighted sums z.

mod activation;
mod autoencoder;
mod cost;
mod denoiser;
mod dense;
mod eigen;
mod exam;
mod jacobian;
mod loss;
mod names;
pub mod network;
mod noise_levels;
mod objective;
pub mod objectives;
mod penalties;
mod sparsity;
mod stack;
pub mod statistics;
mod step;

pub use activation::Activation;
pub use autoencoder::{Autoencoder, Decoder};
pub use cost::Costs;
pub use denoiser::Denoiser;
pub use dense::{Dense, StartingWeights};
pub use eigen::DIRECT as DIRECT_PCA_INPUTS;
pub use exam::{Bound, Exam, Marks, Verdict};
pub use loss::Loss;
pub use names::{LayerName, Name, Role};
pub use noise_levels::{Diffusion, lower_noise};
pub use objective::{Needs, Objective};
pub use objectives::variational::Variational;
pub use sparsity::{Sparsity, TopK};
pub use stack::Model;
pub use step::{Batch, Descent, Losses, Step};
