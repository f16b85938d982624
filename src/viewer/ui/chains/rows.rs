//! The rows that limbs and props are both edited with.

use egui::{ComboBox, DragValue, Slider, Ui};
use glam::{EulerRot, Quat, Vec3};

use super::moment::Moment;
use crate::chain::{ChainSet, Place};
use crate::viewer::ui::rig::joint_menu;
use crate::viewer::ui::widgets;

/// A labelled row.
pub(super) fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        widgets::left_aligned(ui, 58.0, egui::Label::new(label));
        contents(ui);
    });
}

pub(super) fn share_slider(ui: &mut Ui, label: &str, share: &mut f32) {
    row(ui, label, |ui| drop(ui.add(Slider::new(share, 0.0..=1.0)).accessible_name(label)));
}

/// Returns whether it was changed.
pub(super) fn vector_row(ui: &mut Ui, label: &str, vector: &mut Vec3, speed: f64, suffix: &str) -> bool {
    let before = *vector;
    row(ui, label, |ui| {
        for (value, axis) in vector.as_mut().iter_mut().zip(["X", "Y", "Z"]) {
            let field = DragValue::new(value).speed(speed).range(-1e4..=1e4).suffix(suffix);
            ui.add(field.max_decimals(if speed < 1.0 { 2 } else { 0 }))
                .accessible_name(format!("{label} {axis}"));
        }
    });
    *vector != before
}

/// Changing the node leaves the place where it is in the world.
pub(super) fn place_rows(
    ui: &mut Ui,
    label: &str,
    place: &mut Place,
    usual_node: Option<&str>,
    moment: &Moment,
) {
    let mut node = place.node.clone();
    row(ui, label, |ui| {
        joint_menu(ui, &format!("{label} node"), usual_node.unwrap_or("World"), moment.skeleton(), &mut node)
    });
    if node != place.node {
        *place = moment.place(moment.resolve(place, usual_node), node, usual_node);
    }
    vector_row(ui, "Position", &mut place.position, 0.005, " m");
}

pub(super) fn rotation_row(ui: &mut Ui, rotation: &mut Quat) {
    let mut degrees = Vec3::from(rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees);
    if vector_row(ui, "Angles", &mut degrees, 1.0, "°") {
        let [x, y, z] = degrees.map(f32::to_radians).to_array();
        *rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
    }
}

pub(super) fn menu<T: PartialEq + Clone>(ui: &mut Ui, name: &str, choice: &mut T, choices: &[(T, String)]) {
    let text = choices.iter().find(|(value, _)| value == choice).map_or("?", |(_, text)| text);
    let shown = ComboBox::from_id_salt(name).selected_text(text).show_ui(ui, |ui| {
        for (value, text) in choices {
            ui.selectable_value(choice, value.clone(), text);
        }
    });
    shown.response.accessible_name(name);
}

/// Shows each of `items` with ids of its own, and returns the one that asks to be removed.
pub(super) fn list<T>(
    ui: &mut Ui,
    name: &str,
    items: &mut Vec<T>,
    mut item: impl FnMut(&mut Ui, usize, &mut T) -> bool,
) -> Option<(usize, T)> {
    let mut removed = None;
    for (index, value) in items.iter_mut().enumerate() {
        if ui.push_id((name, index), |ui| item(ui, index, value)).inner {
            removed = Some(index);
        }
    }
    removed.map(|index| (index, items.remove(index)))
}

/// The names of all sockets, each once.
pub(super) fn socket_names(set: &ChainSet) -> Vec<String> {
    let names: std::collections::BTreeSet<_> =
        set.sets.iter().flat_map(|set| &set.sockets).map(|socket| socket.name.clone()).collect();
    names.into_iter().collect()
}
