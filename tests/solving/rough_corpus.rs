//! The clean-up on real files: rough ones come out whole, and sound ones are left alone.

use crate::assert_under;
use crate::repairs::repairs;
use crate::subject::{Subject, figure, furthest_apart};
use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::glam::Vec3;
use footlock::internals::math::{horizontal, mean};
use footlock::measure::{Figure, FlawKind, Verdict};
use footlock::repair::RepairStage;
use footlock::settings::Method;

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn tracked_and_generated_clips_stand_still_on_one_floor() {
    for name in ["rokoko_dance", "mocopi_jump", "omnicontrol_run", "gmd_walk", "style_transfer_raw"] {
        let subject = Subject::corpus(&format!("bvh/{name}.bvh"), "");
        let fixed = subject.bake(Method::Offline);
        let scale = fixed.take.character.scale();
        assert_under!(figure(&fixed, Figure::SoleSlide) / scale, 2.0, name);
        assert_under!(figure(&fixed, Figure::SoleSink) / scale, 1.5, name);
        assert!(fixed.report.flaws.iter().all(|flaw| flaw.kind != FlawKind::CrossedLegs), "{name}");
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn low_swings_do_not_come_down_with_the_floating_steps_around_them() {
    for name in ["omnicontrol_run", "gmd_walk"] {
        let subject = Subject::corpus(&format!("bvh/{name}.bvh"), "");
        let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
        let mut lowerings = Vec::new();
        for (leg, (was, now)) in input.tracks.legs.iter().zip(&fixed.tracks.legs).enumerate() {
            let stands = |frame: usize| {
                Part::SOLE.iter().any(|&part| fixed.take.footing.contacts[part].at(leg, frame).is_some())
            };
            let is_low_swing = |&frame: &usize| {
                let speed = was[frame].toe.distance(was[frame + 1].toe) / input.tracks.frame_time;
                !(frame - 1..=frame + 1).any(stands) && speed > 1.5 && was[frame].toe.y < 0.08
            };
            let frames = (1..was.len() - 1).filter(is_low_swing);
            lowerings.extend(frames.map(|frame| was[frame].toe.y - now[frame].toe.y));
        }
        assert!(lowerings.len() > 10, "{name}");
        assert_under!(lowerings.into_iter().fold(0.0, f32::max), 0.005, name);
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn sound_captures_keep_their_root() {
    for name in [
        "bvh/accad_run",
        "bvh/accad_run_to_walk",
        "bvh/accad_walk_to_stand",
        "bvh/accad_walk_turn_around",
        "bvh/cmu_01_01_jumps",
        "bvh/cmu_01_03_climb",
        "bvh/cmu_02_01_walk",
        "bvh/cmu_05_20_dance",
        "bvh/cmu_12_01_walk",
        "bvh/cmu_max_131_01_start_walk_stop",
        "floor/accad_crawl_forward",
        "floor/accad_crouch_to_lie",
    ] {
        let take = Subject::corpus(&format!("{name}.bvh"), "").take();
        let moves_root = |stage: RepairStage| [RepairStage::Root, RepairStage::Floor].contains(&stage);
        assert!(
            !repairs(&take).iter().any(|repair| moves_root(repair.stage)),
            "{name}: {:?}",
            repairs(&take)
        );
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn the_snaps_and_lunges_of_keyed_clips_are_not_taken_for_faults() {
    let mut repaired = Vec::new();
    for file in ["kaykit_mage", "mannequiny", "mesh2motion_ue_rig", "quaternius_def_rig", "robot_expressive"]
    {
        let subject = Subject::corpus(&format!("gltf/{file}.glb"), "");
        let (take, settings) = subject.prepare();
        for clip in &subject.asset.clips[1..] {
            let take =
                footlock::bake::Take::new(take.character.clone(), clip, &settings, &Default::default());
            // Some of their feet do shuffle a long way, and get steps.
            let (take, is_short) = (take.unwrap(), clip.duration() < 1.8);
            let is_false = |stage: RepairStage| match stage {
                RepairStage::Glitches | RepairStage::Jitter => true,
                RepairStage::Steps => false,
                _ => is_short || take.loops(),
            };
            let false_ones = repairs(&take).into_iter().filter(|repair| is_false(repair.stage));
            repaired.extend(false_ones.map(|repair| format!("{file} {}: {repair:?}", clip.name)));
        }
    }
    assert_eq!(repaired, [""; 0]);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn the_hands_and_knees_of_a_crawl_are_held() {
    for name in ["forward", "backward"] {
        let subject = Subject::corpus(&format!("floor/accad_crawl_{name}.bvh"), "");
        let clean = subject.bake(Method::None);
        let [input, fixed] = [Method::None, Method::Offline]
            .map(|method| subject.clone().set("motion.root_scale", 1.25).bake(method));
        let (character, frames) = (&clean.take.character, 0..clean.clip.frame_count);
        for (part, joint) in
            [(Part::Hand, character.arms()[0].unwrap().wrist), (Part::Knee, subject.rig.legs[1].knee)]
        {
            let speeds = |bake: &Bake| -> Vec<f32> {
                let path: Vec<Vec3> =
                    frames.clone().map(|at| bake.world_pose(at as f64)[joint].translation.into()).collect();
                path.windows(2)
                    .map(|pair| horizontal(pair[1] - pair[0]).length() / bake.tracks.frame_time)
                    .collect()
            };
            // Judged where the capture itself has that joint at rest while the body goes on.
            let (own, body) = (speeds(&clean), clean.tracks.pelvis_velocities());
            let rests = |frame: &usize| own[*frame] < 0.1 && body[*frame].length() > 0.2;
            let slide =
                |speeds: Vec<f32>| mean((0..own.len()).filter(rests).map(|frame| speeds[frame])).unwrap();
            assert_under!(slide(speeds(&fixed)), 0.5 * slide(speeds(&input)), (name, part));
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn every_stance_of_a_foxs_four_feet_is_found() {
    let bake = Subject::corpus("gltf/fox/fox.gltf", "Walk").bake(Method::None);
    let (timeline, scale) = (bake.tracks.timeline(), bake.take.character.scale());
    assert_eq!(bake.take.tracks.legs.len(), 4);
    for (track, planted) in bake.tracks.legs.iter().zip(&bake.take.footing.planted[Part::Toe]) {
        let lowest = track.iter().map(|pose| pose.toe.y).fold(f32::MAX, f32::min);
        let low: Vec<usize> =
            (0..timeline.len).filter(|&frame| track[frame].toe.y < lowest + 0.02 * scale).collect();
        assert_eq!(timeline.runs(planted).len(), 1, "{planted:?}");
        assert!(
            3 * low.iter().filter(|&&frame| planted[frame]).count() >= 2 * low.len(),
            "{low:?} {planted:?}"
        );
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_body_that_swims_or_hovers_is_left_alone_and_not_scored() {
    for (file, clip) in [
        ("quaternius_def_rig", "Swim_Idle_Loop"),
        ("quaternius_def_rig", "Swim_Fwd_Loop"),
        ("quaternius_def_rig", "Jump_Loop"),
        ("mesh2motion_ue_rig", "Levitate Idle"),
    ] {
        let subject = Subject::corpus(&format!("gltf/{file}.glb"), clip);
        let fixed = subject.bake(Method::Offline);
        assert_eq!(fixed.report.verdict, Verdict::Unmeasured, "{clip}");
        assert_under!(furthest_apart(&subject.bake(Method::None), &fixed), 0.001, clip);
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn bridging_the_noisy_joints_of_a_fast_capture_throws_no_foot_out() {
    let subject = Subject::corpus("bvh/cmu_01_03_climb.bvh", "");
    assert_under!(furthest_apart(&subject.bake(Method::None), &subject.bake(Method::Offline)), 0.25);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_dancer_who_stays_on_one_spot_stays_on_one_floor() {
    // The vote changes which brief touches count, and the floor must not depend on them.
    for vote in [0.04, 0.083, 0.12] {
        let fixed =
            Subject::corpus("bvh/rokoko_dance.bvh", "").set("contact.vote", vote).bake(Method::Offline);
        let legs = fixed.tracks.legs.iter().zip(&fixed.take.footing.planted[Part::Toe]);
        let planted =
            legs.flat_map(|(track, planted)| track.iter().zip(planted)).filter(|(_, planted)| **planted);
        let heights: Vec<f32> = planted.map(|(pose, _)| pose.toe.y).collect();
        let [low, high] = [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
        assert_under!(high - low, 0.04, vote);
    }
}
