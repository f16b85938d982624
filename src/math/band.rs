//! A narrow symmetric positive-definite banded system, solved by LDLᵀ in time linear in its size.

/// The lower half of the band, a column at a time.
#[derive(Clone)]
pub(crate) struct Band {
    half_width: usize,
    columns: Vec<f64>,
}

impl Band {
    pub(crate) fn new(size: usize, half_width: usize) -> Self {
        Self { half_width, columns: vec![0.0; size * (half_width + 1)] }
    }

    /// Adds to the entry at `(a, b)`, and so to its mirror.
    #[inline]
    pub(crate) fn add(&mut self, a: usize, b: usize, value: f64) {
        debug_assert!(a.abs_diff(b) <= self.half_width);
        self.columns[a.min(b) * (self.half_width + 1) + a.abs_diff(b)] += value;
    }

    /// Replaces `values`, the right-hand side, by the solution. The matrix is used up.
    pub(crate) fn solve(&mut self, values: &mut [f64]) {
        // One curve and two are the usual cases. With the width known, their work stays in registers.
        match self.half_width {
            2 => self.solve_with(values, &mut [0.0; 9], &mut [0.0; 3], &mut [0.0; 3]),
            4 => self.solve_with(values, &mut [0.0; 25], &mut [0.0; 5], &mut [0.0; 5]),
            width => {
                let [mut near, mut left] = [vec![0.0; width + 1], vec![0.0; width + 1]];
                self.solve_with(values, &mut vec![0.0; (width + 1).pow(2)], &mut near, &mut left);
            }
        }
    }

    /// The rest is zeroed scratch: what is `taken` from the next few columns, a value for each of those `near`
    /// columns, and what is `left` of the present one.
    #[inline(always)]
    fn solve_with(&mut self, values: &mut [f64], taken: &mut [f64], near: &mut [f64], left: &mut [f64]) {
        let stride = near.len();
        for (column, value) in self.columns.chunks_exact_mut(stride).zip(&mut *values) {
            (0..stride).for_each(|row| left[row] = column[row] - taken[row]);
            let (inverse, own) = (left[0].recip(), *value - near[0]);
            *value = own * inverse;
            // Each later column loses this one's share, and moves up a place.
            for later in 1..stride {
                column[later] = left[later] * inverse;
                near[later - 1] = near[later] + column[later] * own;
                for row in 0..stride - later {
                    taken[(later - 1) * stride + row] =
                        taken[later * stride + row] + left[later + row] * column[later];
                }
            }
        }
        near.fill(0.0);
        for (column, value) in self.columns.chunks_exact(stride).zip(values).rev() {
            for row in (1..stride).rev() {
                near[row] = near[row - 1];
                *value -= column[row] * near[row];
            }
            near[0] = *value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_random_systems_of_every_width() {
        let mut random = fastrand::Rng::with_seed(1);
        for (size, width) in [(1, 2), (5, 2), (40, 4), (40, 8), (90, 22), (10, 44)] {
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
