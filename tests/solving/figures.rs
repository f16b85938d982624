//! Figures whose values are known, and what each method must achieve.

use crate::assert_under;
use crate::subject::{Subject, figure, furthest_apart};
use footlock::anim::Part;
use footlock::footing::{ByPart, Footing};
use footlock::internals::math::{horizontal, mean};
use footlock::internals::measure::Posed;
use footlock::measure::{Figure, Report};
use footlock::progress::{Cancelled, Progress};
use footlock::settings::Method;

fn provoked_walk() -> Subject {
    Subject::demo("Walk")
        .given(footlock::internals::demo::true_contacts("Walk").unwrap())
        .set("motion.root_scale", 1.25)
}

#[test]
fn provoked_sliding_has_the_size_that_was_added() {
    let bake = provoked_walk().bake(Method::None);
    // A quarter of 1.2 m/s.
    assert_under!((figure(&bake, Figure::Slide) - 30.0).abs(), 1.5);
    assert_under!((figure(&bake, Figure::HeelSkid) - 30.0).abs(), 4.0);
    let worst = bake.report.contacts[0];
    assert_under!((worst.slip / ((worst.end - worst.start) as f32 / 60.0) - 30.0).abs(), 1.5);
    assert!(bake.report.contacts.is_sorted_by(|a, b| a.slip >= b.slip));
    assert_under!(
        figure(&provoked_walk().set("motion.root_scale", 1.0).bake(Method::None), Figure::Slip),
        0.01
    );
}

#[test]
fn a_crouch_shows_as_damage() {
    let bake = Subject::demo("Idle").set("leg.pelvis_offset", 0.05).bake(Method::ArticleRuntime);
    assert_under!((figure(&bake, Figure::PelvisDrop) - 5.0).abs(), 0.01);
    assert_under!(figure(&bake, Figure::PelvisShift) + figure(&bake, Figure::PelvisPop), 0.01);
    assert!(figure(&bake, Figure::KneeChange) > 15.0);
}

#[test]
fn our_methods_beat_the_articles() {
    let subject = provoked_walk();
    let [runtime, offline, article_runtime, article_offline] =
        [Method::Runtime, Method::Offline, Method::ArticleRuntime, Method::ArticleOffline]
            .map(|method| subject.bake(method));
    assert_under!(figure(&article_runtime, Figure::Slide), 20.0);
    assert_under!(figure(&article_offline, Figure::Slide), 3.0);
    assert_under!(figure(&offline, Figure::Slip), 0.05);
    assert_under!(figure(&runtime, Figure::Slide), 0.15 * figure(&article_runtime, Figure::Slide));
    for damage in [Figure::KneePop, Figure::HeelSkid] {
        assert_under!(figure(&offline, damage), figure(&article_offline, damage), damage);
        assert_under!(figure(&runtime, damage), figure(&article_runtime, damage), damage);
    }
    let owned = subject.set("runtime.pelvis_weight", 0.0).bake(Method::Runtime);
    assert_eq!(figure(&owned, Figure::PelvisShift), 0.0);
    assert_under!(figure(&owned, Figure::Slide), 0.5 * figure(&article_runtime, Figure::Slide));
}

#[test]
fn only_legs_and_the_pelvis_position_change() {
    let subject = provoked_walk();
    for method in [Method::Offline, Method::Runtime, Method::ArticleRuntime] {
        for (joint, (before, after)) in
            subject.clip().joints.iter().zip(&subject.bake(method).clip.joints).enumerate()
        {
            let in_leg = subject.rig.legs.iter().any(|leg| subject.asset.skeleton.is_under(joint, leg.hip));
            assert!(in_leg || before.rotation == after.rotation);
            assert!(Some(joint) == subject.rig.pelvis || before.translation == after.translation);
        }
    }
}

#[test]
fn the_article_settings_each_change_the_result() {
    let subject = provoked_walk().set("article_offline.iterations", 200.0);
    let changes = [
        (Method::ArticleRuntime, "article_runtime.blend_time", 0.1),
        (Method::ArticleRuntime, "article_runtime.lock_distance", 0.0),
        (Method::ArticleRuntime, "article_runtime.unlock_distance", 0.03),
        (Method::ArticleRuntime, "leg.softening", 0.03),
        (Method::ArticleRuntime, "leg.enabled", 0.0),
        (Method::ArticleRuntime, "leg.heel_look_at", 0.0),
        (Method::ArticleOffline, "article_offline.soft", 0.3),
        (Method::ArticleOffline, "article_offline.hard", 0.1),
        (Method::ArticleOffline, "article_offline.iterations", 5.0),
    ];
    for (method, key, value) in changes {
        assert!(
            furthest_apart(&subject.bake(method), &subject.clone().set(key, value).bake(method)) > 0.001,
            "{key}"
        );
    }
}

#[test]
fn a_cancelled_solve_stops() {
    let ((take, settings), progress) = (provoked_walk().prepare(), Progress::default());
    progress.cancel();
    for method in &Method::ALL[1..] {
        assert_eq!(
            footlock::bake::Bake::new(take.clone(), *method, &settings, &progress).err(),
            Some(Cancelled)
        );
    }
}

#[test]
fn true_labels_give_the_true_slide_and_the_poses_alone_give_nearly_that() {
    let take = Subject::demo("Walk").sliding(1.2).take();
    let (character, tracks) = (&*take.character, &take.tracks);
    let marks = footlock::internals::demo::true_contacts("Walk").unwrap();
    let contacts =
        ByPart::from_marks(&marks, character.rig(), take.clip.frame_time, take.clip.frame_count).unwrap();
    let slide = |footing: &Footing| {
        Report::of_input(&take.yardstick(), Posed { character, clip: &take.clip, tracks, footing })
            .get(Figure::SoleSlide)
            .unwrap()
    };
    // A planted toe is carried along by a fifth of the pelvis's speed.
    let pelvis = tracks.pelvis_velocities();
    let planted = contacts[Part::Toe].legs.iter().flatten().flat_map(|contact| contact.start..contact.end);
    let wanted = mean(planted.map(|frame| 100.0 * horizontal(pelvis[frame]).length() * 0.2 / 1.2)).unwrap();
    assert_under!((slide(&Footing::of_contacts(character, tracks, contacts)) / wanted - 1.0).abs(), 0.005);
    assert_under!((slide(&Footing::of_poses(character, &take.clip, tracks)) / wanted - 1.0).abs(), 0.05);
}
