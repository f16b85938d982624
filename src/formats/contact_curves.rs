//! A clip's contacts and travel as curves that an engine can read.

use crate::math::Timeline;
use std::ops::RangeInclusive;

use crate::anim::{Clip, ContactMark, Part};

pub(super) struct ContactCurve {
    pub(super) foot: String,
    pub(super) part: Part,
    /// On each frame. A slide that is intended does not count, since nothing should hold the foot there.
    pub(super) is_down: Vec<bool>,
}

impl ContactCurve {
    /// Such as `contact_left_heel`.
    fn name(&self, kind: &str) -> String {
        format!(
            "{kind}_{}_{}",
            self.foot.replace(|letter: char| !letter.is_alphanumeric(), "_"),
            self.part.name()
        )
    }
}

/// What solving has found of a clip that its poses may no longer show.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Played {
    /// If it loops, whether its last frame repeats its first.
    pub repeats_first: Option<bool>,
    /// On each frame, the metres since a start or the negative metres until a stop. Empty if they are not known.
    pub distances: Vec<f32>,
}

impl Played {
    /// For the clip once a held start has made it `held` frames long, and it is then sampled on `count`.
    pub(super) fn reshaped(&self, held: usize, count: usize) -> Self {
        let lead = held.saturating_sub(self.distances.len());
        let at = |frame: usize| self.distances[frame.saturating_sub(lead).min(self.distances.len() - 1)];
        let sampled = |frame: usize| {
            let moment = (frame * (held - 1)) as f64 / (count - 1).max(1) as f64;
            glam::FloatExt::lerp(at(moment as usize), at(moment as usize + 1), moment.fract() as f32)
        };
        let distances = (0..count).filter(|_| !self.distances.is_empty()).map(sampled).collect();
        Self { repeats_first: self.repeats_first.filter(|_| lead == 0), distances }
    }
}

/// A named number on each frame.
pub(super) struct Curve {
    pub(super) name: String,
    pub(super) values: Vec<f32>,
    pub(super) is_stepped: bool,
}

/// Whether each part is down, the seconds until it is, or -1 if it never is again, and the distance.
pub(super) fn for_engine(clip: &Clip, played: &Played) -> Vec<Curve> {
    let len = clip.frame_count - usize::from(played.repeats_first == Some(true) && clip.frame_count > 1);
    let timeline =
        Timeline { len, cyclic: played.repeats_first.is_some(), frame_time: clip.frame_time as f32 };
    let contacts = of(clip);
    let down = |own: &ContactCurve| Curve {
        name: own.name("contact"),
        values: own.is_down.iter().map(|&it| f32::from(it)).collect(),
        is_stepped: true,
    };
    let until = |own: &ContactCurve| {
        let waits = timeline.seconds_until(&own.is_down);
        Curve {
            name: own.name("until"),
            values: (0..clip.frame_count).map(|frame| waits[frame % len].unwrap_or(-1.0)).collect(),
            is_stepped: true,
        }
    };
    let distance = Curve { name: "distance".to_owned(), values: played.distances.clone(), is_stepped: false };
    contacts
        .iter()
        .map(down)
        .chain(contacts.iter().map(until))
        .chain(Some(distance).filter(|it| !it.values.is_empty()))
        .collect()
}

/// One for each part of each foot that has a mark.
pub(super) fn of(clip: &Clip) -> Vec<ContactCurve> {
    let mut curves: Vec<ContactCurve> = Vec::new();
    for mark in clip.marks.iter().flatten() {
        let index = curves
            .iter()
            .position(|curve| (&curve.foot, &curve.part) == (&mark.foot, &mark.part))
            .unwrap_or(curves.len());
        if index == curves.len() {
            curves.push(ContactCurve {
                foot: mark.foot.clone(),
                part: mark.part,
                is_down: vec![false; clip.frame_count],
            });
        }
        frames(mark, clip).for_each(|frame| curves[index].is_down[frame] |= !mark.intended);
    }
    curves
}

/// The frames of `clip` that `mark` covers; maybe none.
pub(super) fn frames(mark: &ContactMark, clip: &Clip) -> RangeInclusive<usize> {
    let nearest = |time: f64| (time / clip.frame_time).round() as usize;
    nearest(mark.start)..=nearest(mark.end).min(clip.frame_count - 1)
}
