//! `footlock steps`.

use std::io::Write;
use std::path::PathBuf;

use super::console::write_line;
use super::guard::Written;
use super::{Options, Outcome, Result};
use crate::progress::Progress;
use crate::settings::Method;

#[derive(clap::Args)]
pub(super) struct Steps {
    #[arg(value_name = "FILE|PROJECT")]
    file: PathBuf,
    /// Where to write them.
    #[arg(short, long, value_name = "F.json|F.csv")]
    output: PathBuf,
    /// Whose plants they are; `none` gives the starts of the contacts.
    #[arg(long, value_name = "M", default_value = "offline")]
    method: Method,
    /// Replace an existing output.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: Options,
}

impl Steps {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        self.options.guard(&self.output, Written::Report, [&self.file])?;
        let (mut pipeline, clip) = self.options.open_clip(&self.file)?;
        let bake = pipeline.set_method(self.method).bake(clip, &Progress::default())?;
        crate::pipeline::steps_file::write_steps(&bake, &self.output, self.force)?;
        write_line!(out, "{}: {} steps", self.output.display(), bake.steps().len())?;
        Ok(Outcome::Success)
    }
}
