//! The humanoid maps of VRM 0, VRM 1 and VRMA.

use serde_json::Value;

use crate::anim::{RigNames, Skeleton};
use crate::formats::gltf::json::{as_index, items};
use crate::formats::gltf::source::Source;
use crate::settings::{BoneNames, LegNames, Limb, Role};

/// Each mapped bone's standard name, and its node.
pub(super) fn human_bones(json: &Value) -> Vec<(&str, usize)> {
    let bones = |extension: &str| &json["extensions"][extension]["humanoid"]["humanBones"];
    let by_key = ["VRMC_vrm", "VRMC_vrm_animation"]
        .into_iter()
        .filter_map(|extension| bones(extension).as_object())
        .flatten();
    let listed = items(bones("VRM")).iter().filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
    (by_key.map(|(name, bone)| (name.as_str(), bone)).chain(listed))
        .filter_map(|(name, bone)| Some((name, as_index(&bone["node"])?)))
        .collect()
}

pub(super) fn humanoid(json: &Value, name_of_node: impl Fn(usize) -> Option<String>) -> Option<RigNames> {
    let bones = human_bones(json);
    let name = |bone: &str| {
        let &(_, node) = bones.iter().find(|(name, _)| *name == bone)?;
        name_of_node(node)
    };
    let leg = |side: &str| {
        let part = |part: &str| name(&format!("{side}{part}"));
        let (hip, knee, ankle) = (part("UpperLeg")?, part("LowerLeg")?, part("Foot")?);
        Some(LegNames { name: side.to_owned(), hip, knee, ankle, toe: part("Toes"), toe_end: None })
    };
    Some(RigNames { pelvis: name("hips"), legs: vec![leg("left")?, leg("right")?] })
}

/// The joints that the map gives for a body's roles.
pub(in crate::formats) fn bone_names(source: &Source, skeleton: &Skeleton) -> BoneNames {
    let bones = human_bones(&source.json);
    let name = |bone: &str| {
        let &(_, node) = bones.iter().find(|(name, _)| *name == bone)?;
        Some(skeleton.joints[source.nodes.iter().position(|&own| own == node)?].name.clone())
    };
    let sided = |side: &str, limb: Limb| match limb {
        Limb::Collar => name(&format!("{side}Shoulder")),
        Limb::Shoulder => name(&format!("{side}UpperArm")),
        Limb::Elbow => name(&format!("{side}LowerArm")),
        Limb::Wrist => name(&format!("{side}Hand")),
        // VRM 1 starts a thumb at its metacarpal, which VRM 0 calls proximal. Legs are read with the file.
        limb => ["Metacarpal", "Proximal"].iter().find_map(|part| name(&format!("{side}{limb:?}{part}"))),
    };
    let joint = |role| match role {
        Role::Pelvis => None,
        Role::Chest => ["upperChest", "chest", "spine"].into_iter().find_map(name),
        Role::Head => name("head"),
        Role::Left(limb) => sided("left", limb),
        Role::Right(limb) => sided("right", limb),
    };
    Role::all().filter_map(|role| Some((role, joint(role)?))).collect()
}
