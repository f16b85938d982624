//! The two bodies of a retarget: whose motion it is, and who plays it.

use crate::formats::Problem;
use crate::retarget::Namesakes;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine3A;

use super::error::{PipelineError, Result};
use crate::formats::Document;
use crate::retarget::{Person, RetargetError};
use crate::rig::{Character, Humanoid};
use crate::settings::{BoneChoices, BoneNames, RigChoices};

/// A body with its bone map, whether or not that is whole.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub file: PathBuf,
    pub character: Arc<Character>,
    pub humanoid: Humanoid,
    pub person: Result<Person, RetargetError>,
}

impl Member {
    pub(super) fn new(document: &Document, rig: &RigChoices, chosen: &BoneNames) -> Result<Self> {
        let blame = |problem| PipelineError::Rig { file: document.path.clone(), problem };
        let mut character = Character::new(document.asset.clone(), rig).map_err(blame)?;
        let with_chosen_legs = character.choices_with(chosen, rig);
        if with_chosen_legs != *rig {
            character = Character::new(document.asset.clone(), &with_chosen_legs).map_err(blame)?;
        }
        let humanoid = Humanoid::new(&character, &document.declared_bones(), chosen).map_err(blame)?;
        Ok(Self::measured(document.path.clone(), character, humanoid))
    }

    fn measured(file: PathBuf, character: Character, humanoid: Humanoid) -> Self {
        let character = Arc::new(character);
        Self { file, person: Person::new(character.clone(), humanoid.clone()), character, humanoid }
    }

    /// Turned in the world to face as `other` does. What is written to its file does not change.
    fn facing_as(self, other: &Self) -> Self {
        match (&self.person, &other.person) {
            (Ok(own), Ok(theirs)) if own.facing() != theirs.facing() => {
                let turn = Affine3A::from_quat(theirs.facing() * own.facing().conjugate());
                let world_from_model = turn * self.character.world_from_model;
                Self::measured(
                    self.file,
                    Character { world_from_model, ..(*self.character).clone() },
                    self.humanoid,
                )
            }
            _ => self,
        }
    }

    pub(super) fn person(&self) -> Result<&Person> {
        let blame = |problem: &RetargetError| PipelineError::Retarget {
            file: self.file.clone(),
            problem: problem.clone(),
        };
        self.person.as_ref().map_err(blame)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cast {
    pub source: Member,
    pub target: Member,
    /// The target's file, which new clips are written into.
    pub document: Document,
    /// Whether the target has the source's bones, and so can play its clips even if neither is a person.
    pub are_of_a_kind: bool,
}

impl Cast {
    /// `rig` is what was chosen for the file of the `motion`.
    pub(super) fn new(
        motion: &Document,
        rig: &RigChoices,
        body: &Document,
        bones: &BoneChoices,
    ) -> Result<Self> {
        if body.asset.model.meshes.is_empty() {
            return Err(Problem::Invalid("it has no mesh, so it is no character".into())
                .in_file(&body.path)
                .into());
        }
        let source = Member::new(motion, rig, &bones.source)?;
        let target = Member::new(body, &RigChoices::default(), &bones.character)?.facing_as(&source);
        let are_of_a_kind = Namesakes::find(&source.character, &target.character).is_some();
        Ok(Self { source, target, document: body.clone(), are_of_a_kind })
    }

    /// Fails if the target cannot play the source's clips.
    pub fn require_fit(&self) -> Result<()> {
        if self.are_of_a_kind { Ok(()) } else { self.people().map(drop) }
    }

    /// The source and the target, or what one of them lacks.
    pub fn people(&self) -> Result<[&Person; 2]> {
        Ok([self.source.person()?, self.target.person()?])
    }

    /// What the window says while it shows the clip on its own skeleton, if it has to.
    #[cfg(feature = "viewer")]
    pub(super) fn refusal(&self) -> Option<String> {
        [&self.source, &self.target].into_iter().filter(|_| !self.are_of_a_kind).find_map(|member| {
            let (file, problem) = (crate::project::file_name(&member.file), member.person.as_ref().err()?);
            Some(format!(
                "{file} cannot be retargeted: {problem}. If it is a person, pick its joints under Character."
            ))
        })
    }

    /// For each body that has any, its doubtful roles and what to do about them.
    pub(super) fn doubts(&self) -> impl Iterator<Item = String> + '_ {
        [&self.source, &self.target]
            .into_iter()
            .filter(|member| member.person.is_ok() || !self.are_of_a_kind)
            .filter_map(|member| {
                let roles: Vec<String> = member.humanoid.doubtful().map(|role| role.to_string()).collect();
                let file = member.file.file_name().unwrap_or_default().to_string_lossy();
                (!roles.is_empty()).then(|| {
                    format!(
                        "check the bone map of {file}, where these are only guessed: {}",
                        roles.join(", ")
                    )
                })
            })
    }
}
