//! The stage that decides a take's contacts: given, stored or detected, and then edited.

use super::TakeChoices;
use crate::body::anim::Clip;
use crate::body::motion::LegTracks;
use crate::body::rig::Character;
use crate::contact::{
    ByPart, Contacts, Detection, Labels, Part, PartCurves, PartMark, Purpose, Touches, UnknownFoot,
};
use crate::solve::settings::{Hold, Settings};

/// A part that the model only just calls down is held this share as firmly as one that it is sure of.
const LIGHTEST_HOLD: f32 = 0.01;

/// The contacts in force, and what the detector made of the clip.
pub(super) struct Labelled {
    pub detection: Detection,
    pub curves: ByPart<Vec<PartCurves>>,
    pub contacts: ByPart<Contacts>,
    pub holds_soles: bool,
    /// Whether the contacts came from the model, which has a confidence for them.
    pub is_detected: bool,
}

impl Labelled {
    pub fn new(
        character: &Character,
        clip: &Clip,
        tracks: &LegTracks,
        settings: &Settings,
        choices: &TakeChoices,
    ) -> Result<Self, UnknownFoot> {
        let (rig, frame_time, frame_count) = (character.rig(), clip.frame_time, clip.frame_count);
        let touches = Touches::of_soles(character, tracks);
        let labels = Labels::new(&touches, tracks, &settings.contact, Purpose::Holding);
        let detection = Detection::of(&labels, character, tracks, &settings.contact);

        let from_marks = |marks: &Vec<PartMark>| ByPart::from_marks(marks, rig, frame_time, frame_count);
        let own_marks = || Some(clip.marks.clone()?.into_iter().map(PartMark::from).collect());
        // Marks made for other legs than the ones now chosen say nothing of these.
        let stored = || from_marks(&choices.stored.clone().or_else(own_marks)?).ok();
        let given = choices.contacts.as_ref().map(from_marks).transpose()?.or_else(stored);
        let has_other_parts = given.as_ref().map_or(settings.contact.adaptive, |given| {
            given.iter().any(|(part, contacts)| part != Part::Toe && contacts.count() > 0)
        }) || choices.edits.iter().any(|edit| edit.part != Part::Toe);
        let holds_soles = settings.hold.part == Hold::Sole && has_other_parts;

        let is_detected = given.is_none() && settings.contact.adaptive;
        let mut contacts = given.unwrap_or_else(|| {
            ByPart::from_fn(|part| match part {
                Part::Toe => Contacts::from_flags(&detection.planted),
                _ if is_detected => Contacts::from_flags(&labels.flags(part, rig.legs.len(), frame_count)),
                _ => Contacts { legs: vec![Vec::new(); rig.legs.len()] },
            })
        });
        for edit in &choices.edits {
            contacts[edit.part].apply(&edit.edit, rig, frame_time, frame_count);
        }
        for &part in Part::ALL.iter().filter(|&&part| part != Part::Toe && !holds_soles) {
            contacts[part].legs.iter_mut().for_each(Vec::clear);
        }
        // A foot cannot slide as intended on one part while the other is held.
        for (part, other) in [(Part::Heel, Part::Toe), (Part::Toe, Part::Heel)] {
            let others = contacts[other].clone();
            contacts[part].give_way_to_slides(&others);
        }
        Ok(Self { detection, curves: labels.curves, contacts, holds_soles, is_detected })
    }

    /// How firmly `part` is held on each leg and frame, from 0 to 1. What a person marked is held in full.
    pub fn holds(&self, part: Part, frame_count: usize) -> Vec<Vec<f32>> {
        let of_leg = |(leg, contacts): (usize, &Vec<crate::contact::Contact>)| {
            let mut holds = vec![0.0; frame_count];
            for contact in contacts.iter().filter(|contact| !contact.intended) {
                let curves = self.curves[part]
                    .get(leg)
                    .filter(|it| self.is_detected && !contact.edited && !it.down.is_empty());
                for frame in contact.start..=contact.end {
                    let firmness = curves.map_or(1.0, |curves| curves.firmness(frame % curves.down.len()));
                    holds[frame] = LIGHTEST_HOLD.powf(1.0 - firmness);
                }
            }
            holds
        };
        self.contacts[part].legs.iter().enumerate().map(of_leg).collect()
    }
}
