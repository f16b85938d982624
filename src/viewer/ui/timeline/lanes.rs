//! Each foot's contacts as bars that can be edited, over a strip that shows its lock.

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rangef, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2,
};

use super::gutter::gutter_text;
use super::range::{dragged_frames, mark_range};
use crate::contact::Contact;
use crate::contact::report::Reason;
use crate::viewer::scene::Color;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::shown::{ContactRow, ShownFoot};
use crate::viewer::ui::state::{BarDrag, Gesture, Grip};
use crate::viewer::ui::{Shown, State, theme, widgets, words};

pub(super) const HEIGHT: f32 = 24.0;
const STRIP_HEIGHT: f32 = 4.0;
/// How near, in points, the pointer must be to take hold of a bar's end.
const REACH: f32 = 5.0;

impl BarDrag {
    fn contact(&self, (from, to): Frames) -> Contact {
        let (first, last) = self.room;
        let Some((old, grip)) = self.held else {
            let (start, end) = (from.min(to).clamp(first, last), from.max(to).clamp(first, last));
            return Contact { start, end, ..Contact::default() };
        };
        let moved = |frame: usize| (frame + to).saturating_sub(from);
        match grip {
            Grip::Start => Contact { start: moved(old.start).clamp(first, old.end), ..old },
            Grip::End => Contact { end: moved(old.end).clamp(old.start, last), ..old },
            Grip::Whole => {
                let start = moved(old.start).clamp(first, last - (old.end - old.start));
                Contact { start, end: start + old.end - old.start, ..old }
            }
        }
    }
}

pub(super) fn show(ui: &mut Ui, area: Rect, state: &mut State, shown: &Shown) {
    for (leg, foot) in shown.feet.iter().enumerate() {
        let top = area.top() + HEIGHT * leg as f32;
        let lane = Rect::from_x_y_ranges(area.x_range(), top..=top + HEIGHT);
        gutter_text(ui, lane, lane.center().y - 2.0, 0.0, &format!("{} foot", foot.title), foot.color);
        let response =
            widgets::region(ui, lane, &format!("{} contacts", foot.title), Sense::click_and_drag());
        if !mark_range(&response, state) {
            drag(&response, leg, state, shown);
        }
        point(&response, leg, state, shown);
        draw(&ui.painter_at(lane), lane, leg, state, shown);
    }
}

/// The bar at `x`, and the part of it that a drag would take.
fn hit<'a>(foot: &'a ShownFoot, axis: &TimeAxis, x: f32) -> Option<(&'a ContactRow, Grip)> {
    let span = |row: &ContactRow| axis.span(row.contact.start, row.contact.end);
    let next = foot.contacts.partition_point(|row| span(row).max < x);
    let gap = |row: &&ContactRow| (span(row).clamp(x) - x).abs();
    let near = foot.contacts.iter().skip(next.saturating_sub(1)).take(2);
    let row = near.filter(|row| gap(row) <= REACH).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let inside = span(row).shrink(REACH.min(span(row).span() / 3.0));
    let grip = match x {
        _ if x < inside.min => Grip::Start,
        _ if x > inside.max => Grip::End,
        _ => Grip::Whole,
    };
    Some((row, grip))
}

fn drag(response: &Response, leg: usize, state: &mut State, shown: &Shown) {
    let axis = state.timeline.axis;
    let Some(frames) = dragged_frames(response, &axis) else {
        // The dragged bar stays up until the solve that includes it arrives.
        state.timeline.drag.take_if(|drag| drag.gesture.leg == leg && state.is_up_to_date);
        return;
    };
    if response.drag_started() {
        let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or_default();
        let held = hit(&shown.feet[leg], &axis, origin.x).map(|(row, grip)| (row.contact, grip));
        let room = shown.room_around(leg, held.map_or((frames.0, frames.0), |(old, _)| (old.start, old.end)));
        state.timeline.drag =
            Some(BarDrag { gesture: Gesture::begin(state, shown, leg), held, room, now: None });
    }
    let Some(mut drag) = state.timeline.drag.take() else { return };
    let contact = drag.contact(frames);
    drag.gesture.replace(state, shown, drag.held.map(|(old, _)| old), contact);
    drag.now = Some(Contact { edited: true, ..contact });
    if !state.clock.is_playing() {
        let at_start = drag.held.map_or(frames.1 < frames.0, |(_, grip)| grip != Grip::End);
        state.clock.seek(if at_start { contact.start } else { contact.end });
    }
    state.timeline.drag = Some(drag);
}

/// Hovering, clicking and the context menu.
fn point(response: &Response, leg: usize, state: &mut State, shown: &Shown) {
    let (axis, foot) = (state.timeline.axis, &shown.feet[leg]);
    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        let (under, frame) = (hit(foot, &axis, pointer.x), axis.whole_frame_at(pointer.x));
        if response.clicked() || response.secondary_clicked() {
            state.selection = under.map(|(row, _)| row.place());
            if !state.clock.is_playing() {
                state.clock.seek(frame);
            }
        }
        if let Some((row, grip)) = under {
            let icon = if grip == Grip::Whole { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
            response.ctx.set_cursor_icon(icon);
            if response.double_clicked() {
                state.inspect(shown, row);
            }
        }
        let lock = foot.lock_at(frame).map(|run| run.describe());
        let lines: Vec<_> = under.map(|(row, _)| shown.describe(row)).into_iter().chain(lock).collect();
        if !lines.is_empty() && !response.context_menu_opened() {
            response.clone().on_hover_text_at_pointer(lines.join("\n"));
        }
    }
    response.context_menu(|ui| crate::viewer::ui::menu::contact_items(ui, state, Some(shown)));
}

/// Those of `items`, sorted by time, that are on screen, less any that would hide in a neighbour's pixel.
fn visible<'a, T>(
    items: &'a [T],
    axis: &'a TimeAxis,
    lane: Rect,
    frames: impl Fn(&T) -> Frames + 'a,
) -> impl Iterator<Item = (&'a T, Rangef)> {
    let span = move |item: &T| axis.span(frames(item).0, frames(item).1);
    let (mut rest, mut drawn_to) = (items, lane.left() - 1.0);
    std::iter::from_fn(move || {
        let (item, later) =
            rest[rest.partition_point(|item| span(item).max < drawn_to + 1.0)..].split_first()?;
        let Rangef { min, max } = span(item);
        (rest, drawn_to) = (later, max.max(min + 1.0));
        (min < lane.right())
            .then(|| (item, Rangef::new(min.max(lane.left() - 9.0), drawn_to.min(lane.right() + 9.0))))
    })
}

fn draw(painter: &Painter, lane: Rect, leg: usize, state: &State, shown: &Shown) {
    let (axis, foot) = (&state.timeline.axis, &shown.feet[leg]);
    let strip = Rangef::new(lane.bottom() - STRIP_HEIGHT - 2.0, lane.bottom() - 2.0);
    let bars = Rangef::new(lane.top() + 1.0, strip.min - 1.0);
    for (run, span) in visible(&foot.locks, axis, lane, |run| run.frames) {
        painter.rect_filled(Rect::from_x_y_ranges(span, strip), 0, Color::of_lock(run.state));
    }
    for (_, span) in visible(&foot.steps, axis, lane, |&frame| (frame, frame)) {
        painter.vline(span.min, strip.expand(1.0), Stroke::new(2.0, Color32::WHITE));
    }
    // A release that was not the contact's own end is worth a look.
    for (run, span) in visible(&foot.locks, axis, lane, |run| run.frames) {
        if run.reason.is_some_and(|reason| reason != Reason::ContactEnded) {
            painter.circle(
                pos2(span.min + 2.0, strip.center()),
                3.5,
                Color32::WHITE,
                Stroke::new(1.0, theme::WELL),
            );
        }
    }
    let dragged = state.timeline.drag.as_ref().filter(|drag| drag.gesture.leg == leg);
    for (row, span) in visible(&foot.contacts, axis, lane, |row| (row.contact.start, row.contact.end)) {
        if dragged.is_none_or(|drag| !(drag.room.0..=drag.room.1).contains(&row.contact.start)) {
            let is_selected = state.selected(shown).is_some_and(|selected| selected.place() == row.place());
            draw_bar(
                painter,
                Rect::from_x_y_ranges(span, bars),
                foot.color,
                row.contact,
                row.before,
                is_selected,
            );
        }
    }
    if let Some(contact) = dragged.and_then(|drag| drag.now) {
        let bar = Rect::from_x_y_ranges(axis.span(contact.start, contact.end), bars);
        draw_bar(painter, bar, foot.color, contact, None, true);
    }
}

/// A detected contact is solid, an edited one is paler and striped, and an intended slide is hollow.
fn draw_bar(
    painter: &Painter,
    bar: Rect,
    hue: Color32,
    contact: Contact,
    slip: Option<f32>,
    is_selected: bool,
) {
    let radius = if bar.width() > 8.0 { 3 } else { 0 };
    if contact.intended {
        painter.rect_stroke(bar, radius, Stroke::new(1.5, hue), StrokeKind::Inside);
    } else {
        painter.rect_filled(bar, radius, hue);
    }
    if contact.edited && !contact.intended {
        let stripes = painter.with_clip_rect(bar.intersect(painter.clip_rect()));
        let count = ((bar.width() + bar.height()) / 9.0) as usize;
        for x in (0..=count).map(|stripe| bar.left() + 9.0 * stripe as f32) {
            let ends = [pos2(x, bar.top()), pos2(x - bar.height(), bar.bottom())];
            stripes.line_segment(ends, Stroke::new(3.0, Color32::from_white_alpha(90)));
        }
    }
    if is_selected {
        painter.rect_stroke(bar, radius, Stroke::new(2.0, Color32::WHITE), StrokeKind::Inside);
    }
    let text = if contact.intended { Some("intended".to_owned()) } else { slip.map(words::centimetres) };
    if let Some(text) = text.filter(|_| bar.width() > 52.0) {
        let color = if contact.intended { hue } else { theme::WELL };
        if contact.edited && !contact.intended {
            painter.rect_filled(Rect::from_center_size(bar.center(), [46.0, 12.0].into()), 3, hue);
        }
        painter.text(bar.center(), Align2::CENTER_CENTER, text, FontId::proportional(11.0), color);
    }
}
