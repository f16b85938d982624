//! The row that shows a take's cycles or, for a cycle, where in its take it lies.

use egui::{Align2, CursorIcon, FontId, Rect, Sense, Shape, Stroke, Ui, pos2};

use super::changes::mark;
use super::gutter::gutter_text;
use crate::project::Recipe;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::shown::Shown;
use crate::viewer::ui::state::State;
use crate::viewer::ui::{cycles, theme, widgets, words};

/// An end can be taken hold of from this many points away.
const GRIP: f32 = 10.0;

pub(super) fn is_shown(state: &State, shown: &Shown) -> bool {
    state.tab == cycles::TAB || shown.source().seam_of(shown.solved.clip).is_some()
}

pub(super) fn show(ui: &Ui, row: Rect, state: &mut State, shown: &Shown) {
    let recipe = cycles::recipe(state, shown);
    gutter_text(
        ui,
        row,
        row.center().y,
        0.0,
        if recipe.cycle.is_some() { "In the take" } else { "Cycles" },
        theme::FAINT,
    );
    match recipe.cycle {
        Some(frames) => ends(ui, row, (recipe, frames), state, shown),
        None => found(ui, row, state, shown),
    }
}

fn found(ui: &Ui, row: Rect, state: &mut State, shown: &Shown) {
    let response = widgets::region(ui, row, "Cycles on the timeline", Sense::click());
    let found = state.cycles.found.clone().filter(|_| state.cycles.searched == cycles::wanted(state, shown));
    let mut pointed = None;
    for cycle in found.into_iter().flatten().flatten().rev() {
        let [first, last] =
            cycle.frames.map(|frame| (frame as f64 / shown.solved.made_for.cadence).round() as usize);
        let span = state.timeline.axis.span(first, last);
        let is_pointed = response.hover_pos().is_some_and(|pointer| span.expand(3.0).contains(pointer.x));
        mark(ui, row, span, theme::TEXT, cycle.gait.name(), is_pointed);
        pointed = is_pointed.then_some(cycle).or(pointed);
    }
    if let Some(cycle) = pointed {
        let response = response.on_hover_cursor(CursorIcon::PointingHand);
        if response.on_hover_text_at_pointer(words::sentence_case(&cycle.to_string())).clicked() {
            cycles::open_found(state, shown, &cycle);
        }
    }
}

/// The cycle among the frames around it, on an axis of the take's own, which stays put while an end is dragged.
fn ends(ui: &Ui, row: Rect, (recipe, frames): (Recipe, [usize; 2]), state: &mut State, shown: &Shown) {
    let response = widgets::region(ui, row, "Ends of the cycle", Sense::drag());
    let (end, [first, last]) =
        (cycles::last_frame_of_take(&recipe, shown), state.cycles.drag.map_or(frames, |drag| drag.1));
    let mut axis = TimeAxis::default();
    axis.lay_out(row.x_range(), end + 1);
    axis.zoom(0.0, f64::MAX);
    axis.focus(first.saturating_sub((last - first) / 2), last + (last - first) / 2);
    let near = |x: f32| (0..2).find(|&side| (axis.x(frames[side] as f64) - x).abs() < GRIP);
    if response.drag_started() {
        let origin = response.ctx.input(|input| input.pointer.press_origin());
        state.cycles.drag = origin.and_then(|origin| near(origin.x)).map(|side| (side, frames));
    }
    state.cycles.drag.take_if(|_| !response.dragged());
    if let Some(((side, _), pointer)) = state.cycles.drag.zip(response.interact_pointer_pos()) {
        let (mut moved, frame) = (frames, axis.whole_frame_at(pointer.x));
        moved[side] =
            [frame.min(frames[1].saturating_sub(cycles::SHORTEST)), frame.max(frames[0] + cycles::SHORTEST)]
                [side];
        cycles::set_recipe(state, shown, Recipe { cycle: Some(moved), ..recipe });
    }
    let painter = ui.painter_at(row);
    painter.rect_filled(row.shrink2([0.0, 1.0].into()), 3, theme::WELL);
    let span = egui::Rangef::new(axis.x(frames[0] as f64), axis.x(frames[1] as f64));
    mark(ui, row, span, theme::FAINT, &format!("frames {} to {}", frames[0], frames[1]), false);
    for x in [span.min, span.max] {
        painter.rect_filled(Rect::from_x_y_ranges(x - 2.5..=x + 2.5, row.y_range()), 2, egui::Color32::WHITE);
    }
    if state.cycles.drag.is_some() || response.hover_pos().is_some_and(|pointer| near(pointer.x).is_some()) {
        response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    }
}

/// Marks the frame on which the two ends of an open cycle were joined.
pub(super) fn draw_seam(ui: &Ui, area: Rect, state: &State, shown: &Shown) {
    let Some(seam) = shown.source().seam_of(shown.solved.clip) else { return };
    let (x, painter) =
        (state.timeline.axis.x(seam as f64 / shown.solved.made_for.cadence), ui.painter_at(area));
    painter.extend(Shape::dashed_line(
        &[pos2(x, area.top()), pos2(x, area.bottom())],
        Stroke::new(1.5, theme::WARNING),
        5.0,
        3.0,
    ));
    let (side, align) = if x > area.center().x { (-4.0, Align2::RIGHT_TOP) } else { (4.0, Align2::LEFT_TOP) };
    painter.text(pos2(x + side, area.top()), align, "seam", FontId::proportional(11.0), theme::WARNING);
}
