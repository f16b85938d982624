use crate::cycles::CycleError;
use std::path::PathBuf;

use crate::chain::ChainError;
use crate::footing::UnknownFoot;
use crate::formats::FormatError;
use crate::progress::Cancelled;
use crate::retarget::RetargetError;
use crate::rig::RigError;
use crate::settings::SettingError;
use crate::speed::SpeedError;
use crate::terrain::TerrainError;

pub(super) type Result<T, E = PipelineError> = std::result::Result<T, E>;

/// Why a [`Pipeline`](crate::Pipeline) could not do as it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PipelineError {
    /// A file or a project could not be read or written.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A key names no setting, or a value is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The ground could not be made.
    #[error(transparent)]
    Ground(#[from] TerrainError),
    /// The work was stopped through its progress.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// An option's value cannot be used.
    #[error("{name}: {why}")]
    #[non_exhaustive]
    BadOption {
        /// The option.
        name: String,
        /// What is wrong with it.
        why: String,
    },
    /// Options were given for a project that it has its own choices for.
    #[error("a project holds its own clip, rig and settings, so it takes none of those options")]
    ProjectHasItsOwn,
    /// The chosen joints or unit do not suit the file.
    #[error("{}: {problem}", file.display())]
    #[non_exhaustive]
    Rig {
        /// The animation file.
        file: PathBuf,
        /// What is wrong with the choice.
        problem: RigError,
    },
    /// The motion cannot be put on the character, since one of them is not known to be a person.
    #[error("{}: it cannot be retargeted: {problem}. If it is a person, name its joints under [bones] in a --preset, or pick them in the window", file.display())]
    #[non_exhaustive]
    Retarget {
        /// The animation file or the character's, whichever is at fault.
        file: PathBuf,
        /// What it lacks.
        problem: RetargetError,
    },
    /// A clip cannot be taken to the speed that was asked.
    #[error("{}: {clip}: {problem}", file.display())]
    #[non_exhaustive]
    Speed {
        /// The animation file.
        file: PathBuf,
        /// The clip's name.
        clip: String,
        /// Why not.
        problem: SpeedError,
    },
    /// A clip does not hold the cycle that was asked for.
    #[error("{}: {clip}: {problem}", file.display())]
    #[non_exhaustive]
    Cycle {
        /// The animation file.
        file: PathBuf,
        /// The clip's name.
        clip: String,
        /// Why not.
        problem: CycleError,
    },
    /// Given contacts name a foot that the rig lacks.
    #[error("{}: {problem}", file.display())]
    #[non_exhaustive]
    Contacts {
        /// The file that the contacts came from or, if they came from none, the animation file.
        file: PathBuf,
        /// The name, and those that there are.
        problem: UnknownFoot,
    },
    /// A project's chains do not fit the skeleton.
    #[error("{clip}: {problem}")]
    #[non_exhaustive]
    Chains {
        /// The name of the clip that has them.
        clip: String,
        /// What does not fit.
        problem: ChainError,
    },
    /// No clip has this name or index.
    #[error("{}: there is no clip \"{wanted}\"; its clips are: {}", file.display(), clips.join(", "))]
    #[non_exhaustive]
    NoSuchClip {
        /// The animation file.
        file: PathBuf,
        /// As given.
        wanted: String,
        /// The names that there are.
        clips: Vec<String>,
    },
    /// What was asked is for one clip, and none of several has been chosen.
    #[error("{}: it has {count} clips; choose one with --clip (`footlock info` lists them)", file.display())]
    #[non_exhaustive]
    SeveralClips {
        /// The animation file.
        file: PathBuf,
        /// How many it has.
        count: usize,
    },
    /// The skeleton has nothing that looks like legs.
    #[error(
        "{}: no legs were found; name their joints under [[rig.legs]] in a --preset, or pick them in the window",
        file.display()
    )]
    #[non_exhaustive]
    NoLegs {
        /// The animation file.
        file: PathBuf,
    },
    /// The file has no clips.
    #[error("{}: there is no animation in it", file.display())]
    #[non_exhaustive]
    NoAnimation {
        /// The file.
        file: PathBuf,
    },
    /// The output is a file that the project reads: its source, its character or its ground.
    #[error("{}: the project still reads this file, and would fix it twice. Export under another name.", file.display())]
    #[non_exhaustive]
    ReplacesSource {
        /// The output, as given.
        file: PathBuf,
    },
}
