use std::f32::consts::{FRAC_PI_2, PI};

use glam::camera::rh::proj::directx::perspective_infinite_reverse;
use glam::{Affine3A, EulerRot, Mat4, Quat, Vec2, Vec3, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use super::Bounds;

/// A long lens, which keeps a figure's proportions. It spans the height of a viewport.
const FIELD_OF_VIEW_RADIANS: f32 = 30.0 * PI / 180.0;
const RADIANS_PER_POINT: f32 = 0.006;
/// An orthographic view takes in this many metres more than its distance, before and behind its target.
const EXTRA_DEPTH_METRES: f32 = 4.0;
const DISTANCE_RANGE: (f32, f32) = (0.02, 2000.0);

/// A direction to look from, relative to the way a character faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// From ahead, to one side and a little above.
    ThreeQuarter,
    /// The character faces the camera.
    Front,
    /// The character faces right.
    Side,
    /// From above, the character facing right.
    Top,
}

/// A half-line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// Where it meets the plane through `point`, if it does.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then(|| self.origin + self.direction * distance)
    }
}

/// A camera that orbits a point, with a level horizon.
///
/// Screen positions run from a viewport's top left corner, in the same unit as its `size`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// Radians about +Y; at 0 the camera is on the +Z side of its target.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Metres from the target.
    pub distance: f32,
    /// Whether `target` is measured from a moving subject. [`Self::placed`] puts it in the world.
    pub follows: bool,
    /// Whether sizes are the same at any depth: those that a perspective gives them at the target.
    #[serde(default)]
    pub is_orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: Vec3::new(0.0, 0.8, 0.0),
            yaw: -1.0,
            pitch: 0.25,
            distance: 4.6,
            follows: true,
            is_orthographic: false,
        }
    }
}

impl Camera {
    /// Turns about the target, for a pointer dragged by `drag` points. That ends an orthographic view.
    pub fn orbit(&mut self, drag: Vec2) {
        self.is_orthographic &= drag == Vec2::ZERO;
        self.yaw -= drag.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + drag.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides sideways, so that what is at the target stays under a pointer dragged by `drag`.
    pub fn pan(&mut self, drag: Vec2, size: Vec2) {
        let metres_per_point = self.visible_height() / size.y.max(1.0);
        self.target += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * metres_per_point;
    }

    /// Magnifies the picture by `factor`.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(DISTANCE_RANGE.0, DISTANCE_RANGE.1);
    }

    /// The still camera that this one amounts to while its subject is at `subject`.
    pub fn placed(mut self, subject: Vec3) -> Self {
        self.set_follows(false, subject);
        self
    }

    /// Starts or stops following a subject that is now at `subject`, with no jump in the picture.
    pub fn set_follows(&mut self, follows: bool, subject: Vec3) {
        if follows != self.follows {
            self.target += if follows { -subject } else { subject };
        }
        self.follows = follows;
    }

    /// Looks from `view` at a character that faces along `facing`.
    pub fn set_view(&mut self, view: View, facing: Vec3) {
        // Front and side look down a little: a floor seen edge on shows no sliding.
        let (turn, pitch) = match view {
            View::ThreeQuarter => (-0.85, 0.32),
            View::Front => (0.0, 0.1),
            View::Side => (-FRAC_PI_2, 0.1),
            View::Top => (-FRAC_PI_2, FRAC_PI_2),
        };
        self.yaw = facing.x.atan2(facing.z) + turn;
        (self.pitch, self.is_orthographic) = (pitch, false);
    }

    /// Like [`Self::set_view`], but orthographic, and exactly level from the front and the side.
    pub fn square_on(&mut self, view: View, facing: Vec3) {
        self.set_view(view, facing);
        self.is_orthographic = true;
        if matches!(view, View::Front | View::Side) {
            self.pitch = 0.0;
        }
    }

    /// Whether it sees a floor only as a line.
    pub fn is_edge_on(&self) -> bool {
        self.is_orthographic && self.pitch == 0.0
    }

    /// Whether it looks down so steeply that a body would hide its feet.
    pub fn is_overhead(&self) -> bool {
        self.pitch > 1.25
    }

    /// Metres that an orthographic view takes in, before its target and behind it.
    fn half_depth(&self) -> f32 {
        self.distance + EXTRA_DEPTH_METRES
    }

    /// Moves, without turning, and holds still where `bounds` fill a viewport `aspect` times as wide as high.
    pub fn fit(&mut self, bounds: Bounds, aspect: f32) {
        (self.target, self.follows) = (bounds.center(), false);
        let slope = (FIELD_OF_VIEW_RADIANS / 2.0).tan();
        let needed = bounds.corners().map(|corner| {
            let seen = self.rotation().inverse() * (corner - self.target);
            seen.z + seen.y.abs().max(seen.x.abs() / aspect) / slope
        });
        self.distance = needed.into_iter().fold(DISTANCE_RANGE.0, f32::max).min(DISTANCE_RANGE.1);
    }

    /// Holds still, from the side and low down, on a foot planted at `toe`.
    pub fn close_up(&mut self, toe: Vec3, facing: Vec3, leg_length: f32) {
        self.set_view(View::Side, facing);
        (self.pitch, self.follows) = (0.38, false);
        self.target = toe + (Vec3::Y * 0.1 - facing.normalize_or_zero() * 0.05) * leg_length;
        self.distance = 1.75 * leg_length;
    }

    /// Where the camera is.
    pub fn eye(&self) -> Vec3 {
        self.target - self.forward() * self.distance
    }

    /// The unit vector that it looks along.
    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// The projection. Depth is 1 at the near plane and 0 at the far one, or at infinity.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        if self.is_orthographic {
            let (height, depth) = (self.visible_height(), self.half_depth());
            return Mat4::from_translation(Vec3::Z * 0.5)
                * Mat4::from_scale(Vec3::new(2.0 / (height * aspect), 2.0 / height, 0.5 / depth))
                * Mat4::from(Affine3A::from_rotation_translation(self.rotation(), self.target).inverse());
        }
        let world_from_camera = Affine3A::from_rotation_translation(self.rotation(), self.eye());
        perspective_infinite_reverse(FIELD_OF_VIEW_RADIANS, aspect, self.distance * 0.02)
            * Mat4::from(world_from_camera.inverse())
    }

    /// Where `point` appears; `None` if it is behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let clip = self.clip_from_world(size.x / size.y) * point.extend(1.0);
        (clip.w >= clip.z).then(|| (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size)
    }

    /// The line of sight through a screen `position`.
    pub fn ray(&self, position: Vec2, size: Vec2) -> Ray {
        let offset = (position - size / 2.0) * self.visible_height() / size.y;
        if self.is_orthographic {
            let origin = self.target + self.rotation() * Vec3::new(offset.x, -offset.y, self.half_depth());
            return Ray { origin, direction: self.forward() };
        }
        let direction = self.rotation() * Vec3::new(offset.x, -offset.y, -self.distance).normalize();
        Ray { origin: self.eye(), direction }
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    /// Metres from the top of the picture to the bottom, at the target.
    pub(crate) fn visible_height(&self) -> f32 {
        2.0 * self.distance * (FIELD_OF_VIEW_RADIANS / 2.0).tan()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec2 = Vec2::new(640.0, 480.0);

    #[test]
    fn a_ray_passes_through_the_point_that_projects_there() {
        let (camera, point) = (Camera::default(), Vec3::new(0.4, 0.0, -0.7));
        let ray = camera.ray(camera.project(point, SIZE).unwrap(), SIZE);
        assert!(ray.hit_plane(Vec3::ZERO, Vec3::Y).unwrap().distance(point) < 1e-4);
        assert_eq!(camera.project(camera.eye() - camera.forward(), SIZE), None);
    }

    #[test]
    fn a_square_view_keeps_sizes_at_any_depth_until_it_is_turned() {
        for view in [View::Front, View::Side, View::Top] {
            let (mut camera, point) = (Camera::default(), Vec3::new(0.4, 0.1, -0.7));
            camera.square_on(view, Vec3::new(-0.6, 0.0, 0.8));
            let [near, far] = [point, point + camera.forward()].map(|it| camera.project(it, SIZE).unwrap());
            assert!(near.distance(far) < 0.01, "{view:?}");
            assert!(
                camera.ray(near, SIZE).hit_plane(point, camera.forward()).unwrap().distance(point) < 1e-4
            );
            camera.orbit(Vec2::X);
            assert!(!camera.is_orthographic);
        }
    }

    #[test]
    fn panning_keeps_the_target_under_the_pointer() {
        let mut camera = Camera::default();
        let (held, drag) = (camera.target, Vec2::new(50.0, -20.0));
        camera.pan(drag, SIZE);
        assert!(camera.project(held, SIZE).unwrap().distance(SIZE / 2.0 + drag) < 0.01);
    }

    #[test]
    fn from_the_side_and_the_top_a_character_faces_right() {
        for view in [View::Side, View::Top] {
            let (mut camera, facing) = (Camera::default(), Vec3::new(-0.6, 0.0, 0.8));
            camera.set_view(view, facing);
            let ahead = camera.project(camera.target + facing, SIZE).unwrap() - SIZE / 2.0;
            assert!(ahead.x > 100.0 && ahead.y.abs() < 0.01, "{view:?}: {ahead}");
        }
    }

    #[test]
    fn fitted_bounds_touch_the_edge_of_the_picture() {
        let bounds = Bounds { min: Vec3::new(3.0, 0.0, 1.0), max: Vec3::new(9.0, 2.0, 2.0) };
        let mut camera = Camera::default();
        camera.fit(bounds, SIZE.x / SIZE.y);
        let reach = |corner| (camera.project(corner, SIZE).unwrap() / SIZE - 0.5).abs().max_element();
        let furthest = bounds.corners().map(reach).into_iter().fold(0.0, f32::max);
        assert!((furthest - 0.5).abs() < 1e-3, "{furthest}");
    }
}
