//! What an animation's channels move.

use serde_json::Value;

use super::json::as_index;

const NODE_PATHS: [&str; 4] = ["translation", "rotation", "scale", "weights"];
/// In the `extras` of a node that only carries a contact curve.
pub(super) const CONTACT_NODE: (&str, &str) = ("footlock", "contact curve");

/// The node that `channel` moves and which of its properties, by its own target or by `KHR_animation_pointer`.
pub(super) fn target(channel: &Value) -> Option<(usize, &'static str)> {
    let target = &channel["target"];
    let (node, path) = match target["extensions"]["KHR_animation_pointer"]["pointer"].as_str() {
        Some(pointer) => pointer
            .strip_prefix("/nodes/")?
            .split_once('/')
            .and_then(|(node, path)| Some((node.parse().ok()?, path)))?,
        None => (as_index(&target["node"])?, target["path"].as_str()?),
    };
    Some((node, NODE_PATHS.into_iter().find(|known| *known == path)?))
}

pub(super) fn is_contact_node(node: &Value) -> bool {
    node["extras"][CONTACT_NODE.0] == CONTACT_NODE.1
}
