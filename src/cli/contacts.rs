//! `footlock contacts`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::batch::Batch;
use super::console::one_line;
use super::guard::Written;
use super::{Outcome, Result, outputs};
use crate::anim::Part;
use crate::formats;
use crate::formats::inputs::{self, Input};
use crate::pipeline::Pipeline;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Parts {
    Toe,
    #[default]
    All,
}

#[derive(clap::Args)]
pub(super) struct Contacts {
    #[arg(required = true, value_name = "FILE|FOLDER|PROJECT")]
    pub paths: Vec<PathBuf>,
    /// Where to write them. A folder gets NAME.json for each input, or NAME.CLIP.json for each of its clips.
    #[arg(short, long, value_name = "F.json|F.csv|FOLDER")]
    output: PathBuf,
    /// The format of the files written into a folder.
    #[arg(long, value_parser = ["json", "csv"], default_value = "json")]
    format: String,
    /// Whose contacts.
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    parts: Parts,
    #[command(flatten)]
    batch: Batch,
}

impl Contacts {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        if !outputs::is_folder(&self.paths, &self.output) {
            self.batch.start_threads()?;
            let (pipeline, clip) = self.batch.options.open_clip(&self.paths[0])?;
            write!(out, "{}", self.write(&pipeline, clip, &self.paths[0], &self.output)?)?;
            return Ok(Outcome::Success);
        }
        let names_file = ["json", "csv"]
            .iter()
            .any(|kind| self.output.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind)));
        if names_file && !self.output.is_dir() {
            return Err(
                format!("{}: several inputs need a folder as their output", self.output.display()).into()
            );
        }
        self.batch.options.preset()?;
        self.batch.options.refuse_all_actors()?;
        let inputs = inputs::expand(&self.paths)?;
        outputs::check_names_differ(inputs.iter().map(|input| (&input.path, self.output_of(input, None))))?;
        self.batch.run_and_list(&inputs, |input| self.write_all_clips(input), out)
    }

    /// In a subfolder like the input's, where `--contacts` looks for it.
    fn output_of(&self, input: &Input, clip: Option<&str>) -> PathBuf {
        let mut name = input.path.file_stem().unwrap_or_default().to_owned();
        clip.into_iter().chain([self.format.as_str()]).for_each(|part| name.push(format!(".{part}")));
        self.output.join(input.relative.with_file_name(name))
    }

    fn write_all_clips(&self, input: &Input) -> Result<String> {
        let Some(pipeline) = self.batch.options.open_input(input)? else { return Ok(String::new()) };
        pipeline.require_motion()?;
        outputs::make_folder(&self.output_of(input, None).with_file_name(""))?;
        let write = |(clip, name): (usize, Option<String>)| {
            self.write(&pipeline, clip, &input.path, &self.output_of(input, name.as_deref()))
        };
        pipeline.names_in_files().into_iter().map(write).collect()
    }

    /// Returns the line to tell the user.
    fn write(&self, pipeline: &Pipeline, clip: usize, input: &Path, output: &Path) -> Result<String> {
        self.batch.options.guard(output, Written::Contacts, [&input.to_owned()])?;
        let take = pipeline.take(clip)?;
        let mut marks = take.marks();
        marks.retain(|mark| matches!(self.parts, Parts::All) || mark.part == Part::Toe);
        formats::write_contacts(&marks, output, self.batch.force)?;
        let count = marks.len();
        Ok(format!("{}: {count} contacts\n", one_line(output.display())))
    }
}
