//! Takes, and stretches of them, that need no fix and so are handed back exactly as they came.

use super::Take;
use super::wishes::RANGE_FADE;
use super::wishes::pinned;
use crate::math::smoothstep;
use crate::measure::{Figure, FlawKind, GOOD_SLIDE, Report};
use glam::Vec3;
use std::borrow::Cow;

use super::Staged;
use crate::anim::Part;

/// A part that stays this near where it landed is still, in metres for the reference leg.
const UNSEEN: f32 = 0.003;
/// A detected contact takes in up to this many seconds of landing, and of leaving.
const EDGE_TIME: f32 = 0.07;

/// Whether it stands on whole soles that neither slide, hover nor sink, and nothing asks to move them.
pub(super) fn is_already_still(take: &Staged) -> bool {
    let (timeline, most) = (take.tracks.timeline(), UNSEEN * take.character.scale());
    let stays = |leg: usize, index: usize| {
        let track = &take.tracks.legs[leg];
        let point = |at: usize| [take.surfaces.soles[leg].heel(&track[at]), track[at].toe][index];
        let place = |frame: usize| -> Vec3 { take.tracks.continued(frame as isize, point) };
        let rests =
            |frame: usize| take.surfaces.seats[leg][frame % timeline.len].above_rest[index].abs() < most;
        let is_held: Vec<bool> =
            (0..timeline.len).map(|frame| take.footing.is_held(Part::SOLE[index], leg, frame)).collect();
        let runs = timeline.runs(&is_held);
        !runs.is_empty()
            && runs.into_iter().all(|(start, len)| {
                let edge = if take.footing.is_detected { timeline.frames(EDGE_TIME).min(len / 4) } else { 0 };
                let mut frames = start + edge..start + len - edge;
                frames.all(|frame| place(frame).distance(place(start + edge)) < most && rests(frame))
            })
    };
    let is_clear =
        take.surfaces.seats.iter().flatten().flat_map(|seat| seat.above_least).all(|above| above > -most);
    let is_placed =
        take.footing.contacts[Part::Toe].legs.iter().flatten().any(|contact| contact.landing.is_some());
    take.ground().is_none()
        && is_clear
        && !is_placed
        && [Part::Knee, Part::Hand].iter().all(|&part| take.footing.contacts[part].count() == 0)
        && (0..take.tracks.legs.len()).all(|leg| {
            stays(leg, 1) && (take.footing.contacts[Part::Heel].legs[leg].is_empty() || stays(leg, 0))
        })
}

/// `take`, with no share in the fix for its pinned ends and for what is planted already.
pub(super) fn narrowed<'a>(take: &'a Staged, source: &Take) -> Cow<'a, Staged> {
    let shares = match (where_wrong(take, source), take.is_pinned()) {
        (None, false) => return Cow::Borrowed(take),
        (Some(shares), false) => shares,
        (shares, true) => {
            pinned(shares.unwrap_or_else(|| take.wishes.shares.clone()), take.wishes.pins, &take.tracks)
        }
    };
    Cow::Owned(take.with_shares(shares))
}

/// A clip that hardly slides as it is, such as a finished one or a fix, is solved only around what is still wrong with it.
fn where_wrong(take: &Staged, source: &Take) -> Option<Vec<f32>> {
    let (timeline, scale) = (take.tracks.timeline(), take.character.scale());

    let is_open = take.is_plain(source) && take.footing.holds_soles() && take.footing.added_steps.is_empty();
    let is_planted = |report: &Report| {
        report.get(Figure::SoleSlide).is_some_and(|slide| slide < 0.75 * GOOD_SLIDE * scale)
    };
    let report = is_open.then(|| source.report()).filter(is_planted)?;
    let slips = report
        .sole_slips
        .iter()
        .filter(|it| it.slip > 0.6 * FlawKind::Slip.limit(scale))
        .map(|it| (it.start, it.end));
    let sinkings = report.flaws.iter().filter(|it| it.kind == FlawKind::Sinking).map(|it| (it.start, it.end));
    let supports = [Part::Knee, Part::Hand]
        .into_iter()
        .flat_map(|part| take.footing.contacts[part].legs.iter().flatten());
    let velocities: Vec<_> = (0..take.tracks.legs.len()).map(|leg| take.tracks.toe_velocities(leg)).collect();
    let bobs = |frame: usize| {
        velocities.iter().enumerate().any(|(leg, velocities)| {
            let is_flat = Part::SOLE.iter().all(|&part| take.footing.holds[part][leg][frame] > 0.5);
            let is_off = 100.0 * take.surfaces.seats[leg][frame].above_rest[1].abs()
                > 0.5 * FlawKind::Sinking.limit(scale);
            is_flat && is_off && 100.0 * velocities[frame].y.abs() > GOOD_SLIDE * scale
        })
    };
    let mut is_wrong: Vec<bool> = (0..timeline.len).map(bobs).collect();
    slips
        .chain(sinkings)
        .chain(
            supports
                .map(|it| (it.start, it.end))
                .filter(|(start, end)| end - start > timeline.frames(RANGE_FADE)),
        )
        .flat_map(|(start, end)| timeline.frames_of((start, end + 1 - start)))
        .for_each(|frame| is_wrong[frame] = true);
    let away = timeline.seconds_from(&is_wrong);
    let near = |frame: usize| smoothstep(2.0 * RANGE_FADE, RANGE_FADE, away[frame % timeline.len].min(1.0));
    Some(take.wishes.shares.iter().enumerate().map(|(frame, share)| share * near(frame)).collect())
}
