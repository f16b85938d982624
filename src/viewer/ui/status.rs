//! The bar along the bottom, for messages and work under way.

use egui::{Align, Label, Layout, ProgressBar, RichText, ScrollArea, Ui};

use super::{Action, State, Tone, theme};

impl Tone {
    fn color(self) -> egui::Color32 {
        [theme::GOOD, theme::WARNING, theme::BAD][self as usize]
    }

    /// How long its messages stay.
    fn seconds(self) -> f64 {
        [6.0, 12.0, 20.0][self as usize]
    }
}

/// How to get a clip in, on this desktop.
pub(super) fn how_to_open(state: &State) -> &'static str {
    if state.desktop.loses_drops {
        "Dropping files does not work under Wayland, so open a BVH, FBX, glTF or NumPy file."
    } else {
        "Drop a BVH, FBX, glTF or NumPy file anywhere on this window."
    }
}

pub(super) fn show(ui: &mut Ui, state: &mut State) {
    let (now, is_read) = (ui.input(|input| input.time), ui.rect_contains_pointer(ui.max_rect()));
    state.notices.retain_mut(|notice| {
        let left = *notice.shown_at.get_or_insert(now) + notice.tone.seconds() - now;
        if left > 0.0 {
            ui.ctx().request_repaint_after_secs(left as f32);
        }
        left > 0.0 || is_read
    });
    ui.horizontal_top(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            messages(ui, state);
            activities(ui, state);
            if let Some(frame_rate) = &state.frame_rate {
                ui.weak(frame_rate);
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| notices(ui, state));
        });
    });
}

/// An error takes the lines that it needs. The rest run on in one, so that the picture seldom moves for them.
fn notices(ui: &mut Ui, state: &State) {
    let (errors, others): (Vec<_>, Vec<_>) =
        state.notices.iter().rev().partition(|it| it.tone == Tone::Error);
    for error in errors {
        ui.add(Label::new(RichText::new(&error.text).color(Tone::Error.color())).wrap().selectable(true));
    }
    if let Some(tone) = others.iter().map(|it| it.tone).max_by_key(|&tone| tone as usize) {
        let texts: Vec<&str> = others.iter().map(|it| it.text.as_str()).collect();
        ui.add(Label::new(RichText::new(texts.join("  ")).color(tone.color())).wrap());
    } else if state.notices.is_empty() {
        let hint = match state.desktop.loses_drops {
            true => {
                "Dropping files does not work under Wayland: Ctrl+O opens one. Ctrl+P finds any command or setting."
            }
            false => "Ctrl+P finds any command or setting, and F1 lists the keys.",
        };
        ui.add(Label::new(RichText::new(hint).weak()).truncate());
    }
}

fn messages(ui: &mut Ui, state: &State) {
    ui.add_enabled_ui(!state.messages.is_empty(), |ui| {
        ui.menu_button("Messages", |ui| {
            ui.set_width(560.0_f32.min(ui.ctx().content_rect().width() - 40.0).max(100.0));
            ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
                for (tone, text) in state.messages.iter().rev() {
                    ui.add(Label::new(RichText::new(text).color(tone.color())).wrap());
                }
            });
        });
    });
}

fn activities(ui: &mut Ui, state: &mut State) {
    for &(activity, share) in &state.activities {
        let name = format!("Cancel {}", activity.label().to_lowercase());
        if ui.button("Cancel").accessible_name(name).clicked() {
            state.actions.push(Action::Cancel(activity));
        }
        ui.add(ProgressBar::new(share).desired_width(130.0).desired_height(18.0).text(activity.label()));
    }
}
