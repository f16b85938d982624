//! The choices in the export dialog.

use egui::{DragValue, Grid, Ui};

use super::dialog_rows::{frames, row};
use super::path_field::PathField;
use super::state::ExportChoices;
use super::{Shown, State, theme};
use crate::formats::{ContactsAs, Format, limits};
use crate::pipeline::words::counted;
use crate::project;

/// Frames a second in film and in games.
const USUAL_RATES: [u16; 3] = [24, 30, 60];

pub(super) fn show(
    ui: &mut Ui,
    choices: &mut ExportChoices,
    field: &mut PathField,
    state: &State,
    shown: &Shown,
) {
    let source = &shown.source().output_document().path;
    let (own, format) = (Format::own_extension(source).to_lowercase(), Format::of(&field.path()));
    let is_scene = matches!(format, Some(Format::Fbx | Format::Glb | Format::Gltf));
    let keeps_shapes = matches!(format, Some(Format::Npy | Format::Npz)) && format == Format::of(source);
    let (count, is_vrma) = (shown.source().clip_count(), Format::is_vrm_animation(&field.path()));
    let holds_many = count > 1 && (is_scene || keeps_shapes) && !is_vrma;
    let takes_root = !keeps_shapes && !is_vrma;
    // What the format cannot take is neither offered nor done.
    choices.all_clips &= holds_many;
    choices.frames.take_if(|_| keeps_shapes || choices.all_clips);
    choices.frame_rate.take_if(|_| keeps_shapes);
    choices.root_bone.take_if(|_| !takes_root);
    choices.contacts.take_if(|form| *form == ContactsAs::Curves && !is_scene);

    Grid::new("export").spacing([12.0, 8.0]).show(ui, |ui| {
        row(ui, "Format", |ui| {
            let others = ["glb", "fbx", "bvh", "vrma", "npz"].into_iter().filter(|&format| format != own);
            [own.as_str()]
                .into_iter()
                .chain(others)
                .for_each(|format| field.extension_button(ui, &format.to_uppercase(), format));
        });
        if holds_many {
            row(ui, "Clips", |ui| {
                ui.radio_value(&mut choices.all_clips, false, format!("Fix only {}", shown.clip_name()));
                ui.radio_value(&mut choices.all_clips, true, format!("Fix all {count} clips"));
            });
        }
        if !keeps_shapes && !choices.all_clips {
            row(ui, "Frames", |ui| frames(ui, &mut choices.frames, &state.clock, "export"));
        }
        if !keeps_shapes {
            row(ui, "Frame rate", |ui| frame_rate(ui, &mut choices.frame_rate, shown.take().clip.fps()));
        }
        row(ui, "Travel", |ui| travel(ui, &mut choices.in_place));
        if takes_root {
            row(ui, "Root bone", |ui| root_bone(ui, &mut choices.root_bone));
        }
        row(ui, "For an engine", |ui| contacts(ui, &mut choices.contacts, is_scene));
    });
    what_is_written(ui, choices, state, shown);
}

fn what_is_written(ui: &mut Ui, choices: &ExportChoices, state: &State, shown: &Shown) {
    let (result, take) = (&shown.panes[1], shown.take());
    ui.weak(format!(
        "This writes what the right pane shows ({}). The file is read back and checked before it is kept.",
        result.label.to_lowercase()
    ));
    let settings = &shown.solved.prepared.settings;
    if settings.motion.root_scale != 1.0 {
        ui.colored_label(
            theme::WARNING,
            format!("That includes the root scale of {:.2}.", settings.motion.root_scale),
        );
    }
    if settings.game.is_active() {
        ui.colored_label(theme::WARNING, "That includes the game conditions.");
    }
    if choices.all_clips {
        warn_of_other_clips(ui, shown);
    }
    if state.is_stale {
        ui.colored_label(
            theme::WARNING,
            "The pane has earlier settings, since the last solve did not finish.",
        );
    }
    let stays = (take.in_place() && !settings.motion.add_travel && take.ground().is_none())
        || settings.motion.remove_travel;
    if stays && choices.in_place.is_none() {
        ui.weak("It is written in place. The pane shows it travelling, so that its feet can be judged.");
    }
}

/// The file's other clips have settings of their own, which no pane shows.
fn warn_of_other_clips(ui: &mut Ui, shown: &Shown) {
    let is_provoked = |&clip: &usize| {
        let settings = shown.solved.pipeline.settings_of(clip);
        clip != shown.solved.clip && (settings.motion.root_scale != 1.0 || settings.game.is_active())
    };
    let count = (0..shown.source().clips.len()).filter(is_provoked).count();
    if count > 0 {
        let others = counted(count, "other clip");
        ui.colored_label(
            theme::WARNING,
            format!("It also writes {others} with a root scale or game conditions."),
        );
    }
}

/// The choices for every listed clip at once.
pub(super) fn show_all(ui: &mut Ui, choices: &mut ExportChoices, state: &State, shown: &Shown) {
    let is_scene = matches!(choices.extension, Some("glb" | "fbx"));
    choices.contacts.take_if(|form| *form == ContactsAs::Curves && !is_scene);
    Grid::new("export all").spacing([12.0, 8.0]).show(ui, |ui| {
        row(ui, "Format", |ui| {
            ui.selectable_value(&mut choices.extension, None, "Each file's own");
            for extension in ["glb", "fbx", "bvh", "vrma"] {
                ui.selectable_value(&mut choices.extension, Some(extension), extension.to_uppercase());
            }
        });
        row(ui, "Frame rate", |ui| frame_rate(ui, &mut choices.frame_rate, shown.take().clip.fps()));
        row(ui, "Travel", |ui| travel(ui, &mut choices.in_place));
        row(ui, "Root bone", |ui| root_bone(ui, &mut choices.root_bone));
        row(ui, "For an engine", |ui| contacts(ui, &mut choices.contacts, is_scene));
    });
    ui.checkbox(&mut choices.replaces, "Replace files that are there");
    let (files, method) =
        (counted(state.project.files.len(), "file"), state.project.view.panes[1].method.label());
    ui.weak(format!(
        "Each clip of {files} is written as the right pane would show it ({}), with its own settings and edits.",
        method.to_lowercase()
    ));
    if let Some(scale) = state.project.work.settings.0.get(project::ROOT_SCALE).filter(|&&scale| scale != 1.0)
    {
        ui.colored_label(
            theme::WARNING,
            format!("That includes the root scale of {scale:.2}, which is set for all clips."),
        );
    }
}

fn travel(ui: &mut Ui, in_place: &mut Option<bool>) {
    for (choice, name) in [(None, "As it is"), (Some(true), "In place"), (Some(false), "Root motion")] {
        ui.selectable_value(in_place, choice, name);
    }
}

fn root_bone(ui: &mut Ui, name: &mut Option<String>) {
    let mut is_wanted = name.is_some();
    let help = "It starts at the origin, and takes the travel and turning. It is added if there is none of that name.";
    if ui.checkbox(&mut is_wanted, "Put the travel on a bone").on_hover_text(help).changed() {
        *name = is_wanted.then(|| "root".to_owned());
    }
    if let Some(name) = name {
        ui.add(egui::TextEdit::singleline(name).desired_width(120.0))
            .accessible_name("Name of the root bone");
    }
}

fn frame_rate(ui: &mut Ui, chosen: &mut Option<u16>, own: f64) {
    let mut rate = chosen.unwrap_or(own.round().max(1.0) as u16);
    let field = DragValue::new(&mut rate).range(limits::FRAME_RATES).suffix(" fps");
    if ui.add(field).accessible_name("Frame rate to export").changed() {
        *chosen = Some(rate);
    }
    ui.selectable_value(chosen, None, "The clip's own");
    for rate in USUAL_RATES {
        ui.selectable_value(chosen, Some(rate), format!("{rate} fps"));
    }
}

fn contacts(ui: &mut Ui, chosen: &mut Option<ContactsAs>, holds_curves: bool) {
    ui.selectable_value(chosen, None, "Nothing more");
    if holds_curves {
        ui.selectable_value(chosen, Some(ContactsAs::Curves), "Contact curves")
            .on_hover_text("A curve for each heel and toe, which is 1 while it is down, with the time until then and the distance.");
    }
    ui.selectable_value(chosen, Some(ContactsAs::Events), "Contact events")
        .on_hover_text("Each landing and lift, in a file beside the export that ends in .events.json.");
}
