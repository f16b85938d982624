//! Keeps generated ground as a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::TerrainError;
use crate::anim::{Asset, Influences, Joint, Mesh, Model, Skeleton, SkinJoint};
use crate::formats::{self, FormatError};
use crate::ground::GroundMesh;
use crate::math::Transform;

/// Writes `ground` as a new GLB named after `clip_file`, and returns its path.
pub(crate) fn write_beside(ground: &GroundMesh, clip_file: &Path) -> Result<PathBuf, TerrainError> {
    let stem = clip_file.file_stem().unwrap_or_default().to_string_lossy();
    let mut names =
        (1..=u16::MAX).map(|number| clip_file.with_file_name(format!("{stem}_ground{number}.glb")));
    let path = names
        .find(|path| !path.exists())
        .ok_or_else(|| TerrainError::Invalid("no name is free for the ground".into()))?;
    let mesh = Mesh {
        positions: ground.positions.clone(),
        normals: vec![Vec3::Y; ground.positions.len()],
        influences: vec![Influences::from_pairs([(0, 1.0)]); ground.positions.len()],
        indices: ground.triangles.concat(),
        skin: vec![SkinJoint { joint: 0, joint_from_mesh: Affine3A::IDENTITY }],
        ..Mesh::default()
    };
    let asset = Asset {
        skeleton: Skeleton { joints: vec![Joint::new("Ground", None, Transform::IDENTITY)] },
        model: Arc::new(Model { meshes: vec![mesh], ..Model::default() }),
        ..Asset::default()
    };
    let bytes =
        formats::gltf::encode_glb(&asset).map_err(|problem| FormatError { path: path.clone(), problem })?;
    formats::write_whole(&path, &bytes, false)?;
    Ok(path)
}
