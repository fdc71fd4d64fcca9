//! Element-wise functions, four values at a time.

use super::lanes::{LANES, Lanes, load_padded, madd};

/// Arguments are clamped to ±LIMIT, so that no result, nor a product of two, is denormal.
const LIMIT: f32 = 40.0;

/// eˣ = 2ⁿ · eʳ, where n = round(x / ln 2) and |r| ≤ ½ ln 2.
#[inline(always)]
fn exp_lanes(x: Lanes) -> Lanes {
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits, here with the exponent's bias.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    // ln 2 in two parts, the first exact when multiplied by n.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let splat = Lanes::splat;
    let x = x.fast_max(splat(-LIMIT)).fast_min(splat(LIMIT));
    let rounded = madd(x, Lanes::LOG2_E, splat(ROUNDER));
    let minus_n = splat(ROUNDER) - rounded;
    let r = madd(minus_n, splat(LN_2[1]), madd(minus_n, splat(LN_2[0]), x));
    let taylor = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
        .into_iter()
        .fold(splat(1.0 / 720.0), |sum, coefficient| madd(sum, r, splat(coefficient)));
    taylor * Lanes::from_bits(rounded.to_bits() << 23)
}

#[inline(always)]
fn map(values: &mut [f32], function: impl Fn(Lanes) -> Lanes) {
    let (whole, rest) = values.as_chunks_mut::<LANES>();
    for four in whole {
        *four = function(Lanes::from_array(*four)).to_array();
    }
    let last = function(load_padded(rest, 0.0)).to_array();
    rest.copy_from_slice(&last[..rest.len()]);
}

/// x ← eˣ, within a relative 1e-6 for |x| ≤ 40 and constant beyond.
pub fn exp(values: &mut [f32]) {
    map(values, exp_lanes);
}

/// x ← 1 / (1 + e⁻ˣ), within 1e-6.
pub fn sigmoid(values: &mut [f32]) {
    map(values, |x| Lanes::ONE / (Lanes::ONE + exp_lanes(-x)));
}

/// x ← tanh x, within 1e-6.
pub fn tanh(values: &mut [f32]) {
    map(values, |x| {
        let e = exp_lanes(x + x);
        (e - Lanes::ONE) / (e + Lanes::ONE)
    });
}

/// Σ [ln(1 + eᶻ) − t·z], within 1e-6 a term plus the rounding of a float sum.
pub fn softplus_sum(z: &[f32], t: &[f32]) -> f64 {
    // ln(1 + eᶻ) = max(z, 0) + ln(1 + e^−|z|). The last factors are at most 2, so 64 of them can be
    // multiplied without overflow and share one logarithm.
    const BLOCK: usize = 64 * LANES;
    let mut total = 0.0;
    for (z, t) in z.chunks(BLOCK).zip(t.chunks(BLOCK)) {
        let (mut linear, mut product) = (Lanes::ZERO, Lanes::ONE);
        let mut add = |z: Lanes, t: Lanes| {
            linear += madd(-t, z, z.fast_max(Lanes::ZERO));
            product = madd(product, exp_lanes(-z.abs()), product);
        };
        let ((z, z_rest), (t, t_rest)) = (z.as_chunks::<LANES>(), t.as_chunks::<LANES>());
        z.iter().zip(t).for_each(|(z, t)| add(Lanes::from_array(*z), Lanes::from_array(*t)));
        add(load_padded(z_rest, -LIMIT), load_padded(t_rest, 0.0));
        total += f64::from((linear + product.ln()).reduce_add());
    }
    total
}

/// Σ term(x), in eight running sums so that it is vectorised.
#[inline(always)]
pub fn sum_of(x: &[f32], term: impl Fn(f32) -> f32) -> f64 {
    let (mut sums, (whole, rest)) = ([0.0; 8], x.as_chunks::<8>());
    whole.iter().for_each(|x| (0..8).for_each(|lane| sums[lane] += term(x[lane])));
    sums.into_iter().chain(rest.iter().map(|&x| term(x))).map(f64::from).sum()
}

/// Σ term(z, t), in eight running sums so that it is vectorised.
#[inline(always)]
pub fn sum_over(z: &mut [f32], t: &[f32], term: impl Fn(&mut f32, f32) -> f32) -> f64 {
    let mut sums = [0.0; 8];
    let ((z, z_rest), (t, t_rest)) = (z.as_chunks_mut::<8>(), t.as_chunks::<8>());
    for (z, t) in z.iter_mut().zip(t) {
        (0..8).for_each(|lane| sums[lane] += term(&mut z[lane], t[lane]));
    }
    let rest = z_rest.iter_mut().zip(t_rest).map(|(z, &t)| term(z, t));
    sums.into_iter().chain(rest).map(f64::from).sum()
}
