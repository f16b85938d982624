//! Says which ring in the picture is which target.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};

use super::theme;
use crate::viewer::scene::Color;

/// In points.
const LINE_HEIGHT: f32 = 21.0;

pub(super) fn targets(painter: &Painter, pane: Rect) {
    let rings = Vec::from_iter(Color::TARGETS.into_iter().chain([("Heel, locked", Color::LOCKED, 14.0)]));
    let plate =
        Rect::from_min_size(pane.min + vec2(8.0, 8.0), vec2(108.0, LINE_HEIGHT * rings.len() as f32 + 8.0));
    painter.rect_filled(plate, 4, theme::PANEL);
    for (line, (name, color, diameter)) in rings.into_iter().enumerate() {
        let middle = pos2(plate.left() + 16.0, plate.top() + 4.0 + LINE_HEIGHT * (line as f32 + 0.5));
        painter.circle_stroke(middle, 0.5 * diameter - 2.0, Stroke::new(2.0, Color32::from(color)));
        painter.text(
            middle + vec2(16.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(12.0),
            theme::TEXT,
        );
    }
}
