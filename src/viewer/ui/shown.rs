//! A solved clip, prepared off the window's thread so that drawing it is cheap.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use egui::Color32;

use super::clock::Frames;
use super::envelope::Envelope;
use super::lane::{ContactRow, Lane, LaneId};
use super::words;
use crate::base::math::angle_between;
use crate::base::params::Parameter;
use crate::body::rig::{Character, LegPose};
use crate::contact::{Contact, Part};
use crate::pipeline::bake::{Bake, Take};
use crate::pipeline::compare::Solved;
use crate::pipeline::project::ClipPath;
use crate::pipeline::source::Source;
use crate::solve::settings::Method;
use crate::viewer::scene::{Camera, Color, Stage};

pub(crate) struct Shown {
    pub solved: Solved,
    /// Differs for every solve, so that pictures can tell when they are out of date.
    pub revision: u64,
    pub original: ShownPane,
    pub panes: [ShownPane; 2],
    pub feet: Vec<ShownFoot>,
    /// From the top of the timeline.
    pub lanes: Vec<Lane>,
    /// Every contact, the one that slips most first.
    pub ranked: Vec<ContactRow>,
    /// Scaled to this rig.
    pub parameters: Vec<Parameter>,
}

pub(crate) struct ShownPane {
    pub label: String,
    pub bake: Arc<Bake>,
    pub stage: Stage,
    /// How large it is and how fast it plays, against the result. They differ from 1 for a retarget's source.
    size: f32,
    rate: f64,
}

impl ShownPane {
    /// The shared camera, nearer or further so that this pane's legs look as long as the result's.
    pub fn camera(&self, shared: Camera) -> Camera {
        Camera { target: shared.target * self.size, distance: shared.distance * self.size, ..shared }
    }
}

/// What the timeline draws for one foot.
pub(crate) struct ShownFoot {
    pub title: String,
    pub color: Color32,
    /// The frames on which it plants.
    pub steps: Vec<usize>,
    pub raw: Envelope,
    pub voted: Envelope,
    pub smoothed: Envelope,
    pub gap: Envelope,
    pub knee_before: Envelope,
    pub knee_after: Envelope,
}

impl ShownFoot {
    fn new(leg: usize, original: &Bake, result: &Bake) -> Self {
        let (take, curves) = (&original.take, &original.take.detection.curves[leg]);
        let envelope = |values: &[f32]| Envelope::new(values.iter().copied());
        let bend = |pose: &LegPose| angle_between(pose.knee - pose.hip, pose.heel - pose.knee).to_degrees();
        let steps = result.steps().into_iter().filter(|step| step.leg == leg);
        Self {
            title: words::sentence_case(&take.character.rig().legs[leg].name),
            color: Color::of_leg(leg).into(),
            steps: steps.map(|step| step.frame as usize).collect(),
            raw: envelope(&curves.raw),
            voted: envelope(&curves.voted),
            smoothed: envelope(&curves.smoothed),
            gap: Envelope::new(result.reports[leg].iter().map(|report| report.gap())),
            knee_before: Envelope::new(original.tracks.legs[leg].iter().map(bend)),
            knee_after: Envelope::new(result.tracks.legs[leg].iter().map(bend)),
        }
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
                size: 1.0,
                rate: 1.0,
            }
        };
        let original = pane(Method::None.label(), &solved.original, None);
        let panes = solved.panes.each_ref().map(|it| {
            let pane = pane(&it.label, &it.bake, Some(&original));
            let size = it.bake.take.character.scale() / original.bake.take.character.scale();
            let rate = solved.warp.map_or(1.0, |warp| warp.cadence.into());
            if it.is_source { ShownPane { size, rate, ..pane } } else { pane }
        });
        let legs = 0..solved.pipeline.source.character.rig().legs.len();
        let feet: Vec<_> = legs.map(|leg| ShownFoot::new(leg, &original.bake, &panes[1].bake)).collect();
        let edits = solved.pipeline.edits(solved.clip).map_or(&[][..], |clip| &clip.edits);
        let lanes =
            Lane::all(&original.bake, &panes[1].bake, |part| edits.iter().any(|edit| edit.part == part));
        let mut ranked: Vec<_> =
            lanes.iter().flat_map(|lane| lane.stays(&original.bake.take)).copied().collect();
        ranked.sort_by_key(|row| Reverse(row.before.map(f32::to_bits)));
        let (parameters, revision) =
            (original.bake.settings.parameters(), REVISIONS.fetch_add(1, Ordering::Relaxed));
        Self { solved, revision, original, panes, feet, lanes, ranked, parameters }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.solved.pipeline.source
    }

    pub fn take(&self) -> &Take {
        &self.solved.prepared.take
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

    pub fn lane(&self, id: LaneId) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.id == id)
    }

    /// In order of time.
    pub fn contacts_in(&self, lane: LaneId) -> &[ContactRow] {
        self.lane(lane).map_or(&[], |lane| &lane.contacts)
    }

    pub fn contact_at(&self, lane: LaneId, frame: usize) -> Option<&ContactRow> {
        let rows = self.contacts_in(lane);
        rows.get(rows.partition_point(|row| row.contact.end < frame)).filter(|row| row.contact.start <= frame)
    }

    /// The contact that says where the foot of `row` lands: its own if it is a toe's, or that of the toe that is down with it.
    pub fn landing_of(&self, row: &ContactRow) -> Option<&ContactRow> {
        let toes = self
            .contacts_in(LaneId { part: Part::Toe, ..row.lane })
            .iter()
            .filter(|_| Part::SOLE.contains(&row.lane.part));
        toes.filter(|toe| !toe.contact.intended)
            .find(|toe| toe.contact.end >= row.contact.start)
            .filter(|toe| toe.contact.start <= row.contact.end + 1)
    }

    /// The frames around a span that it can grow into, leaving a frame between it and its neighbours.
    pub fn room_around(&self, lane: LaneId, (start, end): Frames) -> Frames {
        let contacts = || self.contacts_in(lane).iter().map(|row| row.contact);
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
            None => "Its slip is not measured".to_owned(),
        };
        let edited = if edited { ", edited" } else { "" };
        format!(
            "{} {}, frames {start} to {end}{edited}\n{slip}",
            self.feet[row.lane.leg].title,
            row.lane.part.name()
        )
    }
}

/// The clock's position in the frames of `pane`, which differ where it shows another file.
pub(super) fn position_in(pane: &ShownPane, position: f64, shown: &Shown) -> f64 {
    position * pane.rate * (shown.take().clip.frame_time / pane.bake.clip.frame_time)
}
