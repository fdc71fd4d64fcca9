//! The layout in which weights are kept.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::lanes::{LANES, Lanes, madd};
use super::threads::{Cost, share_chunks, share_rows};
use super::{MEMORY_COST, Matrix, Rows, reshape, values, values_mut};

/// Vectors in a strip: as many running sums as hide a multiply-add's latency.
pub(super) const VECTORS: usize = 8;
/// Columns in a panel.
pub(super) const WIDTH: usize = VECTORS * LANES;
/// Of a product's left factor.
pub(super) const FETCHING_ROWS: usize = 96;
/// So many strips fit in any processor's nearest cache.
const CACHED_STRIPS: usize = 128;

/// One row of one panel: two cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Strip(pub [Lanes; VECTORS]);

impl Strip {
    #[inline(always)]
    fn floats(&self) -> &[f32; WIDTH] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn floats_mut(&mut self) -> &mut [f32; WIDTH] {
        bytemuck::cast_mut(self)
    }
}

/// Reads a byte of each line, for nothing but to bring it into the cache. Wasm has no prefetch instruction.
///
/// # Safety
/// `strip` can be read.
#[inline(always)]
pub(super) unsafe fn touch(strip: *const Strip) {
    // SAFETY: the caller's.
    [0, size_of::<Strip>() / 2]
        .into_iter()
        .for_each(|byte| _ = unsafe { strip.cast::<u8>().add(byte).read_volatile() });
}

/// Brings `strips` into the cache in one burst. That is quicker than a product's own first reading of them, which
/// has few misses under way at once, but no sums are done meanwhile: it pays from [`FETCHING_ROWS`] on.
#[inline(always)]
pub(super) fn fetch(strips: &[Strip]) {
    // SAFETY: a strip can be read.
    strips.iter().for_each(|strip| unsafe { touch(strip) });
}

/// A matrix cut into panels of 32 columns, each contiguous and padded with zeros.
///
/// A clone shares the values until either side changes them, so keeping a model as it stands is free.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panels {
    rows: usize,
    columns: usize,
    strips: Arc<Vec<Strip>>,
}

impl Panels {
    pub fn zeros(shape: (usize, usize)) -> Self {
        let mut panels = Self::default();
        panels.reshape(shape);
        panels
    }

    /// Copies `matrix`, whatever its memory order.
    pub fn from_matrix(matrix: ndarray::ArrayView2<f32>) -> Self {
        let mut panels = Self::zeros(matrix.dim());
        panels.write_rows(0, matrix.as_standard_layout().view());
        panels
    }

    pub fn to_matrix(&self) -> Matrix {
        let mut matrix = Matrix::default((0, 0));
        self.read_into(&mut matrix);
        matrix
    }

    pub fn transposed(&self) -> Self {
        Self::from_columns((self.columns, self.rows), values(self.to_matrix().view()), |value| value)
    }

    /// (rows, columns)
    pub fn dim(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    pub fn get(&self, row: usize, column: usize) -> f32 {
        self.strips[column / WIDTH * self.stride() + row].floats()[column % WIDTH]
    }

    /// Writes these `rows` to `out`, one after another. −0 becomes 0, as in every copy into or out of panels.
    pub fn read_rows<T>(&self, rows: Range<usize>, out: &mut [T], convert: impl Fn(f32) -> T) {
        for (first, panel) in (0..).step_by(WIDTH).zip(self.panels()) {
            for (out, strip) in out.chunks_exact_mut(self.columns).zip(&panel[rows.clone()]) {
                out[first..].iter_mut().zip(strip.floats()).for_each(|(to, from)| *to = convert(from + 0.0));
            }
        }
    }

    /// Likewise, these `columns`.
    pub fn read_columns<T>(&self, columns: Range<usize>, out: &mut [T], convert: impl Fn(f32) -> T) {
        for (strips, column, place) in self.column_pieces(columns) {
            let pairs = out[place].iter_mut().zip(&self.strips[strips]);
            pairs.for_each(|(value, strip)| *value = convert(strip.floats()[column] + 0.0));
        }
    }

    /// From `values` that lie one column after another.
    pub fn from_columns<T: Copy>(shape: (usize, usize), values: &[T], convert: impl Fn(T) -> f32) -> Self {
        let mut panels = Self::zeros(shape);
        let (pieces, all) = (panels.column_pieces(0..shape.1), panels.strips_mut());
        for (strips, column, place) in pieces {
            let pairs = all[strips].iter_mut().zip(&values[place]);
            pairs.for_each(|(strip, &value)| strip.floats_mut()[column] = convert(value) + 0.0);
        }
        panels
    }

    /// Cuts `columns` into pieces: some strips, a column of theirs, and its place among the columns laid end to end.
    /// The same strips come for each of their columns in turn, while they are in the nearest cache.
    fn column_pieces(
        &self,
        columns: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, usize, Range<usize>)> + use<> {
        let (rows, stride, Range { start, end }) = (self.rows, self.stride(), columns);
        (start / WIDTH..end.div_ceil(WIDTH)).flat_map(move |panel| {
            (0..rows).step_by(CACHED_STRIPS).flat_map(move |row| {
                let from = move |first: usize| first + row..first + rows.min(row + CACHED_STRIPS);
                (start.max(panel * WIDTH)..end.min((panel + 1) * WIDTH))
                    .map(move |column| (from(panel * stride), column % WIDTH, from((column - start) * rows)))
            })
        })
    }

    /// `==`, but immediate for clones.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.strips, &other.strips) || self == other
    }

    pub fn set(&mut self, row: usize, column: usize, value: f32) {
        let strip = column / WIDTH * self.stride() + row;
        self.strips_mut()[strip].floats_mut()[column % WIDTH] = value;
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(self.strips_mut());
    }

    /// Whether every value lies within ±`bound`. NaN does not.
    pub fn is_within(&self, bound: f32) -> bool {
        let within = |vector: &Lanes| vector.abs().simd_le(Lanes::splat(bound));
        self.strips
            .iter()
            .flat_map(|strip| &strip.0)
            .fold(within(&Lanes::ZERO), |all, v| all & within(v))
            .all()
    }

    pub fn root_mean_square(&self) -> f64 {
        let squares = |strip: &Strip| strip.0.iter().fold(Lanes::ZERO, |sum, &v| v * v + sum).reduce_add();
        let total: f64 = self.strips.iter().map(|strip| f64::from(squares(strip))).sum();
        (total / (self.rows * self.columns) as f64).sqrt()
    }

    /// Adds this one-row matrix to each row of `matrix`.
    pub fn add_to_rows(&self, matrix: &mut Matrix) {
        share_rows(matrix, Cost::Copy, |_, row| self.add_to_row(1.0, row));
    }

    /// Adds `factor` times this one-row matrix to `row`.
    pub fn add_to_row(&self, factor: f32, row: &mut [f32]) {
        for (part, panel) in row.chunks_mut(WIDTH).zip(self.panels()) {
            part.iter_mut().zip(panel[0].floats()).for_each(|(value, own)| *value += factor * own);
        }
    }

    /// Sets `squares` to one row: the sum of the squares in each column.
    pub fn column_squares(&self, squares: &mut Matrix) {
        reshape(squares, (1, self.columns));
        share_chunks([values_mut(squares)], WIDTH, self.pass_work(), |index, [part]| {
            let mut sums = Strip::zeroed();
            for strip in &self.panel(index)[..self.rows] {
                sums.0.iter_mut().zip(strip.0).for_each(|(sum, v)| *sum = madd(v, v, *sum));
            }
            part.copy_from_slice(&sums.floats()[..part.len()]);
        });
    }

    /// Adds each column of `other`, times its own entry of `factors`.
    pub fn add_scaled_columns(&mut self, other: &Self, factors: &[f32]) {
        assert_eq!((self.dim(), self.columns), (other.dim(), factors.len()));
        share_chunks([self.strips_mut()], other.stride(), 2.0 * other.pass_work(), |index, [panel]| {
            let mut scales = Strip::zeroed();
            scales.floats_mut().iter_mut().zip(&factors[index * WIDTH..]).for_each(|(to, from)| *to = *from);
            for (sum, strip) in panel.iter_mut().zip(other.panel(index)) {
                (0..VECTORS).for_each(|v| sum.0[v] = madd(scales.0[v], strip.0[v], sum.0[v]));
            }
        });
    }

    fn pass_work(&self) -> f32 {
        MEMORY_COST * (WIDTH * self.strips.len()) as f32
    }

    /// Becomes the one-row matrix of the column sums of `rows`.
    pub fn set_to_column_sums(&mut self, rows: Rows) {
        self.reshape((1, rows.ncols()));
        self.clear();
        self.share_columns(rows, |panel, parts| {
            let mut sums = [Lanes::ZERO; VECTORS];
            parts.each(|_, part| {
                sums.iter_mut()
                    .zip(part.as_chunks().0)
                    .for_each(|(sum, four)| *sum += Lanes::from_array(*four));
            });
            panel[0] = Strip(sums);
        });
    }

    /// Strips from one panel to the next. Rows are padded to whole tiles of four, and one more makes the
    /// count odd, so that the same row of different panels falls in different cache sets.
    pub(super) fn stride(&self) -> usize {
        self.rows.next_multiple_of(LANES) + 1
    }

    pub(super) fn strips(&self) -> &[Strip] {
        &self.strips
    }

    pub(super) fn strips_mut(&mut self) -> &mut [Strip] {
        Arc::make_mut(&mut self.strips).as_mut_slice()
    }

    pub(super) fn panel(&self, index: usize) -> &[Strip] {
        &self.strips[index * self.stride()..][..self.stride()]
    }

    pub(super) fn panels(&self) -> std::slice::ChunksExact<'_, Strip> {
        self.strips.chunks_exact(self.stride())
    }

    /// Takes a new shape. Old values stay in place, so the caller writes every row that it will read.
    pub(super) fn reshape(&mut self, (rows, columns): (usize, usize)) {
        (self.rows, self.columns) = (rows, columns);
        let length = columns.div_ceil(WIDTH) * self.stride();
        let strips = Arc::make_mut(&mut self.strips);
        if strips.len() < length {
            strips.reserve_exact(length - strips.len());
        }
        strips.resize(length, Strip::zeroed());
    }

    /// Overwrites rows from `first` on, column padding included.
    pub(super) fn write_rows(&mut self, first: usize, rows: Rows) {
        self.share_columns(rows, |panel, parts| {
            let strips = &mut panel[first..][..rows.nrows()];
            parts.each(|row, part| copy_strip(part, strips[row].floats_mut()));
        });
    }

    /// Calls `task` with each panel, and the same columns of `rows`.
    fn share_columns(&mut self, rows: Rows, task: impl Fn(&mut [Strip], Columns) + Sync) {
        assert_eq!(rows.ncols(), self.columns);
        let (stride, work) = (self.stride(), Cost::Copy.of(rows.len()));
        let (all, width) = (values(rows), self.columns);
        share_chunks([self.strips_mut()], stride, work, |index, [panel]| {
            task(panel, Columns { all, width, first: index * WIDTH });
        });
    }

    pub(super) fn read_into(&self, matrix: &mut Matrix) {
        reshape(matrix, self.dim());
        share_rows(matrix, Cost::Copy, |index, row| {
            let (whole, rest) = row.as_chunks_mut::<WIDTH>();
            let mut sources = self.strips[index..].iter().step_by(self.stride());
            whole.iter_mut().zip(&mut sources).for_each(|(part, strip)| copy_strip(strip.floats(), part));
            if let Some(last) = sources.next() {
                rest.copy_from_slice(&last.floats()[..rest.len()]);
            }
        });
    }
}

/// One panel's columns of a row-major matrix.
struct Columns<'a> {
    all: &'a [f32],
    width: usize,
    first: usize,
}

impl Columns<'_> {
    /// Calls `visit` with the index and the values of each row, padded with zeros.
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize, &[f32; WIDTH])) {
        let rows = self.all.chunks_exact(self.width).map(|row| &row[self.first..]).enumerate();
        let mut padded = [0.0; WIDTH];
        for (index, row) in rows {
            match row.first_chunk::<WIDTH>() {
                Some(whole) => visit(index, whole),
                None => {
                    padded[..row.len()].copy_from_slice(row);
                    visit(index, &padded);
                }
            }
        }
    }
}

/// Adding zero keeps this a few vector moves. A plain assignment becomes `memory.copy`, a call out of wasm.
#[inline(always)]
fn copy_strip(from: &[f32; WIDTH], to: &mut [f32; WIDTH]) {
    for (from, to) in from.as_chunks::<LANES>().0.iter().zip(to.as_chunks_mut::<LANES>().0) {
        *to = (Lanes::from_array(*from) + Lanes::ZERO).to_array();
    }
}
