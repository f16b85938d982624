//! The humanoid maps of VRM 0, VRM 1 and VRMA.

use serde_json::Value;

use crate::body::anim::{LegNames, RigNames};
use crate::formats::gltf::json::{as_index, items};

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
        let (hip, knee, heel) = (part("UpperLeg")?, part("LowerLeg")?, part("Foot")?);
        Some(LegNames { name: side.to_owned(), hip, knee, heel, toe: part("Toes"), toe_end: None })
    };
    Some(RigNames { pelvis: name("hips"), legs: vec![leg("left")?, leg("right")?] })
}
