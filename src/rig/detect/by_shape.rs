//! Legs from shape: mirrored limbs of two long bones that reach down to the body's lowest point.

use glam::Vec3;

use super::body::Body;
use super::limbs::{self, Pair};
use super::words::{Role, Side};
use crate::math::{UpAxis, mean, median};
use crate::rig::Leg;

/// Fingers and ears are shorter than this share of the body.
const SHORTEST_LEG: f32 = 0.1;
/// And than this share of a hind leg.
const SHORTEST_FORELEG: f32 = 0.4;
/// A leg's foot is at least this share of its length under its hip.
const LEAST_DROP: f32 = 0.4;
/// Feet on one floor differ in height by less than this share of a leg.
const SAME_FLOOR: f32 = 0.25;
/// The sine of the steepest slope that the back of an animal on all fours has.
const LEVEL_TRUNK: f32 = 0.7;
/// Hips are closer together than this share of a leg, and shoulders further apart than that of an arm.
const WIDEST_HIPS: f32 = 0.45;

/// The pair of legs that stands lowest along `up` or, failing that, along any axis; else the hindmost limbs.
pub(super) fn legs(body: &Body, up: Option<UpAxis>) -> Vec<Leg> {
    let pairs = mirrored_limbs(body);
    let depth = |pair: &Pair| body.fork_of(pair).map(|fork| body.skeleton.lineage(fork).count());
    let length = |pair: &Pair| body.leg_length(&pair[0]);
    let lowest_along = |up: UpAxis| {
        let standing = pairs.iter().filter(|pair| drop(body, &body.poses, pair, up) > LEAST_DROP);
        let height = |pair: &Pair| tip_height(&body.poses, pair, up);
        let lowest = standing.clone().map(height).reduce(f32::min)?;
        // Of four legs, the hind ones are nearest the root.
        let grounded = standing.filter(|pair| height(pair) - lowest < SAME_FLOOR * length(pair));
        let order =
            |[leg, _]: &&Pair| (!body.meanings[leg.hip].is_deform, body.skeleton.lineage(leg.hip).count());
        Some((grounded.min_by_key(order)?, up))
    };
    let reach = |&(pair, up): &(&Pair, UpAxis)| drop(body, &body.poses, pair, up) * length(pair);
    let usual = [UpAxis::Z, UpAxis::Y].into_iter().filter_map(lowest_along);
    let standing = up.and_then(lowest_along).or_else(|| usual.max_by(|a, b| reach(a).total_cmp(&reach(b))));
    let standing = standing.map(|(pair, _)| pair);
    // In a crawl or a handstand the arms reach down, and the legs are longer and nearer the root.
    // A single pair that stands on nothing may be the arms of a first-person rig.
    let is_behind = |pair: &&Pair| match standing {
        Some(standing) => depth(pair) < depth(standing) && length(pair) > length(standing),
        None => pairs.len() > 1 || body.distance(pair[0].hip, pair[1].hip) < WIDEST_HIPS * length(pair),
    };
    let longest = pairs.iter().map(length).fold(0.0, f32::max);
    let behind = pairs.iter().filter(is_behind).filter(|pair| length(pair) > 0.5 * longest);
    let hindmost = behind.min_by(|a, b| depth(a).cmp(&depth(b)).then(length(b).total_cmp(&length(a))));
    let pair = hindmost.or(standing);
    pair.map_or_else(Vec::new, |pair| named(body, pair.clone(), "", |pair| leftness(body, pair)).into())
}

/// Where some limbs move a skin, the others are controls.
fn mirrored_limbs(body: &Body) -> Vec<Pair> {
    let mut pairs = limbs::mirrored(body, SHORTEST_LEG * body.size());
    let deforms = |pair: &Pair| pair.iter().any(|leg| body.deforms[leg.knee]);
    if pairs.iter().any(deforms) {
        pairs.retain(deforms);
    }
    pairs
}

/// Adds the limbs that stand on the same floor as `legs`, whatever they are called.
pub(super) fn add_other_legs(body: &Body, up: UpAxis, legs: &mut Vec<Leg>) {
    let Ok(hind) = Pair::try_from(legs.clone()) else { return };
    let stands = |poses: &[Vec<Vec3>], pair: &Pair| {
        let gap = tip_height(poses, pair, up) - tip_height(poses, &hind, up);
        let both_drop = drop(body, poses, pair, up).min(drop(body, poses, &hind, up));
        // Long arms can reach the floor too, but they hang from an upright trunk.
        let centre = |pose: &[Vec3], [a, b]: &Pair| pose[a.hip].midpoint(pose[b.hip]);
        let steepness = |pose: &Vec<Vec3>| {
            (centre(pose, pair) - centre(pose, &hind)).normalize_or_zero().dot(up.direction()).abs()
        };
        let is_level = median(poses.iter().map(steepness)).is_some_and(|sine| sine < LEVEL_TRUNK);
        is_level && both_drop > LEAST_DROP && gap.abs() < SAME_FLOOR * body.leg_length(&hind[0])
    };
    // A person who crawls still has two legs, so the rest pose or a tail must agree.
    let has_tail = body.bones().any(|joint| body.role(joint) == Some(Role::Tail));
    for pair in mirrored_limbs(body) {
        let is_new = pair.iter().all(|new| legs.iter().all(|old| !overlaps(body, old, new)));
        let is_same_body =
            body.fork_of(legs.iter().chain(&pair)).is_some_and(|joint| body.skeleton.joints[joint].is_bone);
        let [one, other] = pair.each_ref().map(|leg| body.meanings[leg.hip].side);
        let are_fingers = (one.is_some() && one == other)
            || body.leg_length(&pair[0]) < SHORTEST_FORELEG * body.leg_length(&hind[0]);
        if is_new
            && !are_fingers
            && is_same_body
            && stands(&body.poses, &pair)
            && (has_tail || stands(std::slice::from_ref(&body.rest), &pair))
        {
            let prefix =
                if legs.len() == 2 { "front_".to_owned() } else { format!("pair{}_", legs.len() / 2 + 1) };
            legs.extend(named(body, pair, &prefix, |[a, b]| {
                let across = |a: &Leg, b: &Leg| body.poses[0][a.knee] - body.poses[0][b.knee];
                across(a, b).dot(across(&hind[0], &hind[1]))
            }));
        }
    }
}

/// Whether two chains are parts of one limb, or a limb and the controls that shadow it.
pub(super) fn overlaps(body: &Body, a: &Leg, b: &Leg) -> bool {
    body.skeleton.is_under(a.hip, b.hip)
        || body.skeleton.is_under(b.hip, a.hip)
        || body.distance(a.hip, b.hip) < 0.15 * body.leg_length(a)
}

fn tip(leg: &Leg) -> usize {
    leg.toe.or(leg.toe_end).unwrap_or(leg.ankle)
}

/// How far the feet are under the hips, in leg lengths.
fn drop(body: &Body, poses: &[Vec<Vec3>], pair: &Pair, up: UpAxis) -> f32 {
    let drops = poses
        .iter()
        .flat_map(|pose| pair.iter().map(|leg| (pose[leg.hip] - pose[leg.ankle]).dot(up.direction())));
    mean(drops).unwrap_or_default() / body.leg_length(&pair[0])
}

/// The usual height of the lower foot.
fn tip_height(poses: &[Vec<Vec3>], [a, b]: &Pair, up: UpAxis) -> f32 {
    let height = |pose: &Vec<Vec3>| pose[tip(a)].dot(up.direction()).min(pose[tip(b)].dot(up.direction()));
    median(poses.iter().map(height)).unwrap_or_default()
}

/// Puts the left leg first and names both. Where their names give no side, `leftness` decides.
fn named(body: &Body, mut pair: Pair, prefix: &str, leftness: impl Fn(&Pair) -> f32) -> Pair {
    let first_is_left = match pair.each_ref().map(|leg| body.meanings[leg.hip].side) {
        [Some(first), Some(second)] if first != second => first == Side::Left,
        _ => leftness(&pair) >= 0.0,
    };
    if !first_is_left {
        pair.swap(0, 1);
    }
    for (leg, side) in pair.iter_mut().zip([Side::Left, Side::Right]) {
        leg.name = format!("{prefix}{}", side.name());
    }
    pair
}

/// Above zero if the first leg is on the left, given that toes and bent knees point forward.
fn leftness(body: &Body, pair: &Pair) -> f32 {
    let votes = body.poses.iter().map(|pose| {
        let forward = |leg: &Leg| {
            pose[tip(leg)] - pose[leg.ankle] + pose[leg.knee] - pose[leg.hip].midpoint(pose[leg.ankle])
        };
        // With straight legs and no toes, fall back on the convention that left is +X.
        let usual = 1e-3 * body.leg_length(&pair[0]) * Vec3::X;
        let hipward =
            pair.iter().map(|leg| pose[leg.hip] - pose[leg.ankle]).sum::<Vec3>().normalize_or_zero();
        let left = hipward.cross(forward(&pair[0]) + forward(&pair[1])) + usual;
        left.dot(pose[pair[0].knee] - pose[pair[1].knee])
    });
    votes.sum()
}
