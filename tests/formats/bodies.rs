//! Retargeting onto bodies with a skin, judged by that skin.

use std::sync::Arc;

use footlock::anim::{Asset, Clip, Influences, JointTracks};
use footlock::bake::Bake;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::measure::{Figure, FlawKind, Verdict};
use footlock::{Options, formats};

use crate::commands::Folder;
use crate::crawl::on_all_fours;
use crate::people::{MIXAMO, add, person, skinned};
use crate::support::biped::{PLAIN, bvh};
use crate::support::gltf::Glb;
use crate::support::{assert_near, corpus, demo_capture, edited, place, sliding_capture};

fn figure() -> Asset {
    Asset { clips: Vec::new(), ..Asset::clone(&footlock::demo::open().asset) }
}

/// The demo's figure with each vertex moved from its place at rest.
fn reshaped(change: impl Fn(Vec3) -> Vec3) -> Asset {
    let mut asset = figure();
    Arc::make_mut(&mut asset.model)
        .meshes
        .iter_mut()
        .flat_map(|mesh| &mut mesh.positions)
        .for_each(|it| *it = change(*it));
    asset
}

fn stout() -> Asset {
    reshaped(|it| {
        it * Vec3::new(1.0, 0.0, 1.0) * (1.0 + 0.75 * (1.0 - ((it.y - 0.95) / 0.4).powi(2)).max(0.0))
            + Vec3::Y * it.y
    })
}

fn played(take: &Asset, character: &Asset, settings: &[(&str, &str)]) -> Bake {
    let bare = Asset { model: Arc::default(), ..take.clone() };
    let folder = Folder::with(&[("a.glb", Glb::of(&bare).bytes()), ("b.glb", Glb::of(character).bytes())]);
    let mut options = Options::default();
    options.set("character", folder.at("b.glb").to_str().unwrap()).unwrap();
    settings.iter().for_each(|(key, value)| _ = options.set(key, value).unwrap());
    options.open(folder.at("a.glb")).unwrap().fix().unwrap().bakes()[0].clone()
}

fn at(bake: &Bake, joint: &str, frame: usize) -> Vec3 {
    bake.world_pose(frame as f64)[bake.take.character.skeleton().find(joint).expect(joint)].translation.into()
}

/// On every third frame, the height of the lowest vertex.
fn lowest(bake: &Bake) -> Vec<f32> {
    let of_frame = |frame: usize| {
        let (pose, meshes) = (bake.world_pose(frame as f64), &bake.take.character.asset.model.meshes);
        let vertices = meshes
            .iter()
            .flat_map(|mesh| (0..mesh.positions.len()).map(|vertex| mesh.skinned_position(vertex, &pose).y));
        vertices.fold(f32::MAX, f32::min)
    };
    (1..bake.clip.frame_count).step_by(3).map(of_frame).collect()
}

const UNFITTED: (&str, &str) = ("retarget.fit_body", "off");

#[test]
fn a_body_that_lies_rests_on_the_floor_and_is_flagged_if_it_is_left_in_it() {
    let lying = edited(demo_capture("Idle"), |frame, pose| {
        let down = (frame as f32 / 90.0 - 0.5).clamp(0.0, 1.0) * 1.54;
        pose[0].rotation = Quat::from_rotation_x(-down) * pose[0].rotation;
        pose[0].translation = Quat::from_rotation_x(-down) * pose[0].translation + Vec3::Y * 0.045 * down;
    });
    let [fitted, unfitted] = [&[][..], &[UNFITTED]].map(|settings| played(&lying, &stout(), settings));
    let end = |bake: &Bake| *lowest(bake).last().unwrap();
    assert!(end(&unfitted) < -0.06 && end(&fitted).abs() < 0.015, "{} {}", end(&unfitted), end(&fitted));
    let is_flagged = |bake: &Bake| bake.report.flaws.iter().any(|flaw| flaw.kind == FlawKind::BodyInFloor);
    assert!(is_flagged(&unfitted) && !is_flagged(&fitted));
}

#[test]
fn hands_and_knees_rest_on_the_floor_and_have_figures() {
    let robot = formats::open("assets/demo_robot.glb").unwrap().asset;
    let bake = played(&on_all_fours(0.12), &robot, &[("repair.root", "keep")]);
    assert!(lowest(&bake).iter().all(|height| height.abs() < 0.015), "{:?}", lowest(&bake));
    for figure in [Figure::HandSlide, Figure::KneeSlide] {
        let [before, after] = [&bake.source.report(), &bake.report].map(|report| report.get(figure).unwrap());
        assert!(after < 0.5 * before, "{figure:?}: {before} {after}");
    }
}

#[test]
fn arms_leave_a_stout_body_smoothly_and_each_slider_moves_them() {
    let with = |settings: &[(&str, &str)]| played(&demo_capture("Walk"), &stout(), settings);
    let (fitted, unfitted) = (with(&[]), with(&[UNFITTED]));
    let depth = |bake: &Bake| bake.report.get(Figure::ArmDepth).unwrap();
    assert!(depth(&unfitted) > 3.0 && depth(&fitted) < 0.5, "{} {}", depth(&unfitted), depth(&fitted));
    let jerk = |bake: &Bake| {
        let elbow = |frame: usize| at(bake, "LeftLowerArm", frame) - at(bake, "Hips", frame);
        (0..200)
            .map(|it| (elbow(it + 3) - 3.0 * elbow(it + 2) + 3.0 * elbow(it + 1) - elbow(it)).length())
            .fold(0.0, f32::max)
    };
    assert!(jerk(&fitted) < jerk(&unfitted) + 3e-4, "{} {}", jerk(&fitted), jerk(&unfitted));
    let out =
        |bake: &Bake, hand: &str| (0..60).map(|frame| at(bake, hand, frame).x.abs()).sum::<f32>() / 60.0;
    assert!(out(&with(&[("retarget.margin", "0.06")]), "LeftHand") > out(&fitted, "LeftHand") + 0.03);
    let left = with(&[("retarget.left_arm", "35")]);
    assert!(
        out(&left, "LeftHand") > out(&fitted, "LeftHand") + 0.08
            && (out(&left, "RightHand") - out(&fitted, "RightHand")).abs() < 0.005
    );
}

#[test]
fn hands_that_meet_still_do_on_wide_shoulders() {
    let mut clasped = demo_capture("Idle");
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        for (bone, turn) in [("UpperArm", 1.45), ("LowerArm", 0.7)] {
            let joint = clasped.skeleton.find(&format!("{side}{bone}")).unwrap();
            let local = footlock::math::Transform {
                rotation: Quat::from_rotation_y(-sign * turn),
                ..clasped.skeleton.joints[joint].rest
            };
            clasped.clips[0].joints[joint] = JointTracks::constant(local);
        }
    }
    let mut wide = figure();
    wide.skeleton
        .joints
        .iter_mut()
        .filter(|it| it.name.ends_with("UpperArm"))
        .for_each(|it| it.rest.translation.x *= 1.8);
    let own = place(&clasped, "LeftHand", 9).distance(place(&clasped, "RightHand", 9));
    let [fitted, unfitted] = [&[][..], &[UNFITTED]]
        .map(|it| played(&clasped, &wide, it))
        .map(|it| at(&it, "LeftHand", 9).distance(at(&it, "RightHand", 9)));
    assert!(own < 0.17 && unfitted > own + 0.1 && (fitted - own).abs() < 0.02, "{own} {fitted} {unfitted}");
}

#[test]
fn long_shoes_stay_out_of_the_floor_with_no_toe_joint_or_with_a_spare_one() {
    let shod = || reshaped(|it| if it.y < 0.1 && it.z > 0.0 { it * Vec3::new(1.0, 1.0, 1.5) } else { it });
    let (mut toeless, mut jointed) = (shod(), shod());
    let toes = Vec::from_iter(
        (0..toeless.skeleton.joints.len()).filter(|&it| toeless.skeleton.joints[it].name.contains("Toe")),
    );
    assert!(toes.is_sorted() && !toes.is_empty());
    for (asset, is_toeless) in [(&mut toeless, true), (&mut jointed, false)] {
        let skeleton = asset.skeleton.clone();
        let ankle = |joint: usize| skeleton.lineage(joint).find(|it| !toes.contains(it)).unwrap();
        for mesh in &mut Arc::make_mut(&mut asset.model).meshes {
            let slot = |slot: u16| {
                mesh.skin.iter().position(|it| it.joint == ankle(mesh.skin[usize::from(slot)].joint)).unwrap()
                    as u16
            };
            mesh.influences = mesh
                .influences
                .iter()
                .map(|it| Influences::from_pairs(it.joints.map(slot).into_iter().zip(it.weights)))
                .collect();
        }
        for &toe in toes.iter().filter(|_| is_toeless) {
            let joint = &mut asset.skeleton.joints[toe];
            (joint.name, joint.rest.translation) = (format!("spare {toe}"), Vec3::ZERO);
        }
        let heights = lowest(&played(&demo_capture("Walk"), asset, &[]));
        assert!(heights.iter().all(|&height| height > -0.01), "{is_toeless}: {heights:?}");
    }
}

#[test]
fn a_body_whose_sides_are_misnamed_still_faces_its_travel() {
    let mut swapped = figure();
    for joint in &mut swapped.skeleton.joints {
        joint.name = if joint.name.contains("Left") {
            joint.name.replace("Left", "Right")
        } else {
            joint.name.replace("Right", "Left")
        };
    }
    let [wanted, found] = [figure(), swapped].map(|body| played(&demo_capture("Walk"), &body, &[]));
    for (joint, counterpart) in [("Head", "Head"), ("LeftHand", "RightHand"), ("LeftFoot", "RightFoot")] {
        assert_near(at(&found, counterpart, 50), at(&wanted, joint, 50), 1e-3);
    }
}

#[test]
fn ik_bones_follow_their_limbs_in_a_retarget_and_in_a_plain_fix() {
    let mut skeleton = person(MIXAMO, 3);
    let rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
    add(&mut skeleton, "ik_root", "", [0.0; 3]);
    for (helper, limb) in [("ik_foot_l", "LeftFoot"), ("ik_hand_r", "RightHand")] {
        let place = rest[skeleton.find(limb).unwrap()].translation.into();
        add(&mut skeleton, helper, "ik_root", place);
    }
    let unplanted = played(&sliding_capture("Walk"), &skinned(skeleton), &[("method", "none")]);
    let own = Asset {
        clips: vec![Clip { marks: None, ..unplanted.export_clip() }],
        ..Asset::clone(&unplanted.take.character.asset)
    };
    let fixed =
        footlock::Pipeline::from_document(Glb::of(&own).load()).unwrap().fix().unwrap().bakes()[0].clone();
    assert!(fixed.report.get(Figure::PoseChange).unwrap() > 3.0);
    for (bake, frame) in
        [&unplanted, &fixed].into_iter().flat_map(|bake| [9, 77, 140].map(|frame| (bake, frame)))
    {
        assert_near(at(bake, "ik_foot_l", frame), at(bake, "LeftFoot", frame), 1e-3);
        assert_near(at(bake, "ik_hand_r", frame), at(bake, "RightHand", frame), 1e-3);
    }
}

#[test]
fn any_person_s_clip_becomes_a_vrma_whose_joints_are_where_the_fix_has_them() {
    let folder = Folder::with(&[("a.bvh", bvh(&sliding_capture("TurnAndStop"), PLAIN).into_bytes())]);
    folder.run("fix a.bvh -o b.vrma", 0);
    folder.run("fix a.bvh -o b.bvh", 0);
    let (vrma, fixed) = (
        Glb::parse(&std::fs::read(folder.at("b.vrma")).unwrap()),
        formats::open(folder.at("b.bvh")).unwrap().asset,
    );
    let bones = &vrma.json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"];
    assert!(
        ["hips", "spine", "head", "leftUpperArm", "rightFoot"]
            .iter()
            .all(|bone| bones[bone]["node"].is_u64())
    );
    let standard = vrma.load().asset;
    assert!(standard.skeleton.joints.iter().all(|joint| joint.rest.rotation == Quat::IDENTITY));
    for (bone, joint) in [("leftFoot", "LeftFoot"), ("rightHand", "RightHand"), ("head", "Head")] {
        [0, 100, 250].into_iter().for_each(|frame| {
            assert_near(place(&standard, bone, frame), place(&fixed, joint, frame) / 100.0, 0.01)
        });
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_vrma_for_an_avatar_turns_its_bones_from_that_avatar_s_rest_pose() {
    let (folder, avatar) = (tempfile::tempdir().unwrap(), corpus().join("gltf/cryptovoxels.vrm"));
    let mut pipeline = footlock::Pipeline::open(corpus().join("bvh/cmu_02_01_walk.bvh")).unwrap();
    pipeline.set_character(&avatar).unwrap().fix().unwrap().save(folder.path().join("a.vrma")).unwrap();
    let reach = |path: &std::path::Path| {
        let asset = formats::open(path).unwrap().asset;
        let character = footlock::rig::Character::new(asset.clone(), &Default::default()).unwrap();
        let rest = asset.skeleton.world_pose(&asset.skeleton.rest_pose(), character.world_from_model);
        let leg = &character.rig().legs[0];
        // A VRM of the first version faces the other way.
        (rest[leg.ankle].translation - rest[leg.hip].translation).abs().into()
    };
    assert_near(reach(&folder.path().join("a.vrma")), reach(&avatar), 1e-3);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_good_capture_is_good_on_real_characters_and_gets_no_fault_of_its_root() {
    for character in [
        "gltf/kaykit_mage.glb",
        "gltf/robot_expressive.glb",
        "gltf/mesh2motion_ue_rig.glb",
        "fbx/kenney_character.fbx",
    ] {
        for take in ["bvh/cmu_02_01_walk.bvh", "bvh/accad_walk_turn_around.bvh"] {
            let fix = |options: &Options| {
                options.open(corpus().join(take)).unwrap().fix().unwrap().bakes()[0].clone()
            };
            let own = fix(&Options::default());
            let other =
                fix(Options::default().set("character", corpus().join(character).to_str().unwrap()).unwrap());
            assert_eq!(
                [own.report.verdict, other.report.verdict],
                [Verdict::Good; 2],
                "{take} on {character}"
            );
            assert_eq!(own.take.footing.added_steps, other.take.footing.added_steps);
            assert!(
                other.source.faults.iter().all(|fault| own.source.faults.contains(fault)),
                "{:?}",
                other.source.faults
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn a_character_is_found_above_a_linked_folder() {
    let folder = Folder::with(&[("a.bvh", bvh(&demo_capture("Idle"), PLAIN).into_bytes())]);
    std::fs::create_dir_all(folder.at("bodies/inner")).unwrap();
    std::fs::copy("assets/demo_robot.glb", folder.at("bodies/robot.glb")).unwrap();
    std::os::unix::fs::symlink(folder.at("bodies/inner"), folder.at("link")).unwrap();
    folder.run("fix a.bvh --character link/../robot.glb -o b.glb", 0);
    assert!(formats::open(folder.at("b.glb")).unwrap().asset.skeleton.find("spine_03").is_some());
}
