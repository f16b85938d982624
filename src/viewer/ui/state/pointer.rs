//! What the pointer has hold of, in the picture and on the timeline.

use egui::Modifiers;
use glam::{Vec2, Vec3};

use super::selection::Selection;
use crate::footing::AddedStep;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::lane::{ContactRow, LaneId};

/// One change to contacts or steps, which may be restated while a drag goes on.
#[derive(Debug)]
pub(crate) struct Gesture {
    /// Its name as an undo step.
    pub name: &'static str,
    /// How many edits of each the clip had before.
    pub earlier: [usize; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Handles {
    /// A leg, where its toe has been dragged, and the playhead that this holds for.
    pub tried: Option<(usize, Vec3, f64)>,
    pub drag: Option<HandleDrag>,
    /// The middle of the footprint under the pointer, in a pane.
    pub pointed: Option<(usize, Vec3)>,
}

#[derive(Debug)]
pub(crate) enum HandleDrag {
    Toe { leg: usize, from: Vec3 },
    Footprint { gesture: Gesture, row: ContactRow, landing: Vec2, from: Vec3, held: Modifiers },
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    pub axis: TimeAxis,
    pub drag: Option<BarDrag>,
    pub step_drag: Option<StepDrag>,
    /// What was selected before a box was begun.
    pub boxing: Option<Selection>,
    /// Playback stops for a scrub and goes on after it.
    pub resume_after_scrub: bool,
    pub last_playhead: usize,
}

/// Bars being changed, or one drawn where there was none.
#[derive(Debug)]
pub(crate) struct BarDrag {
    pub gesture: Gesture,
    /// Where it began.
    pub lane: LaneId,
    /// `None` for a new bar.
    pub grip: Option<Grip>,
    /// Each bar as it was, with the frames around it that are free of others. By lane and time.
    pub held: Vec<(ContactRow, Frames)>,
    /// The one under the pointer.
    pub main: usize,
    pub now: Vec<ContactRow>,
}

#[derive(Debug)]
pub(crate) struct StepDrag {
    pub gesture: Gesture,
    pub step: AddedStep,
    /// The frames that it may take up.
    pub room: Frames,
    /// The contacts that end just before it and start just after it, for the heel and for the toe.
    pub neighbours: [[Option<ContactRow>; 2]; 2],
    pub now: Frames,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Start,
    End,
    Whole,
}
