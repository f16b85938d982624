//! Lifts each foot by as much as its shoe's true outline is in the floor. A solver knows only its heel, ball and tip.

use crate::footing::Floor;
use glam::{Affine3A, Vec3};

use super::floor::DEEPEST;
use crate::anim::Clip;
use crate::ik::reach::shift_feet;
use crate::math::smoothstep;
use crate::rig::physique::Segment;
use crate::rig::{Character, LegTracks};

/// A shoe may be this deep, in metres for the reference leg. Nothing shows of it, and a flat foot is left alone.
const UNSEEN: f32 = 0.004;
/// A lift is spread over this many seconds.
const LIFTING_TIME: f32 = 0.035;

/// `tracks` are the legs of `clip`, which stands on `floor`.
pub(super) fn keep_out_of_floor(character: &Character, clip: &mut Clip, tracks: &LegTracks, floor: Floor) {
    let (timeline, skeleton, scale) = (tracks.timeline(), character.skeleton(), character.scale());
    let lifts = [0, 1].map(|leg| {
        let shoe = character.physique().shapes_of(Segment::End(leg));
        let mut posed: Vec<usize> = shoe
            .clone()
            .flat_map(|shape| skeleton.lineage(shape.joint))
            .chain(skeleton.lineage(character.rig().legs[leg].knee))
            .collect();
        posed.sort_unstable();
        posed.dedup();
        let mut world = vec![Affine3A::IDENTITY; skeleton.joints.len()];
        let mut height = |frame: usize| {
            for &joint in &posed {
                let parent =
                    skeleton.joints[joint].parent.map_or(character.world_from_model, |parent| world[parent]);
                world[joint] = parent * clip.joints[joint].at(frame).to_affine();
            }
            let floor = floor.height_at(tracks.legs[leg][frame].toe);
            let height =
                shoe.clone().map(|shape| shape.least_height(&world)).fold(f32::MAX, f32::min) - floor;
            // A foot that is far under it stands on a lower step.
            let sole = tracks.legs[leg][frame].toe.y - character.feet[leg].toe_height - floor;
            (height + UNSEEN * scale).min(0.0) * smoothstep(-DEEPEST, -0.5 * DEEPEST, sole / scale)
        };
        let depths: Vec<f32> = (0..timeline.len).map(&mut height).collect();
        timeline.smooth(&timeline.least_nearby(&depths, LIFTING_TIME), LIFTING_TIME / 1.5)
    });
    if lifts.iter().flatten().any(|&depth| depth < 0.0) {
        shift_feet(
            character,
            clip,
            tracks,
            |_| 0.0,
            |leg, frame| Vec3::NEG_Y * lifts[leg][frame % timeline.len],
        );
    }
}
