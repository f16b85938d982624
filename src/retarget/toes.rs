//! Bends toes that are longer than the source's, which at the same angle would go through the floor.

use glam::Quat;

use super::person::Person;
use crate::anim::{Clip, Track};
use crate::ik::reach::{ground_heights, sole_heights};
use crate::math::smoothstep;
use crate::rig::{LegPose, LegTracks, Sole};

/// Toes bend up from their sole by no more than this many radians.
const MOST_BEND: f32 = 1.4;
/// A foot that is pitched down between these angles, in radians, is turning onto its instep, with its toes behind it.
const ONTO_INSTEP: [f32; 2] = [1.9, 2.3];
/// Toes that point straight down have to swing far to rise at all, so a bend is spread over this many seconds.
const BENDING_TIME: f32 = 0.04;

/// The legs of `clip` are `tracks`, with each foot since raised by `rise(side, frame)` metres.
pub(super) fn keep_out_of_floor(
    person: &Person,
    clip: &mut Clip,
    tracks: &LegTracks,
    rise: impl Fn(usize, usize) -> f32,
) {
    let (character, timeline) = (person.character(), tracks.timeline());
    let mut heights = sole_heights(character, tracks);
    for (side, heights) in heights.iter_mut().enumerate() {
        heights.iter_mut().enumerate().for_each(|(frame, height)| *height += rise(side, frame));
    }
    let ground = ground_heights(&heights, timeline);
    for (side, sole) in Sole::all(character).into_iter().enumerate() {
        let Some(toes) = person.legs[side].digits[0].first() else { continue };
        // About the axis across the sole, up is negative.
        let turn = |frame: usize| {
            let pose = &tracks.legs[side][frame];
            -bend_to_raise(pose, ground[frame] - sole.tip(pose).y - rise(side, frame))
        };
        let needed: Vec<f32> = (0..timeline.len).map(turn).collect();
        let turns = timeline.smooth(&timeline.least_nearby(&needed, BENDING_TIME), BENDING_TIME / 2.0);
        let (across, track) = (person.neutral.local_side_axis(toes), &mut clip.joints[toes.joint].rotation);
        let bent =
            |frame: usize| track.at(frame) * Quat::from_axis_angle(across, turns[frame % timeline.len]);
        *track = Track::new((0..clip.frame_count).map(bent).collect());
    }
}

/// The radians by which the toes must bend up for their tip to gain `height`.
fn bend_to_raise(pose: &LegPose, height: f32) -> f32 {
    let toes = pose.toe_end - pose.toe;
    let (ahead, above) = (toes.dot(pose.sole_forward), toes.dot(pose.sole_up));
    // On a foot that lies on its side, a bend moves the tip sideways.
    let lever = ahead.hypot(above) * pose.sole_forward.y.hypot(pose.sole_up.y);
    if height <= 0.0 || lever < 0.5 * toes.length() {
        return 0.0;
    }
    let (bend, foot_pitch) = (above.atan2(ahead), pose.sole_forward.y.atan2(pose.sole_up.y));
    let wanted_pitch = ((bend + foot_pitch).sin() + height / lever).min(1.0).asin();
    let more = (wanted_pitch - foot_pitch).min(MOST_BEND) - bend;
    more.max(0.0) * smoothstep(ONTO_INSTEP[1], ONTO_INSTEP[0], foot_pitch.abs())
}
