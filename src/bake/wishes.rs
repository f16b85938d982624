//! What a person has asked of a fix, in frames.

use super::ends;
use super::inherited::Inherited;
use crate::rig::Character;
use crate::settings::Ends;
use crate::settings::{RootRepair, Settings};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::TakeChoices;
use crate::anim::{Clip, Part};
use crate::chain::ChainSet;
use crate::footing::{Contact, ContactStyle, EditKind, Footing, frames_of, leg_named};
use crate::math::{Timeline, smoothstep};
use crate::rig::LegTracks;

/// A knee's nudge comes and goes over this many seconds, inside its range.
const NUDGE_FADE: f32 = 0.25;

/// A fix limited to a range fades in and out over this many seconds, inside the range.
pub(super) const RANGE_FADE: f32 = 0.3;

#[derive(Clone, Debug)]
pub(crate) struct Wishes {
    /// The first and last frame that a fix may change.
    pub range: Option<[usize; 2]>,
    /// How much of the fix each frame gets.
    pub shares: Vec<f32>,
    pub chains: ChainSet,
    /// The seconds before each frame, where a game's clock set them.
    pub clock: Vec<f32>,
    /// Whether the clip is a fix already, and nothing has been asked that would move its feet.
    pub is_finished: bool,
    /// Whether it has been put on another character, taken to another speed or played as in a game.
    pub is_adapted: bool,
    /// What was found on its source, if it is on another character.
    pub inherited: Option<Arc<Inherited>>,
    /// Whether `offline` has to keep its first pose, and its last.
    pub pins: [bool; 2],
    timeline: Timeline,
    first_frame: usize,
    /// The last frame and the style of each span that has one, by part, leg and first frame.
    styles: BTreeMap<(Part, usize, usize), (usize, ContactStyle)>,
    /// Each nudge's leg, first and last frame, and degrees.
    knees: Vec<(usize, (usize, usize), f32)>,
}

impl Wishes {
    pub fn new(
        character: &Character,
        clip: &Clip,
        tracks: &LegTracks,
        choices: &TakeChoices,
        settings: &Settings,
        inherited: Option<Arc<Inherited>>,
    ) -> Self {
        let (rig, is_adapted) = (character.rig(), choices.covers_heels);
        let pins = match settings.hold.ends {
            Ends::Auto if !is_adapted && settings.motion.root_scale == 1.0 => ends::shared(character, clip),
            ends => [ends == Ends::Pinned; 2],
        };
        let Settings { motion, repair, .. } = settings;
        let is_asked = choices.contacts.is_some()
            || !choices.edits.is_empty()
            || motion.root_scale != 1.0
            || motion.match_feet
            || repair.root == RootRepair::Feet;
        let is_fix = clip
            .marks
            .as_ref()
            .is_some_and(|marks| !marks.is_empty() && marks.iter().all(|mark| mark.planted));
        let place = |foot: &str, start: f64, end: f64| {
            leg_named(rig, foot).zip(frames_of(start, end, clip.frame_time, clip.frame_count))
        };
        let knees = choices.knees.iter().filter_map(|nudge| {
            place(&nudge.foot, nudge.start, nudge.end).map(|(leg, frames)| (leg, frames, nudge.degrees))
        });
        let mut wishes = Self {
            range: choices.range,
            shares: range_shares(choices.range, tracks),
            is_adapted,
            inherited,
            pins,
            chains: choices.chains.clone(),
            clock: choices.clock.clone(),
            is_finished: is_fix && !is_asked,
            timeline: tracks.timeline(),
            first_frame: tracks.first_frame,
            styles: BTreeMap::new(),
            knees: knees.collect(),
        };
        for it in choices.edits.iter().filter(|it| it.kind != EditKind::Free) {
            let Some((leg, (start, end))) = place(&it.foot, it.start, it.end) else {
                continue;
            };
            while let Some((key, _)) = wishes.overlapping(it.part, leg, (start, end)) {
                wishes.styles.remove(&key);
            }
            if !it.style.is_plain() {
                wishes.styles.insert((it.part, leg, start), (end, it.style));
            }
        }
        wishes
    }

    /// Whether any single contact or knee is adjusted.
    pub fn has_touch_ups(&self) -> bool {
        !self.styles.is_empty() || !self.knees.is_empty()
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

    /// How `contact`, which is one of this `part` and `leg`, is held.
    pub fn style_of(&self, part: Part, leg: usize, contact: &Contact) -> ContactStyle {
        let found = self.overlapping(part, leg, (contact.start, contact.end));
        found.filter(|_| contact.edited).map_or_else(ContactStyle::default, |(_, style)| style)
    }

    /// For each frame, the share of the slide of this `part` and `leg` that is left in.
    pub(super) fn looseness(&self, footing: &Footing, part: Part, leg: usize) -> Vec<f32> {
        let mut looseness = vec![0.0; self.shares.len()];
        for contact in footing.contacts[part].legs[leg].iter().filter(|contact| !contact.intended) {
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
        let mut swings = vec![0.0; self.shares.len()];
        for &(_, (start, end), degrees) in self.knees.iter().filter(|nudge| nudge.0 == leg) {
            let fade = NUDGE_FADE.min(0.5 * (end + 1 - start) as f32 * self.timeline.frame_time);
            // A loop must close, so there a range fades at the seam unless it is the whole loop.
            let is_cut_by_seam = self.timeline.cyclic && end + 1 - start < self.timeline.len;
            for (frame, swing) in swings.iter_mut().enumerate().take(end + 1).skip(start) {
                let [since, until] = match is_cut_by_seam {
                    true => [frame - start, end - frame].map(|it| it as f32 * self.timeline.frame_time),
                    false => self.seconds_inside((start, end), frame),
                };
                *swing += degrees.to_radians() * smoothstep(0.0, fade, since.min(until));
            }
        }
        swings
    }

    /// The seconds from the start of a span to `frame`, and on to its end. The clip's own ends are no ends of it.
    fn seconds_inside(&self, (start, end): (usize, usize), frame: usize) -> [f32; 2] {
        let is_open = [start <= self.first_frame, end + 1 >= self.timeline.len];
        let seconds = [frame - start, end - frame].map(|frames| frames as f32 * self.timeline.frame_time);
        [0, 1].map(|side| if is_open[side] { f32::MAX } else { seconds[side] })
    }
}

/// How much of the fix each frame gets. There is no fade at the clip's own ends.
fn range_shares(range: Option<[usize; 2]>, tracks: &LegTracks) -> Vec<f32> {
    let frames = tracks.frame_count();
    let Some([first, last]) = range else { return vec![1.0; frames] };
    let fade = (RANGE_FADE / tracks.frame_time).min(0.5 * last.abs_diff(first) as f32 + 1.0);
    let share = |frame: usize| {
        let rising = if first == 0 { 1.0 } else { smoothstep(0.0, fade, frame as f32 + 1.0 - first as f32) };
        let falling =
            if last + 1 >= frames { 1.0 } else { smoothstep(0.0, fade, last as f32 + 1.0 - frame as f32) };
        rising * falling
    };
    (0..frames).map(share).collect()
}

/// `shares`, faded to nothing at each end that `pins` has. A loop's ends are one.
pub(super) fn pinned(mut shares: Vec<f32>, pins: [bool; 2], tracks: &LegTracks) -> Vec<f32> {
    let (last, pins) = (
        shares.len() - 1,
        pins.map(|is_pinned| is_pinned || (tracks.cycle.is_some() && pins.contains(&true))),
    );
    let fade = (RANGE_FADE / tracks.frame_time).min(0.25 * last as f32).max(1.0);
    for (frame, share) in shares.iter_mut().enumerate() {
        for (_, away) in pins.iter().zip([frame, last - frame]).filter(|(is_pinned, _)| **is_pinned) {
            *share *= smoothstep(0.0, fade, away as f32);
        }
    }
    shares
}
