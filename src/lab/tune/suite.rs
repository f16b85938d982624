//! The clips and conditions that a search sees, and those kept from it.

use std::sync::Arc;

use rayon::prelude::*;

use crate::bake::Take;
use crate::measure::Figure;
use crate::pipeline::{Pipeline, PipelineError};
use crate::settings::{SettingError, Settings};

/// One clip in this many is held out.
const HELD_OUT_SHARE: usize = 4;

/// A clip to tune on.
#[derive(Clone, Debug)]
pub struct Subject {
    pipeline: Pipeline,
    clip: usize,
}

impl Subject {
    /// Each clip that `pipeline` has chosen.
    pub fn each_of(pipeline: &Pipeline) -> Vec<Self> {
        pipeline.clips().into_iter().map(|clip| Self { pipeline: pipeline.clone(), clip }).collect()
    }

    /// Scaled to its character. Only those that shape a take count.
    pub fn settings(&self) -> Settings {
        self.pipeline.settings_of(self.clip)
    }
}

/// Something that a game does to a clip, as settings and their values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition(pub Vec<(String, f32)>);

impl Condition {
    /// Each clip as it is, with its root slow, fast and wandering.
    pub fn usual() -> Vec<Self> {
        vec![
            Self::default(),
            Self::of("motion.root_scale", 0.75),
            Self::of("motion.root_scale", 1.25),
            Self::of("game.wander", 0.25),
        ]
    }

    /// For a single clip, which leaves no other to be held out.
    fn unseen() -> Vec<Self> {
        vec![
            Self::of("motion.root_scale", 0.85),
            Self::of("motion.root_scale", 1.35),
            Self::of("game.turn", 30.0),
        ]
    }

    fn of(key: &str, value: f32) -> Self {
        Self(vec![(key.to_owned(), value)])
    }
}

/// Why there is nothing to tune on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// A condition names no setting, or a value out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A clip could not be made ready.
    #[error(transparent)]
    Take(#[from] PipelineError),
    /// No clip has a contact in which sliding can be measured.
    #[error("there is nothing to tune on: no contacts were found")]
    NoContacts,
}

/// Takes that are ready to be baked again and again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suite {
    /// What a search is scored on.
    pub searched: Vec<Arc<Take>>,
    /// What only its result is scored on.
    pub held_out: Vec<Arc<Take>>,
    /// What the held-out takes are, in words.
    pub held_out_note: String,
    /// False where a lone clip is held out under other conditions.
    holds_out_clips: bool,
}

impl Suite {
    /// Each clip that has contacts, under each condition. With no `held_out` clips given, every
    /// fourth subject is held out; a lone one is held out under other conditions.
    pub fn new(
        subjects: &[Subject],
        held_out: &[Subject],
        conditions: &[Condition],
    ) -> Result<Self, SuiteError> {
        let (mut searched, mut kept) = (takes(subjects, conditions)?, takes(held_out, conditions)?);
        if searched.is_empty() || (kept.is_empty() && !held_out.is_empty()) {
            return Err(SuiteError::NoContacts);
        }
        if kept.is_empty() && searched.len() > 1 {
            let places = (1..searched.len()).rev().step_by(HELD_OUT_SHARE);
            kept = places.map(|place| searched.remove(place)).collect();
        }
        let held_out_note = match kept.len() {
            0 => "the same clip under other conditions".to_owned(),
            count => format!("{count} of {} clips", count + searched.len()),
        };
        let holds_out_clips = !kept.is_empty();
        if !holds_out_clips {
            kept = takes(subjects, &Condition::unseen())?;
        }
        Ok(Self { searched: searched.concat(), held_out: kept.concat(), held_out_note, holds_out_clips })
    }

    /// Every clip under the given conditions, for work that needs nothing held out.
    pub fn all_clips(&self) -> Vec<Arc<Take>> {
        self.searched.iter().chain(self.held_out.iter().filter(|_| self.holds_out_clips)).cloned().collect()
    }
}

/// The takes of each subject that has any with a slide to measure.
fn takes(subjects: &[Subject], conditions: &[Condition]) -> Result<Vec<Vec<Arc<Take>>>, SuiteError> {
    let of_subject = |subject: &Subject| {
        let mut takes = Vec::new();
        for Condition(changes) in conditions {
            let mut settings = subject.settings();
            changes.iter().try_for_each(|(key, value)| settings.set(key, *value))?;
            let take = subject.pipeline.take_under(subject.clip, &settings)?;
            let metrics = take.report();
            if metrics.get(Figure::SoleSlide).and(metrics.get(Figure::Slide)).is_some() {
                takes.push(take);
            }
        }
        Ok(takes)
    };
    let all: Vec<_> = subjects.par_iter().map(of_subject).collect::<Result<_, SuiteError>>()?;
    Ok(all.into_iter().filter(|takes| !takes.is_empty()).collect())
}
