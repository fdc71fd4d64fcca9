//! The product X·Wᵀ, as dot products along the rows of W, so that W is never transposed.
//!
//! X is B × O and W is I × O. Each function fills one panel of the result: 32 rows of W, from `first`.

use super::lanes::{LANES, Lanes, madd, sum_each, touch};
use super::panels::{Panels, Strip, VECTORS, WIDTH};

/// Every element, in tiles of four rows of W by two of X.
#[inline(never)]
pub(super) fn all(x: &Panels, w: &Panels, first: usize, out: &mut [Strip]) {
    let ((examples, columns), rows) = (x.dim(), w.dim().0);
    assert_eq!(columns, w.dim().1);
    let (x_stride, w_stride) = (x.stride() * VECTORS, w.stride() * VECTORS);
    // Hidden from the compiler, which would unroll the inner loop; V8 then runs out of registers.
    let vectors = std::hint::black_box(VECTORS).min(columns.div_ceil(LANES));
    for (vector, row) in (first..rows).step_by(LANES).take(VECTORS).enumerate() {
        for example in (0..examples).step_by(2) {
            let mut sums = [[Lanes::ZERO; LANES]; 2];
            let mut x_panel = x.strips()[example..].as_ptr().cast::<Lanes>();
            // Each pair of examples fetches one more cache line of the next four rows.
            let ahead = if row + LANES < rows { LANES * VECTORS + example / 2 % 8 * 4 } else { 0 };
            let mut w_panel = w.strips()[row..].as_ptr().cast::<Lanes>();
            for _ in 0..columns.div_ceil(WIDTH) {
                // SAFETY: `ahead` stays within this panel's rows, padding included.
                unsafe { touch(w_panel.add(ahead).cast()) };
                for v in 0..vectors {
                    // SAFETY: both have this many panels, with rows padded to a multiple of four.
                    let (xs, ws): ([Lanes; 2], [Lanes; LANES]) =
                        unsafe { (down_rows(x_panel.add(v)), down_rows(w_panel.add(v))) };
                    for (sums, x) in sums.iter_mut().zip(xs) {
                        for (sum, w) in sums.iter_mut().zip(ws) {
                            *sum = madd(x, w, *sum);
                        }
                    }
                }
                (x_panel, w_panel) = (x_panel.wrapping_add(x_stride), w_panel.wrapping_add(w_stride));
            }
            out[example].0[vector] = sum_each(sums[0]);
            out[example + 1].0[vector] = sum_each(sums[1]);
        }
    }
}

/// The same vector of R consecutive strips.
///
/// # Safety
/// `top` points into a strip that R − 1 more follow.
#[inline(always)]
unsafe fn down_rows<const R: usize>(top: *const Lanes) -> [Lanes; R] {
    // SAFETY: the caller's.
    std::array::from_fn(|row| unsafe { *top.add(row * VECTORS) })
}

/// Working memory for the product of which only some elements are needed.
#[derive(Default)]
pub(super) struct Chosen {
    /// For each row of W in turn, the rows of X that it meets.
    examples: Vec<u32>,
    sums: Vec<Lanes>,
}

impl Chosen {
    /// The elements for which `is_wanted(example, row)`, and zeros elsewhere. W is read once, in order.
    #[inline(never)]
    pub fn fill(
        &mut self,
        x: &Panels,
        w: &Panels,
        first: usize,
        out: &mut [Strip],
        is_wanted: impl Fn(usize, usize) -> bool,
    ) {
        let (examples, rows) = (x.dim().0, WIDTH.min(w.dim().0 - first));
        self.examples.resize(examples * rows + 1, 0);
        let (mut bounds, mut length) = ([0; WIDTH + 1], 0);
        for row in 0..rows {
            for example in 0..examples {
                self.examples[length] = example as u32;
                length += usize::from(is_wanted(example, first + row));
            }
            bounds[row + 1] = length;
        }
        self.sums.clear();
        self.sums.resize(length, Lanes::ZERO);

        for (x_panel, w_panel) in x.panels().zip(w.panels()) {
            for (Strip(w), bounds) in w_panel[first..][..rows].iter().zip(bounds.windows(2)) {
                let (w, span) = (*w, bounds[0]..bounds[1]);
                for (sum, &example) in self.sums[span.clone()].iter_mut().zip(&self.examples[span]) {
                    // SAFETY: only rows of X were listed.
                    let Strip(x) = unsafe { x_panel.get_unchecked(example as usize) };
                    *sum = (0..VECTORS).fold(*sum, |sum, v| madd(x[v], w[v], sum));
                }
            }
        }

        bytemuck::fill_zeroes(out);
        for row in 0..rows {
            for index in bounds[row]..bounds[row + 1] {
                let Strip(vectors) = &mut out[self.examples[index] as usize];
                vectors[row / LANES].as_mut_array()[row % LANES] = self.sums[index].reduce_add();
            }
        }
    }
}
