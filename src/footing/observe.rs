//! Decides a clip's contacts: given, stored or detected, and then edited.

use std::sync::Arc;

use glam::Vec3;

use super::article::article_curves;
use super::model::{Labels, Purpose};
use super::parts::ByPart;
use super::spans::{AddedStep, ContactEdit, Contacts, UnknownFoot};
use super::state::{Decided, Footing};
use super::touch::Touches;
use crate::anim::{Clip, ContactMark, Part};
use crate::rig::{Character, LegTracks};
use crate::settings::{Hold, Looping, RootRepair, Settings};

/// One state of a clip, with its legs read and its footing found.
#[derive(Clone)]
pub(crate) struct Observed {
    pub clip: Clip,
    pub tracks: LegTracks,
    pub footing: Footing,
}

/// Finds the footing of any state of one clip.
pub(crate) struct Observer<'a> {
    pub character: &'a Character,
    pub settings: &'a Settings,
    /// Contacts to use in place of detection.
    given: Option<ByPart<Contacts>>,
    edits: &'a [ContactEdit],
    hold: Hold,
}

impl<'a> Observer<'a> {
    /// `given` contacts come before those that `clip` stores. Unless they are known to `cover_heels`, those that
    /// name only toes hold only toes.
    pub fn new(
        character: &'a Character,
        clip: &Clip,
        settings: &'a Settings,
        (given, cover_heels): (Option<&Vec<ContactMark>>, bool),
        edits: &'a [ContactEdit],
    ) -> Result<Self, UnknownFoot> {
        let on_frames = |marks: &Vec<ContactMark>| {
            ByPart::from_marks(marks, character.rig(), clip.frame_time, clip.frame_count)
        };
        // Marks made for other legs than the ones now chosen say nothing of these.
        let given = given.map(on_frames).transpose()?.or_else(|| on_frames(clip.marks.as_ref()?).ok());
        let has_other_parts = given.as_ref().map_or(settings.contact.adaptive, |given| {
            cover_heels || given.iter().any(|(part, contacts)| part != Part::Toe && contacts.count() > 0)
        });
        let knows_soles = has_other_parts || edits.iter().any(|edit| edit.part != Part::Toe);
        let hold = if knows_soles { settings.hold.part } else { Hold::Toe };
        Ok(Self { character, settings, given, edits, hold })
    }

    pub fn observe(&self, clip: Clip, looping: Looping) -> Observed {
        let tracks = LegTracks::with_looping(self.character, &clip, looping);
        let touches = Touches::new(self.character, &clip, &tracks);
        let labels = self.labels(&touches, &tracks);
        let decided = Decided {
            contacts: self.edited(self.unedited(&labels, &tracks), &clip),
            hold: self.hold,
            labels: Arc::new(labels),
            is_detected: self.given.is_none() && self.settings.contact.adaptive,
            added_steps: Vec::new(),
        };
        Observed { footing: Footing::new(self.character, &tracks, touches, decided), clip, tracks }
    }

    fn labels(&self, touches: &Touches, tracks: &LegTracks) -> Labels {
        let Settings { contact, repair, .. } = self.settings;
        let purpose = if repair.root == RootRepair::Feet { Purpose::Rebuilding } else { Purpose::Holding };
        let mut labels = Labels::new(touches, tracks, contact, purpose);
        if !contact.adaptive {
            // The article is given clips that travel, so a treadmill is still taken out.
            let belt: Vec<Vec3> =
                labels.ground_velocity.iter().map(|it| it * f32::from(labels.has_belt)).collect();
            let of_leg = |leg: usize| article_curves(self.character, tracks, leg, &belt, contact);
            labels.curves[Part::Toe] = (0..tracks.legs.len()).map(of_leg).collect();
        }
        labels
    }

    /// The contacts before the user's edits.
    pub fn unedited(&self, labels: &Labels, tracks: &LegTracks) -> ByPart<Contacts> {
        let (legs, Settings { contact, hold, .. }) = (tracks.legs.len(), self.settings);
        let is_found = |part: Part| match part {
            Part::Toe => true,
            Part::Heel => contact.adaptive,
            Part::Hand | Part::Knee => contact.adaptive && hold.hands_and_knees,
        };
        let found = |part: Part| match is_found(part) {
            true => Contacts::detected(&labels.flags(part, legs, tracks.frame_count())),
            false => Contacts { legs: vec![Vec::new(); legs] },
        };
        self.given.clone().unwrap_or_else(|| ByPart::from_fn(found))
    }

    fn edited(&self, mut contacts: ByPart<Contacts>, clip: &Clip) -> ByPart<Contacts> {
        for edit in self.edits {
            contacts[edit.part].apply(edit, self.character.rig(), clip.frame_time, clip.frame_count);
        }
        for &part in Part::ALL.iter().filter(|&&part| part != Part::Toe && self.hold == Hold::Toe) {
            contacts[part].legs.iter_mut().for_each(Vec::clear);
        }
        // A foot cannot slide as intended on one part while the other is held.
        for (part, other) in [(Part::Heel, Part::Toe), (Part::Toe, Part::Heel)] {
            let others = contacts[other].clone();
            contacts[part].give_way_to_slides(&others);
        }
        contacts
    }

    /// Lifts the foot for each of `steps`. The user's edits still have the last word: a step is wherever
    /// they leave its gap, and is gone if they fill that or mark the shuffle as intended.
    pub fn add_steps(&self, Observed { clip, tracks, footing }: &mut Observed, steps: &[AddedStep]) {
        let (timeline, mut contacts) = (tracks.timeline(), self.unedited(&footing.labels, tracks));
        let mut is_step = vec![vec![false; timeline.len]; tracks.legs.len()];
        for step in steps {
            step.frames(timeline).for_each(|frame| is_step[step.leg][frame] = true);
        }
        for part in Part::SOLE {
            let mut flags = contacts[part].planted(clip.frame_count);
            for (flags, is_step) in flags.iter_mut().zip(&is_step) {
                flags.iter_mut().zip(is_step.iter().cycle()).for_each(|(flag, is_step)| *flag &= !is_step);
            }
            contacts[part] = Contacts::detected(&flags);
        }
        let (contacts, mut added_steps) = (self.edited(contacts, clip), Vec::new());
        for (leg, is_step) in is_step.iter().enumerate() {
            let is_free =
                |frame: usize| Part::SOLE.iter().all(|&part| contacts[part].at(leg, frame).is_none());
            let gaps = timeline.runs(&(0..timeline.len).map(is_free).collect::<Vec<bool>>());
            let kept = gaps.into_iter().filter(|&gap| timeline.frames_of(gap).any(|frame| is_step[frame]));
            added_steps.extend(kept.map(|(start, len)| AddedStep::new(leg, start, start + len - 1)));
        }
        let decided = Decided { contacts, added_steps, ..footing.decided() };
        *footing = Footing::new(self.character, tracks, footing.touches.clone(), decided);
    }
}
