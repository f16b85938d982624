//! The moments at which the result looks wrong, as a list.

use egui::{Button, Color32, RichText, ScrollArea, Ui};

use super::{Shown, State, theme, words};
use crate::bake::Bake;
use crate::measure::{Flaw, Verdict};

/// Those of a poor result are red.
pub(super) fn color(bake: &Bake) -> Color32 {
    theme::verdict_color(bake.report.verdict.clamp(Verdict::Flawed, Verdict::Poor))
}

/// The clock's frame in the middle of `flaw`, which is the result's.
pub(super) fn middle(flaw: &Flaw, shown: &Shown) -> usize {
    let bake = &shown.panes[1].bake;
    let middle = bake.take.wrap(flaw.start.midpoint(flaw.end) as f64).0 * bake.clip.frame_time;
    (middle / shown.take().clip.frame_time).round() as usize
}

pub(super) fn go_to(flaw: &Flaw, state: &mut State, shown: &Shown) {
    state.clock.pause();
    state.clock.seek(middle(flaw, shown));
}

pub(super) fn list(ui: &mut Ui, state: &mut State, shown: &Shown, max_height: f32) {
    let bake = &shown.panes[1].bake;
    if bake.report.flaws.is_empty() {
        return;
    }
    ui.scope(|ui| {
        ui.strong(format!("Flaws in the result: {}", bake.report.flaws.len()));
        ui.spacing_mut().item_spacing.y = 1.0;
        let area = ScrollArea::vertical().id_salt("flaws").max_height(max_height).min_scrolled_height(0.0);
        area.show_rows(ui, ui.spacing().interact_size.y, bake.report.flaws.len(), |ui, rows| {
            bake.report.flaws[rows].iter().for_each(|flaw| row(ui, flaw, state, shown));
        });
    });
    ui.separator();
}

fn row(ui: &mut Ui, flaw: &Flaw, state: &mut State, shown: &Shown) {
    let bake = &shown.panes[1].bake;
    let foot = flaw.leg.and_then(|leg| shown.feet.get(leg));
    let initials =
        foot.map(|foot| RichText::new(words::initials(&foot.title)).color(foot.color)).unwrap_or_default();
    let button = Button::selectable(false, (initials, flaw.to_string()))
        .right_text(RichText::new(flaw.start.to_string()).weak());
    let response = ui.add(button.truncate().min_size([ui.available_width(), 0.0].into()));
    let description = bake.describe_flaw(flaw);
    if response.accessible_name(&description).on_hover_text(description).clicked() {
        go_to(flaw, state, shown);
    }
}
