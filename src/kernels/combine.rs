//! The product A·P of a [`Factor`] A and [`Panels`] P. It is used a register tile at a time, and never written
//! to memory.

use super::factor::{Entry, Factor};
use super::lanes::{LANES, Lanes, ROW_TILE, TILE, madd};
use super::panels::{FETCHING_ROWS, Panels, Strip, VECTORS, WIDTH, fetch};
use super::threads::share_chunks;
use super::{MEMORY_COST, ZeroRows};

/// Calls `rule` on each vector of the `planes` with the same vector of `left`·`right`.
pub(super) fn combine<const N: usize>(
    left: &Factor,
    right: &Panels,
    planes: [&mut Panels; N],
    zero_rows: ZeroRows,
    rule: impl Fn(&mut [Lanes; N], Lanes) + Sync,
) {
    let ((rows, depth), columns) = (left.dim(), right.dim().1);
    assert_eq!(depth, right.dim().0);
    assert!(planes.iter().all(|plane| plane.dim() == (rows, columns)));
    let work = columns as f32 * left.cost().max(MEMORY_COST * (N * rows + depth) as f32);
    let stride = planes[0].stride();
    share_chunks(planes.map(Panels::strips_mut), stride, work, |index, planes| {
        let vectors = (columns - index * WIDTH).div_ceil(LANES).min(VECTORS);
        let mut job = Job { panel: right.panel(index), vectors, planes, zero_rows, rule: &rule };
        if rows >= FETCHING_ROWS {
            fetch(job.panel);
        }
        for (first, tile) in (0..).step_by(TILE).zip(left.tiles()) {
            // SAFETY: offsets stay under `depth` strips (see `Tile::set`), and a panel has at least that many.
            unsafe {
                match tile.rows {
                    rows if tile.is_sparse => {
                        (0..rows).for_each(|row| job.rows::<1, ROW_TILE, 1>(first + row, tile.row(row)));
                    }
                    ..=2 => job.rows::<2, 4, TILE>(first, tile.columns()),
                    3..=4 => job.rows::<4, 2, TILE>(first, tile.columns()),
                    _ => job.rows::<TILE, 2, TILE>(first, tile.columns()),
                }
            }
        }
    });
}

/// One panel of P, and the same panel of each plane.
struct Job<'a, Rule, const N: usize> {
    panel: &'a [Strip],
    /// Those of a strip that are not padding.
    vectors: usize,
    planes: [&'a mut [Strip]; N],
    zero_rows: ZeroRows,
    rule: &'a Rule,
}

impl<Rule: Fn(&mut [Lanes; N], Lanes), const N: usize> Job<'_, Rule, N> {
    /// R rows from `first` on, in register tiles of R × V vectors.
    ///
    /// # Safety
    /// Every entry points inside the panel.
    #[inline(always)]
    unsafe fn rows<const R: usize, const V: usize, const E: usize>(
        &mut self,
        first: usize,
        entries: &[Entry<E>],
    ) {
        if entries.is_empty() && self.zero_rows == ZeroRows::Skip {
            return;
        }
        let mut targets = self.planes.each_mut().map(|plane| &mut plane[first..][..R]);
        for pass in 0..self.vectors.div_ceil(V).min(VECTORS / V) {
            let mut sums = [[Lanes::ZERO; V]; R];
            let column = self.panel.as_ptr().cast::<[Lanes; V]>().wrapping_add(pass);
            for entry in entries {
                // SAFETY: the offset is that of a strip of the panel, and the pass lies within a strip.
                let right = unsafe { &*column.byte_add(entry.offset as usize) };
                for (sums, left) in sums.iter_mut().zip(entry.values) {
                    for (sum, right) in sums.iter_mut().zip(right) {
                        *sum = madd(Lanes::splat(left), *right, *sum);
                    }
                }
            }
            for (row, sums) in sums.into_iter().enumerate() {
                for (vector, sum) in sums.into_iter().enumerate() {
                    revise(
                        targets.each_mut().map(|rows| &mut rows[row].0[pass * V + vector]),
                        sum,
                        self.rule,
                    );
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn revise<const N: usize>(
    places: [&mut Lanes; N],
    with: Lanes,
    rule: &impl Fn(&mut [Lanes; N], Lanes),
) {
    let mut values = std::array::from_fn(|plane| *places[plane]);
    rule(&mut values, with);
    places.into_iter().zip(values).for_each(|(place, value)| *place = value);
}
