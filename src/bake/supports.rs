//! Holds hands and knees that bear weight, around the solve that holds the feet.

use crate::math::smoothstep;
use glam::{Affine3A, Quat, Vec3};

use super::Staged;
use crate::anim::{Clip, Part, Track};
use crate::ik::TwoBones;
use crate::math::shortest_arc;
use crate::offline::supports::{corrections, steadying};
use crate::rig::{Poser, turned_locally};

/// An arm does most of the work of holding its hand, and leaves this share to the body.
const HAND_RELIANCE: f32 = 0.1;

/// How far `part` of `leg`'s side relies on the body to keep it still on each frame, from 0 to 1. A thigh cannot
/// stretch, and nor can an arm that carries the whole body.
fn reliance(take: &Staged, part: Part, leg: usize) -> Vec<f32> {
    let of_legs = |frame: usize| {
        let holds =
            [Part::Heel, Part::Toe, Part::Knee].into_iter().flat_map(|part| &take.footing.holds[part]);
        holds.map(|holds| holds[frame]).fold(0.0, f32::max)
    };
    let share =
        |frame: usize| if part == Part::Knee { 1.0 } else { (1.0 - of_legs(frame)).max(HAND_RELIANCE) };
    take.footing.holds[part][leg].iter().enumerate().map(|(frame, hold)| hold * share(frame)).collect()
}

/// On each frame, how firmly the feet's solve must leave the body where [`body_shifts`] has put it.
pub(super) fn body_holds(take: &Staged) -> Vec<f32> {
    let mut most = vec![0.0; take.clip.frame_count];
    for (part, leg) in (0..take.tracks.legs.len()).flat_map(|leg| [(Part::Knee, leg), (Part::Hand, leg)]) {
        if !take.footing.contacts[part].legs[leg].is_empty() {
            let relied =
                reliance(take, part, leg).into_iter().zip(&mut most).filter(|it| it.0 > HAND_RELIANCE);
            relied.for_each(|(reliance, most)| *most = reliance.max(*most));
        }
    }
    most
}

/// How far the body is moved on each frame for its knees and hands to stay, if any is down.
pub(super) fn body_shifts(take: &Staged) -> Option<Vec<Vec3>> {
    let held = |part: Part| {
        (0..take.tracks.legs.len())
            .filter(move |&leg| take.footing.contacts[part].legs[leg].iter().any(|it| !it.intended))
            .map(move |leg| (part, leg))
    };
    let paths: Vec<_> = [Part::Knee, Part::Hand]
        .into_iter()
        .flat_map(held)
        .filter_map(|(part, leg)| {
            let [.., end] = joints(take, part, leg)?;
            let point = |frame: usize| match part {
                Part::Knee => take.tracks.legs[leg][frame].knee,
                _ => take.character.place_of(end, &take.clip, frame) + take.travel.shift[frame],
            };
            Some((take.tracks.velocities(point), reliance(take, part, leg)))
        })
        .collect();
    let mut shifts =
        (!paths.is_empty()).then(|| steadying(take.tracks.timeline(), &paths, &take.wishes.shares))?;

    shifts.push(shifts[0]);
    Some(shifts)
}

/// The take with its pelvis moved by `shifts`, in its clip and in its tracks.
pub(super) fn with_body_moved(take: &Staged, shifts: &[Vec3]) -> Staged {
    let (mut moved, mut poser) = (take.clone(), Poser::new(&take.character));
    let Some(carrier) = poser.written_joints().next() else { return moved };
    let mut pose = take.clip.pose(0);
    let place = |frame: usize| {
        pose[carrier] = take.clip.joints[carrier].at(frame);
        poser.read(|joint| take.clip.joints[joint].at(frame), take.character.world_from_model);
        poser.write_pelvis(shifts[frame] * f32::from(frame >= take.tracks.first_frame), &mut pose);
        pose[carrier].translation
    };
    moved.clip.joints[carrier].translation = Track::new((0..take.clip.frame_count).map(place).collect());
    Staged { tracks: take.tracks_of(&take.character, &moved.clip), ..moved }
}

/// The top, middle and end of the limb that `part` of `leg`'s side belongs to.
pub(super) fn joints(take: &Staged, part: Part, leg: usize) -> Option<[usize; 3]> {
    let (skeleton, own) = (take.character.skeleton(), &take.character.rig().legs[leg]);
    let joints = match part {
        Part::Knee => [own.hip, own.knee, own.ankle],
        _ => (*take.character.arms().get(leg)?).map(|arm| [arm.shoulder, arm.elbow, arm.wrist])?,
    };
    skeleton.is_under(joints[2], joints[1]).then_some(joints)
}

/// Turns the limbs of `clip`, whose feet are done, so that each hand and knee that is down stays still.
pub(super) fn hold(take: &Staged, clip: &mut Clip) {
    let (character, timeline, shares) = (&take.character, take.tracks.timeline(), &take.wishes.shares);
    for (part, leg) in [Part::Knee, Part::Hand]
        .into_iter()
        .flat_map(|part| (0..take.tracks.legs.len()).map(move |leg| (part, leg)))
    {
        let holds = &take.footing.holds[part][leg];
        let Some(joints) = holds.iter().any(|&hold| hold > 0.0).then(|| joints(take, part, leg)).flatten()
        else {
            continue;
        };
        let world = |joint: usize, frame: usize| {
            Affine3A::from_translation(take.travel.shift[frame])
                * character.world_from_joint(joint, clip, frame)
        };
        let limbs: Vec<[Vec3; 3]> = (0..clip.frame_count)
            .map(|frame| joints.map(|joint| world(joint, frame).translation.into()))
            .collect();
        let moving = if part == Part::Knee { 1 } else { 2 };
        let moves =
            corrections(timeline, &take.tracks.velocities(|frame| limbs[frame][moving]), holds, shares);
        let turned = |frame: usize| -> [Quat; 3] {
            let ([root, middle, end], by) = (limbs[frame], moves[frame % timeline.len]);
            let (upper, lower) = if part == Part::Knee {
                // The shin still points at the ankle, which its own lock may be holding.
                let thigh = shortest_arc(middle - root, middle + by - root);
                (thigh, shortest_arc(thigh * (end - middle), end - root - thigh * (middle - root)) * thigh)
            } else {
                let straight_axis = (middle - root).cross(end - middle).normalize_or(Vec3::X);
                // A straight elbow would flick out for a hair of length, so the wrist gives that instead.
                let (length, reach) = (root.distance(middle) + middle.distance(end), root.distance(end));
                let spare = (reach - root.distance(end + by)).clamp(0.0, 0.04 * length)
                    * smoothstep(0.97, 0.995, reach / length);
                let give = Vec3::NEG_Y * spare * length / (root.y - end.y).max(0.5 * length);
                TwoBones { root, middle, end, straight_axis }.reach(end + by + give, None, 1.0)
            };
            // A hand keeps its direction in the world, and a foot still points at where its toe was put.
            let to_toe = world(joints[2], frame).transform_vector3(character.feet[leg].ball_in_ankle);
            let missed = root + upper * (middle - root) + lower * (end - middle) - end;
            let last =
                if part == Part::Knee { shortest_arc(to_toe, to_toe - missed) } else { Quat::IDENTITY };
            let turns = [upper, upper.conjugate() * lower, lower.conjugate() * last];
            std::array::from_fn(|index| {
                let own = clip.joints[joints[index]].rotation.at(frame);
                let is_free = frame >= take.tracks.first_frame && shares[frame] > 0.0;
                if is_free { turned_locally(&world(joints[index], frame), own, turns[index]) } else { own }
            })
        };
        let rotations: Vec<[Quat; 3]> = (0..clip.frame_count).map(turned).collect();
        for (index, joint) in
            joints.into_iter().enumerate().filter(|&(_, joint)| character.skeleton().joints[joint].is_named)
        {
            clip.joints[joint].rotation =
                Track::new(rotations.iter().map(|rotations| rotations[index]).collect());
        }
    }
}
