//! Frame rates as FBX states them.

use super::record::Record;
use crate::anim::Clip;
use crate::formats::fbx::source::VIDEO_SLOWING;

/// In a file of version 7.4.
pub(super) const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
/// The values of `TimeMode` that stand for usual rates.
const TIME_MODES: [(i32, f64); 13] = [
    (9, 30.0 * VIDEO_SLOWING),
    (13, 24.0 * VIDEO_SLOWING),
    (17, 60.0 * VIDEO_SLOWING),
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
/// A usual or whole rate stands in for one that drifts from it by less than this many frames over the clip.
const UNSEEN_DRIFT: f64 = 0.05;

/// The clip's rate, without the rounding of a frame time such as 0.033333.
pub(super) fn rate_of(clip: &Clip) -> f64 {
    let drift = |rate: &f64| (rate * clip.frame_time - 1.0).abs() * clip.frame_count as f64;
    let known = TIME_MODES.iter().map(|&(_, rate)| rate).chain([clip.fps().round()]);
    known
        .min_by(|a, b| drift(a).total_cmp(&drift(b)))
        .filter(|rate| drift(rate) < UNSEEN_DRIFT)
        .unwrap_or(clip.fps())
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
