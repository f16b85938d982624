//! Dropping a character on a clip, correcting its bone map, and changing the speed.

use std::path::{Path, PathBuf};

use crate::driver::{Window, write_take};
use crate::files::drop_file;
use crate::people::{MIXAMO, person, skinned};
use footlock::Pipeline;
use footlock::anim::Skeleton;
use footlock::formats;
use footlock::internals::formats::encode_glb;
use footlock::settings::Role;

fn write_character(path: &Path, skeleton: Skeleton) -> PathBuf {
    std::fs::write(path, encode_glb(&skinned(skeleton)).unwrap()).unwrap();
    path.to_owned()
}

#[test]
fn a_dropped_character_plays_beside_the_source_and_its_fit_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mut window = Window::open(&[&write_take(&at("walk.bvh"), "Walk", 1.0)]);
    drop_file(&mut window, &write_character(&at("hero.glb"), person(MIXAMO, 4)));
    let is_hero = |bake: &footlock::bake::Bake| bake.take.character.skeleton().find("LeftPinky2").is_some();
    assert!(is_hero(&window.result()) && !is_hero(&window.left()) && window.shows("Plays on hero.glb"));

    let height = window.result().tracks.pelvis[9].y;
    window.set_slider("Hip height", -0.1);
    assert!((height - window.result().tracks.pelvis[9].y - 0.1).abs() < 0.02);
    window.click("Head");
    window.click("Neck");
    let head = window.result().take.character.skeleton().find("Head").unwrap();
    assert!(window.result().clip.joints[head].rotation.is_constant());

    window.command_on("Save preset", &at("hero.toml"));
    assert_eq!(formats::read_preset(at("hero.toml")).unwrap().bones.character.get(Role::Head), Some("Neck"));
    assert!((formats::read_preset(at("hero.toml")).unwrap().settings.retarget.hip_height + 0.1).abs() < 1e-3);
    window.command_on("Save project as", &at("hero.footlock"));
    assert_eq!(
        Pipeline::open(at("hero.footlock")).unwrap().fix().unwrap().bakes()[0].clip,
        window.result().clip
    );
}

#[test]
fn a_map_that_is_not_whole_leaves_the_clip_on_its_own_body_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::demo();
    drop_file(&mut window, &write_character(&folder.path().join("hero.glb"), person(MIXAMO, 4)));
    let joints = |window: &Window| window.result().take.character.skeleton().joints.len();
    let on_hero = joints(&window);
    window.click("Left elbow");
    window.click("None");
    assert!(window.shows("Left elbow !") && window.shows("hero.glb cannot be retargeted"));
    assert_eq!(joints(&window), footlock::demo::open().asset.skeleton.joints.len());
    window.click("Reset left elbow");
    assert_eq!(joints(&window), on_hero);
}

#[test]
fn a_typed_speed_changes_the_open_clip_alone() {
    let mut window = Window::demo();
    let own = window.left().take.speed;
    window.enter("Wanted speed", "1.7");
    assert!((window.left().take.speed - own).abs() < 1e-3, "the original keeps its speed");
    assert!((window.result().take.speed / 1.7 - 1.0).abs() < 0.02 && window.shows("stride ×"));
    window.click("Run");
    assert!(window.result().take.speed > 2.0 && !window.shows("stride ×"));
}

#[test]
fn an_edit_moves_with_the_speed_and_is_set_aside_when_its_file_holds_another_motion() {
    let folder = tempfile::tempdir().unwrap();
    let path = crate::driver::write_take(&folder.path().join("take.bvh"), "Walk", 1.2);
    let mut window = Window::open(&[&path]);
    let slides = |window: &Window| -> Vec<f32> {
        let take = window.result().take.clone();
        let contacts =
            take.footing.contacts[footlock::anim::Part::Toe].legs[0].iter().filter(|it| it.intended);
        contacts.map(|it| it.start as f32 / take.clip.frame_count as f32).collect()
    };
    let (start, _) = window.contacts()[2];
    window.click_at(window.on("Left toe contacts", start as f32 + 10.0));
    window.key(egui::Key::I);
    let (before, frames) = (slides(&window), window.result().clip.frame_count);
    window.enter("Wanted speed", "2.2");
    assert!(window.result().clip.frame_count + 20 < frames && (slides(&window)[0] - before[0]).abs() < 0.01);
    window.undo();
    assert_eq!(slides(&window), before);

    crate::driver::write_take(&path, "TurnAndStop", 1.2);
    window.wait_until(|window| window.has_said("Undo brings back"));
    window.settle();
    assert!(slides(&window).is_empty());
    window.undo();
    assert_eq!(slides(&window).len(), 1);
}

#[test]
fn shapes_are_drawn_and_a_mesh_is_hidden_without_leaving_the_export() {
    let mut window = Window::demo();
    window.click("Character");
    window.click("Meshes");
    let whole = window.pixels("Right picture");
    window.click("Fitted shapes");
    assert_ne!(window.pixels("Right picture"), whole);
    window.click("Fitted shapes");
    assert_eq!(window.pixels("Right picture"), whole);
    let character = window.result().take.character.clone();
    window.click(&character.skeleton().joints[character.asset.model.meshes[0].node.unwrap()].name);
    assert_ne!(window.pixels("Right picture"), whole);
    assert_eq!(window.result().take.character.asset.model, character.asset.model);
}
