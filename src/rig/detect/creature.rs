//! Legs that are not a person's: where such a limb starts, and which of its bones is the foot.

use crate::rig::foot::lies_flat;
use glam::Vec3;

use super::body::Body;
use crate::math::{median, percentile};
use crate::rig::Leg;

/// A hock is above the end of its limb by more than this share of the thigh and the shin, and an ankle by less.
const RAISED_HOCK: f32 = 0.3;
/// The bone under a hock is longer than this share of them,
const SHORTEST_CANNON: f32 = 0.25;
/// and a bone of a limb longer than this.
const SHORTEST_BONE: f32 = 0.12;

/// A bone hangs if it falls by more than this share of its length.
const HANGING: f32 = 0.5;
/// Where a limb turns by more than this many radians, it has a joint that bends.
const BENT: f32 = 0.45;
/// A limb has at most this many bones above its foot.
const MOST_BONES: usize = 5;

/// One leg as it stands.
struct Standing<'a> {
    body: &'a Body<'a>,
    up: Vec3,
    /// From its hip to its end.
    chain: Vec<usize>,
    poses: Vec<&'a Vec<Vec3>>,
}

impl<'a> Standing<'a> {
    /// `None` for a foot that does not hang from its shin.
    fn new(body: &'a Body<'a>, up: Vec3, leg: &Leg) -> Option<Self> {
        let above = body.skeleton.lineage(leg.ankle).position(|joint| joint == leg.hip)?;
        let mut chain = Vec::from_iter(body.skeleton.lineage(leg.ankle).take(above + 1));
        chain.reverse();
        // The longest toe stands for all.
        let is_part = |joint: &usize| !body.meanings[*joint].is_control && !body.meanings[*joint].is_helper;
        let ends = body.descendants(leg.ankle).into_iter().filter(is_part);
        let reach = |&joint: &usize| body.distance(joint, leg.ankle);
        let end = ends.max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(leg.ankle);
        let under = chain.len();
        chain.extend(body.skeleton.lineage(end).take_while(|&joint| joint != leg.ankle));
        chain[under..].reverse();

        let drop = |pose: &Vec<Vec3>| (pose[leg.hip] - pose[end]).dot(up);
        let tall = percentile(body.poses.iter().map(drop), 0.67).unwrap_or(0.0);
        let poses = Vec::from_iter(body.poses.iter().filter(|pose| drop(pose) >= tall));
        let is_bound = body.deforms[leg.knee] && drop(&body.rest) > 0.0;
        Some(Self { body, up, chain, poses: if is_bound { vec![&body.rest] } else { poses } })
    }

    fn usual(&self, value: impl Fn(&[Vec3]) -> f32) -> f32 {
        median(self.poses.iter().map(|pose| value(pose))).unwrap_or(0.0)
    }

    fn length(&self, from: usize, to: usize) -> f32 {
        self.usual(|pose| pose[from].distance(pose[to]))
    }

    fn fall(&self, from: usize, to: usize) -> f32 {
        self.usual(|pose| (pose[from] - pose[to]).dot(self.up))
    }

    fn steepness(&self, from: usize, to: usize) -> f32 {
        self.fall(from, to) / self.length(from, to).max(f32::MIN_POSITIVE)
    }

    /// Whether the limb has three long bones that fold as a Z, or stands on the end of its third.
    fn has_hock(&self, leg: &Leg) -> bool {
        let (length, end) = (self.body.leg_length(leg), self.chain[self.chain.len() - 1]);
        let under = self.chain.iter().skip_while(|&&joint| joint != leg.ankle).nth(1);
        let is_raised = under.is_some_and(|&under| {
            let lowest = self.body.poses.iter().map(|pose| (pose[leg.ankle] - pose[end]).dot(self.up));
            self.length(leg.ankle, under) > SHORTEST_CANNON * length
                && self.steepness(leg.ankle, under) > 0.8
                && self.fall(leg.ankle, end) > RAISED_HOCK * length
                && median(lowest) > Some(0.5 * RAISED_HOCK * length)
        });
        let upper = self.chain.split(|&joint| joint == leg.ankle).next().unwrap_or_default();
        let zigzags = [upper, &[leg.ankle]].concat().windows(4).any(|four| {
            let turns = |pose: &[Vec3]| {
                let bones =
                    [0, 1, 2].map(|bone| (pose[four[bone + 1]] - pose[four[bone]]).normalize_or_zero());
                bones[0].cross(bones[1]).dot(bones[1].cross(bones[2]))
            };
            four.windows(2).all(|bone| self.length(bone[0], bone[1]) > SHORTEST_BONE * length)
                && self.usual(turns) < -BENT.sin().powi(2)
        });
        is_raised || zigzags
    }

    /// The leg whose foot is what lies on the ground, or else its last bone. It starts above its hip, at a shoulder
    /// blade, as far as bones hang there that are `is_aside` of the trunk.
    fn refitted(mut self, leg: &Leg, is_aside: impl Fn(&Self, usize) -> bool) -> Option<Leg> {
        let (body, length) = (self.body, self.body.leg_length(leg));
        let (mut chain, last) = (std::mem::take(&mut self.chain), leg.ankle);
        chain.dedup_by(|later, earlier| *later != last && self.length(*later, *earlier) < 0.01 * length);
        let end = *chain.last()?;
        // A last joint that has flesh of its own is a bone too.
        let is_fleshy = body.is_skinned[end] && !body.is_tip(end);
        let mut ankle = chain.len() - if is_fleshy { 1 } else { 2 };
        let lies = |bone: usize| {
            chain
                .get(bone + 1)
                .is_none_or(|&to| lies_flat(self.fall(chain[bone], to), self.length(chain[bone], to), length))
        };
        while ankle > 2 && lies(ankle) && lies(ankle - 1) {
            ankle -= 1;
        }
        let is_on_its_end = !lies(ankle);
        let (foot, mut limb) = (chain[ankle + 1..].to_vec(), chain[..=ankle].to_vec());
        while let Some(above) = body.skeleton.joints[limb[0]].parent.filter(|&above| {
            limb.len() <= MOST_BONES
                && body.children[above].len() == 1
                && self.steepness(above, limb[0]) > HANGING
                && is_aside(&self, above)
        }) {
            limb.insert(0, above);
        }
        let &[hip, ref between @ .., ankle] = &limb[..] else { return None };
        let folded = |&knee: &usize| self.length(hip, knee) + self.length(knee, ankle);
        let knee = between.iter().copied().max_by(|a, b| folded(a).total_cmp(&folded(b)))?;
        // A foot that stands on its end has its ball there.
        let is_ball = |&toe: &usize| {
            toe != end || !body.is_tip(end) || (is_on_its_end && body.skeleton.joints[end].is_named)
        };
        let toe = foot.first().copied().filter(is_ball);
        let toe_end = foot.last().copied().filter(|&tip| Some(tip) != toe);
        Some(Leg { name: leg.name.clone(), hip, knee, ankle, toe, toe_end }).filter(|leg| body.can_bend(leg))
    }
}

/// Whether `legs` are an animal's: there are more than two, or they have hocks.
pub(super) fn is_creature(body: &Body, up: Vec3, legs: &[Leg]) -> bool {
    let has_hock = |leg: &Leg| Standing::new(body, up, leg).is_some_and(|standing| standing.has_hock(leg));
    legs.len() > 2 || (legs.len() == 2 && legs.iter().all(has_hock))
}

/// Reads each of a creature's `legs` again, which were taken for a thigh, a shin and a foot.
pub(super) fn refit(body: &Body, up: Vec3, legs: &mut [Leg]) {
    let hips = [legs[0].hip, legs[1].hip];
    let is_aside = |standing: &Standing, joint: usize| {
        let aside = |pose: &[Vec3]| {
            let [left, right] = hips.map(|hip| pose[hip]);
            (pose[joint] - left.midpoint(right)).dot(left - right).abs() / left.distance_squared(right)
        };
        standing.usual(aside) > 0.1
    };
    for leg in legs {
        if let Some(refitted) =
            Standing::new(body, up, leg).and_then(|standing| standing.refitted(leg, is_aside))
        {
            *leg = refitted;
        }
    }
}
