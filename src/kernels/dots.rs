//! The product X·Wᵀ, as dot products along the rows of W, so that W is never transposed.
//!
//! X is B × O and W is I × O. Each function fills one panel of the result: 32 rows of W, from `first`.

use super::lanes::{LANES, Lanes, TILE, madd, sum_each};
use super::panels::{FETCHING_ROWS, Panels, Strip, VECTORS, WIDTH, fetch, touch};

/// Every element. A few examples stay in the nearest cache while the rows of W go by.
pub(super) fn all(x: &Panels, w: &Panels, first: usize, out: &mut [Strip]) {
    let ((examples, columns), rows) = (x.dim(), w.dim().0);
    assert_eq!(columns, w.dim().1);
    let own = first..rows.min(first + WIDTH);
    let mut ahead = if examples >= FETCHING_ROWS {
        w.panels().for_each(|panel| fetch(&panel[own.clone()]));
        0..0
    } else {
        // Each tile also brings a row of the next panel into the cache.
        own.end..rows.min(own.end + WIDTH)
    };
    let mut place = |example, row| Place { example, row, ahead: ahead.next().unwrap_or(row) };
    let whole = (examples + 1) / TILE * TILE;
    for example in (0..whole).step_by(TILE) {
        own.clone().step_by(2).for_each(|row| tile::<TILE, 2>(x, w, place(example, row), out));
    }
    for example in (whole..examples).step_by(2) {
        own.clone().step_by(LANES).for_each(|row| tile::<2, LANES>(x, w, place(example, row), out));
    }
}

struct Place {
    example: usize,
    row: usize,
    ahead: usize,
}

/// E examples by R rows of W. E·R is a multiple of four.
#[inline(never)]
fn tile<const E: usize, const R: usize>(x: &Panels, w: &Panels, at: Place, out: &mut [Strip]) {
    let (columns, x_stride, w_stride) = (x.dim().1, x.stride() * VECTORS, w.stride() * VECTORS);
    assert!(at.example + E <= x.stride() && at.row + R <= w.stride() && at.ahead < w.stride());
    // Hidden from the compiler, which would unroll the inner loop; V8 then runs out of registers.
    let (most, mut left) = (std::hint::black_box(VECTORS), columns.div_ceil(LANES));
    let [mut x_panel, mut w_panel, mut ahead] = [(x, at.example), (w, at.row), (w, at.ahead)]
        .map(|(matrix, row)| matrix.strips()[row..].as_ptr().cast::<Lanes>());
    let mut sums = [[Lanes::ZERO; R]; E];
    while left > 0 {
        let vectors = left.min(most);
        left -= vectors;
        // SAFETY: both matrices have this many panels, and the rows were checked above.
        unsafe {
            touch(ahead.cast());
            for v in 0..vectors {
                // Volatile only to keep the loads in this order, which needs the fewest registers.
                let ws: [Lanes; R] =
                    std::array::from_fn(|row| w_panel.add(row * VECTORS + v).read_volatile());
                for (example, sums) in sums.iter_mut().enumerate() {
                    let x = x_panel.add(example * VECTORS + v).read_volatile();
                    sums.iter_mut().zip(ws).for_each(|(sum, w)| *sum = madd(x, w, *sum));
                }
            }
        }
        x_panel = x_panel.wrapping_add(x_stride);
        (w_panel, ahead) = (w_panel.wrapping_add(w_stride), ahead.wrapping_add(w_stride));
    }
    for (index, four) in sums.as_flattened().as_chunks::<LANES>().0.iter().enumerate() {
        for (lane, sum) in sum_each(*four).to_array().into_iter().enumerate() {
            let (example, row) = ((index * LANES + lane) / R, (index * LANES + lane) % R);
            out[at.example + example].floats_mut()[(at.row + row) % WIDTH] = sum;
        }
    }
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
