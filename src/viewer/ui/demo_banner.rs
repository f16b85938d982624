//! The bar that introduces the demo, with a button for each thing that it shows.

use egui::{Label, RichText, Ui};

use super::{Command, Shown, State, status, theme, widgets};
use crate::demo::bundled::{CLIPS, DOG, ROBOT, ROUGH};
use crate::project::{Arrangement, ClipPath, Pane, ROOT_SCALE};
use crate::settings::Method;

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    ui.horizontal(|ui| {
        // The usual grey is lost on the bar.
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::WELL;
        ui.label(RichText::new("This is a demo.").strong());
        if state.project.files.iter().filter(|&file| file != DOG.path()).eq([CLIPS.path(), ROUGH.path()]) {
            tour(ui, state);
        }
        ui.separator();
        widgets::button(ui, state, shown, "Open your own clip…", Command::Open);
        ui.add(Label::new(status::how_to_open(state)).truncate());
    });
}

fn tour(ui: &mut Ui, state: &mut State) {
    let walk = ClipPath { file: CLIPS.path().into(), clip: Some("Walk".to_owned()) };
    let button = |ui: &mut Ui, is_on: bool, text: &str, help: &str| {
        ui.add(egui::Button::new(text).selected(is_on)).on_hover_text(help).clicked()
    };
    if button(ui, state.project.open == walk, "Sliding walk", "A walk whose root is too fast for its feet") {
        // It slides again, even if its root scale was reset.
        state.project.work.clip_mut(&walk.file, "Walk").settings.0.remove(ROOT_SCALE);
        state.project.open = walk;
    }
    let is_rough = state.project.open.file == ROUGH.path();
    if button(ui, is_rough, "Rough capture", "Jitter, glitches and drift, as from a video tracker") {
        open_rough(state);
    }
    let is_dog = state.project.open.file == DOG.path();
    if button(ui, is_dog, "A dog", "Four legs, each of more than two bones") {
        if !state.project.files.iter().any(|file| file == DOG.path()) {
            state.project.files.push(DOG.path().into());
        }
        state.project.open = ClipPath { file: DOG.path().into(), clip: None };
    }
    let is_on_robot = state.project.is_on_robot(&state.project.open.file);
    if button(ui, is_on_robot, "On a robot", "The same motion on another skeleton") {
        use_robot(state, !is_on_robot);
        if is_dog {
            state.project.open = ClipPath { file: CLIPS.path().into(), clip: None };
        }
    }
}

/// With the only method that cleans up, and the tab that says what it mended.
fn open_rough(state: &mut State) {
    state.project.open = ClipPath { file: ROUGH.path().into(), clip: None };
    state.project.view.panes[1] = Method::Offline.into();
    state.tab = super::settings::TAB;
}

fn use_robot(state: &mut State, is_wanted: bool) {
    for file in [CLIPS.path(), ROUGH.path()] {
        state.project.set_character(file, is_wanted.then(|| ROBOT.path().into()));
    }
    if is_wanted {
        let view = &mut state.project.view;
        (view.arrangement, view.panes[0]) = (Arrangement::Split, Pane::source());
    }
    state.tab = if is_wanted { super::character::TAB } else { super::settings::TAB };
}
