//! What a document says of its model, for an export in another format.

use super::channels::CONTACT_NODE;
use super::marks;
use serde_json::Value;

use super::json::{as_index, items};
use super::source::Source;
use crate::formats::details::Details;

/// That of every material that is written here.
pub(super) const ROUGHNESS: f64 = 0.8;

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
    let has_finish = |material: &Value| {
        let surface = &material["pbrMetallicRoughness"];
        let glows = items(&material["emissiveFactor"]).iter().any(|it| it.as_f64() != Some(0.0));
        glows
            || surface["metallicFactor"].as_f64().is_some_and(|it| it != 0.0)
            || surface["roughnessFactor"].as_f64().is_some_and(|it| it != ROUGHNESS)
    };
    let mut primitives = items(&json["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
    let is_foreign = |key: &String| ![marks::KEY, CONTACT_NODE.0, "targetNames"].contains(&key.as_str());
    let has_extras = |item: &Value| {
        item["extras"].as_object().map_or(!item["extras"].is_null(), |extras| extras.keys().any(is_foreign))
    };
    let holders = ["scenes", "nodes", "meshes", "materials", "skins", "animations"];
    let found = [
        ("how metallic, rough or glowing materials are", any_material(&has_finish)),
        ("double-sided materials", any_material(&|material| material["doubleSided"] == true)),
        ("further UV sets", primitives.any(|it| it["attributes"].get("TEXCOORD_1").is_some())),
        (
            "extras",
            holders.iter().flat_map(|kind| items(&json[kind])).chain([json, &json["asset"]]).any(has_extras),
        ),
        (
            "animation of materials and the like",
            source.clips.iter().any(|clip| !clip.other_channels.is_empty()),
        ),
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
