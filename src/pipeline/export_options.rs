//! What a fix is told about the files that it writes.

use super::Pipeline;
use super::error::Result;
use super::parse::parse_name;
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
    /// Take all travel and turning out of the clip.
    #[arg(long, conflicts_with = "root_motion")]
    pub in_place: bool,
    /// Give a clip that plays in place the travel that its feet show.
    #[arg(long)]
    pub root_motion: bool,
    /// Write the clip with its travel, and again in place as NAME_in_place.
    #[arg(long, conflicts_with = "in_place")]
    pub also_in_place: bool,
    /// Put the travel and turning on this bone, from the origin. It is added if there is none.
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    pub root_bone: Option<String>,
    /// The name of the written clip. {clip} stands for its own, and {file} for that of its file.
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    pub name: Option<String>,
    /// Write each clip to a file of its own, in the output folder.
    #[arg(long)]
    pub split: bool,
    /// Also write the contacts for an engine: as curves in an FBX or glTF file, with those of distance and of the time until each, or as events in NAME.events.json.
    #[arg(long, value_name = "curves|events", value_parser = parse_contacts_as)]
    pub contacts_as: Option<ContactsAs>,
}

impl ExportChoices {
    pub(crate) fn apply(&self, pipeline: &mut Pipeline) -> Result<()> {
        if self.in_place || self.root_motion || self.also_in_place {
            pipeline.set_in_place(self.in_place)?;
        }
        let frames = self.frames.map(|[first, last]| first..=last);
        pipeline.set_export_options(ExportOptions {
            frames,
            frame_rate: self.resample,
            contacts: self.contacts_as,
            root_bone: self.root_bone.clone(),
            name: self.name.clone(),
            ..ExportOptions::default()
        });
        Ok(())
    }

    /// Each file that `output` stands for, and whether it is the copy that stays in place.
    pub(crate) fn versions(&self, output: &Path) -> Vec<(PathBuf, bool)> {
        let mut name = output.file_stem().unwrap_or_default().to_owned();
        name.push("_in_place.");
        name.push(output.extension().unwrap_or_default());
        [(output.to_owned(), false)]
            .into_iter()
            .chain(self.also_in_place.then(|| (output.with_file_name(name), true)))
            .collect()
    }

    /// The file that is written beside `output`, if any.
    pub(crate) fn events_of(&self, output: &Path) -> Option<PathBuf> {
        (self.contacts_as == Some(ContactsAs::Events)).then(|| ContactsAs::events_path(output))
    }
}
