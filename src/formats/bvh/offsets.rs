//! Position channels usually replace a joint's `OFFSET`. A few writers mean them to be added to it.

use glam::Vec3;

use super::channels::Part;
use super::header::Header;
use crate::anim::{Clip, Track};
use crate::math::{mean, median};

/// No bone stays shorter than this share of its `OFFSET`, so such channels do not give its length.
const LEAST_LENGTH_SHARE: f32 = 0.1;

/// What must be added to each joint's position channels; nothing where they replace the offsets.
pub(super) fn to_add(header: &Header, clip: &Clip) -> Vec<Vec3> {
    let joints = &header.skeleton.joints;
    let replaced = |joint: usize| {
        let mut offset = Vec3::ZERO;
        header.channels[joint]
            .axes(Part::Position)
            .for_each(|axis| offset[axis] = joints[joint].rest.translation[axis]);
        offset
    };
    // A root's offset says nothing of where it goes.
    let bones =
        (0..joints.len()).filter(|&joint| joints[joint].parent.is_some() && replaced(joint) != Vec3::ZERO);
    let share = |joint: usize| {
        let lengths = clip.joints[joint].translation.values().iter().map(|place| place.length());
        Some(mean(lengths)? / joints[joint].rest.translation.length())
    };
    let are_added = median(bones.filter_map(share)).is_some_and(|share| share < LEAST_LENGTH_SHARE);
    (0..joints.len()).filter(|_| are_added).map(replaced).collect()
}

/// `clip` with each joint moved by `sign` times its one of `offsets`.
pub(super) fn shifted(clip: &Clip, offsets: &[Vec3], sign: f32) -> Clip {
    let mut clip = clip.clone();
    for (tracks, &offset) in clip.joints.iter_mut().zip(offsets) {
        tracks.translation =
            Track::new(tracks.translation.values().iter().map(|&place| place + sign * offset).collect());
    }
    clip
}
