//! Chains, from the solvers to the demo's staff.

use std::sync::Arc;

use crate::demo::bake;
use footlock::anim::{Joint, Skeleton};
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::chain::{Aim, Chain, ChainError, ChainSet, Chains, Goal, Place, Placement};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::math::angle_between;
use footlock::internals::scene::{Overlays, Stage, View};
use footlock::math::Transform;
use footlock::settings::Method;

/// An arm of 0.3 m and 0.25 m, stored in centimetres, with its elbow turned by `elbow`.
fn arm(elbow: Quat) -> Skeleton {
    let offsets = [("chest", 0.0), ("shoulder", 0.0), ("elbow", 30.0), ("hand", 25.0)];
    let joint = |(index, (name, x)): (usize, (&str, f32))| {
        Joint::new(name, index.checked_sub(1), Transform::from_translation(Vec3::X * x))
    };
    let mut skeleton = Skeleton { joints: offsets.into_iter().enumerate().map(joint).collect() };
    skeleton.joints[2].rest.rotation = elbow;
    skeleton
}

fn point(position: Vec3) -> Place {
    Place { position, ..Place::default() }
}

fn reach(target: Place, rotation_weight: f32) -> Chain {
    Chain { bone: "hand".into(), goal: Goal::Reach { target, rotation_weight }, ..Chain::default() }
}

/// The world pose, and the reported error.
fn solve(skeleton: &Skeleton, chain: Chain, scale: Vec3) -> (Vec<Placement>, f32) {
    let mut chains = Chains::new(&ChainSet { chains: vec![chain], ..ChainSet::default() }, skeleton).unwrap();
    let (mut pose, world_from_model) = (skeleton.rest_pose(), Affine3A::from_scale(scale * 0.01));
    let error = chains.update(&mut pose, world_from_model, 0.0, 0.0)[0].error;
    (skeleton.world_pose(&pose, world_from_model).iter().map(Placement::of).collect(), error)
}

#[test]
fn a_limb_reaches_within_a_tenth_of_a_millimetre_or_says_how_far_is_left() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    for case in 0..2000 {
        let skeleton =
            arm(if case % 5 == 0 { Quat::IDENTITY } else { Quat::from_scaled_axis(vector() * 1.4) });
        let (target, pole) = (vector().normalize() * (0.06 + 0.6 * vector().x.abs()), point(vector()));
        let chain = Chain { pole: (case % 2 == 0).then_some(pole), ..reach(point(target), 0.0) };
        let (pose, error) =
            solve(&skeleton, chain, Vec3::new(if case % 3 == 0 { -1.0 } else { 1.0 }, 1.0, 1.0));
        let (miss, beyond) = (pose[3].position.distance(target), (target.length() - 0.55).max(0.0));
        assert!(
            (miss - beyond).abs() < 1e-4 && (error - miss).abs() < 1e-5,
            "case {case}: {miss} for {beyond}"
        );
        assert!((pose[2].position.length() - 0.3).abs() < 1e-5, "case {case}");
    }
}

#[test]
fn the_pole_the_end_rotation_and_the_weights_are_obeyed() {
    let (skeleton, rotation) = (arm(Quat::from_rotation_y(0.5)), Quat::from_rotation_z(1.0));
    let target = Place { rotation, ..point(Vec3::X * 0.4) };
    for pole in [Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z] {
        let (pose, _) =
            solve(&skeleton, Chain { pole: Some(point(pole)), ..reach(target.clone(), 1.0) }, Vec3::ONE);
        assert!(angle_between(pose[2].position.with_x(0.0), pole) < 1e-3, "{pole}");
        assert!(pose[3].rotation.dot(rotation).abs() > 0.999_99);
    }
    let hand = |weight, enabled| {
        solve(&skeleton, Chain { weight, enabled, ..reach(target.clone(), 0.0) }, Vec3::ONE).0[3].position
    };
    assert_eq!(hand(1.0, false), hand(0.0, true));
    assert!(hand(0.5, true).distance(hand(0.0, true).midpoint(target.position)) < 1e-4);
}

#[test]
fn a_look_at_turns_as_far_as_its_limit_and_reports_the_rest() {
    for (degrees, turned) in [(30.0_f32, 30.0), (110.0, 80.0)] {
        let target = Some(point(Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_Z));
        let chain = Chain {
            bone: "chest".into(),
            goal: Goal::Look(Aim { target, ..Aim::default() }),
            ..Chain::default()
        };
        let (pose, error) = solve(&arm(Quat::IDENTITY), chain, Vec3::ONE);
        assert!((angle_between(pose[0].rotation * Vec3::Z, Vec3::Z).to_degrees() - turned).abs() < 0.01);
        assert!((error - (degrees - turned)).abs() < 0.01);
    }
}

#[test]
fn names_that_do_not_fit_are_refused() {
    let error = |chain| {
        Chains::new(&ChainSet { chains: vec![chain], ..ChainSet::default() }, &arm(Quat::IDENTITY))
            .unwrap_err()
    };
    let on = |bone: &str| Chain { bone: bone.into(), ..Chain::default() };
    assert_eq!(error(on("tail")), ChainError::UnknownJoint("tail".into()));
    assert_eq!(error(on("shoulder")), ChainError::NotALimb("shoulder".into()));
    assert_eq!(error(reach(point(Vec3::NAN), 0.0)), ChainError::NotFinite("hand".into()));
    let goal = Goal::Anchor { socket: "grip".into(), rotation_weight: 1.0 };
    assert_eq!(error(Chain { goal, ..on("hand") }), ChainError::UnknownSocket("grip".into()));
}

/// Where a hand is on `frame`, in the axes of the bone that carries the staff.
fn hand(bake: &Bake, name: &str, frame: usize) -> Vec3 {
    let pose = bake.world_pose(frame as f64);
    let axes = |node| bake.chain_axes(Some(node), &pose, frame as f64).unwrap();
    axes("Chest").locate(&axes(name)).position
}

#[test]
fn the_demos_hands_stay_on_each_staff_and_change_hold_on_a_spring() {
    let carry = bake("Carry", 1.25, Method::Offline);
    let socket = |set: usize, socket: usize| {
        footlock::internals::demo::chains("Carry").sets[set].sockets[socket].place.position
    };
    for (frame, set, left) in [(40, 0, 0), (150, 1, 0), (220, 1, 2), (310, 1, 0), (390, 0, 0)] {
        assert!(hand(&carry, "LeftHand", frame).distance(socket(set, left)) < 1e-4, "frame {frame}");
        assert!(hand(&carry, "RightHand", frame).distance(socket(set, 1)) < 1e-4, "frame {frame}");
    }
    let left_to_go =
        |frame| hand(&carry, "LeftHand", frame).distance(socket(1, 2)) / socket(1, 0).distance(socket(1, 2));
    let start = (160..200).rfind(|&frame| left_to_go(frame) > 0.999).unwrap();
    assert!(
        start.abs_diff(168) <= 1 && (left_to_go(start + 3) - 0.5).abs() < 0.01,
        "{start}: {}",
        left_to_go(start + 3)
    );
    let report = carry.chain_report(1, 150.0).unwrap();
    assert!((report.moved - 0.2).abs() < 1e-3 && report.error < 1e-4, "{report:?}");
    assert!(hand(&bake("Carry", 1.25, Method::None), "RightHand", 150).distance(socket(0, 1)) < 1e-4);
}

#[test]
fn a_span_can_free_a_hand_and_follows_a_retimed_clip() {
    let (plain, mut chains) = (bake("Carry", 1.0, Method::None), footlock::internals::demo::chains("Carry"));
    chains.spans[0].socket = None;
    chains.retime(1.0, 2.0);
    let choices = TakeChoices { chains, ..Default::default() };
    let take = Take::new(plain.take.character.clone(), &plain.take.clip, &plain.settings, &choices).unwrap();
    let original = Bake::solve(Arc::new(take), Method::None, &Default::default());
    let carry = Bake::solve(original.source.clone(), Method::Offline, &Default::default());
    let moved = |frame| hand(&carry, "LeftHand", frame).distance(hand(&original, "LeftHand", frame));
    // The long staff is now held from 0.2 s to 2.3 s, and the hand is free from 0.9 s to 1.6 s.
    assert!(moved(50) > 0.19 && moved(90) < 1e-4 && moved(130) > 0.19 && moved(180) < 1e-4);
}

#[test]
fn the_demos_head_follows_the_camera() {
    let stage = Stage::new(bake("Carry", 1.0, Method::Offline));
    let frame = stage.frame(30.0, &stage.camera(View::ThreeQuarter, 30.0, 1.0), &Overlays::default());
    let head = Placement::of(
        &frame.figures[0].world_from_joint[stage.bake().take.character.skeleton().find("Head").unwrap()],
    );
    assert!(angle_between(head.rotation * Vec3::Z, frame.camera.eye() - head.position) < 1e-3);
    assert_eq!(frame.figures.len(), 2, "the body and the staff");
}

#[test]
fn an_update_allocates_nothing() {
    let take = bake("Carry", 1.0, Method::None).take.clone();
    let (mut chains, mut pose) = (
        Chains::new(&footlock::internals::demo::chains("Carry"), take.character.skeleton()).unwrap(),
        take.clip.pose(0),
    );
    chains.set_viewer(Some(Vec3::ONE));
    let usage = crate::allocations::measure(|| {
        for frame in (0..take.clip.frame_count).map(|frame| frame as f64) {
            take.clip.sample(frame, &mut pose);
            chains.update(&mut pose, Affine3A::IDENTITY, frame / 60.0, 1.0 / 60.0);
        }
    });
    assert_eq!(usage.calls, 0);
}
