//! The Chains tab: limbs and look-ats for the open clip, and the props that hands hold.

pub(super) mod handles;
mod limbs;
mod props;

use egui::{ComboBox, DragValue, Slider, Ui};
use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::rig::joint_menu;
use super::{Shown, State, theme, widgets};
use crate::body::anim::Skeleton;
use crate::body::chain::{ChainSet, Place, Placement};
use crate::pipeline::bake::Bake;
use crate::solve::settings::Method;

pub(super) const TAB: &str = "Chains";

/// The result at the playhead, against which new targets and sockets are placed.
struct Moment<'a> {
    bake: &'a Bake,
    frame: f64,
    seconds: f64,
    pose: Vec<Affine3A>,
    facing: Vec3,
}

impl<'a> Moment<'a> {
    fn new(state: &State, shown: &'a Shown) -> Self {
        // Another file's skeleton is not the one that the chains are for.
        let pane = if shown.solved.panes[1].other.is_some() { &shown.original } else { &shown.panes[1] };
        let (bake, frame) = (&*pane.bake, state.clock.unwrapped());
        let seconds = bake.take.wrap(frame).0 * bake.clip.frame_time;
        Self { bake, frame, seconds, pose: bake.world_pose(frame), facing: pane.stage.facing(frame) }
    }

    fn skeleton(&self) -> &'a Skeleton {
        self.bake.take.character.skeleton()
    }

    fn axes(&self, node: Option<&str>) -> Placement {
        self.bake.chain_axes(node, &self.pose, self.frame).unwrap_or_default()
    }

    /// `world` as a place carried by `node`, or by `usual_node` if that is `None`.
    fn place(&self, world: Placement, node: Option<String>, usual_node: Option<&str>) -> Place {
        let Placement { position, rotation } = self.axes(node.as_deref().or(usual_node)).locate(&world);
        Place { node, position, rotation }
    }

    fn resolve(&self, place: &Place, usual_node: Option<&str>) -> Placement {
        self.axes(place.node.as_deref().or(usual_node)).place(place.position, place.rotation)
    }
}

fn chain_set<'a>(state: &'a State, shown: &Shown) -> Option<&'a ChainSet> {
    state.project.work.clip(shown.file(), shown.clip_name()).map(|edits| &edits.chains)
}

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let moment = Moment::new(state, shown);
    let before = chain_set(state, shown).cloned().unwrap_or_default();
    let mut set = before.clone();
    if let Err(problem) = &moment.bake.chains {
        ui.colored_label(theme::WARNING, widgets::sentence_case(&problem.to_string()));
    } else if moment.bake.method == Method::None && !set.chains.is_empty() {
        ui.colored_label(theme::WARNING, "Chains run after a fix. Choose a method for the right pane.");
    }
    limbs::show(ui, &mut set, &moment);
    ui.separator();
    props::show(ui, &mut set, &moment);
    let clips = &shown.source().clips;
    if clips.len() > 1 && set != ChainSet::default() {
        ui.separator();
        let hint = "Gives the file's other clips these chains and props. Spans and swaps stay with this one.";
        if ui.button("Use on every clip").on_hover_text(hint).clicked() {
            for (name, _) in clips.iter().filter(|(name, _)| name != shown.clip_name()) {
                state.project.work.clip_mut(shown.file(), name).chains =
                    ChainSet { spans: Vec::new(), swaps: Vec::new(), ..set.clone() };
            }
        }
    }
    if set != before {
        state.clip_edits(shown).chains = set;
    }
}

/// A labelled row.
fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        widgets::left_aligned(ui, 58.0, egui::Label::new(label));
        contents(ui);
    });
}

fn share_slider(ui: &mut Ui, label: &str, share: &mut f32) {
    row(ui, label, |ui| drop(ui.add(Slider::new(share, 0.0..=1.0)).accessible_name(label)));
}

/// Returns whether it was changed.
fn vector_row(ui: &mut Ui, label: &str, vector: &mut Vec3, speed: f64, suffix: &str) -> bool {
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
fn place_rows(ui: &mut Ui, label: &str, place: &mut Place, usual_node: Option<&str>, moment: &Moment) {
    let mut node = place.node.clone();
    row(ui, label, |ui| {
        joint_menu(ui, &format!("{label} node"), usual_node.unwrap_or("World"), moment.skeleton(), &mut node)
    });
    if node != place.node {
        *place = moment.place(moment.resolve(place, usual_node), node, usual_node);
    }
    vector_row(ui, "Position", &mut place.position, 0.005, " m");
}

fn rotation_row(ui: &mut Ui, rotation: &mut Quat) {
    let mut degrees = Vec3::from(rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees);
    if vector_row(ui, "Angles", &mut degrees, 1.0, "°") {
        let [x, y, z] = degrees.map(f32::to_radians).to_array();
        *rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
    }
}

fn menu<T: PartialEq + Clone>(ui: &mut Ui, name: &str, choice: &mut T, choices: &[(T, String)]) {
    let text = choices.iter().find(|(value, _)| value == choice).map_or("?", |(_, text)| text);
    let shown = ComboBox::from_id_salt(name).selected_text(text).show_ui(ui, |ui| {
        for (value, text) in choices {
            ui.selectable_value(choice, value.clone(), text);
        }
    });
    shown.response.accessible_name(name);
}

/// Shows each of `items` with ids of its own, and returns the one that asks to be removed.
fn list<T>(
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
fn socket_names(set: &ChainSet) -> Vec<String> {
    let names: std::collections::BTreeSet<_> =
        set.sets.iter().flat_map(|set| &set.sockets).map(|socket| socket.name.clone()).collect();
    names.into_iter().collect()
}
