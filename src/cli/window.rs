//! The bare command, which opens the window.

use std::io::Write;
use std::path::PathBuf;

use super::{Options, Outcome, Result};
use crate::measure::Figure;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::project::{self, ClipPath, Project};
use crate::terrain::Shape;
use crate::viewer::app::{self, Launch, WindowError};

pub(super) fn run(
    paths: Vec<PathBuf>,
    options: &Options,
    measured_frames: Option<usize>,
    command: &clap::Command,
    out: &mut dyn Write,
) -> Result<Outcome> {
    let began = Some(std::time::Instant::now());
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        let typed = missing.to_string_lossy();
        let meant = command
            .get_subcommands()
            .map(|it| it.get_name())
            .find(|name| strsim::osa_distance(name, &typed) <= 1);
        let hint = meant.map(|name| format!("; did you mean `footlock {name}`?")).unwrap_or_default();
        return Err(format!("{typed}: there is no such file or folder{hint}").into());
    }
    let project = (*options != Options::default()).then(|| project_with(&paths, options)).transpose()?;
    let demo =
        paths.is_empty().then(|| project.as_ref().map_or_else(Project::demo, |(project, _)| project.clone()));
    let state_folder =
        directories::ProjectDirs::from("", "", "footlock").map(|it| it.data_local_dir().to_owned());
    match (
        app::run(Launch { paths, state_folder, measured_frames, began, project, ..Launch::default() }),
        demo,
    ) {
        (Err(WindowError::NoDisplay), Some(demo)) => describe(&demo, out)?,
        (Err(error @ WindowError::BadDisplay(_)), Some(demo)) => {
            writeln!(out, "warning: {error}")?;
            describe(&demo, out)?;
        }
        (Err(error @ (WindowError::NoDisplay | WindowError::BadDisplay(_))), None) => {
            return Err(format!("{error}; `footlock check`, `fix` and `render` need none").into());
        }
        (ended, _) => ended?,
    }
    Ok(Outcome::Success)
}

/// Applies the options as the other commands would. Distances are for the first file's rig.
fn project_with(paths: &[PathBuf], options: &Options) -> Result<(Project, Option<PathBuf>)> {
    if paths.iter().any(|path| project::is_project(path)) {
        options.refuse_for_project()?;
    }
    let files = project::sources_in(paths)?;
    let (pipeline, mut project) = match files.first() {
        Some(first) => (options.open_aloud(first)?, Project { files, ..Project::default() }),
        None => (options.open_demo()?, Project::demo()),
    };
    let source = &pipeline.source;
    let clip = pipeline.chosen.map(|clip| source.clips[clip].0.clone());
    // The demo's other file keeps its own edits.
    let mut sources = std::mem::take(&mut project.work.sources);
    sources.extend(pipeline.work.sources.clone());
    project.open = ClipPath { file: source.file.clone(), clip };
    project.work = project::Work { sources, ..pipeline.work.clone() };
    if let Shape::Mesh(path) = &mut project.work.terrain.shape {
        *path = project::absolute(path);
    }

    for (index, file) in project.files.iter().enumerate() {
        options.set_up(project.work.source_mut(file))?;
        // The other files are not read yet, so only those whose one clip is named after them take their contacts.
        let has_own = index > 0 && options.contacts.as_ref().is_some_and(|given| given.is_dir());
        if let Some(contacts) = options.contacts_of(file).filter(|_| has_own) {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            project.work.clip_mut(file, &stem).contacts = Some(crate::formats::read_contacts(contacts)?);
        }
    }
    if project.is_demo() {
        project.work.fit_demo_chains();
    }
    project.work.prune();
    Ok((project, None))
}

/// What the window would have shown.
fn describe(demo: &Project, out: &mut dyn Write) -> Result<()> {
    let (pipeline, clip) = (Pipeline::of_open_clip(demo)?, demo.open.clip.as_deref());
    let solved = pipeline.compare(clip, &demo.work, &demo.view.panes, None, &Progress::default())?;
    let (clip, scale) = (&solved.original.clip.name, solved.original.settings.motion.root_scale);
    writeln!(out, "There is no display for the window. The demo's {clip}, with its root at {scale}x:\n")?;
    for pane in &solved.panes {
        let figure = |figure: Figure| match pane.bake.report.get(figure) {
            Some(value) => format!("{} {value:5.1} {}", figure.key(), figure.unit()),
            None => format!("{} not measured", figure.key()),
        };
        let [slide, slip] = [Figure::SoleSlide, Figure::SoleSlip].map(figure);
        let moved = pane
            .bake
            .report
            .get(Figure::PoseChange)
            .map(|_| figure(Figure::PoseChange) + "   ")
            .unwrap_or_default();
        writeln!(out, "  {:<14}{slide}   {slip}   {moved}{}", pane.label, pane.bake.report.verdict.name())?;
    }
    Ok(writeln!(out, "\nTo see it: footlock render -o demo.gif")?)
}
