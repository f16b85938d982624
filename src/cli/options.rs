//! The options that every command shares, which become a project in memory.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::Result;
use super::console::notify;
use crate::formats::inputs::Input;
use crate::formats::{self, Document, Format, FormatError, Problem, ReadOptions};
use crate::math::UpAxis;
use crate::pipeline::Pipeline;
use crate::pipeline::source::Reading;
use crate::project::{self, HOLD, LOOPING, ROOT_SCALE, Work};
use crate::repair::RepairStage;
use crate::settings::{BoneChoices, Preset, RigChoices, Settings};
use crate::terrain::TerrainChoice;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Clip, rig and settings")]
pub(super) struct Options {
    /// The clip to use, by name or by index from 0.
    #[arg(long, value_name = "NAME|INDEX")]
    pub clip: Option<String>,
    /// Which character to use, in a file with several [default: the first]. `all` is for `fix` and `check`.
    #[arg(long, value_name = "NAME|INDEX|all")]
    pub actor: Option<String>,
    /// Puts the motion on the character in this file, whatever its skeleton; `fix` writes that file with the clips added.
    #[arg(long, value_name = "FILE")]
    pub character: Option<PathBuf>,
    /// Takes a walk or a run to this speed, such as 1.8m/s. For `render`, a number with no unit is the
    /// playback rate instead: 0.25 is slow motion.
    #[arg(long, value_name = "M/S", value_parser = parse_speed)]
    pub speed: Option<Speed>,
    /// The length of one unit of the file.
    #[arg(long, value_name = "METRES|m|cm|mm|in", value_parser = parse_unit)]
    pub unit: Option<f32>,
    /// The file's up axis.
    #[arg(long, value_name = "x|y|z|-x|-y|-z", allow_hyphen_values = true)]
    pub up: Option<UpAxis>,
    /// Frames a second, in place of the file's own, or for an array that has none. For `render` it is
    /// pictures a second instead [default there: 30, or 25 for a GIF].
    #[arg(long, value_name = "N")]
    pub fps: Option<f64>,
    /// The height of the floor, in metres.
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = parse_finite)]
    pub floor: Option<f32>,
    /// Multiplies the root's horizontal steps, from 0 to 2, to provoke sliding.
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub root_scale: Option<f32>,
    /// What `offline` and `runtime` hold: heel and toe, or the toe alone [default: sole].
    #[arg(long, value_name = "sole|toe", value_parser = choice_of(HOLD), hide_possible_values = true, ignore_case = true)]
    pub hold: Option<String>,
    /// Whether `offline` rebuilds the root's path from the feet: where it is grossly wrong, never, or always [default: auto].
    #[arg(long, value_name = "auto|keep|feet", value_parser = choice_of(RepairStage::Root.switch_key()), hide_possible_values = true, ignore_case = true)]
    pub root: Option<String>,
    /// Whether the clip's end leads back into its start [default: auto].
    #[arg(long = "loop", value_name = "auto|on|off", value_parser = choice_of(LOOPING), hide_possible_values = true, ignore_case = true)]
    pub looping: Option<String>,
    /// Contacts to use in place of detection. A folder holds one NAME.json for each input.
    #[arg(long, value_name = "F.json|FOLDER")]
    pub contacts: Option<PathBuf>,
    /// What to walk on. Sizes may follow, as in stairs,riser=-0.17,tread=0.6 or slope,angle=10.
    #[arg(long, value_name = "flat|slope|stairs|rough|MESH")]
    pub ground: Option<TerrainChoice>,
    /// Settings and rig choices from a file.
    #[arg(long, value_name = "F.toml")]
    pub preset: Option<PathBuf>,
    /// Changes one setting; `footlock settings` lists them. May be repeated.
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, String)>,
    /// Whether the clips go into the character's own file even if it has their skeleton.
    #[arg(skip)]
    pub joins_character: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Speed {
    pub value: f64,
    /// Whether `m/s` was written after it.
    pub has_unit: bool,
}

fn parse_speed(text: &str) -> Result<Speed, String> {
    let text = text.trim().to_lowercase();
    let number = text.strip_suffix("m/s");
    let value =
        number.unwrap_or(&text).trim().parse().ok().filter(|value: &f64| value.is_normal() && *value > 0.0);
    Ok(Speed {
        value: value.ok_or("expected a speed above zero, such as 1.8 or 1.8m/s")?,
        has_unit: number.is_some(),
    })
}

/// Takes the words of the setting with `key`.
fn choice_of(key: &str) -> PossibleValuesParser {
    PossibleValuesParser::new(Settings::choices(key))
}

pub(super) fn parse_finite(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| "expected a number such as 0.5".to_owned())
}

fn parse_unit(text: &str) -> Result<f32, String> {
    match text.trim().to_lowercase().as_str() {
        "m" => Ok(1.0),
        "cm" => Ok(0.01),
        "mm" => Ok(0.001),
        "in" => Ok(0.0254),
        number => {
            parse_finite(number).map_err(|_| "expected m, cm, mm, in, or metres such as 0.056".to_owned())
        }
    }
}

pub(super) fn parse_frames(text: &str) -> Result<[usize; 2], &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.map(Into::into).ok_or("expected frames such as 10..90, or one frame")
}

pub(super) fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as runtime.blend_in=0.1")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl Options {
    /// The preset, or the defaults, with the command line's rig choices on top.
    pub(super) fn preset(&self) -> Result<Preset> {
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

    /// The rig choices of [`Self::preset`], and those that a preset cannot hold.
    pub(super) fn rig(&self) -> Result<RigChoices> {
        let (rig, all_actors) = (self.preset()?.rig, self.takes_all_actors());
        let actor = self.actor.clone().filter(|_| !all_actors);
        Ok(RigChoices { up: self.up.or(rig.up), actor, all_actors, ..rig })
    }

    fn takes_all_actors(&self) -> bool {
        self.actor.as_ref().is_some_and(|actor| actor.trim().eq_ignore_ascii_case("all"))
    }

    pub(super) fn refuse_all_actors(&self) -> Result<()> {
        if self.takes_all_actors() {
            return Err("this command works on one character, so give --actor a name or an index".into());
        }
        Ok(())
    }

    /// The preset's corrections to the bone maps.
    pub(super) fn bones(&self) -> Result<BoneChoices> {
        Ok(self.preset()?.bones)
    }

    /// Opens an animation file with these options, or a project, and prints its warnings.
    pub(super) fn open(&self, path: &Path) -> Result<Pipeline> {
        if !project::is_project(path) {
            return self.adopt(self.read(path)?);
        }
        // As `--method` does, these overrule a project for one run.
        Self { hold: None, root: None, ..self.clone() }.refuse_for_project()?;
        let mut pipeline = Pipeline::open(path)?;
        self.make_choices(&mut pipeline)?;
        Ok(warn_of(path, pipeline))
    }

    fn make_choices(&self, pipeline: &mut Pipeline) -> Result<()> {
        let root = RepairStage::Root.switch_key();
        for (key, word) in [(HOLD, &self.hold), (root, &self.root), (LOOPING, &self.looping)] {
            word.as_ref().map(|word| pipeline.set_text(key, word)).transpose()?;
        }
        Ok(())
    }

    pub(super) fn refuse_for_project(&self) -> Result<()> {
        if *self == Self::default() {
            return Ok(());
        }
        Err("a project holds its own clip, rig and settings, so it takes none of those options".into())
    }

    /// Opens a file that must have legs and one clip, or one that is chosen, and gives that clip's index.
    pub(super) fn open_clip(&self, path: &Path) -> Result<(Pipeline, usize)> {
        self.refuse_all_actors()?;
        let pipeline = self.open(path)?;
        pipeline.require_motion()?;
        let clip = pipeline.only_clip()?;
        Ok((pipeline, clip))
    }

    /// Opens one of several inputs. A file that was only found in a folder and has no animation, such
    /// as a prop, gives `None`.
    pub(super) fn open_input(&self, input: &Input) -> Result<Option<Pipeline>> {
        if !input.is_from_folder {
            return self.open(&input.path).map(Some);
        }
        let is_array = matches!(Format::of(&input.path), Some(Format::Npy | Format::Npz));
        let why = match self.read(&input.path) {
            Ok(document) if document.asset.clips.is_empty() => "there is no animation in it".to_owned(),
            // NumPy files hold all sorts of things.
            Err(FormatError { problem: Problem::Unsupported(why), .. }) if is_array => why,
            read => return self.adopt(read?).map(Some),
        };
        notify(format_args!("skipped: {}: {why}", input.path.display()));
        Ok(None)
    }

    fn read(&self, path: &Path) -> Result<Document, FormatError> {
        formats::open_with(path, ReadOptions { frame_rate: self.fps })
    }

    /// The bundled demo, with its root too fast unless these options say otherwise.
    #[cfg(feature = "viewer")]
    pub(super) fn open_demo(&self) -> Result<Pipeline> {
        use crate::demo::bundled::{CLIPS, ROUGH, ROUGH_CLIP};
        let is_rough = self.clip.as_ref().is_some_and(|clip| clip.trim().eq_ignore_ascii_case(ROUGH_CLIP));
        let file = if is_rough { ROUGH } else { CLIPS };
        self.apply(file.path().into(), file.open(), project::Project::demo().work)
    }

    fn adopt(&self, document: Document) -> Result<Pipeline> {
        self.apply(project::absolute(&document.path), document, Work::default())
    }

    /// Lays these options over `work`, which knows `document` as `file`.
    fn apply(&self, file: PathBuf, document: Document, mut work: Work) -> Result<Pipeline> {
        let (settings, rig, contacts) =
            (self.preset()?.settings, self.rig()?, self.contacts_of(&document.path));
        work.settings.adopt(&settings);
        work.terrain = self.ground.clone().unwrap_or_default();
        let edits = work.source_mut(&file);
        (edits.rig, edits.character) = (rig, self.character.clone());
        edits.fps = self.fps;
        (edits.bones, edits.joins_character) = (self.bones()?, self.joins_character);

        // The rest is in the rig's own metres and names, so it waits until the rig is known.
        let mut pipeline = Pipeline::new(Reading::of(file, document), &work, None)?;
        pipeline.source.require_fit()?;
        if let Some(clip) = &self.clip {
            pipeline.choose_clip(clip)?;
        }
        for (key, value) in &self.set {
            pipeline.set_text(key, value)?;
        }
        self.make_choices(&mut pipeline)?;
        if let Some(speed) = self.speed {
            pipeline.set_speed(speed.value as f32)?;
        }
        if let Some(scale) = self.root_scale {
            pipeline.set(ROOT_SCALE, scale)?;
        }
        let game = pipeline.settings().game;
        if game.uses_other_clip() {
            pipeline.find_clip(&game.other_clip.to_string())?;
        }
        if let Some(contacts) = contacts.filter(|_| pipeline.require_motion().is_ok()) {
            if self.takes_all_actors() && pipeline.actor().is_some() {
                return Err(
                    "--contacts are those of one character, so give --actor a name or an index".into()
                );
            }
            pipeline.read_contacts(contacts)?;
        }
        Ok(warn_of(&pipeline.document().path.clone(), pipeline))
    }

    /// The contacts file that was given for the animation file at `path`.
    pub(super) fn contacts_of(&self, path: &Path) -> Option<PathBuf> {
        self.contacts.as_ref().map(|given| match given.is_dir() {
            true => given.join(path.with_extension("json").file_name().unwrap_or_default()),
            false => given.clone(),
        })
    }
}

/// Prints the warnings of `pipeline`, which was opened from `path`, and hands it on.
pub(super) fn warn_of(path: &Path, pipeline: Pipeline) -> Pipeline {
    for warning in pipeline.warnings() {
        notify(format_args!("warning: {}: {warning}", path.display()));
    }
    pipeline
}
