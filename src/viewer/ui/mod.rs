//! The panels. They read what has been solved, change the project, and ask the app for the rest.

mod axis;
mod canvas;
mod chains;
mod character;
mod cleanup;
mod clips;
mod clock;
mod command;
mod contact_edits;
mod cycles;
mod demo_banner;
mod diagnosis;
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
mod legend;
mod menu;
mod palette;
mod path_field;
mod perform;
mod picked;
mod record_options;
mod review;
mod rig;
mod setting_rows;
mod settings;
mod shown;
mod speed;
mod state;
mod status;
mod step_edits;
mod system_dialog;
mod theme;
mod timeline;
mod tune;
mod unread;
mod viewport;
mod widgets;
mod words;

use egui::{CentralPanel, Panel, Ui};

pub(crate) use canvas::Canvas;
pub(crate) use character::TAB as CHARACTER_TAB;
pub(crate) use command::Command;
pub(crate) use cycles::wanted as wanted_cycles;
pub(crate) use shown::Shown;
pub use state::Desktop;
pub(crate) use state::{
    Action, Activity, Dialog, ExportChoices, Exports, ListedClip, Listing, Purpose, Sliding, Standing, State,
    Tone, TuneOutcome, TuneRequest,
};
pub(crate) use theme::apply as apply_theme;
pub(crate) use unread::unread_state;

/// Lays out the whole window in the order of the job: clips and their faults on the left, the
/// picture over its timeline, and settings on the right.
pub(crate) fn show(ui: &mut Ui, state: &mut State, shown: Option<&Shown>, canvas: &mut Canvas) {
    Panel::top("menu").frame(theme::panel()).show(ui, |ui| menu::show(ui, state, shown));
    let slim = theme::panel().inner_margin(egui::Margin::symmetric(8, 3));
    Panel::bottom("status").frame(slim).resizable(false).show(ui, |ui| status::show(ui, state));
    let mut layout = state.layout.clone();
    let generation = state.layout_generation;
    if !layout.hides_panels {
        if state.project.is_demo() {
            let frame = slim.fill(theme::PLAYHEAD.gamma_multiply(0.3));
            Panel::top("demo").frame(frame).show(ui, |ui| demo_banner::show(ui, state, shown));
        }
        let size = ui.available_size();
        if let Some(shown) = shown {
            let panel = |squeezed| Panel::right(("settings", generation, squeezed));
            let contents = |ui: &mut Ui| inspector::show(ui, state, shown);
            layout.settings.show(ui, panel, 280.0..=(0.3 * size.x).max(280.0), contents, |size| size.x);
        }
        if let Some(shown) = shown.filter(|_| !state.is_driving()) {
            let limits = 96.0..=(size.y - 260.0).max(0.45 * size.y).max(96.0);
            let panel = |squeezed| Panel::bottom(("timeline", generation, squeezed));
            let mut timeline = layout.timeline;
            timeline.show(ui, panel, limits, |ui| timeline::show(ui, state, shown), |size| size.y);
            layout = layout::Layout { timeline, settings: layout.settings, ..state.layout.clone() };
        }
        let panel = |squeezed| Panel::left(("clips", generation, squeezed));
        let limits = 200.0..=(0.22 * size.x).max(200.0);
        layout.clips.show(ui, panel, limits, |ui| browse(ui, state, shown), |size| size.x);
    }
    state.layout = layout;
    state.end_stray_close_up();
    CentralPanel::no_frame().show(ui, |ui| match shown {
        Some(shown) => viewport::show(ui, state, shown, canvas),
        None => nothing_open(ui, state),
    });
    tune::show(ui.ctx(), state, shown);
    // Dimming the whole window would halve a software adapter's frame rate.
    dialogs::show(ui.ctx(), state, shown, !canvas.is_software());
}

/// Questions get their room first, then flaws, then causes. Contacts have what is left.
fn browse(ui: &mut Ui, state: &mut State, shown: Option<&Shown>) {
    const ROOM_FOR_CONTACTS: f32 = 50.0;
    let Some(shown) = shown else { return clips::show(ui, state, None, ui.available_height()) };
    clips::show(ui, state, Some(shown), 0.48 * ui.available_height());
    ui.separator();
    let (room, count) = (ui.available_height(), shown.panes[1].bake.report.flaws.len());
    let row = ui.spacing().interact_size.y + 1.0;
    let share = if shown.solved.prepared.source.questions.is_empty() { 0.55 } else { 0.3 };
    let below = if count > 0 { (row * (count + 2) as f32).min(share * room) } else { ROOM_FOR_CONTACTS };
    diagnosis::show(ui, state, shown, room - below - 10.0);
    flaws::list(ui, state, shown, ui.available_height() - 1.5 * row);
    figures::ranked_contacts(ui, state, shown);
}

fn nothing_open(ui: &mut Ui, state: &mut State) {
    ui.add_space(0.35 * ui.available_height());
    ui.vertical_centered(|ui| match state.missing.clone() {
        Some(file) => {
            ui.heading(format!("{} is missing", crate::project::file_name(&file)));
            ui.weak(format!("It was at {}. Its settings and edits are kept.", file.display()));
            ui.add_space(8.0);
            widgets::button(ui, state, None, "Relink…", Command::Relink);
        }
        None if !state.is_up_to_date => _ = ui.weak("Opening…"),
        None => {
            ui.heading("Nothing is open");
            ui.label(status::how_to_open(state));
            ui.add_space(8.0);
            widgets::button(ui, state, None, "Open a file…", Command::Open);
        }
    });
}
