//! A solved clip, prepared off the window's thread so that drawing it is cheap.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use egui::Color32;

use super::clock::Frames;
use super::envelope::Envelope;
use super::words;
use crate::base::math::angle_between;
use crate::base::params::Parameter;
use crate::body::rig::{Character, LegPose};
use crate::contact::Contact;
use crate::contact::report::{LockState, Reason};
use crate::pipeline::bake::{Bake, Take};
use crate::pipeline::compare::Solved;
use crate::pipeline::project::ClipPath;
use crate::pipeline::source::Source;
use crate::solve::settings::Method;
use crate::viewer::scene::{Color, Stage};

pub(crate) struct Shown {
    pub solved: Solved,
    /// Differs for every solve, so that pictures can tell when they are out of date.
    pub revision: u64,
    pub original: ShownPane,
    pub panes: [ShownPane; 2],
    pub feet: Vec<ShownFoot>,
    /// Every contact, the one that slips most first.
    pub ranked: Vec<ContactRow>,
    /// Scaled to this rig.
    pub parameters: Vec<Parameter>,
}

pub(crate) struct ShownPane {
    pub label: String,
    pub bake: Arc<Bake>,
    pub stage: Stage,
}

/// What the timeline draws for one foot.
pub(crate) struct ShownFoot {
    pub title: String,
    pub color: Color32,
    /// In order of time.
    pub contacts: Vec<ContactRow>,
    pub locks: Vec<LockRun>,
    /// The frames on which it plants.
    pub steps: Vec<usize>,
    pub speed: Envelope,
    pub speed_limit: Envelope,
    pub height: Envelope,
    pub raw: Envelope,
    pub voted: Envelope,
    pub smoothed: Envelope,
    pub gap: Envelope,
    pub knee_before: Envelope,
    pub knee_after: Envelope,
}

/// A contact and its slip in centimetres, which an intended slide does not have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactRow {
    pub leg: usize,
    pub contact: Contact,
    pub before: Option<f32>,
    pub after: Option<f32>,
}

impl ContactRow {
    /// Its leg and middle frame.
    pub fn place(&self) -> (usize, usize) {
        (self.leg, self.contact.start.midpoint(self.contact.end))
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

/// The slip of each of a leg's contacts, by a frame on which one starts. A contact across a loop's
/// seam has two such frames.
fn slips(bake: &Bake, leg: usize) -> HashMap<usize, f32> {
    let length = bake.tracks.timeline().len;
    let of_leg = bake.metrics.contacts.iter().filter(|it| it.leg == leg);
    of_leg
        .flat_map(|it| [it.start].into_iter().chain((it.end >= length).then_some(0)).map(|at| (at, it.slip)))
        .collect()
}

impl ShownFoot {
    fn new(leg: usize, original: &Bake, result: &Bake) -> Self {
        let (take, reports) = (&original.take, &result.reports[leg]);
        let curves = &take.detection.curves[leg];
        let envelope = |values: &[f32]| Envelope::new(values.iter().copied());
        let bend = |pose: &LegPose| angle_between(pose.knee - pose.hip, pose.heel - pose.knee).to_degrees();
        let (before, after) = (slips(original, leg), slips(result, leg));
        let mut run_start = 0;
        let mut previous: Option<Contact> = None;
        let contacts = take.contacts.legs[leg].iter().map(|&contact| {
            // Contacts that touch are measured as one.
            if previous.replace(contact).is_none_or(|it| it.intended || it.end + 1 < contact.start) {
                run_start = contact.start;
            }
            let slip = |slips: &HashMap<usize, f32>| {
                let found = slips.get(&run_start).or(slips.get(&run_start.max(take.tracks.first_frame)));
                found.copied().filter(|_| !contact.intended)
            };
            ContactRow { leg, contact, before: slip(&before), after: slip(&after) }
        });
        let mut next = 0;
        let locks = reports
            .chunk_by(|a, b| a.state == b.state && (b.reason.is_none() || a.reason == b.reason))
            .map(|run| {
                next += run.len();
                LockRun { frames: (next - run.len(), next - 1), state: run[0].state, reason: run[0].reason }
            });
        Self {
            title: words::sentence_case(&take.character.rig().legs[leg].name),
            color: Color::of_leg(leg).into(),
            contacts: contacts.collect(),
            locks: locks.filter(|run| run.state != LockState::Free).collect(),
            steps: result
                .steps()
                .iter()
                .filter(|step| step.leg == leg)
                .map(|step| step.frame as usize)
                .collect(),
            speed: envelope(&curves.speed),
            speed_limit: envelope(&curves.speed_limit),
            height: envelope(&curves.height),
            raw: envelope(&curves.raw),
            voted: envelope(&curves.voted),
            smoothed: envelope(&curves.smoothed),
            gap: Envelope::new(reports.iter().map(|report| report.gap())),
            knee_before: Envelope::new(original.tracks.legs[leg].iter().map(bend)),
            knee_after: Envelope::new(result.tracks.legs[leg].iter().map(bend)),
        }
    }

    /// Its contacts, counting one that crosses a loop's seam once.
    fn stays(&self, take: &Take) -> &[ContactRow] {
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

impl Shown {
    pub fn new(solved: Solved, earlier: Option<&Self>) -> Self {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);
        let pane = |label: &str, bake: &Arc<Bake>, made: Option<&ShownPane>| {
            // Building a mannequin costs more than most solves.
            let mut known =
                made.into_iter().chain(earlier.iter().flat_map(|it| it.panes.iter().chain([&it.original])));
            let same = known.find(|it| Arc::ptr_eq(&it.bake.take.character, &bake.take.character));
            let stage = same.map(|it| it.stage.with_bake(bake.clone()));
            ShownPane {
                label: label.to_owned(),
                bake: bake.clone(),
                stage: stage.unwrap_or_else(|| Stage::new(bake.clone())),
            }
        };
        let original = pane(Method::None.label(), &solved.original, None);
        let panes = solved.panes.each_ref().map(|it| pane(&it.label, &it.bake, Some(&original)));
        let legs = 0..solved.pipeline.source.character.rig().legs.len();
        let feet: Vec<_> = legs.map(|leg| ShownFoot::new(leg, &original.bake, &panes[1].bake)).collect();
        let mut ranked: Vec<_> =
            feet.iter().flat_map(|foot| foot.stays(&original.bake.take)).copied().collect();
        ranked.sort_by_key(|row| Reverse(row.before.map(f32::to_bits)));
        let (parameters, revision) =
            (original.bake.settings.parameters(), REVISIONS.fetch_add(1, Ordering::Relaxed));
        Self { solved, revision, original, panes, feet, ranked, parameters }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.solved.pipeline.source
    }

    pub fn take(&self) -> &Take {
        &self.original.bake.take
    }

    pub fn character(&self) -> &Character {
        &self.source().character
    }

    /// The character of the open file, which is not the one shown if the clip is retargeted.
    pub fn performer(&self) -> &Character {
        self.source().performer()
    }

    pub fn scale(&self) -> f32 {
        self.character().scale()
    }

    pub fn file(&self) -> &Path {
        &self.source().file
    }

    pub fn clip_name(&self) -> &str {
        &self.source().clips[self.solved.clip].0
    }

    pub fn clip_path(&self) -> ClipPath {
        ClipPath { file: self.file().to_owned(), clip: Some(self.clip_name().to_owned()) }
    }

    /// To the microsecond, which keeps a project file readable.
    pub fn seconds(&self, frame: usize) -> f64 {
        (frame as f64 * self.take().clip.frame_time * 1e6).round() / 1e6
    }

    pub fn fixed_frames(&self) -> Option<Frames> {
        self.take().range.map(Into::into)
    }

    pub fn contact_at(&self, leg: usize, frame: usize) -> Option<&ContactRow> {
        let rows = &self.feet.get(leg)?.contacts;
        rows.get(rows.partition_point(|row| row.contact.end < frame)).filter(|row| row.contact.start <= frame)
    }

    /// The frames around a span that it can grow into, leaving a frame between it and its neighbours.
    pub fn room_around(&self, leg: usize, (start, end): Frames) -> Frames {
        let contacts = || self.feet[leg].contacts.iter().map(|row| row.contact);
        let first = contacts().rfind(|it| it.end < start).map_or(0, |it| it.end + 2);
        let last = contacts()
            .find(|it| it.start > end)
            .map_or(self.take().clip.frame_count - 1, |it| it.start.saturating_sub(2));
        (first.min(start), last.max(end))
    }

    /// The thresholds that the result's gap is compared with.
    pub fn lock_distance_keys(&self) -> &'static [&'static str] {
        match self.panes[1].bake.method {
            Method::Runtime => &["runtime.lock_distance", "runtime.unlock_distance"],
            Method::ArticleRuntime => &["article_runtime.lock_distance", "article_runtime.unlock_distance"],
            _ => &[],
        }
    }

    pub fn describe(&self, row: &ContactRow) -> String {
        let Contact { start, end, edited, .. } = row.contact;
        let slip = match row.before.zip(row.after) {
            Some(slips) => format!("Slips {:.1} cm, and {:.1} cm once fixed", slips.0, slips.1),
            None if row.contact.intended => "An intended slide, left alone".to_owned(),
            None => "Too short to measure".to_owned(),
        };
        let edited = if edited { ", edited" } else { "" };
        format!("{} foot, frames {start} to {end}{edited}\n{slip}", self.feet[row.leg].title)
    }
}

/// The clock's position in the frames of `pane`, which differ where it shows another file.
pub(super) fn position_in(pane: &ShownPane, position: f64, shown: &Shown) -> f64 {
    position * (shown.take().clip.frame_time / pane.bake.clip.frame_time)
}
