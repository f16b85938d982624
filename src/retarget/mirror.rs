//! Left for right, whatever the axes of the joints.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::orient::Posed;
use super::person::Person;
use crate::anim::{Clip, ContactMark, Track};
use crate::ik::reach::place_joint;
use crate::math::yaw_between;
use crate::rig::{Character, sided_words};

/// Twins that no name shows lie within this share of a leg of each other's reflection.
const MOST_UNEVEN: f32 = 0.2;

/// What mirrors the clips of one character.
pub(crate) struct Mirror<'a> {
    character: &'a Character,
    neutral: Posed,
    /// The turn from +Z to the way that it faces.
    facing: Quat,
    /// For each joint, the one on the other side. One in the middle is its own, and one that only a side has has none.
    twins: Vec<Option<usize>>,
    /// For each joint, its orientation in axes that its twin shares but for the sign of X.
    axes: Vec<Quat>,
}

impl<'a> Mirror<'a> {
    pub fn new(character: &'a Arc<Character>) -> Self {
        let (skeleton, person) = (character.skeleton(), Person::guess(character.clone()).ok());
        let at_rest = || Posed::new(skeleton, &skeleton.rest_pose(), character.world_from_model);
        let neutral = person.as_ref().map_or_else(at_rest, |person| person.neutral.clone());
        let facing = Quat::from_rotation_y(yaw_between(Vec3::Z, character.forward()));
        let twins = twins(character, &neutral);
        // A person's bones are measured, so their rest pose may be anyhow. Other joints go by how they hang from those.
        let mut measured = vec![None; twins.len()];
        person
            .iter()
            .flat_map(Person::bones)
            .for_each(|bone| measured[bone.joint] = Some(bone.turn_for(Quat::IDENTITY)));
        let mut axes: Vec<Quat> = Vec::new();
        for (joint, own) in skeleton.joints.iter().enumerate() {
            let above = own
                .parent
                .map_or(facing.conjugate(), |parent| axes[parent] * neutral.turns[parent].conjugate());
            let is_matched = twins[joint].is_some_and(|twin| measured[twin].is_some());
            axes.push(measured[joint].filter(|_| is_matched).unwrap_or(above * neutral.turns[joint]));
        }
        let mut mirror = Self { character, neutral, facing, twins, axes };
        if character.asset.model.own_meshes().is_empty() {
            mirror.even_out();
        }
        mirror
    }

    /// A bare skeleton's neutral pose may be the mean of a lopsided dance. So each joint's axes are turned until its
    /// bones lie as its twin's do.
    fn even_out(&mut self) {
        const ROUNDS: usize = 24;
        let (skeleton, neutral) = (self.character.skeleton(), &self.neutral);
        let way = |from: usize, to: usize| {
            let span = neutral.span(from, to);
            neutral.turns[from].conjugate() * span / span.length().max(0.05 * self.character.leg_length)
        };
        for (joint, twin) in self.twins.iter().enumerate().filter_map(|(joint, twin)| Some((joint, (*twin)?)))
        {
            let is_in_body =
                self.character.rig().pelvis.is_some_and(|pelvis| skeleton.is_under(joint, pelvis));
            let children = skeleton.children(joint).filter(|_| is_in_body && joint <= twin);
            let ways = Vec::from_iter(
                children.filter_map(|child| Some([way(joint, child), way(twin, self.twins[child]?)])),
            );
            for _ in (0..ROUNDS).filter(|_| !ways.is_empty()) {
                let torque = |[own, theirs]: &[Vec3; 2]| {
                    (self.axes[joint] * own).cross((self.axes[twin] * theirs).reflect(Vec3::X))
                };
                let turn = 0.4 * ways.iter().map(torque).sum::<Vec3>() / ways.len() as f32;
                self.axes[joint] = Quat::from_scaled_axis(turn) * self.axes[joint];
                if twin != joint {
                    self.axes[twin] = Quat::from_scaled_axis(turn.reflect(Vec3::X)) * self.axes[twin];
                }
            }
        }
    }

    /// Whether every leg has another to change places with.
    pub fn is_whole(&self) -> bool {
        (0..self.character.feet.len()).all(|leg| self.twin_leg(leg).is_some_and(|twin| twin != leg))
    }

    fn twin_leg(&self, leg: usize) -> Option<usize> {
        let legs = &self.character.rig().legs;
        legs.iter().position(|other| Some(other.hip) == self.twins[legs[leg].hip])
    }

    /// Gives each of `marks` to the other side. Two sides are never quite alike, so its feet are to be planted again.
    pub fn swap(&self, marks: &mut [ContactMark]) {
        let legs = &self.character.rig().legs;
        for mark in marks {
            let own = legs.iter().position(|leg| leg.name.eq_ignore_ascii_case(mark.foot.trim()));
            if let Some(twin) = own.and_then(|own| self.twin_leg(own)) {
                (mark.foot, mark.planted) = (legs[twin].name.clone(), false);
            }
        }
    }

    pub fn clip(&self, clip: &Clip) -> Clip {
        let (character, skeleton, mut mirrored) = (self.character, self.character.skeleton(), clip.clone());
        let pairs = || self.twins.iter().enumerate().filter_map(|(joint, twin)| Some((joint, (*twin)?)));
        let (rest, pelvis) = (|joint: usize| skeleton.joints[joint].rest, character.rig().pelvis);
        for ((joint, twin), rotations) in
            pairs().zip(self.rotations(clip).into_iter().filter(|it| !it.is_empty()))
        {
            let (own, theirs) = (&mut mirrored.joints[joint], &clip.joints[twin]);
            // Rounding must not set a still joint moving.
            let is_still = rotations.iter().all(|turn| turn.dot(rotations[0]).abs() > 1.0 - 1e-6)
                && theirs.rotation.is_constant();
            let is_tip = skeleton.children(joint).next().is_none()
                && theirs.rotation.values() == [rest(twin).rotation]
                && own.rotation.values() == [rest(joint).rotation];
            let is_unchanged = is_still
                && own.rotation.is_constant()
                && own.rotation.at(0).dot(rotations[0]).abs() > 1.0 - 1e-6;
            if !is_tip && !is_unchanged {
                own.rotation = if is_still { Track::constant(rotations[0]) } else { Track::new(rotations) };
            }
            let stretch = rest(joint).scale / rest(twin).scale;
            if stretch.is_finite() {
                own.scale = Track::new(theirs.scale.values().iter().map(|scale| scale * stretch).collect());
            }
        }
        let slides = |joint: usize| {
            let place = rest(joint).translation;
            clip.joints[joint]
                .translation
                .values()
                .iter()
                .any(|now| now.distance(place) > 1e-3 * place.length())
        };
        for (joint, twin) in pairs().filter(|&(joint, _)| skeleton.joints[joint].can_translate) {
            if slides(joint) || slides(twin) || Some(joint) == pelvis {
                place_joint(character, &mut mirrored, joint, |frame, _| {
                    character.place_of(twin, clip, frame).reflect(self.facing * Vec3::X)
                });
            }
        }
        mirrored.marks.iter_mut().for_each(|marks| self.swap(marks));
        mirrored
    }

    /// The local rotations of each joint that has a twin.
    fn rotations(&self, clip: &Clip) -> Vec<Vec<Quat>> {
        let (skeleton, mut rotations) = (self.character.skeleton(), vec![Vec::new(); self.twins.len()]);
        let (mut posed, mut own) = (self.neutral.clone(), self.neutral.clone());
        for frame in 0..clip.frame_count {
            posed.read(skeleton, 0..rotations.len(), |joint| clip.joints[joint].at(frame));
            for (joint, rotations) in rotations.iter_mut().enumerate() {
                let parent = skeleton.joints[joint].parent;
                let Some(twin) = self.twins[joint] else {
                    own.inherit(joint, parent, clip.joints[joint].rotation.at(frame));
                    continue;
                };
                let [x, y, z, w] =
                    (self.facing.conjugate() * posed.turns[twin] * self.axes[twin].conjugate()).to_array();
                rotations.push(own.impose(
                    joint,
                    parent,
                    self.facing * Quat::from_xyzw(x, -y, -z, w) * self.axes[joint],
                ));
            }
        }
        rotations
    }
}

/// Pairs the children of each pair of twins: by their names, or else by where all that hangs from them lies.
fn twins(character: &Character, neutral: &Posed) -> Vec<Option<usize>> {
    let (skeleton, is_own) = (character.skeleton(), character.own_joints());
    let (joints, legs) = (&skeleton.joints, &character.rig().legs);
    let mut sums: Vec<glam::Vec4> = neutral.places.iter().map(|place| place.extend(1.0)).collect();
    for joint in (0..joints.len()).rev().filter(|&joint| joints[joint].is_bone) {
        let sum = sums[joint];
        joints[joint].parent.into_iter().for_each(|parent| sums[parent] += sum);
    }
    let hips = legs.iter().map(|leg| neutral.places[leg.hip]).sum::<Vec3>() / legs.len().max(1) as f32;
    let across =
        legs.get(1).map_or(Vec3::X, |right| neutral.span(right.hip, legs[0].hip).normalize_or(Vec3::X));
    let middle = |joint: usize| sums[joint].truncate() / sums[joint].w - hips;
    let miss = |a: usize, b: usize| middle(a).reflect(across).distance(middle(b));
    let named = |name: &str| {
        let (side, words) = sided_words(name, |word| word.len() > 2);
        (side, words, name.matches(char::is_numeric).collect::<String>())
    };
    let names: Vec<_> = joints.iter().map(|joint| named(&joint.name)).collect();
    let are_named_twins = |a: usize, b: usize| {
        names[a].0.zip(names[b].0).is_some_and(|(a, b)| a != b)
            && (&names[a].1, &names[a].2) == (&names[b].1, &names[b].2)
    };
    let mut twins: Vec<Option<usize>> = Vec::new();
    for (joint, own) in joints.iter().enumerate() {
        let other_parent = own.parent.map(|parent| twins[parent]);
        if !is_own[joint] || other_parent == Some(None) {
            twins.push(None);
            continue;
        }
        let under = |parent: Option<usize>| {
            (0..joints.len())
                .filter(move |&it| joints[it].parent == parent && joints[it].is_bone == own.is_bone)
        };
        let nearest = |to: usize, parent: Option<usize>| {
            // Of several in one place, each is its own.
            under(parent).min_by(|&a, &b| miss(to, a).total_cmp(&miss(to, b)).then((a != to).cmp(&(b != to))))
        };
        let other_parent = other_parent.flatten();
        let by_shape = nearest(joint, other_parent).filter(|&twin| {
            own.is_bone
                && nearest(twin, own.parent) == Some(joint)
                && miss(joint, twin) < MOST_UNEVEN * character.leg_length
        });
        let by_name = under(other_parent).find(|&twin| are_named_twins(joint, twin));
        let is_only = |parent: Option<usize>| under(parent).count() == 1 && own.is_bone;
        let only_child = under(other_parent).next().filter(|_| is_only(own.parent) && is_only(other_parent));
        twins.push(by_name.or(by_shape).or(only_child).or((other_parent == own.parent).then_some(joint)));
    }
    twins
}
