//! The ground along one line, probed once and then read as often as a foot needs.

use glam::Vec3;

use super::{Hit, Ray};
use crate::math::horizontal;

/// The most rays that one strip takes.
pub(crate) const MOST_SAMPLES: usize = 80;
/// The distance between samples, unless the strip is too long for it. In metres for the reference leg.
const SPACING: f32 = 0.02;
/// Far ground may be this much higher or lower for each metre away.
const STEEPEST: f32 = 0.65;
/// Ground that is further than this under the body is past a ledge, and no foot reaches for it.
const LEDGE: f32 = 0.38;
/// Between samples that lie in one plane, at most this many are taken to lie in it too.
const MOST_SKIPPED: usize = 6;
/// A jump in height that the slopes on either side do not explain is a riser from this size.
const LEAST_RISER: f32 = 0.015;

/// A sudden change of height.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Riser {
    /// How far along the strip it is.
    pub along: f32,
    /// Negative for a drop.
    pub rise: f32,
}

/// Where a ray missed, the ground is the character's own plane, wherever that is when it is read.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    start: Vec3,
    /// The level unit vector that it runs along.
    pub way: Vec3,
    pub spacing: f32,
    len: usize,
    hits: [Option<Hit>; MOST_SAMPLES],
    /// A bit for each sample whose ray has been answered. The others lie in the plane of a neighbour.
    known: u128,
    /// Likewise for those that this frame asks for.
    asked: u128,
    /// The height that a surface may be under the plane, right by the body.
    reach_down: f32,
    risers: [Riser; MOST_SAMPLES / 4],
    riser_count: usize,
    least_riser: f32,
    /// The height of the character's plane.
    pub plane: f32,
}

impl Default for Strip {
    fn default() -> Self {
        Self {
            start: Vec3::ZERO,
            way: Vec3::Z,
            spacing: SPACING,
            len: 0,
            hits: [None; _],
            known: 0,
            asked: 0,
            reach_down: 0.0,
            risers: [Riser::default(); _],
            riser_count: 0,
            least_riser: LEAST_RISER,
            plane: 0.0,
        }
    }
}

impl Strip {
    /// Moves it to run `length` metres from `start`. It needs [`Self::take`] before it is read.
    pub fn lay(&mut self, start: Vec3, way: Vec3, length: f32, scale: f32) {
        let spacing = (length / (MOST_SAMPLES - 1) as f32).max(SPACING * scale);
        // Where risers were is the best guess of where they are.
        for riser in 0..self.riser_count {
            self.risers[riser].along = (self.place(self.risers[riser].along) - start).dot(way);
        }
        (self.start, self.way, self.spacing, self.known, self.reach_down) =
            (horizontal(start), way, spacing, 0, LEDGE * scale);
        self.len = ((length / spacing) as usize + 2).min(MOST_SAMPLES);
        self.least_riser = (LEAST_RISER * scale).max(0.5 * spacing);
    }

    pub fn forget(&mut self) {
        self.len = 0;
    }

    /// The ray for one sample. It looks `range` metres above and below the plane, and further away from `body`.
    /// Only along the `way` that the body goes does it look down past a ledge.
    pub fn ray(&self, sample: usize, (body, way): (Vec3, Vec3), range: f32) -> Ray {
        let place = self.place(sample as f32 * self.spacing);
        let reach = (STEEPEST * place.distance(horizontal(body)) + 0.5 * range).clamp(range, 2.0 * range);
        let below = self.reach_down + STEEPEST * (place - body).dot(way).abs();
        Ray { from: place.with_y(self.plane + reach), length: reach + reach.min(below) }
    }

    pub fn is_new(&self) -> bool {
        self.known == 0
    }

    /// Chooses at most `most` samples to ask for, which must be two or more, and says how many. A new strip is covered
    /// evenly, and later frames close in on its risers. Once those are found, it only checks the ground under `foot`.
    pub fn choose_rays(&mut self, foot: Vec3, most: usize) -> usize {
        let last = self.len - 1;
        self.asked = 0;
        if self.is_new() {
            let count = if most > last { self.len } else { most.min(last.div_ceil(MOST_SKIPPED) + 1) };
            (0..count).for_each(|index| self.asked |= 1 << (index * last / (count - 1)));
            let under = self.nearest_sample(foot);
            let befores = || {
                self.risers()
                    .iter()
                    .map(|riser| (riser.along / self.spacing) as usize)
                    .filter(|&it| it < last)
            };
            let mut asked = self.asked;
            while (asked.count_ones() as usize) < most {
                let sides =
                    befores().flat_map(|before| [before, before + 1]).filter(|side| asked >> side & 1 == 0);
                let Some(side) = sides.min_by_key(|side| side.abs_diff(under)) else { break };
                asked |= 1 << side;
            }
            // What is left halves the gaps ahead, where a riser that is new would be guessed worst.
            while (asked.count_ones() as usize) < most {
                let gaps = samples_of(asked)
                    .zip(samples_of(asked).skip(1))
                    .filter(|(from, to)| to - from > 1 && *to > under);
                let Some((from, to)) = gaps.max_by_key(|(from, to)| to - from) else { break };
                asked |= 1 << from.midpoint(to);
            }
            self.asked = asked;
        } else {
            let under = self.nearest_sample(foot);
            for _ in 0..most {
                // The nearest to the foot are needed soonest.
                let next = self
                    .gaps()
                    .filter_map(|gap| self.doubtful(gap))
                    .min_by_key(|sample| sample.abs_diff(under));
                let Some(next) = next else { break };
                self.asked |= 1 << next;
            }
            if self.asked == 0 {
                self.asked = 1 << under;
            }
        }
        self.asked.count_ones() as usize
    }

    pub fn asked(&self) -> impl Iterator<Item = usize> + use<> {
        samples_of(self.asked)
    }

    /// Each two known samples with others between them.
    fn gaps(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        samples_of(self.known)
            .zip(samples_of(self.known).skip(1))
            .filter(|(from, to)| to - from > 1)
            .map(Into::into)
    }

    /// The last sample of a gap that is taken to lie in the plane of its start.
    fn split(&self, [from, to]: [usize; 2]) -> usize {
        let befores = self.risers().iter().map(|riser| (riser.along / self.spacing) as usize);
        // A riser that was found on another strip may be a sample off on this one.
        let near = befores.filter(|before| (from.saturating_sub(1)..=to).contains(before)).min();
        near.map_or(from.midpoint(to), |before| before.clamp(from, to - 1))
    }

    /// A sample of a gap that is worth a ray, and has none yet.
    fn doubtful(&self, [from, to]: [usize; 2]) -> Option<usize> {
        let misses = |a: usize, b: usize| {
            (self.extended(a, self.place(b as f32 * self.spacing)).height
                - self.extended(b, self.place(b as f32 * self.spacing)).height)
                .abs()
        };
        let is_even = misses(from, to).max(misses(to, from)) < 0.25 * self.least_riser;
        let (middle, split) = (from.midpoint(to), self.split([from, to]));
        let wanted: &[usize] = match is_even {
            true if to - from <= MOST_SKIPPED + 1 => &[],
            true => &[middle],
            false => &[split, split + 1, middle],
        };
        wanted.iter().copied().find(|sample| (self.known | self.asked) >> sample & 1 == 0)
    }

    /// Takes the answers to the rays that it asked for. Says whether the ground is where it was.
    pub fn take(&mut self, hits: &[Option<Hit>]) -> bool {
        let (mut is_same, mut is_news) = (true, false);
        for (sample, &hit) in self.asked().zip(hits) {
            let agrees = match (self.hits[sample], hit) {
                (Some(old), Some(new)) => (old.height - new.height).abs() < 0.1 * self.least_riser,
                (old, new) => old.is_none() == new.is_none(),
            };
            if self.known >> sample & 1 == 1 {
                is_same &= agrees;
            } else {
                (is_news, self.hits[sample]) = (is_news || !agrees || self.asked.count_ones() > 1, hit);
            }
        }
        self.known |= self.asked;
        if is_news {
            self.fill();
        }
        is_same
    }

    /// Guesses the samples that are not known, and finds the risers.
    fn fill(&mut self) {
        for [from, to] in self.gaps() {
            let split = self.split([from, to]);
            for sample in from + 1..to {
                let side = if sample <= split { from } else { to };
                self.hits[sample] =
                    self.hits[side].map(|_| self.extended(side, self.place(sample as f32 * self.spacing)));
            }
        }

        self.riser_count = 0;
        for sample in 0..self.len - 1 {
            let along = (sample as f32 + 0.5) * self.spacing;
            let [before, after] = [sample, sample + 1].map(|it| self.extended(it, self.place(along)).height);
            if (after - before).abs() > self.least_riser && self.riser_count < self.risers.len() {
                self.risers[self.riser_count] = Riser { along, rise: after - before };
                self.riser_count += 1;
            }
        }
    }

    pub fn translate(&mut self, by: Vec3) {
        self.start += horizontal(by);
        self.hits.iter_mut().flatten().for_each(|hit| hit.height += by.y);
    }

    pub fn risers(&self) -> &[Riser] {
        &self.risers[..self.riser_count]
    }

    #[inline]
    pub fn along(&self, point: Vec3) -> f32 {
        (point - self.start).dot(self.way)
    }

    #[inline]
    pub fn place(&self, along: f32) -> Vec3 {
        self.start + self.way * along
    }

    pub fn nearest_sample(&self, point: Vec3) -> usize {
        ((self.along(point) / self.spacing + 0.5) as usize).min(self.len - 1)
    }

    pub fn has_ground_at(&self, point: Vec3) -> bool {
        self.hits[self.nearest_sample(point)].is_some()
    }

    /// Whether `point` is at least `inside` from both of its ends, and at most `beside` from its line.
    pub fn covers(&self, point: Vec3, inside: f32, beside: f32) -> bool {
        let along = self.along(point);
        (inside..=(self.len as f32 - 1.0) * self.spacing - inside).contains(&along)
            && horizontal(point).distance_squared(self.place(along)) <= beside * beside
    }

    /// The plane that one sample lies in, at `point`.
    #[inline]
    fn extended(&self, sample: usize, point: Vec3) -> Hit {
        self.hits[sample].map_or(Hit { height: self.plane, normal: Vec3::Y }, |hit| {
            let away = horizontal(point) - self.place(sample as f32 * self.spacing);
            Hit { height: hit.height - hit.normal.dot(away) / hit.normal.y.max(0.5), ..hit }
        })
    }

    /// The ground under `point`. Where a riser may be on either side of it, that is the higher ground.
    #[inline]
    pub fn under(&self, point: Vec3) -> Hit {
        let position = self.along(point) / self.spacing;
        let sample = (position as usize).min(self.len - 2);
        let (before, after) = (self.extended(sample, point), self.extended(sample + 1, point));
        if (after.height - before.height).abs() > self.least_riser {
            return if after.height > before.height { after } else { before };
        }
        let share = (position - sample as f32).clamp(0.0, 1.0);
        Hit {
            height: before.height + (after.height - before.height) * share,
            normal: before.normal.lerp(after.normal, share),
        }
    }

    /// The furthest that the ground stands above the straight line from `a` to `b`.
    pub fn depth_of(&self, a: Vec3, b: Vec3) -> f32 {
        let depth = |point: Vec3| self.under(point).height - point.y;
        let (from, to) = (self.along(a), self.along(b));
        let at_edges = self.risers().iter().filter_map(|riser| {
            let share = (riser.along - 0.49 * self.spacing.copysign(riser.rise) - from) / (to - from);
            (0.0..1.0).contains(&share).then(|| depth(a.lerp(b, share)))
        });
        at_edges.fold(depth(a).max(depth(b)), f32::max)
    }
}

/// The samples that have their bit set in `bits`.
fn samples_of(bits: u128) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
