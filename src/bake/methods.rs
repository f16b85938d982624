//! Runs each method over a take.

use crate::repair::repeats;
use glam::Vec3;

use super::play::{Solved, play_legs};
use super::{Staged, glides, live, stillness, supports, terrain};
use crate::anim::Part;
use crate::article::ArticleLock;
use crate::footing::Surfaces;
use crate::ik::{Clearance, LegTargets, solve_article_leg};
use crate::lock::{FootReport, LockState, Reason};
use crate::offline::{self, Problem};
use crate::progress::{Cancelled, Progress};
use crate::rig::{Foot, LegPose, Poser};
use crate::settings::{Method, Settings};

pub(super) fn solve(
    take: &Staged,
    method: Method,
    settings: &Settings,
    progress: &Progress,
) -> Result<Solved, Cancelled> {
    let method = if take.tracks.legs.is_empty() { Method::None } else { method };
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

/// For each leg and frame, the heights of its joints when it stands flat.
pub(super) fn standing_heights(take: &Staged) -> Vec<Vec<Clearance>> {
    let Staged { character, tracks, footing, .. } = take;
    let (under, offsets) = match &take.terrain {
        Some(laid) => (vec![laid.plane_heights.clone(); tracks.legs.len()], vec![0.0; tracks.legs.len()]),
        None => (Surfaces::heights_under(character, tracks, footing), footing.ball_gaps(character, tracks)),
    };
    let of_leg = |((heights, offset), foot): ((Vec<f32>, f32), &Foot)| {
        // A toe that usually stands a little under the floor may stay there, but takes nothing else with it, such as a tip that it is one with.
        let offset = if foot.toe_end_height == foot.toe_height { offset.max(0.0) } else { offset };
        let standing = |height: f32| Clearance {
            toe: height + offset + foot.toe_height,
            ..Clearance::standing(foot, height + offset.max(0.0))
        };
        heights.into_iter().map(standing).collect()
    };
    under.into_iter().zip(offsets).zip(&character.feet).map(of_leg).collect()
}

fn article_runtime(take: &Staged, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let standing = standing_heights(take);
    let mut locks = vec![ArticleLock::default(); standing.len()];
    let crouch = |_| (Vec3::NEG_Y * settings.leg.pelvis_offset, None);
    play_legs((take, &take.wishes.shares), true, progress, crouch, move |frame, leg, input, pelvis_offset| {
        let standing = standing[leg][frame];
        let mut report = locks[leg].update(
            input.toe,
            take.footing.planted[Part::Toe][leg][frame],
            standing.toe,
            take.step(frame),
            &settings.article_runtime,
        );
        let solved;
        (solved, report.targets) =
            solve_article_leg(input, pelvis_offset, report.targets.toe, standing, &settings.leg);
        (solved, report)
    })
}

/// A whole-clip solver holds a toe for exactly its contact.
#[inline]
fn offline_report(
    take: &Staged,
    frame: usize,
    leg: usize,
    input: &LegPose,
    targets: LegTargets,
) -> FootReport {
    let timeline = take.tracks.timeline();
    let (planted, was_planted) = (
        take.footing.planted[Part::Toe][leg][frame],
        take.footing.planted[Part::Toe][leg][timeline.step(frame, -1)],
    );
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
    take: &Staged,
    frame: usize,
    leg: usize,
    [input, solved]: [&LegPose; 2],
    targets: LegTargets,
) -> FootReport {
    let heel_anchor =
        take.footing.is_held(Part::Heel, leg, frame).then(|| take.surfaces.soles[leg].heel(solved));
    FootReport {
        heel_state: if heel_anchor.is_some() { LockState::Locked } else { LockState::Free },
        heel_anchor,
        ..offline_report(take, frame, leg, input, targets)
    }
}

/// The reports of a take whose feet are held where they already are.
fn standing_reports(take: &Staged) -> Vec<Vec<FootReport>> {
    let shares = &take.wishes.shares;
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

/// Holds the feet, and any hands and knees that are down.
fn offline(take: &Staged, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let take = &*glides::let_go(take);
    if (take.wishes.is_finished && take.ground().is_none())
        || stillness::is_already_still(take)
        || take.wishes.shares.iter().all(|&share| share == 0.0)
    {
        return Ok((take.clip.clone(), standing_reports(take)));
    }
    let moves_pelvis = Poser::new(&take.character).can_move_pelvis() && settings.offline.pelvis_weight > 0.0;
    let (mut clip, reports) = match supports::body_shifts(take).filter(|_| moves_pelvis) {
        Some(shifts) => direct(&supports::with_body_moved(take, &shifts), settings, progress)?,
        None => direct(take, settings, progress)?,
    };
    supports::hold(take, &mut clip);
    if take.wishes.inherited.as_ref().is_some_and(|it| it.is_fitted)
        && take.terrain.is_none()
        && take.wishes.range.is_none()
    {
        crate::retarget::settle(
            &take.character,
            (&take.clip, &take.own_tracks()),
            take.footing.floor,
            &mut clip,
        );
    }
    repeats::hold_again(&take.clip, &mut clip);
    Ok((clip, reports))
}

fn direct(take: &Staged, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let (body_holds, observed) = (supports::body_holds(take), (&take.tracks, &take.footing, &take.surfaces));
    let poser = Poser::for_clip(&take.character, &take.clip);
    let problem =
        Problem::new((&take.character, &poser), observed, &take.wishes.shares, &body_holds, settings);

    let corrections = offline::solve(&problem, &settings.offline, progress)?;
    // The solver has already eased out of the range, without sliding a foot as a fade would.
    let shares: Vec<f32> = take.wishes.shares.iter().map(|share| share.ceil()).collect();
    let timeline = take.tracks.timeline();
    let pelvis_offset = |frame: usize| corrections.pelvis[timeline.step(frame, 0)];
    let far_offset = |frame: usize| corrections.far_end[timeline.step(frame, 0)];
    let is_long = !corrections.far_end.is_empty();
    play_legs(
        (take, &shares),
        false,
        progress,
        |frame| (pelvis_offset(frame), is_long.then(|| far_offset(frame))),
        #[inline(always)]
        |frame, leg, input, pelvis_offset| {
            let correction = corrections.legs[leg][timeline.step(frame, 0)];
            let (solved, targets) = correction.apply(input, pelvis_offset, problem.stances[leg][frame]);
            (solved, sole_report(take, frame, leg, [input, &solved.pose], targets))
        },
    )
}

fn article_offline(take: &Staged, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let standing = standing_heights(take);
    let floor = |leg: usize, frame: usize| standing[leg][frame].toe;
    let (pelvis, toes) =
        crate::article::relax(&take.tracks, take.footing.toes(), floor, &settings.article_offline, progress)?;
    let pelvis_offset = |frame: usize| {
        (pelvis[frame] - take.tracks.pelvis[frame] - Vec3::Y * settings.leg.pelvis_offset, None)
    };
    play_legs(
        (take, &take.wishes.shares),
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

/// Says that the feet of `take` are held where they are, on each frame that its `narrowed` copy left out of the solve.
pub(super) fn report_unsolved(take: &Staged, narrowed: &Staged, (_, reports): &mut Solved) {
    for (reports, standing) in reports.iter_mut().zip(standing_reports(take)) {
        let frames = reports.iter_mut().zip(standing).zip(&narrowed.wishes.shares);
        frames.filter(|(_, share)| **share == 0.0).for_each(|((report, standing), _)| *report = standing);
    }
}
