//! Contacts as curves. glTF has no curves of its own, so each is the height of an empty node.

use glam::Vec3;
use serde_json::{Value, json};

use super::tracks::Samples;
use crate::anim::Track;
use crate::formats::contact_curves::Curve;
use crate::formats::gltf::channels::{CONTACT_NODE, is_contact_node};
use crate::formats::gltf::json::{append, as_index, items};

/// Each curve's node, which is added if need be, and its channel.
pub(super) fn channels(json: &mut Value, curves: Vec<Curve>) -> Vec<(usize, Samples)> {
    let channel = |curve: Curve| {
        let mut samples = Samples::vectors(
            "translation",
            &Track::new(curve.values.iter().map(|value| Vec3::Y * value).collect()),
        );
        samples.is_stepped = curve.is_stepped;
        (node_named(json, &curve.name), samples)
    };
    curves.into_iter().map(channel).collect()
}

fn node_named(json: &mut Value, name: &str) -> usize {
    if let Some(node) =
        items(&json["nodes"]).iter().position(|node| is_contact_node(node) && node["name"] == name)
    {
        return node;
    }
    let node = append(json, "nodes", json!({"name": name, "extras": {CONTACT_NODE.0: CONTACT_NODE.1}}));
    let scene = as_index(&json["scene"]).unwrap_or(0);
    if !items(&json["scenes"][scene]["nodes"]).is_empty() {
        append(&mut json["scenes"][scene], "nodes", node.into());
    }
    node
}
