//! `footlock contacts`.

use std::io::Write;
use std::path::PathBuf;

use super::guard::Written;
use super::{Options, Outcome, Result};
use crate::formats;

#[derive(clap::Args)]
pub(super) struct Contacts {
    file: PathBuf,
    /// Where to write them.
    #[arg(short, long, value_name = "F.json|F.csv")]
    output: PathBuf,
    /// Replace an existing output.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: Options,
}

impl Contacts {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        self.options.guard(&self.output, Written::Contacts, [&self.file])?;
        let (pipeline, clip) = self.options.open_clip(&self.file)?;
        let marks = pipeline.take(clip)?.marks();
        formats::write_contacts(&marks, &self.output, self.force)?;
        writeln!(out, "{}: {} contacts", self.output.display(), marks.len())?;
        Ok(Outcome::Success)
    }
}
