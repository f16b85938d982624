//! What a file says of its model that an [`Asset`](crate::anim::Asset) has no place for.

use std::collections::HashMap;

use crate::anim::{Mesh, Model};
use crate::warning::{Warning, WarningKind};

/// For an export in another format than the source's.
#[derive(Clone, Debug, Default)]
pub(super) struct Details {
    /// The names of the morph targets of the meshes that each joint holds.
    shape_names: HashMap<usize, Vec<String>>,
    /// What only the source's own file holds, such as "vertex colours".
    not_converted: Vec<&'static str>,
}

impl Details {
    /// `checked` says of each thing that a conversion loses whether the file has it.
    pub(super) fn new(shape_names: HashMap<usize, Vec<String>>, checked: &[(&'static str, bool)]) -> Self {
        Self {
            shape_names,
            not_converted: checked.iter().filter(|(_, is_there)| *is_there).map(|(what, _)| *what).collect(),
        }
    }

    /// One for each morph target, or none.
    pub(super) fn shape_names_of(&self, mesh: &Mesh) -> &[String] {
        let names = mesh.node.and_then(|node| self.shape_names.get(&node));
        names.filter(|names| names.len() == mesh.morph_targets.len()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn loss_warning(&self) -> Option<Warning> {
        (!self.not_converted.is_empty()).then(|| {
            WarningKind::Lost.warn(format!("not kept from the source: {}", self.not_converted.join(", ")))
        })
    }
}

/// The model's meshes in runs that a file holds as one object with several materials.
pub(super) fn objects(model: &Model) -> impl Iterator<Item = &[Mesh]> {
    model.meshes.chunk_by(|a, b| {
        a.node == b.node && a.skin == b.skin && a.morph_targets.len() == b.morph_targets.len()
    })
}
