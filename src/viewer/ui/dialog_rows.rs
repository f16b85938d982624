//! Rows that the export and recording dialogs share.

use egui::{DragValue, Ui};

use super::clock::Clock;

/// One row of a grid.
pub(super) fn row(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(title);
    ui.horizontal(contents);
    ui.end_row();
}

/// Chooses the frames to `verb`.
pub(super) fn frames(ui: &mut Ui, chosen: &mut Option<[usize; 2]>, clock: &Clock, verb: &str) {
    let last_frame = clock.last_frame();
    let before = chosen.unwrap_or([0, last_frame]);
    let [mut first, mut last] = before;
    ui.add(DragValue::new(&mut first).range(0..=last)).accessible_name(format!("First frame to {verb}"));
    ui.add(DragValue::new(&mut last).range(first..=last_frame))
        .accessible_name(format!("Last frame to {verb}"));
    if [first, last] != before {
        *chosen = Some([first, last]);
    }
    ui.selectable_value(chosen, None, "Whole clip");
    if let Some(range) = clock.range {
        ui.selectable_value(chosen, Some(range.into()), "Marked range");
    }
}
