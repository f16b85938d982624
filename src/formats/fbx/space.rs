//! From a joint's local transform back to the properties of its FBX node.
//!
//! A node's transform is `T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹`, of which
//! only `T`, `R` and `S` are animated.

use glam::{DVec3, Quat, Vec3};

use crate::anim::JointTracks;
use crate::formats::euler::angles_near;

/// The axes of each value of `RotationOrder`, outermost first.
pub(super) const ROTATION_ORDERS: [[usize; 3]; 6] =
    [[2, 1, 0], [1, 2, 0], [0, 2, 1], [2, 0, 1], [1, 0, 2], [0, 1, 2]];

/// Between keys, a joint may stray this many degrees from its turn: 3 mm at the end of a leg.
const WIDEST_SWING: f32 = 0.2;
/// No turn of fewer degrees about each axis strays that far.
const SMALL_TURN: f64 = 4.0;
/// Keys are never closer than half this many frames.
const SHORTEST_GAP: f64 = 0.01;
/// An angle is past a limit by more than rounding from this many degrees.
const PAST_A_LIMIT: f32 = 0.01;

/// The parts of a node's transform that no curve moves. By default there are none.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeSpace {
    /// Index into [`ROTATION_ORDERS`].
    pub(super) rotation_order: usize,
    pub(super) pre_rotation: Quat,
    pub(super) post_rotation: Quat,
    pub(super) rotation_offset: Vec3,
    pub(super) rotation_pivot: Vec3,
    pub(super) scaling_offset: Vec3,
    pub(super) scaling_pivot: Vec3,
    pub(super) helpers: ScaleHelpers,
    /// The least and the most degrees about X, Y and Z, where Autodesk's reader would limit any.
    pub(super) limits: Option<[Vec3; 2]>,
}

/// FBX lets a node ignore its parent's scale. A skeleton cannot, so the reader moves scale about.
#[derive(Clone, Debug, Default)]
pub(super) struct ScaleHelpers {
    /// The factor that undoes a parent's constant scale.
    pub(super) compensation: Option<f32>,
    /// The joint that holds this node's scale.
    pub(super) own: Option<usize>,
    /// The joint whose scale has been multiplied into that one's.
    pub(super) inherited: Option<usize>,
    /// The joint whose scale has been multiplied into this node's translation.
    pub(super) parent: Option<usize>,
}

/// A property that curves move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scaling,
}

impl Property {
    pub(super) const ALL: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scaling];

    pub(super) fn name(self) -> &'static str {
        ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"][self as usize]
    }
}

impl NodeSpace {
    /// Whether `property` of `joint` has other values in `new` than in `old`.
    pub(super) fn differs(
        &self,
        property: Property,
        joint: usize,
        new: &[JointTracks],
        old: &[JointTracks],
    ) -> bool {
        let is_turned = !new[joint].rotation.same_as(&old[joint].rotation);
        let is_scaled = |joint: usize| !new[joint].scale.same_as(&old[joint].scale);
        match property {
            Property::Translation => {
                !new[joint].translation.same_as(&old[joint].translation)
                    || (self.has_pivots() && (is_turned || is_scaled(joint)))
                    || self.helpers.parent.is_some_and(is_scaled)
            }
            Property::Rotation => is_turned,
            Property::Scaling => is_scaled(self.helpers.own.unwrap_or(joint)),
        }
    }

    /// The value of `property` on each of `frames`. Angles start close to `near`, and run on smoothly.
    pub(super) fn values(
        &self,
        property: Property,
        joint: usize,
        tracks: &[JointTracks],
        frames: usize,
        near: Vec3,
    ) -> Vec<Vec3> {
        let own = &tracks[joint];
        let scale_of =
            |helper: Option<usize>, frame| helper.map_or(Vec3::ONE, |helper| tracks[helper].scale.at(frame));
        let scaling =
            |joint: usize, frame| tracks[joint].scale.at(frame) / self.helpers.compensation.unwrap_or(1.0);
        let translation = |frame| {
            let about_pivots = self.scaling_offset + self.scaling_pivot * (1.0 - scaling(joint, frame))
                - self.rotation_pivot;
            let shift = self.rotation_offset + self.rotation_pivot + own.rotation.at(frame) * about_pivots;
            unscaled(own.translation.at(frame) - shift, scale_of(self.helpers.parent, frame))
        };
        match property {
            Property::Translation => (0..frames).map(translation).collect(),
            Property::Rotation => self.angles(own, frames, near.as_dvec3()),
            Property::Scaling => (0..frames)
                .map(|frame| match self.helpers.own {
                    Some(helper) => unscaled(scaling(helper, frame), scale_of(self.helpers.inherited, frame)),
                    None => scaling(joint, frame),
                })
                .collect(),
        }
    }

    /// Whether `angles` lie outside its limits.
    pub(super) fn exceeds_limits(&self, angles: Vec3) -> bool {
        self.limits
            .is_some_and(|[least, most]| !angles.abs_diff_eq(angles.max(least).min(most), PAST_A_LIMIT))
    }

    /// Keys of the rotation, as frames and degrees: one on each frame, and more between two where a straight line
    /// through the angles would swing wide of the turn, as it does near gimbal lock.
    pub(super) fn angle_keys(&self, tracks: &JointTracks, frames: usize, near: Vec3) -> Vec<(f64, Vec3)> {
        let order = ROTATION_ORDERS[self.rotation_order];
        let own = |frame: usize| self.pre_rotation.inverse() * tracks.rotation.at(frame) * self.post_rotation;
        let mut keys =
            vec![(0.0, angles_near(own(0), order, DVec3::from(order.map(|axis| f64::from(near[axis])))))];
        for frame in 1..frames {
            push_angles(&mut keys, order, [own(frame - 1), own(frame)], frame as f64);
        }
        keys.into_iter().map(|(frame, angles)| (frame, by_axis(order, angles))).collect()
    }

    pub(super) fn has_pivots(&self) -> bool {
        [self.rotation_pivot, self.scaling_offset, self.scaling_pivot] != [Vec3::ZERO; 3]
    }

    /// Degrees about X, Y and Z.
    fn angles(&self, tracks: &JointTracks, frames: usize, near: DVec3) -> Vec<Vec3> {
        let order = ROTATION_ORDERS[self.rotation_order];
        let mut previous = DVec3::from(order.map(|axis| near[axis]));
        let next = |&rotation: &Quat| {
            previous =
                angles_near(self.pre_rotation.inverse() * rotation * self.post_rotation, order, previous);
            by_axis(order, previous)
        };
        let mut angles: Vec<Vec3> = tracks.rotation.values().iter().take(frames).map(next).collect();
        angles.resize(frames, angles[angles.len() - 1]);
        angles
    }
}

/// What a scale of zero has wiped out does not matter.
fn unscaled(value: Vec3, scale: Vec3) -> Vec3 {
    Vec3::select(scale.cmpeq(Vec3::ZERO), value, value / scale)
}

/// Angles in `order`, as those about X, Y and Z.
fn by_axis(order: [usize; 3], angles: DVec3) -> Vec3 {
    let mut by_axis = Vec3::ZERO;
    order.iter().zip(angles.to_array()).for_each(|(&axis, angle)| by_axis[axis] = angle as f32);
    by_axis
}

/// Adds the keys that turn `from` the last of `keys` `to` the rotation at `frame`.
fn push_angles(keys: &mut Vec<(f64, DVec3)>, order: [usize; 3], [from, to]: [Quat; 2], frame: f64) {
    let (last_frame, last) = keys[keys.len() - 1];
    let angles = angles_near(to, order, last);
    let swings_wide = || {
        let turns = order.iter().zip(last.midpoint(angles).to_array());
        let played: Quat = turns
            .map(|(&axis, angle)| Quat::from_axis_angle(Vec3::AXES[axis], angle.to_radians() as f32))
            .product();
        2.0 * (played.conjugate() * from.slerp(to, 0.5)).xyz().length() > WIDEST_SWING.to_radians()
    };
    if (angles - last).abs().max_element() > SMALL_TURN && frame - last_frame > SHORTEST_GAP && swings_wide()
    {
        let middle = from.slerp(to, 0.5);
        push_angles(keys, order, [from, middle], last_frame.midpoint(frame));
        push_angles(keys, order, [middle, to], frame);
    } else {
        keys.push((frame, angles));
    }
}
