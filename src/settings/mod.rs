//! Every parameter, what a user can say of a rig, and the presets that store both.

mod all;
mod article;
mod bones;
mod hold;
mod method;
mod motion;
mod params;
mod preset;
mod repair;
pub(crate) mod rig;
mod solvers;

pub use all::{SettingError, Settings};
pub use article::{ArticleLockSettings, ArticleOfflineSettings, LegSettings};
pub use bones::{BoneChoices, BoneNames, Limb, Role};
pub use hold::{ContactSettings, Ends, Hold, HoldSettings, Looping};
pub use method::Method;
pub use motion::{GameSettings, MotionSettings, RetargetSettings, SpeedSettings};
pub use params::{Parameter, Unit};
pub use preset::Preset;
#[cfg(feature = "files")]
pub(crate) use preset::{SPEED, is_retired};
pub use repair::{Answer, AnswerSettings, RepairSettings, RootRepair};
pub(crate) use rig::REFERENCE_LEG;
pub use rig::{LegNames, RigChoices};
pub use solvers::{GroundSettings, OfflineSettings, RuntimeSettings};
