//! Small widgets that several panels use.

use egui::{
    Align, Button, Color32, Layout, Rect, Response, RichText, Role, Sense, Ui, Widget, WidgetInfo, vec2,
};

use super::{Command, Shown, State, theme};

/// A part of a drawing that takes the pointer, and has a name for screen readers and tests.
pub(super) fn region(ui: &Ui, rect: Rect, name: &str, sense: Sense) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), sense - Sense::FOCUSABLE);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    response
}

pub(super) fn button(ui: &mut Ui, state: &mut State, shown: Option<&Shown>, text: &str, command: Command) {
    let response = ui.add_enabled(state.is_enabled(command, shown), Button::new(text));
    if response.on_hover_text(command.tooltip(ui.ctx())).clicked() {
        state.ask(command);
    }
}

pub(super) fn toggle(ui: &mut Ui, state: &mut State, is_on: bool, text: &str, command: Command) {
    if ui.selectable_label(is_on, text).on_hover_text(command.tooltip(ui.ctx())).clicked() {
        state.ask(command);
    }
}

/// Gives `widget` a fixed width, so that what follows it does not move.
pub(super) fn left_aligned(ui: &mut Ui, width: f32, widget: impl Widget) -> Response {
    let size = vec2(width, ui.spacing().interact_size.y);
    let placed = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(widget)
    });
    placed.inner
}

pub(super) fn swatch(ui: &mut Ui, color: Color32, height: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(12.0, height), Sense::hover());
    ui.painter().rect_filled(rect, 0, color);
}

/// The button that a user is most likely to want.
pub(super) fn primary(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(theme::PLAYHEAD).min_size(vec2(70.0, 0.0))
}

pub(super) fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    opened_section(ui, title, is_open, false, contents);
}

/// A section that starts as `is_open` says, and is opened again whenever it `must_open`.
pub(super) fn opened_section(
    ui: &mut Ui,
    title: &str,
    is_open: bool,
    must_open: bool,
    contents: impl FnOnce(&mut Ui),
) {
    let header = egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
    let header = header.open(must_open.then_some(true));
    header.show_unindented(ui, |ui| {
        contents(ui);
        ui.add_space(6.0);
    });
}

/// Returns whether it was clicked.
pub(super) fn reset_button(ui: &mut Ui, is_changed: bool, what: &str) -> bool {
    let name = format!("Reset {}", what.to_lowercase());
    let response = ui.add_visible(is_changed, Button::new("⟲").small().frame_when_inactive(false));
    response.accessible_name(&name).on_hover_text(name).clicked()
}

pub(super) fn cancel_button(ui: &mut Ui) {
    if ui.button("Cancel").clicked() {
        ui.close();
    }
}

pub(super) fn to_glam(vector: egui::Vec2) -> glam::Vec2 {
    glam::Vec2::new(vector.x, vector.y)
}
