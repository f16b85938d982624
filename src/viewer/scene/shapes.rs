//! Draws the shapes that were fitted to a body.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use super::color::Color;
use super::overlay::{Overlay, Pen};
use crate::rig::physique::{ARMS, Physique};

/// Each as three rings. The arms, which keep out of the rest, have another colour.
pub(super) fn draw(physique: &Physique, pose: &[Affine3A], overlay: &mut Overlay) {
    const SIDES: usize = 24;
    for shape in &physique.shapes {
        let is_arm = shape.segment.limb().is_some_and(|limb| ARMS.contains(&limb));
        let pen = Pen::new(if is_arm { Color::REFUSED } else { Color::LOCKED }, 1.5).behind_meshes(0.2);
        let (placed, hull) = (shape.placed(pose), &shape.hull);
        for [across, along] in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]] {
            let ring: [Vec3; SIDES] = std::array::from_fn(|side| {
                let (sine, cosine) = (side as f32 * TAU / SIDES as f32).sin_cos();
                let way = ((across * cosine + along * sine) * hull.half_size).normalize();
                placed.transform_point3(hull.centre + way * hull.exit(hull.centre, way, 0.0).max(0.0))
            });
            overlay.outline(&ring, pen);
        }
    }
}
