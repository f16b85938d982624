//! Heels, hands and knees on the timeline; verdicts and flaws; and the offer to hold the whole foot.

use crate::driver::{Window, write_take};
use egui::Key;
use egui_kittest::kittest::Queryable;
use footlock::anim::Part;
use footlock::measure::{Figure, Verdict};
use footlock::settings::{Hold, Looping, Method};

const HEELS: &str = "Left heel contacts";
const UPGRADE: &str = "Hold the whole foot";

fn spans(window: &Window, part: Part) -> Vec<(usize, usize)> {
    window.result().take.footing.contacts[part].legs[0]
        .iter()
        .map(|contact| (contact.start, contact.end))
        .collect()
}

fn says_good(window: &Window) -> bool {
    window.harness.query_all_by_label("good").next().is_some()
}

fn open_project(folder: &tempfile::TempDir, text: &str) -> Window {
    std::fs::write(folder.path().join("a.footlock"), text).unwrap();
    Window::open(&[&folder.path().join("a.footlock")])
}

#[test]
fn a_heel_takes_every_edit_and_leaves_the_toes_alone() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    let (toes, (start, end)) = (window.contacts(), spans(&window, Part::Heel)[1]);
    window.drag(window.on(HEELS, end as f32), window.on(HEELS, end as f32 - 5.0));
    assert_eq!(spans(&window, Part::Heel)[1], (start, end - 5));
    window.click_at(window.on(HEELS, start as f32 + 10.0));
    window.key(Key::S);
    assert_eq!(spans(&window, Part::Heel)[1..3], [(start, start + 9), (start + 11, end - 5)]);
    window.key(Key::Delete);
    window.drag(window.on(HEELS, end as f32 + 8.0), window.on(HEELS, end as f32 + 14.0));
    let heels = spans(&window, Part::Heel);
    assert_eq!((&heels[1..3], window.contacts()), (&[(start + 11, end - 5), (end + 8, end + 14)][..], toes));

    let path = folder.path().join("a.footlock");
    window.command_on("save project as", &path);
    assert_eq!(spans(&Window::open(&[&path]), Part::Heel), heels);
    window.command_on("save contacts", &folder.path().join("a.json"));
    assert_eq!(
        footlock::formats::read_contacts(folder.path().join("a.json")).unwrap(),
        window.result().take.marks()
    );
}

#[test]
fn a_slide_that_was_intended_on_the_toe_can_be_taken_back_on_the_heel() {
    let mut window = Window::demo();
    let before = Part::SOLE.map(|part| spans(&window, part));
    let inside = before[1][1].0 as f32 + 8.0;
    let slides = |window: &Window| window.result().take.marks().iter().filter(|it| it.intended).count();
    window.click_at(window.on("Left toe contacts", inside));
    window.key(Key::I);
    assert_eq!(slides(&window), 2);
    window.click_at(window.on(HEELS, inside));
    window.key(Key::I);
    assert_eq!((slides(&window), Part::SOLE.map(|part| spans(&window, part))), (0, before));
}

#[test]
fn hands_and_knees_get_lanes_in_a_clip_that_has_their_contacts_or_on_request() {
    let mut window = Window::demo();
    assert!(!window.shows("hand contacts"));
    window.click("View");
    window.click("Lanes for hands and knees");
    window.key(Key::Escape);
    window.drag(window.on("Left knee contacts", 20.0), window.on("Left knee contacts", 30.0));
    assert_eq!(spans(&window, Part::Knee), [(20, 30)]);
    let project = "version = 2\nfiles = ['<demo>']\n[sources.'<demo>'.clips.Walk]\n\
                   edits = [{ foot = 'left', part = 'hand', start = 1.0, end = 1.5, kind = 'planted' }]";
    let mut window = open_project(&tempfile::tempdir().unwrap(), project);
    window.drag(window.on("Left hand contacts", 90.0), window.on("Left hand contacts", 80.0));
    assert!(
        spans(&window, Part::Hand) == [(60, 80)]
            && window.shows("Right hand contacts")
            && !window.shows("knee contacts")
    );
}

#[test]
fn a_flaw_is_listed_and_marked_and_a_click_goes_to_it() {
    let mut window = Window::demo();
    window.choose_method("Right pane", Method::Offline);
    assert!(
        window.result().report.verdict == Verdict::Good
            && says_good(&window)
            && !window.shows("Flaws in the result")
    );
    // With its contact gone the step slides, which the figures see though the solver does not.
    let (start, end) = window.contacts()[1];
    for lane in ["Left toe contacts", HEELS] {
        window.click_at(window.on(lane, start as f32 + 8.0));
        window.key(Key::Delete);
    }
    let flaw = window.result().report.flaws[0];
    assert!(flaw.leg == Some(0) && flaw.start < end && start < flaw.end && !says_good(&window), "{flaw:?}");
    let middle = flaw.start.midpoint(flaw.end) as f64;
    window.click(&format!("{flaw}: left, frames {} to {}", flaw.start, flaw.end));
    assert_eq!(window.app().playhead(), middle);
    window.key(Key::Home);
    window.click_at(window.on("Flaws on the timeline", flaw.start as f32 + 2.0));
    assert_eq!(window.app().playhead(), middle);
}

#[test]
fn an_old_project_holds_toes_until_it_is_upgraded_and_keeps_its_toe_contacts() {
    let folder = tempfile::tempdir().unwrap();
    write_take(&folder.path().join("walk.bvh"), "Walk", 1.25);
    let toes =
        serde_json::to_string(&footlock::internals::demo::true_contacts("Walk")).unwrap().replace(':', "=");
    for clip in [String::new(), format!("[sources.'walk.bvh'.clips.walk]\ncontacts = {toes}")] {
        let mut window = open_project(&folder, &format!("version = 1\nfiles = ['walk.bvh']\n{clip}"));
        let (old, contacts) = (window.result(), window.contacts());
        assert!(
            !old.take.footing.holds_soles()
                && !window.shows(HEELS)
                && window.shows("only toes could be held")
        );
        window.click(UPGRADE);
        assert!(
            window.result().take.footing.holds_soles()
                && spans(&window, Part::Heel).len() >= 4
                && !window.shows("Only toes are held")
        );
        assert!(
            window.contacts() == contacts
                && window.figures(Figure::SoleSlide)[1] < old.report.get(Figure::SoleSlide).unwrap()
        );
        window.undo();
        assert!(window.result().clip == old.clip);
    }
}

#[test]
fn a_choice_is_saved_as_its_word_and_looping_belongs_to_one_clip() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::demo());
    for label in ["All clips", "Holding", "Hold: toe", "Clip is a loop: off"] {
        window.click(label);
    }
    assert!(!window.result().take.loops() && !window.result().take.footing.holds_soles());
    window.click("Run");
    let hold = window.result().settings.hold;
    assert_eq!((hold.part, hold.looping), (Hold::Toe, Looping::Auto));
    window.command_on("save project as", &folder.path().join("a.footlock"));
    let text = std::fs::read_to_string(folder.path().join("a.footlock")).unwrap();
    assert!(text.contains("version = 3") && text.contains(r#""hold.part" = "toe""#), "{text}");
}

#[test]
fn a_remedy_changes_the_result_and_never_the_original() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[&write_take(&folder.path().join("walk.bvh"), "Walk", 1.25)]);
    let (came, fixed, picture) = (window.left(), window.result(), window.pixels("Left picture"));
    window.click("Match the root to the feet");
    assert!(window.left().tracks.pelvis == came.tracks.pelvis && window.pixels("Left picture") == picture);
    assert!(window.result().tracks.pelvis[250].distance(fixed.tracks.pelvis[250]) > 0.5);
}

#[test]
fn stored_contacts_give_way_to_detection_for_every_part() {
    let folder = tempfile::tempdir().unwrap();
    let (mut pipeline, path) =
        (footlock::Pipeline::from_document(footlock::demo::open()).unwrap(), folder.path().join("a.glb"));
    let toes = footlock::internals::demo::true_contacts("Walk").unwrap();
    let one_toe: Vec<_> = toes.into_iter().filter(|it| it.foot == "left" && it.start > 0.0).take(1).collect();
    pipeline.choose_clip("Walk").unwrap().set_contacts(one_toe).unwrap().fix().unwrap().save(&path).unwrap();
    let mut window = Window::open(&[&path]);
    assert!(window.contacts().len() == 1 && window.shows("name only toes"), "{:?}", window.contacts());
    window.click("Contacts");
    window.click("Use the detected contacts");
    assert!(window.contacts().len() >= 4 && spans(&window, Part::Heel).len() >= 4);
}
