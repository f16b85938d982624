//! The order of a retarget: turn the joints, place the body, put the feet on the floor, then fit the skin.

use super::body::{self, Source};
use crate::footing::Floor;
use crate::rig::followers;
use glam::Vec3;

use super::attach::Attachment;
use super::person::Person;
use super::rises::Rises;
use super::toes;
use super::turn::turned;
use crate::rig::RootPath;

use crate::anim::Clip;
use crate::ik::reach::{place_joint, shift_feet, world_from_joint};
use crate::math::horizontal;
use crate::rig::LegTracks;
use crate::settings::RetargetSettings;

/// `clip`, which is on the skeleton of `source` and stands on `floor`, as a
/// clip on the skeleton of `target`, with the same name and frames. It stands on a floor at zero.
pub(crate) fn retarget_read(
    source: &Person,
    (clip, tracks): (&Clip, &LegTracks),
    floor: Floor,
    target: &Person,
    settings: &RetargetSettings,
) -> Clip {
    let (size, floor_height) = (target.leg_length / source.leg_length, floor.height);
    let travel = if settings.keep_travel { 1.0 } else { size };
    let attachments = Attachment::find(target);
    let attach = |clip: &mut Clip| attachments.iter().for_each(|attachment| attachment.apply(target, clip));

    let [source_ankle, target_ankle] = [source, target].map(|person| person.character().feet[0].ankle_height);
    let turn = target.facing * source.facing.conjugate();
    let (hips, leftward): (Vec<Vec3>, Vec<Vec3>) = (0..clip.frame_count)
        .map(|frame| {
            let [left, right] = [0, 1].map(|side| turn * hip_on(tracks, side, frame));
            let middle = left.midpoint(right);
            let height = (middle.y - floor_height - source_ankle) * size + target_ankle;
            ((middle * travel).with_y(height), (left - right).normalize_or_zero())
        })
        .unzip();
    let facings: Vec<Vec3> = leftward.iter().map(|left| left.cross(Vec3::Y)).collect();
    let path = RootPath::under((&hips, &facings), tracks, target.facing * Vec3::Z, target.leg_length);
    let root = target.root.filter(|_| path.moves()).zip(Some(path.with_start_kept(target.leg_length)));

    let mut result = turned(source, clip, tracks.first_frame, target, settings, &attachments, root.as_ref());
    let character = target.character();
    if let Some((root, path)) = &root {
        place_joint(character, &mut result, *root, |frame, was| path.places[frame].with_y(was.y));
    }
    place_hips(target, &mut result, &hips);
    attach(&mut result);

    let own = LegTracks { cycle: tracks.cycle, ..LegTracks::read(character, &result, 0, |_| Vec3::ZERO) };
    let rises = Rises::new((source.character(), tracks), floor_height, (character, &own), size);
    let lift = |frame: usize| rises.body(frame) + settings.hip_height;
    shift_feet(character, &mut result, &own, lift, |side, frame| {
        let wider = horizontal(leftward[frame]) * settings.stance_width * [0.5, -0.5][side];
        let further = horizontal(own.legs[side][frame].toe - hips[frame]) * (travel / size - 1.0);
        wider + further + Vec3::Y * rises.foot(side, frame)
    });
    toes::keep_out_of_floor(target, &mut result, &own, |side, frame| rises.foot(side, frame));
    attach(&mut result);
    if settings.fit_body {
        let source = Source { character: source.character(), clip, tracks, floor, turn, size };
        body::fit(character, &mut result, &source, settings.margin);
        attach(&mut result);
    }
    let ends: Vec<usize> = target.legs.iter().chain(&target.arms).map(|limb| limb.joints[2]).collect();
    followers::keep_as_at_rest(character, &ends, &mut result);
    result
}

/// Moves the pelvis until the middle of the hip joints is at `hips`.
fn place_hips(person: &Person, clip: &mut Clip, hips: &[Vec3]) {
    let (character, pelvis) = (person.character(), person.pelvis.joint);
    let hip = |side: usize, frame| {
        world_from_joint(character, clip, frame, Some(person.legs[side].joints[0])).translation
    };
    let shift = |frame: usize| hips[frame] - Vec3::from(hip(0, frame).midpoint(hip(1, frame)));
    let shifts: Vec<Vec3> = (0..clip.frame_count).map(shift).collect();
    let mover =
        character.skeleton().lineage(pelvis).find(|&joint| character.skeleton().joints[joint].can_translate);
    place_joint(character, clip, mover.unwrap_or(pelvis), |frame, was| was + shifts[frame]);
}

/// Where a hip is. In place of a leading reference pose, the motion is carried on backwards.
fn hip_on(tracks: &LegTracks, side: usize, frame: usize) -> Vec3 {
    let track = &tracks.legs[side];
    if frame < tracks.first_frame { 2.0 * track[1].hip - track[2].hip } else { track[frame].hip }
}
