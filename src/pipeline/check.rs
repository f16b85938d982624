//! How much each clip slides as it is.

use std::sync::Arc;

use rayon::prelude::*;

use super::error::Result;
use super::stages::Pipeline;
use crate::anim::Part;
use crate::bake::{Bake, Take};
use crate::measure::{Figure, Report, Verdict};
use crate::settings::{Method, Settings};

/// A clip faster than this many m/s, for the usual leg, is locomotion and must have contacts.
const TRAVELLING: f32 = 0.2;

/// The frames a second at which slip can be measured. Slower, a whole step may fall between two frames;
/// and no capture is faster, so such a clip's time has the wrong unit.
const MEASURABLE_RATES: std::ops::RangeInclusive<f64> = 4.0..=2500.0;

/// One clip, measured as it is.
#[derive(Clone, Debug)]
pub struct Checked(pub(crate) Bake);

impl Checked {
    pub(crate) fn of(take: Arc<Take>) -> Self {
        Self(Bake::solve(take, Method::None, &Settings::default()))
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        &self.0.clip.name
    }

    /// What its figures and flaws add up to.
    pub fn verdict(&self) -> Verdict {
        self.0.report.verdict
    }

    /// The mean speed of heels and toes while they bear weight, in cm/s; `None` if none ever does.
    pub fn sole_slide(&self) -> Option<f32> {
        self.report().get(Figure::SoleSlide)
    }

    /// Every figure and flaw.
    pub fn report(&self) -> &Report {
        &self.0.report
    }

    /// What was measured, with its contacts.
    pub fn take(&self) -> &Arc<Take> {
        &self.0.source
    }

    /// Why its figures cannot be relied on, in words that follow its name, if they cannot.
    pub fn why_unjudged(&self) -> Option<String> {
        let is_absurd = self.report().get(Figure::Slip).is_some_and(|slip| !slip.is_finite());
        // Slides that are marked as intended are contacts too, though they have no slip.
        let lacks_contacts = self.take().footing.contacts[Part::Toe].count() == 0 && self.travels();
        (self.why_unmeasurable())
            .or(is_absurd.then(|| "has a slip that is not a number".to_owned()))
            .or(lacks_contacts.then(|| "travels, but has no contacts to judge".to_owned()))
    }

    pub(crate) fn why_unmeasurable(&self) -> Option<String> {
        let clip = &self.take().clip;
        (clip.frame_count > 1 && !MEASURABLE_RATES.contains(&clip.fps()))
            .then(|| format!("has a frame time of {} s, at which slip cannot be measured", clip.frame_time))
    }

    fn travels(&self) -> bool {
        self.take().speed > TRAVELLING * self.take().character.scale()
    }

    /// Whether a sole should be found to bear weight: one is meant to be still, or the clip travels with none meant to slide.
    fn should_stand(&self) -> bool {
        let contacts = || {
            Part::SOLE.into_iter().flat_map(|part| self.take().footing.contacts[part].legs.iter().flatten())
        };
        contacts().any(|contact| !contact.intended && contact.start < contact.end)
            || (contacts().next().is_none() && self.travels())
    }

    /// Why it fails a limit on `figure`, in words that follow its name, if it does: the figure is larger,
    /// or cannot be measured on a clip that should have it.
    pub fn fault_over(&self, figure: Figure, limit: f32) -> Option<String> {
        self.fault_in(self.report(), figure, limit)
    }

    /// Like [`Self::fault_over`], for the `metrics` of this clip or of a fix of it.
    pub(crate) fn fault_in(&self, metrics: &Report, figure: Figure, limit: f32) -> Option<String> {
        let (key, unit) = (figure.key(), figure.unit());
        let is_of_soles = matches!(figure, Figure::SoleSlide | Figure::SoleSlip | Figure::SoleSink);
        self.why_unmeasurable().or_else(|| match metrics.get(figure) {
            Some(value) if value <= limit => None,
            Some(value) => Some(format!(
                "has a {key} of {}, over the limit of {limit}",
                format!("{value:.2} {unit}").trim_end()
            )),
            None if is_of_soles => self
                .should_stand()
                .then(|| format!("should stand on its feet, but its {key} cannot be measured")),
            None => self.why_unjudged(),
        })
    }

    /// Why it fails a limit on its slip in centimetres, in words that follow its name, if it does.
    pub fn fault(&self, max_slip: f32) -> Option<String> {
        let over = self.report().get(Figure::Slip).filter(|&slip| slip > max_slip);
        self.why_unjudged()
            .or(over.map(|slip| format!("slips {slip:.2} cm, over the limit of {max_slip} cm")))
    }
}

impl Pipeline {
    /// Measures the chosen clips as they are; for all of a file's actors, one actor after another.
    pub fn check(&self) -> Result<Vec<Checked>> {
        self.require_motion()?;
        let own = self.clips().into_par_iter().map(|clip| self.take(clip).map(Checked::of));
        let mut checked: Vec<Checked> = own.collect::<Result<_>>()?;
        for other in self.other_actors()? {
            checked.extend(other.check()?);
        }
        Ok(checked)
    }
}
