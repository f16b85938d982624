//! The stages of the clean-up, as a user sees them.

/// One stage of the clean-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RepairStage {
    /// Spikes, flipped joints and swapped legs.
    Glitches,
    /// Noise from frame to frame.
    Jitter,
    /// The root's path and heading.
    Root,
    /// A tilted world, and the root's height.
    Floor,
    /// Shuffles that become steps.
    Steps,
}

impl RepairStage {
    /// Every stage.
    pub const ALL: &[Self] = &[Self::Glitches, Self::Jitter, Self::Root, Self::Floor, Self::Steps];

    fn facts(self) -> [&'static str; 4] {
        match self {
            Self::Glitches => ["glitches", "Glitches", "repair.glitches", "repair.glitch_strength"],
            Self::Jitter => ["jitter", "Jitter", "repair.jitter", "repair.jitter_strength"],
            Self::Root => ["root", "Root", "repair.root", "repair.root_strength"],
            Self::Floor => ["floor", "Floor", "repair.floor", "repair.floor_strength"],
            Self::Steps => ["steps", "Steps", "repair.steps", "repair.step_distance"],
        }
    }

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        self.facts()[0]
    }

    /// Its name on screen.
    pub fn label(self) -> &'static str {
        self.facts()[1]
    }

    /// The setting that turns it on or off. The root's is a choice.
    pub fn switch_key(self) -> &'static str {
        self.facts()[2]
    }

    /// The setting that says how much it does.
    pub fn strength_key(self) -> &'static str {
        self.facts()[3]
    }
}
