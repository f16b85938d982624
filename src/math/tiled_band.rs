//! A wide symmetric positive-definite banded system, held as tiles of 4 × 4 and solved by LDLᵀ.
//!
//! Unknowns come in groups of four. A tile's column fills one vector register, so every load is aligned,
//! and no value is read back in other pieces than it was stored in.

#![expect(
    clippy::needless_range_loop,
    reason = "counted loops unroll into registers, where zipped ones do not"
)]

use glam::DVec4;

use super::wide::Lanes;

/// The depth for two legs, on a clip that does not loop.
const BIPED_DEPTH: usize = 7;

/// How one group of unknowns ties to another, as four columns.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Tile(pub [DVec4; 4]);

impl Tile {
    #[inline(always)]
    pub fn diagonal<L: Lanes>(values: &DVec4) -> Self {
        let mut tile = Self(DVec4::AXES);
        for column in 0..4 {
            tile.0[column] = L::load(&tile.0[column]).times(L::load(values)).values();
        }
        tile
    }

    /// Adds `factor` times `rows` to one column, and that column of `diagonal`.
    #[inline(always)]
    pub fn add_to_column<L: Lanes>(&mut self, column: usize, rows: L, factor: f64, diagonal: L) {
        let sum = L::load(&self.0[column]).less_product(rows, L::splat(-factor));
        self.0[column] = sum.less_product(diagonal, L::load(&-DVec4::AXES[column])).values();
    }

    #[inline(always)]
    fn load<L: Lanes>(&self) -> [L; 4] {
        [L::load(&self.0[0]), L::load(&self.0[1]), L::load(&self.0[2]), L::load(&self.0[3])]
    }

    #[inline(always)]
    fn of<L: Lanes>([x, y, z, w]: [L; 4]) -> Self {
        Self([x.values(), y.values(), z.values(), w.values()])
    }
}

/// Takes from each of `tiles` its one of `lefts` times the transpose of `right`.
#[inline(always)]
fn subtract_product<L: Lanes, const N: usize>(tiles: [&mut [L; 4]; N], lefts: [&Tile; N], right: &Tile) {
    for inner in 0..4 {
        for column in 0..4 {
            let factor = L::splat(right.0[inner][column]);
            for tile in 0..N {
                tiles[tile][column] =
                    tiles[tile][column].less_product(L::load(&lefts[tile].0[inner]), factor);
            }
        }
    }
}

/// What is kept of an eliminated group, whose tiles are then those of L times its pivots.
#[derive(Clone, Copy, Default)]
struct Pivots {
    inverses: DVec4,
    /// Its part of the right-hand side, over the pivots.
    values: DVec4,
    /// The entries of L inside the group: yx, zx, wx, zy, wy and wz.
    within: [f64; 6],
}

/// The lower half of the band. Of a tile on the diagonal, only the lower half counts.
pub(crate) struct TiledBand {
    /// How many tiles each group has, from the diagonal down.
    depth: usize,
    tiles: Vec<Tile>,
    pivots: Vec<Pivots>,
    /// Scratch: L's tiles in the row of the group that is being eliminated, furthest first.
    row: Vec<Tile>,
}

impl TiledBand {
    /// An empty system with room for `groups`, none of which is tied to one more than `reach` away.
    pub fn new(groups: usize, reach: usize) -> Self {
        let depth = reach.max(1) + 1;
        Self {
            depth,
            tiles: Vec::with_capacity(groups * depth),
            pivots: Vec::with_capacity(groups),
            row: vec![Tile::default(); depth],
        }
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.pivots.clear();
    }

    /// Adds a group whose entries are all zero.
    #[inline(always)]
    pub fn push_group(&mut self) {
        self.tiles.resize(self.tiles.len() + self.depth, Tile::default());
    }

    /// The tile whose rows are those of the group `below` groups after `group`.
    #[inline(always)]
    pub fn tile(&mut self, group: usize, below: usize) -> &mut Tile {
        &mut self.tiles[group * self.depth + below]
    }

    /// Adds to the entry between two unknowns, which are counted four to a group.
    pub fn add(&mut self, a: usize, b: usize, value: f64) {
        let (column, row) = (a.min(b), a.max(b));
        self.tile(column / 4, row / 4 - column / 4).0[column % 4][row % 4] += value;
    }

    /// Eliminates the groups that have been added since the last call, while they are still in the cache.
    #[inline(always)]
    pub fn eliminate<L: Lanes>(&mut self, right_side: &[DVec4]) {
        while self.pivots.len() * self.depth < self.tiles.len() {
            let group = self.pivots.len();
            // With its sizes known, the usual case has no loops left.
            if self.depth == BIPED_DEPTH && group >= BIPED_DEPTH {
                self.eliminate_next::<L>(BIPED_DEPTH, BIPED_DEPTH - 1, &right_side[group]);
            } else {
                self.eliminate_next::<L>(self.depth, group.min(self.depth - 1), &right_side[group]);
            }
        }
    }

    /// Eliminates one group, which is tied to the `earlier` ones just before it.
    #[inline(always)]
    fn eliminate_next<L: Lanes>(&mut self, depth: usize, earlier: usize, right_side: &DVec4) {
        let first = self.pivots.len() - earlier;
        let (done, own) = self.tiles[first * depth..][..(earlier + 1) * depth].split_at_mut(earlier * depth);
        let (row, mut value) = (&mut self.row[..earlier], L::load(right_side));
        // The tile of the `index`th of those groups in this group's row. Those for later rows follow it.
        let beside = |index: usize| index * depth + earlier - index;
        for (index, pivots) in self.pivots[first..][..earlier].iter().enumerate() {
            let tile = done[beside(index)].load::<L>();
            for column in 0..4 {
                row[index].0[column] = tile[column].times(L::splat(pivots.inverses[column])).values();
                value = value.less_product(tile[column], L::splat(pivots.values[column]));
            }
        }
        let mut pivots = Pivots::default();
        // Two tiles at a time share their loads. The upper is reached by one more of the earlier groups.
        for below in (0..depth - 1).step_by(2) {
            let (mut upper, mut lower) = (own[below].load::<L>(), own[below + 1].load::<L>());
            let shared = (earlier + below + 2).saturating_sub(depth);
            if let Some(index) = shared.checked_sub(1) {
                subtract_product([&mut upper], [&done[beside(index) + below]], &row[index]);
            }
            for (index, scaled) in row.iter().enumerate().skip(shared) {
                let pair = &done[beside(index) + below..][..2];
                subtract_product([&mut upper, &mut lower], [&pair[0], &pair[1]], scaled);
            }
            (own[below], own[below + 1]) = (Tile::of(upper), Tile::of(lower));
            // Its divisions are slow, and can go on beside the other tiles' work.
            if below == 0 {
                pivots = Pivots::of(&own[0], value.values());
            }
        }
        for tile in &mut own[1..] {
            *tile = pivots.reduced(tile.load::<L>());
        }
        self.pivots.push(pivots);
    }

    /// Writes the solution, once every group is eliminated.
    #[inline(always)]
    pub fn substitute<L: Lanes>(&self, solution: &mut [DVec4]) {
        let groups = self.tiles.chunks_exact(self.depth).zip(&self.pivots).enumerate();
        for (group, (tiles, pivots)) in groups.rev() {
            let mut sums = [L::splat(0.0); 4];
            // The nearest group comes last, since its values were only just found.
            for (tile, later) in tiles[1..].iter().zip(&solution[group + 1..]).rev() {
                let (tile, later) = (tile.load::<L>(), L::load(later));
                for column in 0..4 {
                    sums[column] = sums[column].less_product(tile[column], later);
                }
            }
            let total = |DVec4 { x, y, z, w }| (x + z) + (y + w);
            let [x, y, z, w] = Tile::of(sums).0;
            let left = pivots.values + DVec4::new(total(x), total(y), total(z), total(w)) * pivots.inverses;
            let [yx, zx, wx, zy, wy, wz] = pivots.within;
            let z = left.z - wz * left.w;
            let y = left.y - wy * left.w - zy * z;
            solution[group] = DVec4::new(left.x - wx * left.w - zx * z - yx * y, y, z, left.w);
        }
    }
}

impl Pivots {
    /// Factors a tile of the diagonal, with its part of the right-hand side.
    #[inline(always)]
    fn of(&Tile([x, y, z, w]): &Tile, value: DVec4) -> Self {
        let by_x = x.x.recip();
        let (yx, zx, wx) = (x.y * by_x, x.z * by_x, x.w * by_x);
        let y = y - x * yx;
        let by_y = y.y.recip();
        let (zy, wy) = (y.z * by_y, y.w * by_y);
        let z = z - x * zx - y * zy;
        let by_z = z.z.recip();
        let wz = z.w * by_z;
        let inverses = DVec4::new(by_x, by_y, by_z, (w.w - x.w * wx - y.w * wy - z.w * wz).recip());

        let value_y = value.y - yx * value.x;
        let value_z = value.z - zx * value.x - zy * value_y;
        let value_w = value.w - wx * value.x - wy * value_y - wz * value_z;
        let values = DVec4::new(value.x, value_y, value_z, value_w) * inverses;
        Self { inverses, values, within: [yx, zx, wx, zy, wy, wz] }
    }

    /// A tile under the diagonal, with each of its columns taken out of the later ones.
    #[inline(always)]
    fn reduced<L: Lanes>(&self, [x, y, z, w]: [L; 4]) -> Tile {
        let [yx, zx, wx, zy, wy, wz] = self.within;
        let y = y.less_product(x, L::splat(yx));
        let z = z.less_product(x, L::splat(zx)).less_product(y, L::splat(zy));
        let w = w.less_product(x, L::splat(wx)).less_product(y, L::splat(wy)).less_product(z, L::splat(wz));
        Tile::of([x, y, z, w])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::wide::LaneWork;

    struct RandomSystems;

    impl LaneWork for RandomSystems {
        #[inline(always)]
        fn run_with<L: Lanes>(self) {
            let mut random = fastrand::Rng::with_seed(1);
            for (groups, reach) in [(1, 2), (5, 0), (5, 1), (30, 6), (40, 12), (4, 20)] {
                let (size, weight) = (4 * groups, 4.0 * (reach + 1) as f64);
                let wanted: Vec<f64> = (0..size).map(|_| random.f64() - 0.5).collect();
                let (mut band, mut values) = (TiledBand::new(groups, reach), vec![DVec4::ZERO; groups]);
                for group in 0..groups {
                    band.push_group();
                    for a in 4 * group..4 * group + 4 {
                        band.add(a, a, weight);
                        values[a / 4][a % 4] += weight * wanted[a];
                        for b in a + 1..size.min(4 * (group + reach + 1)) {
                            let entry = random.f64() - 0.5;
                            band.add(a, b, entry);
                            values[a / 4][a % 4] += entry * wanted[b];
                            values[b / 4][b % 4] += entry * wanted[a];
                        }
                    }
                    band.eliminate::<L>(&values);
                }
                band.substitute::<L>(&mut values);
                let found = values.iter().flat_map(DVec4::to_array);
                assert!(
                    found.zip(&wanted).all(|(got, want)| (got - want).abs() < 1e-12),
                    "{groups} x {reach}"
                );
            }
        }
    }

    #[test]
    fn solves_random_systems_of_every_reach_in_plain_and_in_wide_registers() {
        RandomSystems.run_with::<DVec4>();
        RandomSystems.run();
    }
}
