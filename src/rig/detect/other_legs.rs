//! The legs beyond the first two: limbs that stand on the same floor, whatever their names or number.

use glam::Vec3;

use super::body::Body;
use super::by_shape::{LEAST_DROP, SAME_FLOOR, SHORTEST_LEG, named, tip};
use super::limbs::{self, MIRROR_TOLERANCE, Pair, mismatch};
use super::words::Role;
use crate::math::{UpAxis, mean, median};
use crate::rig::Leg;

/// Fingers and fangs are shorter than this share of a hind leg.
const SHORTEST_FORELEG: f32 = 0.4;
/// The sine of the steepest slope that the back of an animal on all fours has.
const LEVEL_TRUNK: f32 = 0.7;

/// Whether two chains are parts of one limb, or lie in one place. A spider's legs start close together.
fn overlaps(body: &Body, a: &Leg, b: &Leg) -> bool {
    let is_near = |joints: [usize; 2]| body.distance(joints[0], joints[1]) < 0.05 * body.leg_length(a);
    body.skeleton.is_under(a.hip, b.hip)
        || body.skeleton.is_under(b.hip, a.hip)
        || (is_near([a.hip, b.hip]) && is_near([a.knee, b.knee]))
}

/// Adds them to the `legs` that were found first, in pairs where they have twins.
pub(super) fn add(body: &Body, up: UpAxis, legs: &mut Vec<Leg>) {
    let Some(first) = legs.first_chunk::<2>().cloned() else { return };
    let mut standing = standing_limbs(body, up.direction(), &first, legs);
    let mut pairs = take_twins(body, &first, &mut standing);
    // Fingers that touch the floor hang from the shoulders all the same.
    pairs.retain(|pair| {
        body.fork_of(pair).is_some_and(|fork| {
            [&body.poses[..], std::slice::from_ref(&body.rest)]
                .iter()
                .any(|poses| is_level(body, (poses, up.direction()), &first, fork))
        })
    });
    let is_only = pairs.len() == 1;
    for pair in pairs {
        let across = |[a, b]: &Pair, pose: &[Vec3]| pose[a.knee] - pose[b.knee];
        let ahead = |pose: &Vec<Vec3>| {
            (pose[pair[0].hip] - pose[first[0].hip]).dot(across(&first, pose).cross(up.direction()))
        };
        let is_front = legs.len() == 2 && (is_only || median(body.poses.iter().map(ahead)) > Some(0.0));
        let prefix = if is_front { "front_".to_owned() } else { format!("pair{}_", legs.len() / 2 + 1) };
        let leftness = |pair: &Pair| across(pair, &body.poses[0]).dot(across(&first, &body.poses[0]));
        legs.extend(named(body, pair, &prefix, leftness));
    }
    // A tail has no twin either, so a limb alone must be built as another leg is.
    let bones =
        |leg: &Leg| Vec3::from([leg.hip, leg.ankle, tip(leg)].map(|joint| body.distance(joint, leg.knee)));
    for limb in standing {
        let is_like = |leg: &Leg| {
            (bones(leg) - bones(&limb)).abs().element_sum() < MIRROR_TOLERANCE * body.leg_length(leg)
        };
        if legs.iter().any(is_like) && legs.iter().all(|leg| !overlaps(body, leg, &limb)) {
            legs.push(Leg { name: format!("leg{}", legs.len() + 1), ..limb });
        }
    }
}

/// Whether the trunk lies level from the hips of the `first` legs to `joint`. Long arms can reach the floor too, but they
/// hang from an upright one.
fn is_level(body: &Body, (poses, up): (&[Vec<Vec3>], Vec3), first: &Pair, joint: usize) -> bool {
    let shortest = 0.3 * body.leg_length(&first[0]);
    let steepness = |pose: &Vec<Vec3>| {
        let [left, right] = [0, 1].map(|side| pose[first[side].hip]);
        let trunk =
            (pose[joint] - left.midpoint(right)).reject_from_normalized((left - right).normalize_or_zero());
        trunk.dot(up).abs() / trunk.length().max(shortest)
    };
    median(poses.iter().map(steepness)) < Some(LEVEL_TRUNK)
}

/// The limbs of the same body that reach down to the floor of its `first` legs, and are none of `legs`.
fn standing_limbs(body: &Body, up: Vec3, first: &Pair, legs: &[Leg]) -> Vec<Leg> {
    let length = body.leg_length(&first[0]);
    // Of a leg that sprawls, it is only the last bone that comes down.
    let drop = |pose: &Vec<Vec3>, leg: &Leg| {
        let fall = |from: usize| (pose[from] - pose[tip(leg)]).dot(up);
        let last_bone =
            fall(leg.ankle) / pose[leg.ankle].distance(pose[tip(leg)]).max(0.25 * body.leg_length(leg));
        (fall(leg.hip) / body.leg_length(leg)).max(last_bone)
    };
    let stands = |poses: &[Vec<Vec3>], leg: &Leg| {
        let gap = |pose: &Vec<Vec3>| {
            let [left, right, own] = [&first[0], &first[1], leg].map(|leg| pose[tip(leg)].dot(up));
            (own - left.min(right)).abs()
        };

        let least_drop =
            |pose: &Vec<Vec3>| drop(pose, leg).min(drop(pose, &first[0]).midpoint(drop(pose, &first[1])));
        is_level(body, (poses, up), first, leg.hip)
            && mean(poses.iter().map(least_drop)) > Some(LEAST_DROP)
            && median(poses.iter().map(gap)) < Some(SAME_FLOOR * length)
    };
    // A person who crawls still has two legs, so the rest pose or a tail must agree.
    let has_tail = body.bones().any(|joint| body.role(joint) == Some(Role::Tail));
    let is_bound = body.deforms[first[0].knee] && stands(std::slice::from_ref(&body.rest), &first[0]);
    let mut limbs = limbs::all(body, (SHORTEST_LEG * body.size()).max(SHORTEST_FORELEG * length));
    limbs.retain(|limb| {
        let is_same_body =
            body.fork_of([&first[0], limb]).is_some_and(|joint| body.skeleton.joints[joint].is_bone);
        let at_rest = stands(std::slice::from_ref(&body.rest), limb);
        // The pose that a skin is bound in outweighs a clip in which the body only flies or lies.
        let is_leg = if at_rest {
            is_bound || stands(&body.poses, limb)
        } else {
            has_tail && stands(&body.poses, limb)
        };
        is_same_body
            && is_leg
            && body.role(limb.knee) != Some(Role::Tail)
            && body.deforms[limb.knee] >= body.deforms[first[0].knee]
            && legs.iter().all(|leg| !overlaps(body, leg, limb))
    });
    limbs
}

/// Takes out of `limbs` those that mirror each other as the `first` legs do, in the order of the skeleton.
fn take_twins(body: &Body, [left, right]: &Pair, limbs: &mut Vec<Leg>) -> Vec<Pair> {
    let unevenness = |a: &Leg, b: &Leg| {
        let miss =
            |own: &Leg, other: &Leg| (body.distance(a.hip, own.hip) - body.distance(b.hip, other.hip)).abs();
        let sides = [a, b].map(|leg| body.meanings[leg.hip].side);
        let are_one_side = sides[0].is_some() && sides[0] == sides[1];
        mismatch(body, a, b)
            + 0.5 * (miss(left, right) + miss(right, left)) / body.leg_length(a)
            + f32::from(are_one_side)
    };
    let candidates: Vec<(f32, Pair)> = (0..limbs.len())
        .flat_map(|b| (0..b).map(move |a| [a, b]))
        .map(|[a, b]| (unevenness(&limbs[a], &limbs[b]), [limbs[a].clone(), limbs[b].clone()]))
        .filter(|(unevenness, [a, b])| *unevenness < 2.0 * MIRROR_TOLERANCE && !overlaps(body, a, b))
        .collect();
    let mut pairs: Vec<Pair> = Vec::new();
    let is_left = |limbs: &[Leg], pair: &Pair| pair.iter().all(|leg| limbs.contains(leg));
    while let Some((_, pair)) =
        candidates.iter().filter(|it| is_left(limbs, &it.1)).min_by(|a, b| a.0.total_cmp(&b.0))
    {
        limbs.retain(|limb| pair.iter().all(|leg| !overlaps(body, leg, limb)));
        let top = |[a, b]: &Pair| a.hip.min(b.hip);
        pairs.insert(pairs.partition_point(|other| top(other) < top(pair)), pair.clone());
    }
    pairs
}
