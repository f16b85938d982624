use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::Quality;
use crate::viewer::scene::{Bounds, Frame};

/// Gamma-encoded. The floor fades into it.
const SKY: Vec3 = Vec3::new(0.925, 0.935, 0.95);
const DARK_SKY: Vec3 = Vec3::new(0.16, 0.168, 0.185);
/// How much of its light a dark floor keeps.
const DARK_GROUND_LIGHT_SHARE: f32 = 0.33;
/// The grid repeats over this many metres.
const GRID_PERIOD_METRES: f32 = 1.0;

/// What every shader knows about a frame; see `shaders/common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Globals {
    pub clip_from_world: Mat4,
    sun_from_world: Mat4,
    patch_from_world: Mat4,
    pub eye: Vec3,
    floor_height: f32,
    to_sun: Vec3,
    pub fog_distance: f32,
    pub sky: Vec3,
    figure_scale: f32,
    sun_size: Vec2,
    patch_size: Vec2,
    grid_origin: Vec2,
    ground_brightness: f32,
    padding: f32,
}

impl Globals {
    /// `casters` are points whose hull holds the solid figures, which are `figure_scale` times a
    /// person's size.
    pub fn new(frame: &Frame, aspect: f32, casters: &[Vec3], figure_scale: f32, quality: Quality) -> Self {
        let camera = &frame.camera;
        // The sun keeps to the camera's shoulder, so a figure is lit from whichever side it is seen.
        let to_sun = Mat3::from_rotation_y(camera.yaw) * Vec3::new(0.44, 0.83, 0.34).normalize();
        let lowest = casters.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
        // A shadow that falls far from its figure would spread the map too thin.
        let floor_height = frame.floor.height_at(casters.first().copied().unwrap_or(camera.target));
        let ground = floor_height.max(lowest - 1.5 * figure_scale);
        let shadows = casters.iter().map(|&point| point - to_sun * (point.y - ground).max(0.0) / to_sun.y);
        // What is well above the feet occludes too little to be worth drawing.
        let capped = casters.iter().map(|point| point.with_y(point.y.min(lowest + 0.25 * figure_scale)));
        let shaded: Vec<Vec3> = capped.chain(shadows).collect();
        let sun = MapView::fit(-to_sun, casters, figure_scale, quality.sun_texels());
        // The sampling pattern repeats every three texels, and must not crawl over the ground.
        let patch = MapView::fit(Vec3::Y, &shaded, figure_scale, quality.patch_texels() / 3);
        Self {
            clip_from_world: camera.clip_from_world(aspect),
            sun_from_world: sun.map_from_world,
            patch_from_world: patch.map_from_world,
            eye: camera.eye(),
            floor_height,
            to_sun,
            fog_distance: 3.0 * camera.distance + 14.0 * figure_scale,
            sky: if frame.is_dark { DARK_SKY } else { SKY },
            figure_scale,
            sun_size: sun.size,
            patch_size: patch.size,
            grid_origin: (camera.target.xz() / GRID_PERIOD_METRES).round() * GRID_PERIOD_METRES,
            ground_brightness: if frame.is_dark { DARK_GROUND_LIGHT_SHARE } else { 1.0 },
            padding: 0.0,
        }
    }
}

/// A square orthographic view.
struct MapView {
    map_from_world: Mat4,
    /// Metres across, and metres deep.
    size: Vec2,
}

impl MapView {
    /// Looks along `direction` at `points`. The view grows by steps and moves by whole
    /// `steps` of its width, so that a still shadow does not shimmer while its figure moves.
    fn fit(direction: Vec3, points: &[Vec3], figure_scale: f32, steps: u32) -> Self {
        let (right, up) = direction.any_orthonormal_pair();
        let view_from_world = Mat3::from_cols(right, up, direction).transpose();
        let seen = Bounds::around(points.iter().map(|&point| view_from_world * point))
            .unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let (margin, growth) = (0.15 * figure_scale, 0.5 * figure_scale);
        let width = ((seen.size().xy().max_element() + 2.0 * margin) / growth).ceil() * growth;
        let step = width / steps as f32;
        let origin = ((seen.center().xy() / step).round() * step).extend(seen.min.z - margin);
        let depth = seen.size().z + 2.0 * margin;
        let map_from_world = Mat4::from_scale(Vec3::new(2.0 / width, 2.0 / width, 1.0 / depth))
            * Mat4::from_translation(-origin)
            * Mat4::from_mat3(view_from_world);
        Self { map_from_world, size: Vec2::new(width, depth) }
    }
}
