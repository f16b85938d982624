//! An animator's whole job, from a folder of takes to a fixed file and a recording.

use egui::{Key, Modifiers};
use footlock::measure::Figure;

use crate::driver::{Window, write_take};

#[test]
fn find_correct_compare_export_record_and_reopen() {
    let folder = tempfile::tempdir().unwrap();
    let (takes, at) = (folder.path().join("takes"), |name: &str| folder.path().join(name));
    write_take(&takes.join("a clean.bvh"), "Walk", 1.0);
    write_take(&takes.join("b slides.bvh"), "TurnAndStop", 1.3);
    std::fs::write(takes.join("0 broken.bvh"), "HIERARCHY").unwrap();

    // Find the worst take, and its worst step.
    let mut window = Window::open(&[]);
    window.command_on("open…", &takes);
    assert_eq!(window.result().clip.name, "a clean");
    window.click("Worst first");
    let row = |name| window.widget(name).rect().top();
    assert!(row("b slides.bvh") < row("a clean.bvh") && row("a clean.bvh") < row("0 broken.bvh"));
    window.key(Key::PageUp);
    let worst = window.left().report.contacts[0];
    assert!(worst.slip > 5.0);
    window.click(&format!("{} toe contact {}–{}", ["Left", "Right"][worst.leg], worst.start, worst.end));
    let camera = window.app().camera();
    assert!(!camera.follows && camera.target.distance(worst.landing) < 0.4);
    for _ in 0..40 {
        window.harness.run_steps(3);
        assert!((worst.start as f64 - 10.0..=worst.end as f64 + 10.0).contains(&window.app().playhead()));
    }
    window.key(Key::Space);
    window.key(Key::Escape);

    // Correct a label, think better of a second change, and export.
    let (start, end) = window.contacts()[1];
    window.drag(window.on("Left toe contacts", end as f32), window.on("Left toe contacts", end as f32 - 5.0));
    window.key(Key::Delete);
    window.undo();
    assert_eq!(window.contacts()[1], (start, end - 5));
    let (fixed, [_, slip]) = (window.result(), window.figures(Figure::Slip));
    assert!(slip < 0.5, "{slip} cm");
    window.command_on("export", &at("fixed.bvh"));
    assert!(window.has_said("Exported"));

    // The exported file, beside the preview, is the same motion.
    window.command_on("compare with", &at("fixed.bvh"));
    let pairs = std::iter::zip(window.left().tracks.legs.concat(), fixed.tracks.legs.concat());
    assert!(pairs.map(|(read, shown)| read.toe.distance(shown.toe)).fold(0.0, f32::max) < 1e-3);
    assert!(window.figures(Figure::Slip)[0] < 0.5);

    window.drag_with(
        window.on("Ruler", 40.0),
        window.on("Ruler", 50.0),
        egui::PointerButton::Primary,
        Modifiers::SHIFT,
    );
    window.command("record");
    window.click("360p");
    window.click("Marked range");
    window.enter_path(&at("window.gif"));
    window.key(Key::Num3);
    window.command_on("record", &at("side.gif"));
    window.command_on("save project", &at("job"));
    let (playhead, camera) = (window.app().playhead(), window.app().camera());
    drop(window);

    // The project opens as it was left, and renders again to the same frames.
    let window = Window::open(&[&at("job.footlock")]);
    assert!(window.result().clip == fixed.clip);
    assert_eq!((window.app().playhead(), window.app().camera()), (playhead, camera));
    let mut render = std::process::Command::new(env!("CARGO_BIN_EXE_footlock"));
    render.current_dir(&folder).args(["render", "job.footlock", "-o", "again.gif"]);
    assert!(render.output().unwrap().status.success());
    let [first, side, again] =
        ["window.gif", "side.gif", "again.gif"].map(|name| std::fs::read(at(name)).unwrap());
    assert!(again == side && again != first);
}

#[test]
fn a_cancelled_recording_leaves_no_file() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    window.command("record");
    window.type_text(folder.path().join("long.gif").to_str().unwrap());
    window.click("0.1×");
    window.widget("Record").click();
    window.wait_until(|window| window.shows("Cancel recording"));
    window.widget("Cancel recording").click();
    window.settle();
    window.wait_until(|_| folder.path().read_dir().unwrap().next().is_none());
    assert!(!window.has_said("Recorded"));
}
