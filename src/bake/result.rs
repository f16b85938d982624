use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{Take, chains, methods, retouch};
use crate::anim::{Clip, Track};
use crate::chain::{ChainError, ChainReport};
use crate::footing::Floor;
use crate::ik::{LegTargets, solve_article_leg};
use crate::lock::FootReport;
use crate::measure::{Flaw, Judgement, Metrics, SoleSlip, Verdict};
use crate::progress::{Cancelled, Progress};
use crate::rig::{Character, LegTracks, Poser};
use crate::settings::{Method, Settings};

/// One method's result on a take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bake {
    /// What was solved: the take that was given, or for `offline` its cleaned copy if it needed one.
    pub take: Arc<Take>,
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
    pub reports: Vec<Vec<FootReport>>,
    /// The figures of the solved poses.
    pub metrics: Metrics,
    /// Each time that a heel or toe bears weight in those poses, and how far it slides; worst first.
    pub sole_slips: Vec<SoleSlip>,
    /// The moments at which they look wrong, worst first.
    pub flaws: Vec<Flaw>,
    /// What the figures and the flaws add up to.
    pub verdict: Verdict,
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
        let source = take;
        let take =
            source.mended.clone().filter(|_| method == Method::Offline).unwrap_or_else(|| source.clone());
        let mut solved = methods::solve(&take, method, settings, progress)?;
        if method != Method::None {
            retouch::apply(&take, &mut solved);
        }
        let (mut clip, reports) = solved;
        let chains =
            if method == Method::None { Ok(Vec::new()) } else { chains::apply(&take, &mut clip, progress)? };
        let read = |character: &Character| LegTracks {
            cycle: take.tracks.cycle,
            ..LegTracks::read(character, &clip, take.tracks.first_frame, |frame| take.shift[frame])
        };
        let tracks = if method == Method::None { take.tracks.clone() } else { read(&take.character) };
        // What a fix promises must be what its file then measures.
        let is_flat_fix = method != Method::None && take.ground.is_none();
        let reopened =
            is_flat_fix.then(|| take.character.remeasured_on(&clip)).flatten().map(|it| (read(&it), it));
        let as_reopened = reopened.as_ref().map(|(tracks, character)| (character, tracks));
        let locks =
            if matches!(method, Method::Runtime | Method::ArticleRuntime) { &reports[..] } else { &[] };
        let fix = (method != Method::None).then_some((&tracks, locks));
        let mut yardstick = take.yardstick();
        // Whole soles are put on a level floor where the source's slope was only drift.
        if is_flat_fix && take.holds_soles && matches!(method, Method::Offline | Method::Runtime) {
            yardstick.floor = Floor::fit(&take.character, &tracks, &take.planted);
        }
        let Judgement { metrics, sole_slips, flaws, verdict } =
            Judgement::new(&yardstick, fix, as_reopened, &|leg, frame| take.is_intended(leg, frame));
        Ok(Self {
            take,
            source,
            method,
            settings: *settings,
            clip,
            tracks,
            reports,
            metrics,
            sole_slips,
            flaws,
            verdict,
            chains,
        })
    }

    /// [`Self::new`] for a caller that will not cancel.
    pub fn solve(take: Arc<Take>, method: Method, settings: &Settings) -> Self {
        Self::new(take, method, settings, &Progress::default())
            .expect("nothing else can cancel this progress")
    }

    /// Where the model is on a whole frame of the clip.
    pub fn world_from_model(&self, frame: usize) -> Affine3A {
        Affine3A::from_translation(self.take.shift[frame]) * self.take.character.world_from_model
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
                    placed(&pose, self.take.shift[before]),
                    placed(&self.clip.pose(0), self.take.shift[0] + cycle.travel),
                );
                let blend = |(a, b): (&Affine3A, &Affine3A)| Affine3A {
                    matrix3: a.matrix3 * (1.0 - share) + b.matrix3 * share,
                    translation: a.translation.lerp(b.translation, share),
                };
                last.iter().zip(&first).map(blend).collect()
            }
            _ => {
                self.clip.sample(frame, &mut pose);
                let shift = |frame: usize| self.take.shift[frame.min(self.take.shift.len() - 1)];
                placed(&pose, shift(before).lerp(shift(before + 1), share))
            }
        }
    }

    /// What the solver did with `leg` on the frame nearest to a playback position.
    pub fn report(&self, leg: usize, frame: f64) -> FootReport {
        let (frame, travel) = self.take.wrap(frame.round());
        self.reports[leg][frame as usize].shifted(travel)
    }

    /// The world pose at a playback position, with the article's leg solver taking the toe of
    /// `leg` to `toe_target`, and the targets that it used.
    pub fn try_target(&self, frame: f64, leg: usize, toe_target: Vec3) -> (Vec<Affine3A>, LegTargets) {
        let (character, (frame, travel)) = (&self.take.character, self.take.wrap(frame.round()));
        let (frame, mut poser) = (frame as usize, Poser::new(character));
        let (mut pose, world_from_model) =
            (self.clip.pose(frame), Affine3A::from_translation(travel) * self.world_from_model(frame));
        poser.read(|joint| pose[joint], world_from_model);
        let standing = self.take.standing_heights(leg)[frame];
        let (solved, targets) =
            solve_article_leg(&poser.leg(leg), Vec3::ZERO, toe_target, standing, &self.settings.leg);
        poser.write_leg(leg, &solved, Vec3::ZERO, &mut pose);
        (character.skeleton().world_pose(&pose, world_from_model), targets)
    }

    /// The clip to write to a file, with its contacts as marks.
    ///
    /// It includes the root scale and remedies that the take was made with. An in-place clip
    /// stays in place unless `motion.add_travel` is on.
    pub fn export_clip(&self) -> Clip {
        let (take, character) = (&self.take, &self.take.character);
        let mut clip = Clip { marks: Some(take.marks()), ..self.clip.clone() };
        let Some(root) = take.root.filter(|_| take.export_shift.iter().any(|&shift| shift != Vec3::ZERO))
        else {
            return clip;
        };
        let moved = |frame: usize| {
            let parents = character.skeleton().lineage(root).skip(1);
            let model_from_parent = parents
                .fold(Affine3A::IDENTITY, |below, joint| clip.joints[joint].at(frame).to_affine() * below);
            let shift = if frame < take.tracks.first_frame { Vec3::ZERO } else { take.export_shift[frame] };
            clip.joints[root].translation.at(frame)
                + (character.world_from_model * model_from_parent).matrix3.inverse_or_zero() * shift
        };
        clip.joints[root].translation = Track::new((0..clip.frame_count).map(moved).collect());
        clip
    }
}
