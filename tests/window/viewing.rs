//! Playback, the camera, sliders and comparisons.

use std::sync::Arc;

use crate::driver::{Window, write_long_take};
use egui::{Key, Modifiers, PointerButton, Role, vec2};
use egui_kittest::kittest::Queryable;
use footlock::anim::Part;
use footlock::measure::Figure;
use footlock::settings::{Method, Unit};

#[test]
fn first_launch_plays_one_walk_sliding_and_locked() {
    let mut window = Window::launch(&[], None);
    assert_eq!([window.left().method, window.result().method], [Method::None, Method::Offline]);
    assert_eq!(window.result().settings.motion.root_scale, 1.25);
    let [before, after] = window.figures(Figure::SoleSlide);
    assert!(before > 15.0 && after < before / 5.0, "{before} to {after} cm/s");
    assert!(window.shows(&format!("sole slide {before:.1} cm/s")) && window.shows("too fast by 25%"));
    let playhead = window.app().playhead();
    window.harness.step();
    assert_ne!(window.app().playhead(), playhead);
}

#[test]
fn seeking_to_a_frame_equals_playing_to_it() {
    let mut played = Window::demo();
    let at_start = played.pixels("Right picture");
    played.key(Key::Space);
    played.harness.run_steps(70);
    played.key(Key::Space);
    let frame = played.app().playhead() as usize;
    assert!(frame >= 70, "{frame}");

    // From the far end, so that nothing could be left over from the frames before.
    let mut sought = Window::demo();
    sought.key(Key::End);
    sought.seek(frame);
    for pane in ["Left picture", "Right picture"] {
        assert!(played.pixels(pane) == sought.pixels(pane), "{pane} differs on frame {frame}");
    }
    assert!(sought.pixels("Right picture") != at_start);
}

#[test]
fn a_paused_window_stops_painting_and_typing_does_not_start_it() {
    let mut window = Window::demo();
    window.click("Search clips");
    window.type_text("run");
    window.key(Key::Space);
    window.key(Key::ArrowRight);
    assert_eq!(window.app().playhead(), 0.0);
    assert!(window.shows("Run") && !window.shows("Idle"));
    window.key(Key::Escape);
    window.harness.remove_cursor();
    window.harness.run_steps(30);
    assert!(!window.harness.ctx.has_requested_repaint(), "{:?}", window.harness.ctx.repaint_causes());
}

/// Moves each slider of `groups` over its range, and names those that changed neither poses nor contacts.
pub fn idle_sliders(window: &mut Window, groups: &[&str]) -> Vec<&'static str> {
    let start = window.result();
    let mut sliders = start.settings.parameters();
    sliders.retain(|it| groups.contains(&it.group()) && !matches!(it.unit, Unit::Switch | Unit::Choice));
    assert!(!sliders.is_empty());
    sliders.retain(|parameter| {
        let low = parameter.min + 0.05 * (parameter.max - parameter.min);
        ![parameter.min, low, parameter.max].into_iter().any(|value| {
            window.set_slider(parameter.label, value);
            let moved = window.result();
            if moved.settings != start.settings {
                window.undo();
            }
            moved.clip != start.clip
                || moved.take.footing.contacts[Part::Toe] != start.take.footing.contacts[Part::Toe]
        })
    });
    sliders.iter().map(|parameter| parameter.key).collect()
}

#[test]
fn every_slider_of_the_article_changes_the_result() {
    let mut window = Window::demo();
    window.choose_method("Right pane", Method::ArticleRuntime);
    assert_eq!(idle_sliders(&mut window, &["article_runtime", "leg"]), [""; 0]);
}

#[test]
fn a_remedy_removes_its_cause_and_can_be_undone() {
    let mut window = Window::demo();
    window.set_slider("Root scale", 0.5);
    window.click("Reset root scale");
    assert_eq!(window.result().settings.motion.root_scale, 1.0);
    window.undo();
    window.click("Reset the root scale");
    assert!(window.figures(Figure::Slip)[0] < 1.0 && !window.shows("too fast"));
    window.undo();
    assert!(window.figures(Figure::Slip)[0] > 5.0);
}

#[test]
fn a_slow_solve_keeps_the_last_picture_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[&write_long_take(&folder.path().join("long.bvh"), 60)]);
    window.click("Left pane");
    window.widget(Method::ArticleOffline.label()).click();
    window.wait_until(|window| window.shows("Cancel solving"));
    window.widget("Cancel solving").click();
    window.settle();
    assert_eq!(window.left().method, Method::None);
    assert!(window.shows("with earlier settings"));
}

#[test]
fn a_long_take_shows_a_draft_at_the_playhead_until_its_solve_ends() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[&write_long_take(&folder.path().join("long.bvh"), 60)]);
    window.seek(100);
    let (whole, picture) = (window.result(), window.pixels("Right picture"));
    // The article's solver keeps the whole result away for minutes.
    window.click("Left pane");
    window.widget(Method::ArticleOffline.label()).click();
    window.harness.run_steps(2);
    window.harness.get_by_role_and_label(Role::Slider, "Root scale").set_value_accesskit(1.4);
    window.wait_until(|window| window.app().draft().is_some() && window.shows("Cancel solving"));
    let draft = window.app().draft().unwrap();
    assert!(draft.clip.pose(100) != whole.clip.pose(100) && draft.clip.pose(1000) == whole.clip.pose(1000));
    assert!(Arc::ptr_eq(&window.result(), &whole));
    assert!(window.pixels("Right picture") != picture);

    window.widget("Cancel solving").click();
    window.settle();
    assert!(window.app().draft().is_none());
}

#[test]
fn a_pinned_pane_keeps_its_settings_and_shares_the_contacts() {
    let mut window = Window::demo();
    window.key(Key::P);
    window.set_slider("Blend in", 0.4);
    window.set_slider("Root scale", 1.4);
    let (left, right) = (window.left(), window.result());
    assert_eq!((left.method, right.settings.runtime.blend_in), (Method::Runtime, 0.4));
    assert_ne!(left.settings.runtime.blend_in, 0.4);
    assert!(Arc::ptr_eq(&left.take, &right.take));
}

#[test]
fn the_original_shows_while_b_is_held_or_as_a_ghost() {
    let mut window = Window::demo();
    window.seek(100);
    window.click("Single");
    let (result, slip) =
        (window.pixels("Right picture"), format!("sole slip {:.1} cm", window.figures(Figure::SoleSlip)[0]));
    assert!(!window.shows(&slip));
    window.harness.key_down(Key::B);
    window.settle();
    assert!(window.pixels("Right picture") != result && window.shows(&slip));
    window.harness.key_up(Key::B);
    window.settle();
    assert!(window.pixels("Right picture") == result);
    window.click("Ghost");
    assert!(window.pixels("Right picture") != result);
}

#[test]
fn every_gizmo_switch_changes_the_picture() {
    let mut window = Window::demo();
    window.seek(95);
    let mut before = window.pixels("Right picture");
    let labels: Vec<_> =
        footlock::internals::scene::Overlays::default().switches().iter().map(|it| it.0).collect();
    // The rest need props, ground or chains to show.
    for label in labels.into_iter().filter(|&label| label != "Props").take(10) {
        window.click("Gizmos");
        window.click(label);
        window.key(Key::Escape);
        let after = window.pixels("Right picture");
        assert!(after != before, "{label}");
        before = after;
    }
}

#[test]
fn the_camera_takes_the_controls_of_blender_and_maya() {
    let mut window = Window::demo();
    let from = window.widget("Left picture").rect().min + vec2(40.0, 40.0);
    let (orbits, pans, zooms) = ([true, false, false], [false, true, false], [false, false, true]);
    for (button, modifiers, expected) in [
        (PointerButton::Middle, Modifiers::NONE, orbits),
        (PointerButton::Middle, Modifiers::SHIFT, pans),
        (PointerButton::Primary, Modifiers::ALT, orbits),
        (PointerButton::Middle, Modifiers::ALT, pans),
        (PointerButton::Secondary, Modifiers::ALT, zooms),
        (PointerButton::Secondary, Modifiers::NONE, pans),
    ] {
        let old = window.app().camera();
        window.drag_with(from, from + vec2(40.0, 0.0), button, modifiers);
        let new = window.app().camera();
        let changed = [new.yaw != old.yaw, new.target != old.target, new.distance != old.distance];
        assert_eq!(changed, expected, "{button:?} with {modifiers:?}");
    }
}

#[test]
fn a_dragged_toe_poses_the_leg_until_the_playhead_moves() {
    let mut window = Window::demo();
    window.seek(90);
    let (before, bake) = (window.pixels("Right picture"), window.result());
    let (toe, camera) = (window.on_screen(bake.lock_at(0, 90.0).targets.toe), window.app().camera());
    window.drag(toe, toe + vec2(10.0, -50.0));
    assert!(window.pixels("Right picture") != before);
    assert!(window.app().camera() == camera && window.result().clip == bake.clip);
    window.key(Key::ArrowRight);
    window.key(Key::ArrowLeft);
    assert!(window.pixels("Right picture") == before);
}

#[test]
fn it_lays_out_at_any_size() {
    let mut window = Window::demo();
    let with_panels = window.widget("Right picture").rect();
    for size in [[1.0, 1.0], [320.0, 200.0], [3840.0, 2160.0], [1280.0, 720.0]] {
        window.harness.set_size(size.into());
        window.settle();
    }
    assert_eq!(window.widget("Right picture").rect(), with_panels);
    assert!(with_panels.width() > 300.0 && with_panels.height() > 300.0, "{with_panels}");
    window.key(Key::H);
    assert!(window.widget("Right picture").rect().area() > 2.0 * with_panels.area());
    window.key(Key::F1);
    assert!(window.shows("Hide or show panels"));
}

#[test]
fn a_contact_that_starts_on_a_loops_seam_is_listed_once() {
    let folder = tempfile::tempdir().unwrap();
    let project = "version = 1\nfiles = ['<demo>']\n[sources.'<demo>'.clips.Walk]\n\
                   contacts = [{ foot = 'left', start = 0.0, end = 0.5 }, { foot = 'left', start = 4.4, end = 4.4 }]";
    std::fs::write(folder.path().join("seam.footlock"), project).unwrap();
    let window = Window::open(&[&folder.path().join("seam.footlock")]);
    assert!(window.shows("Left toe contact 0–30") && !window.shows("Left toe contact 264–264"));
}
