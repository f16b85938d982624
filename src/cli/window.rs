//! The bare command, which opens the window.

use std::io::Write;
use std::path::PathBuf;

use super::{Options, Outcome, Result};
use crate::base::progress::Progress;
use crate::measure::Figure;
use crate::pipeline::project::{self, ClipPath, Loaded, Project, Tuning};
use crate::viewer::app::{self, Launch, WindowError};

pub(super) fn run(
    paths: Vec<PathBuf>,
    options: &Options,
    measured_frames: Option<usize>,
    out: &mut dyn Write,
) -> Result<Outcome> {
    let began = Some(std::time::Instant::now());
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        let (typed, command) =
            (missing.to_string_lossy(), <super::Arguments as clap::CommandFactory>::command());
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
    match (app::run(Launch { paths, state_folder, measured_frames, began, project }), demo) {
        (Err(WindowError::NoDisplay), Some(demo)) => describe(&demo, out)?,
        (Err(error @ WindowError::NoDisplay), None) => {
            return Err(format!("{error}; `footlock check`, `fix` and `render` need none").into());
        }
        (ended, _) => ended?,
    }
    Ok(Outcome::Success)
}

/// Applies the options as the other commands would. Distances are for the first file's rig.
fn project_with(paths: &[PathBuf], options: &Options) -> Result<(Project, Option<PathBuf>)> {
    if paths.iter().any(|path| project::is_project(path)) {
        return Err("a project holds its own settings, so it takes no options".into());
    }
    let (mut project, files) = (Project::demo(), project::sources_in(paths)?);
    let opened = match files.first() {
        Some(first) => options.open(first)?,
        None => options.adopt(crate::pipeline::demo::open())?,
    };
    if !files.is_empty() {
        project = Project { files, ..Project::default() };
    } else if options.root_scale.is_some() {
        project.work.settings.0.clear();
    }
    project.work.settings = project.work.settings.with(&Tuning::from(&opened.settings));
    project.work.terrain = options.ground.clone().unwrap_or_default();
    if let crate::pipeline::terrain::Shape::Mesh(path) = &mut project.work.terrain.shape {
        *path = project::absolute(path);
    }
    let rig = options.preset()?.rig;
    project.files.iter().for_each(|file| project.work.source_mut(file).rig = rig.clone());
    let name = |clip: usize| opened.document.asset.clips[clip].name.clone();
    let clip = options.clip.is_some().then(|| name(opened.clips[0]));
    project.open = ClipPath { file: project.files[0].clone(), clip };
    if let Some(given) = &options.contacts {
        let clip = opened.only_clip()?;
        project.work.clip_mut(&project.open.file, &name(clip)).contacts = Some(opened.take(clip)?.marks());
        // The other files are not read yet, so only those whose one clip is named after them take theirs.
        for file in project.files.iter().skip(1).filter(|_| given.is_dir()) {
            let contacts = given.join(file.with_extension("json").file_name().unwrap_or_default());
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            project.work.clip_mut(file, &stem).contacts = Some(crate::formats::read_contacts(contacts)?);
        }
    }
    project.work.prune();
    Ok((project, None))
}

/// What the window would have shown.
fn describe(demo: &Project, out: &mut dyn Write) -> Result<()> {
    let loaded = Loaded::new(&demo.open.file, &demo.work, None)?;
    let solved = project::solve(
        loaded,
        demo.open.clip.as_deref(),
        &demo.work,
        &demo.view.panes,
        None,
        &Progress::default(),
    )?;
    let (clip, scale) = (&solved.original.clip.name, solved.original.settings.motion.root_scale);
    writeln!(out, "There is no display for the window. The demo's {clip}, with its root at {scale}x:\n")?;
    for pane in &solved.panes {
        let figure = |figure: Figure| match pane.bake.metrics.get(figure) {
            Some(value) => format!("{} {value:5.1} {}", figure.key(), figure.unit()),
            None => format!("{} not measured", figure.key()),
        };
        writeln!(out, "  {:<14}{}   {}", pane.label, figure(Figure::Slip), figure(Figure::Slide))?;
    }
    Ok(writeln!(out, "\nTo see it: footlock render -o demo.gif")?)
}
