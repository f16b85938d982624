//! Plays a take through the runtime lock, by the calls that a game makes.

use super::Staged;
use super::play::{Solved, play};
use crate::lock::{FeetInput, FootLock, FootReport, FrameInput};
use crate::progress::{Cancelled, Progress};
use crate::settings::Settings;

pub(super) fn solve(take: &Staged, settings: &Settings, progress: &Progress) -> Result<Solved, Cancelled> {
    let mut lock = FootLock::new(&take.character, settings.runtime);
    (lock.ground_settings, lock.shin_gap) = (settings.ground, settings.hold.shin_gap);
    let (legs, len) = (take.tracks.legs.len(), take.tracks.timeline().len);
    let soles = &by_frame((0..legs).map(|leg| take.sole_inputs(leg)).collect());
    play((take, &take.wishes.shares), true, progress, move |frame, world_from_model, pose, reports| {
        let feet = FeetInput::Soles(&soles[frame % len * legs..][..legs]);
        let input = FrameInput { world_from_model, ..take.frame_input(frame, feet) };
        match lock.update_frame(pose, &input, |ray| ray.cast(take.ground()?)) {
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
