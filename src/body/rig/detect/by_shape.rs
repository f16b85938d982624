//! Legs from shape: mirrored limbs of two long bones that reach down to the body's lowest point.

use glam::Vec3;

use super::body::Body;
use super::space::direction;
use super::words::{Role, Side};
use crate::base::math::{angle_between, mean, median};
use crate::body::anim::Up;
use crate::body::rig::Leg;

/// A joint that never bends further than this many radians is a roll bone, not a knee or a hip.
const STRAIGHT: f32 = 0.1;
/// Mirrored limbs differ in length by less than this share.
const MIRROR_TOLERANCE: f32 = 0.1;
/// Fingers and ears are shorter than this share of the body.
const SHORTEST_LEG: f32 = 0.1;
/// A leg's foot is at least this share of its length under its hip.
const LEAST_DROP: f32 = 0.4;
/// Feet on one floor differ in height by less than this share of a leg.
const SAME_FLOOR: f32 = 0.25;
/// The sine of the steepest slope that the back of an animal on all fours has.
const LEVEL_TRUNK: f32 = 0.7;
/// Longer chains are tails, ropes or hair, and more siblings than this are a face or a crowd.
const MOST_JOINTS: usize = 16;

type Pair = [Leg; 2];

/// The pair of legs that stands lowest. Where `up` is not known, either axis may serve.
pub(super) fn legs(body: &Body, up: Option<Up>) -> Vec<Leg> {
    let pairs = mirrored_limbs(body);
    let lowest_along = |up: Up| {
        let standing = pairs.iter().filter(|pair| drop(body, &body.poses, pair, up) > LEAST_DROP);
        let height = |pair: &Pair| tip_height(&body.poses, pair, up);
        let lowest = standing.clone().map(height).reduce(f32::min)?;
        // Of four legs, the hind ones are nearest the root.
        let grounded = standing.filter(|pair| height(pair) - lowest < SAME_FLOOR * body.leg_length(&pair[0]));
        Some((grounded.min_by_key(|pair| body.skeleton.lineage(pair[0].hip).count())?, up))
    };
    let reach = |&(pair, up): &(&Pair, Up)| drop(body, &body.poses, pair, up) * body.leg_length(&pair[0]);
    let either =
        || [Up::Z, Up::Y].into_iter().filter_map(lowest_along).max_by(|a, b| reach(a).total_cmp(&reach(b)));
    up.and_then(lowest_along).or_else(either).map_or_else(Vec::new, |(pair, up)| {
        named(body, pair.clone(), "", |pair| leftness(body, pair, up)).into()
    })
}

/// Adds the limbs that stand on the same floor as `legs`, whatever they are called.
pub(super) fn add_other_legs(body: &Body, up: Up, legs: &mut Vec<Leg>) {
    let Ok(hind) = Pair::try_from(legs.clone()) else { return };
    let stands = |poses: &[Vec<Vec3>], pair: &Pair| {
        let gap = tip_height(poses, pair, up) - tip_height(poses, &hind, up);
        let both_drop = drop(body, poses, pair, up).min(drop(body, poses, &hind, up));
        // Long arms can reach the floor too, but they hang from an upright trunk.
        let centre = |pose: &[Vec3], [a, b]: &Pair| pose[a.hip].midpoint(pose[b.hip]);
        let steepness = |pose: &Vec<Vec3>| {
            (centre(pose, pair) - centre(pose, &hind)).normalize_or_zero().dot(direction(up)).abs()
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
        if is_new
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
fn overlaps(body: &Body, a: &Leg, b: &Leg) -> bool {
    body.skeleton.is_under(a.hip, b.hip)
        || body.skeleton.is_under(b.hip, a.hip)
        || body.distance(a.hip, b.hip) < 0.15 * body.leg_length(a)
}

fn mirrored_limbs(body: &Body) -> Vec<Pair> {
    let next = longest_branches(body);
    let shortest = SHORTEST_LEG * body.size();
    let mut pairs = Vec::new();
    for siblings in body.children.iter().filter(|siblings| siblings.len() >= 2) {
        let chains = siblings.iter().map(|&first| {
            std::iter::successors(Some(first), |&joint| next[joint]).take(MOST_JOINTS + 1).collect::<Vec<_>>()
        });
        let mut limbs: Vec<Leg> = chains
            .filter(|chain| (3..=MOST_JOINTS).contains(&chain.len()))
            .filter(|chain| body.distance(chain[0], chain[chain.len() - 1]) > 0.5 * shortest)
            .take(MOST_JOINTS)
            .filter_map(|chain| limb(body, &chain))
            .filter(|limb| body.leg_length(limb) > shortest)
            .collect();
        while let Some(one) = limbs.pop() {
            let twins = (0..limbs.len()).map(|index| (index, mismatch(body, &one, &limbs[index])));
            if let Some((index, _)) =
                twins.filter(|twin| twin.1 < MIRROR_TOLERANCE).min_by(|a, b| a.1.total_cmp(&b.1))
            {
                pairs.push([limbs.remove(index), one]);
            }
        }
    }
    pairs
}

/// How far two limbs are from being each other's mirror image, as a share of their length.
fn mismatch(body: &Body, a: &Leg, b: &Leg) -> f32 {
    let length = body.leg_length(a);
    if body.distance(a.hip, b.hip) < 0.02 * length && body.distance(a.heel, b.heel) < 0.02 * length {
        return f32::INFINITY;
    }
    let from_fork = |leg: &Leg| body.fork_of([a, b]).map_or(0.0, |fork| body.distance(fork, leg.hip));
    let bones = |leg: &Leg| {
        Vec3::new(from_fork(leg), body.distance(leg.hip, leg.knee), body.distance(leg.knee, leg.heel))
    };
    (bones(a) - bones(b)).abs().element_sum() / length
}

/// For each joint, the child that leads to its furthest tip.
fn longest_branches(body: &Body) -> Vec<Option<usize>> {
    let mut reach = vec![0.0_f32; body.rest.len()];
    let mut next = vec![None; body.rest.len()];
    for joint in (0..reach.len()).rev() {
        for &child in body.children[joint].iter().filter(|&&child| !body.meanings[child].is_control) {
            let length = body.poses[0][joint].distance(body.poses[0][child]) + reach[child];
            if length >= reach[joint] {
                (reach[joint], next[joint]) = (length, Some(child));
            }
        }
    }
    next
}

/// Reads `chain` as a leg: the two longest straight stretches that meet are its thigh and shin.
fn limb(body: &Body, chain: &[usize]) -> Option<Leg> {
    let size = body.distance(chain[0], chain[chain.len() - 1]);
    let mut chain = chain.to_vec();
    chain.dedup_by(|later, earlier| body.distance(*later, *earlier) < 1e-3 * size);
    let bends: Vec<bool> = (chain.windows(3))
        .map(|three| {
            let bend = |pose: &Vec<Vec3>| {
                angle_between(pose[three[1]] - pose[three[0]], pose[three[2]] - pose[three[1]])
            };
            body.poses.iter().any(|pose| bend(pose) > STRAIGHT)
        })
        .collect();
    let is_straight = |from: usize, to: usize| !bends[from..to - 1].contains(&true);
    let mut best = None;
    for knee in 1..chain.len() - 1 {
        let hip = (0..knee).find(|&hip| is_straight(hip, knee))?;
        let heel = (knee + 1..chain.len()).rfind(|&heel| is_straight(knee, heel))?;
        let shorter = body.distance(chain[hip], chain[knee]).min(body.distance(chain[knee], chain[heel]));
        if best.is_none_or(|(longest, _)| shorter > longest) {
            best = Some((shorter, [hip, knee, heel]));
        }
    }
    let (_, [hip, knee, heel]) = best?;
    let toe = chain.get(heel + 1).copied().filter(|&toe| !body.is_tip(toe));
    let leg = Leg {
        name: String::new(),
        hip: chain[hip],
        knee: chain[knee],
        heel: chain[heel],
        toe,
        toe_end: None,
    };
    (body.can_bend(&leg) && !body.is_tip(leg.heel)).then(|| body.with_toe_end(leg))
}

fn tip(leg: &Leg) -> usize {
    leg.toe.or(leg.toe_end).unwrap_or(leg.heel)
}

/// How far the feet are under the hips, in leg lengths.
fn drop(body: &Body, poses: &[Vec<Vec3>], pair: &Pair, up: Up) -> f32 {
    let drops = poses
        .iter()
        .flat_map(|pose| pair.iter().map(|leg| (pose[leg.hip] - pose[leg.heel]).dot(direction(up))));
    mean(drops).unwrap_or_default() / body.leg_length(&pair[0])
}

/// The usual height of the lower foot.
fn tip_height(poses: &[Vec<Vec3>], [a, b]: &Pair, up: Up) -> f32 {
    let height = |pose: &Vec<Vec3>| pose[tip(a)].dot(direction(up)).min(pose[tip(b)].dot(direction(up)));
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
fn leftness(body: &Body, pair: &Pair, up: Up) -> f32 {
    let votes = body.poses.iter().map(|pose| {
        let forward = |leg: &Leg| {
            pose[tip(leg)] - pose[leg.heel] + pose[leg.knee] - pose[leg.hip].midpoint(pose[leg.heel])
        };
        // With straight legs and no toes, fall back on the convention that left is +X.
        let usual = 1e-3 * body.leg_length(&pair[0]) * Vec3::X;
        let left = direction(up).cross(forward(&pair[0]) + forward(&pair[1])) + usual;
        left.dot(pose[pair[0].knee] - pose[pair[1].knee])
    });
    votes.sum()
}
