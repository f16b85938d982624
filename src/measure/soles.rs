//! The whole foot's figures. They come from the poses alone: no solver, file or slider has a say in what counts.

use glam::Vec3;

use super::figure::Summary::{Mean, Percentile};
use super::sliding::CM;
use super::{Figure, Reading, Yardstick};
use crate::anim::Part;
use crate::footing::{Floor, Surfaces, Touches, soles_down};
use crate::math::horizontal;
use crate::rig::{LegTracks, Sole};
use crate::settings::ContactSettings;

/// A part counts where the contact model is at least this sure of it, which leaves out landing and lift-off.
const SURE: f32 = 0.93;

/// How far one heel or toe slides in one contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoleSlip {
    /// Index into the rig's legs.
    pub leg: usize,
    /// The heel or the toe.
    pub part: Part,
    /// The first frame on which it bears weight.
    pub start: usize,
    /// The last; past the clip's end if the contact crosses a loop's seam.
    pub end: usize,
    /// Its greatest horizontal distance from where it landed, in cm.
    pub slip: f32,
}

/// What the poses of one clip say of its soles.
pub(crate) struct SoleSurvey {
    pub readings: Vec<Reading>,
    /// Worst first.
    pub slips: Vec<SoleSlip>,
    /// For each leg and frame of the timeline, how deep the sole is in its surface, in cm.
    pub depths: Vec<Vec<f32>>,
}

impl SoleSurvey {
    /// `is_intended` says, by leg and frame, where a person has marked a slide as meant.
    pub fn new(
        yardstick: &Yardstick,
        tracks: &LegTracks,
        is_intended: &dyn Fn(usize, usize) -> bool,
    ) -> Self {
        let (character, timeline) = (yardstick.character, tracks.timeline());
        // A body on its knees need not stand on its toes.
        let (touches, defaults) = (Touches::of_legs(character, tracks), ContactSettings::default());
        let settings = ContactSettings {
            speed: defaults.speed * touches.scale,
            height: defaults.height * touches.scale,
            threshold: SURE,
            ..defaults
        };
        let down = soles_down(&touches, tracks, &settings);

        let surfaces = Surfaces::for_measuring(
            character,
            tracks,
            Floor::fit(character, tracks, &down[1]),
            [&down[0], &down[1]],
        );

        let (mut slips, mut speeds) = (Vec::new(), Vec::new());
        for touch in touches.all.iter().filter(|touch| Part::SOLE.contains(&touch.part)) {
            let flags = &down[usize::from(touch.part == Part::Toe)][touch.leg];
            let counts: Vec<bool> =
                (0..timeline.len).map(|frame| flags[frame] && !is_intended(touch.leg, frame)).collect();
            let (track, sole) = (&tracks.legs[touch.leg], &surfaces.soles[touch.leg]);
            let place = |frame: usize| {
                if touch.part == Part::Heel { sole.heel(&track[frame]) } else { track[frame].toe }
            };
            let point = |frame: usize| horizontal(tracks.continued(frame as isize, place));
            for (start, len) in timeline.runs(&counts).into_iter().filter(|&(_, len)| len > 1) {
                let end = start + len - 1;
                let slip = (start..=end).map(|frame| point(frame).distance(point(start))).fold(0.0, f32::max);
                slips.push(SoleSlip { leg: touch.leg, part: touch.part, start, end, slip: CM * slip });
                let speed = |frame: usize| CM * point(frame + 1).distance(point(frame)) / timeline.frame_time;
                speeds.extend((start..end).map(|frame| (frame % timeline.len, speed(frame))));
            }
        }
        slips.sort_by(|a, b| b.slip.total_cmp(&a.slip));

        let depths = if slips.is_empty() { Vec::new() } else { depths(yardstick, tracks, &surfaces) };
        let motion =
            depths.iter().flat_map(|depths| depths.iter().copied().enumerate().skip(tracks.first_frame));
        let readings = [
            Reading::of(Figure::SoleSlide, Mean, speeds),
            Reading::of(Figure::SoleSlip, Percentile(1.0), slips.iter().map(|it| (it.start, it.slip))),
            Reading::of(Figure::SoleSink, Percentile(0.99), motion),
        ];
        Self { readings: readings.into_iter().flatten().collect(), slips, depths }
    }
}

fn depths(yardstick: &Yardstick, tracks: &LegTracks, surfaces: &Surfaces) -> Vec<Vec<f32>> {
    let (character, len) = (yardstick.character, tracks.timeline().len);
    let deepest =
        |heights: [f32; 3]| CM * heights.into_iter().fold(0.0_f32, |depth, height| depth.max(-height));
    if yardstick.ground.is_some() {
        let above = |point: Vec3| point.y - yardstick.ground_height(point);
        let of_leg = |(track, sole): (&Vec<_>, Sole)| {
            track[..len]
                .iter()
                .map(|pose| deepest([sole.heel(pose), sole.ball(pose), sole.tip(pose)].map(above)))
                .collect()
        };
        return tracks.legs.iter().zip(Sole::all(character)).map(of_leg).collect();
    }
    surfaces
        .seats
        .iter()
        .map(|seats| seats[..len].iter().map(|seat| deepest(seat.above_least)).collect())
        .collect()
}
