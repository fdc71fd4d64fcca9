//! Random warps of an image, which make a small training set look like a large one.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::random::Generator;

/// Knots a side in the grid that the warp is interpolated from.
const KNOTS: usize = 5;

/// The largest change of each kind. Each image draws uniformly between − and + that much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, expecting = "an object of distortion sizes")]
pub struct Distortion {
    /// Degrees.
    pub rotate: f32,
    /// A fraction of the size, drawn for each axis.
    pub scale: f32,
    /// Pixels sideways for each pixel down.
    pub shear: f32,
    /// Pixels, drawn for each axis.
    pub shift: f32,
    /// Pixels by which each knot of a 5 × 5 grid moves on its own.
    pub elastic: f32,
}

impl Distortion {
    /// Warps the square `image` in place. `padded` is working memory.
    pub fn apply(&self, image: &mut [f32], random: &mut Generator, padded: &mut Vec<f32>) {
        let side = image.len().isqrt();
        // A blank border lets the sampling below clamp its coordinates and skip all other edge cases.
        let stride = side + 3;
        padded.clear();
        padded.resize(stride * stride, 0.0);
        for (row, target) in image.chunks_exact(side).zip(padded.chunks_exact_mut(stride).skip(1)) {
            target[1..=side].copy_from_slice(row);
        }

        let knots = self.source_of_knots(side, random);
        let (spacing, edge) = ((side - 1) as f32 / (KNOTS - 1) as f32, (side + 1) as f32);
        let first_pixel: [usize; KNOTS] = std::array::from_fn(|knot| match knot + 1 {
            KNOTS => side,
            _ => (knot as f32 * spacing).ceil() as usize,
        });
        for (y, row) in image.chunks_exact_mut(side).enumerate() {
            let above = ((y as f32 / spacing) as usize).min(KNOTS - 2);
            let down = y as f32 / spacing - above as f32;
            let line: [[f32; 2]; KNOTS] = std::array::from_fn(|knot| {
                [0, 1].map(|axis| 1.0 + lerp(knots[above][knot][axis], knots[above + 1][knot][axis], down))
            });
            for cell in 0..KNOTS - 1 {
                let step = [0, 1].map(|axis| (line[cell + 1][axis] - line[cell][axis]) / spacing);
                let into_cell = first_pixel[cell] as f32 - cell as f32 * spacing;
                let mut source = [0, 1].map(|axis| line[cell][axis] + into_cell * step[axis]);
                for pixel in &mut row[first_pixel[cell]..first_pixel[cell + 1]] {
                    let [u, v] = source.map(|position| position.clamp(0.0, edge));
                    let (left, top) = (u.floor(), v.floor());
                    let near = &padded[(top * stride as f32 + left) as usize..][..stride + 2];
                    let across = |at: usize| lerp(near[at], near[at + 1], u - left);
                    *pixel = lerp(across(0), across(stride), v - top);
                    source = [source[0] + step[0], source[1] + step[1]];
                }
            }
        }
    }

    /// For each knot of the warped image, the `[x, y]` of the original that it shows.
    fn source_of_knots(&self, side: usize, random: &mut Generator) -> [[[f32; 2]; KNOTS]; KNOTS] {
        let mut up_to = |size: f32| size * (2.0 * random.random::<f32>() - 1.0);
        let (sin, cos) = up_to(self.rotate).to_radians().sin_cos();
        let scale = [1.0 + up_to(self.scale), 1.0 + up_to(self.scale)];
        let shear = up_to(self.shear);
        let centre = (side - 1) as f32 / 2.0;
        let origin = [centre + up_to(self.shift), centre + up_to(self.shift)];
        let from_centre = |knot: usize| centre * (2.0 * knot as f32 / (KNOTS - 1) as f32 - 1.0);
        std::array::from_fn(|row| {
            std::array::from_fn(|column| {
                let y = from_centre(row) / scale[1];
                let x = from_centre(column) / scale[0] + shear * y;
                [
                    origin[0] + cos * x - sin * y + up_to(self.elastic),
                    origin[1] + sin * x + cos * y + up_to(self.elastic),
                ]
            })
        })
    }
}

#[inline(always)]
fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + fraction * (to - from)
}
