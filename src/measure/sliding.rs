//! The figures of any single clip.

use std::iter::zip;

use glam::Vec3;

use super::figure::Summary::{Mean, Percentile};
use super::{Figure, Metrics, Reading, Yardstick};
use crate::footing::landing_frames;
use crate::math::horizontal;
use crate::rig::{Foot, LegPose, LegTracks};

pub(super) const CM: f32 = 100.0;
/// A ball this high, in metres, adds nothing to the height-weighted skate.
const SKATING_HEIGHT: f32 = 0.025;

/// How far one contact slides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactSlip {
    /// Index into the rig's legs.
    pub leg: usize,
    /// The first planted frame.
    pub start: usize,
    /// The last planted frame; past the clip's end if the contact crosses a loop's seam.
    pub end: usize,
    /// The toe's greatest horizontal distance from where it landed, in cm.
    pub slip: f32,
    /// Where the toe landed, in world space.
    pub landing: Vec3,
}

impl Yardstick<'_> {
    #[inline]
    pub(super) fn ground_height(&self, point: Vec3) -> f32 {
        let range = self.character.leg_length;
        self.ground
            .and_then(|ground| ground.probe(point, range, 2.0 * range))
            .map_or(self.floor.height_at(point), |hit| hit.height)
    }

    /// Each `(leg, frame)` of the motion.
    pub(super) fn frames(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let frames = self.input.first_frame..self.input.timeline().len;
        (0..self.planted.len()).flat_map(move |leg| frames.clone().map(move |frame| (leg, frame)))
    }

    /// Each `(leg, frame)` whose step to the next frame is wholly planted, or wholly not.
    pub(super) fn steps(&self, planted: bool) -> impl Iterator<Item = (usize, usize)> {
        let timeline = self.input.timeline();
        self.frames().filter(move |&(leg, frame)| {
            timeline
                .checked_step(frame, 1)
                .is_some_and(|next| self.planted[leg][frame] == planted && self.planted[leg][next] == planted)
        })
    }
}

fn slips(yardstick: &Yardstick, tracks: &LegTracks) -> Vec<ContactSlip> {
    let mut slips = Vec::new();
    for (leg, planted) in yardstick.planted.iter().enumerate() {
        let toe = |frame: usize| tracks.continued(frame as isize, |frame| tracks.legs[leg][frame].toe);
        for (start, len) in tracks.timeline().runs(planted) {
            let slip = (start..start + len)
                .map(|frame| horizontal(toe(frame) - toe(start)).length())
                .fold(0.0, f32::max);
            slips.push(ContactSlip {
                leg,
                start,
                end: start + len - 1,
                slip: CM * slip,
                landing: toe(start),
            });
        }
    }
    slips.sort_by(|a, b| b.slip.total_cmp(&a.slip));
    slips
}

fn heel_skids(yardstick: &Yardstick, tracks: &LegTracks) -> Vec<(usize, f32)> {
    let mut skids = Vec::new();
    for (leg, planted) in yardstick.planted.iter().enumerate() {
        let [before, after] =
            [yardstick.input, tracks].map(|tracks| tracks.velocities(|frame| tracks.legs[leg][frame].ankle));
        let wanted = |frame: usize| before[frame] - yardstick.ground_velocity[frame];
        let frames =
            landing_frames(tracks, planted, yardstick.character.scale(), |frame| wanted(frame).length());
        skids.extend(
            frames.into_iter().map(|frame| (frame, CM * horizontal(after[frame] - wanted(frame)).length())),
        );
    }
    skids
}

fn heights(yardstick: &Yardstick, track: &[LegPose], foot: &Foot) -> Vec<[f32; 2]> {
    let above = |point: Vec3| point.y - yardstick.ground_height(point);
    let of_pose = |pose: &LegPose| {
        let [heel, ball, tip] = pose.sole(foot);
        let ball = above(ball);
        [ball, ball.min(above(heel)).min(above(tip))]
    };
    track.iter().map(of_pose).collect()
}

pub(super) fn measure(yardstick: &Yardstick, tracks: &LegTracks) -> Metrics {
    let feet = &yardstick.character.feet;
    let contacts = slips(yardstick, tracks);
    let slips = || contacts.iter().map(|contact| (contact.start, contact.slip));
    let velocities: Vec<Vec<Vec3>> = (0..feet.len()).map(|leg| tracks.toe_velocities(leg)).collect();
    let speed = |leg: usize, frame: usize| horizontal(velocities[leg][frame]).length();
    // By leg and frame: the height of the ball, and of the sole's lowest point.
    let heights: Vec<Vec<[f32; 2]>> =
        zip(&tracks.legs, feet).map(|(track, foot)| heights(yardstick, track, foot)).collect();
    let lowest = |leg: usize, frame: usize| heights[leg][frame][1];
    let weighted = |(leg, frame): (usize, usize)| {
        let share = heights[leg][frame][0].max(0.0) / SKATING_HEIGHT;
        (frame, if share < 1.0 { CM * speed(leg, frame) * (2.0 - share.exp2()) } else { 0.0 })
    };

    let readings = [
        Reading::of(Figure::Slip, Percentile(1.0), slips()),
        Reading::of(Figure::Slip95, Percentile(0.95), slips()),
        Reading::of(
            Figure::Slide,
            Mean,
            yardstick.steps(true).map(|(leg, frame)| (frame, CM * speed(leg, frame))),
        ),
        Reading::of(Figure::HeelSkid, Mean, heel_skids(yardstick, tracks)),
        Reading::of(
            Figure::Penetration,
            Percentile(1.0),
            yardstick.frames().map(|(leg, frame)| (frame, CM * (-lowest(leg, frame)).max(0.0))),
        ),
        Reading::of(
            Figure::Float,
            Mean,
            yardstick.steps(true).map(|(leg, frame)| (frame, CM * lowest(leg, frame).max(0.0))),
        ),
        Reading::of(Figure::SkatingRatio, Mean, super::skating::skating_steps(yardstick, tracks)),
        Reading::of(Figure::WeightedSkate, Mean, yardstick.frames().map(weighted)),
    ];
    Metrics { readings: readings.into_iter().flatten().collect(), contacts }
}
