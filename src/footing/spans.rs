use crate::anim::Maker;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::ContactStyle;
use crate::anim::{ContactMark, Part};
use crate::math::Timeline;
use crate::rig::Rig;

/// One stay of a foot on the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Contact {
    /// The first planted frame.
    pub start: usize,
    /// The last planted frame.
    pub end: usize,
    /// The foot is meant to slide here, so it is neither locked nor counted.
    pub intended: bool,
    /// It comes from an edit, not from detection or a file.
    pub edited: bool,
    /// Who made it.
    pub by: Maker,
    /// Where the user wants the toe, in metres along world X and Z from where it lands.
    pub landing: Option<Vec2>,
}

/// What an edit makes of its frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EditKind {
    /// A contact.
    Planted,
    /// No contact.
    Free,
    /// A slide that is meant.
    Intended,
}

/// A correction painted over the contacts, so that it outlives a change of thresholds.
///
/// A new contact replaces every one that it overlaps; `Free` only clears its own frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContactEdit {
    /// The leg's name.
    pub foot: String,
    /// Seconds from the clip's first frame.
    pub start: f64,
    /// Seconds from the clip's first frame, included.
    pub end: f64,
    /// What those frames become.
    pub kind: EditKind,
    /// See [`Contact::landing`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub landing: Option<Vec2>,
    /// The toe, where a file does not say.
    #[serde(default, skip_serializing_if = "Part::is_toe")]
    pub part: Part,
    /// How the contact that it makes is held.
    #[serde(default, skip_serializing_if = "ContactStyle::is_plain")]
    pub style: ContactStyle,
}

impl ContactEdit {
    /// Makes `kind` of `part` of `foot`, from the first of `seconds` to the second.
    pub fn new(foot: impl Into<String>, part: Part, [start, end]: [f64; 2], kind: EditKind) -> Self {
        Self { foot: foot.into(), start, end, kind, landing: None, part, style: ContactStyle::default() }
    }
}

/// A contact names a foot that the rig lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a contact names the foot \"{foot}\", but this rig's feet are: {known}")]
pub struct UnknownFoot {
    /// The name given.
    pub foot: String,
    /// The rig's own names.
    pub known: String,
}

/// Every contact of a clip. One that crosses a loop's seam is two, at the clip's ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contacts {
    /// For each leg, in order of time and never overlapping.
    pub legs: Vec<Vec<Contact>>,
}

/// The frames nearest to a span of seconds, if any of it lies in the clip.
pub(crate) fn frames_of(start: f64, end: f64, frame_time: f64, frame_count: usize) -> Option<(usize, usize)> {
    let (start, end) =
        ((start / frame_time).round().max(0.0), (end / frame_time).round().min(frame_count as f64 - 1.0));
    (start <= end).then_some((start as usize, end as usize))
}

pub(crate) fn leg_named(rig: &Rig, foot: &str) -> Option<usize> {
    rig.legs.iter().position(|leg| leg.name.eq_ignore_ascii_case(foot.trim()))
}

impl Contacts {
    /// The runs of set flags, given for each leg and frame.
    pub fn from_flags(flags: &[Vec<bool>]) -> Self {
        let spans = |flags: &Vec<bool>| {
            let mut next = 0;
            let span = |run: &[bool]| {
                next += run.len();
                run[0].then(|| Contact { start: next - run.len(), end: next - 1, ..Contact::default() })
            };
            flags.chunk_by(|a, b| a == b).filter_map(span).collect()
        };
        Self { legs: flags.iter().map(spans).collect() }
    }

    /// The same, where the detector has set the flags.
    pub(crate) fn detected(flags: &[Vec<bool>]) -> Self {
        let mut contacts = Self::from_flags(flags);
        contacts.legs.iter_mut().flatten().for_each(|contact| contact.by = Maker::Detector);
        contacts
    }

    /// `marks` at the nearest frames. Overlapping ones are joined.
    pub(super) fn from_marks<'a>(
        marks: impl Iterator<Item = &'a ContactMark>,
        rig: &Rig,
        frame_time: f64,
        frame_count: usize,
    ) -> Result<Self, UnknownFoot> {
        let mut legs = vec![Vec::new(); rig.legs.len()];
        for mark in marks {
            let known = || rig.legs.iter().map(|leg| leg.name.as_str()).collect::<Vec<_>>().join(", ");
            let leg = leg_named(rig, &mark.foot)
                .ok_or_else(|| UnknownFoot { foot: mark.foot.clone(), known: known() })?;
            if let Some((start, end)) = frames_of(mark.start, mark.end, frame_time, frame_count) {
                legs[leg].push(Contact {
                    start,
                    end,
                    intended: mark.intended,
                    by: mark.by,
                    ..Contact::default()
                });
            }
        }
        for contacts in &mut legs {
            contacts.sort_by_key(|contact| contact.start);
            contacts.dedup_by(|next, kept| {
                let overlaps = next.start <= kept.end;
                kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
                overlaps
            });
        }
        Ok(Self { legs })
    }

    /// The contacts as files store them, leg by leg.
    pub(super) fn to_marks(&self, part: Part, rig: &Rig, frame_time: f64) -> Vec<ContactMark> {
        let seconds = |frame: usize| (frame as f64 * frame_time * 1e6).round() / 1e6;
        let mark = |foot: &str, contact: &Contact| ContactMark {
            foot: foot.to_owned(),
            start: seconds(contact.start),
            end: seconds(contact.end),
            intended: contact.intended,
            part,
            by: contact.by,
            planted: false,
        };
        rig.legs
            .iter()
            .zip(&self.legs)
            .flat_map(|(leg, contacts)| contacts.iter().map(move |contact| mark(&leg.name, contact)))
            .collect()
    }

    /// Paints `edit` over the contacts. One for a foot or time that the clip lacks does nothing.
    pub fn apply(&mut self, edit: &ContactEdit, rig: &Rig, frame_time: f64, frame_count: usize) {
        let (Some(leg), Some((start, end))) =
            (leg_named(rig, &edit.foot), frames_of(edit.start, edit.end, frame_time, frame_count))
        else {
            return;
        };
        let mut kept = Vec::new();
        for &contact in &self.legs[leg] {
            if contact.end < start || contact.start > end {
                kept.push(contact);
            } else if edit.kind == EditKind::Free {
                kept.extend((contact.start < start).then(|| Contact {
                    end: start - 1,
                    edited: true,
                    by: Maker::Person,
                    ..contact
                }));
                kept.extend((contact.end > end).then(|| Contact {
                    start: end + 1,
                    edited: true,
                    by: Maker::Person,
                    ..contact
                }));
            }
        }
        if edit.kind != EditKind::Free {
            kept.push(Contact {
                start,
                end,
                intended: edit.kind == EditKind::Intended,
                edited: true,
                by: Maker::Person,
                landing: edit.landing,
            });
            kept.sort_by_key(|contact| contact.start);
        }
        self.legs[leg] = kept;
    }

    /// Marks as intended whatever of these contacts lies within one of the `other` part's intended slides.
    pub(crate) fn give_way_to_slides(&mut self, other: &Self) {
        for (contacts, others) in self.legs.iter_mut().zip(&other.legs) {
            for slide in others.iter().filter(|other| other.intended) {
                let split = |&contact: &Contact| {
                    let (start, end) = (contact.start.max(slide.start), contact.end.min(slide.end));
                    if contact.intended || start > end {
                        return [Some(contact), None, None];
                    }
                    [
                        (contact.start < start).then(|| Contact { end: start - 1, ..contact }),
                        Some(Contact { start, end, intended: true, ..contact }),
                        (end < contact.end).then(|| Contact { start: end + 1, ..contact }),
                    ]
                };
                *contacts = contacts.iter().flat_map(split).flatten().collect();
            }
        }
    }

    /// For each leg and frame, whether the part should be still: in a contact that is no intended slide.
    pub fn planted(&self, frame_count: usize) -> Vec<Vec<bool>> {
        let flags = |contacts: &Vec<Contact>| {
            let mut flags = vec![false; frame_count];
            for contact in contacts.iter().filter(|contact| !contact.intended) {
                flags[contact.start..=contact.end].fill(true);
            }
            flags
        };
        self.legs.iter().map(flags).collect()
    }

    /// The contact of `leg` that holds `frame`.
    pub fn at(&self, leg: usize, frame: usize) -> Option<&Contact> {
        let contacts = &self.legs[leg];
        contacts
            .get(contacts.partition_point(|contact| contact.end < frame))
            .filter(|contact| contact.start <= frame)
    }

    /// How many there are, over all legs.
    pub fn count(&self) -> usize {
        self.legs.iter().map(Vec::len).sum()
    }
}

/// A step that the clip had lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AddedStep {
    /// Index into the rig's legs.
    pub leg: usize,
    /// The first frame off the ground.
    pub start: usize,
    /// The last; past the clip's end if it crosses a loop's seam.
    pub end: usize,
}

impl AddedStep {
    pub(crate) fn new(leg: usize, start: usize, end: usize) -> Self {
        Self { leg, start, end }
    }

    pub(crate) fn frames(&self, timeline: Timeline) -> impl Iterator<Item = usize> + Clone + use<> {
        timeline.frames_of((self.start, self.end + 1 - self.start))
    }
}
