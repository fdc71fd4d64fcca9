//! Evens out the light across a photographed page, whose slope would otherwise drown a pen's thin line.

/// Smaller pictures are not scaled down enough for a line to be lost.
const LEAST_SIDE: usize = 128;
/// A pixel this near to the plane of the light is paper, and one this far from it is ink.
const PAPER: i64 = 16;
const INK: i64 = 64;
const DARKEST_PAPER: i64 = 100;

fn median(mut values: Vec<u8>) -> i64 {
    let middle = values.len() / 2;
    (*values.select_nth_unstable(middle).1).into()
}

/// Takes out the slope between opposite edges, if the picture is nearly all paper, with some ink.
pub(super) fn level(grey: &mut [u8], width: usize) {
    let height = grey.len() / width;
    if width.min(height) < LEAST_SIDE {
        return;
    }
    let [left, right] = [0, width - 1].map(|x| median(grey[x..].iter().step_by(width).copied().collect()));
    let [top, bottom] = [0, height - 1].map(|y| median(grey[y * width..][..width].into()));
    let slope = |from: i64, to: i64, size: usize| -> Vec<i64> {
        (0..size as i64).map(|at| (to - from) * (2 * at - size as i64) / (2 * size as i64)).collect()
    };
    let (across, down) = (slope(left, right, width), slope(top, bottom, height));
    let (paper, mut blank, mut deepest) = ((left + right + top + bottom) / 4, 0, 0);
    for (row, dy) in grey.chunks_exact(width).zip(&down) {
        for depth in row.iter().zip(&across).map(|(&pixel, dx)| (i64::from(pixel) - dx - dy - paper).abs()) {
            (blank, deepest) = (blank + usize::from(depth <= PAPER), deepest.max(depth));
        }
    }
    if paper < DARKEST_PAPER || deepest < INK || blank < grey.len() / 5 * 4 {
        return;
    }
    for (row, dy) in grey.chunks_exact_mut(width).zip(&down) {
        for (pixel, dx) in row.iter_mut().zip(&across) {
            *pixel = (i64::from(*pixel) - dx - dy).clamp(0, 255) as u8;
        }
    }
}
