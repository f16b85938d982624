//! What the article's detector does to its raw labels.

use crate::math::Timeline;
use crate::settings::ContactSettings;

/// The vote and the Gaussian.
pub(super) fn filter(raw: &[f32], timeline: Timeline, settings: &ContactSettings) -> (Vec<f32>, Vec<f32>) {
    let mean_around = |values: &[f32], frame: usize, radius: usize, weight: &dyn Fn(f32) -> f32| {
        let taps = (-(radius as isize)..=radius as isize)
            .map(|step| (values[timeline.step(frame, step)], weight(step as f32)));
        let (sum, total) =
            taps.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
        sum / total
    };
    let vote = |frame: usize| {
        f32::from(mean_around(raw, frame, timeline.frames(0.4 * settings.vote), &|_| 1.0) > 0.5)
    };
    let voted: Vec<f32> = (0..timeline.len).map(vote).collect();
    let smooth = |frame: usize| {
        let sigma = (settings.smoothing / timeline.frame_time).max(1e-3);
        mean_around(&voted, frame, ((3.0 * sigma).round() as usize).min(timeline.len), &|step| {
            (-0.5 * (step / sigma).powi(2)).exp()
        })
    };
    let smoothed = (0..timeline.len).map(smooth).collect();
    (voted, smoothed)
}
