//! The character that the clip plays on: its bone map, and how the motion is fitted to it.

use egui::{Label, RichText, Ui};

use super::rig::sized_joint_menu;
use super::words::sentence_case;
use super::{Action, Command, Purpose, Shown, State, setting_rows, theme, widgets};
use crate::demo::bundled;
use crate::pipeline::cast::{Cast, Member};
use crate::project::file_name;
use crate::settings::{BoneNames, Role};

pub(crate) const TAB: &str = "Character";

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let body = state.project.work.source_mut(shown.file()).character.as_deref().map(file_name);
    match &body {
        Some(body) => ui.label(format!("Plays on {body}")),
        None => ui.weak(
            "Choose a skinned character, or drop one on a clip that has no mesh, to put this motion on it.",
        ),
    };
    ui.horizontal_wrapped(|ui| {
        widgets::button(ui, state, Some(shown), "Choose…", Command::ChooseCharacter);
        if body.is_some() && ui.button("Remove").clicked() {
            state.project.set_character(shown.file(), None);
        }
        if body.is_none() && ui.button("Try the robot").on_hover_text("The demo's second body").clicked() {
            state.actions.push(Action::Chosen(Purpose::Character, bundled::ROBOT.path().into()));
        }
    });
    widgets::section(ui, "Meshes", false, |ui| meshes(ui, state, shown));
    let Some(cast) = &shown.source().cast else { return };
    if cast.are_of_a_kind && cast.people().is_err() {
        ui.weak("It has this clip's bones, so each follows its namesake.");
        return;
    }
    if cast.people().is_ok() {
        widgets::section(ui, "Fit", true, |ui| {
            for parameter in shown.parameters.iter().filter(|parameter| parameter.group() == "retarget") {
                setting_rows::row(ui, parameter, state, shown);
            }
        });
    }
    widgets::section(ui, "Bone map", true, |ui| bone_map(ui, state, shown, cast));
}

/// Hiding changes only the picture. Every mesh is still exported.
fn meshes(ui: &mut Ui, state: &mut State, shown: &Shown) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut state.overlays.shapes, "Fitted shapes");
        ui.checkbox(&mut state.overlays.props, "All props");
    });
    let meshes: std::collections::BTreeMap<&str, bool> = shown.panes[1].stage.meshes().collect();
    for (name, is_prop) in meshes {
        let hidden = &mut state.project.view.hidden_meshes;
        let (mut is_drawn, label) =
            (!hidden.contains(name), if is_prop { format!("{name} (prop)") } else { name.to_owned() });
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if ui.checkbox(&mut is_drawn, label).changed() && !hidden.remove(name) {
            hidden.insert(name.to_owned());
        }
    }
}

fn bone_map(ui: &mut Ui, state: &mut State, shown: &Shown, cast: &Cast) {
    let id = ui.scope_id().with("shows source");
    let mut is_source = ui.data(|data| data.get_temp(id)).unwrap_or(cast.source.person.is_err());
    ui.horizontal(|ui| {
        for (value, title, member) in [(false, "Character's", &cast.target), (true, "Source's", &cast.source)]
        {
            let to_check = member.humanoid.doubtful().count() + member.humanoid.missing().len();
            let title =
                if to_check > 0 { format!("{title} ({to_check} to check)") } else { title.to_owned() };
            if ui.selectable_value(&mut is_source, value, title).clicked() {
                ui.data_mut(|data| data.insert_temp(id, value));
            }
        }
    });
    let bones = &mut state.project.work.source_mut(shown.file()).bones;
    let (member, names) =
        if is_source { (&cast.source, &mut bones.source) } else { (&cast.target, &mut bones.character) };
    if let Err(problem) = &member.person {
        ui.colored_label(theme::BAD, format!("{}.", sentence_case(&problem.to_string())));
    }
    Role::all().filter(|role| !role.is_finger()).for_each(|role| row(ui, role, member, names));
    widgets::section(ui, "Fingers", false, |ui| {
        Role::all().filter(|role| role.is_finger()).for_each(|role| row(ui, role, member, names));
    });
    if ui.add_enabled(!names.is_empty(), egui::Button::new("Guess again")).clicked() {
        *names = BoneNames::default();
    }
}

/// A role, marked if it is missing or doubtful, and the menu of joints that could have it.
fn row(ui: &mut Ui, role: Role, member: &Member, names: &mut BoneNames) {
    const LABEL_WIDTH: f32 = 92.0;
    const RESET_WIDTH: f32 = 28.0;
    let (skeleton, mapped) = (member.character.skeleton(), member.humanoid.get(role));
    let title = sentence_case(&role.to_string());
    let (label, help) = match mapped.map(|mapped| (mapped.doubt, mapped.basis)) {
        Some((Some(doubt), _)) => {
            (RichText::new(format!("{title} ?")).color(theme::WARNING), format!("Check it: {doubt}"))
        }
        Some((None, basis)) => (RichText::new(&title), sentence_case(&basis.to_string())),
        None if role.is_needed() => {
            (RichText::new(format!("{title} !")).color(theme::BAD), "It needs a joint".to_owned())
        }
        None => (RichText::new(&title).weak(), "It can do without".to_owned()),
    };
    let found = mapped.map(|mapped| skeleton.joints[mapped.joint].name.as_str());
    let old = names.get(role).or(found).filter(|name| !name.is_empty()).map(str::to_owned);
    let mut choice = old.clone();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        widgets::left_aligned(ui, LABEL_WIDTH, Label::new(label).truncate()).on_hover_text(help);
        let width = ui.available_width() - RESET_WIDTH;
        ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            sized_joint_menu(ui, (&title, width), "None", skeleton, &mut choice);
        });
        if widgets::reset_button(ui, names.get(role).is_some(), &title) {
            names.remove(role);
        }
    });
    if choice != old {
        names.set(role, choice.unwrap_or_default());
    }
}
