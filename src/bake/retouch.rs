//! Applies a take's touch-ups to the result of any method.

use glam::{Affine3A, Quat, Vec3, Vec4, Vec4Swizzles};

use super::play::Solved;
use super::{Staged, supports};
use crate::anim::{Clip, JointTracks, Part, Track};
use crate::ik::{LegTargets, TwoBones};
use crate::math::{Transform, horizontal, smoothstep};
use crate::rig::{LegPose, LegTracks, Poser, SolvedLeg};

/// A hand or knee passes between its held and its animated pose over about this many seconds.
const SUPPORT_SMOOTHING: f32 = 0.05;

pub(super) fn apply(take: &Staged, (clip, reports): &mut Solved) {
    if !take.wishes.has_touch_ups() {
        return;
    }
    let solved = take.tracks_of(&take.character, clip);
    let mut poser = Poser::new(&take.character);
    let written: Vec<usize> = poser.written_joints().collect();
    let mut locals = vec![Vec::<Transform>::new(); written.len()];
    let changes: Vec<_> = (0..reports.len())
        .map(|leg| (foot_moves(take, &solved, leg), take.wishes.knee_swings(leg), outward(&solved, leg)))
        .collect();
    let mut pose = clip.pose(0);
    for (frame, &share) in take.wishes.shares.iter().enumerate() {
        written.iter().for_each(|&joint| pose[joint] = clip.joints[joint].at(frame));
        let world_from_model =
            Affine3A::from_translation(take.travel.shift[frame]) * take.character.world_from_model;
        poser.read(|joint| clip.joints[joint].at(frame), world_from_model);
        for (leg, (moves, swings, side)) in changes.iter().enumerate() {
            let (foot, swing) = (moves[frame % moves.len()] * share, swings[frame] * side * share);
            if frame < take.tracks.first_frame || (foot == Vec4::ZERO && swing == 0.0) {
                continue;
            }
            let (before, report) = (poser.leg(leg), &mut reports[leg][frame]);
            let after = moved(&before, foot, swing);
            poser.write_leg(leg, &after, Vec3::ZERO, &mut pose);
            let carried = |point: Vec3| after.pose.toe + after.turns[2] * (point - before.toe);
            (report.anchor, report.heel_anchor) =
                (report.anchor.map(carried), report.heel_anchor.map(carried));
            let LegTargets { ankle, toe, toe_end } = report.targets;
            report.targets =
                LegTargets { ankle: carried(ankle), toe: carried(toe), toe_end: carried(toe_end) };
        }
        locals.iter_mut().zip(&written).for_each(|(locals, &joint)| locals.push(pose[joint]));
    }
    for (locals, &joint) in locals.iter().zip(&written) {
        clip.joints[joint] =
            JointTracks { scale: clip.joints[joint].scale.clone(), ..JointTracks::from_transforms(locals) };
    }
    loosen_supports(take, clip);
}

/// For each frame of the timeline: how far the toe is moved, and last the foot's turn about it in radians.
///
/// A stance moves whole, or its heel and toe would slide against each other. A swing leads from one to the next.
fn foot_moves(take: &Staged, solved: &LegTracks, leg: usize) -> Vec<Vec4> {
    let timeline = solved.timeline();
    let [heel, toe] = Part::SOLE.map(|part| take.wishes.looseness(&take.footing, part, leg));
    let held =
        |part: Part, frame: usize| take.footing.contacts[part].at(leg, frame).filter(|it| !it.intended);
    let stands: Vec<bool> =
        (0..timeline.len).map(|frame| Part::SOLE.iter().any(|&part| held(part, frame).is_some())).collect();
    let [animated, fixed] = [&take.tracks, solved].map(|tracks| tracks.toe_velocities(leg));
    let mut moves = vec![Vec4::ZERO; timeline.len];
    for (start, len) in timeline.runs(&stands) {
        let (frames, looseness) = (timeline.frames_of((start, len)), |at: usize| heel[at].max(toe[at]));
        let slide = |sum: &mut Vec3, frame: usize| {
            let step = horizontal(animated[frame] - fixed[frame]) * timeline.frame_time * looseness(frame);
            Some(std::mem::replace(sum, *sum + step))
        };
        let path: Vec<Vec3> = frames.clone().scan(Vec3::ZERO, slide).collect();
        // Where the foot is held firmly, it stays where the method put it.
        let firm = |(frame, along): (usize, &Vec3)| along.extend(1.0) * (1.001 - looseness(frame));
        let middle = frames.clone().zip(&path).map(firm).sum::<Vec4>();
        let styles = frames.clone().flat_map(|frame| {
            Part::SOLE.into_iter().filter_map(move |part| Some(take.style_of(part, leg, held(part, frame)?)))
        });
        let placed =
            styles.into_iter().find(|style| style.turn != 0.0 || style.raise != 0.0).unwrap_or_default();
        let ball = |place: usize| solved.continued(place as isize, |frame| solved.legs[leg][frame].toe);
        for (index, frame) in frames.enumerate() {
            let from_pivot = ball(start + index) - ball(start + len / 2);
            let turned = Quat::from_rotation_y(placed.turn.to_radians()) * from_pivot - from_pivot;
            let shift = path[index] - middle.xyz() / middle.w + turned + Vec3::Y * placed.raise;
            moves[frame] = shift.extend(placed.turn.to_radians());
        }
    }
    for (start, len) in timeline.runs(&stands.iter().map(|stands| !stands).collect::<Vec<_>>()) {
        let [before, after] =
            [-1, len as isize].map(|by| timeline.checked_step(start, by).map(|at| moves[at]));
        let (from, to) = (before.or(after).unwrap_or_default(), after.or(before).unwrap_or_default());
        for (index, frame) in timeline.frames_of((start, len)).enumerate() {
            moves[frame] = from.lerp(to, smoothstep(-1.0, len as f32, index as f32));
        }
    }
    moves
}

/// 1 if a positive turn about the line from hip to ankle takes the knee of `leg` outward, and -1 if inward.
fn outward(tracks: &LegTracks, leg: usize) -> f32 {
    let side = |(pose, pelvis): (&LegPose, &Vec3)| {
        (pose.ankle - pose.hip).cross(pose.sole_forward).dot(pose.hip - *pelvis)
    };
    tracks.legs[leg].iter().zip(&tracks.pelvis).map(side).sum::<f32>().signum()
}

/// `leg` with its foot moved as in [`foot_moves`], and its knee swung by `swing` radians.
fn moved(leg: &LegPose, foot: Vec4, swing: f32) -> SolvedLeg {
    let turn = Quat::from_rotation_y(foot.w);
    let ankle = leg.toe + foot.xyz() + turn * (leg.ankle - leg.toe);
    let limb = TwoBones { root: leg.hip, middle: leg.knee, end: leg.ankle, straight_axis: leg.knee_axis };
    // The knee goes half of the way with a turned foot, as a person's does.
    let down = (ankle - leg.hip).normalize_or(Vec3::NEG_Y);
    let (twist, (thigh, shin)) =
        (Quat::from_axis_angle(down, swing + 0.5 * foot.w * down.y), limb.reach(ankle, None, 1.0));
    let turns = [twist * thigh, twist * shin, turn, turn];
    let knee = leg.hip + turns[0] * (leg.knee - leg.hip);
    let ankle = knee + turns[1] * (leg.ankle - leg.knee);
    SolvedLeg { pose: LegPose { knee, ankle, toe: ankle + turn * (leg.toe - leg.ankle), ..*leg }, turns }
}

/// Takes each hand and knee back toward its animated pose, as far as its contacts' styles ask.
fn loosen_supports(take: &Staged, clip: &mut Clip) {
    let timeline = take.tracks.timeline();
    for (part, leg) in [Part::Knee, Part::Hand]
        .into_iter()
        .flat_map(|part| (0..take.tracks.legs.len()).map(move |leg| (part, leg)))
    {
        let looseness = take.wishes.looseness(&take.footing, part, leg);
        if looseness.iter().all(|&share| share == 0.0) {
            continue;
        }
        let shares = timeline.smooth(&looseness[..timeline.len], SUPPORT_SMOOTHING);
        for joint in supports::joints(take, part, leg).into_iter().flatten() {
            let (held, animated) = (&clip.joints[joint].rotation, &take.clip.joints[joint].rotation);
            let blended =
                |frame: usize| held.at(frame).slerp(animated.at(frame), shares[frame % timeline.len]);
            clip.joints[joint].rotation = Track::new((0..clip.frame_count).map(blended).collect());
        }
    }
}
