//! Boxes with rounded edges, which the robot is built of.

use std::f32::consts::FRAC_PI_2;

use footlock::anim::{Influences, Mesh};
use footlock::glam::{Affine3A, Vec3, Vec4};

/// Points on a quarter circle, with both of its ends.
const ARC_POINTS: usize = 4;
const RING_POINTS: usize = 4 * ARC_POINTS;
const RINGS: usize = 2 * ARC_POINTS;

/// In a joint's space, in metres. With every half size equal to the radius, it is a ball.
#[derive(Clone, Copy)]
pub struct Block {
    pub centre: Vec3,
    pub half_size: Vec3,
    pub radius: f32,
    pub color: Vec4,
}

impl Block {
    /// Adds it as a rigid part of the skin's joint at `skin_index`: a ball cut in eight, and drawn apart.
    pub fn add_to(&self, mesh: &mut Mesh, skin_index: u16, mesh_from_joint: Affine3A) {
        let first = mesh.positions.len();
        for (ring, point) in (0..RINGS).flat_map(|ring| (0..RING_POINTS).map(move |point| (ring, point))) {
            let (normal, corner) = direction_and_corner(ring, point);
            let place = self.centre + corner * (self.half_size - self.radius) + normal * self.radius;
            mesh.positions.push(mesh_from_joint.transform_point3(place));
            mesh.normals.push(mesh_from_joint.transform_vector3(normal));
            mesh.colors.push(self.color);
            mesh.influences.push(Influences::from_pairs([(skin_index, 1.0)]));
        }
        let vertex = |ring: usize, point: usize| (first + ring * RING_POINTS + point % RING_POINTS) as u32;
        let sides = (1..RINGS).flat_map(|ring| {
            (0..RING_POINTS).map(move |at| {
                [vertex(ring - 1, at), vertex(ring, at), vertex(ring, at + 1), vertex(ring - 1, at + 1)]
            })
        });
        let top = [0, 1, 2, 3].map(|quarter| vertex(0, quarter * ARC_POINTS));
        let bottom = [3, 2, 1, 0].map(|quarter| vertex(RINGS - 1, quarter * ARC_POINTS));
        mesh.indices.extend(sides.chain([top, bottom]).flat_map(|[a, b, c, d]| [a, b, c, a, c, d]));
    }
}

/// A point of a unit ball, with rings counted from the top, and the signs of the eighth that it belongs to.
fn direction_and_corner(ring: usize, point: usize) -> (Vec3, Vec3) {
    let on_ball = |quarter_turns: &dyn Fn(usize) -> f32| {
        let [down, round] = [ring, point].map(|index| quarter_turns(index) * FRAC_PI_2);
        Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos())
    };
    let quarter = |index: usize| (index / ARC_POINTS) as f32;
    (
        on_ball(&|index| quarter(index) + (index % ARC_POINTS) as f32 / (ARC_POINTS - 1) as f32),
        on_ball(&|index| quarter(index) + 0.5).signum(),
    )
}
