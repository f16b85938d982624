//! The leg solver of Holden's article, traps included, since programmers tune ports of it.

use glam::{Quat, Vec3};

use super::leg::turned;
use super::{Clearance, LegTargets};
use crate::math::{angle_between, shortest_arc};
use crate::rig::{LegPose, SolvedLeg};
use crate::settings::LegSettings;

/// `distance`, eased so that it nears `limit` over the last `softening` and never passes it.
fn soft_limit(distance: f32, limit: f32, softening: f32) -> f32 {
    let over = distance - limit + softening;
    if over <= 0.0 || softening <= 0.0 {
        distance.min(limit)
    } else {
        limit - softening * (-over / softening).exp()
    }
}

/// The angle between sides `a` and `b` of a triangle, by the law of cosines.
fn corner(a: f32, b: f32, opposite: f32) -> f32 {
    ((a * a + b * b - opposite * opposite) / (2.0 * a * b).max(1e-12)).clamp(-1.0, 1.0).acos()
}

/// The turns of thigh and shin that put the heel `to_target` from the hip.
fn two_bone(input: &LegPose, to_target: Vec3, softening: f32) -> (Quat, Quat) {
    let (thigh, shin, down) = (input.knee - input.hip, input.ankle - input.knee, input.ankle - input.hip);
    let length = soft_limit(to_target.length(), down.length(), softening);
    let hip_change = corner(thigh.length(), length, shin.length()) - angle_between(thigh, down);
    let knee_change = corner(thigh.length(), shin.length(), length) - angle_between(-thigh, shin);
    let axis = down.cross(down.cross(input.knee_axis)).normalize_or(-input.knee_axis);
    let (swing, fold) = (Quat::from_axis_angle(axis, hip_change), Quat::from_axis_angle(axis, knee_change));
    let hip = shortest_arc(swing * (thigh + fold * shin), to_target) * swing;
    (hip, hip * fold)
}

/// Brings the toe to `toe_target` under a pelvis moved by `pelvis_offset`, reaching no further
/// than the input pose does. `standing` holds the joints' heights on a flat foot.
pub fn solve_article_leg(
    input: &LegPose,
    pelvis_offset: Vec3,
    toe_target: Vec3,
    standing: Clearance,
    settings: &LegSettings,
) -> (SolvedLeg, LegTargets) {
    let raise = |point: Vec3, height: f32| {
        if settings.height_clamp { point.with_y(point.y.max(height)) } else { point }
    };
    let toe = raise(toe_target, standing.toe);
    let ankle = raise(toe + input.ankle - input.toe, standing.ankle);
    let (thigh, shin) = two_bone(input, ankle - input.hip - pelvis_offset, settings.softening);

    let reached = turned(input, pelvis_offset, [thigh, shin, shin, shin]).pose;
    let look_at = |enabled: bool, pivot: Vec3, from: Vec3, to: Vec3| {
        if enabled { shortest_arc(from - pivot, to - pivot) } else { Quat::IDENTITY }
    };
    let foot = look_at(settings.heel_look_at, reached.ankle, reached.toe, toe) * shin;
    let aimed = turned(input, pelvis_offset, [thigh, shin, foot, foot]).pose;
    let toe_end = raise(aimed.toe_end, standing.toe_end);
    // Aiming at a raised point falls short of it, so the tip is turned up to the height itself.
    let lowest = if settings.toe_look_at { toe_end.y } else { aimed.toe_end.y };
    let toes = super::leg::raising(aimed.toe, aimed.toe_end - aimed.toe, lowest) * foot;

    let turns = if settings.enabled { [thigh, shin, foot, toes] } else { [Quat::IDENTITY; 4] };
    (turned(input, pelvis_offset, turns), LegTargets { ankle, toe, toe_end })
}
