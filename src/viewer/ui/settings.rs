//! Why the clip slides, and a control for every parameter that bears on the picture.

use egui::{DragValue, Label, RichText, Slider, SliderClamping, Ui};

use super::{Command, Shown, State, theme, widgets};
use crate::base::params::{Parameter, Unit};
use crate::pipeline::project::{Arrangement, Tuning, shapes_take};
use crate::solve::settings::{SPEED, Settings};

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.spacing_mut().item_spacing.y = 3.0;
    causes(ui, state, shown);
    let view = state.project.view.clone();
    let live = view.panes.iter().skip(usize::from(view.arrangement == Arrangement::Single));
    let live: Vec<_> = live.filter(|pane| pane.pinned.is_none() && pane.file.is_none()).collect();
    for &(group, title) in Settings::GROUPS.iter().filter(|_| !shown.feet.is_empty()) {
        if group == "speed" {
            widgets::section(ui, title, true, |ui| {
                super::speed::field(ui, state, shown);
                for parameter in shown.parameters.iter().filter(|it| it.group() == group && it.key != SPEED) {
                    row(ui, parameter, state, shown);
                }
                super::speed::outcome(ui, shown);
            });
        }
        if matches!(group, "speed" | "retarget") {
            continue;
        }
        if group == "ground" {
            widgets::section(ui, "Ground", shown.take().ground.is_some(), |ui| {
                super::ground::show(ui, state, shown)
            });
            if shown.take().ground.is_none() {
                continue;
            }
        }
        // The article's leg solver is also the one that a dragged toe tries.
        let is_tried = group == "leg" && state.handles.is_trying();
        if shapes_take(group) || is_tried || live.iter().any(|pane| pane.method.uses(group)) {
            widgets::section(ui, title, group == "motion" || !shapes_take(group), |ui| {
                if group == "contact" {
                    contact_source(ui, state, shown);
                }
                for parameter in shown.parameters.iter().filter(|parameter| parameter.group() == group) {
                    row(ui, parameter, state, shown);
                }
            });
        }
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        widgets::button(ui, state, Some(shown), "Load preset…", Command::LoadPreset);
        widgets::button(ui, state, Some(shown), "Save preset…", Command::SavePreset);
        widgets::button(ui, state, Some(shown), "Reset all", Command::ResetSettings);
        widgets::button(ui, state, Some(shown), "Tune…", Command::Tune);
    });
}

/// It keeps its height while the pointer is on the controls below, which would otherwise move from under it.
fn causes(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let id = ui.scope_id().with("causes");
    let mut room = ui.available_rect_before_wrap();
    let is_held = |&height: &f32| {
        ui.input(|input| input.pointer.any_down())
            || ui.rect_contains_pointer(ui.clip_rect().with_min_y(room.top() + height))
    };
    let held_height = ui.data(|data| data.get_temp::<f32>(id)).filter(is_held);
    let mut block = ui.new_child(egui::UiBuilder::new().max_rect(room));
    if let Some(height) = held_height {
        block.shrink_clip_rect(room.with_max_y(room.top() + height));
    }
    if shown.take().causes.is_empty() {
        block.weak("No cause of sliding stands out.");
    }
    let causes = &shown.take().causes;
    for (index, cause) in causes.iter().enumerate() {
        block.label(RichText::new(cause.to_string()).color(theme::WARNING));
        // Causes that share a remedy share its button.
        let remedy =
            cause.remedy().filter(|&it| causes[index + 1..].iter().all(|later| later.remedy() != Some(it)));
        let remedy = remedy.and_then(|remedy| Some((remedy, state.setting(shown, remedy.key)?)));
        if let Some((remedy, (parameter, value))) = remedy
            && value != remedy.value
            && block.button(remedy.label).clicked()
        {
            state.set(shown, &parameter, remedy.value);
        }
    }
    super::holding::offer(&mut block, state, shown);
    room.set_height(held_height.unwrap_or(block.min_rect().height()));
    ui.data_mut(|data| data.insert_temp(id, room.height()));
    ui.advance_cursor_after_rect(room);
    ui.separator();
}

/// Says so when the thresholds do not decide the contacts.
fn contact_source(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let clip = state.clip_edits(shown);
    if clip.contacts.is_some() {
        ui.weak("This clip uses given contacts, not these thresholds.");
        if ui.button("Drop the given contacts").clicked() {
            clip.contacts = None;
        }
    } else if shown.take().clip.marks.is_some() {
        ui.weak("This clip uses the contacts stored in its file, not these thresholds.");
        if ui.button("Use the detected contacts").clicked() {
            clip.detect_contacts = true;
        }
    } else if clip.detect_contacts && ui.button("Use the contacts stored in the file").clicked() {
        clip.detect_contacts = false;
    }
}

pub(super) fn row(ui: &mut Ui, parameter: &Parameter, state: &mut State, shown: &Shown) {
    let Some((_, old)) = state.setting(shown, parameter.key) else { return };
    let mut value = old;
    let scope = if Tuning::is_for_one_clip(parameter) { ", for this clip only" } else { "" };
    let help = |ui: &mut Ui| {
        ui.strong(parameter.label);
        ui.label(parameter.help);
        ui.weak(format!("{}{scope}", parameter.key));
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if parameter.unit == Unit::Switch {
            let mut is_on = value != 0.0;
            ui.checkbox(&mut is_on, parameter.label).on_hover_ui(help);
            value = f32::from(is_on);
        } else if parameter.unit == Unit::Choice {
            widgets::left_aligned(ui, 100.0, Label::new(parameter.label)).on_hover_ui(help);
            choice(ui, parameter, &mut value);
        } else if parameter.key == "game.other_clip" {
            widgets::left_aligned(ui, 100.0, Label::new(parameter.label)).on_hover_ui(help);
            let (clips, list) =
                (&shown.source().clips, egui::ComboBox::from_id_salt(parameter.key).truncate());
            let mut index = (value as usize).min(clips.len() - 1);
            if list
                .show_index(ui, &mut index, clips.len(), |index| &clips[index].0)
                .accessible_name(parameter.label)
                .changed()
            {
                value = index as f32;
            }
        } else {
            widgets::left_aligned(
                ui,
                100.0,
                Label::new(parameter.label).truncate().show_tooltip_when_elided(false),
            )
            .on_hover_ui(help);
            number(ui, parameter, &mut value);
            if widgets::reset_button(ui, old != parameter.default, parameter.label) {
                value = parameter.default;
            }
        }
    });
    if value != old {
        state.set(shown, parameter, value);
    }
}

fn choice(ui: &mut Ui, parameter: &Parameter, value: &mut f32) {
    for (index, word) in Settings::choices(parameter.key).iter().enumerate() {
        ui.selectable_value(value, index as f32, super::words::sentence_case(word))
            .accessible_name(format!("{}: {word}", parameter.label));
    }
}

fn number(ui: &mut Ui, parameter: &Parameter, value: &mut f32) {
    const FIELD_WIDTH: f32 = 60.0;
    let (range, span) = (parameter.min..=parameter.max, parameter.max - parameter.min);
    let decimals =
        if parameter.unit == Unit::Count { 0 } else { (2.6 - span.log10()).clamp(0.0, 5.0) as usize };
    ui.spacing_mut().slider_width = (ui.available_width() - FIELD_WIDTH - 28.0).max(20.0);
    ui.spacing_mut().button_padding.x = 2.0;
    let slider = Slider::new(value, range.clone()).show_value(false).clamping(SliderClamping::Edits);
    ui.add(slider.max_decimals(decimals)).accessible_name(parameter.label);
    let symbol = parameter.unit.symbol();
    let field = DragValue::new(value).range(range).clamp_existing_to_range(false).speed(span / 400.0);
    let field = field.custom_formatter(|value, _| format!("{value:.decimals$}")).update_while_editing(false);
    let field = field
        .suffix(RichText::new(if symbol.is_empty() { String::new() } else { format!(" {symbol}") }).small());
    ui.add_sized([FIELD_WIDTH, 18.0], field).accessible_name(parameter.label);
}
