//! The features of HumanML3D and KIT-ML (Guo and others, 2022), to and from the positions of their joints.
//!
//! A row has the root's turn to the next frame as half its angle, the root's step along X and Z, and its height. Then
//! come the other joints' places and their 6D rotations, every joint's step, and four contacts. Places and steps are in
//! the frame that turns with the root.

use glam::{DVec3, Quat, Vec3};

use super::array::{Array, Scalar, find_any};
use super::bodies::{Body, KIT_JOINTS, SMPL_BODY_JOINTS};
use super::field::{Cut, Field, Holds};
use super::layout::{Kind, Layout, Take, UNNAMED};
use crate::formats::error::Result;
use crate::math::{horizontal, shortest_arc};

/// What differs between the two.
struct Set {
    joints: usize,
    /// The joints of the contacts, which are down while the square of their step is under `still`.
    feet: [usize; 4],
    still: f32,
    /// The rotations of an arm count from the root's, and not from the chest's.
    arms: [usize; 2],
}

const SETS: [Set; 2] = [
    Set { joints: SMPL_BODY_JOINTS, feet: [7, 10, 8, 11], still: 0.002, arms: [13, 14] },
    Set { joints: KIT_JOINTS, feet: [19, 20, 14, 15], still: 0.05, arms: [5, 8] },
];

fn set_of(row: &Field) -> Option<&'static Set> {
    SETS.iter().find(|set| 12 * set.joints - 1 == row.count())
}

pub(super) fn layout(arrays: &[Array]) -> Option<Layout> {
    let array = find_any(arrays, &UNNAMED)?;
    let cut = match array.shape()[..] {
        [_, _] => Cut::default(),
        [_, _, _] => Cut::TAKES_FIRST,
        // As MDM's model gives them.
        [_, _, 1, _] => Cut { takes: Some(0), frames: 3 },
        _ => return None,
    };
    let all = Field::new(Holds::Numbers, array, cut, 1)?;
    let row = all.of_numbers(Holds::Numbers, 0..all.count(), all.count());
    Some(Layout { kind: Kind::Features, joints: set_of(&row)?.joints, fields: vec![row], betas: None })
}

/// The parts of a row.
struct Parts {
    /// Its turn, its step along X and Z, and its height.
    root: Field,
    places: Field,
    rotations: Field,
    steps: Field,
    contacts: Field,
}

impl Parts {
    fn of(row: &Field, joints: usize) -> Self {
        let mut end = 0;
        let mut next = |count: usize, width: usize| {
            end += count * width;
            let mut part = row.of_numbers(Holds::Numbers, end - count * width..end, width);
            (part.first_joint, part.is_transposed) = (usize::from(count == joints - 1), true);
            part
        };
        let (root, places, rotations) = (next(1, 4), next(joints - 1, 3), next(joints - 1, 6));
        Self { root, places, rotations, steps: next(joints, 3), contacts: next(1, 4) }
    }

    /// On each frame, what takes the world to the root's frame.
    fn turns(&self, members: &[Vec<u8>]) -> Vec<Quat> {
        let turn = |angle: &mut f64, frame: usize| {
            let now = std::mem::replace(angle, *angle + 2.0 * self.root.raw(members, frame, 0).next()?);
            Some(glam::DQuat::from_rotation_y(now).as_quat())
        };
        (0..self.root.frames()).scan(0.0, turn).collect()
    }
}

/// Puts the positions of its `joints` first in `take`. They lie in a new member, which is no part of the file.
pub(super) fn decode(take: &mut Take, joints: usize, members: &mut Vec<Vec<u8>>) -> Result<()> {
    let (parts, mut places, mut ground) = (Parts::of(&take.fields[0], joints), Vec::new(), DVec3::ZERO);
    let mut step = Vec3::ZERO;
    for (frame, turn) in parts.turns(members).into_iter().enumerate() {
        let [x, z, height] =
            parts.root.of_numbers(Holds::Numbers, 1..4, 3).vector(members, frame, 0)?.to_array();
        ground += (turn.conjugate() * std::mem::replace(&mut step, Vec3::new(x, 0.0, z))).as_dvec3();
        places.push(ground.as_vec3().with_y(height));
        for joint in 1..joints {
            places.push(ground.as_vec3() + turn.conjugate() * parts.places.vector(members, frame, joint)?);
        }
    }
    let bytes = Vec::from_iter(places.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    let floats = Scalar { kind: b'f', bytes: 4, is_big_endian: false };
    let array = Array::new(floats, &[take.frames(), joints, 3], false, 0..bytes.len());
    let array = array.map(|it| Array { key: take.fields[0].array.key.clone(), member: members.len(), ..it });
    take.fields.splice(..0, array.and_then(|it| Field::new(Holds::WorldPositions, &it, Cut::default(), 3)));
    members.push(bytes);
    Ok(())
}

/// Brings the rows of `take` in line with its positions in `members`, which were those in `before`. The root's frame
/// turns as it did. Rows start at the origin, so this gives how far they have moved the whole take.
pub(super) fn encode(take: &Take, body: &Body, before: &[Vec<u8>], members: &mut [Vec<u8>]) -> Result<Vec3> {
    let (positions, joints) = (&take.fields[0], body.parents.len());
    let Some((row, set)) = take.field(Holds::Numbers).and_then(|row| Some((row, set_of(row)?))) else {
        return Ok(Vec3::ZERO);
    };
    let poses = |members: &[Vec<u8>]| -> Result<Vec<Vec<Vec3>>> {
        (0..take.frames())
            .map(|frame| (0..joints).map(|joint| positions.vector(members, frame, joint)).collect())
            .collect()
    };
    let (old, new, parts) = (poses(before)?, poses(members)?, Parts::of(row, joints));
    let turns = parts.turns(before);
    for (frame, pose) in new.iter().enumerate().filter(|_| old != new) {
        let (turn, next) = (turns[frame], new.get(frame + 1));
        let mut root = Vec::from_iter(parts.root.raw(before, frame, 0));
        if let Some(next) = next {
            let step = turns[frame + 1] * (next[0] - pose[0]);
            (root[1], root[2]) = (step.x.into(), step.z.into());
            (0..joints).for_each(|it| {
                parts.steps.set(members, frame, it, (turn * (next[it] - pose[it])).to_array())
            });
            parts.contacts.set(
                members,
                frame,
                0,
                set.feet.map(|it| f32::from(next[it].distance_squared(pose[it]) < set.still)),
            );
        }
        root[3] = pose[0].y.into();
        parts.root.set(members, frame, 0, root);
        // A joint's rotation aims the bone that leads to it. These are the whole rotations, as they were and are.
        let mut aims = vec![[turn; 2]; joints];
        for (joint, parent) in body.parents.iter().enumerate().filter_map(|(joint, it)| Some((joint, (*it)?)))
        {
            parts.places.set(members, frame, joint, (turn * (pose[joint] - horizontal(pose[0]))).to_array());
            let above = aims[if set.arms.contains(&joint) { 0 } else { parent }];
            let was = above[0] * parts.rotations.rotation(before, frame, joint)?;
            aims[joint] =
                [was, shortest_arc(old[frame][joint] - old[frame][parent], pose[joint] - pose[parent]) * was];
            parts.rotations.set_rotation(members, [frame; 2], joint, above[1].conjugate() * aims[joint][1]);
        }
    }
    Ok(-horizontal(new[0][0]))
}
