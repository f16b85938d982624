//! Each part's contacts as bars that can be selected and edited, over a strip that shows its lock.

use egui::{CursorIcon, Rangef, Rect, Response, Sense, Stroke, StrokeKind, Ui};

use super::bars::{draw_contacts, draw_locks};
use super::gutter::gutter_text;
use super::range::dragged_frames;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::lane::{ContactRow, Lane};
use crate::viewer::ui::state::{BarDrag, Gesture, Grip};
use crate::viewer::ui::{Shown, State, theme, widgets};

/// Of one lane, in points, where there is room and where there is little.
pub(super) const HEIGHT: Rangef = Rangef { min: 14.0, max: 19.0 };
const STRIP_HEIGHT: f32 = 3.0;
/// How near, in points, the pointer must be to take hold of a bar's end.
const REACH_POINTS: f32 = 5.0;

/// `frames`, taken by `grip` from one frame to another, and kept inside `room`.
pub(super) fn regripped(
    (start, end): Frames,
    grip: Grip,
    (from, to): Frames,
    (first, last): Frames,
) -> Frames {
    let moved = |frame: usize| (frame + to).saturating_sub(from);
    match grip {
        Grip::Start => (moved(start).clamp(first, end), end),
        Grip::End => (start, moved(end).clamp(start, last)),
        Grip::Whole => {
            let moved = moved(start).clamp(first, last - (end - start));
            (moved, moved + end - start)
        }
    }
}

/// The lanes that are on show.
pub(super) fn visible<'a>(state: &State, shown: &'a Shown) -> Vec<&'a Lane> {
    shown.lanes.iter().filter(|lane| lane.is_used || state.layout.all_lanes).collect()
}

/// Shares `area` among the lanes.
pub(super) fn show(ui: &mut Ui, area: Rect, state: &mut State, shown: &Shown) {
    let lanes = visible(state, shown);
    let height = area.height() / lanes.len() as f32;
    let rows: Vec<(&Lane, Rect)> = std::iter::zip(lanes, 0_u16..)
        .map(|(lane, index)| (lane, area.top() + height * f32::from(index)))
        .map(|(lane, top)| (lane, Rect::from_x_y_ranges(area.x_range(), top..=top + height)))
        .collect();
    let mut boxed = None;
    for &(lane, rect) in &rows {
        gutter_text(ui, rect, rect.center().y - 1.0, 0.0, &lane.title, lane.color);
        let response =
            widgets::region(ui, rect, &format!("{} contacts", lane.title), Sense::click_and_drag());
        if response.drag_started() && ui.input(|input| input.modifiers.shift) {
            state.timeline.boxing = Some(state.selection.clone());
        }
        if state.timeline.boxing.is_none() {
            drag(&response, lane, state, shown);
        } else if response.dragged() {
            let corners = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
            boxed = corners.map(|(from, to)| Rect::from_two_pos(from, to));
        }
        point(&response, lane, state, shown);
        let painter = ui.painter_at(rect);
        let strip = Rangef::new(rect.bottom() - STRIP_HEIGHT - 1.0, rect.bottom() - 1.0);
        draw_contacts(&painter, rect.with_min_y(rect.top() + 1.0).with_max_y(strip.min - 1.0), lane, state);
        draw_locks(&painter, Rect::from_x_y_ranges(rect.x_range(), strip), lane, &state.timeline.axis, shown);
    }
    match boxed {
        Some(boxed) => select_box(ui, boxed, &rows, state),
        None => state.timeline.boxing = None,
    }
}

/// Adds the bars that `boxed` touches to those that were selected before it was begun.
fn select_box(ui: &Ui, boxed: Rect, rows: &[(&Lane, Rect)], state: &mut State) {
    let [first, last] = [boxed.left(), boxed.right()].map(|x| state.timeline.axis.whole_frame_at(x));
    let lanes = rows.iter().filter(|(_, rect)| rect.y_range().intersects(boxed.y_range()));
    let inside = lanes
        .flat_map(|(lane, _)| &lane.contacts)
        .filter(|row| row.contact.start <= last && first <= row.contact.end);
    state.selection = state.timeline.boxing.clone().unwrap_or_default();
    state.selection.extend(inside.map(ContactRow::place));
    let (fill, edge) = (theme::PLAYHEAD.gamma_multiply(0.25), Stroke::new(1.0, theme::TEXT));
    ui.painter().rect(boxed, 0, fill, edge, StrokeKind::Inside);
}

/// The part of a bar over `span` that a drag from `x` would take.
pub(super) fn grip_at(span: Rangef, x: f32) -> Grip {
    let inside = span.shrink(REACH_POINTS.min(span.span() / 3.0));
    match x {
        _ if x < inside.min => Grip::Start,
        _ if x > inside.max => Grip::End,
        _ => Grip::Whole,
    }
}

/// The bar at `x`, and the part of it that a drag would take.
fn hit<'a>(lane: &'a Lane, axis: &TimeAxis, x: f32) -> Option<(&'a ContactRow, Grip)> {
    let span = |row: &ContactRow| axis.span(row.contact.start, row.contact.end);
    let next = lane.contacts.partition_point(|row| span(row).max < x);
    let gap = |row: &&ContactRow| (span(row).clamp(x) - x).abs();
    let near = lane.contacts.iter().skip(next.saturating_sub(1)).take(2);
    let row = near.filter(|row| gap(row) <= REACH_POINTS).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    Some((row, grip_at(span(row), x)))
}

/// Takes hold of the bar at `x`, with any that are selected along with it, or of a new one.
fn begin_drag(x: f32, lane: &Lane, state: &mut State, shown: &Shown) -> BarDrag {
    let (under, frame) = (hit(lane, &state.timeline.axis, x), state.timeline.axis.whole_frame_at(x));
    let main = under.map_or(ContactRow::new(lane.id, (frame, frame)), |(row, _)| *row);
    let rows: Vec<ContactRow> = match under.is_some() && state.selection.has(&main) {
        true => state.selection.rows(shown).copied().collect(),
        false => vec![main],
    };
    let grip = under.map(|(_, grip)| grip);
    let name = match (grip, rows.len()) {
        (None, _) => "Add a contact",
        (Some(Grip::Whole), 1) => "Move a contact",
        (Some(Grip::Whole), _) => "Move contacts",
        (_, 1) => "Trim a contact",
        _ => "Trim contacts",
    };
    BarDrag {
        gesture: Gesture::begin(name, state, shown),
        lane: lane.id,
        grip,
        main: rows.iter().position(|row| row.place() == main.place()).unwrap_or(0),
        held: rows.into_iter().map(|row| (row, shown.room_around(row.lane, row.frames()))).collect(),
        now: Vec::new(),
    }
}

fn drag(response: &Response, lane: &Lane, state: &mut State, shown: &Shown) {
    let Some((from, to)) = dragged_frames(response, &state.timeline.axis) else {
        // The dragged bars stay up until the solve that includes them arrives.
        state.timeline.drag.take_if(|drag| drag.lane == lane.id && state.is_up_to_date);
        return;
    };
    if response.drag_started() {
        let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or_default();
        state.timeline.drag = Some(begin_drag(origin.x, lane, state, shown));
    }
    let Some(mut drag) = state.timeline.drag.take() else { return };
    let change = |&(row, room): &(ContactRow, Frames)| match drag.grip {
        Some(grip) => (Some(row), row.over(regripped(row.frames(), grip, (from, to), room))),
        None => (None, row.over((from.min(to).clamp(room.0, room.1), from.max(to).clamp(room.0, room.1)))),
    };
    let changes: Vec<_> = drag.held.iter().map(change).collect();
    drag.gesture.replace(state, shown, &changes);
    drag.now = changes.into_iter().map(|(_, new)| new).collect();
    let main = drag.now[drag.main];
    state.selection.extend([main.place()]);
    if !state.clock.is_playing() {
        let at_start = drag.grip.map_or(to < from, |grip| grip != Grip::End);
        state.clock.seek(if at_start { main.contact.start } else { main.contact.end });
    }
    state.timeline.drag = Some(drag);
}

/// Hovering, clicking and the context menu.
fn point(response: &Response, lane: &Lane, state: &mut State, shown: &Shown) {
    let axis = state.timeline.axis;
    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        let (under, frame) = (hit(lane, &axis, pointer.x), axis.whole_frame_at(pointer.x));
        let adds = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
        let is_selected = under.is_some_and(|(row, _)| state.selection.has(row));
        if response.clicked() && adds {
            under.into_iter().for_each(|(row, _)| state.selection.toggle(row));
        } else if response.clicked() || (response.secondary_clicked() && !is_selected) {
            state.selection = under.map(|(row, _)| row.place()).into_iter().collect();
            if !state.clock.is_playing() {
                state.clock.seek(frame);
            }
        }
        if let Some((row, grip)) = under {
            let icon = if grip == Grip::Whole { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
            response.ctx.set_cursor_icon(icon);
            if response.double_clicked() && !adds {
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
