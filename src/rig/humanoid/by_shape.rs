//! Arms, fingers and the head from the skeleton's proportions. Every measure is taken against the
//! body itself, so it holds in a crawl as in a stand.

use glam::Vec3;

use super::chains::finger_from;
use crate::math::median;
use crate::rig::{Body, Leg};

/// An adult's shoulder from the middle of the body, upper arm, forearm, and shoulder from the middle
/// of the hips, as shares of a leg.
const USUAL_ARM: [f32; 4] = [0.21, 0.35, 0.3, 0.65];
/// Nothing shorter than this share of a leg is part of an arm.
const SHORTEST: f32 = 0.04;
/// The summed squares of the logarithms by which an arm may differ from the usual one.
const WORST_MISFIT: f32 = 4.0;
/// How much better a wrist fits for having fingers.
const FINGERS_BONUS: f32 = 0.3;
/// A shoulder is looked for this many joints above a wrist, which leaves room for twist bones.
const MOST_ARM_JOINTS: usize = 10;
/// A neck and a head together have at most this many joints.
const MOST_NECK_JOINTS: usize = 4;

pub(super) struct Shape<'a> {
    body: &'a Body<'a>,
    legs: &'a [Leg; 2],
    leg_length: f32,
    /// For each joint: how far it usually is to the left of the hips' middle, and from that middle.
    places: Vec<(f32, f32)>,
}

impl<'a> Shape<'a> {
    pub(super) fn new(body: &'a Body<'a>, legs: &'a [Leg; 2]) -> Self {
        let [left, right] = legs.each_ref().map(|leg| leg.hip);
        let place = |joint: usize| {
            let usual = |measure: fn(Vec3, Vec3) -> f32| {
                let values = body.poses.iter().map(|pose| {
                    let leftward = (pose[left] - pose[right]).normalize_or_zero();
                    measure(pose[joint] - pose[left].midpoint(pose[right]), leftward)
                });
                median(values).unwrap_or_default()
            };
            (usual(Vec3::dot), usual(|offset, _| offset.length()))
        };
        let places = (0..body.children.len()).map(place).collect();
        Self { body, legs, leg_length: body.leg_length(&legs[0]), places }
    }

    /// Whether `joint` is neither part of a leg nor a control.
    fn is_upper(&self, joint: usize) -> bool {
        let skeleton = self.body.skeleton;
        let is_leg = |leg: &Leg| {
            [leg.hip, leg.ankle]
                .iter()
                .any(|&top| skeleton.is_under(joint, top) || skeleton.is_under(top, joint))
        };
        !self.body.meanings[joint].is_control && !self.legs.iter().any(is_leg)
    }

    /// The shoulder, elbow and wrist on one side that are most like a person's.
    pub(super) fn arm(&self, side: usize) -> Option<[usize; 3]> {
        let (body, outward) = (self.body, [1.0, -1.0][side]);
        let pose = &body.poses[body.poses.len() / 2];
        let misfit = |[shoulder, elbow, wrist]: [usize; 3]| {
            let (leftward, rise) = self.places[shoulder];
            let lengths = [pose[shoulder].distance(pose[elbow]), pose[elbow].distance(pose[wrist])];
            let measured =
                [leftward * outward, lengths[0], lengths[1], rise].map(|length| length / self.leg_length);
            // A stylised body is larger or smaller above the waist as a whole, which counts for less.
            let logs: [f32; 4] = std::array::from_fn(|index| (measured[index] / USUAL_ARM[index]).ln());
            let size = logs.iter().sum::<f32>() / 4.0;
            let misfit = logs.iter().map(|log| (log - size).powi(2)).sum::<f32>() + size * size;
            let bonus = if body.children[wrist].len() >= 3 { FINGERS_BONUS } else { 0.0 };
            measured.iter().all(|&length| length > SHORTEST).then_some(misfit - bonus)
        };
        let mut best = (WORST_MISFIT, None);
        for wrist in body.bones().filter(|&joint| self.is_upper(joint)) {
            let above = body.skeleton.lineage(wrist).skip(1).take(MOST_ARM_JOINTS);
            let mut chain: Vec<usize> = above
                .take_while(|&joint| self.is_upper(joint))
                .filter(|&joint| body.is_plain(joint))
                .collect();
            // Of joints in one place, the first is the limb's own and the others are its helpers.
            chain.reverse();
            for (index, &shoulder) in chain.iter().enumerate() {
                for arm in chain[index + 1..].iter().map(|&elbow| [shoulder, elbow, wrist]) {
                    if let Some(misfit) = misfit(arm).filter(|&misfit| misfit < best.0) {
                        best = (misfit, Some(arm));
                    }
                }
            }
        }
        best.1
    }

    /// Where the forearm under `elbow` ends: at its furthest child.
    pub(super) fn wrist(&self, elbow: usize) -> Option<usize> {
        let body = self.body;
        let children = body.children[elbow].iter().copied().filter(|&child| !body.meanings[child].is_control);
        let reach = |joint: usize| body.distance(elbow, joint);
        children
            .max_by(|&a, &b| reach(a).total_cmp(&reach(b)))
            .filter(|&child| reach(child) > SHORTEST * self.leg_length)
    }

    /// The end of the chain that goes on from `chest` away from the hips, and leads to no shoulder.
    pub(super) fn head(&self, chest: usize, shoulders: &[usize]) -> Option<usize> {
        let body = self.body;
        let has_skin = body.is_skinned.contains(&true);
        let onward = |joint: usize| {
            body.children[joint].iter().copied().filter(|&child| {
                body.is_plain(child)
                    && self.is_upper(child)
                    && !shoulders.iter().any(|&shoulder| body.skeleton.is_under(shoulder, child))
            })
        };
        // Eyes, a jaw and hair branch from the head, and a tip that moves no skin only marks its end.
        let chain_end = |first: usize| {
            let next = |&joint: &usize| match onward(joint).collect::<Vec<_>>()[..] {
                [only] if !has_skin || body.is_skinned[only] || !body.children[only].is_empty() => Some(only),
                _ => None,
            };
            std::iter::successors(Some(first), next).take(MOST_NECK_JOINTS).last()
        };
        let height = |joint: usize| self.places[joint].1 - self.places[joint].0.abs();
        let ends = onward(chest).filter_map(chain_end);
        ends.max_by(|&a, &b| height(a).total_cmp(&height(b)))
            .filter(|&head| self.places[head].1 > self.places[chest].1)
    }

    /// The first knuckles under `wrist`, thumb first. The thumb starts nearest to the wrist, and the
    /// others follow it across the hand.
    pub(super) fn fingers(&self, wrist: usize) -> Vec<usize> {
        let body = self.body;
        let chains = body.children[wrist].iter().map(|&first| finger_from(body, first));
        // A finger has three joints, so a fourth is the bone in the palm.
        let knuckle = |chain: Vec<usize>| (chain.len() >= 2).then(|| chain[chain.len().saturating_sub(3)]);
        let mut knuckles: Vec<usize> = chains.filter_map(knuckle).collect();
        if !(2..=5).contains(&knuckles.len()) {
            return Vec::new();
        }
        knuckles.sort_by(|&a, &b| body.distance(wrist, a).total_cmp(&body.distance(wrist, b)));
        let (thumb, pose) = (knuckles[0], &body.poses[0]);
        let along =
            (knuckles[1..].iter().map(|&joint| pose[joint] - pose[wrist]).sum::<Vec3>()).normalize_or_zero();
        let across = |joint: usize| (pose[joint] - pose[thumb]).reject_from_normalized(along).length();
        knuckles[1..].sort_by(|&a, &b| across(a).total_cmp(&across(b)));
        knuckles
    }
}
