//! Exports what the result pane shows: of the open clip, or of every file in the list.

use super::pending::Report;
use crate::pipeline::parse::parse_name;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::App;
use super::job::Job;
use super::library::fingerprint;
use crate::formats::{self, Format};
use crate::pipeline::Pipeline;
use crate::pipeline::words::counted;
use crate::progress::Progress;
use crate::project::{Failure, Project, file_name};
use crate::viewer::ui::{Activity, ExportChoices, Shown};

impl Report {
    /// Writes the chosen clips of `pipeline`, and returns how far they are off when read back, in millimetres.
    fn write(
        &mut self,
        mut pipeline: Pipeline,
        choices: &ExportChoices,
        path: &Path,
        progress: &Progress,
    ) -> Result<f32, Failure> {
        let source = pipeline.source.clone();
        let listed = |clip: usize| {
            (
                (source.file.clone(), source.clips[clip].0.clone()),
                (fingerprint(&pipeline, clip), path.to_owned()),
            )
        };
        let clips: Vec<_> = pipeline.clips().into_iter().map(listed).collect();
        // The dialog counts the frames that are shown, and a range those of the source.
        let warp = pipeline.only_clip().ok().and_then(|clip| pipeline.warp(clip).ok().flatten());
        let in_source =
            |frame: usize| (frame as f32 * warp.map_or(1.0, |warp| warp.cadence)).round() as usize;
        let (frames, frame_rate) = (
            choices.frames.map(|[first, last]| in_source(first)..=in_source(last)),
            choices.frame_rate.map(f64::from),
        );
        pipeline.set_export_options(formats::ExportOptions {
            frames,
            frame_rate,
            contacts: choices.contacts,
            root_bone: choices.root_bone.as_deref().map(parse_name).transpose()?,
            ..Default::default()
        });
        choices.in_place.map(|is_in_place| pipeline.set_in_place(is_in_place)).transpose()?;
        let exported = pipeline.fix_watched(progress)?.write(path, choices.replaces)?;
        self.warnings
            .extend(exported.warnings.iter().map(|warning| format!("{}: {warning}.", file_name(path))));
        self.exported.extend(clips);
        Ok(1000.0 * exported.largest_error)
    }
}

/// The files that one source becomes, each with the end of its name. A BVH or a VRMA holds one clip.
fn parts(pipeline: &Pipeline, extension: Option<&str>) -> Vec<(Pipeline, String)> {
    let own = Format::own_extension(&pipeline.source.output_document().path);
    let (extension, clips) = (extension.unwrap_or(&own), pipeline.clips());
    if clips.len() < 2 || !["bvh", "vrma"].iter().any(|it| extension.eq_ignore_ascii_case(it)) {
        return (!clips.is_empty())
            .then(|| (pipeline.clone(), format!("_fixed.{extension}")))
            .into_iter()
            .collect();
    }
    let alone = |clip: usize| {
        let (mut alone, name) = (pipeline.clone(), &pipeline.source.clips[clip].0);
        alone.chosen = Some(clip);
        (alone, format!("_{}_fixed.{extension}", name.replace(|letter: char| !letter.is_alphanumeric(), "_")))
    };
    clips.into_iter().map(alone).collect()
}

/// A path in `folder` that no other of this export has, on a disk that ignores case too.
fn unused(folder: &Path, stem: &str, ending: &str, taken: &mut HashSet<String>) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}_{number}{ending}"));
    let name = [format!("{stem}{ending}")]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.to_lowercase()));
    folder.join(name.unwrap_or_default())
}

/// A file that fails does not stop the others. What `open` has read is not read again.
fn write_all(
    (project, open): (&Project, &Pipeline),
    choices: ExportChoices,
    folder: &Path,
    progress: &Progress,
) -> Result<Report, Failure> {
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let (mut report, mut taken) = (Report::default(), HashSet::new());
    for (index, file) in project.files.iter().enumerate() {
        let name = file_name(file);
        let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
        let pipeline = Pipeline::in_project(file, &project.work, Some(open));
        let pipeline = pipeline.inspect_err(|error| report.errors.push(error.to_string()));
        for (part, ending) in pipeline.iter().flat_map(|it| parts(it, choices.extension)) {
            progress.report(index as f32 / project.files.len() as f32)?;
            let path = unused(folder, &stem, &ending, &mut taken);
            let part = part.for_pane(&project.view.panes[1]);
            let written = check_may_write(&path, project, choices.replaces)
                .and_then(|()| report.write(part, &choices, &path, &Progress::default()));
            report.errors.extend(written.err().map(|error| error.to_string()));
        }
    }
    report.news = format!("Exported {} to {}.", counted(report.exported.len(), "clip"), folder.display());
    Ok(report)
}

fn check_may_write(path: &Path, project: &Project, replaces: bool) -> Result<(), Failure> {
    if project.files.iter().any(|file| formats::inputs::is_same_file(file, path)) {
        return Err(format!("{} is in the list, and is never replaced", path.display()).into());
    }
    if path.exists() && !replaces {
        return Err(format!("{} already exists", path.display()).into());
    }
    Ok(())
}

impl App {
    pub(super) fn export(&mut self, shown: &Shown, choices: ExportChoices, path: PathBuf) {
        let mut pipeline = shown.solved.pipeline.clone().for_pane(&shown.solved.panes[1].pane);
        if choices.all_clips {
            pipeline.choose_all_clips();
        }
        let job = Job::start(&self.ctx, move |progress| {
            let mut report = Report::default();
            // The dialog has asked about a file that is there.
            let error =
                report.write(pipeline, &ExportChoices { replaces: true, ..choices }, &path, progress)?;
            report.news =
                format!("Exported {}. Read back, it is within {error:.2} mm of the result.", path.display());
            Ok(report)
        });
        self.writing = Some((Activity::Exporting, job));
    }

    pub(super) fn export_all(&mut self, shown: &Shown, choices: ExportChoices, folder: PathBuf) {
        let (project, open) = (self.state.project.clone(), shown.solved.pipeline.clone());
        let job =
            Job::start(&self.ctx, move |progress| write_all((&project, &open), choices, &folder, progress));
        self.writing = Some((Activity::Exporting, job));
    }
}
