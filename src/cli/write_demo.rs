//! `footlock write-demo`.

use std::io::Write;
use std::path::PathBuf;

use super::console::write_line;
use super::{Outcome, Result, outputs};
use crate::demo::bundled;
use crate::formats;

#[derive(clap::Args)]
pub(super) struct WriteDemo {
    /// Where to write demo.glb, rough.bvh, robot.glb and dog.glb.
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Replace files of those names that differ from them.
    #[arg(long)]
    force: bool,
}

impl WriteDemo {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        let files = bundled::ALL.each_ref().map(|file| (self.folder.join(file.file_name), file.bytes));
        let is_other = |path: &PathBuf, bytes: &[u8]| {
            path.exists() && !std::fs::read(path).is_ok_and(|own| own == bytes)
        };
        if let Some((taken, _)) = files.iter().find(|(path, bytes)| !self.force && is_other(path, bytes)) {
            return Err(format!("{}: it already exists; --force replaces it", taken.display()).into());
        }
        outputs::make_folder(&self.folder)?;
        for (path, bytes) in files {
            formats::write_whole(&path, bytes, true)?;
            write_line!(out, "{}", path.display())?;
        }
        Ok(Outcome::Success)
    }
}
