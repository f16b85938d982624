//! Real clips that a clean-up could take for broken.

use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::glam::{Quat, Vec3};
use footlock::measure::{Figure, Verdict};
use footlock::repair::RepairStage;
use footlock::settings::Method;

use crate::assert_under;
use crate::harm::turned_about_pelvis;
use crate::repairs::repairs;
use crate::rough::shifted;
use crate::subject::{Subject, figure, furthest_apart};

fn both(subject: &Subject) -> [Bake; 2] {
    [Method::None, Method::Offline].map(|method| subject.bake(method))
}

/// The most that the fix has raised or lowered an ankle on `frames`, in lengths of the leg.
fn height_change([was, now]: &[Bake; 2], frames: std::ops::Range<usize>) -> f32 {
    let poses = was
        .tracks
        .legs
        .iter()
        .zip(&now.tracks.legs)
        .flat_map(|(was, now)| was[frames.clone()].iter().zip(&now[frames.clone()]));
    poses.map(|(was, now)| (now.ankle.y - was.ankle.y).abs()).fold(0.0, f32::max)
        / was.take.character.leg_length
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_dancer_s_quick_landings_are_found_wherever_the_clip_starts() {
    let dance = Subject::corpus("bvh/rokoko_dance.bvh", "");
    let [whole, trimmed] = [0, 5].map(|start| both(&dance.clone().cut(start..dance.clip().frame_count)));
    let rise = |[was, now]: &[Bake; 2], frame: usize| now.tracks.pelvis[frame].y - was.tracks.pelvis[frame].y;
    assert!((860..880).any(|frame| whole[1].take.footing.planted[Part::Toe][0][frame]));
    for frame in 835..940 {
        assert_under!(rise(&whole, frame), 0.1, frame);
        assert_under!((rise(&whole, frame) - rise(&trimmed, frame - 5)).abs(), 0.03, frame);
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_raised_leg_stays_up_and_a_foot_that_steps_down_is_not_lifted() {
    assert_under!(height_change(&both(&Subject::corpus("studio/cmu_cc_05_18.bvh", "")), 715..740), 0.12);
    let steps = both(&Subject::corpus("studio/cmu_cc_03_01.bvh", ""));
    let end = steps[0].clip.frame_count;
    assert_under!(height_change(&steps, end - 30..end), 0.08);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn real_pivots_keep_their_heading() {
    for name in ["cmu_cc_05_15", "accad_c13_runturnleft135", "cmu_cc_06_03"] {
        let take = Subject::corpus(&format!("studio/{name}.bvh"), "").take();
        assert!(repairs(&take).iter().all(|repair| repair.stage != RepairStage::Root), "{name}");
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_jump_is_not_locked_in_the_air_and_a_death_does_not_kick() {
    let [start, death] =
        ["Jump_Start", "Death01"].map(|clip| both(&Subject::corpus("gltf/quaternius_def_rig.glb", clip)));
    let last = start[0].clip.frame_count - 1;
    assert!(start[1].take.footing.planted[Part::Toe].iter().all(|down| !down[last]));
    for (was, now) in start[0].clip.pose(last).iter().zip(start[1].clip.pose(last)) {
        assert!(was.rotation.abs_diff_eq(now.rotation, 1e-4));
    }
    assert_under!(figure(&death[1], Figure::PoseChange), 8.0);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn few_clean_captures_are_poor() {
    let files = std::fs::read_dir(crate::real_files::corpus().join("studio")).unwrap();
    let names = files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.starts_with("accad"));
    let verdicts: Vec<Verdict> =
        names.map(|name| Subject::corpus(&format!("studio/{name}"), "").take().report().verdict).collect();
    assert_under!(4 * verdicts.iter().filter(|&&it| it == Verdict::Poor).count(), verdicts.len());
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_dodge_that_cannot_be_planted_slides_no_more_than_it_did() {
    for clip in ["Dodge_Left", "Dodge_Right"] {
        let mut pipeline =
            footlock::Pipeline::open(crate::real_files::corpus().join("gltf/kaykit_mage.glb")).unwrap();
        let fixed = pipeline.choose_clip(clip).unwrap().fix().unwrap();
        let (bake, came) = (&fixed.bakes()[0], fixed.bakes()[0].source.report());
        for own in [Figure::SoleSlide, Figure::SoleSlip] {
            assert_under!(figure(bake, own), 1.01 * came.get(own).unwrap(), (clip, own));
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_hair_of_noise_moves_no_foot_far() {
    for file in [
        "studio/accad_b27_skiptowalk.bvh",
        "studio/accad_c13_runturnleft135.bvh",
        "studio/accad_a15_skiptostand_take_001.bvh",
    ] {
        let clean = Subject::corpus(file, "");
        let (plain, metre) = (
            clean.bake(Method::Offline),
            clean.take().character.world_from_model.inverse().transform_vector3(Vec3::Y).length(),
        );
        for seed in 0..3 {
            let mut random = fastrand::Rng::with_seed(seed);
            let noise = |_| 2.5e-4 * metre * (Vec3::from_array([(); 3].map(|()| random.f32())) - 0.5);
            let noise: Vec<Vec3> = (0..clean.clip().frame_count).map(noise).collect();
            let noisy = shifted(clean.clone(), |frame| noise[frame]).bake(Method::Offline);
            assert_under!(furthest_apart(&noisy, &plain), 0.01, (file, seed));
        }
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_sound_path_shows_the_slow_part_of_a_swivel() {
    let walk = Subject::corpus("studio/accad_b11_walkturnleft135.bvh", "");
    let yaw = |frame: usize| 0.25 * (frame as f32 / 6.5).sin() + 0.15 * (frame as f32 / 31.0).sin();
    let swivelling = turned_about_pelvis(walk.clone(), |frame| Quat::from_rotation_y(yaw(frame)));
    let [clean, fixed] = [walk, swivelling].map(|subject| subject.bake(Method::Offline).tracks.legs);
    let off = |frame: usize| {
        let [meant, ours] = [&clean, &fixed].map(|legs| legs[0][frame].hip - legs[1][frame].hip);
        meant.angle_between(ours).to_degrees()
    };
    let frames = clean[0].len();
    assert_under!(((0..frames).map(|frame| off(frame).powi(2)).sum::<f32>() / frames as f32).sqrt(), 3.5);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_fighter_who_twists_on_the_spot_keeps_their_heading() {
    for clip in ["1H_Ranged_Shoot", "Throw", "2H_Melee_Attack_Spin"] {
        let take = Subject::corpus("gltf/kaykit_mage.glb", clip).set("hold.ends", 2.0).take();
        assert!(repairs(&take).iter().all(|repair| !repair.words.contains("heading")), "{clip}");
    }
}
