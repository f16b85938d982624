//! Binary and ASCII files, through ufbx. Model space keeps the file's unit, with Y up.

mod joints;
mod material;
mod mesh;
mod source;
mod takes;
mod values;

use std::path::Path;
use std::sync::Arc;

use values::{joint_of, transform};

use super::source::Source;
use crate::anim::{Asset, Joint, Model, Skeleton};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;
use crate::math::UpAxis;

/// Compressed arrays grow when read, but a sound file never by this much.
const MEMORY_PER_BYTE: usize = 256;
const LEAST_MEMORY: usize = 64 << 20;
/// Older files keep their curves in another way.
const FIRST_PATCHED_VERSION: u32 = 7000;

pub(in crate::formats) fn read(bytes: Vec<u8>, folder: &Path) -> Result<(Asset, Source)> {
    let scene = ufbx::load_memory(&bytes, load_options(bytes.len())).map_err(|error| {
        Problem::Invalid(
            format!("not a sound FBX file: {} {}", error.description, error.info()).trim_end().to_owned(),
        )
    })?;
    limits::JOINTS.check(scene.nodes.len())?;
    let mut warnings = Vec::new();
    let skeleton = read_skeleton(&scene)?;
    let (clips, take_sources) = takes::read(&scene, &skeleton, &mut warnings)?;
    let meshes = mesh::read(&scene)?;
    let (materials, textures) = material::read(&scene, folder, &mut warnings);
    let model = Model { meshes, materials, textures };
    let kind = &scene.metadata;
    let source = Source {
        pictures: material::pictures(&scene, folder),
        folder: folder.to_owned(),
        bytes: (!kind.ascii && !kind.big_endian && kind.version >= FIRST_PATCHED_VERSION).then_some(bytes),
        ticks_per_second: kind.ktime_second as f64,
        scene_rate: takes::scene_rate(&scene),
        models: source::models(&scene),
        takes: take_sources,
        details: source::details(&scene),
    };
    let asset = Asset {
        skeleton,
        model: Arc::new(model),
        clips,
        declared_unit: Some(scene.settings.unit_meters as f32).filter(|unit| unit.is_normal() && *unit > 0.0),
        declared_up: Some(UpAxis::Y),
        declared_hinges: Vec::new(),
        declared_rig: None,
        warnings,
    };
    Ok((asset, source))
}

fn load_options<'a>(file_size: usize) -> ufbx::LoadOpts<'a> {
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: LEAST_MEMORY.max(file_size.saturating_mul(MEMORY_PER_BYTE)),
        ..Default::default()
    };
    ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::NESTING.most as u32,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        // These leave plain parent-times-child transforms, which is all that a skeleton can hold.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        clean_skin_weights: true,
        ..Default::default()
    }
}

fn read_skeleton(scene: &ufbx::Scene) -> Result<Skeleton> {
    let mut is_skinned = vec![false; scene.nodes.len()];
    for bone in scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
        is_skinned[joint_of(bone)] = true;
    }
    let has_bones = !scene.bones.is_empty() || is_skinned.contains(&true);
    let mut joints: Vec<Joint> = Vec::new();
    for node in &scene.nodes {
        let parent = node.parent.as_deref().map(joint_of).filter(|&parent| parent < joints.len());
        let is_prop = node.camera.is_some() || node.light.is_some() || node.is_geometry_transform_helper;
        let is_bare_child = node.mesh.is_none() && parent.is_some_and(|parent| joints[parent].is_bone);
        let is_bone = node.bone.is_some()
            || is_skinned[joints.len()]
            || (!is_prop && !node.is_root && (is_bare_child || !has_bones));
        let name = match (&*node.element.name, parent) {
            ("", None) => "Scene".to_owned(),
            ("", Some(_)) if node.is_scale_helper || node.is_geometry_transform_helper => {
                format!("helper {}", joints.len())
            }
            ("", Some(_)) => format!("node {}", joints.len()),
            (name, _) => name.to_owned(),
        };
        let rest = transform(&node.local_transform)
            .ok_or_else(|| Problem::Invalid(format!("the transform of \"{name}\" is not finite")))?;
        joints.push(Joint { is_bone, ..Joint::new(name, parent, rest) });
    }
    Ok(Skeleton { joints })
}
