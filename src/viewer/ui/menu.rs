//! The menu bar.

use egui::{Align, Button, Layout, ProgressBar, Ui};

use super::{Action, Command, Shown, State, widgets};
use crate::pipeline::project::{Arrangement, file_name};
use crate::viewer::render::Quality;

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file(ui, state, shown));
        ui.menu_button("Edit", |ui| edit(ui, state, shown));
        ui.menu_button("View", |ui| view(ui, state, shown));
        ui.menu_button("Help", |ui| items(ui, state, shown, &[Command::Shortcuts, Command::Palette]));
        ui.separator();
        for (arrangement, label, help) in [
            (Arrangement::Split, "Split", "Two panes side by side (G)"),
            (Arrangement::Ghost, "Ghost", "The left pane as a ghost in the right one (G)"),
            (Arrangement::Single, "Single", "The result alone; hold B to see the original"),
        ] {
            ui.selectable_value(&mut state.project.view.arrangement, arrangement, label).on_hover_text(help);
        }
        ui.separator();
        widgets::toggle(ui, state, state.camera.follows, "Follow", Command::FollowCharacter);
        widgets::toggle(ui, state, state.camera_before_close_up.is_some(), "Foot", Command::HoldOnFoot);
        for command in [Command::ViewSide, Command::ViewTop] {
            widgets::toggle(ui, state, false, command.label(), command);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for command in [Command::Export, Command::Record] {
                widgets::button(ui, state, shown, command.label(), command);
            }
            activities(ui, state);
            if let Some(frame_rate) = &state.frame_rate {
                ui.weak(frame_rate);
            }
            if let Some(shown) = shown {
                ui.add(egui::Label::new(egui::RichText::new(shown.clip_name()).strong()).truncate())
                    .accessible_name("Open clip");
            }
        });
    });
}

fn activities(ui: &mut Ui, state: &mut State) {
    for &(activity, share) in &state.activities {
        if ui
            .small_button("Cancel")
            .accessible_name(format!("Cancel {}", activity.label().to_lowercase()))
            .clicked()
        {
            state.actions.push(Action::Cancel(activity));
        }
        ui.add(ProgressBar::new(share).desired_width(130.0).desired_height(16.0).text(activity.label()));
    }
}

pub(super) fn items(ui: &mut Ui, state: &mut State, shown: Option<&Shown>, commands: &[Command]) {
    for &command in commands {
        let button = Button::new(command.label()).shortcut_text(command.shortcut_text(ui.ctx()));
        if ui.add_enabled(state.is_enabled(command, shown), button).clicked() {
            state.ask(command);
        }
    }
}

fn file(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    use Command::*;
    items(ui, state, shown, &[Open]);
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
        &[Export, Record],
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
    items(ui, state, shown, &[ClearEdits, HoldWholeFoot]);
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
        &[Command::LimitFix, Command::FixWholeClip, Command::ResetSettings, Command::Tune],
    );
}

fn view(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    use Command::*;
    for group in [
        &[FrameSelection, FollowCharacter, HoldOnFoot, ViewFront, ViewSide, ViewTop][..],
        &[WorstContact, PreviousContact, NextContact, FitTimeline],
        &[ToggleGhost, PinSettings, ToggleDrive, TogglePanels],
    ] {
        items(ui, state, shown, group);
        ui.separator();
    }
    let layout = &mut state.layout;
    ui.menu_button("Panels", |ui| {
        ui.checkbox(&mut layout.clips.is_open, "Clips and contacts");
        ui.checkbox(&mut layout.settings.is_open, "Settings");
        ui.checkbox(&mut layout.timeline.is_open, "Timeline");
    });
    ui.menu_button("Plots", |ui| {
        ui.checkbox(&mut layout.speed_plot, "Toe speed");
        ui.checkbox(&mut layout.height_plot, "Toe height");
        ui.checkbox(&mut layout.contact_plot, "Contact curves");
        ui.checkbox(&mut layout.gap_plot, "Lock gap");
        ui.checkbox(&mut layout.knee_plot, "Knee bend, before and after");
    });
    ui.menu_button("Quality", |ui| {
        ui.radio_value(&mut layout.quality, None, "Automatic");
        for quality in [Quality::Low, Quality::Medium, Quality::High] {
            ui.radio_value(&mut layout.quality, Some(quality), format!("{quality:?}"));
        }
    });
    items(ui, state, shown, &[ToggleFrameRate]);
}
