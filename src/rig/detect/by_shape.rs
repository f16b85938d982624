//! Legs from shape: mirrored limbs of two long bones that reach down to the body's lowest point.

use glam::Vec3;

use super::body::Body;
use super::limbs::{self, Pair};
use super::words::Side;
use crate::math::{UpAxis, mean, median};
use crate::rig::Leg;

/// Fingers and ears are shorter than this share of the body.
pub(super) const SHORTEST_LEG: f32 = 0.1;

/// A leg's foot is at least this share of its length under its hip.
pub(super) const LEAST_DROP: f32 = 0.4;
/// Feet on one floor differ in height by less than this share of a leg.
pub(super) const SAME_FLOOR: f32 = 0.25;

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

/// Whether two chains are parts of one limb, or a limb and the controls that shadow it.
pub(super) fn overlaps(body: &Body, a: &Leg, b: &Leg) -> bool {
    body.skeleton.is_under(a.hip, b.hip)
        || body.skeleton.is_under(b.hip, a.hip)
        || body.distance(a.hip, b.hip) < 0.15 * body.leg_length(a)
}

pub(super) fn tip(leg: &Leg) -> usize {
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
pub(super) fn named(body: &Body, mut pair: Pair, prefix: &str, leftness: impl Fn(&Pair) -> f32) -> Pair {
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

/// Whether the first of two legs is on the right: its toes or its knees clearly say so, and neither says otherwise.
pub(super) fn are_crossed(body: &Body, legs: &[Leg]) -> bool {
    /// A cue is clear from this share of a leg's length.
    const CLEAR: f32 = 0.03;
    let [first, second] = legs else { return false };
    let cue = |forward: fn(&[Vec3], &Leg) -> Vec3| {
        let of_pose = |pose: &Vec<Vec3>| {
            let left = (pose[first.hip] - pose[second.hip]).normalize_or_zero();
            let ahead = |leg: &Leg| {
                forward(pose, leg).dot(left.cross((pose[leg.hip] - pose[leg.ankle]).normalize_or_zero()))
            };
            ahead(first).midpoint(ahead(second))
        };
        mean(body.poses.iter().map(of_pose)).unwrap_or(0.0) / body.leg_length(first)
    };
    let toes = cue(|pose, leg| pose[tip(leg)] - pose[leg.ankle]);
    let knees = cue(|pose, leg| pose[leg.knee] - pose[leg.hip].midpoint(pose[leg.ankle]));
    // A bird's legs bend backwards, so knees alone count only where there are no toes.
    toes.max(knees) < CLEAR && if tip(first) == first.ankle { knees } else { toes } < -CLEAR
}
