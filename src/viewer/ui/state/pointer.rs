//! What the pointer has hold of, in the picture and on the timeline.

use glam::{Vec2, Vec3};

use crate::contact::Contact;
use crate::viewer::ui::axis::TimeAxis;
use crate::viewer::ui::clock::Frames;
use crate::viewer::ui::lane::LaneId;

/// One change to a lane's contacts, which may be restated while a drag goes on.
#[derive(Debug)]
pub(crate) struct Gesture {
    pub lane: LaneId,
    /// How many edits the clip had before.
    pub earlier: usize,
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
    Footprint { gesture: Gesture, contact: Contact, landing: Vec2, from: Vec3 },
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    pub axis: TimeAxis,
    pub drag: Option<BarDrag>,
    /// Playback stops for a scrub and goes on after it.
    pub resume_after_scrub: bool,
    pub last_playhead: usize,
}

/// A bar being changed, or drawn where there was none.
#[derive(Debug)]
pub(crate) struct BarDrag {
    pub gesture: Gesture,
    pub held: Option<(Contact, Grip)>,
    /// The frames free of other contacts.
    pub room: Frames,
    pub now: Option<Contact>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Start,
    End,
    Whole,
}
