//! What a project holds.

use crate::anim::Fingerprint;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::tuning::Tuning;
use crate::anim::ContactMark;
use crate::bake::KneeNudge;
use crate::chain::ChainSet;
use crate::footing::ContactEdit;
use crate::repair::StepEdit;
use crate::settings::{BoneChoices, LegNames, Method, RigChoices};
use crate::terrain::{Shape, TerrainChoice};
use crate::warning::Warning;

/// Everything that a project file holds. Its paths are absolute here and relative on disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Project {
    /// In a file kept for recovery: the project that it would have been saved to.
    pub recovers: Option<PathBuf>,
    /// The animation files in the clip list.
    pub files: Vec<PathBuf>,
    /// The playhead.
    pub frame: usize,
    pub open: ClipPath,
    pub view: View,
    /// Read by itself, since what is read flattened loses its line numbers.
    #[serde(flatten, skip_deserializing)]
    pub work: Work,
    /// The viewer's own state, which this module carries without reading.
    pub camera: toml::Table,
    pub overlays: toml::Table,
    pub layout: toml::Table,
    pub record: toml::Table,
    /// What the file that it was read from said in vain.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// Whether that file is from before heels could be held.
    #[serde(skip)]
    pub predates_soles: bool,
    /// What a command exports, where that file's version makes it differ from what is shown.
    #[serde(skip)]
    pub exported_work: Option<Work>,
}

/// One clip of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ClipPath {
    pub file: PathBuf,
    /// Its name or index. With neither, the clip that best shows the file.
    pub clip: Option<String>,
}

/// What can be undone, and what the user would be sorry to lose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Work {
    pub settings: Tuning,
    #[serde(skip_serializing_if = "is_default")]
    pub terrain: TerrainChoice,
    /// Only for files that have any.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<PathBuf, SourceEdits>,
}

/// The user's choices for one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SourceEdits {
    /// The file whose body this one's clips play on.
    pub character: Option<PathBuf>,
    /// Frames a second, in place of the file's own.
    pub fps: Option<f64>,
    /// The model that gives an SMPL array its body.
    pub body_model: Option<PathBuf>,
    #[serde(skip_serializing_if = "is_default")]
    pub rig: RigChoices,
    /// Corrections to the bone maps, where that character has another skeleton.
    #[serde(skip_serializing_if = "is_default")]
    pub bones: BoneChoices,

    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub clips: BTreeMap<String, ClipEdits>,
    /// Clips that are made from the file's own, by name. One with the name of its source takes its place.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub made: BTreeMap<String, Recipe>,
    /// What was chosen for the file's other characters, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub other_actors: BTreeMap<String, ActorEdits>,
}

/// How a clip is made from one of a file's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Recipe {
    /// That clip's name.
    pub from: String,
    /// The first and the last of its frames that are closed into a loop.
    pub cycle: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub mirror: bool,
}

/// The part of [`SourceEdits`] that suits only one of a file's characters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ActorEdits {
    pelvis: Option<String>,
    legs: Option<Vec<LegNames>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    clips: BTreeMap<String, ClipEdits>,
}

impl SourceEdits {
    /// Sets aside what was chosen for the actor called `from`, and takes up what was for `to`.
    pub fn switch_actor(&mut self, from: &str, to: &str) {
        let (pelvis, legs) = (self.rig.pelvis.take(), self.rig.legs.take());
        self.other_actors
            .insert(from.to_owned(), ActorEdits { pelvis, legs, clips: std::mem::take(&mut self.clips) });
        ActorEdits { pelvis: self.rig.pelvis, legs: self.rig.legs, clips: self.clips } =
            self.other_actors.remove(to).unwrap_or_default();
        self.other_actors.retain(|_, edits| !is_default(edits));
        self.rig.actor = Some(to.to_owned());
    }
}

/// The user's corrections to one clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClipEdits {
    /// The seconds that the fix is limited to.
    pub range: Option<[f64; 2]>,
    /// Laid over the settings that all clips share.
    #[serde(skip_serializing_if = "is_default")]
    pub settings: Tuning,
    /// Used in place of the ground that all clips share.
    pub terrain: Option<TerrainChoice>,
    /// Loaded or borrowed contacts, used in place of detection.
    pub contacts: Option<Vec<ContactMark>>,
    /// Whether detection is used in place of the contacts that the file stores.
    #[serde(skip_serializing_if = "is_default")]
    pub detect_contacts: bool,
    /// Painted over the contacts, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<ContactEdit>,
    /// Painted over the steps that the clean-up adds, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepEdit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub knees: Vec<KneeNudge>,
    #[serde(skip_serializing_if = "is_default")]
    pub chains: ChainSet,
    /// What the times above count in.
    pub made_for: Option<MadeFor>,
}

/// What is compared, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct View {
    pub arrangement: Arrangement,
    /// The right one is the result: it is what the timeline shows and what is exported.
    pub panes: [Pane; 2],
    /// The names of the meshes that are not drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden_meshes: std::collections::BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Arrangement {
    Split,
    /// The left pane is drawn as a ghost in the right one.
    Ghost,
    Single,
}

/// One side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pane {
    pub method: Method,
    /// Shown in place of the open clip, and measured over the open clip's contacts.
    pub file: Option<PathBuf>,
    /// Used in place of the project's solver settings.
    pub pinned: Option<Tuning>,
    /// Shows the open clip on its own skeleton, from before it was put on another character.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shows_source: bool,
}

impl From<Method> for Pane {
    fn from(method: Method) -> Self {
        Self { method, file: None, pinned: None, shows_source: false }
    }
}

impl Default for View {
    fn default() -> Self {
        Self {
            arrangement: Arrangement::Split,
            panes: [Method::None.into(), Method::default().into()],
            hidden_meshes: Default::default(),
        }
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Work {
    pub fn clip(&self, file: &Path, clip: &str) -> Option<&ClipEdits> {
        self.sources.get(file)?.clips.get(clip)
    }

    pub fn source_mut(&mut self, file: &Path) -> &mut SourceEdits {
        self.sources.entry(file.to_owned()).or_default()
    }

    pub fn clip_mut(&mut self, file: &Path, clip: &str) -> &mut ClipEdits {
        self.source_mut(file).clips.entry(clip.to_owned()).or_default()
    }

    /// The part that concerns `file`.
    pub fn of_file(&self, file: &Path) -> Self {
        let own = self.sources.get(file).map(|edits| (file.to_owned(), edits.clone()));
        Self {
            settings: self.settings.clone(),
            terrain: self.terrain.clone(),
            sources: own.into_iter().collect(),
        }
    }

    /// Takes each setting whose key fails `keep` back to its default, in every clip too.
    pub fn retain_settings(&mut self, keep: impl Fn(&str) -> bool) {
        self.settings.0.retain(|key, _| keep(key));
        self.clips_mut().for_each(|clip| clip.settings.0.retain(|key, _| keep(key)));
    }

    /// Puts every clip on `terrain`.
    pub fn share_terrain(&mut self, terrain: TerrainChoice) {
        self.terrain = terrain;
        self.clips_mut().for_each(|clip| clip.terrain = None);
    }

    /// The settings in force for one clip: its own, over those that all share.
    pub fn tuning_of(&self, file: &Path, clip: &str) -> Tuning {
        self.clip(file, clip).map_or_else(|| self.settings.clone(), |own| self.settings.with(&own.settings))
    }

    /// The ground under one clip.
    pub fn terrain_of(&self, file: &Path, clip: &str) -> &TerrainChoice {
        self.clip(file, clip).and_then(|own| own.terrain.as_ref()).unwrap_or(&self.terrain)
    }

    fn clips_mut(&mut self) -> impl Iterator<Item = &mut ClipEdits> {
        self.sources.values_mut().flat_map(|source| {
            let of_others = source.other_actors.values_mut().flat_map(|actor| actor.clips.values_mut());
            source.clips.values_mut().chain(of_others)
        })
    }

    pub(super) fn map_paths(&mut self, map: &dyn Fn(&Path) -> PathBuf) {
        let moved = std::mem::take(&mut self.sources).into_iter().map(|(path, source)| {
            (
                map(&path),
                SourceEdits {
                    character: source.character.as_deref().map(map),
                    body_model: source.body_model.as_deref().map(map),
                    ..source
                },
            )
        });
        self.sources = moved.collect();
        let map_ground = |terrain: &mut TerrainChoice| {
            if let Shape::Mesh(path) = &mut terrain.shape {
                *path = map(path);
            }
        };
        map_ground(&mut self.terrain);
        self.clips_mut().filter_map(|clip| clip.terrain.as_mut()).for_each(map_ground);
    }
}

impl Project {
    pub(super) fn map_paths(&mut self, map: &dyn Fn(&Path) -> PathBuf) {
        let compared = self.view.panes.iter_mut().filter_map(|pane| pane.file.as_mut());
        for path in
            self.files.iter_mut().chain([&mut self.open.file]).chain(&mut self.recovers).chain(compared)
        {
            *path = map(path);
        }
        self.work.map_paths(map);
        self.exported_work.iter_mut().for_each(|work| work.map_paths(map));
    }
}

/// The motion that a clip's edits were made on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MadeFor {
    /// Of the clip as its file had it.
    pub motion: Fingerprint,
    /// How many times sooner than there each moment came, at the speed that the clip then had.
    pub cadence: f64,
}

impl ClipEdits {
    /// Whether any of it belongs to certain moments.
    pub fn has_times(&self) -> bool {
        let counts = [
            self.edits.len(),
            self.steps.len(),
            self.knees.len(),
            self.chains.swaps.len(),
            self.chains.spans.len(),
        ];
        self.range.is_some() || self.contacts.is_some() || counts != [0; 5]
    }

    /// Moves the edits along with a clip that is trimmed to begin at `start`, and then played `rate` times as fast.
    /// Given contacts stay, since they are always those of the source.
    pub fn retime(&mut self, start: f64, rate: f64) {
        let spans = (self.edits.iter_mut().map(|it| [&mut it.start, &mut it.end]))
            .chain(self.steps.iter_mut().map(|it| [&mut it.start, &mut it.end]))
            .chain(self.knees.iter_mut().map(|it| [&mut it.start, &mut it.end]));
        spans
            .flatten()
            .chain(self.range.iter_mut().flatten())
            .for_each(|time| *time = (*time - start) / rate);
        self.chains.retime(start, rate);
    }

    /// Records that the times count in `now`, to which they are first moved.
    pub fn bring_to(&mut self, now: MadeFor) {
        self.retime(0.0, self.made_for.as_ref().map_or(1.0, |then| now.cadence / then.cadence));
        self.made_for = Some(now);
    }

    /// Without what was said of the feet at certain moments.
    pub fn without_footwork(self) -> Self {
        Self { range: None, contacts: None, edits: Vec::new(), steps: Vec::new(), knees: Vec::new(), ..self }
    }
}
