use std::fmt;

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

/// Something that the clean-up changed. Its `Display` is a plain sentence that says by how much.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// What changed it.
    pub stage: RepairStage,
    /// The first and last frame of each place that it changed. Empty if that is the whole clip.
    pub frames: Vec<[usize; 2]>,
    sentence: String,
}

impl Repair {
    pub(crate) fn new(stage: RepairStage, sentence: String) -> Self {
        Self { stage, frames: Vec::new(), sentence }
    }

    /// With a sentence more.
    pub(crate) fn noting(self, more: &str) -> Self {
        Self { sentence: format!("{} {more}", self.sentence), ..self }
    }

    /// With a sentence more, which says how far something went.
    pub(crate) fn sized(self, what: &str, metres: f32) -> Self {
        self.noting(&format!("{what} by up to {}.", distance(metres)))
    }

    /// "`verb` N `things`, at frames ...", or `None` if there are no `frames`. `things` is singular, then plural.
    pub(crate) fn listing(
        stage: RepairStage,
        verb: &str,
        things: [&str; 2],
        mut frames: Vec<[usize; 2]>,
    ) -> Option<Self> {
        const MOST_NAMED: usize = 6;
        frames.sort_unstable();
        let named: Vec<String> = frames.iter().take(MOST_NAMED).map(|[first, _]| first.to_string()).collect();
        let sentence = match frames.len() {
            0 => return None,
            1 => format!("{verb} {}, at frame {}.", things[0], named[0]),
            count => {
                let more = if count > MOST_NAMED { " and later" } else { "" };
                format!("{verb} {count} {}, at frames {}{more}.", things[1], named.join(", "))
            }
        };
        Some(Self { stage, frames, sentence })
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

pub(super) fn distance(metres: f32) -> String {
    if metres < 1.0 { format!("{:.0} cm", 100.0 * metres) } else { format!("{metres:.2} m") }
}
