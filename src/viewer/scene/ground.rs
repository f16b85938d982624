//! Gizmos on the ground: its line, probes, the pelvis's drop and the ripples of steps.

use glam::Vec3;

use super::{Camera, Color, Overlay, Pen};
use crate::bake::Bake;
use crate::footing::Floor;

/// Seconds that a ripple lasts.
const RIPPLE_SECONDS: f32 = 0.5;

/// The floor of a level view, which sees it edge on. Its ticks stay put, so that sliding can be read against them.
pub(super) fn draw_floor_line(camera: &Camera, floor: Floor, is_dark: bool, overlay: &mut Overlay) {
    /// Ticks to either side of the middle.
    const TICKS: i32 = 60;
    let (height, across) = (camera.visible_height(), camera.forward().cross(Vec3::Y));
    let spacing = 10_f32.powf((0.5 * height).log10().round() - 1.0);
    let middle = (camera.target.dot(across) / spacing).round();
    let at = |tick: i32| {
        let point = camera.target.reject_from_normalized(across) + across * (middle + tick as f32) * spacing;
        point.with_y(floor.height_at(point))
    };
    let ink = if is_dark { Color::rgb(190, 196, 208) } else { Color::INK };
    overlay.line(at(-4 * TICKS), at(4 * TICKS), Pen::new(ink, 1.2));
    for tick in -TICKS..=TICKS {
        let length = if (middle as i64 + i64::from(tick)) % 5 == 0 { 0.03 } else { 0.012 };
        overlay.line(at(tick), at(tick) - Vec3::Y * length * height, Pen::new(ink.faded(0.6), 1.0));
    }
}

pub(super) fn draw_ripples(bake: &Bake, frame: f64, floor: Floor, overlay: &mut Overlay) {
    let scale = bake.take.character.scale();
    for step in bake.steps_between(frame - f64::from(RIPPLE_SECONDS) * bake.clip.fps(), frame) {
        let age = (frame - step.frame as f64) as f32 * bake.tracks.frame_time / RIPPLE_SECONDS;
        let (center, normal) = surface(bake, floor, step.position);
        let pen = Pen::new(Color::of_leg(step.leg).faded(1.0 - age), 2.0).behind_meshes(0.0);
        overlay.circle(center, normal, (0.06 + 0.2 * age.sqrt()) * scale, pen);
    }
}

/// The point of the ground that a `sole` stands on, and its normal. One on a ladder stands on itself.
pub(super) fn surface(bake: &Bake, floor: Floor, sole: Vec3) -> (Vec3, Vec3) {
    let reach = 0.3 * bake.take.character.scale();
    match bake.take.ground().and_then(|ground| ground.probe(sole, reach, reach)) {
        Some(hit) => (sole.with_y(hit.height), hit.normal),
        None if sole.y - floor.height_at(sole) < 0.2 * reach => {
            (sole.with_y(floor.height_at(sole)), Vec3::new(-floor.slope.x, 1.0, -floor.slope.y).normalize())
        }
        None => (sole, Vec3::Y),
    }
}

pub(super) fn draw_probes(bake: &Bake, frame: f64, overlay: &mut Overlay) {
    let scale = bake.take.character.scale();
    for leg in 0..bake.locks.len() {
        for probe in bake.lock_at(leg, frame).probes.into_iter().flatten() {
            let hit = probe.from.with_y(probe.hit.height);
            overlay.line(probe.from, hit, Pen::new(Color::INK.faded(0.7), 1.2));
            overlay.line(hit, hit + probe.hit.normal * 0.07 * scale, Pen::new(Color::AXES[2], 1.8));
            overlay.dot(hit, Pen::new(Color::of_leg(leg), 4.0));
        }
    }
    if bake.take.ground().is_some() && bake.locks.iter().any(|reports| reports[0].probes.is_some()) {
        let now = bake.take.wrap(frame.round()).0 as usize;
        let (carried, solved) = (bake.take.tracks.pelvis[now], bake.tracks.pelvis[now]);
        overlay.line(solved.with_y(carried.y), solved, Pen::new(Color::PELVIS_DROP, 3.5));
        overlay.dot(solved.with_y(carried.y), Pen::new(Color::WHITE, 4.0));
    }
}
