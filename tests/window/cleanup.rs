//! The clean-up's stages, and what it marks on the timeline.

use std::path::{Path, PathBuf};

use crate::driver::{Window, write_take};
use crate::repairs::repairs;
use egui::Key;
use footlock::anim::Part;
use footlock::repair::RepairStage;

const ROW: &str = "Clean-up on the timeline";

/// A clip of the demo, with `spoil` given each frame's number and channels, of which the root's place is first.
pub fn write_spoilt(path: &Path, clip: &str, spoil: impl Fn(usize, &mut [f32], f32)) -> PathBuf {
    let text = std::fs::read_to_string(write_take(path, clip, 1.0)).unwrap();
    let (head, rows) =
        text.split_at(text.find("Frame Time").and_then(|at| Some(at + text[at..].find('\n')? + 1)).unwrap());
    let spoilt = |(frame, row): (usize, &str)| {
        let mut values: Vec<f32> = row.split_whitespace().map(|value| value.parse().unwrap()).collect();
        let hip_height = values[1];
        spoil(frame, &mut values, hip_height);
        values.iter().map(|value| format!("{value} ")).collect::<String>() + "\n"
    };
    std::fs::write(path, head.to_owned() + &rows.lines().enumerate().map(spoilt).collect::<String>())
        .unwrap();
    path.to_owned()
}

fn steps(window: &Window) -> Vec<(usize, usize, usize)> {
    window.result().take.footing.added_steps.iter().map(|step| (step.leg, step.start, step.end)).collect()
}

#[test]
fn a_stage_says_what_it_found_and_acts_on_one_clip_s_result_alone() {
    let folder = tempfile::tempdir().unwrap();
    let spike = |frame: usize, values: &mut [f32], hip: f32| values[0] += f32::from(frame == 100) * 0.4 * hip;
    let [a, b] = ["a.bvh", "b.bvh"].map(|name| write_spoilt(&folder.path().join(name), "TurnAndStop", spike));
    let mut window = Window::open(&[&a, &b]);
    let jump = |bake: &footlock::bake::Bake| bake.tracks.pelvis[100].distance(bake.tracks.pelvis[99]);
    let (came, found) = (window.left(), repairs(&window.result().source)[0].clone());
    assert!(found.stage == RepairStage::Glitches && window.shows(&found.words));
    assert!(jump(&came) > 0.3 && jump(&window.result()) < 0.05);
    window.click_at(window.on(ROW, 100.0));
    assert!((99.0..=101.0).contains(&window.app().playhead()));

    window.click("All clips");
    window.click("Clean up: glitches");
    assert!(jump(&window.result()) > 0.1 && !window.shows(&found.words));
    assert!(window.left().tracks.legs == came.tracks.legs && window.left().report == came.report);
    window.command_on("save project as", &folder.path().join("a.footlock"));
    let mut window = Window::open(&[&folder.path().join("a.footlock")]);
    assert!(jump(&window.result()) > 0.1);
    window.key(Key::PageDown);
    assert!(jump(&window.result()) < 0.05);
}

#[test]
fn an_added_step_is_moved_and_deleted_even_beside_an_edited_contact() {
    let folder = tempfile::tempdir().unwrap();
    let drift = |frame: usize, values: &mut [f32], hip: f32| values[0] += 0.002 * frame as f32 * hip;
    write_spoilt(&folder.path().join("a.bvh"), "Idle", drift);
    let path = folder.path().join("a.footlock");
    let project = "version = 2\nfiles = ['a.bvh']\n[sources.'a.bvh'.clips.a.settings]\nrepair.root = 'keep'\nhold.looping = 'off'";
    std::fs::write(&path, project).unwrap();
    let mut window = Window::open(&[&path]);
    let found = steps(&window);
    let &(leg, start, end) = found.iter().find(|step| step.1 > 40).expect("a shuffle becomes steps");
    let lift = |window: &Window, frame: usize| {
        window.result().tracks.legs[leg][frame].toe.y - window.left().tracks.legs[leg][frame].toe.y
    };
    let middle = start.midpoint(end);
    assert!(lift(&window, middle) > 0.02);

    // Further than the step is long, so that nothing of its first place is left.
    let by = end - start + 3;
    window.drag(window.on(ROW, middle as f32), window.on(ROW, (middle - by) as f32));
    assert!(steps(&window).contains(&(leg, start - by, end - by)), "{:?} from {found:?}", steps(&window));
    assert!(lift(&window, middle - by) > 0.02 && lift(&window, middle).abs() < 0.005);
    window.command("save project");
    assert_eq!(steps(&Window::open(&[&path])), steps(&window));
    window.undo();
    assert_eq!(steps(&window), found);

    window.click_at(window.on(["Left toe contacts", "Right toe contacts"][leg], start as f32 - 8.0));
    window.set_slider("Ease out", 0.05);
    window.click_at(window.on(ROW, middle as f32));
    window.key(Key::Delete);
    assert!(steps(&window).len() == found.len() - 1 && lift(&window, middle).abs() < 0.005);
    let take = window.result().take.clone();
    assert!(
        Part::SOLE
            .iter()
            .all(|&part| (start..end + 5).all(|at| take.footing.contacts[part].at(leg, at).is_some()))
    );
}

#[test]
fn a_question_is_answered_by_a_button_and_the_project_keeps_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let glide = |frame: usize, values: &mut [f32], hip: f32| values[2] -= 0.02 * hip * frame as f32;
    let mut window = Window::open(&[&write_spoilt(&folder.path().join("glide.bvh"), "Idle", glide)]);
    let travel =
        |window: &Window| window.result().tracks.pelvis[100].distance(window.result().tracks.pelvis[0]);
    assert!(window.shows("The body glides") && travel(&window) > 1.5);
    window.click("The root drifts");
    assert!(!window.shows("The body glides") && travel(&window) < 0.2);
    window.command_on("save project as", &folder.path().join("a.footlock"));
    window.undo();
    assert!(window.shows("The body glides"));
    assert!(travel(&Window::open(&[&folder.path().join("a.footlock")])) < 0.2);
}
