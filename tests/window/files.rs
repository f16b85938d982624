//! Bad, missing and changing files, presets, rigs and unsaved work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Modifiers, ViewportCommand};
use footlock::measure::Figure;

use crate::driver::{Window, write_take};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_file(window: &mut Window, path: &Path) {
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    window.settle();
}

/// Deletes the left foot's second contact, and returns those that remain.
pub fn make_an_edit(window: &mut Window) -> Vec<(usize, usize)> {
    let before = window.contacts();
    window.click_at(window.on("Left toe contacts", before[1].0 as f32 + 10.0));
    window.key(Key::Delete);
    assert_eq!(window.contacts().len(), before.len() - 1);
    window.contacts()
}

#[test]
fn a_bad_file_names_its_line_and_leaves_the_open_one_alone() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    let (bad, newer, shown) =
        (folder.path().join("bad.bvh"), folder.path().join("new.footlock"), window.result());
    std::fs::write(&bad, "HIERARCHY\nROOT Hips\n{\nOFFSET 0 zero 0\n").unwrap();
    std::fs::write(&newer, "version = 99\n").unwrap();
    drop_file(&mut window, &bad);
    assert!(window.has_said("bad.bvh: line 4"));
    drop_file(&mut window, &newer);
    assert!(window.shows("newer footlock"));
    assert!(Arc::ptr_eq(&shown, &window.result()));

    drop_file(&mut window, &write_take(&folder.path().join("good.bvh"), "Walk", 1.0));
    assert_eq!(
        (window.result().clip.name.as_str(), window.result().settings.motion.root_scale),
        ("good", 1.0)
    );
}

#[test]
fn a_missing_source_is_relinked_with_its_edits() {
    let folder = tempfile::tempdir().unwrap();
    let (take, project) =
        (write_take(&folder.path().join("walk.bvh"), "Walk", 1.2), folder.path().join("a.footlock"));
    let mut window = Window::open(&[&take]);
    let edited = make_an_edit(&mut window);
    window.command_on("save project", &project);
    let renamed = folder.path().join("renamed.bvh");
    std::fs::rename(&take, &renamed).unwrap();

    let mut window = Window::open(&[&project]);
    assert!(window.shows("walk.bvh is missing"));
    window.click("Relink…");
    window.enter_path(&renamed);
    assert_eq!(window.contacts(), edited);
    window.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(Window::open(&[&project]).contacts(), edited);
}

#[test]
fn a_source_exported_again_reloads_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let take = write_take(&folder.path().join("walk.bvh"), "Walk", 1.1);
    let mut window = Window::open(&[&take]);
    let edited = make_an_edit(&mut window);
    window.key(Key::Num3);
    let (playhead, camera, slip) =
        (window.app().playhead(), window.app().camera(), window.figures(Figure::Slip)[0]);
    write_take(&take, "Walk", 1.3);
    window.wait_until(|window| window.figures(Figure::Slip)[0] > 2.0 * slip);
    assert_eq!((window.app().playhead(), window.app().camera()), (playhead, camera));
    assert_eq!(window.contacts().len(), edited.len());

    // With the file gone, the work goes on from what was read.
    std::fs::remove_file(&take).unwrap();
    window.undo();
    assert_eq!(window.contacts().len(), edited.len() + 1);
}

#[test]
fn unsaved_work_is_asked_about_and_survives_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let (take, state) =
        (write_take(&folder.path().join("walk.bvh"), "Walk", 1.2), folder.path().join("state"));
    let mut window = Window::launch(&[&take], Some(&state));
    window.key(Key::Home);
    let edited = make_an_edit(&mut window);
    window.command("open the demo");
    assert!(window.shows("Save your changes?"));
    window.click("Cancel");
    assert_eq!(window.contacts(), edited);
    assert!(
        !Window::launch(&[], Some(&state)).shows("Recover"),
        "a window that is still open has not crashed"
    );
    drop(window);

    let mut window = Window::launch(&[], Some(&state));
    window.click("Recover");
    assert_eq!(window.contacts(), edited);
    window.command("open the demo");
    window.click("Don't save");
    drop(window);

    let mut window = Window::launch(&[], Some(&state));
    assert!(!window.shows("Recover"));
    window.click("File");
    window.click("Open recent");
    window.click("walk.bvh");
    assert_eq!(window.result().clip.name, "walk");
}

#[test]
fn guesses_are_overruled_and_a_preset_carries_the_choices() {
    let folder = tempfile::tempdir().unwrap();
    let (take, preset) =
        (write_take(&folder.path().join("walk.bvh"), "Walk", 1.2), folder.path().join("rig.toml"));
    let mut window = Window::open(&[&take]);
    let leg_length = window.result().take.character.leg_length;
    window.set_slider("Knee weight", 3.0);
    window.click("Rig");
    window.click("in");
    assert!(window.result().take.character.leg_length != leg_length && window.shows("your choice"));
    window.click("Reset unit");
    assert_eq!(window.result().take.character.leg_length, leg_length);

    window.click("Pick joints…");
    window.click("left knee");
    window.click("Choose");
    window.click("Apply");
    assert!(window.shows("Pick the joints"), "a leg with no knee is refused");
    window.click("Cancel");
    window.click("Pick joints…");
    window.click("Remove");
    window.click("Apply");
    assert_eq!(window.result().tracks.legs.len(), 1);
    window.command_on("save preset", &preset);

    let mut window = Window::open(&[&take]);
    window.command_on("load preset", &preset);
    assert_eq!((window.result().tracks.legs.len(), window.result().settings.offline.knee_weight), (1, 3.0));
}

#[test]
fn a_clip_with_no_mesh_plays_on_another_files_character() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[&write_take(&folder.path().join("walk.bvh"), "Walk", 1.0)]);
    assert!(window.result().take.character.asset.model.meshes.is_empty());
    window.command_on("another character", &Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo.glb"));
    assert!(!window.result().take.character.asset.model.meshes.is_empty());
}

#[test]
fn a_frame_rate_is_overruled_and_kept_in_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let (take, project) =
        (write_take(&folder.path().join("walk.bvh"), "Walk", 1.0), folder.path().join("a.footlock"));
    std::fs::write(
        &project,
        "version = 2\nfiles = ['walk.bvh']\n[open]\nfile = 'walk.bvh'\n[sources.'walk.bvh']\nfps = 45\n",
    )
    .unwrap();
    let (own, mut window) = (Window::open(&[&take]).left().clip.clone(), Window::open(&[&project]));
    assert_eq!((window.left().clip.fps(), window.left().clip.frame_count), (45.0, own.frame_count));
    let saved = folder.path().join("b.footlock");
    window.command_on("save project as", &saved);
    assert_eq!(Window::open(&[&saved]).left().clip.fps(), 45.0);
}

#[test]
fn a_file_dropped_during_a_slow_solve_takes_its_place() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    window.choose_method("Right pane", footlock::settings::Method::ArticleOffline);
    let long = crate::driver::write_long_take(&folder.path().join("long.bvh"), 60);
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(long)));
    window.wait_until(|window| window.shows("Solving"));
    drop_file(&mut window, &write_take(&folder.path().join("short.bvh"), "Run", 1.0));
    assert_eq!(window.result().clip.name, "short");
    assert!(window.shows("long.bvh"));
}

#[test]
fn a_mistyped_project_opens_and_names_what_was_meant() {
    let folder = tempfile::tempdir().unwrap();
    let project = write_take(&folder.path().join("walk.bvh"), "Walk", 1.0).with_extension("footlock");
    let text =
        "version = 1\nfiles = ['walk.bvh']\n[setting]\n[sources.'walk.bvh'.clips.Wlak]\nrange = [0, 1]";
    std::fs::write(&project, text).unwrap();
    let window = Window::open(&[&project]);
    assert!(window.shows("the nearest is \"settings\"") && window.shows("the nearest is \"walk\""));
}

#[test]
fn closing_asks_about_unsaved_work_even_when_nothing_is_drawn() {
    let mut window = Window::demo();
    make_an_edit(&mut window);
    let (ctx, mut input) = (window.harness.ctx.clone(), egui::RawInput::default());
    let root = input.viewports.entry(egui::ViewportId::ROOT).or_default();
    (root.minimized, root.events) = (Some(true), vec![egui::ViewportEvent::Close]);
    let mut frame = eframe::Frame::_new_kittest();
    let output = ctx.run_logic(&input, |ctx| eframe::App::logic(window.harness.state_mut(), ctx, &mut frame));
    let commands = &output.viewport_commands[&egui::ViewportId::ROOT];
    assert!(
        [ViewportCommand::CancelClose, ViewportCommand::Minimized(false)]
            .iter()
            .all(|it| commands.contains(it))
    );
    window.settle();
    window.click("Cancel");
    window.chord(Modifiers::COMMAND, Key::Q);
    assert!(window.shows("Save your changes?"));
}

#[test]
fn a_lost_device_closes_the_window_and_keeps_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::launch(&[], Some(folder.path()));
    window.key(Key::Home);
    let edited = make_an_edit(&mut window);
    window.app().lose_device();
    let (ctx, mut frame) = (window.harness.ctx.clone(), eframe::Frame::_new_kittest());
    let output = ctx.run_logic(&Default::default(), |ctx| {
        eframe::App::logic(window.harness.state_mut(), ctx, &mut frame)
    });
    assert!(output.viewport_commands[&egui::ViewportId::ROOT].contains(&ViewportCommand::Close));
    eframe::App::on_exit(window.harness.state_mut());
    drop(window);
    let mut window = Window::launch(&[], Some(folder.path()));
    window.click("Recover");
    assert_eq!(window.contacts(), edited);
}
