//! Names what is wrong with a root, from how far its path and heading are from those that the feet show.

use std::fmt;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{Timeline, horizontal, mean, median, yaw_between};
use crate::rig::LegTracks;

/// Lengths are in metres for the reference leg. A spike leaves the path by more than this.
const LEAST_SPIKE: f32 = 0.02;
/// What comes and goes within about this many seconds is a shake,
const SHAKE_TIME: f32 = 0.1;
/// if it is typically wider than this.
const LEAST_SHAKE: f32 = 0.005;
/// A root wanders if the rest of its error ranges further than this,
const LEAST_WANDER: f32 = 0.05;
/// and than this many times its shake. Taking a shake out moves the path a little as well.
const WANDER_OVER_SHAKE: f32 = 15.0;
/// Its travel has the wrong size if it is off by this factor,
const LEAST_FACTOR: f32 = 1.3;
/// and that explains this share of the error in its velocity.
const EXPLAINED_SHARE: f32 = 0.7;
/// The least error in its heading that is named, in degrees.
const LEAST_SWIVEL: f32 = 3.0;
/// And in its height.
const LEAST_RISE: f32 = 0.03;
/// The least tilt of a world that is named, in degrees.
const LEAST_TILT: f32 = 1.0;
/// Hips are pinned if they keep within this distance, while the lowest foot rises and falls by `LEAST_RISE`.
const PINNED: f32 = 0.001;

/// A gross fault of a root. Its `Display` is a plain sentence, and its lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RootFault {
    Spikes { count: usize, furthest: f32 },
    Travel { ratio: f32 },
    Shakes { typical: f32 },
    Wanders { range: f32 },
    Swivels { degrees: f32 },
    Height { range: f32 },
    Tilted { degrees: f32 },
    Pinned,
}

impl RootFault {
    /// What sets `rough` apart from `mended`, for legs `scale` times the reference. `bridged` has the
    /// first and last frame of each glitch, and `tilt` is the radians by which the world was levelled.
    pub fn find(
        [rough, mended]: [&LegTracks; 2],
        bridged: &[[usize; 2]],
        tilt: f32,
        scale: f32,
    ) -> Vec<Self> {
        let timeline = Timeline { len: rough.frame_count(), cyclic: false, frame_time: rough.frame_time };
        let mut errors: Vec<Vec3> = rough.pelvis.iter().zip(&mended.pelvis).map(|(a, b)| a - b).collect();
        let mut turns: Vec<f32> = (0..timeline.len)
            .map(|frame| yaw_between(across(rough, frame), across(mended, frame)).abs())
            .collect();
        let mut spikes = Vec::new();
        for &[first, last] in bridged {
            // The error may be growing fast, as where the travel has the wrong size.
            let [before, after] = [errors[timeline.step(first, -1)], errors[timeline.step(last, 1)]];
            let mut spike = 0.0_f32;
            for (passed, error) in std::iter::zip(1_usize.., &mut errors[first..=last]) {
                let usual = before.lerp(after, passed as f32 / (last - first + 2) as f32);
                spike = spike.max(std::mem::replace(error, usual).distance(usual));
            }
            spikes.push(spike);
            turns[first..=last].fill(0.0);
        }
        spikes.retain(|&spike| spike > LEAST_SPIKE * scale);
        let furthest = spikes.iter().copied().reduce(f32::max);

        let steady = timeline.smooth(&errors, SHAKE_TIME);
        // Smoothing cuts the bends of a wide wander, and what it leaves of those is smooth in turn.
        let left: Vec<Vec3> = errors.iter().zip(&steady).map(|(error, steady)| error - steady).collect();
        let bends = timeline.smooth(&left, SHAKE_TIME);
        let shakes = left.iter().zip(&bends).map(|(left, bend)| horizontal(left - bend).length());
        let (typical, extent) = (median(shakes).unwrap_or(0.0), extent(&steady));
        let (range, degrees) =
            (horizontal(extent).length(), turns.into_iter().fold(0.0, f32::max).to_degrees());
        let wanders = range > (LEAST_WANDER * scale).max(WANDER_OVER_SHAKE * typical);
        let ratio = travel_ratio(&timeline.smooth(&mended.pelvis, SHAKE_TIME), &steady)
            .filter(|_| range > LEAST_WANDER * scale);
        // Levelling a world moves the root both up and along.
        let is_level = tilt.to_degrees() < LEAST_TILT;
        [
            (!is_level).then_some(Self::Tilted { degrees: tilt.to_degrees() }),
            furthest.map(|furthest| Self::Spikes { count: spikes.len(), furthest }),
            ratio.map(|ratio| Self::Travel { ratio }),
            (ratio.is_none() && typical > LEAST_SHAKE * scale).then_some(Self::Shakes { typical }),
            (ratio.is_none() && wanders && is_level).then_some(Self::Wanders { range }),
            (degrees > LEAST_SWIVEL).then_some(Self::Swivels { degrees }),
            (extent.y > LEAST_RISE * scale && is_level).then_some(Self::Height { range: extent.y }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The fault of hips that hang in one place while the feet come and go under them, as many trackers write them.
    pub fn pinned(tracks: &LegTracks, scale: f32) -> Option<Self> {
        let lowest = |frame: usize| {
            tracks
                .legs
                .iter()
                .map(|leg| leg[frame].ankle.min(leg[frame].toe))
                .reduce(Vec3::min)
                .unwrap_or_default()
        };
        let lows: Vec<Vec3> = (tracks.first_frame..tracks.frame_count()).map(lowest).collect();
        let is_still = extent(&tracks.pelvis[tracks.first_frame..]).length() < PINNED * scale;
        (is_still && extent(&lows).y > LEAST_RISE * scale).then_some(Self::Pinned)
    }
}

/// From one hip to the other. Zero for a single leg.
fn across(tracks: &LegTracks, frame: usize) -> Vec3 {
    if let [left, right, ..] = &tracks.legs[..] { left[frame].hip - right[frame].hip } else { Vec3::ZERO }
}

/// The size of the box around `points`.
fn extent(points: &[Vec3]) -> Vec3 {
    let [low, high] =
        [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
    high - low
}

/// How many times as far as `path` the root goes, if that is the main part of its `errors`.
fn travel_ratio(path: &[Vec3], errors: &[Vec3]) -> Option<f32> {
    let steps =
        |points: &[Vec3]| -> Vec<Vec2> { points.windows(2).map(|two| (two[1] - two[0]).xz()).collect() };
    let (path, errors) = (steps(path), steps(errors));
    let product = |a: &[Vec2], b: &[Vec2]| mean(a.iter().zip(b).map(|(a, b)| a.dot(*b)));
    let shared = product(&path, &errors)?;
    let excess = shared / product(&path, &path)?;
    let is_explained = excess * shared > EXPLAINED_SHARE * product(&errors, &errors)?;
    let ratio = (1.0 + excess).max(0.0);
    (is_explained && !(LEAST_FACTOR.recip()..LEAST_FACTOR).contains(&ratio)).then_some(ratio)
}

impl fmt::Display for RootFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Tilted { degrees } => {
                write!(out, "The whole world is tilted by {degrees:.0}°, as by a camera that looked down.")
            }
            Self::Pinned => out.write_str(
                "The hips are pinned to one spot. --root feet takes their travel, and rise and fall, from the feet.",
            ),
            Self::Spikes { count, furthest } => {
                let times = if count == 1 { "once".to_owned() } else { format!("{count} times") };
                write!(out, "The root spikes {times}, by up to {:.0} cm.", 100.0 * furthest)
            }
            Self::Travel { ratio } => {
                write!(out, "The root travels {ratio:.2} times as far as the feet do, as if in another unit.")
            }
            Self::Shakes { typical } => write!(
                out,
                "The root shakes by {:.1} cm over planted feet, as with depth jitter from one camera.",
                100.0 * typical
            ),
            Self::Wanders { range } => {
                write!(
                    out,
                    "The root wanders: it drifts {:.0} cm from where the feet take it.",
                    100.0 * range
                )
            }
            Self::Swivels { degrees } => {
                write!(out, "The root swivels over planted feet: its heading is up to {degrees:.0}° off.")
            }
            Self::Height { range } => {
                write!(
                    out,
                    "The root's height drifts by {:.0} cm, and takes planted feet with it.",
                    100.0 * range
                )
            }
        }
    }
}
