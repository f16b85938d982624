//! The pose in which a body stands at ease: what "not bent" means for its spine, neck and wrists.
//!
//! A file's rest pose may be that, or be mid-stride, or lie folded along one axis.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::orient::{Posed, attitude, split_scale};
use crate::anim::{Clip, Mesh};
use crate::math::{Transform, angle_between};
use crate::rig::{Character, LegTracks};

/// About how many frames of the clips are looked at.
const SAMPLES: usize = 96;
/// In a pose made for reference, left mirrors right to within this share of a leg,
const MOST_LOPSIDED: f32 = 0.12;
/// and the legs go on from the trunk to within this many radians.
const MOST_BOWED: f32 = 0.6;
/// Such a body stands along an axis of its space if it is within this many radians of it.
const ALONG_AXIS: f32 = 0.25;
/// How far the line from the hips to the shoulders leans forward in people who stand straight, in radians.
const STANDING_LEAN: [f32; 2] = [-0.14, 0.03];
/// A bind rotation nearer to the rest pose's than this many radians is that one, rounded.
const SAME_ROTATION: f32 = 2e-3;

/// For the left side and the right: shoulder, elbow, wrist, hip, knee and ankle.
pub(super) type Landmarks = [[usize; 6]; 2];

pub(super) struct Neutral {
    pub pose: Vec<Transform>,
    pub posed: Posed,
    /// The trunk's attitude in that pose.
    pub upright: Quat,
    /// False where it is only the average of the clips.
    pub is_authored: bool,
}

impl Neutral {
    /// The first that stands of the bind pose, a clip's leading reference pose and the rest pose;
    /// else the average of the more upright frames.
    pub fn find(character: &Character, landmarks: &Landmarks) -> Self {
        let (skeleton, asset) = (character.skeleton(), &character.asset);
        let in_world = |pose: &[Transform]| Posed::new(skeleton, pose, character.world_from_model);
        let authored = |pose: Vec<Transform>, mesh: Option<&Mesh>| {
            let posed = in_world(&pose);
            let space = mesh.map_or(Mat3A::IDENTITY, |mesh| mesh_axes(character, &pose, mesh));
            let upright = standing_attitude(&posed, landmarks, space);
            Self { pose, posed, upright, is_authored: true }
        };
        let skin =
            asset.model.meshes.iter().filter(|mesh| mesh.skin.len() > 1).max_by_key(|mesh| mesh.skin.len());
        let leads = |clip: &&Clip| skin.is_none() && LegTracks::new(character, clip).first_frame == 1;
        let mut candidates: Vec<Self> = (skin.map(|_| authored(bind_pose(character), skin)).into_iter())
            .chain(asset.clips.first().filter(leads).map(|clip| authored(clip.pose(0), None)))
            .chain([authored(skeleton.rest_pose(), None)])
            .collect();
        match candidates.iter().position(|neutral| stands(character, &neutral.posed, landmarks)) {
            Some(index) => candidates.swap_remove(index),
            // A skin looks as it was made to look in its bind pose, however that stands.
            None if skin.is_some() || asset.clips.is_empty() => candidates.swap_remove(0),
            None => {
                let pose = average_pose(character, landmarks);
                let posed = in_world(&pose);
                Self { upright: leaning_attitude(&posed, landmarks), pose, posed, is_authored: false }
            }
        }
    }
}

/// Frames from all over the character's clips. A clip's first may be a reference pose.
pub(super) fn sample_poses(character: &Character) -> Vec<Vec<Transform>> {
    let frames =
        character.asset.clips.iter().flat_map(|clip| (1..clip.frame_count).map(move |frame| (clip, frame)));
    let step = frames.clone().count().div_ceil(SAMPLES).max(1);
    frames.step_by(step).map(|(clip, frame)| clip.pose(frame)).collect()
}

/// The middles of the shoulders, the hips and the ankles, and the way to the body's left.
fn outline(posed: &Posed, [left, right]: &Landmarks) -> ([Vec3; 3], Vec3) {
    let middles = [0, 3, 5].map(|index| posed.middle([left[index], right[index]]));
    (middles, posed.span(right[3], left[3]).normalize_or(Vec3::X))
}

fn stands(character: &Character, posed: &Posed, landmarks: &Landmarks) -> bool {
    let (skeleton, ([shoulders, hips, _], leftward)) = (character.skeleton(), outline(posed, landmarks));
    let [left, right] = landmarks;
    // A foot that does not hang from its shin says nothing of where the leg points.
    let mut pairs = (0..6).filter(|&index| index % 3 != 2 || skeleton.is_under(left[index], left[index - 1]));
    let mirrors = pairs.all(|index| {
        let [left, right] = [left[index], right[index]].map(|joint| posed.places[joint] - hips);
        left.reflect(leftward).distance(right) < MOST_LOPSIDED * character.leg_length
    });
    let thighs = hips - posed.middle([left[4], right[4]]);
    let is_spread = posed.span(right[0], left[0]).dot(leftward) > 0.0;
    mirrors && is_spread && angle_between(thighs, shoulders - hips) < MOST_BOWED
}

/// The trunk's attitude in a pose that was made standing along one of the axes of `space`.
fn standing_attitude(posed: &Posed, landmarks: &Landmarks, space: Mat3A) -> Quat {
    let ([shoulders, _, ankles], leftward) = outline(posed, landmarks);
    let rise = shoulders - ankles;
    let axes = [space.x_axis, space.y_axis, space.z_axis].map(Vec3::from);
    let mut ways = axes.into_iter().flat_map(|axis| [axis, -axis]);
    let up = ways.find(|&axis| axis != Vec3::ZERO && angle_between(axis, rise) < ALONG_AXIS).unwrap_or(rise);
    attitude(up, leftward.cross(up))
}

/// The trunk's attitude in a pose of a clip: upright in the world, unless it leans more than a stand does.
fn leaning_attitude(posed: &Posed, landmarks: &Landmarks) -> Quat {
    let ([shoulders, hips, _], leftward) = outline(posed, landmarks);
    let trunk = attitude(shoulders - hips, leftward.cross(shoulders - hips));
    let up = trunk.conjugate() * Vec3::Y;
    trunk * Quat::from_rotation_x(-(-up.z).atan2(up.y).clamp(STANDING_LEAN[0], STANDING_LEAN[1]))
}

/// The axes of the space that `mesh` was modelled in, as `pose` holds it in the world.
fn mesh_axes(character: &Character, pose: &[Transform], mesh: &Mesh) -> Mat3A {
    let world = character.skeleton().world_pose(pose, character.world_from_model);
    let pelvis = character.rig().pelvis.unwrap_or_default();
    let in_body = mesh.skin.iter().filter(|bound| character.skeleton().is_under(bound.joint, pelvis));
    let top = in_body.min_by_key(|bound| bound.joint).unwrap_or(&mesh.skin[0]);
    (world[top.joint] * top.joint_from_mesh).matrix3
}

/// The rest pose, with each joint of the body turned as it was when the skin was bound.
fn bind_pose(character: &Character) -> Vec<Transform> {
    let (skeleton, meshes) = (character.skeleton(), &character.asset.model.meshes);
    // For each joint, the nearest ancestor in the same skin and the joint's bind transform in its space.
    let mut bound: Vec<Option<(usize, Affine3A)>> = vec![None; skeleton.joints.len()];
    let mut skins: Vec<_> = meshes.iter().map(|mesh| &mesh.skin).filter(|skin| skin.len() > 1).collect();
    skins.dedup();
    skins.sort_by_key(|skin| skin.len());
    for skin in skins {
        let mut joint_from_mesh = vec![None; bound.len()];
        skin.iter().for_each(|entry| joint_from_mesh[entry.joint] = Some(entry.joint_from_mesh));
        for entry in skin {
            let mut above = skeleton.lineage(entry.joint).skip(1);
            if let Some((ancestor, matrix)) = above.find_map(|joint| Some((joint, joint_from_mesh[joint]?))) {
                bound[entry.joint] = Some((ancestor, matrix * entry.joint_from_mesh.inverse()));
            }
        }
    }
    let mut pose = skeleton.rest_pose();
    for (joint, entry) in bound.into_iter().enumerate() {
        let Some((ancestor, ancestor_from_joint)) = entry else { continue };
        let between = skeleton.lineage(joint).skip(1).take_while(|&above| above != ancestor);
        let ancestor_from_parent =
            between.fold(Affine3A::IDENTITY, |below, above| pose[above].to_affine() * below);
        let (scale, rotation, _) =
            (ancestor_from_parent.inverse() * ancestor_from_joint).to_scale_rotation_translation();
        // The rest pose may put a mirroring on another axis than the one it was just found on.
        let rotation =
            (rotation * split_scale(scale).0 * split_scale(pose[joint].scale).0.conjugate()).normalize();
        let is_turned = 2.0 * (rotation.conjugate() * pose[joint].rotation).xyz().length() > SAME_ROTATION;
        if rotation.is_finite() && is_turned {
            pose[joint].rotation = rotation;
        }
    }
    pose
}

/// The mean of the half of the frames that stand tallest.
fn average_pose(character: &Character, landmarks: &Landmarks) -> Vec<Transform> {
    let skeleton = character.skeleton();
    let mut poses: Vec<(Vec<Transform>, Posed)> = (sample_poses(character).into_iter())
        .map(|pose| (Posed::new(skeleton, &pose, character.world_from_model), pose))
        .map(|(posed, pose)| (pose, posed))
        .collect();
    let height = |posed: &Posed| {
        let ([shoulders, _, ankles], _) = outline(posed, landmarks);
        shoulders.y - ankles.y
    };
    poses.sort_by(|a, b| height(&b.1).total_cmp(&height(&a.1)));
    poses.truncate(poses.len().div_ceil(2));
    let Some((tallest, _)) = poses.first() else { return character.asset.clips[0].pose(0) };
    let mean = |turns: &mut dyn Iterator<Item = Quat>, near: Quat| {
        Quat::from_vec4(turns.map(|turn| Vec4::from(turn) * turn.dot(near).signum()).sum()).normalize()
    };
    let mut average = tallest.clone();
    let pelvis = character.rig().pelvis.unwrap_or_default();
    for joint in (0..average.len()).filter(|&joint| !skeleton.is_under(pelvis, joint)) {
        average[joint].rotation =
            mean(&mut poses.iter().map(|(pose, _)| pose[joint].rotation), tallest[joint].rotation);
    }
    // The pelvis faces every way, so its heading is taken out first.
    let facing_ahead = |posed: &Posed| {
        attitude(Vec3::Y, outline(posed, landmarks).1.cross(Vec3::Y)).conjugate() * posed.turns[pelvis]
    };
    let turn = mean(&mut poses.iter().map(|(_, posed)| facing_ahead(posed)), facing_ahead(&poses[0].1));
    let mut posed = Posed::new(skeleton, &average, character.world_from_model);
    average[pelvis].rotation = posed.impose(pelvis, skeleton.joints[pelvis].parent, turn);
    average
}
