//! A jump that is smeared over a few frames, as when a clip with a seam has been resampled.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::proof::{CALM_SHARE, LAG, LASTING, LONGEST, VISIBLE_JUMP, least_jump, turn_between};
use super::{jumps, seams};
use crate::anim::{Clip, Track};
use crate::rig::{Character, LegTracks};

/// The steps that share one jump, and the furthest that it takes the pelvis or a foot, in metres.
#[derive(Clone)]
pub(crate) struct Smear {
    pub steps: Range<usize>,
    pub size: f32,
}

impl Smear {
    /// The frame after which it is made to jump at once.
    fn cut(&self) -> usize {
        self.steps.start.midpoint(self.steps.end - 1)
    }

    /// The least time that it can have taken before it was resampled.
    fn seconds(&self, frame_time: f32) -> f32 {
        (self.steps.len() - 1).max(1) as f32 * frame_time
    }

    /// The least that no body could do in that time, in metres for the reference leg.
    fn least(&self, frame_time: f32) -> f32 {
        VISIBLE_JUMP.max(LASTING * least_jump(self.seconds(frame_time), 1.0))
    }
}

/// Each run of a few steps in which the legs go far beyond what they do on either side, where they are calm.
fn suspects(tracks: &LegTracks, scale: f32) -> Vec<Smear> {
    let points =
        |frame: usize| tracks.legs.iter().map(move |leg| leg[frame].toe).chain([tracks.pelvis[frame]]);
    let step = |frame: usize| points(frame).zip(points(frame + 1)).map(|(from, to)| to - from);
    let kink =
        |frame: usize| step(frame - 1).zip(step(frame)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
    let (widest, end) = (tracks.timeline().frames(LONGEST).max(2), tracks.frame_count().saturating_sub(3));
    let suspect = |steps: Range<usize>| {
        let sides = step(steps.start - 1).zip(step(steps.end));
        let excess = |((from, to), (before, after)): ((Vec3, Vec3), (Vec3, Vec3))| {
            (to - from - before.midpoint(after) * steps.len() as f32).length()
        };
        let size = points(steps.start).zip(points(steps.end)).zip(sides).map(excess).fold(0.0, f32::max);
        let unrest = kink(steps.start - 1).max(kink(steps.end + 1)) * steps.len() as f32;
        // Each side has a corner of its own. Motion that eases in or out has none.
        let corner = kink(steps.start).min(kink(steps.end)) * steps.len() as f32;
        let smear = Smear { steps, size };
        let least = smear.least(tracks.frame_time) * scale;
        (size > least && unrest < CALM_SHARE * size && corner > unrest.max(CALM_SHARE.powi(2) * size))
            .then_some((unrest / size, smear))
    };
    let (mut found, mut start) = (Vec::new(), tracks.first_frame + 2);
    while start < end {
        let may_start = kink(start) * widest as f32 > CALM_SHARE * VISIBLE_JUMP * scale;
        let runs = (start + 1..=(start + widest).min(end) * usize::from(may_start))
            .filter_map(|end| suspect(start..end));
        // A wider run has to be clearly calmer, since a jump of one step also stands out of those around it.
        let best =
            runs.reduce(|best, wider| if wider.0 < 0.5 * best.0 { wider } else { best }).map(|it| it.1);
        start = best.as_ref().map_or(start + 1, |it| it.steps.end + 2);
        found.extend(best.filter(|it| it.steps.len() > 1));
    }
    found
}

/// `clip` with each side of each of `smears` carried on up to its cut.
fn sharpened(clip: &Clip, smears: &[Smear]) -> Clip {
    fn carry_on<T: Copy>(values: &mut [T], smears: &[Smear], next: impl Fn(T, T) -> T) {
        for smear in smears.iter().filter(|_| values.len() > 1).collect::<Vec<_>>() {
            (smear.steps.start + 1..=smear.cut())
                .for_each(|at| values[at] = next(values[at - 2], values[at - 1]));
            (smear.cut() + 1..smear.steps.end)
                .rev()
                .for_each(|at| values[at] = next(values[at + 2], values[at + 1]));
        }
    }
    let mut sharp = clip.clone();
    for own in &mut sharp.joints {
        let (mut turns, mut places) = (own.rotation.values().to_vec(), own.translation.values().to_vec());
        carry_on(&mut turns, smears, |from, to| to * Quat::from_scaled_axis(turn_between(from, to)));
        carry_on(&mut places, smears, |from, to| 2.0 * to - from);
        (own.rotation, own.translation) = (Track::new(turns), Track::new(places));
    }
    sharp
}

/// The smeared jumps of the whole body, or of most of its pose. One limb that snaps so is taken to be keyed.
pub(crate) fn find(character: &Character, clip: &Clip, tracks: &LegTracks) -> Vec<Smear> {
    let (mut smears, least) = (suspects(tracks, character.scale()), VISIBLE_JUMP * character.scale());
    if smears.is_empty() {
        return smears;
    }
    let sharp = sharpened(clip, &smears);
    let legs = LegTracks::read(character, &sharp, tracks.first_frame, |_| Vec3::ZERO);
    let (jumps, turns) =
        (jumps::teleports(&legs, least, character.scale()), jumps::turns(&legs, VISIBLE_JUMP));
    let seams = seams::in_pose(character, &sharp, tracks.first_frame, LASTING * least);
    smears.retain(|smear| {
        let (cut, lags) = (smear.cut(), |seconds: f32| seconds / LAG);
        let turns = lags(smear.seconds(tracks.frame_time)) < 1.5 && turns.iter().any(|it| it.0 == cut);
        // An animator throws a whole body into a punch within two frames of a film.
        let is_join = lags(smear.steps.len() as f32 * tracks.frame_time) < 1.9
            && seams.iter().any(|it| it.frame == cut && it.is_wide());
        jumps
            .iter()
            .any(|it| it.0 == cut && it.1.length() > smear.least(tracks.frame_time) * character.scale())
            || turns
            || is_join
    });
    smears
}

/// `clip` with each smeared jump made a jump of one frame, which the stages that follow can mend.
pub(super) fn sharpen(character: &Character, clip: &Clip, tracks: &LegTracks) -> Option<Clip> {
    let smears = find(character, clip, tracks);
    (!smears.is_empty()).then(|| sharpened(clip, &smears))
}
