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
use crate::anim::Part;
use crate::bake::{Bake, Staged};
use crate::footing::Contact;
use crate::math::horizontal;
use crate::pipeline::compare::Solved;
use crate::pipeline::source::Source;
use crate::project::ClipPath;
use crate::rig::{Character, LegPose};
use crate::settings::{Method, Parameter};
use crate::viewer::scene::{Camera, Color, Stage, path_of};
use crate::warning::Warning;

#[derive(Clone)]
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
    /// How far the result has moved the body on each frame, in cm.
    pub moved: Envelope,
    /// Scaled to this rig.
    pub parameters: Vec<Parameter>,
    /// What is amiss with the file, and what could not be done as the project says.
    pub warnings: Vec<Warning>,
}

#[derive(Clone)]
pub(crate) struct ShownPane {
    pub label: String,
    pub bake: Arc<Bake>,
    pub stage: Stage,
    /// How large it is and how fast it plays, against the result. They differ from 1 for a retarget's source.
    size: f32,
    /// Likewise from head to foot.
    height: f32,
    rate: f64,
}

/// What the timeline draws for one foot.
#[derive(Clone)]
pub(crate) struct ShownFoot {
    pub title: String,
    pub color: Color32,
    /// The frames on which it plants.
    pub steps: Vec<usize>,
    pub raw: Envelope,
    pub voted: Envelope,
    pub smoothed: Envelope,
    pub gap: Envelope,
    /// How fast its heel or toe moves while it bears weight, in cm/s, before the fix and after.
    pub slide: [Envelope; 2],
    pub knee_before: Envelope,
    pub knee_after: Envelope,
}

/// The speed in cm/s, on each frame, of the faster of the heel and toe of `leg` that bear weight. That is
/// found from the poses, as for the figures, so sliding that the contacts miss shows too.
fn sliding(bake: &Bake, leg: usize) -> Envelope {
    let mut speeds = vec![0.0_f32; bake.tracks.timeline().len];
    for part in Part::SOLE {
        let path = path_of(bake, leg, part);
        let velocities = bake.tracks.velocities(|frame| path[frame]);
        for slip in bake.report.sole_slips.iter().filter(|slip| (slip.leg, slip.part) == (leg, part)) {
            for frame in bake.tracks.timeline().frames_of((slip.start, slip.end - slip.start)) {
                speeds[frame] = speeds[frame].max(100.0 * horizontal(velocities[frame]).length());
            }
        }
    }
    Envelope::new(speeds)
}

impl ShownFoot {
    fn new(leg: usize, take: &Staged, [original, result]: [&Bake; 2]) -> Self {
        let curves = take.footing.curves_of(Part::Toe, leg).cloned().unwrap_or_default();
        let flags = |values: &[bool]| Envelope::new(values.iter().map(|&flag| f32::from(flag)));
        let steps = result.steps().into_iter().filter(|step| step.leg == leg);
        Self {
            title: words::leg_title(&take.character.rig().legs[leg].name),
            color: Color::of_leg(leg).into(),
            steps: steps.map(|step| step.frame as usize).collect(),
            raw: flags(&curves.raw),
            voted: flags(&curves.down),
            smoothed: Envelope::new(curves.confidence),
            gap: Envelope::new(result.locks[leg].iter().map(|report| report.gap())),
            slide: [original, result].map(|bake| sliding(bake, leg)),
            knee_before: Envelope::new(original.tracks.legs[leg].iter().map(LegPose::knee_bend_degrees)),
            knee_after: Envelope::new(result.tracks.legs[leg].iter().map(LegPose::knee_bend_degrees)),
        }
    }
}

impl Shown {
    pub fn new(solved: Solved, earlier: Option<&Self>) -> Self {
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
                height: 1.0,
                rate: 1.0,
            }
        };
        let unfixed =
            if solved.is_adapted { "Feet not fixed".to_owned() } else { original_label(&solved.original) };
        let original = pane(&unfixed, &solved.original, None);
        let panes = solved.panes.each_ref().map(|it| {
            let is_original = it.label == Method::None.label() && !it.is_source;
            let pane = pane(if is_original { &unfixed } else { &it.label }, &it.bake, Some(&original));
            let size = it.bake.take.character.scale() / original.bake.take.character.scale();
            let rate = solved.warp.map_or(1.0, |warp| warp.cadence.into());
            let height = |pane: &ShownPane| pane.stage.bounds(1.0).size().y.max(1e-3);
            if it.is_source {
                ShownPane { size, rate, height: height(&pane) / height(&original), ..pane }
            } else {
                pane
            }
        });
        let legs = 0..solved.pipeline.source.character.rig().legs.len();
        let compared = [&*original.bake, &*panes[1].bake];
        let edits = solved.pipeline.edits(solved.clip).map_or(&[][..], |clip| &clip.edits);
        let lanes = Lane::all(&solved.prepared, compared, |part| edits.iter().any(|edit| edit.part == part));
        let feet: Vec<_> = legs.map(|leg| ShownFoot::new(leg, &solved.prepared.take, compared)).collect();
        let mut ranked: Vec<_> =
            lanes.iter().flat_map(|lane| lane.stays(&solved.prepared.take)).copied().collect();
        ranked.sort_by_key(|row| Reverse(row.before.map(f32::to_bits)));
        let (parameters, revision) = (original.bake.settings.parameters(), next_revision());
        // Finding them reads the whole clip again, which a slider should not wait for.
        let basis = |it: &Solved| (it.clip, it.warp, it.pipeline.take_choices(it.clip), it.warnings.clone());
        let same = earlier.filter(|it| {
            Arc::ptr_eq(it.source(), &solved.pipeline.source) && basis(&it.solved) == basis(&solved)
        });
        let warnings = same.map_or_else(|| warnings_of(&solved), |earlier| earlier.warnings.clone());

        let moved = Envelope::new(panes[1].bake.report.moved.iter().copied());
        Self { solved, revision, original, panes, feet, lanes, ranked, moved, parameters, warnings }
    }

    /// The same, with the result's figure posed by `draft`. Every number and curve stays that of its whole solve.
    pub fn with_draft(&self, draft: Arc<Bake>) -> Self {
        let mut shown = Self { revision: next_revision(), ..self.clone() };
        shown.panes[1].stage = self.panes[1].stage.with_bake(draft);
        shown
    }

    /// What poses the result's figure, if that is only a draft.
    pub fn draft(&self) -> Option<&Arc<Bake>> {
        Some(self.panes[1].stage.bake()).filter(|drawn| !Arc::ptr_eq(drawn, &self.panes[1].bake))
    }

    /// The `shared` camera for `pane`: nearer or further so that its legs look as long as the result's. A still
    /// one stands where it does to the result on `still_at`, since a rebuilt root may be metres from the original's.
    pub fn camera_of(&self, pane: &ShownPane, shared: Camera, still_at: f64) -> Camera {
        // Beside a character that is nearly all head, that would leave a person a speck.
        let size = if shared.follows { pane.size.min(1.3 * pane.height) } else { pane.size };
        let mut target = shared.target * size;
        if !shared.follows && !Arc::ptr_eq(&pane.bake.take, &self.panes[1].bake.take) {
            target += pane.stage.subject(position_in(pane, still_at, self))
                - self.panes[1].stage.subject(still_at) * pane.size;
        }
        Camera { target, distance: shared.distance * size, ..shared }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.solved.pipeline.source
    }

    pub fn take(&self) -> &Staged {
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
        self.take().wishes.range.map(Into::into)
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
        let toes = self.contacts_in(LaneId { part: Part::Toe, ..row.lane });
        let later = &toes[toes.partition_point(|toe| toe.contact.end < row.contact.start)..];
        let toe = later.iter().find(|toe| !toe.contact.intended)?;
        (Part::SOLE.contains(&row.lane.part) && toe.contact.start <= row.contact.end + 1).then_some(toe)
    }

    /// The frames around a span that it can grow into, leaving a frame between it and its neighbours.
    pub fn room_around(&self, lane: LaneId, (start, end): Frames) -> Frames {
        let rows = self.contacts_in(lane);
        let first = rows[..rows.partition_point(|row| row.contact.end < start)]
            .last()
            .map_or(0, |row| row.contact.end + 2);
        let next = rows.get(rows.partition_point(|row| row.contact.start <= end));
        let last = next.map_or(self.take().clip.frame_count - 1, |row| row.contact.start.saturating_sub(2));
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
            None => "It bears no weight, so its slip is not measured".to_owned(),
        };
        let edited = if edited { ", edited" } else { "" };
        format!(
            "{} {}, frames {start} to {end}{edited}\n{slip}",
            self.feet[row.lane.leg].title,
            row.lane.part.name()
        )
    }
}

fn next_revision() -> u64 {
    static REVISIONS: AtomicU64 = AtomicU64::new(0);
    REVISIONS.fetch_add(1, Ordering::Relaxed)
}

fn warnings_of(solved: &Solved) -> Vec<Warning> {
    [solved.warnings.clone(), solved.pipeline.warnings()].concat()
}

/// Says what has been done to make the clip slide, which no other label may leave unsaid.
fn original_label(original: &Bake) -> String {
    let (name, scale) = (Method::None.label(), original.settings.motion.root_scale);
    match scale {
        _ if original.settings.game.is_active() => format!("{name}, in a game"),
        1.0 => name.to_owned(),
        _ => format!("{name}, root × {scale:.2}"),
    }
}

/// The clock's position in the frames of `pane`, which differ where it shows another file.
pub(super) fn position_in(pane: &ShownPane, position: f64, shown: &Shown) -> f64 {
    position * pane.rate * (shown.take().clip.frame_time / pane.bake.clip.frame_time)
}
