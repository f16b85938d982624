//! The tuner's own window: a search or a sweep over the listed clips, and a plot to pick from.

use egui::{Button, Color32, ComboBox, Context, ProgressBar, Ui};
use egui_plot::{AxisHints, Legend, Line, Plot, PlotPoint, PlotResponse, Points, VLine};

use super::state::{Scope, TuneOutcome, TuneRequest};
use super::{Shown, State, theme};
use crate::lab::tune::{Trial, Tuned, searched_keys};
use crate::project::Tuning;
use crate::settings::{Method, Parameter, Settings};

const PLOT_HEIGHT: f32 = 220.0;
/// How near a click must be to a point, in points of the screen.
const REACH_POINTS: f32 = 12.0;

pub(super) fn show(ctx: &Context, state: &mut State, shown: Option<&Shown>) {
    let Some(shown) = shown.filter(|_| state.tune.is_open) else { return };
    let mut is_open = true;
    let window = egui::Window::new("Tune").open(&mut is_open).default_width(400.0).default_pos([8.0, 62.0]);
    window.resizable([true, false]).show(ctx, |ui| {
        controls(ui, state, shown);
        let outcome = state.tune.outcome.take();
        match &outcome {
            Some(TuneOutcome::Search { method, tuned, held_out_note }) => trade_offs(ui, state, shown, *method, tuned, held_out_note),
            Some(TuneOutcome::Sweep { method, parameter, trials }) => curve(ui, state, shown, *method, parameter, trials),
            None => _ = ui.weak("Each clip is tried as it is, and with its root slow, fast and wandering. Its contacts stay fixed."),
        }
        state.tune.outcome = outcome;
    });
    state.tune.is_open = is_open;
}

fn controls(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let in_view =
        Some(state.project.view.panes[1].method).filter(|&method| !searched_keys(method).is_empty());
    let panel = &mut state.tune;
    let method = panel.method.get_or_insert(in_view.unwrap_or(Method::Runtime));
    ui.horizontal(|ui| {
        for choice in [Method::Runtime, Method::ArticleRuntime] {
            ui.radio_value(method, choice, choice.label());
        }
        ui.checkbox(&mut panel.only_open_clip, "Only the open clip");
    });
    let (method, all_clips) = (*method, !panel.only_open_clip);
    if let Some(share) = panel.progress {
        ui.horizontal(|ui| {
            if ui.button("Cancel tuning").clicked() {
                panel.progress = None;
            }
            ui.add(ProgressBar::new(share).show_percentage());
        });
        return;
    }
    let is_own =
        |parameter: &Parameter| method.uses(parameter.group()) && !Method::None.uses(parameter.group());
    let sliders: Vec<Parameter> = Settings::default().parameters().into_iter().filter(is_own).collect();
    panel.swept = panel.swept.min(sliders.len() - 1);
    ui.horizontal(|ui| {
        if ui
            .button("Search")
            .on_hover_text("Try many settings, and plot their sliding against their damage")
            .clicked()
        {
            panel.request = Some(TuneRequest { method, swept: None, all_clips });
        }
        ui.separator();
        if ui
            .add_enabled(!shown.feet.is_empty(), Button::new("Sweep"))
            .on_hover_text("Take one slider across its range")
            .clicked()
        {
            panel.request = Some(TuneRequest { method, swept: Some(sliders[panel.swept]), all_clips });
        }
        let list = ComboBox::from_id_salt("swept")
            .show_index(ui, &mut panel.swept, sliders.len(), |index| sliders[index].label);
        list.accessible_name("Slider to sweep");
    });
}

fn plot(name: impl egui::AsIdSalt) -> Plot<'static> {
    Plot::new(name)
        .height(PLOT_HEIGHT)
        .legend(Legend::default().background_alpha(0.4))
        .custom_x_axes(vec![AxisHints::new_x().label_spacing(24.0..=30.0)])
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0)])
        .include_y(0.0)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
}

/// Gives the clips that were tuned on the trial's values of `keys`, and shows the result.
fn apply(state: &mut State, shown: &Shown, method: Method, trial: &Trial, keys: &[&str]) {
    let settings = trial.settings.rescaled(shown.character().leg_length);
    for parameter in shown.parameters.iter().filter(|parameter| keys.contains(&parameter.key)) {
        let scope = if state.tune.only_open_clip { Scope::ThisClip } else { Scope::AllClips };
        let value = settings.get(parameter.key).unwrap_or(parameter.default);
        scope.set(&mut state.project.work, shown, parameter, value);
    }
    state.step_name = Some("Apply tuned settings".to_owned());
    state.project.view.panes[1] = method.into();
}

fn is_in_use(tuning: &Tuning, trial: &Trial, keys: &[&str]) -> bool {
    let now = tuning.settings(trial.settings.leg_length);
    keys.iter().all(|key| {
        now.get(key)
            .zip(trial.settings.get(key))
            .is_some_and(|(now, tried)| (now - tried).abs() <= 1e-4 * tried.abs())
    })
}

/// The trial whose point was clicked, within `reach` on the screen.
fn clicked<'a>(
    plot: &PlotResponse<()>,
    trials: &'a [Trial],
    reach: f32,
    distance: impl Fn(&Trial, egui::Pos2) -> f32,
) -> Option<&'a Trial> {
    let pointer = plot.response.interact_pointer_pos().filter(|_| plot.response.clicked())?;
    let nearest = trials.iter().min_by(|a, b| distance(a, pointer).total_cmp(&distance(b, pointer)));
    nearest.filter(|trial| distance(trial, pointer) <= reach)
}

fn trade_offs(
    ui: &mut Ui,
    state: &mut State,
    shown: &Shown,
    method: Method,
    tuned: &Tuned,
    held_out_note: &str,
) {
    let (keys, trials) = (searched_keys(method), &tuned.trials);
    let place = |trial: &Trial| [f64::from(trial.score.damage), f64::from(trial.score.sole_slide)];
    let dots = |name: &str, places: Vec<[f64; 2]>, color: Color32, radius: f32| {
        Points::new(name, places).color(color).radius(radius)
    };
    let front: Vec<_> = tuned.front.iter().map(|&trial| place(&trials[trial])).collect();
    let tuning = state.tuning(shown);
    let in_use = trials.iter().filter(|trial| is_in_use(&tuning, trial, keys)).map(place).collect();
    // Wild trials would squeeze the ones worth choosing into a corner.
    let [damage, slide] =
        glam::DVec2::from(place(&trials[0])).max(place(&trials[tuned.best]).into()).to_array();
    let (width, height) = (2.5 * damage + 0.1, 1.5 * (slide + damage) + 0.1);
    let plot = plot(("trade-offs", width.to_bits()))
        .default_x_bounds(0.0, width)
        .default_y_bounds(-0.04 * height, height)
        .x_axis_label("Damage to the pose, cm")
        .y_axis_label("Sole slide, cm/s")
        .show(ui, |plot| {
            plot.points(dots(
                "Trials",
                trials.iter().map(place).collect(),
                theme::FAINT.gamma_multiply(0.5),
                1.5,
            ));
            plot.line(Line::new("Best trade-offs", front.clone()).color(theme::GOOD));
            plot.points(dots("Best trade-offs", front, theme::GOOD, 3.0));
            plot.points(dots("Start", vec![place(&trials[0])], theme::WARNING, 4.0));
            plot.points(dots("In use", in_use, Color32::WHITE, 7.0).filled(false));
        });
    let distance = |trial: &Trial, pointer| {
        plot.transform.position_from_point(&PlotPoint::from(place(trial))).distance(pointer)
    };
    let mut picked = clicked(&plot, trials, REACH_POINTS, distance);
    plot.response.accessible_name("Trade-offs");
    let [start, best] = tuned.held_out;
    ui.label(format!(
        "Held out, {held_out_note}: the best takes sole slide from {:.2} to {:.2} cm/s, and damage from {:.2} to {:.2} cm.",
        start.sole_slide, best.sole_slide, start.damage, best.damage
    ));
    ui.horizontal(|ui| {
        for (label, trial) in [("Apply the best", tuned.best), ("Back to the start", 0)] {
            picked = ui.button(label).clicked().then_some(&trials[trial]).or(picked);
        }
        ui.weak("or click any point");
    });
    ui.weak(if state.tune.only_open_clip { "That sets this clip alone." } else { "That sets all clips." });
    if let Some(trial) = picked {
        apply(state, shown, method, trial, keys);
    }
}

fn curve(
    ui: &mut Ui,
    state: &mut State,
    shown: &Shown,
    method: Method,
    parameter: &Parameter,
    trials: &[Trial],
) {
    let value = |trial: &Trial| {
        f64::from(
            trial.settings.get(parameter.key).unwrap_or_default() * parameter.unit.growth(shown.scale()),
        )
    };
    let line = |name: &str, figure: fn(&Trial) -> f32| {
        Line::new(
            name,
            trials.iter().map(|trial| [value(trial), f64::from(figure(trial))]).collect::<Vec<_>>(),
        )
        .width(2.0)
    };
    let label = format!("{}, {}", parameter.label, parameter.unit.symbol());
    let plot = plot(parameter.key).x_axis_label(label.trim_end_matches(", ").to_owned()).show(ui, |plot| {
        plot.line(line("Sole slide, cm/s", |trial| trial.score.sole_slide).color(theme::BAD));
        plot.line(line("Damage, cm", |trial| trial.score.damage).color(theme::WARNING));
        if let Some((_, now)) = state.setting(shown, parameter.key) {
            plot.vline(VLine::new("In use", now).color(Color32::WHITE));
        }
    });
    let distance = |trial: &Trial, pointer: egui::Pos2| {
        (plot.transform.position_from_point_x(value(trial)) - pointer.x).abs()
    };
    if let Some(trial) = clicked(&plot, trials, f32::INFINITY, distance) {
        apply(state, shown, method, trial, &[parameter.key]);
    }
    plot.response.accessible_name("Sweep curve");
    ui.weak("Click the plot to set the slider there.");
}
