//! What a fix is told about the files that it writes.

use super::Pipeline;
use super::error::Result;
use super::parse::{parse_contacts_as, parse_frames};
use crate::formats::{ContactsAs, ExportOptions};
use std::path::Path;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Export")]
pub(crate) struct ExportChoices {
    /// Fix and write only these frames of the source, counted from 0 and both included.
    #[arg(long, value_name = "A..B", value_parser = parse_frames)]
    pub frames: Option<[usize; 2]>,
    /// Write the same motion at this many frames a second.
    #[arg(long, value_name = "FPS")]
    pub resample: Option<f64>,
    /// Take the travel out of a clip that has it.
    #[arg(long, conflicts_with = "root_motion")]
    pub in_place: bool,
    /// Give a clip that plays in place the travel that its feet show.
    #[arg(long)]
    pub root_motion: bool,
    /// Also write the contacts for an engine: as curves in an FBX or glTF file, or as events in NAME.events.json.
    #[arg(long, value_name = "curves|events", value_parser = parse_contacts_as)]
    pub contacts_as: Option<ContactsAs>,
}

impl ExportChoices {
    pub(crate) fn apply(&self, pipeline: &mut Pipeline) -> Result<()> {
        if self.in_place || self.root_motion {
            pipeline.set_in_place(self.in_place)?;
        }
        let frames = self.frames.map(|[first, last]| first..=last);
        pipeline.set_export_options(ExportOptions {
            frames,
            frame_rate: self.resample,
            contacts: self.contacts_as,
            ..ExportOptions::default()
        });
        Ok(())
    }

    /// The file that is written beside `output`, if any.
    pub(crate) fn events_of(&self, output: &Path) -> Option<PathBuf> {
        (self.contacts_as == Some(ContactsAs::Events)).then(|| ContactsAs::events_path(output))
    }
}
