//! How far each part moves while the contacts in force say that it is down.

use glam::Vec3;

use crate::base::math::horizontal;
use crate::body::rig::{LegPose, Sole};
use crate::contact::Part;
use crate::pipeline::bake::Bake;

/// One unbroken time that a part is meant to be still.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stay {
    /// Index into the rig's legs.
    pub leg: usize,
    /// What is down.
    pub part: Part,
    /// Its first frame.
    pub start: usize,
    /// Its last; past the clip's end if it crosses a loop's seam.
    pub end: usize,
    /// Its greatest horizontal distance from where it landed, in cm.
    pub slip: f32,
}

/// Where `part` is, if it is on the leg.
pub(super) fn point_of(part: Part, sole: &Sole, pose: &LegPose) -> Option<Vec3> {
    match part {
        Part::Toe => Some(sole.ball(pose)),
        Part::Heel => Some(sole.heel(pose)),
        Part::Knee => Some(pose.knee),
        Part::Hand => None,
    }
}

impl Stay {
    /// Those of one part of `leg`, in order of time.
    pub fn all(bake: &Bake, leg: usize, part: Part) -> Vec<Self> {
        let (tracks, sole) = (&bake.tracks, Sole::all(&bake.take.character)[leg]);
        let planted = bake.take.contacts_of(part).planted(bake.clip.frame_count);
        let points: Option<Vec<Vec3>> =
            tracks.legs[leg].iter().map(|pose| point_of(part, &sole, pose)).collect();
        let (Some(planted), Some(points)) = (planted.get(leg), points) else { return Vec::new() };
        let point = |frame: usize| horizontal(tracks.continued(frame as isize, |frame| points[frame]));
        let stay = |(start, len): (usize, usize)| {
            let (start, end) = (start.max(tracks.first_frame), start + len - 1);
            let slip = (start..=end).map(|frame| point(frame).distance(point(start))).reduce(f32::max)?;
            Some(Self { leg, part, start, end, slip: 100.0 * slip })
        };
        tracks.timeline().runs(planted).into_iter().filter_map(stay).collect()
    }
}
