//! `footlock contacts`.

use std::io::Write;
use std::path::PathBuf;

use super::guard::Written;
use super::{Options, Outcome, Result};
use crate::formats;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Parts {
    #[default]
    Toe,
    All,
}

#[derive(clap::Args)]
pub(super) struct Contacts {
    file: PathBuf,
    /// Where to write them.
    #[arg(short, long, value_name = "F.json|F.csv")]
    output: PathBuf,
    /// Whose contacts. `all` names each one's part, in a file of version 2.
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    parts: Parts,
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
        let take = pipeline.take(clip)?;
        let count = match self.parts {
            Parts::Toe => {
                formats::write_contacts(&take.marks(), &self.output, self.force)?;
                take.contacts.count()
            }
            Parts::All => {
                let marks = take.part_marks();
                formats::write_part_contacts(&marks, &self.output, self.force)?;
                marks.len()
            }
        };
        writeln!(out, "{}: {count} contacts", self.output.display())?;
        Ok(Outcome::Success)
    }
}
