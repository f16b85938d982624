//! Socket sets, and the swaps and spans that change what a hand holds.

use egui::{DragValue, TextEdit, Ui};

use super::moment::Moment;
use super::rows::{list, menu, place_rows, rotation_row, row, share_slider, socket_names};
use crate::chain::{ChainSet, Goal, Socket, SocketSet, Span, Swap};
use crate::viewer::ui::rig::joint_menu;
use crate::viewer::ui::widgets;

pub(super) fn show(ui: &mut Ui, set: &mut ChainSet, moment: &Moment) {
    let hint = "A prop is a set of sockets on a bone. A second one starts as a copy of the first.";
    if ui.button("Add prop").on_hover_text(hint).clicked() {
        let bone = moment.skeleton().joints.get(moment.bake.take.character.rig().pelvis.unwrap_or(0));
        let first = SocketSet {
            bone: bone.map(|bone| bone.name.clone()).unwrap_or_default(),
            ..SocketSet::default()
        };
        let copy = set.sets.get(set.donor).cloned().unwrap_or(first);
        set.live = set.sets.len();
        set.sets.push(SocketSet { name: format!("Prop {}", set.sets.len() + 1), ..copy });
    }
    if set.sets.is_empty() {
        return;
    }
    let props: Vec<_> = set.sets.iter().map(|prop| prop.name.clone()).enumerate().collect();
    row(ui, "Made for", |ui| menu(ui, "Donor prop", &mut set.donor, &props));
    row(ui, "Held", |ui| menu(ui, "Live prop", &mut set.live, &props));
    let names_before = socket_names(set);
    if let Some((gone, _)) =
        list(ui, "prop", &mut set.sets, |ui, index, prop| prop_section(ui, index, prop, moment))
    {
        set.swaps.retain(|swap| swap.live != gone);
        for index in
            [&mut set.donor, &mut set.live].into_iter().chain(set.swaps.iter_mut().map(|swap| &mut swap.live))
        {
            *index = if *index == gone { 0 } else { *index - usize::from(*index > gone) };
        }
    }
    follow_renamed_socket(set, &names_before);
    widgets::section(ui, "Swaps", true, |ui| swaps(ui, set, &props, moment));
    widgets::section(ui, "Spans", true, |ui| spans(ui, set, moment));
}

/// When the last socket of a name gets a new one, the chains and spans that used it follow.
fn follow_renamed_socket(set: &mut ChainSet, before: &[String]) {
    let after = socket_names(set);
    let old = before.iter().find(|name| !after.contains(name));
    let (Some(old), Some(new)) = (old, after.iter().find(|name| !before.contains(name))) else { return };
    let own = set.chains.iter_mut().filter_map(|chain| match &mut chain.goal {
        Goal::Anchor { socket, .. } => Some(socket),
        _ => None,
    });
    for name in
        own.chain(set.spans.iter_mut().filter_map(|span| span.socket.as_mut())).filter(|name| *name == old)
    {
        name.clone_from(new);
    }
}

fn name_row(ui: &mut Ui, label: &str, name: &mut String) -> bool {
    let mut is_removed = false;
    row(ui, label, |ui| {
        ui.add(TextEdit::singleline(name).desired_width(100.0)).accessible_name(format!("{label} name"));
        is_removed = ui.button("Remove").accessible_name(format!("Remove {name}")).clicked();
    });
    is_removed
}

/// Returns whether the prop is to be removed.
fn prop_section(ui: &mut Ui, index: usize, prop: &mut SocketSet, moment: &Moment) -> bool {
    let mut is_removed = false;
    egui::CollapsingHeader::new(egui::RichText::new(&prop.name).strong()).id_salt(index).show_unindented(
        ui,
        |ui| {
            is_removed = name_row(ui, "Prop", &mut prop.name);
            let mut bone = Some(prop.bone.clone());
            row(ui, "On bone", |ui| joint_menu(ui, "Prop bone", "Unchanged", moment.skeleton(), &mut bone));
            if let Some(bone) = bone.filter(|bone| *bone != prop.bone) {
                for socket in prop.sockets.iter_mut().filter(|socket| socket.place.node.is_none()) {
                    socket.place =
                        moment.place(moment.resolve(&socket.place, Some(&prop.bone)), None, Some(&bone));
                }
                let shift = moment.axes(Some(&bone)).locate(&moment.axes(Some(&prop.bone)));
                prop.rod = prop.rod.map(|ends| ends.map(|end| shift.position + shift.rotation * end));
                prop.bone = bone;
            }
            list(ui, "socket", &mut prop.sockets, |ui, _, socket| {
                ui.add_space(4.0);
                let is_removed = name_row(ui, "Socket", &mut socket.name);
                place_rows(ui, "Follows", &mut socket.place, Some(&prop.bone), moment);
                rotation_row(ui, &mut socket.place.rotation);
                is_removed
            });
            if ui.button("Add socket").clicked() {
                let copy = prop.sockets.last().cloned().unwrap_or_default();
                prop.sockets.push(Socket { name: format!("socket {}", prop.sockets.len() + 1), ..copy });
            }
        },
    );
    is_removed
}

/// Seconds, shown as frames.
fn frame_field(ui: &mut Ui, name: &str, seconds: &mut f64, moment: &Moment) {
    let clip = &moment.bake.clip;
    let mut frame = (*seconds / clip.frame_time).round();
    let field = DragValue::new(&mut frame)
        .range(0..=clip.frame_count - 1)
        .clamp_existing_to_range(false)
        .max_decimals(0);
    if ui.add(field).accessible_name(name).changed() {
        *seconds = frame * clip.frame_time;
    }
}

fn swaps(ui: &mut Ui, set: &mut ChainSet, props: &[(usize, String)], moment: &Moment) {
    list(ui, "swap", &mut set.swaps, |ui, _, swap| {
        let removal = ui.horizontal(|ui| {
            frame_field(ui, "Swap frame", &mut swap.at, moment);
            menu(ui, "Prop swapped to", &mut swap.live, props);
            ui.button("Remove").accessible_name("Remove swap")
        });
        removal.inner.clicked()
    });
    if ui.button("Swap props at the playhead").clicked() {
        set.swaps.push(Swap {
            at: moment.seconds,
            live: (set.live_at(moment.seconds) + 1) % set.sets.len().max(1),
        });
    }
}

fn spans(ui: &mut Ui, set: &mut ChainSet, moment: &Moment) {
    let anchored = set.chains.iter().filter(|chain| matches!(chain.goal, Goal::Anchor { .. }));
    let hands: Vec<_> = anchored.map(|chain| (chain.bone.clone(), chain.bone.clone())).collect();
    let named = socket_names(set).into_iter().map(|name| (Some(name.clone()), name));
    let sockets: Vec<_> = named.chain([(None, "Free".to_owned())]).collect();
    list(ui, "span", &mut set.spans, |ui, _, span| {
        let mut is_removed = false;
        row(ui, "Frames", |ui| {
            frame_field(ui, "Span start", &mut span.from, moment);
            frame_field(ui, "Span end", &mut span.to, moment);
            is_removed = ui.button("Remove").accessible_name("Remove span").clicked();
        });
        row(ui, "Hand", |ui| menu(ui, "Span hand", &mut span.bone, &hands));
        row(ui, "Socket", |ui| menu(ui, "Span socket", &mut span.socket, &sockets));
        share_slider(ui, "Rotation", &mut span.rotation_share);
        share_slider(ui, "Pin", &mut span.pin);
        is_removed
    });
    let button = ui.add_enabled(!hands.is_empty(), egui::Button::new("Add a span at the playhead"));
    if button.on_disabled_hover_text("Anchor a hand to a prop first").clicked() {
        set.spans.push(Span {
            bone: hands[0].0.clone(),
            from: moment.seconds,
            to: moment.seconds + 1.0,
            ..Span::default()
        });
    }
}
