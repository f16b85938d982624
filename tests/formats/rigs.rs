use crate::support::biped::{add, skeleton, standing, walker};
use crate::support::gltf::Glb;
use crate::support::guess;
use footlock::anim::{Asset, Skeleton};
use footlock::glam::{Quat, Vec3};
use footlock::internals::rig::detect;
use footlock::math::UpAxis;
use footlock::rig::Basis;
use footlock::settings::{LegNames, RigChoices};
use serde_json::json;

const USUAL: [&str; 2] = ["thigh.L, shin.L, foot.L, toe.L", "thigh.R, shin.R, foot.R, toe.R"];

/// Each leg's hip, knee, heel and toe, spelled as [`skeleton`] takes them.
pub fn leg_names(asset: &Asset) -> Vec<String> {
    let names = |leg: &footlock::rig::Leg| {
        let joints = [leg.hip, leg.knee, leg.ankle].into_iter().chain(leg.toe);
        joints.map(|joint| asset.skeleton.joints[joint].name.as_str()).collect::<Vec<_>>().join(", ")
    };
    guess(asset).rig.legs.iter().map(names).collect()
}

fn pelvis_name(asset: &Asset) -> &str {
    &asset.skeleton.joints[guess(asset).rig.pelvis.unwrap()].name
}

/// The hips and a head, with a chain of joints on each side. `{}` stands for `L` or `R`.
fn with_chains(chain: &[(&str, &str, [f32; 3])]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    add(&mut skeleton, "root", "", [0.0; 3]);
    add(&mut skeleton, "hip", "root", [0.0, 0.95, 0.0]);
    add(&mut skeleton, "pelvis", "hip", [0.0, 0.01, 0.0]);
    add(&mut skeleton, "head", "hip", [0.0, 0.7, 0.0]);
    // The right side comes first, so that order gives nothing away.
    for (side, sign) in [("R", -1.0), ("L", 1.0)] {
        for &(name, parent, [x, y, z]) in chain {
            add(&mut skeleton, &name.replace("{}", side), &parent.replace("{}", side), [x * sign, y, z]);
        }
    }
    skeleton
}

#[test]
fn the_names_of_every_common_rig_are_understood() {
    for (pattern, sides) in [
        ("mixamorig:{}UpLeg, mixamorig:{}Leg, mixamorig:{}Foot, mixamorig:{}ToeBase", ["Left", "Right"]),
        ("thigh_{}, calf_{}, foot_{}, ball_{}", ["l", "r"]),
        ("{}UpperLeg, {}LowerLeg, {}Foot, {}Toes", ["Left", "Right"]),
        ("DEF-thigh.{}, DEF-shin.{}, DEF-foot.{}, DEF-toe.{}", ["L", "R"]),
        ("{}femur, {}tibia, {}foot, {}toes", ["l", "r"]),
        ("{}Hip, {}Knee, {}Ankle, {}Toe", ["Left", "Right"]),
        ("Bip01 {} Thigh, Bip01 {} Calf, Bip01 {} Foot, Bip01 {} Toe0", ["L", "R"]),
        ("{}ThighBend, {}Shin, {}Foot, {}Toe", ["l", "r"]),
        ("m_avg_{}_Hip, m_avg_{}_Knee, m_avg_{}_Ankle, m_avg_{}_Foot", ["L", "R"]),
        ("{}_hip, {}_knee, {}_ankle, {}_foot", ["left", "right"]),
        ("CC_Base_{}_Thigh, CC_Base_{}_Calf, CC_Base_{}_Foot, CC_Base_{}_ToeBase", ["L", "R"]),
        ("J_Bip_{}_UpperLeg, J_Bip_{}_LowerLeg, J_Bip_{}_Foot, J_Bip_{}_ToeBase", ["L", "R"]),
        ("Hip{}, Knee{}, Ankle{}, Foot{}", ["Left", "Right"]),
        ("{}UPLEG, {}LEG, {}FOOT", ["LEFT", "RIGHT"]),
        ("{}Leg, {}Shin, {}Heel, {}Toe", ["Left", "Right"]),
        ("{}足, {}ひざ, {}足首, {}つま先", ["左", "右"]),
    ] {
        let [left, right] = sides.map(|side| pattern.replace("{}", side));
        // Built mirrored and flat, so that only the names can give the right answer.
        let mut asset = standing(skeleton([&right, &left]));
        asset.skeleton.joints.iter_mut().for_each(|joint| joint.rest.translation.z = 0.0);
        assert_eq!((leg_names(&asset), guess(&asset).legs_basis), (vec![left, right], Basis::Names));
        assert_eq!(pelvis_name(&asset), "Hips");
    }
}

#[test]
fn roll_bones_inside_the_chain_are_passed_over_with_or_without_names() {
    for names in [
        ["{}Buttock", "{}Thigh", "{}ThighRoll", "{}Leg", "{}LegTwist", "{}Foot", "{}Toe"],
        ["a{}a", "b{}b", "c{}c", "d{}d", "e{}e", "f{}f", "g{}g"],
    ] {
        let offsets = [
            [0.0; 3],
            [0.09, -0.04, 0.0],
            [0.0, -0.21, 0.0],
            [0.0, -0.21, 0.0],
            [0.0, -0.2, 0.0],
            [0.0, -0.21, 0.0],
            [0.0, -0.06, 0.13],
        ];
        let chain: Vec<_> =
            (0..7).map(|i| (names[i], if i == 0 { "pelvis" } else { names[i - 1] }, offsets[i])).collect();
        let asset = standing(with_chains(&chain));
        assert_eq!(leg_names(&asset)[0], [1, 3, 5, 6].map(|i| names[i].replace("{}", "L")).join(", "));
        // The legs fork at "pelvis", but moving that would leave the head behind.
        assert_eq!(pelvis_name(&asset), "hip");
    }
}

#[test]
fn control_chains_and_split_bones_do_not_distract() {
    let mut chain =
        vec![("foot_ik.{}", "root", [0.09, 0.08, 0.0]), ("ik_foot_{}", "root", [0.09, 0.08, 0.0])];
    for [thigh, half, shin, foot, heel, toe] in [
        ["ORG-thigh.{}", "ORG-thigh.{}.001", "ORG-shin.{}", "ORG-foot.{}", "ORG-heel.{}", "ORG-toe.{}"],
        ["thigh_fk.{}", "MCH-thigh.{}", "shin_fk.{}", "foot_fk.{}", "heel_fk.{}", "toe_fk.{}"],
        ["DEF-thigh.{}", "DEF-thigh.{}.001", "DEF-shin.{}", "DEF-foot.{}", "heel.02.{}", "DEF-toe.{}"],
    ] {
        chain.extend([
            (thigh, "hip", [0.09, -0.04, 0.0]),
            (half, thigh, [0.0, -0.21, 0.0]),
            (shin, half, [0.0, -0.21, 0.0]),
        ]);
        chain.extend([
            (foot, shin, [0.0, -0.41, 0.0]),
            (heel, foot, [0.0, -0.08, -0.2]),
            (toe, foot, [0.0, -0.06, 0.13]),
        ]);
    }
    assert_eq!(
        leg_names(&standing(with_chains(&chain))),
        ["L", "R"].map(|side| "DEF-thigh.{}, DEF-shin.{}, DEF-foot.{}, DEF-toe.{}".replace("{}", side))
    );
}

#[test]
fn feet_need_not_hang_from_the_shins_nor_have_toes() {
    let chain = [
        ("UpperLeg.{}", "hip", [0.1, 0.0, 0.0]),
        ("LowerLeg.{}", "UpperLeg.{}", [0.0, -0.45, 0.0]),
        ("Foot.{}", "root", [0.1, 0.05, 0.0]),
        ("Foot.{}_end", "Foot.{}", [0.0, 0.0, 0.2]),
    ];
    let asset = standing(with_chains(&chain));
    assert_eq!(leg_names(&asset)[0], "UpperLeg.L, LowerLeg.L, Foot.L");
    assert_eq!(guess(&asset).rig.legs[0].toe_end, asset.skeleton.find("Foot.L_end"));
}

#[test]
fn shape_alone_finds_the_legs_and_sides_however_the_body_is_turned() {
    for (turn, up) in [
        (Quat::IDENTITY, UpAxis::Y),
        (Quat::from_rotation_y(3.0), UpAxis::Y),
        (Quat::from_rotation_x(1.57), UpAxis::Z),
    ] {
        let mut asset = Asset { clips: Vec::new(), ..walker() };
        let wanted = guess(&asset).rig;
        asset
            .skeleton
            .joints
            .iter_mut()
            .enumerate()
            .for_each(|(index, joint)| joint.name = format!("bone {index}"));
        let root = &mut asset.skeleton.joints[0].rest;
        (root.translation, root.rotation) = (turn * root.translation, turn);
        let found = guess(&asset);
        assert_eq!((found.rig, found.up, found.legs_basis), (wanted, up, Basis::Shape));
    }
}

#[test]
fn an_animal_has_four_legs_and_an_ape_with_long_arms_two() {
    for (chest, arm, legs) in [([0.0, 0.0, 0.9], -0.44, 4), ([0.0, 0.5, 0.1], -0.7, 2)] {
        let mut skeleton = skeleton(USUAL);
        skeleton.joints[9].rest.translation = chest.into();
        [12, 13, 15, 16]
            .into_iter()
            .for_each(|joint| skeleton.joints[joint].rest.translation = Vec3::Y * arm);
        let names: Vec<_> =
            guess(&standing(skeleton)).rig.legs.into_iter().map(|leg| (leg.name, leg.hip)).collect();
        assert_eq!(
            names,
            [("left", 1), ("right", 5), ("front_left", 11), ("front_right", 14)]
                .map(|(name, hip)| (name.to_owned(), hip))[..legs]
        );
    }
}

#[test]
fn a_declared_unit_is_believed_unless_it_is_absurd() {
    for (scale, unit, basis) in [
        (0.3, 1.0, Basis::Declared),
        (100.0, 0.01, Basis::Shape),
        (0.01, 100.0, Basis::Shape),
        (27.0, 1.0 / 27.0, Basis::Shape),
    ] {
        let mut asset = Asset { declared_unit: Some(1.0), ..standing(skeleton(USUAL)) };
        asset.skeleton.joints[0].rest.scale = Vec3::splat(scale);
        let found = guess(&asset);
        assert!((found.unit / unit - 1.0).abs() < 1e-4 && found.unit_basis == basis, "{found:?}");
        assert_eq!(found.warnings.is_empty(), basis == Basis::Declared);
    }
}

#[test]
fn a_vrm_s_humanoid_map_wins_over_names() {
    let bones = [
        ("hips", 0),
        ("leftUpperLeg", 5),
        ("leftLowerLeg", 6),
        ("leftFoot", 7),
        ("rightUpperLeg", 1),
        ("rightLowerLeg", 2),
        ("rightFoot", 3),
    ];
    let listed = json!(bones.map(|(bone, node)| json!({"bone": bone, "node": node})));
    let keyed: serde_json::Value =
        bones.into_iter().map(|(bone, node)| (bone, json!({"node": node}))).collect();
    for (extension, map) in [("VRM", &listed), ("VRMC_vrm", &keyed), ("VRMC_vrm_animation", &keyed)] {
        let mut glb = Glb::of(&walker());
        glb.json["extensions"][extension] = json!({"humanoid": {"humanBones": map}});
        let found = guess(&glb.load().asset);
        assert_eq!(
            (found.rig.legs[0].ankle, found.legs_basis, found.pelvis_basis),
            (7, Basis::Declared, Basis::Declared)
        );
    }
}

#[test]
fn the_user_s_choices_win_and_bad_ones_are_explained() {
    let asset = walker();
    let leg = |hip: &str, knee: &str, ankle: &str| LegNames {
        name: "only".into(),
        hip: hip.into(),
        knee: knee.into(),
        ankle: ankle.into(),
        ..LegNames::default()
    };
    let choices = RigChoices {
        unit: Some(2.0),
        up: Some(UpAxis::Z),
        pelvis: Some("Chest".into()),
        legs: Some(vec![leg("LeftArm", "LeftElbow", "LeftHand")]),
        ..RigChoices::default()
    };
    let found = detect(&asset, &choices).unwrap();
    assert_eq!(
        (found.unit, found.up, found.rig.pelvis, found.rig.legs[0].ankle),
        (2.0, UpAxis::Z, Some(9), 13)
    );

    let doubtful = RigChoices { unit: Some(100.0), up: Some(UpAxis::Z), ..RigChoices::default() };
    let warnings = detect(&asset, &doubtful).unwrap().warnings;
    assert!(
        warnings[0].to_string().contains("83.000 m long")
            && warnings[1].to_string().contains("does not stand along it")
    );

    let with_legs = |legs| RigChoices { legs: Some(legs), ..RigChoices::default() };
    for (choices, cause) in [
        (with_legs(vec![leg("LeftUpLeg", "LeftLeg", "leftfot")]), "did you mean \"LeftFoot\"?"),
        (
            with_legs(vec![leg("LeftUpLeg", "RightLeg", "RightFoot")]),
            "\"RightLeg\" does not hang under \"LeftUpLeg\"",
        ),
        (with_legs(vec![leg("LeftUpLeg", "LeftFoot", "LeftLeg")]), "heel must come after its knee"),
        (with_legs(vec![leg("Hips", "Chest", "Head")]), "must hang under one joint"),
        (with_legs(vec![leg("LeftUpLeg", "LeftLeg", "LeftFoot"); 2]), "same name"),
        (RigChoices { pelvis: Some("Head".into()), ..RigChoices::default() }, "does not hang under \"Head\""),
        (RigChoices { unit: Some(f32::NAN), ..RigChoices::default() }, "the unit must be"),
    ] {
        let message = detect(&asset, &choices).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
