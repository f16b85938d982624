//! Correcting contacts by hand.

use egui::{Key, Modifiers, PointerButton, vec2};
use footlock::anim::Part;
use footlock::settings::Method;

use crate::driver::Window;

const LANE: &str = "Left toe contacts";

fn drag_frames(window: &mut Window, from: usize, to: usize) {
    window.drag(window.on(LANE, from as f32), window.on(LANE, to as f32));
}

#[test]
fn each_drag_is_one_undo_step() {
    let mut window = Window::demo();
    let mut states = vec![window.contacts()];
    let (start, end) = states[0][1];
    let middle = start.midpoint(end);
    for (from, to, expected) in [
        (end, end - 6, (start, end - 6)),
        (start, start + 4, (start + 4, end - 6)),
        (middle, middle + 3, (start + 7, end - 3)),
        (end + 8, end + 16, (end + 8, end + 16)),
    ] {
        drag_frames(&mut window, from, to);
        assert!(window.contacts().contains(&expected), "{expected:?} is not in {:?}", window.contacts());
        states.push(window.contacts());
    }
    assert_eq!(states[4].len(), states[0].len() + 1);
    for earlier in states.iter().rev().skip(1) {
        window.undo();
        assert_eq!(window.contacts(), *earlier);
    }
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.contacts(), states[1]);
}

#[test]
fn escape_cancels_a_drag() {
    let mut window = Window::demo();
    let before = window.contacts();
    let (from, to) = (window.on(LANE, before[1].1 as f32), window.on(LANE, before[1].1 as f32 - 10.0));
    window.hold(from, to, PointerButton::Primary, Modifiers::NONE);
    window.wait_until(|window| window.contacts() != before);
    window.harness.key_press(Key::Escape);
    window.button(to, PointerButton::Primary, false, Modifiers::NONE);
    window.settle();
    assert_eq!(window.contacts(), before);
}

#[test]
fn contacts_split_merge_and_go_and_the_edits_outlast_a_threshold() {
    let mut window = Window::demo();
    let before = window.contacts();
    let (start, end) = before[1];
    window.click_at(window.on(LANE, start as f32 + 10.0));
    window.key(Key::S);
    assert_eq!(window.contacts()[1..3], [(start, start + 9), (start + 11, end)]);
    window.key(Key::M);
    assert_eq!(window.contacts(), before);
    window.click_at(window.on(LANE, before[2].0 as f32 + 10.0));
    window.key(Key::Delete);

    window.click("Part speed");
    let line = window.widget("Speed threshold line").rect().center();
    window.drag(line, line - vec2(0.0, 14.0));
    let loosened = window.contacts();
    assert_ne!(loosened[0], before[0], "a contact that was not edited follows the threshold");
    assert!(loosened.contains(&before[1]), "{loosened:?}");
    assert!(loosened.iter().all(|it| it.1 + 5 < before[2].0 || it.0 > before[2].1 + 5), "{loosened:?}");
}

#[test]
fn an_intended_slide_is_not_locked() {
    let mut window = Window::demo();
    let (start, end) = window.contacts()[1];
    let travel = |window: &Window| {
        let track = &window.result().tracks.legs[0];
        track[start].toe.distance(track[end].toe)
    };
    assert!(travel(&window) < 0.02);
    window.click_at(window.on(LANE, start as f32 + 10.0));
    window.click("Intended");
    assert!(travel(&window) > 0.08, "{} m", travel(&window));
}

#[test]
fn a_dragged_footprint_moves_the_landing() {
    let mut window = Window::demo();
    window.choose_method("Right pane", Method::Offline);
    let (start, end) = window.contacts()[1];
    window.seek(end);
    window.key(Key::Num7);
    let footprints = footlock::internals::scene::Stage::new(window.result()).footprints(end as f64);
    // By the heel's print, clear of the toe's ring.
    let footprint = footprints
        .iter()
        .find(|it| it.contact.leg == 0 && (it.contact.start + 1..it.contact.end).contains(&start))
        .unwrap();
    let (held, by) = (footprint.center(), footlock::glam::Vec3::X * 0.1);
    let toe = |window: &Window| window.result().tracks.legs[0][start + 10].toe;
    let before = toe(&window);
    let ring = window.on_screen(window.result().lock_at(0, end as f64).targets.toe);
    window.drag(ring, window.on_screen(window.result().lock_at(0, end as f64).targets.toe - 2.0 * by));
    window.drag(window.on_screen(held), window.on_screen(held + by));
    assert!((toe(&window) - before).distance(by) < 0.01, "moved by {}", toe(&window) - before);
    // The pose that was tried first is gone, as it would be after a step away and back.
    let picture = window.pixels("Right picture");
    window.key(Key::ArrowRight);
    window.key(Key::ArrowLeft);
    assert!(window.pixels("Right picture") == picture);
    window.undo();
    assert_eq!(toe(&window), before);
}

#[test]
fn a_marked_range_limits_the_fix_without_a_pop() {
    let mut window = Window::demo();
    let (from, to) = (window.on("Ruler", 60.0), window.on("Ruler", 180.0));
    window.drag_with(from, to, PointerButton::Primary, Modifiers::SHIFT);
    window.click("Fix only the marked range");
    let (original, fixed) = (window.left(), window.result());
    let moved = |frame: usize| fixed.tracks.legs[0][frame].toe - original.tracks.legs[0][frame].toe;
    assert!((0..60).chain(181..260).all(|frame| moved(frame).length() < 1e-4));
    assert!((60..180).any(|frame| moved(frame).length() > 0.05));
    assert!([60, 61, 180, 181].iter().all(|&frame| moved(frame).distance(moved(frame - 1)) < 0.005));
}

#[test]
fn contacts_come_from_a_file_or_another_clip() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    let (walk, file) = (window.contacts(), folder.path().join("contacts.json"));
    std::fs::write(&file, r#"{"version": 1, "contacts": [{"foot": "left", "start": 0.25, "end": 0.5}]}"#)
        .unwrap();
    window.command_on("load contacts", &file);
    assert_eq!(window.contacts(), [(15, 30)]);
    window.undo();

    window.click("Run");
    assert_ne!(window.contacts()[0], walk[0]);
    window.widget("Walk").click_secondary();
    window.settle();
    window.click("Use its contacts on the open clip");
    assert_eq!(window.contacts()[0], walk[0]);
}

#[test]
fn keys_step_between_contacts() {
    let mut window = Window::demo();
    let mut starts: Vec<_> =
        window.result().take.footing.contacts[Part::Toe].legs.concat().iter().map(|it| it.start).collect();
    starts.sort_unstable();
    window.seek(starts[2] + 1);
    for (key, index) in [(Key::ArrowDown, 3), (Key::ArrowDown, 4), (Key::ArrowUp, 3)] {
        window.key(key);
        assert_eq!(window.app().playhead(), starts[index] as f64);
    }
}

#[test]
fn a_close_up_ends_when_the_playhead_leaves_it() {
    let mut window = Window::demo();
    let following = window.app().camera();
    window.seek(window.contacts()[1].0 + 10);
    window.key(Key::T);
    window.key(Key::Space);
    assert!(!window.app().camera().follows);
    window.seek(250);
    assert_eq!(window.app().camera(), following);
}
