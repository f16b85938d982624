//! The row that shows how far the fix has changed the body.

use egui::{CursorIcon, Mesh, Rect, Sense, Ui};

use super::gutter::gutter_text;
use crate::measure::{Figure, FlawKind};
use crate::viewer::ui::{Shown, State, theme, widgets};

pub(super) const HEIGHT: f32 = 22.0;
/// In points.
const COLUMN_WIDTH: f32 = 2.0;

/// The row's top is the largest change, though a slight one stays low. A large one is in the colour of a warning.
pub(super) fn show(ui: &Ui, row: Rect, state: &mut State, shown: &Shown) {
    let (report, axis) = (&shown.panes[1].bake.report, state.timeline.axis);
    let Some(most) = report.readings.iter().find(|it| it.figure == Figure::PoseChange) else { return };
    gutter_text(ui, row, row.center().y, 0.0, &format!("Change, {:.1} cm", most.value), theme::FAINT);
    let (large, mut mesh) = (FlawKind::LargeChange.limit(shown.scale()), Mesh::default());
    let columns = (0..(row.width() / COLUMN_WIDTH) as usize).map(|column| {
        let x = row.left() + COLUMN_WIDTH * column as f32;
        let moved =
            shown.moved.extremes(axis.whole_frame_at(x), axis.whole_frame_at(x + COLUMN_WIDTH)).max.max(0.0);
        (x, ((moved / most.value.max(0.4 * large)).min(1.0) * (row.height() - 2.0)).ceil(), moved > large)
    });
    for run in Vec::from_iter(columns).chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)) {
        let ((left, height, is_large), right) = (run[0], run[run.len() - 1].0 + COLUMN_WIDTH);
        let bar = Rect::from_x_y_ranges(left..=right, row.bottom() - 1.0 - height..=row.bottom() - 1.0);
        mesh.add_colored_rect(bar, if is_large { theme::WARNING } else { theme::OWN.gamma_multiply(0.55) });
    }
    ui.painter_at(row).add(mesh);
    let response = widgets::region(ui, row, "Change on the timeline", Sense::click());
    let Some(pointer) = response.hover_pos() else { return };
    let (here, frame) = (shown.moved.at(axis.whole_frame_at(pointer.x)), most.worst_frame);
    let text = format!(
        "The fix moves a joint by {here:.1} cm here\nClick to go to the largest change, on frame {frame}"
    );
    if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(text).clicked() {
        state.clock.pause();
        state.clock.seek(frame);
    }
}
