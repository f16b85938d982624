//! Keeps a biped's shins from passing through each other.

use glam::{DVec4, Vec3, Vec4Swizzles};

use super::problem::Problem;
use crate::math::tiled_band::TiledBand;
use crate::math::{horizontal, segment_gap};

/// On how far the shins are too near each other.
const WEIGHT: f64 = 30.0;
/// No fix brings shins together that are this far apart, in metres for the reference leg.
const FAR_APART: f32 = 0.5;

/// Both shins on one frame.
pub(super) struct Shins {
    /// From knee to ankle, as animated.
    bones: [[Vec3; 2]; 2],
    /// From the second to the first, as animated.
    apart: Vec3,
    least_gap: f32,
    /// How much wider than that their animated gap is.
    room: f32,
    /// Once they have come too near: the way that they are pushed apart, and how far down each shin.
    push: Option<(Vec3, [f32; 2])>,
}

impl Shins {
    pub fn new(problem: &Problem, frame: usize) -> Option<Self> {
        let [left, right] = &problem.tracks.legs[..] else { return None };
        let bones = [left[frame].shin(), right[frame].shin()];
        let (apart, _) = segment_gap(bones[0], bones[1]);
        let least_gap = apart.length().min(problem.shin_gap);
        (apart.length() < FAR_APART * problem.scale && least_gap > 0.0).then_some(Self {
            bones,
            apart,
            least_gap,
            room: apart.length() - least_gap,
            push: None,
        })
    }

    /// Adds a one-sided term to a system, in which the pelvis is the group `first`, and each leg's follows.
    #[inline(always)]
    pub fn keep_apart(&mut self, first: usize, values: &[DVec4], band: &mut TiledBand, pull: &mut [DVec4]) {
        let toes_apart = (values[first + 1] - values[first + 2]).as_vec4();
        let pelvis = values[first].as_vec4();
        let from_pelvis = (values[first + 1].as_vec4().xy() - pelvis.xz()).length();
        // No two points of the shins have moved against each other by more than this.
        if self.push.is_some() || toes_apart.xy().length() + 0.5 * from_pelvis > self.room {
            self.push_apart(4 * first, values, band, pull);
        }
    }

    fn push_apart(&mut self, first: usize, values: &[DVec4], band: &mut TiledBand, pull: &mut [DVec4]) {
        // X and Z of the pelvis, and of each toe.
        let indices = [0, 2, 4, 5, 8, 9].map(|unknown| first + unknown);
        let value = |index: usize| values[index / 4][index % 4];
        let place = |at: usize| Vec3::new(value(indices[at]) as f32, 0.0, value(indices[at + 1]) as f32);
        let (pelvis, left, right) = (place(0), place(2), place(4));
        // An ankle goes with its toe, and a knee halfway between that and the pelvis.
        let moved = |[knee, ankle]: [Vec3; 2], toe: Vec3| [knee + toe.midpoint(pelvis), ankle + toe];
        let now = [moved(self.bones[0], left), moved(self.bones[1], right)];
        let (apart, along) = segment_gap(now[0], now[1]);
        if self.push.is_none() && apart.length() < 0.98 * self.least_gap {
            // Shins that have already crossed go back to the side that they came from.
            let way = if apart.dot(self.apart) > 0.0 { apart + 0.1 * self.apart } else { self.apart };
            self.push = way.try_normalize().map(|way| (way, along));
        }
        let Some((way, along)) = self.push else { return };
        let point = |shin: usize| now[shin][0].lerp(now[shin][1], along[shin]);
        let lacking = self.least_gap - way.dot(point(0) - point(1));
        if lacking < -0.1 * self.least_gap {
            return;
        }
        let ([a, b], way) = (along.map(|along| 0.5 + 0.5 * along), horizontal(way));
        let slopes = [b - a, a, -b].map(|share| [way.x * share, way.z * share]);
        let slopes: [f64; 6] = std::array::from_fn(|at| f64::from(slopes[at / 2][at % 2]));
        let target = f64::from(lacking)
            + indices.iter().zip(slopes).map(|(&index, slope)| value(index) * slope).sum::<f64>();
        for a in 0..6 {
            pull[indices[a] / 4][indices[a] % 4] += WEIGHT.powi(2) * slopes[a] * target;
            (a..6).for_each(|b| band.add(indices[a], indices[b], WEIGHT.powi(2) * slopes[a] * slopes[b]));
        }
    }
}
