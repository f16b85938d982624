//! Which meshes a document shows, and whether they fit the limits.

use gltf::json::Node;
use serde_json::Value;

use super::accessor::Accessors;
use super::nodes::Hierarchy;
use crate::formats::error::Result;
use crate::formats::gltf::json::{as_index, items, lookup};
use crate::formats::limits;

pub(super) struct MeshNode<'a> {
    pub(super) joint: usize,
    pub(super) node: &'a Node,
    pub(super) mesh: &'a Value,
}

/// The nodes of the default scene that hold a mesh. With no scene, all such nodes.
pub(super) fn mesh_nodes<'a>(json: &'a Value, hierarchy: &'a Hierarchy) -> Result<Vec<MeshNode<'a>>> {
    let roots = items(&json["scenes"][as_index(&json["scene"]).unwrap_or(0)]["nodes"]);
    let mut is_shown = vec![roots.is_empty(); hierarchy.nodes.len()];
    for root in roots.iter().filter_map(|root| hierarchy.joint(as_index(root)?).ok()) {
        is_shown[root] = true;
    }
    let mut shown = Vec::new();
    for (joint, &node) in hierarchy.node_of_joint.iter().enumerate() {
        is_shown[joint] |= hierarchy.skeleton.joints[joint].parent.is_some_and(|parent| is_shown[parent]);
        let node = &hierarchy.nodes[node];
        if let Some(mesh) = node.mesh.filter(|_| is_shown[joint]) {
            shown.push(MeshNode {
                joint,
                node,
                mesh: lookup(items(&json["meshes"]), mesh.value(), "meshes")?,
            });
        }
    }
    Ok(shown)
}

/// Adds up what the accessors promise, and reads none of them. Many primitives can share one.
pub(super) fn check_size(shown: &[MeshNode], accessors: &Accessors, hierarchy: &Hierarchy) -> Result<()> {
    let (mut vertices, mut values) = (0, 0);
    for MeshNode { node, mesh, .. } in shown {
        let skin = node.skin.and_then(|skin| hierarchy.skins.get(skin.value()));
        for primitive in items(&mesh["primitives"]) {
            let count = accessors.promised(&primitive["attributes"]["POSITION"]).elements;
            // Even an empty primitive takes time.
            vertices += count.max(1) * (1 + items(&primitive["targets"]).len())
                + skin.map_or(0, |skin| skin.joints.len());
            limits::VERTICES.check(vertices)?;
            let attributes =
                primitive["attributes"].as_object().into_iter().flat_map(|attributes| attributes.values());
            values += attributes
                .chain([&primitive["indices"]])
                .map(|index| accessors.promised(index).values)
                .sum::<usize>();
            limits::VALUES.check(values)?;
        }
    }
    Ok(())
}
