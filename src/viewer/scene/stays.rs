//! How far each part moves while the contacts in force say that it is down.

use glam::Vec3;

use crate::anim::Part;
use crate::bake::Bake;
use crate::math::horizontal;
use crate::rig::{LegPose, LegTracks, Sole};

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

/// Where one part of `leg`, or of its side, is on each frame. Empty if the body lacks it.
pub fn path_of(bake: &Bake, leg: usize, part: Part) -> Vec<Vec3> {
    let (character, track) = (&bake.take.character, &bake.tracks.legs[leg]);
    if part != Part::Hand {
        let sole = Sole::all(character)[leg];
        return track.iter().filter_map(|pose| point_of(part, &sole, pose)).collect();
    }
    let Some(arm) = character.arms().into_iter().nth(leg).flatten() else { return Vec::new() };
    (0..track.len())
        .map(|frame| character.place_of(arm.wrist, &bake.clip, frame) + bake.take.travel.shift[frame])
        .collect()
}

impl Stay {
    /// Those of one part of `leg`, in order of time.
    pub fn all(bake: &Bake, leg: usize, part: Part) -> Vec<Self> {
        let planted = bake.take.footing.contacts[part].planted(bake.clip.frame_count);
        planted.get(leg).map_or(Vec::new(), |planted| {
            Self::along(&bake.tracks, &path_of(bake, leg, part), planted, (leg, part))
        })
    }

    /// Those of a part that follows `path`, and is down where it is `planted`.
    pub fn along(
        tracks: &LegTracks,
        path: &[Vec3],
        planted: &[bool],
        (leg, part): (usize, Part),
    ) -> Vec<Self> {
        let point = |frame: usize| horizontal(tracks.continued(frame as isize, |frame| path[frame]));
        let stay = |(start, len): (usize, usize)| {
            let (start, end) = (start.max(tracks.first_frame), start + len - 1);
            let slip = (start..=end).map(|frame| point(frame).distance(point(start))).reduce(f32::max)?;
            Some(Self { leg, part, start, end, slip: 100.0 * slip })
        };
        tracks.timeline().runs(planted).into_iter().filter(|_| !path.is_empty()).filter_map(stay).collect()
    }
}
