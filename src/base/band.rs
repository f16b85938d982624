//! A symmetric positive-definite banded system, solved by LDLᵀ in time linear in its size.

use std::iter::zip;
use std::ops::Range;

/// The half-width for two legs on a clip that does not loop.
const BIPED_WIDTH: usize = 22;
/// Rows are updated this many at a time, which stay in vector registers.
const CHUNK: usize = 8;

/// The lower half of the band, a column at a time.
///
/// Each column is padded with zeros, and `half_width` empty columns come first, so the inner
/// loops have no edge cases.
#[derive(Clone)]
pub(crate) struct Band {
    half_width: usize,
    stride: usize,
    columns: Vec<f64>,
    pivots: Vec<Pivot>,
}

/// What is kept of an eliminated column, whose entries are then those of L times its pivot.
#[derive(Clone, Copy, Default)]
struct Pivot {
    inverse: f64,
    /// Its part of the right-hand side, over the pivot.
    value: f64,
}

impl Band {
    pub(crate) fn new(size: usize, half_width: usize) -> Self {
        let stride = half_width + CHUNK;
        Self {
            half_width,
            stride,
            columns: vec![0.0; (size + half_width) * stride],
            pivots: vec![Pivot::default(); size + half_width],
        }
    }

    /// Zeroes `columns`, so that they can be filled again.
    #[inline]
    pub(crate) fn clear(&mut self, columns: Range<usize>) {
        let [start, end] =
            [columns.start, columns.end].map(|column| (column + self.half_width) * self.stride);
        self.columns[start..end].fill(0.0);
    }

    /// Adds to the entry at `(a, b)`, and so to its mirror.
    #[inline]
    pub(crate) fn add(&mut self, a: usize, b: usize, value: f64) {
        debug_assert!(a.abs_diff(b) <= self.half_width);
        self.columns[(a.min(b) + self.half_width) * self.stride + a.abs_diff(b)] += value;
    }

    /// The entries of `column`, from the diagonal down.
    #[inline]
    pub(crate) fn column(&mut self, column: usize) -> &mut [f64] {
        &mut self.columns[(column + self.half_width) * self.stride..][..=self.half_width]
    }

    /// Replaces `values`, the right-hand side, by the solution. The matrix is used up.
    pub(crate) fn solve(&mut self, values: &mut [f64]) {
        self.eliminate(0..values.len(), values);
        self.substitute(values);
    }

    /// The first half of [`Self::solve`], for the next few `columns`. Later ones need not be filled yet,
    /// so a long system can be built and eliminated while each part is still in the cache.
    pub(crate) fn eliminate(&mut self, columns: Range<usize>, values: &[f64]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            /// The same arithmetic in wider registers, so the result is the same to the bit.
            #[target_feature(enable = "avx2")]
            fn widely(band: &mut Band, columns: Range<usize>, values: &[f64]) {
                band.eliminate_sized(columns, values);
            }
            // SAFETY: the processor has AVX2.
            return unsafe { widely(self, columns, values) };
        }
        self.eliminate_sized(columns, values);
    }

    #[inline(always)]
    fn eliminate_sized(&mut self, columns: Range<usize>, values: &[f64]) {
        let (width, stride) = (self.half_width, self.stride);
        for index in columns {
            let (done, column) = self.columns[index * stride..].split_at_mut(width * stride);
            let (pivots, mut value) = (&self.pivots[index..][..width], values[index]);
            if width == BIPED_WIDTH {
                // With every size known, the whole column stays in registers.
                let column: &mut [f64; 3 * CHUNK] = column.first_chunk_mut().expect("columns are padded");
                let mut sums = *column;
                subtract(&mut sums[..CHUNK], &mut value, done, pivots, BIPED_WIDTH, 0..CHUNK);
                subtract(&mut sums[..2 * CHUNK], &mut value, done, pivots, BIPED_WIDTH, CHUNK..2 * CHUNK);
                subtract(&mut sums, &mut value, done, pivots, BIPED_WIDTH, 2 * CHUNK..BIPED_WIDTH);
                *column = sums;
            } else {
                for first in (0..width).step_by(CHUNK) {
                    let earlier = first..width.min(first + CHUNK);
                    subtract(&mut column[..first + CHUNK], &mut value, done, pivots, width, earlier);
                }
            }
            let inverse = column[0].recip();
            self.pivots[index + width] = Pivot { inverse, value: value * inverse };
        }
    }

    /// The second half of [`Self::solve`], once every column is eliminated.
    pub(crate) fn substitute(&self, values: &mut [f64]) {
        let (width, size) = (self.half_width, values.len());
        for index in (0..size).rev() {
            let below = &self.columns[(index + width) * self.stride + 1..][..width.min(size - index - 1)];
            let pivot = self.pivots[index + width];
            values[index] = pivot.value - dot(below, &values[index + 1..]) * pivot.inverse;
        }
    }
}

/// Takes the `earlier` ones of the `width` columns that are `done` out of the next column's `rows`,
/// and out of its right-hand `value`. The `n`th of them reaches down only to row `n`.
#[inline(always)]
fn subtract(
    rows: &mut [f64],
    value: &mut f64,
    done: &[f64],
    pivots: &[Pivot],
    width: usize,
    earlier: Range<usize>,
) {
    // Two short sums take less time than one long one.
    let mut sums = [0.0; 2];
    for column in earlier {
        let entries = &done[column * (width + CHUNK) + width - column..][..rows.len()];
        let multiplier = entries[0] * pivots[column].inverse;
        sums = [sums[1], sums[0] + entries[0] * pivots[column].value];
        for row in 0..rows.len() {
            rows[row] -= entries[row] * multiplier;
        }
    }
    *value -= sums[0] + sums[1];
}

/// Summed in four lanes, with the first terms last: their values were only just found.
#[inline]
fn dot(entries: &[f64], values: &[f64]) -> f64 {
    let ((near, far), (near_values, far_values)) =
        (entries.as_rchunks::<4>(), values[..entries.len()].as_rchunks::<4>());
    let sums = zip(far, far_values)
        .rfold([0.0; 4], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    zip(near, near_values).rfold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_random_systems_of_every_width() {
        let mut random = fastrand::Rng::with_seed(1);
        for (size, width) in [(1, 2), (5, 2), (40, 7), (40, 8), (90, 22), (10, 44)] {
            let wanted: Vec<f64> = (0..size).map(|_| random.f64() - 0.5).collect();
            let (mut band, mut values) = (Band::new(size, width), vec![0.0; size]);
            for a in 0..size {
                band.add(a, a, width as f64 + 1.0);
                values[a] += (width as f64 + 1.0) * wanted[a];
                for b in a + 1..size.min(a + width + 1) {
                    let entry = random.f64() - 0.5;
                    band.add(a, b, entry);
                    values[a] += entry * wanted[b];
                    values[b] += entry * wanted[a];
                }
            }
            band.solve(&mut values);
            assert!(
                values.iter().zip(&wanted).all(|(got, want)| (got - want).abs() < 1e-12),
                "{size} x {width}"
            );
        }
    }
}
