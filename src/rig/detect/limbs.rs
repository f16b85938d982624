//! Limbs from shape: chains of two long bones that come in mirrored pairs.

use glam::Vec3;

use super::body::{Body, STRAIGHT};
use crate::math::angle_between;
use crate::rig::Leg;

/// Mirrored limbs differ in length by less than this share.
pub(super) const MIRROR_TOLERANCE: f32 = 0.1;
/// Longer chains are tails, ropes or hair.
const MOST_JOINTS: usize = 16;
/// More limbs than this on one joint are a face or a crowd.
const MOST_LIMBS: usize = 32;
/// A foot that hangs elsewhere keeps its distance from its knee to within this share of the thigh.
const MOST_STRETCH: f32 = 0.3;
/// A knee is sometimes bent by fewer radians than this, which tells a foot from a knee's pole.
const STRAIGHTEST_KNEE: f32 = 1.0;

pub(super) type Pair = [Leg; 2];

/// The limbs longer than `shortest` that start at each joint with several children.
fn by_fork(body: &Body, shortest: f32) -> Vec<Vec<Leg>> {
    let next = longest_branches(body);
    let of_fork = |siblings: &Vec<usize>| {
        let chains = siblings.iter().map(|&first| {
            std::iter::successors(Some(first), |&joint| next[joint]).take(MOST_JOINTS + 1).collect::<Vec<_>>()
        });
        chains
            .filter(|chain| (3..=MOST_JOINTS).contains(&chain.len()))
            .filter(|chain| body.distance(chain[0], chain[chain.len() - 1]) > 0.5 * shortest)
            .take(MOST_LIMBS)
            .filter_map(|chain| limb(body, &chain))
            .filter(|limb| body.leg_length(limb) > shortest)
            .collect()
    };
    body.children.iter().filter(|siblings| siblings.len() >= 2).map(of_fork).collect()
}

/// Every limb longer than `shortest`, those furthest from the root first. Some may be parts of others.
pub(super) fn all(body: &Body, shortest: f32) -> Vec<Leg> {
    by_fork(body, shortest).into_iter().rev().flatten().collect()
}

/// Every pair of limbs longer than `shortest` that start at one joint and mirror each other.
pub(super) fn mirrored(body: &Body, shortest: f32) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for mut limbs in by_fork(body, shortest) {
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
pub(super) fn mismatch(body: &Body, a: &Leg, b: &Leg) -> f32 {
    let length = body.leg_length(a);
    if body.distance(a.hip, b.hip) < 0.02 * length && body.distance(a.ankle, b.ankle) < 0.02 * length {
        return f32::INFINITY;
    }
    let from_fork = |leg: &Leg| body.fork_of([a, b]).map_or(0.0, |fork| body.distance(fork, leg.hip));
    let bones = |leg: &Leg| {
        Vec3::new(from_fork(leg), body.distance(leg.hip, leg.knee), body.distance(leg.knee, leg.ankle))
    };
    // Among copies of one chain, a limb's twin does the same job and has nearly the same name.
    let name = |leg: &Leg| &body.skeleton.joints[leg.knee].name;
    let strangeness = f32::from(body.deforms[a.knee] != body.deforms[b.knee])
        - 0.5 * strsim::normalized_levenshtein(name(a), name(b)) as f32;
    (bones(a) - bones(b)).abs().element_sum() / length + 0.1 * MIRROR_TOLERANCE * strangeness
}

/// For each joint, the child that leads to its furthest tip, by way of bones that move the skin if any do.
fn longest_branches(body: &Body) -> Vec<Option<usize>> {
    let mut reach = vec![0.0_f32; body.rest.len()];
    let mut next = vec![None; body.rest.len()];
    for joint in (0..reach.len()).rev() {
        let children =
            || body.children[joint].iter().copied().filter(|&child| !body.meanings[child].is_control);
        let deforms = children().any(|child| body.deforms[child]);
        for child in children().filter(|&child| body.deforms[child] == deforms) {
            let length = body.poses[0][joint].distance(body.poses[0][child]) + reach[child];
            if length >= reach[joint] {
                (reach[joint], next[joint]) = (length, Some(child));
            }
        }
    }
    let ends = |&joint: &usize| {
        next[joint]
            .is_none_or(|child: usize| body.is_tip(child) || (body.deforms[joint] && !body.deforms[child]))
    };
    let shins = body.bones().filter(|&joint| !body.is_tip(joint)).filter(ends);
    let links: Vec<_> = shins.filter_map(|shin| Some((shin, loose_foot(body, shin, &reach)?))).collect();
    links.into_iter().for_each(|(shin, foot)| next[shin] = Some(foot));
    next
}

/// The foot at the end of `shin` that hangs from the root or from a control, as those of IK rigs do.
fn loose_foot(body: &Body, shin: usize, reach: &[f32]) -> Option<usize> {
    let skeleton = body.skeleton;
    let thigh = skeleton.joints[shin].parent?;
    // The shin of such a rig is the second bone of its limb, or the third under a helper.
    let pelvis = skeleton.lineage(thigh).skip(1).take(2).find(|&joint| body.children[joint].len() > 1)?;
    let length = body.poses[0][thigh].distance(body.poses[0][shin]);
    let is_foot = |&foot: &usize| {
        let bend = |pose: &Vec<Vec3>| angle_between(pose[shin] - pose[thigh], pose[foot] - pose[shin]);
        (0.5 * length..1.6 * length).contains(&body.poses[0][shin].distance(body.poses[0][foot]))
            && reach[foot] < 1.5 * length
            && body.deforms[foot] == body.deforms[shin]
            && !body.is_tip(foot)
            && body.play(foot, shin) < MOST_STRETCH * length
            && body.poses.iter().any(|pose| bend(pose) < STRAIGHTEST_KNEE)
    };
    let roots = || skeleton.lineage(pelvis).skip(1).take(MOST_JOINTS);
    let hanging = roots().flat_map(|root| body.children[root].iter().copied().take(MOST_JOINTS));
    // What reaches further is a body or a limb of its own.
    let beside = hanging.filter(|&top| !skeleton.is_under(pelvis, top) && reach[top] < 3.0 * length);
    let feet = beside
        .flat_map(|top| [top].into_iter().chain(body.descendants(top)).take(MOST_JOINTS))
        .filter(is_foot);
    let ankle = 2.0 * body.poses[0][shin] - body.poses[0][thigh];
    let order = |foot: usize| {
        let distance = body.poses[0][foot].distance(ankle) / length;
        (
            body.meanings[foot].is_control,
            !body.is_skinned[foot],
            ((body.play(foot, shin) / length * 10.0 + distance) * 100.0) as u32,
        )
    };
    feet.min_by_key(|&foot| order(foot))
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
        let ankle = (knee + 1..chain.len()).rfind(|&ankle| is_straight(knee, ankle))?;
        let shorter = body.distance(chain[hip], chain[knee]).min(body.distance(chain[knee], chain[ankle]));
        if best.is_none_or(|(longest, _)| shorter > longest) {
            best = Some((shorter, [hip, knee, ankle]));
        }
    }
    let (_, [hip, knee, ankle]) = best?;
    let toe = chain.get(ankle + 1).copied().filter(|&toe| !body.is_tip(toe));
    let leg = Leg {
        name: String::new(),
        hip: body.real_hip(chain[hip], chain[knee]),
        knee: chain[knee],
        ankle: chain[ankle],
        toe,
        toe_end: None,
    };
    (body.can_bend(&leg) && !body.is_tip(leg.ankle)).then(|| body.with_toe_end(leg))
}
