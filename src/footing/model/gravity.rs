//! What gravity says of the contacts that the other cues have found.

use super::cues::Cues;
use crate::anim::Part;
use crate::math::GRAVITY;

/// Whatever bears more than this many times the body's weight is pushing it off the ground.
const PUSH: f32 = 1.25;
/// A sole whose normal has less than the first of these upward shares hangs; with more than the second, it is flat.
const SOLE_UP: [f32; 2] = [0.85, 0.94];
/// Toes that hang bear nothing this far above where flat soles stand, or half as far under it, in metres.
const OFF_THE_FLOOR: f32 = 0.12;

fn is_borne(down: &[Vec<bool>], frame: usize) -> bool {
    down.iter().any(|down| down[frame])
}

/// For each frame, whether the body is being pushed up in a time that has no contact, and is too long to be one flight.
pub(super) fn missed_pushes(cues: &Cues, down: &[Vec<bool>]) -> Vec<bool> {
    let (timeline, mut missed) = (cues.timeline, vec![false; cues.timeline.len]);
    for gap in timeline.runs(&(0..timeline.len).map(|frame| !is_borne(down, frame)).collect::<Vec<_>>()) {
        let heights = timeline.frames_of(gap).map(|frame| cues.pelvis[frame].y);
        let range = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        let falls = timeline.frames_of(gap).any(|frame| cues.falling(frame) > 0.5);
        // A flight of that length rises and falls by g t² / 8.
        if falls && range + OFF_THE_FLOOR < 0.5 * GRAVITY * (gap.1 as f32 * timeline.frame_time).powi(2) / 8.0
        {
            timeline.frames_of(gap).for_each(|frame| missed[frame] = cues.push[frame] > PUSH);
        }
    }
    missed
}

/// Lets go of toes that only hang still in the air, as in a jump that a game will move: they point down, away from
/// the floor, under a body that they do not push.
pub(super) fn free_hanging_toes(cues: &Cues, down: &mut [Vec<bool>]) {
    let (timeline, soles) =
        (cues.timeline, || cues.parts.iter().enumerate().filter(|(_, it)| it.part == Part::Toe));
    let flat_height = |frame: usize| {
        let is_flat = |&(index, toe): &(usize, &super::cues::PartCues)| {
            toe.sole_up[frame] > SOLE_UP[1] && (down[index][frame] || frame == 0 || frame + 1 == timeline.len)
        };
        soles().filter(is_flat).map(|(_, toe)| toe.points[frame].y).reduce(f32::min)
    };
    let flat: Vec<Option<f32>> = (0..timeline.len).map(flat_height).collect();
    let floors = [timeline.last_known(&flat), timeline.next_known(&flat)];
    for (index, toe) in soles() {
        let hangs = |frame: usize| {
            let mut gaps =
                floors.iter().filter_map(|floor| Some(toe.points[frame].y - floor[frame]?)).peekable();
            let is_off = gaps.peek().is_some()
                && gaps.all(|gap| !(-0.5 * OFF_THE_FLOOR..OFF_THE_FLOOR).contains(&gap));
            is_off && toe.sole_up[frame] < SOLE_UP[0] && cues.push[frame] < PUSH && !down[index - 1][frame]
        };
        let mut stances = timeline.runs(&down[index]);
        stances.retain(|&stance| {
            4 * timeline.frames_of(stance).filter(|&frame| hangs(frame)).count() > 3 * stance.1
        });
        stances.retain(|&stance| timeline.frames_of(stance).all(|frame| cues.push[frame] < PUSH));
        stances
            .into_iter()
            .flat_map(|stance| timeline.frames_of(stance))
            .for_each(|frame| down[index][frame] = false);
    }
}
