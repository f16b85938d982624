use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::read_file;
use super::encoded::PartMarks;
use super::error::{FormatError, Problem, Result};
use super::format::Format;
use super::{borrowed, bvh, fbx, gltf, reach};
use crate::body::anim::Asset;
use crate::body::humanoid::BoneNames;
use crate::contact::PartMark;

/// A file that has been read. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Document {
    /// Where it was read from.
    pub path: PathBuf,
    /// What it holds.
    pub asset: Arc<Asset>,
    pub(super) source: Arc<Source>,
    pub(super) part_marks: Arc<PartMarks>,
}

/// What an export in the file's own format starts from.
#[derive(Debug)]
pub(super) enum Source {
    Bvh(bvh::Source),
    Gltf(gltf::Source),
    /// Nothing to start from: the source is FBX, or was made here.
    Fbx,
}

impl Document {
    /// The same character with `clip` alone, which an export writes as a new file.
    #[cfg(feature = "viewer")]
    pub(crate) fn with_only(&self, clip: crate::body::anim::Clip) -> Self {
        let asset = Arc::new(Asset { clips: vec![clip], ..Asset::clone(&self.asset) });
        Self { path: self.path.clone(), asset, source: Arc::new(Source::Fbx), part_marks: Arc::default() }
    }

    /// This document's clips on the body of `character`, another file with the same skeleton.
    ///
    /// Joints are matched by name. Any that the clips lack stay at rest.
    pub fn with_character(&self, character: &Self) -> Result<Self, FormatError> {
        let model = borrowed::bind_model(&character.asset, &self.asset.skeleton)
            .map_err(|problem| problem.in_file(&character.path))?;
        let asset = Asset { model: Arc::new(model), ..Asset::clone(&self.asset) };
        Ok(Self { asset: Arc::new(asset), ..self.clone() })
    }

    /// The contacts of every part that the file stores for the clip at this index. The clip's own
    /// marks have only the toes.
    pub fn part_marks(&self, clip: usize) -> Option<&[PartMark]> {
        self.part_marks.get(&clip).map(Vec::as_slice)
    }

    /// The same document, whose export stores these contacts with the clips at these indices.
    ///
    /// A clip whose own marks are not the toes among them is stored with its own alone.
    pub fn with_part_marks(&self, marks: impl IntoIterator<Item = (usize, Vec<PartMark>)>) -> Self {
        let mut document = self.clone();
        Arc::make_mut(&mut document.part_marks).extend(marks);
        document
    }

    /// Whether `character` has this document's skeleton, with the same proportions, so that its clips play there as they are.
    pub fn has_skeleton_of(&self, character: &Self) -> bool {
        borrowed::is_same_skeleton(&character.asset, &self.asset.skeleton)
    }

    /// The file's own map of its bones, as a VRM has. Empty for any other.
    pub fn declared_bones(&self) -> BoneNames {
        match &*self.source {
            Source::Gltf(source) => gltf::bone_names(source, &self.asset.skeleton),
            _ => BoneNames::default(),
        }
    }

    /// The extension of the export that loses least: the file's own, or `glb` for FBX.
    pub fn export_extension(&self) -> String {
        Format::export_extension(&self.path)
    }
}

/// Reads the file at `path`, in the format that its extension names.
pub fn open(path: impl AsRef<Path>) -> Result<Document, FormatError> {
    let path = path.as_ref();
    let read = || {
        std::fs::metadata(path)?;
        readable_format(path)?;
        parse(path, read_file(path)?)
    };
    read().map_err(|problem| problem.in_file(path))
}

/// Reads a file that is already in memory. `name` gives its format, and its place for any files
/// that it refers to.
pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Result<Document, FormatError> {
    parse(name.as_ref(), bytes.into()).map_err(|problem| problem.in_file(name.as_ref()))
}

fn readable_format(path: &Path) -> Result<Format> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("footlock")) {
        return Err(Problem::Unsupported(
            "a project is for the window, the commands and `Pipeline::open`; an animation file is needed here".into(),
        ));
    }
    Format::of(path).ok_or_else(|| {
        Problem::Unsupported(format!("footlock reads files that end in .{}", Format::EXTENSIONS.join(", .")))
    })
}

pub(super) fn parse(path: &Path, bytes: Vec<u8>) -> Result<Document> {
    let format = readable_format(path)?;
    if bytes.is_empty() {
        return Err(Problem::Invalid("the file is empty".into()));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Problem::Invalid("this is a Git LFS pointer, not the file: run `git lfs pull`".into()));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = path.parent().unwrap_or(Path::new(""));
    let (asset, source) = match format {
        Format::Bvh => bvh::read(bytes, &stem).map(|(asset, source)| (asset, Source::Bvh(source)))?,
        Format::Gltf | Format::Glb => {
            gltf::read(&bytes, folder).map(|(asset, source)| (asset, Source::Gltf(source)))?
        }
        Format::Fbx => (fbx::read(&bytes, folder)?, Source::Fbx),
    };
    reach::check(&asset)?;
    let part_marks = Arc::new(if let Source::Gltf(source) = &source {
        gltf::part_marks(source)
    } else {
        PartMarks::new()
    });
    Ok(Document { path: path.to_owned(), asset: Arc::new(asset), source: Arc::new(source), part_marks })
}
