use super::guard;
use super::stillness;
use crate::measure::Yardstick;
use crate::rig::followers;
use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::play::Solved;
use super::{Staged, Take, chains, methods, retouch};
use crate::anim::Clip;
use crate::chain::{ChainError, ChainReport, Placement};
use crate::footing::Footing;
use crate::ik::{LegTargets, solve_article_leg};
use crate::lock::FootReport;
use crate::measure::{Posed, Report};
use crate::progress::{Cancelled, Progress};
use crate::repair::{Fault, Repair, RepairStage};
use crate::rig::{LegTracks, Poser};
use crate::settings::{Method, Settings};

/// One method's result on a take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bake {
    /// What was solved: the clip as it came, or for `offline` its cleaned copy if it needed one.
    pub take: Arc<Staged>,
    /// The take that was given.
    pub source: Arc<Take>,
    /// How it was solved.
    pub method: Method,
    /// What it was solved with.
    pub settings: Settings,
    /// The solved poses, without the take's shift.
    pub clip: Clip,
    /// The legs of those poses in the world, shift included.
    pub tracks: LegTracks,
    /// For each leg and frame, what the solver did.
    pub locks: Vec<Vec<FootReport>>,
    /// What is measured of the solved poses.
    pub report: Report,
    /// The first and last frame of each stretch that was left to slide, since planting it would have broken the pose.
    pub held_back: Vec<[usize; 2]>,
    /// Whether the fix was worse than none, so that the poses are those of the source.
    pub(super) is_handed_back: bool,
    /// For each of the take's chains and each frame, what it did; or why they were all left out.
    pub chains: Result<Vec<Vec<ChainReport>>, ChainError>,
}

impl Bake {
    /// Solves `take` from its start.
    pub fn new(
        take: Arc<Take>,
        method: Method,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (take, source) = (take.staged_for(method).clone(), take);
        let to_solve = if method == Method::Offline {
            stillness::narrowed(&take, &source)
        } else {
            Cow::Borrowed(&*take)
        };
        let (mut solved, mut held_back) =
            (methods::solve(&to_solve, method, settings, progress)?, Vec::new());
        let mut is_handed_back = false;
        let (chains, tracks, report) = if method == Method::None {
            (Ok(Vec::new()), take.tracks.clone(), source.report())
        } else {
            let measure = |solved: &Solved| {
                let tracks = take.tracks_of(&take.character, &solved.0);
                (measure_fix((&take, &source), method, solved, &tracks), tracks)
            };
            let mut measured = None;
            if method == Method::Offline {
                (measured, held_back) =
                    guard::keep_from_harm(&to_solve, &mut solved, settings, progress, measure)?;
                is_handed_back =
                    measured.as_ref().is_some_and(|(report, _)| guard::is_worse(&take, &source, report));
                if is_handed_back {
                    solved = methods::solve(&take, Method::None, settings, progress)?;
                    (measured, held_back) = (None, vec![[0, take.clip.frame_count - 1]]);
                }
            }
            if let (Cow::Owned(narrowed), false) = (&to_solve, is_handed_back) {
                methods::report_unsolved(&take, narrowed, &mut solved);
            }
            retouch::apply(&take, &mut solved);
            let chains = chains::apply(&take, &mut solved.0, progress)?;
            followers::keep(
                &take.character,
                if take.terrain.is_some() { &take.clip } else { &source.clip },
                &mut solved.0,
            );
            let is_touched_up = take.wishes.has_touch_ups() || !take.wishes.chains.chains.is_empty();
            let (report, tracks) = measured.filter(|_| !is_touched_up).unwrap_or_else(|| measure(&solved));
            (chains, tracks, report)
        };
        let (clip, locks) = solved;
        Ok(Self {
            take,
            source,
            method,
            settings: *settings,
            clip,
            tracks,
            locks,
            report,
            held_back,
            is_handed_back,
            chains,
        })
    }

    /// The faults that were repaired on the way to this result.
    pub fn repairs(&self) -> impl Iterator<Item = &Fault> {
        // Added steps are gaps in the contacts, which every method is given.
        let is_made = |repair: Repair| {
            self.method == Method::Offline
                || (self.method != Method::None && repair.stage == RepairStage::Steps)
        };
        self.source.faults.iter().filter(move |fault| fault.repair.is_some_and(is_made))
    }

    /// [`Self::new`] for a caller that will not cancel.
    pub fn solve(take: Arc<Take>, method: Method, settings: &Settings) -> Self {
        Self::new(take, method, settings, &Progress::default())
            .expect("nothing else can cancel this progress")
    }

    /// Every joint's world transform at a playback position, in frames. Past the end of a loop
    /// come its later passes, with their travel.
    pub fn world_pose(&self, frame: f64) -> Vec<Affine3A> {
        let (skeleton, (frame, travel)) = (self.take.character.skeleton(), self.take.wrap(frame));
        let (before, share) = (frame as usize, frame.fract() as f32);
        let placed = |pose: &[_], shift: Vec3| {
            skeleton.world_pose(
                pose,
                Affine3A::from_translation(shift + travel) * self.take.character.world_from_model,
            )
        };
        let mut pose = self.clip.pose(before);
        match self.take.tracks.cycle {
            // No frame follows the last but the first, a whole pass further on.
            Some(cycle) if before + 1 == self.clip.frame_count && share > 0.0 => {
                let (last, first) = (
                    placed(&pose, self.take.travel.shift[before]),
                    placed(&self.clip.pose(0), self.take.travel.shift[0] + cycle.travel),
                );
                let blend = |(a, b): (&Affine3A, &Affine3A)| Affine3A {
                    matrix3: a.matrix3 * (1.0 - share) + b.matrix3 * share,
                    translation: a.translation.lerp(b.translation, share),
                };
                last.iter().zip(&first).map(blend).collect()
            }
            _ => {
                self.clip.sample(frame, &mut pose);
                let shift =
                    |frame: usize| self.take.travel.shift[frame.min(self.take.travel.shift.len() - 1)];
                placed(&pose, shift(before).lerp(shift(before + 1), share))
            }
        }
    }

    /// What the solver did with `leg` on the frame nearest to a playback position.
    pub fn lock_at(&self, leg: usize, frame: f64) -> FootReport {
        let (frame, travel) = self.take.wrap(frame.round());
        self.locks[leg][frame as usize].shifted(travel)
    }

    /// The world pose at a playback position, with the article's leg solver taking the toe of
    /// `leg` to `toe_target`, and the targets that it used.
    pub fn try_target(&self, frame: f64, leg: usize, toe_target: Vec3) -> (Vec<Affine3A>, LegTargets) {
        let (character, (frame, travel)) = (&self.take.character, self.take.wrap(frame.round()));
        let (frame, mut poser) = (frame as usize, Poser::new(character));
        let (mut pose, world_from_model) =
            (self.clip.pose(frame), Affine3A::from_translation(travel) * self.take.world_from_model(frame));
        poser.read(|joint| pose[joint], world_from_model);
        let standing = methods::standing_heights(&self.take)[leg][frame];
        let (solved, targets) =
            solve_article_leg(&poser.leg(leg), Vec3::ZERO, toe_target, standing, &self.settings.leg);
        poser.write_leg(leg, &solved, Vec3::ZERO, &mut pose);
        (character.skeleton().world_pose(&pose, world_from_model), targets)
    }
}

/// What a fix promises must be what its file then measures, and a bare skeleton's soles are measured on its frames.
fn measure_fix(
    (take, source): (&Staged, &Staged),
    method: Method,
    (clip, locks): &Solved,
    tracks: &LegTracks,
) -> Report {
    let reopened = take.terrain.is_none().then(|| take.character.remeasured_on(clip)).flatten();
    let reread = reopened.as_ref().map(|character| take.tracks_of(character, clip));
    let (character, tracks) =
        (reopened.as_ref().unwrap_or(&take.character), reread.as_ref().unwrap_or(tracks));
    let locks = if matches!(method, Method::Runtime | Method::ArticleRuntime) { &locks[..] } else { &[] };
    // Chains move arms as far as a person asks.
    let is_changed_on_purpose = take.is_changed_on_purpose() || !take.wishes.chains.chains.is_empty();
    let as_it_came = if take.terrain.is_some() { &take.clip } else { &source.clip };
    Report::of_fix(
        &Yardstick { as_it_came, is_changed_on_purpose, ..take.yardstick() },
        Posed { character, clip, tracks, footing: &Footing::of_poses(character, clip, tracks) },
        locks,
    )
}

impl Bake {
    /// What the chain at this index did on the frame nearest to a playback position.
    pub fn chain_report(&self, chain: usize, frame: f64) -> Option<ChainReport> {
        self.chains.as_ref().ok()?.get(chain)?.get(self.take.wrap(frame.round()).0 as usize).copied()
    }

    /// The axes that a chain's place is measured in, at a playback position whose world pose is
    /// `pose`: those of its `node`, or with none the clip's own.
    pub fn chain_axes(&self, node: Option<&str>, pose: &[Affine3A], frame: f64) -> Option<Placement> {
        let Some(node) = node else {
            let (frame, travel) = self.take.wrap(frame);
            return Some(Placement {
                position: chains::origin(&self.take, frame as usize) + travel,
                ..Placement::default()
            });
        };
        self.take.character.skeleton().find(node).map(|joint| Placement::of(&pose[joint]))
    }
}
