//! Hands that bear weight, in poses built from the demo's body.

use crate::assert_under;
use crate::subject::{Subject, standing};
use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::glam::{Affine3A, EulerRot, Quat, Vec3};
use footlock::internals::rig::Arm;
use footlock::settings::Method;

fn place(subject: &Subject, joint: usize) -> Vec3 {
    subject.asset.skeleton.world_pose(&subject.clip().pose(0), Affine3A::IDENTITY)[joint].translation.into()
}

/// A standing body whose arms point along `ways`, left then right, with a bend at the elbow.
fn reaching(ways: [Vec3; 2]) -> (Subject, [Arm; 2]) {
    let upright = standing(0.2);
    let arms = upright.take().character.arms().map(Option::unwrap);
    let reach = |subject: Subject, (arm, way): (&Arm, Vec3)| {
        let bend = Quat::from_euler(EulerRot::XYZ, -0.6, 0.6, 0.0);
        let bent = subject.edit(arm.elbow, |_, local| local.rotation *= bend);
        let own = place(&bent, arm.wrist) - place(&bent, arm.shoulder);
        let turn = Quat::from_rotation_arc(own.normalize(), way.normalize());
        bent.edit(arm.shoulder, |_, local| local.rotation = turn * local.rotation)
    };
    (arms.iter().zip(ways).fold(upright, reach), arms)
}

/// How far `joint` gets from where it is on the first of `frames`, in metres.
fn slip(bake: &Bake, joint: usize, frames: impl Iterator<Item = usize>) -> f32 {
    let places: Vec<_> = frames.map(|frame| bake.world_pose(frame as f64)[joint].translation).collect();
    places.iter().map(|place| place.distance(places[0])).fold(0.0, f32::max)
}

#[test]
fn the_hands_of_a_push_up_are_found_and_held() {
    let (body, arms) = reaching([Vec3::Z; 2]);
    // It tips over its toes until its hands meet the floor, and sways.
    let toe = place(&body, body.rig.legs[0].toe.unwrap()).with_x(0.0);
    let to_wrist = place(&body, arms[0].wrist) - toe;
    let tip = Quat::from_rotation_x(to_wrist.y.atan2(to_wrist.z));
    let subject = body.moved(|frame, _| {
        let sway = Vec3::X * 0.04 * (frame as f32 / 25.0).sin();
        Affine3A::from_rotation_translation(tip, toe - tip * toe + sway)
    });
    let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
    for (side, arm) in arms.iter().enumerate() {
        assert_eq!(fixed.take.footing.contacts[Part::Hand].legs[side].len(), 1);
        assert!(slip(&input, arm.wrist, 0..120) > 0.035);
        assert_under!(slip(&fixed, arm.wrist, 0..120), 0.003);
    }
    let free = subject.set("hold.hands_and_knees", 0.0).bake(Method::Offline);
    assert_eq!(free.clip.joints[arms[0].elbow], input.clip.joints[arms[0].elbow]);
}

#[test]
fn the_hands_of_a_cartwheel_are_held_in_turn() {
    let (body, arms) = reaching([Vec3::new(0.5, 1.0, 0.0), Vec3::new(-0.5, 1.0, 0.0)]);
    let star = body.rig.legs.iter().zip([0.45, -0.45]).fold(body.clone(), |star, (leg, spread)| {
        star.edit(leg.hip, |_, local| local.rotation = Quat::from_rotation_z(spread) * local.rotation)
    });
    let [left, right] = [0, 1].map(|leg| star.rig.legs[leg].toe.unwrap());
    let rim = [left, arms[0].wrist, arms[1].wrist, right];
    // It stands, rolls once round over whichever of those is lowest, and stands again.
    let (mut motions, mut pivots) = (Vec::<Affine3A>::new(), Vec::new());
    for frame in 0..240 {
        let turn =
            Quat::from_rotation_z(-std::f32::consts::TAU * ((frame as f32 - 30.0) / 180.0).clamp(0.0, 1.0));
        let height = |joint: usize| (turn * place(&star, joint)).y;
        let pivot = rim.into_iter().min_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap();
        let was = motions.last().unwrap_or(&Affine3A::IDENTITY).transform_point3(place(&star, pivot));
        let offset = was.with_y(0.025) - turn * place(&star, pivot);
        motions.push(Affine3A::from_rotation_translation(turn, offset));
        pivots.push(pivot);
    }
    let subject = star.cut((0..240).map(|_| 0)).moved(|frame, _| motions[frame]).sliding(1.15);
    let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
    for arm in arms {
        let bearing: Vec<usize> = (0..240).filter(|&frame| pivots[frame] == arm.wrist).collect();
        let middle = || bearing[3..bearing.len() - 3].iter().copied();
        assert!(slip(&input, arm.wrist, middle()) > 0.08);
        assert_under!(slip(&fixed, arm.wrist, middle()), 0.015);
    }
}
