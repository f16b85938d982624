//! Legs that a tracker has taken for each other for too long to bridge. They are changed back.

use glam::Quat;
use glam::Vec4;

use super::{Fault, FaultKind, RepairStage};
use crate::anim::{Clip, Track};
use crate::rig::{Character, LegTracks};
use crate::settings::RepairSettings;

/// As they change places, the legs' joints jump by this many radians in all, and would jump by under half of
/// that if each went on as the other.
const LEAST_JUMP: f32 = 0.35;

/// They stay swapped for this many seconds. Any briefer is a glitch, and is bridged.
const LASTING: std::ops::Range<f32> = 0.11..2.0;

/// `clip` with its legs changed back wherever they are swapped, if they ever are.
pub(crate) fn mend(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let [left, right] = &character.rig().legs[..] else { return None };

    let mut pairs = vec![[left.hip, right.hip], [left.knee, right.knee], [left.ankle, right.ankle]];
    let at = |joint: usize, frame: usize| clip.joints[joint].rotation.at(frame);
    // How far `joint` is on `frame` from where `like` was heading.
    let miss = |joint: usize, like: usize, frame: usize| {
        let heading = at(like, frame - 1) * (at(like, frame - 2).conjugate() * at(like, frame - 1));
        2.0 * (heading.conjugate() * at(joint, frame)).xyz().length()
    };
    let changes_places = |frame: &usize| {
        let own: f32 = pairs.iter().flatten().map(|&joint| miss(joint, joint, *frame)).sum();
        let crossed = || pairs.iter().map(|&[a, b]| miss(a, b, *frame) + miss(b, a, *frame)).sum::<f32>();
        own > LEAST_JUMP / settings.glitch_strength && crossed() < 0.5 * own
    };
    let frames = tracks.first_frame + 2..clip.frame_count;
    let (mut changes, mut swaps) = (frames.filter(changes_places).peekable(), Vec::new());
    while let Some(start) = changes.next() {
        let lasts = |end: &usize| (end - start) as f32 * tracks.frame_time;
        let end = changes.next_if(|end| lasts(end) < LASTING.end).filter(|end| LASTING.contains(&lasts(end)));
        swaps.extend(end.map(|end| [start, end - 1]));
    }

    let fault = Fault::at(FaultKind::Swap, 0.0, swaps)?;

    pairs.extend(left.toe.zip(right.toe).map(<[usize; 2]>::from));
    // The legs may have been exchanged as they are, or mirrored along any axis. The right way leaves the least jump.
    let mirrors = [
        Vec4::ONE,
        Vec4::new(1.0, -1.0, -1.0, 1.0),
        Vec4::new(-1.0, 1.0, -1.0, 1.0),
        Vec4::new(-1.0, -1.0, 1.0, 1.0),
    ];
    let mirrored =
        |joint: usize, frame: usize, mirror: Vec4| Quat::from_vec4(Vec4::from(at(joint, frame)) * mirror);
    let both_ways = || pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let jump = |mirror: Vec4| -> f32 {
        let edges = fault.frames.iter().flat_map(|&[first, last]| [(first - 1, first), (last + 1, last)]);
        edges
            .flat_map(|(outside, inside)| {
                both_ways().map(move |(joint, other)| {
                    at(joint, outside).angle_between(mirrored(other, inside, mirror))
                })
            })
            .sum()
    };
    let mirror = mirrors.into_iter().min_by(|&a, &b| jump(a).total_cmp(&jump(b)))?;
    let mut mended = clip.clone();
    for (joint, other) in both_ways() {
        let mut rotations: Vec<Quat> = (0..clip.frame_count).map(|frame| at(joint, frame)).collect();
        for frame in fault.frames.iter().flat_map(|&[first, last]| first..=last) {
            rotations[frame] = mirrored(other, frame, mirror);
        }
        mended.joints[joint].rotation = Track::new(rotations);
    }
    Some((mended, vec![fault.repaired(RepairStage::Glitches, 0.0)]))
}
