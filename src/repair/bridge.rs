//! Fills a few frames from those on either side.

use std::ops::Range;

use glam::{Quat, Vec4};

use crate::anim::{Clip, Track};

/// The frames of each glitch, and the joints that take part in it.
pub(super) type Glitch = (Range<usize>, Vec<usize>);

/// The cubic through two values before `gap` and two after it, on `frame` of a clip of `frames`.
pub(super) fn bridge(
    values: impl Fn(usize) -> Vec4,
    gap: &Range<usize>,
    frame: usize,
    frames: Range<usize>,
) -> Vec4 {
    // Knots that were close together would swing a long bridge far out on their noise.
    let apart = gap.len().div_ceil(2);
    let before = (gap.start - 1).saturating_sub(apart).max(frames.start);
    let knots = [before, gap.start - 1, gap.end, (gap.end + apart).min(frames.end - 1)];
    let from = |knot: usize, to: usize| to as f32 - knot as f32;
    let share = |knot: usize| -> f32 {
        knots
            .iter()
            .filter(|&&other| other != knot)
            .map(|&other| from(other, frame) / from(other, knot))
            .product()
    };
    knots.iter().map(|&knot| values(knot) * share(knot)).sum()
}

/// `gaps` in order, with those that overlap or leave no clean frames between them made one.
pub(super) fn joined(mut gaps: Vec<Range<usize>>) -> Vec<Range<usize>> {
    gaps.sort_by_key(|gap| gap.start);
    gaps.dedup_by(|next, kept| {
        let touches = next.start < kept.end + 2;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    gaps
}

pub(super) fn bridged(clip: &Clip, first: usize, glitches: &[Glitch]) -> Clip {
    let (frames, mut clip) = (first..clip.frame_count, clip.clone());
    for (joint, tracks) in clip.joints.iter_mut().enumerate() {
        let gaps = joined(
            glitches
                .iter()
                .filter(|(_, joints)| joints.contains(&joint))
                .map(|(gap, _)| gap.clone())
                .collect(),
        );
        if gaps.is_empty() {
            continue;
        }
        let (mut rotations, mut translations) =
            (tracks.rotation.values().to_vec(), tracks.translation.values().to_vec());
        for (gap, frame) in gaps.iter().flat_map(|gap| gap.clone().map(move |frame| (gap, frame))) {
            if let Some(rotation) = rotations.get_mut(frame) {
                let before = tracks.rotation.at(gap.start - 1);
                let near = |frame: usize| {
                    Vec4::from(tracks.rotation.at(frame)) * before.dot(tracks.rotation.at(frame)).signum()
                };
                *rotation = Quat::from_vec4(bridge(near, gap, frame, frames.clone())).normalize();
            }
            if let Some(translation) = translations.get_mut(frame) {
                *translation =
                    bridge(|frame| tracks.translation.at(frame).extend(0.0), gap, frame, frames.clone())
                        .truncate();
            }
        }
        (tracks.rotation, tracks.translation) = (Track::new(rotations), Track::new(translations));
    }
    clip
}
