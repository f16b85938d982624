//! Adds a root bone to a document and its skins.

use glam::{Affine3A, Mat4};
use gltf::json::accessor::Type;
use serde_json::{Value, json};

use super::binary::Builder;
use super::resources;
use crate::anim::{Asset, Skeleton};
use crate::formats::error::Result;
use crate::formats::gltf::json::{append, as_index, items};
use crate::formats::gltf::source::Source;
use crate::formats::gltf::{read, uri};

/// The document with a node called `name` over the joints `tops`, read again.
pub(in crate::formats) fn with_bone_above(
    source: &Source,
    skeleton: &Skeleton,
    name: &str,
    tops: &[usize],
) -> Result<(Asset, Source)> {
    let mut builder = resources::start(source, source.is_binary);
    let (nodes, root) =
        (Vec::from_iter(tops.iter().map(|&top| Value::from(source.nodes[top]))), source.nodes.len());
    for (holders, key) in [("nodes", "children"), ("scenes", "nodes")] {
        let holders = builder.json.get_mut(holders).and_then(Value::as_array_mut).into_iter().flatten();
        for list in holders.filter_map(|holder| holder.get_mut(key)?.as_array_mut()) {
            if let Some(first) = list.iter().position(|node| nodes.contains(node)) {
                list.retain(|node| !nodes.contains(node));
                list.insert(first, root.into());
            }
        }
    }
    append(&mut builder.json, "nodes", json!({"name": name, "children": nodes}));

    let rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
    let root_from_scene =
        skeleton.joints[tops[0]].parent.map_or(Affine3A::IDENTITY, |parent| rest[parent].inverse());
    for (index, skin) in items(&source.json["skins"]).iter().enumerate() {
        let joint_of = |node: &Value| source.nodes.iter().position(|&own| Some(own) == as_index(node));
        let slots = items(&skin["joints"])
            .iter()
            .enumerate()
            .filter_map(|(slot, node)| Some((joint_of(node)?, slot)));
        let Some((joint, slot)) =
            slots.filter(|&(joint, _)| tops.iter().any(|&top| skeleton.is_under(joint, top))).min()
        else {
            continue;
        };
        if let Some(accessor) = as_index(&skin["inverseBindMatrices"]) {
            let mut matrices = read::floats(source, accessor)?;
            matrices.resize(16 * items(&skin["joints"]).len(), 0.0);
            // It is bound where it rests, as seen from the skin's highest joint.
            matrices.extend(
                (root_from_scene * rest[joint] * Mat4::from_cols_slice(&matrices[16 * slot..]))
                    .to_cols_array(),
            );
            builder.json["skins"][index]["inverseBindMatrices"] =
                builder.floats(&matrices, Type::Mat4, None).into();
        }
        let own = &mut builder.json["skins"][index];
        append(own, "joints", root.into());
        if joint_of(&skin["skeleton"])
            .is_some_and(|joint| tops.iter().any(|&top| skeleton.is_under(joint, top)))
        {
            own["skeleton"] = root.into();
        }
    }

    let (Builder { mut json, bytes, buffer }, mut buffers) = (builder, source.buffers.clone());
    let bytes = bytes.finish()?;
    if !bytes.is_empty() {
        if buffer == buffers.len() {
            append(
                &mut json,
                "buffers",
                json!({"uri": uri::from_data(resources::BUFFER_TYPE, &bytes.read()?)}),
            );
            buffers.push(Default::default());
        }
        (json["buffers"][buffer]["byteLength"], buffers[buffer]) = (bytes.len().into(), bytes);
    }
    read::read_unpacked((json, buffers, source.is_binary), &source.folder, &[])
}
