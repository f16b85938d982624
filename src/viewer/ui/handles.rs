//! What can be pointed at or dragged in the picture: toe targets and footprints.

use egui::{Color32, CursorIcon, Modifiers, Painter, PointerButton, Pos2, Rect, Response, Stroke, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clock::Clock;
use super::lane::{ContactRow, LaneId};
use super::shown::position_in;
use super::state::{Gesture, HandleDrag, Handles};
use super::widgets::to_glam;
use super::{Shown, State};
use crate::bake::Bake;
use crate::settings::Method;
use crate::viewer::scene::{Camera, Ray, Stage};

/// In points.
const RING_RADIUS: f32 = 9.0;
/// How far from its middle a footprint can be picked, in metres for the reference leg.
const FOOTPRINT_REACH_METRES: f32 = 0.11;
/// The furthest that a landing can be moved, likewise.
pub(super) const MAX_LANDING_METRES: f32 = 0.6;
/// And raised or lowered.
pub(super) const MAX_RAISE_METRES: f32 = 0.4;
/// And turned.
pub(super) const MAX_TURN_DEGREES: f32 = 90.0;
const DEGREES_PER_POINT: f32 = 0.5;

impl Handles {
    pub fn is_trying(&self) -> bool {
        self.tried.is_some()
    }

    pub fn tried_toe(&self, pane: usize) -> Option<(usize, Vec3)> {
        self.tried.filter(|_| pane == 1).map(|(leg, target, _)| (leg, target))
    }

    /// A tried pose is no edit: it lasts until the playhead moves.
    pub fn begin_frame(&mut self, clock: &Clock, shown: &Shown) {
        self.tried.take_if(|&mut (leg, _, at)| at != clock.unwrapped() || leg >= shown.feet.len());
        self.pointed = None;
    }
}

/// One pane's mapping between the screen and the world.
pub(super) struct Lens<'a> {
    stage: &'a Stage,
    at: f64,
    pub camera: Camera,
    rect: Rect,
}

impl<'a> Lens<'a> {
    pub fn new(pane: usize, rect: Rect, state: &State, shown: &'a Shown) -> Self {
        let (stage, at) =
            (&shown.panes[pane].stage, position_in(&shown.panes[pane], state.clock.unwrapped(), shown));
        Self {
            stage,
            at,
            camera: shown
                .camera_of(&shown.panes[pane], state.camera, state.still_at)
                .placed(stage.subject(at)),
            rect,
        }
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.camera.project(point, to_glam(self.rect.size())).map(|on| self.rect.min + vec2(on.x, on.y))
    }

    pub fn ray(&self, pointer: Pos2) -> Ray {
        self.camera.ray(to_glam(pointer - self.rect.min), to_glam(self.rect.size()))
    }

    /// Each toe's target, which can be dragged only in the result and while paused.
    fn toes(&self, pane: usize, state: &State) -> Vec<(usize, Vec3)> {
        let bake = self.stage.bake();
        let legs = (0..bake.locks.len()).filter(|_| pane == 1 && !state.clock.is_playing());
        let tried = |leg| state.handles.tried_toe(pane).filter(|tried| tried.0 == leg);
        legs.map(|leg| tried(leg).unwrap_or((leg, bake.lock_at(leg, self.at).targets.toe))).collect()
    }

    fn toe_at(&self, pointer: Pos2, pane: usize, state: &State) -> Option<(usize, Vec3)> {
        let away = |&(_, toe): &(usize, Vec3)| self.project(toe).map_or(f32::MAX, |at| at.distance(pointer));
        let nearest = self.toes(pane, state).into_iter().min_by(|a, b| away(a).total_cmp(&away(b)));
        nearest.filter(|toe| away(toe) < RING_RADIUS + 3.0)
    }

    fn footprint_at(&self, pointer: Pos2, state: &State, shown: &'a Shown) -> Option<(&'a ContactRow, Vec3)> {
        let ray = self.ray(pointer);
        let normal = if self.camera.is_edge_on() { self.camera.forward() } else { Vec3::Y };
        let away = |center: Vec3| ray.hit_plane(center, normal).map_or(f32::MAX, |hit| hit.distance(center));
        let footprints = self.stage.footprints(self.at).into_iter().filter(|_| state.overlays.footprints);
        let nearest = footprints.min_by(|a, b| away(a.center()).total_cmp(&away(b.center())))?;
        let is_hit = away(nearest.center()) < FOOTPRINT_REACH_METRES * shown.scale();
        let lane = LaneId { leg: nearest.contact.leg, part: nearest.contact.part };
        let row = shown.contact_at(lane, nearest.contact.start).filter(|_| is_hit)?;
        Some((row, nearest.center()))
    }
}

/// Returns whether a handle has the pointer, so that the camera must not move.
pub(super) fn take_input(response: &Response, pane: usize, state: &mut State, shown: &Shown) -> bool {
    if !response.hovered() && !response.dragged() {
        return false;
    }
    let lens = Lens::new(pane, response.rect, state, shown);
    let (origin, modifiers) = response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers));
    let Some(origin) = origin.filter(|_| response.dragged()) else {
        state.handles.drag = None;
        point(response, &lens, pane, state, shown);
        return false;
    };
    if response.drag_started() {
        state.handles.drag = grab(&lens, pane, (origin, modifiers), state, shown)
            .filter(|_| response.dragged_by(PointerButton::Primary));
    }
    let Some(drag) = state.handles.drag.take() else { return false };
    let pointer = response.interact_pointer_pos().unwrap_or(origin);
    let moved = |from, normal| {
        Some(lens.ray(pointer).hit_plane(from, normal)? - lens.ray(origin).hit_plane(from, normal)?)
    };
    match &drag {
        &HandleDrag::Toe { leg, from } => {
            let target = from + moved(from, lens.camera.forward()).unwrap_or_default();
            state.handles.tried = Some((leg, target, state.clock.unwrapped()));
        }
        HandleDrag::Footprint { gesture, row, landing, from, held } => {
            // A tried pose would hide the edit.
            state.handles.tried = None;
            let (mut new, by, most) = (*row, pointer - origin, MAX_RAISE_METRES * shown.scale());
            if held.shift {
                let raise = row.style.raise - by.y * lens.camera.visible_height() / response.rect.height();
                new.style.raise = raise.clamp(-most, most);
            } else if held.command {
                new.style.turn =
                    (row.style.turn - by.x * DEGREES_PER_POINT).clamp(-MAX_TURN_DEGREES, MAX_TURN_DEGREES);
            } else {
                // A level view never meets the floor, and moves the footprint across the picture.
                let moved =
                    moved(*from, if lens.camera.is_edge_on() { lens.camera.forward() } else { Vec3::Y });
                let moved = moved.unwrap_or_default().with_y(0.0);
                new.contact.landing =
                    Some((*landing + moved.xz()).clamp_length_max(MAX_LANDING_METRES * shown.scale()));
                state.handles.pointed = Some((pane, *from + moved));
            }
            gesture.replace(state, shown, &[(Some(*row), new)]);
        }
    }
    response.ctx.set_cursor_icon(CursorIcon::Grabbing);
    state.handles.drag = Some(drag);
    true
}

/// Whether footprints can be dragged in `pane`.
fn can_land(lens: &Lens, pane: usize, state: &State) -> bool {
    pane == 1 && !state.clock.is_playing() && lens.stage.bake().method != Method::None
}

/// What a press at `origin` takes hold of.
fn grab(
    lens: &Lens,
    pane: usize,
    (origin, modifiers): (Pos2, Modifiers),
    state: &mut State,
    shown: &Shown,
) -> Option<HandleDrag> {
    let toe = lens.toe_at(origin, pane, state).map(|(leg, from)| HandleDrag::Toe { leg, from });
    let footprint = lens.footprint_at(origin, state, shown).filter(|_| can_land(lens, pane, state));
    let footprint = footprint.and_then(|(row, from)| Some((shown.landing_of(row)?, from)));
    let footprint = footprint.map(|(row, from)| HandleDrag::Footprint {
        gesture: Gesture::begin(
            match (modifiers.command, modifiers.shift) {
                (false, _) => "Move a footprint",
                (true, false) => "Turn a footprint",
                (true, true) => "Raise a footprint",
            },
            state,
            shown,
        ),
        row: *row,
        held: modifiers,
        landing: present_landing(row, lens.stage.bake()),
        from,
    });
    toe.filter(|_| modifiers.is_none()).or(footprint.filter(|_| modifiers.is_none() || modifiers.command))
}

/// Where a drag starts from. The offline solver plants a foot where it likes until told otherwise.
pub(super) fn present_landing(
    &ContactRow { lane: LaneId { leg, .. }, contact, .. }: &ContactRow,
    bake: &Bake,
) -> Vec2 {
    let moved = bake.tracks.legs[leg][contact.start].toe - bake.take.tracks.legs[leg][contact.start].toe;
    contact.landing.unwrap_or(if bake.method == Method::Offline { moved.xz() } else { Vec2::ZERO })
}

fn point(response: &Response, lens: &Lens, pane: usize, state: &mut State, shown: &Shown) {
    let Some(pointer) = response.hover_pos() else { return };
    if lens.toe_at(pointer, pane, state).is_some() {
        let response = response.clone().on_hover_cursor(CursorIcon::Grab);
        response.on_hover_text_at_pointer("Drag to try the leg solver. Nothing is changed.");
    } else if let Some((row, center)) = lens.footprint_at(pointer, state, shown) {
        state.handles.pointed = Some((pane, center));
        let hint = if can_land(lens, pane, state) && shown.landing_of(row).is_some() {
            "\nDrag to move it, Ctrl+drag to turn it, Ctrl+Shift+drag to raise it"
        } else {
            ""
        };
        let response = response.clone().on_hover_text_at_pointer(format!("{}{hint}", shown.describe(row)));
        if response.clicked() && response.ctx.input(|input| input.modifiers.shift) {
            state.selection.toggle(row);
        } else if response.clicked() {
            state.select(row);
        }
    } else if response.clicked() {
        state.handles.tried = None;
    }
}

pub(super) fn draw(painter: &Painter, pane: usize, state: &State, shown: &Shown) {
    let lens = Lens::new(pane, painter.clip_rect(), state, shown);
    let shade = Color32::from_black_alpha(110);
    for (leg, toe) in lens.toes(pane, state) {
        if let Some(center) = lens.project(toe) {
            painter.circle_stroke(center, RING_RADIUS - 1.0, Stroke::new(4.0, shade));
            painter.circle_stroke(
                center,
                RING_RADIUS,
                Stroke::new(2.0, Color32::from(crate::viewer::scene::Color::of_leg(leg))),
            );
        }
    }
    if let Some(center) = state.handles.pointed.filter(|it| it.0 == pane).and_then(|it| lens.project(it.1)) {
        painter.circle(center, 4.0, Color32::WHITE, Stroke::new(1.5, shade));
    }
}
