//! How well two moments of a take would join.

use glam::{Quat, Vec3};

use crate::bake::Staged;
use crate::math::{horizontal, yaw_between};
use crate::repair::proof::LAG;

/// A body at one moment, seen from under its hips.
pub(super) struct Moment {
    places: Vec<Vec3>,
    /// In m/s, over the ground.
    velocities: Vec<Vec3>,
}

/// What is between two moments. Lengths are in metres, and means are over the joints.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    pub widest: f32,
    pub mean: f32,
    /// In m/s.
    pub mean_speed: f32,
}

/// The turn that makes the hips face +Z on `frame`.
fn unturned(take: &Staged, frame: usize) -> Quat {
    Quat::from_rotation_y(yaw_between(take.tracks.facing(frame), Vec3::Z))
}

/// The joints that a seam is measured on. Fingers would outvote the legs.
pub(super) fn landmarks(take: &Staged) -> Vec<usize> {
    let (character, mut joints) = (&take.character, Vec::new());
    joints.extend(
        character.rig().legs.iter().flat_map(|leg| [leg.knee, leg.ankle, leg.toe.unwrap_or(leg.ankle)]),
    );
    joints
        .extend(character.arms().into_iter().flatten().flat_map(|arm| [arm.shoulder, arm.elbow, arm.wrist]));
    joints.extend(character.rig().pelvis);
    joints
}

impl Moment {
    pub fn of(take: &Staged, joints: &[usize], frame: usize) -> Self {
        let (tracks, turn) = (&take.tracks, unturned(take, frame));
        let lag = tracks.timeline().frames(LAG).max(1);
        let [before, after] =
            [frame.saturating_sub(lag).max(tracks.first_frame), (frame + lag).min(tracks.frame_count() - 1)];
        let place = |joint: usize, frame: usize| {
            take.character.place_of(joint, &take.clip, frame) + take.travel.shift[frame]
        };
        let under = tracks.hips(frame).with_y(take.footing.floor.height_at(tracks.hips(frame)));
        let seconds = (after - before).max(1) as f32 * tracks.frame_time;
        let seen = |&joint: &usize| {
            (
                turn * (place(joint, frame) - under),
                turn * (place(joint, after) - place(joint, before)) / seconds,
            )
        };
        let (places, velocities) = joints.iter().map(seen).unzip();
        Self { places, velocities }
    }

    /// The mean speed of its joints, in m/s.
    pub fn liveliness(&self) -> f32 {
        self.velocities.iter().map(|velocity| velocity.length()).sum::<f32>() / self.velocities.len() as f32
    }

    pub fn seam_with(&self, other: &Self) -> Seam {
        let count = self.places.len() as f32;
        let gaps = self.places.iter().zip(&other.places).map(|(a, b)| a.distance(*b));
        let speeds = self.velocities.iter().zip(&other.velocities).map(|(a, b)| a.distance(*b));
        Seam {
            widest: gaps.clone().fold(0.0, f32::max),
            mean: gaps.sum::<f32>() / count,
            mean_speed: speeds.sum::<f32>() / count,
        }
    }
}

/// The one of `frames` on which the legs are most as they are on the frame `first`.
pub(super) fn likest(take: &Staged, first: usize, frames: impl Iterator<Item = usize>) -> Option<usize> {
    let seen = |frame: usize| {
        let (turn, under) = (unturned(take, frame), horizontal(take.tracks.hips(frame)));
        take.tracks
            .legs
            .iter()
            .flat_map(move |track| [track[frame].knee, track[frame].toe])
            .map(move |point| turn * (point - under))
    };
    let wanted: Vec<Vec3> = seen(first).collect();
    let gaps = frames
        .map(|frame| (frame, seen(frame).zip(&wanted).map(|(a, b)| a.distance_squared(*b)).sum::<f32>()));
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(frame, _)| frame)
}
