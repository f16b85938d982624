//! The options that every command shares, and opening a file with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Result;
use super::batch::notify;
use super::inputs::Input;
use crate::body::anim::Up;
use crate::body::rig::{Character, RigChoices};
use crate::formats::{self, Document};
use crate::pipeline::bake::{Take, TakeOptions};
use crate::pipeline::terrain::TerrainChoice;
use crate::solve::settings::{Preset, Settings};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Clip, rig and settings")]
pub(super) struct Options {
    /// The clip to use, by name or by index from 0.
    #[arg(long, value_name = "NAME|INDEX")]
    pub clip: Option<String>,
    /// Another file with the same skeleton, whose mesh the clips play on.
    #[arg(long, value_name = "FILE")]
    pub character: Option<PathBuf>,
    /// The length of one unit of the file.
    #[arg(long, value_name = "METRES|m|cm|mm|in", value_parser = parse_unit)]
    pub unit: Option<f32>,
    /// The file's up axis.
    #[arg(long, value_name = "y|z", value_parser = parse_up)]
    pub up: Option<Up>,
    /// The height of the floor, in metres.
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = parse_finite)]
    pub floor: Option<f32>,
    /// Multiplies the root's horizontal steps, from 0 to 2, to provoke sliding.
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub root_scale: Option<f32>,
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

fn parse_up(text: &str) -> Result<Up, String> {
    match text.trim() {
        "y" | "Y" => Ok(Up::Y),
        "z" | "Z" => Ok(Up::Z),
        _ => Err("expected y or z".to_owned()),
    }
}

pub(super) fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as runtime.blend_in=0.1")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// A file opened with the command line's options.
pub(super) struct Opened {
    pub document: Document,
    pub character: Arc<Character>,
    pub settings: Settings,
    /// The indices of the chosen clip, or of all of them.
    pub clips: Vec<usize>,
    contacts: Option<PathBuf>,
    ground: TerrainChoice,
}

impl Options {
    /// The preset, or the defaults, with the command line's rig choices on top.
    pub(super) fn preset(&self) -> Result<Preset> {
        let Preset { settings, rig } =
            self.preset.as_ref().map(formats::read_preset).transpose()?.unwrap_or_default();
        let rig = RigChoices {
            unit: self.unit.or(rig.unit),
            up: self.up.or(rig.up),
            floor: self.floor.or(rig.floor),
            ..rig
        };
        Ok(Preset { settings, rig })
    }

    /// `settings`, already scaled to the rig, with `--set` and `--root-scale` on top.
    pub(super) fn adjusted(&self, mut settings: Settings) -> Result<Settings> {
        for (key, value) in &self.set {
            settings.set_text(key, value)?;
        }
        if let Some(scale) = self.root_scale {
            settings.set("motion.root_scale", scale)?;
        }
        Ok(settings)
    }

    /// Opens `path`, and prints its warnings.
    pub(super) fn open(&self, path: &Path) -> Result<Opened> {
        self.adopt(formats::open(path)?)
    }

    /// Opens one of several inputs, which must have legs and a clip. A file that was only found in a
    /// folder and has no animation, such as a prop, gives `None`.
    pub(super) fn open_motion(&self, input: &Input) -> Result<Option<Opened>> {
        let document = formats::open(&input.path)?;
        if document.asset.clips.is_empty() && input.is_from_folder {
            notify(format_args!("skipped: {}: there is no animation in it", input.path.display()));
            return Ok(None);
        }
        let opened = self.adopt(document)?;
        opened.require_motion()?;
        Ok(Some(opened))
    }

    /// Like [`Self::open`], for a document that is already read.
    pub(super) fn adopt(&self, mut document: Document) -> Result<Opened> {
        if let Some(path) = &self.character {
            document = document.with_character(&formats::open(path)?)?;
        }
        let (preset, path) = (self.preset()?, document.path.display());
        let character = Character::new(document.asset.clone(), &preset.rig)
            .map_err(|error| format!("{path}: {error}"))?;
        for warning in document.asset.warnings.iter().chain(&character.detected.warnings) {
            notify(format_args!("warning: {path}: {warning}"));
        }
        let clips = match &self.clip {
            Some(wanted) => vec![find_clip(&document, wanted)?],
            None => (0..document.asset.clips.len()).collect(),
        };
        let contacts = self.contacts.as_ref().map(|given| match given.is_dir() {
            true => given.join(document.path.with_extension("json").file_name().unwrap_or_default()),
            false => given.clone(),
        });
        let settings = self.adjusted(preset.settings.rescaled(character.leg_length))?;
        if settings.game.uses_other_clip() {
            find_clip(&document, &settings.game.other_clip.to_string())?;
        }
        Ok(Opened {
            document,
            character: Arc::new(character),
            settings,
            clips,
            contacts,
            ground: self.ground.clone().unwrap_or_default(),
        })
    }
}

/// A name wins over an index, since clips may be called "1" or "2".
fn find_clip(document: &Document, wanted: &str) -> Result<usize> {
    let names: Vec<&str> = document.asset.clips.iter().map(|clip| clip.name.as_str()).collect();
    let by_name = names
        .iter()
        .position(|&name| name == wanted)
        .or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted.trim())));
    let by_index = || wanted.trim().parse().ok().filter(|&index| index < names.len());
    Ok(by_name.or_else(by_index).ok_or_else(|| {
        format!(
            "{}: there is no clip \"{wanted}\"; its clips are: {}",
            document.path.display(),
            names.join(", ")
        )
    })?)
}

impl Opened {
    /// Fails, saying what to do, unless there are legs and a clip to work on.
    pub(super) fn require_motion(&self) -> Result<()> {
        let path = self.document.path.display();
        if self.character.feet.is_empty() {
            return Err(format!("{path}: no legs were found; name their joints under [[rig.legs]] in a --preset, or pick them in the window").into());
        }
        if self.clips.is_empty() {
            Err(format!("{path}: there is no animation in it").into())
        } else {
            Ok(())
        }
    }

    /// The one clip that a command needs.
    pub(super) fn only_clip(&self) -> Result<usize> {
        match self.clips[..] {
            [clip] => Ok(clip),
            _ => Err(format!(
                "{}: it has {} clips; choose one with --clip (`footlock info` lists them)",
                self.document.path.display(),
                self.clips.len()
            )
            .into()),
        }
    }

    /// What the command line says of the clip at `index`.
    pub(super) fn take_options(&self, index: usize) -> Result<TakeOptions> {
        let clip = &self.document.asset.clips[index];
        let mut options = TakeOptions::default();
        if let Some(path) = &self.contacts {
            self.only_clip()?;
            let marks = options.contacts.insert(formats::read_contacts(path)?);
            let late =
                marks.iter().filter(|mark| mark.start > clip.duration() + 0.5 * clip.frame_time).count();
            if late > 0 {
                notify(format_args!(
                    "warning: {}: {late} of its contacts start after the clip's end at {:.2} s; times are seconds, not frames",
                    path.display(),
                    clip.duration()
                ));
            }
        }
        Ok(options)
    }

    /// The clip at `index`, made ready to solve.
    pub(super) fn take(&self, index: usize) -> Result<Arc<Take>> {
        let (clip, options) = (&self.document.asset.clips[index], self.take_options(index)?);
        let blamed = self.contacts.as_ref().unwrap_or(&self.document.path).display();
        let take = Take::new(self.character.clone(), clip, &self.settings, &options)
            .map_err(|error| format!("{blamed}: {error}"))?;
        Ok(Arc::new(self.ground.put_under(take, &self.settings)?))
    }
}
