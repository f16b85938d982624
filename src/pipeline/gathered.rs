//! The clips of any number of files, on one character and on their way into its file.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::error::{PipelineError, Result};
use super::outgoing::Outgoing;
use super::root_bone;
use crate::formats::{self, Document, Export, ExportOptions, Exported, Format, Regrown};
use crate::mannequin;
use crate::rig::Character;
use crate::warning::{Warning, WarningKind};

/// Solved clips that wait to be written.
#[derive(Clone, Debug)]
pub(crate) struct Gathered {
    /// The character's file.
    pub(super) document: Document,
    pub(super) character: Arc<Character>,
    pub(super) options: ExportOptions,
    pub(super) clips: Vec<Outgoing>,
}

impl Gathered {
    /// Takes the clips of `other`, which are on the same character.
    pub fn join(&mut self, other: Self) {
        self.clips.extend(other.clips);
    }

    /// Writes the character's file with the clips in it.
    pub fn write(mut self, path: &Path, overwrite: bool) -> Result<Exported> {
        if self.options.is_alone
            && let [only] = &mut self.clips[..]
        {
            (self.document, only.replaces) = self.document.with_no_clip_but(only.replaces, path)?;
        }
        let mut warnings = self.tell_names_apart(path)?;
        let regrown = match &self.options.root_bone {
            Some(name) => {
                warnings.extend(self.look_alike(name));
                root_bone::fill(name, (&self.document, &self.character), &mut self.clips, path)?
            }
            None => Regrown::unchanged(&self.document),
        };
        let needs_body = self.document.asset.model.meshes.is_empty()
            && matches!(Format::of(path), Some(Format::Glb | Format::Fbx));
        let fallback_model = needs_body.then(|| regrown.model(&mannequin::body(&self.character)));
        self.options.played = self.clips.iter().map(|it| (it.clip.name.clone(), it.played.clone())).collect();
        let export = Export { fallback_model, ..self.export() };
        let mut exported = formats::export_with(&regrown.document, &export, &self.options, path, overwrite)?;
        exported.warnings.extend(warnings);
        Ok(exported)
    }

    /// Each clip with the index that it replaces, or that it is added at.
    pub(super) fn export(&self) -> Export {
        let mut added = self.document.asset.clips.len()..;
        let placed =
            |it: &Outgoing| (it.replaces.or_else(|| added.next()).unwrap_or_default(), it.clip.clone());
        Export {
            clips: self.clips.iter().map(placed).collect(),
            world_from_model: self.character.world_from_model,
            fallback_model: None,
        }
    }

    /// A clip that is added never replaces one: a name that is taken gets a number.
    fn tell_names_apart(&mut self, path: &Path) -> Result<Vec<Warning>> {
        let own = &self.document.asset.clips;
        let is_kept = |index: &usize| {
            self.clips.iter().all(|it| it.replaces != Some(*index))
                && self.document.keeps_other_clips(path, &self.options)
        };
        let mut taken: HashSet<String> =
            (0..own.len()).filter(is_kept).map(|index| own[index].name.clone()).collect();
        let mut warnings = Vec::new();
        for Outgoing { clip, replaces, .. } in &mut self.clips {
            let numbered = (2..).map(|number| format!("{} {number}", clip.name));
            let free = [clip.name.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| !taken.contains(name))
                .unwrap_or_default();
            match replaces {
                Some(index) if free != clip.name && own[*index].name != clip.name => {
                    let why = format!("the file has another clip \"{}\"", clip.name);
                    return Err(PipelineError::BadOption { name: "name".to_owned(), why });
                }
                None if free != clip.name => {
                    warnings.push(WarningKind::Lost.warn(format!(
                        "there is already a clip \"{}\", so the new one is \"{free}\"",
                        clip.name
                    )));
                    clip.name = free;
                }
                _ => {}
            }
            taken.insert(clip.name.clone());
        }
        Ok(warnings)
    }

    /// Some engines take two names that differ only in case for one.
    fn look_alike(&self, name: &str) -> Option<Warning> {
        let skeleton = self.character.skeleton();
        let other = skeleton
            .joints
            .iter()
            .find(|joint| joint.name.eq_ignore_ascii_case(name))
            .filter(|_| skeleton.find(name).is_none())?;
        Some(WarningKind::Joints.warn(format!(
            "the bone \"{name}\" is added, though there is a \"{}\"; spell it so to fill that one",
            other.name
        )))
    }
}
