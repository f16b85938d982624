//! Dressing a file that holds only motion in the character of another.

use std::collections::HashMap;

use glam::Affine3A;

use super::error::{Problem, Result};
use super::world_space::scale_model;
use crate::anim::{Asset, Influences, Mesh, Model, Skeleton, SkinJoint};
use crate::math::{angle_between, median};

/// Bones of one skeleton point the same way in their parents' spaces, to within this many radians.
const SAME_DIRECTION: f32 = 0.35;
/// One skeleton's joints are in the same places to within this share of its longest bone,
const SAME_MISFIT: f32 = 0.05;
/// and past this one, a mesh that is bound to the other's visibly tears.
const TEARING_MISFIT: f32 = 0.25;
/// Clips often lack the fingers and face, which outnumber the rest: this many bones are a body.
const BONES_OF_A_BODY: usize = 15;

/// The model of `character`, bound by name to the joints of `skeleton`.
pub(super) fn bind_model(character: &Asset, skeleton: &Skeleton) -> Result<Model> {
    let own = &character.skeleton;
    if character.model.meshes.is_empty() {
        return Err(Problem::Invalid("it has no mesh to lend".into()));
    }
    let matches = namesakes(own, skeleton);
    check_names(character, &matches)?;
    let size_ratio = size_ratio(own, skeleton, &matches)?;
    if worst_misfit(character, skeleton, &matches, size_ratio) > TEARING_MISFIT {
        return Err(Problem::Invalid(
            "its bones have the clip's names but another shape, so the clip needs retargeting first".into(),
        ));
    }

    let mut model = Model::clone(&character.model);
    let rest = own.world_pose(&own.rest_pose(), Affine3A::IDENTITY);
    let topmost = matches.iter().position(Option::is_some).unwrap_or_default();
    for mesh in &mut model.meshes {
        mesh.node = None;
        let was_own: Vec<bool> = mesh.skin.iter().map(|entry| matches[entry.joint].is_some()).collect();
        for entry in &mut mesh.skin {
            // A joint that the clip lacks stays at rest on the nearest one that it has.
            let carrier = own.lineage(entry.joint).find(|&joint| matches[joint].is_some()).unwrap_or(topmost);
            let carrier_from_joint = if carrier == entry.joint {
                Affine3A::IDENTITY
            } else {
                rest[carrier].inverse() * rest[entry.joint]
            };
            *entry = SkinJoint {
                joint: matches[carrier].unwrap_or_default(),
                joint_from_mesh: carrier_from_joint * entry.joint_from_mesh,
            };
        }
        merge_repeated_joints(mesh, &was_own);
    }
    scale_model(&mut model, size_ratio);
    Ok(model)
}

/// For each joint of `own`, the bone of `skeleton` with its name.
fn namesakes(own: &Skeleton, skeleton: &Skeleton) -> Vec<Option<usize>> {
    let bones = (0..skeleton.joints.len()).rev().filter(|&joint| skeleton.joints[joint].is_bone);
    let by_name: HashMap<_, _> =
        bones.map(|joint| (plain_name(&skeleton.joints[joint].name), joint)).collect();
    own.joints
        .iter()
        .map(|joint| by_name.get(&plain_name(&joint.name)).copied().filter(|_| joint.is_bone))
        .collect()
}

/// Whether the bones of `skeleton` are those of `character`, in whatever unit.
pub(super) fn is_same_skeleton(character: &Asset, skeleton: &Skeleton) -> bool {
    let matches = namesakes(&character.skeleton, skeleton);
    let ratio =
        check_names(character, &matches).and_then(|()| size_ratio(&character.skeleton, skeleton, &matches));
    ratio.is_ok_and(|ratio| worst_misfit(character, skeleton, &matches, ratio) < SAME_MISFIT)
}

/// How far the joint that fits worst is from its namesake on their parents, as a share of the longest bone.
/// A joint that has no one place, as a pelvis on a root has none, is left out.
fn worst_misfit(character: &Asset, theirs: &Skeleton, matches: &[Option<usize>], size_ratio: f32) -> f32 {
    let own = &character.skeleton;
    let is_fixed =
        |joint: usize| character.clips.iter().all(|clip| clip.joints[joint].translation.is_constant());
    let offsets = |joint: usize| {
        let parent = own.joints[joint].parent.filter(|&parent| matches[parent].is_some())?;
        let has_body_above = own.joints[parent].parent.is_some_and(|above| matches[above].is_some());
        let is_bone = is_fixed(joint) && (has_body_above || own.children(parent).count() > 1);
        let namesake = &theirs.joints[matches[joint].filter(|_| is_bone)?];
        Some((own.joints[joint].rest.translation * size_ratio, namesake.rest.translation))
    };
    let pairs: Vec<_> = (0..own.joints.len()).filter_map(offsets).collect();
    let longest = pairs.iter().map(|(own, _)| own.length()).fold(f32::MIN_POSITIVE, f32::max);
    pairs.iter().map(|(own, theirs)| own.distance(*theirs)).fold(0.0, f32::max) / longest
}

/// glTF lets a skin list a joint only once. The joint's own entry is the one kept.
fn merge_repeated_joints(mesh: &mut Mesh, was_own: &[bool]) {
    let mut skin: Vec<SkinJoint> = Vec::new();
    let own_first = [true, false]
        .into_iter()
        .flat_map(|own| mesh.skin.iter().zip(was_own).filter(move |(_, was)| **was == own));
    for (entry, _) in own_first {
        if skin.iter().all(|kept| kept.joint != entry.joint) {
            skin.push(*entry);
        }
    }
    let slots: Vec<u16> = mesh
        .skin
        .iter()
        .map(|entry| skin.iter().position(|kept| kept.joint == entry.joint).unwrap_or_default() as u16)
        .collect();
    for vertex in &mut mesh.influences {
        *vertex = Influences::from_pairs(
            vertex.joints.map(|old| slots[usize::from(old)]).into_iter().zip(vertex.weights),
        );
    }
    mesh.skin = skin;
}

/// Without namespace, case or punctuation, all of which converters change.
fn plain_name(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    name.trim_start_matches("mixamorig").chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn check_names(character: &Asset, matches: &[Option<usize>]) -> Result<()> {
    let bones = || (0..matches.len()).filter(|&joint| character.skeleton.joints[joint].is_bone);
    let (found, all) = (bones().filter(|&joint| matches[joint].is_some()).count(), bones().count());
    if found >= BONES_OF_A_BODY || 2 * found > all {
        return Ok(());
    }
    Err(Problem::Invalid(format!(
        "its skeleton is not the clip's: only {found} of its {all} bones have a namesake there"
    )))
}

/// How many times longer the bones of `theirs` are than their namesakes, each in its parent's units.
fn size_ratio(own: &Skeleton, theirs: &Skeleton, matches: &[Option<usize>]) -> Result<f32> {
    let offsets = || {
        (own.joints.iter().zip(matches))
            .filter(|(joint, _)| joint.parent.is_some_and(|parent| matches[parent].is_some()))
            .filter_map(|(joint, namesake)| {
                Some((joint.rest.translation, theirs.joints[(*namesake)?].rest.translation))
            })
            .filter(|(own, theirs)| own.length() > 0.0 && theirs.length() > 0.0)
    };
    if median(offsets().map(|(own, theirs)| angle_between(own, theirs)))
        .is_some_and(|angle| angle > SAME_DIRECTION)
    {
        return Err(Problem::Invalid(
            "its bones have the clip's names but other axes, so the clip needs retargeting first".into(),
        ));
    }
    Ok(median(offsets().map(|(own, theirs)| theirs.length() / own.length())).unwrap_or(1.0))
}
