//! Finding a clip's cycles, and choosing to cut or mirror it.

use super::error::{PipelineError, Result};
use super::recipes::own_clips;
use super::stages::Pipeline;
use crate::bake::Take;
use crate::cycles::{self, Choice, CycleError, Found};
use crate::project::Recipe;
use crate::retarget::Mirror;
use crate::settings::Settings;

impl Pipeline {
    /// The cycles of the chosen clip, or of the file's only one, best first. Their speeds are those on the chosen character.
    ///
    /// Only the chosen frames are searched. A clip with no cycle gives an error that says what came nearest.
    pub fn cycles(&self) -> Result<Vec<Found>> {
        self.require_motion()?;
        self.cycles_of(self.only_clip()?)
    }

    /// Those of the file's own clip that the one at this index is, or is made from.
    pub(crate) fn cycles_of(&self, clip: usize) -> Result<Vec<Found>> {
        let (performer, settings, from) =
            (self.source.performer(), self.settings_of(clip), self.recipe_of(clip).from);
        let whole = own_clips(self.document()).into_iter().find(|(name, _)| *name == from);
        let whole = whole.map_or_else(|| self.source.clips[clip].1.clone(), |(_, whole)| whole);
        let own = Settings {
            contact: settings.rescaled(performer.leg_length).contact,
            ..Settings::for_leg(performer.leg_length)
        };
        let take = Take::new(performer.clone(), &whole, &own, &Default::default())
            .map_err(|it| self.blame_contacts(it))?;
        let frames = self.export_options.frames.clone().unwrap_or(0..=usize::MAX);
        let found = cycles::search(&take, frames).map_err(|problem| self.blame_cycle(&from, problem))?;
        let size = if settings.retarget.keep_travel {
            1.0
        } else {
            self.character().leg_length / performer.leg_length
        };
        Ok(found.into_iter().map(|cycle| Found { speed: cycle.speed * size, ..cycle }).collect())
    }

    /// Makes the chosen clip, or the file's only one, a loop of its frames from the first of these to the second.
    ///
    /// The loop closes, starts at the origin as the left foot lands, and faces forward.
    pub fn cut_cycle(&mut self, frames: [usize; 2]) -> Result<&mut Self> {
        self.require_motion()?;
        let clip = self.only_clip()?;
        if self.edits(clip).is_some_and(|edits| edits.contacts.is_some()) {
            let why =
                "a cycle has its own frames, so give contacts to the file that it is written to".to_owned();
            return Err(PipelineError::BadOption { name: "contacts".to_owned(), why });
        }
        self.remake(&[clip], |recipe| recipe.cycle = Some(frames))?;
        self.export_options.frames = None;
        Ok(self)
    }

    /// Swaps left and right in the chosen clips, with their contacts.
    pub fn mirror(&mut self) -> Result<&mut Self> {
        self.require_motion()?;
        self.remake(&self.clips(), |recipe| recipe.mirror ^= true)?;
        let (source, clips) = (self.source.clone(), self.clips());
        let mirror = Mirror::new(source.performer());
        for clip in clips {
            self.work
                .clip_mut(&source.file, &source.clips[clip].0)
                .contacts
                .iter_mut()
                .for_each(|marks| mirror.swap(marks));
        }
        Ok(self)
    }

    pub(super) fn choose_cycle(&mut self, choice: Choice) -> Result<&mut Self> {
        if let Choice::Frames(frames) = choice {
            return self.cut_cycle(frames);
        }
        let (found, clip) = (self.cycles()?, self.only_clip()?);
        let chosen = choice.among(&found, self.settings_of(clip).speed.wanted);
        let frames = chosen.map_err(|problem| self.blame_cycle(&self.source.clips[clip].0, problem))?.frames;
        self.cut_cycle(frames)
    }

    /// How the clip at this index is made. One of the file's own is made from itself.
    pub(crate) fn recipe_of(&self, clip: usize) -> Recipe {
        let name = &self.source.clips[clip].0;
        self.source
            .made
            .get(name)
            .map_or_else(|| Recipe { from: name.clone(), ..Recipe::default() }, |made| made.recipe.clone())
    }

    fn remake(&mut self, clips: &[usize], change: impl Fn(&mut Recipe)) -> Result<()> {
        let mut recipes: Vec<_> =
            clips.iter().map(|&clip| (self.source.clips[clip].0.clone(), self.recipe_of(clip))).collect();
        recipes.iter_mut().for_each(|(_, recipe)| change(recipe));
        let mut changed = self.clone();
        changed.change_source(|edits| edits.made.extend(recipes.clone()))?;
        for (name, _) in &recipes {
            changed.source.made[name]
                .outcome
                .as_ref()
                .map_err(|why| why.clone().blamed(self.document(), name))?;
        }
        *self = changed;
        Ok(())
    }

    fn blame_cycle(&self, clip: &str, problem: CycleError) -> PipelineError {
        PipelineError::Cycle { file: self.document().path.clone(), clip: clip.to_owned(), problem }
    }
}
