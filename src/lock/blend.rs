//! The contacts of a game's clips, and of a blend of them.

use super::{PartInput, SoleInput};
use crate::anim::{Clip, Part};
use crate::footing::{Footing, Observer, UnknownFoot};
use crate::rig::{Character, LegTracks};
use crate::settings::{Looping, Settings};

/// A clip that never lifts a foot has this share of its weight in saying when that is down, since even a small part
/// of a walk lifts the feet.
const STANDING_SAY: f32 = 0.18;

/// When the heels and toes of one clip are down.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipContacts {
    frame_time: f32,
    loops: bool,
    /// For each leg and frame, the seconds until its heel and its toe are down. They are infinite if that is never.
    waits: Vec<Vec<[f32; 2]>>,
    /// For each leg, whether it ever lifts.
    lifts: Vec<bool>,
}

/// One clip of a blend.
#[derive(Clone, Copy, Debug)]
pub struct Playing<'a> {
    /// Its contacts.
    pub contacts: &'a ClipContacts,
    /// How far into the clip it is. A loop goes round.
    pub seconds: f32,
    /// How many of those pass in a second of the game.
    pub speed: f32,
    /// Its share of the pose.
    pub weight: f32,
}

impl ClipContacts {
    /// Those that `clip` stores, or else those that its poses show. It may play in place.
    pub fn new(character: &Character, clip: &Clip) -> Result<Self, UnknownFoot> {
        let settings = Settings::for_leg(character.leg_length);
        let observed = Observer::new(character, clip, &settings, (None, false), &[])?
            .observe(clip.clone(), Looping::Auto);
        Ok(Self::of(&observed.tracks, &observed.footing))
    }

    pub(crate) fn of(tracks: &LegTracks, footing: &Footing) -> Self {
        let (timeline, legs) = (tracks.timeline(), 0..tracks.legs.len());
        let of_leg = |leg: usize| {
            let [heel, toe] = Part::SOLE.map(|part| timeline.seconds_until(&footing.planted[part][leg]));
            (0..timeline.len)
                .map(|frame| [heel[frame], toe[frame]].map(|wait| wait.unwrap_or(f32::INFINITY)))
                .collect()
        };
        let lifts =
            legs.clone().map(|leg| footing.stands(leg)[tracks.first_frame..].contains(&false)).collect();
        Self {
            frame_time: timeline.frame_time,
            loops: timeline.cyclic,
            waits: legs.map(of_leg).collect(),
            lifts,
        }
    }

    /// Fills `feet`, which has one for each leg, with the contacts of a blend. It allocates nothing.
    ///
    /// A part is down when most of the weight has it down, and lands when most of the weight has landed it.
    pub fn blend<'a>(playing: impl Iterator<Item = Playing<'a>> + Clone, feet: &mut [SoleInput]) {
        for (leg, foot) in feet.iter_mut().enumerate() {
            let [heel, toe] = [0, 1].map(|part| {
                let votes = playing.clone().filter_map(|clip| clip.vote(leg, part));
                let say =
                    |until: f32| votes.clone().filter(|vote| vote.0 <= until).map(|vote| vote.1).sum::<f32>();
                let waits =
                    votes.clone().map(|vote| vote.0).filter(|&wait| say(wait) >= 0.5 * say(f32::INFINITY));
                let wait = waits.fold(f32::INFINITY, f32::min);
                PartInput::new(wait == 0.0, wait.is_finite().then_some(wait))
            });
            *foot = SoleInput::new(heel, toe);
        }
    }
}

impl Playing<'_> {
    /// The game's seconds until the heel (0) or the toe (1) of `leg` is down, and how much say it has in that.
    fn vote(&self, leg: usize, part: usize) -> Option<(f32, f32)> {
        let ClipContacts { frame_time, loops, waits, lifts } = self.contacts;
        let (waits, frames) = (waits.get(leg).filter(|_| self.weight > 0.0)?, self.seconds / frame_time);
        let nearest = frames.round() as isize;
        let frame = if *loops {
            nearest.rem_euclid(waits.len() as isize)
        } else {
            nearest.clamp(0, waits.len() as isize - 1)
        };
        let wait = match waits[frame as usize][part] {
            0.0 => 0.0,
            // A clip that is paused, or runs backward, does not say when it will land.
            wait if self.speed > 0.0 => (wait + (frames.round() - frames) * frame_time) / self.speed,
            _ => f32::INFINITY,
        };
        Some((wait, self.weight * if lifts[leg] { 1.0 } else { STANDING_SAY }))
    }
}
