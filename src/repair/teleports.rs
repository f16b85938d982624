//! A tracker that loses a body and finds it again moves it in one frame, and leaves it there.

use glam::{Affine3A, Vec3};

use super::plants::may_be_raw;
use super::{Fault, FaultKind, RepairStage};
use crate::anim::{Clip, JointTracks};
use crate::math::{median, median_by_axis};
use crate::rig::{Character, LegTracks, move_root, root_motion};
use crate::settings::{RepairSettings, RootRepair};

/// A teleport is longer than this, in metres for the reference leg,
const LEAST_LENGTH: f32 = 0.08;
/// and than this acceleration would give, in m/s².
const MOST_ACCELERATION: f32 = 90.0;
/// It is told from this many steps on either side,
const NEIGHBOURS: usize = 3;
/// which typically differ by less than this share of it.
const CALM_SHARE: f32 = 0.2;
/// Each foot goes at least this share of the way with it.
const CARRIED_SHARE: f32 = 0.6;

/// What `point` does between `frame` and the next beyond what it does around then, and how much that varies.
fn excess(tracks: &LegTracks, frame: usize, point: impl Fn(usize) -> Vec3) -> (Vec3, f32) {
    let step = |frame: usize| point(frame + 1) - point(frame);
    let near = frame.saturating_sub(NEIGHBOURS).max(tracks.first_frame)
        ..(frame + NEIGHBOURS + 1).min(tracks.frame_count() - 1);
    let others = near.filter(|&other| other != frame).map(&step);
    let usual = median_by_axis(others.clone());
    (step(frame) - usual, median(others.map(|step| step.distance(usual))).unwrap_or(0.0))
}

/// `clip` without its teleports, if it has any.
pub(crate) fn mend(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    if settings.root == RootRepair::Keep || !may_be_raw(tracks) {
        return None;
    }
    let least = (LEAST_LENGTH * character.scale()).max(MOST_ACCELERATION * tracks.frame_time.powi(2))
        / settings.glitch_strength;
    let (pelvis, last) = (&tracks.pelvis, tracks.frame_count() - 1);
    let teleport = |frame: usize| {
        let (jump, unrest) = excess(tracks, frame, |frame| pelvis[frame]);
        let is_carried = |leg: usize| {
            excess(tracks, frame, |frame| tracks.legs[leg][frame].toe).0.dot(jump)
                > CARRIED_SHARE * jump.length_squared()
        };
        let is_teleport = jump.length() > least && unrest < CALM_SHARE * jump.length();
        (is_teleport && (0..tracks.legs.len()).all(is_carried)).then_some((frame + 1, jump))
    };
    let kinks = |frame: &usize| {
        let step = |frame: usize| pelvis[frame + 1] - pelvis[frame];
        [frame.saturating_sub(1), (frame + 1).min(last - 1)]
            .iter()
            .any(|&other| step(other).distance(step(*frame)) > 0.5 * least)
    };
    let found: Vec<(usize, Vec3)> = (tracks.first_frame..last).filter(kinks).filter_map(teleport).collect();
    let frames = found.iter().map(|&(frame, _)| [frame, frame]).collect();
    let longest = found.iter().map(|(_, jump)| jump.length()).fold(0.0, f32::max);
    let fault = Fault::at(FaultKind::Teleport, longest, frames)?;

    let mut offsets = vec![Vec3::ZERO; last + 1];
    found.iter().for_each(|&(frame, jump)| offsets[frame] = jump);
    (1..=last).for_each(|frame| offsets[frame] = offsets[frame] + offsets[frame - 1]);
    // Most of the clip stays where it was.
    let usual = median_by_axis(offsets.iter().copied());
    let root = root_motion(character, clip, tracks).0?;
    let local = |frame: usize| {
        let back = if frame < tracks.first_frame { Vec3::ZERO } else { usual - offsets[frame] };
        move_root(character, root, |joint| clip.joints[joint].at(frame), Affine3A::from_translation(back))
    };
    let mut mended = clip.clone();
    mended.joints[root] = JointTracks::from_transforms(&(0..=last).map(local).collect::<Vec<_>>());
    let furthest = offsets.iter().map(|offset| offset.distance(usual)).fold(0.0, f32::max);
    Some((mended, vec![fault.repaired(RepairStage::Glitches, furthest)]))
}
