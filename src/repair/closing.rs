//! Closes a loop, in pose and in velocity, for every joint.

use glam::{Affine3A, Quat, Vec3};

use super::fault::{Fault, FaultKind};
use super::proof::{LAG, turn_between};
use super::stage::RepairStage;
use crate::anim::{Clip, Track};
use crate::math::{horizontal, travelled, yaw_between};
use crate::rig::{Character, LegTracks, Movers, SWAY};

/// The speeds at the two ends are brought together within this many seconds of the seam.
const ROUNDING: f32 = 0.15;
/// A seam narrower than this is closed already, in metres for the reference leg.
const UNSEEN: f32 = 0.001;

/// A value that can be moved by a small vector.
trait Movable: Copy + PartialEq {
    fn to(self, other: Self) -> Vec3;
    fn moved(self, by: Vec3) -> Self;
}

impl Movable for Vec3 {
    fn to(self, other: Self) -> Vec3 {
        other - self
    }
    fn moved(self, by: Vec3) -> Self {
        self + by
    }
}

impl Movable for Quat {
    fn to(self, other: Self) -> Vec3 {
        turn_between(self, other)
    }
    fn moved(self, by: Vec3) -> Self {
        (self * Self::from_scaled_axis(by)).normalize()
    }
}

impl Movable for f32 {
    fn to(self, other: Self) -> Vec3 {
        Vec3::X * (other - self)
    }
    fn moved(self, by: Vec3) -> Self {
        self + by.x
    }
}

/// Makes the last value of `track` its first again, and its speed the same on both sides of that.
fn close_track<T: Movable>(track: &mut Track<T>, frame_time: f32) {
    if track.is_constant() {
        return;
    }
    let (last, mut values) = (track.values().len() - 1, track.values().to_vec());
    let gap = values[last].to(values[0]);
    values
        .iter_mut()
        .enumerate()
        .for_each(|(frame, value)| *value = value.moved(gap * frame as f32 / last as f32));
    // Each end's slope comes from a parabola, so that an honest acceleration is not taken for a corner.
    let lag = ((0.5 * LAG / frame_time).round() as usize).min(last / 4).max(1);
    let slope = |[end, near, far]: [usize; 3]| {
        (2.0 * values[end].to(values[near]) - 0.5 * values[end].to(values[far])) / lag as f32
    };
    let corner = slope([0, lag, 2 * lag]) + slope([last, last - lag, last - 2 * lag]);
    let reach = (ROUNDING / frame_time).min(0.25 * last as f32);
    for (frame, value) in values.iter_mut().enumerate() {
        let near = (1.0 - frame.min(last - frame) as f32 / reach).max(0.0);
        *value = value.moved(corner * reach / 6.0 * near.powi(3));
    }
    values[last] = values[0];
    *track = Track::new(values);
}

/// `clip`, which has at least three frames, with its last made a repeat of its first. Also gives how far it then travels.
pub(crate) fn closed(character: &Character, clip: &Clip) -> (Clip, Vec3) {
    let (tracks, last) = (LegTracks::read(character, clip, 0, |_| Vec3::ZERO), clip.frame_count - 1);
    let (movers, turn) =
        (Movers::of(character, clip, &tracks), yaw_between(tracks.facing(0), tracks.facing(last)));
    let unturned = |frame: f32| Quat::from_rotation_y(-turn * frame / last as f32);
    let ground = |frame: usize| horizontal(tracks.pelvis[frame]);
    let path = travelled(
        (0..last).map(|frame| unturned(frame as f32 + 0.5) * (ground(frame + 1) - ground(frame))),
        1.0,
    );
    let travel = path[last] * f32::from(path[last].length() > SWAY[0] * character.leg_length);
    let steady = |frame: usize| travel * (frame as f32 / last as f32);
    // Straightened and on the spot, every track can be closed by itself.
    let mut closed = clip.clone();
    movers.apply(character, &mut closed, |frame| {
        Affine3A::from_rotation_translation(unturned(frame as f32), ground(0) + path[frame] - steady(frame))
            * Affine3A::from_translation(-ground(frame))
    });
    for joint in &mut closed.joints {
        close_track(&mut joint.translation, tracks.frame_time);
        close_track(&mut joint.rotation, tracks.frame_time);
        close_track(&mut joint.scale, tracks.frame_time);
    }
    closed
        .morphs
        .iter_mut()
        .flat_map(|morph| &mut morph.weights)
        .for_each(|track| close_track(track, tracks.frame_time));
    movers.apply(character, &mut closed, |frame| Affine3A::from_translation(steady(frame)));
    (closed, travel)
}

/// `clip` with one more frame, on which every joint goes on as it was going.
pub(crate) fn carried_on(clip: &Clip) -> Clip {
    fn extend<T: Movable>(track: &mut Track<T>) {
        if let [first, second, .., before, last, _] = *track.values() {
            let mut values = track.values().to_vec();
            values.pop();
            values.push(last.moved(before.to(last).midpoint(first.to(second))));
            *track = Track::new(values);
        }
    }
    let mut longer = clip.picked(&Vec::from_iter(0..=clip.frame_count));
    for joint in &mut longer.joints {
        extend(&mut joint.translation);
        extend(&mut joint.rotation);
    }
    longer
}

/// `clip`, which its user says is a loop, closed if it was not.
pub(super) fn close(character: &Character, clip: &Clip, tracks: &LegTracks) -> Option<(Clip, Fault)> {
    let period = tracks.cycle?.period;
    let has_repeat = period < clip.frame_count;

    let open = if has_repeat { clip.clone() } else { carried_on(clip) };
    let (pelvis, skeleton) = (character.rig().pelvis?, character.skeleton());
    let world = |frame: usize| skeleton.world_pose(&open.pose(frame), character.world_from_model);
    let body = || (0..skeleton.joints.len()).filter(|&joint| skeleton.is_under(joint, pelvis));
    let [first, last] = [0, period].map(world);
    let moved = |joint: usize| Vec3::from(last[joint].translation - first[joint].translation);
    let seam = body().map(|joint| moved(joint).distance(horizontal(moved(pelvis)))).fold(0.0, f32::max);
    // A frame that had to be guessed misses by about as much as paths curve on either side of it.
    let curving = |frame: usize| {
        let [a, b, c] = [frame - 1, frame, frame + 1].map(world);
        body()
            .map(|it| (a[it].translation - 2.0 * b[it].translation + c[it].translation).length())
            .fold(0.0, f32::max)
    };
    let unseen =
        UNSEEN * character.scale() + if has_repeat { 0.0 } else { curving(1).max(curving(period - 2)) };
    let fault =
        Fault::at(FaultKind::OpenLoop, seam, vec![[clip.frame_count - 1; 2]]).filter(|_| seam > unseen)?;
    let mended = Clip {
        marks: clip.marks.clone(),
        ..closed(character, &open).0.picked(&Vec::from_iter(0..clip.frame_count))
    };
    Some((mended, fault.repaired(RepairStage::Glitches, seam)))
}
