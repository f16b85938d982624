//! What stops a retarget.

use crate::settings::Role;

/// Why a character cannot give or take motion.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RetargetError {
    /// It is not a person, or its joints were not recognised.
    #[error("{}", describe_missing(roles, *legs))]
    #[non_exhaustive]
    Missing {
        /// The roles that it needs and lacks.
        roles: Vec<Role>,
        /// How many legs it has.
        legs: usize,
    },
    /// The joints that were given cannot be one body.
    #[error("{0}")]
    BadMap(String),
}

fn describe_missing(roles: &[Role], legs: usize) -> String {
    let roles: Vec<String> = roles.iter().map(Role::to_string).collect();
    let faults = [
        (legs > 2).then(|| format!("it stands on {legs} legs, not 2")),
        (!roles.is_empty()).then(|| format!("no joint was found for its {}", roles.join(", "))),
    ];
    faults.into_iter().flatten().collect::<Vec<_>>().join(", and ")
}
