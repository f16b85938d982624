//! The moments at which a clip looks wrong, and what they add up to.

use super::figure::Figure;
use crate::footing::RUNNING_SPEED;
use crate::math::horizontal;
use crate::math::percentile;
use crate::repair::proof::LAG;
use crate::repair::proof::VISIBLE_JUMP;
use std::fmt;

use super::damage::{Changed, Damage, kinks};
use super::soles::SoleSurvey;
use super::yardstick::{CM, Yardstick};
use crate::math::{Timeline, segment_gap};
use crate::rig::LegTracks;

/// Shins nearer than this pass through each other, in cm for the reference leg.
const TOUCHING_SHINS: f32 = 5.0;
/// Flaws of one kind that are fewer seconds apart than this are one.
const JOINED_WITHIN: f32 = 0.15;
/// A result is good only if its soles slide by less than this, in cm/s for the reference leg,
pub(crate) const GOOD_SLIDE: f32 = 2.0;
/// and poor from this, unless its contacts are too brief for that to take a foot anywhere.
pub(crate) const POOR_SLIDE: f32 = 8.0;
/// A flaw this many times its limit is seen at a glance.
const POOR_FLAW: f32 = 3.0;
/// A clip is poor if such flaws fill this share of it. Each is noticed for half a second, however brief. A pop of
/// twice that size spoils a clip of any length.
const POOR_SHARE: f32 = 0.15;

/// A way in which a moment looks wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FlawKind {
    /// A heel or toe slides while it bears weight.
    Slip,
    /// A sole is in the floor.
    Sinking,
    /// The fix has brought the shins through each other.
    CrossedLegs,
    /// The fix has bent or straightened a knee a long way.
    KneeChange,
    /// The fix has put a kink in a knee's bend.
    KneePop,
    /// The fix has put a kink in a joint's path.
    FootPop,
    /// The fix has moved a joint a long way, and no repair explains it.
    LargeChange,
    /// A joint or the whole body jumps in one frame.
    Pop,
    /// A loop's end does not lead back into its start.
    OpenLoop,
    /// The body stays in the air for longer than gravity allows.
    Floating,
    /// A hand or a knee slides while it bears weight.
    Unheld,
    /// The skin is in the floor, elsewhere than at the feet.
    BodyInFloor,
    /// A forearm or a hand is inside the trunk, the head or a leg.
    ArmInBody,
}

impl FlawKind {
    /// Its name in JSON and CSV, its name on screen, its unit, and the size that counts for the reference leg.
    fn facts(self) -> (&'static str, &'static str, &'static str, f32) {
        match self {
            Self::Slip => ("slip", "Slip", "cm", 2.0),
            Self::Sinking => ("sinking", "Sinking", "cm", super::soles::SEEN_DEPTH),
            Self::CrossedLegs => ("crossed_legs", "Crossed legs", "cm", 1.0),
            Self::KneeChange => ("knee_change", "Large knee change", "°", 25.0),
            Self::KneePop => ("knee_pop", "Knee pop", "°", 10.0),
            Self::FootPop => ("foot_pop", "Added pop", "cm", 4.0),
            Self::LargeChange => ("large_change", "Large change", "cm", 19.0),
            Self::Pop => ("pop", "Pop", "cm", CM * VISIBLE_JUMP),
            Self::OpenLoop => ("open_loop", "Open loop", "cm", 3.0),
            Self::Floating => ("floating", "Floating", "s", 0.4),
            Self::Unheld => ("unheld", "Sliding hand or knee", "cm", 5.0),
            Self::BodyInFloor => ("body_in_floor", "Body in the floor", "cm", 6.0),
            Self::ArmInBody => ("arm_in_body", "Arm in the body", "cm", 5.0),
        }
    }

    /// Whether a fix that has it has broken the pose.
    pub(crate) fn is_harm(self) -> bool {
        matches!(self, Self::FootPop | Self::LargeChange)
    }

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        self.facts().0
    }

    /// Its name on screen.
    pub fn label(self) -> &'static str {
        self.facts().1
    }

    /// What is written after its size.
    pub fn unit(self) -> &'static str {
        self.facts().2
    }

    /// The size from which it counts, on legs `scale` times the reference.
    pub fn limit(self, scale: f32) -> f32 {
        self.facts().3 * if self.unit() == "cm" { scale } else { 1.0 }
    }
}

/// A stretch of frames that looks wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flaw {
    /// What is wrong.
    pub kind: FlawKind,
    /// Index into the rig's legs, where it is of one leg or one side.
    pub leg: Option<usize>,
    /// Its first frame.
    pub start: usize,
    /// Its last frame; past the clip's end if it crosses a loop's seam.
    pub end: usize,
    /// How bad it gets, in the kind's unit.
    pub size: f32,
    /// Its size over the kind's limit, so at least 1.
    pub severity: f32,
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gap = if self.kind.unit() == "°" { "" } else { " " };
        write!(out, "{}, {:.1}{gap}{}", self.kind.label(), self.size, self.kind.unit())
    }
}

/// What a clip's figures and flaws add up to, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It hardly slides, and has no flaw and no open question. Only this is shown in green.
    Good,
    /// It has something to look at.
    Flawed,
    /// An animator would reject it at a glance.
    Poor,
    /// No sole ever bears weight, so nothing can be said.
    Unmeasured,
}

impl Verdict {
    pub(super) fn of(survey: &SoleSurvey, flaws: &[Flaw], yardstick: &Yardstick) -> Self {
        let (timeline, scale) = (yardstick.input.tracks.timeline(), yardstick.input.character.scale());
        let mut is_gross = vec![false; timeline.len];
        // The faster the body goes, the less of a foot is seen.
        let velocities = timeline.smooth(&yardstick.input.tracks.pelvis_velocities(), 0.2);
        let pace = |frame: usize| {
            (horizontal(velocities[frame % timeline.len]).length() / (RUNNING_SPEED * scale)).clamp(1.0, 2.0)
        };
        let is_seen = |flaw: &&Flaw| {
            let is_of_foot = matches!(flaw.kind, FlawKind::Slip | FlawKind::Sinking);
            flaw.severity >= POOR_FLAW * if is_of_foot { pace(flaw.start) } else { 1.0 }
        };
        for flaw in flaws.iter().filter(is_seen) {
            let noticed = (flaw.end + 1 - flaw.start).max(timeline.frames(0.5)).min(timeline.len);
            timeline.frames_of((flaw.start, noticed)).for_each(|frame| is_gross[frame] = true);
        }
        let is_spoilt = is_gross.iter().filter(|it| **it).count() as f32 > POOR_SHARE * timeline.len as f32
            || flaws.iter().any(|flaw| flaw.kind == FlawKind::Pop && flaw.severity > 2.0 * POOR_FLAW);
        let slide =
            survey.readings.iter().find(|it| it.figure == Figure::SoleSlide).map(|it| it.value / scale);
        let slip = percentile(survey.slips.iter().map(|it| it.slip / pace(it.start)), 0.6).unwrap_or(0.0);
        match slide {
            None => Self::Unmeasured,
            Some(slide)
                if is_spoilt || (slide >= POOR_SLIDE && slip > POOR_FLAW * FlawKind::Slip.limit(scale)) =>
            {
                Self::Poor
            }
            Some(slide) if slide < GOOD_SLIDE && flaws.is_empty() && !yardstick.has_question => Self::Good,
            Some(_) => Self::Flawed,
        }
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Flawed => "flawed",
            Self::Poor => "poor",
            Self::Unmeasured => "unmeasured",
        }
    }
}

/// Gathers flaws.
pub(super) struct Finder {
    timeline: Timeline,
    scale: f32,
    flaws: Vec<Flaw>,
}

impl Finder {
    /// `stretches` are first frames, last frames and sizes, in order of time.
    pub fn add(
        &mut self,
        kind: FlawKind,
        leg: Option<usize>,
        stretches: impl Iterator<Item = (usize, usize, f32)>,
    ) {
        let (limit, near) = (kind.limit(self.scale), self.timeline.frames(JOINED_WITHIN).max(1));
        for (start, end, size) in stretches.filter(|&(.., size)| size > limit) {
            match self
                .flaws
                .last_mut()
                .filter(|last| (last.kind, last.leg) == (kind, leg) && start <= last.end + near)
            {
                Some(last) => {
                    (last.end, last.size, last.severity) =
                        (end.max(last.end), size.max(last.size), (size / limit).max(last.severity))
                }
                None => self.flaws.push(Flaw { kind, leg, start, end, size, severity: size / limit }),
            }
        }
    }

    pub fn add_frames(
        &mut self,
        kind: FlawKind,
        leg: Option<usize>,
        sizes: impl Iterator<Item = (usize, f32)>,
    ) {
        self.add(kind, leg, sizes.map(|(frame, size)| (frame, frame, size)));
    }

    /// A kink that the knee had around then hides as much of a new one.
    fn add_knee_pops(&mut self, leg: usize, Changed { result, change }: &Changed<f32>) {
        let (timeline, input) =
            (self.timeline, Vec::from_iter(result.iter().zip(change).map(|(now, change)| now - change)));
        let mut had = vec![0.0; timeline.len];
        kinks(timeline, &input).for_each(|(frame, kink)| had[frame] = -kink);
        let had = timeline.least_nearby(&had, LAG);
        self.add_frames(
            FlawKind::KneePop,
            Some(leg),
            kinks(timeline, result).map(|(frame, kink)| (frame, kink + had[frame])),
        );
    }

    /// What the fix has that the input had not.
    fn add_damage(&mut self, yardstick: &Yardstick, &Damage { fixed, ref knees, .. }: &Damage) {
        let (timeline, input) = (self.timeline, yardstick.input.tracks);
        for (leg, knee) in knees.iter().enumerate() {
            // Stairs and slopes ask for more bend than the flat did, and other legs for another. That is no damage.
            if yardstick.ground.is_none() && !yardstick.is_retargeted {
                self.add_frames(
                    FlawKind::KneeChange,
                    Some(leg),
                    knee.change.iter().map(|it| it.abs()).enumerate(),
                );
            }
            self.add_knee_pops(leg, knee);
        }
        if input.legs.len() == 2 {
            let gap = |tracks: &LegTracks, frame: usize| {
                CM * segment_gap(tracks.legs[0][frame].shin(), tracks.legs[1][frame].shin()).0.length()
            };
            let touching = TOUCHING_SHINS * self.scale;
            let overlap = |frame: usize| match gap(fixed, frame) {
                now if now < touching => {
                    gap(input, frame).min(touching + FlawKind::CrossedLegs.limit(self.scale)) - now
                }
                _ => 0.0,
            };
            let overlaps: Vec<f32> = (0..timeline.len).map(overlap).collect();
            self.add_frames(FlawKind::CrossedLegs, None, overlaps.into_iter().enumerate());
        }
    }
}

impl Finder {
    /// With the flaws of the soles that `survey` is of. A fix also has its `damage`.
    pub fn new(yardstick: &Yardstick, survey: &SoleSurvey, damage: Option<&Damage>) -> Self {
        let mut finder = Self {
            timeline: yardstick.input.tracks.timeline(),
            scale: yardstick.input.character.scale(),
            flaws: Vec::new(),
        };
        for (leg, depths) in survey.sure_depths.iter().enumerate() {
            let mut slips: Vec<_> = survey
                .slips
                .iter()
                .filter(|it| it.leg == leg)
                .map(|it| (it.start, it.end, it.slip))
                .collect();
            slips.sort_by_key(|&(start, ..)| start);
            finder.add(FlawKind::Slip, Some(leg), slips.into_iter());
            finder.add_frames(
                FlawKind::Sinking,
                Some(leg),
                depths.iter().copied().enumerate().skip(yardstick.input.tracks.first_frame),
            );
        }
        if let Some(damage) = damage {
            finder.add_damage(yardstick, damage);
        }
        finder
    }

    pub fn worst_first(mut self) -> Vec<Flaw> {
        self.flaws.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        self.flaws
    }
}
