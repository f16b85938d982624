//! What is doubtful about a file or the choices made for it, short of an error.

use std::fmt;

use crate::math::UpAxis;

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The frame rate is assumed or hard to believe. It has the likeliest one, if there is any.
    FrameRate(Option<f64>),
    /// The unit is doubtful.
    Unit,
    /// The up axis is doubtful. It has the one that would suit better, if there is any.
    UpAxis(Option<UpAxis>),
    /// The file has characters that are not used.
    Actors {
        /// Whether all could be fixed at once.
        can_take_all: bool,
    },
    /// Joints are only guessed, or the file's own map of them is not believed.
    Joints,
    /// The size of an SMPL body is guessed.
    BodyShape,
    /// The file is damaged or unusual, and was read as well as it could be.
    Irregular,
    /// Something in the file is not read or not shown.
    LeftOut,
    /// The file refers to one outside its folder.
    OutsideFile,
    /// An export lacks something that its source has, or has it in another form.
    Lost,
    /// A project or a contacts file says something that has no effect.
    Unused,
    /// Contacts or edits were made for another motion, or seem to be.
    OtherMotion,
    /// A project was made when only toes could be held.
    ToesOnly,
    /// A gait is taken far from its own speed.
    Speed,
}

/// Something doubtful. Its `Display` says what, and names no flag, keyword or button.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    message: String,
}

impl WarningKind {
    pub(crate) fn warn(self, message: impl Into<String>) -> Warning {
        Warning { kind: self, message: message.into() }
    }
}

impl Warning {
    /// With the name of what it concerns before it.
    #[cfg(feature = "files")]
    pub(crate) fn about(self, subject: &str) -> Self {
        self.kind.warn(format!("{subject}: {}", self.message))
    }

    /// It, with the option that settles it. A front end `spells` an option in its own terms, from its name and any value.
    pub fn with_advice(&self, spells: impl Fn(&str, Option<&str>) -> String) -> String {
        let advice = match self.kind {
            WarningKind::FrameRate(Some(rate)) => {
                format!("; if that is not meant, try {}", spells("fps", Some(&rate.to_string())))
            }
            WarningKind::FrameRate(None) => format!(" ({} gives the true one)", spells("fps", None)),
            WarningKind::BodyShape => {
                format!(" ({} gives the true ones)", spells("body-model", Some("FILE")))
            }
            WarningKind::Unit => format!(" ({} overrides this)", spells("unit", None)),
            WarningKind::UpAxis(Some(axis)) => format!(" ({} takes that)", spells("up", Some(axis.name()))),
            WarningKind::UpAxis(None) => format!(" ({} overrides this)", spells("up", None)),
            WarningKind::Actors { can_take_all } => {
                let all =
                    can_take_all.then(|| format!(", and {} takes every one", spells("actor", Some("all"))));
                format!("; {} chooses another{}", spells("actor", Some("NAME")), all.unwrap_or_default())
            }
            _ => String::new(),
        };
        format!("{self}{advice}")
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}
