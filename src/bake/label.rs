//! The stage that decides a take's contacts: given, stored or detected, and then edited.

use super::TakeChoices;
use crate::anim::{Clip, ContactMark, Part};
use crate::footing::{
    ByPart, Contact, Contacts, Detection, Labels, PartCurves, Purpose, Touches, UnknownFoot,
};
use crate::math::Timeline;
use crate::repair::AddedStep;
use crate::rig::{Character, LegTracks};
use crate::settings::{Hold, RootRepair, Settings};

/// A part that the model only just calls down is held this share as firmly as one that it is sure of.
const LIGHTEST_HOLD: f32 = 0.04;

/// The contacts in force, and what the detector made of the clip.
#[derive(Clone)]
pub(super) struct Labelled {
    pub touches: Touches,
    pub detection: Detection,
    pub curves: ByPart<Vec<PartCurves>>,
    /// Before the user's edits.
    pub unedited: ByPart<Contacts>,
    pub contacts: ByPart<Contacts>,
    pub steps: Vec<AddedStep>,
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
        let (rig, frame_count) = (character.rig(), clip.frame_count);
        let from_marks =
            |marks: &Vec<ContactMark>| ByPart::from_marks(marks, rig, clip.frame_time, frame_count);

        // Marks made for other legs than the ones now chosen say nothing of these.
        let stored = || from_marks(clip.marks.as_ref()?).ok();
        let given = choices.contacts.as_ref().map(from_marks).transpose()?.or_else(stored);
        let has_other_parts = given.as_ref().map_or(settings.contact.adaptive, |given| {
            choices.covers_heels
                || given.iter().any(|(part, contacts)| part != Part::Toe && contacts.count() > 0)
        });
        let holds_soles = settings.hold.part == Hold::Sole
            && (has_other_parts || choices.edits.iter().any(|edit| edit.part != Part::Toe));

        let touches = Touches::new(character, clip, tracks);
        let purpose =
            if settings.repair.root == RootRepair::Feet { Purpose::Rebuilding } else { Purpose::Holding };
        let labels = Labels::new(&touches, tracks, &settings.contact, purpose);
        let detection = Detection::of(&labels, character, tracks, &settings.contact);
        let is_detected = given.is_none() && settings.contact.adaptive;
        let is_held = |part: Part| Part::SOLE.contains(&part) || settings.hold.hands_and_knees;
        let unedited = given.unwrap_or_else(|| {
            ByPart::from_fn(|part| match part {
                Part::Toe => Contacts::from_flags(&detection.planted),
                _ if is_detected && is_held(part) => {
                    Contacts::from_flags(&labels.flags(part, rig.legs.len(), frame_count))
                }
                _ => Contacts { legs: vec![Vec::new(); rig.legs.len()] },
            })
        });
        let (curves, contacts, steps) = (labels.curves, ByPart::default(), Vec::new());
        let mut labelled =
            Self { touches, detection, curves, unedited, contacts, steps, holds_soles, is_detected };
        labelled.edit((character, clip), choices);
        Ok(labelled)
    }

    /// Paints the user's edits over the unedited contacts.
    fn edit(&mut self, (character, clip): (&Character, &Clip), choices: &TakeChoices) {
        self.contacts = self.unedited.clone();
        for edit in &choices.edits {
            self.contacts[edit.part].apply(edit, character.rig(), clip.frame_time, clip.frame_count);
        }
        for &part in Part::ALL.iter().filter(|&&part| part != Part::Toe && !self.holds_soles) {
            self.contacts[part].legs.iter_mut().for_each(Vec::clear);
        }
        // A foot cannot slide as intended on one part while the other is held.
        for (part, other) in [(Part::Heel, Part::Toe), (Part::Toe, Part::Heel)] {
            let others = self.contacts[other].clone();
            self.contacts[part].give_way_to_slides(&others);
        }
    }

    /// Lifts the foot for each of `steps`. The user's edits still have the last word: a step is wherever
    /// they leave its gap, and is gone if they fill that or mark the shuffle as intended.
    pub fn add_steps(
        &mut self,
        steps: &[AddedStep],
        timeline: Timeline,
        source: (&Character, &Clip),
        choices: &TakeChoices,
    ) {
        let frame_count = source.1.frame_count;
        let lifted = |step: &AddedStep| timeline.frames_of((step.start, step.end + 1 - step.start));
        for part in Part::SOLE {
            let mut flags = self.unedited[part].planted(frame_count);
            for step in steps {
                lifted(step).for_each(|frame| flags[step.leg][frame] = false);
                let first = flags[step.leg][0];
                flags[step.leg][timeline.len..].fill(first);
            }
            self.unedited[part] = Contacts::from_flags(&flags);
        }
        self.edit(source, choices);
        for leg in 0..self.detection.planted.len() {
            let is_free =
                |frame: usize| Part::SOLE.iter().all(|&part| self.contacts[part].at(leg, frame).is_none());
            let mut is_step = vec![false; timeline.len];
            steps
                .iter()
                .filter(|step| step.leg == leg)
                .flat_map(lifted)
                .for_each(|frame| is_step[frame] = true);
            let gaps = timeline.runs(&(0..timeline.len).map(is_free).collect::<Vec<bool>>());
            let kept = gaps.into_iter().filter(|&gap| timeline.frames_of(gap).any(|frame| is_step[frame]));
            self.steps.extend(kept.map(|(start, len)| AddedStep::new(leg, start, start + len - 1)));
        }
    }

    /// Takes over the contacts that were found on a cleaner copy of the same clip.
    pub fn take_contacts_of(&mut self, cleaner: &Self) {
        (self.contacts, self.curves, self.steps) =
            (cleaner.contacts.clone(), cleaner.curves.clone(), cleaner.steps.clone());
    }

    /// How firmly each part is held on each leg and frame, from 0 to 1. What a person marked is held in full.
    pub fn holds(&self, frame_count: usize) -> ByPart<Vec<Vec<f32>>> {
        ByPart::from_fn(|part| {
            let of_leg = |(leg, contacts): (usize, &Vec<Contact>)| {
                let mut holds = vec![0.0; frame_count];
                for contact in contacts.iter().filter(|contact| !contact.intended) {
                    let curves = self.curves[part]
                        .get(leg)
                        .filter(|it| self.is_detected && !contact.edited && !it.down.is_empty());
                    for (frame, hold) in
                        holds.iter_mut().enumerate().take(contact.end + 1).skip(contact.start)
                    {
                        let firmness =
                            curves.map_or(1.0, |curves| curves.firmness(frame % curves.down.len()));
                        *hold = LIGHTEST_HOLD.powf(1.0 - firmness);
                    }
                    fill_dips(holds.get_mut(contact.start..=contact.end).unwrap_or_default());
                }
                holds
            };
            self.contacts[part].legs.iter().enumerate().map(of_leg).collect()
        })
    }
}

/// Only a contact's ends are eased. A doubt in its middle is noise, and would let the part slip.
fn fill_dips(holds: &mut [f32]) {
    let Some(peak) = (0..holds.len()).max_by(|&a, &b| holds[a].total_cmp(&holds[b])) else { return };
    (1..peak).for_each(|frame| holds[frame] = holds[frame].max(holds[frame - 1]));
    (peak..holds.len() - 1).rev().for_each(|frame| holds[frame] = holds[frame].max(holds[frame + 1]));
}
