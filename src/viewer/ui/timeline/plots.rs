//! The curves behind the contacts and the lock, with thresholds that can be dragged.

use egui::{Color32, CursorIcon, Painter, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2};

use super::gutter::gutter_text;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::envelope::Envelope;
use crate::viewer::ui::lane::Lane;
use crate::viewer::ui::{Shown, State, theme, widgets, words};

/// A plot lower than this, in points, is left out.
const MIN_HEIGHT: f32 = 22.0;

/// A strip of the timeline whose values run from 0 at the bottom to `top`.
struct Plot {
    painter: Painter,
    area: Rect,
    axis: TimeAxis,
    top: f32,
}

impl Plot {
    fn new(ui: &Ui, area: Rect, state: &State, top: f32) -> Self {
        ui.painter().hline(area.x_range(), area.top(), Stroke::new(1.0, theme::LINE));
        Self { painter: ui.painter_at(area), area, axis: state.timeline.axis, top }
    }

    fn y(&self, value: f32) -> f32 {
        self.area.bottom() - 3.0 - (value / self.top).clamp(-0.5, 2.0) * (self.area.height() - 6.0)
    }

    fn curve(&self, values: &Envelope, width: f32, color: Color32) {
        self.painter.add(values.shape(&self.axis, Stroke::new(width, color), |value| self.y(value)));
    }

    /// A dashed line at the value of the parameter `key`, which dragging it changes.
    fn threshold(&self, ui: &Ui, key: &str, salt: &str, state: &mut State, shown: &Shown) {
        let Some((parameter, value)) = state.setting(shown, key) else { return };
        let y = self.y(value).max(self.area.top() + 2.0);
        let reach = Rangef::point(y).expand(4.0_f32.min(self.area.height() / 8.0));
        let name = format!("{salt}{} line", parameter.label);
        let response =
            widgets::region(ui, Rect::from_x_y_ranges(self.area.x_range(), reach), &name, Sense::drag());
        if response.dragged() && response.drag_delta().y != 0.0 {
            let change = -response.drag_delta().y / (self.area.height() - 6.0) * self.top;
            state.set(shown, &parameter, value + change);
        }
        let color = if response.hovered() || response.dragged() { Color32::WHITE } else { theme::FAINT };
        let ends = [pos2(self.area.left(), y), pos2(self.area.right(), y)];
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, color), 8.0, 8.0));
        let text = format!("{} {value:.2} {}", parameter.label, parameter.unit.symbol());
        response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical).on_hover_text_at_pointer(text);
    }

    /// Names the plot, and gives each foot's value at the playhead if there is room.
    fn title(&self, ui: &Ui, title: &str, readings: impl Iterator<Item = (f32, Color32)>, decimals: usize) {
        gutter_text(ui, self.area, self.area.top() + 9.0, 0.0, title, theme::TEXT);
        for (slot, (value, color)) in readings.take(2).enumerate().filter(|_| self.area.height() > 30.0) {
            let text = format!("{value:.decimals$}");
            gutter_text(ui, self.area, self.area.top() + 23.0, 40.0 * slot as f32, &text, color);
        }
    }
}

pub(super) fn show(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    type Draw = fn(&Ui, Rect, &mut State, &Shown);
    let layout = &state.layout;
    let plots: [(bool, f32, Draw); 5] = [
        (layout.speed_plot, 1.0, speed),
        (layout.height_plot, 1.0, height),
        (layout.contact_plot, 1.15, contact),
        (layout.gap_plot, 1.0, gap),
        (layout.knee_plot, 1.0, knee),
    ];
    let plots = plots.into_iter().filter(|(is_on, ..)| *is_on && !shown.feet.is_empty());
    let unit = area.height() / plots.clone().map(|(_, share, _)| share).sum::<f32>();
    let mut top = area.top();
    for (_, share, draw) in plots.filter(|_| unit >= MIN_HEIGHT) {
        draw(ui, Rect::from_x_y_ranges(area.x_range(), top..=top + share * unit), state, shown);
        top += share * unit;
    }
}

/// The name of the part whose speed and height are plotted, and its lanes.
fn in_focus<'a>(state: &State, shown: &'a Shown) -> (String, Vec<&'a Lane>) {
    let part = state.part_in_focus(shown);
    (words::sentence_case(part.name()), shown.lanes.iter().filter(|lane| lane.id.part == part).collect())
}

fn speed(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    let (plot, frame) = (Plot::new(ui, area, state, 1.6 * shown.scale()), state.clock.frame());
    let (part, lanes) = in_focus(state, shown);
    plot.title(
        ui,
        &format!("{part} speed, m/s"),
        lanes.iter().map(|lane| (lane.speed.at(frame), lane.color)),
        2,
    );
    for lane in lanes {
        // The limit in force, which rises above the threshold in a run.
        plot.curve(&lane.speed_limit, 1.0, lane.color.gamma_multiply(0.25));
        plot.curve(&lane.speed, 1.3, lane.color);
    }
    plot.threshold(ui, "contact.speed", "", state, shown);
}

fn height(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    let (plot, frame) = (Plot::new(ui, area, state, 0.22 * shown.scale()), state.clock.frame());
    let (part, lanes) = in_focus(state, shown);
    plot.title(
        ui,
        &format!("{part} height, m"),
        lanes.iter().map(|lane| (lane.height.at(frame), lane.color)),
        3,
    );
    lanes.iter().for_each(|lane| plot.curve(&lane.height, 1.3, lane.color));
    plot.threshold(ui, "contact.height", "", state, shown);
}

fn contact(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    const RAW: Color32 = Color32::from_gray(105);
    gutter_text(ui, area, area.top() + 9.0, 0.0, "Contact curves", theme::TEXT);
    if area.height() > 30.0 {
        let mut indent = 0.0;
        for (name, color) in [("raw", RAW), ("voted", theme::TEXT), ("smooth", shown.feet[0].color)] {
            indent += gutter_text(ui, area, area.top() + 23.0, indent, name, color).width() + 6.0;
        }
    }
    let height = area.height() / shown.feet.len() as f32;
    for (leg, foot) in shown.feet.iter().enumerate() {
        let top = area.top() + height * leg as f32;
        let plot = Plot::new(ui, Rect::from_x_y_ranges(area.x_range(), top..=top + height), state, 1.0);
        plot.curve(&foot.raw, 3.0, RAW.gamma_multiply(0.7));
        plot.curve(&foot.voted, 1.0, theme::TEXT);
        plot.curve(&foot.smoothed, 1.3, foot.color);
        plot.threshold(ui, "contact.threshold", &format!("{} ", foot.title), state, shown);
    }
}

fn gap(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    let (plot, frame) = (Plot::new(ui, area, state, 0.35 * shown.scale()), state.clock.frame());
    plot.title(ui, "Lock gap, m", shown.feet.iter().map(|foot| (foot.gap.at(frame), foot.color)), 3);
    shown.feet.iter().for_each(|foot| plot.curve(&foot.gap, 1.3, foot.color));
    for &key in shown.lock_distance_keys() {
        plot.threshold(ui, key, "", state, shown);
    }
}

fn knee(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    let (plot, frame) = (Plot::new(ui, area, state, 90.0), state.clock.frame());
    plot.title(ui, "Knee bend, °", shown.feet.iter().map(|foot| (foot.knee_after.at(frame), foot.color)), 1);
    for foot in &shown.feet {
        plot.curve(&foot.knee_before, 1.0, foot.color.gamma_multiply(0.4));
        plot.curve(&foot.knee_after, 1.3, foot.color);
    }
}
