//! Recognises motion among a file's arrays, by their keys and shapes.

use super::array::{Array, LONGEST_LIST};
use super::bodies::{SMPL_BODY_JOINTS, SMPL_JOINTS};
use super::field::{Field, Holds};

/// The keys of SMPL's rotations, each with its first joint. Many files have both the whole and its parts.
const SMPL_ROTATIONS: [(&str, usize); 7] = [
    ("poses", 0),
    ("pose", 0),
    ("fullpose", 0),
    ("global_orient", 0),
    ("root_orient", 0),
    ("body_pose", 1),
    ("pose_body", 1),
];
const SMPL_SHIFTS: [&str; 2] = ["trans", "transl"];
/// A lone array has no key, and `numpy.savez` calls an unnamed one `arr_0`.
const POSITIONS: [&str; 7] = ["posed_joints", "motion", "joints", "joints3d", "positions", "arr_0", ""];
/// What Kimodo stores beside its positions.
const BESIDE_POSITIONS: [(&str, Holds); 3] = [
    ("global_rot_mats", Holds::WorldRotations),
    ("local_rot_mats", Holds::LocalRotations),
    ("root_positions", Holds::WorldPositions),
];

#[derive(Debug)]
pub(super) struct Layout {
    pub(super) joints: usize,
    /// The fields of each take. All are written; of those that say the same, the first is read.
    pub(super) takes: Vec<Vec<Field>>,
}

pub(super) fn find<'a>(arrays: &'a [Array], key: &str) -> Option<&'a Array> {
    arrays.iter().find(|array| array.key == key)
}

impl Layout {
    pub(super) fn recognise(arrays: &[Array], members: &[Vec<u8>]) -> Option<Self> {
        let positions =
            || POSITIONS.iter().find_map(|key| Self::of_positions(find(arrays, key)?, arrays, members));
        Self::of_smpl(arrays).or_else(positions)
    }

    fn of_smpl(arrays: &[Array]) -> Option<Self> {
        let field = |key, holds, first_joint| Field::new(holds, find(arrays, key)?.clone(), first_joint);
        let mut fields: Vec<Field> = SMPL_ROTATIONS
            .iter()
            .filter_map(|&(key, first)| field(key, Holds::LocalRotations, first))
            .collect();
        let frames = fields.first()?.frames();
        let is_whole =
            (0..SMPL_BODY_JOINTS).all(|joint| fields.iter().any(|field| field.joints().contains(&joint)));
        // In the models with fingers, the joints after the body's are not SMPL's two hands.
        let has_hands = fields.iter().any(|field| field.joints().end == SMPL_JOINTS);
        for key in SMPL_SHIFTS.into_iter().filter(|key| find(arrays, key).is_some()) {
            fields.push(field(key, Holds::RootShift, 0).filter(|shift| shift.joints().len() == 1)?);
        }
        let joints = if has_hands { SMPL_JOINTS } else { SMPL_BODY_JOINTS };
        (is_whole && fields.iter().all(|field| field.frames() == frames))
            .then(|| Self { joints, takes: vec![fields] })
    }

    fn of_positions(positions: &Array, arrays: &[Array], members: &[Vec<u8>]) -> Option<Self> {
        let mut positions = positions.clone();
        let count = match positions.shape()[..] {
            [_, _, 3] => None,
            // MDM puts the frames last.
            [takes, _, 3, frames] if frames != 3 => {
                positions.axes[1..].rotate_right(1);
                Some(takes)
            }
            [takes, _, _, 3] => Some(takes),
            _ => return None,
        };
        let lengths = find(arrays, "lengths").and_then(|lengths| lengths.numbers(members));
        let take = |index: usize| {
            let part = |array: &Array| match count {
                Some(count) => (array.axes.first()?.length == count).then(|| array.part(index)),
                None => Some(array.clone()),
            };
            let first = Field::new(Holds::WorldPositions, part(&positions)?, 0)?;
            let mut fields = vec![first.clone()];
            for (array, holds) in
                BESIDE_POSITIONS.iter().filter_map(|&(key, holds)| Some((find(arrays, key)?, holds)))
            {
                let joints = if holds == Holds::WorldPositions { 0..1 } else { first.joints() };
                fields.push(
                    Field::new(holds, part(array)?, 0)
                        .filter(|field| field.frames() == first.frames() && field.joints() == joints)?,
                );
            }
            // The frames past a take's length are only padding.
            if let Some(&length) = lengths.as_ref().and_then(|lengths| lengths.get(index)) {
                fields.iter_mut().for_each(|field| {
                    field.array.axes[0].length = (length as usize).clamp(1, first.frames())
                });
            }
            Some(fields)
        };
        let count = Some(count.unwrap_or(1)).filter(|&count| count <= LONGEST_LIST)?;
        let takes: Vec<Vec<Field>> = (0..count).map(take).collect::<Option<_>>()?;
        Some(Self { joints: takes.first()?[0].joints().len(), takes })
    }
}
