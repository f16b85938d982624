//! The options that the commands, the window and the bindings share, which become a project in memory.

use super::error::{PipelineError, Result};
use super::export_options::ExportChoices;
use super::parse::parse_name;
use super::parse::{
    parse_assignment, parse_contacts_as, parse_finite, parse_frames, parse_speed, parse_unit,
};
use super::source::ReadFile;
use super::stages::Pipeline;
use crate::cycles::Choice;
use crate::formats::{self, Document, FormatError, ReadOptions};
use crate::math::UpAxis;
use crate::project::{self, HOLD, LOOPING, ROOT_SCALE, SourceEdits, Work};
use crate::repair::RepairStage;
use crate::settings::{Method, Preset, RigChoices, Settings};
use crate::terrain::TerrainChoice;
use clap::builder::PossibleValuesParser;
use std::path::Path;
use std::path::PathBuf;

/// What a user can choose for a file. Each has one name: a flag of the commands, and a keyword in Python.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Clip, rig and settings")]
pub struct Options {
    /// The clip to use, by name or by index from 0.
    #[arg(long, value_name = "NAME|INDEX")]
    pub(crate) clip: Option<String>,
    /// Which character to use, in a file with several [default: the first]. `all` is for `fix` and `check`.
    #[arg(long, value_name = "NAME|INDEX|all")]
    pub(crate) actor: Option<String>,
    /// Puts the motion on the character in this file, whatever its skeleton; `fix` writes that file with the clips added.
    #[arg(long, value_name = "FILE")]
    pub(crate) character: Option<PathBuf>,
    /// Takes a walk or a run to this speed, such as 1.8m/s.
    #[arg(long, value_name = "M/S", value_parser = parse_speed)]
    pub(crate) speed: Option<f32>,
    /// Cuts a cycle from the clip and closes it: the best, or the nearest to --speed; the best of a gait such as
    /// idle; one of those that `footlock cycles` lists; or these frames.
    #[arg(long, value_name = "best|GAIT|N|A..B")]
    pub(crate) cycle: Option<Choice>,
    /// Swaps left and right, with their contacts.
    #[arg(long)]
    pub(crate) mirror: bool,
    /// The length of one unit of the file.
    #[arg(long, value_name = "METRES|m|cm|mm|in", value_parser = parse_unit)]
    pub(crate) unit: Option<f32>,
    /// The file's up axis.
    #[arg(long, value_name = "x|y|z|-x|-y|-z", allow_hyphen_values = true)]
    pub(crate) up: Option<UpAxis>,
    /// Frames a second, in place of the file's own, or for an array that has none.
    #[arg(long, visible_alias = "clip-fps", value_name = "N")]
    pub(crate) fps: Option<f64>,
    /// Your own SMPL, SMPL-H or SMPL-X model as an .npz, which turns an array's `betas` into its joints.
    #[arg(long, value_name = "FILE")]
    pub(crate) body_model: Option<PathBuf>,
    /// The height of the floor, in metres.
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = parse_finite)]
    pub(crate) floor: Option<f32>,
    /// Multiplies the root's horizontal steps, from 0 to 2, to provoke sliding.
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub(crate) root_scale: Option<f32>,
    /// What `offline` and `runtime` hold: heel and toe, or the toe alone [default: sole].
    #[arg(long, value_name = "sole|toe", value_parser = choice_of(HOLD), hide_possible_values = true, ignore_case = true)]
    pub(crate) hold: Option<String>,
    /// Whether `offline` rebuilds the root's path from the feet: where it is grossly wrong, never, or always [default: auto].
    #[arg(long, value_name = "auto|keep|feet", value_parser = choice_of(RepairStage::Root.switch_key()), hide_possible_values = true, ignore_case = true)]
    pub(crate) root: Option<String>,
    /// Whether the clip's end leads back into its start. `on` also closes the seam [default: auto].
    #[arg(long = "loop", value_name = "auto|on|off", value_parser = choice_of(LOOPING), hide_possible_values = true, ignore_case = true)]
    pub(crate) looping: Option<String>,
    /// Contacts to use in place of detection. A folder holds what `contacts` writes into one.
    #[arg(long, value_name = "F.json|FOLDER")]
    pub(crate) contacts: Option<PathBuf>,
    /// What to walk on. Sizes may follow, as in stairs,riser=-0.17,tread=0.6 or slope,angle=10.
    #[arg(long, value_name = "flat|slope|stairs|rough|MESH")]
    pub(crate) ground: Option<TerrainChoice>,
    /// Writes the clip of this name as it is, while the others are fixed. May be repeated.
    #[arg(long, value_name = "CLIP")]
    pub(crate) leave_alone: Vec<String>,
    /// Settings and rig choices from a file.
    #[arg(long, value_name = "F.toml")]
    pub(crate) preset: Option<PathBuf>,
    /// Changes one setting; `footlock settings` lists them. May be repeated.
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_assignment)]
    pub(crate) set: Vec<(String, String)>,

    /// With none, `offline` or a project's own. Each command declares this flag in its own words.
    #[arg(skip)]
    pub(crate) method: Option<Method>,
    #[arg(skip)]
    pub(crate) export: ExportChoices,
}

/// Takes the words of the setting with `key`.
fn choice_of(key: &str) -> PossibleValuesParser {
    PossibleValuesParser::new(Settings::choices(key))
}

impl Options {
    /// Chooses the option called `name`, from its value as a user would type it. A dash in a name may be `_`.
    /// Any other name is that of a setting, whose dot may be `_` too.
    pub fn set(&mut self, name: &str, value: &str) -> Result<&mut Self> {
        fn parsed<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<Option<T>, String> {
            text.trim().parse().map(Some).map_err(|error: T::Err| error.to_string())
        }
        let is_on = || parsed::<bool>(&value.to_lowercase()).map(|it| it == Some(true));
        let (text, export) = (Some(value.to_owned()), &mut self.export);
        let mut choose = || -> Result<(), String> {
            match name.replace('-', "_").as_str() {
                "clip" => self.clip = text.clone(),
                "actor" => self.actor = text.clone(),
                "method" => self.method = parsed(value)?,
                "character" => self.character = Some(value.into()),
                "body_model" => self.body_model = Some(value.into()),
                "speed" => self.speed = Some(parse_speed(value)?),
                "cycle" => self.cycle = parsed(value)?,
                "mirror" => self.mirror = is_on()?,
                "root_bone" => export.root_bone = Some(parse_name(value)?),
                "name" => export.name = Some(parse_name(value)?),
                "unit" => self.unit = Some(parse_unit(value)?),
                "up" => self.up = parsed(value)?,
                "fps" => self.fps = parsed(value)?,
                "floor" => self.floor = Some(parse_finite(value)?),
                "root_scale" => self.root_scale = Some(parse_finite(value)?),
                "hold" => self.hold = text.clone(),
                "root" => self.root = text.clone(),
                "loop" => self.looping = text.clone(),
                "contacts" => self.contacts = Some(value.into()),
                "ground" => self.ground = parsed(value)?,
                "leave_alone" => self.leave_alone.push(value.to_owned()),
                "preset" => self.preset = Some(value.into()),
                "frames" => export.frames = Some(parse_frames(value)?),
                "resample" => export.resample = parsed(value)?,
                "in_place" => (export.in_place, export.root_motion) = (is_on()?, !is_on()?),
                "root_motion" => (export.in_place, export.root_motion) = (!is_on()?, is_on()?),
                "contacts_as" => export.contacts_as = Some(parse_contacts_as(value)?),
                keyword => {
                    let mut keys =
                        Settings::default().parameters().into_iter().map(|parameter| parameter.key);
                    let key = keys.find(|key| key.replace('.', "_") == keyword).unwrap_or(name);
                    self.set.push((key.to_owned(), value.to_owned()));
                }
            }
            Ok(())
        };
        choose().map_err(|why| PipelineError::BadOption { name: name.to_owned(), why })?;
        Ok(self)
    }

    /// Opens an animation file with these options, or a project.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Pipeline> {
        if !project::is_project(path.as_ref()) {
            return self.apply(self.read(path)?);
        }
        // These overrule a project for one run.
        let for_run = Self {
            hold: self.hold.clone(),
            root: self.root.clone(),
            method: self.method,
            export: self.export.clone(),
            ..Self::default()
        };
        if *self != for_run {
            return Err(PipelineError::ProjectHasItsOwn);
        }
        let mut pipeline = Pipeline::open(path)?;
        self.choose_for(&mut pipeline)?;
        Ok(pipeline)
    }

    /// Reads an animation file, which a chosen frame rate may be needed for.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Document, FormatError> {
        formats::open_with(path, ReadOptions { frame_rate: self.fps })
    }

    /// Makes these choices for a file that is already in memory.
    pub fn apply(&self, document: Document) -> Result<Pipeline> {
        self.apply_over(Work::default(), project::absolute(&document.path), document)
    }

    /// Lays them over `work`, which knows `document` as `file`.
    pub(crate) fn apply_over(&self, mut work: Work, file: PathBuf, document: Document) -> Result<Pipeline> {
        if self.cycle.is_some()
            && self.ground.as_ref().is_some_and(|ground| *ground != TerrainChoice::default())
        {
            let why = "a loop cannot lie on uneven ground, so leave out one of the two".to_owned();
            return Err(PipelineError::BadOption { name: "cycle".to_owned(), why });
        }
        let contacts = self.contacts_of(&document.path);
        work.settings.adopt(&self.preset()?.settings);
        work.terrain = self.ground.clone().unwrap_or_default();
        self.set_up(work.source_mut(&file))?;

        // The rest is in the rig's own metres and names, so it waits until the rig is known.
        let mut pipeline = Pipeline::new(ReadFile::of(file, document), &work, None)?;
        pipeline.source.require_fit()?;
        self.choose_for(&mut pipeline)?;
        if let Some(contacts) = contacts.filter(|_| pipeline.require_motion().is_ok()) {
            if self.takes_all_actors() && pipeline.actor().is_some() {
                let why = "they are those of one character, so give the actor a name or an index".to_owned();
                return Err(PipelineError::BadOption { name: "contacts".to_owned(), why });
            }
            match self.contacts.as_ref().is_some_and(|given| given.is_dir()) {
                true => pipeline.read_contacts_of_each(&contacts)?,
                false => _ = pipeline.read_contacts(contacts)?,
            }
        }
        self.cycle.map(|choice| pipeline.choose_cycle(choice)).transpose()?;
        if self.mirror {
            pipeline.mirror()?;
        }
        Ok(pipeline)
    }

    /// Makes the choices that decide a file's bodies and frames.
    pub(crate) fn set_up(&self, edits: &mut SourceEdits) -> Result<()> {
        let Preset { rig, bones, .. } = self.preset()?;
        let all_actors = self.takes_all_actors();
        edits.rig = RigChoices { actor: self.actor.clone().filter(|_| !all_actors), all_actors, ..rig };
        (edits.bones, edits.fps) = (bones, self.fps);
        edits.body_model = self.body_model.as_deref().map(project::absolute);
        edits.character = self.character.as_deref().map(project::absolute);
        Ok(())
    }

    fn choose_for(&self, pipeline: &mut Pipeline) -> Result<()> {
        if let Some(clip) = &self.clip {
            pipeline.choose_clip(clip)?;
        }
        if let Some(method) = self.method {
            pipeline.set_method(method);
        }
        let words =
            [(HOLD, &self.hold), (RepairStage::Root.switch_key(), &self.root), (LOOPING, &self.looping)];
        let words = words.into_iter().filter_map(|(key, word)| Some((key, word.as_ref()?)));
        for (key, value) in self.set.iter().map(|(key, value)| (key.as_str(), value)).chain(words) {
            pipeline.set_text(key, value)?;
        }
        if let Some(speed) = self.speed {
            pipeline.set_speed(speed)?;
        }
        if let Some(scale) = self.root_scale {
            pipeline.set(ROOT_SCALE, scale)?;
        }
        for (name, _) in pipeline
            .source
            .clips
            .iter()
            .filter(|(name, _)| self.leave_alone.iter().any(|it| it.eq_ignore_ascii_case(name)))
        {
            pipeline
                .work
                .clip_mut(&pipeline.source.file, name)
                .settings
                .0
                .insert("hold.leave_alone".to_owned(), 1.0);
        }
        let game = pipeline.settings().game;
        if game.uses_other_clip() {
            pipeline.find_clip(&game.other_clip.to_string())?;
        }
        self.export.apply(pipeline)
    }

    /// The preset, or the defaults, with these rig choices on top.
    pub(crate) fn preset(&self) -> Result<Preset> {
        let Preset { settings, rig, bones } =
            self.preset.as_ref().map(formats::read_preset).transpose()?.unwrap_or_default();
        let rig = RigChoices {
            unit: self.unit.or(rig.unit),
            up: self.up.or(rig.up),
            floor: self.floor.or(rig.floor),
            ..rig
        };
        Ok(Preset { settings, rig, bones })
    }

    pub(crate) fn takes_all_actors(&self) -> bool {
        self.actor.as_ref().is_some_and(|actor| actor.trim().eq_ignore_ascii_case("all"))
    }

    /// The contacts file that was given for the animation file at `path`.
    pub(crate) fn contacts_of(&self, path: &Path) -> Option<PathBuf> {
        self.contacts.as_ref().map(|given| match given.is_dir() {
            true => given.join(path.with_extension("json").file_name().unwrap_or_default()),
            false => given.clone(),
        })
    }
}
