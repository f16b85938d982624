//! Drive mode.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use footlock::measure::Figure;

use crate::driver::Window;

/// The running figure of each pane, in cm/s.
fn slides(window: &Window) -> Vec<f32> {
    let captions = window.harness.get_all_by_label_contains("over the last");
    captions.map(|it| it.value().unwrap().split(' ').nth(2).unwrap().parse().unwrap()).collect()
}

#[test]
fn a_drive_is_locked_live_and_kept_as_a_clip() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    window.click("Drive");
    window.click("Start driving");
    window.harness.key_down(Key::W);
    window.harness.run_steps(200);
    let [free, locked] = slides(&window)[..] else { panic!("there are two panes") };
    assert!(free > 15.0 && locked < free / 5.0, "{free} to {locked} cm/s");

    window.click("Lock the feet (L)");
    window.harness.key_down(Key::A);
    window.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    window.harness.run_steps(90);
    assert!(slides(&window)[1] > 2.0 * locked);
    window.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    window.command_on("keep as a clip", &folder.path().join("drive.glb"));

    let (kept, [before, after]) = (window.left(), window.figures(Figure::Slide));
    assert!(
        kept.clip.name == "Drive" && kept.clip.frame_count > 290 && kept.settings.motion.root_scale == 1.0
    );
    assert!(before > 15.0 && after < before / 5.0, "{before} to {after} cm/s");
    assert!(kept.take.footing.holds_soles() && window.figures(Figure::SoleSlide)[1] < before / 5.0);
    let velocity = |frame: usize| (kept.tracks.pelvis[frame + 10] - kept.tracks.pelvis[frame]) * 6.0;
    let (walking, running) = (velocity(190), velocity(280));
    assert!(running.length() > 1.8 * walking.length() && running.angle_between(walking) > 1.0);
}

#[test]
fn a_kept_drive_stays_on_the_stairs_that_it_was_driven_on() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    for label in ["Ground", "Stairs", "Drive", "Start driving"] {
        window.click(label);
    }
    // The ground grows around a drive, so it is compared where the clip's own lay.
    let ground = |window: &Window| {
        let result = window.result();
        let ground = result.take.ground().unwrap();
        let height = |step: u8| {
            ground.probe(footlock::glam::Vec3::Z * 0.07 * f32::from(step), 9.0, 9.0).unwrap().height
        };
        (0..60).step_by(4).map(|step| (100.0 * height(step)).round()).collect::<Vec<_>>()
    };
    let driven_on = ground(&window);
    window.harness.key_down(Key::W);
    window.harness.key_down(Key::A);
    window.harness.run_steps(120);
    window.command_on("keep as a clip", &folder.path().join("drive.glb"));
    assert_eq!(
        (window.result().clip.name.as_str(), window.result().method.to_string()),
        ("Drive", "runtime".into())
    );
    assert_eq!(ground(&window), driven_on);
    assert!(window.shows("Demo"), "the demo is still listed");
}
