use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::Bytes;
use super::disk::{load_start, read_file};
use super::error::{FormatError, Problem, Result};
use super::format::Format;
use super::{bvh, fbx, gltf, limits, made, numpy, reach};
use crate::anim::{Asset, Clip, Skeleton};
use crate::math::UpAxis;
use crate::settings::BoneNames;
use crate::warning::WarningKind;

/// A file that has been read. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Document {
    /// Where it was read from.
    pub path: PathBuf,
    /// What it holds.
    pub asset: Arc<Asset>,
    pub(super) source: Arc<Source>,
    /// A joint of the asset that the source lacks.
    pub(super) added_joint: Option<usize>,
}

/// What an export in the file's own format starts from.
#[derive(Debug)]
pub(super) enum Source {
    Bvh(bvh::Source),
    Gltf(gltf::Source),
    Fbx(fbx::Source),
    Numpy(Box<numpy::Source>),
    /// Nothing to start from, since it was made here.
    Made,
}

/// How [`open_with`] reads a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// As [`Document::with_frame_rate`], and also opens a BVH file whose own frame time is impossible.
    pub frame_rate: Option<f64>,
}

impl Document {
    /// The same character with `clip` alone, which an export writes as a new file.
    #[cfg(feature = "viewer")]
    pub(crate) fn with_only(&self, clip: Clip) -> Self {
        let asset = Arc::new(Asset { clips: vec![clip], ..Asset::clone(&self.asset) });
        Self { path: self.path.clone(), asset, source: Arc::new(Source::Made), added_joint: None }
    }

    /// Whether an export to `path` is the source's own file with other keys.
    pub(super) fn is_patched_by(&self, path: &Path) -> bool {
        match (Format::of(path), &*self.source) {
            (Some(Format::Gltf | Format::Glb), Source::Gltf(_)) | (Some(Format::Bvh), Source::Bvh(_)) => true,
            (Some(Format::Fbx), Source::Fbx(source)) => source.can_be_patched(),
            (Some(format @ (Format::Npy | Format::Npz)), Source::Numpy(source)) => {
                source.is_zip() == (format == Format::Npz)
            }
            _ => false,
        }
    }

    /// How long the clip at this index holds its first pose before its first frame, in seconds by its own rate.
    pub(crate) fn lead(&self, index: usize) -> f64 {
        let frames = match &*self.source {
            Source::Gltf(source) => source.lead_frames(index),
            Source::Fbx(source) => source.lead_frames(index),
            _ => None,
        };
        frames.zip(self.asset.clips.get(index)).map_or(0.0, |(frames, clip)| frames * clip.frame_time)
    }

    /// The part of that which is the clip's own. A take of an FBX file often only spans its scene's timeline.
    pub(crate) fn held_start(&self, index: usize) -> f64 {
        if matches!(&*self.source, Source::Gltf(_)) { self.lead(index) } else { 0.0 }
    }

    /// The file's own map of its bones, as a VRM has. Empty for any other.
    pub fn declared_bones(&self) -> BoneNames {
        match &*self.source {
            Source::Gltf(source) => gltf::bone_names(source, &self.asset.skeleton),
            _ => BoneNames::default(),
        }
    }

    /// The picture files that it refers to.
    pub fn pictures(&self) -> Vec<PathBuf> {
        match &*self.source {
            Source::Gltf(source) => source.pictures(),
            Source::Fbx(source) => source.pictures.clone(),
            _ => Vec::new(),
        }
    }

    /// The same document with every clip's frames played at `rate` a second, whatever the file says.
    pub fn with_frame_rate(&self, rate: f64) -> Result<Self, FormatError> {
        Ok(self.with_frame_time(limits::frame_time(rate).map_err(|problem| problem.in_file(&self.path))?))
    }

    /// An SMPL array on the body that the model in `file` makes of its `betas`. Any other document stays as it is.
    pub(crate) fn with_body_model(&self, file: &Path) -> Result<Self, FormatError> {
        match &*self.source {
            Source::Numpy(source) if source.is_smpl() => {
                let shaped = self.of_arrays(source.shaped_by(&*numpy::BodyModel::open(file)?));
                let mut shaped = shaped.map_err(|problem| problem.in_file(&self.path))?;
                // A frame rate may have been given since it was read.
                if !self.is_rate_in_doubt() {
                    shaped = shaped.with_frame_time(self.asset.clips[0].frame_time);
                }
                Ok(shaped)
            }
            _ => Ok(self.clone()),
        }
    }

    /// An array of rotations does not hold its body, so one that is read back gets that of its `source`.
    pub(super) fn on_bodies_of(self, source: &Self) -> Result<Self> {
        match (&*self.source, &*source.source) {
            (Source::Numpy(own), Source::Numpy(other)) => {
                own.on_bodies_of(other).map_or(Ok(self.clone()), |it| self.of_arrays(it))
            }
            _ => Ok(self),
        }
    }

    fn of_arrays(&self, source: numpy::Source) -> Result<Self> {
        let asset = source.asset()?;
        reach::check(&asset)?;
        Ok(Self { asset: Arc::new(asset), source: Arc::new(Source::Numpy(source.into())), ..self.clone() })
    }

    fn with_frame_time(&self, frame_time: f64) -> Self {
        let mut document = self.clone();
        let asset = Arc::make_mut(&mut document.asset);
        asset.clips.iter_mut().for_each(|clip| set_frame_time(clip, frame_time));
        asset.warnings.retain(|warning| !matches!(warning.kind, WarningKind::FrameRate(_)));
        document
    }

    /// Whether the file gives no frame rate, or one that is hard to believe.
    pub(crate) fn is_rate_in_doubt(&self) -> bool {
        self.asset.warnings.iter().any(|warning| matches!(warning.kind, WarningKind::FrameRate(_)))
    }
}

/// Reads the file at `path`, in the format that its extension names.
pub fn open(path: impl AsRef<Path>) -> Result<Document, FormatError> {
    open_with(path, ReadOptions::default())
}

/// Like [`open`], with choices.
pub fn open_with(path: impl AsRef<Path>, options: ReadOptions) -> Result<Document, FormatError> {
    let path = path.as_ref();
    let read = || {
        std::fs::metadata(path)?;
        let bytes = match readable_format(path)? {
            Format::Bvh | Format::Glb => load_start(path, u64::MAX)?,
            _ => read_file(path)?.into(),
        };
        parse(path, bytes, options, &[])
    };
    read().map_err(|problem| problem.in_file(path))
}

/// Reads a file that is already in memory. `name` gives its format, and its place for any files
/// that it refers to.
pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Result<Document, FormatError> {
    parse(name.as_ref(), bytes.into().into(), ReadOptions::default(), &[])
        .map_err(|problem| problem.in_file(name.as_ref()))
}

/// A document of a skeleton and clips that were made in code, which are checked as a file's are.
///
/// Errors call it `name`. `unit` and `up` are what its maker says of its space, and count as much as a file's word.
pub fn from_clips(
    name: impl AsRef<Path>,
    skeleton: Skeleton,
    clips: Vec<Clip>,
    (unit, up): (Option<f32>, Option<UpAxis>),
) -> Result<Document, FormatError> {
    let path = name.as_ref().to_owned();
    let declared_unit = unit.filter(|unit| unit.is_normal() && *unit > 0.0);
    let asset = Asset { skeleton, clips, declared_unit, declared_up: up, ..Asset::default() };
    (made::check(&asset.skeleton, &asset.clips).and_then(|()| reach::check(&asset)))
        .map_err(|problem| problem.in_file(&path))?;
    Ok(Document { path, asset: Arc::new(asset), source: Arc::new(Source::Made), added_joint: None })
}

fn readable_format(path: &Path) -> Result<Format> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("footlock")) {
        return Err(Problem::Unsupported(
            "a project is for the window, the commands and `Pipeline::open`; an animation file is needed here".into(),
        ));
    }
    if path
        .extension()
        .is_some_and(|it| ["pkl", "pt", "pth"].iter().any(|known| it.eq_ignore_ascii_case(known)))
    {
        return Err(Problem::Unsupported(
            "it is a pickle, which is a program, and footlock never runs one. If you trust it, load it in Python with \
             joblib.load or torch.load, and save one person's dictionary of arrays: numpy.savez(\"new.npz\", **arrays)"
                .into(),
        ));
    }
    Format::of(path).ok_or_else(|| {
        Problem::Unsupported(format!(
            "footlock reads files that end in .{}",
            Format::ALL_EXTENSIONS.join(", .")
        ))
    })
}

/// The file is `likely` to hold these clips, whose tracks it then shares instead of holding them again.
pub(super) fn parse(path: &Path, bytes: Bytes, options: ReadOptions, likely: &[Clip]) -> Result<Document> {
    let format = readable_format(path)?;
    if bytes.is_empty() {
        return Err(Problem::Invalid("the file is empty".into()));
    }
    if bytes.within(0..64).read()?.starts_with(b"version https://git-lfs") {
        return Err(Problem::Invalid("this is a Git LFS pointer, not the file: run `git lfs pull`".into()));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = path.parent().unwrap_or(Path::new(""));
    let frame_time = options.frame_rate.map(limits::frame_time).transpose()?;
    let (asset, source) = match format {
        Format::Bvh => bvh::read(bytes, &stem, frame_time, likely.first())
            .map(|(asset, source)| (asset, Source::Bvh(source)))?,
        Format::Gltf | Format::Glb => {
            gltf::read(&bytes, folder, likely).map(|(asset, source)| (asset, Source::Gltf(source)))?
        }
        Format::Fbx => {
            fbx::read(bytes.into_vec()?, folder).map(|(asset, source)| (asset, Source::Fbx(source)))?
        }
        Format::Npy | Format::Npz => {
            let source = numpy::read(bytes.into_vec()?, &stem)?;
            (source.asset()?, Source::Numpy(source.into()))
        }
    };
    reach::check(&asset)?;
    let document = Document {
        path: path.to_owned(),
        asset: Arc::new(asset),
        source: Arc::new(source),
        added_joint: None,
    };
    Ok(frame_time.map(|frame_time| document.with_frame_time(frame_time)).unwrap_or(document))
}

/// Its marks stay on their frames.
fn set_frame_time(clip: &mut Clip, frame_time: f64) {
    let stretch = frame_time / std::mem::replace(&mut clip.frame_time, frame_time);
    for mark in clip.marks.iter_mut().flatten() {
        (mark.start, mark.end) = (stretch * mark.start, stretch * mark.end);
    }
}
