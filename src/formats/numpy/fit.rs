//! What an array leaves out, worked out from where its joints are: their rotations, and their parents.

use glam::{Mat3, Quat, Vec3};

use super::bodies::Body;
use crate::math::{angle_between, median, shortest_arc, smoothstep};

/// Radians of bend, from where a knee starts to show which way it points to where that is sure.
const TELLING_BEND: (f32, f32) = (0.25, 0.7);
/// A thigh twists less than the first of these radians. Past the second, the knee is bent backwards.
const IMPOSSIBLE_TWIST: (f32, f32) = (1.2, 2.0);
/// Between these sines of its pitch, a foot's own direction stops showing which way it faces.
const STEEP_FOOT: (f32, f32) = (0.85, 0.98);
/// A foot that would have to roll between these radians on its shin to be level is less and less likely to be.
const ROLLED_FOOT: (f32, f32) = (0.6, 1.2);
/// Enough frames to see which joints move together.
const SAMPLES: usize = 64;
/// Generated bones stretch by a tenth or so. Two joints whose distance changes by this share are no bone.
const LOOSEST_BONE: f32 = 0.5;
/// A child keeps its place on its parent to within this share of the body's size.
const RIGID_SHARE: f32 = 1e-3;

/// Turns each joint of a body so that its children lie where they should.
pub(super) struct Fitter<'a> {
    body: &'a Body,
    /// The pose that has no rotation.
    reference: &'a [Vec3],
    children: Vec<Vec<usize>>,
    /// The file's up axis.
    up: Vec3,
}

impl<'a> Fitter<'a> {
    /// Of some `poses` from all over a file. The first stands in for a rest pose that is not known.
    pub(super) fn new(body: &'a Body, poses: &'a [Vec<Vec3>]) -> Self {
        let mut children = vec![Vec::new(); body.parents.len()];
        let reference = if body.rest.is_empty() { &poses[0] } else { &body.rest };
        // A joint that the rest pose lacks, such as a finger, is only carried along.
        for (joint, parent) in body.parents.iter().enumerate().take(reference.len()) {
            parent.inspect(|&parent| children[parent].push(joint));
        }
        let legs =
            poses.iter().flat_map(|pose| body.legs.iter().map(|&[hip, _, ankle, _]| pose[hip] - pose[ankle]));
        let upward: Vec3 = legs.sum();
        let axis = upward.abs().max_position();
        Self { body, reference, children, up: Vec3::AXES[axis] * upward[axis].signum() }
    }

    /// Each joint's world rotation. Positions do not show twist, so a joint has the least that it can.
    pub(super) fn rotations(&self, places: &[Vec3]) -> Vec<Quat> {
        let mut rotations: Vec<Quat> = Vec::with_capacity(places.len());
        for (joint, children) in self.children.iter().enumerate() {
            let inherited = self.body.parents[joint].map_or(Quat::IDENTITY, |parent| rotations[parent]);
            let swung = children.first().map_or(inherited, |&child| {
                let bone = |places: &[Vec3]| places[child] - places[joint];
                shortest_arc(inherited * bone(self.reference), bone(places)) * inherited
            });
            let from_fork = || {
                Some(
                    fork_axes(places, joint, children)?
                        * fork_axes(self.reference, joint, children)?.inverse(),
                )
            };
            let rotation =
                match self.body.legs.iter().find(|&&[hip, _, ankle, _]| joint == hip || joint == ankle) {
                    Some(&[hip, ..]) if joint == hip => self.facing_knee(swung, joint, places),
                    Some(&[.., toe]) => self.level_foot(swung, [joint, toe], places),
                    None => from_fork().unwrap_or(swung),
                };
            rotations.push(glam::Vec4::from(rotation).try_normalize().map_or(inherited, Quat::from_vec4));
        }
        rotations
    }

    /// Two points do not show a foot's roll. A level one keeps its heel wherever its ankle and its toe stay.
    fn level_foot(&self, rotation: Quat, [ankle, toe]: [usize; 2], places: &[Vec3]) -> Quat {
        let Some(along) = (places[toe] - places[ankle]).try_normalize() else { return rotation };
        let own = rotation * Vec3::Y.cross(self.reference[toe] - self.reference[ankle]);
        let (own, level) = (own.reject_from_normalized(along), self.up.cross(along));
        let roll = own.cross(level).dot(along).atan2(own.dot(level));
        let trust = smoothstep(STEEP_FOOT.1, STEEP_FOOT.0, along.dot(self.up).abs())
            * smoothstep(ROLLED_FOOT.1, ROLLED_FOOT.0, roll.abs());
        Quat::from_axis_angle(along, trust * roll) * rotation
    }

    /// A knee is a hinge, so a bent one shows how its thigh is twisted.
    fn facing_knee(&self, rotation: Quat, hip: usize, places: &[Vec3]) -> Quat {
        let knee = self.children[hip][0];
        let (thigh, shin) = (places[knee] - places[hip], places[self.children[knee][0]] - places[knee]);
        let Some(axis) = thigh.try_normalize() else { return rotation };
        let (back, bent) =
            ((rotation * Vec3::NEG_Z).reject_from_normalized(axis), shin.reject_from_normalized(axis));
        let twist = back.cross(bent).dot(axis).atan2(back.dot(bent));
        let trust = smoothstep(TELLING_BEND.0, TELLING_BEND.1, angle_between(thigh, shin))
            * (1.0 - smoothstep(IMPOSSIBLE_TWIST.0, IMPOSSIBLE_TWIST.1, twist.abs()));
        Quat::from_axis_angle(axis, trust * twist) * rotation
    }
}

/// An orientation fixed to a joint with several children, such as the pelvis or the chest.
fn fork_axes(places: &[Vec3], joint: usize, children: &[usize]) -> Option<Quat> {
    let (first, second) = (places[*children.first()?], places[*children.get(1)?]);
    let third = places[children.get(2).copied().unwrap_or(joint)];
    let across = (first - second).try_normalize()?;
    let normal = across.cross(third - first).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(across, normal.cross(across), normal)))
}

/// Frames from all over a clip.
pub(super) fn sample_frames(frames: usize) -> impl Iterator<Item = usize> + Clone {
    (0..frames).step_by(frames.div_ceil(SAMPLES))
}

/// Whether most of the body's bones keep their lengths, as they would not with its joints in another order.
pub(super) fn bones_hold(body: &Body, poses: &[Vec<Vec3>]) -> bool {
    let is_loose = |&(joint, parent): &(usize, usize)| {
        let lengths = || poses.iter().map(move |places| places[joint].distance(places[parent]));
        let usual = median(lengths()).unwrap_or_default();
        median(lengths().map(|length| (length - usual).abs())).unwrap_or_default() > LOOSEST_BONE * usual
    };
    let known = if body.rest.is_empty() { &body.parents[..] } else { &body.parents[..body.rest.len()] };
    let bones = || known.iter().enumerate().filter_map(|(joint, parent)| Some((joint, (*parent)?)));
    let length = |(joint, parent): (usize, usize), places: &[Vec3]| places[joint].distance(places[parent]);
    let size = |places: &[Vec3]| bones().map(|bone| length(bone, places)).sum::<f32>();
    let ratio = size(&poses[0]) / if body.rest.is_empty() { 1.0 } else { size(&body.rest) };
    let is_misshapen = |&bone: &(usize, usize)| {
        !body.rest.is_empty()
            && (length(bone, &poses[0]) / (ratio * length(bone, &body.rest)) - 1.0).abs() > LOOSEST_BONE
    };
    ratio > 0.0 && 4 * bones().filter(|bone| is_loose(bone) || is_misshapen(bone)).count() <= bones().count()
}

/// Gives each joint the nearest earlier one that it keeps its place on, or else the one that it strays least from.
pub(super) fn parents(places: &[Vec<Vec3>], rotations: &[Vec<Quat>]) -> Vec<Option<usize>> {
    let size = places[0].iter().map(|place| place.distance(places[0][0])).fold(0.0, f32::max);
    let parent = |joint: usize| {
        let rank = |parent: usize| {
            let offset = |frame: usize| {
                rotations[frame][parent].inverse() * (places[frame][joint] - places[frame][parent])
            };
            let strays = (0..places.len())
                .map(|frame| offset(frame).distance(offset(0)))
                .fold(RIGID_SHARE * size, f32::max);
            (parent, strays, offset(0).length())
        };
        (0..joint).map(rank).min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|best| best.0)
    };
    (0..places[0].len()).map(parent).collect()
}
