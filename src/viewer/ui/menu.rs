//! The menu bar.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Layout, Ui};

use super::{Action, Command, Shown, State, widgets};
use crate::project::{Arrangement, file_name};
use crate::viewer::render::Quality;
use crate::viewer::scene::Overlays;

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file(ui, state, shown));
        ui.menu_button("Edit", |ui| edit(ui, state, shown));
        ui.menu_button("View", |ui| view(ui, state, shown));
        ui.menu_button("Help", |ui| items(ui, state, shown, &[Command::Shortcuts, Command::Palette]));
        ui.separator();
        arrangements(ui, state);
        ui.separator();
        cameras(ui, state);
        ui.separator();
        overlays(ui, state);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| outputs(ui, state, shown));
    });
}

fn arrangements(ui: &mut Ui, state: &mut State) {
    for (arrangement, label, help) in [
        (Arrangement::Split, "Split", "Two panes side by side (G)"),
        (Arrangement::Ghost, "Ghost", "The left pane as a ghost in the right one (G)"),
        (Arrangement::Single, "Single", "The result alone; hold B to see the original"),
    ] {
        ui.selectable_value(&mut state.project.view.arrangement, arrangement, label).on_hover_text(help);
    }
}

fn cameras(ui: &mut Ui, state: &mut State) {
    widgets::toggle(ui, state, state.camera.follows, "Follow", Command::FollowCharacter);
    widgets::toggle(ui, state, state.camera_before_close_up.is_some(), "Foot", Command::HoldOnFoot);
    for command in [Command::ViewFront, Command::ViewSide, Command::ViewTop] {
        widgets::toggle(ui, state, false, command.label(), command);
    }
}

fn overlays(ui: &mut Ui, state: &mut State) {
    ui.toggle_value(&mut state.overlays.targets, "Targets").on_hover_text("Heel and toe targets");
    ui.toggle_value(&mut state.overlays.locks, "Locks")
        .on_hover_text("Each anchor, in the colour of its lock");
    let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Gizmos").config(stays_open).ui(ui, |ui| gizmos(ui, state));
    widgets::toggle(ui, state, state.overlays.dark, "Dark", Command::ToggleDark);
}

/// From the right: Export, Record, and the name of the clip that they act on.
fn outputs(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    ui.scope(|ui| {
        ui.visuals_mut().button_frame = true;
        let export = ui
            .add_enabled(state.is_enabled(Command::Export, shown), widgets::primary(Command::Export.label()));
        if export.on_hover_text(Command::Export.tooltip(ui.ctx())).clicked() {
            state.ask(Command::Export);
        }
    });
    widgets::button(ui, state, shown, Command::Record.label(), Command::Record);
    if let Some(shown) = shown.filter(|_| ui.available_width() > 40.0) {
        ui.add(egui::Label::new(egui::RichText::new(shown.clip_name()).strong()).truncate())
            .accessible_name("Open clip");
    }
}

pub(super) fn gizmos(ui: &mut Ui, state: &mut State) {
    for ((label, is_on), &help) in state.overlays.switches().into_iter().zip(Overlays::HELP) {
        ui.checkbox(is_on, label).on_hover_text(help);
    }
}

pub(super) fn items(ui: &mut Ui, state: &mut State, shown: Option<&Shown>, commands: &[Command]) {
    for &command in commands {
        let step = [Command::Undo, Command::Redo].iter().zip(&state.next_steps).find(|it| *it.0 == command);
        let label = match step {
            Some((_, Some(name))) => format!("{}: {name}", command.label()),
            _ => command.label().to_owned(),
        };
        let button = Button::new(label).shortcut_text(command.shortcut_text(ui.ctx()));
        if ui.add_enabled(state.is_enabled(command, shown), button).clicked() {
            state.ask(command);
        }
    }
}

fn file(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    use Command::*;
    items(ui, state, shown, &[Open, OpenFolder]);
    ui.add_enabled_ui(!state.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &state.recent {
                if ui.button(file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                    state.actions.push(Action::Open(vec![path.clone()]));
                }
            }
        });
    });
    items(ui, state, shown, &[OpenDemo]);
    for group in [
        &[Save, SaveAs][..],
        &[Export, ExportAll, Record],
        &[LoadPreset, SavePreset, LoadContacts, SaveContacts, SaveSteps],
        &[ChooseCharacter, ChooseGround, CompareWithFile, Relink],
        &[Quit],
    ] {
        ui.separator();
        items(ui, state, shown, group);
    }
}

pub(super) fn contact_items(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    use Command::*;
    items(ui, state, shown, &[SplitContact, MergeContact, DeleteContact, ToggleIntended, ResetLanding]);
    ui.separator();
    items(ui, state, shown, &[SelectAll, ClearEdits, HoldWholeFoot]);
}

fn edit(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    items(ui, state, shown, &[Command::Undo, Command::Redo]);
    ui.separator();
    contact_items(ui, state, shown);
    ui.separator();
    items(
        ui,
        state,
        shown,
        &[
            Command::LimitFix,
            Command::FixWholeClip,
            Command::ShareSettings,
            Command::ResetSettings,
            Command::FindCycles,
            Command::Tune,
        ],
    );
}

fn view(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    use Command::*;
    for group in [
        &[FrameSelection, FollowCharacter, HoldOnFoot, ViewFront, ViewSide, ViewTop][..],
        &[NextFlaw, PreviousFlaw, WorstContact, PreviousContact, NextContact, FitTimeline],
        &[ToggleDark, ToggleGhost, PinSettings, ToggleDrive, TogglePanels],
    ] {
        items(ui, state, shown, group);
        ui.separator();
    }
    let mut is_heard = state.footsteps.is_on();
    if !state.footsteps.is_absent && ui.checkbox(&mut is_heard, "Footstep sounds").changed() {
        state.footsteps.switch(is_heard);
        if state.footsteps.is_absent {
            state.tell(super::Tone::Warning, "There is no sound device, so footsteps cannot be heard.");
        }
    }
    let layout = &mut state.layout;
    ui.menu_button("Panels", |ui| {
        ui.checkbox(&mut layout.clips.is_open, "Clips and faults");
        ui.checkbox(&mut layout.settings.is_open, "Settings");
        ui.checkbox(&mut layout.timeline.is_open, "Timeline");
    });
    ui.checkbox(&mut layout.all_lanes, "Lanes for hands and knees");
    ui.menu_button("Quality", |ui| {
        ui.radio_value(&mut layout.quality, None, "Automatic");
        for quality in [Quality::Low, Quality::Medium, Quality::High] {
            ui.radio_value(&mut layout.quality, Some(quality), format!("{quality:?}"));
        }
    });
    items(ui, state, shown, &[ToggleFrameRate]);
}
