//! The mathematics: layers, losses, back-propagation and the optimisers.
//!
//! A batch is a matrix with one example a row, so the thesis's `Wx + b` is written `x·W + b` here, with
//! W of inputs × outputs. δ is the derivative of the objective with respect to a layer's weighted sums z.

mod activation;
mod autoencoder;
mod dense;
mod eigen;
mod jacobian;
mod loss;
pub mod network;
mod optimizer;
mod pca;
mod sparsity;
mod stack;

pub use activation::Activation;
pub use autoencoder::{Autoencoder, AutoencoderPass, Decoder, Objective};
pub use dense::{Dense, random_weights};
pub use eigen::DIRECT as DIRECT_PCA_INPUTS;
pub use loss::{Batch, Loss};
pub use optimizer::{Method, Optimizer, Piece};
pub use pca::Moments;
pub use sparsity::Sparsity;
pub use stack::{Model, Task};
