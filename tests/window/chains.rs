//! Adding a chain, dragging it, keeping it and exporting it.

use egui::vec2;
use footlock::formats;
use footlock::glam::{Affine3A, Vec3};

use crate::driver::Window;

fn hand(window: &Window) -> Vec3 {
    let bake = window.result();
    let joint = bake.take.character.skeleton().find("RightHand").unwrap();
    bake.world_pose(window.app().playhead())[joint].translation.into()
}

#[test]
fn a_new_chain_changes_nothing_until_its_target_is_dragged_and_is_then_saved_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::demo();
    let before = hand(&window);
    for label in ["Chains", "Bone for a new chain", "RightHand", "Add two-bone"] {
        window.click(label);
    }
    assert!(window.shows("Error 0.0 cm, moved 0.0 cm") && hand(&window).distance(before) < 1e-4);

    let (from, drag) = (window.on_screen(before), vec2(10.0, -40.0));
    window.drag(from, from + drag);
    let dragged = hand(&window);
    assert!(window.on_screen(dragged).distance(from + drag) < 1.0 && dragged.distance(before) > 0.1);
    window.undo();
    assert!(hand(&window).distance(before) < 1e-4);
    window.command("redo");

    window.command_on("export", &folder.path().join("reach.glb"));
    let asset = formats::open(folder.path().join("reach.glb")).unwrap().asset;
    let from_chest = |pose: Vec<Affine3A>| {
        let [chest, hand] = ["Chest", "RightHand"].map(|name| pose[asset.skeleton.find(name).unwrap()]);
        (chest.inverse() * hand).translation
    };
    let exported = from_chest(asset.skeleton.world_pose(&asset.clips[0].pose(20), Affine3A::IDENTITY));
    assert!(exported.distance(from_chest(window.result().world_pose(20.0))) < 1e-4);

    window.command_on("save project", &folder.path().join("reach"));
    drop(window);
    assert!(hand(&Window::open(&[&folder.path().join("reach.footlock")])).distance(dragged) < 1e-5);

    let fix = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_footlock"));
        command.current_dir(&folder).args(["fix", "reach.footlock", "-o", "again.glb"]).output().unwrap()
    };
    assert_eq!([fix().status.code(), fix().status.code()], [Some(0), Some(2)], "the second would replace it");
    let [window, command] =
        ["reach.glb", "again.glb"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert!(window == command, "`fix` writes what the window did");
}

#[test]
fn a_hand_anchored_to_a_prop_follows_a_dragged_socket() {
    let mut window = Window::demo();
    let before = hand(&window);
    for label in ["Chains", "Add prop", "Bone for a new chain", "RightHand", "Anchor to prop", "Add prop"] {
        window.click(label);
    }
    assert!(hand(&window).distance(before) < 1e-4);
    let (from, drag) = (window.on_screen(before), vec2(0.0, -30.0));
    window.drag(from, from + drag);
    assert!(window.on_screen(hand(&window)).distance(from + drag) < 1.0);
}
