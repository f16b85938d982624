//! Moves a clip's joints and feet in the world, and bends its legs to reach them.

use glam::{Affine3A, Quat, Vec3};

use super::Hinge;
use crate::anim::{Clip, JointTracks, Track};
use crate::math::{Timeline, Transform, smoothstep};
use crate::rig::{Character, LegPose, LegTracks, Poser, Sole, SolvedLeg};

/// A leg is not asked for more than this share of its full length, which leaves the knee 16° bent.
const LONGEST_REACH: f32 = 0.99;
/// A sole bears weight up to the first of these heights over the lowest nearby, and none from the
/// second, in metres for the reference leg.
const BEARING_HEIGHTS: [f32; 2] = [0.01, 0.05];
/// "Nearby" is within this many seconds, which is longer than a runner's flight.
const NEARBY: f32 = 0.3;
/// The hips sink for a long step over about this many seconds either side of it.
const SINKING_TIME: f32 = 0.08;

/// Where `joint` is on a frame. With no joint, where the model is.
pub(crate) fn world_from_joint(
    character: &Character,
    clip: &Clip,
    frame: usize,
    joint: Option<usize>,
) -> Affine3A {
    let lineage = joint.into_iter().flat_map(|joint| character.skeleton().lineage(joint));
    let local = |joint: usize| clip.joints[joint].at(frame).to_affine();
    character.world_from_model * lineage.fold(Affine3A::IDENTITY, |below, joint| local(joint) * below)
}

/// Moves `joint` on every frame to `place`, which is given the frame and where the joint was, in the world.
pub(crate) fn place_joint(
    character: &Character,
    clip: &mut Clip,
    joint: usize,
    place: impl Fn(usize, Vec3) -> Vec3,
) {
    let moved = |frame: usize| {
        let parent = world_from_joint(character, clip, frame, character.skeleton().joints[joint].parent);
        let local = clip.joints[joint].translation.at(frame);
        let was = parent.transform_point3(local);
        local + parent.matrix3.inverse_or_zero() * (place(frame, was) - was)
    };
    clip.joints[joint].translation = Track::new((0..clip.frame_count).map(moved).collect());
}

/// For each leg and frame, the height of the lower of the heel and the ball.
pub(crate) fn sole_heights(character: &Character, tracks: &LegTracks) -> Vec<Vec<f32>> {
    let heights = |(track, sole): (&Vec<LegPose>, Sole)| {
        track.iter().map(|pose| sole.heel(pose).y.min(sole.ball(pose).y)).collect()
    };
    tracks.legs.iter().zip(Sole::all(character)).map(heights).collect()
}

/// For each frame of the timeline, the lowest that any sole gets nearby.
pub(crate) fn ground_heights(sole_heights: &[Vec<f32>], timeline: Timeline) -> Vec<f32> {
    let lowest = |frame: usize| sole_heights.iter().fold(f32::MAX, |low, leg| low.min(leg[frame]));
    timeline.least_nearby(&(0..timeline.len).map(lowest).collect::<Vec<_>>(), NEARBY)
}

/// Shifts each foot of `clip`, whose legs are `tracks`, by `shift(leg, frame)`, and raises the hips by
/// `lift(frame)` metres. The hips then sink as far as the feet on the ground need.
pub(crate) fn shift_feet(
    character: &Character,
    clip: &mut Clip,
    tracks: &LegTracks,
    lift: impl Fn(usize) -> f32,
    shift: impl Fn(usize, usize) -> Vec3,
) {
    let (timeline, heights) = (tracks.timeline(), sole_heights(character, tracks));
    let ground = ground_heights(&heights, timeline);
    let [low, high] = BEARING_HEIGHTS.map(|height| height * character.scale());
    let sinking = |frame: usize| {
        let of_leg = |(leg, track): (usize, &Vec<LegPose>)| {
            let bearing = 1.0 - smoothstep(low, high, heights[leg][frame] - ground[frame]);
            (highest_rise(&track[frame], shift(leg, frame)) - lift(frame)).min(0.0) * bearing
        };
        tracks.legs.iter().enumerate().map(of_leg).fold(0.0, f32::min)
    };
    let needed: Vec<f32> = (0..timeline.len).map(sinking).collect();
    let sinkings = timeline.smooth(&timeline.least_nearby(&needed, SINKING_TIME), SINKING_TIME / 2.0);

    let mut poser = Poser::new(character);
    let written: Vec<usize> = poser.written_joints().collect();
    let mut locals: Vec<Vec<Transform>> = vec![Vec::new(); written.len()];
    let mut pose = clip.pose(0);
    for frame in 0..clip.frame_count {
        poser.read_joints().for_each(|joint| pose[joint] = clip.joints[joint].at(frame));
        if frame >= tracks.first_frame {
            poser.read(|joint| pose[joint], character.world_from_model);
            reach(
                &poser,
                character.feet.len(),
                &mut pose,
                lift(frame) + sinkings[frame % timeline.len],
                |leg| shift(leg, frame),
            );
        }
        locals.iter_mut().zip(&written).for_each(|(track, &joint)| track.push(pose[joint]));
    }
    for (track, &joint) in locals.iter().zip(&written) {
        clip.joints[joint] = JointTracks::from_transforms(track);
    }
}

/// A leg's length now, and the most that it is asked for.
fn lengths(leg: &LegPose) -> (f32, f32) {
    let now = leg.hip.distance(leg.ankle);
    (now, now.max(LONGEST_REACH * (leg.hip.distance(leg.knee) + leg.knee.distance(leg.ankle))))
}

/// How far the hip can rise, or must sink if negative, for the leg to reach an ankle moved by `shift`.
fn highest_rise(leg: &LegPose, shift: Vec3) -> f32 {
    let ((now, longest), to_hip) = (lengths(leg), leg.hip - leg.ankle - shift);
    // Half of the slack is left, as a knee that straightens fully snaps.
    let squared = now.midpoint(longest).powi(2) - to_hip.with_y(0.0).length_squared();
    // A leg that lies along the floor gains nothing from lower hips.
    if to_hip.y > 0.5 * now { squared.max(0.25 * to_hip.y * to_hip.y).sqrt() - to_hip.y } else { f32::MAX }
}

/// Raises the hips of the pose that `poser` last read, and takes each ankle toward its shifted place.
/// The feet keep their attitude.
fn reach(poser: &Poser, legs: usize, pose: &mut [Transform], rise: f32, shift: impl Fn(usize) -> Vec3) {
    let offset = if poser.can_move_pelvis() { Vec3::Y * rise } else { Vec3::ZERO };
    poser.write_pelvis(offset, pose);
    for index in 0..legs {
        let leg = poser.leg(index);
        let ((now, longest), hip) = (lengths(&leg), leg.hip + offset);
        let wanted = leg.ankle + shift(index) - hip;
        let (extra, slack) = (wanted.length() - now, (longest - now).max(f32::EPSILON));
        let to_ankle =
            if extra > 0.0 { wanted.normalize() * (now + slack * (extra / slack).tanh()) } else { wanted };
        let (thigh, shin) = Hinge::new(leg.hip, leg.knee, leg.ankle, leg.knee_axis).reach(to_ankle);
        let knee = hip + thigh * (leg.knee - leg.hip);
        let ankle = knee + shin * (leg.ankle - leg.knee);
        let pose_now = LegPose { hip, knee, ..leg.shifted(ankle - leg.ankle) };
        let solved = SolvedLeg { pose: pose_now, turns: [thigh, shin, Quat::IDENTITY, Quat::IDENTITY] };
        poser.write_leg(index, &solved, offset, pose);
    }
}
