//! The moments before a toe's contact, when its heel may already be down.

use crate::rig::LegTracks;

/// How long before a contact the heel may already be down, in seconds.
pub(crate) const HEEL_STRIKE_TIME: f32 = 0.25;
/// A heel slower than this against the ground is landing, in m/s for the reference leg.
pub(crate) const HEEL_STRIKE_SPEED: f32 = 0.7;

/// The frames between heel strike and the toe's contact, on which `heel_speed` against the ground is low.
pub(crate) fn landing_frames(
    tracks: &LegTracks,
    planted: &[bool],
    scale: f32,
    heel_speed: impl Fn(usize) -> f32,
) -> Vec<usize> {
    let timeline = tracks.timeline();
    let before = |(start, _): (usize, usize)| {
        let steps = 1..=timeline.frames(HEEL_STRIKE_TIME) as isize;
        steps.map_while(move |step| timeline.checked_step(start, -step).filter(|&frame| !planted[frame]))
    };
    timeline
        .runs(planted)
        .into_iter()
        .flat_map(before)
        .filter(|&frame| heel_speed(frame) < HEEL_STRIKE_SPEED * scale)
        .collect()
}
