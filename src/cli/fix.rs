//! `footlock fix`.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::batch::{Batch, notify, printing};
use super::inputs::{self, Input};
use super::options::Opened;
use super::{Outcome, Result};
use crate::body::anim::Clip;
use crate::body::mannequin;
use crate::formats::{self, Export, Format};
use crate::measure::{Figure, Metrics};
use crate::pipeline::bake::Bake;
#[cfg(feature = "viewer")]
use crate::pipeline::project::{self, ExportChoices, Loaded, Pane, Project};
use crate::solve::settings::Method;

#[derive(clap::Args)]
pub(super) struct Fix {
    /// Animation files, folders of them, or one project, whose open clip is exported with its edits and chains.
    #[arg(required = true, value_name = "FILE|FOLDER|PROJECT")]
    paths: Vec<PathBuf>,
    /// The file to write, whose extension gives its format; for several inputs, a folder.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format of the files written into a folder; by default each input's own, and GLB for FBX.
    #[arg(long, value_parser = ["glb", "bvh"])]
    format: Option<String>,
    /// none, runtime, offline, article-runtime or article-offline [default: offline, or a project's own].
    #[arg(long)]
    method: Option<Method>,
    #[command(flatten)]
    batch: Batch,
}

impl Fix {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        #[cfg(feature = "viewer")]
        if self.paths.iter().any(|path| project::is_project(path)) {
            return self.fix_project(out);
        }
        self.batch.options.preset()?;
        let mut inputs = inputs::expand(&self.paths)?;
        if self.writes_folder() {
            if Format::of(&self.output).is_some() && !self.output.is_dir() {
                return Err(format!(
                    "{}: several inputs need a folder as their output",
                    self.output.display()
                )
                .into());
            }
            self.leave_out_earlier_results(&mut inputs);
            self.check_names_differ(&inputs)?;
        }
        let mut outcome = Outcome::Success;
        self.batch.run(
            &inputs,
            |input| self.fix_file(input),
            |_, result| {
                match result {
                    Ok(summary) => printing(|| write!(out, "{summary}"))?,
                    Err(error) => {
                        notify(format_args!("error: {error}"));
                        outcome = Outcome::Failure;
                    }
                }
                Ok(())
            },
        )?;
        Ok(outcome)
    }

    /// Exports what the window would.
    #[cfg(feature = "viewer")]
    fn fix_project(&self, out: &mut dyn Write) -> Result<Outcome> {
        if self.writes_folder() || self.batch.options != super::Options::default() {
            return Err("a project holds its own clip and settings, so it is fixed alone, into one file, with no options but --method and --force".into());
        }
        let Project { open, view, work, .. } = Project::load(&self.paths[0])?;
        let loaded = Loaded::new(&open.file, &work, None)?;
        let clip = loaded.find_clip(open.clip.as_deref()).ok_or_else(|| {
            format!(
                "{}: there is no clip \"{}\"",
                open.file.display(),
                open.clip.as_deref().unwrap_or_default()
            )
        })?;
        let [_, result] = view.panes;
        let pane = self.method.map_or(result, Pane::from);
        let choices = ExportChoices { keep_existing: !self.batch.force, ..ExportChoices::default() };
        let exported =
            project::export((&loaded, clip), &work, &pane, choices, &self.output, &Default::default())?;
        exported
            .warnings
            .iter()
            .for_each(|warning| notify(format_args!("warning: {}: {warning}", self.output.display())));
        writeln!(out, "{}\n  {}: {}", self.output.display(), loaded.clips[clip].0, pane.method)?;
        Ok(Outcome::Success)
    }

    fn writes_folder(&self) -> bool {
        let ends_as_folder = self.output.to_string_lossy().ends_with(std::path::is_separator);
        self.paths.len() > 1 || self.paths[0].is_dir() || self.output.is_dir() || ends_as_folder
    }

    fn output_of(&self, input: &Input) -> PathBuf {
        if !self.writes_folder() {
            return self.output.clone();
        }
        let extension = self.format.clone().unwrap_or_else(|| Format::export_extension(&input.path));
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

    fn check_names_differ(&self, inputs: &[Input]) -> Result<()> {
        let mut sources = HashMap::new();
        for input in inputs {
            let output = self.output_of(input);
            // Windows and macOS ignore case.
            if let Some(other) = sources.insert(output.to_string_lossy().to_lowercase(), &input.path) {
                let (one, other) = (other.display(), input.path.display());
                return Err(format!(
                    "{one} and {other} would both be written to {}; fix them separately",
                    output.display()
                )
                .into());
            }
        }
        Ok(())
    }

    /// Returns what to tell the user.
    fn fix_file(&self, input: &Input) -> Result<String> {
        let Some(opened) = self.batch.options.open_motion(input)? else { return Ok(String::new()) };
        let path = self.output_of(input);
        let fixed: Vec<_> =
            opened.clips.par_iter().map(|&index| self.fix_clip(&opened, index)).collect::<Result<_>>()?;
        let (clips, summaries): (Vec<Clip>, String) = fixed.into_iter().unzip();
        let is_new_glb = Format::of(&path) == Some(Format::Glb)
            && matches!(Format::of(&input.path), Some(Format::Bvh | Format::Fbx));
        let export = Export {
            clips: opened.clips.iter().copied().zip(clips).collect(),
            world_from_model: opened.character.world_from_model,
            fallback_model: is_new_glb.then(|| mannequin::body(&opened.character)),
        };
        if let Some(folder) = path.parent().filter(|_| self.writes_folder()) {
            std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        }
        for warning in formats::export(&opened.document, &export, &path, self.batch.force)?.warnings {
            notify(format_args!("warning: {}: {warning}", path.display()));
        }
        if inputs::is_same_file(&path, &input.path) {
            notify(format_args!("warning: {}: the source was replaced by its fix", path.display()));
        }
        Ok(format!("{}\n{summaries}", path.display()))
    }

    /// The clip to export, and a line about it.
    fn fix_clip(&self, opened: &Opened, index: usize) -> Result<(Clip, String)> {
        let take = opened.take(index)?;
        // With nothing to hold, a solver could only do harm.
        let method = if take.contacts.count() == 0 { Method::None } else { self.method.unwrap_or_default() };
        let (before, bake) =
            (Metrics::of_input(&take.yardstick()), Bake::solve(take, method, &opened.settings));
        let (name, count) = (&bake.clip.name, before.contacts.len());
        let contacts = if count == 1 { "1 contact".to_owned() } else { format!("{count} contacts") };
        let slides = bake.take.contacts.legs.iter().flatten().filter(|contact| contact.intended).count();
        let left =
            if slides > 0 { format!("; {slides} more left to slide, as intended") } else { String::new() };
        let summary = match before.get(Figure::Slip).zip(bake.metrics.get(Figure::Slip)) {
            Some((was, now)) => format!("  {name}: slip {was:.2} -> {now:.2} cm over {contacts}{left}\n"),
            None => format!("  {name}: no contacts were found, so its legs are unchanged\n"),
        };
        Ok((bake.export_clip(), summary))
    }
}
