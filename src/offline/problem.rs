//! A clip to solve, with every foot seated on its surfaces.

use glam::Vec3;
use rayon::prelude::*;

use super::seating::Seating;
use crate::anim::Part;
use crate::footing::{Footing, Surfaces};
use crate::ik::Stance;
use crate::math::from_plan;
use crate::rig::{Character, LegTracks, Poser, Sole};
use crate::settings::Settings;

/// A plant that is placed: the leg, a frame of the contact, and the toe's world position.
pub(super) type Landing = (usize, usize, Vec3);

/// Holding only toes is one case of it, in which no heel is down and every part rests where it was animated.
pub(crate) struct Problem<'a> {
    pub(super) tracks: &'a LegTracks,
    pub(super) footing: &'a Footing,
    pub(super) soles: &'a [Sole],
    /// How the seating changes each foot, by leg and frame.
    pub stances: Vec<Vec<Stance>>,
    /// How far it lowers the pelvis.
    pub(super) pelvis_drops: Vec<f32>,
    /// How much of the fix each frame gets.
    shares: &'a [f32],
    /// How firmly a knee or a hand keeps the pelvis where it is on each frame, from 0 to 1.
    pub(super) body_holds: &'a [f32],
    /// In metres.
    pub(super) shin_gap: f32,
    /// No knee is straightened past this many radians.
    pub(super) least_bend: f32,
    /// How many times longer the legs are than the reference leg.
    pub(super) scale: f32,
    /// How freely the pelvis moves: not at all where the file could not store that.
    pub(super) pelvis_weight: f32,
    /// For each leg of a long body, whether it hangs from the far end of the back.
    far_legs: Vec<bool>,
}

impl<'a> Problem<'a> {
    pub fn new(
        (character, poser): (&Character, &Poser),
        (tracks, footing, surfaces): (&'a LegTracks, &'a Footing, &'a Surfaces),
        shares: &'a [f32],
        body_holds: &'a [f32],
        settings: &Settings,
    ) -> Self {
        let (timeline, scale, soles) = (tracks.timeline(), character.scale(), &surfaces.soles);
        let pelvis_weight = if poser.can_move_pelvis() { settings.offline.pelvis_weight } else { 0.0 };
        let drop = |(error, share): (&f32, &f32)| error * share * pelvis_weight.min(1.0);
        let pelvis_drops: Vec<f32> = surfaces.body_error.iter().zip(shares).map(drop).collect();
        let seat = |(leg, &sole): (usize, &Sole)| {
            let (track, seats, drops) = (&tracks.legs[leg], &surfaces.seats[leg], &pelvis_drops);
            let holds = Part::SOLE.map(|part| &footing.holds[part][leg][..]);
            let mut stances = Seating { timeline, track, sole, seats, holds, drops, shares, scale }.stances();
            stances.resize(tracks.frame_count(), stances[0]);
            stances
        };
        let (stances, shin_gap) = (soles.par_iter().enumerate().map(seat).collect(), settings.hold.shin_gap);
        Self {
            tracks,
            footing,
            soles,
            stances,
            pelvis_drops,
            shares,
            body_holds,
            shin_gap,
            least_bend: settings.offline.softening.to_radians(),
            scale,
            pelvis_weight,
            far_legs: poser.far_legs().filter(|_| pelvis_weight > 0.0).unwrap_or_default().to_vec(),
        }
    }

    /// Whether `leg` is solved with the far end of a long back.
    pub(super) fn is_far(&self, leg: usize) -> bool {
        self.far_legs.get(leg) == Some(&true)
    }

    /// Whether nothing may change on `frame`.
    pub(super) fn is_frozen(&self, frame: usize) -> bool {
        self.shares[frame] == 0.0
    }

    /// The plants that the user placed.
    pub(super) fn landings(&self) -> Vec<Landing> {
        let mut landings = Vec::new();
        for (leg, contacts) in self.footing.contacts[Part::Toe].legs.iter().enumerate() {
            let toe = |frame: usize| self.tracks.legs[leg][frame].toe;
            landings.extend(
                contacts
                    .iter()
                    .filter_map(|it| Some((leg, it.start, toe(it.start) + from_plan(it.landing?)))),
            );
        }
        landings
    }
}
