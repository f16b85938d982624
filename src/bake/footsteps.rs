use glam::Vec3;

use super::Bake;
use crate::anim::Part;
use crate::settings::Method;

/// A toe is down within this many seconds of its lock taking hold.
const LANDING: f32 = 0.25;

/// One plant of a foot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Index into the rig's legs.
    pub leg: usize,
    /// The playback position, which in a loop may be in any pass.
    pub frame: i64,
    /// The sole under the toe, in world space.
    pub position: Vec3,
}

impl Bake {
    /// Each step of the clip, or of one pass of a loop, in order of time.
    pub fn steps(&self) -> Vec<Footstep> {
        self.steps_between(-1.0, self.tracks.timeline().len as f64 - 1.0).collect()
    }

    /// The steps after the playback position `after`, up to and including `until`.
    ///
    /// Asked for one stretch after another, it gives each step once, across a loop's seam too.
    pub fn steps_between(&self, after: f64, until: f64) -> impl Iterator<Item = Footstep> + '_ {
        let frames = after.floor() as i64 + 1..=until.floor() as i64;
        let in_clip =
            frames.filter(|frame| self.take.loops() || (0..self.clip.frame_count as i64).contains(frame));
        in_clip.flat_map(move |frame| (0..self.locks.len()).filter_map(move |leg| self.step(leg, frame)))
    }

    fn step(&self, leg: usize, frame: i64) -> Option<Footstep> {
        let (in_clip, travel) = self.take.wrap(frame as f64);
        let (now, planted) = (in_clip as usize, &self.take.footing.planted[Part::Toe][leg]);
        let stepped = match self.method {
            Method::None => planted[now] && !planted[self.tracks.timeline().step(now, -1)],
            _ => self.locks[leg][now].stepped,
        };
        let toe = stepped.then(|| self.locks[leg][now].anchor.unwrap_or(self.tracks.legs[leg][now].toe))?;
        // A lock takes hold just before the toe is down.
        let soon = self.tracks.timeline().frames_of((now, self.tracks.timeline().frames(LANDING)));
        let down = soon.filter(|&frame| frame >= now || self.take.loops()).find(|&frame| planted[frame]);
        let toe = toe
            .with_y(down.filter(|&down| down != now).map_or(toe.y, |down| self.tracks.legs[leg][down].toe.y));
        let sole = toe + travel - Vec3::Y * self.take.character.feet[leg].toe_height;
        let under = self.take.ground().and_then(|ground| ground.probe(sole, 0.1, 0.4));
        Some(Footstep { leg, frame, position: sole.with_y(under.map_or(sole.y, |hit| hit.height)) })
    }
}
