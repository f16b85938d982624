//! What a file says of its model that an [`Asset`](crate::anim::Asset) has no place for.

use super::format::Format;
use crate::anim::{Asset, Material, Wrap};
use std::collections::HashMap;

use crate::anim::{Mesh, Model};
use crate::warning::{Warning, WarningKind};

/// A warning lists no more clips than this.
const MOST_NAMED: usize = 8;

/// For an export in another format than the source's.
#[derive(Clone, Debug, Default)]
pub(super) struct Details {
    /// The names of the morph targets of the meshes that each joint holds.
    shape_names: HashMap<usize, Vec<String>>,
    /// What only the source's own file holds, such as "vertex colours".
    not_converted: Vec<String>,
}

impl Details {
    /// `checked` says of each thing that a conversion loses whether the file has it.
    pub(super) fn new(shape_names: HashMap<usize, Vec<String>>, checked: &[(&'static str, bool)]) -> Self {
        Self {
            shape_names,
            not_converted: checked
                .iter()
                .filter(|(_, is_there)| *is_there)
                .map(|(what, _)| (*what).to_owned())
                .collect(),
        }
    }

    /// For a skeleton that has had a joint put in at this index.
    pub(super) fn with_joint_added(self, index: Option<usize>) -> Self {
        let moved = |(joint, names): (usize, _)| {
            (joint + usize::from(index.is_some_and(|index| joint >= index)), names)
        };
        Self { shape_names: self.shape_names.into_iter().map(moved).collect(), ..self }
    }

    /// One for each morph target, or none.
    pub(super) fn shape_names_of(&self, mesh: &Mesh) -> &[String] {
        let names = mesh.node.and_then(|node| self.shape_names.get(&node));
        names.filter(|names| names.len() == mesh.morph_targets.len()).map_or(&[], Vec::as_slice)
    }

    /// Those of a file with no model, whose conversion loses these things.
    pub(super) fn lacking(not_converted: Vec<String>) -> Self {
        Self { not_converted, ..Self::default() }
    }

    /// Names all that a new file in `format` lacks of `asset`, whose `other_clips` are not written.
    pub(super) fn loss_warning(
        &self,
        format: Option<Format>,
        asset: &Asset,
        other_clips: &[&str],
    ) -> Option<Warning> {
        let is_bones_only = matches!(format, Some(Format::Bvh | Format::Npz));
        let is_mirrored =
            |material: &Material| material.wrap.contains(&Wrap::Mirror) && material.texture.is_some();
        let found = [
            ("the mesh and its materials", is_bones_only && !asset.model.own_meshes().is_empty()),
            (
                "the motion of blend shapes",
                is_bones_only && asset.clips.iter().any(|clip| !clip.morphs.is_empty()),
            ),
            (
                "the mirroring of textures",
                format == Some(Format::Fbx) && asset.model.materials.iter().any(is_mirrored),
            ),
        ];
        let mut lost: Vec<String> =
            found.iter().filter(|(_, is_lost)| *is_lost).map(|(what, _)| (*what).to_owned()).collect();
        lost.extend(self.not_converted.iter().cloned());
        lost.extend(match other_clips {
            [] => None,
            names if names.len() > MOST_NAMED => Some(format!("{} other clips", names.len())),
            names => Some(format!("other clips ({})", names.join(", "))),
        });
        (!lost.is_empty())
            .then(|| WarningKind::Lost.warn(format!("not kept from the source: {}", lost.join(", "))))
    }
}

/// The model's meshes in runs that a file holds as one object with several materials.
pub(super) fn objects(model: &Model) -> impl Iterator<Item = &[Mesh]> {
    model.meshes.chunk_by(|a, b| {
        a.node == b.node && a.skin == b.skin && a.morph_targets.len() == b.morph_targets.len()
    })
}
