//! Turns ink on paper into MNIST's form: light ink on a background of exactly 0.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A background up to this is black already.
const BLACK: u8 = 32;

/// Written as `dark-200-8-127`, or `dark-varied-8-127`. Recipes carry it, so that a model takes images as its
/// files had them. Changing [`Self::convert`] changes fingerprints, and what saved models answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Ink {
    /// Darker than the paper.
    pub is_dark: bool,
    /// `None` if each image has its own.
    pub paper: Option<u8>,
    /// A pixel that is no further than this from the paper is paper.
    pub grain: u8,
    /// How far full ink is from the paper.
    pub contrast: u8,
}

impl Ink {
    pub const INVERTED: Self = Self { is_dark: true, paper: Some(255), grain: 0, contrast: 255 };

    /// False of images that are on black already, such as a model's own samples.
    pub fn is_needed_by<'a>(&self, images: impl Iterator<Item = &'a [u8]>) -> bool {
        self.paper.is_some_and(|paper| paper <= BLACK) || !is_on_black(images)
    }

    /// Of one square image.
    pub fn convert(&self, image: &mut [u8]) {
        let paper = self.paper.unwrap_or_else(|| paper_of(image));
        let depth =
            |pixel: u8| if self.is_dark { paper.saturating_sub(pixel) } else { pixel.saturating_sub(paper) };
        // Where the light differs, so does the contrast. The floor keeps a blank page's specks faint.
        let deepest = || image.iter().map(|&pixel| depth(pixel)).fold(self.contrast / 2, u8::max);
        let full = u32::from(self.paper.map_or_else(deepest, |_| self.contrast).max(1));
        for pixel in image {
            let ink = Some(depth(*pixel)).filter(|&depth| depth > self.grain).map_or(0, u32::from);
            *pixel = ((255 * ink + full / 2) / full).min(255) as u8;
        }
    }
}

/// Whether at least half of the images are.
pub fn is_on_black<'a>(images: impl Iterator<Item = &'a [u8]>) -> bool {
    images.map(|image| if paper_of(image) <= BLACK { 1 } else { -1 }).sum::<i64>() >= 0
}

/// Of a square image.
pub fn paper_of(image: &[u8]) -> u8 {
    border_median(image, image.len().isqrt())
}

pub fn border_median(image: &[u8], width: usize) -> u8 {
    let sides = image.chunks_exact(width).skip(1).take((image.len() / width).saturating_sub(2));
    let mut border = [&image[..width], &image[image.len() - width..]].concat();
    border.extend(sides.flat_map(|row| [row[0], row[width - 1]]));
    let middle = border.len() / 2;
    *border.select_nth_unstable(middle).1
}

impl fmt::Display for Ink {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shade = if self.is_dark { "dark" } else { "light" };
        let paper = self.paper.map_or("varied".into(), |paper| paper.to_string());
        write!(out, "{shade}-{paper}-{}-{}", self.grain, self.contrast)
    }
}

impl From<Ink> for String {
    fn from(ink: Ink) -> Self {
        ink.to_string()
    }
}

impl TryFrom<String> for Ink {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = || {
            let [shade, paper, grain, contrast] = text.split('-').collect::<Vec<_>>()[..] else {
                return None;
            };
            let (grain, contrast) = (grain.parse().ok()?, contrast.parse().ok()?);
            Some(Self { is_dark: shade == "dark", paper: paper.parse().ok(), grain, contrast })
        };
        read()
            .filter(|ink| ink.to_string() == text)
            .ok_or("does not describe ink on paper, as dark-200-8-127 does")
    }
}
