//! Moves a whole asset into metres with Y up, leaving no scaled or turned armature above it.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::encoded::Export;
use crate::anim::{Asset, JointTracks, Model, Track};

/// What a new file holds: the source's skeleton, its body or the stand-in, and the solved clips.
pub(super) fn exported_asset(source: &Asset, export: &Export, file_from_world: Affine3A) -> Asset {
    let fallback = export.fallback_model.as_ref().filter(|_| source.model.meshes.is_empty());
    let asset = Asset {
        skeleton: source.skeleton.clone(),
        model: Arc::clone(fallback.unwrap_or(&source.model)),
        clips: export.clips.iter().map(|(_, clip)| clip.clone()).collect(),
        ..Asset::default()
    };
    to_world_space(asset, file_from_world * export.world_from_model)
}

/// `world_from_model` must scale all axes alike.
fn to_world_space(mut asset: Asset, world_from_model: Affine3A) -> Asset {
    let (scale, turn, _) = world_from_model.to_scale_rotation_translation();
    let unit = scale.x;
    for (index, joint) in asset.skeleton.joints.iter_mut().enumerate() {
        let is_root = joint.parent.is_none();
        let convert = |tracks: &mut JointTracks| {
            let place =
                |place: Vec3| if is_root { world_from_model.transform_point3(place) } else { place * unit };
            tracks.translation = map(&tracks.translation, place);
            if is_root {
                tracks.rotation = map(&tracks.rotation, |rotation| turn * rotation);
            }
        };
        let mut rest = JointTracks::constant(joint.rest);
        convert(&mut rest);
        joint.rest = rest.at(0);
        asset.clips.iter_mut().for_each(|clip| convert(&mut clip.joints[index]));
    }
    scale_model(Arc::make_mut(&mut asset.model), unit);
    asset
}

fn map<T: Copy + PartialEq>(track: &Track<T>, convert: impl Fn(T) -> T) -> Track<T> {
    Track::new(track.values().iter().copied().map(convert).collect())
}

/// Resizes `model` for joints whose lengths have all been multiplied by `factor`.
fn scale_model(model: &mut Model, factor: f32) {
    for mesh in &mut model.meshes {
        let offsets = mesh.morph_targets.iter_mut().flat_map(|target| &mut target.positions);
        mesh.positions.iter_mut().chain(offsets).for_each(|position| *position *= factor);
        mesh.skin.iter_mut().for_each(|entry| entry.joint_from_mesh.translation *= factor);
    }
}
