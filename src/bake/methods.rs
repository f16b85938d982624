//! Runs each method over a take.

use glam::Vec3;

use super::play::{Solved, play_legs};
use super::{Take, live, supports, terrain};
use crate::anim::Part;
use crate::article::ArticleLock;
use crate::ik::{Clearance, LegTargets, solve_article_leg};
use crate::lock::{FootReport, LockState, Reason};
use crate::math::{from_plan, median};
use crate::offline::{self, Problem, Soles};
use crate::progress::{Cancelled, Progress};
use crate::rig::{LegPose, Poser};
use crate::settings::{Method, Settings};

pub(super) fn solve(
    take: &Take,
    method: Method,
    settings: &Settings,
    progress: &Progress,
) -> Result<Solved, Cancelled> {
    let method = if take.planted.is_empty() { Method::None } else { method };
    match method {
        Method::None => Ok((
            take.clip.clone(),
            take.tracks.legs.iter().map(|track| track.iter().map(FootReport::untouched).collect()).collect(),
        )),
        Method::Runtime => live::solve(take, settings, progress),
        Method::Offline => terrain::walk(take, settings, progress, offline),
        Method::ArticleRuntime => article_runtime(take, settings, progress),
        Method::ArticleOffline => article_offline(take, settings, progress),
    }
}

/// The plants that the user placed: the leg, the contact's first frame, and the toe's position.
fn landings(take: &Take) -> Vec<(usize, usize, Vec3)> {
    let contacts = take
        .contacts
        .legs
        .iter()
        .enumerate()
        .flat_map(|(leg, contacts)| contacts.iter().map(move |contact| (leg, contact)));
    contacts
        .filter_map(|(leg, contact)| {
            contact
                .landing
                .map(|by| (leg, contact.start, take.tracks.legs[leg][contact.start].toe + from_plan(by)))
        })
        .collect()
}

impl Take {
    /// The heights of `leg`'s joints when it stands flat on each frame: on the floor, but on the
    /// step or rung of a contact that is clearly above it.
    pub(super) fn standing_heights(&self, leg: usize) -> Vec<Clearance> {
        let (track, foot) = (&self.tracks.legs[leg], &self.character.feet[leg]);
        if let Some(laid) = &self.laid {
            return laid.plane_heights.iter().map(|&height| Clearance::standing(foot, height)).collect();
        }
        let above_floor = |pose: &LegPose| pose.toe.y - foot.toe_height - self.floor.height_at(pose.toe);
        let step_height = 0.08 * self.character.scale();
        let planted = track
            .iter()
            .zip(&self.planted[leg])
            .filter(|&(_, &planted)| planted)
            .map(|(pose, _)| above_floor(pose));
        let mut levels =
            vec![median(planted.filter(|&height| height < step_height)).unwrap_or(0.0); track.len()];
        for contact in &self.contacts.legs[leg] {
            if let Some(height) = median(track[contact.start..=contact.end].iter().map(above_floor))
                .filter(|&height| height >= step_height)
            {
                levels[contact.start..=contact.end].fill(height);
            }
        }
        // A toe that usually stands a little under the floor may stay there, but takes nothing else with it.
        let standing = |(pose, level): (&LegPose, f32)| {
            let floor = self.floor.height_at(pose.toe);
            Clearance {
                toe: floor + level + foot.toe_height,
                ..Clearance::standing(foot, floor + level.max(0.0))
            }
        };
        track.iter().zip(levels).map(standing).collect()
    }
}

fn article_runtime(take: &Take, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let standing: Vec<Vec<Clearance>> =
        (0..take.planted.len()).map(|leg| take.standing_heights(leg)).collect();
    let mut locks = vec![ArticleLock::default(); standing.len()];
    let crouch = |_| Vec3::NEG_Y * settings.leg.pelvis_offset;
    play_legs(
        (take, &take.range_shares()),
        true,
        progress,
        crouch,
        move |frame, leg, input, pelvis_offset| {
            let standing = standing[leg][frame];
            let mut report = locks[leg].update(
                input.toe,
                take.planted[leg][frame],
                standing.toe,
                take.step(frame),
                &settings.article_runtime,
            );
            let solved;
            (solved, report.targets) =
                solve_article_leg(input, pelvis_offset, report.targets.toe, standing, &settings.leg);
            (solved, report)
        },
    )
}

fn with_problem<T>(take: &Take, solve: impl FnOnce(&Problem) -> T) -> T {
    solve(&Problem {
        tracks: &take.tracks,
        planted: &take.planted,
        ground_velocity: &take.ground_velocity,
        landings: &landings(take),
        scale: take.character.scale(),
        // A keyed cycle's heights were chosen, not measured.
        noisy: take.detection.noisy && !take.in_place(),
        floor: take.floor,
        feet: &take.character.feet,
        soles: None,
        can_move_pelvis: Poser::new(&take.character).can_move_pelvis(),
    })
}

/// A whole-clip solver holds a toe for exactly its contact.
#[inline]
fn offline_report(take: &Take, frame: usize, leg: usize, input: &LegPose, targets: LegTargets) -> FootReport {
    let timeline = take.tracks.timeline();
    let (planted, was_planted) = (take.planted[leg][frame], take.planted[leg][timeline.step(frame, -1)]);
    FootReport {
        state: if planted { LockState::Locked } else { LockState::Free },
        reason: (was_planted && !planted).then_some(Reason::ContactEnded),
        weight: f32::from(planted),
        anchor: planted.then_some(targets.toe),
        stepped: planted && !was_planted,
        targets,
        ..FootReport::untouched(input)
    }
}

/// The same, with the heel. `poses` are the leg before and after.
#[inline]
fn sole_report(
    take: &Take,
    frame: usize,
    leg: usize,
    [input, solved]: [&LegPose; 2],
    targets: LegTargets,
) -> FootReport {
    let heel_anchor =
        (take.holds[Part::Heel][leg][frame] > 0.0).then(|| take.surfaces.soles[leg].heel(solved));
    FootReport {
        heel_state: if heel_anchor.is_some() { LockState::Locked } else { LockState::Free },
        heel_anchor,
        ..offline_report(take, frame, leg, input, targets)
    }
}

/// The reports of a take whose feet are held where they already are.
fn standing_reports(take: &Take) -> Vec<Vec<FootReport>> {
    let shares = take.range_shares();
    let of_leg = |(leg, track): (usize, &Vec<LegPose>)| {
        let report = |(frame, pose): (usize, &LegPose)| match frame >= take.tracks.first_frame
            && shares[frame] > 0.0
        {
            true => sole_report(take, frame, leg, [pose; 2], LegTargets::at(pose)),
            false => FootReport::untouched(pose),
        };
        track.iter().enumerate().map(report).collect()
    };
    take.tracks.legs.iter().enumerate().map(of_leg).collect()
}

/// The take's feet seated on their surfaces, if whole soles are held.
fn soles<'a>(take: &'a Take, settings: &Settings) -> Option<Soles<'a>> {
    let moves_pelvis = Poser::new(&take.character).can_move_pelvis();
    let pelvis_share = if moves_pelvis { settings.offline.pelvis_weight.min(1.0) } else { 0.0 };
    let holds = Part::SOLE.map(|part| &take.holds[part][..]);
    take.holds_soles.then(|| {
        Soles::seat(
            &take.character,
            &take.tracks,
            (&take.surfaces, holds),
            take.range_shares(),
            pelvis_share,
            settings.hold.shin_gap,
        )
    })
}

/// Holds the feet, and any hands and knees that are down.
fn offline(take: &Take, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let take = &*take.without_glides();
    if take.is_already_still() {
        return Ok((take.clip.clone(), standing_reports(take)));
    }
    let moves_pelvis = Poser::new(&take.character).can_move_pelvis() && settings.offline.pelvis_weight > 0.0;
    let (mut clip, reports) = match supports::body_shifts(take).filter(|_| moves_pelvis) {
        Some(shifts) => direct(&take.with_body_moved(&shifts), settings, progress)?,
        None => direct(take, settings, progress)?,
    };
    supports::hold(take, &mut clip);
    Ok((clip, reports))
}

fn direct(take: &Take, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let (mut soles, mut shares) = (soles(take, settings), take.range_shares());
    if let Some(soles) = &mut soles {
        soles.body_holds = supports::body_holds(take);
        // The solver has already eased out of the range, without sliding a foot as a fade would.
        shares.iter_mut().for_each(|share| *share = share.ceil());
    }
    with_problem(take, |problem| {
        let problem = &Problem { soles: soles.as_ref(), ..*problem };
        let corrections = offline::solve_soles(problem, &settings.offline, progress)?;
        let (timeline, pelvis) = (take.tracks.timeline(), &corrections.pelvis);
        play_legs(
            (take, &shares),
            false,
            progress,
            |frame| pelvis[timeline.step(frame, 0)],
            #[inline(always)]
            |frame, leg, input, pelvis_offset| {
                let (solved, targets) = corrections.legs[leg][timeline.step(frame, 0)].apply(
                    input,
                    pelvis_offset,
                    problem.stance(leg, frame),
                );
                (solved, sole_report(take, frame, leg, [input, &solved.pose], targets))
            },
        )
    })
}

fn article_offline(take: &Take, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let standing: Vec<Vec<Clearance>> =
        (0..take.planted.len()).map(|leg| take.standing_heights(leg)).collect();
    let (pelvis, toes) = with_problem(take, |problem| {
        crate::article::relax(
            problem,
            |leg, frame| standing[leg][frame].toe,
            &settings.article_offline,
            progress,
        )
    })?;
    let pelvis_offset =
        |frame: usize| pelvis[frame] - take.tracks.pelvis[frame] - Vec3::Y * settings.leg.pelvis_offset;
    play_legs(
        (take, &take.range_shares()),
        false,
        progress,
        pelvis_offset,
        |frame, leg, input, pelvis_offset| {
            let (solved, targets) = solve_article_leg(
                input,
                pelvis_offset,
                toes[leg][frame],
                standing[leg][frame],
                &settings.leg,
            );
            (solved, offline_report(take, frame, leg, input, targets))
        },
    )
}
