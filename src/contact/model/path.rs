//! Each limb's cheapest path through its states: for a foot, *air*, *heel*, *toe* and *flat*.

use glam::Vec3;

use super::cost::Costs;
use super::cues::Cues;
use crate::body::motion::Timeline;
use crate::contact::{ContactSettings, Part};

/// A bit for each of up to two parts.
const STATES: usize = 4;
/// Each change costs as much as a cue of this strength says over the length of the vote.
const CHANGE_PRICE: f32 = 0.45;
/// No step is over within this many seconds
const QUICKEST_STEP: f32 = 0.2;
/// and this many metres.
const SHORTEST_STEP: f32 = 0.04;

/// For each part and frame, whether it is down.
pub(super) fn cheapest(cues: &Cues, costs: &Costs, settings: &ContactSettings) -> Vec<Vec<bool>> {
    let timeline = cues.timeline;
    let price = CHANGE_PRICE * settings.vote;
    let (mut down, mut first) = (Vec::new(), 0);
    while let Some(part) = cues.parts.get(first) {
        let limb = &costs.cost[first..first + if part.part == Part::Heel { 2 } else { 1 }];
        // A loop is labelled as the middle of three passes.
        let passes = if timeline.cyclic { 3 } else { 1 };
        let of_frame = |place: usize| {
            let frame = place % timeline.len;
            let cost = |bit: usize| {
                limb.get(bit).map_or(1.0, |cost| cost[frame]) * timeline.frame_time * costs.pace[frame]
            };
            [0.0, cost(0), cost(1), cost(0) + cost(1)]
        };
        let states = viterbi((0..passes * timeline.len).map(of_frame), price);
        let kept = &states[passes / 2 * timeline.len..][..timeline.len];
        down.extend((0..limb.len()).map(|bit| kept.iter().map(|state| state >> bit & 1 == 1).collect()));
        first += limb.len();
    }
    down
}

/// Fills the gaps in `down` in which a part only trembled. `velocities` are its own against the ground.
pub(super) fn fill_tremors(timeline: Timeline, down: &mut [bool], velocities: &[Vec3]) {
    for (start, len) in timeline.runs(&down.iter().map(|down| !down).collect::<Vec<bool>>()) {
        let is_between =
            if timeline.cyclic { len < timeline.len } else { start > 0 && start + len < timeline.len };
        if is_between && (len + 1) as f32 * timeline.frame_time < QUICKEST_STEP {
            let steps = timeline.frames_of((timeline.step(start, -1), len + 1));
            let mut places = steps.scan(Vec3::ZERO, |place, frame| {
                *place += velocities[frame] * timeline.frame_time;
                Some(*place)
            });
            if places.all(|place| place.length() < SHORTEST_STEP) {
                timeline.frames_of((start, len)).for_each(|frame| down[frame] = true);
            }
        }
    }
}

/// Each part that changes pays `price`, and so does a limb that lands or leaves.
fn viterbi(costs: impl Iterator<Item = [f32; STATES]>, price: f32) -> Vec<u8> {
    let change = |from: usize, to: usize| {
        price * ((from ^ to).count_ones() + u32::from((from == 0) != (to == 0))) as f32
    };
    let cheapest_of = |totals: [f32; STATES]| {
        (1..STATES).fold(0, |best, it| if totals[it] < totals[best] { it } else { best })
    };
    let (mut totals, mut came_from) = ([0.0; STATES], Vec::new());
    for cost in costs {
        let from: [usize; STATES] = std::array::from_fn(|to| {
            cheapest_of(std::array::from_fn(|from| totals[from] + change(from, to)))
        });
        // Only differences matter, and a long take would otherwise round them away.
        let least = totals[cheapest_of(totals)];
        totals = std::array::from_fn(|to| totals[from[to]] - least + change(from[to], to) + cost[to]);
        came_from.push(from.map(|state| state as u8));
    }
    let (mut state, mut states) = (cheapest_of(totals) as u8, vec![0; came_from.len()]);
    for (kept, from) in states.iter_mut().zip(&came_from).rev() {
        *kept = state;
        state = from[usize::from(state)];
    }
    states
}
