//! The parents and the names that an archive gives its own joints.

use super::array::{Array, find_any};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

const PARENT_KEYS: [&str; 6] =
    ["parents", "parent", "joint_parents", "parent_indices", "parent_names", "kintree_table"];
pub(super) const NAME_KEYS: [&str; 5] = ["joint_names", "names", "bone_names", "body_names", "joints"];

/// Its joints are put with parents before children.
#[derive(Clone, Debug)]
pub(super) struct Hierarchy {
    /// Where each is in the file.
    pub(super) order: Vec<usize>,
    pub(super) parents: Vec<Option<usize>>,
}

/// In the file's order, if it names exactly this many `joints`.
pub(super) fn names(arrays: &[Array], members: &[Vec<u8>], joints: usize) -> Option<Vec<String>> {
    let lists = NAME_KEYS.iter().filter_map(|key| find_any(arrays, &[key])?.texts(members));
    lists.into_iter().find(|names| names.len() == joints && names.iter().all(|name| !name.is_empty()))
}

impl Hierarchy {
    pub(super) fn read(arrays: &[Array], members: &[Vec<u8>]) -> Result<Option<Self>> {
        let Some(array) = find_any(arrays, &PARENT_KEYS) else { return Ok(None) };
        let bad =
            || Problem::Invalid(format!("{array} should give each joint its parent, or -1, with no circle"));
        let list = if matches!(array.shape()[..], [1 | 2, _]) { array.part(0) } else { array.clone() };
        limits::JOINTS.check(list.shape().into_iter().product())?;
        let by_name = || {
            let parents = list.texts(members)?;
            let names = names(arrays, members, parents.len())?;
            Some(
                parents
                    .iter()
                    .map(|it| names.iter().position(|name| name == it).map_or(-1.0, |it| it as f64))
                    .collect(),
            )
        };
        let numbers: Vec<f64> =
            list.numbers(members).or_else(by_name).filter(|it| !it.is_empty()).ok_or_else(bad)?;
        // A root's parent is written as -1, as that in an unsigned type, or as the root itself.
        let parent = |joint: usize| {
            Some(numbers[joint] as usize)
                .filter(|&it| numbers[joint] >= 0.0 && it < numbers.len() && it != joint)
        };
        let depth = |joint: usize| {
            std::iter::successors(Some(joint), |&it| parent(it)).take(numbers.len() + 1).count()
        };
        let depths = Vec::from_iter((0..numbers.len()).map(depth));
        let deepest = depths.iter().copied().max().unwrap_or(0);
        if deepest > numbers.len() {
            return Err(bad());
        }
        limits::NESTING.check(deepest)?;
        let mut order = Vec::from_iter(0..numbers.len());
        if order.iter().any(|&joint| parent(joint) > Some(joint)) {
            order.sort_by_key(|&joint| depths[joint]);
        }
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &joint)| places[joint] = place);
        Ok(Some(Self {
            parents: order.iter().map(|&joint| parent(joint).map(|it| places[it])).collect(),
            order,
        }))
    }
}
