//! The rows that mark what the clean-up bridged and added, and where knees are nudged.

use egui::{Align2, Color32, CursorIcon, FontId, Rangef, Rect, Response, Sense, Stroke, StrokeKind, Ui};

use super::bars::visible;
use super::gutter::gutter_text;
use super::lanes::regripped;
use super::range::dragged_frames;
use crate::bake::KneeNudge;
use crate::footing::AddedStep;
use crate::pipeline::words::frames;
use crate::repair::{Fault, RepairStage};
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::state::{Grip, Selection, StepDrag};
use crate::viewer::ui::{Command, Shown, State, menu, theme, widgets, words};

pub(super) const HEIGHT: f32 = 16.0;
/// A mark is at least this wide, in points, so that one frame of a long clip can be seen and clicked.
const LEAST_WIDTH: f32 = 6.0;

fn widened(span: Rangef) -> Rangef {
    span.expand(0.5 * (LEAST_WIDTH - span.span()).max(0.0))
}

pub(super) fn mark(ui: &Ui, row: Rect, span: Rangef, color: Color32, text: &str, is_selected: bool) {
    let (painter, rect) =
        (ui.painter_at(row), Rect::from_x_y_ranges(widened(span), row.y_range().shrink(2.0)));
    let edge = if is_selected { Stroke::new(2.0, Color32::WHITE) } else { Stroke::NONE };
    painter.rect(rect, 6, color, edge, StrokeKind::Inside);
    if rect.width() > 6.5 * text.len() as f32 + 4.0 {
        painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(10.0), theme::WELL);
    }
}

/// The spans that the result has had bridged, in order of time.
fn glitches(shown: &Shown) -> Vec<Frames> {
    let is_glitch = |fault: &&Fault| fault.repair.is_some_and(|repair| repair.stage == RepairStage::Glitches);
    let spans = shown.panes[1].bake.repairs().filter(is_glitch).flat_map(|fault| &fault.frames);
    let mut spans: Vec<Frames> = spans.map(|&[first, last]| (first, last)).collect();
    spans.sort_unstable();
    spans
}

pub(super) fn has_cleanup(shown: &Shown) -> bool {
    !shown.take().footing.added_steps.is_empty() || !glitches(shown).is_empty()
}

fn step_at(x: f32, axis: &TimeAxis, shown: &Shown) -> Option<AddedStep> {
    let mut steps = shown.take().footing.added_steps.iter().copied();
    steps.rfind(|step| widened(axis.span(step.start, step.end)).contains(x))
}

pub(super) fn cleanup(ui: &Ui, row: Rect, state: &mut State, shown: &Shown) {
    gutter_text(ui, row, row.center().y, 0.0, "Clean-up", theme::FAINT);
    let (axis, glitches) = (state.timeline.axis, glitches(shown));
    let response = widgets::region(ui, row, "Clean-up on the timeline", Sense::click_and_drag());
    drag_step(&response, state, shown);
    for (_, span) in visible(&glitches, &axis, row, |&frames| frames) {
        mark(ui, row, span, theme::TEXT, "bridged", false);
    }
    let (selected, dragged) = (state.selection.step(shown), state.timeline.step_drag.as_ref());
    for steps in shown.take().footing.added_steps.chunk_by(|a, b| a.leg == b.leg) {
        let foot = &shown.feet[steps[0].leg];
        let is_dragged = |step: &AddedStep| {
            dragged.is_some_and(|it| it.step.leg == step.leg && (it.room.0..=it.room.1).contains(&step.start))
        };
        for (step, span) in
            visible(steps, &axis, row, |step| (step.start, step.end)).filter(|it| !is_dragged(it.0))
        {
            mark(ui, row, span, foot.color, &words::initials(&foot.title), selected == Some(*step));
        }
    }
    if let Some(StepDrag { step, now, .. }) = dragged {
        let foot = &shown.feet[step.leg];
        mark(ui, row, axis.span(now.0, now.1), foot.color, &words::initials(&foot.title), true);
    }
    point(&response, &glitches, state, shown);
}

fn drag_step(response: &Response, state: &mut State, shown: &Shown) {
    let axis = state.timeline.axis;
    let Some(dragged) = dragged_frames(response, &axis) else {
        state.timeline.step_drag.take_if(|_| state.is_up_to_date);
        return;
    };
    if response.drag_started() {
        let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or_default();
        state.timeline.step_drag = step_at(origin.x, &axis, shown)
            .map(|step| StepDrag::begin("Move an added step", step, state, shown));
    }
    let Some(mut drag) = state.timeline.step_drag.take() else { return };
    drag.now = regripped((drag.step.start, drag.step.end.min(drag.room.1)), Grip::Whole, dragged, drag.room);
    drag.put(Some(drag.now), state, shown);
    state.timeline.step_drag = Some(drag);
}

fn point(response: &Response, glitches: &[Frames], state: &mut State, shown: &Shown) {
    let axis = state.timeline.axis;
    response.context_menu(|ui| menu::items(ui, state, Some(shown), &[Command::DeleteContact]));
    let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
    let step = step_at(pointer.x, &axis, shown);
    let glitch = glitches.iter().find(|it| widened(axis.span(it.0, it.1)).contains(pointer.x));
    let ((first, last), text) = match (step, glitch) {
        (Some(step), _) => (
            (step.start, step.end),
            format!(
                "An added step of the {} foot, {}\nDrag it, or click it and press Delete",
                shown.feet[step.leg].title.to_lowercase(),
                frames(step.start, step.end)
            ),
        ),
        (None, Some(&(first, last))) => {
            ((first, last), format!("A glitch that was bridged, {}", frames(first, last)))
        }
        (None, None) => return,
    };
    if response.clicked() || response.secondary_clicked() {
        state.selection =
            step.map_or_else(Selection::default, |step| Selection::of_step(step.leg, step.start));
        state.clock.pause();
        state.clock.seek(first.midpoint(last));
    }
    if !response.context_menu_opened() {
        let icon = if step.is_some() { CursorIcon::Grab } else { CursorIcon::PointingHand };
        response.clone().on_hover_cursor(icon).on_hover_text_at_pointer(text);
    }
}

pub(super) fn nudges<'a>(state: &'a State, shown: &Shown) -> &'a [KneeNudge] {
    state.project.work.clip(shown.file(), shown.clip_name()).map_or(&[], |clip| &clip.knees)
}

/// A click on a nudge marks its range again, which brings back its slider.
pub(super) fn knees(ui: &Ui, row: Rect, state: &mut State, shown: &Shown) {
    gutter_text(ui, row, row.center().y, 0.0, "Knee nudges", theme::FAINT);
    let response = widgets::region(ui, row, "Knee nudges on the timeline", Sense::click());
    let frame = |seconds: f64| ((seconds * state.clock.fps()).round() as usize).min(state.clock.last_frame());
    let mut pointed = None;
    for nudge in nudges(state, shown).iter().filter(|nudge| nudge.start <= nudge.end) {
        let Some(foot) = shown.feet.iter().find(|foot| foot.title.eq_ignore_ascii_case(&nudge.foot)) else {
            continue;
        };
        let range = (frame(nudge.start), frame(nudge.end));
        let span = state.timeline.axis.span(range.0, range.1);
        mark(ui, row, span, foot.color, &format!("{:+.0}°", nudge.degrees), state.clock.range == Some(range));
        pointed = pointed.or(response.hover_pos().filter(|at| widened(span).contains(at.x)).map(|_| range));
    }
    if pointed.is_some() && response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        (state.selection, state.clock.range) = (Selection::default(), pointed);
    }
}
