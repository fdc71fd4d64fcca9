//! The portable vector type, and all in which the builds differ.

/// Four floats: one register in wasm, SSE and NEON.
pub type Lanes = wide::f32x4;

pub(super) const LANES: usize = 4;

/// The register tiles: `TILE` rows by two vectors for dense rows, and `ROW_TILE` vectors of one sparse row. The
/// larger ones keep the multiply-add units busy, and just fit V8's registers. They do not fit in the plain
/// build, where each product needs a register of its own.
const IS_PLAIN: bool = cfg!(all(target_arch = "wasm32", not(target_feature = "relaxed-simd")));
pub(super) const TILE: usize = if IS_PLAIN { 4 } else { 6 };
pub(super) const ROW_TILE: usize = if IS_PLAIN { 4 } else { 8 };

/// a·b + c, with one rounding where the build has relaxed SIMD.
#[inline(always)]
pub fn madd(a: Lanes, b: Lanes, c: Lanes) -> Lanes {
    #[cfg(target_feature = "relaxed-simd")]
    return core::arch::wasm32::f32x4_relaxed_madd(a.into(), b.into(), c.into()).into();
    #[cfg(not(target_feature = "relaxed-simd"))]
    return a.mul_add(b, c);
}

/// Zeroes what is about to become denormal. Wasm has no flush-to-zero, and denormals are slow.
#[inline(always)]
pub fn flush_tiny(x: Lanes) -> Lanes {
    x & x.abs().simd_ge(Lanes::splat(1e-30))
}

/// Up to four values, with `padding` in the remaining lanes.
#[inline(always)]
pub(super) fn load_padded(values: &[f32], padding: f32) -> Lanes {
    Lanes::from_array(std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(padding)))
}

/// The sum of each of four vectors.
#[inline(always)]
pub(super) fn sum_each(vectors: [Lanes; LANES]) -> Lanes {
    let [a, b, c, d] = Lanes::transpose(vectors);
    (a + b) + (c + d)
}
