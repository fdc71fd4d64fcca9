//! The left factor A of a product A·P, listed so that its zeros are skipped.
//!
//! A is cut into tiles of a few rows, and each entry of a tile points at a row of P. A mostly dense tile is
//! listed by columns, and a sparse one (pixels, ReLU codes) by single values. Both give the same terms in the
//! same order, so the choice changes no bit.

use super::lanes::{LANES, Lanes, TILE};
use super::panels::{Strip, WIDTH};
use super::threads::share_chunks;
use super::{Rows, values};

/// What a multiply-add costs in a sparse kernel, where it needs a load of its own, against a dense one.
pub(super) const SPARSE_COST: f32 = 1.45;
/// What it costs to list one value, in multiply-adds.
const LISTING_COST: f32 = 12.0;

/// One column of R rows of A, not all zero.
#[derive(Clone, Copy)]
pub(super) struct Entry<const R: usize> {
    /// Bytes from the start of a panel to the row that this column multiplies.
    pub offset: u32,
    pub values: [f32; R],
}

/// Up to [`TILE`] rows of A. The lists only grow, so their ends are kept apart.
#[derive(Default)]
pub(super) struct Tile {
    pub rows: usize,
    pub is_sparse: bool,
    /// Multiply-adds for each column of P.
    cost: f32,
    columns: Vec<Entry<TILE>>,
    column_count: usize,
    singles: Vec<Entry<1>>,
    /// Row r owns `singles[bounds[r]..bounds[r + 1]]`.
    bounds: [usize; TILE + 1],
}

impl Tile {
    pub fn columns(&self) -> &[Entry<TILE>] {
        &self.columns[..self.column_count]
    }

    pub fn row(&self, row: usize) -> &[Entry<1>] {
        &self.singles[self.bounds[row]..self.bounds[row + 1]]
    }

    /// Takes the `depth` columns of `rows` rows, for a P of `width` columns.
    #[inline(always)]
    fn set(
        &mut self,
        (rows, depth): (usize, usize),
        width: usize,
        columns: impl Iterator<Item = [f32; TILE]>,
    ) {
        let (mut length, mut nonzeros, mut offset) = (0, 0, 0);
        let entries = room(&mut self.columns, depth);
        columns.for_each(|values| {
            // Always written and sometimes kept: a branch here could not be predicted.
            entries[length] = Entry { offset, values };
            let count = count_nonzeros(&values);
            length += usize::from(count > 0);
            nonzeros += count;
            offset += size_of::<Strip>() as u32;
        });
        assert!(offset as usize <= depth * size_of::<Strip>());
        let sparse = SPARSE_COST * nonzeros as f32 * width.next_multiple_of(WIDTH) as f32;
        let dense = (rows.next_multiple_of(2) * length) as f32 * width.next_multiple_of(2 * LANES) as f32;
        (self.rows, self.column_count) = (rows, length);
        (self.is_sparse, self.cost) = (sparse < dense, sparse.min(dense) / width as f32);
        if self.is_sparse {
            self.list_singly(nonzeros);
        }
    }

    #[inline(never)]
    fn list_singly(&mut self, nonzeros: usize) {
        let (singles, mut length) = (room(&mut self.singles, nonzeros), 0);
        for row in 0..self.rows.min(TILE) {
            for &Entry { offset, ref values } in &self.columns[..self.column_count] {
                singles[length] = Entry { offset, values: [values[row]] };
                length += usize::from(values[row].to_bits() << 1 != 0);
            }
            self.bounds[row + 1] = length;
        }
    }
}

/// Space for `count` entries, and one that is written and not kept.
fn room<const R: usize>(entries: &mut Vec<Entry<R>>, count: usize) -> &mut [Entry<R>] {
    if entries.len() <= count {
        entries.resize(count + 1, Entry { offset: 0, values: [0.0; R] });
    }
    entries
}

#[inline(always)]
fn count_nonzeros(values: &[f32; TILE]) -> usize {
    let zeros = |first: usize| {
        let four = Lanes::from_array(std::array::from_fn(|lane| values[first + lane]));
        four.simd_eq(Lanes::ZERO).to_bitmask() << first
    };
    TILE - (zeros(0) | zeros(TILE - LANES)).count_ones() as usize
}

#[derive(Default)]
pub(super) struct Factor {
    shape: (usize, usize),
    /// Tiles past the last row keep their memory for later.
    tiles: Vec<Tile>,
}

impl Factor {
    pub fn dim(&self) -> (usize, usize) {
        self.shape
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.shape.0.div_ceil(TILE)]
    }

    /// Multiply-adds for each column of P.
    pub fn cost(&self) -> f32 {
        self.tiles().iter().map(|tile| tile.cost).sum()
    }

    /// A = `x`, for a P of `width` columns.
    pub fn set(&mut self, x: Rows, width: usize) {
        let (all, depth) = (values(x), x.ncols());
        self.set_tiles(x.dim(), |tile, first, rows| {
            let row = |row: usize| &all[(first + row.min(rows - 1)) * depth..][..depth];
            let source: [&[f32]; TILE] = std::array::from_fn(row);
            if rows == TILE {
                tile.set((rows, depth), width, (0..depth).map(|k| source.map(|row| row[k])));
            } else {
                let column =
                    |k: usize| std::array::from_fn(|row| if row < rows { source[row][k] } else { 0.0 });
                tile.set((rows, depth), width, (0..depth).map(column));
            }
        });
    }

    /// A = the transpose of `parts` stacked on one another. Each part is row-major with `length` columns.
    pub fn set_transposed<'a>(
        &mut self,
        length: usize,
        parts: impl Iterator<Item = &'a [f32]> + Clone + Sync,
        width: usize,
    ) {
        let depth = parts.clone().map(|part| part.len() / length).sum();
        self.set_tiles((length, depth), |tile, first, rows| {
            let examples = parts.clone().flat_map(|part| part.chunks_exact(length));
            if rows == TILE {
                let column = |example: &[f32]| *example[first..].first_chunk().expect("the tile is whole");
                tile.set((rows, depth), width, examples.map(column));
            } else {
                let column =
                    |example: &[f32]| std::array::from_fn(|row| *example.get(first + row).unwrap_or(&0.0));
                tile.set((rows, depth), width, examples.map(column));
            }
        });
    }

    /// Calls `set` with each tile, its first row, and how many rows it has.
    fn set_tiles(&mut self, (rows, depth): (usize, usize), set: impl Fn(&mut Tile, usize, usize) + Sync) {
        self.shape = (rows, depth);
        let count = rows.div_ceil(TILE);
        self.tiles.resize_with(count.max(self.tiles.len()), Tile::default);
        // Shallow tiles are too little work to be taken one at a time.
        let together = (512 / depth).max(1);
        let work = LISTING_COST * (rows * depth) as f32;
        share_chunks([&mut self.tiles[..count]], together, work, |part, [tiles]| {
            for (first, tile) in (part * together * TILE..).step_by(TILE).zip(tiles) {
                set(tile, first, TILE.min(rows - first));
            }
        });
    }
}
