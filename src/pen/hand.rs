//! No hand writes the same shape twice. Shapes here lie in a box of about 100 × 100.

use rand::RngExt;

use super::{PEN_WIDTH, Stroke, rasterise};
use crate::data::random::Generator;

// The largest change of each kind.
/// Of the logarithm of the width.
const STRETCH: f64 = 0.48;
/// Sideways, for each unit down.
const SLANT: f64 = 0.4;
/// Radians.
const TURN: f64 = 0.2;
/// How far each second-order term moves a corner of the box.
const BEND: f64 = 12.0;
/// Pixels of pen width.
const PRESSURE: f64 = 0.7;

/// Between −`size` and `size`, and more often near zero.
pub(super) fn up_to(size: f64, random: &mut Generator) -> f64 {
    size * (random.random::<f64>() - random.random::<f64>())
}

/// Bends, stretches, slants and turns the strokes at random.
pub(super) fn vary(strokes: &mut [Stroke], random: &mut Generator) {
    let mut draw = |size: f64| size * random.random_range(-1.0..1.0);
    let bends = [(); 2].map(|()| [(); 3].map(|()| draw(BEND)));
    let (stretch, slant, (sin, cos)) = (draw(STRETCH).exp(), draw(SLANT), draw(TURN).sin_cos());
    for point in strokes.iter_mut().flatten() {
        let [u, v] = point.map(|coordinate| coordinate / 50.0 - 0.9);
        let [dx, dy] = bends.map(|[a, b, c]| a * u * u + b * u * v + c * v * v);
        let y = point[1] + dy;
        let x = stretch * (point[0] + dx) - slant * y;
        *point = [cos * x - sin * y, sin * x + cos * y];
    }
}

/// Varies the strokes and draws them with a pen of some width.
pub(super) fn render(mut strokes: Vec<Stroke>, random: &mut Generator, image: &mut [f32]) {
    vary(&mut strokes, random);
    rasterise(&strokes, PEN_WIDTH + up_to(PRESSURE, random) as f32, image);
}
