//! Dragging targets, poles and the held prop's sockets in the picture, while the Chains tab is open.

use egui::{Color32, CursorIcon, Painter, PointerButton, Pos2, Response, Stroke};
use glam::Vec3;

use super::moment::{Moment, TAB, chain_set};
use crate::chain::{Aim, ChainSet, Goal, Place};
use crate::viewer::scene::Color;
use crate::viewer::ui::handles::Lens;
use crate::viewer::ui::{Shown, State};

/// In points.
const RADIUS: f32 = 9.0;

/// A handle that is held: its index, and where it was in the world and along its own axes.
#[derive(Clone, Copy)]
struct Grab {
    handle: usize,
    world: Vec3,
    position: Vec3,
}

/// Each place that has a handle, with its name and the bone that carries it if its own node is `None`.
fn places(set: &mut ChainSet, seconds: f64) -> Vec<(String, &mut Place, Option<&str>)> {
    let (live, mut places) = (set.live_at(seconds), Vec::new());
    for chain in set.chains.iter_mut().filter(|chain| chain.enabled) {
        if let Goal::Reach { target, .. } | Goal::Look(Aim { target: Some(target), .. }) = &mut chain.goal {
            places.push((format!("Target of {}", chain.bone), target, None));
        }
        places.extend(chain.pole.as_mut().map(|pole| (format!("Pole of {}", chain.bone), pole, None)));
    }
    if let Some(prop) = set.sets.get_mut(live) {
        let bone = Some(prop.bone.as_str());
        places.extend(
            prop.sockets
                .iter_mut()
                .map(|socket| (format!("Socket {}", socket.name), &mut socket.place, bone)),
        );
    }
    places
}

fn editable(pane: usize, state: &State, shown: &Shown) -> Option<ChainSet> {
    chain_set(state, shown).filter(|_| pane == 1 && state.tab == TAB).cloned()
}

/// Returns whether a handle has the pointer.
pub(in crate::viewer::ui) fn take_input(
    response: &Response,
    pane: usize,
    state: &mut State,
    shown: &Shown,
) -> bool {
    let Some(mut set) = editable(pane, state, shown).filter(|_| response.hovered() || response.dragged())
    else {
        return false;
    };
    let (lens, moment) = (Lens::new(pane, response.rect, state, shown), Moment::new(state, shown));
    let mut places = places(&mut set, moment.seconds);
    let under = |pointer: Pos2| {
        let grabs = places.iter().enumerate().filter_map(|(handle, (_, place, bone))| {
            let world = moment.resolve(place, *bone).position;
            Some((Grab { handle, world, position: place.position }, lens.project(world)?.distance(pointer)))
        });
        grabs
            .filter(|&(_, away)| away < RADIUS + 3.0)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(grab, _)| grab)
    };
    let (origin, is_plain) =
        response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers.is_none()));
    let Some(origin) = origin.filter(|_| response.dragged()) else {
        let Some(grab) = response.hover_pos().and_then(under) else { return false };
        response.clone().on_hover_cursor(CursorIcon::Grab).on_hover_text_at_pointer(&places[grab.handle].0);
        return false;
    };
    if response.drag_started() {
        let grab = under(origin).filter(|_| is_plain && response.dragged_by(PointerButton::Primary));
        response.ctx.data_mut(|data| data.insert_temp(response.id, grab));
    }
    let Some(grab) = response.ctx.data(|data| data.get_temp::<Option<Grab>>(response.id)).flatten() else {
        return false;
    };
    state.clock.pause();
    let on_plane = |pointer| lens.ray(pointer).hit_plane(grab.world, lens.camera.forward());
    let ends = (on_plane(origin), on_plane(response.interact_pointer_pos().unwrap_or(origin)));
    if let ((Some(from), Some(to)), Some((_, place, bone))) = (ends, places.get_mut(grab.handle)) {
        place.position =
            grab.position + moment.axes(place.node.as_deref().or(*bone)).rotation.inverse() * (to - from);
        state.clip_edits(shown).chains = set;
    }
    response.ctx.set_cursor_icon(CursorIcon::Grabbing);
    true
}

pub(in crate::viewer::ui) fn draw(painter: &Painter, pane: usize, state: &State, shown: &Shown) {
    let Some(mut set) = editable(pane, state, shown) else { return };
    let (lens, moment) = (Lens::new(pane, painter.clip_rect(), state, shown), Moment::new(state, shown));
    for (_, place, bone) in places(&mut set, moment.seconds) {
        if let Some(center) = lens.project(moment.resolve(place, bone).position) {
            painter.circle_stroke(center, RADIUS - 1.0, Stroke::new(4.0, Color32::WHITE));
            painter.circle_stroke(center, RADIUS, Stroke::new(2.0, Color::CHAIN));
        }
    }
}
