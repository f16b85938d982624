//! Poses that the clips of one file share, as where one ends and the next begins. A game cuts between them there.

use crate::anim::Clip;
use crate::math::horizontal;
use crate::rig::Character;

/// Two poses are one if no joint is further than this from its place in the other, in metres for the reference leg.
const SAME_POSE: f32 = 0.005;

fn is_same(character: &Character, [(a, at_a), (b, at_b)]: [(&Clip, usize); 2]) -> bool {
    let legs = character.rig().legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle]);
    let is_alike =
        |joint: usize| a.joints[joint].rotation.at(at_a).dot(b.joints[joint].rotation.at(at_b)).abs() > 0.999;
    let places = |clip: &Clip, frame: usize| {
        let pelvis = horizontal(character.place_of(character.rig().pelvis.unwrap_or(0), clip, frame));
        legs.clone().map(|joint| character.place_of(joint, clip, frame) - pelvis).collect::<Vec<_>>()
    };
    legs.clone().all(is_alike)
        && places(a, at_a)
            .iter()
            .zip(places(b, at_b))
            .all(|(a, b)| a.distance(b) < SAME_POSE * character.scale())
}

/// Whether the legs of `clip` start, and end, as those of another clip of its file do. A variant that moves its legs
/// the same way throughout gets the same fix, and so does not count.
pub(super) fn shared(character: &Character, clip: &Clip) -> [bool; 2] {
    let is_variant = |other: &Clip| {
        other.frame_count == clip.frame_count
            && (0..=8)
                .map(|step| step * (clip.frame_count - 1) / 8)
                .all(|at| is_same(character, [(clip, at), (other, at)]))
    };
    let is_own =
        character.asset.clips.iter().any(|own| own.name == clip.name && own.frame_count == clip.frame_count);
    [0, clip.frame_count - 1].map(|end| {
        let has_it = |other: &&Clip| {
            [0, other.frame_count - 1].iter().any(|&at| is_same(character, [(clip, end), (other, at)]))
        };
        is_own
            && character
                .asset
                .clips
                .iter()
                .filter(|other| other.frame_count > 2)
                .filter(has_it)
                .any(|other| !is_variant(other))
    })
}
