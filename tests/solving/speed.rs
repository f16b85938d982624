//! Taking the demo's gaits to other speeds.

use std::sync::Arc;

use crate::assert_under;
use crate::subject::{Subject, figure};
use footlock::Adapted;
use footlock::anim::Part;
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::footing::{ContactEdit, EditKind};
use footlock::internals::speed::SpeedError;
use footlock::measure::Figure;
use footlock::rig::LegPose;
use footlock::settings::Method;

/// `subject` solved at `ratio` times its speed, and then read afresh, as a file of it would be.
fn at_ratio(subject: &Subject, ratio: f32, cadence: f32) -> Result<(Arc<Take>, Bake), SpeedError> {
    let (take, mut settings) = subject.prepare();
    (settings.speed.wanted, settings.speed.cadence) = (ratio * take.speed.max(0.01), cadence);
    let warped = Adapted::at_speed(&take, &settings, Method::Offline)?.take(&settings).unwrap();
    let clip = Bake::solve(Arc::new(warped), Method::Offline, &settings).export_clip();
    Ok((take, subject.clone().with_clip(clip).bake(Method::None)))
}

fn in_place(subject: Subject) -> Subject {
    let clip = subject.clone().set("motion.remove_travel", 1.0).bake(Method::None).export_clip();
    subject.with_clip(clip)
}

#[test]
fn a_gait_reaches_its_speed_with_planted_feet_and_stays_the_kind_of_clip_that_it_was() {
    let (walk, run) = (Subject::demo("Walk"), Subject::demo("Run"));
    let without_repeat = walk.clone().cut(0..walk.clip().frame_count - 1);
    let subjects = [
        ("walk", walk.clone()),
        ("walk in place", in_place(walk.clone())),
        ("walk whose last frame is not its first", without_repeat),
        ("walk whose root is 5% too fast", Subject::demo("TurnAndStop").sliding(1.05)),
        ("run in place", in_place(run)),
    ];
    for (name, subject) in subjects {
        for ratio in [0.65, 1.4] {
            let (before, after) = at_ratio(&subject, ratio, 0.5).unwrap();
            assert_under!((after.take.speed / before.speed / ratio - 1.0).abs(), 0.02, (name, ratio));
            assert_eq!(
                (after.take.loops(), after.take.in_place()),
                (before.loops(), before.in_place()),
                "{name}"
            );
            assert_under!(figure(&after, Figure::SoleSlide), 1.0, (name, ratio));
            let cadence = before.clip.duration() / after.clip.duration();
            assert_under!((cadence as f32 / ratio.sqrt() - 1.0).abs(), 0.02, (name, ratio));
        }
    }
}

#[test]
fn a_loop_in_place_ends_exactly_where_it_began() {
    let (_, after) = at_ratio(&in_place(Subject::demo("Walk")), 1.3, 0.5).unwrap();
    for (first, last) in std::iter::zip(after.clip.pose(0), after.clip.pose(after.clip.frame_count - 1)) {
        assert!(first.to_affine().abs_diff_eq(last.to_affine(), 1e-4), "{first:?} and {last:?}");
    }
}

#[test]
fn the_balance_runs_from_all_stride_to_all_cadence() {
    let widest = |legs: &[Vec<LegPose>]| {
        std::iter::zip(&legs[0], &legs[1]).map(|(left, right)| (left.toe - right.toe).z).fold(0.0, f32::max)
    };
    for (cadence, longer, shorter) in [(0.0, 1.25, 1.0), (1.0, 1.0, 1.25)] {
        let (before, after) = at_ratio(&Subject::demo("Walk"), 1.25, cadence).unwrap();
        assert_under!(
            (widest(&after.tracks.legs) / widest(&before.tracks.legs) - longer).abs(),
            0.04,
            cadence
        );
        assert_under!((before.clip.duration() / after.clip.duration() - shorter).abs(), 0.02, cadence);
    }
}

#[test]
fn what_has_no_gait_or_would_lose_it_is_refused() {
    assert_eq!(at_ratio(&Subject::demo("Idle"), 1.2, 0.5).err(), Some(SpeedError::NoGait));
    assert!(matches!(at_ratio(&Subject::demo("Walk"), 9.0, 0.5), Err(SpeedError::OutOfReach { .. })));
}

#[test]
fn a_gait_whose_heels_never_land_still_has_its_soles_held() {
    let (take, mut settings) = Subject::demo("Run").prepare();

    let lift = |foot: &str| ContactEdit::new(foot, Part::Heel, [0.0, 99.0], EditKind::Free);
    let choices = TakeChoices { edits: ["left", "right"].map(lift).into(), ..Default::default() };
    let on_toes = Take::new(take.character.clone(), &take.clip, &settings, &choices).unwrap();
    settings.speed.wanted = 1.2 * take.speed;
    let faster = Adapted::at_speed(&on_toes, &settings, Method::Offline).unwrap().take(&settings).unwrap();
    assert_eq!((faster.footing.contacts[Part::Heel].count(), faster.footing.holds_soles()), (0, true));
}
