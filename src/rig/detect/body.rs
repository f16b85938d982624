use glam::{Affine3A, Vec3};

use super::words::{Meaning, Role};
use crate::anim::{Asset, Joint, Skeleton};
use crate::math::{Transform, angle_between, median};
use crate::rig::Leg;

/// About how many poses of the clips are looked at.
const SAMPLES: usize = 64;
/// A toe or tip closer to its parent than this share of the leg gives no direction.
const SHORTEST_FOOT_BONE: f32 = 0.005;
/// A joint that never bends further than this many radians is a roll bone, not a knee or a hip.
pub(super) const STRAIGHT: f32 = 0.1;
/// A helper above a thigh takes at most this share of the thigh's turn.
const HELPER_SHARE: f32 = 0.6;
/// A bone that meets the next at more than this many radians is no part of the same thigh.
const SIDEWAYS: f32 = 0.6;

/// A skeleton with what detection asks of it: names understood, and a sample of its poses.
pub(crate) struct Body<'a> {
    pub(crate) skeleton: &'a Skeleton,
    pub(crate) meanings: Vec<Meaning>,
    /// The bones directly under each joint.
    pub(crate) children: Vec<Vec<usize>>,
    /// Whether each joint moves any vertex.
    pub(crate) is_skinned: Vec<bool>,
    /// Whether each joint, or any under it, moves a vertex.
    pub(super) deforms: Vec<bool>,
    /// How far each joint turns against its parent over the clips, in radians.
    pub(super) turns: Vec<f32>,
    /// Whether each joint is looked at. Those of a file's other characters are not.
    is_own: Vec<bool>,
    /// Every joint's place in model space, at rest.
    pub(super) rest: Vec<Vec3>,
    /// The same over the clips; just the rest pose where there are none.
    pub(crate) poses: Vec<Vec<Vec3>>,
    pub(super) is_animated: bool,
}

impl<'a> Body<'a> {
    pub(crate) fn new(asset: &'a Asset) -> Self {
        let skeleton = &asset.skeleton;
        let places = |pose: Vec<Transform>| -> Vec<Vec3> {
            skeleton
                .world_pose(&pose, Affine3A::IDENTITY)
                .iter()
                .map(|joint| joint.translation.into())
                .collect()
        };
        let rest = places(skeleton.rest_pose());
        let per_clip = SAMPLES.div_ceil(asset.clips.len().max(1));
        let clips = asset.clips.iter().step_by(asset.clips.len() / SAMPLES + 1);
        let local_poses: Vec<_> = clips
            .flat_map(|clip| {
                (0..per_clip).map(move |step| clip.pose((2 * step + 1) * clip.frame_count / (2 * per_clip)))
            })
            .collect();
        let turn = |joint: usize| {
            let rotations = || local_poses.iter().map(|pose| pose[joint].rotation);
            let first = rotations().next().unwrap_or_default();
            rotations()
                .filter(|&other| other != first)
                .map(|other| other.angle_between(first))
                .fold(0.0, f32::max)
        };
        let turns = (0..rest.len()).map(turn).collect();
        let mut poses: Vec<_> = local_poses.into_iter().map(places).collect();
        if poses.is_empty() {
            poses.push(rest.clone());
        }
        let is_skinned = skinned_joints(asset);
        let mut deforms = is_skinned.clone();
        for (index, joint) in skeleton.joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                deforms[parent] |= deforms[index];
            }
        }
        // A bone that moves the skin is no control, whatever it is called.
        let meaning = |(joint, &is_skinned): (&Joint, &bool)| {
            let meaning = Meaning::of(&joint.name);
            Meaning { is_control: meaning.is_control && !is_skinned, ..meaning }
        };
        let meanings = skeleton.joints.iter().zip(&is_skinned).map(meaning).collect();
        let (children, is_own, is_animated) = (Vec::new(), Vec::new(), !asset.clips.is_empty());
        let mut body = Self {
            skeleton,
            meanings,
            children,
            is_skinned,
            deforms,
            turns,
            is_own,
            rest,
            poses,
            is_animated,
        };
        body.keep_to(vec![true; skeleton.joints.len()]);
        body
    }

    /// From now on, looks only at the joints that `is_own` marks.
    pub(crate) fn keep_to(&mut self, is_own: Vec<bool>) {
        self.is_own = is_own;
        let mut children = vec![Vec::new(); self.rest.len()];
        for bone in self.bones() {
            if let Some(parent) = self.skeleton.joints[bone].parent {
                children[parent].push(bone);
            }
        }
        self.children = children;
    }

    pub(crate) fn bones(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.rest.len()).filter(|&joint| self.skeleton.joints[joint].is_bone && self.is_own[joint])
    }

    /// The bone called `name`. Two characters in a file may both have one.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.bones().find(|&joint| self.skeleton.joints[joint].name == name)
    }

    /// The bones under `joint`, nearest first.
    pub(crate) fn descendants(&self, joint: usize) -> Vec<usize> {
        let mut found = self.children[joint].clone();
        let mut next = 0;
        while let Some(&joint) = found.get(next) {
            found.extend(&self.children[joint]);
            next += 1;
        }
        found
    }

    /// The role of a real joint; controls, helpers and tips have none.
    pub(super) fn role(&self, joint: usize) -> Option<Role> {
        self.meanings[joint].role.filter(|_| self.is_plain(joint))
    }

    /// Whether `joint` is none of a control, a helper and a tip.
    pub(crate) fn is_plain(&self, joint: usize) -> bool {
        let meaning = self.meanings[joint];
        !meaning.is_control && !meaning.is_helper && !self.is_tip(joint)
    }

    /// Whether `joint` only marks where its parent ends.
    pub(crate) fn is_tip(&self, joint: usize) -> bool {
        self.meanings[joint].is_end || !self.skeleton.joints[joint].is_named
    }

    /// The usual distance between two joints.
    pub(crate) fn distance(&self, a: usize, b: usize) -> f32 {
        median(self.poses.iter().map(|pose| pose[a].distance(pose[b]))).unwrap_or_default()
    }

    /// By how much the distance between two joints changes over the clips.
    pub(super) fn play(&self, a: usize, b: usize) -> f32 {
        self.range_of(|pose| pose[a].distance(pose[b]))
    }

    fn range_of(&self, value: impl Fn(&Vec<Vec3>) -> f32) -> f32 {
        let values = || self.poses.iter().map(&value);
        values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
    }

    /// The joint that the thigh swings from: `top`, or the first under it that is not a helper.
    pub(super) fn real_hip(&self, top: usize, knee: usize) -> usize {
        let between: Vec<usize> =
            self.skeleton.lineage(knee).skip(1).take_while(|&joint| joint != top).collect();
        let is_helper = |hip: usize, next: usize| {
            let (above, below) = (self.distance(hip, next), self.distance(next, knee));
            let bend = |pose: &Vec<Vec3>| angle_between(pose[next] - pose[hip], pose[knee] - pose[next]);
            let lags = self.turns[hip] < HELPER_SHARE * self.turns[next];
            let leads = self.turns[hip] > self.turns[next];
            if above < SHORTEST_FOOT_BONE * below {
                lags || (!leads && self.is_skinned[next] && !self.is_skinned[hip])
            } else {
                let is_spacer =
                    !leads && median(self.poses.iter().map(bend)).is_some_and(|bend| bend > SIDEWAYS);
                above < below && (is_spacer || (lags && self.range_of(bend) > STRAIGHT))
            }
        };
        let candidates = between.into_iter().rev().filter(|&joint| !self.meanings[joint].is_helper);
        // A foot that hangs elsewhere is not the knee of a longer limb.
        let candidates = candidates.filter(|&joint| self.skeleton.is_under(joint, top));
        candidates.fold(top, |hip, next| if is_helper(hip, next) { next } else { hip })
    }

    pub(crate) fn leg_length(&self, leg: &Leg) -> f32 {
        self.distance(leg.hip, leg.knee) + self.distance(leg.knee, leg.ankle)
    }

    /// Whether the thigh and the shin both have a length that a solver can work with.
    pub(super) fn can_bend(&self, leg: &Leg) -> bool {
        let (thigh, shin) = (self.distance(leg.hip, leg.knee), self.distance(leg.knee, leg.ankle));
        (thigh + shin).is_normal() && thigh.min(shin) > 0.1 * thigh.max(shin)
    }

    /// Whether `joint` is far enough from `from` to show where the foot of `leg` points.
    pub(super) fn is_apart(&self, joint: usize, from: usize, leg: &Leg) -> bool {
        self.distance(joint, from) > SHORTEST_FOOT_BONE * self.leg_length(leg)
    }

    /// `leg` with the tip of its foot, where the skeleton has one.
    pub(super) fn with_toe_end(&self, leg: Leg) -> Leg {
        let last = leg.toe.unwrap_or(leg.ankle);
        let tips = self.children[last].iter().copied().filter(|&child| {
            let meaning = self.meanings[child];
            !meaning.is_control
                && !meaning.is_helper
                && self.is_apart(child, last, &leg)
                && (leg.toe.is_some() || self.is_tip(child))
        });
        let toe_end =
            tips.max_by(|&a, &b| self.distance(a, leg.ankle).total_cmp(&self.distance(b, leg.ankle)));
        Leg { toe_end, ..leg }
    }

    /// The lowest joint that all of `legs` hang under.
    pub(super) fn fork_of<'l>(&self, legs: impl IntoIterator<Item = &'l Leg> + Clone) -> Option<usize> {
        let first = legs.clone().into_iter().next()?;
        self.skeleton.lineage(first.hip).skip(1).find(|&joint| {
            legs.clone().into_iter().all(|leg| leg.hip != joint && self.skeleton.is_under(leg.hip, joint))
        })
    }

    /// The diagonal of the box around the bones.
    pub(super) fn size(&self) -> f32 {
        let places = self.bones().map(|joint| self.poses[0][joint]);
        let (low, high) =
            places.fold((Vec3::MAX, Vec3::MIN), |(low, high), place| (low.min(place), high.max(place)));
        (high - low).max(Vec3::ZERO).length()
    }
}

fn skinned_joints(asset: &Asset) -> Vec<bool> {
    let mut is_skinned = vec![false; asset.skeleton.joints.len()];
    for mesh in &asset.model.meshes {
        for influences in &mesh.influences {
            is_skinned[mesh.skin[usize::from(influences.joints[0])].joint] = true;
        }
    }
    is_skinned
}
