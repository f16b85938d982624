//! Inverse kinematics. It changes a pose as little as it can, and never stretches a bone.

mod article;
mod hinge;
mod leg;
pub(crate) mod reach;
mod stance;
mod targets;
mod two_bone;

pub use article::solve_article_leg;
pub use hinge::Hinge;
pub(crate) use hinge::LEAST_BEND;
pub use leg::Clearance;
pub(crate) use leg::{HeelLever, LegGoal, make_up_for_skew, solve_leg};
pub(crate) use stance::{Stance, most_toe_bend};
pub use targets::LegTargets;
pub use two_bone::{TwoBones, look_at};
