//! The command line's options, made on a pipeline in the same order.

use std::path::PathBuf;

use footlock::Pipeline;
use footlock::formats::{self, ContactsAs, ExportOptions};
use footlock::settings::{RigChoices, Settings};
use crate::contacts::{self, Flags};
use crate::errors::raised;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;


/// Flags that stand for one setting.
const SHORTHANDS: [(&str, &str); 5] = [
    ("hold", "hold.part"),
    ("loop", "hold.looping"),
    ("root", "repair.root"),
    ("root_scale", "motion.root_scale"),
    ("speed", "speed.wanted"),
];

#[derive(FromPyObject)]
pub enum GivenContacts {
    Flags(Flags),
    File(PathBuf),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    clip: Option<String>,
    actor: Option<String>,
    method: Option<String>,
    character: Option<PathBuf>,
    preset: Option<PathBuf>,
    fps: Option<f64>,
    unit: Option<f32>,
    up: Option<String>,
    floor: Option<f32>,
    ground: Option<String>,
    contacts: Option<GivenContacts>,
    in_place: Option<bool>,
    frames: Option<[usize; 2]>,
    resample: Option<f64>,
    contacts_as: Option<String>,
    /// Each keyword with its value as text. A later one overrules an earlier.
    settings: Vec<(String, String)>,
}

impl Choices {
    pub fn frame_rate(&self) -> Option<f64> {
        self.fps
    }

    pub fn make(&self, pipeline: &mut Pipeline) -> PyResult<()> {
        self.set_up_bodies(pipeline)?;
        if let Some(clip) = &self.clip {
            pipeline.choose_clip(clip).map_err(raised)?;
        }
        if let Some(method) = &self.method {
            pipeline.set_method(method.parse().map_err(raised)?);
        }
        if let Some(ground) = &self.ground {
            pipeline.set_ground(ground.parse().map_err(raised)?);
        }
        for (keyword, value) in &self.settings {
            pipeline.set_text(key_of(keyword).unwrap_or(keyword), value).map_err(raised)?;
        }
        if let Some(is_in_place) = self.in_place {
            pipeline.set_in_place(is_in_place).map_err(raised)?;
        }
        match &self.contacts {
            Some(GivenContacts::File(file)) => drop(pipeline.read_contacts(file).map_err(raised)?),
            Some(GivenContacts::Flags(flags)) => contacts::give(pipeline, flags)?,
            None => {}
        }
        pipeline.set_export_options(self.export_options()?);
        Ok(())
    }

    /// Settings are in the metres of the body that plays the clips, so this comes first.
    fn set_up_bodies(&self, pipeline: &mut Pipeline) -> PyResult<()> {
        let preset = self.preset.as_ref().map(formats::read_preset).transpose().map_err(raised)?;
        let mut rig = RigChoices::from(preset.as_ref().map(|preset| preset.rig.clone()).unwrap_or_default());
        if let Some((preset, file)) = preset.zip(self.preset.as_ref()) {
            pipeline.use_preset(&preset).map_err(raised)?;
            pipeline.set_bones(formats::read_bone_choices(file).map_err(raised)?).map_err(raised)?;
        }
        let up = self.up.as_deref().map(str::parse).transpose();
        rig.up = up.map_err(|why| PyValueError::new_err(format!("up: {why}")))?.or(rig.up);
        (rig.unit, rig.floor) = (self.unit.or(rig.unit), self.floor.or(rig.floor));
        rig.actor.clone_from(&self.actor);
        if rig.floor.is_some_and(|floor| !floor.is_finite()) {
            return Err(PyValueError::new_err("floor: expected a height in metres"));
        }
        pipeline.set_rig(rig).map_err(raised)?;
        if let Some(character) = &self.character {
            pipeline.set_character(character).map_err(raised)?;
        }
        Ok(())
    }

    fn export_options(&self) -> PyResult<ExportOptions> {
        let mut options = ExportOptions::default();
        options.frames = self.frames.map(|[first, last]| first..=last);
        options.frame_rate = self.resample;
        options.contacts = match self.contacts_as.as_deref() {
            None => None,
            Some("curves") => Some(ContactsAs::Curves),
            Some("events") => Some(ContactsAs::Events),
            Some(_) => return Err(PyValueError::new_err("contacts_as: expected \"curves\" or \"events\"")),
        };
        Ok(options)
    }
}

/// The key of the setting that `keyword` stands for: `runtime_blend_in` is `runtime.blend_in`.
fn key_of(keyword: &str) -> Option<&'static str> {
    let shorthand = SHORTHANDS.iter().find(|(short, _)| *short == keyword).map(|(_, key)| *key);
    let mut keys = Settings::default().parameters().into_iter().map(|parameter| parameter.key);
    shorthand.or_else(|| keys.find(|key| key.replace('.', "_") == keyword))
}
