//! The runtime lock under a capsule, in levels that were not made for the clip.

use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::lock::{ClipContacts, FeetInput, FootLock, FrameInput, Playing, SoleInput};
use footlock::rig::SoleSize;

use crate::assert_under;
use crate::player::{DT, Player, Shown, cast, largest_snap};

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

/// In m/s: the mean speed of the toes that are within a centimetre of their first height.
fn scrape(frames: &[Shown]) -> f32 {
    let steps =
        frames.windows(2).flat_map(|pair| [0, 1].map(|leg| [0, 1].map(|side| pair[side].legs[leg].toe)));
    let low =
        Vec::from_iter(steps.filter(|step| step.iter().all(|toe| toe.y < frames[0].legs[0].toe.y + 0.01)));
    low.iter().map(|[from, to]| from.distance(*to) / DT).sum::<f32>() / low.len() as f32
}

#[test]
fn detect_holds_feet_however_fast_a_capsule_drags_or_spins_them() {
    for (speed, turn_rate) in [(1.1, 0.0), (0.0, 6.5)] {
        let play = |weight: f32| {
            let mut player = Player::new("Idle", 1.0);
            let frame = |tick: usize| {
                let seconds = (tick as f32 * DT - 0.3).clamp(0.0, 0.6);
                let capsule = Affine3A::from_rotation_translation(
                    Quat::from_rotation_y(turn_rate * seconds),
                    Vec3::X * speed * seconds,
                );
                player.play(tick, |input| {
                    (input.world_from_model, input.feet, input.weight) =
                        (capsule * input.world_from_model, FeetInput::Detect, weight)
                })
            };
            scrape(&Vec::from_iter((0..70).map(frame)))
        };
        assert_under!(play(1.0), 0.25 * play(0.0), (speed, turn_rate));
    }
}

#[test]
fn the_pelvis_keeps_within_its_limits_and_the_rays_within_their_budget() {
    let stairs = |point: Vec3| Some(-((point.z - 0.8) / 0.26).ceil().max(0.0) * 0.19);
    for (clip, shift, drop, budget) in [("Walk", 0.03, 0.07, 24), ("Run", 0.12, 0.15, 9)] {
        let mut player = Player::new(clip, 1.4);
        player.lock.settings.max_pelvis_shift = shift;
        (player.lock.ground_settings.max_pelvis_drop, player.lock.ground_settings.max_rays) = (drop, budget);
        let (mut furthest, mut most_rays) = ([0.0_f32; 2], 0);
        for tick in 0..300 {
            let (mut pose, placed, soles) = player.animate(tick);
            let (hip, mut rays) = (player.legs(&pose, placed)[0].hip, 0);
            let height = stairs(hip).unwrap();
            let mut input = FrameInput::new(
                Affine3A::from_translation(Vec3::Y * height) * placed,
                FeetInput::Soles(&soles),
                DT,
            );
            input.plane_height = Some(height);
            let counted = |ray: &_| {
                rays += 1;
                cast(ray, stairs)
            };
            player.lock.update_frame(&mut pose, &input, counted).unwrap();
            let moved = player.legs(&pose, placed)[0].hip - hip;
            (furthest, most_rays) = (
                [furthest[0].max(moved.with_y(0.0).length()), furthest[1].max(-moved.y)],
                most_rays.max(rays),
            );
        }
        assert!(
            (0.5 * shift..shift + 1e-4).contains(&furthest[0])
                && (0.5 * drop..drop + 1e-4).contains(&furthest[1]),
            "{furthest:?}"
        );
        assert!(
            (5..=budget).contains(&most_rays) && player.lock.most_rays() == budget as usize,
            "{most_rays}"
        );
    }
}

#[test]
fn nobody_squats_at_a_ledge() {
    let mut player = Player::new("Idle", 1.0);
    let turn = |tick: usize| {
        player.play_on(
            tick,
            |point| Some(if point.x > 0.03 { -0.55 } else { 0.0 }),
            |input| {
                input.world_from_model =
                    Affine3A::from_rotation_y(0.02 * tick as f32) * input.world_from_model;
                input.plane_height = Some(0.0);
            },
        )
    };
    let frames = Vec::from_iter((0..200).map(turn));
    assert_under!(most(frames.iter().map(|it| it.animated[0].hip.y - it.legs[0].hip.y)), 0.03);
    assert_under!(largest_snap(&frames), 0.03);
}

#[test]
fn the_body_eases_over_a_capsule_s_jump_onto_a_step() {
    let (mut player, kerb) =
        (Player::new("Walk", 1.0), |point: Vec3| Some(if point.z > 1.5 { 0.14 } else { 0.0 }));
    let hips = Vec::from_iter((0..200).map(|tick| {
        let (pose, placed, _) = player.animate(tick);
        let height = kerb(player.legs(&pose, placed)[0].hip).unwrap();
        let on_capsule = |input: &mut FrameInput| {
            (input.world_from_model, input.plane_height) =
                (Affine3A::from_translation(Vec3::Y * height) * placed, Some(height))
        };
        player.play_on(tick, kerb, on_capsule).legs[0].hip.y
    }));
    assert_under!(most(hips.windows(2).map(|pair| (pair[1] - pair[0]).abs())), 0.045);
    assert_under!((hips[199] - hips[1] - 0.14).abs(), 0.02);
}

#[test]
fn contacts_blend_by_weight_and_a_little_walk_lifts_an_idle_s_feet() {
    let [idle, walk, run] = ["Idle", "Walk", "Run"].map(|clip| Player::new(clip, 1.0));
    let labels = [&idle, &walk, &run].map(|it| ClipContacts::new(&it.take.character, &it.take.clip).unwrap());
    let blend = |weights: [f32; 3], tick: usize| {
        let playing = labels.iter().zip(weights).map(|(contacts, weight)| Playing {
            contacts,
            seconds: tick as f32 * DT,
            speed: 2.0,
            weight,
        });
        let mut feet = [SoleInput::default(); 2];
        ClipContacts::blend(playing, &mut feet);
        feet[0].toe
    };
    for tick in 0..600 {
        for (weights, leader) in
            [([0.7, 0.3, 0.0], &walk), ([0.95, 0.05, 0.0], &idle), ([0.0, 0.4, 0.6], &run)]
        {
            let (found, wanted) = (blend(weights, tick), leader.animate(tick).2[0].toe);
            assert_eq!(found.in_contact, wanted.in_contact, "{weights:?} {tick}");
            assert_under!(
                (2.0 * found.time_to_contact.unwrap() - wanted.time_to_contact.unwrap()).abs(),
                1e-3
            );
        }
    }
    assert_eq!(blend([0.0; 3], 5), Default::default());
}

#[test]
fn a_stated_sole_decides_how_high_a_foot_stands() {
    let mut player = Player::new("Idle", 1.0);
    let mut character = footlock::rig::Character::clone(&player.take.character);
    let own = character.sole_size(0);
    let thick = SoleSize { ankle_height: own.ankle_height + 0.03, toe_height: own.toe_height + 0.01, ..own };
    character.set_sole_size(0, thick);
    player.lock = FootLock::new(&character, player.lock.settings);
    let last = (0..60).map(|tick| player.play(tick, |input| input.feet = FeetInput::Detect)).last().unwrap();
    assert_under!((last.legs[0].toe.y - thick.toe_height).abs(), 0.002);
    assert_under!((last.legs[0].ankle.y - thick.ankle_height).abs(), 0.002);
}
