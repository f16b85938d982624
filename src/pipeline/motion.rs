//! The frames of a clip that are worked on, and those of its contacts and edits that belong to them.

use super::error::Result;
use super::stages::Pipeline;
use crate::anim::{Clip, ContactMark, Fingerprint, Maker, Part};
use crate::bake::TakeChoices;
use crate::footing::review::belong_elsewhere;
use crate::footing::{ByPart, Observer};
use crate::project::{ClipEdits, MadeFor};
use crate::settings::{Looping, Settings};
use crate::warning::{Warning, WarningKind};

impl Pipeline {
    pub(super) fn ignores_stored_contacts(&self, clip: usize) -> bool {
        self.edits(clip).is_some_and(|edits| edits.detect_contacts)
    }

    /// The chosen frames of `clip`.
    pub(super) fn cut(&self, clip: &Clip) -> Result<Clip> {
        Ok(self.export_options.cut(clip).map_err(|problem| problem.in_file(&self.document().path))?)
    }

    /// The chosen frames of the file's clip, with the contacts that it stores unless those are ignored or stale.
    pub(super) fn motion(&self, clip: usize) -> Result<Clip> {
        let marks = self.stored_contacts(clip).filter(|marks| !self.are_stale(clip, marks));
        self.cut(&Clip { marks, ..self.source.clips[clip].1.clone() })
    }

    fn stored_contacts(&self, clip: usize) -> Option<Vec<ContactMark>> {
        let stored =
            self.source.clips[clip].1.marks.as_ref().filter(|_| !self.ignores_stored_contacts(clip))?;
        let own: Vec<ContactMark> = stored.iter().filter_map(|mark| self.own_mark(mark)).collect();
        self.has_stored_contacts(own.len()).then_some(own)
    }

    /// Stored contacts with a fingerprint were checked as they were read. Others have only the motion to go by.
    fn are_stale(&self, clip: usize, stored: &[ContactMark]) -> bool {
        let motion = &self.source.clips[clip].1;
        let outlasts = stored.iter().any(|mark| mark.end > motion.duration() + 1.5 * motion.frame_time);
        stored.iter().any(|mark| mark.by == Maker::Unknown) && (outlasts || self.misfit(clip, stored))
    }

    /// Whether `marks` hold feet that the file's clip has in the air.
    fn misfit(&self, clip: usize, marks: &[ContactMark]) -> bool {
        let (character, motion) =
            (self.source.performer(), Clip { marks: None, ..self.source.clips[clip].1.clone() });
        let (settings, rig) = (Settings::for_leg(character.leg_length), character.rig());
        let given = ByPart::from_marks(marks, rig, motion.frame_time, motion.frame_count)
            .ok()
            .filter(|_| !marks.is_empty());
        let observer = Observer::new(character, &motion, &settings, (None, false), &[]).ok();
        given.zip(observer).is_some_and(|(given, observer)| {
            belong_elsewhere(&given, &observer.observe(motion, Looping::Auto).footing.contacts)
        })
    }

    /// What edits that are made now count in, where the clip's speed gives it this `cadence`.
    pub(crate) fn made_for(&self, clip: usize, cadence: f64) -> MadeFor {
        MadeFor {
            motion: Fingerprint::of(&self.document().asset.skeleton, &self.source.clips[clip].1),
            cadence,
        }
    }

    /// Whether the file's clip is no longer the one that was edited.
    pub(crate) fn has_outlived_edits(&self, clip: usize) -> bool {
        let then = self.edits(clip).and_then(|edits| edits.made_for.as_ref());
        then.is_some_and(|then| !then.motion.is_like(&self.made_for(clip, 1.0).motion))
    }

    pub(crate) fn take_choices(&self, clip: usize) -> TakeChoices {
        let whole = &self.source.clips[clip].1;
        self.choices_for(clip, self.cut(whole).as_ref().unwrap_or(whole), 1.0)
    }

    /// The edits of a clip whose chosen frames have become `motion`, in which each moment comes `cadence` times sooner.
    pub(super) fn choices_for(&self, clip: usize, motion: &Clip, cadence: f64) -> TakeChoices {
        let frame =
            |seconds: f64| ((seconds / motion.frame_time).round() as usize).min(motion.frame_count - 1);
        let edits = self.edits(clip).cloned().unwrap_or_default();
        let mut edits = if self.has_outlived_edits(clip) { edits.without_footwork() } else { edits };
        let start = self.export_options.first_frame() as f64 * motion.frame_time;
        let then = edits.made_for.as_ref().map_or(cadence, |then| then.cadence);
        edits.retime(start / then, cadence / then);
        let ClipEdits { mut contacts, edits, steps, knees, chains, range, .. } = edits;
        contacts
            .iter_mut()
            .flatten()
            .for_each(|mark| (mark.start, mark.end) = (mark.start - start, mark.end - start));
        let range = range.map(|[from, to]| [frame(from.min(to)), frame(from.max(to))]);
        TakeChoices { contacts, edits, steps, knees, chains, range, ..TakeChoices::default() }
    }

    /// Says which contacts and edits of a clip seem to be made for another motion.
    pub(super) fn doubts_of_contacts(&self, clip: usize) -> Vec<Warning> {
        let (name, edits) = (&self.source.clips[clip].0, self.edits(clip).cloned().unwrap_or_default());
        let planted = edits
            .edits
            .iter()
            .filter(|edit| edit.kind == crate::footing::EditKind::Planted && Part::SOLE.contains(&edit.part));
        let planted: Vec<ContactMark> =
            planted.map(|it| ContactMark::new(&it.foot, it.part, [it.start, it.end])).collect();
        let is_unchecked = edits.made_for.is_none() && self.settings_of(clip).speed.wanted == 0.0;
        let doubts = [
            (
                edits.contacts.is_none()
                    && self.stored_contacts(clip).is_some_and(|marks| self.are_stale(clip, &marks)),
                format!("the contacts stored in \"{name}\" are ignored: they no longer fit its motion"),
            ),
            (
                self.has_outlived_edits(clip),
                format!("\"{name}\" has changed since it was edited, so those edits are set aside"),
            ),
            (
                !self.has_outlived_edits(clip)
                    && edits.contacts.is_some_and(|marks| {
                        self.misfit(clip, &marks)
                            && self.take(clip).is_ok_and(|take| {
                                !take.footing.is_detected || marks.iter().all(|mark| mark.by.is_person())
                            })
                    }),
                format!(
                    "the contacts given for \"{name}\" hold feet that are in the air; they may be those of another motion"
                ),
            ),
            (
                is_unchecked && !planted.is_empty() && self.misfit(clip, &planted),
                format!(
                    "the edits of \"{name}\" hold a foot that is in the air; its file may have been replaced since they were made"
                ),
            ),
        ];
        doubts
            .into_iter()
            .filter(|(is_so, _)| *is_so)
            .map(|(_, words)| WarningKind::OtherMotion.warn(words))
            .collect()
    }
}
