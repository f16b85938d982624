//! The sliding before and after, and the curves behind the contacts and the lock, with thresholds that can be dragged.

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rangef, Rect, RichText, Sense, Shape, Stroke, Ui,
    UiBuilder, pos2,
};

use super::gutter::{GUTTER, gutter_text};
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::envelope::Envelope;
use crate::viewer::ui::lane::Lane;
use crate::viewer::ui::layout::Layout;
use crate::viewer::ui::shown::ShownFoot;
use crate::viewer::ui::{Shown, State, theme, widgets, words};

/// A plot lower than this, in points, is left out.
const MIN_HEIGHT: f32 = 22.0;
const TABS_HEIGHT: f32 = 20.0;
/// What the lanes leave for the tabs and a plot, if they can.
pub(super) const LEAST_HEIGHT: f32 = TABS_HEIGHT + 44.0;
/// Points between a plot's edges and the ends of its axis.
const MARGIN: f32 = 5.0;
/// The curve of a clip before its fix.
const BEFORE: Color32 = Color32::from_gray(125);

type Draw = fn(&Ui, Rect, &mut State, &Shown);
type Switch = fn(&mut Layout) -> &mut bool;

const PLOTS: [(&str, Switch, Draw); 6] = [
    ("Sliding", |layout| &mut layout.slide_plot, slide),
    ("Contact curves", |layout| &mut layout.contact_plot, contact),
    ("Part speed", |layout| &mut layout.speed_plot, speed),
    ("Part height", |layout| &mut layout.height_plot, height),
    ("Lock gap", |layout| &mut layout.gap_plot, gap),
    ("Knee bend", |layout| &mut layout.knee_plot, knee),
];

/// A strip of the timeline whose axis holds all of its curves.
struct Plot {
    painter: Painter,
    area: Rect,
    axis: TimeAxis,
    values: Rangef,
    /// Whether heights go by the square root, which leaves small values readable beside large ones.
    is_rooted: bool,
}

/// The least of 1, 2, 5, 10, 20... that is no less than `value`, which is positive.
fn round_up(value: f32) -> f32 {
    let power = 10_f32.powf(value.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&it| it >= value).unwrap_or(10.0 * power)
}

impl Plot {
    fn new(ui: &Ui, area: Rect, state: &State, values: Rangef, is_rooted: bool) -> Self {
        ui.painter().hline(area.x_range(), area.top(), Stroke::new(1.0, theme::LINE));
        Self { painter: ui.painter_at(area), area, axis: state.timeline.axis, values, is_rooted }
    }

    /// With an axis that reaches `least_top`, and holds the whole of each of `curves`.
    fn around<'a>(
        (ui, area, state): (&Ui, Rect, &State),
        curves: impl Iterator<Item = &'a Envelope>,
        least_top: f32,
        is_rooted: bool,
    ) -> Self {
        let (low, high) = curves
            .map(|curve| curve.extremes(0, curve.len()))
            .fold((0.0_f32, least_top), |(low, high), it| (low.min(it.min), high.max(it.max)));
        let plot = Self::new(ui, area, state, Rangef::new(low, round_up(high.min(1e9))), is_rooted);
        plot.draw_axis(ui);
        plot
    }

    fn scaled(&self, value: f32) -> f32 {
        if self.is_rooted { value.abs().sqrt().copysign(value) } else { value }
    }

    fn y(&self, value: f32) -> f32 {
        let ends = self.scaled(self.values.min)..=self.scaled(self.values.max);
        egui::remap_clamp(self.scaled(value), ends, self.area.bottom() - MARGIN..=self.area.top() + MARGIN)
    }

    fn value_at(&self, y: f32) -> f32 {
        let ends = self.scaled(self.values.min)..=self.scaled(self.values.max);
        let scaled = egui::remap(y, self.area.bottom() - MARGIN..=self.area.top() + MARGIN, ends);
        if self.is_rooted { scaled * scaled.abs() } else { scaled }
    }

    /// Lines at round values, each with its number at the edge of the gutter.
    fn draw_axis(&self, ui: &Ui) {
        let lower = std::iter::successors(Some(self.values.max), |&value| Some(round_up(0.35 * value)));
        let mut last = f32::MIN;
        for value in lower.take(12).chain([0.0]) {
            let y = self.y(value);
            if value == 0.0 || (y - last >= 15.0 && self.y(0.0) - y >= 12.0) {
                self.painter.hline(self.area.x_range(), y, Stroke::new(1.0, theme::LINE.gamma_multiply(0.6)));
                let (place, text) = (pos2(self.area.left() - 3.0, y), (value * 1e4).round() / 1e4);
                ui.painter().text(
                    place,
                    Align2::RIGHT_CENTER,
                    text,
                    FontId::proportional(10.0),
                    theme::FAINT,
                );
                last = y;
            }
        }
    }

    fn curve(&self, values: &Envelope, width: f32, color: Color32) {
        self.painter.add(values.shape(&self.axis, Stroke::new(width, color), |value| self.y(value)));
    }

    /// A dashed line at the value of the parameter `key`, which dragging it changes.
    fn threshold(&self, ui: &Ui, key: &str, salt: &str, state: &mut State, shown: &Shown) {
        let Some((parameter, value)) = state.setting(shown, key) else { return };
        let y = self.y(value);
        let reach = Rangef::point(y).expand(4.0_f32.min(self.area.height() / 8.0));
        let name = format!("{salt}{} line", parameter.label);
        let response =
            widgets::region(ui, Rect::from_x_y_ranges(self.area.x_range(), reach), &name, Sense::drag());
        if response.dragged() && response.drag_delta().y != 0.0 {
            state.set(shown, &parameter, self.value_at(y + response.drag_delta().y));
        }
        let color = if response.hovered() || response.dragged() { Color32::WHITE } else { theme::FAINT };
        let ends = [pos2(self.area.left(), y), pos2(self.area.right(), y)];
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, color), 8.0, 8.0));
        let text = format!("{} {value:.2} {}", parameter.label, parameter.unit.symbol());
        response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical).on_hover_text_at_pointer(text);
    }

    /// Names the plot, and lists under that as many `notes` as there is room for.
    fn title(&self, ui: &Ui, title: &str, notes: impl IntoIterator<Item = (String, Color32)>) {
        let lines = [(title.to_owned(), theme::TEXT)].into_iter().chain(notes);
        for ((text, color), line) in lines.zip(0..(self.area.height() / 14.0) as u16) {
            gutter_text(ui, self.area, self.area.top() + 8.0 + 14.0 * f32::from(line), 0.0, &text, color);
        }
    }
}

pub(super) fn show(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    if shown.feet.is_empty() || area.height() < TABS_HEIGHT {
        return;
    }
    let area = area.with_min_y(area.top() + TABS_HEIGHT);
    let mut plots = PLOTS.to_vec();
    plots.retain(|(_, switch, _)| *switch(&mut state.layout));
    plots.truncate((area.height() / MIN_HEIGHT) as usize);
    let height = area.height() / plots.len() as f32;
    for ((.., draw), index) in plots.into_iter().zip(0_u8..) {
        let top = area.top() + height * f32::from(index);
        draw(ui, Rect::from_x_y_ranges(area.x_range(), top..=top + height), state, shown);
    }
}

/// The names of the plots, along the top of their `area`.
pub(super) fn tabs(ui: &mut Ui, area: Rect, layout: &mut Layout) {
    if area.height() < TABS_HEIGHT {
        return;
    }
    let bar = area.with_min_x(area.left() - GUTTER).with_max_y(area.top() + TABS_HEIGHT);
    ui.painter().rect_filled(bar.shrink2([0.0, 1.0].into()), 0, theme::PANEL);
    let across = egui::Layout::left_to_right(egui::Align::Center);
    let mut ui = ui.new_child(UiBuilder::new().id_salt("plots").max_rect(bar).layout(across));
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (15.0, 1.0);
    ui.spacing_mut().item_spacing.x = 2.0;
    for (name, switch, _) in PLOTS {
        let tab = ui.selectable_label(*switch(layout), RichText::new(name).small());
        if tab.on_hover_text("Shift+click shows it beside the others").clicked() {
            if !ui.input(|input| input.modifiers.shift) {
                PLOTS.iter().for_each(|(_, other, _)| *other(layout) = false);
            }
            *switch(layout) ^= true;
        }
    }
}

/// Each foot's curves before the fix in grey and after it in its own colour, with both values at the playhead.
fn compare(
    place: (&Ui, Rect, &State),
    shown: &Shown,
    title: &str,
    is_rooted: bool,
    curves: fn(&ShownFoot) -> [&Envelope; 2],
) {
    let (plot, frame) =
        (Plot::around(place, shown.feet.iter().flat_map(curves), 10.0, is_rooted), place.2.clock.frame());
    let reading = |foot: &ShownFoot| {
        let [before, after] = curves(foot).map(|curve| curve.at(frame));
        (format!("{before:.1} › {after:.1}"), foot.color)
    };
    plot.title(place.0, title, shown.feet.iter().map(reading).chain([("grey: before".to_owned(), BEFORE)]));
    shown.feet.iter().for_each(|foot| plot.curve(curves(foot)[0], 1.0, BEFORE));
    shown.feet.iter().for_each(|foot| plot.curve(curves(foot)[1], 1.5, foot.color));
}

fn slide(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    compare((ui, area, state), shown, "Slide, cm/s", true, |foot| foot.slide.each_ref());
}

fn knee(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    compare((ui, area, state), shown, "Bend, °", false, |foot| [&foot.knee_before, &foot.knee_after]);
}

/// One of the detector's curves for the selected contact's part, or the toe, against the threshold with `key`.
fn detected<'a>(
    (ui, area, state): (&Ui, Rect, &mut State),
    shown: &'a Shown,
    key: &str,
    curve: fn(&Lane) -> &Envelope,
) -> (Plot, Vec<&'a Lane>) {
    let (part, frame) = (state.part_in_focus(shown), state.clock.frame());
    let lanes: Vec<&Lane> = shown.lanes.iter().filter(|lane| lane.id.part == part).collect();
    let threshold = state.setting(shown, key);
    let least_top = threshold.map_or(1.0, |(parameter, _)| parameter.max);
    let plot = Plot::around((ui, area, state), lanes.iter().map(|lane| curve(lane)), least_top, true);
    let title =
        format!("{}, {}", words::sentence_case(part.name()), threshold.map_or("", |it| it.0.unit.symbol()));
    plot.title(ui, &title, lanes.iter().map(|lane| (format!("{:.3}", curve(lane).at(frame)), lane.color)));
    lanes.iter().for_each(|lane| plot.curve(curve(lane), 1.3, lane.color));
    plot.threshold(ui, key, "", state, shown);
    (plot, lanes)
}

fn speed(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    let (plot, lanes) = detected((ui, area, state), shown, "contact.speed", |lane| &lane.speed);
    // The limit in force, which rises above the threshold in a run.
    lanes.iter().for_each(|lane| plot.curve(&lane.speed_limit, 1.0, lane.color.gamma_multiply(0.25)));
}

fn height(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    detected((ui, area, state), shown, "contact.height", |lane| &lane.height);
}

fn contact(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    const RAW: Color32 = Color32::from_gray(105);
    let legend = [("raw", RAW), ("voted", theme::TEXT), ("smoothed", shown.feet[0].color)];
    let whole = Rangef::new(0.0, 1.0);
    Plot::new(ui, area, state, whole, false).title(
        ui,
        "Toe is down",
        legend.map(|(name, color)| (name.to_owned(), color)),
    );
    let height = area.height() / shown.feet.len() as f32;
    for (leg, foot) in shown.feet.iter().enumerate() {
        let top = area.top() + height * leg as f32;
        let plot =
            Plot::new(ui, Rect::from_x_y_ranges(area.x_range(), top..=top + height), state, whole, false);
        gutter_text(
            ui,
            plot.area,
            plot.area.center().y,
            GUTTER - 18.0,
            &words::initials(&foot.title),
            foot.color,
        );
        plot.curve(&foot.raw, 3.0, RAW.gamma_multiply(0.7));
        plot.curve(&foot.voted, 1.0, theme::TEXT);
        plot.curve(&foot.smoothed, 1.3, foot.color);
        plot.threshold(ui, "contact.threshold", &format!("{} ", foot.title), state, shown);
    }
}

fn gap(ui: &Ui, area: Rect, state: &mut State, shown: &Shown) {
    let limits = shown.lock_distance_keys().iter().filter_map(|key| state.setting(shown, key));
    let least_top = limits.map(|(parameter, _)| parameter.max).fold(0.1 * shown.scale(), f32::max);
    let plot = Plot::around((ui, area, state), shown.feet.iter().map(|foot| &foot.gap), least_top, true);
    let frame = state.clock.frame();
    plot.title(
        ui,
        "Gap, m",
        shown.feet.iter().map(|foot| (format!("{:.3}", foot.gap.at(frame)), foot.color)),
    );
    shown.feet.iter().for_each(|foot| plot.curve(&foot.gap, 1.3, foot.color));
    for &key in shown.lock_distance_keys() {
        plot.threshold(ui, key, "", state, shown);
    }
}
