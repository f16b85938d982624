//! The three things that Python holds: what was read, the choices made for it, and its fix.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use footlock::bake::Bake;
use footlock::formats::{self, Export, ReadOptions};
use pyo3::prelude::*;

use crate::choices::Choices;
use crate::contacts::{self, Flags};
use crate::errors::raised;
use crate::motion::Motion;
use crate::report::Report;
use crate::threads::without_gil;

#[pyclass(frozen, module = "footlock._native")]
pub struct Document(formats::Document);

#[pymethods]
impl Document {
    /// A `frame_rate` also opens a file whose own is impossible.
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, frame_rate: Option<f64>) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        options.frame_rate = frame_rate;
        without_gil(py, || formats::open_with(&path, options).map(Self).map_err(raised))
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
            let timed = choices.frame_rate().map(|rate| document.0.with_frame_rate(rate));
            let document = timed.transpose().map_err(raised)?.unwrap_or_else(|| document.0.clone());
            let mut pipeline = footlock::Pipeline::from_document(document).map_err(raised)?;
            choices.make(&mut pipeline)?;
            // The rate went to the document, which spares finding the rig twice. So the pipeline may still doubt it.
            let mut warnings = pipeline.warnings();
            warnings.retain(|warning| choices.frame_rate().is_none() || !warning.contains("--fps"));
            Ok(Self { pipeline, warnings })
        })
    }

    /// Those of the chosen clips.
    fn names(&self) -> Vec<&str> {
        let names = self.pipeline.clip_names();
        self.pipeline.clips().into_iter().map(|clip| names[clip]).collect()
    }

    fn settings(&self) -> BTreeMap<&'static str, f32> {
        let settings = self.pipeline.settings();
        let keys = settings.parameters().into_iter().map(|parameter| parameter.key);
        keys.filter_map(|key| Some((key, settings.get(key)?))).collect()
    }

    fn check(&self, py: Python<'_>) -> PyResult<Report> {
        without_gil(py, || {
            self.pipeline.only_clip().map_err(raised)?;
            Ok(Report::of_clip(&self.pipeline.check().map_err(raised)?[0]))
        })
    }

    fn contacts(&self, py: Python<'_>) -> PyResult<Flags> {
        without_gil(py, || {
            let take = self.pipeline.only_clip().and_then(|clip| self.pipeline.take(clip));
            Ok(contacts::of(&*take.map_err(raised)?))
        })
    }

    fn motion(&self, py: Python<'_>) -> PyResult<Motion> {
        without_gil(py, || {
            let take = self.pipeline.only_clip().and_then(|clip| self.pipeline.take(clip)).map_err(raised)?;
            let unsolved = Bake::solve(take, footlock::settings::Method::None, &self.pipeline.settings());
            Ok(Motion::of(self.pipeline.character(), &unsolved.export_clip()))
        })
    }

    fn fix(&self, py: Python<'_>) -> PyResult<Fixed> {
        without_gil(py, || {
            Ok(Fixed { fixed: self.pipeline.fix().map_err(raised)?, pipeline: self.pipeline.clone() })
        })
    }
}

#[pyclass(frozen, module = "footlock._native")]
pub struct Fixed {
    pipeline: footlock::Pipeline,
    fixed: footlock::Fixed,
}

#[pymethods]
impl Fixed {
    fn reports(&self) -> Vec<Report> {
        self.fixed.bakes().iter().map(Report::of_fix).collect()
    }

    fn contacts(&self) -> Vec<Flags> {
        self.fixed.bakes().iter().map(|bake| contacts::of(&bake.take)).collect()
    }

    fn motions(&self, py: Python<'_>) -> PyResult<Vec<Motion>> {
        let motion = |bake: &Bake| Motion::of(&bake.take.character, &bake.export_clip());
        without_gil(py, || Ok(self.fixed.bakes().iter().map(motion).collect()))
    }

    /// The source's own bytes with the fix in them, and the warnings.
    fn patched(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Vec<String>)> {
        without_gil(py, || {
            let solved = self.fixed.bakes().iter().map(Bake::export_clip);
            let export = Export {
                clips: self.pipeline.clips().into_iter().zip(solved).collect(),
                world_from_model: self.pipeline.character().world_from_model,
                fallback_model: None,
            };
            let document = self.pipeline.document();
            formats::to_bytes(document, &export, &document.path).map_err(raised)
        })
    }

    /// Gives the warnings.
    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<Vec<String>> {
        let save = |path: &Path| if overwrite { self.fixed.save_over(path) } else { self.fixed.save(path) };
        without_gil(py, || Ok(save(&path).map_err(raised)?.warnings))
    }
}
