use std::path::Path;

use super::document::{Document, Source, parse};
use super::encoded::{Companion, Encoded, Export};
use super::error::{FormatError, Problem, Result};
use super::format::Format;
use super::pending::{PendingFile, write_whole};
use super::{bvh, gltf, verify};
use crate::body::anim::Clip;

/// What a finished export has to report.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// The furthest that any joint of the file, read back, was from the solved clips, in metres.
    pub largest_error: f32,
    /// What the format could not hold.
    pub warnings: Vec<String>,
}

/// Writes `document` with solved clips to `path`, in the format that its extension names.
///
/// The result is read back and compared with the clips before it is renamed into place, so a
/// failed or interrupted export leaves an existing file whole.
pub fn export(
    document: &Document,
    export: &Export,
    path: impl AsRef<Path>,
    overwrite: bool,
) -> Result<Exported, FormatError> {
    let path = path.as_ref();
    let blame = |problem: Problem| problem.in_file(path);
    check_clips(document, export).map_err(blame)?;
    let mut encoded = encode(document, export, path).map_err(blame)?;
    let mut file = PendingFile::create(path, overwrite)?;
    // Encoding again finds the name taken, and embeds that file, so each round has one fewer.
    while !place_companions(&encoded.companions)? {
        encoded = encode(document, export, path).map_err(blame)?;
    }
    let Encoded { bytes, expected, warnings, .. } = encoded;
    file.append(&bytes)?;
    let reloaded = parse(path, bytes).map_err(|problem| blame(Problem::Mismatch(problem.to_string())))?;
    let largest_error =
        verify::compare(&document.asset, export, &reloaded.asset, &expected).map_err(blame)?;
    file.keep()?;
    Ok(Exported { largest_error, warnings })
}

/// False where another export has taken one of their names in the meantime.
fn place_companions(companions: &[Companion]) -> Result<bool, FormatError> {
    for Companion { path, bytes } in companions {
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(|error| Problem::Io(error).in_file(path))?;
        match write_whole(path, bytes, false) {
            Err(FormatError { problem: Problem::Exists, .. }) => return Ok(false),
            written => written?,
        }
    }
    Ok(true)
}

fn check_clips(document: &Document, export: &Export) -> Result<()> {
    let asset = &document.asset;
    for (index, clip) in &export.clips {
        if *index >= asset.clips.len() + export.clips.len()
            || clip.joints.len() != asset.skeleton.joints.len()
        {
            return Err(Problem::Invalid(format!("the clip \"{}\" is not one of the source's", clip.name)));
        }
    }
    Ok(())
}

fn encode(document: &Document, export: &Export, path: &Path) -> Result<Encoded> {
    match (Format::of(path), &*document.source) {
        (Some(Format::Bvh), Source::Bvh(source)) => {
            Ok(bvh::rewrite(source, &document.asset, only_clip(export)?))
        }
        (Some(Format::Bvh), _) => {
            bvh::convert(&document.asset, only_clip(export)?, export.world_from_model.x_axis.length())
        }
        (Some(format @ (Format::Gltf | Format::Glb)), Source::Gltf(source)) => gltf::patch(
            source,
            &document.asset,
            &export.clips,
            &document.part_marks,
            path,
            format == Format::Glb,
        ),
        (Some(Format::Glb), _)
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) =>
        {
            gltf::convert(&document.asset, export, &document.part_marks)
        }
        (Some(Format::Fbx), _) => Err(Problem::Unsupported(
            "footlock cannot write FBX, because no mature library does: export as .glb or .bvh".into(),
        )),
        _ => Err(Problem::Unsupported(
            "export as .glb or .bvh; .gltf, .vrm and .vrma are written only from a source of that kind"
                .into(),
        )),
    }
}

fn only_clip(export: &Export) -> Result<&Clip> {
    match &export.clips[..] {
        [(_, clip)] => Ok(clip),
        [] => Err(Problem::Unsupported("a BVH file needs a clip, and there is none".into())),
        clips => Err(Problem::Unsupported(format!(
            "a BVH file holds one clip, not {}: choose one with --clip, or export as .glb",
            clips.len()
        ))),
    }
}
