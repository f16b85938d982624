//! The three things that Python holds: what was read, the choices made for it, and its fix.

use footlock::cycles::Found;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::choices::Choices;
use crate::contacts::{self, Flags};
use crate::errors::raised;
use crate::motion::Motion;
use crate::report::Report;
use crate::threads::without_gil;
use footlock::bake::Bake;
use footlock::warning::Warning;
use footlock::{Options, formats};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Cycle = ((usize, usize), &'static str, f32, f32, f32);

type Leg<'a> = (&'a str, &'a str, &'a str, &'a str, Option<&'a str>);

#[pyclass(frozen, module = "footlock._native")]
pub struct Document(formats::Document);

#[pymethods]
impl Document {
    /// A `frame_rate` also opens a file whose own is impossible.
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, frame_rate: Option<f64>) -> PyResult<Self> {
        let mut options = Options::default();
        frame_rate.map(|rate| options.set("fps", &rate.to_string())).transpose().map_err(raised)?;
        without_gil(py, || options.read(&path).map(Self).map_err(raised))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, name: PathBuf, data: &[u8]) -> PyResult<Self> {
        without_gil(py, || formats::from_bytes(name, data).map(Self).map_err(raised))
    }

    #[staticmethod]
    fn from_motion(py: Python<'_>, motion: Motion) -> PyResult<Self> {
        without_gil(py, || motion.into_document().map(Self))
    }
}

#[pyclass(frozen, module = "footlock._native")]
pub struct Pipeline {
    pipeline: footlock::Pipeline,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Pipeline {
    #[new]
    fn new(py: Python<'_>, document: &Document, choices: Choices) -> PyResult<Self> {
        without_gil(py, || {
            let pipeline = choices.apply(document.0.clone())?;
            Ok(Self { warnings: worded(&pipeline.warnings()), pipeline })
        })
    }

    /// Those of the chosen clips.
    fn names(&self) -> Vec<&str> {
        let names = self.pipeline.clip_names();
        self.pipeline.clips().into_iter().map(|clip| names[clip]).collect()
    }

    /// The same for one of its clips, with no work done again.
    fn only(&self, clip: &str) -> PyResult<Self> {
        let mut pipeline = self.pipeline.clone();
        pipeline.choose_clip(clip).map_err(raised)?;
        Ok(Self { pipeline, warnings: self.warnings.clone() })
    }

    /// The name of the pelvis, and each leg's own with those of its hip, knee, ankle and toe.
    fn rig(&self) -> (Option<&str>, Vec<Leg<'_>>) {
        let character = self.pipeline.character();
        let name = |joint: usize| character.skeleton().joints[joint].name.as_str();
        let legs = character.rig().legs.iter();
        let legs = legs.map(|it| (&*it.name, name(it.hip), name(it.knee), name(it.ankle), it.toe.map(name)));
        (character.rig().pelvis.map(name), legs.collect())
    }

    /// The characters that are all to be fixed. Empty where only one is.
    fn actors(&self) -> Vec<&str> {
        self.pipeline.chosen_actors()
    }

    fn settings(&self) -> BTreeMap<&'static str, f32> {
        let settings = self.pipeline.settings();
        let keys = settings.parameters().into_iter().map(|parameter| parameter.key);
        keys.filter_map(|key| Some((key, settings.get(key)?))).collect()
    }

    fn check(&self, py: Python<'_>) -> PyResult<Report> {
        without_gil(py, || {
            self.only_clip()?;
            Ok(Report::of_clip(&self.pipeline.check().map_err(raised)?[0]))
        })
    }

    fn contacts(&self, py: Python<'_>) -> PyResult<Flags> {
        without_gil(py, || {
            let take = self.pipeline.take(self.only_clip()?);
            Ok(contacts::of(&*take.map_err(raised)?))
        })
    }

    fn confidence(&self, py: Python<'_>) -> PyResult<Flags> {
        without_gil(py, || Ok(contacts::confidence(&*self.pipeline.take(self.only_clip()?).map_err(raised)?)))
    }

    fn motion(&self, py: Python<'_>) -> PyResult<Motion> {
        without_gil(py, || {
            let take = self.pipeline.take(self.only_clip()?).map_err(raised)?;
            let unsolved = Bake::solve(take, footlock::settings::Method::None, &self.pipeline.settings());
            Ok(Motion::of(self.pipeline.character(), &unsolved.export_clip()))
        })
    }

    /// Each one's frames, gait, speed, direction and seam.
    fn cycles(&self, py: Python<'_>) -> PyResult<Vec<Cycle>> {
        let row = |it: Found| (it.frames.into(), it.gait.name(), it.speed, it.direction, it.seam);
        without_gil(py, || Ok(self.pipeline.cycles().map_err(raised)?.into_iter().map(row).collect()))
    }

    fn fix(&self, py: Python<'_>) -> PyResult<Fixed> {
        without_gil(py, || Ok(Fixed(self.pipeline.fix().map_err(raised)?)))
    }
}

impl Pipeline {
    fn only_clip(&self) -> PyResult<usize> {
        match &self.actors()[..] {
            [] => self.pipeline.only_clip().map_err(raised),
            names => Err(PyValueError::new_err(format!(
                "choose one of {} with actor=, or use split()",
                names.join(", ")
            ))),
        }
    }
}

/// Each with the keyword that settles it.
fn worded(warnings: &[Warning]) -> Vec<String> {
    let keyword = |name: &str, value: Option<&str>| match (name.replace('-', "_"), value) {
        (name, Some(word)) if word.parse::<f64>().is_err() => format!("{name}={word:?}"),
        (name, number) => format!("{name}={}", number.unwrap_or_default()),
    };
    warnings.iter().map(|warning| warning.with_advice(keyword)).collect()
}

#[pyclass(frozen, module = "footlock._native")]
pub struct Fixed(footlock::Fixed);

#[pymethods]
impl Fixed {
    fn reports(&self) -> Vec<Report> {
        self.0.titled_bakes().map(|(title, bake)| Report::of_fix(title, bake)).collect()
    }

    fn contacts(&self) -> Vec<Flags> {
        self.0.titled_bakes().map(|(_, bake)| contacts::of(&bake.take)).collect()
    }

    fn motions(&self, py: Python<'_>) -> PyResult<Vec<Motion>> {
        let motion = |(_, bake): (_, &Bake)| Motion::of(&bake.take.character, &bake.export_clip());
        without_gil(py, || Ok(self.0.titled_bakes().map(motion).collect()))
    }

    /// The source's own bytes with the fix in them, and the warnings.
    fn patched(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Vec<String>)> {
        let (bytes, warnings) = without_gil(py, || self.0.to_bytes().map_err(raised))?;
        Ok((bytes, worded(&warnings)))
    }

    /// Gives the warnings.
    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<Vec<String>> {
        let save = |path: &Path| if overwrite { self.0.save_over(path) } else { self.0.save(path) };
        without_gil(py, || Ok(worded(&save(&path).map_err(raised)?.warnings)))
    }
}
