//! The control for one setting, and the mark that says whose its value is.

use egui::{Button, DragValue, Label, Popup, RichText, Sense, Slider, SliderClamping, Stroke, Ui, vec2};

use super::state::Scope;
use super::{Command, Shown, State, theme, widgets};
use crate::project::Tuning;
use crate::settings::{Parameter, Settings, Unit};

/// In points.
pub(super) const LABEL_WIDTH: f32 = 100.0;
const MARK_SIZE: f32 = 8.0;

/// Chooses whom changes are for, and says what the marks beside the settings mean.
pub(super) fn scope_bar(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.horizontal(|ui| {
        ui.label("Changes are for");
        ui.selectable_value(&mut state.scope, Scope::ThisClip, "This clip");
        ui.selectable_value(&mut state.scope, Scope::AllClips, "All clips")
            .on_hover_text("Clean-up, remedies, speed and looping always belong to one clip");
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (scope, meaning) in [(Scope::ThisClip, "this clip's own"), (Scope::AllClips, "set for all")] {
            dot(ui, Some(scope));
            ui.label(RichText::new(meaning).small().weak());
            ui.add_space(4.0);
        }
        let share = Button::new(RichText::new("Use for all").small()).small();
        let share = ui.add_visible(state.is_enabled(Command::ShareSettings, Some(shown)), share);
        if share.on_hover_text(Command::ShareSettings.label()).clicked() {
            state.ask(Command::ShareSettings);
        }
    });
    ui.separator();
}

/// Filled for a value of the open clip's own, and hollow for one that all clips share.
pub(super) fn dot(ui: &mut Ui, scope: Option<Scope>) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(MARK_SIZE, 16.0), Sense::CLICK);
    match scope {
        Some(Scope::ThisClip) => _ = ui.painter().circle_filled(rect.center(), 3.5, theme::OWN),
        Some(Scope::AllClips) => {
            _ = ui.painter().circle_stroke(rect.center(), 3.0, Stroke::new(1.2, theme::TEXT))
        }
        None => {}
    }
    response
}

/// The dot of the first of `parameters` that has been changed, and the menu that moves it to the other scope.
fn mark(ui: &mut Ui, parameters: &[Parameter], state: &mut State, shown: &Shown) {
    let changed = parameters.iter().find_map(|it| Some((it, Scope::of(it.key, &state.project.work, shown)?)));
    let response = dot(ui, changed.map(|(_, scope)| scope));
    let Some((parameter, scope)) = changed else { return };
    let whose = if scope == Scope::ThisClip { "this clip's own" } else { "set for all clips" };
    let text = format!("{} is {whose}", parameter.label);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &text));
    let response = response.on_hover_text(text);
    if scope == Scope::ThisClip && !Tuning::is_for_one_clip(parameter.key) {
        Popup::menu(&response).show(|ui| {
            if ui.button("Use it for all clips").clicked()
                && let Some((_, value)) = state.setting(shown, parameter.key)
            {
                Scope::AllClips.set(&mut state.project.work, shown, parameter, value);
            }
            if ui.button("Follow the other clips").clicked() {
                state.clip_edits(shown).settings.0.remove(parameter.key);
            }
        });
    }
}

/// A line for `parameters`, with their mark before `contents`. It is lit and brought into view if one was searched for.
pub(super) fn line(
    ui: &mut Ui,
    parameters: &[Parameter],
    (state, shown): (&mut State, &Shown),
    contents: impl FnOnce(&mut Ui, &mut State),
) {
    let line = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        mark(ui, parameters, state, shown);
        contents(ui, state);
    });
    if let Some((_, is_new)) =
        state.sought.as_mut().filter(|(key, _)| parameters.iter().any(|it| it.key == *key))
    {
        ui.painter().rect_stroke(
            line.response.rect,
            3,
            Stroke::new(1.5, theme::OWN),
            egui::StrokeKind::Middle,
        );
        if std::mem::take(is_new) {
            line.response.scroll_to_me(Some(egui::Align::Center));
        }
    }
}

pub(super) fn help(ui: &mut Ui, parameter: &Parameter) {
    let scope = if Tuning::is_for_one_clip(parameter.key) { ", always for one clip" } else { "" };
    ui.strong(parameter.label);
    ui.label(parameter.help);
    ui.weak(format!("{}{scope}", parameter.key));
}

pub(super) fn row(ui: &mut Ui, parameter: &Parameter, state: &mut State, shown: &Shown) {
    let Some((_, old)) = state.setting(shown, parameter.key) else { return };
    line(ui, &[*parameter], (state, shown), |ui, state| {
        let mut value = old;
        control(ui, parameter, &mut value, shown);
        if value != old {
            state.set(shown, parameter, value);
        }
    });
}

fn control(ui: &mut Ui, parameter: &Parameter, value: &mut f32, shown: &Shown) {
    let help = |ui: &mut Ui| help(ui, parameter);
    if parameter.unit == Unit::Switch {
        let mut is_on = *value != 0.0;
        ui.checkbox(&mut is_on, parameter.label).on_hover_ui(help);
        return *value = f32::from(is_on);
    }
    let label = Label::new(parameter.label).truncate().show_tooltip_when_elided(false);
    widgets::left_aligned(ui, LABEL_WIDTH, label).on_hover_ui(help);
    if parameter.unit == Unit::Choice {
        for (index, word) in Settings::choices(parameter.key).iter().enumerate() {
            ui.selectable_value(value, index as f32, super::words::sentence_case(word))
                .accessible_name(format!("{}: {word}", parameter.label));
        }
    } else if parameter.key == "game.other_clip" {
        let (clips, list) = (&shown.source().clips, egui::ComboBox::from_id_salt(parameter.key).truncate());
        let mut index = (*value as usize).min(clips.len() - 1);
        let list = list.show_index(ui, &mut index, clips.len(), |index| &clips[index].0);
        if list.accessible_name(parameter.label).changed() {
            *value = index as f32;
        }
    } else {
        number(ui, parameter, value);
    }
}

/// A slider, a field and a way back to the default.
pub(super) fn number(ui: &mut Ui, parameter: &Parameter, value: &mut f32) {
    const FIELD_WIDTH: f32 = 58.0;
    let (range, span) = (parameter.min..=parameter.max, parameter.max - parameter.min);
    let decimals =
        if parameter.unit == Unit::Count { 0 } else { (2.6 - span.log10()).clamp(0.0, 5.0) as usize };
    ui.spacing_mut().slider_width = (ui.available_width() - FIELD_WIDTH - 26.0).max(20.0);
    ui.spacing_mut().button_padding.x = 2.0;
    let slider = Slider::new(value, range.clone()).show_value(false).clamping(SliderClamping::Edits);
    ui.add(slider.max_decimals(decimals)).accessible_name(parameter.label);
    let symbol = parameter.unit.symbol();
    let field = DragValue::new(value).range(range).clamp_existing_to_range(false).speed(span / 400.0);
    let field = field.custom_formatter(|value, _| format!("{value:.decimals$}")).update_while_editing(false);
    let field = field
        .suffix(RichText::new(if symbol.is_empty() { String::new() } else { format!(" {symbol}") }).small());
    ui.add_sized([FIELD_WIDTH, 18.0], field).accessible_name(parameter.label);
    if widgets::reset_button(ui, *value != parameter.default, parameter.label) {
        *value = parameter.default;
    }
}
