//! Motion that has two readings, between which only a person can choose.

use std::fmt;

/// What is in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QuestionKind {
    /// A skateboard, or a drifting root?
    Glide,
    /// A ramp, or a tilted camera?
    Slope,
    /// A box or a lift, or height that a tracker gained?
    Height,
    /// Held drawings, or dropped frames?
    Repeats,
}

/// An open question. The motion stays as it came until it is answered. Its `Display` asks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// What is in doubt.
    pub kind: QuestionKind,
    /// The first and the last frame that it is about.
    pub frames: [usize; 2],
}

impl QuestionKind {
    /// Its setting, what was seen, and the readings that keep and that mend the motion.
    fn facts(self) -> [&'static str; 4] {
        match self {
            Self::Glide => {
                ["answer.glide", "The body glides on planted feet", "It is meant to glide", "The root drifts"]
            }
            Self::Slope => ["answer.slope", "The floor slopes", "It is a ramp", "The camera was tilted"],
            Self::Height => [
                "answer.height",
                "The body comes to stand at another height",
                "It stands on something",
                "The tracker gained height",
            ],
            Self::Repeats => [
                "answer.repeats",
                "Many frames repeat the one before",
                "They are held on purpose",
                "Frames were dropped",
            ],
        }
    }

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        self.setting().trim_start_matches("answer.")
    }

    /// The key of the setting that answers it.
    pub fn setting(self) -> &'static str {
        self.facts()[0]
    }

    /// Each answer, as that setting's word and as a sentence. The first keeps the motion.
    pub fn answers(self) -> [(&'static str, &'static str); 2] {
        [("keep", self.facts()[2]), ("mend", self.facts()[3])]
    }
}

impl Question {
    pub(crate) fn new(kind: QuestionKind, frames: [usize; 2]) -> Self {
        Self { kind, frames }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}, in frames {} to {}. Which is it?",
            self.kind.facts()[1],
            self.frames[0],
            self.frames[1]
        )
    }
}
