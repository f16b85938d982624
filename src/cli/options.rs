//! How the commands open files with their options.

use std::path::Path;

use super::Result;
use super::console::notify;
use crate::formats::inputs::Input;
use crate::formats::{Format, FormatError, Problem};
use crate::pipeline::{Options, Pipeline};
use crate::warning::Warning;

impl Options {
    pub(super) fn refuse_all_actors(&self) -> Result<()> {
        if self.takes_all_actors() {
            return Err("this command works on one character, so give --actor a name or an index".into());
        }
        Ok(())
    }

    /// Opens an animation file or a project, and prints its warnings.
    pub(super) fn open_aloud(&self, path: &Path) -> Result<Pipeline> {
        Ok(warn_of(path, self.open(path)?))
    }

    #[cfg(feature = "viewer")]
    pub(super) fn refuse_for_project(&self) -> Result<()> {
        if *self == Self::default() {
            Ok(())
        } else {
            Err(crate::pipeline::PipelineError::ProjectHasItsOwn.into())
        }
    }

    /// Opens a file that must have legs and one clip, or one that is chosen, and gives that clip's index.
    pub(super) fn open_clip(&self, path: &Path) -> Result<(Pipeline, usize)> {
        self.refuse_all_actors()?;
        let pipeline = self.open_aloud(path)?;
        pipeline.require_motion()?;
        let clip = pipeline.only_clip()?;
        Ok((pipeline, clip))
    }

    /// Opens one of several inputs. A file that was only found in a folder and has no animation, such
    /// as a prop, gives `None`.
    pub(super) fn open_input(&self, input: &Input) -> Result<Option<Pipeline>> {
        self.for_input(input).open_found(input, false)
    }

    /// Like [`Self::open_input`], for a gate, which must not pass a file that it cannot read.
    pub(super) fn open_gated(&self, input: &Input) -> Result<Option<Pipeline>> {
        self.for_input(input).open_found(input, true)
    }

    /// These options with, in place of a folder of contacts, its subfolder that mirrors that of `input`, if it has one.
    pub(super) fn for_input(&self, input: &Input) -> Self {
        let mirrored =
            self.contacts.as_ref().zip(input.relative.parent()).map(|(folder, sub)| folder.join(sub));
        Self { contacts: mirrored.filter(|it| it.is_dir()).or(self.contacts.clone()), ..self.clone() }
    }

    /// Fails if two of `inputs` would take their contacts from one file of a folder.
    pub(super) fn refuse_shared_contacts(&self, inputs: &[Input]) -> Result<()> {
        let mut takers = std::collections::HashMap::new();
        for input in inputs.iter().filter(|_| self.contacts.as_ref().is_some_and(|it| it.is_dir())) {
            let file = self.for_input(input).contacts_of(&input.path).unwrap_or_default();
            if let Some(other) = takers.insert(file.clone(), &input.path) {
                let [one, other, file] = [other, &input.path, &file].map(|path| path.display());
                return Err(format!("{one} and {other} would both take their contacts from {file}; give each its own, in subfolders like theirs").into());
            }
        }
        Ok(())
    }

    fn open_found(&self, input: &Input, is_gate: bool) -> Result<Option<Pipeline>> {
        if !input.is_from_folder {
            return self.open_aloud(&input.path).map(Some);
        }
        let is_array = matches!(Format::of(&input.path), Some(Format::Npy | Format::Npz));
        let why = match self.read(&input.path) {
            Ok(document) if document.asset.clips.is_empty() => "there is no animation in it".to_owned(),
            // NumPy files hold all sorts of things.
            Err(FormatError { problem: Problem::Unsupported(why), .. }) if is_array && !is_gate => why,
            read => return Ok(Some(warn_of(&input.path, self.apply(read?)?))),
        };
        notify(format_args!("skipped: {}: {why}", input.path.display()));
        Ok(None)
    }

    /// The bundled demo, with its root too fast unless these options say otherwise.
    #[cfg(feature = "viewer")]
    pub(super) fn open_demo(&self) -> Result<Pipeline> {
        use crate::demo::bundled::{CLIPS, ROUGH, ROUGH_CLIP};
        let is_rough = self.clip.as_ref().is_some_and(|clip| clip.trim().eq_ignore_ascii_case(ROUGH_CLIP));
        let file = if is_rough { ROUGH } else { CLIPS };
        let pipeline =
            self.apply_over(crate::project::Project::demo().work, file.path().into(), file.open())?;
        Ok(warn_of(Path::new(file.file_name), pipeline))
    }
}

/// Prints the warnings of `pipeline`, which was opened from `path`, and hands it on.
pub(super) fn warn_of(path: &Path, pipeline: Pipeline) -> Pipeline {
    print_warnings(path, &pipeline.warnings());
    pipeline
}

pub(super) fn print_warnings(path: &Path, warnings: &[Warning]) {
    for warning in warnings {
        notify(format_args!("warning: {}: {}", path.display(), with_flags(warning)));
    }
}

/// `warning`, with the flag that settles it.
pub(super) fn with_flags(warning: &Warning) -> String {
    warning.with_advice(|name, value| value.map_or(format!("--{name}"), |value| format!("--{name} {value}")))
}
