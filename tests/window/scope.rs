//! Which settings belong to one clip, and which to all.

use crate::driver::Window;

fn blend_in(window: &Window) -> f32 {
    window.result().settings.runtime.blend_in
}

#[test]
fn a_slider_changes_the_open_clip_alone_until_it_is_shared() {
    let mut window = Window::demo();
    let usual = blend_in(&window);
    window.set_slider("Blend in", 0.3);
    assert!(window.shows("Blend in is this clip's own") && window.shows("Root scale is set for all clips"));
    window.click("Run");
    assert_eq!(blend_in(&window), usual);
    window.click("Walk");
    window.click("Blend in is this clip's own");
    window.click("Use it for all clips");
    window.click("Run");
    assert!((blend_in(&window) - 0.3).abs() < 1e-5 && window.shows("Blend in is set for all clips"));
}

#[test]
fn one_clip_can_go_back_to_a_default_and_to_flat_ground_and_a_project_keeps_that() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    for label in ["All clips", "Ground", "Slope", "This clip", "Flat", "Reset root scale"] {
        window.click(label);
    }
    let path = folder.path().join("a.footlock");
    window.command_on("save project as", &path);
    let mut window = Window::open(&[&path]);
    let state = |window: &Window| {
        (window.result().settings.motion.root_scale, window.result().take.ground().is_some())
    };
    assert_eq!(state(&window), (1.0, false));
    window.click("Run");
    assert_eq!(state(&window), (1.25, true));
}

#[test]
fn undo_steps_have_names() {
    let mut window = Window::demo();
    window.set_slider("Blend in", 0.3);
    let end = window.contacts()[1].1 as f32;
    window.drag(window.on("Left toe contacts", end), window.on("Left toe contacts", end - 6.0));
    window.undo();
    assert!(window.has_said("Undone: Trim a contact"));
    window.click("Edit");
    assert!(window.shows("Undo: Change blend in") && window.shows("Redo: Trim a contact"));
}
