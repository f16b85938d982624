//! Choosing the ground, in the Settings tab.

use egui::{Label, Slider, Ui};

use super::{Command, Shown, State, widgets, words};
use crate::pipeline::project::file_name;
use crate::pipeline::terrain::{Dimension, Shape};

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.horizontal_wrapped(|ui| {
        for (name, shape) in Shape::NAMED {
            ui.selectable_value(&mut state.project.work.terrain.shape, shape, words::sentence_case(name));
        }
        widgets::button(ui, state, Some(shown), "Mesh…", Command::ChooseGround);
    });
    let terrain = &mut state.project.work.terrain;
    if let Shape::Mesh(path) = &terrain.shape {
        ui.weak(file_name(path));
    }
    for Dimension { key, unit, range, value } in terrain.dimensions() {
        let slider = match unit {
            "m" => Slider::new(value, range).max_decimals(2).suffix(" m"),
            unit => Slider::new(value, range).max_decimals(0).suffix(unit),
        };
        ui.horizontal(|ui| {
            let label = widgets::left_aligned(ui, 98.0, Label::new(words::sentence_case(key)));
            ui.spacing_mut().slider_width = (ui.available_width() - 88.0).max(20.0);
            ui.add(slider).labelled_by(label.id);
        });
    }
}
