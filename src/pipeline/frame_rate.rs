//! Doubts a file's frame rate, where its motion plays at a speed that no body has.

use glam::Vec3;

use super::stages::Pipeline;
use crate::anim::Clip;
use crate::measure::Tempo;
use crate::rig::LegTracks;
use crate::warning::{Warning, WarningKind};

/// Only so many frames of a file are looked at.
const MOST_FRAMES: usize = 6000;
/// The rates that capture comes in, each with how much less likely it is than the likeliest.
const RATES: [(f64, f64); 8] = [
    (15.0, 0.2),
    (20.0, 0.2),
    (24.0, 0.15),
    (30.0, 0.0),
    (60.0, 0.0),
    (100.0, 0.15),
    (120.0, 0.0),
    (240.0, 0.2),
];
/// A rate that is no whole multiple or part of the file's is this much less likely again.
const UNEVEN: f64 = 0.2;

impl Pipeline {
    /// A warning that suggests another rate. A rate that the user chose stands.
    pub(super) fn frame_rate_doubt(&self) -> Option<Warning> {
        let (character, clips) = (self.source.performer(), &self.document().asset.clips);
        // A frame time of over a second has its own warning.
        let own =
            clips.first().map(Clip::fps).filter(|&own| own >= 1.0 && self.source.frame_rate.is_none())?;
        let (mut tempo, mut frames_left) = (Tempo::default(), MOST_FRAMES);
        for clip in clips.iter().filter(|clip| clip.frame_count > 2) {
            if frames_left < 3 {
                break;
            }
            let start = Clip { frame_count: clip.frame_count.min(frames_left), ..clip.clone() };
            tempo.add(&LegTracks::read(character, &start, 0, |_| Vec3::ZERO), character.scale());
            frames_left -= start.frame_count;
        }
        let fault = tempo.fault(character.scale())?;
        let (times, way) =
            if fault.factor > 1.0 { (fault.factor, "slowly") } else { (fault.factor.recip(), "fast") };
        let (shown, cue) = ((own * 100.0).round() / 100.0, fault.cue);
        let message =
            format!("at {shown} frames a second it plays about {times:.0} times too {way}, judging by {cue}");
        Some(WarningKind::FrameRate(Some(likeliest_rate(own, own * f64::from(fault.factor)))).warn(message))
    }
}

/// The common rate near `measured`, for a file that says `own`; failing that, `measured` itself.
fn likeliest_rate(own: f64, measured: f64) -> f64 {
    let miss = |rate: f64| (rate / measured).ln().abs();
    let cost = |&(rate, rarity): &(f64, f64)| {
        let ratio = rate.max(own) / rate.min(own);
        miss(rate) + rarity + if (ratio - ratio.round()).abs() < 0.01 { 0.0 } else { UNEVEN }
    };
    let near = RATES.into_iter().filter(|&(rate, _)| miss(rate) < 2_f64.ln());
    near.min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(measured.ceil(), |(rate, _)| rate)
}
