//! A control for every parameter that bears on the picture, in the order of the job.

use egui::Ui;

use super::setting_rows::row;
use super::{Command, Shown, State, cleanup, widgets};
use crate::project::{Arrangement, Tuning, shapes_take};
use crate::settings::{Method, SPEED, Settings};

pub(super) const TAB: &str = "Settings";
/// These come first, then those of the methods on show, and then the rest.
const LEADING: [&str; 2] = ["motion", "speed"];
const TRAILING: [&str; 6] = ["repair", "answer", "hold", "contact", "ground", "game"];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let view = &state.project.view;
    let live = view.panes.iter().skip(usize::from(view.arrangement == Arrangement::Single));
    let live: Vec<_> =
        live.filter(|pane| pane.pinned.is_none() && pane.file.is_none()).map(|pane| pane.method).collect();
    let cleans = view.panes[1].method == Method::Offline;
    let mut groups = Settings::GROUPS.to_vec();
    groups.retain(|&(group, _)| group != "retarget" && !shown.feet.is_empty());
    groups.sort_by_key(|&(group, _)| match TRAILING.iter().position(|it| *it == group) {
        _ if LEADING.contains(&group) => 0,
        _ if group == "repair" && cleans => 1,
        None => 2,
        Some(place) => 3 + place,
    });
    for (group, title) in groups {
        let sought = state.sought.filter(|(key, _)| Tuning::group_of(key) == group);
        // The article's leg solver is also the one that a dragged toe tries.
        let is_tried = group == "leg" && state.handles.is_trying();
        let is_used = shapes_take(group) || is_tried || live.iter().any(|method| method.uses(group));
        if !is_used && sought.is_none() && group != "ground" {
            continue;
        }
        let (title, is_open) = match group {
            "ground" => ("Ground", shown.take().ground().is_some()),
            "repair" => (title, cleans),
            _ => (title, !TRAILING.contains(&group)),
        };
        // Where a section starts otherwise, it is another one to egui.
        ui.scope_builder(
            egui::UiBuilder::new().scope_id(egui::Id::unique((group, group == "repair" && cleans))),
            |ui| {
                widgets::opened_section(ui, title, is_open, sought.is_some_and(|(_, is_new)| is_new), |ui| {
                    if !is_used && group != "ground" {
                        offer_method(ui, group, state);
                    }
                    contents(ui, group, is_used || sought.is_some(), state, shown);
                });
            },
        );
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        widgets::button(ui, state, Some(shown), "Load preset…", Command::LoadPreset);
        widgets::button(ui, state, Some(shown), "Save preset…", Command::SavePreset);
        widgets::button(ui, state, Some(shown), "Reset all", Command::ResetSettings);
        widgets::button(ui, state, Some(shown), "Tune…", Command::Tune);
    });
}

fn contents(ui: &mut Ui, group: &str, is_used: bool, state: &mut State, shown: &Shown) {
    match group {
        "repair" => return cleanup::show(ui, state, shown),
        "speed" => super::speed::field(ui, state, shown),
        "contact" => contact_source(ui, state, shown),
        "ground" => super::ground::show(ui, state, shown),
        _ => {}
    }
    let is_sought = state.sought.is_some_and(|(key, _)| Tuning::group_of(key) == group);
    if group == "ground" && !(is_sought || is_used && shown.take().ground().is_some()) {
        return;
    }
    for parameter in shown.parameters.iter().filter(|it| it.group() == group && it.key != SPEED) {
        row(ui, parameter, state, shown);
    }
    if group == "speed" {
        super::speed::outcome(ui, shown);
    }
}

/// For a group that no pane's method reads.
fn offer_method(ui: &mut Ui, group: &str, state: &mut State) {
    ui.weak("The method on show does not use these.");
    for method in Method::ALL.into_iter().filter(|method| method.uses(group)) {
        if ui.button(format!("Use the {}", method.label().to_lowercase())).clicked() {
            state.project.view.panes[1] = method.into();
        }
    }
}

/// Says so when the thresholds do not decide the contacts.
fn contact_source(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let clip = state.clip_edits(shown);
    if clip.contacts.is_some() {
        ui.weak("This clip uses given contacts, not these thresholds.");
        if ui.button("Drop the given contacts").clicked() {
            clip.contacts = None;
        }
    } else if shown.take().clip.marks.is_some() {
        ui.weak("This clip uses the contacts stored in its file, not these thresholds.");
        if ui.button("Use the detected contacts").clicked() {
            clip.detect_contacts = true;
        }
    } else if clip.detect_contacts && ui.button("Use the contacts stored in the file").clicked() {
        clip.detect_contacts = false;
    }
}
