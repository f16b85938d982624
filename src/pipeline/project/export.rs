//! Writes a project's result.

use std::path::Path;

use super::solve::Failure;
use super::{Loaded, Pane, ROOT_SCALE, Work, shapes_take};
use crate::base::progress::Progress;
use crate::body::anim::Clip;
use crate::body::rig::Character;
use crate::formats::{self, Export, Exported};
use crate::pipeline::bake::Bake;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExportChoices {
    /// Fixes every clip of the file, each with its own edits.
    pub all_clips: bool,
    /// The root scale and game conditions are there to provoke sliding, so an export has them only on request.
    pub with_root_scale: bool,
    /// Fails rather than replace a file.
    pub keep_existing: bool,
}

/// Solves clip `open` of `loaded` as `pane` does, and writes it to `path`.
pub(crate) fn export(
    (loaded, open): (&Loaded, usize),
    work: &Work,
    pane: &Pane,
    choices: ExportChoices,
    path: &Path,
    progress: &Progress,
) -> Result<Exported, Failure> {
    if formats::inputs::is_same_file(path, &loaded.file) {
        return Err(
            "The project still reads this file, and would fix it twice. Export under another name.".into()
        );
    }
    let (character, count) = (&loaded.character, loaded.document.asset.clips.len());
    let mut clips = Vec::new();
    for index in (0..count).filter(|&index| choices.all_clips || index == open) {
        progress.report(clips.len() as f32 / count as f32)?;
        let mut tuning = loaded.tuning(index, work);
        tuning.0.retain(|key, _| choices.with_root_scale || (key != ROOT_SCALE && !key.starts_with("game.")));
        if let Some(pinned) = &pane.pinned {
            tuning = tuning.only(shapes_take).with(&pinned.only(|group| !shapes_take(group)));
        }
        let (take, settings) = (loaded.take(index, &tuning, work)?, tuning.settings(character.leg_length));
        // One clip reports its own progress; many are counted.
        let uncounted = Progress::default();
        let bake =
            Bake::new(take, pane.method, &settings, if choices.all_clips { &uncounted } else { progress })?;
        bake.chains.as_ref().map_err(|error| format!("{}: {error}", bake.clip.name))?;
        clips.push((index, bake.export_clip()));
    }
    progress.report(1.0)?;
    Ok(formats::export(&loaded.document, &export_of(character, clips), path, !choices.keep_existing)?)
}

/// `clips`, each with the index of the one that it replaces, ready to write.
pub(crate) fn export_of(character: &Character, clips: Vec<(usize, Clip)>) -> Export {
    let fallback_model = Some(crate::body::mannequin::body(character));
    Export { clips, world_from_model: character.world_from_model, fallback_model }
}
