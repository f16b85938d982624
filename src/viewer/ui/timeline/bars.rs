//! Draws one lane: the detector's confidence, the contacts, and the lock.

use egui::{Align2, Color32, FontId, Mesh, Painter, Rangef, Rect, Stroke, StrokeKind, pos2};

use crate::footing::Contact;
use crate::lock::Reason;
use crate::viewer::scene::Color;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::lane::{ContactRow, Lane};
use crate::viewer::ui::{Shown, State, theme};

/// The width, in points, of the columns that confidence is drawn in.
const COLUMN_WIDTH: f32 = 2.0;

/// Those of `items`, sorted by time, that are on screen, less any that would hide in a neighbour's pixel.
pub(super) fn visible<'a, T>(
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

pub(super) fn draw_locks(painter: &Painter, strip: Rect, lane: &Lane, axis: &TimeAxis, shown: &Shown) {
    for (run, span) in visible(&lane.locks, axis, strip, |run| run.frames) {
        painter.rect_filled(Rect::from_x_y_ranges(span, strip.y_range()), 0, Color::of_lock(run.state));
    }
    let steps = if lane.id.part.is_toe() { &shown.feet[lane.id.leg].steps[..] } else { &[] };
    for (_, span) in visible(steps, axis, strip, |&frame| (frame, frame)) {
        painter.vline(span.min, strip.y_range().expand(1.0), Stroke::new(2.0, Color32::WHITE));
    }
    // A release that was not the contact's own end is worth a look.
    for (run, span) in visible(&lane.locks, axis, strip, |run| run.frames) {
        if run.reason.is_some_and(|reason| reason != Reason::ContactEnded) {
            painter.circle(
                pos2(span.min + 2.0, strip.center().y - 1.0),
                3.0,
                Color32::WHITE,
                Stroke::new(1.0, theme::WELL),
            );
        }
    }
}

/// Fills `area` from `edge`, which is its top or its bottom, to a curve that rises with the lane's confidence.
fn draw_confidence(painter: &Painter, area: Rect, edge: f32, lane: &Lane, axis: &TimeAxis, color: Color32) {
    if lane.confidence.is_empty() {
        return;
    }
    let columns = (0..(area.width() / COLUMN_WIDTH).ceil() as usize).map(|column| {
        let x = area.left() + COLUMN_WIDTH * column as f32;
        let share = lane.confidence.at(axis.whole_frame_at(x + 0.5 * COLUMN_WIDTH) % lane.confidence.len());
        (x, (area.bottom() - share * area.height()).round())
    });
    let mut mesh = Mesh::default();
    for run in columns.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1) {
        let ((left, y), right) = (run[0], (run[run.len() - 1].0 + COLUMN_WIDTH).min(area.right()));
        mesh.add_colored_rect(Rect::from_two_pos(pos2(left, y), pos2(right, edge)), color);
    }
    painter.add(mesh);
}

pub(super) fn draw_contacts(painter: &Painter, area: Rect, lane: &Lane, state: &State) {
    let (axis, drag) = (&state.timeline.axis, state.timeline.drag.as_ref());
    draw_confidence(painter, area, area.bottom(), lane, axis, Color32::from_white_alpha(14));
    let is_dragged = |row: &ContactRow| {
        let held = drag.map_or(&[][..], |drag| &drag.held);
        let before =
            &held[..held.partition_point(|(it, room)| (it.lane, room.0) <= (lane.id, row.contact.start))];
        before.last().is_some_and(|(it, room)| it.lane == lane.id && row.contact.start <= room.1)
    };
    for (row, span) in visible(&lane.contacts, axis, area, ContactRow::frames).filter(|it| !is_dragged(it.0))
    {
        let bar = Rect::from_x_y_ranges(span, area.y_range());
        draw_bar(painter, bar, (lane, axis), row, state.selection.has(row));
    }
    let dragged = drag.map_or(&[][..], |drag| &drag.now).chunk_by(|a, b| a.lane == b.lane);
    for rows in dragged.filter(|rows| rows[0].lane == lane.id) {
        for (row, span) in visible(rows, axis, area, ContactRow::frames) {
            let row = ContactRow { contact: Contact { edited: true, ..row.contact }, after: None, ..*row };
            draw_bar(painter, Rect::from_x_y_ranges(span, area.y_range()), (lane, axis), &row, true);
        }
    }
}

/// Its colour says how far the result still slips. A detected contact is darker where the detector
/// doubts it, an edited one is striped, and an intended slide is hollow.
fn draw_bar(
    painter: &Painter,
    bar: Rect,
    (lane, axis): (&Lane, &TimeAxis),
    row: &ContactRow,
    is_selected: bool,
) {
    let (contact, radius) = (row.contact, if bar.width() > 8.0 { 3 } else { 0 });
    let fill =
        row.after.map(theme::slip_color).filter(|&color| color != theme::TEXT).unwrap_or(theme::STEADY);
    if contact.intended {
        painter.rect_stroke(bar, radius, Stroke::new(1.5, fill), StrokeKind::Inside);
    } else {
        painter.rect_filled(bar, radius, fill);
    }
    if !contact.edited && !contact.intended {
        draw_confidence(painter, bar, bar.top(), lane, axis, Color32::from_black_alpha(70));
    } else if !contact.intended {
        let stripes = painter.with_clip_rect(bar.intersect(painter.clip_rect()));
        let count = ((bar.width() + bar.height()) / 9.0) as usize;
        for x in (0..=count).map(|stripe| bar.left() + 9.0 * stripe as f32) {
            let ends = [pos2(x, bar.top()), pos2(x - bar.height(), bar.bottom())];
            stripes.line_segment(ends, Stroke::new(3.0, Color32::from_white_alpha(90)));
        }
        draw_weight(&stripes, bar, (lane, axis), row);
    }
    if is_selected {
        painter.rect_stroke(bar, radius, Stroke::new(2.0, Color32::WHITE), StrokeKind::Inside);
    }
    let text = match row.before.zip(row.after) {
        _ if bar.height() < 10.0 || bar.width() < 52.0 => return,
        _ if contact.intended => "intended".to_owned(),
        Some((before, after)) if bar.width() > 78.0 => format!("{before:.1} › {after:.1} cm"),
        Some((_, after)) => format!("{after:.1} cm"),
        None => return,
    };
    let color = if contact.intended { fill } else { theme::WELL };
    let text = painter.layout_no_wrap(text, FontId::proportional(11.0), color);
    let place = Align2::CENTER_CENTER.anchor_size(bar.center(), text.size());
    if contact.edited && !contact.intended {
        painter.rect_filled(place.intersect(bar.shrink(2.0)), 3, fill);
    }
    painter.galley(place.min, text, color);
}

/// Darkens the bar above the curve of its weight.
fn draw_weight(painter: &Painter, bar: Rect, (lane, axis): (&Lane, &TimeAxis), row: &ContactRow) {
    let (style, span) = (row.style, axis.span(row.contact.start, row.contact.end));
    let seconds = |points: f32| points * lane.frame_time / axis.pixels_per_frame() as f32;
    let mut mesh = Mesh::default();
    for column in (0..(bar.width() / COLUMN_WIDTH).ceil() as usize).take_while(|_| !style.is_plain()) {
        let x = bar.left() + COLUMN_WIDTH * column as f32;
        let weight = style.weight_at(seconds(x - span.min), seconds(span.max - x - COLUMN_WIDTH));
        let above =
            Rect::from_x_y_ranges(x..=x + COLUMN_WIDTH, bar.top()..=bar.bottom() - weight * bar.height());
        mesh.add_colored_rect(above, Color32::from_black_alpha(150));
    }
    painter.add(mesh);
}
