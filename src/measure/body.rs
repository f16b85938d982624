//! What looks wrong in the whole body, from its poses alone.

use crate::repair::glitches;
use glam::Vec3;

use super::flaws::{Finder, FlawKind};
use super::yardstick::{CM, Posed};
use crate::math::GRAVITY;
use crate::repair::{jumps, repeats, seams, smears};

pub(super) fn add_flaws(finder: &mut Finder, posed: Posed) {
    add_pops(finder, posed);
    add_open_seam(finder, posed);

    add_floating(finder, posed);
}

fn add_pops(finder: &mut Finder, Posed { character, clip, tracks, .. }: Posed) {
    if !repeats::is_stepped(clip) {
        let least = FlawKind::Pop.limit(character.scale()) / CM;
        let seams = seams::in_pose(character, clip, tracks.first_frame, least)
            .into_iter()
            .map(|it| (it.frame, it.size));
        let teleports = jumps::teleports(tracks, least, character.scale())
            .into_iter()
            .map(|(frame, jump)| (frame, jump.length()));
        let longest_step = |frame: usize| {
            let [from, to] = [frame, frame + 1]
                .map(|at| character.skeleton().world_pose(&clip.pose(at), character.world_from_model));
            from.iter()
                .zip(&to)
                .map(|(from, to)| from.translation.distance(to.translation))
                .fold(0.0, f32::max)
        };
        let glitches = glitches::sizes(character, clip, tracks)
            .into_iter()
            .map(|(gap, size)| (gap.start, gap.end - 1, CM * size));
        let mut jumps: Vec<_> = seams
            .chain(teleports)
            .chain(jumps::turns_at_ends(tracks).map(|frame| (frame, longest_step(frame))))
            .map(|(frame, size)| (frame, frame + 1, CM * size))
            .chain(glitches)
            .chain(
                smears::find(character, clip, tracks)
                    .into_iter()
                    .map(|it| (it.steps.start, it.steps.end, CM * it.size)),
            )
            .collect();
        jumps.sort_by_key(|&(frame, ..)| frame);
        finder.add(FlawKind::Pop, None, jumps.into_iter());
    }
}

/// A loop's seam is open by as much as it kinks a joint beyond any kink inside the loop.
fn add_open_seam(finder: &mut Finder, Posed { character, clip, tracks, .. }: Posed) {
    let Some(period) = tracks.cycle.map(|cycle| cycle.period).filter(|&period| period > 4) else { return };
    let from_pelvis = |frame: usize| -> Vec<Vec3> {
        let world = character.skeleton().world_pose(&clip.pose(frame % period), character.world_from_model);
        let pelvis = world[character.rig().pelvis.unwrap_or(0)].translation;
        let bones = world.iter().zip(&character.skeleton().joints).enumerate();
        let is_carried = |joint: usize| {
            character.rig().pelvis.is_none_or(|pelvis| character.skeleton().is_under(joint, pelvis))
        };
        bones
            .filter(|(index, (_, joint))| joint.is_bone && is_carried(*index))
            .map(|(_, (it, _))| (it.translation - pelvis).into())
            .collect()
    };
    let reach = (period / 2).min(tracks.timeline().frames(1.0).max(2));
    let poses: Vec<Vec<Vec3>> = (period - reach..period + reach).map(from_pelvis).collect();
    let kinks: Vec<f32> = poses
        .windows(3)
        .map(|it| {
            (0..it[0].len())
                .map(|joint| (it[0][joint] - 2.0 * it[1][joint] + it[2][joint]).length())
                .fold(0.0, f32::max)
        })
        .collect();
    let inside = kinks[..reach - 2].iter().chain(&kinks[reach..]).copied().fold(0.0, f32::max);
    // A gap kinks the frames on both sides of it. One kink is only a change of pace.
    let gap = kinks[reach - 2].min(kinks[reach - 1]) - inside;
    finder.add(FlawKind::OpenLoop, None, [(period - 1, period, CM * gap)].into_iter());
}

/// Between two landings, an upright body that nothing bears should rise and fall by g t² / 8.
fn add_floating(finder: &mut Finder, Posed { character, tracks, footing, .. }: Posed) {
    let timeline = tracks.timeline();
    let is_free = |frame: usize| footing.planted.iter().all(|(_, legs)| legs.iter().all(|down| !down[frame]));
    let is_clear = |frame: usize| {
        let height = |point: Vec3| (point.y - footing.floor.height_at(point)) / character.leg_length;
        height(tracks.pelvis[frame]) > 0.8
            && tracks.legs.iter().all(|leg| height(leg[frame].toe).min(height(leg[frame].ankle)) > 0.15)
    };
    let flights =
        timeline.runs(&(0..timeline.len).map(|frame| is_free(frame) && is_clear(frame)).collect::<Vec<_>>());
    let lacking = |(start, len): (usize, usize)| {
        let heights = timeline.frames_of((start, len)).map(|frame| tracks.pelvis[frame].y);
        let range = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        // The time of a jump that high, with half as much again for an animator's hang.
        (start, start + len - 1, len as f32 * timeline.frame_time - 1.5 * (8.0 * range / GRAVITY).sqrt())
    };
    let is_inside = |&(start, len): &(usize, usize)| start > tracks.first_frame && start + len < timeline.len;
    finder.add(FlawKind::Floating, None, flights.into_iter().filter(is_inside).map(lacking));
}
