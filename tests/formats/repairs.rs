//! What `fix` and `check` say of a root that is grossly wrong, and of its repair.

use std::f32::consts::TAU;

use footlock::glam::{Quat, Vec3};
use footlock::math::Transform;
use serde_json::{Value, json};

use crate::commands::Folder;
use crate::support::gltf::Glb;
use crate::support::{demo_capture, edited, load, place};

/// Changes the root, given the frame and its time in seconds.
type Mishap = fn(usize, f32, &mut Transform);

const WANDER: Mishap = |_, time, root| root.translation += Vec3::X * 0.5 * (TAU * time / 3.1).sin();
const SPIKES: Mishap = |frame, _, root| root.translation += Vec3::X * 0.3 * f32::from(frame % 90 == 50);
const SWIVEL: Mishap =
    |_, time, root| root.rotation = Quat::from_rotation_y(0.26 * (TAU * time / 1.7).sin()) * root.rotation;
const SHAKE: Mishap = |_, time, root| {
    root.translation += Vec3::Z * 0.02 * ((TAU * time * 4.3).sin() + (TAU * time * 2.9).sin())
};
const INCHES: Mishap = |_, _, root| root.translation *= Vec3::new(2.54, 1.0, 2.54);
const RISE: Mishap = |_, time, root| root.translation.y += 0.05 * time;

const TILT: Mishap = |_, _, root| {
    let turn = Quat::from_rotation_x(0.14);
    (root.translation, root.rotation) = (turn * root.translation, turn * root.rotation);
};
const PINNED: Mishap = |_, _, root| root.translation = Vec3::Y * 0.93;

fn folder_with(mishap: Mishap) -> Folder {
    let clean = demo_capture("TurnAndStop");
    let step = clean.clips[0].frame_time as f32;
    let rough = edited(clean.clone(), |frame, pose| mishap(frame, frame as f32 * step, &mut pose[0]));
    Folder::with(&[("rough.glb", Glb::of(&rough).bytes()), ("clean.glb", Glb::of(&clean).bytes())])
}

fn checked(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("check --json {arguments}"), 0)["clips"][0].take()
}

#[test]
fn each_fault_of_a_root_is_named_and_gets_no_harmful_advice() {
    let faults = [
        (WANDER, "root wanders from the feet"),
        (SPIKES, "root spikes"),
        (SWIVEL, "root swivels"),
        (SHAKE, "root shakes"),
        (INCHES, "times as far as the feet"),
        (RISE, "height drifts"),
        (TILT, "tilted by 8°"),
        (PINNED, "hips are pinned"),
    ];
    for (mishap, words) in faults {
        let folder = folder_with(mishap);
        let causes = checked(&folder, "rough.glb")["causes"].take();
        assert!(causes[0].as_str().is_some_and(|first| first.contains(words)), "{words}: {causes}");
        let text = folder.run("check rough.glb --method none --root keep", 0).0;
        assert!(
            text.contains(words)
                && !text.contains("root scale")
                && !text.contains("match_feet")
                && !text.contains("slopes"),
            "{text}"
        );
    }
}

#[test]
fn every_report_says_each_repair_and_the_option_that_prevents_it() {
    for (mishap, stage) in [(WANDER, "root"), (SPIKES, "glitches"), (RISE, "floor")] {
        let folder = folder_with(mishap);
        let clip = checked(&folder, "rough.glb --html page.html --csv rows.csv");
        let of_stage = |clip: &Value| {
            clip["repairs"].as_array().unwrap().iter().find(|it| it["stage"] == stage).cloned()
        };
        let repair = of_stage(&clip).expect(stage);
        let [said, switch] = ["description", "switch_off"].map(|key| repair[key].as_str().unwrap());
        let reports = ["fix rough.glb -o fixed.glb", "check rough.glb", "check rough.glb clean.glb"]
            .map(|line| folder.run(line, 0).0);
        for report in reports.into_iter().chain([folder.text("page.html")]) {
            assert!(report.contains(said) && report.contains(switch), "{report}");
        }
        assert!(folder.text("rows.csv").contains(said));
        assert_eq!(of_stage(&checked(&folder, &format!("rough.glb {switch}"))), None);
        // The clip as it is slides as much as it does with no clean-up at all.
        let unmended = checked(&folder, "rough.glb --root keep --method none");
        assert_eq!(
            (&clip["figures"]["sole_slide"], &unmended["repairs"]),
            (&unmended["figures"]["sole_slide"], &json!([]))
        );
    }
}

#[test]
fn a_clean_clip_has_no_cause_and_no_repair() {
    let folder = folder_with(WANDER);
    let clip = checked(&folder, "clean.glb");
    assert_eq!([&clip["causes"], &clip["repairs"]], [&json!([]); 2]);
    assert_eq!(checked(&folder, "clean.glb --root feet")["causes"], json!([]));
}

#[test]
fn the_root_option_decides_whether_pinned_hips_travel() {
    let folder = folder_with(|_, _, root| root.translation *= Vec3::Y);
    let travel = |name: &str| {
        let asset = load(name, std::fs::read(folder.at(name)).unwrap()).asset;
        let [start, end] = [0, asset.clips[0].frame_count - 1]
            .map(|frame| place(&asset, &asset.skeleton.joints[0].name, frame));
        start.distance(end)
    };
    for word in ["auto", "keep", "feet"] {
        folder.run(&format!("fix rough.glb --root {word} -o {word}.glb"), 0);
    }
    assert!(travel("auto.glb") < 0.2 && travel("keep.glb") < 0.2);
    assert!((travel("feet.glb") / travel("clean.glb") - 1.0).abs() < 0.1);
    let said = folder.run("fix rough.glb --root feet --method runtime -o runtime.glb", 0).0;
    assert!(said.contains("--root feet had no effect") && !said.contains("rebuilt"), "{said}");
    assert!(folder.run("fix rough.glb --root hips -o no.glb", 2).1.contains("auto, keep, feet"));
}
