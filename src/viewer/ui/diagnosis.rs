//! What there is to say of the open clip: its questions, why it slides with each remedy, and every warning.

use egui::{Color32, RichText, ScrollArea, Ui};

use super::{Shown, State, holding, theme, words};
use crate::measure::{Figure, FlawKind, GOOD_SLIDE, Verdict};
use crate::project::LOOPING;
use crate::repair::{Fault, FaultKind};
use crate::settings::{Looping, Method, Settings};
use crate::warning::{Warning, WarningKind};

const LEAVE_ALONE: &str = "hold.leave_alone";

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown, max_height: f32) {
    let area = ScrollArea::vertical().id_salt("diagnosis").max_height(max_height).min_scrolled_height(0.0);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        questions(ui, state, shown);
        causes(ui, state, shown);
        holding::offer(ui, state, shown);
        notes(ui, state, shown);
        for warning in state.warnings.iter().chain(&shown.warnings) {
            ui.label(
                RichText::new(words::sentence(&words::without_flags(&warning.to_string())))
                    .size(12.0)
                    .color(theme::WARNING),
            );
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

/// Whether it only describes the clip.
fn is_note(fault: &Fault) -> bool {
    use FaultKind::*;
    fault.repair.is_none() && matches!(fault.kind, InPlace | TurnsInPlace | FromFeet | OffFloor | Slope)
}

/// Whether all that it does is to make feet slide.
fn only_slides(fault: &Fault) -> bool {
    use FaultKind::*;
    matches!(
        fault.kind,
        Travel | Course | Wander | Swivel | Shuffle | Glide | NoisyFeet | RootScale | GameConditions
    )
}

/// A cause of sliding is wrong only while the result slides, and the clean-up has not mended it.
fn causes(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let (result, faults) = (&shown.panes[1].bake, &shown.solved.prepared.source.faults);
    let (report, is_left_alone) = (&result.report, result.settings.hold.leave_alone);
    if is_left_alone {
        ui.weak("It is left alone, as you asked.");
        return offer(ui, "Fix it after all", (LEAVE_ALONE, 0.0), state, shown);
    }
    let is_mended = |fault: &&Fault| result.repairs().any(|repaired| repaired == *fault);
    let has = |kind: FlawKind| report.flaws.iter().any(|flaw| flaw.kind == kind);
    let slides = has(FlawKind::Slip)
        || report.get(Figure::SoleSlide).is_none_or(|it| it >= GOOD_SLIDE * shown.scale());
    let is_wrong = report.verdict != Verdict::Good;
    let is_open = |fault: &&Fault| if only_slides(fault) { slides } else { is_wrong };
    let (open, past): (Vec<_>, Vec<_>) =
        faults.iter().filter(|it| !is_note(it)).partition(|it| is_open(it) && !is_mended(it));
    let restraint = result.describe_restraint();
    if !open.is_empty() || has(FlawKind::OpenLoop) || (is_wrong && restraint.is_some()) {
        ui.strong("What is wrong");
    }
    open.into_iter().for_each(|fault| with_remedy(ui, fault, theme::WARNING, state, shown));
    if has(FlawKind::OpenLoop) {
        ui.label(
            RichText::new("Its end does not lead back into its start.").size(12.0).color(theme::WARNING),
        );
        offer(ui, "Close the loop", (LOOPING, Looping::On as u8 as f32), state, shown);
    }
    if let Some(restraint) = restraint {
        ui.label(RichText::new(restraint).size(12.0).color(if is_wrong {
            theme::WARNING
        } else {
            theme::FAINT
        }));
    }
    if is_wrong && state.project.view.panes[1].method != Method::None {
        offer(ui, "Leave this clip as it came", (LEAVE_ALONE, 1.0), state, shown);
    }
    if !past.is_empty() {
        ui.strong("What the fix dealt with");
    }
    for fault in past {
        match is_mended(&fault) {
            true => _ = ui.label(RichText::new(format!("{fault} The clean-up mends it.")).size(12.0).weak()),
            false => with_remedy(ui, fault, theme::FAINT, state, shown),
        }
    }
    if report.verdict != Verdict::Unmeasured
        && faults.iter().all(is_note)
        && shown.solved.prepared.source.questions.is_empty()
    {
        ui.weak("No cause of sliding stands out.");
    }
}

fn notes(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let notes = Vec::from_iter(shown.solved.prepared.source.faults.iter().filter(|it| is_note(it)));
    if !notes.is_empty() || !state.warnings.is_empty() || !shown.warnings.is_empty() {
        ui.strong("Good to know");
    }
    notes.into_iter().for_each(|fault| with_remedy(ui, fault, theme::FAINT, state, shown));
}

fn with_remedy(ui: &mut Ui, fault: &Fault, color: Color32, state: &mut State, shown: &Shown) {
    ui.label(RichText::new(fault.to_string()).size(12.0).color(color));
    if let Some(remedy) = fault.remedy() {
        offer(ui, remedy.label, (remedy.key, remedy.value), state, shown);
    }
}

/// A button that gives a setting this value, unless it has it.
fn offer(ui: &mut Ui, label: &str, (key, wanted): (&str, f32), state: &mut State, shown: &Shown) {
    if let Some((parameter, value)) = state.setting(shown, key)
        && value != wanted
        && ui.button(label).clicked()
    {
        state.step_name = Some(label.to_owned());
        state.set(shown, &parameter, wanted);
    }
}

/// Each answer is a setting of this clip, so the project keeps it and Undo takes it back.
fn questions(ui: &mut Ui, state: &mut State, shown: &Shown) {
    if !shown.solved.prepared.source.questions.is_empty() {
        ui.strong("Needs an answer");
    }
    for question in &shown.solved.prepared.source.questions {
        ui.label(RichText::new(question.to_string()).size(12.0).color(theme::OWN));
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
