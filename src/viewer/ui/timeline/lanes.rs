//! Each heel's and toe's contacts as bars that can be edited, over a strip that shows its lock.

use egui::{CursorIcon, Rangef, Rect, Response, Sense, Ui};

use super::bars::{draw_contacts, draw_locks};
use super::gutter::gutter_text;
use super::range::{dragged_frames, mark_range};
use crate::contact::Contact;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::lane::{ContactRow, Lane};
use crate::viewer::ui::state::{BarDrag, Gesture, Grip};
use crate::viewer::ui::{Shown, State, widgets};

/// Of one lane, in points, where there is room.
pub(super) const HEIGHT: f32 = 19.0;
const STRIP_HEIGHT: f32 = 3.0;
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

/// Shares `area` among the lanes.
pub(super) fn show(ui: &mut Ui, area: Rect, state: &mut State, shown: &Shown) {
    let height = area.height() / shown.lanes.len() as f32;
    for (index, lane) in shown.lanes.iter().enumerate() {
        let top = area.top() + height * index as f32;
        let rect = Rect::from_x_y_ranges(area.x_range(), top..=top + height);
        gutter_text(ui, rect, rect.center().y - 1.0, 0.0, &lane.title, lane.color);
        let response =
            widgets::region(ui, rect, &format!("{} contacts", lane.title), Sense::click_and_drag());
        if !mark_range(&response, state) {
            drag(&response, lane, state, shown);
        }
        point(&response, lane, state, shown);
        let painter = ui.painter_at(rect);
        let strip = Rangef::new(rect.bottom() - STRIP_HEIGHT - 1.0, rect.bottom() - 1.0);
        draw_contacts(&painter, rect.with_min_y(top + 1.0).with_max_y(strip.min - 1.0), lane, state, shown);
        draw_locks(&painter, Rect::from_x_y_ranges(rect.x_range(), strip), lane, &state.timeline.axis, shown);
    }
}

/// The bar at `x`, and the part of it that a drag would take.
fn hit<'a>(lane: &'a Lane, axis: &TimeAxis, x: f32) -> Option<(&'a ContactRow, Grip)> {
    let span = |row: &ContactRow| axis.span(row.contact.start, row.contact.end);
    let next = lane.contacts.partition_point(|row| span(row).max < x);
    let gap = |row: &&ContactRow| (span(row).clamp(x) - x).abs();
    let near = lane.contacts.iter().skip(next.saturating_sub(1)).take(2);
    let row = near.filter(|row| gap(row) <= REACH).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let inside = span(row).shrink(REACH.min(span(row).span() / 3.0));
    let grip = match x {
        _ if x < inside.min => Grip::Start,
        _ if x > inside.max => Grip::End,
        _ => Grip::Whole,
    };
    Some((row, grip))
}

fn drag(response: &Response, lane: &Lane, state: &mut State, shown: &Shown) {
    let axis = state.timeline.axis;
    let Some(frames) = dragged_frames(response, &axis) else {
        // The dragged bar stays up until the solve that includes it arrives.
        state.timeline.drag.take_if(|drag| drag.gesture.lane == lane.id && state.is_up_to_date);
        return;
    };
    if response.drag_started() {
        let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or_default();
        let held = hit(lane, &axis, origin.x).map(|(row, grip)| (row.contact, grip));
        let room =
            shown.room_around(lane.id, held.map_or((frames.0, frames.0), |(old, _)| (old.start, old.end)));
        state.timeline.drag =
            Some(BarDrag { gesture: Gesture::begin(state, shown, lane.id), held, room, now: None });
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
fn point(response: &Response, lane: &Lane, state: &mut State, shown: &Shown) {
    let axis = state.timeline.axis;
    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        let (under, frame) = (hit(lane, &axis, pointer.x), axis.whole_frame_at(pointer.x));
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
        let lock = lane.lock_at(frame).map(|run| run.describe());
        let confidence =
            (!lane.confidence.is_empty()).then(|| lane.confidence.at(frame % lane.confidence.len()));
        let confidence = confidence
            .map(|share| format!("The detector is {:.0}% sure that it is down here", 100.0 * share));
        let lines: Vec<_> =
            under.map(|(row, _)| shown.describe(row)).into_iter().chain(confidence).chain(lock).collect();
        if !lines.is_empty() && !response.context_menu_opened() {
            response.clone().on_hover_text_at_pointer(lines.join("\n"));
        }
    }
    response.context_menu(|ui| crate::viewer::ui::menu::contact_items(ui, state, Some(shown)));
}
