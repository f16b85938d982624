//! The apparent ground: the velocity that the parts which bear weight share. It is zero in a clean clip.

use crate::anim::Part;
use std::iter::zip;

use glam::{Vec3, Vec3A, Vec4};

use super::cues::Cues;
use crate::math::band::Band;
use crate::math::{median, percentile};

/// The ways in which a root goes wrong: too fast, off course, shaking, swivelling, and on a belt along X or Z.
const FAULTS: usize = 6;
/// Keeps a fault at zero when the clip gives no evidence of it, in (m/s)².
const DOUBT: f64 = 1e-3;
/// How far each round trusts a vote that disagrees, in m/s for a walk: first over the whole clip,
const WHOLE_TOLERANCES: [f32; 4] = [f32::INFINITY, 2.0, 0.8, 0.35];
/// then for what is left from moment to moment.
const LOCAL_TOLERANCES: [f32; 4] = [1.0, 0.4, 0.2, 0.12];
/// What is left is taken to change no faster than this, in seconds.
const LOCAL_SMOOTHING: f32 = 0.15;
/// With fewer votes than this, as in flight, what is left falls back to zero.
const LEAST_VOTES: f32 = 0.02;
/// A root's changes of velocity within this many seconds are its shake.
const SHAKE_TIME: f32 = 0.1;
/// And its turns to and fro within this many seconds are its swivel.
const SWIVEL_TIME: f32 = 0.6;
/// Only a part with this much support shows how far planted parts stray.
const SURE_SUPPORT: f32 = 0.3;
/// A pelvis that is faster than this, in m/s, does more than sway.
const MOVING_SPEED: f32 = 0.25;
/// A vote with less support than this is not worth counting.
const IDLE_SUPPORT: f32 = 1e-3;

pub(super) struct ApparentGround {
    /// For each part and frame, its velocity against that ground.
    pub residual: Vec<Vec<Vec3>>,
    pub under_pelvis: Vec<Vec3>,
    /// The typical speed against it of the part that most surely bears weight, in m/s.
    pub scatter: f32,
    /// The same while the body moves, if that is more. A long stand would hide how its steps stray.
    pub stepping_scatter: f32,
}

/// What the faults that change with time do on one frame, for each unit of their size.
#[derive(Clone, Copy)]
struct Moment {
    /// The root's velocity without its shake.
    steady: Vec3A,
    shake: Vec3A,
    /// In radians a second.
    swivel: f32,
    pelvis: Vec3A,
}

impl Moment {
    fn all(cues: &Cues) -> Vec<Self> {
        let steady_root = cues.timeline.smooth(&cues.pelvis_velocity, SHAKE_TIME);
        let steady_yaw_rate = cues.timeline.smooth(&cues.yaw_rate, SWIVEL_TIME);
        let moment = |frame: usize| Self {
            steady: steady_root[frame].into(),
            shake: (cues.pelvis_velocity[frame] - steady_root[frame]).into(),
            swivel: cues.yaw_rate[frame] - steady_yaw_rate[frame],
            pelvis: cues.pelvis[frame].into(),
        };
        (0..cues.timeline.len).map(moment).collect()
    }

    /// The velocity of `point` along X, Y and Z for each of those four. The belts simply add theirs.
    #[inline]
    fn effects(&self, point: Vec3) -> [Vec4; 3] {
        let (Self { steady, shake, .. }, arm) = (self, (Vec3A::from(point) - self.pelvis) * self.swivel);
        [
            Vec4::new(steady.x, steady.z, shake.x, arm.z),
            Vec4::new(0.0, 0.0, shake.y, 0.0),
            Vec4::new(steady.z, -steady.x, shake.z, -arm.x),
        ]
    }

    #[inline]
    fn velocity(&self, &[speed, course, shake, swivel, belt_x, belt_z]: &[f32; FAULTS], point: Vec3) -> Vec3 {
        let turned = self.steady * course + (Vec3A::from(point) - self.pelvis) * (self.swivel * swivel);
        let plan = Vec3A::new(
            self.steady.x * speed + turned.z + belt_x,
            0.0,
            self.steady.z * speed - turned.x + belt_z,
        );
        (plan + self.shake * shake).into()
    }
}

/// The faults of one clip's root.
struct Faults<'a> {
    cues: &'a Cues,
    moments: Vec<Moment>,
}

impl Faults<'_> {
    #[inline]
    fn velocity(&self, sizes: &[f32; FAULTS], frame: usize, point: Vec3) -> Vec3 {
        self.moments[frame].velocity(sizes, point)
    }

    /// The least-squares sizes, from the votes that agree with the `last` ones.
    fn refit(&self, last: [f32; FAULTS], tolerance: f32) -> [f32; FAULTS] {
        // The first four faults' products with each fault and with the votes; and the sum of the votes and weights.
        let mut sums = [glam::DVec4::ZERO; FAULTS + 2];
        // Thirty votes a second are plenty.
        let frames = (0..self.cues.timeline.len).step_by(self.cues.timeline.frames(1.0 / 30.0).max(1));
        for part in &self.cues.parts {
            for frame in frames.clone().filter(|&frame| part.support[frame] > IDLE_SUPPORT) {
                let (velocity, point) = (part.velocity[frame], part.points[frame]);
                let weight = part.support[frame]
                    * agreement((velocity - self.velocity(&last, frame, point)).into(), tolerance);
                let [x, y, z] = self.moments[frame].effects(point);
                let (along_x, along_y, along_z) = (x * weight, y * weight, z * weight);
                let terms = [
                    along_x * x.x + along_z * z.x,
                    along_x * x.y + along_z * z.y,
                    along_x * x.z + along_y * y.z + along_z * z.z,
                    along_x * x.w + along_z * z.w,
                    along_x,
                    along_z,
                    along_x * velocity.x + along_y * velocity.y + along_z * velocity.z,
                    velocity.extend(1.0) * weight,
                ];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term.as_dvec4());
            }
        }
        let [products @ .., pull, votes] = sums;
        let mut pulls = [pull.x, pull.y, pull.z, pull.w, votes.x, votes.z];
        let mut system = Band::new(FAULTS, FAULTS);
        for (a, products) in products.iter().enumerate() {
            let is_belt = a >= 4;
            system.add(a, a, (DOUBT + f64::from(is_belt)) * votes.w + 1e-12);
            (0..=a.min(3)).for_each(|b| system.add(a, b, products[b]));
        }
        system.solve(&mut pulls);
        pulls.map(|size| size as f32)
    }
}

/// The share of its vote that a part keeps when it misses the ground's velocity by `miss`.
#[inline]
fn agreement(miss: Vec3A, tolerance: f32) -> f32 {
    (1.0 + miss.length_squared() * (tolerance * tolerance).recip()).powi(2).recip()
}

/// Whether a leg, while it is at its lowest, goes against the way of the others, as in a turn on the spot.
pub(super) fn legs_disagree(cues: &Cues) -> bool {
    let way = |part: &super::cues::PartCues| {
        let low = percentile(part.points.iter().map(|point| point.y), 0.25).unwrap_or(0.0);
        let down = || zip(&part.velocity, &part.points).filter(|(_, point)| point.y <= low);
        down().map(|(velocity, _)| velocity.with_y(0.0)).sum::<Vec3>() / down().count().max(1) as f32
    };
    let ways = Vec::from_iter(cues.parts.iter().filter(|it| it.part == Part::Toe).map(way));
    let common = ways.iter().sum::<Vec3>() / ways.len() as f32;
    ways.iter().any(|way| {
        way.length() > 0.5 * common.length() && way.dot(common) < 0.3 * way.length() * common.length()
    })
}

impl ApparentGround {
    pub fn still(cues: &Cues) -> Self {
        Self {
            residual: cues.parts.iter().map(|part| part.velocity.clone()).collect(),
            under_pelvis: vec![Vec3::ZERO; cues.timeline.len],
            scatter: 0.0,
            stepping_scatter: 0.0,
        }
    }
    pub fn fit(cues: &Cues) -> Self {
        let (timeline, frames) = (cues.timeline, 0..cues.timeline.len);
        let faults = Faults { cues, moments: Moment::all(cues) };
        let sizes = WHOLE_TOLERANCES
            .iter()
            .fold([0.0; FAULTS], |sizes, tolerance| faults.refit(sizes, tolerance * cues.swing_factor));
        let unexplained = |part: &super::cues::PartCues| -> Vec<Vec3> {
            frames
                .clone()
                .map(|at| part.velocity[at] - faults.velocity(&sizes, at, part.points[at]))
                .collect()
        };
        let mut residual: Vec<Vec<Vec3>> = cues.parts.iter().map(unexplained).collect();

        let mut local = vec![Vec3A::ZERO; timeline.len];
        for tolerance in LOCAL_TOLERANCES.map(|tolerance| tolerance * cues.swing_factor) {
            let mut votes = vec![Vec4::ZERO; timeline.len];
            for (part, residual) in cues.parts.iter().zip(&residual) {
                for ((votes, &local), (&residual, support)) in
                    zip(zip(&mut votes, &local), zip(residual, &part.support))
                {
                    let residual = Vec3A::from(residual);
                    *votes += residual.extend(1.0) * (support * agreement(residual - local, tolerance));
                }
            }
            let votes = timeline.smooth(&votes, LOCAL_SMOOTHING);
            local = votes.iter().map(|&sum| Vec3A::from_vec4(sum / (sum.w + LEAST_VOTES))).collect();
        }
        let local: Vec<Vec3> = local.into_iter().map(Vec3::from).collect();
        for residual in &mut residual {
            residual.iter_mut().zip(&local).for_each(|(residual, local)| *residual -= local);
        }

        let surest_speed = |frame: usize| {
            let (mut surest, mut most) = (None, SURE_SUPPORT);
            for (part, residual) in zip(&cues.parts, &residual) {
                if part.support[frame] >= most {
                    (surest, most) = (Some(residual), part.support[frame]);
                }
            }
            surest.map(|residual| residual[frame].length())
        };
        // Of many legs, one always happens to keep pace with the ground.
        let all_sure = zip(&cues.parts, &residual).flat_map(|(part, residual)| zip(&part.support, residual));
        let sure_speeds = all_sure.filter(|(support, _)| **support > SURE_SUPPORT).map(|(_, it)| it.length());
        let scatter = if cues.is_creature {
            median(sure_speeds)
        } else {
            median(frames.clone().filter_map(surest_speed))
        }
        .unwrap_or(0.0);
        let is_moving = |&frame: &usize| cues.pelvis_velocity[frame].length() > MOVING_SPEED;
        let moving: Vec<f32> = frames.clone().filter(is_moving).filter_map(surest_speed).collect();
        // It takes the time of a step to show that.
        let has_steps = moving.len() > timeline.frames(0.6);
        Self {
            scatter,
            stepping_scatter: scatter.max(median(moving).filter(|_| has_steps).unwrap_or(0.0)),
            under_pelvis: frames.map(|at| faults.velocity(&sizes, at, cues.pelvis[at]) + local[at]).collect(),
            residual,
        }
    }
}
