//! Moves the segments of a body in the world, however its joints hang from each other.

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use crate::anim::{Clip, Track};
use crate::rig::physique::{Anatomy, Segment};
use crate::rig::{Character, turned_locally};

/// A turn about the world's origin, and then a shift.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub turn: Quat,
    pub shift: Vec3,
}

impl Motion {
    /// A `turn` that also takes the point `from` to `to`.
    pub fn taking(turn: Quat, from: Vec3, to: Vec3) -> Self {
        Self { turn, shift: to - turn * from }
    }

    #[inline]
    pub fn of(&self, point: Vec3) -> Vec3 {
        self.turn * point + self.shift
    }
}

/// One for each segment, by its index.
pub(super) type Motions = [Motion; Segment::COUNT];

/// Gives the three segments of `limb`, whose joints are at `joints`, these `turns`, with its top joint taken to `top`.
pub(super) fn bend_limb(motions: &mut Motions, limb: usize, joints: [Vec3; 3], top: Vec3, turns: [Quat; 3]) {
    let mut above = Motion::taking(Quat::IDENTITY, joints[0], top);
    for ((segment, joint), turn) in Segment::of_limb(limb).into_iter().zip(joints).zip(turns) {
        above = Motion::taking(turn, joint, above.of(joint));
        motions[segment.index()] = above;
    }
}

/// Moves each segment that `is_moved` by what `motions` gives for each frame and its world pose. Only the main bones of
/// that pose are filled in.
pub(super) fn apply(
    (character, anatomy): (&Character, &Anatomy),
    clip: &mut Clip,
    is_moved: impl Fn(Segment) -> bool,
    motions: impl Fn(usize, &[Affine3A]) -> Motions + Sync,
) {
    let skeleton = character.skeleton();
    // The joints at which one segment starts on another, or on none.
    let start = |joint: usize| {
        let (own, above) =
            (anatomy.bones[joint]?, skeleton.lineage(joint).skip(1).find_map(|above| anatomy.bones[above]));
        (Some(own) != above).then_some((joint, own, above))
    };
    let starts = || (0..skeleton.joints.len()).filter_map(start);
    let mut posed: Vec<usize> = starts()
        .map(|it| it.0)
        .chain(anatomy.neck.last().copied())
        .flat_map(|joint| skeleton.lineage(joint))
        .collect();
    posed.sort_unstable();
    posed.dedup();
    let written: Vec<_> = starts().filter(|&(_, own, _)| is_moved(own)).collect();
    let mut locals = vec![(Vec3::ZERO, Quat::IDENTITY); clip.frame_count * written.len()];
    let frames = locals.par_chunks_mut(written.len().max(1)).enumerate().with_min_len(128);
    frames.for_each_init(
        || vec![Affine3A::IDENTITY; skeleton.joints.len()],
        |world, (frame, locals)| {
            let parent_of = |world: &[Affine3A], joint: usize| {
                skeleton.joints[joint].parent.map_or(character.world_from_model, |parent| world[parent])
            };
            posed.iter().for_each(|&joint| {
                world[joint] = parent_of(world, joint) * clip.joints[joint].at(frame).to_affine()
            });
            let motions = motions(frame, world);
            for (local, &(joint, own, above)) in locals.iter_mut().zip(&written) {
                let (was, motion) = (clip.joints[joint].at(frame), motions[own.index()]);
                let carried = above.map_or(Motion::default(), |above| motions[above.index()]);
                *local = (
                    was.translation,
                    turned_locally(&world[joint], was.rotation, carried.turn.conjugate() * motion.turn),
                );
                if above.is_none() || above != own.parent() {
                    let place = Vec3::from(world[joint].translation);
                    let missed = carried.turn.conjugate() * (motion.of(place) - carried.of(place));
                    local.0 += parent_of(world, joint).matrix3.inverse_or_zero() * missed;
                }
            }
        },
    );
    for (index, &(joint, ..)) in written.iter().enumerate() {
        let (places, turns) = locals[index..].iter().step_by(written.len()).copied().unzip();
        (clip.joints[joint].translation, clip.joints[joint].rotation) =
            (Track::new(places), Track::new(turns));
    }
}
