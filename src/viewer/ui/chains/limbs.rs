//! Adding and editing chains. A new one changes nothing on the frame where it is added.

use egui::{RichText, Slider, Ui};
use glam::Vec3;

use super::moment::Moment;
use super::rows::{list, menu, place_rows, rotation_row, row, share_slider, socket_names, vector_row};
use crate::chain::{Aim, Chain, ChainSet, Goal, Place, Placement, Socket};
use crate::viewer::ui::rig::joint_menu;
use crate::viewer::ui::{theme, widgets, words};

pub(super) fn show(ui: &mut Ui, set: &mut ChainSet, moment: &Moment) {
    add_row(ui, set, moment);
    let sockets: Vec<_> = socket_names(set).into_iter().map(|name| (name.clone(), name)).collect();
    let removed = list(ui, "chain", &mut set.chains, |ui, index, chain| {
        let kind = match chain.goal {
            Goal::Reach { .. } => "two-bone",
            Goal::Anchor { .. } => "anchored",
            Goal::Look(_) => "look-at",
        };
        let mut is_removed = false;
        widgets::section(ui, &format!("{}, {kind}", chain.bone), true, |ui| {
            ui.horizontal(|ui| {
                ui.checkbox(&mut chain.enabled, "Enabled");
                is_removed = ui.button("Remove chain").clicked();
            });
            error_label(ui, index, chain, moment);
            share_slider(ui, "Weight", &mut chain.weight);
            goal_rows(ui, &mut chain.goal, &chain.bone, &sockets, moment);
            if !matches!(chain.goal, Goal::Look(_)) {
                limb_rows(ui, chain, moment);
            }
        });
        is_removed
    });
    if let Some((_, Chain { bone, goal: Goal::Anchor { .. }, .. })) = removed {
        set.spans.retain(|span| span.bone != bone);
    }
}

fn add_row(ui: &mut Ui, set: &mut ChainSet, moment: &Moment) {
    let (id, skeleton) = (ui.scope_id().with("new chain"), moment.skeleton());
    let mut bone = ui.data(|data| data.get_temp::<String>(id)).filter(|bone| skeleton.find(bone).is_some());
    row(ui, "Bone", |ui| joint_menu(ui, "Bone for a new chain", "Choose", skeleton, &mut bone));
    let chain = Chain { bone: bone.unwrap_or_default(), ..Chain::default() };
    ui.data_mut(|data| data.insert_temp(id, chain.bone.clone()));
    let (now, limb) = (moment.axes(Some(&chain.bone)), chain.limb(skeleton).ok());
    let mut goal = None;
    ui.horizontal_wrapped(|ui| {
        let mut button = |label: &str, is_possible: bool, needs: &str| {
            ui.add_enabled(is_possible, egui::Button::new(label)).on_disabled_hover_text(needs).clicked()
        };
        if button("Add two-bone", limb.is_some(), "Choose a bone with two more above it, such as a hand") {
            let carrier = limb.and_then(|[root, ..]| skeleton.joints[root].parent);
            let target = moment.place(now, carrier.map(|joint| skeleton.joints[joint].name.clone()), None);
            goal = Some(Goal::Reach { target, rotation_weight: 0.0 });
        }
        if button("Add look-at", !chain.bone.is_empty(), "Choose a bone, such as the head") {
            goal = Some(look_ahead(&chain.bone, moment));
        }
        if button(
            "Anchor to prop",
            limb.is_some() && !set.sets.is_empty(),
            "Add a prop below, and choose a hand",
        ) {
            goal = Some(anchor_to_props(&chain.bone, set, moment));
        }
    });
    set.chains.extend(goal.map(|goal| Chain { goal, ..chain }));
}

fn look_ahead(bone: &str, moment: &Moment) -> Goal {
    let axis =
        moment.skeleton().find(bone).map(|bone| moment.pose[bone].inverse().transform_vector3(moment.facing));
    let axis = axis.unwrap_or_default().normalize_or(Vec3::NEG_Z);
    Goal::Look(Aim { target: Some(point_ahead(bone, axis, moment)), axis, ..Aim::default() })
}

/// Gives each prop a socket where `bone` now is, unless it has one of that name.
fn anchor_to_props(bone: &str, set: &mut ChainSet, moment: &Moment) -> Goal {
    for prop in set.sets.iter_mut().filter(|prop| prop.sockets.iter().all(|socket| socket.name != bone)) {
        prop.sockets.push(Socket {
            name: bone.to_owned(),
            place: moment.place(moment.axes(Some(bone)), None, Some(&prop.bone)),
        });
    }
    Goal::Anchor { socket: bone.to_owned(), rotation_weight: 1.0 }
}

/// Where `axis` of `bone` now points, carried by the pelvis so that it travels with the character.
fn point_ahead(bone: &str, axis: Vec3, moment: &Moment) -> Place {
    let character = &moment.bake.take.character;
    let (skeleton, mut world) = (moment.skeleton(), moment.axes(Some(bone)));
    let bone = skeleton.find(bone);
    world.position += bone.map_or(axis, |bone| moment.pose[bone].transform_vector3(axis)).normalize_or_zero()
        * 0.6
        * character.scale();
    let carrier =
        character.rig().pelvis.filter(|&pelvis| bone.is_some_and(|bone| !skeleton.is_under(pelvis, bone)));
    moment.place(world, carrier.map(|pelvis| skeleton.joints[pelvis].name.clone()), None)
}

fn error_label(ui: &mut Ui, index: usize, chain: &Chain, moment: &Moment) {
    let Some(report) = moment.bake.chain_report(index, moment.frame).filter(|_| chain.enabled) else {
        return;
    };
    let (text, is_far) = match &chain.goal {
        Goal::Look(Aim { target: None, .. }) => {
            ("Seen here and in recordings, not exported".to_owned(), false)
        }
        Goal::Look(_) => {
            (format!("Error {:.1}°, turned {:.0}°", report.error, report.turned), report.error > 1.0)
        }
        _ => {
            let [error, moved] =
                [report.error, report.moved].map(|metres| words::centimetres(100.0 * metres));
            (format!("Error {error}, moved {moved} and {:.0}°", report.turned), report.error > 0.005)
        }
    };
    ui.label(if is_far { RichText::new(text).color(theme::WARNING) } else { RichText::new(text).weak() });
}

fn goal_rows(ui: &mut Ui, goal: &mut Goal, bone: &str, sockets: &[(String, String)], moment: &Moment) {
    match goal {
        Goal::Reach { target, rotation_weight } => {
            place_rows(ui, "Target", target, None, moment);
            share_slider(ui, "Rotation", rotation_weight);
            if *rotation_weight > 0.0 {
                rotation_row(ui, &mut target.rotation);
            }
        }
        Goal::Anchor { socket, rotation_weight } => {
            row(ui, "Socket", |ui| menu(ui, "Own socket", socket, sockets));
            share_slider(ui, "Rotation", rotation_weight);
        }
        Goal::Look(aim) => {
            let mut follows = aim.target.is_none();
            if ui.checkbox(&mut follows, "Follow the camera").changed() {
                aim.target = (!follows).then(|| point_ahead(bone, aim.axis, moment));
            }
            if let Some(target) = &mut aim.target {
                place_rows(ui, "Target", target, None, moment);
            }
            vector_row(ui, "Axis", &mut aim.axis, 0.01, "");
            row(ui, "Limit", |ui| {
                drop(ui.add(Slider::new(&mut aim.limit, 0.0..=180.0).suffix("°")).accessible_name("Limit"))
            });
        }
    }
}

fn limb_rows(ui: &mut Ui, chain: &mut Chain, moment: &Moment) {
    let (skeleton, mut has_pole) = (moment.skeleton(), chain.pole.is_some());
    if ui.checkbox(&mut has_pole, "Pole").on_hover_text("A point for the elbow or knee to point at").changed()
    {
        chain.pole = chain.limb(skeleton).ok().filter(|_| has_pole).map(|joints| {
            let [root, middle, end] = joints.map(|joint| Vec3::from(moment.pose[joint].translation));
            let outward = (middle - root).reject_from(end - root).normalize_or(moment.facing);
            let world =
                Placement { position: middle + outward * middle.distance(root), ..Placement::default() };
            moment.place(
                world,
                skeleton.joints[joints[0]].parent.map(|joint| skeleton.joints[joint].name.clone()),
                None,
            )
        });
    }
    if let Some(pole) = &mut chain.pole {
        ui.push_id("pole", |ui| place_rows(ui, "Pole", pole, None, moment));
    }
    ui.collapsing("Skip roll bones", |ui| {
        row(ui, "Middle", |ui| joint_menu(ui, "Middle joint", "Its parent", skeleton, &mut chain.middle));
        row(ui, "Top", |ui| joint_menu(ui, "Top joint", "The middle's parent", skeleton, &mut chain.root));
    });
}
