//! What a person has asked of single contacts and knees, in frames.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Take, TakeChoices};
use crate::anim::{Clip, Part};
use crate::footing::{Contact, ContactStyle, EditKind, finite, frames_of, leg_named};
use crate::math::smoothstep;
use crate::rig::Rig;

/// A knee's nudge comes and goes over this many seconds, inside its range.
const NUDGE_FADE: f32 = 0.25;

/// Swings a knee about the line from hip to ankle, so that the foot stays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KneeNudge {
    /// The leg's name.
    pub foot: String,
    /// Seconds from the clip's first frame.
    pub start: f64,
    /// Seconds from the clip's first frame, included.
    pub end: f64,
    /// Outward; negative is inward.
    #[serde(deserialize_with = "finite")]
    pub degrees: f32,
}

impl KneeNudge {
    /// A nudge of the knee above `foot`, from the first of `seconds` to the second.
    pub fn new(foot: String, [start, end]: [f64; 2], degrees: f32) -> Self {
        Self { foot, start, end, degrees }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct TouchUps {
    /// The last frame and the style of each span that has one, by part, leg and first frame.
    styles: BTreeMap<(Part, usize, usize), (usize, ContactStyle)>,
    /// Each nudge's leg, first and last frame, and degrees.
    knees: Vec<(usize, (usize, usize), f32)>,
}

impl TouchUps {
    pub fn new(rig: &Rig, clip: &Clip, choices: &TakeChoices) -> Self {
        let place = |foot: &str, start: f64, end: f64| {
            leg_named(rig, foot).zip(frames_of(start, end, clip.frame_time, clip.frame_count))
        };
        let knees = choices.knees.iter().filter_map(|nudge| {
            place(&nudge.foot, nudge.start, nudge.end).map(|(leg, frames)| (leg, frames, nudge.degrees))
        });
        let mut touch_ups = Self { styles: BTreeMap::new(), knees: knees.collect() };
        for it in choices.edits.iter().filter(|it| it.kind != EditKind::Free) {
            let Some((leg, (start, end))) = place(&it.foot, it.start, it.end) else {
                continue;
            };
            while let Some((key, _)) = touch_ups.overlapping(it.part, leg, (start, end)) {
                touch_ups.styles.remove(&key);
            }
            if !it.style.is_plain() {
                touch_ups.styles.insert((it.part, leg, start), (end, it.style));
            }
        }
        touch_ups
    }

    pub fn is_empty(&self) -> bool {
        self.styles.is_empty() && self.knees.is_empty()
    }

    fn overlapping(
        &self,
        part: Part,
        leg: usize,
        (start, end): (usize, usize),
    ) -> Option<((Part, usize, usize), ContactStyle)> {
        let (&key, &(last, style)) = self.styles.range((part, leg, 0)..=(part, leg, end)).next_back()?;
        (last >= start).then_some((key, style))
    }
}

impl Take {
    /// How `contact`, which is one of this `part` and `leg`, is held.
    pub fn style_of(&self, part: Part, leg: usize, contact: &Contact) -> ContactStyle {
        let found = self.touch_ups.overlapping(part, leg, (contact.start, contact.end));
        found.filter(|_| contact.edited).map_or_else(ContactStyle::default, |(_, style)| style)
    }

    /// For each frame, the share of the slide of this `part` and `leg` that is left in.
    pub(super) fn looseness(&self, part: Part, leg: usize) -> Vec<f32> {
        let mut looseness = vec![0.0; self.clip.frame_count];
        for contact in self.contacts_of(part).legs[leg].iter().filter(|contact| !contact.intended) {
            let style = self.style_of(part, leg, contact);
            for (frame, share) in looseness.iter_mut().enumerate().take(contact.end + 1).skip(contact.start) {
                let [since, until] = self.seconds_inside((contact.start, contact.end), frame);
                *share = 1.0 - style.weight_at(since, until);
            }
        }
        looseness
    }

    /// For each frame, how far the knee of `leg` is swung outward, in radians.
    pub(super) fn knee_swings(&self, leg: usize) -> Vec<f32> {
        let mut swings = vec![0.0; self.clip.frame_count];
        for &(_, (start, end), degrees) in self.touch_ups.knees.iter().filter(|nudge| nudge.0 == leg) {
            let fade = NUDGE_FADE.min(0.5 * (end + 1 - start) as f32 * self.tracks.frame_time);
            // A loop must close, so there a range fades at the seam unless it is the whole loop.
            let is_cut_by_seam = self.loops() && end + 1 - start < self.tracks.timeline().len;
            for (frame, swing) in swings.iter_mut().enumerate().take(end + 1).skip(start) {
                let [since, until] = match is_cut_by_seam {
                    true => [frame - start, end - frame].map(|it| it as f32 * self.tracks.frame_time),
                    false => self.seconds_inside((start, end), frame),
                };
                *swing += degrees.to_radians() * smoothstep(0.0, fade, since.min(until));
            }
        }
        swings
    }

    /// The seconds from the start of a span to `frame`, and on to its end. The clip's own ends are no ends of it.
    fn seconds_inside(&self, (start, end): (usize, usize), frame: usize) -> [f32; 2] {
        let is_open = [start <= self.tracks.first_frame, end + 1 >= self.tracks.timeline().len];
        let seconds = [frame - start, end - frame].map(|frames| frames as f32 * self.tracks.frame_time);
        [0, 1].map(|side| if is_open[side] { f32::MAX } else { seconds[side] })
    }
}
