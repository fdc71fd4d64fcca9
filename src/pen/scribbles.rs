//! Drawings that are no digit.

use std::f64::consts::TAU;

use rand::RngExt;

use super::Stroke;
use super::hand::{up_to, vary};
use super::raster::bounds;
use super::templates::{self, Step, follow};
use crate::data::random::Generator;

pub(super) fn scribble(random: &mut Generator) -> Vec<Stroke> {
    match random.random_range(0..20) {
        0..5 => templates::write(None, random),
        5..10 => number(random),
        10..14 => tangle(random),
        14..16 => turned(zigzag(random), random),
        16..18 => turned(coil(random), random),
        _ => marks(random),
    }
}

fn anywhere(random: &mut Generator) -> [f64; 2] {
    [(); 2].map(|()| random.random_range(0.0..100.0))
}

/// Two digits side by side, or now and then three.
fn number(random: &mut Generator) -> Vec<Stroke> {
    let (mut strokes, mut edge) = (Vec::new(), 0.0);
    for _ in 0..if random.random_bool(0.1) { 3 } else { 2 } {
        let mut digit = templates::write(Some(random.random_range(0..10)), random);
        if random.random() {
            vary(&mut digit, random);
        }
        let [(left, right), (top, _)] = bounds(&digit);
        let drop = up_to(15.0, random) - top;
        digit.iter_mut().flatten().for_each(|[x, y]| (*x, *y) = (*x - left + edge, *y + drop));
        edge += right - left + random.random_range(8.0..45.0);
        strokes.extend(digit);
    }
    // Back to the width that `vary` expects.
    strokes.iter_mut().flatten().for_each(|point| *point = point.map(|at| 100.0 * at / edge));
    strokes
}

/// A pen that wanders, smoothly or in jerks. With fewer knots it would often write a digit by chance.
fn tangle(random: &mut Generator) -> Vec<Stroke> {
    let (jerkiness, stride) = (random.random::<f64>().powi(2), random.random_range(0.3..1.0));
    let mut at = anywhere(random);
    let steps: Vec<_> = (0..random.random_range(8..24))
        .map(|_| {
            let goal = anywhere(random);
            at = [0, 1].map(|axis| at[axis] + stride * (goal[axis] - at[axis]));
            if random.random_bool(jerkiness) { Step::Corner(at) } else { Step::Knot(at) }
        })
        .collect();
    follow(&steps)
}

fn zigzag(random: &mut Generator) -> Vec<Stroke> {
    let (turns, height) = (random.random_range(6..16), random.random_range(25.0..110.0));
    let step = if random.random() { Step::Corner } else { Step::Knot };
    let steps: Vec<_> = (0..turns)
        .map(|turn| {
            let at = [100.0 * f64::from(turn) / f64::from(turns), height * f64::from(turn % 2)];
            step([at[0] + up_to(8.0, random), at[1] + up_to(20.0, random)])
        })
        .collect();
    follow(&steps)
}

/// Loops that move along like a spring, or shrink into a spiral.
fn coil(random: &mut Generator) -> Vec<Stroke> {
    let knots = random.random_range(14..32);
    let (travel, shrinking) =
        if random.random() { (random.random_range(60.0..200.0), 0.0) } else { (0.0, 0.95) };
    let sense = if random.random() { 1.0 } else { -1.0 };
    let steps: Vec<_> = (0..knots)
        .map(|knot| {
            let along = f64::from(knot) / f64::from(knots);
            let radius = 45.0 * (1.0 - shrinking * along) + up_to(6.0, random);
            let (sin, cos) = (sense * TAU * f64::from(knot) / 6.0).sin_cos();
            Step::Knot([50.0 + travel * (along - 0.5) + radius * cos, 50.0 + radius * sin])
        })
        .collect();
    follow(&steps)
}

/// Dots or lines, strewn about.
fn marks(random: &mut Generator) -> Vec<Stroke> {
    let (least, length) =
        if random.random_bool(0.3) { (2, 0.05) } else { (4, random.random_range(0.3..1.0)) };
    (0..random.random_range(least..9))
        .map(|_| {
            let (from, goal) = (anywhere(random), anywhere(random));
            vec![from, [0, 1].map(|axis| from[axis] + length * (goal[axis] - from[axis]))]
        })
        .collect()
}

fn turned(mut strokes: Vec<Stroke>, random: &mut Generator) -> Vec<Stroke> {
    let (sin, cos) = random.random_range(0.0..TAU).sin_cos();
    for point in strokes.iter_mut().flatten() {
        let [x, y] = point.map(|at| at - 50.0);
        *point = [50.0 + cos * x - sin * y, 50.0 + sin * x + cos * y];
    }
    strokes
}
