//! Recognises motion among a file's arrays, by their keys, shapes and values.

use super::array::{Array, LONGEST_LIST, find};
use super::field::{Cut, Field, Holds};
use super::hierarchy::Hierarchy;
use super::layout::{Found, Kind, Layout, UNNAMED, cut_of_two};
use super::{features, rotations};

const POSITIONS: [&str; 9] = [
    "posed_joints",
    "joints_world",
    "joints",
    "joints3d",
    "keypoints3d",
    "positions",
    "joint_positions",
    "global_positions",
    "pos",
];

/// What Kimodo stores beside its positions.
const BESIDE_POSITIONS: [(&str, Holds, usize); 3] = [
    ("global_rot_mats", Holds::WorldRotations, 9),
    ("local_rot_mats", Holds::LocalRotations, 9),
    ("root_positions", Holds::WorldPositions, 3),
];

pub(super) fn layout(arrays: &[Array], members: &[Vec<u8>], own: Option<&Hierarchy>) -> Found {
    let readers: [&dyn Fn() -> Found; 5] = [
        &|| rotations::of_smpl(arrays, members, own),
        &|| Ok(of_positions(arrays, members, own)),
        &|| rotations::of_any(arrays, members, own),
        &|| Ok(features::layout(arrays)),
        &|| Ok(rotations::of_motion_x(arrays)),
    ];
    let found = readers.iter().find_map(|reader| reader().transpose()).transpose()?;
    Ok(found.filter(|layout| layout.fields[0].takes() <= LONGEST_LIST))
}

fn of_positions(arrays: &[Array], members: &[Vec<u8>], own: Option<&Hierarchy>) -> Option<Layout> {
    let named = POSITIONS.iter().chain(&UNNAMED).filter_map(|key| find(arrays, key));
    // Beside parents, the only array of their shape can be under any key.
    let fits = |array: &&Array| {
        own.is_some_and(|own| matches!(array.shape()[..], [_, joints, 3] if joints == own.order.len()))
    };
    let mut fitting =
        arrays.iter().filter(fits).filter(|it| !it.key.contains("rot") && !it.key.contains("vel"));
    let only = fitting.next().filter(|_| fitting.next().is_none());
    named.chain(only).find_map(|array| {
        let cut = cut_of_positions(array, arrays, members)?;
        let first = Field::new(Holds::WorldPositions, array, cut, 3)?;
        let (joints, mut fields) = (first.joints().len(), vec![first.clone()]);
        for (key, holds, width) in BESIDE_POSITIONS {
            let Some(array) = find(arrays, key) else { continue };
            let (cut, count) =
                (Cut { frames: cut.frames.min(1), ..cut }, if width == 3 { 1 } else { joints });
            let shape = |it: &Field| (it.takes(), it.frames());
            fields.push(
                Field::new(holds, array, cut, width)
                    .filter(|it| shape(it) == shape(&first) && it.joints().len() == count)?,
            );
        }
        for field in fields.iter_mut().filter(|it| it.joints().len() == joints) {
            if let Some(own) = own.filter(|own| own.order.len() == joints) {
                *field = field.of_joints(own.order.iter().copied());
            }
        }
        Some(Layout { kind: Kind::Positions, joints, fields, betas: None })
    })
}

fn cut_of_positions(array: &Array, arrays: &[Array], members: &[Vec<u8>]) -> Option<Cut> {
    match array.shape()[..] {
        [_, _, 3] => Some(Cut::default()),
        // MDM puts the frames last.
        [_, _, 3, frames] if frames != 3 => Some(Cut { takes: Some(0), frames: 3 }),
        [_, _, _, 3] => Some(cut_of_two(array, arrays, members)),
        _ => None,
    }
}
