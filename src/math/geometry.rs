//! Angles, arcs and easing.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4};

/// In m/s².
pub(crate) const GRAVITY: f32 = 9.81;

/// `vector` without its height.
#[inline]
pub fn horizontal(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// The horizontal vector whose x and z are `plan`'s x and y.
#[inline]
pub(crate) fn from_plan(plan: Vec2) -> Vec3 {
    Vec3::new(plan.x, 0.0, plan.y)
}

/// How much of the way to its goal a value moves in `dt`, if it lags by `time_constant` seconds.
#[inline]
pub(crate) fn ease(dt: f32, time_constant: f32) -> f32 {
    1.0 - (-dt / time_constant).exp()
}

/// The sine and cosine of an `angle` of up to half a turn either way, to within 1e-6. Being inline, it costs a
/// frame of the runtime lock far less than the library's.
#[inline(always)]
pub(crate) fn sin_cos_near(angle: f32) -> (f32, f32) {
    // The Taylor series of both for half the angle, side by side.
    let (half, terms) = (0.5 * angle, |sine: f32, cosine: f32| Vec4::new(sine, cosine, 0.0, 0.0));
    let square = half * half;
    let fourth = square * square;
    let low = terms(1.0, 1.0) + terms(-1.0 / 6.0, -0.5) * square;
    let middle = terms(1.0 / 120.0, 1.0 / 24.0) + terms(-1.0 / 5040.0, -1.0 / 720.0) * square;
    let high = terms(1.0 / 362_880.0, 1.0 / 40_320.0) + terms(-2.47e-8, -2.70e-7) * square;
    let sums = low + middle * fourth + high * (fourth * fourth);
    let sine = sums.x * half;
    (2.0 * sine * sums.y, 1.0 - 2.0 * sine * sine)
}

/// The angle of the point `(x, y)`, to within 3e-7. It is inline and has no branch, which makes it several
/// times as fast as the library's.
#[inline(always)]
pub(crate) fn atan2_near(y: f32, x: f32) -> f32 {
    let (across, along) = (y.abs(), x.abs());
    let is_steep = across > along;
    let (least, most) = if is_steep { (along, across) } else { (across, along) };
    let ratio = if most == 0.0 { 0.0 } else { least / most };
    // A minimax polynomial for the arc tangent between 0 and 1.
    let square = ratio * ratio;
    let powers = Vec4::new(1.0, square, square * square, square * square * square);
    let low = Vec4::new(-0.333_331_67, 0.199_941_35, -0.142_141_97, 0.106_788_92);
    let high = Vec4::new(-0.075_804_72, 0.043_552_25, -0.016_580_375, 0.002_974_384);
    let angle = ratio + ratio * square * powers.dot(low + high * (powers.z * powers.z));
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    (if x < 0.0 { PI - angle } else { angle }).copysign(y)
}

/// The angle between two vectors in radians, exact near 0 and π, where an arc cosine is not.
#[inline]
pub fn angle_between(a: Vec3, b: Vec3) -> f32 {
    atan2_near(a.cross(b).length(), a.dot(b))
}

/// The turn about Y that takes the heading of `from` to that of `to`, in radians.
#[inline]
pub(crate) fn yaw_between(from: Vec3, to: Vec3) -> f32 {
    atan2_near(from.z * to.x - from.x * to.z, from.x * to.x + from.z * to.z)
}

/// The smallest rotation that turns the direction of `from` into that of `to`.
///
/// Unlike glam's, it does not round small arcs to nothing, which would make a locked toe
/// tremble. A zero vector gives no rotation.
#[inline]
pub fn shortest_arc(from: impl Into<Vec3A>, to: impl Into<Vec3A>) -> Quat {
    let (from, to): (Vec3A, Vec3A) = (from.into(), to.into());
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    if lengths < 1e-12 {
        return Quat::IDENTITY;
    }
    let w = lengths + from.dot(to);
    if w < 1e-6 * lengths {
        return Quat::from_axis_angle(from.normalize().any_orthonormal_vector().into(), PI);
    }
    let across = from.cross(to);
    Quat::from_vec4(across.extend(w) / (across.length_squared() + w * w).sqrt())
}

/// The way from the nearest point of segment `b` to the nearest of `a`, and how far along each they are.
#[inline]
pub(crate) fn segment_gap(a: [Vec3; 2], b: [Vec3; 2]) -> (Vec3, [f32; 2]) {
    let (along_a, along_b, apart) = (a[1] - a[0], b[1] - b[0], a[0] - b[0]);
    let (aa, ab, bb) =
        (along_a.length_squared() + 1e-12, along_a.dot(along_b), along_b.length_squared() + 1e-12);
    let (at_a, at_b) = (along_a.dot(apart), along_b.dot(apart));
    let first = ((ab * at_b - bb * at_a) / (aa * bb - ab * ab).max(1e-12)).clamp(0.0, 1.0);
    let on_b = ((at_b + ab * first) / bb).clamp(0.0, 1.0);
    let on_a = ((ab * on_b - at_a) / aa).clamp(0.0, 1.0);
    (apart + along_a * on_a - along_b * on_b, [on_a, on_b])
}

/// Rises from 0 at `from` to 1 at `to`, with no slope at either end.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// `rotations` as vectors, each with the sign that puts it nearest to the last, so that they can be filtered.
pub(crate) fn same_side(rotations: &[Quat]) -> Vec<Vec4> {
    let follow = |last: &mut Vec4, &rotation: &Quat| {
        *last = Vec4::from(rotation) * last.dot(rotation.into()).signum();
        Some(*last)
    };
    rotations.iter().scan(Vec4::from(rotations[0]), follow).collect()
}

/// The running sum of `velocities`, from zero, with one more entry than they have.
pub(crate) fn travelled(velocities: impl IntoIterator<Item = Vec3>, frame_time: f32) -> Vec<Vec3> {
    let step = |sum: &mut glam::DVec3, velocity: Vec3| {
        *sum += velocity.as_dvec3() * f64::from(frame_time);
        Some(sum.as_vec3())
    };
    std::iter::once(Vec3::ZERO).chain(velocities.into_iter().scan(glam::DVec3::ZERO, step)).collect()
}

/// The weights of four values in a row, for the smooth curve that is `t` of the way from the second to the third.
#[inline]
pub(crate) fn catmull_rom(t: f32) -> [f32; 4] {
    [
        t * (t * (1.0 - 0.5 * t) - 0.5),
        1.0 + t * t * (1.5 * t - 2.5),
        t * (0.5 + t * (2.0 - 1.5 * t)),
        t * t * (0.5 * t - 0.5),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_arc_tangent_agrees_with_the_exact_one_all_the_way_round() {
        for (step, radius) in (-9999..10_000).zip([1e-12, 1.0, 3e7].into_iter().cycle()) {
            let (y, x) = (step as f32 * 1e-4 * PI).sin_cos();
            let (y, x) = (y * radius, x * radius);
            assert!((f64::from(atan2_near(y, x)) - f64::from(y).atan2(x.into())).abs() < 3e-7, "{y}, {x}");
        }
        assert_eq!(atan2_near(0.0, 0.0), 0.0);
        assert!(atan2_near(f32::NAN, 1.0).is_nan() && atan2_near(1.0, f32::NAN).is_nan());
    }
}
