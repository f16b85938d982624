use super::events;
use std::path::Path;

use super::details::Details;
use super::document::{Document, ReadOptions, Source, parse};
use super::encoded::{Companion, Encoded, Export, Shaping};
use super::error::{FormatError, Problem, Result};
use super::format::Format;
use super::pending::{PendingFile, write_whole};
use super::shaping::{ContactsAs, ExportOptions, with_lead};
use super::{bvh, fbx, gltf, numpy, verify};
use crate::anim::Clip;
use crate::warning::Warning;

/// What a finished export has to report.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// The furthest that any joint of the file, read back, was from the solved clips, in metres.
    pub largest_error: f32,
    /// What the format could not hold.
    pub warnings: Vec<Warning>,
}

/// Writes `document` with solved clips to `path`, in the format that its extension names.
///
/// The result is read back and compared with the clips before it is renamed into place, so a
/// failed or interrupted export leaves an existing file whole.
pub fn export_with(
    document: &Document,
    export: &Export,
    options: &ExportOptions,
    path: impl AsRef<Path>,
    overwrite: bool,
) -> Result<Exported, FormatError> {
    let path = path.as_ref();
    let blame = |problem: Problem| problem.in_file(path);
    check_clips(document, export).map_err(blame)?;

    let (is_cut, mut with_curves) = (options.is_cut(), std::collections::HashMap::new());
    let (mut export, mut listed) = (export.clone(), Vec::new());
    for (index, clip) in &mut export.clips {
        // A file that is patched keeps its own clock. In a new one, a held start has to be frames.
        let is_patched = document.is_patched_by(path);
        if !is_patched && !is_cut {
            *clip = with_lead(clip, document.held_start(*index)).map_err(blame)?;
        }
        let held = clip.frame_count;
        *clip = options.shape(clip).map_err(blame)?;
        let played =
            options.played.get(&clip.name).map(|it| it.reshaped(held, clip.frame_count)).unwrap_or_default();
        let repeats_first = played.repeats_first;
        with_curves
            .extend((options.contacts == Some(ContactsAs::Curves)).then(|| (clip.name.clone(), played)));
        let is_retimed =
            |own: &Clip| (own.frame_count, own.frame_time) != (clip.frame_count, clip.frame_time);
        let is_restarted =
            Format::of(path) == Some(Format::Fbx) && document.asset.clips.get(*index).is_none_or(is_retimed);
        let lead = if is_patched && !is_cut && !is_restarted { document.lead(*index) } else { 0.0 };
        listed.extend(
            (options.contacts == Some(ContactsAs::Events))
                .then(|| events::of_clip(clip, lead, repeats_first)),
        );
    }
    let events = (options.contacts == Some(ContactsAs::Events)).then(|| events::file(listed));
    if !options.is_alone {
        add_other_takes(document, &mut export, path);
    }
    let shaping =
        &Shaping { skipped_frames: options.first_frame(), with_curves, is_cut, is_alone: options.is_alone };

    let mut encoded = encode(document, &export, shaping, path).map_err(blame)?;
    let mut file = PendingFile::create(path, overwrite)?;
    let events_file = events
        .as_ref()
        .map(|_| PendingFile::create(&ContactsAs::events_path(path), overwrite))
        .transpose()?;
    // Encoding again finds the name taken, and embeds that file, so each round has one fewer.
    while !place_companions(&encoded.companions)? {
        encoded = encode(document, &export, shaping, path).map_err(blame)?;
    }
    let Encoded { bytes, expected, warnings, .. } = encoded;
    bytes.parts().try_for_each(|part| file.append(&part.read().map_err(blame)?))?;
    let solved: Vec<Clip> = export.clips.iter().map(|(_, clip)| clip.clone()).collect();
    let reloaded = parse(path, bytes, ReadOptions::default(), &solved)
        .and_then(|reloaded| reloaded.on_bodies_of(document))
        .map_err(|problem| blame(Problem::Mismatch(problem.to_string())))?;
    let largest_error =
        verify::compare(&document.asset, &export, &reloaded.asset, &expected).map_err(blame)?;
    file.keep()?;
    events_file.zip(events).map(|(file, text)| file.keep_with(text.as_bytes())).transpose()?;
    Ok(Exported { largest_error, warnings })
}

/// What an export would write to a file called `name`, and its warnings, without reading it back.
/// A `.gltf` that needs files beside it is refused.
pub fn to_bytes(
    document: &Document,
    export: &Export,
    name: impl AsRef<Path>,
) -> Result<(Vec<u8>, Vec<Warning>), FormatError> {
    let path = name.as_ref();
    let in_memory = || {
        check_clips(document, export)?;
        let mut export = export.clone();
        add_other_takes(document, &mut export, path);

        let Encoded { bytes, warnings, companions, .. } =
            encode(document, &export, &Shaping::default(), path)?;
        let needs_files = || Problem::Unsupported("it needs other files beside it, so make a .glb".into());
        companions.is_empty().then_some((bytes.into_vec()?, warnings)).ok_or_else(needs_files)
    };
    in_memory().map_err(|problem| problem.in_file(path))
}

/// An FBX file that cannot be patched is made anew, and still keeps the takes that were not solved.
fn add_other_takes(document: &Document, export: &mut Export, path: &Path) {
    if matches!((Format::of(path), &*document.source), (Some(Format::Fbx), Source::Fbx(source)) if !source.can_be_patched())
    {
        let clips = document.asset.clips.iter().cloned().enumerate();
        let others: Vec<_> =
            clips.filter(|(index, _)| export.clips.iter().all(|(solved, _)| solved != index)).collect();
        export.clips.extend(others);
        export.clips.sort_by_key(|(index, _)| *index);
    }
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

fn encode(document: &Document, export: &Export, shaping: &Shaping, path: &Path) -> Result<Encoded> {
    let (asset, format) = (&*document.asset, Format::of(path));
    if !shaping.with_curves.is_empty() && matches!(format, Some(Format::Bvh | Format::Npy | Format::Npz)) {
        return Err(Problem::Unsupported(
            "only FBX and glTF hold contacts as curves; write them as events".into(),
        ));
    }
    let is_container = matches!(&*document.source, Source::Numpy(source) if source.is_container());
    if !is_container && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("smpl")) {
        return Err(Problem::Unsupported("a .smpl file is written only from a source of that kind".into()));
    }
    let details = || match &*document.source {
        Source::Gltf(source) => gltf::details(source),
        Source::Fbx(source) => source.details.clone(),
        Source::Numpy(source) => Details::lacking(source.unread()),
        _ => Details::default(),
    };
    let details = || details().with_joint_added(document.added_joint);
    let as_new_scene =
        |convert: fn(_, _, &Details, _) -> Result<Encoded>| convert(asset, export, &details(), shaping);
    let mut encoded = match (format, &*document.source) {
        (Some(Format::Bvh), Source::Bvh(source)) => {
            bvh::rewrite(source, asset, only_clip(export, "a BVH file")?)
        }
        (Some(Format::Bvh), _) => {
            bvh::convert(asset, only_clip(export, "a BVH file")?, export.world_from_model.x_axis.length())
        }
        (Some(format @ (Format::Gltf | Format::Glb)), Source::Gltf(source)) => {
            gltf::patch(source, asset, &export.clips, shaping, path, format == Format::Glb)
        }
        (Some(Format::Glb), _)
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) =>
        {
            as_new_scene(gltf::convert)
        }
        (_, Source::Made) if Format::is_vrm_animation(path) => {
            gltf::vrm_animation(asset, only_clip(export, "a .vrma file")?)
        }
        (Some(Format::Fbx), Source::Fbx(source)) if source.can_be_patched() => {
            fbx::patch(source, asset, &export.clips, shaping, path)
        }
        (Some(Format::Fbx), _) => as_new_scene(fbx::convert),
        (Some(format @ (Format::Npy | Format::Npz)), Source::Numpy(source))
            if source.is_zip() == (format == Format::Npz) =>
        {
            numpy::patch(source, asset, &export.clips)
        }
        (Some(Format::Npz), _) => {
            numpy::convert(asset, only_clip(export, "a new .npz")?, export.world_from_model)
        }
        _ => Err(Problem::Unsupported(
            "export as .glb or .bvh, or as .fbx, .vrma or .npz; .gltf, .vrm and .npy are written \
             only from a source of that kind"
                .into(),
        )),
    }?;
    if !document.is_patched_by(path) {
        let is_written = |index: &usize| shaping.is_alone || export.clips.iter().any(|(own, _)| own == index);
        let others =
            (0..asset.clips.len()).filter(|index| !is_written(index)).map(|index| &*asset.clips[index].name);
        encoded.warnings.extend(details().loss_warning(format, asset, &others.collect::<Vec<_>>()));
    }
    Ok(encoded)
}

fn only_clip<'a>(export: &'a Export, file: &str) -> Result<&'a Clip> {
    match &export.clips[..] {
        [(_, clip)] => Ok(clip),
        [] => Err(Problem::Unsupported(format!("{file} needs a clip, and there is none"))),
        clips => Err(Problem::Unsupported(format!(
            "{file} holds one clip, not {}: choose one with --clip, or export as .glb or .fbx",
            clips.len()
        ))),
    }
}
