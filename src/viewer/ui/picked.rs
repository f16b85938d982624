//! The panel for what is picked on the timeline: contacts, an added step, or a range of frames.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use egui::{DragValue, Label, Slider, SliderClamping, Ui};

use super::clock::Frames;
use super::contact_edits::{latest, restate};
use super::handles::{MAX_LANDING_METRES, MAX_RAISE_METRES, MAX_TURN_DEGREES, present_landing};
use super::lane::ContactRow;
use super::{Command, Shown, State, widgets};
use crate::bake::KneeNudge;
use crate::footing::ContactStyle;
use crate::pipeline::words::frames;

const LONGEST_EASE_SECONDS: f32 = 0.5;
const MAX_KNEE_NUDGE_DEGREES: f32 = 45.0;

pub(super) fn is_any(state: &State, shown: &Shown) -> bool {
    let has_range = state.clock.range.is_some() && !shown.feet.is_empty();
    !state.is_driving()
        && (has_range || state.selected(shown).is_some() || state.selection.step(shown).is_some())
}

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
    if let Some(row) = state.selected(shown) {
        contacts(ui, &latest(row, state, shown), state, shown);
    } else if let Some(step) = state.selection.step(shown) {
        title(
            ui,
            &format!("{} step, {}", shown.feet[step.leg].title, frames(step.start, step.end)),
            state,
            shown,
        );
        ui.weak("The clean-up added it. Drag it on the timeline to move it.");
        widgets::button(ui, state, Some(shown), "Delete", Command::DeleteContact);
    } else if let Some(range) = state.clock.range {
        title(ui, &format!("Marked {}", frames(range.0, range.1)), state, shown);
        knees(ui, range, state, shown);
        widgets::button(ui, state, Some(shown), Command::LimitFix.label(), Command::LimitFix);
    }
}

fn title(ui: &mut Ui, text: &str, state: &mut State, shown: &Shown) {
    ui.horizontal(|ui| {
        widgets::left_aligned(
            ui,
            ui.available_width() - 48.0,
            Label::new(egui::RichText::new(text).strong()).truncate(),
        );
        widgets::button(ui, state, Some(shown), "Done", Command::Deselect);
    });
}

/// Returns whether it was changed.
fn slider(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>, suffix: &str) -> bool {
    let (before, decimals) = (*value, if *range.end() > 10.0 { 0 } else { 2 });
    ui.horizontal(|ui| {
        widgets::left_aligned(ui, 76.0, Label::new(label).truncate());
        ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(20.0);
        let slider = Slider::new(value, range).clamping(SliderClamping::Edits).max_decimals(decimals);
        ui.add(slider.suffix(suffix)).accessible_name(label);
    });
    *value != before
}

fn contacts(ui: &mut Ui, main: &ContactRow, state: &mut State, shown: &Shown) {
    let name = match state.selection.len() {
        1 => format!(
            "{} {}, {}",
            shown.feet[main.lane.leg].title,
            main.lane.part.name(),
            frames(main.contact.start, main.contact.end)
        ),
        count => format!("{count} contacts"),
    };
    title(ui, &name, state, shown);
    ui.horizontal_wrapped(|ui| {
        widgets::button(ui, state, Some(shown), "Split", Command::SplitContact);
        widgets::button(ui, state, Some(shown), "Merge", Command::MergeContact);
        widgets::button(ui, state, Some(shown), "Delete", Command::DeleteContact);
        widgets::toggle(ui, state, main.contact.intended, "Intended", Command::ToggleIntended);
    });
    type Field = fn(&mut ContactStyle) -> &mut f32;
    let fields: [(&str, Field, f32, &str); 3] = [
        ("Weight", |style| &mut style.weight, 1.0, ""),
        ("Ease in", |style| &mut style.ease_in, LONGEST_EASE_SECONDS, " s"),
        ("Ease out", |style| &mut style.ease_out, LONGEST_EASE_SECONDS, " s"),
    ];
    ui.add_enabled_ui(!main.contact.intended, |ui| {
        for (label, field, most, suffix) in fields {
            let mut value = *field(&mut { main.style });
            if slider(ui, label, &mut value, 0.0..=most, suffix) {
                let mut rows: Vec<_> = state.selection.rows(shown).copied().collect();
                rows.iter_mut().for_each(|row| *field(&mut row.style) = value);
                restate(&rows, state, shown);
                state.step_name = Some(format!("Change a contact's {}", label.to_lowercase()));
            }
        }
    });
    if let Some(toe) = shown.landing_of(main) {
        footprint(ui, &latest(toe, state, shown), state, shown);
    }
}

/// Where the selected footprints are, against where the animation has them.
fn footprint(ui: &mut Ui, main: &ContactRow, state: &mut State, shown: &Shown) {
    let (bake, centimetres) = (&shown.panes[1].bake, 100.0 * shown.scale());
    let values = |row: &ContactRow| {
        let landing = 100.0 * present_landing(row, bake);
        [landing.x, landing.y, 100.0 * row.style.raise, row.style.turn]
    };
    let fields = [
        ("X", MAX_LANDING_METRES * centimetres, " cm"),
        ("Z", MAX_LANDING_METRES * centimetres, " cm"),
        ("Up", MAX_RAISE_METRES * centimetres, " cm"),
        ("Turn", MAX_TURN_DEGREES, "°"),
    ];
    let (mut typed, mut changed) = (values(main), None);
    for line in [0..2, 2..4] {
        ui.horizontal(|ui| {
            if line.start == 0 {
                widgets::left_aligned(ui, 62.0, Label::new("Footprint"))
                    .on_hover_text("From where the animation has it");
            } else {
                widgets::left_aligned(ui, 62.0, |ui: &mut Ui| {
                    ui.scope(|ui| widgets::button(ui, state, Some(shown), "Reset", Command::ResetLanding))
                        .response
                });
            }
            for index in line {
                let (name, most, unit) = fields[index];
                widgets::left_aligned(ui, if index % 2 == 0 { 18.0 } else { 28.0 }, Label::new(name));
                let field =
                    DragValue::new(&mut typed[index]).range(-most..=most).clamp_existing_to_range(false);
                let field = field.speed(0.1).custom_formatter(|value, _| format!("{value:.1}")).suffix(unit);
                let response = ui.add_sized([62.0, 18.0], field.update_while_editing(false));
                changed = changed
                    .or(response.accessible_name(format!("Footprint {name}")).changed().then_some(index));
            }
        });
    }
    let Some(index) = changed else { return };
    let toes = state.selection.rows(shown).filter_map(|row| shown.landing_of(row));
    let mut toes: Vec<_> =
        toes.map(|toe| (toe.place(), *toe)).collect::<BTreeMap<_, _>>().into_values().collect();
    for toe in &mut toes {
        let mut own = values(toe);
        own[index] = typed[index];
        match index {
            0 | 1 => toe.contact.landing = Some(glam::Vec2::new(own[0], own[1]) / 100.0),
            2 => toe.style.raise = own[2] / 100.0,
            _ => toe.style.turn = own[3],
        }
    }
    restate(&toes, state, shown);
    state.step_name = Some("Place a footprint".to_owned());
}

/// A slider for each knee, which swings it outward over the marked range.
fn knees(ui: &mut Ui, (first, last): Frames, state: &mut State, shown: &Shown) {
    let seconds = [first, last].map(|frame| shown.seconds(frame));
    for (leg, foot) in shown.character().rig().legs.iter().zip(&shown.feet) {
        let nudges = &mut state.clip_edits(shown).knees;
        let is_this = |nudge: &KneeNudge| nudge.foot == leg.name && [nudge.start, nudge.end] == seconds;
        let mut degrees = nudges.iter().find(|nudge| is_this(nudge)).map_or(0.0, |nudge| nudge.degrees);
        if slider(
            ui,
            &format!("{} knee", foot.title),
            &mut degrees,
            -MAX_KNEE_NUDGE_DEGREES..=MAX_KNEE_NUDGE_DEGREES,
            "°",
        ) {
            nudges.retain(|nudge| !is_this(nudge));
            nudges.extend((degrees != 0.0).then(|| KneeNudge::new(leg.name.clone(), seconds, degrees)));
        }
    }
    ui.weak("Swings a knee outward. Its foot stays.");
}
