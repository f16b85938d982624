//! What a game would tell the runtime lock of a clip.

use glam::Vec3;

use crate::anim::Part;
use crate::footing::{Footing, Surfaces};
use crate::lock::{PartInput, SoleInput};
use crate::math::{Timeline, from_plan};

/// For each frame of the timeline. `shares` say how much of the fix each gets.
pub(super) fn of_leg(
    timeline: Timeline,
    (footing, surfaces): (&Footing, &Surfaces),
    shares: &[f32],
    leg: usize,
) -> Vec<SoleInput> {
    let mut down = Part::SOLE.map(|part| footing.planted[part][leg].clone());
    // A lock cannot be faded out while it holds a foot without sliding that foot. One that has only just
    // taken hold has moved nothing yet, and can be faded in.
    for stance in timeline.runs(&footing.stands(leg)) {
        let frames = timeline.frames_of(stance);
        let is_rising = |frame: usize| shares[frame] > 0.0 && shares[timeline.step(frame, 1)] > shares[frame];
        if frames.clone().any(|frame| shares[frame] < 1.0 && !is_rising(frame)) {
            frames.for_each(|frame| down.iter_mut().for_each(|down| down[frame] = false));
        }
    }
    let [heel_waits, toe_waits] = down.each_ref().map(|down| timeline.seconds_until(down));
    let [heel_down, toe_down] = down;
    let landing = |frame: usize| toe_down[frame].then(|| footing.contacts[Part::Toe].at(leg, frame)?.landing);
    let landings = timeline.next_known(&(0..timeline.len).map(landing).collect::<Vec<_>>());
    let input = |frame: usize| {
        let seat = surfaces.seats[leg][frame];
        let ([heel_rest, toe_rest], [heel_least, toe_least, tip_above_least]) =
            (seat.above_rest.map(Some), seat.above_least.map(Some));
        SoleInput {
            heel: PartInput {
                above_rest: heel_rest,
                above_least: heel_least,
                ..PartInput::new(heel_down[frame], heel_waits[frame])
            },
            toe: PartInput {
                above_rest: toe_rest,
                above_least: toe_least,
                ..PartInput::new(toe_down[frame], toe_waits[frame])
            },
            // A game that knows only toes has their tips kept no lower than they were animated.
            tip_above_least: if footing.holds_soles() { tip_above_least } else { Some(0.0) },
            landing_offset: landings[frame].flatten().map_or(Vec3::ZERO, from_plan),
            never_steps: !footing.holds_soles(),
        }
    };
    (0..timeline.len).map(input).collect()
}
