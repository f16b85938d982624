//! Going through a library: what needs the user, and what the fix changed.

use egui::Key;
use footlock::measure::Figure;

use crate::cleanup::write_spoilt;
use crate::driver::{Window, write_take};

#[test]
fn one_key_goes_to_each_question_across_clips_until_all_are_ready() {
    let folder = tempfile::tempdir().unwrap();
    write_take(&folder.path().join("a.bvh"), "Walk", 1.0);
    write_take(&folder.path().join("b.bvh"), "Run", 1.0);
    write_spoilt(&folder.path().join("c.bvh"), "Idle", |frame, values, hip| {
        values[2] -= 0.02 * hip * frame as f32
    });
    let mut window = Window::open(&[folder.path()]);
    assert!(window.shows("Ready: 2") && window.shows("Needs an answer: 1") && !window.shows("What is wrong"));
    window.click("Needs an answer: 1");
    assert!(window.shows("c.bvh") && !window.shows("b.bvh"));
    window.key(Key::N);
    assert_eq!(window.result().clip.name, "c");
    assert!(
        window.has_said("1 of ")
            && window.has_said("in c: The body glides")
            && window.app().playhead() > 10.0
    );
    window.click("The root drifts");
    window.key(Key::N);
    assert!(window.shows("Ready: 3") && window.has_said("No listed clip has a flaw or a question"));
}

#[test]
fn a_click_on_the_change_goes_to_the_largest() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[&write_take(&folder.path().join("a.bvh"), "TurnAndStop", 1.2)]);
    window.click_at(window.on("Change on the timeline", 2.0));
    let (report, frame) = (window.result().report.clone(), window.app().playhead() as usize);
    assert!(frame != 2 && Some(report.moved[frame]) == report.get(Figure::PoseChange));
}

#[test]
fn the_next_window_knows_what_was_exported_while_the_file_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let [takes, out, state] = ["takes", "out", "state"].map(|name| folder.path().join(name));
    write_take(&takes.join("a.bvh"), "Walk", 1.2);
    write_take(&takes.join("b.bvh"), "Run", 1.2);
    let mut window = Window::launch(&[&takes], Some(&state));
    window.click("Export all…");
    window.enter_path(&out);
    drop(window);
    assert!(Window::launch(&[&takes], Some(&state)).shows(", 2 exported"));
    std::fs::remove_file(out.join("a_fixed.bvh")).unwrap();
    assert!(Window::launch(&[&takes], Some(&state)).shows(", 1 exported"));
}

#[test]
fn a_clip_that_the_user_has_settled_leaves_the_review() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.bvh", "b.bvh"] {
        write_spoilt(&folder.path().join(name), "Idle", |frame, values, hip| {
            values[2] -= 0.02 * hip * frame as f32
        });
    }
    let mut window = Window::open(&[folder.path()]);
    window.click("It is meant to glide");
    assert!(window.shows("Left alone: 1") && window.shows("Needs an answer: 1"));
    window.key(Key::N);
    assert_eq!(window.result().clip.name, "b");
    window.click("Leave this clip as it came");
    window.key(Key::N);
    assert!(
        window.shows("Left alone: 2") && window.has_said("No listed clip") && !window.shows("What is wrong")
    );
}

#[test]
fn a_library_is_opened_without_what_was_exported_into_it() {
    let folder = tempfile::tempdir().unwrap();
    let [takes, state] = ["takes", "state"].map(|name| folder.path().join(name));
    write_take(&takes.join("a.bvh"), "Walk", 1.2);
    write_take(&takes.join("b.bvh"), "Run", 1.2);
    let mut window = Window::launch(&[&takes], Some(&state));
    window.click("Export all…");
    window.enter_path(&takes.join("fixed"));
    drop(window);
    let window = Window::launch(&[&takes], Some(&state));
    assert!(
        takes.join("fixed/a_fixed.bvh").exists()
            && window.shows(", 2 exported")
            && !window.shows("a_fixed.bvh")
    );
}
