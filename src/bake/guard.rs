//! The net under planting: a slide that remains is better than a broken pose.

use super::Take;
use super::methods;
use super::play::Solved;
use super::rounding;
use super::staged::Staged;
use super::supports;
use crate::anim::{JointTracks, Part};
use crate::math::Timeline;
use crate::measure::Figure;
use crate::measure::FlawKind;
use crate::measure::Verdict;
use crate::measure::{Flaw, Report};
use crate::progress::{Cancelled, Progress};
use crate::repair::repeats;
use crate::rig::LegTracks;
use crate::settings::{Method, Settings};

/// A hold is loosened, or a fix fades out, over about this many seconds around the damage.
const MARGIN: f32 = 0.1;
/// Fading brings damage under its limit in one round or two. After this many, the rest is reported.
const MOST_ROUNDS: usize = 4;

/// A pop is first rounded off, over this many seconds in turn.
const ROUNDINGS: [f32; 3] = [0.02, 0.03, 0.045];

type Measured = (Report, LegTracks);

/// The damage that nobody asked for.
fn harms(take: &Staged, report: &Report) -> Vec<Flaw> {
    let timeline = take.tracks.timeline();
    let is_asked = |flaw: &Flaw| {
        let frames = || timeline.frames_of((flaw.start, flaw.end + 1 - flaw.start));
        let around = || {
            frames().flat_map(|frame| {
                [-1, 0, 1].map(|side| timeline.step(frame, side * timeline.frames(3.0 * MARGIN) as isize))
            })
        };
        (0..take.tracks.legs.len()).any(|leg| take.footing.is_by_person(leg, around()))
    };
    // Neither a thigh nor an arm that carries the body can give, so there the body has to go further.
    let carried = timeline.seconds_from(&Vec::from_iter(
        supports::body_holds(take)[..timeline.len].iter().map(|&hold| hold > 0.0),
    ));
    let is_needed = |flaw: &Flaw| {
        flaw.kind == FlawKind::LargeChange
            && flaw.severity < 1.5
            && timeline.frames_of((flaw.start, flaw.end + 1 - flaw.start)).any(|frame| carried[frame] < 1.0)
    };
    report
        .flaws
        .iter()
        .filter(|flaw| flaw.kind.is_harm() && !is_asked(flaw) && !is_needed(flaw))
        .copied()
        .collect()
}

/// For each frame, the share of the fix that leaves each of `harms` just under its limit.
fn shares(timeline: Timeline, harms: &[Flaw], round: usize) -> Vec<f32> {
    let mut shares = vec![1.0_f32; timeline.len];
    for harm in harms {
        let share = (0.95 - 0.2 * round as f32) / harm.severity;
        timeline
            .frames_of((harm.start, harm.end + 1 - harm.start))
            .for_each(|frame| shares[frame] = shares[frame].min(share));
    }
    let eased = timeline.smooth(&timeline.least_nearby(&shares, 2.0 * MARGIN), MARGIN);
    eased.into_iter().map(|share| if share > 0.999 { 1.0 } else { share }).collect()
}

/// Takes the damage out of what `offline` has `solved`. Gives what was last measured, and the stretches that were held back.
pub(super) fn keep_from_harm(
    take: &Staged,
    solved: &mut Solved,
    settings: &Settings,
    progress: &Progress,
    measure: impl Fn(&Solved) -> Measured,
) -> Result<(Option<Measured>, Vec<[usize; 2]>), Cancelled> {
    // A root scale or another ground asks for whatever it takes. Another body or speed asks for no pops.
    if take.travel.is_provoked
        || take.terrain.is_some()
        || !take.wishes.clock.is_empty()
        || !take.footing.holds_soles()
    {
        return Ok((None, Vec::new()));
    }
    let (timeline, mut measured) = (take.tracks.timeline(), measure(solved));
    let found = harms(take, &measured.0);
    if found.is_empty() {
        return Ok((Some(measured), Vec::new()));
    }
    if found.iter().all(|harm| harm.kind == FlawKind::FootPop) {
        let (mut rounded, mut pops) = (solved.clone(), found.clone());
        for sigma in ROUNDINGS {
            rounding::round_off(take, &mut rounded.0, &pops, sigma);
            repeats::hold_again(&take.clip, &mut rounded.0);
            let remeasured = measure(&rounded);
            pops = harms(take, &remeasured.0);
            if pops.is_empty() {
                *solved = rounded;
                return Ok((Some(remeasured), Vec::new()));
            }
        }
    }
    let eased = shares(timeline, &found, 0);
    let loosened = |parts: &[Part]| {
        let mut loose = take.clone();
        for &part in parts {
            for holds in &mut loose.footing.holds[part] {
                holds.iter_mut().zip(&eased).for_each(|(hold, share)| *hold *= share.powi(16).max(1e-3));
            }
        }
        loose
    };
    // A pelvis that does less keeps every foot planted, so that is tried first.
    let mut stiff = *settings;
    stiff.offline.pelvis_weight *= 0.25;
    let (mut is_held_back, mut loosest) = (vec![false; timeline.len], None);
    let is_far = found.iter().any(|harm| harm.kind == FlawKind::LargeChange);
    let has_supports = supports::body_holds(take).iter().any(|&hold| hold > 0.0);
    let tries =
        [(is_far, &[][..], &stiff), (true, &Part::SOLE[..], settings), (has_supports, Part::ALL, settings)];
    for (_, parts, settings) in tries.into_iter().filter(|it| it.0) {
        let again = methods::solve(&loosened(parts), Method::Offline, settings, progress)?;
        let remeasured = measure(&again);
        if harms(take, &remeasured.0).is_empty() {
            if parts.is_empty() {
                (*solved, measured) = (again, remeasured);
            } else {
                loosest = Some((again, remeasured));
            }
            break;
        }
        // Of two that are both too much, the nearer needs less fading.
        let worst =
            |report: &Report| harms(take, report).iter().map(|harm| harm.severity).fold(0.0, f32::max);
        if parts.is_empty() && worst(&remeasured.0) < worst(&measured.0) {
            (*solved, measured) = (again, remeasured);
        }
    }

    for round in 0..MOST_ROUNDS {
        let harms = harms(take, &measured.0);
        if harms.is_empty() {
            break;
        }
        let shares = shares(timeline, &harms, round);
        is_held_back.iter_mut().zip(&shares).for_each(|(is_held_back, &share)| *is_held_back |= share < 0.99);
        for (own, was) in solved.0.joints.iter_mut().zip(&take.clip.joints).filter(|(own, was)| own != was) {
            let faded = |frame: usize| match shares[frame % timeline.len] {
                1.0 => own.at(frame),
                share => was.at(frame).lerp(&own.at(frame), share),
            };
            let faded =
                JointTracks::from_transforms(&(0..take.clip.frame_count).map(faded).collect::<Vec<_>>());
            let translation = if own.translation.same_as(&was.translation) {
                own.translation.clone()
            } else {
                faded.translation
            };
            *own = JointTracks { translation, rotation: faded.rotation, scale: own.scale.clone() };
        }
        repeats::hold_again(&take.clip, &mut solved.0);
        measured = measure(solved);
    }
    // Loose holds are the gentler way, but where most of a clip is loosened they plant nothing.
    let slide = |report: &Report| report.get(Figure::SoleSlide).unwrap_or(0.0);
    let is_fade_better =
        |loose: &Report| slide(&measured.0) < 0.75 * slide(loose) && harms(take, &measured.0).is_empty();
    if let Some((again, remeasured)) = loosest.filter(|(_, (report, _))| !is_fade_better(report)) {
        (*solved, measured) = (again, remeasured);
        is_held_back = eased.iter().map(|&share| share < 0.99).collect();
    }
    let stretches = timeline.runs(&is_held_back).into_iter().map(|(start, len)| [start, start + len - 1]);
    Ok((Some(measured), stretches.collect()))
}

/// Whether the result that `report` is of is poor, and either the clip as it came is not or the result slips further
/// and hardly slides less. Nobody may have asked for that.
pub(super) fn is_worse(take: &Staged, source: &Take, report: &Report) -> bool {
    report.verdict == Verdict::Poor && take.is_plain(source) && {
        let came = source.report();
        let grew = |figure: Figure, factor: f32| {
            report.get(figure).zip(came.get(figure)).is_some_and(|(now, was)| now > factor * was)
        };
        came.verdict < Verdict::Poor || (grew(Figure::SoleSlip, 1.2) && grew(Figure::SoleSlide, 0.75))
    }
}
