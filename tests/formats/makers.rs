//! Who made a contact or an edit, and for which motion.

use footlock::anim::{Asset, ContactMark, Maker, Part};
use footlock::formats;
use footlock::glam::Vec3;
use serde_json::{Value, json};

use crate::commands::Folder;
use crate::support::biped::{PLAIN, bvh};
use crate::support::gltf::Glb;
use crate::support::{edited, place, sliding_capture};

/// A walk that slides and shakes, so that the clean-up has a say in its fix.
fn rough() -> Asset {
    let shake = |frame: usize| 0.006 * (frame as f32 * 78.233).sin().mul_add(437.5, 0.0).fract();
    edited(sliding_capture("Walk"), |frame, pose| {
        pose[0].translation += Vec3::new(shake(frame), 0.0006 * frame as f32, 0.0);
    })
}

fn folder() -> Folder {
    Folder::with(&[("walk.bvh", bvh(&rough(), PLAIN).into_bytes())])
}

fn opened(folder: &Folder, name: &str) -> Asset {
    Asset::clone(&formats::open(folder.at(name)).unwrap().asset)
}

fn glb(folder: &Folder, name: &str) -> Glb {
    Glb::parse(&std::fs::read(folder.at(name)).unwrap())
}

/// The furthest that a toe or the hips are apart.
fn apart(a: &Asset, b: &Asset) -> f32 {
    let gaps = |frame| {
        ["LeftToes", "RightToes", "Hips"].map(|joint| place(a, joint, frame).distance(place(b, joint, frame)))
    };
    (0..a.clips[0].frame_count).flat_map(gaps).fold(0.0, f32::max)
}

#[test]
fn a_second_fix_changes_nothing_unless_it_is_asked_to() {
    let folder = folder();
    for line in ["fix walk.bvh -o a.glb", "fix a.glb -o b.glb", "fix a.glb --root-scale 1.2 -o c.glb"] {
        folder.run(line, 0);
    }
    assert_eq!(opened(&folder, "a.glb").clips[0].joints, opened(&folder, "b.glb").clips[0].joints);
    folder.run("check c.glb --max sole_slide=1", 0);
    assert!(apart(&opened(&folder, "a.glb"), &opened(&folder, "c.glb")) > 0.5);
}

#[test]
fn a_file_that_was_only_converted_is_fixed_as_its_source_is() {
    let folder = folder();
    for line in
        ["fix walk.bvh -o plain.glb", "fix walk.bvh --method none -o same.glb", "fix same.glb -o later.glb"]
    {
        folder.run(line, 0);
    }
    assert!(apart(&opened(&folder, "plain.glb"), &opened(&folder, "later.glb")) < 0.005);
}

#[test]
fn unedited_contacts_give_the_plain_fix_and_a_retyped_one_is_a_person_s() {
    let folder = folder();
    for line in [
        "fix walk.bvh -o plain.bvh",
        "contacts walk.bvh -o c.json",
        "fix walk.bvh --contacts c.json -o same.bvh",
    ] {
        folder.run(line, 0);
    }
    assert!(folder.text("plain.bvh") == folder.text("same.bvh"));

    let mut marks = formats::read_contacts(folder.at("c.json")).unwrap();
    assert!(
        marks.iter().all(|mark| mark.by == Maker::Detector)
            && marks.iter().any(|mark| mark.part == Part::Heel)
    );
    marks[1].end -= 0.1;
    let removed = marks.remove(2);
    formats::write_contacts(&marks, folder.at("c.json"), true).unwrap();
    folder.run("contacts walk.bvh --contacts c.json -o used.json", 0);
    let used = formats::read_contacts(folder.at("used.json")).unwrap();
    let persons: Vec<&ContactMark> = used.iter().filter(|mark| mark.by == Maker::Person).collect();
    assert!(persons.len() == 1 && (persons[0].end - marks[1].end).abs() < 1e-3, "{persons:?}");
    assert!(!used.contains(&removed) && used.len() == marks.len());
}

#[test]
fn only_a_person_s_contact_holds_a_foot_through_a_whole_step() {
    let moved = |by: &str| {
        let folder = folder();
        let mark = |part: &str| json!({"foot": "left", "part": part, "start": 1.2, "end": 2.8, "by": by});
        std::fs::write(folder.at("c.json"), json!({"contacts": [mark("toe"), mark("heel")]}).to_string())
            .unwrap();
        let warnings = folder.run("fix walk.bvh --contacts c.json --root keep -o a.glb", 0).1;
        assert!(warnings.contains("feet that are in the air"), "{warnings}");
        let fixed = opened(&folder, "a.glb");
        place(&fixed, "LeftToes", 80).distance(place(&fixed, "LeftToes", 160))
    };
    assert!(
        moved("person") < 0.3 && moved("detector") > 1.0,
        "{} and {}",
        moved("person"),
        moved("detector")
    );
}

#[test]
fn stored_contacts_that_no_longer_fit_are_set_aside_with_or_without_a_fingerprint() {
    let folder = folder();
    folder.run("fix walk.bvh -o a.glb", 0);
    folder.run("fix a.glb --frames 17..999 --method none -o cut.glb", 0);
    let stored = glb(&folder, "a.glb").json["animations"][0]["extras"].take();
    let mut unprinted = stored.clone();
    unprinted["footlock"].as_object_mut().unwrap().remove("motion");
    let fix = |name: &str, extras: &Value| {
        let mut file = glb(&folder, name);
        file.json["animations"][0]["extras"] = extras.clone();
        std::fs::write(folder.at("in.glb"), file.bytes()).unwrap();
        (
            folder.run("fix in.glb -o out.glb --force", 0).1,
            apart(&opened(&folder, name), &opened(&folder, "out.glb")),
        )
    };
    for extras in [&stored, &unprinted] {
        let (warnings, moved) = fix("cut.glb", extras);
        assert!(warnings.contains("are ignored") && moved < 0.03, "{warnings} {moved}");
        assert_eq!(fix("a.glb", extras).0, "");
    }
}

/// A project with one contact of the walk moved sideways, which says what it was made for.
fn project(folder: &Folder, settings: &str) {
    folder.run("fix walk.bvh --method none -o print.glb --force", 0);
    let motion = glb(folder, "print.glb").json["animations"][0]["extras"]["footlock"]["motion"].take();
    let text = format!(
        "version = 3\nfiles = ['walk.bvh']\n[sources.'walk.bvh'.clips.walk]\nsettings = {{ {settings} }}\n\
         made_for = {{ cadence = 1.0, motion = {{ frames = {}, travel = {}, limbs = {} }} }}\n\
         edits = [{{ foot = 'left', start = 2.32, end = 2.8, kind = 'intended' }}]\n",
        motion["frames"], motion["travel"], motion["limbs"]
    );
    std::fs::write(folder.at("job.footlock"), text).unwrap();
}

fn slides(folder: &Folder) -> (Vec<ContactMark>, String) {
    let warnings = folder.run("contacts job.footlock --parts toe -o c.json --force", 0).1;
    (
        formats::read_contacts(folder.at("c.json")).unwrap().into_iter().filter(|it| it.intended).collect(),
        warnings,
    )
}

#[test]
fn a_project_notices_that_its_source_was_replaced() {
    let folder = folder();
    project(&folder, "");
    assert_eq!((slides(&folder).0.len(), slides(&folder).1), (1, String::new()));
    std::fs::write(folder.at("walk.bvh"), bvh(&sliding_capture("TurnAndStop"), PLAIN)).unwrap();
    let (slides, warnings) = slides(&folder);
    assert!(slides.is_empty() && warnings.contains("has changed since it was edited"), "{warnings}");

    let old = "version = 2\nfiles = ['walk.bvh']\n[sources.'walk.bvh'.clips.walk]\n\
               edits = [{ foot = 'left', start = 0.3, end = 2.5, kind = 'planted' }]";
    std::fs::write(folder.at("old.footlock"), old).unwrap();
    assert!(folder.run("check old.footlock", 0).1.contains("may have been replaced"));
}

#[test]
fn an_edit_moves_with_the_motion_when_the_speed_changes() {
    let folder = folder();
    project(&folder, "'speed.wanted' = 2.3");
    let frames = |line: &str| folder.json(line, 0)["clips"][0]["frames"].as_f64().unwrap() - 1.0;
    folder.run("fix job.footlock -o fast.glb", 0);
    let cadence = frames("info walk.bvh --json") / frames("info fast.glb --json");
    let start = slides(&folder).0[0].start;
    assert!(cadence > 1.1 && (start - 2.32 / cadence).abs() < 0.02, "{start} at {cadence}");
}
