//! Matrices that are used again and again, so that a step allocates nothing.

use super::Matrix;

/// The deepest network, unrolled, has 24 layers, each with its a and its δ.
const MATRICES: usize = 96;

/// Each matrix is empty until it is first used, and then keeps the largest size that it has had.
#[derive(Clone)]
pub struct Scratch(Vec<Matrix>);

impl Default for Scratch {
    fn default() -> Self {
        Self(vec![Matrix::default((0, 0)); MATRICES])
    }
}

impl Scratch {
    pub fn room(&mut self) -> Room<'_> {
        Room(&mut self.0)
    }
}

/// Hands out the matrices of a [`Scratch`] in order. Their shapes and contents are unspecified.
pub struct Room<'a>(&'a mut [Matrix]);

impl<'a> Room<'a> {
    pub fn matrices(&mut self, count: usize) -> &'a mut [Matrix] {
        self.0.split_off_mut(..count).expect("there are matrices enough for the deepest network")
    }

    pub fn matrix(&mut self) -> &'a mut Matrix {
        &mut self.matrices(1)[0]
    }
}
