//! Stances that slide too far for legs to absorb. Holding one would drag the whole body off its path.

use crate::footing::{ContactEdit, EditKind};
use std::borrow::Cow;

use glam::Vec3;

use super::Staged;
use crate::anim::Part;
use crate::math::horizontal;
use crate::repair::rides;

/// No detected stance is held this far from where it is animated, in metres for the reference leg.
const FURTHEST_HOLD: f32 = 0.35;

/// Each such stance, as its leg, first frame and length. What a person edited or provoked is none.
pub(super) fn find(take: &Staged) -> Vec<(usize, (usize, usize))> {
    // Wider hips sweep a foot further in a turn, and that is no glide.
    if take.travel.is_provoked || take.wishes.inherited.as_ref().is_some_and(|source| !source.glides) {
        return Vec::new();
    }
    let (timeline, mut glides) = (take.tracks.timeline(), Vec::new());
    for (leg, track) in take.tracks.legs.iter().enumerate() {
        let contacts = |frame: usize| Part::SOLE.map(|part| take.footing.contacts[part].at(leg, frame));
        let stands = |frame: usize| contacts(frame).iter().flatten().any(|contact| !contact.intended);
        for (start, len) in timeline.runs(&(0..timeline.len).map(stands).collect::<Vec<bool>>()) {
            let place = |frame: usize| horizontal(take.tracks.continued(frame as isize, |at| track[at].toe));
            let middle = (start..start + len).map(place).sum::<Vec3>() / len as f32;
            let is_far =
                |frame: usize| place(frame).distance(middle) > FURTHEST_HOLD * take.character.scale();
            let is_edited = |frame: usize| contacts(frame).iter().flatten().any(|contact| contact.edited);
            let is_glide = (start..start + len).any(is_far)
                || rides(&take.tracks, leg, start..start + len, take.character.scale());
            if is_glide && !timeline.frames_of((start, len)).any(is_edited) {
                glides.push((leg, (start, len)));
            }
        }
    }
    glides
}

/// The take with those stances let go, unless a person gave them. They keep their contacts, so that their
/// slide is still counted.
pub(super) fn let_go(take: &Staged) -> Cow<'_, Staged> {
    let (mut freed, timeline) = (Cow::Borrowed(take), take.tracks.timeline());
    for (leg, stance) in find(take)
        .into_iter()
        .filter(|&(leg, stance)| !take.footing.is_by_person(leg, timeline.frames_of(stance)))
    {
        let holds = &mut freed.to_mut().footing.holds;
        for frame in timeline.frames_of(stance) {
            Part::SOLE.iter().for_each(|&part| holds[part][leg][frame] = 0.0);
            // Hands and knees slide along with the foot.
            for part in [Part::Knee, Part::Hand] {
                holds[part].iter_mut().for_each(|holds| holds[frame] = 0.0);
            }
        }
    }
    freed
}

/// Those stances in which the foot goes along with the body, so that a wrong root would explain them.
pub(super) fn with_the_body(take: &Staged) -> Vec<(usize, (usize, usize))> {
    let (timeline, mut glides) = (take.tracks.timeline(), find(take));
    glides.retain(|&(leg, (start, len))| {
        let moved = |point: &dyn Fn(usize) -> Vec3| {
            horizontal(
                take.tracks.continued((start + len - 1) as isize, point)
                    - take.tracks.continued(start as isize, point),
            )
        };
        let (slid, carried) =
            (moved(&|frame| take.tracks.legs[leg][frame].toe), moved(&|frame| take.tracks.pelvis[frame]));
        !take.in_place()
            && slid.distance(carried) < 0.5 * slid.length()
            && !take.footing.is_by_person(leg, timeline.frames_of((start, len)))
    });
    glides
}

/// The edits that mark `glides` as meant.
pub(super) fn as_meant(take: &Staged, glides: &[(usize, (usize, usize))]) -> Vec<ContactEdit> {
    let edits = |&(leg, (start, len)): &(usize, (usize, usize))| {
        let (name, period) = (&take.character.rig().legs[leg].name, take.tracks.timeline().len);
        let spans = [[start, start + len - 1]]
            .into_iter()
            .chain((start + len > period).then(|| [0, start + len - 1 - period]));
        let seconds = spans.map(|span| span.map(|frame| frame as f64 * take.clip.frame_time));
        seconds.flat_map(move |seconds| {
            Part::SOLE.map(|part| ContactEdit::new(name, part, seconds, EditKind::Intended))
        })
    };
    glides.iter().flat_map(edits).collect()
}
