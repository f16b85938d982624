//! A clip's contacts as curves that an engine can read.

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
    pub(super) fn name(&self) -> String {
        format!(
            "contact_{}_{}",
            self.foot.replace(|letter: char| !letter.is_alphanumeric(), "_"),
            self.part.name()
        )
    }

    /// 1 or 0.
    pub(super) fn values(&self) -> impl Iterator<Item = f32> {
        self.is_down.iter().map(|&is_down| f32::from(is_down))
    }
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
