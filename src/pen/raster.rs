//! Draws strokes the way MNIST was made: fitted to a 20 × 20 box, then centred by mass in 28 × 28.

/// `[x, y]` points, with y down, in any unit.
pub type Stroke = Vec<[f64; 2]>;

pub const SIDE: usize = 28;
const BOX: f64 = 20.0;
/// In pixels: a little under the mean of MNIST's strokes, so that small loops stay open.
pub const PEN_WIDTH: f32 = 2.1;

/// Fills `image` with ink from 0 to 1. Returns false, leaving it blank, if the drawing has no extent.
pub fn rasterise(strokes: &[Stroke], pen_width: f32, image: &mut [f32]) -> bool {
    image.fill(0.0);
    let [(left, right), (top, bottom)] = bounds(strokes);
    // One scale for both axes, so that a thin 1 stays thin.
    let scale = (BOX - f64::from(pen_width)) / (right - left).max(bottom - top);
    if !scale.is_normal() || scale < 0.0 {
        return false;
    }
    let middle = SIDE as f32 / 2.0;
    let draw_around = |centre: [f32; 2], image: &mut [f32]| {
        let place = |point: &[f64; 2]| {
            let offset = [point[0] - left.midpoint(right), point[1] - top.midpoint(bottom)];
            [0, 1].map(|axis| centre[axis] + (scale * offset[axis]) as f32)
        };
        for stroke in strokes {
            // Pairing each point with the one before, and the first with itself, draws a lone point as a dot.
            for (from, to) in stroke.iter().take(1).chain(stroke).zip(stroke) {
                draw_segment(place(from), place(to), pen_width / 2.0, image);
            }
        }
    };
    draw_around([middle; 2], image);
    let centre = centre_of_mass(image).map(|found| 2.0 * middle - found);
    image.fill(0.0);
    draw_around(centre, image);
    true
}

/// The least and the greatest x, and the same of y.
pub(super) fn bounds(strokes: &[Stroke]) -> [(f64, f64); 2] {
    [0, 1].map(|axis| {
        let coordinates = strokes.iter().flatten().map(|point| point[axis]);
        coordinates.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)))
    })
}

/// A pixel's ink falls from 1 to 0 over the one pixel in which its centre leaves the pen's radius.
fn draw_segment(from: [f32; 2], to: [f32; 2], radius: f32, image: &mut [f32]) {
    let reach = radius + 0.5;
    let [columns, rows] = [0, 1].map(|axis| {
        let (low, high) = (from[axis].min(to[axis]) - reach, from[axis].max(to[axis]) + reach);
        ((low + 0.5) as usize).min(SIDE)..((high + 0.5) as usize).min(SIDE)
    });
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let inverse_square = 1.0 / (dx * dx + dy * dy).max(1e-12);
    for row in rows {
        let y = row as f32 + 0.5 - from[1];
        for column in columns.clone() {
            let x = column as f32 + 0.5 - from[0];
            let along = ((x * dx + y * dy) * inverse_square).clamp(0.0, 1.0);
            let distance = ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt();
            let pixel = &mut image[row * SIDE + column];
            *pixel = (reach - distance).clamp(*pixel, 1.0);
        }
    }
}

fn centre_of_mass(image: &[f32]) -> [f32; 2] {
    let (mut mass, mut x, mut y) = (0.0, 0.0, 0.0);
    for (index, ink) in image.iter().enumerate() {
        mass += ink;
        x += ink * ((index % SIDE) as f32 + 0.5);
        y += ink * ((index / SIDE) as f32 + 0.5);
    }
    [x / mass, y / mass]
}
