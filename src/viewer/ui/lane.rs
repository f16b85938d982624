//! What the timeline draws for one heel, toe, hand or knee.

use std::collections::HashMap;

use egui::Color32;

use super::clock::Frames;
use super::envelope::Envelope;
use super::words;
use crate::contact::report::{LockState, Reason};
use crate::contact::{Contact, Part};
use crate::pipeline::bake::{Bake, Take};
use crate::viewer::scene::{Color, Stay};

/// One part of one leg, or of that leg's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LaneId {
    pub leg: usize,
    pub part: Part,
}

pub(crate) struct Lane {
    pub id: LaneId,
    /// Such as "Left heel".
    pub title: String,
    pub color: Color32,
    /// In order of time.
    pub contacts: Vec<ContactRow>,
    pub locks: Vec<LockRun>,
    /// How sure the detector is that the part is down. Empty where it has no say.
    pub confidence: Envelope,
    pub speed: Envelope,
    pub speed_limit: Envelope,
    pub height: Envelope,
}

/// A contact and its slip in centimetres, which an intended slide does not have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactRow {
    pub lane: LaneId,
    pub contact: Contact,
    pub before: Option<f32>,
    pub after: Option<f32>,
}

impl ContactRow {
    /// Its lane and middle frame.
    pub fn place(&self) -> (LaneId, usize) {
        (self.lane, self.contact.start.midpoint(self.contact.end))
    }
}

/// Frames on which a lock's state stays the same.
pub(crate) struct LockRun {
    pub frames: Frames,
    pub state: LockState,
    /// Why the lock was released or refused.
    pub reason: Option<Reason>,
}

impl LockRun {
    pub fn describe(&self) -> String {
        let state = words::sentence_case(self.state.name());
        match self.reason {
            Some(reason) if self.state == LockState::Refused => format!("Lock refused: {}", reason.name()),
            Some(reason) => format!("{state} after a release: {}", reason.name()),
            None => state,
        }
    }
}

/// The slip of each of a lane's contacts, by a frame on which one starts. A contact across a loop's
/// seam has two such frames.
fn slips(bake: &Bake, LaneId { leg, part }: LaneId) -> HashMap<usize, f32> {
    let (length, stays) = (bake.tracks.timeline().len, Stay::all(bake, leg, part).into_iter());
    stays
        .flat_map(|it| {
            [it.start].into_iter().chain((it.end >= length).then_some(0)).map(move |at| (at, it.slip))
        })
        .collect()
}

fn contact_rows(lane: LaneId, original: &Bake, result: &Bake) -> Vec<ContactRow> {
    let (take, before, after) = (&original.take, slips(original, lane), slips(result, lane));
    let (mut run_start, mut previous) = (0, None::<Contact>);
    let row = |&contact: &Contact| {
        // Contacts that touch are measured as one.
        if previous.replace(contact).is_none_or(|it| it.intended || it.end + 1 < contact.start) {
            run_start = contact.start;
        }
        let slip = |slips: &HashMap<usize, f32>| {
            let found = slips.get(&run_start).or(slips.get(&run_start.max(take.tracks.first_frame)));
            found.copied().filter(|_| !contact.intended)
        };
        ContactRow { lane, contact, before: slip(&before), after: slip(&after) }
    };
    take.contacts_of(lane.part).legs.get(lane.leg).into_iter().flatten().map(row).collect()
}

fn lock_runs(LaneId { leg, part }: LaneId, result: &Bake) -> Vec<LockRun> {
    let states = result.reports.get(leg).into_iter().flatten().map(|report| match part {
        Part::Toe => (report.state, report.reason),
        Part::Heel => (report.heel_state, None),
        _ => (LockState::Free, None),
    });
    let (states, mut next): (Vec<_>, _) = (states.collect(), 0);
    let runs = states.chunk_by(|a, b| a.0 == b.0 && (b.1.is_none() || a.1 == b.1)).map(|run| {
        next += run.len();
        LockRun { frames: (next - run.len(), next - 1), state: run[0].0, reason: run[0].1 }
    });
    runs.filter(|run| run.state != LockState::Free).collect()
}

impl Lane {
    /// Each foot's heel, if heels are held, and toe; then both sides of any other part that has a contact or an edit.
    pub fn all(original: &Bake, result: &Bake, is_edited: impl Fn(Part) -> bool) -> Vec<Self> {
        let (take, legs) = (&original.take, 0..original.tracks.legs.len());
        let soles = legs.clone().flat_map(|leg| Part::SOLE.map(|part| LaneId { leg, part }));
        let is_used = |part: &&Part| take.contacts_of(**part).count() > 0 || is_edited(**part);
        let others = Part::ALL.iter().filter(|part| !Part::SOLE.contains(part)).filter(is_used);
        let ids = soles.chain(others.flat_map(|&part| legs.clone().map(move |leg| LaneId { leg, part })));
        ids.filter(|id| id.part.is_toe() || take.holds_soles())
            .map(|id| Self::new(id, original, result))
            .collect()
    }

    fn new(id: LaneId, original: &Bake, result: &Bake) -> Self {
        let (take, envelope) = (&original.take, |values: &[f32]| Envelope::new(values.iter().copied()));
        let curves = take.curves_of(id.part, id.leg).cloned().unwrap_or_default();
        // The toe's are those of whichever detector is chosen.
        let toe = &take.detection.curves[id.leg];
        let [speed, speed_limit, height] = match id.part {
            Part::Toe => [&toe.speed, &toe.speed_limit, &toe.height],
            _ => [&curves.speed, &curves.speed_limit, &curves.height],
        };
        Self {
            id,
            title: words::sentence_case(&format!(
                "{} {}",
                take.character.rig().legs[id.leg].name,
                id.part.name()
            )),
            color: Color::of_leg(id.leg).into(),
            contacts: contact_rows(id, original, result),
            locks: lock_runs(id, result),
            confidence: envelope(if original.settings.contact.adaptive { &curves.confidence } else { &[] }),
            speed: envelope(speed),
            speed_limit: envelope(speed_limit),
            height: envelope(height),
        }
    }

    /// Its contacts, counting one that crosses a loop's seam once.
    pub fn stays(&self, take: &Take) -> &[ContactRow] {
        match (&self.contacts[..], take.tracks.cycle) {
            ([first, .., last], Some(cycle))
                if first.contact.start == 0 && last.contact.end + 1 >= cycle.period =>
            {
                // A loop's repeated last frame is only the start of its first contact.
                let is_repeat = last.contact.start >= cycle.period;
                if is_repeat { &self.contacts[..self.contacts.len() - 1] } else { &self.contacts[1..] }
            }
            (contacts, _) => contacts,
        }
    }

    pub fn lock_at(&self, frame: usize) -> Option<&LockRun> {
        self.locks
            .get(self.locks.partition_point(|run| run.frames.1 < frame))
            .filter(|run| run.frames.0 <= frame)
    }
}
