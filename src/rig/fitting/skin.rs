//! Shares a character's vertices out among its main bones, and leaves out what it carries or trails.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use crate::math::{Hull, percentile};
use crate::rig::Character;
use crate::rig::physique::{Anatomy, Segment, Spot};

/// A piece that stands further than this off its bone's own skin is a prop or loose cloth, in metres for an adult.
/// Armour, a belly's own bone and a jaw stay nearer.
const WORN: f32 = 0.1;

/// For each joint, the skin that it leads in the pose `world`. Also, for each mesh, whether none of it is the body.
pub(super) fn flesh(
    character: &Character,
    anatomy: Option<&Anatomy>,
    world: &[Affine3A],
) -> (Vec<Vec<Spot>>, Vec<bool>) {
    let (meshes, homes) = (character.asset.model.own_meshes(), homes(character, anatomy));
    let (mut flesh, mut pieces) = (vec![Vec::new(); world.len()], BTreeMap::<_, Vec<Spot>>::new());
    for (index, mesh) in meshes.iter().enumerate() {
        let placed: Vec<Affine3A> =
            mesh.skin.iter().map(|bound| world[bound.joint] * bound.joint_from_mesh).collect();
        for (vertex, (&position, influences)) in mesh.positions.iter().zip(&mesh.influences).enumerate() {
            let slot = usize::from(influences.joints[0]);
            let spot = Spot { place: placed[slot].transform_point3(position), vertex: Some((index, vertex)) };
            match homes[mesh.skin[slot].joint].filter(|_| spot.place.is_finite()) {
                Some((bone, None)) => flesh[bone].push(spot),
                Some((bone, Some(top))) => {
                    // One bone may hold several rigid props.
                    let piece = if mesh.skin.len() == 1 { mesh.skin[0].joint } else { top };
                    pieces.entry((bone, piece)).or_default().push(spot);
                }
                None => {}
            }
        }
    }
    let mut pieces = Vec::from_iter(pieces);
    pieces.sort_by_key(|((bone, _), spots)| (*bone, std::cmp::Reverse(spots.len())));
    let worn = WORN * anatomy.map_or(character.scale(), |anatomy| anatomy.size);
    for of_bone in pieces.chunk_by(|a, b| a.0.0 == b.0.0) {
        // A bone with no skin is one of a jointed toy, and its largest part is its body.
        let (own, adopted) = (&mut flesh[of_bone[0].0.0], &of_bone[0].1);
        let places: Vec<Vec3> =
            if own.is_empty() { adopted } else { &*own }.iter().map(|spot| spot.place).collect();
        let hull = Hull::around(&places, 0.01 * worn).0;
        let is_hand = matches!(anatomy.and_then(|it| it.bones[of_bone[0].0.0]), Some(Segment::End(_)));
        let is_worn = |spots: &&Vec<Spot>| {
            // The skin of a hand may hang from further joints that have no role.
            let is_skin = spots[0].vertex.is_some_and(|(mesh, _)| meshes[mesh].skin.len() > 1);
            let most = worn * if is_hand && is_skin { 2.5 } else { 1.0 };
            percentile(spots.iter().map(|spot| hull.clearance(spot.place)), 0.95)
                .is_some_and(|off| off < most)
        };
        own.extend(of_bone.iter().map(|(_, spots)| spots).filter(is_worn).flatten());
    }
    let mut is_prop = vec![true; meshes.len()];
    flesh.iter().flatten().filter_map(|spot| spot.vertex).for_each(|(mesh, _)| is_prop[mesh] = false);
    (flesh, is_prop)
}

/// For each joint, the main bone that carries it. If it may carry a prop or cloth, also the top joint of that.
fn homes(character: &Character, anatomy: Option<&Anatomy>) -> Vec<Option<(usize, Option<usize>)>> {
    let (skeleton, is_own) = (character.skeleton(), character.own_joints());
    let is_main = |joint: usize| match anatomy {
        Some(anatomy) => anatomy.bones[joint].is_some(),
        None => skeleton.joints[joint].is_bone && is_own[joint],
    };
    let mut carries_main = vec![false; skeleton.joints.len()];
    for joint in (0..carries_main.len()).filter(|&joint| is_main(joint)) {
        skeleton.lineage(joint).for_each(|above| carries_main[above] = true);
    }
    let mut homes: Vec<Option<(usize, Option<usize>)>> = Vec::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let is_twist = |bone: usize| {
            joint.is_bone
                && matches!(
                    anatomy.and_then(|it| it.bones[bone]),
                    Some(Segment::Upper(_) | Segment::Lower(_))
                )
        };
        homes.push(match joint.parent.and_then(|parent| homes[parent]) {
            _ if is_main(index) => Some((index, None)),
            Some((bone, None)) if !carries_main[index] && !is_twist(bone) => Some((bone, Some(index))),
            home => home,
        });
    }
    homes
}
