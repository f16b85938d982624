//! Contacts on clips that already slide, the causes named, and their remedies.

use footlock::anim::Part;
use footlock::glam::{Affine3A, Vec3};
use footlock::measure::Figure;
use footlock::repair::FaultKind;
use footlock::settings::Method;

use crate::assert_under;
use crate::subject::{OURS, Subject, figure};

#[test]
fn contacts_survive_sliding() {
    for clip in ["Walk", "Run", "TurnAndStop"] {
        let truth = Subject::demo(clip).given(footlock::internals::demo::true_contacts(clip).unwrap()).take();
        assert_eq!(truth.faults, []);
        for scale in [0.3, 0.75, 1.0, 1.25, 2.0] {
            let found = Subject::demo(clip).sliding(scale).take();
            let pairs = || {
                truth.footing.planted[Part::Toe]
                    .iter()
                    .flatten()
                    .zip(found.footing.planted[Part::Toe].iter().flatten())
            };
            let count = |wanted: (bool, bool)| {
                pairs().filter(|&(&truth, &found)| (truth, found) == wanted).count() as f32
            };
            assert_under!(count((true, false)), 0.05 * count((true, true)), (clip, scale));
            assert_under!(count((false, true)), 0.3 * count((true, true)), (clip, scale));
        }
    }
}

#[test]
fn the_articles_detector_labels_a_clean_walk_but_not_a_sliding_one() {
    let subject = Subject::demo("Walk").set("contact.adaptive", 0.0);
    let wanted = Subject::demo("Walk").take().footing.contacts[Part::Toe].count();
    assert_eq!(subject.take().footing.contacts[Part::Toe].count(), wanted);
    assert_eq!(subject.clone().cut((0..265).step_by(2)).take().footing.contacts[Part::Toe].count(), wanted);
    let sliding = subject.sliding(1.4).bake(Method::None);
    assert!(
        sliding.take.footing.planted[Part::Toe].iter().flatten().filter(|&&planted| planted).count() < 20
    );
}

#[test]
fn no_contacts_is_not_zero_slide() {
    let bake = Subject::demo("Walk").given(Vec::new()).bake(Method::None);
    assert!(matches!(&bake.source.faults[..], [fault] if fault.kind == FaultKind::NoContacts));
    assert_eq!([Figure::Slip, Figure::Slide].map(|figure| bake.report.get(figure)), [None, None]);
}

#[test]
fn short_legs_get_contacts_and_a_root_scale() {
    let mut subject = Subject::demo("Walk").without_mesh();
    let pelvis = subject.rig.pelvis.unwrap();
    for joint in 0..subject.asset.skeleton.joints.len() {
        if joint != pelvis && subject.asset.skeleton.is_under(joint, pelvis) {
            subject.asset.skeleton.joints[joint].rest.translation *= 0.8;
            subject = subject.edit(joint, |_, local| local.translation *= 0.8);
        }
    }
    let subject = subject.moved(|_, pelvis| Affine3A::from_translation(Vec3::NEG_Y * 0.2 * pelvis.y));
    let take = subject.take();
    assert_eq!(
        take.footing.contacts[Part::Toe].count(),
        Subject::demo("Walk").take().footing.contacts[Part::Toe].count()
    );
    let [cause] = &take.faults[..] else { panic!("{:?}", take.faults) };
    assert_under!((cause.size.recip() - 0.8).abs(), 0.01);
    assert!(cause.to_string().starts_with("The root is too fast by 25%"), "{cause}");

    let remedied = subject.clone().set("motion.match_feet", 1.0).bake(Method::None);
    assert_eq!(remedied.source.faults, []);
    assert_under!(
        figure(&remedied, Figure::Slide),
        0.15 * figure(&subject.bake(Method::None), Figure::Slide)
    );
}

#[test]
fn an_in_place_walk_gets_its_speed_back_and_exports_in_place() {
    let walk = Subject::demo("Walk");
    let faster =
        footlock::anim::Clip { frame_time: walk.clip().frame_time * 1.2 / 1.4, ..walk.clip().clone() };
    let walk = walk.with_clip(faster);
    let subject =
        walk.clone().with_clip(walk.set("motion.remove_travel", 1.0).bake(Method::None).export_clip());
    let take = subject.take();
    assert!(take.in_place() && take.loops());
    assert_under!((take.speed / 1.4 - 1.0).abs(), 0.03);

    let travel = |subject: Subject| {
        let clip = subject.bake(Method::Offline).export_clip();
        let pelvis = |frame| {
            subject.asset.skeleton.world_pose(&clip.pose(frame), Affine3A::IDENTITY)
                [subject.rig.pelvis.unwrap()]
            .translation
        };
        pelvis(clip.frame_count - 1).distance(pelvis(0)) / clip.duration() as f32
    };
    assert_under!(travel(subject.clone()), 1e-4);
    assert_under!((travel(subject.clone().set("motion.add_travel", 1.0)) / 1.4 - 1.0).abs(), 0.03);
    assert!(figure(&subject.set("motion.root_scale", 1.25).bake(Method::None), Figure::Slide) > 30.0);
    assert!(!Subject::demo("Idle").take().in_place());
}

#[test]
fn the_floor_is_found_and_named() {
    let level = Subject::demo("TurnAndStop").sliding(1.1);
    let lifted = |height: f32| level.clone().moved(move |_, _| Affine3A::from_translation(Vec3::Y * height));
    let tilted = level.clone().moved(|_, _| Affine3A::from_rotation_x(2_f32.to_radians()));
    for (subject, words) in
        [(lifted(0.04), "floats 4 cm"), (lifted(-0.3), "sunk 30 cm"), (tilted, "not level")]
    {
        let take = subject.take();
        assert!(take.faults.iter().any(|cause| cause.to_string().contains(words)), "{:?}", take.faults);
        for method in OURS {
            let (bake, usual) = (subject.bake(method), level.bake(method));
            for damage in [
                Figure::PelvisDrop,
                Figure::FootChange,
                Figure::KneeChange,
                Figure::Penetration,
                Figure::Float,
            ] {
                assert_under!(figure(&bake, damage), figure(&usual, damage) + 0.5, (words, method, damage));
            }
        }
    }
    let grounded = lifted(0.04).set("motion.on_floor", 1.0).bake(Method::None).export_clip();
    assert_under!(level.with_clip(grounded).take().footing.floor.height.abs(), 0.002);
}
