use glam::{Quat, Vec2, Vec3, Vec3A};

use crate::math::{atan2_near, shortest_arc, sin_cos_near, smoothstep};

/// A knee is not straightened past this, unless it is animated straighter. In radians.
pub(crate) const LEAST_BEND: f32 = 0.14;

/// Two bones and the axis between them, relating the joint's bend to the limb's length.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hinge {
    upper: Vec3A,
    lower: Vec3A,
    axis: Vec3A,
    /// The squared length is `base + swing * cos(bend)`.
    base: f32,
    swing: f32,
    /// In radians; negative when the joint is bent backwards.
    bend: f32,
    /// The sine and cosine of half of it.
    half_bend: (f32, f32),
}

impl Hinge {
    /// The limb through three joints. `straight_axis` says which way it bends when the joints
    /// are too nearly in line to tell.
    #[inline(always)]
    pub fn new(root: Vec3, middle: Vec3, end: Vec3, straight_axis: Vec3) -> Self {
        let (upper, lower) =
            (Vec3A::from(middle) - Vec3A::from(root), Vec3A::from(end) - Vec3A::from(middle));
        let straight_axis = Vec3A::from(straight_axis);
        let normal = upper.cross(lower);
        let sine_squared =
            normal.length_squared() / (upper.length_squared() * lower.length_squared()).max(1e-24);
        let bent_axis = normal.normalize_or(straight_axis) * normal.dot(straight_axis).signum();
        let axis = if upper.dot(lower) < 0.0 || sine_squared >= 0.6 * 0.6 {
            bent_axis
        } else {
            straight_axis.lerp(bent_axis, smoothstep(0.15, 0.6, sine_squared.sqrt())).normalize_or(Vec3A::X)
        };
        let along = upper.dot(axis) * lower.dot(axis);
        let (sine, cosine) = (normal.dot(axis), upper.dot(lower) - along);
        let base = upper.length_squared() + lower.length_squared() + 2.0 * along;
        let radius = (sine * sine + cosine * cosine).sqrt();
        // The direction of half the angle, in the form that keeps its precision.
        let half = if cosine >= 0.0 {
            Vec2::new(radius + cosine, sine)
        } else {
            Vec2::new(sine.abs(), (radius - cosine).copysign(sine))
        };
        let bend = 2.0 * atan2_near(half.y, half.x);
        let half = half.normalize_or(Vec2::X);
        // A joint bent well backwards goes on bending that way.
        let side = if bend < -0.3 { -1.0 } else { 1.0 };
        Self {
            upper,
            lower,
            axis: axis * side,
            base,
            swing: 2.0 * radius,
            bend: bend * side,
            half_bend: (half.y * side, half.x),
        }
    }

    /// How far from straight the joint is, in radians; negative when it is locked a little backwards.
    #[inline]
    pub fn bend(&self) -> f32 {
        self.bend
    }

    /// The distance from root to end at a `bend`, and its rate of change with that bend.
    #[inline]
    pub fn length_at(&self, bend: f32) -> (f32, f32) {
        let (sine, cosine) = if bend.abs() < 3.1 { sin_cos_near(bend) } else { bend.sin_cos() };
        let length = (self.base + self.swing * cosine).max(1e-12).sqrt();
        (length, -0.5 * self.swing * sine / length)
    }

    /// The turns, in world space, of the upper and the lower bone that put the end `to_target`
    /// from the root, or as near as the limb reaches.
    #[inline]
    pub fn reach(&self, to_target: Vec3) -> (Quat, Quat) {
        let size = self.bend_for(to_target);
        // A joint locked backwards comes through straight, and then bends forwards.
        let side = if self.bend < 0.0 { 2.0 * smoothstep(1.0, 3.0, -size / self.bend) - 1.0 } else { 1.0 };
        let (upper, lower, _) = self.fold_toward((0.5 * side * size).sin_cos(), to_target);
        (upper, lower)
    }

    /// Like [`Self::reach`], for a solver that has already chosen to bend by `change`. It also
    /// gives the way from the root to where the end gets.
    ///
    /// Near straight, where a hair's length is a visible angle, that choice is kept.
    #[inline(always)]
    pub(crate) fn reach_with(&self, change: f32, to_target: Vec3) -> (Quat, Quat, Vec3) {
        let chosen = self.bend + change;
        let exactness = smoothstep(0.1, 0.3, chosen);
        let from_square = |sine_squared: f32| (sine_squared.sqrt(), (1.0 - sine_squared).sqrt());
        if exactness == 1.0 {
            return self.fold_toward(from_square(self.half_sine_squared_for(to_target)), to_target);
        }
        let bend =
            if exactness == 0.0 { chosen } else { chosen + (self.bend_for(to_target) - chosen) * exactness };
        // But never so far as to push the end past its target.
        let (least, half) = (self.half_sine_squared_for(to_target * 1.0005), sin_cos_near(0.5 * bend));
        if least <= half.0 * half.0 {
            return self.fold_toward(half, to_target);
        }
        // A joint that is locked backwards stays so while it can, or it would snap through straight.
        let ((sine, cosine), stays_back) = (from_square(least), bend < 0.0 && least < (3.0 * half.0).powi(2));
        self.fold_toward((if stays_back { -sine } else { sine }, cosine), to_target)
    }

    /// The bend that makes the limb as long as `to_target`, or nearest to it.
    #[inline]
    pub fn bend_for(&self, to_target: Vec3) -> f32 {
        2.0 * self.half_sine_squared_for(to_target).sqrt().asin()
    }

    /// Working from the change in length keeps a straight limb still when nothing changes.
    #[inline]
    fn half_sine_squared_for(&self, to_target: Vec3) -> f32 {
        let (now, to_target) = (self.upper + self.lower, Vec3A::from(to_target));
        let change = (to_target - now).dot(to_target + now) / self.swing.max(1e-12);
        (self.half_bend.0.powi(2) - 0.5 * change).clamp(0.0, 1.0)
    }

    /// Takes the sine and cosine of half the new bend.
    #[inline]
    fn fold_toward(&self, (sine, cosine): (f32, f32), to_target: Vec3) -> (Quat, Quat, Vec3) {
        let (old_sine, old_cosine) = self.half_bend;
        let fold = Quat::from_vec4(
            (self.axis * (sine * old_cosine - cosine * old_sine))
                .extend(cosine * old_cosine + sine * old_sine),
        );
        let aim = shortest_arc(self.upper + fold * self.lower, to_target);
        let length_squared = (self.base + self.swing * (1.0 - 2.0 * sine * sine)).max(0.0);
        (aim, aim * fold, to_target * (length_squared / to_target.length_squared().max(1e-12)).sqrt())
    }
}
