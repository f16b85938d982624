//! What is wrong with the open clip: every cause, with its remedy, and every warning.

use std::fmt::Display;
use std::mem::discriminant;

use egui::{RichText, ScrollArea, Ui};

use super::{Shown, State, holding, theme};
use crate::measure::RootFault;

/// The flags whose choices the Rig tab has.
const RIG_FLAGS: [&str; 4] = ["--fps", "--unit", "--up", "--actor"];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown, max_height: f32) {
    ui.strong("What is wrong");
    let area = ScrollArea::vertical().id_salt("diagnosis").max_height(max_height).min_scrolled_height(0.0);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        causes(ui, state, shown);
        holding::offer(ui, state, shown);
        for warning in state.warnings.iter().chain(&shown.warnings) {
            ui.label(RichText::new(warning).size(12.0).color(theme::WARNING));
        }
        // The warnings are worded for the command line too.
        let names_flag = |warning: &String| RIG_FLAGS.iter().any(|flag| warning.contains(flag));
        if shown.warnings.iter().any(names_flag) && ui.button("Overrule it under Rig").clicked() {
            state.tab = super::inspector::RIG;
        }
    });
    ui.separator();
}

fn mended(ui: &mut Ui, fault: impl Display) {
    ui.label(RichText::new(format!("{fault} The clean-up mends it.")).size(12.0).weak());
}

fn causes(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let (causes, left) = (&shown.diagnosis.causes, &shown.panes[1].bake.take.causes);
    if causes.is_empty() && shown.diagnosis.root.is_empty() {
        ui.weak("No cause of sliding stands out.");
    }
    for fault in &shown.diagnosis.root {
        match fault {
            // Only the user can say that the hips were meant to move.
            RootFault::Pinned => {
                _ = ui.label(RichText::new(fault.to_string()).size(12.0).color(theme::WARNING))
            }
            _ => mended(ui, fault),
        }
    }
    let is_left = |cause| left.iter().any(|it| discriminant(it) == discriminant(cause));
    for (index, cause) in causes.iter().enumerate() {
        if !is_left(cause) {
            mended(ui, cause);
            continue;
        }
        ui.label(RichText::new(cause.to_string()).size(12.0).color(theme::WARNING));
        // Causes that share a remedy share its button.
        let remedy =
            cause.remedy().filter(|&it| causes[index + 1..].iter().all(|later| later.remedy() != Some(it)));
        let remedy = remedy.and_then(|remedy| Some((remedy, state.setting(shown, remedy.key)?)));
        if let Some((remedy, (parameter, value))) = remedy
            && value != remedy.value
            && ui.button(remedy.label).clicked()
        {
            state.step_name = Some(remedy.label.to_owned());
            state.set(shown, &parameter, remedy.value);
        }
    }
}
