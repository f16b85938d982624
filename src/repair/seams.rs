//! A pose that jumps in one frame and stays so, as where two clips were joined.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::blend::Blend;
use super::fault::{Fault, FaultKind};
use super::jumps;
use super::proof::{CALM_SHARE, LASTING, VISIBLE_JUMP, harmless_moves, least_jump, pulse, turn_between};
use super::stage::RepairStage;
use crate::anim::{Clip, Track};
use crate::rig::{Character, LegTracks, Movers};
use crate::settings::{RepairSettings, RootRepair};

/// A pose has a seam only if this many joints jump at once. One alone is a flick.
const FEWEST_JOINTS: usize = 3;

/// A frame after which the pose jumps.
pub(crate) struct Seam {
    pub frame: usize,
    /// The furthest that this takes a joint, in metres.
    pub size: f32,
    /// The joints that turn or shift there.
    joints: Vec<usize>,
}

impl Seam {
    /// Whether more joints jump than one limb has.
    pub(super) fn is_wide(&self) -> bool {
        self.joints.len() > 2 * FEWEST_JOINTS
    }
}

/// Each moment at which joints of `clip` jump by more than `least` metres, and stay.
pub(crate) fn in_pose(character: &Character, clip: &Clip, first_frame: usize, least: f32) -> Vec<Seam> {
    let (skeleton, steps) = (character.skeleton(), first_frame..clip.frame_count - 1);
    let rest = skeleton.world_pose(&clip.pose(first_frame), character.world_from_model);
    let mut reach = vec![0.0_f32; rest.len()];
    for joint in (0..rest.len()).filter(|&joint| skeleton.joints[joint].is_bone) {
        for above in skeleton.lineage(joint) {
            reach[above] = reach[above].max(rest[joint].translation.distance(rest[above].translation));
        }
    }
    let mut jumps = vec![(0.0_f32, Vec::new()); clip.frame_count];
    for (joint, (own, reach)) in clip
        .joints
        .iter()
        .zip(reach)
        .enumerate()
        .filter(|(_, (own, reach))| !own.rotation.is_constant() && *reach > 0.0 && steps.len() > 4)
    {
        let (values, least_dot) = (own.rotation.values(), (0.25 * CALM_SHARE * least / reach).min(1.5).cos());
        let step = |frame: usize| turn_between(values[frame], values[frame + 1]);
        // A steady swing is no jump, however fast. The margin covers a swing that changes its axis.
        let steadiest = (0.25 * CALM_SHARE * least / reach).powi(2);
        let may_jump = |at: &[Quat]| {
            let [a, b, c, d] = [at[0], at[1], at[2], at[3]].map(Vec4::from);
            b.dot(c).abs() < least_dot && (d - a - 3.0 * (c - b)).length_squared() >= steadiest
        };
        // Many a keyed clip starts or ends with a snap, so the first step and the last are left out.
        let inner = (steps.start + 1..).zip(values[steps.start..].windows(4));
        for (frame, _) in inner.filter(|(_, at)| may_jump(at)) {
            let size = pulse(step, frame, &steps).map_or(0.0, |excess| reach * excess.length());
            // A runner's joints are never calm, but at a seam each is still kinked most on its two frames.
            let kink = |at: usize| step(at).distance(step(at - 1));
            let own = kink(frame).min(kink(frame + 1));
            let beside = kink((frame - 1).max(steps.start + 1)).max(kink((frame + 2).min(steps.end - 1)));
            let takes_part =
                (reach * own * f32::from(own > LASTING * beside)).max(size) > 0.5 * CALM_SHARE * least;
            jumps[frame].0 = jumps[frame].0.max(size);
            jumps[frame].1.extend(takes_part.then_some(joint));
        }
    }
    let moved = |frame: usize| {
        let places = |frame: usize| skeleton.world_pose(&clip.pose(frame), character.world_from_model);
        let first = frame.max(steps.start + 2).min(steps.end - 3) - 2;
        let poses: Vec<_> = (first..first + 6).map(places).collect();
        let pelvis = character.rig().pelvis.unwrap_or(0);
        let jump =
            |place: &dyn Fn(usize) -> Vec3| pulse(|at| place(at + 1) - place(at), frame - first, &(0..5));
        let place = |joint: usize, at: usize| Vec3::from(poses[at][joint].translation);
        let bones = (0..rest.len()).filter(|&joint| skeleton.joints[joint].is_bone);
        let sizes =
            bones.filter_map(|joint| jump(&|at| place(joint, at) - place(pelvis, at))).map(Vec3::length);
        let mut joints = jumps[frame].1.clone();
        let shifts = jump(&|at| place(pelvis, at)).is_some_and(|it| it.length() > 0.5 * CALM_SHARE * least);
        joints.extend((shifts && !joints.contains(&pelvis)).then_some(pelvis));
        Seam { frame, size: sizes.fold(0.0, f32::max), joints }
    };
    let likely = (steps.start + 1..steps.end.max(1) - 1).filter(|&frame| jumps[frame].0 > CALM_SHARE * least);
    likely.map(moved).filter(|seam| seam.size > least).collect()
}

/// `clip` with each of `seams` blended. One that is only in a limb leaves the rest of the body alone.
fn blended(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
    seams: &[Seam],
) -> Clip {
    let (mut mended, blend) = (clip.clone(), Blend::new(tracks.timeline()));
    let (pelvis, may_shift) = (character.rig().pelvis.unwrap_or(0), settings.root != RootRepair::Keep);
    let skeleton = character.skeleton();
    let carriers: Vec<usize> = skeleton.lineage(pelvis).collect();
    let moves_body =
        |seam: &&Seam| seam.is_wide() || seam.joints.iter().any(|joint| carriers.contains(joint));
    for (joint, own) in mended.joints.iter_mut().enumerate() {
        let (mut turns, mut places) = (own.rotation.values().to_vec(), own.translation.values().to_vec());
        let is_carrier = carriers.contains(&joint);
        let in_limb = |&other: &usize| skeleton.is_under(joint, other) || skeleton.is_under(other, joint);
        for seam in seams.iter().filter(|it| moves_body(it) || (!is_carrier && it.joints.iter().any(in_limb)))
        {
            if !own.rotation.is_constant() {
                blend.turns(&mut turns, seam.frame);
            }
            if !own.translation.is_constant() && (may_shift || !is_carrier) {
                blend.places(&mut places, seam.frame);
            }
        }
        (own.rotation, own.translation) = (Track::new(turns), Track::new(places));
    }
    let frames: Vec<usize> = seams.iter().filter(moves_body).map(|seam| seam.frame).collect();
    if may_shift && !frames.is_empty() {
        let shifts =
            shifts(tracks, &LegTracks::read(character, &mended, tracks.first_frame, |_| Vec3::ZERO), &frames);
        Movers::of(character, clip, tracks)
            .apply(character, &mut mended, |frame| Affine3A::from_translation(shifts[frame]));
    }
    mended
}

/// What to move a body by, whose joints were blended after each of `frames`. A root bone that turns far from the pelvis
/// swings it wide, and legs that are half way between two poses reach through the floor.
fn shifts(was: &LegTracks, now: &LegTracks, frames: &[usize]) -> Vec<Vec3> {
    let blend = Blend::new(was.timeline());
    let lowest = |tracks: &LegTracks, frame: usize| {
        tracks.legs.iter().map(|leg| leg[frame].toe.y.min(leg[frame].ankle.y)).reduce(f32::min).unwrap_or(0.0)
    };
    let mut path = was.pelvis.clone();
    let mut feet: Vec<Vec3> = (0..path.len()).map(|frame| Vec3::Y * lowest(was, frame)).collect();
    for &frame in frames {
        blend.places(&mut path, frame);
        blend.places(&mut feet, frame);
    }
    let mut shifts: Vec<Vec3> = path.iter().zip(&now.pelvis).map(|(meant, now)| meant - now).collect();
    for &frame in frames {
        let sunk = |at: usize| feet[at].y - lowest(now, at) - shifts[at].y;
        let depth = blend.mixes(frame).map(|(at, mix)| mix * sunk(at)).sum::<f32>()
            / blend.mixes(frame).map(|(_, mix)| mix * mix).sum::<f32>();
        blend.mixes(frame).for_each(|(at, mix)| shifts[at].y += depth.max(0.0) * mix);
    }
    shifts
}

/// The seams of `clip` that are proven, and far enough from its ends to be closed.
pub(super) fn joins(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Vec<Seam> {
    let (reach, least) =
        (Blend::new(tracks.timeline()).reach, VISIBLE_JUMP / settings.glitch_strength * character.scale());
    // A small seam shows too, if much of the body shares it.
    let mut seams = in_pose(character, clip, tracks.first_frame, least / LASTING);
    seams.retain(|seam| seam.size > least || seam.is_wide());
    seams.retain(|seam| {
        (tracks.first_frame + reach..(clip.frame_count - 1).saturating_sub(reach)).contains(&seam.frame)
    });
    if seams.is_empty() {
        return seams;
    }
    let turns = jumps::turns(tracks, LASTING * least_jump(tracks.frame_time, settings.glitch_strength));
    let turns =
        |seam: &Seam| settings.root != RootRepair::Keep && turns.iter().any(|turn| turn.0 == seam.frame);
    seams.retain(|seam| seam.joints.len() >= FEWEST_JOINTS || turns(seam));
    let tried = blended(character, clip, tracks, settings, &seams);
    seams.retain(|seam| {
        let around = seam.frame + 1 - reach..seam.frame + 1 + reach;
        // A large jump of much of the body is no snap, and a joint that happens not to share it may be moved too.
        turns(seam)
            || (seam.size > LASTING * least && seam.is_wide())
            || harmless_moves(character, [clip, &tried], &around, 0.25 * least).is_some()
    });
    seams
}

/// `clip` with the seams in its pose closed, if it has any.
pub(super) fn close(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
    settings: &RepairSettings,
) -> Option<(Clip, Vec<Fault>)> {
    let seams = joins(character, clip, tracks, settings);
    let largest = seams.iter().map(|seam| seam.size).fold(0.0, f32::max);
    let fault = Fault::at(FaultKind::Seam, largest, seams.iter().map(|seam| [seam.frame + 1; 2]).collect())?;
    let mended = blended(character, clip, tracks, settings, &seams);
    Some((mended, vec![fault.repaired(RepairStage::Glitches, 0.5 * largest)]))
}
