//! What bears weight in one state of a clip, and where.

use crate::anim::Clip;
use crate::rig::Sole;
use std::sync::Arc;

use glam::Affine3A;

use super::floor::Floor;
use super::ground::GroundMotion;
use super::holds;
use super::model::{self, Labels};
use super::parts::ByPart;
use super::spans::{AddedStep, Contacts};
use super::touch::Touches;
use crate::anim::Part;
use crate::rig::{Character, LegTracks};
use crate::settings::{ContactSettings, Hold};

/// A part is measured where the contact model is at least this sure of it, which leaves out landing and lift-off.
const SURE: f32 = 0.93;

/// What bears weight in one state of a clip, and what it stands on.
#[derive(Clone, Debug)]
pub struct Footing {
    /// The contacts in force. Where only toes are held, no other part has any.
    pub contacts: ByPart<Contacts>,
    /// For each part, leg and frame: whether it is in a contact that is no intended slide.
    pub planted: ByPart<Vec<Vec<bool>>>,
    /// The plane that the planted soles show.
    pub floor: Floor,
    /// Whether whole soles are held, or only toes.
    pub hold: Hold,
    /// The gaps that the clean-up has made in the contacts, to turn shuffles into steps.
    pub added_steps: Vec<AddedStep>,
    /// How firmly each part is held on each leg and frame, from 0 to 1.
    pub(crate) holds: ByPart<Vec<Vec<f32>>>,
    pub(crate) touches: Touches,
    pub(crate) ground: GroundMotion,
    pub(crate) labels: Arc<Labels>,
    /// Whether the contacts came from the model, which has a confidence for them.
    pub(crate) is_detected: bool,
}

/// All that a footing is worked out from, besides the poses.
pub(super) struct Decided {
    pub contacts: ByPart<Contacts>,
    pub hold: Hold,
    pub labels: Arc<Labels>,
    pub is_detected: bool,
    pub added_steps: Vec<AddedStep>,
}

impl Footing {
    /// On each frame, how sure the detector is that this `part` of `leg` is down, from 0 to 1. Where contacts were
    /// given, it is 1 within them and 0 elsewhere.
    pub fn confidence(&self, part: Part, leg: usize) -> Vec<f32> {
        let curves =
            self.labels.curves_of(part, leg).filter(|it| self.is_detected && !it.confidence.is_empty());
        let on = |(frame, &is_down): (usize, &bool)| {
            curves.map_or(f32::from(is_down), |it| it.confidence[frame % it.confidence.len()])
        };
        self.planted[part][leg].iter().enumerate().map(on).collect()
    }

    pub(super) fn new(character: &Character, tracks: &LegTracks, touches: Touches, decided: Decided) -> Self {
        let (Decided { mut contacts, hold, labels, is_detected, added_steps }, frames) =
            (decided, tracks.frame_count());
        for (heels, _) in
            contacts[Part::Heel].legs.iter_mut().zip(&character.feet).filter(|(_, foot)| !foot.has_heel)
        {
            heels.clear();
        }
        let holds = ByPart::from_fn(|part| {
            let curves = |leg: usize| labels.curves_of(part, leg).filter(|_| is_detected);
            contacts[part]
                .legs
                .iter()
                .enumerate()
                .map(|(leg, own)| holds::of(own, curves(leg), frames))
                .collect()
        });
        let planted = ByPart::from_fn(|part| contacts[part].planted(frames));
        let (floor, ground) =
            (Floor::fit(character, tracks, &planted[Part::Toe]), GroundMotion::new(tracks, &touches, &holds));
        Self { contacts, planted, floor, hold, added_steps, holds, touches, ground, labels, is_detected }
    }

    /// What the poses alone show. No solver, file or slider has a say in it, so it is what a result is measured by.
    pub fn of_poses(character: &Character, clip: &Clip, tracks: &LegTracks) -> Self {
        // A body on its hands and knees need not stand on its toes.
        let (touches, defaults) = (Touches::new(character, clip, tracks), ContactSettings::default());
        let (speed, height) = (defaults.speed * touches.scale, defaults.height * touches.scale);
        let flags =
            model::bearing(&touches, tracks, &ContactSettings { speed, height, threshold: SURE, ..defaults });
        Self::with_contacts(
            character,
            tracks,
            touches,
            ByPart::from_fn(|part| Contacts::from_flags(&flags[part])),
        )
    }

    /// The footing of `contacts` that are known to be true.
    pub fn of_contacts(character: &Character, tracks: &LegTracks, contacts: ByPart<Contacts>) -> Self {
        Self::with_contacts(character, tracks, Touches::of_legs(character, tracks), contacts)
    }

    fn with_contacts(
        character: &Character,
        tracks: &LegTracks,
        touches: Touches,
        contacts: ByPart<Contacts>,
    ) -> Self {
        let (labels, added_steps) = Default::default();
        Self::new(
            character,
            tracks,
            touches,
            Decided { contacts, hold: Hold::Sole, labels, is_detected: false, added_steps },
        )
    }

    pub(super) fn decided(&self) -> Decided {
        let Self { contacts, hold, labels, is_detected, added_steps, .. } = self;
        Decided {
            contacts: contacts.clone(),
            hold: *hold,
            labels: labels.clone(),
            is_detected: *is_detected,
            added_steps: added_steps.clone(),
        }
    }

    /// The same contacts, under a body that has been moved whole by `motions`, one for each frame, and now has `tracks`.
    pub(crate) fn carried(&self, character: &Character, tracks: &LegTracks, motions: &[Affine3A]) -> Self {
        let mut touches = self.touches.clone();
        touches.carry(character, tracks, motions);
        Self::new(character, tracks, touches, self.decided())
    }

    /// With the contacts that were found on a `cleaner` copy of the same clip.
    pub(crate) fn with_contacts_of(self, cleaner: &Self, character: &Character, tracks: &LegTracks) -> Self {
        Self::new(character, tracks, self.touches, cleaner.decided())
    }

    /// Whether this `part` of `leg` is held on `frame`. Beyond a contact's ends, the faintest holds do not count.
    pub(crate) fn is_held(&self, part: Part, leg: usize, frame: usize) -> bool {
        self.holds[part][leg][frame]
            > if self.planted[part][leg][frame] { 0.0 } else { 0.5 * model::EVEN_HOLD }
    }

    /// Whether whole soles are held, and not only toes.
    pub fn holds_soles(&self) -> bool {
        self.hold == Hold::Sole
    }

    /// For each leg and frame, whether its toe should be still.
    pub(crate) fn toes(&self) -> &[Vec<bool>] {
        &self.planted[Part::Toe]
    }

    /// For each frame, whether the heel or the toe of `leg` should be still.
    pub(crate) fn stands(&self, leg: usize) -> Vec<bool> {
        self.planted[Part::Heel][leg].iter().zip(&self.toes()[leg]).map(|(heel, toe)| heel | toe).collect()
    }

    /// For each leg, how far above the floor its planted ball usually is.
    pub(crate) fn ball_gaps(&self, character: &Character, tracks: &LegTracks) -> Vec<f32> {
        let of_leg = |(leg, sole): (usize, &Sole)| self.ball_gap(tracks, leg, sole, character.scale());
        Sole::all(character).iter().enumerate().map(of_leg).collect()
    }

    /// The same for one `leg`.
    pub(super) fn ball_gap(&self, tracks: &LegTracks, leg: usize, sole: &Sole, scale: f32) -> f32 {
        let planted = tracks.legs[leg].iter().zip(&self.toes()[leg]).filter(|(_, is_down)| **is_down);
        self.floor.usual_gap(planted.map(|(pose, _)| sole.ball(pose)), scale)
    }

    /// Whether a person has said that the sole of `leg` is down on any of `frames`.
    pub(crate) fn is_by_person(&self, leg: usize, mut frames: impl Iterator<Item = usize>) -> bool {
        frames.any(|frame| {
            Part::SOLE
                .iter()
                .filter_map(|&part| self.contacts[part].at(leg, frame))
                .any(|it| it.by.is_person())
        })
    }

    /// Whether a person has marked `leg` as meant to slide on `frame`.
    pub(crate) fn is_intended(&self, leg: usize, frame: usize) -> bool {
        Part::SOLE
            .iter()
            .any(|&part| self.contacts[part].at(leg, frame).is_some_and(|contact| contact.intended))
    }

    /// The velocity of the treadmill that passes under a body that stays, if it plays in place.
    pub(crate) fn belt(&self, tracks: &LegTracks) -> Option<Vec<glam::Vec3>> {
        self.labels.has_belt.then(|| self.ground.belt(tracks.timeline(), self.touches.scale)).flatten()
    }

    /// What the detector made of `part` of `leg`, if that ever comes near the ground.
    pub fn curves_of(&self, part: Part, leg: usize) -> Option<&model::PartCurves> {
        self.labels.curves_of(part, leg)
    }
}
