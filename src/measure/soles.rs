//! The whole foot's figures. They come from the poses alone: no solver, file or slider has a say in what counts.

use crate::footing::Seat;
use crate::rig::physique::Segment;
use glam::Vec3;

use super::figure::Summary::{Mean, Percentile};
use super::yardstick::{CM, Posed, Yardstick};
use super::{Figure, Reading};
use crate::anim::Part;
use crate::footing::Surfaces;
use crate::math::horizontal;
use crate::rig::Sole;

/// A sole that has no mesh may be this far from where it is guessed, in cm for the reference leg.
const GUESSED_SOLE: f32 = 2.5;
/// A sole that is deeper than this is seen to be in the floor.
pub(super) const SEEN_DEPTH: f32 = 1.5;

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
    /// For each leg and frame of the timeline, how deep the sole is in the floor, in cm. What rests on a guess is left
    /// out: where a step is, or a sole that has no mesh.
    pub sure_depths: Vec<Vec<f32>>,
}

impl SoleSurvey {
    /// Slides that a person has marked as meant are left out.
    pub fn new(yardstick: &Yardstick, posed: Posed) -> Self {
        let (Posed { character, tracks, footing, .. }, timeline) = (posed, posed.tracks.timeline());
        let surfaces = Surfaces::for_measuring(character, tracks, footing);
        let (mut slips, mut speeds) = (Vec::new(), Vec::new());
        for (leg, part) in (0..tracks.legs.len()).flat_map(|leg| Part::SOLE.map(|part| (leg, part))) {
            let flags = &footing.planted[part][leg];
            let counts: Vec<bool> = (0..timeline.len)
                .map(|frame| flags[frame] && !yardstick.input.footing.is_intended(leg, frame))
                .collect();
            let (track, sole) = (&tracks.legs[leg], &surfaces.soles[leg]);
            let place = |frame: usize| {
                if part == Part::Heel { sole.heel(&track[frame]) } else { track[frame].toe }
            };
            let point = |frame: usize| horizontal(tracks.continued(frame as isize, place));
            for (start, len) in timeline.runs(&counts).into_iter().filter(|&(_, len)| len > 1) {
                let end = start + len - 1;
                let slip = (start..=end).map(|frame| point(frame).distance(point(start))).fold(0.0, f32::max);
                slips.push(SoleSlip { leg, part, start, end, slip: CM * slip });
                let speed = |frame: usize| CM * point(frame + 1).distance(point(frame)) / timeline.frame_time;
                speeds.extend((start..end).map(|frame| (frame % timeline.len, speed(frame))));
            }
        }
        slips.sort_by(|a, b| b.slip.total_cmp(&a.slip));

        let depths = if slips.is_empty() { Vec::new() } else { depths(yardstick, posed, &surfaces) };
        let motion =
            depths.iter().flat_map(|depths| depths.iter().copied().enumerate().skip(tracks.first_frame));
        let readings = [
            Reading::of(Figure::SoleSlide, Mean, speeds),
            Reading::of(Figure::SoleSlip, Percentile(1.0), slips.iter().map(|it| (it.start, it.slip))),
            Reading::of(Figure::SoleSink, Percentile(0.99), motion),
        ];
        let is_guessed = character.asset.model.own_meshes().is_empty();
        let sure = |seat: &Seat| {
            let [heel, ball, tip] = seat.above_least.map(|above| -CM * (above + seat.step));
            if is_guessed {
                heel.max(ball) - GUESSED_SOLE * character.scale()
            } else {
                heel.max(ball).max(tip)
            }
        };
        let sure_depths = match yardstick.ground.is_some() || depths.is_empty() {
            true => depths.clone(),
            false => {
                let of_leg = |(leg, seats): (usize, &Vec<Seat>)| {
                    let depth = |(frame, seat): (usize, &Seat)| match sure(seat) {
                        depth if depth > SEEN_DEPTH * character.scale() && !is_guessed => {
                            shoe_depth(posed, leg, frame).map_or(depth, |own| own.min(depth))
                        }
                        depth => depth,
                    };
                    seats[..timeline.len].iter().enumerate().map(depth).collect()
                };
                surfaces.seats.iter().enumerate().map(of_leg).collect()
            }
        };
        Self { readings: readings.into_iter().flatten().collect(), slips, sure_depths }
    }
}

fn depths(
    yardstick: &Yardstick,
    Posed { character, tracks, footing, .. }: Posed,
    surfaces: &Surfaces,
) -> Vec<Vec<f32>> {
    let len = tracks.timeline().len;
    let deepest =
        |heights: [f32; 3]| CM * heights.into_iter().fold(0.0_f32, |depth, height| depth.max(-height));
    if yardstick.ground.is_some() {
        let above = |point: Vec3| point.y - yardstick.ground_height(&footing.floor, point);
        let of_leg = |(track, sole): (&Vec<_>, Sole)| {
            track[..len].iter().map(|pose| deepest(sole.points(pose).map(above))).collect()
        };
        return tracks.legs.iter().zip(Sole::all(character)).map(of_leg).collect();
    }
    surfaces
        .seats
        .iter()
        .map(|seats| seats[..len].iter().map(|seat| deepest(seat.above_least)).collect())
        .collect()
}

/// How deep a person's shoe really is in the floor, in cm. Footprints may be higher than the file's zero where a foot
/// rests on its tip or its side, so a floor that near is the zero.
fn shoe_depth(Posed { character, clip, tracks, footing }: Posed, leg: usize, frame: usize) -> Option<f32> {
    let world = character.skeleton().world_pose(&clip.pose(frame), character.world_from_model);
    let lowest = character
        .physique()
        .shapes_of(Segment::End(leg))
        .map(|shape| shape.least_height(&world))
        .reduce(f32::min)?;
    let (ankle, own) = (tracks.legs[leg][frame].ankle, world[character.rig().legs[leg].ankle].translation);
    let floor = footing.floor.height_at(ankle) - (ankle.y - own.y);
    Some(CM * (if floor < 0.25 * character.leg_length { floor.min(0.0) } else { floor } - lowest))
}
