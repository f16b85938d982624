//! Frame rates as FBX states them.

use super::record::Record;
use crate::anim::Clip;

/// In a file of version 7.4.
pub(super) const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
/// The values of `TimeMode` that stand for whole rates.
const TIME_MODES: [(i32, f64); 10] = [
    (1, 120.0),
    (2, 100.0),
    (3, 60.0),
    (4, 50.0),
    (5, 48.0),
    (6, 30.0),
    (10, 25.0),
    (11, 24.0),
    (15, 96.0),
    (16, 72.0),
];
const CUSTOM_TIME_MODE: i32 = 14;
/// A whole rate stands in for one that drifts from it by less than this many frames over the clip.
const UNSEEN_DRIFT: f64 = 0.05;

/// The clip's rate, without the rounding of a frame time such as 0.033333.
pub(super) fn rate_of(clip: &Clip) -> f64 {
    let whole = clip.fps().round();
    let drift = (whole * clip.frame_time - 1.0).abs() * clip.frame_count as f64;
    if drift < UNSEEN_DRIFT { whole } else { clip.fps() }
}

/// Programs round a scene's custom rate, or ignore it.
pub(super) fn is_usual(rate: f64) -> bool {
    TIME_MODES.iter().any(|(_, known)| *known == rate)
}

pub(super) fn set_scene_rate(settings: &mut Record, rate: f64) {
    let mode =
        TIME_MODES.iter().find(|(_, known)| *known == rate).map_or(CUSTOM_TIME_MODE, |(mode, _)| *mode);
    settings.set_property(Record::property("TimeMode", "enum", "", "").int(mode));
    settings.set_property(Record::property("CustomFrameRate", "double", "Number", "").number(rate));
}

pub(super) fn time_property<'a>(name: &str, tick: i64) -> Record<'a> {
    Record::property(name, "KTime", "Time", "").long(tick)
}

/// The time of each of `count` frames.
pub(super) fn frame_ticks(start: f64, rate: f64, count: usize, ticks_per_second: f64) -> Vec<i64> {
    (0..count).map(|frame| ((start + frame as f64 / rate) * ticks_per_second).round() as i64).collect()
}
