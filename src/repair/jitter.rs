//! Filters the noise that is measured in each joint, and no more than that, so that impacts stay sharp.

use glam::{Quat, Vec4};

use super::{Fault, FaultKind, RepairStage};
use crate::anim::{Clip, Track};
use crate::math::{Timeline, median, same_side};
use crate::rig::{Character, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// Jitter is measured between frames this many seconds apart, so that resampling does not hide it.
const LAG: f32 = 1.0 / 30.0;
/// A clip whose ankles and toes jitter by less than this RMS, in metres for the reference leg, is clean.
const LEAST_JITTER: f32 = 0.002;
/// It takes this many seconds to tell jitter from quick moves.
const LEAST_TIME: f32 = 1.0;
/// The sigma of the filter, in seconds.
const SMOOTHING: f32 = 0.05;
/// No value is moved by more than this many times its jitter. What lies further out is motion.
const PEAKS: f32 = 2.0;

/// The RMS length of the white noise in `values`. It reverses their acceleration from one sample to the
/// next, which motion does not.
fn jitter(values: &[Vec4], timeline: Timeline) -> f32 {
    let lag = timeline.frames(LAG).max(1);
    let kink = |frame: usize| values[frame - lag] - 2.0 * values[frame] + values[frame + lag];
    let reversals = (lag..values.len().saturating_sub(2 * lag))
        .step_by(lag)
        .map(|frame| -kink(frame).dot(kink(frame + lag)));
    // For noise of length s, the median reversal is about 3 s².
    (median(reversals).unwrap_or(0.0).max(0.0) / 3.0).sqrt()
}

/// `values`, from `first` on, without their jitter. `None` if they have none.
fn filtered(values: &[Vec4], first: usize, timeline: Timeline, strength: f32) -> Option<Vec<Vec4>> {
    let most = PEAKS * strength * jitter(values.get(first..)?, timeline);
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
        jitter(
            &track[first..].iter().map(|pose| (pose.toe - pose.hip).extend(0.0)).collect::<Vec<_>>(),
            timeline,
        )
    };
    let in_feet = tracks.legs.iter().map(of_foot).fold(0.0, f32::max);
    let is_shaky = in_feet > LEAST_JITTER * character.scale() && timeline.len >= timeline.frames(LEAST_TIME);
    if !is_shaky && !settings.whole_body {
        return None;
    }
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
