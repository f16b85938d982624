//! `footlock fix`.

use super::summary::Tally;
use crate::pipeline::Fixed;
use crate::pipeline::words::name_for_disk;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::batch::Batch;
use super::console::{notify, one_line};
use super::guard::Written;
use super::options::print_warnings;
use super::summary::summaries;
use super::{Outcome, Result, gather, outputs};
use crate::formats::Format;
use crate::formats::inputs::{self, Input};
use crate::pipeline::export_options::ExportChoices;
use crate::project;
use crate::settings::Method;

#[derive(clap::Args)]
pub(super) struct Fix {
    /// Animation files, folders of them, or one project, whose open clip is exported with its edits and chains.
    #[arg(required = true, value_name = "FILE|FOLDER|PROJECT")]
    pub paths: Vec<PathBuf>,
    /// The file to write, whose extension gives its format; for several inputs, a folder,
    /// or with --character one file that takes all of their clips.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format of the files written into a folder; by default each input's own, or the character's.
    #[arg(long, value_parser = ["glb", "bvh", "fbx", "npz", "vrma"])]
    format: Option<String>,
    /// none, runtime, offline, article-runtime or article-offline [default: offline, or a project's own].
    #[arg(long)]
    method: Option<Method>,
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    export: ExportChoices,
}

impl Fix {
    pub(super) fn run(mut self, out: &mut dyn Write) -> Result<Outcome> {
        if self.writes_folder() && self.paths.iter().any(|path| project::is_project(path)) {
            return Err("a project is fixed alone, into one file".into());
        }
        (self.batch.options.method, self.batch.options.export) = (self.method, self.export.clone());
        self.batch.options.preset()?;
        let mut inputs = inputs::expand(&self.paths)?;
        if self.writes_folder() {
            if Format::of(&self.output).is_some() && !self.output.is_dir() {
                if self.export.split {
                    return Err(
                        format!("{}: --split needs a folder as its output", self.output.display()).into()
                    );
                }
                if self.batch.options.character.is_some() {
                    return gather::run(&self.batch, inputs, &self.output, out);
                }
                return Err(format!(
                    "{}: several inputs need a folder as their output",
                    self.output.display()
                )
                .into());
            }
            self.leave_out_earlier_results(&mut inputs);
            let versions = |input: &Input| self.export.versions(&self.output_of(input)).into_iter();
            let outputs =
                || inputs.iter().flat_map(|input| versions(input).map(|(output, _)| (&input.path, output)));
            outputs::check_names_differ(outputs())?;
            outputs::check_names_differ(
                outputs().filter_map(|(input, output)| Some((input, self.export.events_of(&output)?))),
            )?;
        }
        self.guard_outputs(&inputs)?;
        let tally = Tally::default();
        let outcome = self.batch.run_and_list(&inputs, |input| self.fix_file(input, &inputs, &tally), out)?;
        tally.finish(&self.batch.options.leave_alone, out)?;
        Ok(outcome)
    }

    fn writes_folder(&self) -> bool {
        self.export.split || outputs::is_folder(&self.paths, &self.output)
    }

    /// With a character, it is a copy of the character's file.
    fn output_of(&self, input: &Input) -> PathBuf {
        if !self.writes_folder() {
            return self.output.clone();
        }
        let own = || Format::own_extension(self.batch.options.character.as_ref().unwrap_or(&input.path));
        let extension = self.format.clone().unwrap_or_else(own);
        self.output.join(&input.relative).with_extension(extension)
    }

    /// An output folder inside an input folder holds what an earlier run wrote.
    fn leave_out_earlier_results(&self, inputs: &mut Vec<Input>) {
        let Ok(output) = self.output.canonicalize() else { return };
        let is_inside = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(&output));
        if !self.paths.iter().any(|path| is_inside(path)) {
            inputs.retain(|input| !is_inside(&input.path));
        }
    }

    /// A fix may replace its own source, but no other input.
    fn guard_outputs(&self, inputs: &[Input]) -> Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let sources: HashSet<PathBuf> = inputs.iter().filter_map(|input| real(&input.path)).collect();
        let versions = |input| {
            self.export.versions(&self.output_of(input)).into_iter().map(move |(output, _)| (input, output))
        };
        for (input, output) in inputs.iter().flat_map(versions).filter(|_| !self.export.split) {
            self.batch.options.for_input(input).guard(&output, Written::Animation, [&input.path])?;
            if let Some(events) = self.export.events_of(&output) {
                self.batch.options.for_input(input).guard(&events, Written::Report, [&input.path])?;
            }
            if real(&output).is_some_and(|it| sources.contains(&it))
                && !inputs::is_same_file(&output, &input.path)
            {
                let (output, input) = (output.display(), input.path.display());
                return Err(format!(
                    "{output}: this input would be replaced by the fix of {input}; choose another folder"
                )
                .into());
            }
        }
        Ok(())
    }

    /// What `--split` makes of `fixed`: a file for each clip, in a folder for `input` unless that is the only one.
    fn split(&self, fixed: &Fixed, input: &Input, inputs: &[Input]) -> Result<Vec<(Fixed, PathBuf)>> {
        let (whole, mut taken) = (self.output_of(input), HashSet::new());
        let folder = if inputs.len() > 1 { whole.with_extension("") } else { self.output.clone() };
        let extension = whole.extension().unwrap_or_default().to_string_lossy();
        let part = |(name, part): (String, Fixed)| {
            let path = folder.join(format!("{}.{extension}", name_for_disk(&name, &mut taken)));
            let mut read = inputs.iter().map(|input| &input.path).chain(&self.batch.options.character);
            if read.any(|file| {
                self.export.versions(&path).iter().any(|(path, _)| inputs::is_same_file(file, path))
            }) {
                return Err(format!(
                    "{}: this input would be replaced by one clip; choose another folder",
                    path.display()
                )
                .into());
            }
            Ok((part, path))
        };
        fixed.split().map(part).collect()
    }

    /// Returns what to tell the user.
    fn fix_file(&self, input: &Input, inputs: &[Input], tally: &Tally) -> Result<String> {
        let Some(pipeline) = self.batch.options.open_input(input)? else { return Ok(String::new()) };
        let (fixed, whole) = (pipeline.fix()?, self.output_of(input));
        let parts = if self.export.split {
            self.split(&fixed, input, inputs)?
        } else {
            vec![(fixed.clone(), whole.clone())]
        };
        let versions = |(part, path): &(Fixed, PathBuf)| {
            Vec::from_iter(
                self.export.versions(path).into_iter().map(|(path, stays)| (part.staying(stays), path)),
            )
        };
        let files: Vec<(Fixed, PathBuf)> = parts.iter().flat_map(versions).collect();
        outputs::refuse_some(files.iter().map(|(_, path)| path), self.batch.force)?;
        let write = |(part, path): &(Fixed, PathBuf)| -> Result<String> {
            path.parent().filter(|_| self.writes_folder()).map(outputs::make_folder).transpose()?;
            print_warnings(path, &part.write(path, self.batch.force)?.warnings);
            if inputs::is_same_file(path, &input.path) {
                notify(format_args!("warning: {}: the source was replaced by its fix", path.display()));
            }
            Ok(format!("{}\n", one_line(path.display())))
        };
        let (summaries, written) =
            rayon::join(|| summaries(&fixed), || files.iter().map(write).collect::<Result<String>>());
        let written = written?;
        tally.add(if self.export.split { &input.path } else { &whole }, &fixed);
        Ok(written + &summaries)
    }
}
