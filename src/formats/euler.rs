//! Quaternions to Euler angles that run on smoothly from frame to frame.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3, Quat};

/// Closer to gimbal lock than this cosine, the first angle is only rounding noise.
const LOCKED: f64 = 2e-5;

/// Degrees about the axes of `order`, outermost first. Of all the triples that give `rotation`,
/// this is the one closest to `near`.
pub(super) fn angles_near(rotation: Quat, order: [usize; 3], near: DVec3) -> DVec3 {
    let near = near.map(f64::to_radians);
    let rotation = rotation.as_dquat().normalize();
    let [first, second, third] = order;
    let handedness = if (first + 1) % 3 == second { 1.0 } else { -1.0 };

    // The innermost turn leaves its own axis alone, so that axis shows the two outer turns.
    let inner_axis = DMat3::from_quat(rotation).col(third);
    let cosine = inner_axis[second].hypot(inner_axis[third]);
    let middle = (handedness * inner_axis[first]).atan2(cosine);
    let outer =
        if cosine < LOCKED { near.x } else { (-handedness * inner_axis[second]).atan2(inner_axis[third]) };
    let turn = |axis: usize, angle| DQuat::from_axis_angle(DVec3::AXES[axis], angle);
    let rest = (turn(first, outer) * turn(second, middle)).conjugate() * rotation;
    let inner = 2.0 * rest.xyz()[third].atan2(rest.w);

    let unwrap = |angles: DVec3| angles + ((near - angles) / TAU).round() * TAU;
    let direct = unwrap(DVec3::new(outer, middle, inner));
    let mirrored = unwrap(DVec3::new(outer + PI, PI - middle, inner + PI));
    let closer =
        if direct.distance_squared(near) <= mirrored.distance_squared(near) { direct } else { mirrored };
    closer.map(f64::to_degrees)
}
