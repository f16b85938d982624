//! The panels. They read what has been solved, change the project, and ask the app for the rest.

mod axis;
mod canvas;
mod chains;
mod character;
mod clips;
mod clock;
mod command;
mod contact_edits;
mod dialog_rows;
mod dialogs;
mod drive;
mod envelope;
mod export_options;
mod figures;
mod file_dialog;
mod flaws;
mod ground;
mod handles;
mod help;
mod holding;
mod inspector;
mod lane;
mod layout;
mod menu;
mod path_field;
mod perform;
mod record_options;
mod rig;
mod settings;
mod shown;
mod speed;
mod state;
mod theme;
mod timeline;
mod tune;
mod unread;
mod viewport;
mod widgets;
mod words;

use egui::{Align2, Area, CentralPanel, Id, Panel, RichText, Ui};

pub(crate) use canvas::Canvas;
pub(crate) use character::TAB as CHARACTER_TAB;
pub(crate) use command::Command;
pub(crate) use shown::Shown;
pub(crate) use state::{
    Action, Activity, Dialog, ExportChoices, ListedClip, Listing, Purpose, Sliding, State, Tone, TuneOutcome,
    TuneRequest,
};
pub(crate) use theme::apply as apply_theme;
pub(crate) use unread::unread_state;

/// Lays out the whole window.
pub(crate) fn show(ui: &mut Ui, state: &mut State, shown: Option<&Shown>, canvas: &mut Canvas) {
    Panel::top("menu").frame(theme::panel()).show(ui, |ui| menu::show(ui, state, shown));
    let mut layout = state.layout.clone();
    let generation = state.layout_generation;
    if !layout.hides_panels {
        if let Some(shown) = shown.filter(|_| !state.is_driving()) {
            let limits = 96.0..=(0.7 * ui.available_height()).max(96.0);
            let panel = |squeezed| Panel::bottom(("timeline", generation, squeezed));
            layout.timeline.show(ui, panel, limits, |ui| timeline::show(ui, state, shown), |size| size.y);
        }
        let widest = (0.35 * ui.available_width()).max(230.0);
        let panel = |squeezed| Panel::left(("clips", generation, squeezed));
        layout.clips.show(ui, panel, 190.0..=widest, |ui| browse(ui, state, shown), |size| size.x);
        if let Some(shown) = shown {
            let panel = |squeezed| Panel::right(("settings", generation, squeezed));
            let contents = |ui: &mut Ui| inspector::show(ui, state, shown);
            layout.settings.show(ui, panel, 230.0..=widest, contents, |size| size.x);
        }
    }
    state.layout = layout;
    state.end_stray_close_up();
    CentralPanel::no_frame().show(ui, |ui| {
        notices(ui, state);
        match shown {
            Some(shown) => viewport::show(ui, state, shown, canvas),
            None => nothing_open(ui, state),
        }
    });
    tune::show(ui.ctx(), state, shown);
    // Dimming the whole window would halve a software adapter's frame rate.
    dialogs::show(ui.ctx(), state, shown, !canvas.is_software());
}

fn browse(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    let Some(shown) = shown else { return clips::show(ui, state, None, ui.available_height()) };
    clips::show(ui, state, Some(shown), 0.4 * ui.available_height());
    ui.separator();
    flaws::list(ui, state, shown, 0.4 * ui.available_height());
    figures::ranked_contacts(ui, state, shown);
}

fn nothing_open(ui: &mut Ui, state: &mut State) {
    ui.add_space(0.35 * ui.available_height());
    ui.vertical_centered(|ui| match state.missing.clone() {
        Some(file) => {
            ui.heading(format!("{} is missing", crate::pipeline::project::file_name(&file)));
            ui.weak(format!("It was at {}. Its settings and edits are kept.", file.display()));
            ui.add_space(8.0);
            widgets::button(ui, state, None, "Relink…", Command::Relink);
        }
        None if !state.is_up_to_date => _ = ui.weak("Opening…"),
        None => {
            ui.heading("Drop a BVH, glTF or FBX file here");
            ui.add_space(8.0);
            widgets::button(ui, state, None, "Open a file or folder…", Command::Open);
        }
    });
}

/// Messages along the bottom of the picture. Good news goes by itself; the rest waits to be read.
fn notices(ui: &Ui, state: &mut State) {
    const SECONDS_SHOWN: f64 = 6.0;
    let (now, picture) = (ui.input(|input| input.time), ui.max_rect());
    state.notices.retain_mut(|notice| {
        let left = *notice.shown_at.get_or_insert(now) + SECONDS_SHOWN - now;
        if notice.tone == Tone::Done && left > 0.0 {
            ui.ctx().request_repaint_after_secs(left as f32);
        }
        notice.tone != Tone::Done || left > 0.0
    });
    if state.notices.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("notices")).pivot(Align2::LEFT_BOTTOM);
    area.fixed_pos(picture.left_bottom() + egui::vec2(8.0, -8.0)).show(ui.ctx(), |ui| {
        ui.set_max_width((picture.width() - 16.0).clamp(120.0, 760.0));
        state.notices.retain(|notice| {
            let color = [theme::GOOD, theme::WARNING, theme::BAD][notice.tone as usize];
            let row = |ui: &mut Ui| {
                let is_dismissed = ui.small_button("×").accessible_name("Dismiss").clicked();
                ui.add(egui::Label::new(RichText::new(&notice.text).color(color)).wrap().selectable(true));
                !is_dismissed
            };
            theme::card().show(ui, |ui| ui.horizontal_top(row).inner).inner
        });
    });
}
