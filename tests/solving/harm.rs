//! Sound motion comes back as it came, and broken motion is mended only where it is broken.

use footlock::anim::{Clip, Part};
use footlock::bake::Bake;
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::math::smoothstep;
use footlock::measure::{Figure, FlawKind, Verdict};
use footlock::repair::QuestionKind;
use footlock::settings::Method;

use crate::assert_under;
use crate::repairs::repairs;
use crate::rough::{clean_clips, shifted};
use crate::subject::{Subject, figure, furthest_apart, standing};

const KEEP: f32 = 1.0;
const MEND: f32 = 2.0;

pub fn fix(subject: &Subject) -> Bake {
    subject.bake(Method::Offline)
}

pub fn has(bake: &Bake, kind: FlawKind) -> bool {
    bake.report.flaws.iter().any(|flaw| flaw.kind == kind)
}

fn questions(bake: &Bake) -> Vec<QuestionKind> {
    bake.source.questions.iter().map(|question| question.kind).collect()
}

fn travel(bake: &Bake) -> Vec3 {
    bake.tracks.pelvis[bake.clip.frame_count - 1] - bake.tracks.pelvis[0]
}

/// The largest second difference of any joint's path on `frames`, in metres.
pub fn sharpest_kink(bake: &Bake, frames: std::ops::Range<usize>) -> f32 {
    let poses: Vec<_> = frames.map(|frame| bake.world_pose(frame as f64)).collect();
    let kinks = poses.windows(3).flat_map(|it| {
        (0..it[0].len()).map(|joint| {
            (it[0][joint].translation - 2.0 * it[1][joint].translation + it[2][joint].translation).length()
        })
    });
    kinks.fold(0.0, f32::max)
}

pub fn turned_about_pelvis(subject: Subject, turn: impl Fn(usize) -> Quat) -> Subject {
    subject.moved(|frame, pelvis| {
        Affine3A::from_rotation_translation(turn(frame), pelvis - turn(frame) * pelvis)
    })
}

#[test]
fn a_ramp_between_two_levels_keeps_its_climb_with_or_without_noise() {
    let [walk, _] = clean_clips();
    let (clean, mut random) = (walk.take(), fastrand::Rng::with_seed(11));
    for (slope, noise) in [(0.07, 0.0), (0.21, 0.012), (-0.14, 0.006), (0.12, 0.02)] {
        let ground = |place: Vec3| slope * (place.z - clean.tracks.pelvis[0].z - 0.5).clamp(0.0, 3.5);
        let ramp = (0..2).fold(walk.clone(), |ramp, leg| {
            let rise =
                |frame: usize| ground(clean.tracks.legs[leg][frame].toe) - ground(clean.tracks.pelvis[frame]);
            ramp.edit(walk.rig.legs[leg].hip, |frame, local| local.translation.y += rise(frame))
        });
        let shakes: Vec<Vec3> =
            (0..120).map(|_| noise * (Vec3::from_array([(); 3].map(|()| random.f32())) - 0.5)).collect();
        let fixed = fix(&shifted(ramp, |frame| Vec3::Y * ground(clean.tracks.pelvis[frame]) + shakes[frame]));
        assert_under!((travel(&fixed).y - travel(&fix(&walk)).y - 3.5 * slope).abs(), 0.08, (slope, noise));
    }
}

#[test]
fn a_run_on_one_floor_stays_on_it_though_its_feet_rise_or_sink_in_every_stance() {
    let run = Subject::demo("Run").cut(0..150);
    let clean = run.take();
    let stands = |frame: usize| clean.footing.planted[Part::Toe].iter().any(|down| down[frame]);
    let standing = (0..150).filter(|&frame| stands(frame)).count() as f32;
    for rate in [0.15, 0.3, -0.2] {
        let rise =
            |frame: usize| if stands(frame) { rate } else { -rate * standing / (150.0 - standing) } / 60.0;
        let bouncing = shifted(run.clone(), |frame| Vec3::Y * (0..frame).map(rise).sum::<f32>());
        assert_under!((travel(&fix(&bouncing)).y - travel(&fix(&run)).y).abs(), 0.05, rate);
    }
}

#[test]
fn a_glide_keeps_its_travel_and_is_asked_about_until_it_is_answered() {
    for velocity in [Vec3::Z * 0.55, Vec3::new(0.9, 0.0, -0.4), Vec3::X * -3.3] {
        let glide = shifted(standing(0.4), |frame| velocity * frame as f32 / 60.0);
        let [open, kept, mended] =
            [0.0, KEEP, MEND].map(|answer| fix(&glide.clone().set("answer.glide", answer)));
        assert_eq!(questions(&open), [QuestionKind::Glide]);
        assert_ne!(open.report.verdict, Verdict::Good);
        for bake in [&open, &kept] {
            assert_under!(furthest_apart(bake, &glide.bake(Method::None)), 0.02, velocity);
        }
        assert_eq!([questions(&kept), questions(&mended)], [[]; 2]);
        assert_under!(travel(&mended).length(), 0.1, velocity);
    }
}

#[test]
fn animation_on_twos_or_threes_keeps_its_holds_in_every_joint() {
    for held in [2, 3] {
        let [walk, _] = clean_clips();
        let fixed = fix(&walk.sliding(1.1).cut((0..120).map(|frame| frame / held * held)));
        assert!(
            (0..120).all(|frame| fixed.clip.pose(frame) == fixed.clip.pose(frame / held * held)),
            "{held}"
        );
        assert!(questions(&fixed).is_empty() && !has(&fixed, FlawKind::Pop));
    }
}

#[test]
fn frames_that_repeat_unevenly_are_asked_about() {
    let [walk, _] = clean_clips();
    let mut random = fastrand::Rng::with_seed(2);
    let shown = (0..120).scan(0, |last, frame| {
        *last =
            if frame > 3 && frame < 116 && frame - *last < 3 && random.f32() < 0.45 { *last } else { frame };
        Some(*last)
    });
    let dropped = walk.clone().cut(shown.collect::<Vec<_>>().into_iter());
    assert_eq!(questions(&fix(&dropped)), [QuestionKind::Repeats]);
    let mended = fix(&dropped.set("answer.repeats", MEND));
    assert!(questions(&mended).is_empty());
    assert_under!(furthest_apart(&mended, &fix(&walk)), 0.08);
}

#[test]
fn a_tumble_is_poor_and_comes_back_upright() {
    for (axis, radians, frames) in [(Vec3::Z, 2.2, 37..39), (Vec3::new(0.6, 0.0, 0.8), -2.9, 71..76)] {
        let [walk, _] = clean_clips();
        let turn = |frame: usize| Quat::from_axis_angle(axis, radians * f32::from(frames.contains(&frame)));
        let tumbled = turned_about_pelvis(walk.clone(), turn);
        assert_eq!(tumbled.bake(Method::None).report.verdict, Verdict::Poor);
        assert_under!(furthest_apart(&fix(&tumbled), &fix(&walk)), 0.08, frames);
    }
}

#[test]
fn a_thigh_that_flips_about_its_own_axis_leaves_the_leg_where_it_is() {
    let [walk, _] = clean_clips();
    let leg = walk.rig.legs[0].clone();
    let axis = walk.clip().joints[leg.knee].translation.at(0).normalize();
    let twist = |frame: usize| Quat::from_axis_angle(axis, 2.7 * f32::from((58..60).contains(&frame)));
    let flipped = walk.clone().edit(leg.hip, |frame, local| local.rotation *= twist(frame));
    let fixed =
        fix(&flipped
            .edit(leg.knee, |frame, local| local.rotation = twist(frame).conjugate() * local.rotation));
    let clean = fix(&walk);
    assert_under!(furthest_apart(&fixed, &clean), 0.02);
    let [ours, meant] = [&fixed, &clean].map(|bake| bake.clip.joints[leg.hip].rotation.at(58));
    assert_under!(ours.angle_between(meant), 0.1);
}

#[test]
fn a_pivot_on_one_foot_is_no_fault_of_the_root() {
    let stand = standing(0.3);
    let (toe, hip) = (stand.take().tracks.legs[0][0].toe, stand.rig.legs[1].hip);
    let pivot =
        stand.edit(hip, |_, local| local.rotation *= Quat::from_rotation_x(-0.7)).moved(|frame, _| {
            let turn = Quat::from_rotation_y(0.6 * (frame as f32 / 14.0).sin());
            Affine3A::from_rotation_translation(turn, toe - turn * toe)
        });
    assert!(repairs(&pivot.take()).iter().all(|repair| !repair.words.contains("heading")));
}

#[test]
fn a_body_that_lies_still_stays_so() {
    for turn in [Quat::from_rotation_x(-1.57), Quat::from_rotation_x(1.5), Quat::from_rotation_z(1.45)] {
        let lying = standing(0.5).moved(|_, _| Affine3A::from_rotation_translation(turn, Vec3::Y * 0.12));
        assert_under!(furthest_apart(&fix(&lying), &lying.bake(Method::None)), 0.06, turn);
    }
}

#[test]
fn a_body_that_hangs_in_the_air_is_a_flaw() {
    let lift =
        |frame: usize| 0.4 * smoothstep(10.0, 18.0, frame as f32) * smoothstep(112.0, 104.0, frame as f32);
    let tread = |frame: usize| 0.5 * lift(frame) / 0.4 * (frame as f32 / 5.0).sin();
    let stand = standing(0.3);
    let hips = [0, 1].map(|leg| stand.rig.legs[leg].hip);
    let treading = [(hips[0], 1.0), (hips[1], -1.0)].into_iter().fold(stand, |subject, (hip, side)| {
        subject.edit(hip, |frame, local| local.rotation *= Quat::from_rotation_x(side * tread(frame)))
    });
    let hanging = shifted(treading, |frame| Vec3::Y * lift(frame));
    let hanging = hanging.clone().with_clip(Clip { frame_time: 1.0 / 50.0, ..hanging.clip().clone() });
    let down = |part, foot| footlock::anim::ContactMark::new(foot, part, [0.0, 0.2]);
    let fixed = fix(&hanging.given(vec![down(Part::Toe, "left"), down(Part::Heel, "left")]));
    assert!(has(&fixed, FlawKind::Floating), "{:?}", fixed.report.flaws);
}

#[test]
fn planting_that_would_break_the_pose_is_held_back_and_flagged() {
    let [walk, _] = clean_clips();
    let fixed = fix(&walk.sliding(1.6).set("repair.root", KEEP).set("repair.steps", 0.0));
    assert!(!fixed.held_back.is_empty());
    assert_under!(figure(&fixed, Figure::PoseChange), 20.0);
    assert_ne!(fixed.report.verdict, Verdict::Good);
}

#[test]
fn pose_change_counts_a_repair_too() {
    let [walk, _] = clean_clips();
    let fixed = fix(&shifted(walk, |frame| Vec3::X * 0.44 * f32::from(frame == 77)));
    assert_under!((figure(&fixed, Figure::PoseChange) - 44.0).abs(), 2.0);
}

#[test]
fn a_pose_that_two_clips_share_stays_unless_the_ends_are_freed() {
    let [walk, _] = clean_clips();
    let walk = walk.sliding(1.2);
    let mut first = walk.clone().cut(0..50);
    first.asset.clips.push(Clip { name: "on".to_owned(), ..walk.cut(49..110).clip().clone() });
    let moved = |subject: &Subject, frame: usize| {
        let (was, now) = (subject.bake(Method::None).tracks, fix(subject).tracks);
        (0..2).map(|leg| was.legs[leg][frame].toe.distance(now.legs[leg][frame].toe)).fold(0.0, f32::max)
    };
    assert!(moved(&first, 49) < 1e-4 && moved(&first, 0) > 0.01);
    assert_under!(moved(&first.clone().set("hold.ends", 1.0), 0), 1e-4);
    assert!(moved(&first.set("hold.ends", 2.0), 49) > 0.01);
}

#[test]
fn a_fix_of_a_fix_changes_nothing_even_without_its_marks() {
    for clean in clean_clips() {
        let rough = clean.sliding(1.17);
        let once = rough.clone().with_clip(fix(&rough).export_clip());
        assert_under!(figure(&fix(&once), Figure::PoseChange), 0.5);
    }
}

#[test]
fn a_ride_on_a_lift_keeps_its_rise_and_is_asked_about() {
    let ride = shifted(standing(0.3), |frame| Vec3::Y * 0.8 * smoothstep(15.0, 105.0, frame as f32));
    let fixed = fix(&ride);
    assert_under!(furthest_apart(&fixed, &ride.bake(Method::None)), 0.01);
    assert_eq!(questions(&fixed), [QuestionKind::Height]);
}

#[test]
fn a_clip_that_needs_no_fix_still_has_its_steps() {
    let fixed = fix(&Subject::demo("Walk"));
    assert_eq!((figure(&fixed, Figure::PoseChange), fixed.steps().len()), (0.0, 8));
}
