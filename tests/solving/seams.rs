//! A body or a pose that jumps in one frame and stays so.

use footlock::bake::Bake;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::math::smoothstep;
use footlock::measure::{FlawKind, Verdict};
use footlock::repair::FaultKind;
use footlock::settings::Method;

use crate::assert_under;
use crate::harm::{fix, has, sharpest_kink, turned_about_pelvis};
use crate::rough::{clean_clips, shifted};
use crate::subject::{Subject, furthest_apart, standing};

/// `subject`, turned about where its pelvis is on `cut` from then on, and shifted too.
fn placed_anew(subject: Subject, cut: usize, radians: f32, shift: Vec3) -> Subject {
    let (turn, about) = (Quat::from_rotation_y(radians), subject.take().tracks.pelvis[cut]);
    let motion = Affine3A::from_rotation_translation(turn, about - turn * about + shift);
    subject.moved(|frame, _| if frame >= cut { motion } else { Affine3A::IDENTITY })
}

fn end(bake: &Bake) -> Vec3 {
    bake.tracks.pelvis[bake.clip.frame_count - 1]
}

#[test]
fn the_seam_of_two_chained_clips_is_a_flaw_and_is_closed() {
    let [walk, _] = clean_clips();
    for (cut, skipped) in [(43, 7), (66, 21)] {
        let pelvis = walk.take().tracks.pelvis.clone();
        let chained = walk.clone().cut((0..cut).chain(cut + skipped..120));
        let chained =
            shifted(chained, |frame| (pelvis[cut] - pelvis[cut + skipped]) * f32::from(frame >= cut));
        let (input, fixed) = (chained.bake(Method::None), fix(&chained));
        assert!(has(&input, FlawKind::Pop) && !has(&fixed, FlawKind::Pop), "{cut}");
        assert_under!(sharpest_kink(&fixed, cut - 8..cut + 8), 0.08, cut);
    }
}

#[test]
fn the_length_of_a_clip_does_not_decide_whether_a_jump_is_taken_out() {
    let [walk, _] = clean_clips();
    for frames in [24, 41, 53, 90] {
        let short = walk.clone().cut(0..frames);
        let jumped =
            shifted(short.clone(), |frame| Vec3::new(-0.17, 0.0, 0.19) * f32::from(frame > frames / 3));
        assert_under!(furthest_apart(&fix(&jumped), &fix(&short)), 0.03, frames);
    }
}

#[test]
fn a_body_that_faces_another_way_than_it_goes_is_turned_back() {
    let [walk, _] = clean_clips();
    for (radians, frames) in [(3.1, 47..120), (-1.2, 70..120), (2.6, 31..83)] {
        let turn = |frame: usize| Quat::from_rotation_y(radians * f32::from(frames.contains(&frame)));
        let flipped = turned_about_pelvis(walk.clone(), turn);
        assert!(has(&flipped.bake(Method::None), FlawKind::Pop));
        assert_under!(furthest_apart(&fix(&flipped), &fix(&walk)), 0.03, radians);
    }
}

#[test]
fn a_standing_body_that_turns_in_one_frame_is_turned_back() {
    for radians in [0.7, -3.0] {
        let fixed = fix(&placed_anew(standing(0.3), 52, radians, Vec3::ZERO));
        assert_under!(furthest_apart(&fixed, &fix(&standing(0.3))), 0.01, radians);
    }
}

#[test]
fn a_clip_that_was_appended_where_it_lay_goes_on_from_the_first() {
    let [walk, _] = clean_clips();
    for (radians, shift) in [(2.1, Vec3::new(1.3, 0.0, -2.2)), (-0.9, Vec3::new(-0.6, 0.3, 0.1))] {
        let fixed = fix(&placed_anew(walk.clone(), 58, radians, shift));
        assert_under!(furthest_apart(&fixed, &fix(&walk)), 0.04, radians);
    }
}

#[test]
fn a_walk_that_snaps_to_a_new_course_keeps_it() {
    let [walk, _] = clean_clips();
    for radians in [1.1, -1.7] {
        let snapped = placed_anew(walk.clone(), 63, radians, Vec3::ZERO);
        let (input, fixed) = (snapped.bake(Method::None), fix(&snapped));
        assert!(has(&input, FlawKind::Pop) && !has(&fixed, FlawKind::Pop), "{radians}");
        assert_under!(sharpest_kink(&fixed, 45..80), 0.08, radians);
        assert_under!(end(&fixed).distance(end(&input)), 0.05, radians);
    }
}

#[test]
fn a_root_that_is_to_be_kept_keeps_its_jump_and_its_turn() {
    let [walk, _] = clean_clips();
    let appended = placed_anew(walk, 58, 2.1, Vec3::X * 1.5).set("repair.root", 1.0);
    let fixed = fix(&appended);
    assert_under!(end(&fixed).distance(end(&appended.bake(Method::None))), 0.05);
    assert_eq!(fixed.report.verdict, Verdict::Poor);
}

#[test]
fn hips_that_are_lower_after_a_seam_stay_over_the_same_floor() {
    let (cut, stand) = (60, standing(0.1));
    let bend = |frame: usize, radians: f32| Quat::from_rotation_x(radians * f32::from(frame >= cut));
    let bent = stand.rig.legs.clone().iter().fold(stand, |subject, leg| {
        [(leg.hip, -0.9), (leg.knee, 1.8), (leg.ankle, -0.9)]
            .into_iter()
            .fold(subject, |subject, (joint, by)| {
                subject.edit(joint, |frame, local| local.rotation *= bend(frame, by))
            })
    });
    let feet = bent.take().tracks.legs[0].clone();
    let crouched = shifted(bent, |frame| feet[0].toe - feet[frame].toe);
    let (input, fixed) = (crouched.bake(Method::None), fix(&crouched));
    assert!(input.tracks.pelvis[0].y - end(&input).y > 0.25);
    assert_under!(end(&fixed).distance(end(&input)), 0.03);
    assert_under!(sharpest_kink(&fixed, cut - 15..cut + 15), 0.04);
}

#[test]
fn a_jump_that_takes_a_few_frames_is_a_flaw_and_is_taken_out() {
    let walk = Subject::demo("Walk").cut(0..200);
    for (jump, frames) in [(Vec3::X * 0.45, 2.0), (Vec3::new(0.2, 0.35, 0.0), 2.6), (Vec3::Z * -2.7, 5.0)] {
        let smeared = shifted(walk.clone(), |frame| jump * ((frame as f32 - 90.0) / frames).clamp(0.0, 1.0));
        assert!(has(&smeared.bake(Method::None), FlawKind::Pop), "{jump}");
        assert_under!(furthest_apart(&fix(&smeared), &fix(&walk)), 0.04, jump);
    }
}

#[test]
fn a_dash_that_eases_in_and_out_keeps_its_travel() {
    let dash = shifted(standing(0.3), |frame| Vec3::Z * 1.2 * smoothstep(50.0, 59.0, frame as f32));
    assert_under!(end(&fix(&dash)).distance(end(&dash.bake(Method::None))), 0.05);
}

#[test]
fn a_jump_in_a_loop_that_travels_is_taken_out() {
    let walk = Subject::demo("Walk");
    let jumped = shifted(walk.clone(), |frame| Vec3::Z * 1.4 * f32::from(frame > 101));
    assert!(jumped.bake(Method::None).tracks.cycle.is_some());
    assert_under!(furthest_apart(&fix(&jumped), &fix(&walk)), 0.03);
}

#[test]
fn a_first_frame_that_faces_another_way_is_kept_and_is_a_flaw() {
    let [walk, _] = clean_clips();
    let odd = turned_about_pelvis(walk, |frame| Quat::from_rotation_y(1.4 * f32::from(frame == 0)));
    let fixed = fix(&odd);
    assert!(
        has(&fixed, FlawKind::Pop) && fixed.source.faults.iter().all(|fault| fault.kind != FaultKind::Spin)
    );
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn hips_that_jump_leave_their_root_bone_alone() {
    let crawl = Subject::corpus("gltf/mesh2motion_ue_rig.glb", "Crawl RM").set("hold.ends", 2.0);
    let (pelvis, cut) = (crawl.rig.pelvis.unwrap(), crawl.clip().frame_count / 2);
    let root = crawl.asset.skeleton.joints[pelvis].parent.unwrap();
    let fixed =
        fix(&crawl.clone().edit(pelvis, |frame, local| local.translation.x += 0.3 * f32::from(frame > cut)));
    assert!(fixed.source.faults.iter().any(|fault| fault.kind == FaultKind::Teleport));
    let step = |frame: usize| {
        fixed.clip.joints[root].translation.at(frame + 1) - fixed.clip.joints[root].translation.at(frame)
    };
    assert_under!(step(cut).distance(step(cut - 1)), 0.03);
}
