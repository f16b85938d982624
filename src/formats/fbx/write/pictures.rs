//! Takes a patched file's pictures along to its new place.

use std::path::{Component, Path};

use super::record::Record;
use super::scene::Scene;
use crate::formats::disk::{read_file, relative_path};
use crate::formats::encoded::Companion;
use crate::formats::error::Result;
use crate::formats::fbx::source::Source;

/// The pictures to copy beside the export at `path`. One that would replace another file there, or lie outside that
/// folder, goes into the scene instead.
pub(super) fn take_along(scene: &mut Scene, source: &Source, path: &Path) -> Result<Vec<Companion>> {
    let mut companions: Vec<Companion> = Vec::new();
    for picture in &source.pictures {
        let is_own = |text: &[u8]| {
            let recorded = String::from_utf8_lossy(text);
            recorded
                .rsplit(['/', '\\'])
                .next()
                .and_then(relative_path)
                .is_some_and(|name| picture.ends_with(name))
        };
        let relative = picture.strip_prefix(&source.folder).unwrap_or(picture);
        let (bytes, place) = (read_file(picture)?, path.with_file_name("").join(relative));
        if companions.iter().any(|it| it.path == place) || read_file(&place).is_ok_and(|there| there == bytes)
        {
            continue;
        }
        let stays_inside =
            relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if stays_inside && place.symlink_metadata().is_err() {
            companions.push(Companion { path: place, bytes });
            continue;
        }
        for id in scene.all("Video") {
            let names = ["RelativeFilename", "Filename"].map(|name| scene.object(id).child(name)?.text_at(0));
            if names.into_iter().flatten().any(is_own) {
                *scene.object_mut(id).child_mut("Content") = Record::new("Content").raw(&bytes);
            }
        }
    }
    Ok(companions)
}
