//! Finds a biped's spine, head and arms from the shape of its skeleton.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

use crate::anim::Skeleton;
use crate::math::Transform;
use crate::rig::Character;
use crate::settings::REFERENCE_LEG;

/// Hips to shoulders on a person with the reference leg, in metres.
pub(super) const REFERENCE_TRUNK: f32 = 0.5;
/// An arm is looked for among this many joints out from the spine.
const MAX_ARM_JOINTS: usize = 14;
/// A trunk is upright if the cosine of its lean is above this.
const UPRIGHT: f32 = 0.75;

/// Every joint's place in the world, in the pose that the body is fitted to.
pub(super) struct Pose(pub Vec<Affine3A>);

impl Pose {
    /// On a clip and frame, or at rest.
    pub fn at(character: &Character, frame: Option<(usize, usize)>) -> Self {
        let skeleton = character.skeleton();
        let pose = frame
            .map_or_else(|| skeleton.rest_pose(), |(clip, frame)| character.asset.clips[clip].pose(frame));
        Self(skeleton.world_pose(&pose, character.world_from_model))
    }

    /// The average of the clips' more upright frames, or the rest pose if there are no clips.
    ///
    /// A rest pose may lie flat or be folded up, and any one frame has its head turned or an arm raised.
    pub fn usual(character: &Character) -> Self {
        let (skeleton, rig) = (character.skeleton(), character.rig());
        let clips = character.asset.clips.iter().take(8);
        let mut poses: Vec<Vec<Transform>> = clips
            .flat_map(|clip| {
                (0..clip.frame_count)
                    .rev()
                    .step_by(clip.frame_count.div_ceil(32))
                    .map(|frame| clip.pose(frame))
            })
            .collect();
        let in_world = |pose: &[Transform]| Self(skeleton.world_pose(pose, character.world_from_model));
        poses.sort_by_cached_key(|pose| {
            let pose = in_world(pose);
            let height: f32 =
                rig.legs.iter().map(|leg| (pose.place(leg.hip) - pose.place(leg.ankle)).y).sum();
            (-1e4 * height / character.leg_length) as i32
        });
        poses.truncate((2 * poses.len()).div_ceil(3));
        let Some(mut usual) = poses.first().cloned() else { return Self::at(character, None) };
        // The joints that carry the whole body face every way, and so have no average.
        let carriers: Vec<usize> =
            rig.pelvis.into_iter().flat_map(|pelvis| skeleton.lineage(pelvis)).collect();
        for (joint, local) in usual
            .iter_mut()
            .enumerate()
            .filter(|&(joint, _)| !carriers.contains(&joint) && !is_in_leg(character, joint))
        {
            let turns = poses.iter().map(|pose| Vec4::from(pose[joint].rotation));
            let sum: Vec4 = turns.map(|turn| turn * turn.dot(local.rotation.into()).signum()).sum();
            local.rotation = Quat::from_vec4(sum).normalize();
        }
        in_world(&usual)
    }

    pub fn place(&self, joint: usize) -> Vec3 {
        self.0[joint].translation.into()
    }
}

pub(super) struct Arm {
    /// The shoulder's parent, which shrugs.
    pub collar: usize,
    pub shoulder: usize,
    pub elbow: usize,
    pub wrist: usize,
    /// 1 on the left and -1 on the right.
    pub side: f32,
}

pub(super) struct Anatomy {
    /// The pelvis, then each joint up to the head.
    pub spine: Vec<usize>,
    pub arms: Vec<Arm>,
    /// False for one who only ever crawls or lies.
    pub is_upright: bool,
    /// Carries the trunk onto the skeleton.
    pub world_from_mesh: Affine3A,
    /// The heights of the hip and shoulder joints in the mesh.
    pub hip_height: f32,
    pub shoulder_height: f32,
    /// How far each is from the middle.
    pub hip_reach: f32,
    pub shoulder_reach: f32,
    /// Thickness against that of a person with the reference leg.
    pub girth: f32,
}

impl Anatomy {
    /// `is_own` marks the joints that are no other character's.
    pub fn of_biped(character: &Character, pose: &Pose, is_own: &[bool]) -> Option<Self> {
        let ([left, right], pelvis) = (&character.rig().legs[..], character.rig().pelvis?) else {
            return None;
        };
        let (skeleton, scale) = (character.skeleton(), character.scale());
        let hips = pose.place(left.hip).midpoint(pose.place(right.hip));
        let across = pose.place(left.hip) - pose.place(right.hip);
        let leftward = across.normalize_or(Vec3::X);
        let is_upper =
            |&joint: &usize| skeleton.joints[joint].is_bone && is_own[joint] && !is_in_leg(character, joint);
        let upper: Vec<usize> = (0..skeleton.joints.len()).filter(is_upper).collect();

        let offset = |joint| pose.place(joint) - hips;
        let carried = upper.iter().filter(|&&joint| skeleton.is_under(joint, pelvis));
        // By length, or the many joints of two hanging hands would outweigh the spine.
        let length = |joint: usize| {
            skeleton.joints[joint].parent.map_or(0.0, |parent| pose.place(parent).distance(pose.place(joint)))
        };
        let trunkward =
            carried.map(|&joint| offset(joint) * length(joint)).sum::<Vec3>().normalize_or(Vec3::Y);
        let is_upright = trunkward.y > UPRIGHT;
        let headward =
            if is_upright { Vec3::Y } else { trunkward.reject_from(leftward).normalize_or(Vec3::Y) };
        let aside = |joint| offset(joint).dot(leftward).abs();
        let crown_score = |joint| match is_upright {
            true => offset(joint).y - aside(joint),
            // A crawler's hands reach past the head, but by way of the shoulders and elbows.
            false => {
                let way = branch(skeleton, joint, pelvis).into_iter();
                offset(joint).dot(headward) - 2.0 * way.map(aside).fold(0.0, f32::max)
            }
        };
        let crown = best(upper.iter().copied(), crown_score).unwrap_or(pelvis);
        let mut spine = branch(skeleton, crown, pelvis);
        spine.insert(0, pelvis);
        let find = |side| {
            find_arm(skeleton, pose, &upper, crown, (hips, leftward * side, headward), scale)
                .map(|arm| Arm { side, ..arm })
        };
        let arms: Vec<Arm> = [1.0, -1.0].into_iter().filter_map(find).collect();

        let (shoulders, shoulder_reach) = match &arms[..] {
            [left, right] => {
                let (left, right) = (pose.place(left.shoulder), pose.place(right.shoulder));
                (left.midpoint(right), left.distance(right) / 2.0)
            }
            _ => (hips.lerp(pose.place(crown), 0.75), 0.16 * scale),
        };
        let has_trunk = (shoulders - hips).dot(headward) > 0.1 * scale;
        let rise = if has_trunk { shoulders - hips } else { headward * REFERENCE_TRUNK * scale };
        let hip_height = character.leg_length + character.feet[0].ankle_height;
        Some(Self {
            spine,
            arms,
            is_upright,
            world_from_mesh: frame(hips, rise, leftward)
                * Affine3A::from_translation(Vec3::NEG_Y * hip_height),
            hip_height,
            shoulder_height: hip_height + rise.length(),
            hip_reach: across.length() / 2.0,
            shoulder_reach,
            girth: (character.leg_length + rise.length()) / (REFERENCE_LEG + REFERENCE_TRUNK),
        })
    }

    pub fn in_mesh(&self, world: Vec3) -> Vec3 {
        self.world_from_mesh.inverse().transform_point3(world)
    }
}

pub(super) fn is_in_leg(character: &Character, joint: usize) -> bool {
    let is_top = |joint| character.rig().legs.iter().any(|leg| joint == leg.hip || joint == leg.ankle);
    character.skeleton().lineage(joint).any(is_top)
}

/// Axes at `origin` with Y along `up` and X as near to `left` as it can be.
pub(super) fn frame(origin: Vec3, up: Vec3, left: Vec3) -> Affine3A {
    let up = up.normalize_or(Vec3::Y);
    let forward = left.cross(up).normalize_or(up.any_orthonormal_vector());
    Affine3A::from_mat3_translation(Mat3::from_cols(up.cross(forward), up, forward), origin)
}

fn best<T: Copy>(items: impl Iterator<Item = T>, score: impl Fn(T) -> f32) -> Option<T> {
    items.map(|item| (item, score(item))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
}

/// The joints from where `tip`'s line of ancestors leaves `other`'s, out to `tip`.
fn branch(skeleton: &Skeleton, tip: usize, other: usize) -> Vec<usize> {
    let shared: Vec<usize> = skeleton.lineage(other).collect();
    let mut joints: Vec<usize> = skeleton.lineage(tip).take_while(|joint| !shared.contains(joint)).collect();
    joints.reverse();
    joints
}

/// The three joints on one side of the trunk that best match a person's shoulder, elbow and wrist.
fn find_arm(
    skeleton: &Skeleton,
    pose: &Pose,
    upper: &[usize],
    crown: usize,
    (hips, outward, headward): (Vec3, Vec3, Vec3),
    scale: f32,
) -> Option<Arm> {
    let off_spine =
        |&wrist: &usize| Some(branch(skeleton, wrist, crown)).filter(|chain| chain.len() <= MAX_ARM_JOINTS);
    let mut candidates = Vec::new();
    for chain in upper.iter().filter_map(off_spine) {
        let Some((&wrist, above)) = chain.split_last() else { continue };
        for (index, &elbow) in above.iter().enumerate() {
            candidates.extend(above[..index].iter().map(|&shoulder| [shoulder, elbow, wrist]));
        }
    }
    let misfit = |joints: [usize; 3]| {
        let [shoulder, elbow, wrist] = joints.map(|joint| (pose.place(joint) - hips) / scale);
        let measured = Vec3::new(shoulder.dot(outward), shoulder.distance(elbow), elbow.distance(wrist));
        let is_possible = measured.min_element() > 0.04 && shoulder.dot(headward) > 0.1;
        if is_possible {
            (measured / Vec3::new(0.18, 0.29, 0.25)).ln().length_squared()
        } else {
            f32::INFINITY
        }
    };
    // Of joints in one place, the first is the limb's own and the others are its helpers.
    let possible = candidates.into_iter().rev().filter(|&joints| misfit(joints).is_finite());
    let [shoulder, elbow, wrist] = best(possible, |joints| -misfit(joints))?;
    Some(Arm { collar: skeleton.joints[shoulder].parent?, shoulder, elbow, wrist, side: 1.0 })
}
