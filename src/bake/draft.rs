//! A first answer to a change on a long take: only the seconds around one frame are solved again.

use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;

use super::{Bake, Staged, Take, TakeChoices, methods, retouch};
use crate::anim::{Clip, ContactMark, JointTracks, Part};
use crate::math::{Transform, smoothstep};
use crate::progress::Progress;
use crate::settings::{Looping, RepairSettings, Settings};

/// A draft solves this many seconds on either side of its frame,
const REACH: f32 = 2.0;
/// and fades out over the last of them.
const FADE: f32 = 0.75;

/// What a take is solved with.
type Revision = (Settings, TakeChoices);

impl Bake {
    /// Whether solving it again takes so long that a draft is worth having.
    pub(crate) fn is_long(&self) -> bool {
        self.clip.duration() > f64::from(6.0 * REACH)
    }

    /// This bake, which was made with `before`, with nearly the poses that `after` gives around `frame`. Its
    /// figures and reports are still those of `before`, so it is only to be looked at.
    ///
    /// Those seconds are solved both ways, and only the difference is added. Their cut ends then hardly show.
    pub(crate) fn drafted(&self, before: &Revision, after: &Revision, frame: usize) -> Option<Self> {
        let (reach, count) = (self.tracks.timeline().frames(REACH), self.clip.frame_count);
        let frames = frame.saturating_sub(reach).max(self.tracks.first_frame)..count.min(frame + reach + 1);
        let part = part_of(&self.take.clip, &frames)?;
        let prepare = |revision: &Revision| self.take_of_part(&part, frames.start, revision);
        let (was, now) = rayon::join(|| prepare(before), || prepare(after));
        let mut takes = [was?, now?];
        agree_with(&self.take, frames.start, &mut takes);
        let solve = |take: &Staged, settings: &Settings| {
            let mut solved = methods::solve(take, self.method, settings, &Progress::default()).ok()?;
            retouch::apply(take, &mut solved);
            Some(solved.0)
        };
        let (was, now) = rayon::join(|| solve(&takes[0], &before.0), || solve(&takes[1], &after.0));
        let (was, now, fade) = (was?, now?, FADE / self.tracks.frame_time);
        let share = |frame: usize| {
            let from_start =
                if frames.start > self.tracks.first_frame { frame - frames.start } else { count };
            let to_end = if frames.end < count { frames.end - 1 - frame } else { count };
            smoothstep(0.0, fade, from_start.min(to_end) as f32)
        };
        let mut draft = self.clone();
        for (tracks, (was, now)) in draft.clip.joints.iter_mut().zip(was.joints.iter().zip(&now.joints)) {
            if was == now {
                continue;
            }
            let mut locals: Vec<Transform> = (0..count).map(|frame| tracks.at(frame)).collect();
            for (index, frame) in frames.clone().enumerate() {
                let (own, was, now) = (locals[frame], was.at(index), now.at(index));
                let translation = own.translation + now.translation - was.translation;
                let rotation = (now.rotation * was.rotation.conjugate() * own.rotation).normalize();
                locals[frame] = own.lerp(&Transform { translation, rotation, ..own }, share(frame));
            }
            *tracks = JointTracks::from_transforms(&locals);
        }
        Some(draft)
    }

    /// The take of a `part` that starts on the frame `first`. The clean-up is already done.
    fn take_of_part(&self, part: &Clip, first: usize, (settings, choices): &Revision) -> Option<Staged> {
        let mut settings = Settings { game: Default::default(), ..*settings };
        settings.repair = RepairSettings { steps: settings.repair.steps, ..settings.repair.switched_off() };
        settings.hold.looping = Looping::Off;
        let mut choices = earlier_by(choices, first, part.frame_time);
        choices.covers_heels = self.take.footing.holds_soles();
        Take::new(Arc::clone(&self.take.character), part, &settings, &choices)
            .ok()
            .map(|take| Staged::clone(&take))
    }
}

/// A few seconds alone get slightly other contacts and surfaces than the `whole` take has from `first` on. This
/// gives both takes those of the whole, and keeps only what the second changes.
fn agree_with(whole: &Staged, first: usize, [was, now]: &mut [Staged; 2]) {
    for &part in Part::ALL {
        for (own, (was, now)) in
            zip(&whole.footing.holds[part], zip(&mut was.footing.holds[part], &mut now.footing.holds[part]))
        {
            for (&own, (was, now)) in zip(&own[first..], zip(was, now)) {
                (*was, *now) = (own, if was == now { own } else { *now });
            }
        }
    }
    let (own, was, now) = (&whole.surfaces, &mut was.surfaces, &mut now.surfaces);
    let agree = |own: &[f32], was: &mut [f32], now: &mut [f32]| {
        zip(own, zip(was, now)).for_each(|(&own, (was, now))| (*was, *now) = (own, own + *now - *was));
    };
    agree(&own.body_error[first..], &mut was.body_error, &mut now.body_error);
    for (own, (was, now)) in zip(&own.seats, zip(&mut was.seats, &mut now.seats)) {
        for (own, (was, now)) in zip(&own[first..], zip(was, now)) {
            agree(&own.above_rest, &mut was.above_rest, &mut now.above_rest);
            agree(&own.above_least, &mut was.above_least, &mut now.above_least);
            (was.swing_margin, now.swing_margin) = (own.swing_margin, own.swing_margin);
            (was.levelling, now.levelling) = (own.levelling, own.levelling);
        }
    }
    (was.soles, now.soles) = (own.soles.clone(), own.soles.clone());
}

/// Those `frames` of `clip`, if there are any.
fn part_of(clip: &Clip, frames: &Range<usize>) -> Option<Clip> {
    let skipped = frames.start as f64 * clip.frame_time;
    let mark = |mark: &ContactMark| ContactMark {
        start: mark.start - skipped,
        end: mark.end - skipped,
        ..mark.clone()
    };
    (!frames.is_empty()).then(|| Clip {
        marks: clip.marks.as_ref().map(|marks| marks.iter().map(mark).collect()),
        ..clip.picked(&Vec::from_iter(frames.clone()))
    })
}

/// `choices` for a clip whose first `skipped` frames are cut off.
fn earlier_by(choices: &TakeChoices, skipped: usize, frame_time: f64) -> TakeChoices {
    let mut choices = choices.clone();
    let TakeChoices { contacts, edits, steps, knees, range, .. } = &mut choices;
    let marks = contacts.iter_mut().flatten().map(|it| [&mut it.start, &mut it.end]);
    let spans = marks
        .chain(edits.iter_mut().map(|it| [&mut it.start, &mut it.end]))
        .chain(steps.iter_mut().map(|it| [&mut it.start, &mut it.end]))
        .chain(knees.iter_mut().map(|it| [&mut it.start, &mut it.end]));
    spans.flatten().for_each(|time| *time -= skipped as f64 * frame_time);
    range.iter_mut().flatten().for_each(|frame| *frame = frame.saturating_sub(skipped));
    choices
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::demo;
    use crate::footing::{ContactEdit, EditKind};
    use crate::rig::Character;
    use crate::settings::Method;

    const FRAME: usize = 450;

    /// Twenty seconds of the demo's walk.
    fn bake((settings, choices): &Revision) -> Bake {
        let character = Character::new(demo::open().asset, &Default::default()).unwrap();
        let (walk, pelvis) = (&character.asset.clips[0], character.rig().pelvis.unwrap());
        let (period, places) = (walk.frame_count - 1, &walk.joints[pelvis].translation);
        let pose = |frame: usize| {
            let mut pose = walk.pose(frame % period);
            pose[pelvis].translation += (places.at(period) - places.at(0)) * (frame / period) as f32;
            pose
        };
        let clip = Clip::from_poses("Long", &(0..1200).map(pose).collect::<Vec<_>>(), walk.frame_time);
        let take = Take::new(Arc::new(character), &clip, settings, choices).unwrap();
        Bake::solve(Arc::new(take), Method::Offline, settings)
    }

    /// The furthest that a joint of one is from the same joint of the other, around the draft's frame.
    fn gap(a: &Bake, b: &Bake) -> f32 {
        let poses = (FRAME - 40..FRAME + 40).map(|frame| [a, b].map(|bake| bake.world_pose(frame as f64)));
        let joints = poses.flat_map(|[a, b]| a.into_iter().zip(b));
        joints.map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
    }

    #[test]
    fn a_draft_shows_nearly_all_of_a_slider_or_an_edit_and_leaves_the_rest_alone() {
        let mut before: Revision = Default::default();
        (before.0.motion.root_scale, before.0.hold.looping) = (1.25, Looping::Off);
        let earlier = bake(&before);
        let (mut slid, mut edited) = (before.clone(), before.clone());
        slid.0.offline.pelvis_weight = 0.2;
        let contact =
            earlier.take.footing.contacts[Part::Toe].legs[0].iter().find(|it| it.end >= FRAME).unwrap();
        let [start, end] = [contact.start, contact.end].map(|frame| frame as f64 * earlier.clip.frame_time);
        let landing = Some(Vec2::new(0.08, 0.0));
        let edit = ContactEdit::new("left", Part::Toe, [start, end], EditKind::Planted);
        edited.1.edits.push(ContactEdit { landing, ..edit });
        for after in [slid, edited] {
            let (draft, whole) = (earlier.drafted(&before, &after, FRAME).unwrap(), bake(&after));
            let (change, miss) = (gap(&earlier, &whole), gap(&draft, &whole));
            // The solver itself settles only to within 8 mm.
            assert!(change > 0.02 && miss < 0.008, "{miss} m off, of a change of {change} m");
            assert_eq!(draft.clip.pose(900), earlier.clip.pose(900));
        }
    }
}
