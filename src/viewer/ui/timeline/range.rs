//! Frames that are dragged over.

use egui::{PointerButton, Response};

use crate::viewer::ui::State;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;

/// The frames under the start of a drag and under the pointer.
pub(super) fn dragged_frames(response: &Response, axis: &TimeAxis) -> Option<Frames> {
    let origin = response.ctx.input(|input| input.pointer.press_origin())?;
    let now = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary))?;
    Some((axis.whole_frame_at(origin.x), axis.whole_frame_at(now.x)))
}

/// With Shift held, a drag marks the range to loop. Returns whether it did.
pub(super) fn mark_range(response: &Response, state: &mut State) -> bool {
    let shift = response.ctx.input(|input| input.modifiers.shift);
    let frames = dragged_frames(response, &state.timeline.axis).filter(|_| shift);
    if let Some((from, to)) = frames {
        state.clock.range = (from != to).then(|| (from.min(to), from.max(to)));
    }
    frames.is_some()
}
