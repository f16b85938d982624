//! Takes that need no fix, and so are handed back exactly as they came.

use glam::Vec3;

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
        let (track, holds) = (&take.tracks.legs[leg], &take.footing.holds[Part::SOLE[index]][leg]);
        let point = |at: usize| [take.surfaces.soles[leg].heel(&track[at]), track[at].toe][index];
        let place = |frame: usize| -> Vec3 { take.tracks.continued(frame as isize, point) };
        let rests =
            |frame: usize| take.surfaces.seats[leg][frame % timeline.len].above_rest[index].abs() < most;
        let is_held: Vec<bool> = holds[..timeline.len].iter().map(|&hold| hold > 0.0).collect();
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
