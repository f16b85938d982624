//! Takes that need no fix, and so are handed back exactly as they came.

use glam::Vec3;

use super::Take;
use crate::anim::Part;

/// A part that stays this near where it landed is still, in metres for the reference leg.
const UNSEEN: f32 = 0.003;
/// A detected contact takes in up to this many seconds of landing, and of leaving.
const EDGE_TIME: f32 = 0.07;

impl Take {
    /// Whether it stands on whole soles that neither slide, hover nor sink, and nothing asks to move them.
    pub(super) fn is_already_still(&self) -> bool {
        let (timeline, most) = (self.tracks.timeline(), UNSEEN * self.character.scale());
        let stays = |leg: usize, index: usize| {
            let (track, holds) = (&self.tracks.legs[leg], &self.holds[Part::SOLE[index]][leg]);
            let point = |at: usize| [self.surfaces.soles[leg].heel(&track[at]), track[at].toe][index];
            let place = |frame: usize| -> Vec3 { self.tracks.continued(frame as isize, point) };
            let rests =
                |frame: usize| self.surfaces.seats[leg][frame % timeline.len].above_rest[index].abs() < most;
            let is_held: Vec<bool> = holds[..timeline.len].iter().map(|&hold| hold > 0.0).collect();
            let runs = timeline.runs(&is_held);
            !runs.is_empty()
                && runs.into_iter().all(|(start, len)| {
                    let edge = if self.is_detected { timeline.frames(EDGE_TIME).min(len / 4) } else { 0 };
                    let mut frames = start + edge..start + len - edge;
                    frames.all(|frame| place(frame).distance(place(start + edge)) < most && rests(frame))
                })
        };
        let is_clear =
            self.surfaces.seats.iter().flatten().flat_map(|seat| seat.above_least).all(|above| above > -most);
        let is_placed = self.contacts.legs.iter().flatten().any(|contact| contact.landing.is_some());
        self.holds_soles
            && self.ground.is_none()
            && is_clear
            && !is_placed
            && [Part::Knee, Part::Hand].iter().all(|&part| self.contacts_of(part).count() == 0)
            && (0..self.planted.len()).all(|leg| {
                stays(leg, 1) && (self.contacts_of(Part::Heel).legs[leg].is_empty() || stays(leg, 0))
            })
    }
}
