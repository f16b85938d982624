//! A person's changes to the steps that the clean-up adds.

use serde::{Deserialize, Serialize};

use crate::anim::Clip;
use crate::footing::{AddedStep, frames_of, leg_named};
use crate::math::Timeline;
use crate::rig::Rig;

/// Takes out the added steps of one foot that it overlaps, and may put one in their place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StepEdit {
    /// The leg's name.
    pub foot: String,
    /// Seconds from the clip's first frame.
    pub start: f64,
    /// Seconds from the clip's first frame, included.
    pub end: f64,
    /// Whether the foot steps over this span.
    pub steps: bool,
}

impl StepEdit {
    /// An edit of `foot` from the first of `seconds` to the second.
    pub fn new(foot: String, [start, end]: [f64; 2], steps: bool) -> Self {
        Self { foot, start, end, steps }
    }
}

/// The `found` steps with `edits` painted over them in order.
pub(super) fn edited(
    mut found: Vec<AddedStep>,
    edits: &[StepEdit],
    (rig, clip): (&Rig, &Clip),
    timeline: Timeline,
) -> Vec<AddedStep> {
    for edit in edits {
        let frames = frames_of(edit.start, edit.end, clip.frame_time, timeline.len);
        let Some((leg, (start, end))) = leg_named(rig, &edit.foot).zip(frames) else { continue };
        found.retain(|step| {
            let mut lifted = timeline.frames_of((step.start, step.end + 1 - step.start));
            step.leg != leg || !lifted.any(|frame| (start..=end).contains(&frame))
        });
        found.extend(edit.steps.then(|| AddedStep::new(leg, start, end)));
    }
    found
}
