//! Where a character's skin is in the floor, or its arms in its body.

use glam::{Affine3A, Vec3};

use super::figure::{Figure, Reading, Summary};
use super::flaws::{Finder, FlawKind};
use super::yardstick::{CM, Posed, Yardstick};
use crate::rig::Character;
use crate::rig::physique::{ARMS, Anatomy};

/// The skin is looked at this many times a second.
const RATE: f32 = 10.0;

/// The figures of a character that has a mesh. What is too deep is also a flaw.
pub(super) fn measure(
    finder: &mut Finder,
    yardstick: &Yardstick,
    Posed { character, clip, tracks, footing }: Posed,
) -> Vec<Reading> {
    if character.asset.model.own_meshes().is_empty() || tracks.legs.is_empty() {
        return Vec::new();
    }
    let (physique, skeleton, timeline) = (character.physique(), character.skeleton(), tracks.timeline());
    let is_in_foot =
        |joint: usize| character.rig().legs.iter().any(|leg| skeleton.is_under(joint, leg.ankle));
    let shapes: Vec<_> = physique
        .shapes
        .iter()
        .filter(|shape| yardstick.ground.is_none() && !is_in_foot(shape.joint))
        .collect();
    let (mut sinkings, mut depths) = (Vec::new(), [Vec::new(), Vec::new()]);
    for frame in (tracks.first_frame..timeline.len).step_by(timeline.frames(RATE.recip()).max(1)) {
        let world = skeleton.world_pose(&clip.pose(frame), character.world_from_model);
        let raised =
            tracks.pelvis[frame].y - character.rig().pelvis.map_or(0.0, |pelvis| world[pelvis].translation.y);
        // The feet of a body that lies may rest above the floor, so the file's zero counts too.
        let floor = footing.floor.height_at(tracks.pelvis[frame]).min(raised) - raised;
        let lowest = shapes.iter().filter_map(|shape| shape.lowest(&character.asset.model, &world, floor));
        sinkings.extend(
            (!shapes.is_empty())
                .then(|| (frame, CM * lowest.map(|point| floor - point.y).fold(0.0, f32::max))),
        );
        for (anatomy, (side, depths)) in physique.anatomy.iter().cycle().zip(depths.iter_mut().enumerate()) {
            depths.push((frame, CM * arm_depth(character, anatomy, ARMS[side], &world)));
        }
    }
    // A large body on short legs hides as much as any other of its size.
    let slack = physique.anatomy.as_ref().map_or(1.0, |anatomy| (anatomy.size / character.scale()).max(1.0));
    let shows =
        |kind: FlawKind| move |&(_, depth): &(usize, f32)| depth > slack * kind.limit(character.scale());
    let is_low = |&(frame, _): &(usize, f32)| {
        tracks.pelvis[frame].y - footing.floor.height_at(tracks.pelvis[frame]) < 0.8 * character.leg_length
    };
    finder.add_frames(
        FlawKind::BodyInFloor,
        None,
        sinkings.iter().copied().filter(is_low).filter(shows(FlawKind::BodyInFloor)),
    );
    for (side, depths) in depths.iter().enumerate() {
        finder.add_frames(
            FlawKind::ArmInBody,
            Some(side),
            depths.iter().copied().filter(shows(FlawKind::ArmInBody)),
        );
    }
    let readings = [(Figure::BodySink, sinkings), (Figure::ArmDepth, depths.concat())];
    readings
        .into_iter()
        .filter_map(|(figure, samples)| Reading::of(figure, Summary::Percentile(1.0), samples))
        .collect()
}

/// How far the elbow, the forearm's bone or the middle of the palm is inside the body, in metres.
fn arm_depth(character: &Character, anatomy: &Anatomy, limb: usize, world: &[Affine3A]) -> f32 {
    let (physique, [_, elbow, wrist]) = (character.physique(), anatomy.limb(limb, world));
    let points: [Vec3; 4] =
        [elbow, elbow.midpoint(wrist), wrist, physique.palm(limb, world).unwrap_or(wrist)];
    let near = physique
        .obstacles()
        .filter(|shape| points.iter().any(|point| point.distance(shape.centre(world)) < shape.hull.radius));
    let depths = near.flat_map(|shape| {
        let local = shape.placed(world).inverse();
        points.map(|point| -shape.hull.clearance(local.transform_point3(point)))
    });
    depths.fold(0.0, f32::max)
}
