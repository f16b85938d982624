//! What was guessed about the rig, and the means to overrule each guess.

use egui::{Button, ComboBox, DragValue, Grid, RichText, Ui};

use super::state::JointPicker;
use super::{Dialog, Shown, State, theme, widgets, words};
use crate::anim::Skeleton;
use crate::formats::limits::FRAME_RATES;
use crate::math::UpAxis;
use crate::project::SourceEdits;
use crate::rig::{Actor, Basis, Character, detect};
use crate::settings::{LegNames, RigChoices};

const UNITS: [(&str, f32); 4] = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254)];

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let character = shown.performer();
    let source = state.project.work.source_mut(shown.file());
    actor(ui, source, shown);
    space(ui, &mut source.rig, shown);
    frame_rate(ui, &mut source.fps, shown);
    let choices = source.rig.clone();
    let detected = &character.detected;
    let name = |joint: usize| character.skeleton().joints[joint].name.as_str();
    if let Some(pelvis) = character.rig().pelvis {
        heading(ui, "Pelvis", detected.pelvis_basis);
        ui.small(name(pelvis));
    }
    for leg in &character.rig().legs {
        heading(ui, &format!("{} leg", words::leg_title(&leg.name)), detected.legs_basis);
        let joints = [leg.hip, leg.knee, leg.ankle].into_iter().chain(leg.toe).chain(leg.toe_end);
        ui.small(joints.map(name).collect::<Vec<_>>().join(", "));
    }
    if !character.rig().legs.is_empty() {
        ui.weak(format!("Legs are {:.2} m long", character.leg_length));
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Pick joints…").clicked() {
            state.dialog = Some(Dialog::Joints(JointPicker::new(character, choices)));
        }
    });
}

fn heading(ui: &mut Ui, title: &str, basis: impl ToString) {
    ui.horizontal(|ui| {
        ui.label(title);
        ui.add(egui::Label::new(RichText::new(basis.to_string()).small().weak()).truncate());
    });
}

/// A guess, where it came from, its editor, and a way back to the guess.
fn guess<T>(
    ui: &mut Ui,
    title: &str,
    basis: Basis,
    choice: &mut Option<T>,
    edit: impl FnOnce(&mut Ui) -> Option<T>,
) {
    heading(ui, title, basis);
    ui.horizontal(|ui| {
        *choice = edit(ui).or(choice.take());
        if choice.is_some() && widgets::reset_button(ui, true, title) {
            *choice = None;
        }
    });
}

/// Only for a file with several characters.
fn actor(ui: &mut Ui, edits: &mut SourceEdits, shown: &Shown) {
    let pipeline = &shown.solved.pipeline;
    if pipeline.actors().is_empty() {
        return;
    }
    // The last choice may not be solved yet.
    let chosen = edits.rig.actor.as_deref().and_then(|wanted| Actor::find(pipeline.actors(), wanted).ok());
    let own = &pipeline.actors()[chosen.unwrap_or(0)];
    heading(ui, "Actor", format!("one of {} in this file", pipeline.actors().len()));
    ui.horizontal_wrapped(|ui| {
        for actor in pipeline.actors() {
            if ui.selectable_label(actor == own, actor.name()).clicked() {
                edits.switch_actor(own.name(), actor.name());
            }
        }
    });
    ui.checkbox(&mut edits.rig.all_actors, "Fix every actor on export");
}

fn space(ui: &mut Ui, choices: &mut RigChoices, shown: &Shown) {
    let detected = &shown.performer().detected;
    let mut unit = choices.unit.unwrap_or(detected.unit);
    guess(ui, "Unit", detected.unit_basis, &mut choices.unit, |ui| {
        let speed = unit * 0.005;
        let field = DragValue::new(&mut unit).range(1e-6..=1e3).speed(speed).max_decimals(6).suffix(" m");
        let mut changed = ui.add(field.update_while_editing(false)).accessible_name("Unit").changed();
        for (name, metres) in UNITS {
            changed |= ui.selectable_value(&mut unit, metres, name).changed();
        }
        changed.then_some(unit)
    });
    guess(ui, "Up axis", detected.up_basis, &mut choices.up, |ui| {
        let own = shown.performer().detected.up;
        let clicked = |up: UpAxis| ui.selectable_label(own == up, up.to_string()).clicked().then_some(up);
        UpAxis::ALL.map(clicked).into_iter().flatten().next()
    });
    let basis = if choices.floor.is_some() { Basis::User } else { Basis::Motion };
    // Adding zero turns -0 into 0.
    let mut floor = choices.floor.unwrap_or((shown.take().footing.floor.height * 1e3).round() / 1e3 + 0.0);
    guess(ui, "Floor", basis, &mut choices.floor, |ui| {
        let field = DragValue::new(&mut floor).range(-1e4..=1e4).speed(0.001).fixed_decimals(3).suffix(" m");
        ui.add(field).accessible_name("Floor").changed().then_some(floor)
    });
}

fn frame_rate(ui: &mut Ui, choice: &mut Option<f64>, shown: &Shown) {
    let document = &shown.source().document;
    let Some(own) = document.asset.clips.first().map(|_| shown.take().clip.fps()) else { return };
    let basis = match choice {
        Some(_) => Basis::User,
        None if document.is_rate_in_doubt() => Basis::Assumed,
        None => Basis::Declared,
    };
    let mut rate = choice.unwrap_or(own);
    guess(ui, "Frame rate", basis, choice, |ui| {
        let field =
            DragValue::new(&mut rate).range(FRAME_RATES).clamp_existing_to_range(false).max_decimals(3);
        ui.add(field.suffix(" fps").update_while_editing(false))
            .accessible_name("Frame rate")
            .changed()
            .then_some(rate)
    });
}

impl JointPicker {
    fn new(character: &Character, choices: RigChoices) -> Self {
        let name = |joint: usize| character.skeleton().joints[joint].name.clone();
        let legs = character.rig().legs.iter().map(|leg| LegNames {
            name: leg.name.clone(),
            hip: name(leg.hip),
            knee: name(leg.knee),
            ankle: name(leg.ankle),
            toe: leg.toe.map(name),
            toe_end: leg.toe_end.map(name),
        });
        let mut picker = Self { choices, legs: legs.collect(), error: None };
        while picker.legs.len() < 2 {
            picker.add_leg();
        }
        picker
    }

    fn add_leg(&mut self) {
        let names =
            ["left".to_owned(), "right".to_owned()].into_iter().chain((3..).map(|n| format!("leg {n}")));
        let name = names.into_iter().find(|name| self.legs.iter().all(|leg| leg.name != *name));
        self.legs.push(LegNames { name: name.unwrap_or_default(), ..LegNames::default() });
    }

    /// Returns whether the dialog is done.
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut State, shown: &Shown) -> bool {
        ui.weak("These joints serve every clip of the file, and are saved with a preset.");
        self.grid(ui, shown.performer().skeleton());
        if let Some(error) = &self.error {
            ui.colored_label(theme::BAD, error);
        }
        let buttons = ui.horizontal(|ui| {
            let (apply, reset) = (ui.button("Apply").clicked(), ui.button("Guess again").clicked());
            if ui.button("Add a leg").clicked() {
                self.add_leg();
            }
            widgets::cancel_button(ui);
            let chosen = RigChoices { legs: Some(self.legs.clone()), ..self.choices.clone() };
            apply.then_some(chosen).or(reset.then(|| RigChoices {
                pelvis: None,
                legs: None,
                ..self.choices.clone()
            }))
        });
        let Some(choices) = buttons.inner else { return false };
        self.error = detect(&shown.performer().asset, &choices).err().map(|error| error.to_string());
        if self.error.is_none() {
            state.project.work.source_mut(shown.file()).rig = choices;
        }
        self.error.is_none()
    }

    fn grid(&mut self, ui: &mut Ui, skeleton: &Skeleton) {
        Grid::new("joints").show(ui, |ui| {
            ui.label("Pelvis");
            joint_menu(ui, "Pelvis", "Guess", skeleton, &mut self.choices.pelvis);
            ui.end_row();
            for title in ["", "Hip", "Knee", "Ankle", "Toe", "Toe end"] {
                ui.weak(title);
            }
            ui.end_row();
            self.legs.retain_mut(|leg| {
                ui.label(words::leg_title(&leg.name));
                for (part, name) in
                    [("hip", &mut leg.hip), ("knee", &mut leg.knee), ("ankle", &mut leg.ankle)]
                {
                    let mut choice = Some(std::mem::take(name)).filter(|name| !name.is_empty());
                    joint_menu(ui, &format!("{} {part}", leg.name), "Choose", skeleton, &mut choice);
                    *name = choice.unwrap_or_default();
                }
                for (part, choice) in [("toe", &mut leg.toe), ("toe end", &mut leg.toe_end)] {
                    joint_menu(ui, &format!("{} {part}", leg.name), "None", skeleton, choice);
                }
                let removed = ui.add(Button::new("Remove").small()).clicked();
                ui.end_row();
                !removed
            });
        });
    }
}

pub(super) fn joint_menu(
    ui: &mut Ui,
    title: &str,
    unset: &str,
    skeleton: &Skeleton,
    choice: &mut Option<String>,
) {
    sized_joint_menu(ui, (title, 140.0), unset, skeleton, choice);
}

pub(super) fn sized_joint_menu(
    ui: &mut Ui,
    (title, width): (&str, f32),
    unset: &str,
    skeleton: &Skeleton,
    choice: &mut Option<String>,
) {
    let menu = ComboBox::from_id_salt(title).width(width).height(380.0);
    let (whole, room) =
        (choice.clone(), width - ui.spacing().icon_width - 3.0 * ui.spacing().button_padding.x);
    let font = egui::FontId::proportional(11.5);
    let fits =
        |text: &str| ui.painter().layout_no_wrap(text.to_owned(), font.clone(), theme::TEXT).size().x < room;
    let short = whole.as_deref().map_or(unset.to_owned(), |name| words::shortened(name, fits));
    let menu = menu.selected_text(RichText::new(short).font(font)).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.selectable_value(choice, None, unset);
        for (index, joint) in skeleton.joints.iter().enumerate() {
            ui.horizontal(|ui| {
                ui.add_space(6.0 * skeleton.lineage(index).take(16).count() as f32);
                ui.selectable_value(choice, Some(joint.name.clone()), &joint.name);
            });
        }
    });
    menu.response.accessible_name(title).on_hover_text(whole.as_deref().unwrap_or(unset));
}
