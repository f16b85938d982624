//! Neutral dark panels, and the colours that mean something.

use egui::{Color32, Context, Frame, Margin, Stroke, TextStyle, Theme, Visuals, vec2};

use crate::measure::Verdict;
use crate::measure::flaws::{GOOD_SLIDE, POOR_SLIDE};
use crate::viewer::scene::Color;

pub(crate) const PANEL: Color32 = Color32::from_rgb(0x21, 0x23, 0x27);
pub(crate) const WELL: Color32 = Color32::from_rgb(0x17, 0x18, 0x1b);
pub(crate) const LINE: Color32 = Color32::from_rgb(0x36, 0x39, 0x3f);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xd6, 0xd8, 0xdc);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x92, 0x97, 0xa0);
pub(crate) const PLAYHEAD: Color32 = Color32::from_rgb(0x47, 0x72, 0xb3);
/// A contact that nobody would see slip.
pub(crate) const STEADY: Color32 = Color32::from_rgb(0x96, 0xa2, 0xb4);
/// A value that is the open clip's own.
pub(crate) const OWN: Color32 = Color32::from_rgb(0x7d, 0xb2, 0xff);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x7e, 0xd3, 0x8b);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xf0, 0xc6, 0x5a);
pub(crate) const BAD: Color32 = Color32::from_rgb(0xff, 0x73, 0x6b);

pub(crate) fn verdict_color(verdict: Verdict) -> Color32 {
    Color::of_verdict(verdict).into()
}

/// Plain for a slip that nobody sees, red for one that everybody does. Only a verdict is green.
pub(crate) fn slip_color(centimetres: f32) -> Color32 {
    match centimetres {
        ..1.0 => TEXT,
        ..3.0 => WARNING,
        _ => BAD,
    }
}

/// The same for a slide in cm/s. A number has its own colour, whatever else is wrong with its clip.
pub(crate) fn slide_color(speed: f32) -> Color32 {
    match speed {
        ..GOOD_SLIDE => TEXT,
        GOOD_SLIDE..POOR_SLIDE => WARNING,
        _ => BAD,
    }
}

/// The window is cleared to the panels' colour, since a software adapter pays for every area filled.
pub(crate) fn panel() -> Frame {
    Frame::new().inner_margin(Margin::symmetric(8, 5))
}

pub(crate) fn apply(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.visuals = visuals();
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        // Widened under the pointer, the bar must not cover the button beside it.
        (style.spacing.scroll.bar_width, style.spacing.scroll.floating_allocated_width) = (7.0, 8.0);
        style.interaction.selectable_labels = false;
        // Fades would keep a slow adapter painting after the user has stopped.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Heading, egui::FontId::proportional(17.0));
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(FAINT);
    visuals.selection.bg_fill = PLAYHEAD;
    visuals.selection.stroke.color = Color32::WHITE;
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    visuals.widgets.noninteractive.fg_stroke.color = TEXT;
    visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    visuals.widgets.inactive.fg_stroke.color = TEXT;
    visuals.widgets.inactive.weak_bg_fill = LINE;
    visuals.widgets.inactive.bg_fill = Color32::from_rgb(0x42, 0x46, 0x4d);
    visuals
}
