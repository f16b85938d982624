//! Gives each bone of the target the attitude of its counterpart, frame by frame.

use crate::math::{horizontal, smoothstep};
use glam::{Quat, Vec3};

use super::attach::Attachment;
use super::limb::LimbBones;
use super::orient::{Bone, Posed, aimed, roll_of};
use super::person::Person;
use super::survey::Column;
use crate::anim::{Clip, JointTracks, Track};
use crate::math::{Transform, shortest_arc};
use crate::rig::RootPath;
use crate::settings::RetargetSettings;

/// A finger with fewer joints is a capture's stub, which holds noise and no pose.
const LEAST_FINGER_JOINTS: usize = 2;

/// The target with every joint turned, and none moved yet.
pub(super) fn turned(
    source: &Person,
    clip: &Clip,
    first_frame: usize,
    target: &Person,
    settings: &RetargetSettings,
    attachments: &[Attachment],
    root: Option<&(usize, RootPath)>,
) -> Clip {
    let lineages = |person: &Person, joints: &mut dyn Iterator<Item = usize>| {
        let mut joints: Vec<usize> =
            joints.flat_map(|joint| person.character().skeleton().lineage(joint)).collect();
        joints.sort_unstable();
        joints.dedup();
        joints
    };
    let ends = source.arms.iter().map(|arm| arm.joints[2]);
    let read = lineages(source, &mut source.bones().map(|bone| bone.joint).chain(ends));
    let followers = attachments.iter().map(|attachment| attachment.joint);
    let written = lineages(target, &mut target.bones().map(|bone| bone.joint).chain(followers));

    let (mut posed, mut own) = (source.neutral.clone(), target.neutral.clone());
    posed.turn_model(target.facing * source.facing.conjugate());
    let mut wanted = Wanted(vec![None; target.pose.len()]);
    let mut rotations: Vec<Vec<Quat>> = vec![Vec::new(); target.pose.len()];
    for frame in 0..clip.frame_count {
        let local = |joint: usize| -> Transform {
            let tracks = &clip.joints[joint];
            if frame < first_frame { tracks.at(2).lerp(&tracks.at(1), 2.0) } else { tracks.at(frame) }
        };
        posed.read(source.character().skeleton(), read.iter().copied(), local);
        wanted.match_pose(source, &posed, target, settings);
        if let Some((root, path)) = root {
            wanted.0[*root] = Some(path.heading(frame) * target.neutral.turns[*root]);
        }
        for &Attachment { joint, carrier, turn, .. } in attachments {
            if let Some((carrier, turn)) = wanted.0[carrier].zip(turn) {
                wanted.0[joint] = Some(carrier * turn);
            }
        }
        for &joint in &written {
            let parent = target.character().skeleton().joints[joint].parent;
            match wanted.0[joint] {
                Some(turn) => rotations[joint].push(own.impose(joint, parent, turn)),
                None => own.inherit(joint, parent, target.pose[joint].rotation),
            }
        }
    }
    let tracks = |(&still, rotations): (&Transform, Vec<Quat>)| match rotations.is_empty() {
        true => JointTracks::constant(still),
        false => JointTracks { rotation: Track::new(rotations), ..JointTracks::constant(still) },
    };
    let joints = target.pose.iter().zip(rotations).map(tracks).collect();
    Clip { joints, morphs: Vec::new(), marks: None, name: clip.name.clone(), ..*clip }
}

/// The orientation that each joint of the target should have in the world, where anything says.
struct Wanted(Vec<Option<Quat>>);

impl Wanted {
    fn set(&mut self, bone: &Bone, attitude: Quat) {
        self.0[bone.joint] = Some(bone.turn_for(attitude));
    }

    /// Fills in the target's bones from the pose `posed` of the source.
    fn match_pose(&mut self, source: &Person, posed: &Posed, target: &Person, settings: &RetargetSettings) {
        // Some rigs move their hips on the pelvis, and it is the hips that the legs hang from.
        let hips = source.hips.attitude(posed);
        let [left, right] = [0, 1].map(|side| source.legs[side].joints[0]);
        let neutral_line =
            source.hips.attitude(&source.neutral).conjugate() * source.neutral.span(right, left);
        let pelvis = shortest_arc(hips * neutral_line, posed.span(right, left)) * hips;
        self.set(&target.pelvis, pelvis);
        let chest = self.match_column(pelvis, &source.spine, posed, &target.spine);
        self.match_column(chest, &source.neck, posed, &target.neck);
        for side in 0..2 {
            if let Some(collar) = &target.collars[side] {
                self.set(collar, source.collars[side].map_or(chest, |collar| collar.attitude(posed)));
            }
            let degrees = settings.arm_spread + [settings.left_arm, settings.right_arm][side];
            let outward = degrees.to_radians() * [1.0, -1.0][side];
            let spread = Quat::from_axis_angle(chest * Vec3::Z, outward);
            self.match_limb(chest, &source.arms[side], posed, &target.arms[side], (spread, 1.0));
            self.match_limb(
                pelvis,
                &source.legs[side],
                posed,
                &target.legs[side],
                (Quat::IDENTITY, pitch_share(source, target)),
            );
        }
    }

    /// Shares a column's bend out by length, from the attitude at its `base`. Gives the one at its top.
    fn match_column(&mut self, base: Quat, source: &Column, posed: &Posed, target: &Column) -> Quat {
        let mut stops = source.iter().map(|(share, bone)| (*share, bone.attitude(posed)));
        let (mut below, mut above) = ((0.0, base), (0.0, base));
        for (share, bone) in target {
            while above.0 < *share
                && let Some(next) = stops.next()
            {
                (below, above) = (above, next);
            }
            let between = ((share - below.0) / (above.0 - below.0).max(f32::EPSILON)).min(1.0);
            self.set(bone, below.1.lerp(above.1, between));
        }
        source.last().map_or(base, |(_, bone)| bone.attitude(posed))
    }

    /// The whole limb is given a `turn`, and its end keeps `pitch_share` of its pitch.
    fn match_limb(
        &mut self,
        trunk: Quat,
        source: &LimbBones,
        posed: &Posed,
        target: &LimbBones,
        (turn, pitch_share): (Quat, f32),
    ) {
        let [root, middle, end] = source.joints;
        let upper = turn * aimed(source.upper.attitude(posed), posed.span(root, middle));
        let lower = aimed(upper, turn * posed.span(middle, end));
        let source_end = source.end.attitude(posed);
        let mut end = turn * source_end;
        let mut kept = 1.0;
        if pitch_share < 1.0 {
            let (pitch, down) = (
                (-(end * Vec3::Z).y).atan2((end * Vec3::Y).y),
                -posed.span(root, source.joints[2]).normalize_or_zero().y,
            );
            // Only a foot that is under its body can bear it.
            let bears = smoothstep(0.3, 0.7, down)
                * smoothstep(2.6, 1.2, pitch.abs())
                * horizontal(end * Vec3::X).length_squared();
            kept -= (1.0 - pitch_share) * bears;
            end *= Quat::from_rotation_x((kept - 1.0) * pitch);
        }

        let roll = || roll_of((trunk * target.trunk_from_upper).conjugate() * upper);
        self.share_roll(&target.upper_rolls, upper, || -roll());
        let roll = || roll_of(lower.conjugate() * end * target.lower_from_end.conjugate());
        let rolled = self.share_roll(&target.lower_rolls, lower, roll);
        if target.has_end_joint() {
            self.set(&target.end, end);
        } else {
            end = rolled * target.lower_from_end;
        }

        let carried = end * source_end.conjugate();
        for (digit, bones) in target.digits.iter().enumerate() {
            for (bone, counterpart) in bones.iter().zip(counterpart_digit(source, digit)) {
                self.set(bone, end.lerp(carried * counterpart.attitude(posed), kept));
            }
        }
    }

    /// Gives a bone and its twist bones each their share of a `roll`. Gives the attitude of the first.
    fn share_roll(&mut self, bones: &[(f32, Bone)], attitude: Quat, roll: impl Fn() -> f32) -> Quat {
        if let [(0.0, bone)] = bones {
            self.set(bone, attitude);
            return attitude;
        }
        let roll = roll();
        let rolled = |share: f32| attitude * Quat::from_rotation_y(share * roll);
        bones.iter().for_each(|(share, bone)| self.set(bone, rolled(*share)));
        rolled(bones[0].0)
    }
}

/// The bones of `source` that move a digit: its own, or for a finger that it lacks, the nearest finger's.
fn counterpart_digit(source: &LimbBones, digit: usize) -> &[Bone] {
    if let [toes] = &source.digits[..] {
        return toes;
    }
    let kin = if digit == 0 { 0..1 } else { 1..source.digits.len() };
    let usable = kin.filter(|&other| source.digits[other].len() >= LEAST_FINGER_JOINTS);
    usable.min_by_key(|other| other.abs_diff(digit)).map_or(&[], |other| &source.digits[other])
}

/// The share of the source's heel lift that suits the target. A foot that is long beside its leg would lift its ankle
/// much further at the same angle, and fold the knee.
fn pitch_share(source: &Person, target: &Person) -> f32 {
    /// Feet differ by this factor among people.
    const ALIKE: f32 = 1.25;
    (ALIKE * source.foot_share / target.foot_share).min(1.0)
}
