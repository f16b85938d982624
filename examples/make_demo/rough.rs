//! Spoils a clean clip as a video tracker would.

use std::f32::consts::TAU;
use std::ops::Range;

use footlock::anim::{Clip, Skeleton};
use footlock::glam::{Quat, Vec3};
use footlock::math::Transform;

use crate::figure::SIDES;

/// A tracker gives 30 frames a second, which is every second one of ours.
const FRAME_STEP: usize = 2;
/// The most that noise turns a joint about each axis, and moves the root along each.
const JITTER_RADIANS: f32 = 0.022;
const JITTER_METRES: f32 = 0.005;
/// One camera cannot tell how far away a person is, so it misjudges the travel and the height.
const TRAVEL_SCALE: f32 = 1.6;
const WANDER_METRES: f32 = 0.16;
const HEIGHT_DRIFT_METRES: f32 = 0.09;
/// Where the tracker loses the body, and where it takes one leg for the other.
const SPIKE_FRAME: usize = 52;
const SPIKE_METRES: Vec3 = Vec3::new(0.14, 0.16, 0.1);
const SWAPPED_FRAMES: Range<usize> = 131..135;

const LEG_JOINTS: [&str; 4] = ["UpperLeg", "LowerLeg", "Foot", "Toes"];

pub fn spoilt(name: &str, clean: &Clip, skeleton: &Skeleton) -> Clip {
    let frame_time = clean.frame_time * FRAME_STEP as f64;
    let legs = SIDES.map(|(side, _)| {
        LEG_JOINTS.map(|joint| skeleton.find(&format!("{side}{joint}")).expect("the figure has this joint"))
    });
    let mut poses: Vec<_> = (0..clean.frame_count).step_by(FRAME_STEP).map(|at| clean.pose(at)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for (frame, pose) in poses.iter_mut().enumerate() {
        pose[0].translation = misplaced_root(pose[0].translation, frame as f32 * frame_time as f32);
        add_jitter(pose, &legs, &mut random);
    }
    poses[SPIKE_FRAME][0].translation += SPIKE_METRES;
    poses[SWAPPED_FRAMES].iter_mut().for_each(|pose| swap_legs(pose, &legs));
    Clip::from_poses(name, &poses, frame_time)
}

fn misplaced_root(true_place: Vec3, seconds: f32) -> Vec3 {
    let wave = |period_seconds: f32| (TAU * seconds / period_seconds).sin();
    let wander = WANDER_METRES * Vec3::new(wave(3.1), 0.0, wave(4.3));
    let rise = HEIGHT_DRIFT_METRES * (wave(5.2) + 0.1 * seconds);
    true_place * Vec3::new(TRAVEL_SCALE, 1.0, TRAVEL_SCALE) + wander + Vec3::Y * rise
}

fn add_jitter(pose: &mut [Transform], legs: &[[usize; 4]; 2], random: &mut fastrand::Rng) {
    let mut noise = || 2.0 * Vec3::new(random.f32(), random.f32(), random.f32()) - 1.0;
    pose[0].translation += JITTER_METRES * noise();
    for &joint in legs.as_flattened() {
        pose[joint].rotation *= Quat::from_scaled_axis(JITTER_RADIANS * noise());
    }
}

fn swap_legs(pose: &mut [Transform], [left, right]: &[[usize; 4]; 2]) {
    let mirrored = |turn: Quat| Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w);
    for (&left, &right) in std::iter::zip(left, right) {
        (pose[left].rotation, pose[right].rotation) =
            (mirrored(pose[right].rotation), mirrored(pose[left].rotation));
    }
}
