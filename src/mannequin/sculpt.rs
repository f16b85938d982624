//! Skinned surfaces stretched over rings of points.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, Vec4};

use super::anatomy::Pose;
use crate::anim::{Influences, Mesh, SkinJoint};

/// A level cut through an upright part: its height, half its width, and how far it reaches in
/// front and behind.
pub(super) type Section = [f32; 4];

/// Rounds off the corners of a profile, which doubles its sections.
pub(super) fn smoothed(sections: &[Section]) -> Vec<Section> {
    let cut = |pair: &[Section]| {
        [0.25, 0.75].map(|share| Vec4::from(pair[0]).lerp(pair[1].into(), share).to_array())
    };
    let middle = sections.windows(2).flat_map(cut);
    sections.first().copied().into_iter().chain(middle).chain(sections.last().copied()).collect()
}

/// A ring of `sides` points for each section: an ellipse at a `squareness` of 0, nearer a box above.
pub(super) fn rings(
    sections: &[Section],
    sides: usize,
    squareness: f32,
    mesh_from_part: Affine3A,
) -> Vec<Vec<Vec3>> {
    let ring = |&[y, half_width, front, back]: &Section| {
        let point = |side| {
            let (sin, cos) = (side as f32 * TAU / sides as f32).sin_cos();
            let swell = 1.0 + squareness * (2.0 * sin * cos).powi(2);
            let z = (front - back) / 2.0 + cos * swell * (front + back) / 2.0;
            mesh_from_part.transform_point3(Vec3::new(sin * swell * half_width, y, z))
        };
        (0..sides).map(point).collect()
    };
    sections.iter().map(ring).collect()
}

/// A mesh in the making.
#[derive(Default)]
pub(super) struct Sculpt(Mesh);

impl Sculpt {
    /// The index in the skin of `joint`, whose part `world_from_mesh` carries to its place in `pose`.
    pub fn bind(&mut self, pose: &Pose, joint: usize, world_from_mesh: Affine3A) -> u16 {
        let skin = &mut self.0.skin;
        let index = skin.iter().position(|bound| bound.joint == joint).unwrap_or_else(|| {
            // A joint scaled to nothing has no inverse.
            let joint_from_mesh = Some(pose.0[joint].inverse() * world_from_mesh).filter(Affine3A::is_finite);
            skin.push(SkinJoint { joint, joint_from_mesh: joint_from_mesh.unwrap_or_default() });
            skin.len() - 1
        });
        index as u16
    }

    /// Adds a closed surface through `rings`. Each face takes the `color` of its middle, so that
    /// colours meet in crisp lines.
    pub fn loft(
        &mut self,
        rings: &[Vec<Vec3>],
        weights: impl Fn(Vec3) -> Vec<(u16, f32)>,
        color: impl Fn(Vec3) -> Vec4,
    ) {
        let mut points = rings.concat();
        let quads = closed_quads(&mut points, rings[0].len());
        let area =
            |quad: &[usize; 4]| (points[quad[2]] - points[quad[0]]).cross(points[quad[3]] - points[quad[1]]);
        let volume: f32 = quads.iter().map(|quad| area(quad).dot(points[quad[0]] - points[0])).sum();
        let mut normals = vec![Vec3::ZERO; points.len()];
        for quad in &quads {
            for &corner in quad {
                normals[corner] += area(quad) * volume.signum();
            }
        }

        let (mesh, mut vertices) = (&mut self.0, HashMap::new());
        for mut quad in quads.iter().copied() {
            if volume < 0.0 {
                quad.reverse();
            }
            let color = color(quad.iter().map(|&corner| points[corner]).sum::<Vec3>() / 4.0);
            let [a, b, c, d] = quad.map(|corner| {
                *vertices.entry((corner, color.to_array().map(f32::to_bits))).or_insert_with(|| {
                    mesh.positions.push(points[corner]);
                    mesh.normals.push(normals[corner].normalize_or(Vec3::Y));
                    mesh.colors.push(color);
                    mesh.influences.push(Influences::from_pairs(weights(points[corner])));
                    mesh.positions.len() as u32 - 1
                })
            });
            let triangles = [[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c);
            mesh.indices.extend(triangles.flatten());
        }
    }

    /// `None` if nothing was added.
    pub fn finish(self) -> Option<Mesh> {
        (!self.0.indices.is_empty()).then_some(Mesh { material: Some(0), ..self.0 })
    }
}

/// The faces between rings of `sides` points, and over each end to a point added in its middle.
fn closed_quads(points: &mut Vec<Vec3>, sides: usize) -> Vec<[usize; 4]> {
    let count = points.len();
    for ring in [0, count - sides] {
        points.push(points[ring..ring + sides].iter().sum::<Vec3>() / sides as f32);
    }
    let last = count / sides + 1;
    let index = |ring: usize, side: usize| match ring {
        0 => count,
        _ if ring == last => count + 1,
        _ => (ring - 1) * sides + side % sides,
    };
    let faces = (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side)));
    faces
        .map(|(ring, side)| {
            [index(ring, side), index(ring, side + 1), index(ring + 1, side + 1), index(ring + 1, side)]
        })
        .collect()
}
