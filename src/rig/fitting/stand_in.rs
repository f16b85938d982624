//! The volume of a slim adult, for a skeleton that has no mesh.

use glam::{Affine3A, Vec3};

use crate::math::hull::DIRECTIONS;
use crate::rig::Character;
use crate::rig::physique::{ARMS, Anatomy, Segment, Spot};

/// Radii in metres, at the three joints of a leg and at its toe,
const LEG: [f32; 4] = [0.08, 0.05, 0.04, 0.025];
/// at those of an arm and at its knuckles,
const ARM: [f32; 4] = [0.05, 0.04, 0.028, 0.015];
/// and of the trunk, the neck and the head.
const TRUNK: f32 = 0.095;
const NECK: f32 = 0.05;
const HEAD: f32 = 0.09;

/// For each joint, points on the balls that its bone runs between, in the pose `world`.
pub(super) fn flesh(character: &Character, anatomy: &Anatomy, world: &[Affine3A]) -> Vec<Vec<Spot>> {
    let (skeleton, place) = (character.skeleton(), |joint: usize| Vec3::from(world[joint].translation));
    // A point so far along the way from `joint` to its children or, where they show none, on from its parent.
    let onward = |joint: usize, metres: f32| {
        let to_children = skeleton.children(joint).map(|child| place(child) - place(joint)).sum::<Vec3>();
        let from_parent =
            skeleton.joints[joint].parent.map_or(Vec3::Y, |parent| place(joint) - place(parent));
        place(joint) + to_children.normalize_or(from_parent.normalize_or_zero()) * metres * anatomy.size
    };
    let balls = |joint: usize| {
        let segment = anatomy.bones[joint]?;
        let Some(limb) = segment.limb() else {
            return Some(match segment {
                Segment::Head if anatomy.neck.last() == Some(&joint) => {
                    [(onward(joint, 0.7 * HEAD), HEAD); 2]
                }
                Segment::Trunk if !anatomy.collars.contains(&Some(joint)) => {
                    [(place(joint), TRUNK), (onward(joint, 0.5 * TRUNK), TRUNK)]
                }
                _ => [(place(joint), NECK); 2],
            });
        };
        let ([top, middle, end], index) =
            (anatomy.limb(limb, world), anatomy.limbs[limb].iter().position(|&own| own == joint)?);
        let (tip, radii) = match ARMS.contains(&limb) {
            true => (onward(anatomy.limbs[limb][2], 0.09), ARM),
            false => {
                (world[anatomy.limbs[limb][2]].transform_point3(character.feet[limb].ball_in_ankle), LEG)
            }
        };
        Some([index, index + 1].map(|at| ([top, middle, end, tip][at], radii[at])))
    };
    let around = |(centre, radius): (Vec3, f32)| {
        DIRECTIONS.iter().map(move |way| Spot { place: centre + way * radius * anatomy.size, vertex: None })
    };
    (0..world.len()).map(|joint| balls(joint).into_iter().flatten().flat_map(around).collect()).collect()
}
