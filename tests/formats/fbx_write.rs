use std::sync::Arc;

use footlock::anim::{Asset, Clip, Track};
use footlock::formats::Document;
use footlock::glam::{Quat, Vec3};
use serde_json::json;

use crate::fbx::PIVOTS;
use crate::gltf_meshes::{morphing, textured};
use crate::support::biped::{FRAMES, PLAIN, Style, bvh, walker};
use crate::support::fbx::{binary, curve, records, scene, with};
use crate::support::gltf::{Glb, picture};
use crate::support::{assert_near, exported, exported_with, load, place, posed, turned};

pub fn joint(document: &Document, name: &str) -> usize {
    document.asset.skeleton.find(name).unwrap()
}

pub fn twisted(document: &Document, name: &str) -> Clip {
    turned(&document.asset.clips[0], joint(document, name), |frame| {
        Quat::from_rotation_z(0.02 * frame as f32)
    })
}

/// Where ufbx, by itself, has a node at some time of the take called `take`.
pub fn place_at(bytes: &[u8], take: &str, node: &str, seconds: f64) -> Vec3 {
    let scene = scene(bytes);
    let posed = ufbx::evaluate_scene(
        &scene,
        &ufbx::find_anim_stack(&scene, take).unwrap().anim,
        seconds,
        Default::default(),
    )
    .unwrap();
    let matrix = &ufbx::find_node(&posed, node).unwrap().node_to_world;
    Vec3::new(matrix.m03 as f32, matrix.m13 as f32, matrix.m23 as f32)
}

#[track_caller]
pub fn assert_plays(bytes: &[u8], document: &Document, solved: &Clip, node: &str, start: f64) {
    let asset = Asset { clips: vec![solved.clone()], ..Asset::clone(&document.asset) };
    for frame in [0, 7, solved.frame_count - 1] {
        let found = place_at(bytes, &solved.name, node, start + frame as f64 * solved.frame_time);
        assert_near(found, place(&asset, node, frame), 1e-3);
    }
}

/// The pivots file, with a custom property that the take animates.
pub fn with_custom_curve() -> String {
    let text = PIVOTS.replace("0,-40,0\n", "0,-40,0\nP: \"mood\", \"Number\", \"\", \"A+U\",0\n");
    let objects = format!(
        "AnimationCurveNode: 20, \"AnimCurveNode::mood\", \"\" {{\n}}\n{}",
        curve(21, &[1.0, 2.0], &[0.0, 30.0], 4)
    );
    with(&text, &objects, "C: \"OO\",20,11\nC: \"OP\",20,2, \"mood\"\nC: \"OP\",21,20, \"d|mood\"")
}

#[test]
fn a_patch_keeps_every_record_but_the_changed_curves() {
    for version in [7400, 7700] {
        let before = binary(&with_custom_curve(), version);
        let document = load("a.fbx", before.clone());
        let after = exported(&document, twisted(&document, "lower"), "a.fbx");
        let (old, new) = (records(&before), records(&after));
        assert!(old.iter().all(|record| new.contains(record)));
        let added =
            |path: &str| new.iter().filter(|record| record.0 == path && !old.contains(record)).count();
        assert_eq!(
            (added("Objects/AnimationCurve"), added("Objects/AnimationCurveNode"), added("Objects/Model")),
            (3, 1, 0)
        );
        assert_eq!(
            (&after[..27], load("a.fbx", after.clone()).asset.model.clone()),
            (&before[..27], document.asset.model.clone())
        );
    }
}

#[test]
fn a_solved_rotation_goes_back_through_pivots_and_every_rotation_order() {
    for order in 0..6 {
        let properties = format!(
            "P: \"RotationOrder\", \"enum\", \"\", \"\",{order}\nP: \"ScalingPivot\", \"Vector3D\", \"Vector\", \"\",1,2,3\nP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",2,2,2\nP: \"PreRotation\""
        );
        let document = load("a.fbx", binary(&PIVOTS.replace("P: \"PreRotation\"", &properties), 7400));
        let solved = twisted(&document, "upper");
        let after = exported(&document, solved.clone(), "a.fbx");
        assert_plays(&after, &document, &solved, "lower", 1.0);
        assert_eq!(scene(&after).anim_curves.len(), 6, "the old curve is gone");
    }
}

#[test]
fn a_node_that_ignores_its_parent_s_scale_is_written_back() {
    let ignoring = PIVOTS.replace("0,-40,0\n", "0,-40,0\nP: \"InheritType\", \"enum\", \"\", \"\",2\n");
    let ignoring = ignoring.replace(
        "P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",0,5,2",
        "P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",2,2,2",
    );
    let growing = format!(
        "AnimationCurveNode: 20, \"AnimCurveNode::S\", \"\" {{\nProperties70: {{\n{}}}\n}}\n{}",
        ["X", "Y", "Z"].map(|axis| format!("P: \"d|{axis}\", \"Number\", \"\", \"A\",2\n")).concat(),
        curve(21, &[1.0, 2.0], &[2.0, 3.0], 4)
    );
    let growing = with(
        &ignoring,
        &growing,
        "C: \"OO\",20,11\nC: \"OP\",20,1, \"Lcl Scaling\"\nC: \"OP\",21,20, \"d|Y\"",
    );
    for text in [ignoring, growing] {
        let document = load("a.fbx", binary(&text, 7400));
        let mut solved = Clip { name: "new".into(), ..twisted(&document, "upper") };
        solved.joints[joint(&document, "lower")].translation = Track::constant(Vec3::new(3.0, -50.0, 0.0));
        assert_plays(
            &exported_with(&document, vec![(1, solved.clone())], "a.fbx", |_| {}).0,
            &document,
            &solved,
            "lower",
            0.0,
        );
    }
}

#[test]
fn keys_outside_the_take_stay_and_new_angles_follow_on_from_them() {
    let text = PIVOTS.replace(
        "\"LocalStop\", \"KTime\", \"Time\", \"\",138558474000",
        "\"LocalStop\", \"KTime\", \"Time\", \"\",69279237000",
    );
    let document = load("a.fbx", binary(&text.replace("a: 0,60", "a: 720,780"), 7400));
    let after = scene(&exported(&document, twisted(&document, "upper"), "a.fbx"));
    let rotation = after.anim_values.iter().find(|value| &*value.element.name == "R").unwrap();
    let keys = &rotation.curves[0].as_ref().unwrap().keyframes;
    assert_eq!((keys.len(), keys[16].time, keys[16].value), (17, 2.0, 780.0));
    assert!((keys[0].value - 720.0).abs() < 1e-3);
}

#[test]
fn layers_are_baked_into_one() {
    let layer = format!(
        "AnimationLayer: 20, \"AnimLayer::Tweak\", \"\" {{\n}}\nAnimationCurveNode: 21, \"AnimCurveNode::T\", \"\" {{\n}}\n{}",
        curve(22, &[1.0, 2.0], &[0.0, 8.0], 4)
    );
    let links = "C: \"OO\",21,20\nC: \"OP\",21,2, \"Lcl Translation\"\nC: \"OP\",22,21, \"d|X\"";
    let text = with(PIVOTS, &layer, links).replace("C: \"OO\",11,10", "C: \"OO\",11,10\nC: \"OO\",20,10");
    let document = load("a.fbx", binary(&text, 7400));
    assert!(!document.asset.clips[0].joints[joint(&document, "lower")].translation.is_constant());
    let solved = twisted(&document, "upper");
    let (after, warnings) = exported_with(&document, vec![(0, solved.clone())], "a.fbx", |_| {});
    assert_plays(&after, &document, &solved, "lower", 1.0);
    assert!(scene(&after).anim_layers.len() == 1 && warnings[0].contains("baked"), "{warnings:?}");
}

#[test]
fn a_new_take_joins_the_others_at_its_own_rate() {
    for source in [binary(PIVOTS, 7400), PIVOTS.into()] {
        let document = load("a.fbx", source);
        let added = Clip { name: "added".into(), frame_time: 1.0 / 12.0, ..twisted(&document, "upper") };
        let reloaded = load("a.fbx", exported_with(&document, vec![(1, added)], "a.fbx", |_| {}).0).asset;
        let clips: Vec<_> =
            reloaded.clips.iter().map(|clip| (clip.name.as_str(), clip.frame_count, clip.fps())).collect();
        assert_eq!(clips, [("kick", 31, 30.0), ("added", 31, 12.0)]);
        assert_near(place(&reloaded, "lower", 30), place(&document.asset, "lower", 30), 1e-3);
    }
}

#[test]
fn a_new_scene_has_the_skeleton_and_skin_in_centimetres_with_y_up() {
    let mut z_up = load(
        "w.bvh",
        bvh(
            &walker(),
            Style {
                turn: Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
                units_per_metre: 1000.0,
                ..PLAIN
            },
        ),
    );
    let (truth, glb) = (walker(), Glb::of(&walker()).load());

    z_up.asset = crate::support::biped::shod(&z_up).into();
    for document in [z_up, glb] {
        let clip = &document.asset.clips[0];
        let bytes = exported(&document, clip.clone(), "a.fbx");
        assert_near(place_at(&bytes, &clip.name, "LeftToe", 0.4), 100.0 * place(&truth, "LeftToe", 12), 0.01);
        let asset = load("a.fbx", bytes.clone()).asset;
        for vertex in 0..3 {
            let wanted = truth.model.meshes[0].skinned_position(vertex, &posed(&truth, 20));
            assert_near(
                asset.model.meshes[0].skinned_position(vertex, &posed(&asset, 20)),
                100.0 * wanted,
                0.01,
            );
        }
        let scene = scene(&bytes);
        assert_eq!(
            (scene.bones.len(), scene.settings.unit_meters, scene.settings.frames_per_second),
            (17, 0.01, 30.0)
        );
        assert!(scene.poses[0].is_bind_pose && scene.poses[0].bone_poses.len() == 18);
    }
}

#[test]
fn a_new_scene_has_textures_and_named_blend_shapes_which_a_glb_of_it_keeps() {
    let document = textured(&picture(3, [1, 2, 3, 255], "png")).load();
    let model = load("a.fbx", exported_with(&document, Vec::new(), "a.fbx", |_| {}).0).asset.model.clone();
    assert_eq!(
        (&model.textures, &model.meshes[0].uvs),
        (&document.asset.model.textures, &document.asset.model.meshes[0].uvs)
    );
    assert_eq!((model.materials[0].name.as_str(), model.materials[0].texture), ("coat", Some(0)));

    let mut glb = morphing();
    glb.json["meshes"][0]["extras"] = json!({"targetNames": ["smile"]});
    let fbx = load("a.fbx", exported(&glb.load(), glb.load().asset.clips[0].clone(), "a.fbx"));
    let target = &fbx.asset.model.meshes[0].morph_targets[0];
    assert_eq!((target.positions[2], target.rest_weight), (Vec3::Z * 700.0, 0.25));
    assert!((fbx.asset.clips[0].morphs[0].weights[0].at(15) - 0.5).abs() < 1e-6);
    let back = Glb::parse(&exported(&fbx, fbx.asset.clips[0].clone(), "a.glb"));
    assert_eq!(back.json["meshes"][0]["extras"]["targetNames"], json!(["smile"]));
}

#[test]
fn a_body_that_turns_all_the_way_round_is_right_between_its_keys_too() {
    let mut asset = Asset { model: Arc::default(), ..walker() };
    let turn = |frame: f32| {
        Quat::from_rotation_y(frame * 12_f32.to_radians())
            * Quat::from_rotation_x(0.05)
            * Quat::from_rotation_z(0.03)
    };
    asset.clips[0].joints[0].rotation = Track::new((0..FRAMES).map(|frame| turn(frame as f32)).collect());
    let document = Glb::of(&asset).load();
    let bytes = exported(&document, document.asset.clips[0].clone(), "a.fbx");
    for frame in (0..FRAMES - 1).map(|frame| frame as f32 + 0.5) {
        let [hips, hand] =
            ["Hips", "LeftHand"].map(|name| place_at(&bytes, "walk", name, f64::from(frame) / 30.0));
        assert_near(hand - hips, turn(frame) * Vec3::new(20.0, -7.0, 5.0), 0.02);
    }
}

#[test]
fn a_clip_keeps_a_rate_that_no_scene_setting_stands_for() {
    for frame_time in [1.0 / 17.5, 0.033_367, 1.0 / 240.0, 2.0] {
        let document = Glb::of(&walker()).load();
        let solved = Clip { frame_time, ..document.asset.clips[0].clone() };
        let reloaded = load("a.fbx", exported(&document, solved, "a.fbx")).asset;
        assert!(
            reloaded.clips[0].frame_count == FRAMES
                && (reloaded.clips[0].frame_time / frame_time - 1.0).abs() < 2e-3
        );
    }
}

#[test]
fn a_cubic_curve_that_skips_frames_is_keyed_on_each_only_if_it_carries_a_changed_joint() {
    let lower = format!(
        "AnimationCurveNode: 20, \"AnimCurveNode::R\", \"\" {{\n}}\n{}",
        curve(21, &[1.0, 2.0], &[0.0, 30.0], 8)
    );
    let links = "C: \"OO\",20,11\nC: \"OP\",20,2, \"Lcl Rotation\"\nC: \"OP\",21,20, \"d|X\"";
    let key_counts = |flags_of_upper: u32, changed: &str| {
        let text = with(&PIVOTS.replace("a: 4\n", &format!("a: {flags_of_upper}\n")), &lower, links);
        let document = load("a.fbx", binary(&text, 7400));
        let after = scene(&exported(&document, twisted(&document, changed), "a.fbx"));
        ["upper", "lower"].map(|name| {
            let node = &ufbx::find_node(&after, name).unwrap().element;
            let rotation = ufbx::find_anim_prop(&after.anim_layers[0], node, "Lcl Rotation").unwrap();
            rotation.anim_value.curves[0].as_ref().unwrap().keyframes.len()
        })
    };
    assert_eq!(
        [key_counts(8, "lower"), key_counts(4, "lower"), key_counts(8, "upper")],
        [[31, 31], [2, 31], [31, 2]]
    );
}

#[test]
fn a_new_skin_says_where_its_armature_is_and_leaves_a_stretching_bone_off_its_parent_s_tip() {
    let mut asset = walker();
    let [knee, ankle] = ["LeftLeg", "LeftFoot"].map(|name| asset.skeleton.find(name).unwrap());
    let rest = asset.skeleton.joints[ankle].rest.translation;
    asset.clips[0].joints[ankle].translation =
        Track::new((0..FRAMES).map(|frame| rest * (1.0 + 0.002 * frame as f32)).collect());
    let document = Glb::of(&asset).load();
    let bytes = exported(&document, document.asset.clips[0].clone(), "a.fbx");
    let scene = scene(&bytes);
    let off_by = |joint: usize| {
        let own = &asset.skeleton.joints[joint].name;
        let bound = scene.poses[0].bone_poses.iter().find(|it| *it.bone_node.element.name == **own).unwrap();
        let [bound, rest] = [&bound.bone_to_world, &bound.bone_node.node_to_world];
        (bound.m03 - rest.m03).abs()
    };
    assert!(
        off_by(knee) < 1e-5 && (5e-4..3e-3).contains(&off_by(ankle)),
        "{} {}",
        off_by(knee),
        off_by(ankle)
    );
    let count = |name: &str| records(&bytes).iter().filter(|record| record.0.ends_with(name)).count();
    assert_eq!(count("/TransformAssociateModel"), scene.skin_clusters.len());
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_real_take_is_read_as_ufbx_evaluates_it() {
    for (name, _, document) in crate::corpus::files().filter(|(name, ..)| name.ends_with(".fbx")) {
        for clip in &document.asset.clips {
            let scene = scene(&std::fs::read(&document.path).unwrap());
            let take = ufbx::find_anim_stack(&scene, &clip.name).unwrap();
            // The root's children take the turn to Y up, which this scene has not had.
            for node in scene.nodes.iter().filter(|node| node.bone.is_some() && node.node_depth > 1) {
                let tracks = &clip.joints[joint(&document, &node.element.name)];
                for frame in [1, clip.frame_count / 3, clip.frame_count - 2] {
                    let time = take.time_begin.max(first_key(take)) + frame as f64 * clip.frame_time;
                    let ufbx::Quat { x, y, z, w } = ufbx::evaluate_transform(&take.anim, node, time).rotation;
                    let wanted = Quat::from_array([x, y, z, w].map(|part| part as f32));
                    assert!(
                        tracks.rotation.at(frame).abs_diff_eq(wanted, 1e-4),
                        "{name}: {}",
                        node.element.name
                    );
                }
            }
        }
    }
}

fn first_key(take: &ufbx::AnimStack) -> f64 {
    let curves = take.layers[0].anim_values.iter().flat_map(|value| value.curves.iter().flatten());
    curves
        .filter(|curve| curve.keyframes.len() > 1)
        .map(|curve| curve.keyframes[0].time)
        .fold(f64::MAX, f64::min)
}

#[test]
fn the_stand_in_body_comes_back_from_an_fbx_in_its_colours() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.bvh"), bvh(&walker(), PLAIN)).unwrap();
    let fixed = footlock::Pipeline::open(folder.path().join("a.bvh")).unwrap().fix().unwrap();
    let [fbx, glb] = ["b.fbx", "b.glb"].map(|name| {
        fixed.save(folder.path().join(name)).unwrap();
        let asset = footlock::formats::open(folder.path().join(name)).unwrap().asset;
        let colors = asset.model.meshes.iter().flat_map(|mesh| &mesh.colors);
        std::collections::BTreeSet::from_iter(
            colors.map(|color| (color * 50.0).round().as_ivec4().to_array()),
        )
    });
    assert!(fbx.len() > 2, "{fbx:?}");
    assert_eq!(fbx, glb);
}
