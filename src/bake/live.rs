//! Plays a take through the runtime lock, by the calls that a game makes.

use super::Take;
use super::play::{Solved, play};
use crate::lock::{FeetInput, FootLock, FootReport, FrameInput};
use crate::progress::{Cancelled, Progress};
use crate::settings::Settings;

pub(super) fn solve(take: &Take, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let mut lock = FootLock::new(&take.character, settings.runtime);
    (lock.ground_settings, lock.shin_gap) = (settings.ground, settings.hold.shin_gap);
    let (legs, len) = (take.planted.len(), take.tracks.timeline().len);
    let soles = take.holds_soles.then(|| by_frame((0..legs).map(|leg| take.sole_inputs(leg)).collect()));
    let toes = by_frame((0..legs).map(|leg| take.contact_inputs(leg)).collect());
    let (soles, toes) = (&soles, &toes);
    play((take, &take.range_shares()), true, progress, move |frame, world_from_model, pose, reports| {
        let now = frame % len * legs..(frame % len + 1) * legs;
        let feet =
            soles.as_ref().map_or(FeetInput::Toes(&toes[now.clone()]), |soles| FeetInput::Soles(&soles[now]));
        let mut input = FrameInput::new(world_from_model, feet, take.step(frame));
        input.withheld_travel = take.withheld_travel(frame);
        input.plane_height = take.plane_height(frame);
        match lock.update_frame(pose, &input, |ray| ray.cast(take.ground.as_deref()?)) {
            Ok(locked) => reports.copy_from_slice(locked),
            // A frame that scales the body to nothing has no legs to bend.
            Err(_) => reports.fill(FootReport::default()),
        }
    })
}

/// Every leg's input on the first frame, then on the second, and so on.
fn by_frame<T: Copy>(legs: Vec<Vec<T>>) -> Vec<T> {
    let frames = legs.first().map_or(0, Vec::len);
    (0..frames).flat_map(|frame| legs.iter().map(move |inputs| inputs[frame])).collect()
}
