//! From a project to the bakes that it shows, reusing whatever has not changed.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::{DEMO, Pane, Tuning, Work, file_name};
use crate::base::progress::Progress;
use crate::body::anim::Clip;
use crate::body::rig::{Character, RigChoices};
use crate::formats::{self, Document, FormatError};
use crate::pipeline::bake::{Bake, Take, TakeOptions};
use crate::pipeline::terrain::TerrainChoice;
use crate::solve::settings::Method;

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// Tells one version of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(Option<(Option<SystemTime>, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len())))
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }
}

/// A file that has been read, with its rig set up.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub file: PathBuf,
    pub document: Document,
    pub character: Arc<Character>,
    /// Never empty, and no two share a name: a file with no motion has its rest pose.
    pub clips: Vec<(String, Clip)>,
    /// The file, then the one that lends it a body, as they were when read.
    pub stamps: Vec<(PathBuf, Stamp)>,
    rig: RigChoices,
}

fn read(path: &Path) -> Result<Document, FormatError> {
    if path == Path::new(DEMO) { Ok(crate::pipeline::demo::open()) } else { formats::open(path) }
}

impl Loaded {
    /// Reads `file` as `work` wants it, unless `earlier` already has. A file that has since been
    /// deleted stays usable.
    pub fn new(file: &Path, work: &Work, earlier: Option<&Arc<Self>>) -> Result<Arc<Self>, Failure> {
        let source = work.sources.get(file);
        let body = source.and_then(|source| source.character.as_deref());
        let rig = source.map(|source| source.rig.clone()).unwrap_or_default();
        let stamps: Vec<_> =
            [file].into_iter().chain(body).map(|path| (path.to_owned(), Stamp::of(path))).collect();
        let earlier = earlier.filter(|earlier| {
            let mut pairs = std::iter::zip(&stamps, &earlier.stamps);
            stamps.len() == earlier.stamps.len()
                && pairs.all(|(now, then)| now.0 == then.0 && (now.1 == then.1 || !now.1.exists()))
        });
        let (document, stamps) = match (earlier, body) {
            (Some(earlier), _) if earlier.rig == rig => return Ok(earlier.clone()),
            (Some(earlier), _) => (earlier.document.clone(), earlier.stamps.clone()),
            (None, Some(body)) => (read(file)?.with_character(&read(body)?)?, stamps),
            (None, None) => (read(file)?, stamps),
        };
        let character = Character::new(document.asset.clone(), &rig)
            .map_err(|error| format!("{}: {error}", file_name(file)))?;
        let clips = named_clips(&document);
        Ok(Arc::new(Self {
            file: file.to_owned(),
            document,
            character: Arc::new(character),
            clips,
            stamps,
            rig,
        }))
    }

    /// The clip with this name or index. Asked for none, a walk if there is one.
    pub fn find_clip(&self, wanted: Option<&str>) -> Option<usize> {
        let Some(wanted) = wanted else {
            return (0..self.clips.len()).min_by_key(|&index| self.clips[index].1.showing_order());
        };
        let named = self.clips.iter().position(|(name, _)| name == wanted);
        named.or(wanted.parse().ok().filter(|&index| index < self.clips.len()))
    }

    /// The project's settings and the clip's own.
    pub fn tuning(&self, clip: usize, work: &Work) -> Tuning {
        let edits = work.clip(&self.file, &self.clips[clip].0);
        edits.map_or_else(|| work.settings.clone(), |edits| work.settings.with(&edits.settings))
    }

    pub fn take_options(&self, clip: usize, work: &Work) -> TakeOptions {
        let (name, clip) = &self.clips[clip];
        let frame = |seconds: f64| ((seconds / clip.frame_time).round() as usize).min(clip.frame_count - 1);
        work.clip(&self.file, name).map_or_else(TakeOptions::default, |edits| TakeOptions {
            contacts: edits.contacts.clone(),
            edits: edits.edits.clone(),
            chains: edits.chains.clone(),
            range: edits.range.map(|[from, to]| [frame(from.min(to)), frame(from.max(to))]),
        })
    }

    /// A clip with its edits, made ready under `tuning`.
    pub fn take(&self, clip: usize, tuning: &Tuning, work: &Work) -> Result<Arc<Take>, Failure> {
        let (settings, options) = (tuning.settings(self.character.leg_length), self.take_options(clip, work));
        let take = Take::new(self.character.clone(), &self.clips[clip].1, &settings, &options)?;
        Ok(Arc::new(work.terrain.put_under(take, &settings)?))
    }
}

fn named_clips(document: &Document) -> Vec<(String, Clip)> {
    let asset = &document.asset;
    let rest = asset.clips.is_empty().then(|| Clip::at_rest("Rest pose", &asset.skeleton, 1, 1.0 / 30.0));
    let mut taken = std::collections::HashSet::new();
    let named = asset.clips.iter().cloned().chain(rest).enumerate().map(|(index, clip)| {
        let is_first = taken.insert(clip.name.clone());
        (if is_first { clip.name.clone() } else { format!("{} ({index})", clip.name) }, clip)
    });
    named.collect()
}

/// Whether a group of parameters shapes the take, and so is shared by every pane.
pub(crate) fn shapes_take(group: &str) -> bool {
    Method::None.uses(group)
}

#[derive(Clone, Debug)]
pub(crate) struct SolvedPane {
    pub label: String,
    pub bake: Arc<Bake>,
    /// The other file that it shows, if it does.
    pub loaded: Option<Arc<Loaded>>,
    /// The settings that its method reads.
    tuning: Tuning,
}

/// One clip, as it is and as each pane shows it.
#[derive(Clone, Debug)]
pub(crate) struct Solved {
    pub loaded: Arc<Loaded>,
    /// Index into the loaded clips.
    pub clip: usize,
    pub original: Arc<Bake>,
    pub panes: [SolvedPane; 2],
    /// What could not be done as the project says.
    pub warnings: Vec<String>,
    made_from: (Tuning, TakeOptions, TerrainChoice),
}

/// Solves the clip called `wanted`, keeping what it can of the `earlier` result.
pub(crate) fn solve(
    loaded: Arc<Loaded>,
    wanted: Option<&str>,
    work: &Work,
    panes: &[Pane; 2],
    earlier: Option<&Solved>,
    progress: &Progress,
) -> Result<Solved, Failure> {
    let mut warnings = Vec::new();
    let clip = loaded.find_clip(wanted).unwrap_or_else(|| {
        warnings.push(format!("{} has no clip \"{}\".", file_name(&loaded.file), wanted.unwrap_or_default()));
        0
    });
    progress.report(0.0)?;
    let tuning = loaded.tuning(clip, work);
    let made_from = (tuning.only(shapes_take), loaded.take_options(clip, work), work.terrain.clone());
    let same_take =
        earlier.filter(|it| Arc::ptr_eq(&it.loaded, &loaded) && it.clip == clip && it.made_from == made_from);
    let original = match same_take {
        Some(earlier) => earlier.original.clone(),
        None => {
            let settings = made_from.0.settings(loaded.character.leg_length);
            Arc::new(Bake::new(loaded.take(clip, &tuning, work)?, Method::None, &settings, progress)?)
        }
    };
    let solver = PaneSolver {
        original: &original,
        work,
        tuning,
        earlier: earlier.map_or(&[], |it| &it.panes),
        progress,
    };
    let mut pane = |pane: &Pane| match &pane.file {
        None => solver.method(pane),
        Some(file) => solver.other_file(pane, file).or_else(|error| {
            warnings.push(format!("Nothing to compare with: {error}"));
            solver.method(&Method::None.into())
        }),
    };
    let panes = [pane(&panes[0])?, pane(&panes[1])?];
    warnings.extend(
        panes
            .iter()
            .find_map(|pane| pane.bake.chains.as_ref().err())
            .map(|error| format!("Chains are left out: {error}.")),
    );
    Ok(Solved { loaded, clip, original, panes, warnings, made_from })
}

struct PaneSolver<'a> {
    original: &'a Arc<Bake>,
    work: &'a Work,
    tuning: Tuning,
    earlier: &'a [SolvedPane],
    progress: &'a Progress,
}

impl PaneSolver<'_> {
    fn method(&self, pane: &Pane) -> Result<SolvedPane, Failure> {
        let (take, own) = (&self.original.take, pane.pinned.as_ref().unwrap_or(&self.tuning));
        let own = own.only(|group| !shapes_take(group) && (pane.method.uses(group) || group == "leg"));
        let tuning = self.tuning.only(shapes_take).with(&own);
        let is_same = |it: &&SolvedPane| {
            Arc::ptr_eq(&it.bake.take, take) && it.bake.method == pane.method && it.tuning == tuning
        };
        let bake = match self.earlier.iter().find(is_same) {
            _ if pane.method == Method::None => self.original.clone(),
            Some(earlier) => earlier.bake.clone(),
            None => Arc::new(Bake::new(
                take.clone(),
                pane.method,
                &tuning.settings(take.character.leg_length),
                self.progress,
            )?),
        };
        Ok(SolvedPane { label: pane.label(), bake, loaded: None, tuning })
    }

    /// Another file's clip of the same name, or its best one, judged over the open clip's contacts.
    fn other_file(&self, pane: &Pane, file: &Path) -> Result<SolvedPane, Failure> {
        let earlier = self.earlier.iter().filter_map(|it| it.loaded.as_ref()).find(|it| it.file == file);
        let (loaded, open) = (Loaded::new(file, self.work, earlier)?, &self.original.take);
        let clip = loaded.find_clip(Some(&open.clip.name)).or(loaded.find_clip(None)).unwrap_or(0);
        let settings = Tuning::default().settings(loaded.character.leg_length);
        let options = TakeOptions { contacts: Some(open.marks()), ..TakeOptions::default() };
        let take = Take::new(loaded.character.clone(), &loaded.clips[clip].1, &settings, &options)?;
        let bake = Arc::new(Bake::new(Arc::new(take), Method::None, &settings, self.progress)?);
        Ok(SolvedPane { label: pane.label(), bake, loaded: Some(loaded), tuning: Tuning::default() })
    }
}
