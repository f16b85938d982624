//! Takes clips out of a document, and with them the data that only they used.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::anim::Asset;
use crate::formats::bytes::{Bytes, Spool};
use crate::formats::error::Result;
use crate::formats::gltf::json::{as_index, items};
use crate::formats::gltf::read;
use crate::formats::gltf::source::Source;

/// The document with only the clip at the index `kept`, or with none, read again.
pub(in crate::formats) fn with_no_clip_but(source: &Source, kept: Option<usize>) -> Result<(Asset, Source)> {
    let (mut json, mut buffers) = (source.json.clone(), source.buffers.clone());
    let animations = kept.iter().flat_map(|&kept| &source.clips[kept].animations);
    set_list(
        &mut json,
        "animations",
        animations.map(|&index| source.json["animations"][index].clone()).collect(),
    );
    // A buffer beside the file is shared by all that are split from it, and a compressed one cannot be cut.
    let is_plain = items(&json["bufferViews"]).iter().all(|view| view["extensions"].is_null());
    if let ([chunk], true) =
        (&mut buffers[..], source.is_binary && json["buffers"][0]["uri"].is_null() && is_plain)
    {
        drop_unused(&mut json, "accessors", accessor_references);
        drop_unused(&mut json, "bufferViews", view_references);
        *chunk = repacked(&mut json, chunk)?;
        if chunk.is_empty() {
            buffers.clear();
            set_list(&mut json, "buffers", Vec::new());
        }
    }
    read::read_unpacked((json, buffers, source.is_binary), &source.folder, &[])
}

/// glTF forbids an empty list.
fn set_list(json: &mut Value, key: &str, list: Vec<Value>) {
    if list.is_empty() {
        json.as_object_mut().and_then(|document| document.shift_remove(key));
    } else {
        json[key] = list.into();
    }
}

type Visit<'a> = &'a mut dyn FnMut(&mut Value);

/// Removes each item of the list `key` that none of the `references` is to, and numbers the others anew.
fn drop_unused(json: &mut Value, key: &str, references: fn(&mut Value, Visit)) {
    let mut used = BTreeSet::new();
    references(json, &mut |reference| used.extend(as_index(reference)));
    let used = Vec::from_iter(used);
    references(json, &mut |reference| {
        as_index(reference)
            .and_then(|old| used.binary_search(&old).ok())
            .into_iter()
            .for_each(|new| *reference = new.into());
    });
    set_list(json, key, used.iter().map(|&index| json[key][index].clone()).collect());
}

fn accessor_references(json: &mut Value, visit: Visit) {
    let paths = [
        "meshes/*/primitives/*/attributes/*",
        "meshes/*/primitives/*/indices",
        "meshes/*/primitives/*/targets/*/*",
        "meshes/*/primitives/*/extensions/CESIUM_primitive_outline/indices",
        "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
        "skins/*/inverseBindMatrices",
        "animations/*/samplers/*/input",
        "animations/*/samplers/*/output",
    ];
    paths.into_iter().for_each(|path| follow(json, &Vec::from_iter(path.split('/')), visit));
}

/// Extensions name their views as the standard does.
fn view_references(json: &mut Value, visit: Visit) {
    json.get_mut("bufferView").into_iter().for_each(&mut *visit);
    follow(json, &["*"], &mut |member| view_references(member, visit));
}

/// Visits what `path` leads to, where a star stands for every member.
fn follow(json: &mut Value, path: &[&str], visit: Visit) {
    match (path, json) {
        ([], json) => visit(json),
        (["*", rest @ ..], Value::Array(members)) => {
            members.iter_mut().for_each(|member| follow(member, rest, visit))
        }
        (["*", rest @ ..], Value::Object(members)) => {
            members.values_mut().for_each(|member| follow(member, rest, visit))
        }
        ([key, rest @ ..], json) => {
            json.get_mut(key).into_iter().for_each(|member| follow(member, rest, visit))
        }
    }
}

/// The bytes of the views that are left, one after another.
fn repacked(json: &mut Value, chunk: &Bytes) -> Result<Bytes> {
    let mut packed = Spool::default();
    follow(json, &["bufferViews", "*"], &mut |view| {
        let [start, length] = ["byteOffset", "byteLength"].map(|key| as_index(&view[key]).unwrap_or(0));
        packed.align(0);
        view["byteOffset"] = packed.len().into();
        packed.push_all(&chunk.within(start..start + length));
    });
    json["buffers"][0]["byteLength"] = packed.len().into();
    packed.finish()
}
