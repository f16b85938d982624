//! Holding the whole sole, and the figures that say how well it is held.

use crate::assert_under;
use crate::repairs::repairs;
use crate::subject::{OURS, Subject, figure, furthest_apart, standing, toe_marks};
use crate::truth::{Truth, points};
use footlock::anim::{Clip, ContactMark, Part};
use footlock::bake::Bake;
use footlock::footing::{ContactEdit, EditKind};
use footlock::glam::{Affine3A, Quat, Vec2, Vec3};
use footlock::internals::math::{angle_between, horizontal, smoothstep};
use footlock::measure::{Figure, FlawKind, Verdict};
use footlock::settings::Method;

fn both_soles_throughout(subject: Subject) -> Subject {
    let seconds = [0.0, subject.clip().duration()];
    let marks = Part::SOLE.map(|part| ["left", "right"].map(|foot| ContactMark::new(foot, part, seconds)));
    subject.given(marks.concat())
}

/// The result, read as a file that says nothing of contacts.
fn reopened(subject: &Subject, bake: &Bake) -> Bake {
    let mut subject = subject.clone().with_clip(bake.export_clip());
    subject.changes.clear();
    subject.bake(Method::None)
}

#[test]
fn a_walk_goes_from_heel_to_flat_to_toe() {
    let take = Subject::demo("Walk").sliding(1.25).take();
    let [heels, toes] = Part::SOLE.map(|part| &take.footing.contacts[part].legs[0]);
    let whole = |contact: &&footlock::footing::Contact| contact.start > 20 && contact.end < 240;
    assert!(toes.iter().filter(whole).count() >= 2);
    for toe in toes.iter().filter(whole) {
        let heel = heels.iter().find(|heel| (heel.start..heel.end).contains(&toe.start)).unwrap();
        assert!(heel.start < toe.start && heel.end < toe.end, "{heel:?} {toe:?}");
        let confidence = &take.footing.curves_of(Part::Toe, 0).unwrap().confidence;
        assert!(confidence[(toe.start + toe.end) / 2] > 0.95 && confidence[toe.end + 10] < 0.2);
    }
}

#[test]
fn heels_are_held_as_well_as_toes() {
    for (clip, scale) in [("Walk", 0.8), ("Walk", 1.25), ("TurnAndStop", 1.25)] {
        let (truth, subject) = (Truth::of(&Subject::demo(clip)), Subject::demo(clip).sliding(scale));
        let input = subject.bake(Method::None);
        assert!(truth.slides(&input).iter().all(|&slide| slide > 10.0));
        assert_under!(truth.slide(&subject.bake(Method::Offline)), 0.03 * truth.slide(&input), (clip, scale));
        assert_under!(truth.slide(&subject.bake(Method::Runtime)), 1.5, (clip, scale));
    }
}

#[test]
fn a_flat_foot_does_not_spin_unless_only_toes_are_held() {
    let subject = both_soles_throughout(
        standing(0.4)
            .moved(|frame, _| Affine3A::from_rotation_y(0.2 * smoothstep(20.0, 100.0, frame as f32))),
    );
    let spin = |bake: Bake| {
        let heading = |frame: usize| horizontal(bake.tracks.legs[0][frame].sole_forward);
        angle_between(heading(10), heading(119)).to_degrees()
    };
    for method in OURS {
        assert_under!(spin(subject.bake(method)), 0.3, method);
        assert!(spin(subject.clone().set("hold.part", 1.0).bake(method)) > 8.0);
    }
}

#[test]
fn contacts_that_name_only_toes_get_the_toe_lock() {
    let subject =
        Subject::demo("Walk").sliding(1.25).given(footlock::internals::demo::true_contacts("Walk").unwrap());
    assert!(!subject.take().footing.holds_soles());
    for method in OURS {
        assert_eq!(subject.bake(method).clip, subject.clone().set("hold.part", 1.0).bake(method).clip);
    }
}

#[test]
fn keyed_clips_with_still_feet_come_back_unchanged() {
    for clip in ["Idle", "Walk", "TurnAndStop"] {
        let subject = Subject::demo(clip);
        let (input, fixed) = (subject.bake(Method::None), subject.bake(Method::Offline));
        assert_eq!(repairs(&fixed.source), []);
        assert!(fixed.clip == input.clip, "{clip}: {}", furthest_apart(&input, &fixed));
        assert_eq!([input.report.verdict, fixed.report.verdict], [Verdict::Good; 2], "{clip}");
    }
}

#[test]
fn a_sole_that_bobs_through_the_floor_is_put_on_it() {
    let clean = Subject::demo("TurnAndStop");
    let subject = clean
        .clone()
        .moved(|frame, _| Affine3A::from_translation(Vec3::Y * 0.025 * (frame as f32 / 14.0).sin()));
    let (truth, input, fixed) =
        (Truth::of(&clean), subject.bake(Method::None), subject.bake(Method::Offline));
    assert!(
        truth.hover(&input) > 1.0 && input.report.flaws.iter().any(|flaw| flaw.kind == FlawKind::Sinking)
    );
    assert_under!(truth.hover(&fixed), 0.1);
    assert_under!(figure(&fixed, Figure::SoleSink), 0.3);
}

#[test]
fn a_foot_that_scrapes_through_its_swing_clears_the_floor() {
    let clean = Subject::demo("TurnAndStop");
    let (truth, hip) = (Truth::of(&clean), clean.rig.legs[0].hip);
    let ball = points(&truth.clean).swap_remove(1);
    // The left leg is lowered by as much as it lifts, and trembles in height as a capture does.
    let subject = clean
        .edit(hip, |frame, local| local.translation.y -= ball[frame].y)
        .moved(|frame, _| Affine3A::from_translation(Vec3::Y * 0.004 * (frame as f32 / 3.0).sin()));
    let lowest_when_fast = |bake: Bake| {
        let fast = points(&bake)
            .swap_remove(1)
            .windows(2)
            .map(|pair| (pair[0].y, pair[0].distance(pair[1])))
            .collect::<Vec<_>>();
        fast.into_iter()
            .filter(|&(_, step)| step > 3.0 / 60.0)
            .map(|(height, _)| height)
            .reduce(f32::min)
            .unwrap()
    };
    assert_under!(lowest_when_fast(subject.bake(Method::None)), 0.001);
    assert!(lowest_when_fast(subject.bake(Method::Offline)) > 0.007);
}

fn moved_by(ContactMark { foot, start, end, .. }: ContactMark, landing: Vec2) -> ContactEdit {
    ContactEdit {
        landing: Some(landing),
        ..ContactEdit::new(foot, Part::Toe, [start, end], EditKind::Planted)
    }
}

#[test]
fn a_fix_does_not_bring_the_shins_through_each_other() {
    // A left footprint is moved into the way of the right leg's swing.
    let mut subject = Subject::demo("TurnAndStop").cut(0..160);
    let mark =
        subject.take().marks().into_iter().find(|mark| mark.foot == "left" && mark.start > 1.0).unwrap();
    subject.options.edits = vec![moved_by(mark, Vec2::new(-0.15, 0.0))];
    let crosses = |bake: Bake| bake.report.flaws.iter().any(|flaw| flaw.kind == FlawKind::CrossedLegs);
    assert!(crosses(subject.clone().set("hold.shin_gap", 0.0).bake(Method::Offline)));
    assert!(!crosses(subject.bake(Method::Offline)));
}

#[test]
fn a_moved_footprint_leaves_its_neighbours_where_they_were() {
    let mut subject = Subject::demo("Walk").sliding(1.15);
    let before = subject.bake(Method::Offline);
    let (mark, moved) = (before.take.marks()[2].clone(), before.take.footing.contacts[Part::Toe].legs[0][2]);
    subject.options.edits = vec![moved_by(mark, Vec2::new(0.06, 0.1))];
    let after = subject.bake(Method::Offline);
    for (leg, contacts) in before.take.footing.contacts[Part::Toe].legs.iter().enumerate() {
        for contact in contacts {
            let [was, now] =
                [&before, &after].map(|bake| bake.tracks.legs[leg][(contact.start + contact.end) / 2].toe);
            if (leg, contact.start) == (0, moved.start) {
                assert!(was.distance(now) > 0.05);
            } else {
                assert_under!(was.distance(now), 0.001, (leg, contact));
            }
        }
    }
}

#[test]
fn a_range_that_ends_inside_a_contact_adds_no_slip() {
    let mut subject = Subject::demo("TurnAndStop").sliding(1.2);
    let input = subject.bake(Method::None);
    let [first, last] = [1, 2].map(|index| input.take.footing.contacts[Part::Toe].legs[0][index]);
    subject.options.range = Some([first, last].map(|contact| (contact.start + contact.end) / 2));
    let fixed = subject.bake(Method::Offline);
    assert!(figure(&fixed, Figure::Slide) < 0.85 * figure(&input, Figure::Slide));
    for was in &input.report.contacts {
        let now = fixed.report.contacts.iter().find(|now| (now.leg, now.start) == (was.leg, was.start));
        assert_under!(now.unwrap().slip, was.slip + 0.05, was);
    }
}

#[test]
fn the_soles_figures_owe_nothing_to_the_contacts_or_the_sliders() {
    let subject = Subject::demo("TurnAndStop").sliding(1.25);
    let (truth, usual) = (Truth::of(&Subject::demo("TurnAndStop")), subject.bake(Method::None));
    assert_under!((figure(&usual, Figure::SoleSlide) / truth.slide(&usual) - 1.0).abs(), 0.2);
    // With one contact given, the toe's figure is spotless and the clip is no better.
    let few = subject.clone().given(toe_marks(&usual.take)[1..2].to_vec()).bake(Method::Offline);
    assert_under!(figure(&few, Figure::Slide), 0.1);
    assert!(figure(&few, Figure::SoleSlide) > 0.6 * figure(&usual, Figure::SoleSlide));
    assert_eq!(few.report.verdict, Verdict::Poor);
    let strict = subject.set("contact.speed", 0.02).set("contact.threshold", 0.95).bake(Method::None);
    for sole in [Figure::SoleSlide, Figure::SoleSlip] {
        assert_eq!(figure(&strict, sole), figure(&usual, sole));
    }
}

#[test]
fn the_written_clip_measures_what_the_fix_promised() {
    let subject = Subject::demo("TurnAndStop").sliding(1.25);
    for method in [Method::Offline, Method::Runtime, Method::ArticleRuntime] {
        let fixed = subject.bake(method);
        let (promised, found) =
            (figure(&fixed, Figure::SoleSlide), figure(&reopened(&subject, &fixed), Figure::SoleSlide));
        assert_under!((promised - found).abs(), 0.02 + 0.02 * found, method);
    }
}

#[test]
fn still_feet_under_a_damaged_pose_are_not_called_good() {
    let crouched = Subject::demo("Idle").set("leg.pelvis_offset", 0.1).bake(Method::ArticleRuntime);
    assert_under!(figure(&crouched, Figure::SoleSlide), 2.0);
    assert!(crouched.report.flaws.iter().any(|flaw| flaw.kind == FlawKind::KneeChange));
    assert_ne!(crouched.report.verdict, Verdict::Good);
}

#[test]
fn the_skating_ratio_counts_only_a_low_toe_that_stays_fast() {
    let ratio = |height: f32, place: fn(f32) -> f32| {
        let subject = standing(0.3).without_mesh().cut(0..40);
        let subject = subject.clone().with_clip(Clip { frame_time: 1.0 / 20.0, ..subject.clip().clone() });
        let toe = subject.take().tracks.legs[0][0].toe.y;
        let moved = subject.moved(|frame, _| {
            Affine3A::from_translation(Vec3::new(0.0, height - toe, place(frame as f32 / 20.0)))
        });
        figure(&moved.bake(Method::None), Figure::SkatingRatio)
    };
    // The mean speed counts zeros beyond the ends, and at 1 m/s is still over the limit there.
    assert_eq!(ratio(0.04, |seconds| seconds), 100.0);
    assert_eq!(ratio(0.06, |seconds| seconds), 0.0);
    assert_eq!(ratio(0.04, |seconds| 0.45 * seconds), 0.0);
    // One step of 5 cm is fast, but the mean of five is not.
    assert_eq!(ratio(0.04, |seconds| if seconds > 1.0 { 0.05 } else { 0.0 }), 0.0);
}

#[test]
fn a_loop_needs_its_whole_pose_and_its_velocity_to_come_round() {
    let walk = Subject::demo("Walk");
    let head = walk.asset.skeleton.joints.iter().position(|joint| joint.name == "Head").unwrap();
    let turning_head =
        walk.clone().edit(head, |frame, local| local.rotation *= Quat::from_rotation_y(frame as f32 * 0.004));
    // There and back ends a frame from the first pose, going the other way.
    let there_and_back = walk.clone().cut((20..60).chain((21..=60).rev()));
    assert!(walk.take().loops() && !turning_head.take().loops() && !there_and_back.take().loops());
    assert!(turning_head.set("hold.looping", 1.0).take().loops());
    assert!(!walk.set("hold.looping", 2.0).take().loops());
}

#[test]
fn a_long_take_holds_its_soles_across_the_joins() {
    let walk = Subject::demo("Walk");
    let (period, pelvis) = (walk.clip().frame_count - 1, walk.rig.pelvis.unwrap());
    let travel =
        horizontal(walk.clip().pose(period)[pelvis].translation - walk.clip().pose(0)[pelvis].translation);
    let long = walk
        .cut((0..4200).map(|frame| frame % period))
        .moved(|frame, _| Affine3A::from_translation(travel * (frame / period) as f32));
    assert!(Clip::duration(long.clip()) > 65.0);
    let fixed = long.clone().sliding(1.2).bake(Method::Offline);
    let truth = Truth::of(&long);
    assert_under!(truth.slide(&fixed), 0.03 * truth.slide(&long.sliding(1.2).bake(Method::None)));
    assert_under!(figure(&fixed, Figure::SoleSlip), 0.5);
    assert_under!(figure(&fixed, Figure::PelvisPop), 0.5);
}
