//! Keeps a command from writing over what it reads, even with `--force`.

use std::path::{Path, PathBuf};

use super::outcome::Result;
use crate::formats::Format;
use crate::formats::inputs::is_same_file;
use crate::pipeline::Options;
use crate::project;
use crate::terrain::Shape;

/// The files that an animation file refers to: buffers and textures.
const COMPANIONS: [&str; 5] = ["bin", "png", "jpg", "jpeg", "webp"];

/// What an output is. One may replace an input of its own kind, which is how that input is updated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Written {
    Animation,
    Contacts,
    Preset,
    Report,
    #[cfg(feature = "viewer")]
    Picture,
}

impl Options {
    /// Fails if `output` is a file of another kind that these options read for any of `inputs`, or by its
    /// name part of an animation, as when a pattern such as `*.bvh` lands after an option.
    pub(super) fn guard<'a>(
        &self,
        output: &Path,
        written: Written,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let Ok(target) = output.canonicalize() else { return Ok(()) };
        let is_text = matches!(written, Written::Contacts | Written::Preset | Written::Report);
        let is_companion = |path: &Path| {
            path.extension().is_some_and(|own| COMPANIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        let holds_work = |path: &Path| {
            project::is_project(path)
                || (written != Written::Animation && Format::of(path).is_some())
                || (is_text && is_companion(path))
        };
        let ground = self.ground.as_ref().and_then(|ground| match &ground.shape {
            Shape::Mesh(path) => Some(path.clone()),
            _ => None,
        });
        let contacts = inputs.into_iter().filter_map(|input| self.contacts_of(input));
        let mut read = (contacts.filter(|_| written != Written::Contacts))
            .chain(self.preset.clone().filter(|_| written != Written::Preset))
            .chain(ground);
        if target.is_file()
            && (holds_work(output) || holds_work(&target) || read.any(|it| is_same_file(&it, output)))
        {
            return refuse(output);
        }
        Ok(())
    }
}

/// Fails if `output` is a texture of what `pipeline` shows.
#[cfg(feature = "viewer")]
pub(super) fn spare_textures(output: &Path, pipeline: &crate::pipeline::Pipeline) -> Result<()> {
    if pipeline.source.pictures().iter().any(|it| is_same_file(it, output)) { refuse(output) } else { Ok(()) }
}

fn refuse(output: &Path) -> Result<()> {
    let output = output.display();
    Err(format!("{output}: footlock reads this file, so it will not write over it; choose another name")
        .into())
}

/// Fails if two outputs of one command are the same file.
pub(super) fn differ(one: Option<&Path>, other: Option<&Path>) -> Result<()> {
    // Neither need exist yet, so only their names can show that a disk which ignores case would join them.
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let spelling = |path: &Path| project::absolute(path).to_string_lossy().to_lowercase();
    match one.zip(other).filter(|(one, other)| {
        is_same_file(&project::absolute(one), &project::absolute(other))
            || (ignores_case && spelling(one) == spelling(other))
    }) {
        Some((path, _)) => Err(format!("{}: two outputs cannot share one file", path.display()).into()),
        None => Ok(()),
    }
}
