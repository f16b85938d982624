//! The dialogs. One is open at a time.

use egui::{Context, Id, Modal, Ui};

use super::state::FileDialog;
use super::widgets::cancel_button;
use super::{Action, Dialog, Purpose, Shown, State, help, palette};

impl Dialog {
    pub fn file(purpose: Purpose, state: &State, shown: Option<&Shown>) -> Self {
        Self::File(FileDialog::new(purpose, state, shown))
    }

    fn title(&self) -> &'static str {
        match self {
            Self::File(dialog) => dialog.title(),
            Self::Joints(_) => "Pick the joints of the legs",
            Self::Palette(..) => "Find a command or setting",
            Self::Shortcuts => "Keys and mouse",
            Self::Unsaved(_) => "Save your changes?",
            Self::Recover(_) => "Recover unsaved work?",
        }
    }

    /// Returns whether the dialog is done.
    fn contents(&mut self, ui: &mut Ui, state: &mut State, shown: Option<&Shown>) -> bool {
        let action = match self {
            Self::File(dialog) => dialog.show(ui, state, shown),
            Self::Joints(picker) => return shown.is_none_or(|shown| picker.show(ui, state, shown)),
            Self::Palette(query, picked) => return palette::show(ui, (query, picked), state, shown),
            Self::Shortcuts => {
                help::shortcuts_sheet(ui);
                return ui.button("Close").clicked();
            }
            Self::Unsaved(next) => {
                let next = Box::new(next.clone());
                let answers =
                    [("Save", Action::SaveThen(next.clone())), ("Don't save", Action::Discarding(next))];
                question(
                    ui,
                    "The settings and edits will be lost unless they are saved as a project.",
                    answers,
                )
            }
            Self::Recover(name) => {
                let answers = [("Recover", Action::Recover(true)), ("Discard", Action::Recover(false))];
                question(ui, &format!("footlock closed with unsaved changes while {name} was open."), answers)
            }
        };
        action.map(|action| state.actions.push(action)).is_some()
    }
}

fn question(ui: &mut Ui, text: &str, answers: [(&str, Action); 2]) -> Option<Action> {
    ui.label(text);
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        let chosen = answers.map(|(label, action)| ui.button(label).clicked().then_some(action));
        cancel_button(ui);
        chosen.into_iter().flatten().next()
    });
    row.inner
}

pub(super) fn show(ctx: &Context, state: &mut State, shown: Option<&Shown>, dims: bool) {
    let Some(mut dialog) = state.dialog.take() else { return };
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(14);
    let backdrop = egui::Color32::from_black_alpha(if dims { 100 } else { 0 });
    let modal =
        Modal::new(Id::unique(dialog.title())).frame(frame).backdrop_color(backdrop).show(ctx, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            ui.heading(dialog.title());
            let room = ctx.content_rect().size() - egui::vec2(40.0, 80.0);
            let area = egui::ScrollArea::both().max_width(room.x).max_height(room.y);
            area.min_scrolled_width(room.x)
                .min_scrolled_height(room.y)
                .show(ui, |ui| dialog.contents(ui, state, shown))
                .inner
        });
    if !modal.inner && !modal.should_close() {
        state.dialog = Some(dialog);
    }
}
