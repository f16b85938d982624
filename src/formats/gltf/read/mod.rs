mod accessor;
mod animation;
mod buffers;
mod compression;
mod curves;
mod frames;
mod material;
mod mesh;
mod nodes;
mod shown;
mod vrm;

use std::path::Path;
use std::sync::Arc;

use accessor::Accessors;
use serde_json::Value;
pub(in crate::formats) use vrm::bone_names;

use super::json::items;
use super::source::Source;
use super::{container, uri};
use crate::anim::{Asset, Clip, Model};
use crate::formats::bytes::Bytes;
use crate::formats::disk::warn_if_outside;
use crate::formats::error::Result;
use crate::math::UpAxis;
use crate::warning::{Warning, WarningKind};

const SUPPORTED_EXTENSIONS: [&str; 11] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

/// A very large file shares those of its tracks that the `likely` clips have.
pub(in crate::formats) fn read(bytes: &Bytes, folder: &Path, likely: &[Clip]) -> Result<(Asset, Source)> {
    let container::Unpacked { json, binary, is_binary } = container::unpack(bytes)?;
    let buffers = buffers::load(&json, binary, folder)?;
    read_unpacked((json, buffers, is_binary), folder, likely)
}

/// The values of one accessor.
pub(super) fn floats(source: &Source, accessor: usize) -> Result<Vec<f32>> {
    Accessors::new(&source.json, &source.buffers)?.floats(accessor)
}

pub(super) fn read_unpacked(
    (json, buffers, is_binary): (Value, Vec<Bytes>, bool),
    folder: &Path,
    likely: &[Clip],
) -> Result<(Asset, Source)> {
    let mut warnings =
        Vec::from_iter(unsupported_extensions(&json).map(|names| WarningKind::LeftOut.warn(names)));
    warn_of_outside_files(&json, folder, &mut warnings);
    let accessors = Accessors::new(&json, &buffers)?;
    let hierarchy = nodes::read(&json)?;
    let (clips, clip_sources) = animation::read(&json, &accessors, &hierarchy, likely, &mut warnings)?;
    let meshes = mesh::read(&json, &accessors, &hierarchy, &mut warnings)?;
    let (materials, textures) = material::read(&json, &accessors, folder, &mut warnings);
    let model = Model { meshes, materials, textures };
    let asset = Asset {
        declared_hinges: Vec::new(),
        declared_rig: vrm::humanoid(&json, |node| hierarchy.name(node)),
        skeleton: hierarchy.skeleton,
        model: Arc::new(model),
        clips,
        declared_unit: Some(1.0),
        declared_up: Some(UpAxis::Y),
        warnings,
    };
    let nodes = hierarchy.node_of_joint;
    Ok((asset, Source { json, buffers, is_binary, folder: folder.to_owned(), nodes, clips: clip_sources }))
}

fn warn_of_outside_files(json: &Value, folder: &Path, warnings: &mut Vec<Warning>) {
    let addresses =
        items(&json["buffers"]).iter().chain(items(&json["images"])).filter_map(|item| item["uri"].as_str());
    for path in
        addresses.filter(|address| !uri::is_data(address)).filter_map(|address| uri::to_path(address).ok())
    {
        warn_if_outside(folder, &folder.join(path), warnings);
    }
}

fn unsupported_extensions(json: &Value) -> Option<String> {
    let listed = items(&json["extensionsUsed"]).iter().chain(items(&json["extensionsRequired"]));
    let mut names: Vec<_> =
        listed.filter_map(Value::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name)).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then(|| format!("not shown, but kept in glTF exports: {}", names.join(", ")))
}
