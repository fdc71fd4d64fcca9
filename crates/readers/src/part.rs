//! What every format is read into, and the limits on it.

use sdae_dataset::{MAX_IMAGES, MAX_PIXELS, SIDES};

use crate::labels::Labels;
use crate::{Result, refuse, square};

/// The images of one file or folder, in its order.
pub(crate) struct Part {
    pub file: String,
    pub side: usize,
    pub pixels: Vec<u8>,
    pub labels: Option<Labels>,
    /// Each image was a file of its own, so they need not be alike, and their corners may be padding.
    pub are_pictures: bool,
}

impl Part {
    pub fn len(&self) -> usize {
        self.pixels.len() / self.side.pow(2)
    }

    pub fn images(&self) -> impl Iterator<Item = &[u8]> {
        self.pixels.chunks_exact(self.side.pow(2))
    }

    pub fn images_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        self.pixels.chunks_exact_mut(self.side.pow(2))
    }

    pub fn transpose(&mut self) {
        let side = self.side;
        for image in self.images_mut() {
            (0..side).for_each(|y| (0..y).for_each(|x| image.swap(y * side + x, x * side + y)));
        }
    }

    pub fn resize(&mut self, side: usize) {
        if side != self.side {
            self.pixels = self.images().flat_map(|image| square::fit(image, self.side, side)).collect();
            self.side = side;
        }
    }
}

/// How many more pixels and images may be read.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pixels: usize,
    images: usize,
}

impl Default for Room {
    fn default() -> Self {
        Self { pixels: MAX_PIXELS, images: MAX_IMAGES }
    }
}

impl Room {
    pub fn take(&mut self, file: &str, images: usize, side: usize) -> Result<()> {
        let pixels = images.saturating_mul(side * side);
        if pixels > self.pixels || images > self.images {
            return refuse(format!(
                "{file} passes the limit of 200 MB of pixels or {MAX_IMAGES} images in all"
            ));
        }
        (self.pixels, self.images) = (self.pixels - pixels, self.images - images);
        Ok(())
    }
}

pub(crate) fn check_side(file: &str, side: usize) -> Result<()> {
    if !SIDES.contains(&side) {
        return refuse(format!(
            "{file} has images of {side} × {side}, and they must be from 2 × 2 to 64 × 64"
        ));
    }
    Ok(())
}
