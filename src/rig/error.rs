use serde::Serialize;

/// How something about a rig was arrived at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The user chose it.
    User,
    /// The file or its format says so.
    Declared,
    /// From the joints' names.
    Names,
    /// From the skeleton's proportions.
    Shape,
    /// From the poses of the clips.
    Motion,
    /// Nothing spoke for or against it.
    Assumed,
}

impl std::fmt::Display for Basis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::User => "your choice",
            Self::Declared => "declared by the file",
            Self::Names => "from the joints' names",
            Self::Shape => "from the skeleton's shape",
            Self::Motion => "from the motion",
            Self::Assumed => "assumed",
        })
    }
}

/// Why a rig cannot be set up as chosen.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RigError {
    /// A chosen name is not in the skeleton.
    #[error("no joint is called \"{name}\"{}", nearest.as_ref().map_or(String::new(), |near| format!("; did you mean \"{near}\"?")))]
    UnknownJoint {
        /// The name as given.
        name: String,
        /// The most similar name that there is.
        nearest: Option<String>,
    },
    /// The chosen joints do not form a leg.
    #[error("the {leg} leg cannot be used: {reason}")]
    BadLeg {
        /// The leg's name.
        leg: String,
        /// What is wrong with its joints.
        reason: String,
    },
    /// The unit is zero, negative, absurd or not a number.
    #[error("the unit must be a length from 0.000001 to 1000 metres, not {0}")]
    BadUnit(f32),
    /// No character of the file has this name or index.
    #[error("there is no character \"{wanted}\"; {}", if actors.is_empty() { "the file has only one".to_owned() } else { format!("its characters are: {}", actors.join(", ")) })]
    #[non_exhaustive]
    UnknownActor {
        /// As given.
        wanted: String,
        /// The names that there are, if the file has several.
        actors: Vec<String>,
    },
    /// A joint's parent is not among the joints before it.
    #[error("joint {joint} has parent {parent}, but a parent must come before its children")]
    ParentOutOfOrder {
        /// The joint's index.
        joint: usize,
        /// The index that it gives for its parent.
        parent: usize,
    },
}
