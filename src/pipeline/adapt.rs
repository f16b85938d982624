//! The stages between a file's clip and its take: onto another character, then to another speed.

use super::error::{PipelineError, Result};
use super::stages::Pipeline;
use crate::bake::{Adapted, Take, TakeChoices};
use crate::settings::Settings;
use crate::speed::{SpeedError, Warp};

/// Without what is done to the root, which belongs to the last take alone.
fn plain(settings: &Settings) -> Settings {
    Settings { motion: Default::default(), game: Default::default(), ..*settings }
}

impl Pipeline {
    /// How the clip at this index is taken to the speed in its settings, before its stride is tried out and corrected. `None` if it keeps its own.
    pub fn warp(&self, clip: usize) -> Result<Option<Warp>> {
        let settings = self.settings_of(self.find_clip_at(clip)?);
        if settings.speed.wanted == 0.0 {
            return Ok(None);
        }
        let take = self.gait(clip, &settings)?;
        let warp = Warp::to_speed(&take.character, &take.tracks, take.speed, &settings.speed);
        warp.map(Some).map_err(|problem| self.blame_speed(clip, problem))
    }

    /// The take of a clip that changes its character or its speed. `None` for any other.
    pub(super) fn adapted_take(&self, clip: usize, settings: &Settings) -> Result<Option<Take>> {
        let mut settings = *settings;
        let Some(mut adapted) = self.adapted(clip, &settings)? else { return Ok(None) };
        // A blend is with another clip of the source, which has to be on the same character.
        let other = (settings.game.other_clip as usize).min(self.source.clips.len() - 1);
        if settings.game.uses_other_clip()
            && let Some(other) = self.retargeted(other, &settings)?
        {
            (adapted, settings.game.other_clip) = adapted.beside(other);
        }
        let choices = self.choices_for(clip, adapted.clip(), adapted.cadence);
        let take = if settings.game.is_active() {
            let (settings, choices) = adapted.carried_into(&settings, choices);
            crate::game::take(adapted.character.clone(), adapted.clip(), &settings, &choices)
        } else {
            adapted.take_with(&settings, choices)
        };
        Ok(Some(take.map_err(|problem| self.blame_contacts(problem))?))
    }

    fn adapted(&self, clip: usize, settings: &Settings) -> Result<Option<Adapted>> {
        if settings.speed.wanted == 0.0 {
            return self.retargeted(clip, settings);
        }
        let adapted = Adapted::at_speed(&self.gait(clip, settings)?, &plain(settings), self.method);
        adapted.map(Some).map_err(|problem| self.blame_speed(clip, problem))
    }

    /// The clip as its file has it, with any contacts that were given for it.
    pub(super) fn source_take(&self, clip: usize, settings: &Settings) -> Result<Take> {
        let character = self.source.performer().clone();
        let TakeChoices { contacts, steps, .. } = self.take_choices(clip);
        let choices = TakeChoices { contacts, steps, ..TakeChoices::default() };
        let settings = plain(settings).rescaled(character.leg_length);
        Take::new(character, &self.motion(clip)?, &settings, &choices)
            .map_err(|problem| self.blame_contacts(problem))
    }

    fn retargeted(&self, clip: usize, settings: &Settings) -> Result<Option<Adapted>> {
        let Some(cast) = self.source.recast() else { return Ok(None) };
        let take = self.source_take(clip, settings)?;
        Ok(match cast.people() {
            Ok(people) => Some(Adapted::retargeted_for(&take, self.method, people, &settings.retarget)),
            Err(_) => Adapted::on_its_kind(&take, &cast.target.character),
        })
    }

    /// The take whose speed is changed: on the chosen character, at its own speed.
    fn gait(&self, clip: usize, settings: &Settings) -> Result<Take> {
        match self.retargeted(clip, settings)? {
            Some(retargeted) => {
                retargeted.take(&plain(settings)).map_err(|problem| self.blame_contacts(problem))
            }
            None => self.source_take(clip, settings),
        }
    }

    fn blame_speed(&self, clip: usize, problem: SpeedError) -> PipelineError {
        PipelineError::Speed {
            file: self.document().path.clone(),
            clip: self.source.clips[clip].0.clone(),
            problem,
        }
    }
}
