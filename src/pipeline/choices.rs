//! What a caller may choose. Each choice is kept as a project would keep it.

use std::path::Path;

use super::error::{PipelineError, Result};
use super::source::Source;
use super::stages::Pipeline;
use crate::anim::ContactMark;
use crate::footing::ByPart;
use crate::formats;
use crate::project::{SourceEdits, absolute};
use crate::settings::{BoneChoices, Method, Preset, RigChoices, SPEED, SettingError, Settings};
use crate::terrain::TerrainChoice;

/// Each of these can be chained. One that fails changes nothing.
impl Pipeline {
    /// Works on one clip, by its name or its index from 0, in place of all of them.
    pub fn choose_clip(&mut self, name_or_index: &str) -> Result<&mut Self> {
        self.chosen = Some(self.find_clip(name_or_index)?);
        Ok(self)
    }

    /// Works on every clip, as a newly opened animation file does.
    pub fn choose_all_clips(&mut self) -> &mut Self {
        self.chosen = None;
        self
    }

    /// Chooses how clips are fixed.
    pub fn set_method(&mut self, method: Method) -> &mut Self {
        self.method = method;
        self
    }

    /// Changes the setting with this key, for every clip. Distances are real metres, and a switch is 0 or 1.
    pub fn set(&mut self, key: &str, value: f32) -> Result<&mut Self> {
        self.change(key, |settings| settings.set(key, value))
    }

    /// Like [`Self::set`], from text such as `0.25` or `on`.
    pub fn set_text(&mut self, key: &str, value: &str) -> Result<&mut Self> {
        self.change(key, |settings| settings.set_text(key, value))
    }

    fn change(
        &mut self,
        key: &str,
        change: impl FnOnce(&mut Settings) -> Result<(), SettingError>,
    ) -> Result<&mut Self> {
        let (mut settings, scale) = (self.settings(), self.character().scale());
        let parameter = settings.parameter(key)?;
        change(&mut settings)?;
        if parameter.group() == "speed" {
            self.note_what_edits_count_in();
        }
        self.work.retain_settings(|key| key != parameter.key);
        self.work.settings.set(&parameter, settings.get(parameter.key).unwrap_or(parameter.default), scale);
        Ok(self)
    }

    /// Edits that do not say so count in the clip's present speed, and must say so before that changes.
    fn note_what_edits_count_in(&mut self) {
        for clip in 0..self.source.clips.len() {
            if self.edits(clip).is_some_and(|edits| edits.has_times() && edits.made_for.is_none()) {
                let now = self
                    .made_for(clip, self.warp(clip).ok().flatten().map_or(1.0, |warp| warp.cadence.into()));
                self.work.clip_mut(&self.source.file, &self.source.clips[clip].0).bring_to(now);
            }
        }
    }

    /// Takes a preset's settings and, if it has any, its rig choices.
    pub fn use_preset(&mut self, preset: &Preset) -> Result<&mut Self> {
        if preset.rig != RigChoices::default() {
            self.change_source(|edits| edits.rig = edits.rig.with_preset(preset.rig.clone()))?;
        }
        if preset.bones != BoneChoices::default() {
            self.set_bones(preset.bones.clone())?;
        }
        self.work.settings.adopt(&preset.settings);
        Ok(self)
    }

    /// Overrules what was guessed of the joints, unit, up axis and floor.
    pub fn set_rig(&mut self, rig: RigChoices) -> Result<&mut Self> {
        self.change_source(|edits| edits.rig = rig)
    }

    /// Corrects the bone maps. Call it before [`Self::set_character`] for a body that is not recognised without it.
    pub fn set_bones(&mut self, bones: BoneChoices) -> Result<&mut Self> {
        self.change_source(|edits| edits.bones = bones)
    }

    /// Takes the clips to this speed over the ground, in m/s. Zero keeps their own.
    pub fn set_speed(&mut self, metres_per_second: f32) -> Result<&mut Self> {
        self.set(SPEED, metres_per_second)
    }

    /// Plays the clips on the character in another file. Saving then writes that file with the clips added.
    pub fn set_character(&mut self, file: impl AsRef<Path>) -> Result<&mut Self> {
        self.change_source(|edits| edits.character = Some(absolute(file.as_ref())))
    }

    /// Plays the file's frames at this many a second, whatever it says. Arrays often say nothing.
    pub fn set_frame_rate(&mut self, rate: f64) -> Result<&mut Self> {
        self.change_source(|edits| edits.fps = Some(rate))
    }

    /// Chooses whether the clips are saved in place or with root motion. By default each stays as it came.
    pub fn set_in_place(&mut self, is_in_place: bool) -> Result<&mut Self> {
        self.set("motion.remove_travel", is_in_place.into())?.set("motion.add_travel", (!is_in_place).into())
    }

    /// Chooses which frames are checked, fixed and saved, at what rate they are saved, and what an engine is told of the contacts.
    pub fn set_export_options(&mut self, options: formats::ExportOptions) -> &mut Self {
        self.export_options = options;
        self
    }

    pub(super) fn change_source(&mut self, change: impl FnOnce(&mut SourceEdits)) -> Result<&mut Self> {
        let mut work = self.work.clone();
        change(work.source_mut(&self.source.file));
        let source = Source::new(self.source.motion.clone(), &work, Some(&self.source))?;
        source.require_fit()?;
        (self.source, self.work) = (source, work);
        Ok(self)
    }

    /// Puts the clips on uneven ground.
    pub fn set_ground(&mut self, ground: TerrainChoice) -> &mut Self {
        self.work.share_terrain(ground);
        self
    }

    /// Gives the chosen clip, or the file's only one, these contacts in place of detection.
    ///
    /// If they name only toes, only toes are held.
    pub fn set_contacts(&mut self, marks: Vec<ContactMark>) -> Result<&mut Self> {
        self.give_contacts(self.only_clip()?, marks, &self.document().path.clone())
    }

    /// Like [`Self::set_contacts`], from a contacts file.
    pub fn read_contacts(&mut self, file: impl AsRef<Path>) -> Result<&mut Self> {
        self.give_contacts(self.only_clip()?, formats::read_contacts(&file)?, file.as_ref())
    }

    /// Gives each chosen clip its contacts: from `file` for a lone one, and from its NAME.CLIP.json for one of several.
    pub(super) fn read_contacts_of_each(&mut self, file: &Path) -> Result<()> {
        for (clip, name) in self.names_in_files() {
            let file = name.map_or(file.to_owned(), |name| file.with_extension(format!("{name}.json")));
            self.give_contacts(clip, formats::read_contacts(&file)?, &file)?;
        }
        Ok(())
    }

    /// Each chosen clip with, if there are several, a name of its own that any disk takes.
    pub(crate) fn names_in_files(&self) -> Vec<(usize, Option<String>)> {
        let (clips, mut taken) = (self.clips(), std::collections::HashSet::new());
        let named = |&clip: &usize| {
            let mut name = self.source.clips[clip]
                .0
                .replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
            while !taken.insert(name.to_lowercase()) {
                name += &format!("_{clip}");
            }
            (clip, (clips.len() > 1).then_some(name))
        };
        clips.iter().map(named).collect()
    }

    fn give_contacts(&mut self, clip: usize, marks: Vec<ContactMark>, blamed: &Path) -> Result<&mut Self> {
        let (name, clip) = &self.source.clips[clip];
        ByPart::from_marks(&marks, self.source.performer().rig(), clip.frame_time, clip.frame_count)
            .map_err(|problem| PipelineError::Contacts { file: blamed.to_owned(), problem })?;
        self.work.clip_mut(&self.source.file, name).contacts = Some(marks);
        Ok(self)
    }
}
