//! The faults of trackers and generators, put into the demo's clips.

use std::f32::consts::TAU;

use crate::assert_under;
use crate::repairs::repairs;
use crate::subject::{Subject, figure, furthest_apart, standing};
use crate::truth::{Truth, points};
use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::footing::{ContactEdit, EditKind};
use footlock::glam::{Affine3A, Quat, Vec3};
use footlock::internals::math::{horizontal, mean, smoothstep};
use footlock::measure::{Figure, FlawKind, Verdict};
use footlock::repair::RepairStage;
use footlock::settings::Method;

const ROOT_KEEP: f32 = 1.0;
const ROOT_FEET: f32 = 2.0;

/// At 30 frames a second, as trackers give them, and no loop.
pub fn clean_clips() -> [Subject; 2] {
    let at_30_hz = |subject: Subject, frames: usize| {
        let subject = subject.cut((0..frames).step_by(2));
        let clip = footlock::anim::Clip { frame_time: 1.0 / 30.0, ..subject.clip().clone() };
        subject.with_clip(clip)
    };
    let turn = Subject::demo("TurnAndStop");
    let frames = turn.clip().frame_count;
    [at_30_hz(Subject::demo("Walk"), 240), at_30_hz(turn, frames)]
}

fn seconds(frame: usize) -> f32 {
    frame as f32 / 30.0
}

pub fn shifted(subject: Subject, by: impl Fn(usize) -> Vec3) -> Subject {
    subject.moved(|frame, _| Affine3A::from_translation(by(frame)))
}

fn said(bake: &Bake) -> String {
    repairs(&bake.source).iter().map(|repair| format!("{} ", repair.words)).collect()
}

/// Spoils each clean clip, and checks that the default fix says `words` and brings it back to within `path` cm.
pub fn comes_back(words: &str, path: f32, spoil: impl Fn(Subject) -> Subject) -> Vec<Bake> {
    let fix = |clean: Subject| {
        let (truth, subject, name) = (Truth::of(&clean), spoil(clean.clone()), clean.clip().name.clone());
        let fixed = subject.bake(Method::Offline);
        let context = (name, said(&fixed));
        assert!(context.1.contains(words), "{context:?}");
        assert_under!(truth.slide(&fixed), 2.0, context);
        assert_under!(truth.hover(&fixed), 0.5, context);
        assert_under!(truth.path_error(&fixed), path, context);
        assert_under!(truth.pose_error(&fixed), 8.0, context);
        // What came in is still there to compare with.
        assert_eq!(&fixed.source.clip, subject.clip());
        fixed
    };
    clean_clips().into_iter().map(fix).collect()
}

#[test]
fn a_clean_clip_gets_no_repair_nor_does_one_that_the_legs_can_fix() {
    for subject in clean_clips().into_iter().chain(["Run", "Idle", "Carry"].map(Subject::demo)) {
        for scale in [1.0, 0.8, 1.25] {
            assert_eq!(
                repairs(&subject.clone().sliding(scale).take()),
                [],
                "{} {scale}",
                subject.clip().name
            );
        }
    }
}

#[test]
fn a_body_that_rises_or_sinks_is_put_on_one_floor() {
    for rate in [0.05, -0.04] {
        comes_back("height was rebuilt", 3.0, |clean| {
            shifted(clean, |frame| Vec3::Y * rate * seconds(frame))
        });
    }
}

#[test]
fn real_steps_keep_their_heights() {
    let [walk, _] = clean_clips();
    let (truth, mut stairs) = (Truth::of(&walk), walk.clone());
    // Each footprint is 17 cm above the one before it, and the body rises evenly.
    let contacts = &truth.clean.take.footing.contacts[Part::Toe].legs;
    let mut landings: Vec<usize> = contacts.iter().flatten().map(|contact| contact.start).collect();
    landings.sort_unstable();
    let height_of = |start: usize| 0.17 * landings.iter().position(|&own| own == start).unwrap() as f32;
    let body = |frame: usize| 0.17 * (landings.len() - 1) as f32 * frame as f32 / 120.0;
    for (leg, contacts) in contacts.iter().enumerate() {
        let foot = |frame: usize| {
            let (past, next) = (
                contacts.iter().rfind(|contact| contact.start <= frame).unwrap_or(&contacts[0]),
                contacts.iter().find(|contact| contact.start > frame),
            );
            let share =
                next.map_or(0.0, |next| smoothstep(past.end as f32, next.start as f32 - 3.0, frame as f32));
            height_of(past.start) + share * (height_of(next.unwrap_or(past).start) - height_of(past.start))
        };
        stairs = stairs
            .edit(walk.rig.legs[leg].hip, |frame, local| local.translation.y += foot(frame) - body(frame));
    }
    let stairs = shifted(stairs, |frame| Vec3::Y * body(frame)).sliding(1.15);
    let climb = |bake: Bake| bake.tracks.pelvis[119].y - bake.tracks.pelvis[0].y;
    assert!(climb(stairs.bake(Method::None)) > 1.0);
    for subject in [stairs.clone(), stairs.clone().set("motion.on_floor", 1.0)] {
        assert_under!((climb(subject.bake(Method::Offline)) - climb(stairs.bake(Method::None))).abs(), 0.04);
    }
}

#[test]
fn a_root_that_wanders_is_rebuilt() {
    let wander = |frame: usize| {
        0.35 * Vec3::new((TAU * seconds(frame) / 3.1).sin(), 0.0, (TAU * seconds(frame) / 4.3).cos())
    };
    comes_back("drifted", 12.0, |clean| shifted(clean, wander));
}

#[test]
fn a_root_that_swivels_is_steadied() {
    comes_back("heading was changed", 10.0, |clean| {
        clean.moved(|frame, pelvis| {
            let turn = Quat::from_rotation_y(0.26 * (TAU * seconds(frame) / 1.7).sin());
            Affine3A::from_rotation_translation(turn, pelvis - turn * pelvis)
        })
    });
}

#[test]
fn a_root_that_shakes_in_depth_is_stilled_and_keeps_its_path() {
    let mut random = fastrand::Rng::with_seed(3);
    let shakes: Vec<f32> = (0..400).map(|_| 0.08 * (random.f32() - 0.5)).collect();
    comes_back("shook", 8.0, |clean| shifted(clean, |frame| Vec3::new(0.6, 0.0, 0.8) * shakes[frame]));
}

#[test]
fn travel_in_the_wrong_unit_comes_back_from_the_feet() {
    comes_back("times as far as the feet did", 12.0, |clean| clean.sliding(2.54));
    // So little travel could be meant as none, so the user asks for it.
    comes_back("path was rebuilt", 12.0, |clean| clean.sliding(0.1).set("repair.root", ROOT_FEET));
}

fn pinned(clean: Subject) -> Subject {
    let start = clean.take().tracks.pelvis[0];
    clean.moved(|_, pelvis| Affine3A::from_translation(start - pelvis))
}

#[test]
fn pinned_hips_get_their_travel_and_their_rise_and_fall_when_asked() {
    let fixes = comes_back("pinned", 12.0, |clean| pinned(clean).set("repair.root", ROOT_FEET));
    for (fixed, clean) in fixes.iter().zip(clean_clips()) {
        let meant = &clean.take().tracks.pelvis;
        let errors: Vec<f32> =
            fixed.tracks.pelvis.iter().zip(meant).map(|(now, meant)| now.y - meant.y).collect();
        let usual = mean(errors.iter().copied()).unwrap();
        assert_under!(mean(errors.iter().map(|error| (error - usual).abs())).unwrap(), 0.004);
    }
    let [walk, _] = clean_clips();
    let stays = pinned(walk.clone()).bake(Method::Offline).export_clip();
    let place = |frame: usize| stays.pose(frame)[walk.rig.pelvis.unwrap()].translation;
    assert_under!(place(119).distance(place(0)), 0.05);
}

#[test]
fn a_rebuilt_flight_is_ballistic() {
    let run = Subject::demo("Run");
    let run = run.clone().cut(0..run.clip().frame_count - 9);
    let fixed = pinned(run).set("repair.root", ROOT_FEET).bake(Method::Offline);
    let (pelvis, dt) = (&fixed.take.tracks.pelvis, fixed.tracks.frame_time);
    let stands = |frame: usize| {
        (0..2).any(|leg| {
            Part::SOLE.iter().any(|&part| fixed.take.footing.contacts[part].at(leg, frame).is_some())
        })
    };
    let flying = (10..pelvis.len() - 10).filter(|&frame| !(frame - 2..=frame + 2).any(stands));
    let fall = mean(flying.map(|at| (pelvis[at - 1].y - 2.0 * pelvis[at].y + pelvis[at + 1].y) / (dt * dt)));
    assert_under!((fall.unwrap() + 9.81).abs(), 2.5);
}

#[test]
fn a_tilted_world_is_levelled_but_a_hill_is_not() {
    let tilt = Affine3A::from_rotation_x(-0.17);
    let [walk, _] = clean_clips();
    let fixed = walk.clone().moved(|_, _| tilt).bake(Method::Offline);
    assert!(said(&fixed).contains("tilted by"), "{}", said(&fixed));
    assert_under!(Truth::of(&walk).path_error(&fixed), 3.0);

    // The feet follow the slope, and the body stays upright above them.
    let clean = walk.take();
    let hill = (0..2).fold(walk.clone(), |hill, leg| {
        let ahead = |frame: usize| clean.tracks.legs[leg][frame].toe.z - clean.tracks.pelvis[frame].z;
        hill.edit(walk.rig.legs[leg].hip, |frame, local| local.translation.y += 0.17 * ahead(frame))
    });
    let hill = hill.moved(|_, pelvis| Affine3A::from_translation(Vec3::Y * 0.17 * pelvis.z));
    let (input, fixed) = (hill.bake(Method::None), hill.bake(Method::Offline));
    assert_eq!(repairs(&fixed.source), []);
    assert_under!(furthest_apart(&input, &fixed), 0.05);
}

#[test]
fn jitter_is_filtered_between_plants_and_elsewhere_on_request() {
    let [walk, _] = clean_clips();
    let (truth, mut random) = (Truth::of(&walk), fastrand::Rng::with_seed(5));
    let head = walk.asset.skeleton.joints.iter().position(|joint| joint.name == "Head").unwrap();
    let joints = walk.rig.legs.iter().flat_map(|leg| [leg.hip, leg.knee]).chain([head]);
    let subject = joints.fold(walk.clone(), |subject, joint| {
        subject.edit(joint, |_, local| local.rotation *= Quat::from_rotation_x(0.05 * (random.f32() - 0.5)))
    });
    // The mean kink of the swinging left ball's distance from its clean path.
    let shake = |bake: &Bake| {
        let errors: Vec<Vec3> =
            points(bake)[1].iter().zip(&points(&truth.clean)[1]).map(|(a, b)| a - b).collect();
        let swinging = (1..119).filter(|&frame| !truth.clean.take.footing.planted[Part::Toe][0][frame]);
        mean(swinging.map(|at| (errors[at - 1] - 2.0 * errors[at] + errors[at + 1]).length())).unwrap()
    };
    let fixed = subject.bake(Method::Offline);
    assert!(said(&fixed).contains("Filtered jitter"));
    assert_under!(shake(&fixed), 0.45 * shake(&subject.bake(Method::None)));
    assert_under!(truth.slide(&fixed), 2.0);
    assert_eq!(fixed.clip.joints[head], subject.clip().joints[head]);

    let head_error = |clip: &footlock::anim::Clip| {
        let error = |at: usize| {
            clip.joints[head].rotation.at(at).angle_between(walk.clip().joints[head].rotation.at(at))
        };
        mean((0..120).map(error)).unwrap()
    };
    let whole = subject.clone().set("repair.whole_body", 1.0).bake(Method::Offline);
    assert_under!(head_error(&whole.clip), 0.7 * head_error(subject.clip()));
}

#[test]
fn jitter_in_the_pelvis_is_filtered_with_that_of_the_legs() {
    let mut random = fastrand::Rng::with_seed(9);
    let turns: Vec<Vec3> =
        (0..400).map(|_| 0.06 * (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5)).collect();
    let [walk, _] = clean_clips();
    let shaken = walk.clone().edit(walk.rig.pelvis.unwrap(), |frame, local| {
        local.rotation *= Quat::from_scaled_axis(turns[frame])
    });
    let (truth, fixed) = (Truth::of(&walk), shaken.bake(Method::Offline));
    assert!(said(&fixed).contains("Filtered jitter"));
    assert_under!(truth.slide(&fixed), 0.1 * truth.slide(&shaken.bake(Method::None)));
}

#[test]
fn filtering_jitter_keeps_a_landing_sharp() {
    // A foot falls at 1 m/s and stops dead on frame 30.
    let clean = standing(0.4).cut((0..120).step_by(2));
    let clean =
        clean.clone().with_clip(footlock::anim::Clip { frame_time: 1.0 / 30.0, ..clean.clip().clone() });
    let (hip, mut random) = (clean.rig.legs[0].hip, fastrand::Rng::with_seed(2));
    let subject = clean.edit(hip, |frame, local| {
        local.translation.y += (1.0 - seconds(frame)).clamp(0.0, 0.3);
        local.rotation *= Quat::from_rotation_x(0.03 * (random.f32() - 0.5));
    });
    let fixed = subject.bake(Method::Offline);
    assert!(said(&fixed).contains("Filtered jitter"));
    let height = |frame: usize| fixed.tracks.legs[0][frame].toe.y;
    assert!(height(28) - height(30) > 0.05);
    assert_under!((height(31) - height(40)).abs(), 0.005);
}

#[test]
fn a_standing_character_that_glides_fails_and_is_held() {
    let subject = shifted(standing(0.3), |frame| Vec3::X * 0.3 * frame as f32 / 60.0);
    let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
    assert!(input.take.marks().iter().all(|mark| !mark.intended));
    assert!(figure(&input, Figure::Slip) > 50.0 && input.report.verdict == Verdict::Poor);
    assert_under!(figure(&fixed, Figure::SoleSlip), 0.5);
    assert_eq!(fixed.report.verdict, Verdict::Good);
}

/// Six seconds in which the stance widens by half a metre, with both soles on the floor.
fn skating_dancer() -> Subject {
    let still = standing(0.5).cut((0..360).map(|_| 0));
    let spread = |frame: usize| 0.3 * smoothstep(40.0, 320.0, frame as f32);
    let subject = still.rig.legs.iter().zip([1.0, -1.0]).fold(still.clone(), |subject, (leg, side)| {
        let turn = |frame: usize| Quat::from_rotation_z(side * spread(frame));
        subject
            .edit(leg.hip, |frame, local| local.rotation = turn(frame) * local.rotation)
            .edit(leg.ankle, |frame, local| local.rotation *= turn(frame).inverse())
    });
    let toes: Vec<f32> = subject.take().tracks.legs[0].iter().map(|pose| pose.toe.y).collect();
    shifted(subject, |frame| Vec3::Y * (toes[0] - toes[frame]))
}

fn stance_width(bake: &Bake, frame: usize) -> f32 {
    horizontal(bake.tracks.legs[0][frame].toe - bake.tracks.legs[1][frame].toe).length()
}

#[test]
fn a_long_shuffle_becomes_steps_one_foot_at_a_time() {
    let subject = skating_dancer();
    let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
    assert!(
        stance_width(&input, 359) - stance_width(&input, 0) > 0.45 && figure(&input, Figure::SoleSlip) > 20.0
    );
    assert_under!(figure(&fixed, Figure::SoleSlip), 1.0);
    for frame in 0..360 {
        assert_under!((stance_width(&fixed, frame) - stance_width(&input, frame)).abs(), 0.2, frame);
    }
    assert_under!((stance_width(&fixed, 359) - stance_width(&input, 359)).abs(), 0.1);
    assert!(fixed.report.flaws.iter().all(|flaw| flaw.kind != FlawKind::CrossedLegs));
    let steps = &fixed.take.footing.added_steps;
    assert!((0..2).all(|leg| steps.iter().any(|step| step.leg == leg)));
    for step in steps {
        let toe = |frame: usize| fixed.tracks.legs[step.leg][frame].toe;
        assert!(toe((step.start + step.end) / 2).y > toe(step.start - 1).y + 0.02);
        assert!(
            fixed.take.footing.planted[Part::Toe][1 - step.leg][step.start..=step.end]
                .iter()
                .all(|&planted| planted)
        );
    }
}

#[test]
fn an_added_step_can_be_deleted() {
    let mut subject = skating_dancer();
    let steps = subject.take().footing.added_steps.to_vec();
    let (start, end) = (steps[0].start as f64 / 60.0, steps[0].end as f64 / 60.0);
    let foot = subject.rig.legs[steps[0].leg].name.clone();

    subject.options.edits =
        Part::SOLE.map(|part| ContactEdit::new(&foot, part, [start, end], EditKind::Planted)).to_vec();
    assert_eq!(subject.take().footing.added_steps, &steps[1..]);
}

#[test]
fn every_stage_can_be_switched_off() {
    let [walk, _] = clean_clips();
    let spoilt =
        shifted(walk.sliding(2.54), |frame| Vec3::Y * (0.05 * seconds(frame) + 0.2 * f32::from(frame == 50)));
    let mut random = fastrand::Rng::with_seed(1);
    let knee = spoilt.rig.legs[0].knee;
    let spoilt =
        spoilt.edit(knee, |_, local| local.rotation *= Quat::from_rotation_x(0.06 * (random.f32() - 0.5)));
    let acts = |subject: &Subject, stage| repairs(&subject.take()).iter().any(|repair| repair.stage == stage);
    for &stage in RepairStage::ALL {
        let subject = if stage == RepairStage::Steps { skating_dancer() } else { spoilt.clone() };
        let off = if stage == RepairStage::Root { ROOT_KEEP } else { 0.0 };
        assert!(acts(&subject, stage) && !acts(&subject.set(stage.switch_key(), off), stage), "{stage:?}");
    }
}

#[test]
fn a_kept_root_stays_near_its_path() {
    let [walk, _] = clean_clips();
    let subject = walk.sliding(1.6).set("repair.root", ROOT_KEEP);
    let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
    assert_under!(Truth::of(&subject).path_error(&fixed), 25.0);
    assert!(Truth::of(&subject).path_error(&subject.set("repair.root", 0.0).bake(Method::Offline)) > 100.0);
    assert_under!(figure(&fixed, Figure::SoleSlide), 0.2 * figure(&input, Figure::SoleSlide));
}

#[test]
fn an_idle_that_drifts_is_no_loop_and_gains_no_pop() {
    let idle = Subject::demo("Idle");
    let subject = shifted(idle, |frame| Vec3::X * 0.001 * frame as f32);
    let fixed = subject.bake(Method::Offline);
    assert!(!fixed.take.loops());
    let toes = &points(&fixed)[1];
    assert_under!(toes.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max), 0.001);
}

#[test]
fn a_walk_that_ends_near_its_first_pose_is_no_loop() {
    let walk = Subject::demo("Walk");
    let frames = walk.clip().frame_count;
    assert!(!walk.clone().cut(0..frames - 4).take().loops());
    assert!(walk.cut(0..frames - 1).take().loops());
}
