//! The moments at which a clip looks wrong, and what they add up to.

use std::fmt;

use super::damage::{Changed, Curve, Damage, kinks};
use super::soles::SoleSurvey;
use super::yardstick::{CM, Yardstick};
use crate::math::{Timeline, segment_gap};
use crate::rig::LegTracks;

/// Shins nearer than this pass through each other, in cm for the reference leg.
const TOUCHING_SHINS: f32 = 5.0;
/// Flaws of one kind that are fewer seconds apart than this are one.
const JOINED_WITHIN: f32 = 0.15;
/// A result is good only if its soles slide by less than this, in cm/s for the reference leg,
const GOOD_SLIDE: f32 = 2.0;
/// and poor from this.
const POOR_SLIDE: f32 = 8.0;
/// A flaw this many times its limit makes a result poor.
const POOR_FLAW: f32 = 2.5;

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
    /// The fix has put a kink in a foot's path.
    FootPop,
}

impl FlawKind {
    /// Its name in JSON and CSV, its name on screen, its unit, and the size that counts for the reference leg.
    fn facts(self) -> (&'static str, &'static str, &'static str, f32) {
        match self {
            Self::Slip => ("slip", "Slip", "cm", 2.0),
            Self::Sinking => ("sinking", "Sinking", "cm", 1.5),
            Self::CrossedLegs => ("crossed_legs", "Crossed legs", "cm", 1.0),
            Self::KneeChange => ("knee_change", "Large knee change", "°", 25.0),
            Self::KneePop => ("knee_pop", "Knee pop", "°", 10.0),
            Self::FootPop => ("foot_pop", "Foot pop", "cm", 4.0),
        }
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
    /// Index into the rig's legs, unless it takes two.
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
    /// It hardly slides, and has no flaw. Only this is shown in green.
    Good,
    /// It has something to look at.
    Flawed,
    /// It slides plainly, or has a gross flaw.
    Poor,
    /// No sole ever bears weight, so nothing can be said.
    Unmeasured,
}

impl Verdict {
    pub(super) fn of(sole_slide: Option<f32>, flaws: &[Flaw], scale: f32) -> Self {
        match sole_slide.map(|slide| slide / scale) {
            None => Self::Unmeasured,
            Some(slide) if slide < GOOD_SLIDE && flaws.is_empty() => Self::Good,
            Some(slide) if slide < POOR_SLIDE && flaws.iter().all(|flaw| flaw.severity < POOR_FLAW) => {
                Self::Flawed
            }
            Some(_) => Self::Poor,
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
struct Finder {
    timeline: Timeline,
    scale: f32,
    flaws: Vec<Flaw>,
}

impl Finder {
    /// `stretches` are first frames, last frames and sizes, in order of time.
    fn add(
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

    fn add_frames(&mut self, kind: FlawKind, leg: Option<usize>, sizes: impl Iterator<Item = (usize, f32)>) {
        self.add(kind, leg, sizes.map(|(frame, size)| (frame, frame, size)));
    }

    /// A correction that cancels a kink of the input has one itself, but leaves none to see.
    fn add_pops<T: Curve>(&mut self, kind: FlawKind, leg: usize, Changed { result, change }: &Changed<T>) {
        let both = kinks(self.timeline, change).zip(kinks(self.timeline, result));
        self.add_frames(kind, Some(leg), both.map(|((frame, added), (_, left))| (frame, added.min(left))));
    }

    /// What the fix has that the input had not.
    fn add_damage(&mut self, yardstick: &Yardstick, &Damage { fixed, ref knees, ref toes }: &Damage) {
        let (timeline, input) = (self.timeline, yardstick.input.tracks);
        for (leg, (knee, toe)) in knees.iter().zip(toes).enumerate() {
            // Stairs and slopes ask for more bend than the flat did, and that is no damage.
            if yardstick.ground.is_none() {
                self.add_frames(
                    FlawKind::KneeChange,
                    Some(leg),
                    knee.change.iter().map(|it| it.abs()).enumerate(),
                );
            }
            self.add_pops(FlawKind::KneePop, leg, knee);
            self.add_pops(FlawKind::FootPop, leg, toe);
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

/// The flaws of the clip that `survey` is of, worst first. A fix also has its `damage`.
pub(super) fn flaws(yardstick: &Yardstick, survey: &SoleSurvey, damage: Option<&Damage>) -> Vec<Flaw> {
    let mut finder = Finder {
        timeline: yardstick.input.tracks.timeline(),
        scale: yardstick.input.character.scale(),
        flaws: Vec::new(),
    };
    for (leg, depths) in survey.depths.iter().enumerate() {
        let mut slips: Vec<_> =
            survey.slips.iter().filter(|it| it.leg == leg).map(|it| (it.start, it.end, it.slip)).collect();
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
    finder.flaws.sort_by(|a, b| b.severity.total_cmp(&a.severity));
    finder.flaws
}
