//! Puts one body's motion on another, whatever their names, axes, sizes and rest poses.
//!
//! Measure each body once as a [`Person`], then call [`retarget`] for each clip. The feet of the
//! result still slide a little, as the legs differ; solving it with the source's contacts plants them.

mod attach;
mod error;
mod limb;
mod neutral;
mod orient;
mod person;
mod root;
mod settings;
mod survey;
mod turn;

use glam::Vec3;

use attach::Attachment;
pub use person::Person;
use root::RootPath;
use turn::turned;
pub use {error::RetargetError, settings::RetargetSettings};

use crate::base::math::horizontal;
use crate::body::anim::Clip;
use crate::body::motion::LegTracks;
use crate::prepare::reach::{place_joint, shift_feet, sole_heights, world_from_joint};

/// A sole that is this many metres higher than the other counts a third as much for the body's height.
const BEARING_HEIGHT: f32 = 0.02;
/// The body's height follows its soles under a Gaussian of this many seconds.
const SETTLING_TIME: f32 = 0.08;

/// `clip`, which is on the skeleton of `source` and stands on a floor `floor_height` metres up, as a
/// clip on the skeleton of `target`, with the same name and frames. It stands on a floor at zero.
pub fn retarget(
    source: &Person,
    clip: &Clip,
    floor_height: f32,
    target: &Person,
    settings: &RetargetSettings,
) -> Clip {
    let tracks = LegTracks::new(source.character(), clip);
    let size = target.leg_length / source.leg_length;
    let travel = if settings.keep_travel { 1.0 } else { size };
    let attachments = Attachment::find(target);
    let attach = |clip: &mut Clip| attachments.iter().for_each(|attachment| attachment.apply(target, clip));

    let [source_ankle, target_ankle] = [source, target].map(|person| person.character().feet[0].heel_height);
    let turn = target.facing * source.facing.conjugate();
    let (hips, leftward): (Vec<Vec3>, Vec<Vec3>) = (0..clip.frame_count)
        .map(|frame| {
            let [left, right] = [0, 1].map(|side| turn * hip_on(&tracks, side, frame));
            let middle = left.midpoint(right);
            let height = (middle.y - floor_height - source_ankle) * size + target_ankle;
            ((middle * travel).with_y(height), (left - right).normalize_or_zero())
        })
        .unzip();
    let root = target.root.zip(RootPath::under(&hips, &leftward, &tracks, target.facing, target.leg_length));

    let mut result = turned(source, clip, tracks.first_frame, target, settings, &attachments, root.as_ref());
    let character = target.character();
    if let Some((root, path)) = &root {
        place_joint(character, &mut result, *root, |frame, was| path.places[frame].with_y(was.y));
    }
    let middle = |frame| {
        let [left, right] =
            [0, 1].map(|side| world_from_joint(character, &result, frame, Some(target.legs[side].joints[0])));
        Vec3::from(left.translation.midpoint(right.translation))
    };
    let shifts: Vec<Vec3> = (0..clip.frame_count).map(|frame| hips[frame] - middle(frame)).collect();
    let mover = character
        .skeleton()
        .lineage(target.pelvis.joint)
        .find(|&joint| character.skeleton().joints[joint].can_translate);
    let mover = mover.unwrap_or(target.pelvis.joint);
    place_joint(character, &mut result, mover, |frame, was| was + shifts[frame]);
    attach(&mut result);

    let read = |clip: &Clip| LegTracks {
        cycle: tracks.cycle,
        ..LegTracks::read(character, clip, 0, |_| Vec3::ZERO)
    };
    let rises = settling(source, &tracks, floor_height, target, &read(&result));
    place_joint(character, &mut result, mover, |frame, was| was + Vec3::Y * rises[frame % rises.len()]);
    attach(&mut result);

    if settings.keep_travel || settings.stance_width != 0.0 || settings.hip_height != 0.0 {
        let own = read(&result);
        shift_feet(character, &mut result, &own, settings.hip_height, |side, frame| {
            let wider = horizontal(leftward[frame]) * settings.stance_width * [0.5, -0.5][side];
            wider + horizontal(own.legs[side][frame].toe - hips[frame]) * (travel / size - 1.0)
        });
        attach(&mut result);
    }
    result
}

/// Where a hip is. In place of a leading reference pose, the motion is carried on backwards.
fn hip_on(tracks: &LegTracks, side: usize, frame: usize) -> Vec3 {
    let track = &tracks.legs[side];
    if frame < tracks.first_frame { 2.0 * track[1].hip - track[2].hip } else { track[frame].hip }
}

/// How far the target must rise on each frame of the timeline for its lower sole to be as high as the
/// source's. Its thighs, shins and feet have other proportions, so the same angles do not reach as far.
fn settling(
    source: &Person,
    tracks: &LegTracks,
    floor_height: f32,
    target: &Person,
    own: &LegTracks,
) -> Vec<f32> {
    let (theirs, ours) = (sole_heights(source.character(), tracks), sole_heights(target.character(), own));
    let (size, softness) =
        (target.leg_length / source.leg_length, BEARING_HEIGHT * source.character().scale());
    let rise = |frame: usize| {
        let [left, right] =
            [0, 1].map(|side| (theirs[side][frame] - floor_height) * size - ours[side][frame]);
        let left_share = 1.0 / (1.0 + ((theirs[0][frame] - theirs[1][frame]) / softness).exp());
        right + (left - right) * left_share
    };
    let timeline = tracks.timeline();
    timeline.smooth(&(0..timeline.len).map(rise).collect::<Vec<_>>(), SETTLING_TIME)
}
