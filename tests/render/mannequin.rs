use std::sync::Arc;

use crate::demo::lowest_vertex;
use crate::real_files::corpus;
use footlock::anim::{Asset, Clip, Joint, Model, Part, Skeleton};
use footlock::bake::{Bake, Take};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::mannequin;
use footlock::internals::math::median;
use footlock::internals::scene::{Bounds, Stage};
use footlock::math::Transform;
use footlock::rig::Character;
use footlock::settings::{Method, Settings};
use footlock::{demo, formats};

/// The demo's skeleton and walk, with no mesh.
fn bare() -> Asset {
    let asset = demo::open().asset;
    Asset { model: Arc::default(), clips: asset.clips[..1].to_vec(), ..(*asset).clone() }
}

/// The mannequin of `asset`, and its pose on a frame.
fn dressed(asset: Asset, frame: usize) -> (Model, Vec<Affine3A>) {
    let character = Character::new(Arc::new(asset), &Default::default()).unwrap();
    let pose = character
        .asset
        .clips
        .first()
        .map_or_else(|| character.skeleton().rest_pose(), |clip| clip.pose(frame));
    (mannequin::build(&character), character.skeleton().world_pose(&pose, character.world_from_model))
}

fn vertices((model, pose): &(Model, Vec<Affine3A>)) -> Vec<Vec3> {
    (0..model.meshes[0].positions.len())
        .map(|vertex| model.meshes[0].skinned_position(vertex, pose))
        .collect()
}

#[test]
fn a_standing_mannequin_is_a_persons_size_on_flat_soles() {
    let vertices = vertices(&dressed(Asset { clips: Vec::new(), ..bare() }, 0));
    let body = Bounds::around(vertices.iter().copied()).unwrap();
    assert!(body.min.y.abs() < 1e-4 && (1.68..1.82).contains(&body.max.y), "{body:?}");
    let sole = Bounds::around(vertices.into_iter().filter(|vertex| vertex.y < 1e-4 && vertex.x > 0.0))
        .unwrap()
        .size();
    assert!(sole.z > 0.2 && sole.x > 0.08, "{sole}");
}

#[test]
fn a_rest_pose_that_does_not_stand_gives_the_same_body() {
    let mut folded = bare();
    for (index, joint) in folded.skeleton.joints.iter_mut().enumerate() {
        joint.rest.rotation = Quat::from_rotation_x(1.2) * Quat::from_rotation_z(index as f32);
    }
    let (plain, folded) = (vertices(&dressed(bare(), 20)), vertices(&dressed(folded, 20)));
    assert_eq!(plain.len(), folded.len());
    let furthest = std::iter::zip(plain, folded).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
    assert!(furthest < 0.002, "{furthest}");
}

#[test]
fn a_rig_with_no_toes_still_stands_on_shoes() {
    let mut asset = bare();
    let kept: Vec<usize> = (0..asset.skeleton.joints.len())
        .filter(|&joint| !asset.skeleton.joints[joint].name.contains("Toes"))
        .collect();
    let joint = |&old: &usize| {
        let joint = asset.skeleton.joints[old].clone();
        Joint {
            parent: joint.parent.and_then(|parent| kept.iter().position(|&kept| kept == parent)),
            ..joint
        }
    };
    asset.skeleton = Skeleton { joints: kept.iter().map(joint).collect() };
    asset.clips[0].joints = kept.iter().map(|&old| asset.clips[0].joints[old].clone()).collect();
    let sole = Bounds::around(
        vertices(&dressed(asset, 14)).into_iter().filter(|vertex| vertex.y < 0.008 && vertex.x > 0.0),
    )
    .unwrap();
    assert!(sole.min.y > -0.008 && sole.size().z > 0.15, "{sole:?}");
}

#[test]
fn a_skeleton_with_no_legs_gets_a_limb_on_each_bone() {
    for count in [1, 5] {
        let link = |index: usize| {
            Joint::new(
                format!("link{index}"),
                index.checked_sub(1),
                Transform::from_translation(Vec3::X * 0.2),
            )
        };
        let skeleton = Skeleton { joints: (0..count).map(link).collect() };
        let clips = vec![Clip::at_rest("still", &skeleton, 3, 0.1)];
        let dressed = dressed(Asset { skeleton, clips, declared_unit: Some(1.0), ..Asset::default() }, 0);
        let body = Bounds::around(vertices(&dressed)).unwrap();
        for joint in dressed.1.iter().map(|joint| Vec3::from(joint.translation)) {
            assert!(
                joint.cmpgt(body.min).all() && joint.cmplt(body.max).all(),
                "{joint} is outside {body:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_skeletons_get_a_whole_body_that_stands_on_their_floor() {
    let files: Vec<_> =
        std::fs::read_dir(corpus().join("bvh")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for path in files {
        let character =
            Arc::new(Character::new(formats::open(&path).unwrap().asset, &Default::default()).unwrap());
        let (model, settings) = (mannequin::build(&character), Settings::default());
        let take =
            Take::new(character.clone(), &character.asset.clips[0], &settings, &Default::default()).unwrap();
        let bake = Bake::solve(Arc::new(take), Method::None, &settings);
        // Three joints for each arm, four for each leg, the pelvis and a head, at least.
        assert!(model.meshes[0].skin.len() >= 16, "{path:?}");
        let planted = (1..bake.clip.frame_count)
            .filter(|&frame| bake.take.footing.planted[Part::Toe].iter().any(|leg| leg[frame]));
        let gaps = planted.step_by(bake.clip.frame_count.div_ceil(60)).map(|frame| {
            lowest_vertex(&model, &bake.world_pose(frame as f64))
                - bake.take.footing.floor.height_at(bake.tracks.pelvis[frame])
        });
        let gap = median(gaps.filter(|&gap| gap < 0.1)).unwrap() / character.scale();
        assert!(gap.abs() < 0.02, "{path:?}: the soles are {gap} m over the floor");
    }
}

/// How far the furthest joint of a bone is from any vertex, and the furthest vertex from any joint.
fn gaps(asset: Asset, frame: usize) -> [f32; 2] {
    let bones: Vec<usize> =
        (0..asset.skeleton.joints.len()).filter(|&it| asset.skeleton.joints[it].is_bone).collect();
    let dressed = dressed(asset, frame);
    let (skin, joints) =
        (vertices(&dressed), bones.iter().map(|&it| dressed.1[it].translation.into()).collect());
    let furthest = |from: &Vec<Vec3>, to: &Vec<Vec3>| {
        from.iter()
            .map(|one| to.iter().map(|other| one.distance(*other)).fold(f32::MAX, f32::min))
            .fold(0.0, f32::max)
    };
    [furthest(&joints, &skin), furthest(&skin, &joints)]
}

#[test]
fn one_who_only_crawls_gets_a_whole_body() {
    let crawl = crate::crawl::on_all_fours(0.0);
    assert_eq!(vertices(&dressed(crawl.clone(), 9)).len(), vertices(&dressed(bare(), 9)).len());
    let [bare_joint, stray_skin] = gaps(crawl, 9);
    assert!(bare_joint < 0.12 && stray_skin < 0.25, "{bare_joint}, {stray_skin}");
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_crawlers_get_a_whole_body() {
    for name in ["crawl_forward", "crawl_backward", "crouch_to_lie"] {
        let asset = formats::open(corpus().join(format!("floor/accad_{name}.bvh"))).unwrap().asset;
        let [bare_joint, stray_skin] = gaps(Asset::clone(&asset), asset.clips[0].frame_count / 2);
        assert!(bare_joint < 0.12 && stray_skin < 0.27, "{name}: {bare_joint}, {stray_skin}");
    }
}

#[test]
fn two_characters_each_get_a_body_and_only_the_chosen_one_is_framed() {
    let (one, mut two) = (bare(), bare());
    let count = one.skeleton.joints.len();
    let copy = |joint: &Joint| Joint { parent: joint.parent.map(|parent| parent + count), ..joint.clone() };
    two.skeleton.joints.extend(one.skeleton.joints.iter().map(copy));
    two.clips[0].joints.extend(one.clips[0].joints.clone());
    let path = &mut two.clips[0].joints[count].translation;
    *path = footlock::anim::Track::new(path.values().iter().map(|&place| place + Vec3::X * 5.0).collect());
    assert_eq!(vertices(&dressed(two.clone(), 9)).len(), 2 * vertices(&dressed(one, 9)).len());

    let (character, settings) =
        (Arc::new(Character::new(Arc::new(two), &Default::default()).unwrap()), Settings::default());
    let take =
        Take::new(character.clone(), &character.asset.clips[0], &settings, &Default::default()).unwrap();
    let framed = Stage::new(Arc::new(Bake::solve(Arc::new(take), Method::None, &settings))).bounds(9.0);
    assert!(framed.max.x < 1.0 && framed.size().y > 1.5, "{framed:?}");
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_real_skeleton_s_highest_joint_and_hands_are_inside_its_body_upright_or_crawling() {
    let files = ["fbx", "bvh", "floor"].map(|folder| std::fs::read_dir(corpus().join(folder)).unwrap());
    for path in files.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let bare = formats::open(&path).ok().filter(|document| document.asset.model.meshes.is_empty());
        let Some(document) = bare else { continue };
        let character = Character::new(document.asset, &Default::default()).unwrap();
        let (mesh, clip) = (mannequin::build(&character).meshes.remove(0), &character.asset.clips[0]);
        let pose =
            character.skeleton().world_pose(&clip.pose(clip.frame_count / 2), character.world_from_model);
        let body: Vec<Vec3> =
            (0..mesh.positions.len()).map(|vertex| mesh.skinned_position(vertex, &pose)).collect();
        let bones = (0..pose.len()).filter(|&joint| character.skeleton().joints[joint].is_bone);
        let highest = bones.max_by(|&a, &b| pose[a].translation.y.total_cmp(&pose[b].translation.y));
        for joint in character.arms().into_iter().flatten().map(|arm| arm.wrist).chain(highest) {
            let away = body
                .iter()
                .map(|point| point.distance(pose[joint].translation.into()))
                .fold(f32::MAX, f32::min);
            let name = &character.skeleton().joints[joint].name;
            assert!(away < 0.15 * character.scale(), "{path:?}: {name} is {away} m from the skin");
        }
    }
}
