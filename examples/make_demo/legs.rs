//! A planted foot rolls without sliding; a swinging leg follows joint angles from plant to plant.

use footlock::glam::{Mat3, Quat, Vec3, Vec4};
use footlock::internals::math::smoothstep;

use crate::curve::{Key, sample, sample_with_slopes};
use crate::figure::{ANKLE_HEIGHT, BALL, HEEL_EDGE, SHIN, THIGH, TOES};
use crate::pelvis::{Pelvis, PelvisPath};
use crate::plan::{Plan, Plant};

/// How far the ball keeps off the floor in mid-swing, in metres.
const CLEARANCE: f32 = 0.018;

/// Slopes are in degrees, toes up positive.
#[derive(Clone, Copy)]
pub struct FootPose {
    pub ankle: Vec3,
    yaw: Quat,
    pitch: f32,
    toe_pitch: f32,
}

fn pitched(yaw: Quat, degrees: f32) -> Quat {
    yaw * Quat::from_rotation_x(-degrees.to_radians())
}

/// From hip to ankle, with the knee bent by `knee` degrees.
pub fn leg_length(knee: f32) -> f32 {
    (THIGH * THIGH + SHIN * SHIN + 2.0 * THIGH * SHIN * knee.to_radians().cos()).sqrt()
}

/// The reverse of [`leg_length`].
fn knee_bend(length: f32) -> f32 {
    ((length * length - THIGH * THIGH - SHIN * SHIN) / (2.0 * THIGH * SHIN)).min(1.0).acos().to_degrees()
}

pub fn planted_foot(plan: &Plan, plant: &Plant, frame: i32) -> FootPose {
    let pitch =
        sample(plan.gait.foot_pitch, plan.phase((frame - plant.strike) as f32)) * plan.pace(frame as f32);
    let pitch = if plant.lift.is_some() { pitch } else { pitch.max(0.0) };
    let pivot = if pitch > 0.0 { HEEL_EDGE } else { BALL };
    let ankle = plant.place + Vec3::Y * ANKLE_HEIGHT + plant.yaw * pivot - pitched(plant.yaw, pitch) * pivot;
    FootPose { ankle, yaw: plant.yaw, pitch, toe_pitch: pitch.max(0.0) }
}

/// The foot on `side`, planted or swinging.
pub fn foot(plan: &Plan, plants: &[Plant], path: &PelvisPath, side: usize, frame: i32) -> FootPose {
    let mut own = plants.iter().filter(|plant| plant.side == side);
    let latest = own.clone().rfind(|plant| plant.strike <= frame).expect("steps start before the clip does");
    match (latest.lift, own.find(|plant| plant.strike > frame)) {
        (Some(lift), Some(next)) if frame > lift => {
            swinging_foot(plan, path, [(latest, lift), (next, next.strike)], frame)
        }
        _ => planted_foot(plan, latest, frame),
    }
}

/// A planted leg's angles: the ankle ahead of the hip and beside it, the knee, and the ankle's flex.
fn leg_angles(plan: &Plan, path: &PelvisPath, plant: &Plant, frame: i32) -> Vec4 {
    let foot = planted_foot(plan, plant, frame);
    let leg = plan.heading(frame as f32).inverse() * (foot.ankle - path.at(frame).hip(plant.side));
    let (reach, knee) = (leg.z.atan2(-leg.y).to_degrees(), knee_bend(leg.length()));
    Vec4::new(reach, (leg.x / leg.length()).asin().to_degrees(), knee, foot.pitch - (reach - knee / 2.0))
}

fn swinging_foot(
    plan: &Plan,
    path: &PelvisPath,
    [(from, lift), (to, strike)]: [(&Plant, i32); 2],
    frame: i32,
) -> FootPose {
    let (gait, frames) = (plan.gait, (strike - lift) as f32);
    let share = (frame - lift) as f32 / frames;
    let ends = [leg_angles(plan, path, from, lift), leg_angles(plan, path, to, strike)];
    let slopes =
        [ends[0] - leg_angles(plan, path, from, lift - 1), leg_angles(plan, path, to, strike + 1) - ends[1]];
    // A short step lifts the foot less, but must still clear the floor.
    let effort = 0.55 + 0.45 * plan.pace(lift as f32);
    let angle = |channel: usize, middle: &[Key]| {
        let middle = middle.iter().map(|&(share, angle)| (share, angle * effort));
        let keys: Vec<Key> =
            [(0.0, ends[0][channel])].into_iter().chain(middle).chain([(1.0, ends[1][channel])]).collect();
        sample_with_slopes(&keys, slopes.map(|slope| slope[channel] * frames), share)
    };
    let (reach, spread, knee) = (angle(0, gait.swing_reach), angle(1, &[]), angle(2, gait.swing_knee));
    let direction =
        pitched(plan.heading(frame as f32), reach) * Quat::from_rotation_z(spread.to_radians()) * Vec3::NEG_Y;
    let mut ankle = path.at(frame).hip(from.side) + direction * leg_length(knee);
    let pitch = angle(3, gait.swing_ankle) + reach - knee / 2.0;
    let yaw = from.yaw.slerp(to.yaw, smoothstep(0.0, 1.0, share));

    let over_floor = |point: Vec3| (ankle + pitched(yaw, pitch) * point).y - (ANKLE_HEIGHT + point.y);
    let (ball_room, arc) = (over_floor(BALL), 4.0 * share * (1.0 - share));
    let shortfall = CLEARANCE * arc - ball_room.min(over_floor(HEEL_EDGE));
    let raise = 0.5 * (shortfall + shortfall.hypot(0.012 * arc));
    ankle.y += raise;
    // The toes straighten as fast as the floor lets them.
    let steepest = -((ball_room + raise) / (1.3 * TOES.z)).min(1.0).asin().to_degrees();
    FootPose { ankle, yaw, pitch, toe_pitch: (pitch * smoothstep(0.0, 0.3, share)).max(steepest) }
}

/// The local rotations of the thigh, shin, foot and toes that put the foot on `side` at `foot`.
pub fn leg_rotations(pelvis: &Pelvis, side: usize, foot: &FootPose) -> [Quat; 4] {
    let leg = pelvis.hip(side) - foot.ankle;
    let knee = knee_bend(leg.length()).to_radians();
    let forward = (foot.yaw.slerp(pelvis.rotation, 0.3) * Vec3::X).cross(leg).normalize();
    let straight =
        Quat::from_mat3(&Mat3::from_cols(leg.normalize().cross(forward), leg.normalize(), forward));
    let thigh = straight * Quat::from_rotation_x(-(SHIN * knee.sin()).atan2(THIGH + SHIN * knee.cos()));
    let shin = thigh * Quat::from_rotation_x(knee);
    let world =
        [pelvis.rotation, thigh, shin, pitched(foot.yaw, foot.pitch), pitched(foot.yaw, foot.toe_pitch)];
    std::array::from_fn(|joint| (world[joint].inverse() * world[joint + 1]).normalize())
}
