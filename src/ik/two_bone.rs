use glam::{Quat, Vec3};

use super::Hinge;
use crate::math::{angle_between, smoothstep};

/// A limb of two bones, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoBones {
    /// The shoulder or hip.
    pub root: Vec3,
    /// The elbow or knee.
    pub middle: Vec3,
    /// The wrist or ankle.
    pub end: Vec3,
    /// The unit axis that it bends about, for when it is too straight to tell.
    pub straight_axis: Vec3,
}

impl TwoBones {
    /// The turns, in world space, of the upper and the lower bone that take the end `weight` of
    /// the way to `target`. Out of reach, the limb straightens toward it.
    ///
    /// The middle joint points at `pole`, or with none keeps its animated bend.
    pub fn reach(&self, target: Vec3, pole: Option<Vec3>, weight: f32) -> (Quat, Quat) {
        let to_target = self.end.lerp(target, weight) - self.root;
        let (upper, lower) =
            Hinge::new(self.root, self.middle, self.end, self.straight_axis).reach(to_target);
        let (Some(pole), Some(axis)) = (pole, to_target.try_normalize()) else { return (upper, lower) };
        let to_pole = pole - self.root;
        let [bend, wanted] =
            [upper * (self.middle - self.root), to_pole].map(|side| side.reject_from_normalized(axis));
        // A straight limb has no bend to measure, but its hinge still says where one would go.
        let is_straight = bend.length() < 0.01 * self.middle.distance(self.root);
        let bend = if is_straight { axis.cross(upper * self.straight_axis) } else { bend };
        let angle = bend.cross(wanted).dot(axis).atan2(bend.dot(wanted));
        // A pole on the limb's own line says nothing, and must not spin it.
        let trust = smoothstep(0.0, 0.05, wanted.length() / to_pole.length().max(1e-9));
        let twist = Quat::from_axis_angle(axis, angle * weight * trust);
        (twist * upper, twist * lower)
    }
}

/// The turn that takes `direction` `weight` of the way toward `wanted`, by at most `limit` radians.
///
/// Toward the point straight behind, where left and right are equally near, the turn fades out,
/// so a target that passes there does not whip the bone round.
pub fn look_at(direction: Vec3, wanted: Vec3, limit: f32, weight: f32) -> Quat {
    use std::f32::consts::PI;
    let angle = angle_between(direction, wanted);
    let fade = if limit < 0.8 * PI { 1.0 - smoothstep(0.8 * PI, PI, angle) } else { 1.0 };
    let axis = direction.cross(wanted).normalize_or(direction.normalize_or(Vec3::Z).any_orthonormal_vector());
    Quat::from_axis_angle(axis, angle.min(limit) * weight * fade)
}
