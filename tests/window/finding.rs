//! Finding one's way: the first launch, the palette, messages, and a window of any size.

use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use footlock::internals::app::{Desktop, Launch};
use footlock::settings::Method;

use crate::driver::{Window, write_take};
use crate::files::drop_file;

fn is_on_screen(window: &Window, role: Role, label: &str) -> bool {
    window.harness.ctx.content_rect().contains_rect(window.harness.get_by_role_and_label(role, label).rect())
}

#[test]
fn the_demo_says_what_it_is_and_how_to_get_a_clip_in() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    assert!(window.shows("This is a demo") && window.shows("Drop a BVH"));
    drop_file(&mut window, &write_take(&folder.path().join("walk.bvh"), "Walk", 1.0));
    assert!(!window.shows("This is a demo"));

    let mut launch = Launch::default();
    launch.desktop = Desktop { loses_drops: true, ..Desktop::default() };
    let window = Window::start(launch);
    assert!(window.shows("does not work under Wayland") && !window.shows("Drop a BVH"));
}

#[test]
fn the_palette_finds_settings_and_brings_them_into_view() {
    let mut window = Window::demo();
    window.click("Rig");
    window.command("soften");
    assert!(is_on_screen(&window, Role::Slider, "Softening"));
    window.click("Use the article's runtime lock");
    assert_eq!(window.result().method, Method::ArticleRuntime);
    window.chord(egui::Modifiers::COMMAND, Key::P);
    window.type_text("speed");
    assert!(window.shows("Speed threshold") && window.shows("Wanted speed"));
    window.key(Key::Enter);
    assert!(is_on_screen(&window, Role::SpinButton, "Wanted speed"));
}

#[test]
fn the_lock_s_controls_are_in_view_on_every_method_that_has_them() {
    let mut window = Window::demo();
    for (method, sliders) in [
        (Method::Runtime, &["Root scale", "Blend in", "Blend out", "Lock distance", "Unlock distance"][..]),
        (
            Method::ArticleRuntime,
            &["Root scale", "Softening", "Lock distance", "Unlock distance", "Blend time"],
        ),
        (Method::ArticleOffline, &["Root scale", "Softening"]),
    ] {
        window.choose_method("Right pane", method);
        let bottom = window.widget("Messages").rect().top();
        for label in sliders {
            assert!(
                window.harness.get_by_role_and_label(Role::Slider, label).rect().bottom() < bottom,
                "{label}"
            );
        }
        assert!(["Targets", "Locks", "Contact curves"].iter().all(|label| window.shows(label)));
    }
}

#[test]
fn every_cause_shows_and_no_setting_moves_when_they_change() {
    let mut window = Window::demo();
    let place = |window: &Window| window.harness.get_by_role_and_label(Role::Slider, "Blend in").rect();
    let (before, picture) = (place(&window), window.widget("Right picture").rect());
    window.harness.hover_at(before.center());
    for scale in [1.0, 0.6] {
        window.set_slider("Root scale", scale);
        assert!(window.result().source.faults.iter().all(|cause| window.shows(&cause.to_string())));
        assert_eq!((place(&window), window.widget("Right picture").rect()), (before, picture));
    }
}

#[test]
fn a_message_keeps_off_the_picture_and_goes_away() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    std::fs::write(folder.path().join("bad.bvh"), "HIERARCHY").unwrap();
    drop_file(&mut window, &folder.path().join("bad.bvh"));
    let message = window.harness.get_by_label_contains("bad.bvh").rect();
    assert!(message.top() > window.widget("Left picture").rect().bottom());
    window.harness.input_mut().time = Some(window.harness.ctx.time() + 30.0);
    window.settle();
    assert!(!window.shows("bad.bvh"));
    window.click("Messages");
    assert!(window.shows("bad.bvh"));
}

#[test]
fn no_control_leaves_the_window_or_lies_on_another_at_720p_or_on_a_doubled_1080p() {
    let mut window = Window::demo();
    window.click_at(window.on("Left toe contacts", 90.0));
    for size in [[1280.0, 720.0], [960.0, 540.0]] {
        window.harness.set_size(size.into());
        window.settle();
        let screen = window.harness.ctx.content_rect();
        let names = [
            "Dark",
            "Record…",
            "Export…",
            "Messages",
            "Drive",
            "All clips",
            "Done",
            "Footprint Turn",
            "Knee bend",
            "Export all…",
            "Left pane",
            "Right pane",
            "Right toe contacts",
            "Open your own clip…",
            "Rough capture",
            "On a robot",
        ];
        let places = names.map(|name| (name, window.widget(name).rect()));
        for (index, (name, place)) in places.iter().enumerate() {
            assert!(screen.contains_rect(*place), "{name} at {size:?}");
            assert!(
                places[..index].iter().all(|(_, other)| !other.shrink(0.5).intersects(*place)),
                "{name} at {size:?}"
            );
        }
        let buttons = window.harness.query_all_by_role(Role::Button);
        for button in buttons.filter(|button| screen.y_range().contains(button.rect().center().y)) {
            assert!(
                button.rect().right() <= screen.right(),
                "{:?} at {size:?}",
                button.accesskit_node().label()
            );
        }
    }
}

#[test]
fn the_size_and_a_dark_viewport_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::launch(&[], Some(folder.path()));
    window.key(Key::Home);
    window.click("Dark");
    window.harness.set_size([1100.0, 650.0].into());
    window.harness.run_steps(40);
    assert!(std::fs::read_to_string(folder.path().join("window.toml")).unwrap().contains("[1100.0, 650.0]"));
    let mut window = Window::launch(&[], Some(folder.path()));
    assert!(window.pixels("Left picture")[(5, 5)][1] < 100);
}
