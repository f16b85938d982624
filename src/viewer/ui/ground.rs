//! Choosing the ground, in the Settings tab.

use egui::{Label, Slider, Ui};

use super::state::Scope;
use super::{Command, Shown, State, setting_rows, widgets, words};
use crate::project::file_name;
use crate::terrain::{Dimension, Shape};

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let before = state.terrain(shown);
    let scope = match state.clip_edits(shown).terrain {
        Some(_) => Some(Scope::ThisClip),
        None => (before != Default::default()).then_some(Scope::AllClips),
    };
    let mut terrain = before.clone();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        setting_rows::dot(ui, scope);
        for (name, shape) in Shape::NAMED {
            ui.selectable_value(&mut terrain.shape, shape, words::sentence_case(name));
        }
        widgets::button(ui, state, Some(shown), "Mesh…", Command::ChooseGround);
    });
    if let Shape::Mesh(path) = &terrain.shape {
        ui.weak(file_name(path));
    }
    for Dimension { key, unit, range, value } in terrain.dimensions() {
        let slider = Slider::new(value, range).clamping(egui::SliderClamping::Edits);
        let slider = match unit {
            "m" => slider.max_decimals(2).suffix(" m"),
            unit => slider.max_decimals(0).suffix(unit),
        };
        ui.horizontal(|ui| {
            ui.add_space(11.0);
            let label = widgets::left_aligned(ui, 97.0, Label::new(words::sentence_case(key)));
            ui.spacing_mut().slider_width = (ui.available_width() - 88.0).max(20.0);
            ui.add(slider).labelled_by(label.id);
        });
    }
    if terrain != before {
        state.set_terrain(shown, terrain);
    }
}
