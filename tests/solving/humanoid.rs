//! Finding a person's joints by role.

use std::sync::Arc;

use crate::people::{ArmNames, MIXAMO, person};
use footlock::anim::{Asset, Joint, Skeleton};
use footlock::glam::{Quat, Vec3};
use footlock::internals::rig::Humanoid;
use footlock::math::Transform;
use footlock::rig::{Basis, Character};
use footlock::settings::{BoneNames, Limb, RigChoices, Role};

fn character(skeleton: Skeleton) -> Character {
    Character::new(Arc::new(Asset { skeleton, ..Asset::default() }), &RigChoices::default()).unwrap()
}

fn name(character: &Character, map: &Humanoid, role: Role) -> String {
    map.joint(role).map_or(String::new(), |joint| character.skeleton().joints[joint].name.clone())
}

#[test]
fn arms_are_found_by_the_names_of_common_rigs() {
    let conventions: [ArmNames; 7] = [
        MIXAMO,
        (["clavicle_#", "upperarm_#", "lowerarm_#", "hand_#"], ["l", "r"]),
        (["#Collar", "#Shoulder", "#Elbow", "#Wrist"], ["Left", "Right"]),
        (["#Collar", "#Shldr", "#ForeArm", "#Hand"], ["l", "r"]),
        (["Bip01 # Clavicle", "Bip01 # UpperArm", "Bip01 # Forearm", "Bip01 # Hand"], ["L", "R"]),
        (["#clavicle", "#humerus", "#radius", "#wrist"], ["l", "r"]),
        (["#肩", "#腕", "#ひじ", "#手首"], ["左", "右"]),
    ];
    for (names, sides) in conventions {
        let character = character(person((names, sides), 3));
        let map = Humanoid::guess(&character);
        for (side, spelt) in sides.into_iter().enumerate() {
            for (limb, wanted) in
                [Limb::Collar, Limb::Shoulder, Limb::Elbow, Limb::Wrist].into_iter().zip(names)
            {
                let role = Role::on(side, limb);
                assert_eq!(name(&character, &map, role), wanted.replace('#', spelt));
                assert_eq!(
                    (map.get(role).unwrap().basis, map.get(role).unwrap().doubt),
                    (Basis::Names, None)
                );
            }
        }
        assert_eq!((map.spine().len(), map.neck().len()), (3, 2));
    }
}

#[test]
fn a_body_with_no_names_is_found_by_its_shape_even_on_all_fours() {
    let named = character(person(MIXAMO, 4));
    for bow in [0.0, 1.4] {
        let mut skeleton = named.skeleton().clone();
        skeleton.joints[1].rest.rotation = Quat::from_rotation_x(bow);
        for (index, joint) in skeleton.joints.iter_mut().enumerate() {
            joint.name = format!("node {index}");
        }
        let (wanted, found) = (Humanoid::guess(&named), Humanoid::guess(&character(skeleton)));
        for role in Role::all() {
            assert_eq!(found.joint(role), wanted.joint(role), "{role}");
        }
        assert!(found.get(Role::Left(Limb::Elbow)).unwrap().doubt.is_some());
    }
}

#[test]
fn a_choice_wins_over_the_file_and_a_wrong_one_is_explained() {
    let character = character(person(MIXAMO, 3));
    let names = |role, name: &str| BoneNames::from_iter([(role, name.to_owned())]);
    let map = |declared: &BoneNames, chosen: &BoneNames| Humanoid::new(&character, declared, chosen);
    let (none, declared) = (BoneNames::default(), names(Role::Head, "Neck"));
    assert_eq!(name(&character, &map(&declared, &none).unwrap(), Role::Head), "Neck");
    assert_eq!(name(&character, &map(&declared, &names(Role::Head, "Head")).unwrap(), Role::Head), "Head");
    assert_eq!(map(&declared, &names(Role::Head, "")).unwrap().joint(Role::Head), None);
    let error = map(&none, &names(Role::Head, "Haed")).unwrap_err().to_string();
    assert!(error.contains("did you mean \"Head\""), "{error}");
    let crossed = map(&none, &names(Role::Left(Limb::Elbow), "RightForeArm")).unwrap();
    assert!(crossed.faults()[0].contains("\"RightForeArm\" does not hang under \"LeftArm\""));
    assert!(crossed.arms()[0].is_none());

    let stored = toml::to_string(&names(Role::Left(Limb::Elbow), "arm 2")).unwrap();
    assert_eq!(stored.trim(), "left_elbow = \"arm 2\"");
    assert_eq!(toml::from_str::<BoneNames>(&stored).unwrap().get(Role::Left(Limb::Elbow)), Some("arm 2"));
    assert!(toml::from_str::<BoneNames>("left_elbo = \"a\"").unwrap_err().to_string().contains("left_elbow"));
}

#[test]
fn a_body_without_arms_says_so() {
    let mut skeleton = person(MIXAMO, 3);
    let is_arm = |joint| {
        ["LeftShoulder", "RightShoulder"]
            .iter()
            .any(|&collar| skeleton.is_under(joint, skeleton.find(collar).unwrap()))
    };
    let arm_joints: Vec<usize> = (0..skeleton.joints.len()).filter(|&joint| is_arm(joint)).collect();
    for joint in arm_joints {
        skeleton.joints[joint] =
            Joint { is_bone: false, ..Joint::new("prop", None, Transform::from_translation(Vec3::ZERO)) };
    }
    let missing: Vec<String> =
        Humanoid::guess(&character(skeleton)).missing().iter().map(Role::to_string).collect();
    assert_eq!(
        missing.join(", "),
        "left shoulder, right shoulder, left elbow, right elbow, left wrist, right wrist"
    );
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_person_in_the_corpus_has_two_even_arms_and_a_head() {
    let corpus = crate::real_files::corpus().display().to_string();
    let mut people = 0;
    for folder in ["bvh", "floor", "gltf", "fbx"] {
        for path in
            std::fs::read_dir(format!("{corpus}/{folder}")).unwrap().map(|entry| entry.unwrap().path())
        {
            let Ok(document) = footlock::formats::open(&path) else { continue };
            let character = Character::new(document.asset.clone(), &RigChoices::default()).unwrap();
            if character.rig().legs.len() != 2 {
                continue;
            }
            let map = Humanoid::guess(&character);
            let found = Role::all()
                .filter(|role| !matches!(role, Role::Right(_)))
                .map(|role| name(&character, &map, role));
            println!("{}: {}", path.display(), found.collect::<Vec<_>>().join(", "));
            assert!(map.arms().iter().all(Option::is_some) && map.joint(Role::Head).is_some(), "{map:?}");
            let doubt = map.get(Role::Left(Limb::Elbow)).unwrap().doubt;
            assert!(doubt.is_none_or(|doubt| !doubt.contains("length")), "{doubt:?}");
            people += 1;
        }
    }
    assert!(people > 30);
}
