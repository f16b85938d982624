//! FBX as Autodesk's reader plays it: with its limits, without its muted layers, and between its keys.

use footlock::anim::{Asset, Clip, Track};
use footlock::glam::{Quat, Vec3};
use footlock::internals::formats;

use crate::fbx::PIVOTS;
use crate::fbx_write::{joint, place_at, twisted};
use crate::support::biped::walker;
use crate::support::fbx::{binary, curve, records, scene, with};
use crate::support::gltf::{Glb, picture};
use crate::support::{assert_near, export_of, exported, exported_with, load, place};

#[test]
fn a_muted_layer_is_not_played_and_stays_as_it_is() {
    let layer = format!(
        "AnimationLayer: 20, \"AnimLayer::Off\", \"\" {{\nProperties70: {{\nP: \"Mute\", \"bool\", \"\", \"\",1\n}}\n}}\n\
         AnimationCurveNode: 21, \"AnimCurveNode::T\", \"\" {{\n}}\n{}",
        curve(22, &[0.0, 3.0], &[0.0, 8.0], 4)
    );
    let links = "C: \"OO\",21,20\nC: \"OP\",21,2, \"Lcl Translation\"\nC: \"OP\",22,21, \"d|X\"";
    let before = binary(
        &with(PIVOTS, &layer, links).replace("C: \"OO\",11,10", "C: \"OO\",11,10\nC: \"OO\",20,10"),
        7400,
    );
    let document = load("a.fbx", before.clone());
    assert_eq!(document.asset.clips, load("a.fbx", binary(PIVOTS, 7400)).asset.clips);
    let (after, warnings) = exported_with(&document, vec![(0, twisted(&document, "lower"))], "a.fbx", |_| {});
    assert!(warnings.is_empty() && records(&before).iter().all(|record| records(&after).contains(record)));
}

#[test]
fn a_limit_is_applied_on_reading_and_switched_off_for_a_clip_that_goes_past_it() {
    let active = "P: \"RotationActive\", \"bool\", \"\", \"\",1\n";
    let limit = "P: \"RotationMax\", \"Vector3D\", \"Vector\", \"\",20,0,0\nP: \"RotationMaxX\", \"bool\", \"\", \"\",1\n";
    let [free, limited] = [PIVOTS.to_owned(), PIVOTS.replace(active, &format!("{active}{limit}"))]
        .map(|text| load("a.fbx", binary(&text, 7400)));
    let turn = |asset: &Asset, frame| asset.clips[0].joints[joint(&free, "upper")].rotation.at(frame);
    assert!(
        (turn(&limited.asset, 0).angle_between(turn(&limited.asset, 30)).to_degrees() - 20.0).abs() < 0.1
    );

    let added = Clip { name: "added".into(), ..free.asset.clips[0].clone() };
    let (after, warnings) = exported_with(&limited, vec![(1, added)], "a.fbx", |_| {});
    assert!(warnings[0].contains("limits of \"upper\""), "{warnings:?}");
    assert_near(place_at(&after, "added", "lower", 1.0), place(&free.asset, "lower", 30), 1e-3);
    assert!(
        turn(&load("a.fbx", after).asset, 30).angle_between(turn(&limited.asset, 30)) < 2e-3,
        "the old take plays as it did"
    );
}

#[test]
fn a_short_clip_at_a_video_rate_is_written_at_that_rate() {
    for (whole, mode) in [
        (24.0, ufbx::TimeMode::FilmFullFrame),
        (30.0, ufbx::TimeMode::NtscFullFrame),
        (60.0, ufbx::TimeMode::E5994Fps),
    ] {
        let source = Glb::of(&walker()).load();
        let clip = Clip { frame_time: 1.001 / whole, ..source.asset.clips[0].clone() };
        let first = load("a.fbx", exported(&source, clip, "a.fbx"));
        let second = exported(&first, twisted(&first, "LeftLeg"), "a.fbx");
        assert_eq!(scene(&second).settings.time_mode, mode);
        assert!((load("a.fbx", second).asset.clips[0].frame_time * whole / 1.001 - 1.0).abs() < 1e-7);
    }
}

#[test]
fn an_added_take_is_the_active_one_and_is_right_between_its_keys_near_gimbal_lock() {
    let source = Glb::of(&walker()).load();
    let document = load("a.fbx", exported(&source, source.asset.clips[0].clone(), "a.fbx"));
    let mut added = Clip { name: "dance".into(), ..document.asset.clips[0].clone() };
    let skewed = |frame: usize| {
        Quat::from_axis_angle(Vec3::new(0.03, 1.0, 0.02).normalize(), 0.2 * frame as f32)
            * Quat::from_rotation_x(0.7)
    };
    added.joints[joint(&document, "LeftUpLeg")].rotation =
        Track::new((0..added.frame_count).map(skewed).collect());
    let after = exported_with(&document, vec![(1, added.clone())], "a.fbx", |_| {}).0;
    let (skeleton, mut pose) = (&document.asset.skeleton, document.asset.skeleton.rest_pose());
    for frame in (0..60).map(|half| 0.25 + 0.5 * f64::from(half)) {
        added.sample(frame, &mut pose);
        let wanted = skeleton.world_pose(&pose, Default::default())[joint(&document, "LeftToe")].translation;
        assert_near(place_at(&after, "dance", "LeftToe", frame / 30.0), wanted, 1.0);
    }
    let names_it =
        |path: &str| records(&after).iter().any(|(own, values)| own == path && values.ends_with(b"dance"));
    assert!(names_it("Takes/Current") && names_it("Documents/Document/Properties70/P"));
    assert_eq!(load("a.fbx", after).asset.clips[1].frame_count, added.frame_count);
}

#[test]
fn a_texture_goes_along_and_a_missing_one_is_grey() {
    let objects = "Video: 30, \"Video::skin\", \"Clip\" {\nRelativeFilename: \"tex/skin.png\"\n}\n\
                   Texture: 31, \"Texture::skin\", \"\" {\nRelativeFilename: \"tex/skin.png\"\n}";
    let text = with(PIVOTS, objects, "C: \"OO\",30,31\nC: \"OP\",31,8, \"DiffuseColor\"")
        .replace("1,0.5,0.25", "0,0,0");
    let [own, other] = [[1, 2, 3, 255], [9, 9, 9, 255]].map(|color| picture(2, color, "png"));
    let files = [
        ("in/a.fbx", binary(&text, 7400)),
        ("in/tex/skin.png", own.clone()),
        ("taken/tex/skin.png", other),
        ("free/x", Vec::new()),
    ];
    let folder = crate::commands::Folder::with(&files);
    let document = formats::open(folder.at("in/a.fbx")).unwrap();
    for path in ["free/b.fbx", "taken/b.fbx"].map(|name| folder.at(name)) {
        formats::export(
            &document,
            &export_of(&document, vec![(0, twisted(&document, "lower"))]),
            &path,
            false,
        )
        .unwrap();
        assert_eq!(*formats::open(&path).unwrap().asset.model.textures[0].file, own[..], "{path:?}");
    }
    assert!(std::fs::read(folder.at("taken/tex/skin.png")).unwrap() != own);
    assert!(load("a.fbx", binary(&text, 7400)).asset.model.materials[0].base_color.min_element() > 0.3);
}
