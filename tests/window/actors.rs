//! A file with two characters, and its up axis.

use std::path::Path;

use crate::driver::{Window, write_take};
use footlock::Pipeline;
use footlock::math::UpAxis;

/// The demo's sliding walk twice over, with the second one's root called `Twin`.
fn write_couple(path: &Path) {
    let text = std::fs::read_to_string(write_take(path, "Walk", 1.25)).unwrap();
    let (hierarchy, motion) = text.split_once("MOTION").unwrap();
    let twin = hierarchy.replace("HIERARCHY", "").replace("Hips", "Twin");
    let double = |row: &str| if row.contains(':') { format!("{row}\n") } else { format!("{row} {row}\n") };
    let rows: String = motion.trim().lines().map(double).collect();
    std::fs::write(path, format!("{hierarchy}{twin}MOTION\n{rows}")).unwrap();
}

#[test]
fn either_actor_is_chosen_and_both_are_exported() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    write_couple(&at("two.bvh"));
    let mut window = Window::open(&[&at("two.bvh")]);
    assert!(window.shows("2 characters"));
    window.click("Rig");
    window.click("Twin");
    let character = window.result().take.character.clone();
    assert_eq!(character.rig().pelvis, character.skeleton().find("Twin"));

    let are_fixed = |name: &str| -> Vec<bool> {
        let checked = Pipeline::open(at(name)).unwrap().choose_all_actors().unwrap().check().unwrap();
        checked.iter().map(|it| it.sole_slide().unwrap() < 2.0).collect()
    };
    window.command_on("export", &at("one.bvh"));
    window.click("Fix every actor on export");
    window.command_on("export", &at("both.bvh"));
    assert_eq!(["one.bvh", "both.bvh"].map(are_fixed), [[false, true], [true, true]]);

    window.click("-Z");
    assert_eq!(window.result().take.character.detected.up, UpAxis::NegativeZ);
    window.command_on("Save project as", &at("two.footlock"));
    let reopened = Pipeline::open(at("two.footlock")).unwrap();
    assert_eq!(
        (reopened.actor().unwrap().name(), reopened.character().detected.up),
        ("Twin", UpAxis::NegativeZ)
    );
}
