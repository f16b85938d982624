//! The ground path and heading that a root bone takes, under the sway of the hips.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{Character, LegTracks};
use crate::math::{Timeline, horizontal, mean, yaw_between};

/// The root follows the hips under a Gaussian of this many seconds, which evens out a step.
const SMOOTHING: f32 = 0.25;
/// Hips only sway if they end within the first of these many leg lengths of their start, and never pass the second.
pub(crate) const SWAY: [f32; 2] = [0.15, 0.5];
/// They also swing by up to this many radians, or are held that far askew, without the body turning.
const SWING: f32 = 0.4;

#[derive(Clone, Debug)]
pub(crate) struct RootPath {
    /// At height zero, for each frame.
    pub places: Vec<Vec3>,
    /// Radians about Y from the way that the character faces at rest, for each frame.
    yaws: Vec<f32>,
    /// Whether the heading was squared to a straight way of travel.
    is_squared: bool,
}

impl Character {
    /// The axis that it faces along at rest; +Z if it does not stand there.
    pub(crate) fn forward(&self) -> Vec3 {
        let [left, right, ..] = &self.rig().legs[..] else { return Vec3::Z };
        let rest = self.skeleton().world_pose(&self.skeleton().rest_pose(), self.world_from_model);
        let span = |from: usize, to: usize| Vec3::from(rest[to].translation - rest[from].translation);
        let stands = [left, right].iter().all(|leg| span(leg.ankle, leg.hip).normalize_or_zero().y > 0.7);
        let quarters = (yaw_between(Vec3::Z, span(right.hip, left.hip).cross(Vec3::Y)) / FRAC_PI_2).round();
        (Quat::from_rotation_y(f32::from(stands) * quarters * FRAC_PI_2) * Vec3::Z).round()
    }
}

impl RootPath {
    pub fn of(character: &Character, tracks: &LegTracks) -> Self {
        let (hips, facings): (Vec<Vec3>, Vec<Vec3>) =
            (0..tracks.frame_count()).map(|frame| (tracks.hips(frame), tracks.facing(frame))).unzip();
        Self::under((&hips, &facings), tracks, character.forward(), character.leg_length)
    }

    /// The path under `hips`, which are timed as `tracks` are. At rest the body faces `forward`.
    pub fn under(
        (hips, facings): (&[Vec3], &[Vec3]),
        tracks: &LegTracks,
        forward: Vec3,
        leg_length: f32,
    ) -> Self {
        let (ground, timeline) = (Vec::from_iter(hips.iter().copied().map(horizontal)), tracks.timeline());
        let places = match tracks.cycle {
            Some(cycle) => steady(&ground, cycle.period, cycle.travel.length() > 0.02 * leg_length),
            None => followed(&ground, timeline, leg_length),
        };
        let follow = |last: &mut (Vec3, f32), facing: Vec3| {
            *last = (facing, last.1 + yaw_between(last.0, facing));
            Some(last.1)
        };
        // Hips that lie one above the other show no heading for a moment.
        let facings = timeline.smooth(facings, 0.2 * SMOOTHING).into_iter();
        let mut yaws = timeline.smooth(&Vec::from_iter(facings.scan((forward, 0.0), follow)), SMOOTHING);
        let (first, moves) = (yaws[0], places.iter().any(|&place| place != places[0]));
        let is_turned = |yaw: &f32| (yaw - first).abs() > SWING;
        if timeline.cyclic || !(yaws.last().is_some_and(is_turned) || (moves && yaws.iter().any(is_turned))) {
            yaws = vec![mean(yaws).unwrap_or(first); places.len()];
        }
        let askew = askew(&places, &yaws, forward);
        yaws.iter_mut().for_each(|yaw| *yaw += askew.unwrap_or(0.0));
        Self { places, yaws, is_squared: askew.is_some() }
    }

    /// A clip that was made to start at the origin keeps its stance there, since other clips share it.
    pub fn with_start_kept(mut self, leg_length: f32) -> Self {
        let (start, first) = (self.places[0], self.yaws[0]);
        if start.length() < SWAY[0] * leg_length {
            let stance = if self.is_squared || first.abs() > 2.0 * SWING { 0.0 } else { first };
            for (place, yaw) in self.places.iter_mut().zip(&mut self.yaws) {
                *place -= Quat::from_rotation_y(*yaw - first) * start;
                *yaw -= stance;
            }
        }
        self
    }

    /// Whether it ever leaves its first place or heading.
    pub fn moves(&self) -> bool {
        self.places.iter().zip(&self.yaws).any(|now| now != (&self.places[0], &self.yaws[0]))
    }

    /// The turn from the way that the character faces at rest.
    pub fn heading(&self, frame: usize) -> Quat {
        Quat::from_rotation_y(self.yaws[frame])
    }

    /// What takes a body that stands at the origin, facing forward, to where this is on `frame`.
    pub fn at(&self, frame: usize) -> Affine3A {
        Affine3A::from_rotation_translation(self.heading(frame), self.places[frame])
    }
}

/// A game plays a loop with a root that goes straight and evenly.
fn steady(ground: &[Vec3], period: usize, travels: bool) -> Vec<Vec3> {
    let last = ground.len() - 1;
    let seam_step = 0.5 * (ground[1] - ground[0] + ground[last] - ground[last - 1]);
    let end = ground.get(period).copied().unwrap_or(ground[last] + seam_step);
    let step = f32::from(travels) * (end - ground[0]) / period as f32;
    let start = (0..period).map(|frame| ground[frame] - step * frame as f32).sum::<Vec3>() / period as f32;
    (0..=last).map(|frame| start + step * frame as f32).collect()
}

fn followed(ground: &[Vec3], timeline: Timeline, leg_length: f32) -> Vec<Vec3> {
    let (last, away) = (ground.len() - 1, |place: &Vec3| place.distance(ground[0]) / leg_length);
    if away(&ground[last]) < SWAY[0] && ground.iter().all(|place| away(place) < SWAY[1]) {
        return vec![ground[0]; ground.len()];
    }
    // Smoothing the steps, not the places, keeps up the speed at both ends.
    let steps: Vec<Vec3> = ground.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let steps = Timeline { len: last, ..timeline }.smooth(&steps, SMOOTHING);
    let mut places = vec![ground[0]];
    steps.iter().for_each(|&step| places.push(places[places.len() - 1] + step));
    // What that loses is made up on the move, so that a root that has stopped stays.
    let (drift, length) = (ground[last] - places[last], steps.iter().map(|step| step.length()).sum::<f32>());
    let mut covered = 0.0;
    for (place, step) in places[1..].iter_mut().zip(&steps) {
        covered += step.length();
        *place += drift * covered / length.max(f32::MIN_POSITIVE);
    }
    places
}

/// The radians to add to `yaws` for the travel to be straight ahead, back or sideways, if it nearly is throughout.
fn askew(places: &[Vec3], yaws: &[f32], forward: Vec3) -> Option<f32> {
    let seen = |(pair, yaw): (&[Vec3], &f32)| {
        Vec2::from_angle(yaw_between(forward, pair[1] - pair[0]) - yaw) * pair[0].distance(pair[1])
    };
    let steps = places.windows(2).zip(yaws).map(seen);
    let (sum, length) = (steps.clone().sum::<Vec2>(), steps.map(Vec2::length).sum::<f32>());
    let off = sum.to_angle() - (sum.to_angle() / FRAC_PI_2).round() * FRAC_PI_2;
    (sum.length() > 0.8 * length && off.abs() < SWING).then_some(off)
}
