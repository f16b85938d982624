//! Frames that a tracker missed, and filled with the one before.

use std::ops::Range;

use super::glitches::{Glitch, bridged};
use super::plants::may_be_raw;
use super::{Fault, FaultKind, RepairStage};
use crate::anim::Clip;
use crate::rig::{Character, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// A dropout lasts no longer than this many seconds.
const LONGEST: f32 = 0.3;
/// On a repeated frame nothing moves by this much, in metres for the reference leg.
const UNMOVED: f32 = 2e-5;
/// The body then catches up, in a step at least this many times as long as the next,
const CATCHING_UP: f32 = 1.6;
/// and than this, in metres for the reference leg.
const LEAST_CATCH_UP: f32 = 0.01;

/// `clip` with its dropouts bridged in every joint, if it has any.
pub(crate) fn mend(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    if !may_be_raw(tracks) {
        return None;
    }
    let (timeline, scale) = (tracks.timeline(), character.scale());
    let moved = |frame: usize| {
        let toes = tracks.legs.iter().map(|track| track[frame].toe.distance(track[frame - 1].toe));
        toes.fold(tracks.pelvis[frame].distance(tracks.pelvis[frame - 1]), f32::max) / scale
    };
    let repeats: Vec<bool> = (0..timeline.len).map(|frame| frame > 0 && moved(frame) < UNMOVED).collect();
    // A bridge needs two true frames on either side, which animation on twos does not have.
    let is_dropout = |gap: &Range<usize>| {
        let is_inside = gap.start >= tracks.first_frame + 2 && gap.end + 2 <= timeline.len;
        is_inside
            && gap.len() <= timeline.frames(LONGEST)
            && !repeats[gap.start - 1]
            && !repeats[gap.end + 1]
            && moved(gap.end) > LEAST_CATCH_UP.max(CATCHING_UP * moved(gap.end + 1))
    };
    let runs = timeline.runs(&repeats).into_iter().map(|(start, len)| start..start + len);
    let gaps: Vec<Range<usize>> = runs.filter(is_dropout).collect();
    let frames = gaps.iter().map(|gap| [gap.start, gap.end - 1]).collect();

    let carriers: Vec<usize> = character.skeleton().lineage(character.rig().pelvis?).collect();
    let is_kept = |joint: &usize| settings.root == RootRepair::Keep && carriers.contains(joint);
    let joints: Vec<usize> = (0..clip.joints.len()).filter(|joint| !is_kept(joint)).collect();
    let furthest = gaps.iter().map(|gap| moved(gap.end) * scale).fold(0.0, f32::max);
    let fault = Fault::at(FaultKind::Dropout, furthest, frames)?.repaired(RepairStage::Glitches, furthest);
    let glitches: Vec<Glitch> = gaps.into_iter().map(|gap| (gap, joints.clone())).collect();
    Some((bridged(clip, tracks.first_frame, &glitches), vec![fault]))
}
