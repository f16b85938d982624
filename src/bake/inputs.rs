//! What a game would tell the runtime lock of a take.

use glam::Vec3;

use super::Take;
use crate::anim::Part;
use crate::lock::{ContactInput, PartInput, SoleInput};
use crate::math::from_plan;

impl Take {
    /// What a game would tell [`FootLock::update`](crate::lock::FootLock::update) of `leg` on each frame
    /// of the timeline.
    pub fn contact_inputs(&self, leg: usize) -> Vec<ContactInput> {
        self.inputs_of(Part::Toe, leg, &self.planted[leg])
    }

    fn inputs_of(&self, part: Part, leg: usize, planted: &[bool]) -> Vec<ContactInput> {
        let timeline = self.tracks.timeline();
        let landing = |frame: usize| planted[frame].then(|| self.contacts_of(part).at(leg, frame)?.landing);
        let landings = timeline.next_known(&(0..timeline.len).map(landing).collect::<Vec<_>>());
        let input = |(frame, time_to_contact): (usize, Option<f32>)| ContactInput {
            in_contact: planted[frame],
            time_to_contact,
            landing_offset: landings[frame].flatten().map_or(Vec3::ZERO, from_plan),
        };
        timeline.seconds_until(planted).into_iter().enumerate().map(input).collect()
    }

    /// What a game would tell [`FootLock::update_soles`](crate::lock::FootLock::update_soles) of `leg` on
    /// each frame of the timeline.
    pub fn sole_inputs(&self, leg: usize) -> Vec<SoleInput> {
        let timeline = self.tracks.timeline();
        let mut down = Part::SOLE
            .map(|part| self.holds[part][leg].iter().map(|&hold| hold > 0.0).collect::<Vec<bool>>());
        // A lock cannot be faded out while it holds a foot without sliding that foot. One that has only just
        // taken hold has moved nothing yet, and can be faded in.
        let (shares, stands): (Vec<f32>, Vec<bool>) =
            (self.range_shares(), down[0].iter().zip(&down[1]).map(|(a, b)| a | b).collect());
        for (start, len) in timeline.runs(&stands) {
            let frames = timeline.frames_of((start, len));
            let is_rising =
                |frame: usize| shares[frame] > 0.0 && shares[timeline.step(frame, 1)] > shares[frame];
            if frames.clone().any(|frame| shares[frame] < 1.0 && !is_rising(frame)) {
                frames.for_each(|frame| down.iter_mut().for_each(|down| down[frame] = false));
            }
        }
        let contacts = [0, 1].map(|index| self.inputs_of(Part::SOLE[index], leg, &down[index]));
        let input = |frame: usize| {
            let seat = self.surfaces.seats[leg][frame];
            let [heel, toe] = [0, 1].map(|index| PartInput {
                above_rest: Some(seat.above_rest[index]),
                above_least: Some(seat.above_least[index]),
                ..PartInput::new(contacts[index][frame].in_contact, contacts[index][frame].time_to_contact)
            });
            SoleInput {
                heel,
                toe,
                tip_above_least: Some(seat.above_least[2]),
                landing_offset: contacts[1][frame].landing_offset,
            }
        };
        (0..timeline.len).map(input).collect()
    }
}
