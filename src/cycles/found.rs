//! What a search gives, and choosing among it.

use std::fmt;

/// A way of going, or of staying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gait {
    /// Forward, with a foot always down.
    Walk,
    /// Forward, with flight.
    Run,
    /// To either side.
    Sidestep,
    /// Backward.
    Backward,
    /// With both feet landing together.
    Hop,
    /// On the knees.
    Crawl,
    /// Standing, sitting or lying, with no step.
    Idle,
}

impl Gait {
    const ALL: [Self; 7] =
        [Self::Walk, Self::Run, Self::Sidestep, Self::Backward, Self::Hop, Self::Crawl, Self::Idle];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        ["walk", "run", "sidestep", "backward", "hop", "crawl", "idle"][self as usize]
    }

    pub(super) fn is_forward(self) -> bool {
        matches!(self, Self::Walk | Self::Run)
    }
}

/// A stretch of a take that makes a loop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// Its first frame, and the one that repeats it.
    pub frames: [usize; 2],
    /// What it is.
    pub gait: Gait,
    /// Over the ground, in m/s.
    pub speed: f32,
    /// Degrees from the way that it faces to the way that it goes. Left is positive.
    pub direction: f32,
    /// The furthest that a joint is from its first place on the last frame, in cm. Closing makes that up.
    pub seam: f32,
}

/// Why there is no such cycle.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CycleError {
    /// Nothing in the take repeats. It has a sentence on what came nearest.
    #[error("it holds no cycle. {0}")]
    None(String),
    /// It has cycles, but not the one that was asked for.
    #[error("it has no such cycle; it has {0}")]
    NoSuch(String),
    /// The frames are too few, or not in the clip.
    #[error(
        "a cycle is FIRST..LAST, in that order, with at least 5 frames that lie within the clip's 0..{0}"
    )]
    BadFrames(usize),
}

/// Which cycle is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    Best,
    Of(Gait),
    /// By its place in the list, from 0.
    Listed(usize),
    Frames([usize; 2]),
}

impl std::str::FromStr for Choice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let frames =
            text.split_once("..").and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        (text == "best").then_some(Self::Best)
            .or(Gait::ALL.into_iter().find(|gait| gait.name() == text).map(Self::Of))
            .or(text.parse().ok().map(Self::Listed))
            .or(frames.map(|frames| Self::Frames(frames.into())))
            .ok_or("expected best, a gait such as walk or idle, a number from `footlock cycles`, or frames such as 10..90")
    }
}

impl Choice {
    /// The one of `found`, which come best first, that suits it. With a `speed` above zero, that is the nearest.
    pub fn among(self, found: &[Found], speed: f32) -> Result<Found, CycleError> {
        let miss = |cycle: &Found| if speed > 0.0 { (cycle.speed.max(1e-3) / speed).ln().abs() } else { 0.0 };
        // Whoever asks for a speed hardly means a sidestep, while a walk or a run is near it.
        let has_forward = found.iter().any(|cycle| cycle.gait.is_forward() && miss(cycle) < 0.5);
        let suits = |&(index, cycle): &(usize, &Found)| match self {
            Self::Best => cycle.gait.is_forward() || !has_forward,
            Self::Of(gait) => cycle.gait == gait,
            Self::Listed(wanted) => index == wanted,
            Self::Frames(frames) => cycle.frames == frames,
        };
        let nearest = found.iter().enumerate().filter(suits).min_by(|a, b| miss(a.1).total_cmp(&miss(b.1)));
        let listed = || found.iter().enumerate().map(|(index, cycle)| format!("{index} ({cycle})"));
        nearest
            .map(|(_, cycle)| *cycle)
            .ok_or_else(|| CycleError::NoSuch(Vec::from_iter(listed()).join(", ")))
    }
}

impl fmt::Display for Found {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.gait {
            Gait::Idle => write!(out, "idle"),
            Gait::Sidestep => write!(
                out,
                "sidestep {} at {:.2} m/s",
                if self.direction > 0.0 { "left" } else { "right" },
                self.speed
            ),
            gait => write!(out, "{} at {:.2} m/s", gait.name(), self.speed),
        }
    }
}
