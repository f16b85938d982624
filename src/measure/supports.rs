//! How much hands and knees slide while they bear weight, from the poses alone.

use super::figure::{Figure, Reading, Summary};
use super::flaws::{Finder, FlawKind};
use super::yardstick::{CM, Posed, Yardstick};
use crate::anim::Part;
use crate::math::horizontal;

/// The figures of hands and knees that are ever down. Each stay that slips is also a flaw.
pub(super) fn measure(
    finder: &mut Finder,
    yardstick: &Yardstick,
    Posed { tracks, footing, .. }: Posed,
) -> Vec<Reading> {
    let (timeline, mut readings) = (tracks.timeline(), Vec::new());
    for (part, slide, slip) in
        [(Part::Hand, Figure::HandSlide, Figure::HandSlip), (Part::Knee, Figure::KneeSlide, Figure::KneeSlip)]
    {
        let (mut speeds, mut slips) = (Vec::new(), Vec::new());
        for touch in footing.touches.all.iter().filter(|touch| touch.part == part) {
            let is_meant = |frame: usize| {
                yardstick.input.footing.contacts[part].at(touch.leg, frame).is_some_and(|it| it.intended)
            };
            let place =
                |frame: usize| horizontal(tracks.continued(frame as isize, |frame| touch.points[frame]));
            for (start, len) in timeline.runs(&footing.planted[part][touch.leg]) {
                if len > 1 && !timeline.frames_of((start, len)).any(is_meant) {
                    let furthest = CM
                        * (start..start + len)
                            .map(|frame| place(frame).distance(place(start)))
                            .fold(0.0, f32::max);
                    finder.add(
                        FlawKind::Unheld,
                        Some(touch.leg),
                        [(start, start + len - 1, furthest)].into_iter(),
                    );
                    slips.push((start, furthest));
                    let speed =
                        |frame: usize| CM * place(frame).distance(place(frame + 1)) / timeline.frame_time;
                    speeds.extend((start..start + len - 1).map(|frame| (frame % timeline.len, speed(frame))));
                }
            }
        }
        readings.extend(Reading::of(slide, Summary::Mean, speeds).into_iter().chain(Reading::of(
            slip,
            Summary::Percentile(1.0),
            slips,
        )));
    }
    readings
}
