//! The choices in the recording dialog.

use egui::{Checkbox, ComboBox, DragValue, Grid, Ui};

use super::State;
use super::dialog_rows::{frames, row};
use super::path_field::PathField;
use crate::viewer::record::{Kind, Options, Shot};

/// Each format's name and extension. PNG frames go in a folder, which has none.
const FORMATS: &[(&str, &str)] = &[
    #[cfg(feature = "mp4")]
    ("MP4", "mp4"),
    ("GIF", "gif"),
    ("Still", "png"),
    ("PNG frames", ""),
];

pub(super) fn extensions() -> Vec<&'static str> {
    FORMATS.iter().map(|&(_, extension)| extension).filter(|extension| !extension.is_empty()).collect()
}

pub(super) fn show(ui: &mut Ui, field: &mut PathField, state: &mut State) {
    let is_still = matches!(Kind::of(&field.path()), Ok(Kind::Still));
    Grid::new("record").spacing([12.0, 8.0]).show(ui, |ui| {
        row(ui, "Format", |ui| {
            FORMATS.iter().for_each(|(name, extension)| field.extension_button(ui, name, extension))
        });
        row(ui, "Size", |ui| size(ui, &mut state.record));
        if is_still {
            row(ui, "Frame", |ui| _ = ui.weak(format!("{}, at the playhead", state.clock.frame())));
        } else {
            row(ui, "Frames", |ui| frames(ui, &mut state.record.frames, &state.clock, "record"));
            row(ui, "Speed", |ui| {
                for speed in [1.0, 0.5, 0.25, 0.1] {
                    ui.selectable_value(&mut state.record.speed, speed, format!("{speed}×"));
                }
            });
        }
        row(ui, "Camera", |ui| {
            let menu =
                ComboBox::from_id_salt("shot").selected_text(state.record.shot.label()).show_ui(ui, |ui| {
                    for shot in Shot::ALL {
                        ui.selectable_value(&mut state.record.shot, shot, shot.label());
                    }
                });
            menu.response.accessible_name("Recording camera");
        });
        row(ui, "Show", |ui| {
            ui.add(Checkbox::new(&mut state.record.captions, "Captions with figures"));
            ui.add(Checkbox::new(&mut state.record.contact_strip, "Contact strip"));
        });
    });
    ui.collapsing("Gizmos to record", |ui| ui.horizontal_wrapped(|ui| super::menu::gizmos(ui, state)));
}

fn size(ui: &mut Ui, options: &mut Options) {
    for (side, name) in options.size.iter_mut().zip(["Width", "Height"]) {
        ui.add(DragValue::new(side).range(64..=4096)).accessible_name(name);
    }
    for (size, name) in
        [([640, 360], "360p"), ([1280, 720], "720p"), ([1920, 1080], "1080p"), ([3840, 2160], "4K")]
    {
        ui.selectable_value(&mut options.size, size, name);
    }
}
