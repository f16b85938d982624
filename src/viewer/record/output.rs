//! Keeps a recording in a hidden folder beside its destination until it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use image::{ImageEncoder, RgbaImage};

use super::{Kind, RecordError};
use crate::formats::unfinished::Unfinished;
use crate::formats::{folder_for, follow_links};

const UNFINISHED_FILE: &str = "recording";

pub(super) struct Output {
    path: PathBuf,
    kind: Kind,
    unfinished: tempfile::TempDir,
    entry: Unfinished,
}

impl Output {
    pub fn new(path: &Path, kind: Kind, overwrite: bool) -> Result<Self, RecordError> {
        let path = &follow_links(path).map_err(|problem| RecordError::Invalid(problem.to_string()))?;
        let is_taken = if path.is_dir() { !frames_in(path)?.is_empty() } else { path.exists() };
        if kind == Kind::Frames && path.is_file() {
            return Err(RecordError::Invalid("it is a file, and PNG frames need a folder".into()));
        }
        if is_taken && !overwrite {
            return Err(RecordError::Exists);
        }
        let beside = if path.is_dir() { path } else { folder_for(path)? };
        // The error of the temporary folder would name a path that the user never gave.
        let make = || tempfile::Builder::new().prefix(".footlock").tempdir_in(beside);
        let (unfinished, entry) = Unfinished::begin(make).map_err(|error| {
            io::Error::new(error.kind(), format!("its folder cannot be written to ({})", error.kind()))
        })?;
        Ok(Self { path: path.to_owned(), kind, unfinished, entry })
    }

    pub fn writer(&self) -> io::Result<BufWriter<File>> {
        File::create(self.unfinished.path().join(UNFINISHED_FILE)).map(BufWriter::new)
    }

    pub fn frame_writer(&self, picture: usize) -> io::Result<BufWriter<File>> {
        File::create(self.unfinished.path().join(format!("frame_{picture:06}.png"))).map(BufWriter::new)
    }

    pub fn put_in_place(self) -> io::Result<()> {
        self.entry.finish(&self.path, || self.rename())
    }

    /// In a folder, the frames of an earlier recording go and every other file stays.
    fn rename(&self) -> io::Result<()> {
        if self.kind != Kind::Frames {
            return fs::rename(self.unfinished.path().join(UNFINISHED_FILE), &self.path);
        }
        fs::create_dir_all(&self.path)?;
        for name in frames_in(&self.path)? {
            fs::remove_file(self.path.join(name))?;
        }
        for name in frames_in(self.unfinished.path())? {
            fs::rename(self.unfinished.path().join(&name), self.path.join(&name))?;
        }
        Ok(())
    }
}

/// The names in `folder` that [`Output::frame_writer`] could have given.
fn frames_in(folder: &Path) -> io::Result<Vec<String>> {
    let is_frame = |name: &String| {
        let number = name.strip_prefix("frame_").and_then(|rest| rest.strip_suffix(".png"));
        number.is_some_and(|number| number.len() == 6 && number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let names = fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    Ok(names.filter(is_frame).collect())
}

pub(super) fn write_png(mut writer: impl Write, picture: &RgbaImage) -> Result<(), RecordError> {
    image::codecs::png::PngEncoder::new(&mut writer)
        .write_image(picture, picture.width(), picture.height(), image::ExtendedColorType::Rgba8)
        .map_err(RecordError::encoding)?;
    Ok(writer.flush()?)
}
