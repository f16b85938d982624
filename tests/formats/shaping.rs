//! A frame range, a frame rate, and contacts for an engine.

use crate::fbx_write::with_custom_curve;
use crate::support::biped::{FRAMES, PLAIN, bvh, walker};
use crate::support::fbx::{binary, scene};
use crate::support::gltf::Glb;
use crate::support::numpy::npz;
use crate::support::{assert_near, export_of, exported, exported_with, guess, load, place};
use footlock::anim::{Clip, ContactMark, Part};
use footlock::formats::{ContactsAs, Document, ExportOptions};
use footlock::glam::Vec3;
use footlock::internals::formats;
use footlock::internals::formats::ReadOptions;
use serde_json::{Value, json};

/// The walk, with its left foot down from frame 3 to 15, and its right sliding as intended.
fn marked(document: &Document) -> Vec<(usize, Clip)> {
    let mark = |foot: &str, start, end, intended| ContactMark {
        foot: foot.into(),
        start,
        end,
        intended,
        part: Part::Toe,
        ..Default::default()
    };
    let marks = Some(vec![mark("left", 0.1, 0.5, false), mark("right", 0.8, 0.9, true)]);
    vec![(0, Clip { marks, ..document.asset.clips[0].clone() })]
}

/// The walk in each format that can be retimed.
fn walks() -> [(&'static str, Vec<u8>); 3] {
    let glb = Glb::of(&walker());
    let fbx = exported(&glb.load(), glb.load().asset.clips[0].clone(), "a.fbx");
    [("a.glb", glb.bytes()), ("a.bvh", bvh(&walker(), PLAIN).into()), ("a.fbx", fbx)]
}

#[test]
fn a_range_at_another_rate_is_the_same_motion_in_every_format() {
    for (source, bytes) in walks() {
        let document = load(source, bytes);
        for name in ["a.glb", "a.bvh", "a.fbx", "a.npz"] {
            let choose = |options: &mut ExportOptions| {
                (options.frames, options.frame_rate) = (Some(9..=21), Some(10.0))
            };
            let asset = load(name, exported_with(&document, marked(&document), name, choose).0).asset;
            assert_eq!((asset.clips[0].frame_count, asset.clips[0].fps()), (5, 10.0), "{source} as {name}");
            for frame in 0..5 {
                assert_near(
                    guess(&asset).unit * place(&asset, "LeftToe", frame),
                    place(&walker(), "LeftToe", 9 + 3 * frame),
                    1e-4,
                );
            }
            if let Some(marks) = &asset.clips[0].marks {
                assert!(
                    marks.len() == 1 && marks[0].start == 0.0 && (marks[0].end - 0.2).abs() < 1e-5,
                    "{marks:?}"
                );
            }
        }
    }
}

#[test]
fn a_range_moves_an_fbx_take_s_other_curves_with_it() {
    let document = load("a.fbx", binary(&with_custom_curve(), 7400));
    let after = scene(
        &exported_with(&document, marked(&document), "a.fbx", |options| options.frames = Some(10..=99)).0,
    );
    let (take, lower) =
        (ufbx::find_anim_stack(&after, "kick").unwrap(), ufbx::find_node(&after, "lower").unwrap());
    let mood = ufbx::evaluate_prop(&take.anim, &lower.element, "mood", take.time_begin).value_vec4.x;
    assert!((mood - 10.0).abs() < 1e-4 && (take.time_end - take.time_begin - 20.0 / 30.0).abs() < 1e-9);
}

#[test]
fn a_given_frame_rate_overrules_the_file_s_and_is_exported() {
    let folder = tempfile::tempdir().unwrap();
    let broken = bvh(&walker(), PLAIN).replace("Time: 0.0333333", "Time: 0");
    let others = [("b.bvh", broken.into_bytes()), ("a.npz", npz(&crate::arrays::amass()))];
    let mut options = ReadOptions::default();
    options.frame_rate = Some(48.0);
    for (name, bytes) in walks().into_iter().chain(others) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let document = formats::open_with(folder.path().join(name), options).unwrap();
        let reloaded = load(name, exported(&document, document.asset.clips[0].clone(), name));
        for clip in [&document.asset.clips[0], &reloaded.asset.clips[0]] {
            assert_eq!((clip.frame_count, clip.fps()), (FRAMES, 48.0), "{name}");
        }
    }
    options.frame_rate = Some(f64::NAN);
    assert!(
        formats::open_with(folder.path().join("a.bvh"), options)
            .unwrap_err()
            .to_string()
            .contains("1 to 1000")
    );
}

#[test]
fn contact_curves_are_a_node_in_gltf_and_a_property_in_fbx() {
    let wanted: Vec<bool> = (0..FRAMES).map(|frame| (3..=15).contains(&frame)).collect();
    let curves = |document: &Document, name| {
        exported_with(document, marked(document), name, |options| options.contacts = Some(ContactsAs::Curves))
            .0
    };
    for (source, bytes) in walks() {
        let document = load(source, bytes);
        // Twice, since a second export must replace the first one's curves.
        let asset = load("a.glb", curves(&load("a.glb", curves(&document, "a.glb")), "a.glb")).asset;
        let nodes: Vec<_> =
            asset.skeleton.joints.iter().filter(|joint| joint.name.starts_with("contact_")).collect();
        assert!(nodes.len() == 2 && nodes.iter().all(|node| !node.is_bone));
        assert_eq!(
            Vec::from_iter((0..FRAMES).map(|frame| place(&asset, "contact_left_toe", frame) == Vec3::Y)),
            wanted
        );
        assert_eq!(place(&asset, "contact_right_toe", 25), Vec3::ZERO);

        let fbx = scene(&curves(&load("a.fbx", curves(&document, "a.fbx")), "a.fbx"));
        let hips = &ufbx::find_node(&fbx, "Hips").unwrap().element;
        let value = |frame: usize| {
            ufbx::evaluate_prop(
                &fbx.anim_stacks[0].anim,
                hips,
                "contact_left_toe",
                (frame as f64 + 0.9) / 30.0,
            )
            .value_vec4
            .x
        };
        assert_eq!(Vec::from_iter((0..FRAMES).map(|frame| value(frame) == 1.0)), wanted);
        assert_eq!(
            fbx.anim_values.iter().filter(|value| &*value.element.name == "contact_left_toe").count(),
            1
        );
    }
}

#[test]
fn events_go_beside_the_export_and_what_cannot_be_done_writes_nothing() {
    let (document, folder) = (Glb::of(&walker()).load(), tempfile::tempdir().unwrap());
    let save = |name: &str, choose: &dyn Fn(&mut ExportOptions)| {
        let mut options = ExportOptions::default();
        choose(&mut options);
        formats::export_with(
            &document,
            &export_of(&document, marked(&document)),
            &options,
            folder.path().join(name),
            false,
        )
    };
    save("a.bvh", &|options| (options.frames, options.contacts) = (Some(6..=30), Some(ContactsAs::Events)))
        .unwrap();
    let events: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("a.events.json")).unwrap()).unwrap();
    let wanted = json!([

        {"time": 0.333333, "frame": 10, "foot": "left", "part": "toe", "event": "up"},
    ]);
    assert_eq!((&events["version"], &events["clips"][0]["events"]), (&json!(1), &wanted));
    assert_eq!(events["clips"][0]["down_at_start"], json!([{"foot": "left", "part": "toe"}]));
    for (refusal, cause) in [
        (
            save("a.glb", &|options| options.contacts = Some(ContactsAs::Events)),
            "a.events.json: the file already exists",
        ),
        (save("b.bvh", &|options| options.contacts = Some(ContactsAs::Curves)), "write them as events"),
        (save("b.glb", &|options| options.frames = Some(31..=40)), "it has frames 0 to 30"),
        (save("b.glb", &|options| options.frame_rate = Some(0.0)), "1 to 1000"),
    ] {
        assert!(refusal.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn heels_are_cut_to_the_range_with_the_toes_and_get_curves_of_their_own() {
    let document = Glb::of(&walker()).load();
    let mut clips = marked(&document);
    clips[0].1.marks.as_mut().unwrap().push(ContactMark::new("left", Part::Heel, [0.0, 0.3]));
    let choose = |options: &mut ExportOptions| {
        (options.frames, options.contacts) = (Some(6..=30), Some(ContactsAs::Curves))
    };
    let after = load("a.glb", exported_with(&document, clips, "a.glb", choose).0);
    let heel = after.asset.clips[0].marks.iter().flatten().find(|it| it.part == Part::Heel).unwrap();
    assert!(heel.start == 0.0 && (heel.end - 0.1).abs() < 1e-9);
    assert_eq!([3, 4].map(|frame| place(&after.asset, "contact_left_heel", frame).y), [1.0, 0.0]);
}
