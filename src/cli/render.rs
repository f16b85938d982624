//! `footlock render`: stills and videos, with no window.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::batch::with_progress;
use super::console::{notify, write_line};
use super::guard::{Written, spare_textures};
use super::options::warn_of;
use super::{Options, Outcome, Result};
use crate::pipeline::parse::parse_frames;
use crate::pipeline::{self, Pipeline};
use crate::progress::Progress;
use crate::project::{self, Project};
use crate::settings::Method;
use crate::viewer::record::{self, Film, Kind, Shot};
use crate::viewer::render::Quality;
use crate::viewer::scene::Overlays;
use crate::viewer::ui::unread_state;

const MAX_PANES: usize = 6;

#[derive(clap::Args)]
pub(super) struct Render {
    /// An animation file or a project; with neither, the bundled demo with its root too fast.
    #[arg(value_name = "FILE|PROJECT")]
    input: Option<PathBuf>,
    /// A still, a video, or a folder for PNG frames.
    #[arg(short, long, value_name = "F.png|F.mp4|F.gif|FOLDER")]
    output: PathBuf,
    /// Replace an existing output.
    #[arg(long)]
    force: bool,
    /// The method of each pane [default: none,offline].
    #[arg(long, value_name = "M,M...", value_delimiter = ',')]
    compare: Vec<Method>,
    /// Draw the original as a ghost in each pane.
    #[arg(long)]
    ghost: bool,
    /// In pixels [default: 1280x720].
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The frames to show, both included, or one frame. A loop's may run on into later passes.
    #[arg(long, value_name = "A..B", value_parser = parse_frames)]
    frames: Option<[usize; 2]>,
    /// How many pictures a second are recorded [default: 30, or 25 for a GIF].
    #[arg(long, value_name = "N")]
    pictures_per_second: Option<f64>,
    /// How fast the clip plays: 0.25 is slow motion [default: 1].
    #[arg(long, value_name = "RATE")]
    playback_rate: Option<f64>,
    /// Where the camera is [default: window].
    #[arg(long)]
    camera: Option<Shot>,
    /// Overlays to switch on.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = overlay_names())]
    show: Vec<String>,
    /// Overlays to switch off.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = overlay_names())]
    hide: Vec<String>,
    /// [default: high, or medium on a software adapter]
    #[arg(long)]
    quality: Option<Quality>,
    #[command(flatten)]
    options: Options,
}

fn overlay_names() -> clap::builder::PossibleValuesParser {
    Overlays::KEYS.iter().copied().chain(["captions", "contact_strip"]).into()
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    sides.ok_or("expected a width and a height, such as 1280x720")
}

impl Render {
    pub(super) fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        let path = self.output.display();
        Kind::of(&self.output).map_err(|error| format!("{path}: {error}"))?;
        self.options.refuse_all_actors()?;
        self.options.guard(&self.output, Written::Picture, &self.input)?;
        if self.compare.len() > MAX_PANES {
            return Err(format!("--compare takes at most {MAX_PANES} methods").into());
        }
        let (mut film, mut options) = match self.input.as_deref().filter(|path| project::is_project(path)) {
            Some(path) => self.film_of_project(path)?,
            None => (self.film_of_file()?, record::Options::default()),
        };
        self.adjust(&mut film.overlays, &mut options);
        let count =
            with_progress(|progress| record::record(&film, &options, &self.output, self.force, progress))?
                .map_err(|error| format!("{path}: {error}"))?;
        write_line!(out, "{path}: {count} {}", if count == 1 { "picture" } else { "pictures" })?;
        Ok(Outcome::Success)
    }

    fn film_of_project(&self, path: &Path) -> Result<(Film, record::Options)> {
        self.options.refuse_for_project()?;
        if !self.compare.is_empty() || self.ghost {
            return Err("a project holds its own panes, so it takes neither --compare nor --ghost".into());
        }
        let mut project = Project::load(path)?;
        project.warnings.extend(unread_state(&project));
        let pipeline = warn_of(path, Pipeline::of_open_clip(&project)?);
        spare_textures(&self.output, &pipeline)?;
        Film::of_saved(project, pipeline).map_err(|error| format!("{}: {error}", path.display()).into())
    }

    fn film_of_file(&self) -> Result<Film> {
        let pipeline = match &self.input {
            Some(path) => self.options.open_aloud(path)?,
            None => self.options.open_demo()?,
        };
        spare_textures(&self.output, &pipeline)?;
        let clip = pipeline.chosen.unwrap_or_else(|| pipeline.source.best_clip());
        let (take, settings) = (pipeline.take(clip)?, pipeline.settings_of(clip));
        if pipeline.clips().len() > 1 {
            notify(format_args!("Showing the clip \"{}\"; --clip chooses another.", take.clip.name));
        }
        let methods = match &self.compare[..] {
            [] if pipeline.require_motion().is_err() => &[Method::None],
            [] if self.ghost => &[Method::Offline],
            [] => &[Method::None, Method::Offline][..],
            given => given,
        };
        let bake = |method| -> Result<_> {
            Ok(Arc::new(match pipeline.without_remedies(clip).filter(|_| method == Method::None) {
                Some(original) => original.bake(clip, &Progress::default())?,
                None => pipeline::solve(take.clone(), method, &settings, &Progress::default())?,
            }))
        };
        let pane = |&method: &Method| Ok((method.label().to_owned(), bake(method)?));
        Ok(Film {
            hidden_meshes: Default::default(),
            panes: methods.iter().map(pane).collect::<Result<_>>()?,
            ghost: self.ghost.then(|| bake(Method::None)).transpose()?,
            camera: None,
            overlays: Overlays::default(),
        })
    }

    /// Puts the command line's choices on top of a project's, or of the defaults.
    fn adjust(&self, overlays: &mut Overlays, options: &mut record::Options) {
        options.size = self.size.unwrap_or(options.size);
        options.frames = self.frames.or(options.frames);
        options.fps = self.pictures_per_second.or(options.fps);
        options.speed = self.playback_rate.unwrap_or(options.speed);
        options.shot = self.camera.unwrap_or(options.shot);
        options.quality = self.quality.or(options.quality);
        let gizmos =
            std::iter::zip(Overlays::KEYS, overlays.switches()).map(|(&key, (_, switch))| (key, switch));
        for (key, switch) in
            gizmos.chain([("captions", &mut options.captions), ("contact_strip", &mut options.contact_strip)])
        {
            let is_in = |names: &[String]| names.iter().any(|name| name == key);
            *switch = (*switch || is_in(&self.show)) && !is_in(&self.hide);
        }
    }
}
