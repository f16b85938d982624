//! The normals to light a mesh by, which are not always the ones that it came with.

use std::sync::Arc;

use glam::Vec3;

use crate::anim::Mesh;
use crate::viewer::scene::Bounds;

/// A normal suits its triangle if the cosine between them is over this.
const SUITS: f32 = 0.2;
/// Normals are broken if more than this share of the surface has none that suits it. Hair and leaves bend theirs a little.
const MOST_UNSUITED: f32 = 0.4;

/// Pointing out of the mesh, one for each vertex.
pub(super) fn outward(mesh: &Mesh) -> Arc<[Vec3]> {
    let along = |vertex: usize, area: Vec3| {
        mesh.normals.get(vertex).map_or(0.0, |it| it.normalize_or_zero().dot(area.normalize_or_zero()))
    };
    let suited = |sign: f32| {
        faces(mesh)
            .filter(|&(vertex, area, _)| sign * along(vertex, area) > SUITS)
            .map(|it| it.1.length())
            .sum::<f32>()
    };
    let whole: f32 = faces(mesh).map(|(_, area, _)| area.length()).sum();
    if mesh.normals.len() == mesh.positions.len()
        && suited(1.0).max(suited(-1.0)) >= (1.0 - MOST_UNSUITED) * whole
    {
        let sign = normal_sign(mesh);
        return mesh.normals.iter().map(|normal| normal * sign).collect();
    }
    let (mut sums, sign) =
        (vec![Vec3::ZERO; mesh.positions.len()], if is_wound_inward(mesh) { -1.0 } else { 1.0 });
    for (corners, (_, area, _)) in mesh.indices.chunks_exact(3).zip(faces(mesh)) {
        corners.iter().for_each(|&vertex| sums[vertex as usize] += area * sign);
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

/// Each triangle's first corner, its area as a vector, and its offset from the middle of the mesh.
fn faces(mesh: &Mesh) -> impl Iterator<Item = (usize, Vec3, Vec3)> {
    let middle = Bounds::around(mesh.positions.iter().copied()).map_or(Vec3::ZERO, |bounds| bounds.center());
    mesh.indices.as_chunks::<3>().0.iter().map(move |corners| {
        let [a, b, c] = corners.map(|index| mesh.positions[index as usize]);
        (corners[0] as usize, (b - a).cross(c - a), a - middle)
    })
}

pub(super) fn is_wound_inward(mesh: &Mesh) -> bool {
    faces(mesh).map(|(_, area, offset)| area.dot(offset)).sum::<f32>() < 0.0
}

/// -1 for a mesh whose normals point into it, as after a mirroring in some programs, and else 1.
fn normal_sign(mesh: &Mesh) -> f32 {
    let outflow = |(vertex, area, offset): (usize, Vec3, Vec3)| {
        area.length() * mesh.normals.get(vertex).map_or(0.0, |normal| normal.dot(offset))
    };
    let (net, total) =
        faces(mesh).map(outflow).fold((0.0, 0.0), |(net, total), flow| (net + flow, total + flow.abs()));
    if net < -0.5 * total { -1.0 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broken_normals_are_worked_out_again_and_sound_ones_are_kept() {
        let sound = crate::demo::open().asset.model.meshes[0].clone();
        assert_eq!(*outward(&sound), *sound.normals);
        for broken in [Vec3::ZERO, Vec3::Y] {
            let mended = outward(&Mesh { normals: vec![broken; sound.positions.len()], ..sound.clone() });
            let agreeing = mended.iter().zip(&sound.normals).filter(|(a, b)| a.dot(**b) > 0.8).count();
            assert!(10 * agreeing > 9 * mended.len(), "{agreeing} of {}", mended.len());
        }
    }
}
