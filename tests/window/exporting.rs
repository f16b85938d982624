//! What is exported, and what the clip list then says.

use std::path::Path;

use egui::Key;
use footlock::Pipeline;

use crate::driver::{Window, write_take};

/// The furthest that a toe of the file at `path` is from the result pane's, in metres.
fn off_the_pane(path: &Path, window: &Window) -> f32 {
    let (result, pipeline) = (window.result(), Pipeline::open(path).unwrap());
    let read = pipeline.take(pipeline.find_clip(&result.clip.name).unwrap_or(0)).unwrap();
    let pairs = std::iter::zip(read.tracks.legs.concat(), result.tracks.legs.concat());
    pairs.map(|(read, shown)| read.toe.distance(shown.toe)).fold(0.0, f32::max)
}

#[test]
fn an_export_is_what_the_result_pane_shows_root_scale_and_all() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    let path = folder.path().join("walk.glb");
    window.command("export");
    assert!(window.shows("includes the root scale of 1.25"));
    window.enter_path(&path);
    assert!(off_the_pane(&path, &window) < 1e-3);

    let bytes = std::fs::read(&path).unwrap();
    window.set_slider("Root scale", 0.9);
    window.command_on("export", &path);
    assert!(window.shows("already exists") && std::fs::read(&path).unwrap() == bytes);
    window.click("Replace");
    assert!(off_the_pane(&path, &window) < 1e-3);
    window.command_on("export", &folder.path().join("walk.fbx"));
    assert!(off_the_pane(&folder.path().join("walk.fbx"), &window) < 1e-3);
}

#[test]
fn a_project_of_version_one_is_still_fixed_without_its_root_scale() {
    let folder = tempfile::tempdir().unwrap();
    let scale = |version: u32| {
        let (path, rest) =
            (folder.path().join("a.footlock"), "files = ['<demo>']\n[settings]\nmotion.root_scale = 1.25");
        std::fs::write(&path, format!("version = {version}\n{rest}")).unwrap();
        Pipeline::open(path).unwrap().settings().motion.root_scale
    };
    assert_eq!([1, 2].map(scale), [1.0, 1.25]);
}

#[test]
fn the_dialog_chooses_the_rate_the_travel_and_contact_events_and_remembers_them() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    let (path, duration) = (folder.path().join("walk.fbx"), window.left().clip.duration());
    window.command("export");
    ["24 fps", "In place", "Contact events"].iter().for_each(|choice| window.click(choice));
    window.enter_path(&folder.path().join("first.glb"));
    window.command_on("export", &path);
    let take = Window::open(&[&path]).left().take.clone();
    assert!(take.in_place() && take.clip.fps() == 24.0 && (take.clip.duration() - duration).abs() < 0.03);
    assert!(std::fs::read_to_string(folder.path().join("walk.events.json")).unwrap().contains("\"down\""));
}

#[test]
fn every_listed_clip_is_exported_with_its_own_settings_and_marked_until_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (takes, out) = (folder.path().join("takes"), folder.path().join("out"));
    write_take(&takes.join("a/walk.bvh"), "Walk", 1.2);
    write_take(&takes.join("b/walk.bvh"), "Walk", 0.85);
    std::fs::write(takes.join("c.bvh"), "HIERARCHY").unwrap();
    let mut window = Window::open(&[&takes]);
    window.set_slider("Root scale", 0.9);
    assert!(window.shows("Ready: 2") && window.shows("Needs work: 1") && window.shows(", 0 exported"));
    window.click("Export all…");
    window.enter_path(&out);
    assert!(window.shows(", 2 exported") && window.has_said("1 file could not be written"));
    assert!(off_the_pane(&out.join("walk_fixed.bvh"), &window) < 1e-3);
    window.key(Key::PageDown);
    assert!(off_the_pane(&out.join("walk_2_fixed.bvh"), &window) < 1e-3);

    window.set_slider("Root scale", 1.1);
    assert!(window.shows(", 1 exported"));
    window.command_on("export all", &out);
    assert!(window.has_said("already exists") && off_the_pane(&out.join("walk_2_fixed.bvh"), &window) > 0.1);
    window.command("export all");
    window.click("Replace files that are there");
    window.enter_path(&out);
    assert!(window.shows(", 2 exported") && off_the_pane(&out.join("walk_2_fixed.bvh"), &window) < 1e-3);
}
