//! `--character` and `--speed`, as a user runs them.

use crate::commands::Folder;
use crate::people::{MIXAMO, person, skinned};
use crate::support::gltf::Glb;
use crate::support::{demo_walk_bvh, load, place};
use footlock::anim::Asset;
use footlock::formats;
use footlock::glam::{Quat, Vec3};
use footlock::settings::{Limb, Role};
use serde_json::{Value, json};

/// Short-legged, with a clip of its own that is called `walk`.
fn hero() -> Asset {
    let mut skeleton = person(MIXAMO, 4);
    for joint in skeleton
        .joints
        .iter_mut()
        .filter(|joint| joint.name == "Hips" || joint.name.ends_with("Leg") || joint.name.ends_with("Foot"))
    {
        joint.rest.translation *= 0.7;
    }
    let clip = footlock::anim::Clip::at_rest("walk", &skeleton, 3, 0.1);
    Asset { clips: vec![clip], ..skinned(skeleton) }
}

fn folder_with(character: Glb) -> Folder {
    Folder::with(&[
        ("in/stroll.bvh", demo_walk_bvh()),
        ("in/walk.bvh", demo_walk_bvh()),
        ("hero.glb", character.bytes()),
    ])
}

fn clip_names(folder: &Folder, file: &str) -> Vec<String> {
    formats::open(folder.at(file)).unwrap().asset.clips.iter().map(|clip| clip.name.clone()).collect()
}

#[test]
fn the_clip_is_added_to_the_character_s_file_with_planted_feet_and_nothing_else_changes() {
    let (before, folder) = (Glb::of(&hero()), folder_with(Glb::of(&hero())));
    folder.run("fix in/stroll.bvh --character hero.glb -o out.glb", 0);
    let after = Glb::parse(&std::fs::read(folder.at("out.glb")).unwrap());
    for key in ["nodes", "meshes", "skins", "scenes"] {
        assert_eq!(after.json[key], before.json[key], "{key}");
    }
    assert_eq!(after.json["animations"][0], before.json["animations"][0]);
    assert!(after.binary.starts_with(&before.binary));
    let (source, written) =
        (load("a.bvh", demo_walk_bvh()).asset, formats::open(folder.at("out.glb")).unwrap().asset);
    assert_eq!(
        (&*written.clips[1].name, written.clips[1].frame_count),
        ("stroll", source.clips[0].frame_count)
    );
    folder.run("check out.glb --clip stroll --max sole_slide=0.5", 0);
}

#[test]
fn a_folder_goes_into_one_file_or_one_each_and_no_clip_is_replaced() {
    let folder = folder_with(Glb::of(&hero()));
    assert!(folder.run("fix in --character hero.glb -o all.glb", 0).1.contains("the new one is \"walk 2\""));
    assert_eq!(clip_names(&folder, "all.glb"), ["walk", "stroll", "walk 2"]);
    folder.run("fix in --character hero.glb -o each", 0);
    assert_eq!(clip_names(&folder, "each/stroll.glb"), ["walk", "stroll"]);

    std::fs::write(folder.at("in/broken.bvh"), "HIERARCHY").unwrap();
    assert!(folder.run("fix in --character hero.glb -o none.glb", 2).1.contains("1 of 3 files"));
    assert!(!folder.at("none.glb").exists());
}

#[test]
fn the_same_names_on_another_shape_are_retargeted_and_never_torn() {
    let mut stranger = Asset { clips: Vec::new(), ..Asset::clone(&footlock::demo::open().asset) };

    let arm = footlock::rig::Character::new(stranger.clone().into(), &Default::default()).unwrap().arms()[0]
        .unwrap();
    stranger.skeleton.joints[arm.elbow].rest.translation *= 2.0;
    let character = Glb::of(&stranger);

    let folder = folder_with(character);
    folder.run("fix in/walk.bvh --character hero.glb -o out.glb", 0);
    let written = formats::open(folder.at("out.glb")).unwrap().asset;
    let [shoulder, elbow] =
        [arm.shoulder, arm.elbow].map(|joint| place(&written, &stranger.skeleton.joints[joint].name, 9));
    assert!(
        (shoulder.distance(elbow) - stranger.skeleton.joints[arm.elbow].rest.translation.length()).abs()
            < 1e-4
    );
}

#[test]
fn what_is_not_a_person_is_refused_by_what_it_lacks_and_a_preset_can_name_it() {
    let folder = folder_with(Glb::triangle());
    let error = folder.run("fix in/walk.bvh --character hero.glb -o out.glb", 2).1;
    assert!(error.contains("hero.glb") && error.contains("pelvis, left shoulder, right shoulder"), "{error}");
    assert!(!folder.at("out.glb").exists());

    // Arms that are called controls are passed over, until they are named.
    let mut odd = hero();
    let is_arm = |name: &str| ["Arm", "Hand", "Shoulder"].iter().any(|end| name.ends_with(end));
    odd.skeleton.joints.iter_mut().filter(|joint| is_arm(&joint.name)).for_each(|joint| joint.name += "_FK");
    odd.skeleton
        .joints
        .iter_mut()
        .filter(|joint| joint.name.ends_with(['0', '1', '2']) && !joint.name.starts_with("Spine"))
        .for_each(|joint| joint.name += "_FK");
    // One that moved the skin would be no control.
    let mesh = &mut std::sync::Arc::make_mut(&mut odd.model).meshes[0];
    for (vertex, _) in odd.skeleton.joints.iter().enumerate().filter(|(_, it)| it.name.ends_with("_FK")) {
        mesh.influences[vertex] = mesh.influences[0];
    }
    std::fs::write(folder.at("hero.glb"), Glb::of(&odd).bytes()).unwrap();
    assert!(folder.run("check in/walk.bvh --character hero.glb", 2).1.contains("left elbow"));
    let mut preset = "[bones.character]\n".to_owned();
    for (side, word) in [("left", "Left"), ("right", "Right")] {
        for (role, joint) in [("shoulder", "Arm"), ("elbow", "ForeArm"), ("wrist", "Hand")] {
            preset += &format!("{side}_{role} = \"{word}{joint}_FK\"\n");
        }
    }
    std::fs::write(folder.at("map.toml"), preset).unwrap();
    folder.run("fix in/walk.bvh --character hero.glb --preset map.toml -o out.glb", 0);
}

#[test]
fn a_vrm_s_own_map_is_used_in_both_versions_and_it_walks_the_way_it_faces() {
    let mut avatar = Asset { clips: Vec::new(), ..hero() };
    avatar.skeleton.joints[0].rest.rotation = Quat::from_rotation_y(std::f32::consts::PI);
    let avatar = skinned(avatar.skeleton);
    let node = |name: &str| avatar.skeleton.find(name).unwrap();
    let bones = [
        ("head", node("Neck")),
        ("leftUpperArm", node("LeftArm")),
        ("leftThumbProximal", node("LeftThumb1")),
    ];
    let listed: Value = bones.iter().map(|(bone, node)| json!({"bone": bone, "node": node})).collect();
    let keyed: Value = bones.iter().map(|(bone, node)| (bone.to_owned(), json!({"node": node}))).collect();
    for (extension, bones) in [("VRM", listed), ("VRMC_vrm", keyed)] {
        let mut vrm = Glb::of(&avatar);
        vrm.json["extensions"] = json!({extension: {"humanoid": {"humanBones": bones}}});
        let declared = vrm.load().declared_bones();
        let names =
            [Role::Head, Role::Left(Limb::Shoulder), Role::Left(Limb::Thumb)].map(|role| declared.get(role));
        assert_eq!(names, [Some("Neck"), Some("LeftArm"), Some("LeftThumb1")]);

        let folder = Folder::with(&[("walk.bvh", demo_walk_bvh()), ("hero.vrm", vrm.bytes())]);
        folder.run("fix walk.bvh --character hero.vrm -o out.vrm", 0);
        let written = formats::open(folder.at("out.vrm")).unwrap().asset;
        assert!(
            (place(&written, "Hips", 50) - place(&written, "Hips", 0)).normalize().dot(Vec3::NEG_Z) > 0.99
        );
    }
}

#[test]
fn a_motion_that_was_split_by_joint_stays_one_clip_beside_the_new_one() {
    let mut character = Glb::of(&hero());
    let part = |node: usize| {
        let mut part = character.json["animations"][0].clone();
        (part["name"], part["channels"][0]["target"]["node"]) = (json!(""), json!(node));
        part
    };
    character.json["animations"] = json!([part(0), part(1)]);
    let folder = folder_with(character);
    folder.run("fix in/walk.bvh --character hero.glb -o out.glb", 0);
    assert_eq!(clip_names(&folder, "out.glb"), ["animation 0", "walk"]);
}

#[test]
fn the_speed_is_in_real_metres_on_any_character() {
    let folder = folder_with(Glb::of(&hero()));
    for speed in ["1.1", "1.1m/s"] {
        folder.run(&format!("fix in/stroll.bvh --character hero.glb --speed {speed} -o out.glb --force"), 0);
        let info: Value =
            serde_json::from_str(&folder.run("info out.glb --clip stroll --json", 0).0).unwrap();
        assert!((info["clips"][0]["speed"].as_f64().unwrap() / 1.1 - 1.0).abs() < 0.02, "{info}");
    }
    assert!(folder.run("check in/walk.bvh --speed 2.6", 0).1.contains("a gait looks natural"));
    assert!(folder.run("check in/walk.bvh --speed 30", 2).1.contains("can be taken to between"));
    assert!(folder.run("check in/walk.bvh --speed 0", 2).1.contains("above zero"));
}

#[test]
fn a_character_whose_clips_key_every_offset_is_not_torn() {
    let mut stranger = Asset::clone(&footlock::demo::open().asset);
    let knee = stranger.skeleton.find("LeftLowerLeg").unwrap();
    stranger.skeleton.joints[knee].rest.translation *= 1.1;
    let keyed = |frame: usize| {
        let mut pose = stranger.skeleton.rest_pose();
        pose.iter_mut().for_each(|local| local.translation.x += 1e-5 * frame as f32);
        pose
    };
    stranger.clips = vec![footlock::anim::Clip::from_poses("keyed", &[keyed(0), keyed(1)], 0.1)];
    let (before, folder) = (Glb::of(&stranger), folder_with(Glb::of(&stranger)));
    folder.run("fix in/walk.bvh --character hero.glb -o out.glb", 0);
    let after = Glb::parse(&std::fs::read(folder.at("out.glb")).unwrap());
    assert!(["nodes", "meshes", "skins"].iter().all(|key| after.json[key] == before.json[key]));
    let written = after.load().asset;
    assert_eq!(
        written.clips[1].joints[written.skeleton.find("LeftLowerLeg").unwrap()].translation.at(9),
        stranger.skeleton.joints[knee].rest.translation
    );
}

#[test]
fn a_character_with_the_clip_s_own_skeleton_keeps_its_other_clips_even_when_it_is_replaced() {
    let demo = Glb::of(&footlock::demo::open().asset);
    let folder = folder_with(demo.clone());
    std::fs::write(folder.at("other.glb"), demo.bytes()).unwrap();
    folder.run("fix in/stroll.bvh --character hero.glb -o hero.glb --force", 0);
    assert_eq!(clip_names(&folder, "hero.glb"), ["Walk", "Run", "Idle", "TurnAndStop", "Carry", "stroll"]);
    folder.run("fix other.glb --clip Run --character hero.glb -o out.glb", 0);
    assert_eq!(clip_names(&folder, "out.glb")[5..], ["stroll", "Run 2"]);
}

#[test]
fn bones_that_only_their_names_match_such_as_a_tail_keep_their_motion_on_a_person_and_on_a_creature() {
    for is_person in [true, false] {
        let mut body = crate::support::biped::walker();
        crate::support::biped::add(&mut body.skeleton, "Tail", "Hips", [0.0, 0.0, -0.1]);
        crate::support::biped::add(&mut body.skeleton, "TailTip", "Tail", [0.0, 0.0, -0.3]);
        for joint in body.skeleton.joints[9..17].iter_mut().filter(|_| !is_person) {
            (joint.name, joint.rest.translation) =
                (format!("fin {}", joint.rest.translation), footlock::glam::Vec3::ZERO);
        }
        let rest = footlock::anim::Clip::at_rest("", &body.skeleton, 1, 1.0).joints;
        body.clips[0].joints.extend_from_slice(&rest[17..]);
        body.clips[0].joints[9..17].clone_from_slice(&rest[9..17]);
        body.clips[0] =
            crate::support::turned(&body.clips[0], 17, |frame| Quat::from_rotation_y(0.03 * frame as f32));
        let take =
            crate::support::biped::bvh(&body, crate::support::biped::PLAIN).replace("JOINT ", "JOINT rig:");
        let hero = Glb::of(&Asset { clips: Vec::new(), ..body.clone() }).bytes();
        let folder = Folder::with(&[("wag.bvh", take.into_bytes()), ("hero.glb", hero)]);
        folder.run("fix wag.bvh --character hero.glb --method none -o out.glb", 0);
        let tail = |asset: &Asset| place(asset, "TailTip", 25) - place(asset, "Tail", 25);
        crate::support::assert_near(
            tail(&formats::open(folder.at("out.glb")).unwrap().asset),
            tail(&body),
            0.01,
        );
        assert!(folder.run("fix wag.bvh --character wag.bvh -o no.glb", 2).1.contains("no mesh"));
    }
}
