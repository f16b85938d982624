//! The figures of any single clip.

use std::iter::zip;

use glam::Vec3;

use super::figure::Summary::{Mean, Percentile};
use super::yardstick::{CM, Posed, Yardstick};
use super::{Figure, Reading};
use crate::footing::{Floor, landing_frames};
use crate::math::horizontal;
use crate::rig::{LegPose, LegTracks, Sole};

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

fn slips(yardstick: &Yardstick, tracks: &LegTracks) -> Vec<ContactSlip> {
    let mut slips = Vec::new();
    for (leg, planted) in yardstick.toes().iter().enumerate() {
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
    for (leg, planted) in yardstick.toes().iter().enumerate() {
        let [before, after] = [yardstick.input.tracks, tracks]
            .map(|tracks| tracks.velocities(|frame| tracks.legs[leg][frame].ankle));
        let wanted = |frame: usize| before[frame] - yardstick.ground_velocity[frame];
        let frames = landing_frames(tracks, planted, yardstick.input.character.scale(), |frame| {
            wanted(frame).length()
        });
        skids.extend(
            frames.into_iter().map(|frame| (frame, CM * horizontal(after[frame] - wanted(frame)).length())),
        );
    }
    skids
}

fn heights(yardstick: &Yardstick, floor: &Floor, track: &[LegPose], sole: Sole) -> Vec<f32> {
    let above = |point: Vec3| point.y - yardstick.ground_height(floor, point);
    let of_pose = |pose: &LegPose| {
        let [heel, ball, tip] = sole.points(pose);
        above(ball).min(above(heel)).min(above(tip))
    };
    track.iter().map(of_pose).collect()
}

/// The figures, and every contact, worst first.
pub(super) fn measure(
    yardstick: &Yardstick,
    Posed { character, tracks, footing, .. }: Posed,
) -> (Vec<Reading>, Vec<ContactSlip>) {
    let contacts = slips(yardstick, tracks);
    let slips = || contacts.iter().map(|contact| (contact.start, contact.slip));
    let velocities: Vec<Vec<Vec3>> = (0..tracks.legs.len()).map(|leg| tracks.toe_velocities(leg)).collect();
    let speed = |leg: usize, frame: usize| horizontal(velocities[leg][frame]).length();
    // By leg and frame: the height of the sole's lowest point.
    let heights: Vec<Vec<f32>> = zip(&tracks.legs, Sole::all(character))
        .map(|(track, sole)| heights(yardstick, &footing.floor, track, sole))
        .collect();
    let lowest = |leg: usize, frame: usize| heights[leg][frame];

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
    ];
    (readings.into_iter().flatten().collect(), contacts)
}
