//! What looks wrong in the whole body, from its poses alone.

use crate::repair::glitches;
use glam::Vec3;

use super::flaws::{Finder, FlawKind};
use super::yardstick::{CM, Posed, Yardstick};
use crate::anim::Part;
use crate::math::{GRAVITY, horizontal};
use crate::repair::{repeats, seams};

/// The skin is looked at this many times a second, at no more than this many vertices.
const SKIN_SAMPLES: (f32, usize) = (8.0, 300);

pub(super) fn add_flaws(finder: &mut Finder, yardstick: &Yardstick, posed: Posed) {
    add_pops(finder, posed);
    add_open_seam(finder, posed);
    add_sliding_supports(finder, yardstick, posed);
    add_floating(finder, posed);
    add_sunken_body(finder, yardstick, posed);
}

fn add_pops(finder: &mut Finder, Posed { character, clip, tracks, .. }: Posed) {
    if !repeats::is_stepped(clip) {
        let least = FlawKind::Pop.limit(character.scale()) / CM;
        let seams = seams::in_pose(character, clip, tracks.first_frame, least)
            .into_iter()
            .map(|it| (it.frame, it.size));
        let teleports = seams::teleports(tracks, least, character.scale())
            .into_iter()
            .map(|(frame, jump)| (frame, jump.length()));
        let glitches = glitches::sizes(character, clip, tracks)
            .into_iter()
            .map(|(gap, size)| (gap.start, gap.end - 1, CM * size));
        let mut jumps: Vec<_> = seams
            .chain(teleports)
            .map(|(frame, size)| (frame, frame + 1, CM * size))
            .chain(glitches)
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

fn add_sliding_supports(finder: &mut Finder, yardstick: &Yardstick, Posed { tracks, footing, .. }: Posed) {
    for touch in footing.touches.all.iter().filter(|touch| !Part::SOLE.contains(&touch.part)) {
        let is_meant = |frame: usize| {
            yardstick.input.footing.contacts[touch.part].at(touch.leg, frame).is_some_and(|it| it.intended)
        };
        let place = |frame: usize| horizontal(tracks.continued(frame as isize, |frame| touch.points[frame]));
        let slip = |(start, len): (usize, usize)| {
            (
                start,
                start + len - 1,
                CM * (start..start + len)
                    .map(|frame| place(frame).distance(place(start)))
                    .fold(0.0, f32::max),
            )
        };
        let stays = tracks.timeline().runs(&footing.planted[touch.part][touch.leg]).into_iter();
        finder.add(
            FlawKind::Unheld,
            Some(touch.leg),
            stays.filter(|&(start, len)| !tracks.timeline().frames_of((start, len)).any(is_meant)).map(slip),
        );
    }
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

fn add_sunken_body(
    finder: &mut Finder,
    yardstick: &Yardstick,
    Posed { character, clip, tracks, footing }: Posed,
) {
    let is_in_foot =
        |joint: usize| character.rig().legs.iter().any(|leg| character.skeleton().is_under(joint, leg.ankle));
    // A rigid mesh is as likely a sword as a limb.
    let skins = character
        .asset
        .model
        .own_meshes()
        .iter()
        .filter(|mesh| mesh.skin.len() > 1 && yardstick.ground.is_none());
    let stride =
        skins.clone().map(|mesh| mesh.positions.len()).sum::<usize>().div_ceil(SKIN_SAMPLES.1).max(1);
    let vertices =
        skins.flat_map(|mesh| (0..mesh.positions.len()).step_by(stride).map(move |vertex| (mesh, vertex)));
    let vertices: Vec<_> = vertices
        .filter(|(mesh, at)| !is_in_foot(mesh.skin[usize::from(mesh.influences[*at].joints[0])].joint))
        .collect();
    let depth = |frame: usize| {
        let world = character.skeleton().world_pose(&clip.pose(frame), character.world_from_model);
        let lowest = vertices
            .iter()
            .map(|(mesh, vertex)| mesh.skinned_position(*vertex, &world).y)
            .fold(f32::MAX, f32::min);
        // The feet of a body that lies may rest above the floor, so the file's zero counts too.
        let raised =
            tracks.pelvis[frame].y - character.rig().pelvis.map_or(0.0, |pelvis| world[pelvis].translation.y);
        (frame, CM * (footing.floor.height_at(tracks.pelvis[frame]).min(raised) - lowest - raised))
    };
    let frames = tracks.first_frame..if vertices.is_empty() { 0 } else { tracks.timeline().len };
    let is_low = |&frame: &usize| {
        tracks.pelvis[frame].y - footing.floor.height_at(tracks.pelvis[frame]) < 0.8 * character.leg_length
    };
    finder.add_frames(
        FlawKind::BodyInFloor,
        None,
        frames.step_by(tracks.timeline().frames(SKIN_SAMPLES.0.recip()).max(1)).filter(is_low).map(depth),
    );
}
