//! Ground to try a clip on: a slope, stairs, rough ground or the user's own mesh, probed by
//! rapier3d ray casts.

mod choice;
#[cfg(any(feature = "viewer", feature = "internals"))]
pub(crate) mod following;
mod lay;
mod shapes;
#[cfg(feature = "viewer")]
mod write;

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rapier3d::prelude::{Collider, ColliderBuilder, Ray};

#[cfg(any(feature = "viewer", feature = "internals"))]
pub use choice::Dimension;
pub use choice::{Shape, TerrainChoice};
#[cfg(feature = "viewer")]
pub(crate) use write::write_beside;

use crate::formats::{self, FormatError};
use crate::ground::{Ground, GroundMesh, Hit};
use crate::math::UpAxis;

/// Why there is no terrain.
#[derive(Debug, thiserror::Error)]
pub enum TerrainError {
    /// The mesh's file could not be read.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A size is out of range, or there is nothing to stand on.
    #[error("{0}")]
    Invalid(String),
}

/// Static triangles that feet can stand on.
pub struct Terrain {
    collider: Collider,
    mesh: Arc<GroundMesh>,
}

impl Terrain {
    /// Fails if `mesh` has no triangles, or one that cannot be placed.
    pub fn new(mesh: GroundMesh) -> Result<Self, TerrainError> {
        let is_placed =
            |&index: &u32| mesh.positions.get(index as usize).is_some_and(|position| position.is_finite());
        if !mesh.triangles.iter().flatten().all(is_placed) {
            return Err(TerrainError::Invalid("the ground has a triangle with no place".into()));
        }
        let builder = ColliderBuilder::trimesh(mesh.positions.clone(), mesh.triangles.clone());
        let builder = builder.map_err(|_| TerrainError::Invalid("the ground has no triangles".into()))?;
        Ok(Self { collider: builder.build(), mesh: Arc::new(mesh) })
    }

    /// Every mesh of a file, where its rest pose puts it.
    pub fn open(path: &Path) -> Result<Self, TerrainError> {
        let asset = formats::open(path)?.asset;
        let (unit, up) = (asset.declared_unit.unwrap_or(1.0), asset.declared_up.unwrap_or(UpAxis::Y));
        let world_from_model =
            Affine3A::from_scale_rotation_translation(Vec3::splat(unit), up.to_y_up(), Vec3::ZERO);
        let pose = asset.skeleton.world_pose(&asset.skeleton.rest_pose(), world_from_model);
        let mut ground = GroundMesh::default();
        for mesh in &asset.model.meshes {
            let first = ground.positions.len() as u32;
            ground
                .positions
                .extend((0..mesh.positions.len()).map(|vertex| mesh.skinned_position(vertex, &pose)));
            ground.triangles.extend(
                mesh.indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners: &[u32; 3]| corners.map(|index| first + index)),
            );
        }
        Self::new(ground).map_err(|error| TerrainError::Invalid(format!("{}: {error}", path.display())))
    }
}

impl Ground for Terrain {
    fn probe(&self, point: Vec3, above: f32, below: f32) -> Option<Hit> {
        let ray = Ray::new(point + Vec3::Y * above, Vec3::NEG_Y);
        let hit = self.collider.shape().cast_local_ray_and_get_normal(&ray, above + below, false)?;
        let normal = (hit.normal * hit.normal.y.signum()).normalize_or(Vec3::Y);
        Some(Hit { height: point.y + above - hit.time_of_impact, normal })
    }

    fn mesh(&self) -> Option<Arc<GroundMesh>> {
        Some(self.mesh.clone())
    }
}
