//! The clean-up as a list of stages, each with a switch, a strength and what it found.

use egui::text::LayoutJob;
use egui::{Checkbox, FontId, Label, Layout, Ui, UiBuilder, vec2};

use super::setting_rows::{self, LABEL_WIDTH};
use super::{Shown, State, theme, widgets};
use crate::repair::{Fault, RepairStage};
use crate::settings::{Method, RootRepair, Unit};

/// In points. A finding has two lines or more, and keeps them while a slider is held, so that no control moves.
const FINDING_LINE: f32 = 13.5;
const FINDING_INDENT: f32 = 29.0;

/// Why no stage runs, if none does.
fn why_idle(state: &State, shown: &Shown) -> Option<&'static str> {
    if state.project.view.panes[1].method != Method::Offline {
        Some("The clean-up is part of the offline solve.")
    } else if !shown.take().footing.holds_soles() {
        Some("The clean-up needs the whole foot to be held.")
    } else if shown.take().wishes.range.is_some() {
        Some("The clean-up does not run while only some frames are fixed.")
    } else if shown.solved.prepared.settings.game.is_active() {
        Some("The clean-up does not run under game conditions.")
    } else {
        None
    }
}

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let why_idle = why_idle(state, shown);
    if let Some(why) = why_idle {
        ui.weak(why);
        if state.project.view.panes[1].method != Method::Offline
            && ui.button("Use the offline solve").clicked()
        {
            state.project.view.panes[1] = Method::Offline.into();
        }
    }
    for &stage in RepairStage::ALL {
        let is_on = controls(ui, stage, state, shown);
        if why_idle.is_none() {
            finding(ui, stage, is_on, shown);
        }
    }
    let is_listed = |key: &str, unit: Unit| {
        unit != Unit::Choice
            && RepairStage::ALL.iter().any(|it| [it.switch_key(), it.strength_key()].contains(&key))
    };
    let others: Vec<_> =
        shown.parameters.iter().filter(|it| it.group() == "repair" && !is_listed(it.key, it.unit)).collect();
    let is_sought = state.sought.is_some_and(|(key, _)| others.iter().any(|it| it.key == key));
    widgets::opened_section(ui, "More clean-up", false, is_sought, |ui| {
        others.into_iter().for_each(|parameter| setting_rows::row(ui, parameter, state, shown));
    });
}

/// Returns whether the stage is on.
fn controls(ui: &mut Ui, stage: RepairStage, state: &mut State, shown: &Shown) -> bool {
    let settings = state.setting(shown, stage.switch_key()).zip(state.setting(shown, stage.strength_key()));
    let Some(((switch, position), (strength, old))) = settings else { return false };
    let off = if switch.unit == Unit::Choice { f32::from(RootRepair::Keep as u8) } else { 0.0 };
    let (mut is_on, mut value) = (position != off, old);
    setting_rows::line(ui, &[switch, strength], (state, shown), |ui, state| {
        let checkbox = widgets::left_aligned(ui, LABEL_WIDTH, Checkbox::new(&mut is_on, stage.label()));
        let checkbox = checkbox.accessible_name(format!("Clean up: {}", stage.key()));
        if checkbox
            .on_hover_ui(|ui| [switch, strength].iter().for_each(|it| setting_rows::help(ui, it)))
            .changed()
        {
            state.set(shown, &switch, if is_on { switch.default } else { off });
        }
        ui.add_enabled_ui(is_on, |ui| setting_rows::number(ui, &strength, &mut value));
        if value != old {
            state.set(shown, &strength, value);
        }
    });
    is_on
}

fn finding(ui: &mut Ui, stage: RepairStage, is_on: bool, shown: &Shown) {
    let take = shown.take();
    let of_stage = |fault: &&Fault| fault.repair.is_some_and(|repair| repair.stage == stage);
    let found: Vec<_> =
        shown.panes[1].bake.repairs().filter(of_stage).filter_map(Fault::describe_repair).collect();
    let is_given = shown.solved.pipeline.edits(shown.solved.clip).is_some_and(|clip| clip.contacts.is_some());
    let keeps_root = shown.solved.prepared.settings.repair.root == RootRepair::Keep;
    let (text, color) = match stage {
        _ if !found.is_empty() => (found.join(" "), theme::TEXT),
        _ if !is_on => ("Off".to_owned(), theme::FAINT),
        RepairStage::Glitches if keeps_root => {
            ("Nothing in the joints. Spikes in the root stay while Root is off".to_owned(), theme::FAINT)
        }
        RepairStage::Floor if keeps_root => {
            ("The height stays as it is while Root is off".to_owned(), theme::FAINT)
        }
        RepairStage::Steps if take.in_place() => {
            ("None are added to a clip that plays in place".to_owned(), theme::FAINT)
        }
        RepairStage::Steps if shown.solved.is_adapted || take.clip.marks.is_some() || is_given => {
            ("None are added to contacts that are given or carried over".to_owned(), theme::FAINT)
        }
        _ => ("Nothing to mend".to_owned(), theme::FAINT),
    };
    let (width, id) = (ui.available_width(), ui.scope_id().with(stage.key()));
    let mut job = LayoutJob::simple(text, FontId::proportional(11.0), color, width - FINDING_INDENT);
    let kept = ui.data(|it| it.get_temp(id)).filter(|_| ui.input(|it| it.pointer.any_down()));
    let rows = kept.unwrap_or_else(|| ui.painter().layout_job(job.clone()).rows.len().max(2));
    ui.data_mut(|it| _ = it.insert_temp(id, rows));
    job.wrap.max_rows = rows;
    let galley = ui.painter().layout_job(job);
    let (rect, _) = ui.allocate_exact_size(vec2(width, rows as f32 * FINDING_LINE), egui::Sense::hover());
    let rect = rect.with_min_x(rect.left() + FINDING_INDENT).translate(vec2(0.0, -2.0));
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(egui::Align::Min)))
        .add(Label::new(galley));
}
