//! What a document says of its model, for an export in another format.

use serde_json::Value;

use super::json::{as_index, items};
use super::source::Source;
use crate::formats::details::Details;

pub(in crate::formats) fn details(source: &Source) -> Details {
    let json = &source.json;
    let names = |(joint, &node): (usize, &usize)| {
        let mesh = &json["meshes"][as_index(&json["nodes"][node]["mesh"])?];
        let names = items(&mesh["extras"]["targetNames"]).iter().map(|name| name.as_str().map(str::to_owned));
        Some((joint, names.collect::<Option<_>>()?))
    };
    let any_material = |test: &dyn Fn(&Value) -> bool| items(&json["materials"]).iter().any(test);
    let has_other_map = |material: &Value| {
        ["normalTexture", "occlusionTexture", "emissiveTexture"].iter().any(|map| material.get(map).is_some())
            || material["pbrMetallicRoughness"].get("metallicRoughnessTexture").is_some()
    };
    let found = [
        ("textures other than the base colour", any_material(&has_other_map)),
        (
            "transparency",
            any_material(&|material| material["alphaMode"].as_str().is_some_and(|mode| mode != "OPAQUE")),
        ),
        ("cameras", !items(&json["cameras"]).is_empty()),
        ("the data of extensions, such as lights or a VRM's", json["extensions"].is_object()),
    ];
    Details::new(source.nodes.iter().enumerate().filter_map(names).collect(), &found)
}
