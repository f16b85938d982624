//! The row that marks where the result looks wrong.

use egui::{CursorIcon, Rangef, Rect, Sense, Ui};

use super::gutter::gutter_text;
use crate::measure::Flaw;
use crate::viewer::ui::{Shown, State, flaws, theme, widgets};

pub(super) const HEIGHT: f32 = 18.0;
/// A mark is at least this wide, in points, so that one frame of a long clip can be seen and clicked.
const LEAST_WIDTH: f32 = 7.0;
/// Only the worst are marked, so that an hour's take draws as fast as a minute's.
const MOST: usize = 400;

pub(super) fn show(ui: &Ui, row: Rect, state: &mut State, shown: &Shown) {
    let (bake, axis) = (&shown.panes[1].bake, state.timeline.axis);
    let color = if bake.report.flaws.is_empty() { theme::FAINT } else { flaws::color(bake) };
    gutter_text(ui, row, row.center().y, 0.0, "Flaws", color);
    let (length, rate) = (bake.tracks.timeline().len, bake.clip.frame_time / shown.take().clip.frame_time);
    // One that crosses a loop's seam goes on from the left.
    let spans = |flaw: &Flaw| {
        let frames =
            [Some((flaw.start, flaw.end.min(length - 1))), flaw.end.checked_sub(length).map(|end| (0, end))];
        frames.into_iter().flatten().map(|(first, last)| {
            let span = axis.span((first as f64 * rate) as usize, (last as f64 * rate) as usize);
            span.expand(0.5 * (LEAST_WIDTH - span.span()).max(0.0))
        })
    };
    let marks = bake.report.flaws.iter().flat_map(|flaw| spans(flaw).map(move |span| (flaw, span)));
    let marks: Vec<(&Flaw, Rangef)> =
        marks.filter(|(_, span)| span.intersects(row.x_range())).take(MOST).collect();
    // The worst is painted last, on top.
    for (flaw, span) in marks.iter().rev() {
        super::changes::mark(ui, row, *span, color, &flaw.to_string(), false);
    }
    let response = widgets::region(ui, row, "Flaws on the timeline", Sense::click());
    let Some(pointer) = response.hover_pos() else { return };
    let under: Vec<_> =
        marks.iter().filter(|(_, span)| span.contains(pointer.x)).map(|&(flaw, _)| flaw).take(5).collect();
    if let Some(worst) = under.first() {
        let lines: Vec<_> = under.iter().map(|flaw| bake.describe_flaw(flaw)).collect();
        if response
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_text_at_pointer(lines.join("\n"))
            .clicked()
        {
            flaws::go_to(worst, state, shown);
        }
    }
}
