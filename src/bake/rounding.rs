//! Rounds off a kink that a fix has put in one leg, which costs far less planting than to fade the fix.

use glam::{Quat, Vec3};

use super::Staged;
use crate::anim::{Clip, Track};
use crate::math::smoothstep;
use crate::measure::{Flaw, FlawKind};
use crate::repair::proof::{LAG, turn_between};

/// Smooths what `fixed` adds to the turns of each leg, by a Gaussian of `sigma` seconds, around its `pops`.
pub(super) fn round_off(take: &Staged, fixed: &mut Clip, pops: &[Flaw], sigma: f32) {
    let (character, timeline) = (&take.character, take.tracks.timeline());
    let (lag, limit) =
        (timeline.frames(LAG).max(1) as isize, 0.01 * FlawKind::FootPop.limit(character.scale()));
    for leg in 0..take.tracks.legs.len() {
        let joints = Vec::from_iter((0..fixed.joints.len()).filter(|&joint| character.is_in_leg(joint, leg)));
        let kink = |joint: usize, frame: usize| {
            let [before, now, after] = [-lag, 0, lag].map(|by| {
                let frame = timeline.step(frame, by);
                character.place_of(joint, fixed, frame) - character.place_of(joint, &take.clip, frame)
            });
            (before - 2.0 * now + after).length()
        };
        let mut is_kinked = vec![false; timeline.len];
        for frame in pops.iter().flat_map(|pop| timeline.frames_of((pop.start, pop.end + 1 - pop.start))) {
            is_kinked[frame] = joints.iter().any(|&joint| kink(joint, frame) > 0.7 * limit);
        }
        if !is_kinked.contains(&true) {
            continue;
        }
        let (away, reach) = (timeline.seconds_from(&is_kinked), sigma + lag as f32 * timeline.frame_time);
        for joint in joints {
            let (was, now) = (&take.clip.joints[joint].rotation, &fixed.joints[joint].rotation);
            let added: Vec<Vec3> =
                (0..timeline.len).map(|frame| turn_between(was.at(frame), now.at(frame))).collect();
            let smooth = timeline.smooth(&added, sigma);
            let rounded = |frame: usize| {
                let at = frame % timeline.len;
                let is_free = frame >= take.tracks.first_frame && take.wishes.shares[frame] > 0.0;
                match smoothstep(2.5 * reach, reach, away[at].min(1e3)) * f32::from(is_free) {
                    0.0 => now.at(frame),
                    share => was.at(frame) * Quat::from_scaled_axis(added[at].lerp(smooth[at], share)),
                }
            };
            if !now.same_as(was) {
                fixed.joints[joint].rotation = Track::new((0..fixed.frame_count).map(rounded).collect());
            }
        }
    }
}
