//! What a newcomer finds in the demo: a sliding walk, a rough capture and a second body.

use crate::repairs::repairs;
use footlock::Pipeline;
use footlock::measure::Verdict;
use footlock::settings::Method;

use crate::driver::{Window, write_take};
use crate::files::drop_file;

fn is_on_robot(window: &Window) -> bool {
    window.result().take.character.skeleton().find("calf_l").is_some()
}

#[test]
fn the_rough_capture_is_mended_and_the_window_says_how() {
    let mut window = Window::open(&[]);
    assert!(window.shows("Ready: 6"));
    window.click("Rough");
    assert_eq!(
        [window.left().report.verdict, window.result().report.verdict],
        [Verdict::Poor, Verdict::Good]
    );
    assert_eq!(window.left().settings.motion.root_scale, 1.0);
    let result = window.result();
    let repairs = repairs(&result.source);
    assert!(repairs.len() >= 4 && repairs.iter().all(|repair| window.shows(&repair.words)));
    assert!(window.shows("The root spikes once") && !window.shows("The floor is not level"));

    window.click("Sliding walk");
    window.choose_method("Right pane", Method::Runtime);
    assert_eq!(window.result().clip.name, "Walk");
    window.click("Rough capture");
    assert_eq!(window.result().clip, result.clip);
}

#[test]
fn one_click_plays_the_demo_on_the_robot_and_a_project_keeps_that() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(&[]));
    window.click("On a robot");
    assert!(is_on_robot(&window) && window.left().take.character.skeleton().find("LeftToes").is_some());
    assert!(window.shows("Plays on Robot") && window.shows("Ready: 6"));
    window.click("Carry");
    assert!(window.result().chains.is_ok() && !window.has_said("Chains are left out"));
    window.click("Rough");
    assert!(is_on_robot(&window));

    let path = folder.path().join("robot.footlock");
    window.command_on("save project as", &path);
    assert_eq!(Window::open(&[&path]).result().clip, window.result().clip);
    let pipeline = Pipeline::open(&path).unwrap();
    assert_eq!(pipeline.warnings(), []);
    assert_eq!(pipeline.fix().unwrap().bakes()[0].clip, window.result().clip);

    window.click("On a robot");
    window.click("Carry");
    assert!(
        !is_on_robot(&window) && *window.result().take.chains() == footlock::internals::demo::chains("Carry")
    );
}

#[test]
fn undoing_a_character_brings_the_sliding_original_back() {
    let mut window = Window::open(&[]);
    let original = window.left();
    window.click("On a robot");
    window.undo();
    assert!(!is_on_robot(&window) && window.left().clip == original.clip);
}

#[test]
fn a_clip_of_one_s_own_puts_the_demo_away_and_can_try_the_robot() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(&[]));
    window.click("On a robot");
    drop_file(&mut window, &write_take(&folder.path().join("mine.bvh"), "Walk", 1.0));
    assert!(!is_on_robot(&window) && !window.shows("Rough") && !window.shows("(Demo)"));
    window.click("Character");
    window.click("Try the robot");
    assert!(is_on_robot(&window) && window.result().clip.name == "mine");
}

#[test]
fn only_the_demo_file_whose_contacts_were_edited_stays_in_the_list() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::open(&[]));
    let end = window.contacts()[1].1 as f32;
    window.drag(window.on("Left toe contacts", end), window.on("Left toe contacts", end - 6.0));
    let edited = window.contacts();
    window.click("Rough");
    drop_file(&mut window, &write_take(&folder.path().join("mine.bvh"), "Walk", 1.0));
    assert!(window.result().settings.motion.root_scale == 1.0 && !window.shows("Rough"));
    window.click("Walk (Demo)");
    assert_eq!((window.contacts(), window.result().settings.motion.root_scale), (edited, 1.25));
}

#[test]
fn tuning_all_of_the_demo_leaves_out_its_rough_capture() {
    let mut window = Window::open(&[]);
    window.command("Tune");
    window.click("Search");
    assert!(window.shows("Held out, 1 of 5 clips"));
}

#[test]
fn a_reset_root_scale_is_the_walk_s_alone_and_the_tour_brings_it_back() {
    let mut window = Window::open(&[]);
    window.click("Reset the root scale");
    window.command("export");
    assert!(!window.shows("with a root scale"));
    window.click("Fix all 5 clips");
    assert!(window.shows("4 other clips with a root scale"));
    window.key(egui::Key::Escape);
    window.click("Sliding walk");
    assert_eq!(window.left().settings.motion.root_scale, 1.25);
}
