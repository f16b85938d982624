//! The transport, the ruler, the flaws, each part's contacts, and the plots that share their playhead.

mod bars;
mod changes;
mod cycles;
mod flaws;
mod gutter;
mod lanes;
mod moved;
mod plots;
mod range;
mod transport;

use egui::{Align2, Color32, FontId, Rangef, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use super::axis::TimeAxis;
use super::{Shown, State, theme, widgets};
use gutter::GUTTER;
use range::mark_range;

const RULER_HEIGHT: f32 = 18.0;

pub(super) fn show(ui: &mut Ui, state: &mut State, shown: &Shown) {
    // Taken first, since in a narrow window the row of buttons overflows and stretches the panel.
    let width = ui.available_width();
    transport::show(ui, state, shown);
    let (whole, _) = ui
        .allocate_exact_size(vec2(width, ui.available_height()).max(vec2(GUTTER + 1.0, 1.0)), Sense::hover());
    let area = whole.with_min_x(whole.left() + GUTTER);
    state.timeline.axis.lay_out(area.x_range(), state.clock.last_frame() + 1);
    navigate(ui, state, area);

    let has_cycles = cycles::is_shown(state, shown);
    let (cycles, area) = area.split_top_bottom_at_y(area.top() + changes::HEIGHT * f32::from(has_cycles));
    let (ruler, below) = area.split_top_bottom_at_y(area.top() + RULER_HEIGHT);
    let (flaws, below) = below.split_top_bottom_at_y(below.top() + flaws::HEIGHT);
    let (moved, below) = below.split_top_bottom_at_y(below.top() + moved::HEIGHT);
    let row = |area: Rect, is_shown: bool| {
        area.split_top_bottom_at_y(area.top() + changes::HEIGHT * f32::from(is_shown))
    };
    let (cleanup, below) = row(below, changes::has_cleanup(shown));
    let (knees, below) = row(below, !changes::nudges(state, shown).is_empty());
    let count = lanes::visible(state, shown).len() as f32;
    let lane_height = lanes::HEIGHT.clamp((below.height() - plots::LEAST_HEIGHT) / count.max(1.0));
    let lanes_bottom = below.top() + (lane_height * count).min(below.height()).max(0.0);
    let (lanes, plots) = below.split_top_bottom_at_y(lanes_bottom);
    scrub(&widgets::region(ui, area, "Ruler", Sense::click_and_drag()), state);
    ui.painter().rect_filled(ruler, 3, theme::WELL);
    draw_ruler(ui, ruler, area, &state.timeline.axis);
    plots::show(ui, plots, state, shown);
    lanes::show(ui, lanes, state, shown);
    if !shown.lanes.is_empty() {
        flaws::show(ui, flaws, state, shown);
        moved::show(ui, moved, state, shown);
    }
    if cleanup.is_positive() {
        changes::cleanup(ui, cleanup, state, shown);
    }
    if knees.is_positive() {
        changes::knees(ui, knees, state, shown);
    }
    if has_cycles {
        cycles::show(ui, cycles, state, shown);
        cycles::draw_seam(ui, area.with_min_y(ruler.bottom()), state, shown);
    }
    draw_ranges(ui, area, state, shown);
    draw_playhead(ui, area, state);
    if !shown.feet.is_empty() {
        plots::tabs(ui, plots, &mut state.layout);
    }
}

/// Zooms and pans, and turns the page when the playhead moves off it.
fn navigate(ui: &Ui, state: &mut State, area: Rect) {
    let timeline = &mut state.timeline;
    let playhead = state.clock.frame();
    if std::mem::replace(&mut timeline.last_playhead, playhead) != playhead {
        timeline.axis.reveal(playhead as f64);
    }
    let is_over = ui.rect_contains_pointer(area);
    ui.input(|input| {
        if let Some(pointer) = input.pointer.hover_pos().filter(|_| is_over) {
            let scroll = input.smooth_scroll_delta();
            timeline.axis.zoom(pointer.x, f64::from(input.zoom_delta() * (scroll.y / 200.0).exp()));
            timeline.axis.pan(scroll.x);
        }
        if input.pointer.middle_down() && input.pointer.press_origin().is_some_and(|at| area.contains(at)) {
            timeline.axis.pan(input.pointer.delta().x);
        }
    });
}

fn scrub(response: &Response, state: &mut State) {
    let is_held = response.is_pointer_button_down_on() && response.ctx.input(|it| it.pointer.primary_down());
    let pressed = is_held || response.clicked();
    let marking = mark_range(response, state) || response.ctx.input(|input| input.modifiers.shift);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| pressed && !marking) {
        state.timeline.resume_after_scrub |= state.clock.is_playing();
        state.clock.pause();
        state.clock.seek(state.timeline.axis.whole_frame_at(pointer.x));
    }
    if !response.is_pointer_button_down_on() && std::mem::take(&mut state.timeline.resume_after_scrub) {
        state.clock.play();
    }
}

fn draw_ruler(ui: &Ui, ruler: Rect, area: Rect, axis: &TimeAxis) {
    let painter = ui.painter_at(area);
    let (step, (first, last)) = (axis.tick_step(64.0), axis.visible());
    for frame in (first / step * step..=last).step_by(step) {
        let x = axis.x(frame as f64);
        painter.vline(x, area.y_range(), Stroke::new(1.0, theme::LINE.gamma_multiply(0.5)));
        let number = painter.layout_no_wrap(frame.to_string(), FontId::proportional(11.0), theme::FAINT);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 3.0, ruler.center().y), number.size());
        if ruler.contains_rect(place) {
            painter.galley(place.min, number, theme::FAINT);
        }
    }
}

/// Lights the looped range, and dims what the fix leaves out.
fn draw_ranges(ui: &Ui, area: Rect, state: &State, shown: &Shown) {
    let (painter, axis) = (ui.painter_at(area), &state.timeline.axis);
    if let Some((first, last)) = state.clock.range {
        let marked = Rect::from_x_y_ranges(axis.span(first, last), area.y_range());
        painter.rect_filled(marked, 0, theme::PLAYHEAD.gamma_multiply(0.14));
        painter.rect_filled(marked.with_max_y(area.top() + 4.0), 0, theme::PLAYHEAD);
    }
    if let Some((first, last)) = shown.fixed_frames() {
        let fixed = axis.span(first, last);
        for outside in [Rangef::new(area.left(), fixed.min), Rangef::new(fixed.max, area.right())] {
            let outside = Rect::from_x_y_ranges(outside, area.top() + RULER_HEIGHT..=area.bottom());
            if outside.is_positive() {
                painter.rect_filled(outside, 0, Color32::from_black_alpha(140));
            }
        }
    }
}

fn draw_playhead(ui: &Ui, area: Rect, state: &State) {
    let x = state.timeline.axis.x(state.clock.position());
    if !area.x_range().contains(x) {
        return;
    }
    let painter = ui.painter();
    painter.vline(x, area.y_range(), Stroke::new(2.0, theme::PLAYHEAD));
    let text = state.clock.frame().to_string();
    let number = painter.layout_no_wrap(text, FontId::proportional(11.0), Color32::WHITE);
    let size = vec2(number.size().x + 10.0, RULER_HEIGHT - 2.0);
    let tab = Rect::from_center_size(pos2(x, area.top() + RULER_HEIGHT / 2.0), size);
    painter.rect_filled(tab, 3, theme::PLAYHEAD);
    painter.galley(tab.center() - number.size() / 2.0, number, Color32::WHITE);
}
