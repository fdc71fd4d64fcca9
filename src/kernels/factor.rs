//! The product A·P of a small matrix A and [`Panels`] P, skipping the zeros of A.
//!
//! A is listed as entries that each point at a row of P. Mostly dense A goes four rows at a time, in a
//! 4-row × 2-vector register tile; sparse A (pixels, ReLU codes) one row at a time, in a 1 × 8 tile. Both
//! add the same terms in the same order, so the choice changes no bit.

use super::lanes::{LANES, Lanes, load_padded, madd};
use super::panels::{Panels, Strip, VECTORS, WIDTH};
use super::threads::share_chunks;
use super::{MEMORY_COST, Rows, ZeroRows, values};

/// What a multiply-add costs in a sparse kernel, where it needs a load of its own, against a dense one.
pub(super) const SPARSE_COST: f32 = 1.4;

/// One column of a tile of R rows of A, not all zero.
#[derive(Clone, Copy)]
struct Entry<const R: usize> {
    /// Bytes from the start of a panel to the row that this column multiplies.
    offset: u32,
    values: [f32; R],
}

/// A, as the entries of each tile of R rows in turn.
#[derive(Default)]
struct Tiles<const R: usize> {
    entries: Vec<Entry<R>>,
    /// Tile t owns `entries[bounds[t]..bounds[t + 1]]`.
    bounds: Vec<usize>,
}

impl<const R: usize> Tiles<R> {
    fn restart(&mut self, capacity: usize) {
        if self.entries.len() <= capacity {
            self.entries.resize(capacity + 1, Entry { offset: 0, values: [0.0; R] });
        }
        self.bounds.clear();
        self.bounds.push(0);
    }

    fn len(&self) -> usize {
        self.bounds[self.bounds.len() - 1]
    }

    fn iter(&self) -> impl Iterator<Item = &[Entry<R>]> {
        self.bounds.windows(2).map(|bounds| &self.entries[bounds[0]..bounds[1]])
    }

    /// For one panel, calls `rule` on the planes' values with each vector of the product.
    ///
    /// # Safety
    /// Every entry points inside `panel`.
    #[inline(never)]
    unsafe fn combine<const V: usize, const N: usize>(
        &self,
        panel: &[Strip],
        vectors: usize,
        mut planes: [&mut [Strip]; N],
        zero_rows: ZeroRows,
        rule: &impl Fn(&mut [Lanes; N], Lanes),
    ) {
        for (tile, entries) in self.iter().enumerate() {
            if entries.is_empty() && zero_rows == ZeroRows::Skip {
                continue;
            }
            let mut targets = planes.each_mut().map(|plane| &mut plane[tile * R..][..R]);
            for first in (0..vectors.min(VECTORS).div_ceil(V)).map(|pass| pass * V) {
                let mut sums = [[Lanes::ZERO; V]; R];
                let column = panel.as_ptr().cast::<Lanes>().wrapping_add(first);
                for entry in entries {
                    // SAFETY: the offset is that of a strip of `panel`, and first + V ≤ VECTORS.
                    let right = unsafe { &*column.byte_add(entry.offset as usize).cast::<[Lanes; V]>() };
                    for (sums, left) in sums.iter_mut().zip(entry.values) {
                        for (sum, right) in sums.iter_mut().zip(right) {
                            *sum = madd(Lanes::splat(left), *right, *sum);
                        }
                    }
                }
                for (row, sums) in sums.into_iter().enumerate() {
                    for (vector, sum) in sums.into_iter().enumerate() {
                        revise(targets.each_mut().map(|rows| &mut rows[row].0[first + vector]), sum, rule);
                    }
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

/// The left factor A of a product.
#[derive(Default)]
pub(super) struct Factor {
    rows: usize,
    depth: usize,
    nonzeros: usize,
    dense: Tiles<LANES>,
    sparse: Tiles<1>,
}

impl Factor {
    /// A = `x`.
    pub fn set(&mut self, x: Rows) {
        self.restart(x.dim());
        let depth = self.depth;
        for tile in values(x).chunks(LANES * depth) {
            if tile.len() == LANES * depth {
                let [a, b, c, d] = std::array::from_fn(|row| &tile[row * depth..][..depth]);
                self.push_tile((0..depth).map(|k| Lanes::from_array([a[k], b[k], c[k], d[k]])));
            } else {
                let at = |row: usize, k: usize| tile.get(row * depth + k).copied().unwrap_or(0.0);
                self.push_tile((0..depth).map(|k| Lanes::from_array(std::array::from_fn(|row| at(row, k)))));
            }
        }
    }

    /// A = the transpose of `parts` stacked on one another. Each part is row-major with `rows` columns.
    pub fn set_transposed<'a>(&mut self, rows: usize, parts: impl Iterator<Item = &'a [f32]> + Clone) {
        self.restart((rows, parts.clone().map(|part| part.len() / rows).sum()));
        let examples = parts.flat_map(|part| part.chunks_exact(rows));
        for first in (0..rows).step_by(LANES) {
            self.push_tile(examples.clone().map(|example| match example[first..].first_chunk() {
                Some(four) => Lanes::from_array(*four),
                None => load_padded(&example[first..], 0.0),
            }));
        }
    }

    fn restart(&mut self, (rows, depth): (usize, usize)) {
        (self.rows, self.depth, self.nonzeros) = (rows, depth, 0);
        self.dense.restart(rows.div_ceil(LANES) * depth);
    }

    /// Takes the `depth` columns of the next four rows.
    #[inline(always)]
    fn push_tile(&mut self, columns: impl Iterator<Item = Lanes>) {
        let (mut length, mut nonzeros, mut offset) = (self.dense.len(), 0, 0);
        let entries = self.dense.entries.as_mut_slice();
        columns.for_each(|column| {
            // Always written and sometimes kept: a branch here could not be predicted.
            entries[length] = Entry { offset, values: column.to_array() };
            let count = LANES - column.simd_eq(Lanes::ZERO).to_bitmask().count_ones() as usize;
            length += usize::from(count > 0);
            nonzeros += count;
            offset += size_of::<Strip>() as u32;
        });
        assert!(offset as usize <= self.depth * size_of::<Strip>());
        self.nonzeros += nonzeros;
        self.dense.bounds.push(length);
    }

    fn list_rows_singly(&mut self) {
        self.sparse.restart(self.nonzeros);
        let (entries, mut length) = (self.sparse.entries.as_mut_slice(), 0);
        for (tile, columns) in self.dense.iter().enumerate() {
            for row in 0..LANES.min(self.rows - tile * LANES) {
                for column in columns {
                    entries[length] = Entry { offset: column.offset, values: [column.values[row]] };
                    length += usize::from(column.values[row] != 0.0);
                }
                self.sparse.bounds.push(length);
            }
        }
    }

    /// Calls `rule` on each vector of the `planes` with the same vector of A·`right`.
    pub fn combine<const N: usize>(
        &mut self,
        right: &Panels,
        planes: [&mut Panels; N],
        zero_rows: ZeroRows,
        rule: impl Fn(&mut [Lanes; N], Lanes) + Sync,
    ) {
        let (depth, columns) = right.dim();
        assert_eq!(depth, self.depth);
        assert!(planes.iter().all(|plane| plane.dim() == (self.rows, columns)));
        let sparse_work = SPARSE_COST * self.nonzeros as f32 * columns.next_multiple_of(WIDTH) as f32;
        let dense_work = (LANES * self.dense.len()) as f32 * columns.next_multiple_of(2 * LANES) as f32;
        let is_sparse = sparse_work < dense_work;
        if is_sparse {
            self.list_rows_singly();
        }
        let traffic = MEMORY_COST * (columns * (N * self.rows + depth)) as f32;
        let (stride, work) = (planes[0].stride(), sparse_work.min(dense_work).max(traffic));
        share_chunks(planes.map(Panels::strips_mut), stride, work, |index, targets| {
            let panel = right.panel(index);
            let vectors = (columns - index * WIDTH).div_ceil(LANES);
            // SAFETY: offsets stay under `depth` strips (see `push_tile`), and a panel has at least that many.
            unsafe {
                if is_sparse {
                    self.sparse.combine::<VECTORS, N>(panel, vectors, targets, zero_rows, &rule);
                } else {
                    self.dense.combine::<2, N>(panel, vectors, targets, zero_rows, &rule);
                }
            }
        });
    }
}
