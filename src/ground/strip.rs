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
            risers: [Riser::default(); _],
            riser_count: 0,
            least_riser: LEAST_RISER,
            plane: 0.0,
        }
    }
}

impl Strip {
    /// Moves it to run `length` metres from `start`. It needs [`Self::fill`] before it is read.
    pub fn lay(&mut self, start: Vec3, way: Vec3, length: f32, scale: f32) {
        let spacing = (length / (MOST_SAMPLES - 1) as f32).max(SPACING * scale);
        (self.start, self.way, self.spacing) = (horizontal(start), way, spacing);
        self.len = ((length / spacing) as usize + 2).min(MOST_SAMPLES);
        self.least_riser = (LEAST_RISER * scale).max(0.5 * spacing);
    }

    pub fn forget(&mut self) {
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The ray for one sample. It looks `range` metres above and below the plane, and further away from `body`.
    pub fn ray(&self, sample: usize, body: Vec3, range: f32) -> Ray {
        let place = self.place(sample as f32 * self.spacing);
        let reach = (STEEPEST * place.distance(horizontal(body)) + 0.5 * range).clamp(range, 2.0 * range);
        Ray { from: place.with_y(self.plane + reach), length: 2.0 * reach }
    }

    /// Takes the answer to each of its rays.
    pub fn fill(&mut self, hits: &[Option<Hit>]) {
        self.hits[..self.len].copy_from_slice(hits);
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

    /// Whether a new answer to the ray of `sample` is the old one, so that the ground has not moved.
    pub fn agrees(&self, sample: usize, hit: Option<Hit>) -> bool {
        match (self.hits[sample], hit) {
            (Some(old), Some(new)) => (old.height - new.height).abs() < 0.1 * self.least_riser,
            (old, new) => old.is_none() == new.is_none(),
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
