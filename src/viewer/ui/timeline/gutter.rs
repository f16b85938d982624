//! The column of labels.

use egui::{Align2, Color32, FontId, Rect, Ui, pos2};

/// Its width, in points.
pub(super) const GUTTER: f32 = 104.0;

/// Writes in the column of labels, left of `row`, and returns where the text went.
pub(super) fn gutter_text(ui: &Ui, row: Rect, y: f32, indent: f32, text: &str, color: Color32) -> Rect {
    let place = pos2(row.left() - GUTTER + indent, y);
    ui.painter().text(place, Align2::LEFT_CENTER, text, FontId::proportional(11.0), color)
}
