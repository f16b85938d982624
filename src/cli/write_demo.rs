//! `footlock write-demo`.

use std::io::Write;
use std::path::PathBuf;

use super::console::write_line;
use super::{Outcome, Result, outputs};
use crate::demo::bundled;
use crate::formats;

#[derive(clap::Args)]
pub(super) struct WriteDemo {
    /// Where to write demo.glb, rough.bvh and robot.glb.
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Replace existing files.
    #[arg(long)]
    force: bool,
}

impl WriteDemo {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        let files = bundled::ALL.each_ref().map(|file| (self.folder.join(file.file_name), file.bytes));
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.exists() && !self.force) {
            return Err(format!("{}: it already exists; --force replaces it", taken.display()).into());
        }
        outputs::make_folder(&self.folder)?;
        for (path, bytes) in files {
            formats::write_whole(&path, bytes, self.force)?;
            write_line!(out, "{}", path.display())?;
        }
        Ok(Outcome::Success)
    }
}
