use crate::math::even_midmean;
use crate::rig::LegPose;
use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use crate::math::{median, percentile};
use crate::rig::{Character, LegTracks, Sole};

/// Footprints this near the floor say where it is, in metres for the reference leg.
const NEAR_FLOOR: f32 = 0.06;
/// The tip of a planted foot may droop this far under its ball, and still not be what it stands on.
const TOE_DROOP: f32 = 0.015;
/// A floor slopes only if its footprints rise by more than this,
const LEAST_SLOPE_RISE: f32 = 0.06;
/// by more than this for each metre,
const LEAST_SLOPE: f32 = 0.02;
/// and typically lie nearer to its plane than this share of that rise.
const SLOPE_SCATTER: f32 = 0.08;

/// The plane that a clip's soles stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Floor {
    /// Its world height at `centre`, in metres.
    pub height: f32,
    /// Its rise for each metre along world X and Z.
    pub slope: Vec2,
    /// The middle of the footprints, along world X and Z.
    pub centre: Vec2,
}

impl Floor {
    /// A level floor.
    pub fn level(height: f32) -> Self {
        Self { height, ..Self::default() }
    }

    /// The floor's height under `point`.
    #[inline]
    pub fn height_at(&self, point: Vec3) -> f32 {
        self.height + self.slope.dot(point.xz() - self.centre)
    }

    /// The plane through the `planted` balls, leaving out those on steps or rungs above it.
    pub(super) fn fit(character: &Character, tracks: &LegTracks, planted: &[Vec<bool>]) -> Self {
        if let Some(height) = character.chosen_floor {
            return Self::level(height);
        }
        let (soles, scale, timeline) = (Sole::all(character), character.scale(), tracks.timeline());
        let mut prints = Vec::new();
        for ((track, flags), sole) in tracks.legs.iter().zip(planted).zip(&soles) {
            for (start, len) in timeline.runs(flags) {
                let poses = &track[start..(start + len).min(track.len())];
                let height = median(poses.iter().map(|pose| sole.ball(pose).y.min(sole.tip(pose).y)));
                prints.extend(height.map(|height| poses[poses.len() / 2].toe.with_y(height)));
            }
        }
        // Where the feet that are down clearly differ, it is the lowest that shows the floor.
        let mut balls: Vec<Vec3> = Vec::with_capacity(timeline.len * soles.len());
        for frame in 0..timeline.len {
            let first = balls.len();
            for ((track, flags), sole) in tracks.legs.iter().zip(planted).zip(&soles) {
                if flags[frame] {
                    balls.push(under_toes(sole, &track[frame], scale));
                }
            }
            let lowest =
                balls[first..].iter().copied().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
            balls[first..]
                .iter_mut()
                .filter(|ball| ball.y - lowest.y >= TOE_DROOP * scale)
                .for_each(|ball| *ball = lowest);
        }
        // A clip that never lands says nothing of its floor, unless it dips under the file's zero.
        let Some(low) = percentile(prints.iter().map(|print| print.y), 0.2) else {
            let legs = tracks.legs.iter().zip(&soles);
            let heights = legs.flat_map(|(track, sole)| track.iter().map(|pose| sole.ball(pose).y));
            return Self::level(percentile(heights, 0.05).unwrap_or(0.0).min(0.0));
        };
        let plane = (0..4).fold(Self::level(low), |floor, _| floor.refit(&prints, scale));
        (0..2).fold(plane.without_slight_slope(&balls, scale), |floor, _| Self {
            height: floor.height + floor.usual_gap(balls.iter().copied(), scale),
            ..floor
        })
    }

    /// How far above it those of `points` that are on it typically are.
    pub(super) fn usual_gap(&self, points: impl Iterator<Item = Vec3>, scale: f32) -> f32 {
        let gaps = points.map(|point| point.y - self.height_at(point));
        even_midmean(gaps.filter(|gap| gap.abs() < NEAR_FLOOR * scale)).unwrap_or(0.0)
    }

    /// A level floor in its place, unless the planted `balls` show that its slope is more than drift.
    fn without_slight_slope(self, balls: &[Vec3], scale: f32) -> Self {
        let heights = balls.iter().map(|&ball| self.height_at(ball));
        let rise = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        let scatter = || {
            let gaps: Vec<f32> = balls.iter().map(|&ball| ball.y - self.height_at(ball)).collect();
            let usual = median(gaps.iter().copied()).unwrap_or(0.0);
            percentile(gaps.iter().map(|gap| (gap - usual).abs()), 0.7).unwrap_or(0.0)
        };
        let slopes = rise > LEAST_SLOPE_RISE * scale
            && self.slope.length() > LEAST_SLOPE
            && scatter() < SLOPE_SCATTER * rise;
        if slopes { self } else { Self::level(self.height) }
    }

    /// Its upward unit normal.
    pub(crate) fn normal(&self) -> Vec3 {
        Vec3::new(-self.slope.x, 1.0, -self.slope.y).normalize()
    }

    fn refit(self, prints: &[Vec3], scale: f32) -> Self {
        let near: Vec<Vec3> = prints
            .iter()
            .copied()
            .filter(|&print| (print.y - self.height_at(print)).abs() < NEAR_FLOOR * scale)
            .collect();
        if near.is_empty() {
            return self;
        }
        let middle = near.iter().sum::<Vec3>() / near.len() as f32;
        // The margin keeps the narrow way across a straight walk level.
        let (mut spread, mut rise) =
            (Mat2::IDENTITY * (0.05 * scale * scale * near.len() as f32), Vec2::ZERO);
        for offset in near.iter().map(|&print| print - middle) {
            spread += Mat2::from_cols(offset.xz() * offset.x, offset.xz() * offset.z);
            rise += offset.xz() * offset.y;
        }
        Self { height: middle.y, slope: spread.inverse() * rise, centre: middle.xz() }
    }
}

/// The ball, which is taken lower where the toes point down, as on pointe.
fn under_toes(sole: &Sole, pose: &LegPose, scale: f32) -> Vec3 {
    let ball = sole.ball(pose);
    ball.with_y(ball.y.min(sole.tip(pose).y + TOE_DROOP * scale))
}
