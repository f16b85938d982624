//! What planted parts say of the root's path over the floor: they stay still.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::plants::Plants;
use super::{Fault, FaultKind};
use crate::footing::{Footing, GroundMotion, SHAKE_TIME, steadied, sure_mean};
use crate::math::{from_plan, horizontal, mean, median, smoothstep, travelled};
use crate::rig::LegTracks;
use crate::settings::Answer;

/// Legs can stretch a stride by this factor, or shrink it as much,
const MOST_STRIDE_FACTOR: f32 = 1.45;
/// and can aim it this many radians off.
const MOST_STRIDE_ANGLE: f32 = 0.4;
/// Feet slower than this RMS, in m/s for the reference leg, show no stride.
pub(super) const LEAST_STRIDE_SPEED: f32 = 0.25;
/// A pelvis that stays this near its start, in metres for the reference leg, plays on the spot.
pub(super) const ON_THE_SPOT: f32 = 0.6;
/// Legs absorb an error of up to this share of their own speed.
const ABSORBED_SHARE: f32 = 0.35;
/// A root drifts if the rest of its error carries a planted foot this far, in metres for the reference leg.
const GROSS_DRIFT: f32 = 0.12;
/// A root shakes if planted parts share at least this much of its shake,
const SHARED_SHAKE: f32 = 0.6;
/// and that is faster than this RMS, in m/s for the reference leg.
const GROSS_SHAKE: f32 = 0.12;
/// No frame counts for more than this many times the usual shake.
const SHAKE_PEAKS: f32 = 4.0;
/// The rebuilt path follows the feet within about this many seconds where they are all that it has to go by,
pub(super) const CLOSELY: f32 = 0.04;
/// and within this many where the root's own acceleration is sound.
pub(super) const LOOSELY: f32 = 0.1;
/// Where only drift or shake is wrong, the path keeps to the root's own over this many seconds.
const LEASH: f32 = 8.0;
/// On the correction's velocity, which decides only where nothing is down.
pub(super) const COASTING_WEIGHT: f32 = 0.02;

/// How a root's path is grossly wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PathFaults {
    /// Its speed over the feet's, where that or its course is wrong.
    pub travel: Option<f32>,
    pub drifts: bool,
    pub shakes: bool,
    /// How far the worst of those is proven, from 0 to 1.
    pub proof: f32,
}

/// How far a path may be changed.
pub(super) struct Course {
    /// The velocity that takes out the steady part of its fault, on each frame.
    pub outline: Vec<Vec3>,
    /// Over how many seconds it keeps to the root's own, if it does.
    pub leash: Option<f32>,
    /// Within about how many seconds it follows the feet.
    pub follow: f32,
    /// Whether the root's own acceleration is wrong too.
    pub shakes: bool,
}

/// The velocities in plan of the root, and of the ground that the planted parts show.
pub(super) struct Path<'a> {
    plants: Plants<'a>,
    root: Vec<Vec3>,
    ground: Vec<(Vec3, f32)>,
    /// The root's velocity is about the feet's times this complex factor.
    factor: Vec2,
    /// The RMS speed that the feet show.
    stride_speed: f32,
}

impl<'a> Path<'a> {
    pub fn new(plants: Plants<'a>) -> Self {
        let GroundMotion { ref samples, factor, stride_speed, .. } = plants.footing.ground;
        let root = plants.tracks.pelvis_velocities().into_iter().map(horizontal).collect();
        let ground = samples.iter().map(|&(velocity, sure)| (horizontal(velocity), sure)).collect();
        Self { plants, root, ground, factor, stride_speed }
    }

    /// How far the root's speed is off, where 1 is what legs can absorb. On their knees they can do less.
    fn stride_error(&self) -> f32 {
        self.factor.length().ln().abs()
            / (MOST_STRIDE_FACTOR.ln() * (1.0 - 0.6 * self.plants.kneeling_share()))
    }

    /// Each of `faults` by its name and size.
    pub fn named(&self, faults: &PathFaults) -> Vec<Fault> {
        let (timeline, ground) = (self.plants.timeline(), &self.ground);
        let steady = steadied(timeline, ground, SHAKE_TIME);
        let rms = |velocity: &dyn Fn(usize) -> Vec3| {
            sure_mean(ground, |frame| velocity(frame).length_squared()).sqrt()
        };
        let travel = faults.travel.map(|ratio| match past(self.stride_error()) > 0.0 {
            true => Fault::new(FaultKind::Travel, ratio),
            false => Fault::new(FaultKind::Course, self.factor.to_angle().abs().to_degrees()),
        });
        // A root at the wrong speed also seems to shake.
        let shake = (faults.shakes && travel.is_none())
            .then(|| Fault::new(FaultKind::Shake, rms(&|frame| ground[frame].0 - steady[frame])));
        let wanders = travel.is_none() && faults.drifts;
        let wander = wanders.then(|| Fault::new(FaultKind::Wander, rms(&|frame| steady[frame])));
        let asked = (*faults == PathFaults::default()).then(|| Fault::new(FaultKind::FromFeet, 0.0));
        [travel, wander, shake, asked].into_iter().flatten().collect()
    }

    /// A person's answer about a `glide` takes the place of proof.
    pub fn faults(&self, glide: Answer) -> PathFaults {
        let (timeline, scale, witness) = (self.plants.timeline(), self.plants.scale(), self.plants.witness());
        let off = self.stride_error().max(self.factor.to_angle().abs() / MOST_STRIDE_ANGLE);
        let strides = witness * past(self.stride_speed / (LEAST_STRIDE_SPEED * scale));
        let travel_proof = past(off) * strides * f32::from(glide != Answer::Keep);
        let travel = (travel_proof > 0.0).then(|| self.factor.length());
        let outline = self.outline(&PathFaults { travel, ..PathFaults::default() });
        let root: Vec<Vec3> = self.root.iter().zip(&outline).map(|(root, outline)| root + outline).collect();
        let ground: Vec<_> = self
            .ground
            .iter()
            .zip(&outline)
            .map(|(&(ground, sure), outline)| (ground + outline, sure))
            .collect();

        let (steady_root, steady_ground) =
            (timeline.smooth(&root, SHAKE_TIME), steadied(timeline, &ground, SHAKE_TIME));
        let unabsorbed = |frame: usize| {
            let (error, feet) = (steady_ground[frame], steady_root[frame] - steady_ground[frame]);
            (error - error.clamp_length_max(ABSORBED_SHARE * feet.length())) * ground[frame].1
        };
        let carried = |print: &super::plants::Footprint| {
            let places =
                travelled(print.frames.iter().map(|&(frame, ..)| unabsorbed(frame)), timeline.frame_time);
            let [least, most] =
                [Vec3::min, Vec3::max].map(|pick| places.iter().copied().fold(Vec3::ZERO, pick));
            most.distance(least)
        };
        let furthest = self.plants.footprints().iter().map(carried).fold(0.0, f32::max) / scale;
        // A lunge is over in a moment, and a skateboard gets somewhere. A tracker drifts all the time, and under a body
        // that takes no steps to show its pace, slowly to and fro, or by less than a stride.
        let lasts = sure_mean(&ground, |frame| smoothstep(0.02, 0.06, unabsorbed(frame).length() / scale));
        let speed = sure_mean(&ground, |frame| steady_ground[frame].length());
        let wanders =
            smoothstep(0.8, 0.5, sure_mean(&ground, |frame| steady_ground[frame]).length() / speed.max(1e-6))
                .max(smoothstep(0.7, 0.6, furthest));
        let drift_proof = past(furthest / GROSS_DRIFT)
            * match glide {
                Answer::Open => {
                    smoothstep(0.25, 0.4, lasts)
                        * strides.max(wanders * (1.0 - past(speed / (2.0 * LEAST_STRIDE_SPEED * scale))))
                }
                answer => f32::from(answer == Answer::Mend),
            };
        let shake_proof = shake(self.plants, &root, &ground);
        PathFaults {
            travel,
            drifts: drift_proof > 0.0,
            shakes: shake_proof > 0.0,
            proof: travel_proof.max(drift_proof).max(shake_proof),
        }
    }

    /// The velocity that takes out the steady part of `faults`, and so also serves where nothing is down.
    fn outline(&self, faults: &PathFaults) -> Vec<Vec3> {
        let mean_error = sure_mean(&self.ground, |frame| self.ground[frame].0);
        // A root that hardly moves has no shape left to scale up.
        if faults.travel.is_some_and(|ratio| ratio > 0.05) {
            let inverse = Vec2::new(self.factor.x, -self.factor.y) / self.factor.length_squared();
            self.root.iter().map(|&root| from_plan(inverse.rotate(root.xz())) - root).collect()
        } else {
            vec![-mean_error * f32::from(faults.drifts || faults.travel.is_some()); self.root.len()]
        }
    }

    /// How the fit is to mend `faults`. With `from_feet`, the root's own path counts for nothing.
    pub fn course(&self, faults: &PathFaults, from_feet: bool) -> Course {
        Course {
            outline: self.outline(&PathFaults { drifts: faults.drifts || from_feet, ..*faults }),
            leash: (!from_feet && faults.travel.is_none()).then_some(LEASH),
            follow: if faults.shakes || from_feet { CLOSELY } else { LOOSELY },
            shakes: faults.shakes,
        }
    }
}

/// The evidence that planted parts shake along with the `root`, from 0 to 1.
pub(super) fn shake(plants: Plants, root: &[Vec3], ground: &[(Vec3, f32)]) -> f32 {
    let (steady_root, steady_ground) =
        (plants.timeline().smooth(root, SHAKE_TIME), steadied(plants.timeline(), ground, SHAKE_TIME));
    // One jolt, such as a start from a T-pose, is no shake.
    let most =
        SHAKE_PEAKS * median(root.iter().zip(&steady_root).map(|(a, b)| a.distance(*b))).unwrap_or(0.0);
    let shake = |frame: usize| (root[frame] - steady_root[frame]).clamp_length_max(most);
    let of_ground = |frame: usize| (ground[frame].0 - steady_ground[frame]).clamp_length_max(most);
    let shared = sure_mean(ground, |frame| shake(frame).dot(of_ground(frame)));
    let own = sure_mean(ground, |frame| shake(frame).length_squared()).max(1e-9);
    // One push to and fro is a move. A shake turns round again and again.
    let turns = (1..root.len())
        .filter(|&frame| ground[frame].1 > 0.0 && shake(frame).dot(shake(frame - 1)) < 0.0)
        .count();
    past(shared / (SHARED_SHAKE * own))
        * past(shared.max(0.0).sqrt() / (GROSS_SHAKE * plants.scale()))
        * smoothstep(4.0, 8.0, turns as f32)
}

/// The main way in which the root disagrees with the feet, however slightly. `root_scale` is the user's.
pub(crate) fn root_mismatch(tracks: &LegTracks, footing: &Footing, root_scale: f32) -> Option<Fault> {
    let (GroundMotion { velocity, factor, stride_speed, .. }, scale) =
        (&footing.ground, footing.touches.scale);
    let root = tracks.pelvis_velocities();
    let rms = |value: &dyn Fn(Vec2, Vec2) -> Vec2| {
        let squares =
            root.iter().zip(velocity).map(|(root, ground)| value(root.xz(), ground.xz()).length_squared());
        mean(squares).unwrap_or(0.0).sqrt()
    };
    if rms(&|_, ground| ground) < 0.04 * scale || *stride_speed < LEAST_STRIDE_SPEED * scale {
        return None;
    }
    let (ratio, degrees, is_provoked) =
        (factor.length(), factor.to_angle().abs().to_degrees(), root_scale != 1.0);
    // A runner's toe rolls forward throughout its brief contact, which looks like a slow root.
    let tolerance = 0.04_f32.max(0.022 * stride_speed / scale);
    let wander = rms(&|root, ground| factor.rotate(root - ground) - root);
    // One factor names the cause only if it explains a fair share of the error.
    let explains = factor.distance(Vec2::X) * stride_speed > 0.7 * wander || is_provoked;
    if (ratio - 1.0).abs() > tolerance && explains {
        Some(Fault::new(if is_provoked { FaultKind::RootScale } else { FaultKind::Travel }, ratio))
    } else if degrees > 3.0 && ratio > 0.2 && explains {
        Some(Fault::new(FaultKind::Course, degrees))
    } else {
        (wander > 1.5 * tolerance * stride_speed.max(scale) && !is_provoked)
            .then(|| Fault::new(FaultKind::Wander, wander))
    }
}

/// Fades in as a value passes its limit, where `ratio` is the one over the other.
pub(super) fn past(ratio: f32) -> f32 {
    smoothstep(0.9, 1.2, ratio)
}
