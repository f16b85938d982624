//! What is wrong with the open clip: every cause, with its remedy, and every warning.

use crate::settings::Settings;
use egui::{RichText, ScrollArea, Ui};

use super::{Shown, State, holding, theme, words};
use crate::warning::{Warning, WarningKind};

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown, max_height: f32) {
    ui.strong("What is wrong");
    let area = ScrollArea::vertical().id_salt("diagnosis").max_height(max_height).min_scrolled_height(0.0);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        questions(ui, state, shown);
        causes(ui, state, shown);
        if let Some(restraint) = shown.panes[1].bake.describe_restraint() {
            ui.label(RichText::new(restraint).size(12.0).color(theme::WARNING));
        }
        holding::offer(ui, state, shown);
        for warning in state.warnings.iter().chain(&shown.warnings) {
            ui.label(RichText::new(words::sentence(&warning.to_string())).size(12.0).color(theme::WARNING));
        }
        let is_of_rig = |warning: &Warning| {
            matches!(
                warning.kind,
                WarningKind::FrameRate(_)
                    | WarningKind::Unit
                    | WarningKind::UpAxis(_)
                    | WarningKind::Actors { .. }
            )
        };
        if shown.warnings.iter().any(is_of_rig) && ui.button("Overrule it under Rig").clicked() {
            state.tab = super::inspector::RIG;
        }
    });
    ui.separator();
}

fn causes(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let (faults, result) = (&shown.solved.prepared.source.faults, &shown.panes[1].bake);
    if faults.is_empty() && shown.solved.prepared.source.questions.is_empty() {
        ui.weak("No cause of sliding stands out.");
    }
    for fault in faults {
        if result.repairs().any(|repaired| repaired == fault) {
            ui.label(RichText::new(format!("{fault} The clean-up mends it.")).size(12.0).weak());
            continue;
        }
        ui.label(RichText::new(fault.to_string()).size(12.0).color(theme::WARNING));
        if let Some(remedy) = fault.remedy()
            && let Some((parameter, value)) = state.setting(shown, remedy.key)
            && value != remedy.value
            && ui.button(remedy.label).clicked()
        {
            state.step_name = Some(remedy.label.to_owned());
            state.set(shown, &parameter, remedy.value);
        }
    }
}

/// Each answer is a setting of this clip, so the project keeps it and Undo takes it back.
fn questions(ui: &mut Ui, state: &mut State, shown: &Shown) {
    for question in &shown.solved.prepared.source.questions {
        ui.label(RichText::new(question.to_string()).size(12.0).color(theme::WARNING));
        ui.horizontal_wrapped(|ui| {
            let key = question.kind.setting();
            for (word, meaning) in question.kind.answers() {
                if ui.button(meaning).clicked()
                    && let Some((parameter, _)) = state.setting(shown, key)
                    && let Some(index) = Settings::choices(key).iter().position(|own| *own == word)
                {
                    state.step_name = Some(meaning.to_owned());
                    state.set(shown, &parameter, index as f32);
                }
            }
        });
    }
}
