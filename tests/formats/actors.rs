//! Two characters in one file.

use crate::commands::Folder;
use crate::support::gltf::Glb;
use crate::support::rerig::Rerig;
use crate::support::{exported, load, place, sliding_capture};
use footlock::anim::{Asset, Part};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::rig::actors;
use footlock::{Pipeline, formats};
use serde_json::{Value, json};

const NAMES: [&str; 2] = ["Ann:Hips", "Bo:Hips"];

/// One walks, and the other runs across her way. Both slide.
fn couple() -> Rerig {
    let one = |clip, owner: &str| Rerig::of(&sliding_capture(clip)).renamed(|name| format!("{owner}:{name}"));
    let aside = Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), Vec3::X * 2.0);
    one("Walk", "Ann").beside(one("Run", "Bo").moved(aside))
}

/// `two.glb` has two roots. In `two.bvh` they hang from one that does not move.
fn files() -> Folder {
    let glb = Glb::of(&couple().bare());
    let document = glb.load();
    let bvh = exported(&document, document.asset.clips[0].clone(), "two.bvh");
    Folder::with(&[("two.glb", glb.bytes()), ("two.bvh", bvh)])
}

fn slides(folder: &Folder, file: &str) -> Vec<f64> {
    let report = folder.json(&format!("check {file} --actor all --method none --json"), 0);
    report["clips"]
        .as_array()
        .unwrap()
        .iter()
        .map(|clip| clip["figures"]["sole_slide"].as_f64().unwrap())
        .collect()
}

#[test]
fn both_are_listed_and_the_one_that_is_left_out_is_named() {
    let folder = files();
    for file in ["two.glb", "two.bvh"] {
        let info = folder.json(&format!("info {file} --json"), 0);
        assert_eq!([&info["actors"], &info["pelvis"]], [&json!(NAMES), &json!(NAMES[0])]);
        assert!(folder.run(&format!("check {file}"), 0).1.contains("2 characters (Ann:Hips, Bo:Hips)"));
        for choice in ["1", "bo:hips"] {
            let info = folder.json(&format!("info {file} --json --actor {choice}"), 0);
            assert_eq!([&info["pelvis"], &info["warnings"]], [&json!(NAMES[1]), &json!([])]);
        }
    }
    assert!(folder.run("info two.glb --actor Cy", 2).1.contains("Ann:Hips, Bo:Hips"));
    for line in ["contacts two.glb -o c.json", "check two.glb --contacts c.json"] {
        assert!(folder.run(&format!("{line} --actor all"), 2).1.contains("one character"));
    }
}

#[test]
fn either_or_both_are_fixed_and_the_other_stays_as_it_was() {
    let folder = files();
    for kind in ["glb", "bvh"] {
        let [before, after] = ["two", "out"].map(|stem| format!("{stem}.{kind}"));
        assert!(slides(&folder, &before).iter().all(|&slide| slide > 20.0));
        for (choice, fixed) in [("0", [true, false]), ("1", [false, true]), ("all", [true, true])] {
            let said = folder.run(&format!("fix {before} --actor {choice} -o {after} --force"), 0).0;
            let found: Vec<bool> = slides(&folder, &after).iter().map(|&slide| slide < 3.0).collect();
            assert_eq!((&found[..], NAMES.map(|name| said.contains(name))), (&fixed[..], fixed), "{said}");
            let assets = [&before, &after].map(|file| formats::open(folder.at(file)).unwrap().asset);
            for (toe, is_fixed) in ["Ann:LeftToes", "Bo:LeftToes"].into_iter().zip(fixed) {
                let stays =
                    (0..100).all(|frame| place(&assets[0], toe, frame) == place(&assets[1], toe, frame));
                assert_eq!(stays, !is_fixed, "{toe} in {after}, with --actor {choice}");
            }
        }
    }
}

#[test]
fn each_keeps_its_own_stored_contacts_when_they_are_fixed_in_turn() {
    let folder = files();
    folder.run("fix two.glb --actor 1 -o half.glb", 0);
    folder.run("fix half.glb --actor 0 -o whole.glb", 0);
    let contacts = |file: &str, actor: &str| {
        let mut pipeline = Pipeline::open(folder.at(file)).unwrap();
        let take = pipeline.choose_actor(actor).unwrap().take(0).unwrap();
        let spans = take.footing.contacts[Part::Toe]
            .legs
            .iter()
            .flatten()
            .map(|contact| (contact.start, contact.end));
        (take.clip.marks.is_some(), spans.collect::<Vec<_>>())
    };
    assert!(!contacts("half.glb", "0").0);
    for actor in ["0", "1"] {
        assert_eq!(contacts("whole.glb", actor), (true, contacts("two.glb", actor).1));
    }
}

#[test]
fn twins_are_told_apart_with_the_same_names_or_with_none() {
    let renamed = |rename: fn(usize, &str) -> String| {
        let mut asset = couple().bare();
        let joints = asset.skeleton.joints.iter_mut().enumerate();
        joints.for_each(|(index, joint)| joint.name = rename(index, &joint.name));
        asset
    };
    let assets: [Asset; 2] = [
        renamed(|_, name| name.split(':').next_back().unwrap().to_owned()),
        renamed(|index, _| format!("Bone.{index}")),
    ];
    for asset in assets {
        let found = actors(&asset);
        assert!(found.len() == 2 && found[0].name() != found[1].name(), "{found:?}");
        let folder = Folder::with(&[("two.glb", Glb::of(&asset).bytes())]);
        folder.run("fix two.glb --actor all -o out.glb", 0);
        assert!(matches!(slides(&folder, "out.glb")[..], [one, other] if one.max(other) < 3.0));
    }
}

#[test]
fn one_character_is_not_taken_for_two() {
    let walk = Glb::of(&sliding_capture("Walk")).bytes();
    assert_eq!(actors(&load("a.glb", walk.clone()).asset), []);
    let folder = Folder::with(&[("a.glb", walk)]);
    assert_eq!(folder.json("info a.glb --json --actor all", 0)["actor"], Value::Null);
    assert!(folder.run("info a.glb --actor 1", 2).1.contains("only one"));
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn no_real_character_is_taken_for_two() {
    for (name, _, document) in crate::corpus::files() {
        assert_eq!(actors(&document.asset), [], "{name}");
    }
}
