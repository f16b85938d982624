//! Faults that users meet in other tools.

use crate::assert_under;
use crate::subject::{OURS, Subject, figure, furthest_apart, standing, toe_marks};
use footlock::anim::{Clip, ContactMark, Part};
use footlock::footing::{ContactEdit, EditKind};
use footlock::glam::{Affine3A, Quat, Vec2, Vec3};
use footlock::internals::ik::{Clearance, Hinge, solve_article_leg};
use footlock::internals::math::{angle_between, horizontal, smoothstep};
use footlock::internals::rig::Poser;
use footlock::lock::{ContactInput, FeetInput, FootLock, FrameInput, Reason};
use footlock::measure::Figure;
use footlock::repair::FaultKind;
use footlock::rig::LegPose;
use footlock::settings::{LegSettings, Method};

fn throughout(subject: &Subject) -> Vec<ContactMark> {
    ["left", "right"]
        .map(|foot| ContactMark {
            foot: foot.into(),
            start: 0.0,
            end: subject.clip().duration(),
            intended: false,
            part: Part::Toe,
            ..Default::default()
        })
        .to_vec()
}

#[test]
fn standing_almost_straight_is_left_alone() {
    let subject = standing(2.0 * 0.998_f32.acos());
    let input = subject.bake(Method::None);
    let pose = input.tracks.legs[0][0];
    assert_under!((pose.hip.distance(pose.ankle) / input.take.character.leg_length - 0.998).abs(), 2e-4);
    assert_eq!(input.take.footing.contacts[Part::Toe].count(), 2);
    for method in OURS {
        assert_under!(furthest_apart(&input, &subject.bake(method)), 2e-5, method);
    }
    // The article's soft limit shortens the leg even here.
    assert!(furthest_apart(&input, &subject.bake(Method::ArticleRuntime)) > 0.005);
}

#[test]
fn fixing_a_fixed_clip_moves_nothing() {
    for clip in ["Walk", "Run", "TurnAndStop"] {
        let subject = Subject::demo(clip).sliding(1.25);
        let once = subject.bake(Method::Offline);
        let again = subject.with_clip(once.export_clip()).given(toe_marks(&once.take)).bake(Method::Offline);
        assert_under!(furthest_apart(&once, &again), 0.001, clip);
    }
}

#[test]
fn the_knees_own_axis_does_not_matter() {
    let subject = Subject::demo("Walk").without_mesh().set("motion.root_scale", 1.25);
    for turn in
        [Quat::from_rotation_y(std::f32::consts::PI), Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)]
    {
        // Every joint's axes are turned, and its children turned back.
        let mut turned = subject.clone();
        for joint in 0..subject.asset.skeleton.joints.len() {
            let back = if subject.asset.skeleton.joints[joint].parent.is_some() {
                turn.inverse()
            } else {
                Quat::IDENTITY
            };
            let change = |local: &mut footlock::math::Transform| {
                (local.translation, local.rotation) = (back * local.translation, back * local.rotation * turn)
            };
            change(&mut turned.asset.skeleton.joints[joint].rest);
            turned = turned.edit(joint, |_, local| change(local));
        }
        assert_under!(
            turned.take().character.feet[0].knee_axis_in_knee.distance(turn.inverse() * Vec3::X),
            0.05
        );
        for method in [Method::Offline, Method::Runtime, Method::ArticleRuntime] {
            assert_under!(furthest_apart(&subject.bake(method), &turned.bake(method)), 5e-4, method);
        }
    }
}

#[test]
fn a_straight_leg_bends_forward() {
    let (hip, knee, heel) = (Vec3::Y * 0.9, Vec3::Y * 0.5, Vec3::Y * 0.1);
    let (thigh, shin) = Hinge::new(hip, knee, heel, Vec3::X).reach(heel + Vec3::Y * 0.05 - hip);
    assert!((thigh * (knee - hip)).z > 0.1);
    assert_under!((hip + thigh * (knee - hip) + shin * (heel - knee)).distance(Vec3::Y * 0.15), 1e-5);

    let toe = Vec3::new(0.0, 0.02, 0.14);
    let leg = LegPose {
        hip,
        knee,
        ankle: heel,
        toe,
        toe_end: toe + Vec3::Z * 0.06,
        knee_axis: Vec3::X,
        sole_up: Vec3::Y,
        sole_forward: Vec3::Z,
    };
    let mut settings = LegSettings::default();
    for softening in [0.005, 0.0] {
        settings.softening = softening;
        let (solved, _) =
            solve_article_leg(&leg, Vec3::ZERO, toe + Vec3::Y * 0.05, Clearance::default(), &settings);
        assert!(solved.pose.knee.z > 0.1);
        assert_under!(solved.pose.toe.distance(toe + Vec3::Y * 0.05), 1e-4);
    }
}

#[test]
fn a_spinning_idle_steps_round() {
    let subject = standing(0.3).moved(|frame, _| {
        Affine3A::from_rotation_y(std::f32::consts::PI * smoothstep(20.0, 50.0, frame as f32))
    });
    let marks = throughout(&subject);
    let bake = subject.given(marks).bake(Method::Runtime);
    for (leg, reports) in bake.locks.iter().enumerate() {
        let released =
            reports.iter().position(|report| report.reason == Some(Reason::TurnedTooMuch)).unwrap();
        assert!(reports[released..].iter().any(|report| report.stepped));
        assert_under!(reports[119].gap(), 0.03);
        for (before, after) in bake.take.tracks.legs[leg].iter().zip(&bake.tracks.legs[leg]) {
            assert_under!(angle_between(before.knee_axis, after.knee_axis).to_degrees(), 25.0);
        }
    }
}

#[test]
fn high_heels_keep_their_pitch() {
    let mut subject = Subject::demo("Walk").without_mesh();
    for leg in subject.rig.legs.clone() {
        subject = subject.edit(leg.toe.unwrap(), |_, local| local.translation.y -= 0.065);
    }
    let subject = subject
        .moved(|_, _| Affine3A::from_translation(Vec3::Y * 0.06))
        .given(footlock::internals::demo::true_contacts("Walk").unwrap());
    let foot = subject.take().character.feet[0].clone();
    assert_under!((foot.ankle_height - 0.14).abs().max((foot.toe_height - 0.02).abs()), 0.006, foot);
    for method in [Method::Offline, Method::Runtime, Method::ArticleRuntime] {
        let bake = subject.clone().set("motion.root_scale", 0.9).bake(method);
        let flat = bake.take.tracks.legs[0]
            .iter()
            .zip(&bake.tracks.legs[0])
            .filter(|(before, _)| before.sole_up.y > 0.9995 && before.toe.y < 0.025);
        let pitches: Vec<f32> = flat.map(|(_, after)| after.ankle.y - after.toe.y).collect();
        assert!(pitches.len() > 20);
        assert_under!((footlock::internals::math::median(pitches).unwrap() - 0.12).abs(), 0.01, method);
    }
}

#[test]
fn trembling_feet_give_one_contact_a_stance() {
    let mut subject = Subject::demo("TurnAndStop").sliding(1.15);
    let (wanted, mut random) =
        (subject.take().footing.contacts[Part::Toe].clone(), fastrand::Rng::with_seed(7));
    for leg in subject.rig.legs.clone() {
        subject = subject.edit(leg.ankle, |_, local| {
            local.translation += (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * 0.014
        });
    }
    let bake = subject.bake(Method::Offline);
    for (wanted, found) in wanted.legs.iter().zip(&bake.take.footing.contacts[Part::Toe].legs) {
        // The clip opens on the last few frames of a stance, which the jitter may hide.
        let (wanted, found): (Vec<_>, Vec<_>) = (
            wanted.iter().filter(|stance| stance.end > 6).collect(),
            found.iter().filter(|stance| stance.end > 6).collect(),
        );
        assert_eq!(found.len(), wanted.len());
        assert!(wanted.iter().zip(found).all(|(wanted, found)| {
            wanted.start.abs_diff(found.start).max(wanted.end.abs_diff(found.end)) <= 4
        }));
    }
    assert!(bake.source.faults.iter().any(|fault| fault.kind == FaultKind::NoisyFeet));
    assert_under!(figure(&bake, Figure::Slip), 0.3);
}

#[test]
fn a_pivot_on_the_toe_is_not_sliding() {
    let subject = standing(0.3);
    let toe = subject.take().tracks.legs[0][0].toe;
    let turn = |frame: usize| {
        Quat::from_rotation_y(frame as f32 * 0.012) * Quat::from_rotation_x(frame as f32 * 0.003)
    };
    let subject =
        subject.moved(|frame, _| Affine3A::from_rotation_translation(turn(frame), toe - turn(frame) * toe));
    let input = subject.bake(Method::None);
    assert!(input.tracks.legs[0][119].ankle.distance(input.tracks.legs[0][0].ankle) > 0.1);
    let left: Vec<_> = input.report.contacts.iter().filter(|contact| contact.leg == 0).collect();
    assert_eq!((left.len(), left[0].start, left[0].end), (1, 0, 119), "{:?}", input.source.faults);
    assert_under!(left[0].slip, 0.01);
}

#[test]
fn an_intended_slide_is_left_alone() {
    let subject =
        standing(0.3).moved(|frame, _| Affine3A::from_translation(Vec3::NEG_Z * 0.004 * frame as f32));
    let marks = throughout(&subject);
    let mut subject = subject.given(marks);
    assert!(figure(&subject.bake(Method::None), Figure::Slip) > 40.0);
    let edit = |foot: &str| ContactEdit::new(foot, Part::Toe, [0.0, 2.0], EditKind::Intended);
    subject.options.edits = vec![edit("left"), edit("right")];
    for method in OURS {
        let bake = subject.bake(method);
        assert_eq!(bake.report.get(Figure::Slip), None);
        assert_under!(furthest_apart(&subject.bake(Method::None), &bake), 1e-4, method);
    }
}

#[test]
fn a_dragged_footprint_moves_the_plant() {
    let mut subject = Subject::demo("Walk");
    let (mark, contact) =
        (subject.take().marks()[2].clone(), subject.take().footing.contacts[Part::Toe].legs[0][2]);
    subject.options.edits = vec![ContactEdit {
        landing: Some(Vec2::new(0.06, 0.0)),
        ..ContactEdit::new(mark.foot, Part::Toe, [mark.start, mark.end], EditKind::Planted)
    }];
    for method in OURS {
        let (bake, frame) = (subject.bake(method), (contact.start + contact.end) / 2);
        let moved = bake.tracks.legs[0][frame].toe - bake.take.tracks.legs[0][contact.start].toe;
        assert_under!(horizontal(moved).distance(Vec3::X * 0.06), 0.008, method);
    }
}

#[test]
fn a_range_limits_the_fix_with_no_pop() {
    let mut subject = Subject::demo("TurnAndStop").set("motion.root_scale", 1.25);
    subject.options.range = Some([60, 160]);
    let bake = subject.bake(Method::Offline);
    for frame in (0..60).chain(161..bake.clip.frame_count) {
        assert_eq!(bake.clip.pose(frame), subject.clip().pose(frame));
    }
    assert_ne!(bake.clip.pose(110), subject.clip().pose(110));
    assert_under!(figure(&bake, Figure::ToePop), 1.5);
}

#[test]
fn loops_play_ten_passes_with_no_hitch() {
    let whole = Subject::demo("Walk");
    let period = whole.take().tracks.cycle.unwrap().period;
    assert_eq!(period + 1, whole.clip().frame_count);
    for subject in [whole.clone(), whole.cut(0..period)] {
        let subject = subject.set("motion.root_scale", 1.25).set("article_offline.iterations", 2000.0);
        assert_eq!(subject.take().tracks.cycle.unwrap().period, period);
        assert!(
            subject.take().footing.planted[Part::Toe].iter().any(|planted| planted[0] && planted[period - 1])
        );
        for method in Method::ALL {
            let bake = subject.bake(method);
            for joint in subject.rig.legs.iter().flat_map(|leg| [leg.knee, leg.toe.unwrap()]) {
                let path: Vec<Vec3> = (0..20 * period)
                    .map(|half| bake.world_pose(0.5 * half as f64)[joint].translation.into())
                    .collect();
                let kink = |half: usize| (path[half - 2] - 2.0 * path[half] + path[half + 2]).length();
                let inside = (4..2 * period - 4).map(kink).fold(0.0, f32::max);
                for seam in (1..10).flat_map(|pass| 2 * pass * period - 2..2 * pass * period + 2) {
                    assert_under!(kink(seam), 1.05 * inside + 2e-4, method);
                }
            }
            if method == Method::Offline {
                assert_under!(figure(&bake, Figure::Slip), 0.05);
            }
        }
    }
}

#[test]
fn a_long_take_is_joined_without_slip() {
    // Slowed down, so that it spans several windows and has contacts that outlast their margins.
    let subject = Subject::demo("TurnAndStop");
    let marks = footlock::internals::demo::true_contacts("TurnAndStop").unwrap();
    for slower in [13.0, 25.0] {
        let clip = Clip { frame_time: subject.clip().frame_time * slower, ..subject.clip().clone() };
        assert!(clip.duration() > 60.0);
        let marks = marks
            .iter()
            .map(|mark| ContactMark { start: mark.start * slower, end: mark.end * slower, ..mark.clone() })
            .collect();
        let bake =
            subject.clone().with_clip(clip).given(marks).set("motion.root_scale", 1.2).bake(Method::Offline);
        assert_under!(figure(&bake, Figure::Slip), 0.2, slower);
    }
}

#[test]
fn the_lock_takes_any_time_step() {
    let input = Subject::demo("Walk").set("motion.root_scale", 1.25).bake(Method::None);
    let (take, inputs) = (&input.take, [0, 1].map(|leg| crate::toes::toe_inputs(&input.take, leg)));
    // The left toe at each sixth of a second.
    let path = |rate: usize, skipped: std::ops::Range<f64>, repeats: usize| {
        let (mut lock, mut poser) =
            (FootLock::new(&take.character, Default::default()), Poser::new(&take.character));
        let (mut pose, mut last, mut path) = (take.clip.pose(0), 0.0, Vec::new());
        for tick in 0..4 * rate {
            let time = tick as f64 / rate as f64;
            let frame = time / take.clip.frame_time;
            let shift =
                [0, 1].map(|later| Vec3::from(take.world_from_model(frame as usize + later).translation));
            let shift = shift[0].lerp(shift[1], frame.fract() as f32);
            let contacts: [ContactInput; 2] = [0, 1].map(|leg| inputs[leg][frame.round() as usize]);
            for _ in 0..repeats * usize::from(!skipped.contains(&time)) {
                take.clip.sample(frame, &mut pose);
                lock.update_frame(
                    &mut pose,
                    &FrameInput::new(
                        Affine3A::from_translation(shift),
                        FeetInput::Toes(&contacts),
                        (time - std::mem::replace(&mut last, time)) as f32,
                    ),
                    |_| None,
                )
                .unwrap();
                poser.read(|joint| pose[joint], Affine3A::from_translation(shift));
                assert!(poser.leg(0).toe.is_finite() && poser.leg(1).knee.is_finite());
            }
            path.extend((tick % (rate / 6) == 0).then(|| poser.leg(0).toe));
        }
        path
    };
    let usual = path(60, 0.0..0.0, 1);
    let furthest = |other: Vec<Vec3>, from: usize| {
        usual.iter().zip(other).skip(from).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
    };
    assert_under!(furthest(path(30, 0.0..0.0, 1), 0), 0.025);
    assert_under!(furthest(path(144, 0.0..0.0, 1), 0), 0.015);
    assert_under!(furthest(path(60, 0.0..0.0, 2), 0), 1e-4);
    assert_under!(furthest(path(60, 1.01..1.25, 1), 14), 0.015);
}

#[test]
fn a_teleport_starts_the_lock_afresh() {
    let take = standing(0.3).take();
    let mut lock = FootLock::new(&take.character, Default::default());
    let contacts = [ContactInput { in_contact: true, ..Default::default() }; 2];
    for place in [0.0, 0.0, 50.0, 50.0] {
        let reports = lock
            .update_frame(
                &mut take.clip.pose(0),
                &FrameInput::new(
                    Affine3A::from_translation(Vec3::X * place),
                    FeetInput::Toes(&contacts),
                    1.0 / 60.0,
                ),
                |_| None,
            )
            .unwrap();
        assert!(reports[0].is_locked());
        assert_under!(reports[0].gap(), 1e-4);
    }
}

#[test]
fn a_game_gets_the_bakes_poses_without_allocating() {
    let bake = Subject::demo("TurnAndStop")
        .set("motion.root_scale", 1.25)
        .set("runtime.blend_out", 0.2)
        .set("hold.part", 1.0)
        .bake(Method::Runtime);
    let saved = footlock::settings::Preset { settings: bake.settings, ..Default::default() }.to_toml();
    let (take, preset) = (&bake.take, footlock::settings::Preset::from_toml(&saved).unwrap());
    let mut lock =
        FootLock::new(&take.character, preset.settings.rescaled(take.character.leg_length).runtime);
    let inputs = [0, 1].map(|leg| crate::toes::toe_inputs(take, leg));
    for frame in 0..take.clip.frame_count {
        let (mut pose, contacts) = (take.clip.pose(frame), inputs.each_ref().map(|inputs| inputs[frame]));
        let usage = crate::allocations::measure(|| {
            _ = lock
                .update_frame(
                    &mut pose,
                    &FrameInput::new(
                        bake.take.world_from_model(frame),
                        FeetInput::Toes(&contacts),
                        take.tracks.frame_time,
                    ),
                    |_| None,
                )
                .unwrap()
        });
        assert_eq!((usage.calls, usage.peak_bytes), (0, 0));
        assert_eq!(pose, bake.clip.pose(frame));
    }
    assert_eq!(crate::allocations::measure(|| drop(std::hint::black_box(take.clip.pose(0)))).calls, 1);
}
