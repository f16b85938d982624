//! How much each clip slides as it is.

use std::sync::Arc;

use rayon::prelude::*;

use super::bake::{Cause, Take};
use super::error::Result;
use super::stages::Pipeline;
use crate::measure::{Figure, Metrics};

/// A clip faster than this many m/s, for the usual leg, is locomotion and must have contacts.
const TRAVELLING: f32 = 0.2;

/// The frames a second at which slip can be measured. Slower, a whole step may fall between two frames;
/// and no capture is faster, so such a clip's time has the wrong unit.
const MEASURABLE_RATES: std::ops::RangeInclusive<f64> = 4.0..=2500.0;

/// One clip, measured as it is.
#[derive(Clone, Debug)]
pub struct Checked {
    take: Arc<Take>,
    metrics: Metrics,
}

impl Checked {
    pub(crate) fn of(take: Arc<Take>) -> Self {
        Self { metrics: Metrics::of_input(&take.yardstick()), take }
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        &self.take.clip.name
    }

    /// How far a planted toe gets from where it landed, in centimetres; `None` with no contacts.
    pub fn slip(&self) -> Option<f32> {
        self.metrics.get(Figure::Slip)
    }

    /// Every figure, and the slip of each contact.
    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }

    /// Why it slides, and what else is amiss.
    pub fn causes(&self) -> &[Cause] {
        &self.take.causes
    }

    /// What was measured, with its contacts.
    pub fn take(&self) -> &Arc<Take> {
        &self.take
    }

    /// Why its figures cannot be relied on, in words that follow its name, if they cannot.
    pub fn why_unjudged(&self) -> Option<String> {
        let take = &self.take;
        let (rate, moves) = (take.clip.fps(), take.clip.frame_count > 1);
        if moves && !MEASURABLE_RATES.contains(&rate) {
            let seconds = take.clip.frame_time;
            return Some(format!("has a frame time of {seconds} s, at which slip cannot be measured"));
        }
        if self.slip().is_some_and(|slip| !slip.is_finite()) {
            return Some("has a slip that is not a number".to_owned());
        }
        // Slides that are marked as intended are contacts too, though they have no slip.
        let lacks_contacts = take.contacts.count() == 0 && take.speed > TRAVELLING * take.character.scale();
        lacks_contacts.then(|| "travels, but has no contacts to judge".to_owned())
    }

    /// Why it fails a limit on its slip in centimetres, in words that follow its name, if it does.
    pub fn fault(&self, max_slip: f32) -> Option<String> {
        let over = self.slip().filter(|&slip| slip > max_slip);
        self.why_unjudged()
            .or(over.map(|slip| format!("slips {slip:.2} cm, over the limit of {max_slip} cm")))
    }
}

impl Pipeline {
    /// Measures the chosen clips as they are.
    pub fn check(&self) -> Result<Vec<Checked>> {
        self.require_motion()?;
        self.clips().into_par_iter().map(|clip| self.take(clip).map(Checked::of)).collect()
    }
}
