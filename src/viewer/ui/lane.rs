//! What the timeline draws for one heel, toe, hand or knee.

use std::collections::HashMap;

use egui::Color32;

use super::clock::Frames;
use super::envelope::Envelope;
use super::words;
use crate::anim::Part;
use crate::bake::{Bake, Staged};
use crate::footing::{Contact, ContactStyle};
use crate::lock::{LockState, Reason};
use crate::measure::SoleSlip;
use crate::settings::Method;
use crate::viewer::scene::{Color, Stay, path_of};

/// One part of one leg, or of that leg's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LaneId {
    pub leg: usize,
    pub part: Part,
}

#[derive(Clone)]
pub(crate) struct Lane {
    pub id: LaneId,
    /// Such as "Left heel".
    pub title: String,
    pub color: Color32,
    /// False for a hand or knee that the clip has no use for.
    pub is_used: bool,
    /// In seconds.
    pub frame_time: f32,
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
    pub style: ContactStyle,
    pub before: Option<f32>,
    pub after: Option<f32>,
}

impl ContactRow {
    pub fn new(lane: LaneId, (start, end): Frames) -> Self {
        let contact = Contact { start, end, ..Contact::default() };
        Self { lane, contact, style: ContactStyle::default(), before: None, after: None }
    }

    pub fn frames(&self) -> Frames {
        (self.contact.start, self.contact.end)
    }

    /// The same contact over other frames.
    pub fn over(self, (start, end): Frames) -> Self {
        Self { contact: Contact { start, end, ..self.contact }, ..self }
    }

    /// Its lane and middle frame.
    pub fn place(&self) -> (LaneId, usize) {
        (self.lane, self.contact.start.midpoint(self.contact.end))
    }
}

/// Frames on which a lock's state stays the same.
#[derive(Clone)]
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

/// The slip in `bake` of each time that a lane is `planted`, by a frame on which that starts. A contact across a
/// loop's seam has two such frames.
fn slips(bake: &Bake, planted: &[bool], LaneId { leg, part }: LaneId) -> HashMap<usize, f32> {
    if bake.clip.frame_count != planted.len() || leg >= bake.tracks.legs.len() || !planted.contains(&true) {
        return HashMap::new();
    }
    let length = bake.tracks.timeline().len;
    let starts = |stay: Stay| [stay.start].into_iter().chain((stay.end >= length).then_some(0));
    let stays = Stay::along(&bake.tracks, &path_of(bake, leg, part), planted, (leg, part));
    stays.into_iter().flat_map(|stay| starts(stay).map(move |at| (at, stay.slip))).collect()
}

/// A heel's or a toe's slip is that of the figures, which the poses show: the most of any stay that `contact` shares.
fn sole_slip(bake: &Bake, stays: &[&SoleSlip], contact: Contact) -> Option<f32> {
    let length = bake.tracks.timeline().len;
    let near = stays[stays.partition_point(|it| it.end < contact.start)..]
        .iter()
        .take_while(|it| it.start <= contact.end);
    let over_seam = stays.last().filter(|it| it.end >= contact.start + length).into_iter();
    let from_start = stays.first().filter(|it| it.start + length <= contact.end);
    near.chain(over_seam).chain(from_start).map(|it| it.slip).reduce(f32::max)
}

fn contact_rows(lane: LaneId, take: &Staged, compared: [&Bake; 2]) -> Vec<ContactRow> {
    let planted = take.footing.contacts[lane.part].planted(take.clip.frame_count);
    let is_sole = Part::SOLE.contains(&lane.part);
    let planted = planted.get(lane.leg).filter(|_| !is_sole).map_or(&[][..], Vec::as_slice);
    let of_supports = compared.map(|bake| slips(bake, planted, lane));
    let of_soles = compared.map(|bake| {
        let stays = bake.report.sole_slips.iter().filter(|it| (it.leg, it.part) == (lane.leg, lane.part));
        let mut stays = Vec::from_iter(stays.filter(|_| bake.clip.frame_count == take.clip.frame_count));
        stays.sort_by_key(|it| it.start);
        stays
    });
    let (mut run_start, mut previous) = (0, None::<Contact>);
    let row = |&contact: &Contact| {
        // Contacts that touch are measured as one.
        if previous.replace(contact).is_none_or(|it| it.intended || it.end + 1 < contact.start) {
            run_start = contact.start;
        }
        let slip = |side: usize| {
            let slips = &of_supports[side];
            let found = slips.get(&run_start).or(slips.get(&run_start.max(take.tracks.first_frame)));
            found
                .copied()
                .or_else(|| sole_slip(compared[side], &of_soles[side], contact))
                .filter(|_| !contact.intended)
        };
        let style = take.style_of(lane.part, lane.leg, &contact);
        ContactRow { lane, contact, style, before: slip(0), after: slip(1) }
    };
    take.footing.contacts[lane.part].legs.get(lane.leg).into_iter().flatten().map(row).collect()
}

fn lock_runs(LaneId { leg, part }: LaneId, result: &Bake) -> Vec<LockRun> {
    let states = result.locks.get(leg).into_iter().flatten().enumerate().map(|(frame, report)| match part {
        Part::Toe => (report.state, report.reason),
        Part::Heel => (report.heel_state, None),
        _ => {
            let contact = result.take.footing.contacts[part].at(leg, frame);
            let is_held = result.method == Method::Offline && contact.is_some_and(|it| !it.intended);
            (if is_held { LockState::Locked } else { LockState::Free }, None)
        }
    });
    let (states, mut next): (Vec<_>, _) = (states.collect(), 0);
    let runs = states.chunk_by(|a, b| a.0 == b.0 && (b.1.is_none() || a.1 == b.1)).map(|run| {
        next += run.len();
        LockRun { frames: (next - run.len(), next - 1), state: run[0].0, reason: run[0].1 }
    });
    runs.filter(|run| run.state != LockState::Free).collect()
}

impl Lane {
    /// Each foot's heel, if heels are held, and toe; then a biped's hands and knees.
    /// The contacts are those of `prepared`, and their slips those of the original and the result.
    pub fn all(prepared: &Bake, compared: [&Bake; 2], is_edited: impl Fn(Part) -> bool) -> Vec<Self> {
        let (take, legs) = (&prepared.take, 0..prepared.tracks.legs.len());
        let soles = legs.clone().flat_map(|leg| Part::SOLE.map(|part| LaneId { leg, part }));
        let soles = soles.filter(|id| id.part.is_toe() || take.character.feet[id.leg].has_heel);
        let is_used = |part: Part| {
            Part::SOLE.contains(&part) || take.footing.contacts[part].count() > 0 || is_edited(part)
        };
        let others = Part::ALL.iter().filter(|&&part| {
            !Part::SOLE.contains(&part) && (!take.character.detected.is_creature || is_used(part))
        });
        let ids = soles.chain(others.flat_map(|&part| legs.clone().map(move |leg| LaneId { leg, part })));
        ids.filter(|id| id.part.is_toe() || take.footing.holds_soles())
            .map(|id| Self { is_used: is_used(id.part), ..Self::new(id, prepared, compared) })
            .collect()
    }

    fn new(id: LaneId, prepared: &Bake, compared: [&Bake; 2]) -> Self {
        let (take, envelope) = (&prepared.take, |values: &[f32]| Envelope::new(values.iter().copied()));
        let curves = take.footing.curves_of(id.part, id.leg).cloned().unwrap_or_default();

        Self {
            id,
            title: words::leg_title(&format!(
                "{} {}",
                take.character.rig().legs[id.leg].name,
                id.part.name()
            )),
            color: Color::of_leg(id.leg).into(),
            is_used: true,
            frame_time: take.tracks.frame_time,
            contacts: contact_rows(id, take, compared),
            locks: lock_runs(id, compared[1]),
            confidence: envelope(if prepared.settings.contact.adaptive { &curves.confidence } else { &[] }),
            speed: envelope(&curves.speed),
            speed_limit: envelope(&curves.speed_limit),
            height: envelope(&curves.height),
        }
    }

    /// Its contacts, counting one that crosses a loop's seam once.
    pub fn stays(&self, take: &Staged) -> &[ContactRow] {
        match (&self.contacts[..], take.tracks.cycle) {
            ([first, .., last], Some(cycle))
                if first.contact.start == 0 && last.contact.end + 1 >= cycle.period =>
            {
                // A loop's repeated last frame is only the start of its first contact.
                let is_repeat = last.contact.start >= cycle.period;
                if is_repeat || (last.before.is_none() && first.before.is_some()) {
                    &self.contacts[..self.contacts.len() - 1]
                } else {
                    &self.contacts[1..]
                }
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
