//! The apparent ground: the velocity that the parts which bear weight share. It is zero in a clean clip.

use glam::Vec3;

use super::cues::Cues;
use crate::base::band::Band;
use crate::base::math::{horizontal, median};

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
/// A vote with less support than this is not worth counting.
const IDLE_SUPPORT: f32 = 1e-3;

pub(super) struct ApparentGround {
    /// For each part and frame, its velocity against that ground.
    pub residual: Vec<Vec<Vec3>>,
    pub under_pelvis: Vec<Vec3>,
    /// The typical speed against it of the part that most surely bears weight, in m/s.
    pub scatter: f32,
}

/// The velocity that one unit of each fault would give a point.
struct Faults<'a> {
    cues: &'a Cues,
    steady_root: Vec<Vec3>,
    steady_yaw_rate: Vec<f32>,
}

impl Faults<'_> {
    #[inline]
    fn at(&self, frame: usize, point: Vec3) -> [Vec3; FAULTS] {
        let (steady, cues) = (self.steady_root[frame], self.cues);
        let swivel =
            (cues.yaw_rate[frame] - self.steady_yaw_rate[frame]) * Vec3::Y.cross(point - cues.pelvis[frame]);
        [
            horizontal(steady),
            Vec3::Y.cross(steady),
            cues.pelvis_velocity[frame] - steady,
            swivel,
            Vec3::X,
            Vec3::Z,
        ]
    }

    #[inline]
    fn velocity(&self, sizes: &[f32; FAULTS], frame: usize, point: Vec3) -> Vec3 {
        self.at(frame, point).iter().zip(sizes).map(|(fault, &size)| fault * size).sum()
    }

    /// The least-squares sizes, from the votes that agree with the `last` ones.
    fn refit(&self, last: [f32; FAULTS], tolerance: f32) -> [f32; FAULTS] {
        let (mut products, mut pulls, mut total) = ([[0.0; FAULTS]; FAULTS], [0.0; FAULTS], 0.0);
        // Thirty votes a second are plenty.
        let frames = (0..self.cues.timeline.len).step_by(self.cues.timeline.frames(1.0 / 30.0).max(1));
        for part in &self.cues.parts {
            for frame in frames.clone().filter(|&frame| part.support[frame] > IDLE_SUPPORT) {
                let (velocity, point) = (part.velocity[frame], part.points[frame]);
                let weight =
                    part.support[frame] * agreement(velocity - self.velocity(&last, frame, point), tolerance);
                let faults = self.at(frame, point);
                for a in 0..FAULTS {
                    pulls[a] += f64::from(weight * faults[a].dot(velocity));
                    (a..FAULTS).for_each(|b| products[a][b] += f64::from(weight * faults[a].dot(faults[b])));
                }
                total += f64::from(weight);
            }
        }
        let mut system = Band::new(FAULTS, FAULTS);
        for (a, products) in products.iter().enumerate() {
            system.add(a, a, DOUBT * total + 1e-12);
            (a..FAULTS).for_each(|b| system.add(a, b, products[b]));
        }
        system.solve(&mut pulls);
        pulls.map(|size| size as f32)
    }
}

/// The share of its vote that a part keeps when it misses the ground's velocity by `miss`.
#[inline]
fn agreement(miss: Vec3, tolerance: f32) -> f32 {
    (1.0 + miss.length_squared() / (tolerance * tolerance)).powi(2).recip()
}

impl ApparentGround {
    pub fn fit(cues: &Cues) -> Self {
        let (timeline, frames) = (cues.timeline, 0..cues.timeline.len);
        let faults = Faults {
            cues,
            steady_root: timeline.smooth(&cues.pelvis_velocity, SHAKE_TIME),
            steady_yaw_rate: timeline.smooth(&cues.yaw_rate, SWIVEL_TIME),
        };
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

        let mut local = vec![Vec3::ZERO; timeline.len];
        for tolerance in LOCAL_TOLERANCES.map(|tolerance| tolerance * cues.swing_factor) {
            let votes = |frame: usize| -> glam::Vec4 {
                let vote = |(part, residual): (&super::cues::PartCues, &Vec<Vec3>)| {
                    residual[frame].extend(1.0)
                        * part.support[frame]
                        * agreement(residual[frame] - local[frame], tolerance)
                };
                cues.parts.iter().zip(&residual).map(vote).sum()
            };
            let votes = timeline.smooth(&frames.clone().map(votes).collect::<Vec<_>>(), LOCAL_SMOOTHING);
            local = votes.iter().map(|sum| sum.truncate() / (sum.w + LEAST_VOTES)).collect();
        }
        for residual in &mut residual {
            residual.iter_mut().zip(&local).for_each(|(residual, local)| *residual -= local);
        }

        let surest_speed = |frame: usize| {
            let parts = cues.parts.iter().zip(&residual);
            let (part, residual) = parts.max_by(|a, b| a.0.support[frame].total_cmp(&b.0.support[frame]))?;
            (part.support[frame] > SURE_SUPPORT).then(|| residual[frame].length())
        };
        Self {
            scatter: median(frames.clone().filter_map(surest_speed)).unwrap_or(0.0),
            under_pelvis: frames.map(|at| faults.velocity(&sizes, at, cues.pelvis[at]) + local[at]).collect(),
            residual,
        }
    }
}
