//! Filters the noise that is measured in each joint, and no more than that, so that impacts stay sharp.

use super::proof::noise;
use crate::math::smoothstep;
use glam::{Quat, Vec4};

use super::{Fault, FaultKind, RepairStage};
use crate::anim::{Clip, Track};
use crate::math::{Timeline, same_side};
use crate::rig::{Character, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// A clip whose ankles and toes jitter by less than this RMS, in metres for the reference leg, is clean.
const LEAST_JITTER: f32 = 0.002;

/// The sigma of the filter, in seconds.
const SMOOTHING: f32 = 0.05;
/// No value is moved by more than this many times its jitter. What lies further out is motion.
const PEAKS: f32 = 2.0;

/// `values`, from `first` on, without their jitter. `None` if they have none.
fn filtered(values: &[Vec4], first: usize, timeline: Timeline, strength: f32) -> Option<Vec<Vec4>> {
    let most = PEAKS * strength * noise(values.get(first..)?, timeline).0;
    (most > 0.0).then(|| {
        // Mirroring the ends through themselves keeps their velocity, and a loop's seam closed.
        let (motion, margin) =
            (&values[first..], timeline.frames(4.0 * SMOOTHING).min(values.len() - first - 1));
        let last = motion.len() - 1;
        let before = (1..=margin).rev().map(|step| 2.0 * motion[0] - motion[step]);
        let after = (1..=margin).map(|step| 2.0 * motion[last] - motion[last - step]);
        let padded: Vec<Vec4> = before.chain(motion.iter().copied()).chain(after).collect();
        let timeline = Timeline { len: padded.len(), cyclic: false, ..timeline };
        // Smoothing what the first pass took away, and putting it back, keeps the peaks of the motion.
        let once = timeline.smooth(&padded, SMOOTHING);
        let twice = timeline.smooth(&once, SMOOTHING);
        let smooth =
            |at: usize| padded[at] + (2.0 * once[at] - twice[at] - padded[at]).clamp_length_max(most);
        values[..first].iter().copied().chain((margin..=margin + last).map(smooth)).collect()
    })
}

/// `clip` with its jitter filtered, if its feet have any.
pub(crate) fn filter(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let (timeline, first, strength) = (tracks.timeline(), tracks.first_frame, settings.jitter_strength);
    let of_foot = |track: &Vec<crate::rig::LegPose>| {
        let (size, sure) = noise(
            &track[first..].iter().map(|pose| (pose.toe - pose.hip).extend(0.0)).collect::<Vec<_>>(),
            timeline,
        );
        size * sure
    };
    let in_feet = tracks.legs.iter().map(of_foot).fold(0.0, f32::max);
    let share = if settings.whole_body {
        1.0
    } else {
        smoothstep(0.75, 1.5, in_feet / (LEAST_JITTER * character.scale()))
    };
    if share == 0.0 {
        return None;
    }
    let strength = strength * share;
    let (mut clip, mut count) = (clip.clone(), 0);
    let is_leg = |joint: usize| (0..tracks.legs.len()).any(|leg| character.is_in_leg(joint, leg));
    for (joint, own) in clip
        .joints
        .iter_mut()
        .enumerate()
        .filter(|&(joint, _)| settings.whole_body || character.moves_a_leg(joint))
    {
        let rotations = filtered(&same_side(own.rotation.values()), first, timeline, strength);
        let is_kept_root =
            settings.root == RootRepair::Keep && character.moves_a_leg(joint) && !is_leg(joint);
        let places: Vec<Vec4> = own.translation.values().iter().map(|place| place.extend(0.0)).collect();
        let places = filtered(&places, first, timeline, strength).filter(|_| !is_kept_root);
        count += usize::from(rotations.is_some() || places.is_some());
        if let Some(values) = rotations {
            own.rotation =
                Track::new(values.into_iter().map(|value| Quat::from_vec4(value).normalize()).collect());
        }
        if let Some(values) = places {
            own.translation = Track::new(values.into_iter().map(Vec4::truncate).collect());
        }
    }
    (count > 0)
        .then(|| (clip, vec![Fault::new(FaultKind::Jitter, in_feet).repaired(RepairStage::Jitter, 0.0)]))
}
