//! What games do to the runtime lock.

use std::rc::Rc;
use std::sync::Arc;

use footlock::anim::Part;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::math::{horizontal, smoothstep};
use footlock::lock::{FeetInput, FrameInput, LockError};
use footlock::rig::{Character, RigError};

use crate::assert_under;
use crate::player::{DT, Player, Shown, apart, cast, largest_snap};

/// The left foot of the idle stands in a hole 20 cm deep.
fn hole(point: Vec3) -> Option<f32> {
    Some(if point.x > 0.0 { -0.2 } else { 0.0 })
}

fn stairs(point: Vec3) -> Option<f32> {
    Some(((point.z - 0.8) / 0.28).ceil().max(0.0) * 0.17)
}

fn on_plane(input: &mut FrameInput) {
    input.plane_height = Some(input.world_from_model.translation.y);
}

fn moved(by: Affine3A, input: &mut FrameInput) {
    input.world_from_model = by * input.world_from_model;
}

#[test]
fn feet_leave_the_ground_in_a_jump() {
    // The game says that it is airborne, or only that no foot is down.
    for says_so in [true, false] {
        let mut player = Player::new("Idle", 1.0);
        let jump = |tick: usize| {
            let seconds = (tick as f32 - 30.0) * DT;
            let height = (4.0 * seconds - 4.9 * seconds * seconds).max(0.0);
            player.play_on(tick, hole, |input| {
                moved(Affine3A::from_translation(Vec3::Y * height), input);
                on_plane(input);
                input.is_airborne = says_so && height > 0.0;
                if !says_so && height > 0.0 {
                    input.feet = FeetInput::Toes(&[]);
                }
            })
        };
        let frames: Vec<Shown> = (0..130).map(jump).collect();
        assert!(frames[54].legs.iter().all(|leg| leg.toe.y > 0.78), "{says_so}");
        assert_under!(largest_snap(&frames[..78]), 0.04, says_so);
        assert_under!(largest_snap(&frames), 0.08, says_so);
        assert_under!(
            (frames[129].legs[0].toe.y - frames[129].animated[0].toe.y + 0.2).abs(),
            0.005,
            says_so
        );
    }
}

#[test]
fn ground_fitting_fades_in_and_out() {
    let (mut player, mut plain) = (Player::new("Idle", 1.0), Player::new("Idle", 1.0));
    let play = |tick| {
        player.play_on(tick, hole, |input| input.plane_height = (20..100).contains(&tick).then_some(0.0))
    };
    let frames: Vec<Shown> = (0..300).map(play).collect();
    assert_under!(largest_snap(&frames), 0.02);
    assert_under!((frames[99].legs[0].toe.y - frames[99].animated[0].toe.y + 0.2).abs(), 0.005);
    let never = (0..300).map(|tick| plain.play(tick, |_| ())).last().unwrap();
    assert_under!(apart(&frames[299].legs, &never.legs), 1e-5);
}

#[test]
fn level_ground_is_the_same_as_none() {
    for clip in ["Walk", "Run"] {
        let (mut on, mut off) = (Player::new(clip, 1.25), Player::new(clip, 1.25));
        for tick in 0..300 {
            let level = on.play_on(
                tick,
                |_| Some(0.0),
                |input| {
                    on_plane(input);
                    input.withheld_travel = Some(Vec3::ZERO);
                },
            );
            assert_under!(apart(&level.legs, &off.play(tick, |_| ()).legs), 1e-3, (clip, tick));
            assert_eq!(on.lock.stride(), 1.0);
        }
    }
}

#[test]
fn distances_scale_with_the_entity() {
    for size in [0.25, 3.0] {
        let (mut scaled, mut plain) = (Player::new("Walk", 1.3), Player::new("Walk", 1.3));
        let bump = |point: Vec3| Some(if point.z > 2.03 { 0.1 } else { 0.0 });
        for tick in 0..200 {
            let wanted = plain.play_on(tick, bump, on_plane);
            let found = scaled.play_on(
                tick,
                |point| Some(bump(point / size)? * size),
                |input| {
                    moved(Affine3A::from_scale(Vec3::splat(size)), input);
                    on_plane(input);
                },
            );
            assert_under!(
                apart(&wanted.legs, &plain.legs(&found.pose, plain.animate(tick).1)),
                2e-3,
                (size, tick)
            );
            assert_under!(
                found.reports[0].targets.toe.distance(wanted.reports[0].targets.toe * size),
                2e-3 * size
            );
        }
    }
}

#[test]
fn a_pelvis_with_no_weight_stays_on_terrain() {
    for (weight, drops) in [(0.0, 0.0..1e-6), (1.0, 0.12..0.25)] {
        let mut player = Player::new("Idle", 1.0);
        player.lock.settings.pelvis_weight = weight;
        let last = (0..60).map(|tick| player.play_on(tick, hole, on_plane)).last().unwrap();
        let drop = last.animated[0].hip.distance(last.legs[0].hip);
        assert!(drops.contains(&drop), "{weight}: {drop}");
        assert_under!((player.lock.pelvis_offset().length() - drop).abs(), 1e-5);
    }
}

#[test]
fn feet_recover_at_once_from_a_long_time_step() {
    let mut player = Player::new("Walk", 1.0);
    let ledge = |point: Vec3| Some(if point.z > 1.5 { 0.15 } else { 0.0 });
    (0..20).for_each(|tick| _ = player.play_on(tick, ledge, on_plane));
    // Less than the teleport distance on, with the same foot down.
    let after = player.play_on(86, ledge, |input| (input.dt, input.plane_height) = (2.0, Some(0.0)));
    assert!(after.reports[0].is_locked());
    assert_under!((after.legs[0].toe - after.animated[0].toe).distance(Vec3::Y * 0.15), 0.005);
}

#[test]
fn bad_input_is_a_typed_error_that_changes_nothing() {
    let (mut player, mut undisturbed) = (Player::new("Walk", 1.25), Player::new("Walk", 1.25));
    (0..20).for_each(|tick| _ = (player.play(tick, |_| ()), undisturbed.play(tick, |_| ())));
    let (animated, placed, soles) = player.animate(20);
    let (good, lock, mut pose) =
        (FrameInput::new(placed, FeetInput::Soles(&soles), DT), &mut player.lock, animated.clone());

    let short = lock.update_frame(&mut pose[..3], &good, |_| None);
    assert!(matches!(short, Err(LockError::TooFewJoints { given: 3, .. })), "{short:?}");

    let spoilers: [fn(&mut FrameInput); 5] = [
        |input| input.dt = f32::NAN,
        |input| input.weight = f32::NAN,
        |input| input.plane_height = Some(f32::INFINITY),
        |input| input.withheld_travel = Some(Vec3::NAN),
        |input| input.world_from_model.translation.x = f32::NAN,
    ];
    for spoil in spoilers {
        let mut input = good;
        spoil(&mut input);
        assert!(
            matches!(lock.update_frame(&mut pose, &input, |_| None), Err(LockError::NotFinite(_))),
            "{input:?}"
        );
    }
    let flattened = FrameInput::new(Affine3A::ZERO, FeetInput::Detect, DT);
    assert_eq!(lock.update_frame(&mut pose, &flattened, |_| None), Err(LockError::NoSize));
    assert_eq!(lock.end_frame(&mut pose, &[]), Err(LockError::NotBegun));
    assert!(lock.carry(Affine3A::NAN).is_err());
    assert_eq!(pose, animated);
    assert_eq!(player.play(20, |_| ()).pose, undisturbed.play(20, |_| ()).pose);
}

#[test]
fn parents_out_of_order_are_a_typed_error() {
    for parent in [5, 9, 9999] {
        let mut asset = Arc::unwrap_or_clone(footlock::demo::open().asset);
        asset.skeleton.joints[5].parent = Some(parent);
        let refused = Character::new(Arc::new(asset), &Default::default()).unwrap_err();
        assert_eq!(refused, RigError::ParentOutOfOrder { joint: 5, parent });
    }
}

#[test]
fn a_noisy_contact_curve_gives_one_step_for_each_plant() {
    let (clean, mut random) = (Player::new("Walk", 1.1), fastrand::Rng::with_seed(3));
    let (mut noisy, period) = (clean.clone(), clean.soles[0].len());
    // Within three frames of each of its edges, a contact is a coin's toss.
    for (noisy, clean) in noisy.soles.iter_mut().zip(&clean.soles) {
        for (frame, sole) in noisy.iter_mut().enumerate() {
            let at = |step: usize| clean[(frame + step) % period].toe.in_contact;
            sole.toe.in_contact = if at(3) == at(period - 3) { at(0) } else { random.bool() };
            (sole.toe.time_to_contact, sole.heel) = (None, Default::default());
        }
    }
    let edges =
        noisy.soles[0].windows(2).filter(|pair| pair[1].toe.in_contact && !pair[0].toe.in_contact).count();
    assert!(edges > 6, "{edges} for 4 plants");
    for holds_soles in [true, false] {
        let mut steps = 0;
        for tick in 20..20 + 30 * 66 {
            let (mut pose, placed, soles) = noisy.animate(tick);
            let toes = soles.map(|it| footlock::lock::ContactInput {
                in_contact: it.toe.in_contact,
                ..Default::default()
            });
            let reports = match holds_soles {
                true => noisy
                    .lock
                    .update_frame(&mut pose, &FrameInput::new(placed, FeetInput::Soles(&soles), DT), |_| None)
                    .unwrap(),
                false => noisy
                    .lock
                    .update_frame(&mut pose, &FrameInput::new(placed, FeetInput::Toes(&toes), DT), |_| None)
                    .unwrap(),
            };
            steps += reports.iter().filter(|report| report.stepped).count();
        }
        assert_eq!(steps, 60, "{holds_soles}");
    }
}

#[test]
fn feet_ride_a_turning_platform_and_a_shifting_origin() {
    let platform = |tick: usize| {
        let (seconds, origin) =
            (tick as f32 * DT, if tick < 100 { Vec3::ZERO } else { Vec3::new(-300.0, 20.0, 50.0) });
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(seconds),
            origin + Vec3::new(3.0, 0.8, 1.0) * seconds,
        )
    };
    let bump = |point: Vec3| Some(if point.z > 2.03 { 0.1 } else { 0.0 });
    for clip in ["Idle", "Walk"] {
        let (mut riding, mut still) = (Player::new(clip, 1.2), Player::new(clip, 1.2));
        for tick in 0..200 {
            let (now, wanted) = (platform(tick), still.play_on(tick, bump, on_plane));
            riding.lock.carry(now * platform(tick.saturating_sub(1)).inverse()).unwrap();
            let height = |point: Vec3| Some(bump(now.inverse().transform_point3(point))? + now.translation.y);
            let found = riding.play_on(tick, height, |input| {
                moved(now, input);
                on_plane(input);
            });
            assert_under!(
                apart(&wanted.legs, &still.legs(&found.pose, still.animate(tick).1)),
                0.005,
                (clip, tick)
            );
            let target = now.transform_point3(wanted.reports[0].targets.toe);
            assert_under!(found.reports[0].targets.toe.distance(target), 0.005, (clip, tick));
        }
    }
}

#[test]
fn a_character_that_stops_apart_from_its_idle_steps_to_settle() {
    let mut player = Player::new("Idle", 1.0);
    let glide = |tick: usize| Affine3A::from_translation(Vec3::Z * 0.14 * smoothstep(5.0, 25.0, tick as f32));
    let frames: Vec<Shown> =
        (0..120).map(|tick| player.play(tick, |input| moved(glide(tick), input))).collect();
    let lift = |frame: &Shown, leg: usize| frame.legs[leg].toe.y - frame.animated[leg].toe.y;
    for leg in 0..2 {
        assert!(frames[25].reports[leg].gap() > 0.13 && frames[119].reports[leg].gap() < 0.01);
        assert_eq!(frames.iter().filter(|frame| frame.reports[leg].stepped).count(), 1);
        let on_floor = frames.windows(2).filter(|pair| lift(&pair[1], leg) < 0.01);
        let dragged: f32 =
            on_floor.map(|pair| horizontal(pair[1].legs[leg].toe - pair[0].legs[leg].toe).length()).sum();
        assert_under!(dragged, 0.01);
    }
    assert!(frames.iter().all(|frame| lift(frame, 0).min(lift(frame, 1)) < 0.01), "one foot at a time");
}

#[test]
fn weights_fade_the_whole_lock_or_one_foot() {
    let played = |weight: f32, foot_weights: &'static [f32]| {
        let mut player = Player::new("Walk", 1.3);
        let play = |tick| {
            player.play_on(
                tick,
                |_| Some(0.05),
                |input| {
                    (input.weight, input.foot_weights, input.plane_height) =
                        (weight, foot_weights, Some(0.0));
                },
            )
        };
        (0..100).map(play).last().unwrap()
    };
    let moved = |frame: &Shown, leg: usize| frame.legs[leg].toe.distance(frame.animated[leg].toe);
    let (whole, none) = (played(1.0, &[]), played(0.0, &[]));
    assert!(moved(&whole, 0) > 0.1 && none.legs == none.animated && none.reports[0].weight == 0.0);
    for half in [played(0.5, &[]), played(1.0, &[0.5])] {
        assert_under!((moved(&half, 0) / moved(&whole, 0) - 0.5).abs(), 0.05);
    }
    let other = played(1.0, &[1.0, 0.0]);
    assert_under!(moved(&other, 1), 0.01);
    assert_under!(other.legs[0].toe.distance(whole.legs[0].toe), 0.005);
}

#[test]
fn with_no_curves_the_lock_finds_contacts_from_the_pose() {
    for (clip, root_scale) in [("Walk", 0.75), ("Walk", 1.25), ("Run", 0.75), ("Run", 1.25)] {
        let mut player = Player::new(clip, root_scale);
        let period = player.soles[0].len();
        let frames: Vec<Shown> =
            (0..=period).map(|tick| player.play(tick, |input| input.feet = FeetInput::Detect)).collect();
        let planted = (0..period).flat_map(|tick| [(tick, 0), (tick, 1)]).filter(|&(tick, leg)| {
            player.take.footing.planted[Part::Toe][leg][tick]
                && player.take.footing.planted[Part::Toe][leg][(tick + 1) % period]
        });
        let slide = |toe: fn(&Shown, usize) -> Vec3| -> f32 {
            planted
                .clone()
                .map(|(tick, leg)| horizontal(toe(&frames[tick + 1], leg) - toe(&frames[tick], leg)).length())
                .sum()
        };
        assert_under!(
            slide(|it, leg| it.legs[leg].toe),
            0.05 * slide(|it, leg| it.animated[leg].toe),
            (clip, root_scale)
        );
        let steps = frames.iter().flat_map(|frame| &frame.reports).filter(|report| report.stepped).count();
        assert_eq!(steps, 8, "{clip} {root_scale}");
    }
}

#[test]
fn batched_rays_give_the_same_poses_and_no_frame_allocates() {
    // A query that is neither `Send` nor `Sync`.
    let (mut direct, ground) = (Player::new("Walk", 1.0), Rc::new(stairs));
    let (mut batched, mut hits) = (direct.lock.clone(), Vec::with_capacity(direct.lock.most_rays()));
    let (mut lag, mut height, mut rays) = (Vec3::ZERO, 0.0, 0);
    for tick in 0..400 {
        let (mut pose, placed, soles) = direct.animate(tick);
        let withheld = Vec3::Z * 1.2 * DT * (1.0 - direct.lock.stride());
        lag -= withheld;
        height += 0.1 * (stairs(lag + Vec3::Z * 1.2 * DT * (tick as f32 + 4.0)).unwrap() - height);
        let feet = if tick < 200 { FeetInput::Soles(&soles) } else { FeetInput::Detect };
        let mut input = FrameInput::new(Affine3A::from_translation(lag.with_y(height)) * placed, feet, DT);
        (input.plane_height, input.withheld_travel, input.weight) = (Some(height), Some(withheld), 0.999);
        let mut other = pose.clone();
        let usage = crate::allocations::measure(|| {
            direct.lock.update_frame(&mut pose, &input, |ray| cast(ray, *ground)).unwrap();
            hits.clear();
            hits.extend(batched.begin_frame(&mut other, &input).unwrap().iter().map(|ray| cast(ray, stairs)));
            let (given, needed) = (hits.len() - 1, hits.len());
            assert_eq!(
                batched.end_frame(&mut other, &hits[1..]),
                Err(LockError::WrongHitCount { given, needed })
            );
            batched.end_frame(&mut other, &hits).unwrap();
        });
        assert!(usage.calls == 0 && pose == other, "{tick}");
        rays += hits.len();
    }
    // One tread a step, at 33 frames a step.
    assert!((1.7..2.2).contains(&height), "{height}");
    assert_under!(rays / 400, 12);
}

#[test]
fn a_whole_sole_frame_allocates_nothing() {
    let mut player = Player::new("TurnAndStop", 1.25);
    for tick in 0..player.soles[0].len() {
        let (mut pose, placed, soles) = player.animate(tick);
        let usage = crate::allocations::measure(|| {
            _ = player
                .lock
                .update_frame(&mut pose, &FrameInput::new(placed, FeetInput::Soles(&soles), DT), |_| None)
                .unwrap()
        });
        assert_eq!((usage.calls, usage.peak_bytes), (0, 0));
    }
}
