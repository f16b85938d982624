//! The clips of a file, with those that are made from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::PipelineError;
use crate::anim::Clip;
use crate::cycles::{self, CycleError};
use crate::formats::Document;
use crate::project::Recipe;
use crate::retarget::Mirror;
use crate::rig::Character;

/// What became of a recipe.
#[derive(Clone, Debug)]
pub(crate) struct Made {
    pub recipe: Recipe,
    /// The clip and, of a cycle, the frame on which its ends were joined.
    pub outcome: Result<(Clip, Option<usize>), Unmade>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unmade {
    #[error("there is no clip \"{0}\" to make it from")]
    NoSource(String),
    #[error("it cannot be mirrored, since not every leg has one like it on the other side")]
    Lopsided,
    #[error(transparent)]
    Cycle(#[from] CycleError),
}

impl Unmade {
    pub(super) fn blamed(self, document: &Document, clip: &str) -> PipelineError {
        match self {
            Self::Cycle(problem) => {
                PipelineError::Cycle { file: document.path.clone(), clip: clip.to_owned(), problem }
            }
            why => PipelineError::BadOption {
                name: format!("{}: {clip}", document.path.display()),
                why: why.to_string(),
            },
        }
    }
}

/// The file's own clips, under names that differ. A file with no motion has its rest pose.
pub(super) fn own_clips(document: &Document) -> Vec<(String, Clip)> {
    let asset = &document.asset;
    let rest = asset.clips.is_empty().then(|| Clip::at_rest("Rest pose", &asset.skeleton, 1, 1.0 / 30.0));
    let mut taken = std::collections::HashSet::new();
    let named = asset.clips.iter().cloned().chain(rest).enumerate().map(|(index, clip)| {
        let is_first = taken.insert(clip.name.clone());
        (if is_first { clip.name.clone() } else { format!("{} ({index})", clip.name) }, clip)
    });
    named.collect()
}

/// Every clip, and what became of each of `recipes`. What was made `earlier` by the same recipe is kept.
pub(super) fn with_made(
    (document, character): (&Document, &Arc<Character>),
    recipes: &BTreeMap<String, Recipe>,
    earlier: &BTreeMap<String, Made>,
) -> (Vec<(String, Clip)>, BTreeMap<String, Made>) {
    let (own, mirror) = (own_clips(document), std::cell::LazyCell::new(|| Mirror::new(character)));
    let make = |recipe: &Recipe| {
        let source = own.iter().find(|(name, _)| *name == recipe.from);
        let mut clip = source.ok_or_else(|| Unmade::NoSource(recipe.from.clone()))?.1.clone();
        if recipe.mirror {
            clip = mirror.is_whole().then(|| mirror.clip(&clip)).ok_or(Unmade::Lopsided)?;
        }
        let Some(frames) = recipe.cycle else { return Ok((clip, None)) };
        Ok(cycles::cut(character, &clip, frames).map(|(cycle, seam)| (cycle, Some(seam)))?)
    };
    let (mut clips, mut made) = (own.clone(), BTreeMap::new());
    for (name, recipe) in recipes {
        let same = earlier.values().find(|made| made.recipe == *recipe).cloned();
        let now = same.unwrap_or_else(|| Made { recipe: recipe.clone(), outcome: make(recipe) });
        if let Ok((clip, _)) = &now.outcome {
            match clips.iter_mut().find(|(own, _)| own == name) {
                Some((_, own)) => *own = Clip { name: own.name.clone(), ..clip.clone() },
                None => clips.push((name.clone(), Clip { name: name.clone(), ..clip.clone() })),
            }
        }
        made.insert(name.clone(), now);
    }
    (clips, made)
}
