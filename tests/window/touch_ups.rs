//! Selecting several contacts; weights and eases; placing footprints; nudging knees.

use crate::driver::Window;
use egui::{Key, Modifiers, PointerButton};
use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::glam::Vec3;
use footlock::internals::scene::Stage;
use footlock::measure::Figure;
use footlock::settings::Method;

const TOES: &str = "Left toe contacts";

/// The demo under the offline solve, with its left toe's second contact selected.
fn selected() -> (Window, (usize, usize)) {
    let mut window = Window::demo();
    window.choose_method("Right pane", Method::Offline);
    let (start, end) = window.contacts()[1];
    window.click_at(window.on(TOES, start.midpoint(end) as f32));
    (window, (start, end))
}

fn travel(bake: &Bake, (start, end): (usize, usize)) -> f32 {
    (bake.tracks.legs[0][end].toe - bake.tracks.legs[0][start].toe).with_y(0.0).length()
}

#[test]
fn several_contacts_are_selected_and_edited_together() {
    let mut window = Window::demo();
    let before = window.contacts();
    let middle =
        |window: &Window, index: usize| window.on(TOES, before[index].0.midpoint(before[index].1) as f32);
    window.click_at(middle(&window, 0));
    window.click_with(middle(&window, 2), Modifiers::SHIFT);
    window.drag(window.on(TOES, before[2].1 as f32), window.on(TOES, before[2].1 as f32 - 6.0));
    let trimmed = |index: usize| (before[index].0, before[index].1 - 6);
    assert_eq!(window.contacts()[..3], [trimmed(0), before[1], trimmed(2)]);
    window.undo();

    window.key(Key::Escape);
    let corner = window.on("Left heel contacts", before[1].0 as f32 - 12.0);
    window.drag_with(corner, middle(&window, 2), PointerButton::Primary, Modifiers::SHIFT);
    assert!(window.shows("4 contacts"));
    window.key(Key::Delete);
    assert_eq!(window.contacts()[..2], [before[0], before[3]]);

    window.chord(Modifiers::COMMAND, Key::A);
    window.key(Key::I);
    let marks = window.result().take.marks();
    assert!(marks.len() > 10 && marks.iter().all(|it| it.intended));
}

#[test]
fn a_weight_leaves_its_share_of_the_slide_and_an_ease_leaves_the_start() {
    let (mut window, (start, end)) = selected();
    let (slid, next, first) = (travel(&window.left(), (start, end)), window.contacts()[2], window.result());
    window.set_slider("Weight", 0.5);
    assert!((travel(&window.result(), (start, end)) / slid - 0.5).abs() < 0.05);
    assert!(window.result().tracks.legs[0][next.0].toe.distance(first.tracks.legs[0][next.0].toe) < 1e-3);
    window.set_slider("Weight", 1.0);
    window.set_slider("Ease in", 0.2);
    let result = window.result();
    assert!(travel(&result, (start, start + 12)) > 0.02 && travel(&result, (start + 12, end)) < 0.005);

    // It stays with a contact that is trimmed, and with the project.
    window.drag(window.on(TOES, end as f32), window.on(TOES, end as f32 - 3.0));
    let folder = tempfile::tempdir().unwrap();
    window.command_on("save project as", &folder.path().join("a.footlock"));
    let fixed = footlock::Pipeline::open(folder.path().join("a.footlock")).unwrap();
    let take = fixed.fix().unwrap().bakes()[0].take.clone();
    assert_eq!(take.style_of(Part::Toe, 0, &take.footing.contacts[Part::Toe].legs[0][1]).ease_in, 0.2);
    assert!(fixed.warnings().is_empty(), "{:?}", fixed.warnings());
}

#[test]
fn a_footprint_is_typed_turned_and_raised_and_shows_where_it_was() {
    let (mut window, (start, end)) = selected();
    let (middle, first) = (start + 8, window.result());
    window.enter("Footprint X", "6");
    window.enter("Footprint Turn", "20");
    let (result, animated) = (window.result(), window.left().tracks.legs[0][start].toe);
    let [was, now] = [&first, &result].map(|bake| bake.tracks.legs[0][middle]);
    let turn = now.sole_forward.x.atan2(now.sole_forward.z) - was.sole_forward.x.atan2(was.sole_forward.z);
    assert!((turn.to_degrees() - 20.0).abs() < 0.5 && (now.toe.x - animated.x - 0.06).abs() < 0.005);
    assert!(result.report.get(Figure::SoleSlip).unwrap() < 0.5, "{:?}", result.report.sole_slips[0]);
    let prints = Stage::new(result.clone()).footprints(end as f64);
    let print = prints.iter().find(|it| (it.contact.leg, it.contact.start) == (0, start)).unwrap();
    assert!(print.was.unwrap().0.with_y(0.0).distance(animated.with_y(0.0)) < 1e-3);

    window.enter("Footprint Up", "8");
    let raised = window.result().tracks.legs[0][middle].toe - now.toe;
    assert!(raised.distance(Vec3::Y * 0.08) < 0.002, "{raised}");
    window.click("Reset");
    assert!(window.result().tracks.legs[0][middle].toe.distance(was.toe) < 0.003);
}

#[test]
fn a_knee_is_nudged_outward_over_a_range_and_its_foot_stays() {
    let mut window = Window::demo();
    let first = window.result();
    window.drag_with(
        window.on("Ruler", 90.0),
        window.on("Ruler", 150.0),
        PointerButton::Primary,
        Modifiers::SHIFT,
    );
    for (leg, name, outward) in [(0, "Left knee", 1.0), (1, "Right knee", -1.0)] {
        window.set_slider(name, 30.0);
        let result = window.result();
        let moved = |frame: usize| result.tracks.legs[leg][frame].knee - first.tracks.legs[leg][frame].knee;
        assert!((105..135).all(|frame| moved(frame).x * outward > 0.005), "{}", moved(120));
        assert!((0..=90).chain(150..260).all(|frame| moved(frame).length() < 1e-4));
        let feet = std::iter::zip(&result.tracks.legs[leg], &first.tracks.legs[leg]);
        assert!(
            feet.into_iter()
                .all(|(now, was)| now.toe.distance(was.toe).max(now.ankle.distance(was.ankle)) < 1e-4)
        );
    }
    window.key(Key::Escape);
    window.click_at(window.on("Knee nudges on the timeline", 120.0));
    assert!(window.shows("Marked frames 90 to 150"));
}

#[test]
fn a_footprint_is_turned_and_raised_by_dragging_it() {
    let (mut window, (start, end)) = selected();
    window.seek(end);
    window.key(Key::Num7);
    let style = |window: &Window| {
        let take = window.result().take.clone();
        take.style_of(Part::Toe, 0, &take.footing.contacts[Part::Toe].legs[0][1])
    };
    for (modifiers, by) in
        [(Modifiers::COMMAND, [-40.0, 0.0]), (Modifiers::COMMAND | Modifiers::SHIFT, [0.0, -10.0])]
    {
        let prints = Stage::new(window.result()).footprints(end as f64);
        let print = prints.iter().find(|it| (it.contact.leg, it.contact.start) == (0, start)).unwrap();
        let from = window.on_screen(print.center());
        window.drag_with(from, from + by.into(), PointerButton::Primary, modifiers);
    }
    assert!(style(&window).turn == 20.0 && style(&window).raise > 0.03, "{:?}", style(&window));
    window.undo();
    assert!(window.has_said("Undone: Raise a footprint") && style(&window).raise == 0.0);
}
