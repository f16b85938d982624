//! Frames that repeat the one before: held by an animator who works on twos, or missed by a tracker.

use std::ops::Range;

use super::bridge::{Glitch, bridged};
use super::fault::{Fault, FaultKind};
use super::proof::{CALM_SHARE, LONGEST, least_jump};
use super::stage::RepairStage;
use crate::anim::{Clip, JointTracks};
use crate::rig::{Character, LegTracks};
use crate::settings::{RepairSettings, RootRepair};

/// The brief runs of a clip's frames on which nothing moves.
pub(super) struct Repeats(pub Vec<Range<usize>>, usize);

impl Repeats {
    pub fn of(clip: &Clip) -> Self {
        let moving: Vec<&JointTracks> = clip
            .joints
            .iter()
            .filter(|it| !it.rotation.is_constant() || !it.translation.is_constant())
            .collect();
        let repeats = |frame: usize| frame > 0 && moving.iter().all(|own| own.at(frame) == own.at(frame - 1));
        let (flags, longest) = (
            Vec::from_iter((0..clip.frame_count).map(repeats)),
            (3.0 * f64::from(LONGEST) / clip.frame_time).round() as usize,
        );
        let timeline =
            crate::math::Timeline { len: flags.len(), cyclic: false, frame_time: clip.frame_time as f32 };
        let runs = timeline
            .runs(&flags)
            .into_iter()
            .filter(|&(_, len)| len <= longest)
            .map(|(start, len)| start..start + len);
        Self(runs.collect(), flags.iter().filter(|repeats| !**repeats).count())
    }

    /// Whether so many of its poses are held that this is its style, or a tracker's habit.
    pub fn are_usual(&self) -> bool {
        self.0.len() > 2 && self.0.len() as f32 > CALM_SHARE * self.1 as f32
    }

    /// Whether nearly every pose is held, and as long as the last. No tracker misses frames so evenly.
    pub fn are_even(&self) -> bool {
        let even = self
            .0
            .windows(2)
            .filter(|pair| pair[0].len() == pair[1].len() && pair[0].end + 1 == pair[1].start);
        self.are_usual() && even.count() as f32 > (1.0 - CALM_SHARE) * self.0.len() as f32
    }

    /// `clip` with them bridged in every joint: `all`, or only those after which the body has to catch up.
    pub fn mend(
        &self,
        (character, clip, tracks): (&Character, &Clip, &LegTracks),
        settings: &RepairSettings,
        all: bool,
    ) -> Option<(Clip, Vec<Fault>)> {
        let moved = |frame: usize| {
            let toes = tracks.legs.iter().map(|track| track[frame].toe.distance(track[frame - 1].toe));
            toes.fold(tracks.pelvis[frame].distance(tracks.pelvis[frame - 1]), f32::max)
        };
        // It then goes on at the pace that it had before, which a pause that is meant does not.
        let catches_up = |gap: &Range<usize>| {
            let (pace, least) = (
                moved(gap.start - 1).midpoint(moved(gap.end + 1)),
                0.25 * least_jump(0.0, 1.0) * character.scale(),
            );
            let missed = moved(gap.end) - pace;
            missed > least && (missed / (pace * gap.len() as f32) - 1.0).abs() < 0.5
        };
        let is_inside =
            |gap: &&Range<usize>| gap.start >= tracks.first_frame + 2 && gap.end + 2 <= clip.frame_count;
        let gaps: Vec<&Range<usize>> =
            self.0.iter().filter(is_inside).filter(|gap| all || catches_up(gap)).collect();
        let carriers: Vec<usize> = character.skeleton().lineage(character.rig().pelvis?).collect();
        let is_kept = |joint: &usize| settings.root == RootRepair::Keep && carriers.contains(joint);
        let joints: Vec<usize> = (0..clip.joints.len()).filter(|joint| !is_kept(joint)).collect();
        let furthest = gaps.iter().map(|gap| moved(gap.end)).fold(0.0, f32::max);
        let fault = Fault::at(
            FaultKind::Dropout,
            furthest,
            gaps.iter().map(|gap| [gap.start, gap.end - 1]).collect(),
        )?;
        let glitches: Vec<Glitch> = gaps.into_iter().map(|gap| (gap.clone(), joints.clone())).collect();
        let mended =
            if all { in_betweens(clip, &glitches) } else { bridged(clip, tracks.first_frame, &glitches) };
        Some((mended, vec![fault.repaired(RepairStage::Glitches, furthest)]))
    }
}

/// A curve would go through other repeats, so these are filled along straight lines.
fn in_betweens(clip: &Clip, glitches: &[Glitch]) -> Clip {
    let mut poses: Vec<_> = (0..clip.frame_count).map(|frame| clip.pose(frame)).collect();
    for (gap, joints) in glitches {
        for (frame, &joint) in gap.clone().flat_map(|frame| joints.iter().map(move |joint| (frame, joint))) {
            let (own, share) = (&clip.joints[joint], (frame + 1 - gap.start) as f32 / (gap.len() + 1) as f32);
            if own.at(frame) != own.at(gap.end) {
                poses[frame][joint] = own.at(frame).lerp(&own.at(gap.end), share);
            }
        }
    }
    Clip { joints: Clip::from_poses("", &poses, clip.frame_time).joints, ..clip.clone() }
}

/// Holds the poses of a `fixed` clip wherever its `source` holds them as a style.
pub(crate) fn hold_again(source: &Clip, fixed: &mut Clip) {
    let repeats = Repeats::of(source);
    for (own, _) in
        fixed.joints.iter_mut().zip(&source.joints).filter(|(own, was)| repeats.are_usual() && own != was)
    {
        let mut locals: Vec<_> = (0..source.frame_count).map(|frame| own.at(frame)).collect();
        repeats.0.iter().cloned().flatten().for_each(|frame| locals[frame] = locals[frame - 1]);
        *own = JointTracks::from_transforms(&locals);
    }
}

/// Whether `clip` holds its poses as a style, so that its steps are no pops.
pub(crate) fn is_stepped(clip: &Clip) -> bool {
    Repeats::of(clip).are_usual()
}
